//! Skips empty blocks, and joins blocks that always follow each other.

use crate::support::edit;
use cranelift_entity::{EntitySet, SecondaryMap};
use ssa::{Block, Edge, Function, Terminator, Value};

/// Says whether it changed any edge.
pub fn straighten(function: &mut Function) -> bool {
    if function.blocks.len() == 1 {
        return false;
    }
    let skipped = skip_empty_blocks(function);
    ssa::remove_redundant_params(function);
    join_blocks(function) || skipped
}

fn skip_empty_blocks(function: &mut Function) -> bool {
    let order = function.reverse_postorder();
    let cycle_entries = edit::cycle_entries(function, &order);
    let shared = blocks_with_shared_params(function, &order);
    let mut changed = false;
    for &block in order.iter().rev() {
        let mut terminator = std::mem::take(&mut function.blocks[block].terminator);
        for edge in terminator.edges_mut() {
            let empty = &function.blocks[edge.target];
            // A loop keeps its one entry edge and its one back edge, and a cold edge keeps its mark.
            if let (Terminator::Jump(onward), []) = (&empty.terminator, &empty.insts[..])
                && !shared.contains(edge.target)
                && !cycle_entries.contains(edge.target)
                && !cycle_entries.contains(onward.target)
                && (!empty.cold || function.blocks[block].cold || function.blocks[onward.target].cold)
            {
                let passed = |arg: &Value| empty.params.iter().position(|param| param == arg).map(|at| edge.args[at]);
                let args = onward.args.iter().map(|arg| passed(arg).unwrap_or(*arg)).collect();
                *edge = Edge { target: onward.target, args };
                changed = true;
            }
        }
        function.blocks[block].terminator = terminator;
    }
    changed
}

/// The blocks that have a parameter which another block uses.
fn blocks_with_shared_params(function: &Function, order: &[Block]) -> EntitySet<Block> {
    let mut owners = SecondaryMap::with_capacity(function.values.len());
    let mut shared = EntitySet::new();
    for &block in order {
        let data = &function.blocks[block];
        data.params.iter().for_each(|&param| owners[param] = Some(block));
        shared.extend(data.uses().filter_map(|value| owners[value]).filter(|&owner| owner != block));
    }
    shared
}

/// Needs blocks with one predecessor to have no parameters.
fn join_blocks(function: &mut Function) -> bool {
    let mut entering: SecondaryMap<Block, u32> = SecondaryMap::with_capacity(function.blocks.len());
    function.blocks.values().flat_map(|data| data.terminator.edges()).for_each(|edge| entering[edge.target] += 1);
    let mut changed = false;
    for block in function.reverse_postorder() {
        while let Terminator::Jump(Edge { target, .. }) = function.blocks[block].terminator
            && entering[target] == 1
        {
            let next = std::mem::take(&mut function.blocks[target]);
            let data = &mut function.blocks[block];
            data.insts.extend(next.insts);
            data.terminator = next.terminator;
            changed = true;
        }
    }
    changed
}
