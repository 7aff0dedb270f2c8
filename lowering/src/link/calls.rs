//! Links one call: the choice among its targets, and the test for an exception after each.

use super::function::{Context, continuation};
use super::{Linker, function_id};
use crate::Diagnostic;
use crate::flow::{CallSite, Callee, Scope, Target};
use crate::traps;
use optimizer::Types;
use ssa::{Block, Builder, Condition, Constant, Edge, FuncId, Inst, Op, Terminator, Type, Value, Values};

impl Linker<'_, '_> {
    pub fn link_call(&mut self, builder: &mut Builder, at: Context, call: &Inst) {
        let site = self.flow.instances[at.id].sites[&at.point].clone();
        let results: Vec<Type> = call.results.iter().map(|&result| builder.type_of(result)).collect();
        if let Some(dispatcher) = self.dispatchers.find(call, &site) {
            let values = self.call_function(builder, at, dispatcher, self.any_unwinds(&site), &call.args, &results);
            let after = continuation(builder, &call.results);
            builder.jump(after, &values);
            builder.block = after;
            return;
        }
        let blocks: Vec<Block> = site.targets.iter().map(|_| continuation(builder, &[])).collect();
        let after = continuation(builder, &call.results);
        self.dispatch(builder, &site, &blocks, call.args.first().copied());
        for (target, block) in site.targets.iter().zip(blocks) {
            builder.block = block;
            let values = self.call_target(builder, at, target, &call.args, &results);
            if target.instance().is_some_and(|callee| self.flow.instances[callee].returns) {
                builder.jump(after, &values);
            }
        }
        builder.block = after;
    }

    /// Ends the block by going to the one of `blocks` whose target the receiver selects.
    pub fn dispatch(&mut self, builder: &mut Builder, site: &CallSite, blocks: &[Block], receiver: Option<Value>) {
        let closed_default = site.fallback.arrays.or(blocks.len().checked_sub(1)).filter(|_| !site.fallback.is_open);
        let Some(receiver) = receiver.filter(|_| site.fallback.is_open || blocks.len() > 1) else {
            return blocks.iter().for_each(|&only| builder.jump(only, &[]));
        };
        let listed = site.targets.iter().zip(blocks).enumerate().filter(|(index, _)| Some(*index) != closed_default);
        let cases = listed.flat_map(|(_, (target, &block))| target.classes.iter().map(move |&class| (class, block)));
        let cases: Vec<_> = cases.map(|(class, block)| (self.manifest.type_number(class), Edge::from(block))).collect();
        let default = closed_default.map_or_else(|| continuation(builder, &[]), |index| blocks[index]);
        let key = builder.value(Op::TypeNumber, &[receiver], Type::I32);
        builder.terminate(Terminator::Switch { key, cases, default: default.into() });
        if closed_default.is_some() {
            return;
        }
        builder.block = default;
        if let Some(arrays) = site.fallback.arrays {
            let is_array = self.support.value(builder, "Types.isArray(Ljava/lang/Object;)Z", &[receiver]);
            let unknown = builder.guard(is_array);
            builder.jump(blocks[arrays], &[]);
            builder.block = unknown;
        }
        let address = builder.value(Op::Bitcast, &[receiver], Type::I64);
        self.trap(builder, traps::UNKNOWN_TYPE, address);
    }

    /// Calls one target, and goes on where it has returned normally.
    pub fn call_target(
        &mut self,
        builder: &mut Builder,
        at: Context,
        target: &Target,
        args: &[Value],
        results: &[Type],
    ) -> Values {
        let callee = match &target.callee {
            Callee::Code(callee) => *callee,
            Callee::Refused(problem) => {
                self.refuse(builder, problem);
                builder.block = builder.function.add_block(&[]);
                return results.iter().map(|&ty| builder.constant(Constant::zero(ty))).collect();
            }
        };
        self.call_function(builder, at, function_id(callee), self.flow.instances[callee].unwinds(), args, results)
    }

    /// Ends the block by handing the index back, with the problem's message.
    pub fn refuse(&mut self, builder: &mut Builder, problem: &Diagnostic) {
        let message = builder.i64(self.manifest.message(problem).into());
        self.trap(builder, traps::REFUSED_CALL, message);
    }

    /// Where traps are many, each function calls the runtime from one block.
    fn trap(&mut self, builder: &mut Builder, signature: &'static str, detail: Value) {
        let trace = builder.emit(Op::Backtrace, &[], &[Type::I32, Type::I64]);
        let mut args = vec![trace[0], trace[1], detail];
        builder.function.blocks[builder.block].cold = true;
        if let Some(&shared) = self.shared_traps.get(signature) {
            return builder.jump(shared, &args);
        }
        if self.flow.budget.scope == Scope::Likely {
            let shared = builder.function.add_block(&[Type::I32, Type::I64, Type::I64]);
            self.shared_traps.insert(signature, shared);
            builder.jump(shared, &args);
            builder.function.blocks[shared].cold = true;
            (builder.block, args) = (shared, builder.function.blocks[shared].params.clone());
        }
        self.support.call(builder, signature, &args);
        builder.terminate(Terminator::Unreachable);
    }

    fn call_function(
        &mut self,
        builder: &mut Builder,
        at: Context,
        callee: FuncId,
        unwinds: bool,
        args: &[Value],
        results: &[Type],
    ) -> Values {
        let args: Values = args.iter().copied().chain(at.depth).collect();
        let results: Vec<_> = results.iter().copied().chain(unwinds.then_some(Type::Ref)).collect();
        let mut values = builder.emit(Op::Call(callee), &args, &results);
        if unwinds && let Some(exception) = values.pop() {
            let has_returned = builder.compare_zero(Condition::Eq, exception);
            self.unless(builder, has_returned, |this, builder| this.raise(builder, at, exception));
        }
        values
    }
}
