//! Java-aware optimisation of a kernel's SSA, at the linked level. LLVM runs afterwards, so this crate does only what
//! needs Java's rules, and what exposes that.
//!
//! Which check fails first, with which operands and at which position, never changes. Functions keep their ids, but any
//! but the body may change its signature or drop out of use. In a debug build, setting `SASSAFRAS_VERIFY` runs the
//! verifier after each pass.

mod accesses;
mod bins;
mod blocks;
mod calls;
mod context;
mod escape;
mod loops;
mod obstacle;
mod rectangles;
mod recursion;
mod simplify;
mod statistics;
mod support;
mod tables;
#[cfg(test)]
mod tests;
mod tiles;
mod tuning;

pub use accesses::affine::Nested;
pub use accesses::formulas::formula_function;
pub use bins::privatise_bins;
pub use blocks::{Blocks, Scheduled};
pub use escape::{ArrayLayout, can_split_update, place_arrays_on_stack, split_update};
pub use loops::{LoopBound, Nest, Trips, copy_for_short_runs, loop_bounds, strip_mine};
pub use obstacle::Obstacle;
pub use rectangles::Rectangles;
pub use recursion::{HeapFrames, move_entry};
pub use statistics::Statistics;
pub use support::definitions::Definitions;
pub use support::edit::{block_size, is_large};
pub use support::library::is_mostly_library;
pub use tables::Table;
pub use tiles::{Jammed, Tiling};

use calls::inline::{Growth, inline_calls};
use calls::signatures::refine_signatures;
use context::Context;
use ssa::{Function, Module, TypeName};

/// What the optimiser may ask about classes.
pub trait Types {
    fn is_subtype(&self, sub: TypeName, sup: TypeName) -> bool;
    /// What `Op::TypeNumber` gives for an instance of exactly this class.
    fn type_number(&self, class: TypeName) -> i32;
    /// The offset of an array's elements.
    fn first_element(&self) -> u32;
}

/// Inlines, simplifies, and keeps objects that do not escape in registers.
pub fn simplify_module(module: &mut Module, types: &dyn Types) -> Statistics {
    let context = &mut Context::new(types);
    context.verify_module("lowering", module);
    for id in module.reachable_functions() {
        simplify::simplify(&mut module.functions[id], context);
    }
    calls::merge::merge_identical_functions(module, context);
    for id in module.reachable_functions() {
        escape::replace_allocations(&mut module.functions[id], context);
    }
    inline_calls(module, Growth::Frugal, context);
    refine_signatures(module, context);
    if support::edit::is_large(module) || is_mostly_library(module) {
        calls::inline_hot::inline_hot_calls(module, calls::inline_hot::BUDGET, context);
        refine_signatures(module, context);
    }
    if support::edit::is_large(module) {
        escape::unbox_module(module, 1, context);
    } else {
        inline_calls(module, Growth::WholeIfSmall, context);
        refine_signatures(module, context);
        escape::unbox_module(module, escape::MOST_ROUNDS, context);
        inline_calls(module, Growth::WholeIfSmall, context);
    }
    context.verify_module("simplifying", module);
    std::mem::take(&mut context.statistics)
}

/// Simplifies the body again, once more is known of its parameters.
pub fn simplify_body(module: &mut Module, types: &dyn Types) -> Statistics {
    let context = &mut Context::new(types);
    simplify::simplify(&mut module.functions[module.body], context);
    std::mem::take(&mut context.statistics)
}

/// Writes the likely contents of tables into the body, behind a test of them. They are by their places among the
/// kernel's parameters.
pub fn fold_tables(module: &mut Module, types: &dyn Types, tables: &[(usize, Table)]) -> Statistics {
    let context = &mut Context::new(types);
    if !tables.is_empty() {
        tables::fold_tables(&mut module.functions[module.body], tables, context);
    }
    std::mem::take(&mut context.statistics)
}

/// Moves invariant work out of loops, and proves their checks or tests them once before the loop.
pub fn optimize_loops(module: &mut Module, types: &dyn Types) -> Statistics {
    let context = &mut Context::new(types);
    loops::optimize(module, context);
    std::mem::take(&mut context.statistics)
}

/// Chooses how indices are laid over threads. Needs a module whose loops are not yet optimised. `first_element` is the
/// offset of an array's elements.
pub fn tile_indices(module: &Module, types: &dyn Types, first_element: u32) -> (Tiling, Statistics) {
    let context = &mut Context::new(types);
    (tiles::map_indices(module, first_element, context), std::mem::take(&mut context.statistics))
}

/// Turns the body's calls of functions that recurse once at each level into loops. Needs an explicit module that does
/// not allocate, since it hides references from a collector.
pub fn loop_recursion(module: &mut Module) -> Statistics {
    Statistics { recursions_looped: recursion::loop_recursion(module), ..Statistics::default() }
}

fn optimize_function(function: &mut Function, context: &mut Context) {
    simplify::simplify(function, context);
    escape::replace_allocations(function, context);
}
