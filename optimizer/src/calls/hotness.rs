//! Estimates how often each call is made for one index, from the shape of the code alone.
//!
//! Libraries put fast paths before general ones, and most calls take them. So the less code that a branch's way has to
//! itself, with all that it calls, the more often it is taken to run.

use crate::support::edit::block_size;
use cranelift_entity::SecondaryMap;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use ssa::analysis::{CallGraph, Dominators, Loops, Predecessors};
use ssa::{Block, FuncId, Function, Module, Op};

const TRIPS: f64 = 16.0;
/// Most of the JDK's loops lie on ways that are not taken, and must not outweigh the program's own.
const LIBRARY_TRIPS: f64 = 3.0;
/// Guesses compound, so each level of calls counts for less.
const DOUBT: f64 = 0.7;
/// How often a cycle of calls is taken to go round.
const RECURSIONS: usize = 4;
/// Ways with much less code than this are about equally likely.
const LITTLE_CODE: f64 = 100.0;
/// A way with no more only turns away an empty input, and the others are no less likely for that.
const TRIVIAL_CODE: f64 = 4.0;
const MOST_ODDS: f64 = 32.0;

pub struct Call {
    pub caller: FuncId,
    pub block: Block,
    pub index: usize,
    pub callee: FuncId,
    /// For one index of the launch.
    pub count: f64,
}

/// Those that are ever made.
pub fn of_calls(module: &Module, graph: &CallGraph) -> Vec<Call> {
    let (mut code, mut counts) = (SecondaryMap::<FuncId, f64>::new(), SecondaryMap::<FuncId, _>::new());
    for component in graph.components() {
        let mut together = 0.0;
        for &id in component {
            let own;
            (counts[id], own) = weigh(&module.functions[id], &code);
            together += own;
        }
        component.iter().for_each(|&id| code[id] = together);
    }
    let made_by = |caller: FuncId| {
        let blocks = counts[caller].iter().filter(|(_, count)| **count > 0.0);
        blocks.flat_map(move |(block, &count)| {
            module.functions[caller].blocks[block].insts.iter().enumerate().filter_map(move |(index, inst)| {
                let Op::Call(callee) = inst.op else { return None };
                Some(Call { caller, block, index, callee, count })
            })
        })
    };
    let (mut entries, mut calls) = (SecondaryMap::<FuncId, f64>::new(), Vec::new());
    entries[module.body] = 1.0;
    for component in graph.components().iter().rev() {
        let mut latest: Vec<_> = component.iter().map(|&id| (id, entries[id])).collect();
        for _ in 0..if graph.is_recursive(component[0]) { RECURSIONS } else { 0 } {
            let mut next: IndexMap<FuncId, f64, FxBuildHasher> = IndexMap::default();
            for &(caller, entered) in &latest {
                for call in made_by(caller).filter(|call| graph.in_same_component(caller, call.callee)) {
                    *next.entry(call.callee).or_default() += entered * call.count;
                }
            }
            // No level of a recursion is taken to be wider than the one before.
            let scale = (latest.iter().map(|level| level.1).sum::<f64>() / next.values().sum::<f64>()).min(1.0);
            latest = next.into_iter().map(|(id, entered)| (id, entered * scale)).collect();
            latest.iter().for_each(|&(id, entered)| entries[id] += entered);
        }
        for call in component.iter().flat_map(|&caller| made_by(caller)) {
            let count = call.count * entries[call.caller];
            if !graph.in_same_component(call.caller, call.callee) {
                entries[call.callee] += count * DOUBT;
            }
            calls.push(Call { count, ..call });
        }
    }
    calls
}

/// How often each block runs in one call, and the function's code with all that it calls. Cold blocks do not count.
fn weigh(function: &Function, callees: &SecondaryMap<FuncId, f64>) -> (SecondaryMap<Block, f64>, f64) {
    let predecessors = Predecessors::new(function);
    let dominators = Dominators::new(&predecessors);
    let loops = Loops::new(&predecessors, &dominators);
    let order = predecessors.reverse_postorder();

    let mut dominated = SecondaryMap::<Block, f64>::new();
    for &block in order.iter().rev().filter(|&&block| !function.blocks[block].cold) {
        let data = &function.blocks[block];
        let calls = data.insts.iter().map(|inst| if let Op::Call(callee) = inst.op { callees[callee] } else { 0.0 });
        dominated[block] += block_size(data) as f64 + calls.sum::<f64>();
        if let Some(parent) = dominators.parent(block) {
            dominated[parent] += dominated[block];
        }
    }

    let is_header = |block| loops.innermost(block).is_some_and(|around| loops[around].header == block);
    let trips_around = |block| {
        loops.around(block).map(|around| {
            let mut insts = function.blocks[loops[around].header].insts.iter();
            if insts.all(|inst| inst.position.is_in_library()) { LIBRARY_TRIPS } else { TRIPS }
        })
    };
    let (mut counts, mut is_done) = (SecondaryMap::<Block, f64>::new(), SecondaryMap::<Block, bool>::new());
    counts[function.entry()] = 1.0;
    for &block in order {
        is_done[block] = true;
        // Each of a loop's exits is taken to be its only one, so they may add up to too much.
        let most: f64 = trips_around(block).product();
        counts[block] = most.min(counts[block] * trips_around(block).take(is_header(block).into()).product::<f64>());

        let entered = |target| u32::from(!is_done[target] && is_header(target));
        let loops_left = |target| (loops.depth(block) + entered(target)).saturating_sub(loops.depth(target));
        let targets = function.blocks[block].terminator.edges().map(|edge| edge.target);
        let (staying, leaving): (Vec<_>, Vec<_>) =
            targets.filter(|&target| !function.blocks[target].cold).partition(|&target| loops_left(target) == 0);
        let code = |target| {
            let is_own = !is_done[target] && dominators.parent(target) == Some(block);
            let is_join = predecessors.of(target).len() > 1 && !is_header(target);
            if is_own && !is_join { dominated[target] } else { 0.0 }
        };
        let least =
            staying.iter().map(|&target| code(target)).filter(|&code| code > TRIVIAL_CODE).fold(f64::MAX, f64::min);
        let odds = |target| ((LITTLE_CODE + least) / (LITTLE_CODE + code(target))).clamp(1.0 / MOST_ODDS, 1.0);
        let total: f64 = staying.iter().map(|&target| odds(target)).sum();
        let kept = staying.iter().map(|&target| (target, odds(target) / total));
        let left = leaving
            .iter()
            .map(|&target| (target, 1.0 / trips_around(block).take(loops_left(target) as usize).product::<f64>()));
        for (target, share) in kept.chain(left).filter(|&(target, _)| !is_done[target]) {
            counts[target] += counts[block] * share;
        }
    }
    (counts, dominated[function.entry()])
}
