//! Unrolls the short loops that index a short new array, so that each element can become a variable. Otherwise every
//! access there would select among all the elements.

use super::scalar::short_length;
use crate::context::Context;
use crate::loops::{Nest, Trips, trips};
use crate::simplify::{simplify, tidy};
use crate::support::definitions::Definitions;
use crate::support::edit;
use ssa::{Function, Inst, Op, Place};

/// For all of a loop's trips.
const LARGEST_LOOP: u64 = 1_000;
const LARGEST_FUNCTION: usize = 3_000;

/// Needs a simplified function, and leaves it so.
pub fn unroll_array_loops(function: &mut Function, context: &mut Context) {
    let definitions = Definitions::of(function, &function.reverse_postorder());
    if !function.blocks.values().flat_map(|data| &data.insts).any(|inst| indexes_short_array(inst, &definitions)) {
        return;
    }
    while edit::function_size(function) <= LARGEST_FUNCTION {
        let nest = Nest::normalize(function);
        let definitions = nest.definitions(function);
        let chosen = nest.loops.iter().find_map(|(id, data)| {
            let Trips::Constant(count) = trips(function, &nest, &definitions, id) else { return None };
            let blocks = || data.blocks.iter().map(|&block| &function.blocks[block]);
            let gains = blocks().flat_map(|data| &data.insts).any(|inst| indexes_short_array(inst, &definitions));
            let fits = count.saturating_mul(blocks().map(edit::block_size).sum::<usize>() as u64) <= LARGEST_LOOP;
            (gains && fits && data.children.is_empty() && !function.blocks[data.header].cold).then_some((id, count))
        });
        let Some((id, count)) = chosen else { return tidy(function) };
        crate::tiles::unroll(function, &nest, id, count);
        context.verify("unrolling over an array", function);
        context.statistics.array_loops_unrolled += 1;
        simplify(function, context);
    }
}

/// By a loop's counter, or a neighbour of it.
fn indexes_short_array(inst: &Inst, definitions: &Definitions) -> bool {
    matches!(inst.op, Op::Get(Place::Element(_), _) | Op::Put(Place::Element(_), _))
        && definitions.op(definitions.split_offset(inst.args[1]).0).is_none()
        && short_length(inst.args[0], definitions).is_some()
}
