//! Unrolls the loops that index a new array of constant length, so that each element can become a variable. Otherwise
//! every access there would select among the elements of a short array, and a longer one would stay in memory.

use super::scalar::{LONGEST_ARRAY, LONGEST_SELECTED_ARRAY, length_within};
use crate::context::Context;
use crate::simplify::tidy;
use crate::support::definitions::Definitions;
use crate::tiles::unroll_one;
use cranelift_entity::EntitySet;
use ssa::{Function, Inst, Op, Place};

const LARGEST_FUNCTION: usize = 3_500;
const LARGEST_FOR_LONG_ARRAYS: usize = 6_000;

/// Needs a simplified function, and leaves it so.
pub fn unroll_array_loops(function: &mut Function, context: &mut Context) {
    context.statistics.array_loops_unrolled += unroll(function, LONGEST_SELECTED_ARRAY, LARGEST_FUNCTION, context);
    // A longer array gains nothing unless all of its indices become constants.
    if is_worth_trying(function) {
        let (mut unrolled, scratch) = (function.clone(), &mut Context::new(context.types));
        let loops = unroll(&mut unrolled, LONGEST_ARRAY, LARGEST_FOR_LONG_ARRAYS, scratch);
        let definitions = Definitions::of(&unrolled, &unrolled.reverse_postorder());
        if !insts(&unrolled).any(|inst| indexes_long_array(inst, &definitions)) {
            *function = unrolled;
            context.statistics.array_loops_unrolled += loops;
        }
    }
}

/// Gives the number of loops.
fn unroll(function: &mut Function, longest: i64, largest: usize, context: &mut Context) -> u32 {
    for loops in 0.. {
        let definitions = Definitions::of(function, &function.reverse_postorder());
        // By a loop's counter, or a neighbour of it.
        let gains = |inst: &Inst| {
            is_element(inst)
                && definitions.op(definitions.split_offset(inst.args[1]).0).is_none()
                && length_within(inst.args[0], longest, &definitions).is_some()
        };
        if !insts(function).any(gains) {
            return loops;
        } else if !unroll_one(function, longest as u64 + 1, largest, gains, context) {
            tidy(function);
            return loops;
        }
    }
    unreachable!("each round removes a loop")
}

/// Whether some long array has an index that varies, and none such is used but for its elements.
fn is_worth_trying(function: &Function) -> bool {
    let (definitions, mut long) = (Definitions::of(function, &function.reverse_postorder()), EntitySet::new());
    long.extend(insts(function).filter(|inst| indexes_long_array(inst, &definitions)).map(|inst| inst.args[0]));
    let uses = function.blocks.values().flat_map(|data| data.uses()).filter(|&value| long.contains(value));
    !long.is_empty()
        && uses.count() == insts(function).filter(|inst| is_element(inst) && long.contains(inst.args[0])).count()
}

fn indexes_long_array(inst: &Inst, definitions: &Definitions) -> bool {
    is_element(inst)
        && definitions.constant(inst.args[1]).is_none()
        && length_within(inst.args[0], LONGEST_ARRAY, definitions)
            .is_some_and(|length| i64::from(length) > LONGEST_SELECTED_ARRAY)
}

fn is_element(inst: &Inst) -> bool {
    matches!(inst.op, Op::Get(Place::Element(_), _) | Op::Put(Place::Element(_), _))
}

fn insts(function: &Function) -> impl Iterator<Item = &Inst> {
    function.blocks.values().flat_map(|data| &data.insts)
}
