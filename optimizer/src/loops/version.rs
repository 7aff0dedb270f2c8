//! Loop versioning: tests before a nest cover its checks, and where one of them fails a cold copy with every check
//! runs instead. So exceptions stay exact, even for a loop that would have ended before it went wrong.
//!
//! Outer loops go first. An inner loop is versioned again only for what the outer tests could not cover, and never in
//! a cold copy.

use super::counts::CountedExit;
use super::nest::Nest;
use super::prelude::Prelude;
use super::promotion;
use super::speculation::{self, Speculation};
use super::trips::{self, Trips};
use crate::context::Context;
use crate::support::definitions::Definitions;
use crate::support::effects::{self, Effect};
use crate::support::{edit, variables};
use crate::tuning::loops::{LARGEST_INNERMOST_LOOP, LARGEST_NEST};
use cranelift_entity::EntitySet;
use ssa::analysis::Loop;
use ssa::{Builder, Condition, FuncId, Function, Op, Terminator, Value};

pub struct Versioning {
    /// How much code may still be copied.
    pub budget: usize,
    /// Whether the JDK's own loops are worth a copy.
    pub copies_library: bool,
    /// The functions in which threads must meet.
    pub convergent: EntitySet<FuncId>,
}

impl Versioning {
    /// Needs a simplified function. Gives the indices that stay within an array's bounds on every trip of their loop.
    pub fn version_loops(&mut self, function: &mut Function, context: &mut Context) -> EntitySet<Value> {
        let mut bounded = EntitySet::new();
        let mut nest = Nest::normalize(function);
        for depth in 1..=nest.loops.iter().map(|(_, data)| data.depth).max().unwrap_or(0) {
            let at_depth = nest.loops.iter().filter(|(_, data)| data.depth == depth).map(|(id, _)| id);
            let roots: Vec<Loop> = at_depth.filter(|&id| self.is_candidate(function, &nest, id)).collect();
            if roots.is_empty() {
                continue;
            }
            let mut definitions = nest.definitions(function);
            let type_tests = speculation::find_type_tests(function, nest.predecessors.reverse_postorder());
            let used_after = used_after_loops(function, &nest, &definitions, depth);
            let mut copies = Vec::new();
            for root in roots {
                let is_bounded = trips::trips(function, &nest, &definitions, root) != Trips::Unbounded;
                let mut prelude = Prelude::new(function, &nest, &mut definitions, root);
                let mut speculation = speculation::speculate(&mut prelude, &type_tests);
                if !self.pays(&mut prelude, &mut speculation, is_bounded) {
                    continue;
                }
                context.statistics.checks_hoisted += speculation.checks;
                context.statistics.values_hoisted += speculation.loads;
                bounded.extend(speculation.bounded.iter().copied());
                let mut fallback = Terminator::Unreachable;
                if prelude.requirements().next().is_some() {
                    context.statistics.loops_versioned += 1;
                    self.budget -= size(prelude.function, &nest, root);
                    fallback = copy_loop(prelude.function, &nest, root, |pair| {
                        copies.extend(used_after.contains(pair.0).then_some(pair));
                    });
                }
                strip_loop(prelude.function, &nest, root, &speculation);
                promotion::promote(prelude.function, &nest, root, &speculation.promoted);
                context.statistics.places_promoted += speculation.promoted.len() as u32;
                prelude.emit(fallback);
            }
            variables::reconcile_copies(function, &copies);
            context.verify("loop versioning", function);
            nest = Nest::normalize(function);
        }
        bounded
    }

