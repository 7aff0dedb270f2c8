//! Sums products of bytes four at a time, with `dp4a`, in a loop such as `dot += a[i + k] * b[j + k]`. Sums of ints wrap,
//! so regrouping them is exact.
//!
//! Needs a loop with no checks left: every element that a wide load takes would then have been read. The original loop
//! runs the last trips, and all of them where the elements are not aligned, and on the processor, where LLVM vectorises it.

use super::invariants::is_harmless;
use super::nest::Nest;
use super::simple::Simple;
use crate::accesses::affine::Nested;
use crate::context::Context;
use crate::support::definitions::Definitions;
use ssa::analysis::Loop;
use ssa::{
    Access, BinaryOp, Block, Builder, Condition, Edge, Function, Machine, Op, Place, Storage, Type, Value, Values,
};

/// How many trips are made at once: the first that the elements' alignment allows.
const WIDTHS: [usize; 2] = [16, 4];
const WORD_BYTES: usize = 4;
const LONGEST_TRIP: usize = 100;
const FOUR_ONES: i32 = 0x0101_0101;

/// What a trip adds to one of the header's parameters.
enum Addend {
    Constant(Value),
    /// With no second factor, the byte itself.
    Product(Factor, Option<Factor>),
}

#[derive(Clone, Copy)]
struct Factor {
    /// The place of its load among the instructions of a trip.
    load: usize,
    is_signed: bool,
}

/// Says whether it has changed anything.
pub fn form_byte_dots(function: &mut Function, context: &mut Context) -> bool {
    let mut insts = function.blocks.values().flat_map(|data| &data.insts);
    if !insts.any(|inst| matches!(inst.op, Op::Get(Place::Element(Storage::I8), _))) {
        return false;
    }
    let nest = Nest::normalize(function);
    let definitions = nest.definitions(function);
    let simple = nest.loops.iter().filter_map(|(id, _)| Simple::of(function, &nest, &definitions, id));
    let plans: Vec<_> =
        simple.filter_map(|simple| Some((addends(function, &nest, &definitions, &simple)?, simple))).collect();
    for (addends, simple) in &plans {
        regroup(function, &nest, simple, addends, context.types.first_element(), false);
    }
    context.statistics.byte_dots_formed += plans.len() as u32;
    context.verify("forming dots of bytes", function);
    !plans.is_empty()
}

pub fn is_byte_dot(function: &Function, nest: &Nest, definitions: &Definitions, id: Loop) -> bool {
    Simple::of(function, nest, definitions, id)
        .is_some_and(|simple| addends(function, nest, definitions, &simple).is_some())
}

/// For the loops with these headers, all of whose loads begin at addresses that suit the widest access.
pub fn form_aligned_byte_dots(function: &mut Function, headers: &[Block], first_element: u32) {
    if headers.is_empty() {
        return;
    }
    let nest = Nest::normalize(function);
    let definitions = nest.definitions(function);
    let named = nest.loops.iter().filter(|(_, data)| headers.contains(&data.header));
    let simple = named.filter_map(|(id, _)| Simple::of(function, &nest, &definitions, id));
    let plans: Vec<_> =
        simple.filter_map(|simple| Some((addends(function, &nest, &definitions, &simple)?, simple))).collect();
    plans.iter().for_each(|(addends, simple)| regroup(function, &nest, simple, addends, first_element, true));
}

fn addends(function: &Function, nest: &Nest, definitions: &Definitions, simple: &Simple) -> Option<Vec<Addend>> {
    let [header, body] = [simple.header, simple.body].map(|block| &function.blocks[block]);
    let trip: Vec<_> = header.insts.iter().chain(&body.insts).collect();
    let is_load = |op: &Op| matches!(op, Op::Get(Place::Element(Storage::I8), _));
    if trip.len() > LONGEST_TRIP
        || !header.insts.iter().all(|inst| is_harmless(&inst.op))
        || !body.insts.iter().all(|inst| is_harmless(&inst.op) || is_load(&inst.op))
    {
        return None;
    }
    let nested = Nested { function, nest, definitions };
    let added_to = |param: Value| {
        let next = nest.recurrence(function, param, definitions)?.2;
        let (Op::Binary(BinaryOp::Add), &[left, right]) = definitions.expression(next)? else { return None };
        [(left, right), (right, left)].into_iter().find(|pair| pair.0 == param).map(|pair| pair.1)
    };
    let factor = |value: Value| {
        let (byte, is_signed) = match definitions.expression(value)? {
            (Op::Binary(BinaryOp::And), &[byte, mask]) if definitions.integer(mask) == Some(0xff) => (byte, false),
            _ => (value, true),
        };
        let load = trip.iter().position(|inst| inst.results[0] == byte && is_load(&inst.op))?;
        let (array, index) = (trip[load].args[0], trip[load].args[1]);
        (nest.is_outside(simple.id, array, definitions) && nested.constant_stride(index, simple.id) == Some(1))
            .then_some(Factor { load, is_signed })
    };
    let addend = |&param: &Value| {
        let added = added_to(param).filter(|_| function.values[param] == Type::I32)?;
        Some(match definitions.expression(added)? {
            (Op::Const(_), _) => Addend::Constant(added),
            (Op::Binary(BinaryOp::Mul), &[left, right]) => Addend::Product(factor(left)?, Some(factor(right)?)),
            _ => Addend::Product(factor(added)?, None),
        })
    };
    let addends: Vec<Addend> = header.params.iter().map(addend).collect::<Option<_>>()?;
    let is_long = definitions.integer(simple.limit).is_none_or(|limit| limit >= WORD_BYTES as i64);
    (is_long && addends.iter().any(|addend| matches!(addend, Addend::Product(..)))).then_some(addends)
}

