//! Jump threading: an edge into a small block whose branch it decides gets a copy of the block without the branch.

use crate::context::Context;
use crate::support::effects::Effect;
use crate::support::{edit, variables};
use ssa::{Block, BlockData, Edge, Function, Op, Terminator};

const MOST_COPIED_INSTS: usize = 5;

pub struct Thread {
    pub source: Block,
    /// Its place among the source's edges.
    pub edge: usize,
    /// What the target then branches or switches on.
    pub key: i32,
}

pub fn may_copy(block: &BlockData) -> bool {
    let mut ops = block.insts.iter().map(|inst| &inst.op).filter(|op| !matches!(op, Op::Const(_)));
    matches!(block.terminator, Terminator::Branch { .. } | Terminator::Switch { .. })
        && ops.clone().nth(MOST_COPIED_INSTS).is_none()
        && ops.all(|op| matches!(Effect::of(op), Effect::None | Effect::Read | Effect::Check))
}

/// The edge that a branch or switch takes.
pub fn edge_for(terminator: &Terminator, key: i32) -> &Edge {
    match terminator {
        Terminator::Branch { then, otherwise, .. } => {
            if key != 0 {
                then
            } else {
                otherwise
            }
        }
        Terminator::Switch { cases, default, .. } => {
            cases.iter().find(|case| case.0 == key).map_or(default, |case| &case.1)
        }
        _ => unreachable!("`{terminator}` tests nothing"),
    }
}

pub fn thread_jumps(function: &mut Function, threads: &[Thread], context: &mut Context) {
    let mut copied_values = Vec::new();
    for thread in threads {
        let edge = function.blocks[thread.source].terminator.edges().nth(thread.edge);
        let Some(target) = edge.map(|edge| edge.target).filter(|&target| may_copy(&function.blocks[target])) else {
            continue;
        };
        let copies = edit::copy_blocks(function, &[target]);
        let copy = &mut function.blocks[copies.blocks[0]];
        copy.terminator = Terminator::Jump(edge_for(&copy.terminator, thread.key).clone());
        if let Some(edge) = function.blocks[thread.source].terminator.edges_mut().nth(thread.edge) {
            edge.target = copies.blocks[0];
        }
        copied_values.extend(copies.values);
        context.statistics.jumps_threaded += 1;
    }
    if !threads.is_empty() {
        variables::reconcile_copies(function, &copied_values);
    }
}
