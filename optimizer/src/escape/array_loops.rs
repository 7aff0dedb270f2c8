//! Unrolls the short loops that index a short new array, so that each element can become a variable. Otherwise every
//! access there would select among all the elements.

use super::scalar::short_length;
use crate::context::Context;
use crate::simplify::tidy;
use crate::support::definitions::Definitions;
use crate::tiles::unroll_one;
use ssa::{Function, Inst, Op, Place};

const LARGEST_FUNCTION: usize = 3_500;

/// Needs a simplified function, and leaves it so.
pub fn unroll_array_loops(function: &mut Function, context: &mut Context) {
    loop {
        let definitions = Definitions::of(function, &function.reverse_postorder());
        let gains = |inst: &Inst| indexes_short_array(inst, &definitions);
        if !function.blocks.values().flat_map(|data| &data.insts).any(gains) {
            return;
        } else if !unroll_one(function, LARGEST_FUNCTION, gains, context) {
            return tidy(function);
        }
        context.statistics.array_loops_unrolled += 1;
    }
}

/// By a loop's counter, or a neighbour of it.
fn indexes_short_array(inst: &Inst, definitions: &Definitions) -> bool {
    matches!(inst.op, Op::Get(Place::Element(_), _) | Op::Put(Place::Element(_), _))
        && definitions.op(definitions.split_offset(inst.args[1]).0).is_none()
        && short_length(inst.args[0], definitions).is_some()
}
