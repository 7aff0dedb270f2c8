//! Stages in shared memory the elements that all threads of a warp read alike, such as `a[y * n + k]` in a product.
//!
//! Each thread fetches those of one of the next 32 trips. Then all read four trips' worth with one wide access, where
//! each trip took a load of its own. The loop has no check and no other way out, so every such element would have been
//! read. A warp that is not whole, or whose threads turn out to differ, runs the original loop, as do the last trips.

use super::cost;
use crate::accesses::slopes::Slopes;
use crate::loops::{Nest, Simple, is_harmless};
use crate::support::definitions::Definitions;
use crate::support::edit;
use crate::tuning::tiles::{
    FEWEST_STAGED_REGISTERS, LARGEST_STAGED_TRIP, MOST_STAGED_REGISTERS, MOST_WARP_BYTES, RAREST_LOAD,
};
use kernel_image::target::{WARP_SIZE, WIDEST_ACCESS};
use rustc_hash::FxHashMap;
use ssa::{
    Access, BinaryOp, Builder, Condition, Edge, Function, Inst, Lanes, Machine, Op, Place, Space, Storage, Type, Value,
    Values,
};
use std::collections::BTreeSet;

const TRIPS_AT_ONCE: usize = 4;
/// Deeper loops poll for a stop, at which a thread could leave its share unfetched.
const DEEPEST_LOOP: u32 = 2;
const REGISTER_STEP: u32 = 16;
const WHOLE_WARP: i32 = -1;

#[derive(Default)]
pub struct Staging {
    pub loops: u32,
    /// How much shared memory each warp needs.
    pub warp_bytes: u32,
    /// How many registers the tile should be given. Left to itself, ptxas saves a few by starting a group's loads late.
    pub registers: Option<u32>,
}

/// A load that is staged.
struct Stream {
    /// Among the instructions of a trip.
    place: usize,
    storage: Storage,
    /// Where its 32 elements lie in the warp's memory.
    offset: u32,
}

struct Plan {
    simple: Simple,
    streams: Vec<Stream>,
    /// The places of the instructions that work out their indices.
    indexing: BTreeSet<usize>,
    /// What the threads must agree on.
    common: BTreeSet<Value>,
    bytes: u32,
}

/// For a GPU's tile, once its checks are branches.
pub fn stage_loops(function: &mut Function, warp_axis: usize) -> Staging {
    let nest = Nest::normalize(function);
    let (slopes, definitions) = (Slopes::of(function), nest.definitions(function));
    let loops = nest.loops.iter().filter(|(_, data)| data.depth <= DEEPEST_LOOP);
    let simple = loops.filter_map(|(id, _)| Simple::of(function, &nest, &definitions, id));
    let is_alike = |value| !slopes.varies(value)[warp_axis];
    let plans: Vec<Plan> = simple.filter_map(|simple| plan(function, &nest, &definitions, simple, is_alike)).collect();
    let warp_bytes = plans.iter().map(|plan| plan.bytes).max().unwrap_or(0);
    plans.iter().for_each(|plan| stage(function, &nest, plan, warp_bytes));
    let registers = (!plans.is_empty()).then(|| cost::estimate(function, Lanes::ONE, warp_axis).registers as u32);
    let registers = registers
        .map(|live| live.next_multiple_of(REGISTER_STEP).clamp(FEWEST_STAGED_REGISTERS, MOST_STAGED_REGISTERS));
    Staging { loops: plans.len() as u32, warp_bytes, registers }
}

