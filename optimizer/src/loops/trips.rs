//! How long each loop can run, which decides where a thread must poll for a stop.

use super::nest::{ExitTest, Nest};
use crate::support::definitions::Definitions;
use crate::support::effects::Effect;
use crate::support::{edit, integers};
use ssa::analysis::Loop;
use ssa::{Block, Condition, Function, Op, Type, Value};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LoopBound {
    pub header: Block,
    /// 1 for an outermost loop.
    pub depth: u32,
    /// The headers of the loops directly inside it.
    pub inner: Vec<Block>,
    pub trips: Trips,
}

/// How often a loop's header can run each time that the loop is entered. Tighter bounds are lesser.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trips {
    /// At most so many times.
    Constant(u64),
    /// At most once for each `int`, and once more.
    Counted,
    Unbounded,
}

/// Outer loops come before inner ones. Every cycle in the function passes through one of the headers.
pub fn loop_bounds(function: &Function) -> Vec<LoopBound> {
    if edit::cycle_entries(function, &function.reverse_postorder()).is_empty() {
        return Vec::new();
    }
    let mut normal = function.clone();
    let nest = Nest::normalize(&mut normal);
    let definitions = nest.definitions(&normal);
    let natural = nest.loops.iter().map(|(id, data)| LoopBound {
        header: data.header,
        depth: data.depth,
        inner: data.children.iter().map(|&child| nest.loops[child].header).collect(),
        trips: trips(&normal, &nest, &definitions, id),
    });
    let irreducible = nest.loops.irreducible_entries().iter().map(|&entry| {
        // An entry that normalising added stands for the header that it jumps to.
        let added = normal.blocks[entry].terminator.edges().next().filter(|_| !function.blocks.is_valid(entry));
        let header = added.map_or(entry, |edge| edge.target);
        LoopBound { header, depth: nest.loops.depth(entry) + 1, inner: Vec::new(), trips: Trips::Unbounded }
    });
    natural.chain(irreducible).collect()
}

pub fn trips(function: &Function, nest: &Nest, definitions: &Definitions, id: Loop) -> Trips {
    let counting = Counting { function, nest, definitions, id };
    let tests = nest.exit_tests(function, id, definitions).into_iter();
    tests.filter_map(|test| counting.trips(test)).min().unwrap_or(Trips::Unbounded)
}

struct Counting<'a> {
    function: &'a Function,
    nest: &'a Nest,
    definitions: &'a Definitions,
    id: Loop,
}

impl Counting<'_> {
    fn trips(&self, ExitTest { condition, left, right: limit, .. }: ExitTest) -> Option<Trips> {
        let (counter, offset) = self.definitions.split_offset(left);
        if self.nest.is_outside(self.id, counter, self.definitions) {
            return None;
        }
        let (id, start, next) = self.nest.recurrence(self.function, counter, self.definitions)?;
        let (stepped, step) = self.definitions.split_offset(next);
        if id != self.id || stepped != counter || step == 0 || !self.is_invariant(limit, 4) {
            return None;
        }
        let is_int = self.function.values[counter] == Type::I32;
        let fits = |value: i128| if is_int { i32::try_from(value).is_ok() } else { i64::try_from(value).is_ok() };
        let (step, direction) = (i128::from(step), i128::from(step.signum()));
        let is_inclusive = matches!(condition, Condition::Le | Condition::Ge);
        let heads_for_limit = match condition {
            Condition::Lt | Condition::Le => step > 0,
            Condition::Gt | Condition::Ge => step < 0,
            _ => false,
        };
        // The first value that fails the test, where the limit is a constant.
        let end = self.definitions.integer(limit).map(|limit| i128::from(limit) + direction * i128::from(is_inclusive));
        let stops_in_range = heads_for_limit && end.is_some_and(|end| fits(end - direction + step));
        let first = self.definitions.integer(start).map(|start| i128::from(start) + i128::from(offset));
        if let (true, Some(first), Some(end)) = (stops_in_range, first.filter(|&first| fits(first)), end) {
            let distance = ((end - first) * direction).max(0).unsigned_abs();
            return u64::try_from(distance.div_ceil(step.unsigned_abs()) + 1).ok().map(Trips::Constant);
        }
        let is_counted = if is_int {
            // An odd step visits every int, and a strict test fails for at least one.
            stops_in_range || (step % 2 != 0 && !is_inclusive)
        } else {
            heads_for_limit && offset == 0 && step.abs() <= i32::MAX.into() && self.is_int(start) && self.is_int(limit)
        };
        is_counted.then_some(Trips::Counted)
    }

    fn is_invariant(&self, value: Value, depth: u32) -> bool {
        self.nest.is_outside(self.id, value, self.definitions)
            || self.definitions.expression(value).is_some_and(|(op, args)| {
                depth > 0 && Effect::of(op) == Effect::None && args.iter().all(|&arg| self.is_invariant(arg, depth - 1))
            })
    }

    /// Whether a long is in the range of an int.
    fn is_int(&self, value: Value) -> bool {
        match self.definitions.expression(value) {
            Some((Op::Convert, &[source])) => self.function.values[source] == Type::I32,
            Some((&Op::Const(constant), _)) => {
                integers::widened(constant).is_some_and(|long| i32::try_from(long).is_ok())
            }
            _ => false,
        }
    }
}
