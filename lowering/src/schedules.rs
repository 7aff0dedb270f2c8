//! Drops the schedules that the rest of a kernel rules out, and says in words which it has.

use crate::collection;
use crate::java::hierarchy::Hierarchy;
use crate::remnants::place_of;
use optimizer::{Obstacle, Tiling};
use ssa::{Frame, Module, Position, Shape};

/// A schedule that a variant has, or what stood in its way.
pub struct ScheduleNote {
    pub what: String,
    /// As a remnant's.
    pub place: Option<Frame>,
}

/// `is_loop` says that each thread's number is its index.
pub(crate) fn rule_out(tiling: &mut Tiling, module: &Module, is_loop: bool, recurses: bool) {
    let has_any = tiling.gpu.is_some() || tiling.blocks.is_some();
    // A collector counts on each thread having one index, and on seeing all of its references.
    let garbage = (has_any && collection::makes_garbage(module)).then_some("the kernel allocates");
    if let Some(reason) = garbage.filter(|_| tiling.gpu.is_some()) {
        (tiling.gpu, tiling.cpu, tiling.no_tile) = (None, None, Some(Obstacle::anywhere(reason)));
    }
    // What is known of the body, such as that it needs no collector, must hold of these too.
    let mut callees =
        tiling.blocks.iter().flat_map(|blocks| &blocks.schedules).flat_map(|each| each.for_index.calls()).peekable();
    let reachable = if callees.peek().is_some() { module.reachable_functions() } else { Vec::new() };
    let calls_more = callees.any(|callee| !reachable.contains(&callee));
    let others = [
        (calls_more, "it would need a call that the rest of the kernel does without"),
        (!is_loop, "the launch is not a plain loop"),
        (recurses, "the kernel recurses"),
    ];
    if let Some(reason) = garbage.or(others.into_iter().find(|other| other.0).map(|other| other.1))
        && let Some(blocks) = tiling.blocks.take()
    {
        tiling.no_blocks = Some(Obstacle { position: blocks.position, reason });
    }
}

pub(crate) fn describe(tiling: &Tiling, shape: Shape, hierarchy: &Hierarchy) -> Vec<ScheduleNote> {
    let mut notes = Vec::new();
    let mut note = |position: &Position, what| notes.push(ScheduleNote { what, place: place_of(position, hierarchy) });
    if shape == Shape::Plane && tiling.warp_axis == 1 {
        note(&Position::default(), "warps run along y".to_owned());
    }
    if let Some(tile) = &tiling.gpu {
        let apart = if tile.row_length.is_some() { ", a row apart" } else { "" };
        note(&Position::default(), format!("schedule for a thread: a tile of {}{apart}", tile.lanes));
    }
    if let Some(blocks) = &tiling.blocks {
        blocks
            .schedules
            .iter()
            .for_each(|each| note(&blocks.position, format!("schedule for a block: {}", each.schedule)));
    }
    for (obstacle, whose) in [(&tiling.no_tile, "tile for a thread"), (&tiling.no_blocks, "schedule for a block")] {
        obstacle.iter().for_each(|Obstacle { position, reason }| note(position, format!("no {whose}: {reason}")));
    }
    notes
}
