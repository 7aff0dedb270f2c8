//! Builds arithmetic with constants, conditions and loops.

use super::integers;
use rustc_hash::FxHashMap;
use ssa::{Access, Axis, BinaryOp, Builder, Condition, Edge, Inst, Machine, Op, Place, Space, Storage, Type, Value};

/// What stands for each value in a copy. One that is not listed stands for itself.
pub type Renaming = FxHashMap<Value, Value>;

pub fn renamed(renaming: &Renaming, value: Value) -> Value {
    *renaming.get(&value).unwrap_or(&value)
}

/// A place in the block's shared memory.
#[derive(Clone, Copy)]
pub struct Cell {
    pub base: Value,
    /// An `I64`, in bytes, to which the constant is added.
    pub offset: Value,
    pub constant: u32,
}

impl Cell {
    pub fn plus(self, bytes: u32) -> Cell {
        Cell { constant: self.constant + bytes, ..self }
    }
}

pub trait Emit<'f> {
    fn builder(&mut self) -> &mut Builder<'f>;

    fn with(&mut self, op: BinaryOp, left: Value, right: impl Into<i64>) -> Value {
        let code = self.builder();
        let right = code.constant(integers::narrowed(right.into(), code.type_of(left)));
        code.binary(op, left, right)
    }

    fn add(&mut self, left: Value, right: Value) -> Value {
        self.builder().binary(BinaryOp::Add, left, right)
    }

    fn sub(&mut self, left: Value, right: Value) -> Value {
        self.builder().binary(BinaryOp::Sub, left, right)
    }

    /// `left * right + rest`, of integers.
    fn mul_add(&mut self, left: Value, right: Value, rest: Value) -> Value {
        let product = self.builder().binary(BinaryOp::Mul, left, right);
        self.add(product, rest)
    }

    /// The quotient and the remainder, of a number that is not negative by a power of two.
    fn split(&mut self, value: Value, divisor: u32) -> (Value, Value) {
        (self.with(BinaryOp::UnsignedShr, value, divisor.ilog2()), self.with(BinaryOp::And, value, divisor - 1))
    }

    fn widen(&mut self, value: Value) -> Value {
        self.builder().value(Op::Convert, &[value], Type::I64)
    }

    fn compare_with(&mut self, condition: Condition, left: Value, right: impl Into<i64>) -> Value {
        let code = self.builder();
        let right = code.constant(integers::narrowed(right.into(), code.type_of(left)));
        code.compare(condition, left, right)
    }

    /// Of conditions that are 0 or 1.
    fn all(&mut self, conditions: impl IntoIterator<Item = Value>) -> Value {
        let code = self.builder();
        let always = code.i32(1);
        conditions.into_iter().fold(always, |all, next| code.binary(BinaryOp::And, all, next))
    }

    fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        let code = self.builder();
        code.value(Op::Select, &[condition, then, otherwise], code.type_of(then))
    }

    /// The thread's place in its block, and the block's in the grid.
    fn own_places(&mut self) -> [Value; 2] {
        [Machine::ThreadIndex, Machine::BlockIndex]
            .map(|op| self.builder().value(Op::Machine(op(Axis::X)), &[], Type::I32))
    }

    fn barrier(&mut self) {
        self.builder().effect(Op::Machine(Machine::Barrier), &[]);
    }

    /// A barrier that says whether the condition holds in any of the block's threads.
    fn any_thread(&mut self, condition: Value) -> Value {
        self.builder().value(Op::Machine(Machine::BarrierOr), &[condition], Type::I32)
    }

    fn shared_memory(&mut self) -> Cell {
        let code = self.builder();
        let (zero, offset) = (code.i32(0), code.i64(0));
        let base = code.value(Op::Machine(Machine::SharedAddress), &[zero], Type::Ref);
        Cell { base, offset, constant: 0 }
    }

    /// The cell that lies `count` times so many bytes further on.
    fn further(&mut self, cell: Cell, count: Value, bytes: u32) -> Cell {
        let count = self.builder().value(Op::ZeroExtend, &[count], Type::I64);
        let distance = self.with(BinaryOp::Mul, count, bytes);
        Cell { offset: self.add(cell.offset, distance), ..cell }
    }

    /// `run_bytes` is as in an [`Access`].
    fn read(&mut self, cell: Cell, ty: Type, run_bytes: u32) -> Value {
        let offset = self.with(BinaryOp::Add, cell.offset, cell.constant);
        let access = Access { space: Space::Shared, run_bytes: run_bytes as u8, ..Access::default() };
        self.builder().value(Op::Get(Place::Raw(ty.into()), access), &[cell.base, offset], ty)
    }

    fn write(&mut self, cell: Cell, value: Value, run_bytes: u32) {
        let offset = self.with(BinaryOp::Add, cell.offset, cell.constant);
        let code = self.builder();
        let access = Access { space: Space::Shared, run_bytes: run_bytes as u8, ..Access::default() };
        code.effect(Op::Put(Place::Raw(code.type_of(value).into()), access), &[cell.base, offset, value]);
    }

    /// Adds the copy's results to the renaming.
    fn copy(&mut self, inst: &Inst, renaming: &mut Renaming) {
        let code = self.builder();
        let args = inst.args.iter().map(|&arg| renamed(renaming, arg)).collect();
        let results = inst.results.iter().map(|&old| code.function.values.push(code.function.values[old])).collect();
        let copy = Inst { args, results, ..inst.clone() };
        renaming.extend(inst.results.iter().copied().zip(copy.results.iter().copied()));
        code.push(copy);
    }

    /// Gives what `then` gives if the condition holds, and else the other values.
    fn when(
        &mut self,
        condition: Value,
        otherwise: &[Value],
        then: impl FnOnce(&mut Builder<'f>) -> Vec<Value>,
    ) -> Vec<Value> {
        self.either(condition, then, |_| otherwise.to_vec())
    }

    /// The same, with code that is cold, so that its loops are not unrolled.
    fn seldom(
        &mut self,
        condition: Value,
        otherwise: &[Value],
        then: impl FnOnce(&mut Builder<'f>) -> Vec<Value>,
    ) -> Vec<Value> {
        self.when(condition, otherwise, |code| {
            code.function.blocks[code.block].cold = true;
            then(code)
        })
    }

    fn either(
        &mut self,
        condition: Value,
        then: impl FnOnce(&mut Builder<'f>) -> Vec<Value>,
        otherwise: impl FnOnce(&mut Builder<'f>) -> Vec<Value>,
    ) -> Vec<Value> {
        let code = self.builder();
        let sides = [(); 2].map(|()| code.function.add_block(&[]));
        code.branch(condition, sides[0], sides[1]);
        code.block = sides[0];
        let values = then(code);
        let merge = code.function.add_block(&types_of(code, &values));
        code.jump(merge, &values);
        code.block = sides[1];
        let values = otherwise(code);
        code.jump(merge, &values);
        code.block = merge;
        code.function.blocks[merge].params.clone()
    }

    /// A loop that steps its state for as long as the test holds. Gives the last state.
    fn repeat(
        &mut self,
        first: &[Value],
        test: impl FnOnce(&mut Builder<'f>, &[Value]) -> Value,
        step: impl FnOnce(&mut Builder<'f>, &[Value]) -> Vec<Value>,
    ) -> Vec<Value> {
        let code = self.builder();
        let header = code.function.add_block(&types_of(code, first));
        let [body, done] = [(); 2].map(|()| code.function.add_block(&[]));
        let state = code.function.blocks[header].params.clone();
        code.jump(header, first);
        code.block = header;
        let goes_on = test(code, &state);
        code.branch(goes_on, body, Edge::from(done));
        code.block = body;
        let next = step(code, &state);
        code.jump(header, &next);
        code.block = done;
        state
    }

    /// The same, for each number from `start` up to `end`.
    fn count(
        &mut self,
        [start, end]: [Value; 2],
        first: &[Value],
        step: impl FnOnce(&mut Builder<'f>, Value, &[Value]) -> Vec<Value>,
    ) -> Vec<Value> {
        let last = self.repeat(
            &[&[start], first].concat(),
            |code, state| code.compare(Condition::Lt, state[0], end),
            |code, state| {
                let next = step(code, state[0], &state[1..]);
                [vec![code.with(BinaryOp::Add, state[0], 1)], next].concat()
            },
        );
        last[1..].to_vec()
    }
}

impl<'f> Emit<'f> for Builder<'f> {
    fn builder(&mut self) -> &mut Builder<'f> {
        self
    }
}

fn types_of(code: &Builder, values: &[Value]) -> Vec<Type> {
    values.iter().map(|&value| code.type_of(value)).collect()
}

pub fn bytes_of(ty: Type) -> u32 {
    Storage::from(ty).bytes()
}
