//! Decides where a thread looks whether it should stop, so that no kernel outlives a timeout for long.
//!
//! Looking costs a trip to the memory that all threads share, so a loop only adds a *weight* to a count, and the thread
//! looks when the count is full. The weight follows the *work* of a trip: roughly its instructions. A counted loop with
//! short trips looks between strips of them instead, and one that does little work in all never does.

use crate::link::Support;
use cranelift_entity::SecondaryMap;
use optimizer::{Trips, loop_bounds};
use rustc_hash::FxHashMap;
use ssa::analysis::{CallGraph, Dominators, Loops, Predecessors};
use ssa::{Block, Builder, FuncId, Function, Module, Op, Terminator};

const FULL_COUNT: u64 = kernel_image::abi::POLL_INTERVAL as u64;
/// About so much work lies between two looks.
const INTERVAL_WORK: u64 = 1 << 17;
/// Work counts every branch, and few trips take them all.
const MOST_WEIGHT: u64 = 64;
/// What a loop of unknown length is taken to do in one short strip, which nothing counts.
const STRIP_ESTIMATE: u64 = MOST_WEIGHT * INTERVAL_WORK / FULL_COUNT;
/// Beside a longer trip, counting costs nothing. Its cold paths are left out.
const LONGEST_STRIPPED_TRIP: u64 = 2048;
/// A loop whose length comes from the data has a copy with no strips for runs of at most so many trips.
const SHORT_RUN: u32 = 128;
/// What such a run is taken to make. Like a short strip, it may do 16 times as much.
const USUAL_SHORT_RUN: u64 = 8;
/// Calls multiply too, with no loop or recursion.
const MOST_FUNCTION_WORK: u64 = 1 << 22;
/// A GPU is soon done with any number of indices that do less.
const LEAST_STOPPABLE_WORK: u64 = 2048;

#[derive(Default)]
pub struct Polls {
    weights: FxHashMap<(FuncId, Block), i32>,
    /// Threads that have not begun when the launch stops should not each run up to their first poll.
    at_start: Option<(FuncId, Block)>,
    /// The kernel has calls that keep its thread variables in memory.
    goes_by_clock: bool,
}

pub fn plan(module: &mut Module, is_polled: impl Fn(FuncId) -> bool) -> Polls {
    let calls = CallGraph::new(module);
    let blocks = std::mem::take(&mut module.mapping.blocks);
    let mut polls = Polls {
        goes_by_clock: crate::collection::makes_garbage(module)
            || optimizer::is_large(module)
            || optimizer::is_mostly_library(module),
        ..Polls::default()
    };
    module.mapping.blocks = blocks;
    // What a call of each function does that no poll in it counts.
    let mut works = SecondaryMap::<FuncId, u64>::new();
    for id in calls.bottom_up().filter(|&id| is_polled(id)) {
        let work = polls.plan_function(id, &mut module.functions[id], |callee| works[callee]);
        let counts_calls = calls.is_recursive(id) || work > MOST_FUNCTION_WORK;
        if counts_calls {
            polls.weights.insert((id, module.functions[id].entry()), weight_of(work));
        }
        works[id] = if counts_calls { STRIP_ESTIMATE } else { work };
    }
    let is_slow = !polls.weights.is_empty() || works[module.body] >= LEAST_STOPPABLE_WORK;
    polls.at_start = is_slow.then(|| (module.body, module.functions[module.body].entry()));
    polls
}

impl Polls {
    /// Gives the work that is left uncounted.
    fn plan_function(&mut self, id: FuncId, function: &mut Function, work_of_call: impl Fn(FuncId) -> u64) -> u64 {
        let runs = if self.goes_by_clock { Vec::new() } else { optimizer::copy_for_short_runs(function, SHORT_RUN) };
        self.weights.extend(runs.iter().map(|run| ((id, run.before_long), MOST_WEIGHT as i32)));
        let predecessors = Predecessors::new(function);
        let loops = Loops::new(&predecessors, &Dominators::new(&predecessors));
        let header_around = |block| loops.innermost(block).map(|around| loops[around].header);
        // Of a trip of each loop, by its header, and of the function outside them.
        let mut works = FxHashMap::<Option<Block>, u64>::default();
        let mut warm_works = works.clone();
        for &block in predecessors.reverse_postorder() {
            let data = &function.blocks[block];
            if data.terminator != Terminator::Unreachable {
                let calls =
                    data.insts.iter().map(|inst| if let Op::Call(callee) = inst.op { work_of_call(callee) } else { 0 });
                let work = optimizer::block_size(data) as u64 + calls.sum::<u64>();
                *works.entry(header_around(block)).or_default() += work;
                if !data.cold {
                    *warm_works.entry(header_around(block)).or_default() += work;
                }
            }
        }
        let mut stripped = Vec::new();
        for bound in loop_bounds(function).into_iter().rev() {
            let trip = works.get(&Some(bound.header)).copied().unwrap_or(0).max(1);
            let weight = weight_of(trip);
            let is_short =
                *warm_works.get(&Some(bound.header)).unwrap_or(&trip) <= LONGEST_STRIPPED_TRIP && trip < INTERVAL_WORK;
            let uncounted = match bound.trips {
                _ if runs.iter().any(|run| run.short == bound.header) => USUAL_SHORT_RUN * trip,
                Trips::Constant(trips) if trips.saturating_mul(trip) <= INTERVAL_WORK => trips * trip,
                Trips::Constant(_) | Trips::Counted if bound.inner.is_empty() && is_short => {
                    stripped.push(((bound.header, 1 << (INTERVAL_WORK / trip).ilog2()), weight));
                    if runs.iter().any(|run| run.long == bound.header) { 0 } else { STRIP_ESTIMATE }
                }
                _ => {
                    self.weights.insert((id, bound.header), weight);
                    trip.min(STRIP_ESTIMATE)
                }
            };
            let outer =
                loops.around(bound.header).map(|around| loops[around].header).find(|&other| other != bound.header);
            *works.entry(outer).or_default() += uncounted;
        }
        let (wanted, weights): (Vec<_>, Vec<_>) = stripped.into_iter().unzip();
        for ((between, (header, _)), weight) in
            optimizer::strip_mine(function, &wanted).into_iter().zip(wanted).zip(weights)
        {
            self.weights.insert((id, between.unwrap_or(header)), between.map_or(weight, |_| FULL_COUNT as i32));
        }
        works.get(&None).copied().unwrap_or(0)
    }

    pub fn emit(&self, builder: &mut Builder, support: &mut Support, function: FuncId, block: Block) {
        if self.at_start == Some((function, block)) {
            let coordinates = builder.function.params()[..3].to_vec();
            support.call(builder, "Stopping.beforeIndex(III)V", &coordinates);
        }
        if let Some(&weight) = self.weights.get(&(function, block)) {
            let weight = builder.i32(weight);
            let poll = if self.goes_by_clock { "Stopping.pollByClock(I)V" } else { "Stopping.poll(I)V" };
            support.call(builder, poll, &[weight]);
        }
    }
}

fn weight_of(work: u64) -> i32 {
    (work * FULL_COUNT / INTERVAL_WORK).clamp(1, MOST_WEIGHT) as i32
}
