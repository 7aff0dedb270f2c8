//! Writes an `I32` of a loop nest as a base plus, for each loop, a stride times the number of trips made.
//!
//! The form holds modulo 2^32, whatever wraps on the way. So wherever its sum, taken in 64 bits, is an int, that sum
//! is the value.

use super::prelude::Prelude;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use ssa::analysis::Loop;
use ssa::{BinaryOp, Constant, Op, Type, UnaryOp, Value};

const DEEPEST_EXPRESSION: u32 = 16;

/// The base and the strides are `I32`s that the prelude has.
#[derive(Clone)]
pub struct Affine {
    pub base: Value,
    pub strides: SmallVec<[(Loop, Value); 2]>,
}

#[derive(Default)]
pub struct Affines {
    found: FxHashMap<Value, Affine>,
}

impl Affines {
    pub fn of(&mut self, prelude: &mut Prelude, value: Value) -> Option<Affine> {
        (prelude.function.values[value] == Type::I32).then(|| self.find(prelude, value, DEEPEST_EXPRESSION))?
    }

    fn find(&mut self, prelude: &mut Prelude, value: Value, depth: u32) -> Option<Affine> {
        if prelude.has(value) {
            return Some(Affine { base: value, strides: SmallVec::new() });
        }
        if let Some(found) = self.found.get(&value) {
            return Some(found.clone());
        }
        let depth = depth.checked_sub(1)?;
        let affine = match prelude.definitions.expression(value) {
            None => {
                let (id, start, next) = prelude.nest.recurrence(prelude.function, value, prelude.definitions)?;
                let step = step_between(prelude, value, next, DEEPEST_EXPRESSION)?;
                let mut affine = self.find(prelude, start, depth)?;
                affine.strides.push((id, step));
                affine
            }
            Some((Op::Unary(UnaryOp::Neg), &[operand])) => {
                let minus_one = prelude.constant(Constant::I32(-1));
                self.find(prelude, operand, depth)?.scaled(prelude, BinaryOp::Mul, minus_one)
            }
            Some((
                &Op::Binary(op @ (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Shl)),
                &[left, right],
            )) => {
                let (left, right) = (self.find(prelude, left, depth)?, self.find(prelude, right, depth)?);
                match op {
                    BinaryOp::Add | BinaryOp::Sub => left.combined(prelude, op, right),
                    _ if right.strides.is_empty() => left.scaled(prelude, op, right.base),
                    BinaryOp::Mul if left.strides.is_empty() => right.scaled(prelude, op, left.base),
                    _ => return None,
                }
            }
            Some(_) => return None,
        };
        self.found.insert(value, affine.clone());
        Some(affine)
    }
}

/// The invariant amount by which `later` exceeds `earlier`.
fn step_between(prelude: &mut Prelude, earlier: Value, later: Value, depth: u32) -> Option<Value> {
    if later == earlier {
        return Some(prelude.constant(Constant::I32(0)));
    }
    let (op, rest, amount) = match prelude.definitions.expression(later)? {
        (&Op::Binary(op @ (BinaryOp::Add | BinaryOp::Sub)), &[rest, amount]) if prelude.has(amount) => {
            (op, rest, amount)
        }
        (Op::Binary(BinaryOp::Add), &[amount, rest]) if prelude.has(amount) => (BinaryOp::Add, rest, amount),
        _ => return None,
    };
    let step = step_between(prelude, earlier, rest, depth.checked_sub(1)?)?;
    Some(prelude.binary(op, step, amount))
}

impl Affine {
    fn scaled(mut self, prelude: &mut Prelude, op: BinaryOp, factor: Value) -> Affine {
        for term in self.strides.iter_mut().map(|stride| &mut stride.1).chain([&mut self.base]) {
            *term = prelude.binary(op, *term, factor);
        }
        self
    }

    fn combined(mut self, prelude: &mut Prelude, op: BinaryOp, other: Affine) -> Affine {
        self.base = prelude.binary(op, self.base, other.base);
        for (id, stride) in other.strides {
            let own = self.strides.iter().position(|own| own.0 == id).map(|index| self.strides.remove(index).1);
            let own = own.unwrap_or_else(|| prelude.constant(Constant::I32(0)));
            self.strides.push((id, prelude.binary(op, own, stride)));
        }
        self
    }
}
