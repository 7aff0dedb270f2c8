//! Simplifies one function: folds, removes what is repeated, implied or dead, and straightens control flow. It leaves
//! the function compact, with its constants in the entry block and on the right of commutative operations.

mod cold;
mod control_flow;
mod dead_code;
mod facts;
mod halves;
mod known;
mod memory;
mod numbering;
mod rules;
mod threading;

pub use known::{Knowledge, Known};

use crate::context::Context;
use crate::support::edit;
use ssa::Function;

/// Each round can expose more to the next, but LLVM finishes what a few leave.
const MOST_ROUNDS: usize = 8;

pub fn simplify(function: &mut Function, context: &mut Context) {
    simplify_knowing(function, Knowledge::new(), context);
}

pub fn simplify_knowing(function: &mut Function, mut knowledge: Knowledge, context: &mut Context) {
    control_flow::straighten(function);
    for _ in 0..MOST_ROUNDS {
        let folded_before = context.statistics.branches_folded;
        let threads = numbering::number_values(function, std::mem::take(&mut knowledge), context);
        context.verify("value numbering", function);
        threading::thread_jumps(function, &threads, context);
        context.verify("jump threading", function);
        dead_code::remove_dead_code(function, context);
        let straightened = control_flow::straighten(function);
        context.verify("straightening", function);
        if !straightened && threads.is_empty() && context.statistics.branches_folded == folded_before {
            break;
        }
    }
    halves::loosen(function);
    edit::compact(function);
    cold::mark_cold_blocks(function);
}

/// Undoes the splitting of edges in a function that was simplified.
pub fn tidy(function: &mut Function) {
    control_flow::straighten(function);
    edit::compact(function);
}
