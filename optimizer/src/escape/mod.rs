//! Escape analysis: keeps short-lived objects in registers.

mod array_loops;
mod layouts;
mod lend;
mod live_range;
mod prepare;
mod scalar;
mod stack_arrays;
mod survey;
mod unbox;

pub use prepare::{can_split_update, split_update};
pub use stack_arrays::{ArrayLayout, place_arrays_on_stack};

use crate::calls::signatures;
use crate::context::Context;
use crate::simplify;
use layouts::Boxing;
use ssa::{Function, Module, Op};

/// How deeply objects may nest and still be taken apart at once.
pub const MOST_ROUNDS: usize = 6;

/// Needs a simplified function, and leaves it so.
pub fn replace_allocations(function: &mut Function, context: &mut Context) {
    for _ in 0..MOST_ROUNDS {
        let mut insts = function.blocks.values().flat_map(|data| &data.insts);
        if !insts.any(|inst| matches!(inst.op, Op::New(_) | Op::NewArray(_))) {
            break;
        }
        array_loops::unroll_array_loops(function, context);
        if prepare::prepare(function) {
            context.verify("preparing scalar replacement", function);
            simplify::simplify(function, context);
        }
        if !scalar::replace_scalars(function, context) {
            break;
        }
        simplify::simplify(function, context);
    }
}

/// Needs simplified functions. Outer objects go first, so that inner ones need not be boxed to be stored in them.
pub fn unbox_module(module: &mut Module, rounds: usize, context: &mut Context) {
    for _ in 0..rounds {
        let changed = unbox::unbox(module, Boxing::Never, context)
            || lend::lend_fields(module, context)
            || unbox::unbox(module, Boxing::WhereItEscapes, context);
        if !changed {
            break;
        }
        signatures::refine_signatures(module, context);
    }
}
