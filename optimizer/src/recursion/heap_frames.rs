//! Copies a cycle of functions so that it needs no stack: its frames lie in two arrays of the heap.
//!
//! A GPU reserves its stack for every thread that it can hold, so none can be as deep as a JVM's. The heap can, since
//! it runs fewer indices at once when they need more.
//!
//! Each function becomes a *step*, which runs from its start or from behind a call up to the next call within the
//! cycle, or to its return. A *trampoline* runs one step after another. A *state* names a step and where it begins.
//! Arguments and results lie at the *top* of the frames, and the state to return to lies just below it.

use super::liveness::live_in;
use super::sites::{self, Site};
use crate::support::definitions::Definitions;
use crate::support::{edit, variables};
use cranelift_entity::EntityRef;
use ssa::{
    Access, AliasClass, BinaryOp, Builder, Constant, Edge, FuncId, Function, Inlining, Module, Op, Place, Space,
    Storage, Terminator, Type, Value, Values,
};

const SLOT_BYTES: i64 = 8;
/// A state holds its function's number, from 1 on, above its site's. The state 0 ends the trampoline.
const SITE_BITS: i32 = 16;

/// What the copies need of the device's runtime.
pub struct HeapFrames {
    /// Takes the frames or null, and an offset; gives frames that reach so far.
    pub with_room: FuncId,
    /// The offset of an array's elements.
    pub first_element: i64,
    pub alias: AliasClass,
}

/// The two arrays, and an offset in both.
#[derive(Clone, Copy)]
struct Slots {
    references: Value,
    numbers: Value,
    start: Value,
}

impl HeapFrames {
    /// Gives for each function of the cycle one that does the same, in the heap. Needs the linked level.
    pub fn copy(&self, module: &mut Module, cycle: &[FuncId]) -> Vec<FuncId> {
        let first_step = module.functions.len();
        let mut most_slots = 0;
        for &id in cycle {
            let step = self.step(module.functions[id].clone(), id, cycle, &mut most_slots);
            module.functions.push(step);
        }
        let margin = most_slots as i64 * SLOT_BYTES;
        let trampoline = self.trampoline((first_step..module.functions.len()).map(FuncId::new), margin);
        let trampoline = module.functions.push(trampoline);
        let entry = |&id: &FuncId| {
            let entry = self.entry(&module.functions[id], state(cycle, id, 0), trampoline, margin);
            module.functions.push(entry)
        };
        cycle.iter().map(entry).collect()
    }

    fn entry(&self, original: &Function, state: i32, trampoline: FuncId, margin: i64) -> Function {
        let mut function = Function::new(original.name, &types(original, original.params()), &original.results);
        function.inlining = Inlining::Never;
        let (entry, args) = (function.entry(), function.params().to_vec());
        let builder = &mut Builder::at_end_of(&mut function, entry);
        let (none, end) = (builder.constant(Constant::Null), builder.i64(self.bottom() + margin));
        let frames = builder.value(Op::Call(self.with_room), &[none, end], Type::Ref);
        let (bottom, state) = (builder.i64(self.bottom()), builder.i32(state));
        let slots = self.slots(builder, frames, bottom);
        self.store(builder, slots, &args);
        let frames = builder.value(Op::Call(trampoline), &[frames, state], Type::Ref);
        let slots = self.slots(builder, frames, bottom);
        let results = self.load(builder, slots, &original.results);
        builder.terminate(Terminator::Return(results));
        function
    }

    fn trampoline(&self, steps: impl Iterator<Item = FuncId>, margin: i64) -> Function {
        let mut function = Function::new("trampoline".into(), &[Type::Ref, Type::I32], &[Type::Ref]);
        function.inlining = Inlining::Never;
        let (entry, params) = (function.entry(), function.params().to_vec());
        let (head, done) = (function.add_block(&[Type::Ref, Type::I32, Type::I64]), function.add_block(&[]));
        let [frames, state, top] = function.blocks[head].params[..] else { unreachable!("it has three") };
        let builder = &mut Builder::at_end_of(&mut function, entry);
        let bottom = builder.i64(self.bottom());
        builder.jump(head, &[params[0], params[1], bottom]);

        builder.block = head;
        let (end, bits) = (add(builder, top, margin), builder.i32(SITE_BITS));
        let frames = builder.value(Op::Call(self.with_room), &[frames, end], Type::Ref);
        let key = builder.binary(BinaryOp::UnsignedShr, state, bits);
        let mut cases = Vec::new();
        for (number, step) in (1..).zip(steps) {
            builder.block = builder.function.add_block(&[]);
            let next = builder.emit(Op::Call(step), &[frames, state, top], &[Type::I32, Type::I64]);
            builder.jump(head, &[frames, next[0], next[1]]);
            cases.push((number, Edge::from(builder.block)));
        }
        function.blocks[head].terminator = Terminator::Switch { key, cases, default: done.into() };
        function.blocks[done].terminator = Terminator::Return([frames][..].into());
        function
    }