/// The elements that one load takes on successive trips.
struct Stream {
    load: usize,
    array: Value,
    /// In bytes from the array's address, on the first trip.
    offset: Value,
    access: Access,
}

fn regroup(
    function: &mut Function,
    nest: &Nest,
    simple: &Simple,
    addends: &[Addend],
    first_element: u32,
    is_aligned: bool,
) {
    let entering = simple.first_state(function, nest);
    let trip = simple.copy_trip(function, &mut entering.clone());
    let factors = addends.iter().flat_map(|addend| match *addend {
        Addend::Constant(_) => [None, None],
        Addend::Product(left, right) => [Some(left), right],
    });
    let loads: std::collections::BTreeSet<usize> = factors.flatten().map(|factor| factor.load).collect();

    let mut builder = Builder::at_end_of(function, nest.preheader(simple.id));
    let (mut streams, mut address_bits) = (Vec::new(), builder.i64(0));
    for (load, inst) in trip.into_iter().enumerate() {
        let Op::Get(_, access) = inst.op else {
            builder.push(inst);
            continue;
        };
        // No index depends on it, and the rest of this trip is dead.
        builder.define(Op::Const(ssa::Constant::I32(0)), &[], &inst.results);
        if loads.contains(&load) {
            builder.position = inst.position;
            let (array, mut index) = (inst.args[0], inst.args[1]);
            if builder.type_of(index) == Type::I32 {
                index = builder.value(Op::ZeroExtend, &[index], Type::I64);
            }
            let (base, first) = (builder.value(Op::Bitcast, &[array], Type::I64), builder.i64(first_element.into()));
            let offset = builder.binary(BinaryOp::Add, index, first);
            let address = builder.binary(BinaryOp::Add, base, offset);
            address_bits = builder.binary(BinaryOp::Or, address_bits, address);
            streams.push(Stream { load, array, offset, access });
        }
    }
    if is_aligned {
        return add_loop(&mut builder, simple, &entering, addends, &streams, WIDTHS[0]);
    }
    let is_wanted = match *switches::GPU_SCHEDULES {
        true => builder.i32(1),
        false => builder.value(Op::Machine(Machine::IsGpu), &[], Type::I32),
    };
    for width in WIDTHS {
        let mask = builder.i64(width as i64 - 1);
        let misalignment = builder.binary(BinaryOp::And, address_bits, mask);
        let is_aligned = builder.compare_zero(Condition::Eq, misalignment);
        let serves = builder.binary(BinaryOp::And, is_aligned, is_wanted);
        let [wide, narrower] = [(); 2].map(|()| builder.function.add_block(&[]));
        builder.branch(serves, wide, narrower);
        builder.block = wide;
        add_loop(&mut builder, simple, &entering, addends, &streams, width);
        builder.block = narrower;
    }
    builder.jump(simple.header, &entering);
}

/// Makes `width` trips at a time, and then goes on to the original loop.
fn add_loop(
    builder: &mut Builder,
    simple: &Simple,
    entering: &[Value],
    addends: &[Addend],
    streams: &[Stream],
    width: usize,
) {
    let head = builder.function.add_block(&simple.state_types(builder.function));
    let state: Values = builder.function.blocks[head].params[..].into();
    let (group, body) = (builder.function.add_param(head, Type::I32), builder.function.add_block(&[]));
    let [zero, one, ones, trips] = [0, 1, FOUR_ONES, width as i32].map(|number| builder.i32(number));
    let groups = simple.count_groups(builder, entering[simple.counter], width);
    builder.jump(head, &[entering, &[zero]].concat());

    builder.block = head;
    let has_group = builder.compare(Condition::Lt, group, groups);
    builder.branch(has_group, body, Edge::new(simple.header, &state));

    builder.block = body;
    let (wide_group, bytes) = (builder.value(Op::ZeroExtend, &[group], Type::I64), builder.i64(width as i64));
    let passed = builder.binary(BinaryOp::Mul, wide_group, bytes);
    let mut read = |stream: &Stream| -> Values {
        let start = builder.binary(BinaryOp::Add, stream.offset, passed);
        let word = |byte: usize| {
            let within = builder.i64(byte as i64);
            let offset = builder.binary(BinaryOp::Add, start, within);
            let access = Access { run_bytes: if byte == 0 { width as u8 } else { 0 }, ..stream.access };
            builder.value(Op::Get(Place::Raw(Storage::I32), access), &[stream.array, offset], Type::I32)
        };
        (0..width).step_by(WORD_BYTES).map(word).collect()
    };
    let words: rustc_hash::FxHashMap<usize, Values> =
        streams.iter().map(|stream| (stream.load, read(stream))).collect();
    let advance = |(&sum, addend): (&Value, &Addend)| match *addend {
        Addend::Constant(step) => {
            let steps = builder.binary(BinaryOp::Mul, step, trips);
            builder.binary(BinaryOp::Add, sum, steps)
        }
        Addend::Product(left, right) => (0..width / WORD_BYTES).fold(sum, |sum, word| {
            let op = Op::ByteDot { signed: [left.is_signed, right.is_some_and(|right| right.is_signed)] };
            let other = right.map_or(ones, |right| words[&right.load][word]);
            builder.value(op, &[words[&left.load][word], other, sum], Type::I32)
        }),
    };
    let mut next: Values = state.iter().zip(addends).map(advance).collect();
    next.push(builder.binary(BinaryOp::Add, group, one));
    builder.jump(head, &next);
}
