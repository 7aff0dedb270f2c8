//! Inlines the hottest calls of a kernel that is too large to be inlined whole, as far as a budget goes.
//!
//! On a GPU each call stores and loads some twenty registers, and the entry alone has none to save.

use super::hotness::{self, Call};
use super::inline::inline_call;
use crate::context::Context;
use crate::support::edit::function_size;
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;
use ssa::analysis::{CallGraph, Dominators, Loops, Predecessors};
use ssa::{FuncId, Function, Inlining, Module};
use std::cmp::Reverse;

/// In instructions. LLVM and the driver take about half a second more for so many.
pub const BUDGET: usize = 6000;
/// Register allocation takes more than linear time.
const LARGEST_CALLER: usize = 5000;
/// Each exposes the calls of what it has inlined.
const ROUNDS: usize = 9;
/// A call that is made less often is not worth an instruction of its callee's.
const LEAST_CALLS_AN_INSTRUCTION: f64 = 0.00002;

/// Needs compact functions, and leaves them so.
pub fn inline_hot_calls(module: &mut Module, mut budget: usize, context: &mut Context) {
    for round in 1..=ROUNDS {
        let graph = CallGraph::new(module);
        // What is kept back lets the calls that this round exposes compete with its colder ones.
        let (mut calls, growth) = choose(module, &graph, if round == ROUNDS { budget } else { budget / 4 });
        if calls.is_empty() {
            break;
        }
        budget -= growth;

        // Callers first, so that each takes its callees as they were weighed; and last calls first, which moves no other.
        calls.sort_by_key(|call| Reverse((call.block, call.index)));
        for id in graph.bottom_up().rev().filter(|&id| calls.iter().any(|call| call.caller == id)) {
            let mut caller = module.functions[id].clone();
            for call in calls.iter().filter(|call| call.caller == id) {
                inline_call(&mut caller, call.block, call.index, &module.functions[call.callee]);
                context.statistics.calls_inlined += 1;
            }
            context.verify("inlining hot calls", &caller);
            crate::optimize_function(&mut caller, context);
            module.functions[id] = caller;
        }
    }
}

/// Gives the calls, and what they take of the budget.
fn choose(module: &Module, graph: &CallGraph, mut budget: usize) -> (Vec<Call>, usize) {
    let mut sizes = SecondaryMap::<FuncId, usize>::new();
    graph.bottom_up().for_each(|id| sizes[id] = function_size(&module.functions[id]));
    // A warp's lanes surely meet again after a call. In a large function with many loops, NVIDIA's assembler lets them drift.
    let mut is_straight = SecondaryMap::<FuncId, bool>::new();
    graph.bottom_up().for_each(|id| is_straight[id] = !graph.is_recursive(id) && !has_loop(&module.functions[id]));
    // Code that only moves adds nothing, but takes longer to compile in a larger function.
    let growth = |call: &Call| sizes[call.callee] / if graph.call_sites(call.callee) == 1 { 4 } else { 1 } + 1;
    let worth = |call: &Call| call.count / growth(call) as f64;

    let mut calls = hotness::of_calls(module, graph);
    calls.retain(|call| {
        module.functions[call.callee].inlining != Inlining::Never
            && is_straight[call.callee]
            && worth(call) >= LEAST_CALLS_AN_INSTRUCTION
    });
    calls.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
    let mut grown = sizes.clone();
    calls.retain(|call| {
        let fits = growth(call) <= budget && grown[call.caller] + sizes[call.callee] <= LARGEST_CALLER;
        if fits {
            budget -= growth(call);
            grown[call.caller] += sizes[call.callee];
        }
        fits
    });

    // A function that is about to move into its caller waits, so that it does not outgrow that.
    let moving: FxHashSet<_> = calls.iter().map(|call| call.callee).collect();
    calls.retain(|call| !moving.contains(&call.caller));
    let total = calls.iter().map(growth).sum();
    (calls, total)
}

fn has_loop(function: &Function) -> bool {
    let predecessors = Predecessors::new(function);
    let loops = Loops::new(&predecessors, &Dominators::new(&predecessors));
    predecessors.reverse_postorder().iter().any(|&block| loops.depth(block) > 0)
}