    /// The step takes the frames, its state and the top, and gives the next state and top.
    fn step(&self, mut function: Function, id: FuncId, cycle: &[FuncId], most_slots: &mut usize) -> Function {
        edit::compact(&mut function);
        let sites = sites::split_at(&mut function, |callee| cycle.contains(&callee));
        for Site { before, call, after } in &sites {
            // So that the arguments count as used there.
            function.blocks[*before].terminator = Terminator::Jump(Edge::new(after[0], &call.args));
        }
        let (order, live) = (function.reverse_postorder(), live_in(&function));
        let definitions = Definitions::of(&function, &order);
        let (entry, params) = (function.entry(), types(&function, function.params()));
        *most_slots = (*most_slots).max(params.len()).max(function.results.len());
        function.results = vec![Type::I32, Type::I64];
        function.inlining = Inlining::Never;

        let moved = std::mem::take(&mut function.blocks[entry]);
        let old_entry = function.blocks.push(moved);
        let moved = |block| if block == entry { old_entry } else { block };
        let [frames, key, top] = [Type::Ref, Type::I32, Type::I64].map(|ty| function.add_param(entry, ty));
        let builder = &mut Builder::at_end_of(&mut function, entry);
        let at_top = self.slots(builder, frames, top);

        let start = builder.function.add_block(&[]);
        builder.block = start;
        let own = Slots { start: add(builder, top, 0), ..at_top };
        let args = self.load(builder, at_top, &params);
        builder.jump(old_entry, &args);
        for block in order.into_iter().map(moved) {
            if let Terminator::Return(results) = builder.function.blocks[block].terminator.clone() {
                builder.block = block;
                self.store(builder, own, &results);
                let below = add(builder, own.start, -SLOT_BYTES);
                let state =
                    builder.value(Op::Get(Place::Raw(Storage::I32), self.access()), &[own.numbers, below], Type::I32);
                builder.terminate(Terminator::Return([state, own.start][..].into()));
            }
        }

        let (mut cases, mut copies) = (Vec::new(), Vec::new());
        for (number, Site { before, call, after }) in (1..).zip(sites) {
            let Op::Call(callee) = call.op else { unreachable!("a site is a call") };
            let (constants, saved): (Vec<Value>, Vec<Value>) =
                live[after[0]].iter().partition(|&&value| definitions.constant(value).is_some());
            let saved_types = types(builder.function, &saved);
            let references = saved_types.iter().filter(|&&ty| ty == Type::Ref).count();
            let frame_slots = references.max(saved.len() - references + 1);
            let frame_bytes = frame_slots as i64 * SLOT_BYTES;
            *most_slots = (*most_slots).max(frame_slots + call.args.len());

            builder.block = moved(before);
            self.store(builder, own, &saved);
            let (below, resumed) = (add(builder, own.start, frame_bytes - SLOT_BYTES), state(cycle, id, number));
            let resumed_value = builder.i32(resumed);
            builder.effect(Op::Put(Place::Raw(Storage::I32), self.access()), &[own.numbers, below, resumed_value]);
            let (callees, called) = (add(builder, own.start, frame_bytes), builder.i32(state(cycle, callee, 0)));
            self.store(builder, Slots { start: callees, ..own }, &call.args);
            builder.terminate(Terminator::Return([called, callees][..].into()));

            builder.block = builder.function.add_block(&[]);
            cases.push((resumed, Edge::from(builder.block)));
            let start = add(builder, top, -frame_bytes);
            copies.push((own.start, start));
            copies.extend(saved.into_iter().zip(self.load(builder, Slots { start, ..own }, &saved_types)));
            for value in constants {
                copies.extend(definitions.constant(value).map(|constant| (value, builder.constant(constant))));
            }
            let results = self.load(builder, at_top, &types(builder.function, &call.results));
            builder.jump(after[0], &results);
        }
        function.blocks[entry].terminator = Terminator::Switch { key, cases, default: start.into() };
        variables::reconcile_copies(&mut function, &copies);
        function
    }

    /// The first slot holds the array of numbers, and the state 0.
    fn bottom(&self) -> i64 {
        self.first_element + SLOT_BYTES
    }

    fn slots(&self, builder: &mut Builder, references: Value, start: Value) -> Slots {
        let first = builder.i64(self.first_element);
        let numbers = builder.value(Op::Get(Place::Raw(Storage::Ref), self.access()), &[references, first], Type::Ref);
        Slots { references, numbers, start }
    }

    fn store(&self, builder: &mut Builder, slots: Slots, values: &[Value]) {
        let types = types(builder.function, values);
        for ((&value, &ty), [array, offset]) in values.iter().zip(&types).zip(slots.places(builder, &types)) {
            builder.effect(Op::Put(Place::Raw(ty.into()), self.access()), &[array, offset, value]);
        }
    }

    fn load(&self, builder: &mut Builder, slots: Slots, types: &[Type]) -> Values {
        let places = slots.places(builder, types).into_iter().zip(types);
        places.map(|(place, &ty)| builder.value(Op::Get(Place::Raw(ty.into()), self.access()), &place, ty)).collect()
    }

    fn access(&self) -> Access {
        Access { alias: self.alias, space: Space::Global, ..Access::default() }
    }
}

impl Slots {
    /// An array and an offset for a value of each type.
    fn places(self, builder: &mut Builder, types: &[Type]) -> Vec<[Value; 2]> {
        let mut arrays = [(self.numbers, 0), (self.references, 0)];
        let place = |&ty: &Type| {
            let (array, taken) = &mut arrays[usize::from(ty == Type::Ref)];
            *taken += SLOT_BYTES;
            [*array, add(builder, self.start, *taken - SLOT_BYTES)]
        };
        types.iter().map(place).collect()
    }
}

fn state(cycle: &[FuncId], id: FuncId, site: i32) -> i32 {
    let number = cycle.iter().position(|&member| member == id).expect("it is in the cycle") as i32 + 1;
    number << SITE_BITS | site
}

fn types(function: &Function, values: &[Value]) -> Vec<Type> {
    values.iter().map(|&value| function.values[value]).collect()
}

fn add(builder: &mut Builder, offset: Value, bytes: i64) -> Value {
    let bytes = builder.i64(bytes);
    builder.binary(BinaryOp::Add, offset, bytes)
}
