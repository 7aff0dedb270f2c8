//! Takes a module from the linked level to the explicit one, where nothing of Java is left.
//!
//! Objects become addresses and offsets ([`objects`]), checks become branches to a report ([`checks`]), loops poll
//! for a stop ([`polls`]), and calls pass on the path that stack traces are made from ([`traces`]). A block's
//! arrays get their places in its memory ([`shared`]). A kernel that makes garbage gets the collector ([`collector`]).

mod bytes;
mod checks;
mod collector;
mod contention;
mod counters;
mod dispatch;
mod objects;
mod polls;
mod private_heap;
mod shared;
mod traces;

use crate::Diagnostic;
use crate::collection::{self, Escapes};
use crate::java::bodies::Bodies;
use crate::link::Support;
use crate::manifest::Manifest;
use crate::traceless;
use crate::traps::Skipping;
use checks::Reports;
use cranelift_entity::EntityRef;
use kernel_image::{BlockNeeds, Traces};
use private_heap::PrivateHeap;
use rustc_hash::FxHashMap;
use shared::SharedLayout;
use ssa::{
    Block, BlockData, Builder, FuncId, Function, Inlining, Inst, Module, Op, Shape, Terminator, Type, TypeName, Value,
};
use std::ops::Range;
use traces::TraceTable;

pub struct Explicit {
    pub allocates: bool,
    pub collects: bool,
    pub private_allocations: u32,
    pub traces: Traces,
    pub blocks: BlockNeeds,
}

struct Lowering<'l, 'a> {
    manifest: &'l mut Manifest<'a>,
    support: Support<'a>,
    traces: TraceTable,
    allocates: bool,
    /// Each allocation then has the link to its roots as one more argument.
    collects: bool,
    private: PrivateHeap<'l>,
    shared: SharedLayout,
}

/// The function that is being lowered.
struct Current {
    id: FuncId,
    path: Value,
    reports: Reports,
    stored_at_once: cranelift_entity::SecondaryMap<Value, private_heap::Bytes>,
    tested_classes: FxHashMap<Value, Vec<TypeName>>,
}

