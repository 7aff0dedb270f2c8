//! Makes array code cheap: proves checks, tests the others once before their loop, and gives LLVM indices that it can
//! step.

mod advance;
mod batch;
mod byte_dots;
mod counts;
mod gather;
mod inequalities;
mod intervals;
mod invariants;
mod nest;
mod prelude;
mod promotion;
mod ranges;
mod short_runs;
mod simple;
mod speculation;
mod strips;
mod trips;
mod version;
mod widen;

pub use advance::advance_checks_fully;
pub use batch::batch_loops;
pub use byte_dots::{form_aligned_byte_dots, form_byte_dots, is_byte_dot};
pub use gather::passes;
pub use invariants::is_harmless;
pub use nest::Nest;
pub use short_runs::copy_for_short_runs;
pub use simple::Simple;
pub use strips::strip_mine;
pub use trips::{LoopBound, Trips, loop_bounds, trips};

use crate::context::Context;
use crate::simplify::simplify;
use crate::support::{edit, effects};
use crate::tuning::loops::{BATCHING_BUDGET, GATHERING_BUDGET, VERSIONING_BUDGET};
use cranelift_entity::EntitySet;
use ssa::analysis::CallGraph;
use ssa::{FuncId, Function, Module, Shape};
use version::Versioning;

pub fn optimize(module: &mut Module, context: &mut Context) {
    let graph = CallGraph::new(module);
    let mut versioning = Versioning {
        budget: VERSIONING_BUDGET,
        copies_library: !crate::is_mostly_library(module),
        convergent: convergent_functions(module, &graph),
    };
    // Callers first: the nearer to the body, the likelier a loop is to be the user's own.
    for id in graph.bottom_up().rev() {
        let shape = (id == module.body).then_some(module.shape);
        let function = &mut module.functions[id];
        hoist_and_prove(function, shape, context);
        let has_cycles = !edit::cycle_entries(function, &function.reverse_postorder()).is_empty();
        let bounded = if has_cycles { versioning.version_loops(function, context) } else { EntitySet::new() };
        widen::widen_indices(function, &bounded, context);
        if has_cycles {
            simplify(function, context);
        }
        advance::advance_checks(function, context);
    }
    let (mut gathering, mut batching) = (GATHERING_BUDGET, if edit::is_large(module) { 0 } else { BATCHING_BUDGET });
    for id in graph.bottom_up().rev() {
        if batching > 0 {
            if versioning.copies_library && form_byte_dots(&mut module.functions[id], context) {
                simplify(&mut module.functions[id], context);
            }
            batch_loops(&mut module.functions[id], &mut batching, context);
        }
        gather::gather_checks(&mut module.functions[id], &mut gathering, context);
    }
    context.verify_module("optimising loops", module);
}

/// `shape` is given for the kernel's body.
pub fn hoist_and_prove(function: &mut Function, shape: Option<Shape>, context: &mut Context) {
    simplify(function, context);
    let nest = Nest::normalize(function);
    invariants::hoist_invariants(function, &nest, context);
    ranges::prove_checks(function, &nest, shape, context);
    context.verify("proving checks", function);
    simplify(function, context);
}

/// For a function whose cold code, with the checked copies, is about to be dropped.
pub fn version_alone(function: &mut Function, context: &mut Context) {
    Versioning { budget: VERSIONING_BUDGET, convergent: EntitySet::new(), copies_library: true }
        .version_loops(function, context);
    simplify(function, context);
}

pub fn widen_alone(function: &mut Function, context: &mut Context) {
    widen::widen_indices(function, &EntitySet::new(), context);
    simplify(function, context);
}

fn convergent_functions(module: &Module, graph: &CallGraph) -> EntitySet<FuncId> {
    let mut convergent = EntitySet::new();
    for component in graph.components() {
        let mut insts =
            component.iter().flat_map(|&id| module.functions[id].blocks.values()).flat_map(|data| &data.insts);
        let mut callees = component.iter().flat_map(|&id| graph.callees(id));
        if insts.any(|inst| effects::is_convergent(&inst.op)) || callees.any(|&callee| convergent.contains(callee)) {
            convergent.extend(component.iter().copied());
        }
    }
    convergent
}
