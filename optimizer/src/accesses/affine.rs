//! Writes an int of a loop nest as a base plus, for each loop, a stride times the number of trips made.
//!
//! The form holds modulo 2^32, whatever wraps on the way. So wherever its sum, taken in 64 bits, is an int, that sum
//! is the value.

use super::polynomials::Polynomial;
use crate::loops::Nest;
use crate::support::definitions::Definitions;
use rustc_hash::FxHashMap;
use ssa::analysis::Loop;
use ssa::{Function, Op, Type, Value};
use std::collections::BTreeMap;

const DEEPEST_EXPRESSION: u32 = 24;
const MOST_TERMS: usize = 32;
const HIGHEST_DEGREE: usize = 6;

/// A function whose loops are normalised. Nothing is kept between questions, so it may be edited meanwhile.
#[derive(Clone, Copy)]
pub struct Nested<'a> {
    pub function: &'a Function,
    pub nest: &'a Nest,
    pub definitions: &'a Definitions,
}

/// A parameter of a loop's header to which each trip adds the same.
pub struct Induction {
    pub id: Loop,
    pub start: Value,
    /// In values from before the loop.
    pub step: Polynomial,
}

/// In values from before the nest. No stride is zero.
pub struct Affine {
    pub base: Polynomial,
    pub strides: BTreeMap<Loop, Polynomial>,
}

impl Nested<'_> {
    /// In the values that are no sums or products.
    pub fn polynomial(&self, value: Value) -> Polynomial {
        self.expand(value, None, DEEPEST_EXPRESSION, &mut FxHashMap::default())
    }

    pub fn induction(&self, param: Value) -> Option<Induction> {
        let (id, start, next) = self.nest.recurrence(self.function, param, self.definitions)?;
        let (step, own) = self.within(id, next).split(&[param]);
        let is_steady = own == 1 && step.factors().all(|factor| self.is_outside(id, factor));
        (is_steady && self.function.values[param] == Type::I32).then_some(Induction { id, start, step })
    }

    /// Over `root` and the loops inside it. Of an `I64`, it gives the low half.
    pub fn affine(&self, value: Value, root: Loop) -> Option<Affine> {
        let mut found = Affine { base: self.within(root, value), strides: BTreeMap::new() };
        // Each round puts an induction's start in its place, and that comes from further out.
        while let Some(param) = { found.base.factors().find(|&factor| !self.is_outside(root, factor)) } {
            let Induction { id, start, step } = self.induction(param)?;
            let (rest, scale) = found.base.linear_in(param)?;
            let stride = scale.times(&step);
            if !stride.factors().chain(scale.factors()).all(|factor| self.is_outside(root, factor)) {
                return None;
            }
            found.base = rest.plus(scale.times(&self.within(root, start)).0);
            let earlier = found.strides.remove(&id).unwrap_or_default();
            found.strides.extend(Some((id, earlier.plus(stride.0))).filter(|sum| sum.1.constant() != Some(0)));
        }
        Some(found)
    }

    /// How far a value moves from one trip of an innermost loop to the next, if that is a constant.
    pub fn constant_stride(&self, value: Value, id: Loop) -> Option<i32> {
        self.affine(value, id)?.strides.get(&id).map_or(Some(0), Polynomial::constant)
    }

    fn is_outside(&self, id: Loop, value: Value) -> bool {
        self.nest.is_outside(id, value, self.definitions)
    }

    /// What comes from before the loop stays whole, so that it need not be worked out again.
    fn within(&self, id: Loop, value: Value) -> Polynomial {
        self.expand(value, Some(id), DEEPEST_EXPRESSION, &mut FxHashMap::default())
    }

    fn expand(
        &self,
        value: Value,
        id: Option<Loop>,
        depth: u32,
        known: &mut FxHashMap<Value, Polynomial>,
    ) -> Polynomial {
        if let Some(constant) = self.definitions.integer(value) {
            return Polynomial::term(&[], constant as i32);
        }
        if let Some(sum) = known.get(&value) {
            return sum.clone();
        }
        let is_open = depth > 0 && id.is_none_or(|id| !self.is_outside(id, value));
        let ty = self.function.values[value];
        let sum = self.definitions.expression(value).filter(|_| is_open && ty.is_integer()).and_then(|(op, args)| {
            let mut of = |arg| self.expand(arg, id, depth - 1, known);
            match op {
                Op::Convert | Op::ZeroExtend if ty == Type::I64 && self.function.values[args[0]] == Type::I32 => {
                    Some(of(args[0]))
                }
                _ => Polynomial::of_operation(op, args, ty, of),
            }
        });
        let sum = sum.filter(|sum| sum.is_within(MOST_TERMS, HIGHEST_DEGREE));
        known.entry(value).or_insert(sum.unwrap_or_else(|| Polynomial::term(&[value], 1))).clone()
    }
}