fn plan(
    function: &Function,
    nest: &Nest,
    definitions: &Definitions,
    simple: Simple,
    is_alike: impl Fn(Value) -> bool,
) -> Option<Plan> {
    let [header, body] = [simple.header, simple.body].map(|block| &function.blocks[block]);
    let trip: Vec<&Inst> = header.insts.iter().chain(&body.insts).collect();
    let places: FxHashMap<Value, usize> = trip.iter().zip(0..).map(|(inst, place)| (inst.results[0], place)).collect();
    let (counter, given) = (header.params[simple.counter], &function.params()[2..]);
    // The instructions of a trip that lead to an index, and the values from before the loop that they take.
    let trace = |index: Value| {
        let (mut open, mut steps, mut inputs) = (vec![index], BTreeSet::new(), Vec::new());
        while let Some(value) = open.pop() {
            match places.get(&value) {
                Some(&place) if !is_harmless(&trip[place].op) => return None,
                Some(&place) => open.extend(trip[place].args.iter().filter(|_| !steps.contains(&place))),
                None if value == counter || given.contains(&value) || definitions.constant(value).is_some() => {}
                None if function.values[value] == Type::I32 && nest.is_outside(simple.id, value, definitions) => {
                    inputs.push(value);
                }
                None => return None,
            }
            steps.extend(places.get(&value).copied());
        }
        Some((steps, inputs))
    };

    let common = BTreeSet::from([simple.first_state(function, nest)[simple.counter], simple.limit]);
    let (mut streams, mut indexing, mut inputs, mut bytes) = (Vec::new(), BTreeSet::new(), Vec::new(), 0);
    for (place, inst) in trip.iter().enumerate().skip(header.insts.len()) {
        if let Op::Get(Place::Element(storage @ (Storage::I32 | Storage::I64 | Storage::F32 | Storage::F64)), access) =
            inst.op
            && access.run_bytes == 0
            && bytes + WARP_SIZE * storage.bytes() <= MOST_WARP_BYTES
            && given.contains(&inst.args[0])
            && is_alike(inst.args[1])
            && let Some((steps, taken)) = trace(inst.args[1])
        {
            streams.push(Stream { place, storage, offset: bytes });
            bytes += WARP_SIZE * storage.bytes();
            indexing.extend(steps);
            inputs.extend(taken);
        }
    }
    let size = edit::block_size(body);
    let is_long = definitions.integer(simple.limit).is_none_or(|limit| limit >= WARP_SIZE.into());
    let pays =
        is_long && size <= LARGEST_STAGED_TRIP.min(RAREST_LOAD * streams.len()) && common.iter().copied().all(is_alike);
    let common = common.into_iter().chain(inputs).collect();
    (pays && !streams.is_empty()).then_some(Plan { simple, streams, indexing, common, bytes })
}

fn stage(function: &mut Function, nest: &Nest, plan: &Plan, warp_bytes: u32) {
    let simple = &plan.simple;
    let (entering, mut types) = (simple.first_state(function, nest), simple.state_types(function));
    let state_length = types.len();
    types.push(Type::I32);
    let [voting, starting, fetching, reading, ended] = [(); 5].map(|()| function.add_block(&[]));
    let [rounds, groups] = [(); 2].map(|()| function.add_block(&types));
    let split = |function: &Function, block| {
        let params = &function.blocks[block].params;
        (Values::from(&params[..state_length]), params[state_length])
    };
    let ((round_state, round), (group_state, group)) = (split(function, rounds), split(function, groups));
    let with = |state: &[Value], count: Value| [state, &[count]].concat();
    let unstaged = Edge::new(simple.header, &entering);

    let mut builder = Builder::at_end_of(function, nest.preheader(simple.id));
    let [zero, one, groups_a_round] = [0, 1, WARP_SIZE as i32 / TRIPS_AT_ONCE as i32].map(|count| builder.i32(count));
    let round_count = simple.count_groups(&mut builder, entering[simple.counter], WARP_SIZE as usize);
    let is_long = builder.compare(Condition::Gt, round_count, zero);
    builder.branch(is_long, voting, unstaged.clone());

    builder.block = voting;
    let agrees = all_agree(&mut builder, &plan.common);
    builder.branch(agrees, starting, unstaged);

    builder.block = starting;
    let (lane, memory) = (machine(&mut builder, Machine::Lane, &[]), own_memory(&mut builder, warp_bytes));
    builder.jump(rounds, &with(&entering, zero));

    builder.block = rounds;
    let has_round = builder.compare(Condition::Lt, round, round_count);
    builder.branch(has_round, fetching, Edge::new(simple.header, &round_state));

    builder.block = fetching;
    fetch(&mut builder, plan, round_state.clone(), lane, memory);
    builder.jump(groups, &with(&round_state, zero));

    builder.block = groups;
    let has_group = builder.compare(Condition::Lt, group, groups_a_round);
    builder.branch(has_group, reading, ended);

    builder.block = reading;
    let state = read(&mut builder, plan, group_state.clone(), group, memory);
    let next = builder.binary(BinaryOp::Add, group, one);
    builder.jump(groups, &with(&state, next));

    builder.block = ended;
    let next = builder.binary(BinaryOp::Add, round, one);
    builder.jump(rounds, &with(&group_state, next));
}

