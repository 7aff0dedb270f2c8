//! Inlines calls, callees first, so that each function is at its smallest when its callers weigh it. Positions keep the
//! chain of calls.

use super::inline_policy::{self, Callee, Site};
use crate::context::Context;
use crate::support::edit;
use cranelift_entity::{EntityRef, SecondaryMap};
use ssa::analysis::{CallGraph, Dominators, Loops, Predecessors};
use ssa::{Block, BlockData, Edge, FuncId, Function, InlinedAt, Inst, Module, Op, Terminator, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Growth {
    /// Inline only what pays for itself.
    Frugal,
    /// Inline everything, if the result is small.
    WholeIfSmall,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Scale {
    Small,
    Medium,
    Large,
}

/// Looks once at each call that was there before. Needs compact functions, and leaves them so.
pub fn inline_calls(module: &mut Module, growth: Growth, context: &mut Context) {
    let graph = CallGraph::new(module);
    let is_small_kernel = growth == Growth::WholeIfSmall && inline_policy::is_small_kernel(module, &graph);
    let scale = if is_small_kernel {
        Scale::Small
    } else if edit::is_large(module) {
        Scale::Large
    } else {
        Scale::Medium
    };
    let is_library = crate::is_mostly_library(module);
    let mut callees = SecondaryMap::new();
    for component in graph.components() {
        component.iter().for_each(|&id| callees[id] = Callee::of(id, &module.functions[id]));
        for &id in component {
            let chosen = choose_calls(id, &module.functions[id], &graph, &callees, scale, is_library);
            if chosen.is_empty() {
                continue;
            }
            let placeholder = Function::new(module.functions[id].name, &[], &[]);
            let mut caller = std::mem::replace(&mut module.functions[id], placeholder);
            // Last first, since inlining moves the rest of the block away.
            for &(block, index, callee) in chosen.iter().rev() {
                inline_call(&mut caller, block, index, &module.functions[callee]);
                context.statistics.calls_inlined += 1;
            }
            context.verify("inlining", &caller);
            crate::optimize_function(&mut caller, context);
            callees[id] = Callee::of(id, &caller);
            module.functions[id] = caller;
        }
    }
}

fn choose_calls(
    id: FuncId,
    caller: &Function,
    graph: &CallGraph,
    callees: &SecondaryMap<FuncId, Callee>,
    scale: Scale,
    is_in_library_kernel: bool,
) -> Vec<(Block, usize, FuncId)> {
    if graph.callees(id).is_empty() {
        return Vec::new();
    }
    let predecessors = Predecessors::new(caller);
    let loops = Loops::new(&predecessors, &Dominators::new(&predecessors));
    let allocations = inline_policy::allocations_in(caller);
    let mut caller_size = callees[id].size();
    // The deepest loops get the room first.
    let mut blocks = predecessors.reverse_postorder().to_vec();
    blocks.sort_by_key(|&block| std::cmp::Reverse(loops.depth(block)));
    let mut chosen = Vec::new();
    for block in blocks {
        for (index, inst) in caller.blocks[block].insts.iter().enumerate() {
            let Op::Call(callee) = inst.op else { continue };
            let site = Site {
                caller_size,
                arguments: inst.args.len(),
                is_cold: caller.blocks[block].cold,
                is_in_loop: loops.depth(block) > 0,
                must_not_grow: scale == Scale::Large && inst.position.is_in_library(),
                is_in_library_kernel,
                is_only_call: graph.call_sites(callee) == 1,
                is_recursive: graph.in_same_component(id, callee),
                passes_allocation: inst.args.iter().any(|&arg| allocations.contains(arg)),
            };
            if inline_policy::should_inline(&site, &callees[callee], scale == Scale::Small) {
                caller_size += callees[callee].size();
                chosen.push((block, index, callee));
            }
        }
    }
    chosen
}

pub fn inline_call(caller: &mut Function, block: Block, index: usize, callee: &Function) {
    let data = &mut caller.blocks[block];
    let insts = data.insts.split_off(index + 1);
    let Inst { args, results, position, .. } = data.insts.remove(index);
    let (terminator, cold) = (std::mem::take(&mut data.terminator), data.cold);
    let after = caller.blocks.push(BlockData { params: results.to_vec(), insts, terminator, cold });

    let (first_block, first_value) = (caller.blocks.len(), caller.values.len());
    caller.blocks[block].terminator = Terminator::Jump(Edge { target: Block::new(first_block), args });
    for &ty in callee.values.values() {
        caller.values.push(ty);
    }
    let mut inlined_at = InlinedAt::new(position);
    for original in callee.blocks.values() {
        let mut copy = original.clone();
        let value = |value: Value| Value::new(first_value + value.index());
        edit::rename(&mut copy, value, |block| Block::new(first_block + block.index()));
        for (inst, source) in copy.insts.iter_mut().zip(&original.insts) {
            inst.position = inlined_at.position(&source.position);
        }
        if let Terminator::Return(values) = &copy.terminator {
            copy.terminator = Terminator::Jump(Edge::new(after, values));
        }
        copy.cold |= cold;
        caller.blocks.push(copy);
    }
}
