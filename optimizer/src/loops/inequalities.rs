//! What is known of the order of ints at one point of a walk down the dominator tree: an interval for each, and bounds
//! by other ints, which are chained on demand (Bodík, Gupta and Sarkar, "ABCD"). All sums here are exact.

use super::intervals::Interval;
use crate::support::definitions::Definitions;
use crate::support::integers;
use crate::support::scoped_map::ScopedMap;
use smallvec::SmallVec;
use ssa::{BinaryOp, Condition, Op, Value};

/// How many steps one proof may take.
const FUEL: u32 = 48;
const MOST_BOUNDS: usize = 4;

/// Each pair is a value and a constant, whose sum is not exceeded.
type Bounds = SmallVec<[(Value, i64); MOST_BOUNDS]>;

pub struct Inequalities<'a> {
    definitions: &'a Definitions,
    intervals: ScopedMap<Value, Interval>,
    bounds: ScopedMap<Value, Bounds>,
}

impl<'a> Inequalities<'a> {
    pub fn new(definitions: &'a Definitions) -> Inequalities<'a> {
        Inequalities { definitions, intervals: ScopedMap::default(), bounds: ScopedMap::default() }
    }

    pub fn enter(&mut self, depth: u32) {
        self.intervals.enter(depth);
        self.bounds.enter(depth);
    }

    pub fn interval(&self, value: Value) -> Interval {
        let own = self.recorded(value);
        let (root, offset) = self.definitions.split_offset(value);
        self.recorded(root).plus(offset).map_or(own, |shifted| own.intersection(shifted))
    }

    fn recorded(&self, value: Value) -> Interval {
        match self.definitions.integer(value) {
            Some(constant) => Interval::new(constant, constant),
            None => self.intervals.get(&value).copied().unwrap_or_default(),
        }
    }

    pub fn restrict(&mut self, value: Value, interval: Interval) {
        let before = self.recorded(value);
        if before.intersection(interval) != before {
            self.intervals.insert(value, before.intersection(interval));
        }
    }

    /// Records `left <= right + slack`.
    pub fn assume_at_most(&mut self, left: Value, right: Value, slack: i64) {
        self.restrict(left, Interval::at_most(self.interval(right).high + slack));
        self.restrict(right, Interval::at_least(self.interval(left).low - slack));
        if self.definitions.integer(left).or(self.definitions.integer(right)).is_none() {
            let earlier = self.bounds.get(&left).into_iter().flatten().copied();
            self.bounds.insert(left, [(right, slack)].into_iter().chain(earlier).take(MOST_BOUNDS).collect());
        }
    }

    pub fn assume(&mut self, condition: Condition, left: Value, right: Value) {
        match condition {
            Condition::Lt => self.assume_at_most(left, right, -1),
            Condition::Le => self.assume_at_most(left, right, 0),
            Condition::Gt => self.assume_at_most(right, left, -1),
            Condition::Ge => self.assume_at_most(right, left, 0),
            Condition::Eq => {
                self.assume_at_most(left, right, 0);
                self.assume_at_most(right, left, 0);
            }
            Condition::Ne if self.is_at_most(left, right, 0) => self.assume_at_most(left, right, -1),
            Condition::Ne if self.is_at_most(right, left, 0) => self.assume_at_most(right, left, -1),
            Condition::Below if self.interval(right).low >= 0 => {
                self.restrict(left, Interval::NOT_NEGATIVE);
                self.assume_at_most(left, right, -1);
            }
            Condition::Ne | Condition::Below => {}
        }
    }

    pub fn holds(&self, condition: Condition, left: Value, right: Value) -> bool {
        match condition {
            Condition::Lt => self.is_at_most(left, right, -1),
            Condition::Le => self.is_at_most(left, right, 0),
            Condition::Gt => self.is_at_most(right, left, -1),
            Condition::Ge => self.is_at_most(right, left, 0),
            Condition::Eq => self.is_at_most(left, right, 0) && self.is_at_most(right, left, 0),
            Condition::Ne => self.is_at_most(left, right, -1) || self.is_at_most(right, left, -1),
            Condition::Below => self.interval(left).low >= 0 && self.is_at_most(left, right, -1),
        }
    }

    pub fn decide(&self, condition: Condition, left: Value, right: Value) -> Option<bool> {
        if self.holds(condition, left, right) {
            return Some(true);
        }
        self.holds(integers::negated(condition)?, left, right).then_some(false)
    }

    pub fn is_at_most(&self, left: Value, right: Value, slack: i64) -> bool {
        self.prove(left, right, slack, 4, &mut { FUEL })
    }

    fn prove(&self, left: Value, right: Value, slack: i64, depth: u32, fuel: &mut u32) -> bool {
        if left == right {
            return slack >= 0;
        }
        if self.interval(left).high <= self.interval(right).low + slack {
            return true;
        }
        if depth == 0 || *fuel == 0 {
            return false;
        }
        *fuel -= 1;
        let stated = self.bounds.get(&left).into_iter().flatten().copied();
        let mut bounds = self.bounds_by_definition(left).into_iter().chain(stated);
        self.exact_offset(right).is_some_and(|(root, offset)| self.prove(left, root, slack + offset, depth - 1, fuel))
            || bounds.any(|(bound, offset)| self.prove(bound, right, slack - offset, depth - 1, fuel))
    }

    /// The value as another plus a constant, if that sum does not wrap.
    pub fn exact_offset(&self, value: Value) -> Option<(Value, i64)> {
        let (root, offset) = self.definitions.split_offset(value);
        // A sum that wrapped would land at the far end of the range.
        let is_exact = self.interval(root).plus(offset).is_some() || self.recorded(value).plus(-offset).is_some();
        (root != value && is_exact).then_some((root, offset))
    }

    fn bounds_by_definition(&self, value: Value) -> Bounds {
        let Some((&Op::Binary(op), &[x, y])) = self.definitions.expression(value) else { return Bounds::new() };
        let [x_is_natural, y_is_natural] = [x, y].map(|side| self.interval(side).low >= 0);
        let bounds = match op {
            BinaryOp::Add => [self.exact_offset(value), None],
            BinaryOp::Min => [Some((x, 0)), Some((y, 0))],
            BinaryOp::And => [x_is_natural.then_some((x, 0)), y_is_natural.then_some((y, 0))],
            BinaryOp::Rem => [x_is_natural.then_some((x, 0)), y_is_natural.then_some((y, -1))],
            BinaryOp::Sub => [(x_is_natural && y_is_natural).then_some((x, -self.interval(y).low)), None],
            BinaryOp::Div | BinaryOp::Shr | BinaryOp::UnsignedShr => [x_is_natural.then_some((x, 0)), None],
            _ => [None, None],
        };
        bounds.into_iter().flatten().collect()
    }
}