/// The functions whose numbers are in `runtime` are the runtime's own. Those that `needs_room` names test the stack.
pub fn make_explicit<'a>(
    module: &mut Module,
    bodies: &'a Bodies<'a>,
    manifest: &mut Manifest<'a>,
    runtime: Range<usize>,
    needs_room: &dyn Fn(FuncId) -> bool,
    escapes: Escapes,
    skipping: Skipping,
) -> Result<Explicit, Diagnostic> {
    let ids = module.reachable_functions();
    counters::relax(module, &ids, &escapes);
    let support = Support::new(bodies, module.functions.len(), manifest.block_features);
    let (traces, shared) = (TraceTable::new(module, &ids), SharedLayout::new(module, &ids, manifest));
    let unpolled: Vec<_> =
        module.mapping.blocks.iter().filter(|code| !code.is_polled).map(|code| code.function).collect();
    let polls = polls::plan(module, |id| !runtime.contains(&id.index()) && !unpolled.contains(&id));
    let traceless = if skipping == Skipping::Index { traceless::find(module, &escapes) } else { Default::default() };
    let (collects, shape) = (collection::track_roots(module), module.shape);
    // A grid's threads on the processor have small stacks.
    let private = PrivateHeap::new((shape != Shape::Grid).then_some(&escapes.public));
    let mut lowering = Lowering { manifest, support, traces, allocates: false, collects, private, shared };
    for &id in &ids {
        let (is_root, runs_index) = (module.roots().any(|root| root == id), module.runs_index(id));
        let (function, is_body) = (&mut module.functions[id], id == module.body);
        let entry = function.entry();
        let has_own_frame = !runtime.contains(&id.index()) && function.inlining != Inlining::Always;
        let tests_stack = needs_room(id) && has_own_frame && !function.calls().is_empty();
        let order = function.reverse_postorder();
        let (path, tested_classes) =
            (function.add_param(entry, Type::I64), dispatch::tested_classes(function, &order, lowering.manifest));
        let stored_at_once =
            if collects { private_heap::stored_at_once(function, lowering.manifest) } else { Default::default() };
        let mut current = Current { id, path, reports: Reports::default(), tested_classes, stored_at_once };
        let barriers = if collects { escapes.barriers(function, is_body) } else { Default::default() };
        let joins_arena = collects && is_body && shape == Shape::Grid;
        for block in order {
            let (mut builder, data) = take_block(function, block);
            if block == entry && is_root {
                builder.function.blocks[entry].params.pop();
                builder.define(Op::Const(ssa::Constant::I64(0)), &[], &[current.path]);
            }
            if block == entry && runs_index {
                lowering.begin_block(&mut builder);
                skipping.emit(&mut builder, &mut lowering.support);
                if joins_arena {
                    lowering.join_arena(&mut builder);
                }
            } else if block == entry && tests_stack {
                lowering.support.call(&mut builder, "Stack.requireRoom()V", &[]);
            }
            polls.emit(&mut builder, &mut lowering.support, id, block);
            for (index, inst) in data.insts.into_iter().enumerate() {
                builder.position = inst.position.clone();
                if barriers.contains(&(block, index)) {
                    lowering.emit_barrier(&mut builder, &inst);
                }
                if matches!(inst.op, Op::Call(callee) if traceless.get(&(id, block)) == Some(&callee)) {
                    lowering.support.call(&mut builder, "Traps.leaveNoTrace()V", &[]);
                }
                lowering.lower(&mut builder, &mut current, inst);
            }
            if joins_arena && matches!(data.terminator, Terminator::Return(_)) {
                lowering.leave_arena(&mut builder);
            }
            builder.terminate(data.terminator);
        }
    }
    contention::instrument(module, &ids, &mut lowering.support, &escapes);
    ids.iter().for_each(|&id| counters::join_lanes(&mut module.functions[id], &mut lowering.support));
    let worker = (collects && shape != Shape::Grid).then(|| lowering.worker_loop(module));
    let Lowering {
        manifest,
        support,
        traces,
        allocates,
        private: PrivateHeap { allocations: private_allocations, .. },
        shared,
        ..
    } = lowering;
    for mut function in support.finish()? {
        for block in function.reverse_postorder() {
            let (mut builder, data) = take_block(&mut function, block);
            data.insts.into_iter().for_each(|inst| objects::lower_header_access(&mut builder, manifest, inst));
            builder.terminate(data.terminator);
        }
        module.functions.push(function);
    }
    if let Some(worker) = worker {
        module.body = module.functions.push(worker);
    }
    if private_allocations > 0 {
        collection::allow_objects_on_stack(module);
    }
    Ok(Explicit { allocates, collects, private_allocations, traces: traces.finish(), blocks: shared.finish(module) })
}

/// Empties a block, so that its instructions and terminator can be emitted anew.
fn take_block(function: &mut Function, block: Block) -> (Builder<'_>, BlockData) {
    let data = &mut function.blocks[block];
    let taken = BlockData {
        insts: std::mem::take(&mut data.insts),
        terminator: std::mem::take(&mut data.terminator),
        ..BlockData::default()
    };
    (Builder::at_end_of(function, block), taken)
}

impl Lowering<'_, '_> {
    fn lower(&mut self, builder: &mut Builder, current: &mut Current, mut inst: Inst) {
        match inst.op {
            Op::Check(check) => self.lower_check(builder, current, check, &inst),
            Op::Call(callee) => {
                inst.args.push(self.traces.path_for_call(builder, current.id, current.path, callee));
                builder.push(inst);
            }
            Op::SharedArray(_, place) => self.lower_shared_array(builder, place, &inst),
            Op::TypeNumber if let Some(classes) = current.tested_classes.get(&inst.results[0]) => {
                self.lower_number_among(builder, classes, &inst);
            }
            Op::Get(ssa::Place::Bytes(storage), access) | Op::Put(ssa::Place::Bytes(storage), access) => {
                bytes::lower(builder, &inst, storage, access);
            }
            Op::Poll => _ = self.support.call(builder, "Stopping.beforeBlock(IZ)V", &inst.args),
            Op::Backtrace => {
                let site = self.traces.site(current.id, &inst.position);
                builder.define(Op::Const(ssa::Constant::I32(site as i32)), &[], &inst.results[..1]);
                copy(builder, current.path, inst.results[1]);
            }
            _ if self.collects && collection::allocates(&inst.op) => self.lower_allocation(builder, current, &inst),
            _ => self.lower_object_op(builder, inst),
        }
    }
}

/// Defines `name` as the same value, which LLVM folds away.
fn copy(builder: &mut Builder, value: Value, name: Value) {
    let always = builder.i32(1);
    builder.define(Op::Select, &[always, value, value], &[name]);
}
