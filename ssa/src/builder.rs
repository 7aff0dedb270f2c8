//! Appends instructions to a function.

use crate::{
    BinaryOp, Block, Condition, Constant, Edge, Function, Inst, Op, Position, Terminator, Type, Value, Values,
};

pub struct Builder<'f> {
    pub function: &'f mut Function,
    /// The block that instructions are appended to.
    pub block: Block,
    /// The position that they get.
    pub position: Position,
}

impl<'f> Builder<'f> {
    pub fn at_end_of(function: &'f mut Function, block: Block) -> Builder<'f> {
        Builder { function, block, position: Position::default() }
    }

    pub fn type_of(&self, value: Value) -> Type {
        self.function.values[value]
    }

    pub fn push(&mut self, inst: Inst) {
        self.function.blocks[self.block].insts.push(inst);
    }

    /// Appends an instruction whose results are values that already exist.
    pub fn define(&mut self, op: Op, args: &[Value], results: &[Value]) {
        self.push(Inst { op, args: args.into(), results: results.into(), position: self.position.clone() });
    }

    pub fn emit(&mut self, op: Op, args: &[Value], results: &[Type]) -> Values {
        let results: Values = results.iter().map(|&ty| self.function.values.push(ty)).collect();
        self.define(op, args, &results);
        results
    }

    pub fn value(&mut self, op: Op, args: &[Value], result: Type) -> Value {
        self.emit(op, args, &[result])[0]
    }

    pub fn effect(&mut self, op: Op, args: &[Value]) {
        self.define(op, args, &[]);
    }

    pub fn constant(&mut self, constant: Constant) -> Value {
        self.value(Op::Const(constant), &[], constant.value_type())
    }

    pub fn i32(&mut self, value: i32) -> Value {
        self.constant(Constant::I32(value))
    }

    pub fn i64(&mut self, value: i64) -> Value {
        self.constant(Constant::I64(value))
    }

    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.value(Op::Binary(op), &[left, right], self.type_of(left))
    }

    pub fn compare(&mut self, condition: Condition, left: Value, right: Value) -> Value {
        self.value(Op::Compare(condition), &[left, right], Type::I32)
    }

    /// Compares with zero, or with null.
    pub fn compare_zero(&mut self, condition: Condition, value: Value) -> Value {
        let zero = self.constant(Constant::zero(self.type_of(value)));
        self.compare(condition, value, zero)
    }

    pub fn terminate(&mut self, terminator: Terminator) {
        self.function.blocks[self.block].terminator = terminator;
    }

    pub fn jump(&mut self, target: Block, args: &[Value]) {
        self.terminate(Terminator::Jump(Edge::new(target, args)));
    }

    pub fn branch(&mut self, condition: Value, then: impl Into<Edge>, otherwise: impl Into<Edge>) {
        self.terminate(Terminator::Branch { condition, then: then.into(), otherwise: otherwise.into() });
    }

    /// Goes on in a new block where the condition holds, and returns an empty cold block for where it does not.
    pub fn guard(&mut self, condition: Value) -> Block {
        let (passed, failed) = (self.function.add_block(&[]), self.function.add_block(&[]));
        self.function.blocks[passed].cold = self.function.blocks[self.block].cold;
        self.function.blocks[failed].cold = true;
        self.branch(condition, passed, failed);
        self.block = passed;
        failed
    }
}
