//! Where and how each value is defined. A copy, so that the function can be edited meanwhile.

use cranelift_entity::SecondaryMap;
use ssa::{BinaryOp, Block, Constant, Function, Inst, Op, Value, Values};

#[derive(Default)]
pub struct Definitions {
    homes: SecondaryMap<Value, Option<Block>>,
    expressions: SecondaryMap<Value, Option<(Op, Values)>>,
}

impl Definitions {
    pub fn of(function: &Function, reachable: &[Block]) -> Definitions {
        let mut definitions = Definitions::with_capacity(function.values.len());
        for &block in reachable {
            let data = &function.blocks[block];
            data.params.iter().for_each(|&param| definitions.homes[param] = Some(block));
            data.insts.iter().for_each(|inst| definitions.record(inst, block));
        }
        definitions
    }

    pub fn with_capacity(values: usize) -> Definitions {
        Definitions { homes: SecondaryMap::with_capacity(values), expressions: SecondaryMap::with_capacity(values) }
    }

    pub fn record(&mut self, inst: &Inst, block: Block) {
        inst.results.iter().for_each(|&result| self.homes[result] = Some(block));
        if let [result] = *inst.results {
            self.expressions[result] = Some((inst.op.clone(), inst.args.clone()));
        }
    }

    pub fn home(&self, value: Value) -> Option<Block> {
        self.homes[value]
    }

    /// The instruction whose only result this is.
    pub fn expression(&self, value: Value) -> Option<(&Op, &[Value])> {
        self.expressions[value].as_ref().map(|(op, args)| (op, &args[..]))
    }

    pub fn op(&self, value: Value) -> Option<&Op> {
        self.expression(value).map(|(op, _)| op)
    }

    pub fn constant(&self, value: Value) -> Option<Constant> {
        if let Op::Const(constant) = self.op(value)? { Some(*constant) } else { None }
    }

    pub fn integer(&self, value: Value) -> Option<i64> {
        self.constant(value).and_then(super::integers::widened)
    }

    /// An integer as another one plus a constant, which may wrap.
    pub fn split_offset(&self, value: Value) -> (Value, i64) {
        match self.expression(value) {
            Some((Op::Binary(BinaryOp::Add), &[root, offset])) if let Some(offset) = self.integer(offset) => {
                (root, offset)
            }
            _ => (value, 0),
        }
    }
}

/// A simplified function's one value for null.
pub fn null_in(function: &Function) -> Option<Value> {
    let mut insts = function.blocks[function.entry()].insts.iter();
    insts.find(|inst| inst.op == Op::Const(Constant::Null)).map(|inst| inst.results[0])
}
