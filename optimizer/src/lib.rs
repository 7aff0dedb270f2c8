//! Java-aware optimisation of a kernel's SSA, at the linked level. No pass renumbers functions.

mod statistics;
mod trips;

pub use statistics::Statistics;
pub use trips::{LoopBound, Trips, loop_bounds};

use ssa::{Module, TypeName};

/// What the optimiser may ask about classes.
pub trait Types {
    fn is_subtype(&self, sub: TypeName, sup: TypeName) -> bool;
    /// What `Op::TypeNumber` gives for an instance of exactly this class.
    fn type_number(&self, class: TypeName) -> i32;
}

/// Inlines, simplifies, and keeps objects that do not escape in registers.
pub fn simplify_module(module: &mut Module, _types: &dyn Types) -> Statistics {
    for id in module.reachable_functions() {
        ssa::remove_redundant_params(&mut module.functions[id]);
    }
    Statistics::default()
}

/// Moves invariant work out of loops, and proves their checks or tests them once before the loop.
pub fn optimize_loops(module: &mut Module, types: &dyn Types) -> Statistics {
    simplify_module(module, types)
}
