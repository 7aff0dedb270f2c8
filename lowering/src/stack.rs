//! Makes each function of a cycle of calls test the stack. It works on the optimised module, whose calls are real.

use crate::Diagnostic;
use crate::java::bodies::Bodies;
use crate::link::{HEAP_FRAMES_ALIAS, Support};
use kernel_image::abi;
use optimizer::HeapFrames;
use rustc_hash::FxHashSet;
use ssa::analysis::CallGraph;
use ssa::{Builder, Edge, FuncId, Function, Module, Op, Terminator};

/// What a function does that finds the stack full.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Overflow {
    /// It has the launch run again, with a larger stack or another variant.
    Reruns,
    GoesOnInHeap,
}

pub fn cycles(module: &Module) -> Vec<Vec<FuncId>> {
    let calls = CallGraph::new(module);
    calls.components().iter().filter(|component| calls.is_recursive(component[0])).cloned().collect()
}

/// Gives the functions that now test the stack.
pub fn guard_cycles(
    module: &mut Module,
    bodies: &Bodies,
    block_features: u32,
    overflow: Overflow,
) -> Result<FxHashSet<FuncId>, Diagnostic> {
    let cycles = cycles(module);
    let guarded = cycles.iter().flatten().copied().collect();
    if cycles.is_empty() {
        return Ok(guarded);
    }
    let mut support = Support::new(bodies, module.functions.len(), block_features);
    let [has_room, ask_for_room, with_room] =
        ["Stack.hasRoom()Z", "Stack.askForRoom()V", "HeapFrames.withRoom([Ljava/lang/Object;J)[Ljava/lang/Object;"]
            .map(|signature| support.function(signature));
    module.functions.extend(support.finish()?);
    let frames = HeapFrames { with_room, first_element: abi::ARRAY_DATA.into(), alias: HEAP_FRAMES_ALIAS };
    for cycle in cycles {
        let copies = (overflow == Overflow::GoesOnInHeap).then(|| frames.copy(module, &cycle));
        for (place, id) in cycle.into_iter().enumerate() {
            let builder = &mut test_room(&mut module.functions[id], has_room);
            if let Some(copies) = &copies {
                let (args, types) = (builder.function.params().to_vec(), builder.function.results.clone());
                let results = builder.emit(Op::Call(copies[place]), &args, &types);
                builder.terminate(Terminator::Return(results));
            } else {
                builder.effect(Op::Call(ask_for_room), &[]);
            }
        }
    }
    Ok(guarded)
}

/// Gives a builder for where there is none.
fn test_room(function: &mut Function, has_room: FuncId) -> Builder<'_> {
    let (head, entry) = (optimizer::move_entry(function), function.entry());
    let mut builder = Builder::at_end_of(function, entry);
    let has_room = builder.value(Op::Call(has_room), &[], ssa::Type::I32);
    let full = builder.guard(has_room);
    builder.terminate(Terminator::Jump(Edge::new(head, builder.function.params())));
    builder.block = full;
    builder
}