    fn is_candidate(&self, function: &Function, nest: &Nest, id: Loop) -> bool {
        let largest = if nest.loops[id].children.is_empty() { LARGEST_INNERMOST_LOOP } else { LARGEST_NEST };
        let obstructs = |op: &Op, cold: bool| match op {
            // Beside a call or an allocation, a check costs nothing.
            Op::Call(callee) => !cold || self.convergent.contains(*callee),
            _ => effects::is_convergent(op) || (!cold && Effect::of(op) == Effect::Allocate),
        };
        let mut blocks = nest.loops[id].blocks.iter().map(|&block| &function.blocks[block]);
        !function.blocks[nest.loops[id].header].cold
            && (self.copies_library
                || !blocks
                    .clone()
                    .flat_map(|data| &data.insts)
                    .all(|inst| inst.position.is_in_library() || matches!(inst.op, Op::Const(_))))
            && size(function, nest, id) <= largest.min(self.budget)
            && !blocks.any(|data| data.insts.iter().any(|inst| obstructs(&inst.op, data.cold)))
    }

    fn pays(&self, prelude: &mut Prelude, speculation: &mut Speculation, is_bounded: bool) -> bool {
        let (nest, root) = (prelude.nest, prelude.root);
        let is_innermost = nest.loops[root].children.is_empty();
        // A loop that gets a bound need not poll, and LLVM can unroll it.
        let gets_bound = !is_bounded && !speculation.counts.exits_of(prelude, root).is_empty();
        (speculation.checks > 0
            || !speculation.promoted.is_empty()
            || (is_innermost && (speculation.loads > 0 || gets_bound)))
            && size(prelude.function, nest, root) <= self.budget
            && prelude.requirements().all(|holds| prelude.definitions.integer(holds).is_none())
    }
}

pub fn size(function: &Function, nest: &Nest, id: Loop) -> usize {
    nest.loops[id].blocks.iter().map(|&block| edit::block_size(&function.blocks[block])).sum()
}

/// The values that are defined in a loop of this depth, and used outside it.
pub fn used_after_loops(function: &Function, nest: &Nest, definitions: &Definitions, depth: u32) -> EntitySet<Value> {
    let around = |block| nest.loops.around(block).find(|&id| nest.loops[id].depth == depth);
    let mut used = EntitySet::new();
    for &block in nest.predecessors.reverse_postorder() {
        let here = around(block);
        let is_foreign = |&value: &Value| definitions.home(value).and_then(around).is_some_and(|id| Some(id) != here);
        used.extend(function.blocks[block].uses().filter(is_foreign));
    }
    used
}

/// Makes a cold copy, and gives the jump into it.
pub fn copy_loop(function: &mut Function, nest: &Nest, root: Loop, copied: impl FnMut((Value, Value))) -> Terminator {
    let copies = edit::copy_blocks(function, &nest.loops[root].blocks);
    copies.blocks.iter().for_each(|&block| function.blocks[block].cold = true);
    copies.values.into_iter().for_each(copied);
    let mut entry = function.blocks[nest.preheader(root)].terminator.clone();
    entry.edges_mut().for_each(|edge| edge.target = copies.blocks[0]);
    entry
}

/// Turns the original into the fast copy.
fn strip_loop(function: &mut Function, nest: &Nest, root: Loop, speculation: &Speculation) {
    for &block in &nest.loops[root].blocks {
        let mut places = 0..;
        let insts = &mut function.blocks[block].insts;
        insts.retain(|_| places.next().is_some_and(|place| !speculation.dropped.contains(&(block, place))));
    }
    for (&id, exits) in &speculation.counts.exits {
        exits.iter().filter(|exit| !exit.is_plain).for_each(|exit| count_trips(function, nest, id, exit));
    }
    for &(block, truth) in &speculation.decided {
        let constant = Builder::at_end_of(function, block).i32(truth.into());
        function.blocks[block].terminator.operands_mut()[0] = constant;
    }
}

/// Makes an exit test the number of trips, which shows that the loop ends.
fn count_trips(function: &mut Function, nest: &Nest, id: Loop, exit: &CountedExit) {
    let trip = nest.add_trip_counter(function, id);
    let first_edge = function.blocks[exit.block].terminator.edges().next();
    let stays = first_edge.is_some_and(|edge| nest.loops.contains(id, edge.target));
    let condition = if stays { Condition::Lt } else { Condition::Ge };
    let test = Builder::at_end_of(function, exit.block).compare(condition, trip, exit.passes);
    function.blocks[exit.block].terminator.operands_mut()[0] = test;
}
