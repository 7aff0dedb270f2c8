//! Which calls to inline. A call costs a GPU much, but total size drives LLVM's and the driver's compile time: so a
//! small kernel is inlined wholly, and a large one only where that saves code or an allocation.

use crate::support::effects::Effect;
use crate::support::{edit, library};
use cranelift_entity::{EntitySet, SecondaryMap};
use ssa::analysis::CallGraph;
use ssa::{FuncId, Function, Inlining, Inst, Module, Op, Place, Terminator, Value};

/// The most that a kernel may come to for all its calls to be inlined.
const SMALL_KERNEL: usize = 12_000;
/// The same, for a kernel that uses the JDK's collections or strings, where memory sets the pace and calls do not.
const SMALL_LIBRARY_KERNEL: usize = 2_000;
/// Register allocation takes more than linear time.
const LARGEST_CALLER: usize = 4_000;
/// The driver compiles such a kernel's functions side by side, so the largest sets the time.
const LARGEST_LIBRARY_CALLER: usize = 600;
const LARGEST_IN_LOOP: usize = 40;
const LARGEST_WITH_ALLOCATION: usize = 80;
/// Each method of a chain of calls takes a copy of all below it, so the time grows with the square of the depth.
const DEEPEST_NESTING: usize = 64;

#[derive(Clone, Default)]
pub struct Callee {
    size: usize,
    /// How many methods deep its code has been inlined already.
    nesting: usize,
    inlining: Inlining,
    calls_itself: bool,
    returns_allocation: bool,
    /// It stores to fields of its first parameter, as a constructor does.
    initializes: bool,
}

impl Callee {
    pub fn of(id: FuncId, function: &Function) -> Callee {
        let allocations = allocations_in(function);
        let mut insts = function.blocks.values().flat_map(|data| &data.insts);
        let mut returns = function.blocks.values().filter(|data| !data.cold).map(|data| &data.terminator);
        Callee {
            size: edit::function_size(function),
            nesting: insts.clone().map(|inst| inst.position.frames().count()).max().unwrap_or(0),
            inlining: function.inlining,
            calls_itself: insts.clone().any(|inst| inst.op == Op::Call(id)),
            returns_allocation: returns.any(|terminator| {
                matches!(terminator, Terminator::Return(values) if values.iter().any(|&value| allocations.contains(value)))
            }),
            initializes: insts
                .any(|inst| matches!(inst.op, Op::Put(Place::Field(_), _)) && inst.args.first() == function.params().first()),
        }
    }

    pub fn size(&self) -> usize {
        self.size
    }
}

pub fn allocations_in(function: &Function) -> EntitySet<Value> {
    let mut allocations = EntitySet::new();
    let insts = function.blocks.values().flat_map(|data| &data.insts);
    allocations.extend(insts.filter(|inst| Effect::of(&inst.op) == Effect::Allocate).map(|inst| inst.results[0]));
    allocations
}

pub struct Site {
    pub caller_size: usize,
    pub arguments: usize,
    pub is_cold: bool,
    pub is_in_loop: bool,
    pub is_only_call: bool,
    /// The callee can call the caller.
    pub is_recursive: bool,
    pub passes_allocation: bool,
    /// It is the JDK's own call, in a large module: not worth a copy of the callee.
    pub must_not_grow: bool,
    pub is_in_library_kernel: bool,
}

pub fn should_inline(site: &Site, callee: &Callee, is_small_kernel: bool) -> bool {
    if callee.inlining == Inlining::Never || callee.calls_itself {
        return false;
    }
    if callee.nesting >= DEEPEST_NESTING && callee.inlining != Inlining::Always {
        return false;
    }
    let call_size = edit::call_size(site.arguments);
    if callee.inlining == Inlining::Always || callee.size <= call_size {
        return true;
    }
    // One constructor left as a call, even in cold code, would make its fields look mutable everywhere.
    if site.passes_allocation && callee.initializes && callee.size <= 2 * call_size {
        return true;
    }
    if site.is_cold || ((site.is_recursive || site.must_not_grow) && !site.is_only_call) {
        return false;
    }
    let saves_allocation = site.passes_allocation || callee.returns_allocation;
    let is_crowded = site.is_in_library_kernel && site.caller_size + callee.size > LARGEST_LIBRARY_CALLER;
    let pays = (site.is_only_call && !is_crowded)
        || (site.is_in_loop && callee.size <= LARGEST_IN_LOOP)
        || (saves_allocation && callee.size <= LARGEST_WITH_ALLOCATION);
    is_small_kernel || (pays && site.caller_size + callee.size <= LARGEST_CALLER)
}

/// Whether the module stays small with every call inlined that is neither cold nor recursive.
pub fn is_small_kernel(module: &Module, graph: &CallGraph) -> bool {
    let is_library = library::outweighs_own_code(|counts| {
        inlined_total(module, graph, |function| warm_insts(function).filter(|inst| counts(inst)).count())
    });
    inlined_total(module, graph, edit::function_size) <= if is_library { SMALL_LIBRARY_KERNEL } else { SMALL_KERNEL }
}

fn inlined_total(module: &Module, graph: &CallGraph, measure: impl Fn(&Function) -> usize) -> usize {
    let mut expanded: SecondaryMap<FuncId, usize> = SecondaryMap::new();
    let mut left_as_calls = EntitySet::new();
    for id in graph.bottom_up() {
        let function = &module.functions[id];
        let mut size = measure(function);
        for inst in warm_insts(function) {
            let Op::Call(callee) = inst.op else { continue };
            if graph.is_recursive(callee) || module.functions[callee].inlining == Inlining::Never {
                left_as_calls.insert(callee);
            } else {
                size = size.saturating_add(expanded[callee]);
            }
        }
        expanded[id] = size;
    }
    left_as_calls.iter().map(|id| expanded[id]).fold(expanded[module.body], usize::saturating_add)
}

fn warm_insts(function: &Function) -> impl Iterator<Item = &Inst> {
    function.blocks.values().filter(|data| !data.cold).flat_map(|data| &data.insts)
}
