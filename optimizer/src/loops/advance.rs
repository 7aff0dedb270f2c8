//! Moves a block's checks ahead of its loads, stores and arithmetic, keeping their order. Each check becomes a branch,
//! and with those out of the way a GPU has all the block's loads in flight at once.
//!
//! A check that fails discards the launch's effects, so nobody can tell that a plain store to an object before it was
//! not made.

use crate::context::Context;
use crate::support::effects::Effect;
use ssa::{Function, Inst, Op, Place, Value};

/// Bounds the work, and the number of values that are live at once.
const MOST_DELAYED: usize = 48;

pub fn advance_checks(function: &mut Function, context: &mut Context) {
    advance_past(MOST_DELAYED, function, context);
}

/// For a tile, where no check may follow a store.
pub fn advance_checks_fully(function: &mut Function, context: &mut Context) {
    advance_past(usize::MAX, function, context);
}

fn advance_past(most_delayed: usize, function: &mut Function, context: &mut Context) {
    for data in function.blocks.values_mut().filter(|data| !data.cold) {
        let mut delayed: Vec<Inst> = Vec::new();
        for inst in std::mem::take(&mut data.insts) {
            // The code that reports a failure reads these.
            let is_runtime_store = matches!(inst.op, Op::Put(Place::Thread(_) | Place::Raw(_), _));
            match Effect::of(&inst.op) {
                Effect::None | Effect::Read | Effect::Write if delayed.len() < most_delayed && !is_runtime_store => {
                    delayed.push(inst);
                    continue;
                }
                Effect::Check => {
                    let mut needed = needed_by(&inst, &delayed).into_iter();
                    data.insts.extend(delayed.extract_if(.., |_| needed.next() == Some(true)));
                    context.statistics.checks_advanced += u32::from(!delayed.is_empty());
                }
                _ => data.insts.append(&mut delayed),
            }
            data.insts.push(inst);
        }
        data.insts.append(&mut delayed);
    }
}

/// Which of the delayed instructions must run before the check.
fn needed_by(check: &Inst, delayed: &[Inst]) -> Vec<bool> {
    let mut operands: Vec<Value> = check.args.to_vec();
    let mut needed = vec![false; delayed.len()];
    let (mut needs_read, mut needs_write) = (false, false);
    for (inst, is_needed) in delayed.iter().zip(&mut needed).rev() {
        let effect = Effect::of(&inst.op);
        *is_needed = inst.results.iter().any(|result| operands.contains(result))
            || (effect == Effect::Write && needs_read)
            || (effect != Effect::None && needs_write);
        if *is_needed {
            operands.extend(&inst.args);
            needs_read |= effect == Effect::Read;
            needs_write |= effect == Effect::Write;
        }
    }
    needed
}
