//! The stages that one kernel goes through, in order.

use crate::discovery::{KernelSpec, api_type};
use crate::draft::Draft;
use crate::flow::facts::{Fact, Origin, Root};
use crate::flow::{Budget, Flow, InstanceId, Scope, Side};
use crate::java::runtime::OBJECT_ARRAY;
use crate::manifest::Manifest;
use crate::stack::{self, Overflow};
use crate::traps::{self, Skipping};
use crate::{
    Diagnostic, Program, blocks, collection, companions, explicit, footprint, link, parameters, problems, schedules,
    tiles, views,
};
use kernel_image::{Kernel, Operation, Role, Variant, abi};
use optimizer::{ArrayLayout, Statistics, Tiling};
use ssa::{Level, Module};

/// A second variant doubles the time to compile, which only kernels up to this many instructions repay.
const MAX_SIZE_FOR_VARIANTS: usize = 4000;

pub struct Lowered {
    /// Its variants have no code yet.
    pub kernel: Kernel,
    /// One for each variant.
    pub modules: Vec<Module>,
    pub statistics: Vec<Statistics>,
    /// One list for each variant.
    pub remnants: Vec<Vec<crate::Remnant>>,
    /// One list for each variant.
    pub schedule_notes: Vec<Vec<crate::ScheduleNote>>,
    /// The refused calls in branches of the user's own code.
    pub warnings: Vec<Diagnostic>,
    /// In words, where it may hand an index back.
    pub hand_backs: Vec<String>,
    /// How many methods the analysis took in, and its work.
    pub methods: usize,
    pub steps: usize,
}

/// With `past_refusals`, the user's code is followed beyond the calls that are refused, to report all its problems at once.
pub fn analyse<'a>(
    program: &'a Program,
    spec: &'a KernelSpec,
    past_refusals: bool,
) -> Result<(Flow<'a>, InstanceId), Vec<Diagnostic>> {
    for budget in Budget::for_kernels(spec.launcher.operation != Operation::Launch && !spec.options.strict) {
        let (flow, root) = analyse_in(budget, program, spec, past_refusals)?;
        if !flow.is_over_budget() {
            return Ok((flow, root));
        }
    }
    unreachable!("a budget of few methods is never given up")
}

fn analyse_in<'a>(
    budget: Budget,
    program: &'a Program,
    spec: &'a KernelSpec,
    past_refusals: bool,
) -> Result<(Flow<'a>, InstanceId), Vec<Diagnostic>> {
    let (arrivals, options) = (&program.arrivals, &spec.options);
    let side = Side::Device { arrivals, extra_types: &options.types, checks_bounds: options.checks_bounds };
    let mut flow = Flow::new(&program.bodies, side, budget);
    flow.goes_past_refusals = past_refusals;
    flow.has_blocks = spec.launcher.operation == Operation::Launch;
    let subjects = spec.subjects.iter().map(|&class| flow.facts.host_object(class, true, Root::Untracked.into()));
    let subjects = flow.facts.of(subjects.collect::<Vec<_>>());
    let subjects = spec.carrier.map_or(subjects, |field| crate::carriers::admit(&mut flow, field, subjects));
    let subjects = spec.form.as_ref().map_or(subjects, |form| form.admit(&mut flow));
    flow.arguments = vec![Fact::NULL; Role::ALL.len()];
    for &role in spec.launcher.roles {
        let origin = Origin::from(Root::Argument(role as u8));
        flow.arguments[role as usize] = match role {
            Role::Kernel => subjects,
            Role::Items | Role::Results | Role::Values => flow.facts.host(*OBJECT_ARRAY, true, origin),
            Role::Combiner => companions::admit(program, &mut flow, spec, role, spec.launcher.combiner()),
            Role::Factory => companions::admit(program, &mut flow, spec, role, api_type("Collect$Factory")),
            Role::Queue => flow.facts.host(api_type("TaskQueue"), true, origin),
            Role::Count => flow.facts.host(ssa::TypeName::new("[J"), true, origin),
            Role::Jobs => {
                flow.known_elements.insert(origin, subjects);
                flow.facts.host(spec.launcher.interface().array_of(), true, origin)
            }
        };
    }
    let root = flow.run(program.bodies.body(spec.launcher.driver()).map_err(|problem| vec![(*problem).clone()])?);
    Ok((flow, root))
}

