//! The device runtime's functions that the compiler calls of its own accord, such as the allocator.
//!
//! They are unchecked static code over raw memory, so they need no analysis: their calls are just made direct.

use crate::Diagnostic;
use crate::flow::OrderedSet;
use crate::java::blocks::BLOCK_FEATURES;
use crate::java::bodies::Bodies;
use crate::java::runtime;
use cranelift_entity::EntityRef;
use ssa::{
    BinaryOp, Builder, Check, Condition, Constant, FuncId, Function, Inlining, Machine, MethodRef, Op, Place,
    Terminator, Type, Value,
};

pub struct Support<'a> {
    bodies: &'a Bodies<'a>,
    /// The id of the first of them in the module.
    first: usize,
    methods: OrderedSet<MethodRef>,
    block_features: u32,
}

impl<'a> Support<'a> {
    pub fn new(bodies: &'a Bodies<'a>, first: usize, block_features: u32) -> Self {
        Support { bodies, first, methods: OrderedSet::default(), block_features }
    }

    /// The constant that stands for `Raw.blockFeatures`, if the operation is that.
    pub fn fold_features(&self, op: &Op) -> Option<Op> {
        matches!(op, Op::Get(Place::Static(field), _) if *field == *BLOCK_FEATURES)
            .then_some(Op::Const(Constant::I32(self.block_features as i32)))
    }

    fn id(&mut self, method: MethodRef) -> FuncId {
        FuncId::new(self.first + self.methods.insert_full(method).0)
    }

    pub fn function(&mut self, signature: &str) -> FuncId {
        self.id(runtime::method(signature))
    }

    pub fn call(&mut self, builder: &mut Builder, signature: &str, args: &[Value]) -> Option<Value> {
        let method = runtime::method(signature);
        builder.emit(Op::Call(self.id(method)), args, method.result_type().as_slice()).first().copied()
    }

    pub fn value(&mut self, builder: &mut Builder, signature: &str, args: &[Value]) -> Value {
        self.call(builder, signature, args).expect("the signature has a result")
    }

    /// The condition under which a check passes.
    pub fn check_passes(&mut self, builder: &mut Builder, check: Check, args: &[Value]) -> Value {
        match check {
            Check::NotNull | Check::Divisor | Check::Initialized(_) => builder.compare_zero(Condition::Ne, args[0]),
            Check::ArraySize => builder.compare_zero(Condition::Ge, args[0]),
            Check::Bounds => builder.compare(Condition::Below, args[0], args[1]),
            Check::Store => self.value(builder, "Types.canStore(Ljava/lang/Object;Ljava/lang/Object;)Z", args),
            Check::Cast(ty) => {
                let is_null = builder.compare_zero(Condition::Eq, args[0]);
                let is_instance = builder.value(Op::InstanceOf(ty), args, Type::I32);
                builder.binary(BinaryOp::Or, is_null, is_instance)
            }
        }
    }

    /// Ends the block by reporting a failure: its kind, its site, the path, and two `I64` details.
    pub fn fail(&mut self, builder: &mut Builder, failure: &[Value]) {
        self.call(builder, "Failures.fail(IIJJJ)V", failure);
        builder.terminate(Terminator::Unreachable);
    }

    /// As [`Self::fail`], from code that may yet be inlined.
    pub fn fail_here(&mut self, builder: &mut Builder, kind: u32, detail: Value) {
        let kind = builder.i32(kind as i32);
        let trace = builder.emit(Op::Backtrace, &[], &[Type::I32, Type::I64]);
        self.call(builder, "Failures.failOutOfLine(IIJJ)V", &[kind, trace[0], trace[1], detail]);
        builder.terminate(Terminator::Unreachable);
        builder.function.blocks[builder.block].cold = true;
    }

    /// The functions that were called and those that they call, in the order of their ids.
    pub fn finish(mut self) -> Result<Vec<Function>, Diagnostic> {
        let mut functions = Vec::new();
        while let Some(&method) = self.methods.get_index(functions.len()) {
            let mut function = self.bodies.body(method).map_err(|problem| (*problem).clone())?.function.clone();
            // Unrolling the collector's loops would slow the compilation of every kernel that allocates.
            let is_cold = function.is_of_collector() && function.inlining == Inlining::Never;
            for block in function.blocks.values_mut() {
                // The marks say which blocks end in a throw, which here is only ever the thread's own end.
                block.cold = is_cold;
                for inst in &mut block.insts {
                    if let Op::Invoke(_, callee) = inst.op {
                        inst.op = Op::Call(self.id(callee));
                    } else if let Some(constant) = self.fold_features(&inst.op) {
                        inst.op = constant;
                    }
                }
                if let Some(exit) = block.insts.iter().position(|inst| inst.op == Op::Machine(Machine::Exit)) {
                    block.insts.truncate(exit + 1);
                    block.terminator = Terminator::Unreachable;
                }
            }
            functions.push(function);
        }
        Ok(functions)
    }
}
