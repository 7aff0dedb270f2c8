//! Unrolls short loops wholly, so that the elements which neighbouring indices share show as equal addresses.

use crate::context::Context;
use crate::loops::{Nest, Trips, trips};
use crate::simplify::simplify;
use crate::support::{edit, variables};
use crate::tuning::tiles::{LARGEST_UNROLLED, MOST_UNROLLED_TRIPS};
use cranelift_entity::EntitySet;
use ssa::analysis::Loop;
use ssa::{Function, Inst, Op, Place, Terminator};

pub fn unroll_short_loops(function: &mut Function, context: &mut Context) {
    let reads = |inst: &Inst| matches!(inst.op, Op::Get(Place::Element(_), _));
    while unroll_one(function, MOST_UNROLLED_TRIPS, LARGEST_UNROLLED, reads, context) {
        context.statistics.loops_unrolled += 1;
    }
}

/// Unrolls a short innermost loop that has a wanted instruction, and simplifies. Says whether it found one that fits.
pub fn unroll_one(
    function: &mut Function,
    most_trips: u64,
    largest: usize,
    is_wanted: impl Fn(&Inst) -> bool,
    context: &mut Context,
) -> bool {
    let nest = Nest::normalize(function);
    let definitions = nest.definitions(function);
    let room = largest.saturating_sub(edit::function_size(function));
    let chosen = nest.loops.iter().find_map(|(id, data)| {
        let Trips::Constant(count) = trips(function, &nest, &definitions, id) else { return None };
        let blocks = || data.blocks.iter().map(|&block| &function.blocks[block]);
        let gains = !function.blocks[data.header].cold && blocks().flat_map(|data| &data.insts).any(&is_wanted);
        let fits = count <= most_trips && blocks().map(edit::block_size).sum::<usize>() * (count as usize - 1) <= room;
        (data.children.is_empty() && gains && fits).then_some((id, count))
    });
    let Some((id, count)) = chosen else { return false };
    unroll(function, &nest, id, count);
    context.verify("unrolling", function);
    simplify(function, context);
    true
}

/// The header runs at most `count` times. The original blocks become the last of these.
fn unroll(function: &mut Function, nest: &Nest, id: Loop, count: u64) {
    let data = &nest.loops[id];
    let outside = nest.predecessors.reverse_postorder().iter().filter(|&&block| !nest.loops.contains(id, block));
    let mut used_after = EntitySet::new();
    used_after.extend(outside.flat_map(|&block| function.blocks[block].uses()));
    let latch = data.blocks.iter().position(|&block| block == nest.latch(id)).expect("a loop holds its latch");
    let (mut entering, mut copied) = (nest.preheader(id), Vec::new());
    for _ in 1..count {
        let copies = edit::copy_blocks(function, &data.blocks);
        function.blocks[entering].terminator.edges_mut().for_each(|edge| edge.target = copies.blocks[0]);
        entering = copies.blocks[latch];
        copied.extend(copies.values.into_iter().filter(|pair| used_after.contains(pair.0)));
    }
    function.blocks[entering].terminator.edges_mut().for_each(|edge| edge.target = data.header);
    function.blocks[nest.latch(id)].terminator = Terminator::Unreachable;
    variables::reconcile_copies(function, &copied);
}
