//! Code that is drafted to run before a loop. The function is not changed until the draft is emitted.

use super::nest::Nest;
use crate::accesses::affine::{Affine, Nested};
use crate::accesses::polynomials::Polynomial;
use crate::support::definitions::Definitions;
use crate::support::integers::{self, Identity};
use ssa::analysis::Loop;
use ssa::{BinaryOp, Builder, Condition, Constant, Function, Inst, Op, Position, Terminator, Type, Value};

pub enum Step {
    Compute(Inst),
    /// The steps after it, and the loop, run only if the value is not zero.
    Require(Value),
}

pub struct Prelude<'a> {
    pub function: &'a mut Function,
    pub nest: &'a Nest,
    /// These place what is drafted before the loop, even if the draft is then dropped.
    pub definitions: &'a mut Definitions,
    pub root: Loop,
    pub steps: Vec<Step>,
}

impl<'a> Prelude<'a> {
    pub fn new(
        function: &'a mut Function,
        nest: &'a Nest,
        definitions: &'a mut Definitions,
        root: Loop,
    ) -> Prelude<'a> {
        Prelude { function, nest, definitions, root, steps: Vec::new() }
    }

    /// Whether the value exists before the loop, or will.
    pub fn has(&self, value: Value) -> bool {
        self.nest.is_outside(self.root, value, self.definitions)
    }

    /// Of an `I32`, over the whole nest.
    pub fn affine(&self, value: Value) -> Option<Affine> {
        let nested = Nested { function: self.function, nest: self.nest, definitions: self.definitions };
        (self.function.values[value] == Type::I32).then(|| nested.affine(value, self.root))?
    }

    pub fn evaluate(&mut self, sum: &Polynomial) -> Value {
        let zero = self.constant(Constant::I32(0));
        sum.0.iter().fold(zero, |sum, (factors, &coefficient)| {
            let coefficient = self.constant(Constant::I32(coefficient));
            let term = factors.iter().fold(coefficient, |all, &factor| self.binary(BinaryOp::Mul, all, factor));
            self.binary(BinaryOp::Add, sum, term)
        })
    }

    pub fn push(&mut self, inst: Inst) {
        self.definitions.record(&inst, self.nest.preheader(self.root));
        self.steps.push(Step::Compute(inst));
    }

    pub fn compute(&mut self, op: Op, args: &[Value], ty: Type) -> Value {
        let constants: Option<Vec<i64>> = args.iter().map(|&arg| self.definitions.integer(arg)).collect();
        if let Some(constant) = constants.and_then(|constants| integers::evaluate(&op, &constants, ty)) {
            return self.constant(constant);
        }
        let result = self.function.values.push(ty);
        self.push(Inst { op, args: args.into(), results: [result][..].into(), position: Position::default() });
        result
    }

    pub fn constant(&mut self, constant: Constant) -> Value {
        self.compute(Op::Const(constant), &[], constant.value_type())
    }

    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        let swaps = integers::commutes(op) && self.definitions.integer(left).is_some();
        let (left, right) = if swaps { (right, left) } else { (left, right) };
        match self.definitions.integer(right).and_then(|constant| integers::identity(op, constant)) {
            Some(Identity::Left) => left,
            Some(Identity::Right) => right,
            None => self.compute(Op::Binary(op), &[left, right], self.function.values[left]),
        }
    }

    pub fn with_constant(&mut self, op: BinaryOp, left: Value, right: i64) -> Value {
        let right = self.constant(integers::narrowed(right, self.function.values[left]));
        self.binary(op, left, right)
    }

    pub fn widen(&mut self, value: Value) -> Value {
        self.compute(Op::Convert, &[value], Type::I64)
    }

    pub fn compare(&mut self, left: Value, condition: Condition, right: i64) -> Value {
        let ty = self.function.values[left];
        let right = self.constant(if ty == Type::Ref { Constant::Null } else { integers::narrowed(right, ty) });
        self.compute(Op::Compare(condition), &[left, right], Type::I32)
    }

    /// A reference is compared with null.
    pub fn require(&mut self, left: Value, condition: Condition, right: i64) {
        let holds = self.compare(left, condition, right);
        self.require_true(holds);
    }

    pub fn require_between(&mut self, left: Value, condition: Condition, right: Value) {
        let holds = self.compute(Op::Compare(condition), &[left, right], Type::I32);
        self.require_true(holds);
    }

    pub fn require_true(&mut self, holds: Value) {
        if self.definitions.integer(holds) != Some(1) {
            self.steps.push(Step::Require(holds));
        }
    }

    pub fn requirements(&self) -> impl Iterator<Item = Value> {
        self.steps.iter().filter_map(|step| if let Step::Require(holds) = step { Some(*holds) } else { None })
    }

    /// Puts the steps on the edge into the loop. Where a requirement fails, control goes on with `fallback`.
    pub fn emit(self, fallback: Terminator) {
        let mut builder = Builder::at_end_of(self.function, self.nest.preheader(self.root));
        let entry = std::mem::take(&mut builder.function.blocks[builder.block].terminator);
        let cold = builder.function.blocks[builder.block].cold;
        let failed =
            builder.function.blocks.push(ssa::BlockData { terminator: fallback, cold: true, ..Default::default() });
        for step in self.steps {
            match step {
                Step::Compute(inst) => builder.push(inst),
                Step::Require(holds) => {
                    let passed = builder.function.add_block(&[]);
                    builder.function.blocks[passed].cold = cold;
                    builder.branch(holds, passed, failed);
                    builder.block = passed;
                }
            }
        }
        builder.terminate(entry);
    }
}