pub fn lower(program: &Program, spec: &KernelSpec) -> Result<Lowered, Vec<Diagnostic>> {
    let (mut flow, root) = analyse(program, spec, false)?;
    // Each `Kernel` is compiled for `launch` too, which reports its problems.
    let is_quiet = spec.launcher.operation == Operation::Run || spec.is_guess;
    let warnings = if is_quiet { Vec::new() } else { problems::find(&flow, root) };
    if !warnings.is_empty()
        && (spec.options.strict
            || flow.budget.scope == Scope::Whole && problems::never_returns(&flow, spec.launcher.interface()))
    {
        return Err(analyse(program, spec, true).map_or(warnings, |(flow, root)| problems::find(&flow, root)));
    }
    blocks::check_shared_arrays(&mut flow, root)?;
    let (methods, steps) = (flow.budget.methods(), flow.work());
    let hand_backs = problems::describe_all(&flow, root);
    let mut manifest = Manifest::new(&flow);
    let one = |problem: Diagnostic| vec![problem];

    let mut variants = Vec::new();
    for separate_arrays in [false, true] {
        let linked = link::link(&mut flow, &mut manifest, root, spec, separate_arrays).map_err(one)?;
        let mut module = linked.module;
        verify(&module, Level::Linked, "linking");
        let statistics = vec![optimizer::simplify_module(&mut module, &manifest)];
        let mut parameters = parameters::extract(&mut module, &mut manifest);
        if !separate_arrays {
            manifest.footprint = footprint::analyse(&module, spec.launcher.operation, &parameters, &manifest);
            manifest.footprint.obstacle = footprint::obstacle(&flow, root, module.fast_math);
        }
        let is_small = is_small(&module);
        let disguises = views::disguise(&mut module, &mut parameters, &manifest, separate_arrays);
        let is_last = separate_arrays || !linked.gains_by_separate_arrays || !is_small;
        let (support, escapes, tiling, overflow) =
            (linked.support, linked.escapes, Tiling::default(), Overflow::Reruns);
        let (bins, native_order) = (Vec::new(), false);
        let mut draft = Draft {
            module,
            support,
            escapes,
            separate_arrays,
            native_order,
            parameters,
            disguises,
            bins,
            tiling,
            overflow,
            statistics,
        };
        let operation = spec.launcher.operation;
        if is_last && is_small && footprint::is_loop(operation) {
            draft.fold_tables(&manifest);
            if Skipping::of(operation, &draft.module) == Skipping::Nothing {
                draft.privatise_bins();
            }
        }
        // A scan's array comes in a holder, which would pass for a matrix.
        let may_have_rows = !spec.launcher.roles.contains(&Role::Values);
        let native = if is_last && is_small { draft.for_native_order(&manifest) } else { None };
        for draft in std::iter::once(draft).chain(native) {
            let flat = if is_last && is_small && may_have_rows { draft.for_rectangles(&mut manifest) } else { None };
            variants.insert(0, draft.optimized(&mut manifest, is_last && is_small));
            variants.splice(..0, flat);
        }
        if is_last {
            break;
        }
    }

    allow_deep_recursion(&mut variants);

    let remnants = variants.iter().map(|variant| crate::remnants::find(&variant.module, flow.hierarchy)).collect();
    let recursive = flow.instances.values().any(|instance| instance.is_recursive);
    let (mut described, mut modules, mut all_statistics) = (Vec::new(), Vec::new(), Vec::new());
    let mut schedule_notes = Vec::new();
    for draft in variants {
        let Draft {
            mut module,
            support,
            escapes,
            separate_arrays,
            native_order,
            parameters,
            disguises: _,
            mut bins,
            mut tiling,
            overflow,
            mut statistics,
        } = draft;
        // Recursion counts on small frames, and a grid's threads on the processor have small stacks.
        if !recursive && manifest.block_features == 0 && tiling.functions_mut().next().is_none() {
            let layout = ArrayLayout { length: abi::ARRAY_LENGTH, elements: abi::ARRAY_DATA };
            let arrays_on_stack = optimizer::place_arrays_on_stack(&mut module, layout);
            statistics.push(Statistics { arrays_on_stack, ..Default::default() });
        }
        let guarded =
            stack::guard_cycles(&mut module, &program.bodies, manifest.block_features, overflow).map_err(one)?;
        verify(&module, Level::Linked, "guarding the stack");
        let may_hand_back = traps::has(&module, traps::REFUSED_CALL);
        let skipping = Skipping::of(spec.launcher.operation, &module);
        let is_loop = footprint::is_loop(spec.launcher.operation) && bins.is_empty();
        schedules::rule_out(&mut tiling, &module, is_loop, !guarded.is_empty());
        schedule_notes.push(schedules::describe(&tiling, module.shape, flow.hierarchy));
        let block_schedules =
            tiling.blocks.take().map(|blocks| tiles::add_blocks(&mut module, blocks)).unwrap_or_default();
        let needs_room = |id| recursive && !guarded.contains(&id);
        let made = explicit::make_explicit(
            &mut module,
            &program.bodies,
            &mut manifest,
            support,
            &needs_room,
            escapes,
            skipping,
        )
        .map_err(one)?;
        statistics.push(Statistics { private_allocations: made.private_allocations, ..Default::default() });
        if made.collects {
            // Its threads are launched in one row, and a warp's lanes must have consecutive arenas.
            tiling.warp_axis = 0;
            bins.clear();
        }
        if recursive && !made.allocates {
            statistics.push(optimizer::loop_recursion(&mut module));
        }
        let mapping = tiles::add(&mut module, tiling, &bins, &program.bodies, &mut manifest).map_err(one)?;
        verify(&module, Level::Explicit, "making it explicit");
        described.push(Variant {
            separate_arrays,
            native_order,
            shape: image_shape(module.shape),
            mapping,
            block_schedules,
            parameters,
            allocates: made.allocates,
            collects: made.collects,
            has_private_heap: made.private_allocations > 0,
            recursive,
            heap_frames: overflow == Overflow::GoesOnInHeap,
            may_hand_back,
            blocks: made.blocks,
            traces: made.traces,
            entry: entry_name(&spec.name),
            ptx: String::new(),
            cpu_object: Vec::new(),
        });
        modules.push(module);
        all_statistics.extend(statistics);
    }
    if *switches::STATISTICS {
        eprintln!("{}: {all_statistics:?}", spec.name);
    }
    let kernel = manifest.finish(&mut flow, root, spec, described).map_err(one)?;
    Ok(Lowered {
        kernel,
        modules,
        statistics: all_statistics,
        remnants,
        schedule_notes,
        warnings,
        hand_backs,
        methods,
        steps,
    })
}

