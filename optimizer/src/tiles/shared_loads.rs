//! Loads for several trips at once the elements that all threads of a warp read alike, such as the other bodies' in an
//! n-body loop. One wide access then serves those trips, and a thread waits for it once.
//!
//! The loop has no check and no other way out, so every such element would have been read. The original loop runs the
//! last trips, and all of them where the elements are not aligned.

use crate::accesses::affine::Nested;
use crate::accesses::polynomials::Polynomial;
use crate::accesses::slopes::Slopes;
use crate::loops::{Nest, Simple};
use crate::support::edit;
use crate::support::emit::{Emit, Renaming};
use crate::tuning::tiles::{LARGEST_GROUPED_TRIP, MOST_GROUPED_BYTES, RAREST_LOAD};
use kernel_image::target::WIDEST_ACCESS;
use ssa::{Access, BinaryOp, Builder, Condition, Function, Inst, Op, Place, Type, Value};

const TRIPS_AT_ONCE: u32 = 4;

/// A load whose index goes up by one on each trip.
struct Stream {
    /// Among the instructions of a trip.
    place: usize,
    load: Inst,
    bytes: u32,
    /// Its first index.
    start: Polynomial,
}

/// For a tile whose checks have become branches. Gives the number of loops that it has changed.
pub fn group_loads(function: &mut Function, warp_axis: usize, first_element: u32) -> u32 {
    let nest = Nest::normalize(function);
    let (slopes, definitions) = (Slopes::of(function), nest.definitions(function));
    let nested = Nested { function, nest: &nest, definitions: &definitions };
    let simple = nest.loops.iter().filter_map(|(id, _)| Simple::of(function, &nest, &definitions, id));
    let is_alike = |value| !slopes.varies(value)[warp_axis];
    let plans: Vec<_> = simple.filter_map(|simple| Some((streams(nested, &simple, is_alike)?, simple))).collect();
    plans.iter().for_each(|(streams, simple)| group(function, &nest, simple, streams, first_element));
    plans.len() as u32
}

fn streams(nested: Nested, simple: &Simple, is_alike: impl Fn(Value) -> bool) -> Option<Vec<Stream>> {
    let [header, body] = [simple.header, simple.body].map(|block| &nested.function.blocks[block]);
    let stream = |(load, place): (&Inst, usize)| {
        let (&Op::Get(Place::Element(storage), access), &[array, index]) = (&load.op, &*load.args) else { return None };
        let is_fit = storage.bytes() >= 4
            && access.run_bytes == 0
            && nested.function.params().contains(&array)
            && nested.function.values[index] == Type::I32
            && is_alike(index)
            && nested.constant_stride(index, simple.id) == Some(1);
        let start = nested.affine(index, simple.id).filter(|_| is_fit)?.base;
        Some(Stream { place, load: load.clone(), bytes: storage.bytes(), start })
    };
    let mut room = MOST_GROUPED_BYTES;
    let fits = |stream: &Stream| room.checked_sub(TRIPS_AT_ONCE * stream.bytes).map(|left| room = left).is_some();
    let streams: Vec<Stream> =
        body.insts.iter().zip(header.insts.len()..).filter_map(stream).take_while(fits).collect();
    let pays = edit::block_size(body) <= LARGEST_GROUPED_TRIP.min(RAREST_LOAD * streams.len());
    (pays && !streams.is_empty()).then_some(streams)
}

fn group(function: &mut Function, nest: &Nest, simple: &Simple, streams: &[Stream], first_element: u32) {
    let entering = simple.first_state(function, nest);
    let code = &mut Builder::at_end_of(function, nest.preheader(simple.id));
    let starts: Vec<Value> = streams.iter().map(|stream| stream.start.emit(code, &Renaming::default())).collect();
    let is_aligned = |(stream, &start): (&Stream, &Value)| {
        let address = code.value(Op::Bitcast, &[stream.load.args[0]], Type::I64);
        let (low, bytes) = (code.value(Op::Convert, &[address], Type::I32), code.i32(stream.bytes as i32));
        let elements = code.with(BinaryOp::Add, low, first_element);
        let first = code.mul_add(start, bytes, elements);
        let odd = code.with(BinaryOp::And, first, WIDEST_ACCESS - 1);
        code.compare_zero(Condition::Eq, odd)
    };
    let tests: Vec<Value> = streams.iter().zip(&starts).map(is_aligned).collect();
    let (are_aligned, zero) = (code.all(tests), code.i32(0));
    let whole = simple.count_groups(code, entering[simple.counter], TRIPS_AT_ONCE as usize);
    let groups = code.select(are_aligned, whole, zero);
    let last = code.count([zero, groups], &entering, |code, group, state| {
        let mut state = state.into();
        let mut trips: Vec<_> = (0..TRIPS_AT_ONCE).map(|_| simple.copy_trip(code.function, &mut state)).collect();
        let group = code.value(Op::ZeroExtend, &[group], Type::I64);
        let passed = code.with(BinaryOp::Mul, group, TRIPS_AT_ONCE);
        for (stream, &start) in streams.iter().zip(&starts).rev() {
            let Op::Get(place, access) = stream.load.op else { unreachable!("a stream loads") };
            let start = code.widen(start);
            let first = code.add(start, passed);
            for (trip, number) in trips.iter_mut().zip(0..) {
                let run_bytes =
                    if (number * stream.bytes).is_multiple_of(WIDEST_ACCESS) { WIDEST_ACCESS as u8 } else { 0 };
                let args = [stream.load.args[0], code.with(BinaryOp::Add, first, number)][..].into();
                code.push(Inst {
                    op: Op::Get(place, Access { run_bytes, ..access }),
                    args,
                    ..trip.remove(stream.place)
                });
            }
        }
        trips.into_iter().flatten().for_each(|inst| code.push(inst));
        state.to_vec()
    });
    code.jump(simple.header, &last);
}
