//! Keeps the references that are alive at safepoints in frames on the stack, as `abi::ROOTS_IN_FRAME` describes.
//!
//! Code size matters most. Each reference is stored by one instruction, however many safepoints it lives across, and
//! nothing is ever cleared or unlinked: the link that a safepoint passes on says which slots hold what is alive there.
//! Objects never move, so nothing is loaded back.

use super::liveness::Liveness;
use super::safepoints::Safepoints;
use cranelift_entity::SecondaryMap;
use kernel_image::abi::{ROOTS_END, ROOTS_IN_FRAME};
use rustc_hash::FxHashMap;
use ssa::analysis::{Dominators, Loops, Predecessors};
use ssa::{
    Access, AliasClass, BinaryOp, Block, Builder, FuncId, Function, Machine, Op, Order, Place, Space, Type, Value,
};
use std::collections::BTreeMap;

const WORD: u32 = 8;
const FRAME_BYTES: u32 = WORD * (1 + ROOTS_IN_FRAME);
const LOCAL: Access =
    Access { alias: AliasClass::ROOTS, constant: false, space: Space::Local, order: Order::Plain, run_bytes: 0 };

/// Before the instruction at that place in the block, or before its terminator.
type Point = (Block, usize);

#[derive(Default)]
struct Plan {
    /// The roots of each safepoint that has any.
    roots: BTreeMap<Point, Vec<Value>>,
    slots: SecondaryMap<Value, Option<u32>>,
    /// What is stored where. No value stands for the callers' link.
    stores: FxHashMap<Point, Vec<Option<Value>>>,
}

/// Gives the function its link as one more parameter if it takes one, and each instruction that needs one its own.
pub fn link_frames(function: &mut Function, id: FuncId, is_body: bool, safepoints: &Safepoints) {
    let plan = if safepoints.takes_roots(id) { Plan::new(function, is_body, safepoints) } else { Plan::default() };
    let entry = function.entry();
    let mut callers = (safepoints.takes_roots(id) && !is_body).then(|| function.add_param(entry, Type::I64));
    let mut frames = None;
    for block in function.reverse_postorder() {
        let insts = std::mem::take(&mut function.blocks[block].insts);
        let mut builder = Builder::at_end_of(function, block);
        if block == entry {
            let bytes = plan.slots.values().flatten().max().map(|&last| slot_offset(last) + WORD);
            frames = bytes.map(|bytes| builder.value(Op::Machine(Machine::Frame(bytes)), &[], Type::I64));
            callers = callers.or_else(|| is_body.then(|| builder.i64(ROOTS_END.into())));
        }
        let end = insts.len();
        for (index, mut inst) in insts.into_iter().enumerate() {
            builder.position = inst.position.clone();
            plan.emit_stores(&mut builder, (block, index), frames.zip(callers));
            if safepoints.needs_link(&inst.op) {
                let callers = callers.expect("a function with a safepoint takes roots");
                inst.args.push(
                    frames.map_or(callers, |frames| plan.emit_link(&mut builder, (block, index), frames, callers)),
                );
            }
            builder.push(inst);
        }
        plan.emit_stores(&mut builder, (block, end), frames.zip(callers));
    }
}

impl Plan {
    fn new(function: &Function, is_body: bool, safepoints: &Safepoints) -> Plan {
        let predecessors = Predecessors::new(function);
        let dominators = Dominators::new(&predecessors);
        let liveness = Liveness::new(function, is_body, &predecessors);
        let mut plan = Plan::default();
        let mut needed_at: BTreeMap<Option<Value>, Vec<Point>> = BTreeMap::new();
        for &block in dominators.preorder() {
            let insts = function.blocks[block].insts.iter().zip(liveness.within(function, block)).enumerate();
            for (index, (inst, alive)) in insts {
                if safepoints.needs_link(&inst.op) && !alive.is_empty() {
                    for stored in alive.iter().copied().map(Some).chain([None]) {
                        needed_at.entry(stored).or_default().push((block, index));
                    }
                    plan.roots.insert((block, index), alive);
                }
            }
        }
        plan.assign_slots(function, &dominators, &liveness, |value| needed_at.contains_key(&Some(value)));
        let loops = Loops::new(&predecessors, &dominators);
        for (stored, points) in needed_at {
            let definition = stored.map_or(function.entry(), |value| liveness.definition(value));
            let point = store_point(function, &dominators, &loops, definition, &points);
            plan.stores.entry(point).or_default().push(stored);
        }
        plan
    }

    /// Roots that are never alive together share a slot. Taking them in the order of dominance needs the fewest.
    fn assign_slots(
        &mut self,
        function: &Function,
        dominators: &Dominators,
        liveness: &Liveness,
        is_root: impl Fn(Value) -> bool,
    ) {
        for &block in dominators.preorder() {
            for alive in liveness.within(function, block) {
                for &value in alive.iter().filter(|&&value| is_root(value)) {
                    if self.slots[value].is_none() {
                        let is_free = |&slot: &u32| alive.iter().all(|&other| self.slots[other] != Some(slot));
                        self.slots[value] = (0..).find(is_free);
                    }
                }
            }
        }
    }

    fn slot(&self, root: Value) -> u32 {
        self.slots[root].expect("every root has a slot")
    }

    fn emit_stores(&self, builder: &mut Builder, point: Point, frames_and_callers: Option<(Value, Value)>) {
        let (Some(stores), Some((frames, callers))) = (self.stores.get(&point), frames_and_callers) else { return };
        for &stored in stores {
            store(builder, frames, stored.map_or(0, |root| slot_offset(self.slot(root))), stored.unwrap_or(callers));
        }
    }

    /// The first frame always leads on to the callers'. The rare further ones are linked anew at each safepoint.
    fn emit_link(&self, builder: &mut Builder, point: Point, frames: Value, callers: Value) -> Value {
        let mut masks = BTreeMap::<u32, u64>::new();
        for slot in self.roots.get(&point).into_iter().flatten().map(|&root| self.slot(root)) {
            *masks.entry(slot / ROOTS_IN_FRAME).or_default() |= 1 << (slot % ROOTS_IN_FRAME);
        }
        masks.into_iter().fold(callers, |next, (frame, mask)| {
            if frame > 0 {
                store(builder, frames, frame * FRAME_BYTES, next);
            }
            let addend = builder.i64((mask << (u64::BITS - ROOTS_IN_FRAME) | u64::from(frame * FRAME_BYTES)) as i64);
            builder.binary(BinaryOp::Add, frames, addend)
        })
    }
}

/// As late as is still before all the safepoints, so that other paths store nothing; but not in a loop without need.
fn store_point(
    function: &Function,
    dominators: &Dominators,
    loops: &Loops,
    definition: Block,
    points: &[Point],
) -> Point {
    let mut block = points.iter().fold(points[0].0, |common, &(block, _)| dominators.common(common, block));
    while let Some(around) = loops.innermost(block)
        && !function.blocks[block].cold
        && !loops.contains(around, definition)
        && let Some(before) = dominators.parent(loops[around].header)
    {
        block = before;
    }
    points.iter().copied().find(|point| point.0 == block).unwrap_or((block, function.blocks[block].insts.len()))
}

fn slot_offset(slot: u32) -> u32 {
    slot / ROOTS_IN_FRAME * FRAME_BYTES + WORD * (1 + slot % ROOTS_IN_FRAME)
}

fn store(builder: &mut Builder, frames: Value, offset: u32, value: Value) {
    let offset = builder.i64(offset.into());
    builder.effect(Op::Put(Place::Raw(builder.type_of(value).into()), LOCAL), &[frames, offset, value]);
}
