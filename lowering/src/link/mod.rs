//! Builds a module at the linked level from the flow analysis: a function for each instance, of its live code alone.
//!
//! - A virtual call becomes a switch on the receiver's type number over direct calls. Calls with the same many
//!   targets share one ([`dispatchers`]).
//! - A function that may throw to a handler above it returns the exception, or null, as one more result. A check
//!   whose exception can be caught becomes a branch; any other stays a check, which ends the thread.
//! - In a kernel with recursion, every function takes the depth as one more parameter.
//! - Each access carries what is known of it ([`accesses`]).

mod accesses;
mod calls;
mod dispatchers;
mod function;
mod private_objects;
mod single_precision;
mod support;

pub use accesses::{HEADER_ALIAS, HEAP_FRAMES_ALIAS, LAUNCH_ALIAS};
pub use support::Support;

use crate::Diagnostic;
use crate::collection::Escapes;
use crate::discovery::KernelSpec;
use crate::flow::facts::Object;
use crate::flow::{Flow, InstanceId};
use crate::java::bodies::Body;
use crate::manifest::Manifest;
use accesses::Accesses;
use cranelift_entity::{EntityRef, PrimaryMap};
use dispatchers::Dispatchers;
use frontend_jvm::Source;
use kernel_image::Operation;
use rustc_hash::FxHashMap;
use ssa::{Block, FuncId, Function, Module, Terminator};
use std::ops::Range;

/// A method with more is long.
const MOST_BRANCHES: usize = 120;

pub struct Linked {
    pub module: Module,
    /// The numbers of the functions that are the runtime's own.
    pub support: Range<usize>,
    /// Whether knowing that the host's arrays are separate would tell anything new.
    pub gains_by_separate_arrays: bool,
    pub escapes: Escapes,
}

struct Linker<'l, 'a> {
    flow: &'l mut Flow<'a>,
    manifest: &'l mut Manifest<'a>,
    accesses: Accesses,
    support: Support<'a>,
    dispatchers: Dispatchers,
    root: InstanceId,
    counts_depth: bool,
    /// The blocks of the function that is being linked which call each of `traps`.
    shared_traps: FxHashMap<&'static str, Block>,
    fast_math: bool,
    /// The objects that each function addresses, or accesses atomically.
    needing_heap: Vec<(InstanceId, Object)>,
}

pub fn link<'a>(
    flow: &mut Flow<'a>,
    manifest: &mut Manifest<'a>,
    root: InstanceId,
    spec: &KernelSpec,
    separate_arrays: bool,
) -> Result<Linked, Diagnostic> {
    let accesses = Accesses::new(flow, separate_arrays, spec.launcher.operation == Operation::Drain);
    let reachable = flow.reachable(root);
    let dispatchers = Dispatchers::plan(flow, &reachable);
    let first_support = dispatchers.end();
    let support = Support::new(flow.bodies, first_support, manifest.block_features);
    let counts_depth = flow.instances.values().any(|instance| instance.is_recursive);
    let (shape, fast_math) = (spec.launcher.shape, spec.options.fast_math);
    let mut linker = Linker {
        shared_traps: FxHashMap::default(),
        flow,
        manifest,
        accesses,
        support,
        dispatchers,
        root,
        counts_depth,
        fast_math,
        needing_heap: Vec::new(),
    };
    let ids: Vec<_> = linker.flow.instances.keys().collect();
    let unused = || Function::new("unused".into(), &[], &[]);
    let mut functions: PrimaryMap<FuncId, Function> =
        ids.into_iter().map(|id| if reachable.contains(&id) { linker.link_function(id) } else { unused() }).collect();
    functions.extend(linker.link_dispatchers());
    functions.extend(linker.support.finish()?);
    let support = first_support..functions.len();
    let has_long_method = reachable.iter().any(|&id| is_long(&linker.flow.instances[id].body));
    let module =
        Module { functions, body: function_id(root), shape, mapping: Default::default(), fast_math, has_long_method };
    linker.accesses.escapes.public.add(private_objects::in_use(&linker.needing_heap, &module));
    let Accesses { gains_by_separate_arrays, escapes, .. } = linker.accesses;
    Ok(Linked { module, support, gains_by_separate_arrays, escapes })
}

fn is_long(body: &Body) -> bool {
    let branches =
        body.order.iter().filter(|&&block| matches!(body.function.blocks[block].terminator, Terminator::Branch { .. }));
    body.source == Source::Input && branches.count() > MOST_BRANCHES
}

fn function_id(instance: InstanceId) -> FuncId {
    FuncId::new(instance.index())
}
