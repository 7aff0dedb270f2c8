//! Decides where a thread looks whether it should stop, so that no kernel outlives a timeout for long.
//!
//! Looking costs a trip to the memory that all threads share, so a loop only adds its *weight* to a count, and the
//! thread looks when the count is full. A counted loop around straight code ends soon enough, and costs nothing.

use crate::link::Support;
use optimizer::{Trips, loop_bounds};
use rustc_hash::{FxHashMap, FxHashSet};
use ssa::analysis::{CallGraph, Dominators, Loops, Predecessors};
use ssa::{Block, Builder, FuncId, Module, Op};

/// For a loop whose trips are short.
const LIGHT: i32 = 1;
/// For a loop that holds another.
const HEAVY: i32 = 64;
/// A loop of at most so many trips counts as straight code.
const FEW_TRIPS: u64 = 64;

#[derive(Default)]
pub struct Polls {
    weights: FxHashMap<(FuncId, Block), i32>,
    /// Threads that have not begun when the launch stops should not each run up to their first poll.
    at_start: Option<(FuncId, Block)>,
}

pub fn plan(module: &Module, is_polled: impl Fn(FuncId) -> bool) -> Polls {
    let calls = CallGraph::new(module);
    let mut polls = Polls::default();
    let mut slow_functions = FxHashSet::default();
    for id in calls.bottom_up().filter(|&id| is_polled(id)) {
        let function = &module.functions[id];
        let is_slow_callee = |callee| slow_functions.contains(&callee) || calls.is_recursive(callee);
        let predecessors = Predecessors::new(function);
        let loops = Loops::new(&predecessors, &Dominators::new(&predecessors));
        let calls_slow = |&block: &Block| {
            function.blocks[block]
                .insts
                .iter()
                .any(|inst| matches!(inst.op, Op::Call(callee) if is_slow_callee(callee)))
        };
        let calling: FxHashSet<Block> =
            loops.iter().filter(|(_, data)| data.blocks.iter().any(calls_slow)).map(|(_, data)| data.header).collect();
        let mut slow_loops = FxHashSet::default();
        for bound in loop_bounds(function).into_iter().rev() {
            let is_nest = calling.contains(&bound.header) || bound.inner.iter().any(|inner| slow_loops.contains(inner));
            let is_short = matches!(bound.trips, Trips::Constant(trips) if trips <= FEW_TRIPS);
            if is_nest || bound.trips == Trips::Unbounded {
                polls.weights.insert((id, bound.header), if is_nest { HEAVY } else { LIGHT });
            }
            // Short loops multiply too, when nested deeply enough.
            if is_nest || !is_short || bound.depth > 3 {
                slow_loops.insert(bound.header);
            }
        }
        if !slow_loops.is_empty() || calls.callees(id).iter().any(|&callee| is_slow_callee(callee)) {
            slow_functions.insert(id);
        }
    }
    polls.at_start =
        slow_functions.contains(&module.body).then(|| (module.body, module.functions[module.body].entry()));
    polls
}

impl Polls {
    pub fn emit(&self, builder: &mut Builder, support: &mut Support, function: FuncId, block: Block) {
        if self.at_start == Some((function, block)) {
            let coordinates = builder.function.params()[..3].to_vec();
            support.call(builder, "Stopping.beforeIndex(III)V", &coordinates);
        }
        if let Some(&weight) = self.weights.get(&(function, block)) {
            let weight = builder.i32(weight);
            support.call(builder, "Stopping.poll(I)V", &[weight]);
        }
    }
}
