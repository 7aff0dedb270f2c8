//! Links one instance: its live blocks, their checks, and the ways that exceptions leave them.

use super::private_objects::is_monitor_call;
use super::{Linker, function_id, single_precision};
use crate::flow::catches::{Catches, Fault, REPORT_COPY};
use crate::flow::facts::Fact;
use crate::flow::{InstanceId, Point};
use crate::java::intrinsics::PROGRAM_SIZE;
use crate::java::runtime;
use crate::java::view_accessors::HAS_HANDLER;
use crate::traps;
use kernel_image::abi::{FAILURE_ARRAY_COPY, FAILURE_STACK_OVERFLOW, FAILURE_THROWN};
use smallvec::SmallVec;
use ssa::{BinaryOp, Block, Builder, Check, Constant, Edge, Function, Inst, Op, Place, Terminator, Type, Value};

/// The instruction that is being linked.
#[derive(Clone, Copy)]
pub struct Context<'b> {
    pub id: InstanceId,
    pub point: Point,
    pub handler: Option<&'b Edge>,
    pub catches: Catches,
    /// What callees get as their depth.
    pub depth: Option<Value>,
}

impl Linker<'_, '_> {
    pub fn link_function(&mut self, id: InstanceId) -> Function {
        let body = self.flow.instances[id].body.clone();
        self.shared_traps.clear();
        let original = &body.function;
        let skeleton = original.blocks.values().map(|block| ssa::BlockData {
            params: block.params.clone(),
            cold: block.cold,
            ..Default::default()
        });
        let (results, values) = (original.results.clone(), original.values.clone());
        let mut function = Function { blocks: skeleton.collect(), results, values, ..*original };
        function.results.extend(self.flow.instances[id].unwinds().then_some(Type::Ref));

        let entry = function.entry();
        let mut builder = Builder::at_end_of(&mut function, entry);
        let mut at = Context { id, point: (entry, 0), handler: None, catches: Catches::NOTHING, depth: None };
        let first_inst = body.order.iter().find_map(|&block| original.blocks[block].insts.first());
        builder.position = first_inst.map(|inst| inst.position.clone()).unwrap_or_default();
        at.depth = self.counts_depth.then(|| self.enter_frame(&mut builder, at));
        let after_prologue = builder.block;

        for &block in &body.order {
            if !self.flow.instances[id].live.contains(block) {
                continue;
            }
            let data = &original.blocks[block];
            builder.block = if block == entry { after_prologue } else { block };
            at.handler = match &data.terminator {
                Terminator::Try { handler, .. } => Some(handler),
                _ => None,
            };
            at.catches = self.flow.instances[id].catches.and(Catches::of(&data.terminator, self.flow.hierarchy));
            let completing = self.flow.instances[id].completing[block];
            for (index, inst) in data.insts.iter().enumerate().take(completing + 1) {
                (at.point, builder.position) = ((block, index), inst.position.clone());
                self.link_inst(&mut builder, at, inst);
            }
            if completing == data.insts.len() {
                self.link_terminator(&mut builder, id, &data.terminator);
            }
        }
        function
    }

    /// Tests the depth where the function is recursive, and gives the depth for its callees.
    fn enter_frame(&mut self, builder: &mut Builder, at: Context) -> Value {
        if at.id == self.root {
            self.support.call(builder, "Stack.begin()V", &[]);
            return builder.i32(0);
        }
        let depth = builder.function.add_param(builder.block, Type::I32);
        if !self.flow.instances[at.id].is_recursive {
            return depth;
        }
        let may_deepen = self.support.value(builder, "Stack.mayDeepen(I)Z", &[depth]);
        self.unless(builder, may_deepen, |this, builder| match this.flow.instances[at.id].overflow {
            Some(maker) => {
                let error = builder.value(Op::Call(function_id(maker)), &[depth], Type::Ref);
                this.raise(builder, at, error);
            }
            None => {
                let nothing = builder.i64(0);
                this.support.fail_here(builder, FAILURE_STACK_OVERFLOW, nothing);
            }
        });
        let one = builder.i32(1);
        builder.binary(BinaryOp::Add, depth, one)
    }

    /// Goes on where the condition holds, after filling the block for where it does not.
    pub fn unless(&mut self, builder: &mut Builder, condition: Value, fill: impl FnOnce(&mut Self, &mut Builder)) {
        let failed = builder.guard(condition);
        let passed = std::mem::replace(&mut builder.block, failed);
        fill(self, builder);
        builder.block = passed;
    }

    /// Ends the block by passing an exception to the handler, to the caller, or to the host.
    pub fn raise(&mut self, builder: &mut Builder, at: Context, exception: Value) {
        builder.function.blocks[builder.block].cold = true;
        if let Some(handler) = at.handler {
            builder.jump(handler.target, &[&handler.args[..], &[exception]].concat());
        } else if self.flow.instances[at.id].unwinds() {
            let declared = self.flow.instances[at.id].body.function.results.iter();
            let unused = declared.map(|&ty| builder.constant(Constant::zero(ty)));
            let results = unused.chain([exception]).collect();
            builder.terminate(Terminator::Return(results));
        } else {
            let address = builder.value(Op::Bitcast, &[exception], Type::I64);
            self.support.fail_here(builder, FAILURE_THROWN, address);
        }
    }