fn machine(builder: &mut Builder, op: Machine, args: &[Value]) -> Value {
    builder.value(Op::Machine(op), args, Type::I32)
}

/// Whether the whole warp is here with equal values. All its threads get the same answer.
fn all_agree(builder: &mut Builder, values: &BTreeSet<Value>) -> Value {
    let here = machine(builder, Machine::ActiveLanes, &[]);
    let agreeing = values.iter().fold(here, |agreeing, &value| {
        let equal = machine(builder, Machine::MatchLanes, &[here, value]);
        builder.binary(BinaryOp::And, agreeing, equal)
    });
    let whole = builder.i32(WHOLE_WARP);
    builder.compare(Condition::Eq, agreeing, whole)
}

fn own_memory(builder: &mut Builder, warp_bytes: u32) -> Value {
    let [x, y] = [ssa::Axis::X, ssa::Axis::Y].map(|axis| machine(builder, Machine::ThreadIndex(axis), &[]));
    let width = machine(builder, Machine::BlockSize(ssa::Axis::X), &[]);
    let above = builder.binary(BinaryOp::Mul, y, width);
    let thread = builder.binary(BinaryOp::Add, above, x);
    let [shift, bytes] = [WARP_SIZE.ilog2(), warp_bytes].map(|number| builder.i32(number as i32));
    let warp = builder.binary(BinaryOp::UnsignedShr, thread, shift);
    let offset = builder.binary(BinaryOp::Mul, warp, bytes);
    builder.value(Op::Machine(Machine::SharedAddress), &[offset], Type::Ref)
}

/// The offset of an element in the warp's memory. `slot` counts `scale` trips, to which `trip` is added.
fn offset_of(builder: &mut Builder, stream: &Stream, slot: Value, scale: usize, trip: usize) -> Value {
    let bytes = i64::from(stream.storage.bytes());
    let slot = builder.value(Op::ZeroExtend, &[slot], Type::I64);
    let (stride, start) =
        (builder.i64(bytes * scale as i64), builder.i64(i64::from(stream.offset) + bytes * trip as i64));
    let distance = builder.binary(BinaryOp::Mul, slot, stride);
    builder.binary(BinaryOp::Add, distance, start)
}

/// The first barrier ends the reading of the last round, and shows each thread's earlier stores to the others.
fn fetch(builder: &mut Builder, plan: &Plan, mut state: Values, lane: Value, memory: Value) {
    let step = builder.i32(plan.simple.step);
    let ahead = builder.binary(BinaryOp::Mul, lane, step);
    state[plan.simple.counter] = builder.binary(BinaryOp::Add, state[plan.simple.counter], ahead);
    let trip = plan.simple.copy_trip(builder.function, &mut state);
    builder.effect(Op::Machine(Machine::WarpBarrier), &[]);
    let loads = plan.streams.iter().map(|stream| &stream.place);
    plan.indexing.iter().chain(loads).for_each(|&place| builder.push(trip[place].clone()));
    for stream in &plan.streams {
        let offset = offset_of(builder, stream, lane, 1, 0);
        let put = Op::Put(Place::Raw(stream.storage), Access { space: Space::Shared, ..Access::default() });
        builder.effect(put, &[memory, offset, trip[stream.place].results[0]]);
    }
    builder.effect(Op::Machine(Machine::WarpBarrier), &[]);
}

/// Runs one group of trips, and gives the state after them.
fn read(builder: &mut Builder, plan: &Plan, mut state: Values, group: Value, memory: Value) -> Values {
    for number in 0..TRIPS_AT_ONCE {
        let mut trip = plan.simple.copy_trip(builder.function, &mut state);
        for stream in &plan.streams {
            let starts_run = (number as u32 * stream.storage.bytes()).is_multiple_of(WIDEST_ACCESS);
            let run_bytes = if starts_run { WIDEST_ACCESS as u8 } else { 0 };
            let offset = offset_of(builder, stream, group, TRIPS_AT_ONCE, number);
            let load = &mut trip[stream.place];
            load.op =
                Op::Get(Place::Raw(stream.storage), Access { space: Space::Shared, run_bytes, ..Access::default() });
            load.args = [memory, offset][..].into();
        }
        trip.into_iter().for_each(|inst| builder.push(inst));
    }
    state
}
