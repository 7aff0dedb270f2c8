//! Keeps a field or an element that a loop updates in a register, and stores it when the loop is left.
//!
//! Another thread may own the place while this one only reads it, so it is stored only if the loop did store it. A
//! check that fails skips the store: the launch has then failed, and no one sees its data.

use super::nest::Nest;
use super::prelude::Prelude;
use crate::support::effects::{self, Effect, Region};
use ssa::analysis::Loop;
use ssa::{Block, Builder, Edge, Function, Inst, Op, Order, Place, Storage, Type, Value, Values};

const MOST_PLACES: usize = 16;

pub struct Promoted {
    pub place: Place,
    pub address: Values,
    /// What it holds before the loop.
    pub first: Value,
}

impl Promoted {
    fn is_accessed_by(&self, inst: &Inst) -> bool {
        accesses(inst, self.place, &self.address)
    }
}

fn accesses(inst: &Inst, wanted: Place, address: &[Value]) -> bool {
    matches!(inst.op, Op::Get(place, _) | Op::Put(place, _) if place == wanted && inst.args.starts_with(address))
}

/// Whether the loop stores to the load's invariant address, and can touch that place in no other way.
pub fn can_promote(prelude: &Prelude, load: &Inst, promoted: &[Promoted]) -> bool {
    let Op::Get(place @ (Place::Field(_) | Place::Element(_)), access) = load.op else { return false };
    let blocks = prelude.nest.loops[prelude.root].blocks.iter();
    let mut insts = blocks.flat_map(|&block| &prelude.function.blocks[block].insts);
    let split = |index: Value| match prelude.definitions.integer(index) {
        Some(constant) => (None, constant),
        None => (Some(prelude.definitions.split_offset(index).0), prelude.definitions.split_offset(index).1),
    };
    let is_other_element = |other: Place, inst: &Inst| {
        matches!(place, Place::Element(_)) && other == place && {
            let (theirs, ours) = (split(inst.args[1]), split(load.args[1]));
            theirs.0 == ours.0 && theirs.1 != ours.1
        }
    };
    let leaves_alone = |inst: &Inst| match inst.op {
        _ if matches!(Effect::of(&inst.op), Effect::Barrier | Effect::Allocate) => false,
        Op::Get(other, theirs) | Op::Put(other, theirs) => {
            !Region::new(other, theirs).overlaps(Region::new(place, access))
                || accesses(inst, place, &load.args)
                || is_other_element(other, inst)
        }
        _ => true,
    };
    // A store of a reference may have to tell a collector.
    place.storage() != Storage::Ref
        && access.order == Order::Plain
        && promoted.len() < MOST_PLACES
        && !promoted.iter().any(|earlier| earlier.is_accessed_by(load))
        && insts.clone().any(|inst| inst.results.is_empty() && accesses(inst, place, &load.args))
        && insts.all(leaves_alone)
}

/// Every block of the loop gets each place's value, and whether it has been stored, as parameters. Most are redundant.
pub fn promote(function: &mut Function, nest: &Nest, root: Loop, all: &[Promoted]) {
    if all.is_empty() {
        return;
    }
    let blocks = &nest.loops[root].blocks;
    let a_store = |promoted: &Promoted| {
        let mut insts = blocks.iter().flat_map(|&block| &function.blocks[block].insts);
        insts.find(|inst| inst.results.is_empty() && promoted.is_accessed_by(inst)).expect("the loop stores it").clone()
    };
    let stores: Vec<Inst> = all.iter().map(a_store).collect();
    let mut before = Builder::at_end_of(function, nest.preheader(root));
    let (no, yes) = (before.i32(0), before.i32(1));
    for edge in function.blocks[nest.preheader(root)].terminator.edges_mut() {
        edge.args.extend(all.iter().flat_map(|promoted| [promoted.first, no]));
    }
    for &block in blocks {
        let types = |promoted: &Promoted| [promoted.place.storage().value_type(), Type::I32];
        let mut state: Vec<[Value; 2]> =
            all.iter().map(|promoted| types(promoted).map(|ty| function.add_param(block, ty))).collect();
        let insts = std::mem::take(&mut function.blocks[block].insts);
        let mut builder = Builder::at_end_of(function, block);
        for inst in insts {
            match all.iter().position(|promoted| promoted.is_accessed_by(&inst)) {
                None => builder.push(inst),
                Some(which) if inst.results.is_empty() => {
                    let value = inst.args[all[which].address.len()];
                    let narrowing = effects::narrowing(all[which].place.storage());
                    state[which] = [narrowing.map_or(value, |op| builder.value(op, &[value], Type::I32)), yes];
                }
                Some(which) => builder.define(Op::Select, &[yes, state[which][0], state[which][0]], &inst.results),
            }
        }
        let mut terminator = std::mem::take(&mut function.blocks[block].terminator);
        for edge in terminator.edges_mut() {
            if nest.loops.contains(root, edge.target) {
                edge.args.extend(state.iter().flatten().copied());
            } else {
                *edge = store_on_leaving(function, block, edge, &stores, &state).into();
            }
        }
        function.blocks[block].terminator = terminator;
    }
}

fn store_on_leaving(function: &mut Function, from: Block, edge: &Edge, stores: &[Inst], state: &[[Value; 2]]) -> Block {
    let cold = function.blocks[from].cold || function.blocks[edge.target].cold;
    let add_block = |function: &mut Function| function.blocks.push(ssa::BlockData { cold, ..Default::default() });
    let start = add_block(function);
    let mut builder = Builder::at_end_of(function, start);
    for (store, &[value, is_stored]) in stores.iter().zip(state) {
        let (storing, next) = (add_block(builder.function), add_block(builder.function));
        builder.branch(is_stored, storing, next);
        builder.block = storing;
        let mut store = store.clone();
        *store.args.last_mut().expect("a store has a value") = value;
        builder.push(store);
        builder.jump(next, &[]);
        builder.block = next;
    }
    builder.jump(edge.target, &edge.args);
    start
}