    fn link_terminator(&mut self, builder: &mut Builder, id: InstanceId, terminator: &Terminator) {
        let linked = match (self.flow.only_edge(id, terminator), terminator) {
            (Some(edge), _) => Terminator::Jump(edge.clone()),
            (None, Terminator::Return(values)) if self.flow.instances[id].unwinds() => {
                Terminator::Return(values.iter().copied().chain([builder.constant(Constant::Null)]).collect())
            }
            (None, terminator) => terminator.clone(),
        };
        builder.terminate(linked);
    }

    fn link_inst(&mut self, builder: &mut Builder, at: Context, inst: &Inst) {
        let known = &self.flow.instances[at.id].facts;
        let args: SmallVec<[Fact; 4]> = inst.args.iter().map(|&arg| known[arg]).collect();
        let result = inst.results.first().map(|&result| known[result]);
        let op = match (&inst.op, result) {
            (Op::Caught, _) => return builder.function.blocks[builder.block].params.push(inst.results[0]),
            (Op::Throw, _) => return self.raise_and_leave(builder, at, inst.args[0]),
            (Op::Invoke(_, method), _) if *method == *REPORT_COPY && !at.catches.includes_copy_failures() => {
                let kind = builder.i32(FAILURE_ARRAY_COPY as i32);
                let trace = builder.emit(Op::Backtrace, &[], &[Type::I32, Type::I64]);
                self.support.fail(builder, &[kind, trace[0], trace[1], inst.args[0], inst.args[1]]);
                return builder.block = builder.function.add_block(&[]);
            }
            (Op::Invoke(..), _)
                if self.fast_math
                    && inst.position.heeds_fast_math()
                    && single_precision::link(
                        builder,
                        &mut self.support,
                        &self.flow.instances[at.id].body.function,
                        inst,
                    ) =>
            {
                return;
            }
            (Op::Invoke(_, method), _) if *method == *HAS_HANDLER => {
                Op::Const(Constant::I32(at.catches.has_handler().into()))
            }
            (op, _) if is_monitor_call(op) && !self.needs_monitors(at.id) => return,
            (Op::Invoke(..), _) => return self.link_call(builder, at, inst),
            (Op::Check(check), _) => return self.link_check(builder, at, *check, inst, &args),
            (Op::Get(..) | Op::InstanceOf(_) | Op::Compare(_) | Op::Binary(_), Some(Fact::Int(value))) => {
                return builder.define(Op::Const(Constant::I32(value)), &[], &inst.results);
            }
            (op, _) if let Some(constant) = self.support.fold_features(op) => constant,
            (Op::Get(Place::Static(field), _), _) if *field == *PROGRAM_SIZE => {
                let bodies = self.flow.instances.values().map(|instance| &instance.body);
                let own = bodies.filter(|body| !body.method.owner.as_str().starts_with(runtime::PACKAGE));
                Op::Const(Constant::I32(own.map(|body| body.size).sum::<usize>() as i32))
            }
            (Op::SharedArray(ty, _), _) => {
                let place = self.flow.shared_places.get_index_of(&(self.flow.instances[at.id].body.method, at.point));
                Op::SharedArray(*ty, place.expect("the flow analysis has been here") as u32)
            }
            (Op::Get(place, access), _) => Op::Get(*place, self.accesses.of(self.flow, at, inst, *place, *access)),
            (Op::Put(place, access), _) => Op::Put(*place, self.accesses.of(self.flow, at, inst, *place, *access)),
            (Op::Update(place, op, access), _) => {
                Op::Update(*place, *op, self.accesses.of(self.flow, at, inst, *place, *access))
            }
            (Op::ArrayLength(_), _) => Op::ArrayLength(self.accesses.of_length(self.flow, args[0])),
            (op, _) => op.clone(),
        };
        self.emit_for_privacy(builder, at, op, inst);
    }

    /// Leaves the builder in a block that nothing reaches.
    fn raise_and_leave(&mut self, builder: &mut Builder, at: Context, exception: Value) {
        self.raise(builder, at, exception);
        builder.block = builder.function.add_block(&[]);
    }

    fn link_check(&mut self, builder: &mut Builder, at: Context, check: Check, inst: &Inst, args: &[Fact]) {
        if self.flow.may_fail(check, args) {
            let Some(fault) = Fault::of(check).filter(|&fault| at.catches.includes(fault)) else {
                return builder.push(inst.clone());
            };
            let passes = self.support.check_passes(builder, check, &inst.args);
            self.unless(builder, passes, |this, builder| {
                if this.flow.hands_back_caught_faults(at.id) {
                    return this.refuse(builder, &traps::caught_fault());
                }
                let details = &inst.args[..fault.maker().parameter_descriptors().count()];
                let maker = this.flow.instances[at.id].sites[&at.point].targets[0].clone();
                let exception = this.call_target(builder, at, &maker, details, &[Type::Ref]);
                this.raise(builder, at, exception[0]);
            });
        }
        if let Some(&result) = inst.results.first() {
            rename(builder, inst.args[0], result);
        }
    }
}

/// Defines `name` as another name for `value`, by a block parameter that the optimiser removes.
fn rename(builder: &mut Builder, value: Value, name: Value) {
    let next = continuation(builder, &[name]);
    builder.jump(next, &[value]);
    builder.block = next;
}

/// A block to go on in, whose parameters are values that the original function already has.
pub fn continuation(builder: &mut Builder, params: &[Value]) -> Block {
    let cold = builder.function.blocks[builder.block].cold;
    builder.function.blocks.push(ssa::BlockData { params: params.to_vec(), cold, ..Default::default() })
}