/// Frames in the heap slow a kernel that has no heap yet, so they get a variant of their own where that is cheap.
fn allow_deep_recursion(variants: &mut Vec<Draft>) {
    let Some(general) = variants.last_mut().filter(|general| !stack::cycles(&general.module).is_empty()) else {
        return;
    };
    if !is_small(&general.module) && collection::makes_garbage(&general.module) {
        general.overflow = Overflow::GoesOnInHeap;
    } else {
        let deep = general.with_heap_frames();
        variants.push(deep);
    }
}

fn is_small(module: &Module) -> bool {
    size(module) <= MAX_SIZE_FOR_VARIANTS && !module.has_long_method && !optimizer::is_mostly_library(module)
}

fn verify(module: &Module, level: Level, stage: &str) {
    if *switches::VERIFY
        && let Err(error) = ssa::verify_module(module, level)
    {
        panic!("the module is malformed after {stage}: {error}");
    }
}

fn size(module: &Module) -> usize {
    let functions = module.reachable_functions().into_iter().map(|id| &module.functions[id]);
    functions.flat_map(|f| f.reverse_postorder().into_iter().map(|block| f.blocks[block].insts.len())).sum()
}

fn image_shape(shape: ssa::Shape) -> kernel_image::Shape {
    match shape {
        ssa::Shape::Line => kernel_image::Shape::Line,
        ssa::Shape::Plane => kernel_image::Shape::Plane,
        ssa::Shape::Grid => kernel_image::Shape::Grid,
    }
}

/// A name that profilers show, in the letters that PTX allows.
fn entry_name(kernel: &str) -> String {
    let words = kernel.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    std::iter::once("java").chain(words).collect::<Vec<_>>().join("_")
}
