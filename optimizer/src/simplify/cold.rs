//! Marks as cold the blocks that lead only to a failure, and those that only cold blocks lead to.

use cranelift_entity::EntitySet;
use ssa::{Function, Terminator};

/// Needs a compact function, whose blocks are numbered in reverse postorder.
pub fn mark_cold_blocks(function: &mut Function) {
    let mut reached_when_hot = EntitySet::with_capacity(function.blocks.len());
    reached_when_hot.insert(function.entry());
    for (block, data) in function.blocks.iter_mut() {
        data.cold |= !reached_when_hot.contains(block);
        if !data.cold {
            reached_when_hot.extend(data.terminator.edges().map(|edge| edge.target));
        }
    }
    let mut doomed = EntitySet::with_capacity(function.blocks.len());
    for (block, data) in function.blocks.iter_mut().rev() {
        let returns = matches!(data.terminator, Terminator::Return(_));
        if !returns && data.terminator.edges().all(|edge| doomed.contains(edge.target)) {
            doomed.insert(block);
            data.cold = true;
        }
    }
}
