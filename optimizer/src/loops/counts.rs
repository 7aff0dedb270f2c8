//! Drafts the code that works out, before a nest, how many trips its loops make and which indices they reach. It
//! requires that no counter wraps, so a loop that ends only by wrapping runs in the checked copy.

use super::nest::ExitTest;
use super::prelude::Prelude;
use crate::accesses::affine::Affine;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use ssa::analysis::Loop;
use ssa::{BinaryOp, Block, Condition, Op, Type, Value};

#[derive(Clone, Copy)]
pub struct CountedExit {
    pub block: Block,
    /// An `I32`, not negative: how often the loop goes on from there, unless it is left elsewhere.
    pub passes: Value,
    /// Its counter moves by one towards a limit that it may not reach, so the test already says as much.
    pub is_plain: bool,
}

#[derive(Default)]
pub struct Counts {
    pub exits: IndexMap<Loop, Vec<CountedExit>, FxBuildHasher>,
}

impl Counts {
    pub fn exits_of(&mut self, prelude: &mut Prelude, id: Loop) -> &[CountedExit] {
        if !self.exits.contains_key(&id) {
            let mut tests = prelude.nest.exit_tests(prelude.function, id, prelude.definitions);
            // Beside a real bound, a test for equality is a way out early, and may well never hold.
            tests.sort_by_key(|test| test.condition == Condition::Ne);
            let mut exits = Vec::new();
            for test in tests {
                if test.condition != Condition::Ne || exits.is_empty() {
                    exits.extend(self.count(prelude, id, test));
                }
            }
            self.exits.insert(id, exits);
        }
        &self.exits[&id]
    }

    fn count(&mut self, prelude: &mut Prelude, id: Loop, test: ExitTest) -> Option<CountedExit> {
        let limit = prelude.affine(test.right).filter(|limit| limit.strides.is_empty())?.base;
        let counter = prelude.affine(test.left).filter(|counter| counter.strides.len() == 1)?;
        let [stride, first, limit] =
            [counter.strides.get(&id)?, &counter.base, &limit].map(|sum| prelude.evaluate(sum));
        let known_stride = prelude.definitions.integer(stride);
        let is_unit = matches!(known_stride, Some(1 | -1));
        let direction = match test.condition {
            Condition::Lt | Condition::Le => 1,
            Condition::Gt | Condition::Ge => -1,
            Condition::Ne if is_unit => known_stride?,
            _ => return None,
        };
        if known_stride.is_some_and(|stride| stride.signum() != direction) {
            return None;
        }
        let is_inclusive = matches!(test.condition, Condition::Le | Condition::Ge);
        let pace = prelude.with_constant(BinaryOp::Mul, stride, direction);
        prelude.require(pace, Condition::Gt, 0);

        let (first, limit) = (prelude.widen(first), prelude.widen(limit));
        let (low, high) = if direction > 0 { (first, limit) } else { (limit, first) };
        let distance = prelude.binary(BinaryOp::Sub, high, low);
        let distance = prelude.with_constant(BinaryOp::Add, distance, is_inclusive.into());
        prelude.require(distance, Condition::Le, i32::MAX.into());
        if test.condition == Condition::Ne {
            prelude.require(distance, Condition::Ge, 0);
        }
        let distance = prelude.with_constant(BinaryOp::Max, distance, 0);
        let mut passes = prelude.compute(Op::Convert, &[distance], Type::I32);
        if !is_unit {
            let (whole, rest) =
                (prelude.binary(BinaryOp::Div, passes, pace), prelude.binary(BinaryOp::Rem, passes, pace));
            let partial = prelude.compare(rest, Condition::Ne, 0);
            passes = prelude.binary(BinaryOp::Add, whole, partial);
        }
        let is_plain = is_unit && !is_inclusive;
        if !is_plain {
            let (trips, stride) = (prelude.widen(passes), prelude.widen(stride));
            let travel = prelude.binary(BinaryOp::Mul, trips, stride);
            let last = prelude.binary(BinaryOp::Add, first, travel);
            require_int(prelude, last);
        }
        Some(CountedExit { block: test.block, passes, is_plain })
    }

    /// Requires that an index is within bounds on every trip that reaches a block; false if that cannot be told.
    pub fn require_within(&mut self, prelude: &mut Prelude, block: Block, index: Value, length: Value) -> bool {
        let Some([lowest, highest]) = self.extremes(prelude, block, index) else { return false };
        prelude.require(lowest, Condition::Ge, 0);
        let length = prelude.widen(length);
        prelude.require_between(highest, Condition::Lt, length);
        true
    }

    /// The same for an order between an `I32` and an invariant limit.
    pub fn require_order(&mut self, prelude: &mut Prelude, test: ExitTest) -> bool {
        let Some([lowest, highest]) = self.extremes(prelude, test.block, test.left) else { return false };
        let is_below = matches!(test.condition, Condition::Lt | Condition::Le);
        let (nearest, farthest) = if is_below { (highest, lowest) } else { (lowest, highest) };
        require_int(prelude, farthest);
        let limit = prelude.widen(test.right);
        prelude.require_between(nearest, test.condition, limit);
        true
    }

    /// As `I64`s, the least and the greatest that an index can be in a block, if those are ints.
    fn extremes(&mut self, prelude: &mut Prelude, block: Block, index: Value) -> Option<[Value; 2]> {
        let Affine { base, strides } = prelude.affine(index)?;
        let nest = prelude.nest;
        if !strides.keys().all(|&id| nest.loops.contains(id, block) && !self.exits_of(prelude, id).is_empty()) {
            return None;
        }
        let base = prelude.evaluate(&base);
        let base = prelude.widen(base);
        let (mut lowest, mut highest) = (base, base);
        for (&id, stride) in &strides {
            let stride = prelude.evaluate(stride);
            let (last_trip, wide_stride) = (self.last_trip(prelude, id, block), prelude.widen(stride));
            let travel = prelude.binary(BinaryOp::Mul, last_trip, wide_stride);
            // Each is under 2^62, so two cannot overflow.
            if strides.len() > 2 {
                require_int(prelude, travel);
            }
            match prelude.definitions.integer(stride) {
                Some(0..) => highest = prelude.binary(BinaryOp::Add, highest, travel),
                Some(_) => lowest = prelude.binary(BinaryOp::Add, lowest, travel),
                None => {
                    for (end, op) in [(&mut lowest, BinaryOp::Min), (&mut highest, BinaryOp::Max)] {
                        let part = prelude.with_constant(op, travel, 0);
                        *end = prelude.binary(BinaryOp::Add, *end, part);
                    }
                }
            }
        }
        Some([lowest, highest])
    }

    /// An `I64`: the number, from zero, of the last trip that can reach the block; -1 if none can.
    fn last_trip(&self, prelude: &mut Prelude, id: Loop, block: Block) -> Value {
        let mut least = None;
        for exit in &self.exits[&id] {
            let follows_test = exit.block != block && prelude.nest.dominators.dominates(exit.block, block);
            let last = prelude.with_constant(BinaryOp::Sub, exit.passes, follows_test.into());
            least = Some(least.map_or(last, |least| prelude.binary(BinaryOp::Min, least, last)));
        }
        prelude.widen(least.expect("the loop has a counted exit"))
    }
}

fn require_int(prelude: &mut Prelude, long: Value) {
    let biased = prelude.with_constant(BinaryOp::Add, long, 1 << 31);
    prelude.require(biased, Condition::Below, 1 << 32);
}
