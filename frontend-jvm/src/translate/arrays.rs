//! Making, reading and writing arrays, each after its checks.

use crate::emitter::Emitter;
use ssa::{Access, BinaryOp, Check, Condition, Op, Place, Storage, Type, TypeName, Value};

pub(super) fn length(out: &mut Emitter, array: Value) -> Value {
    out.check_not_null(array);
    out.value(Op::ArrayLength(Access::default()), &[array], Type::I32)
}

fn check_index(out: &mut Emitter, array: Value, index: Value) {
    let length = length(out, array);
    out.check(Check::Bounds, &[index, length]);
}

pub(super) fn load(out: &mut Emitter, storage: Storage, array: Value, index: Value) -> Value {
    check_index(out, array, index);
    out.value(Op::Get(Place::Element(storage), Access::default()), &[array, index], storage.value_type())
}

pub(super) fn store(out: &mut Emitter, storage: Storage, array: Value, index: Value, value: Value) {
    check_index(out, array, index);
    if storage == Storage::Ref {
        out.check(Check::Store, &[array, value]);
    }
    out.effect(Op::Put(Place::Element(storage), Access::default()), &[array, index, value]);
}

/// An inner length is checked even where an outer one is zero (JVMS 6.5, `multianewarray`).
pub(super) fn new(out: &mut Emitter, descriptor: &str, lengths: &[Value]) -> Value {
    lengths.iter().for_each(|&length| out.check(Check::ArraySize, &[length]));
    allocate(out, descriptor, lengths)
}

fn allocate(out: &mut Emitter, descriptor: &str, lengths: &[Value]) -> Value {
    let (length, inner_lengths) = (lengths[0], &lengths[1..]);
    let array = out.object(Op::NewArray(TypeName::new(descriptor)), &[length]);
    if inner_lengths.is_empty() {
        return array;
    }
    let [header, body, done] = [(); 3].map(|()| out.function.add_block(&[]));
    let (index, zero, one) = (out.function.add_param(header, Type::I32), out.i32(0), out.i32(1));
    out.jump(header, &[zero]);

    out.block = header;
    let is_inside = out.compare(Condition::Lt, index, length);
    out.branch(is_inside, body, done);

    out.block = body;
    let row = allocate(out, &descriptor[1..], inner_lengths);
    out.effect(Op::Put(Place::Element(Storage::Ref), Access::default()), &[array, index, row]);
    let next = out.binary(BinaryOp::Add, index, one);
    out.jump(header, &[next]);

    out.block = done;
    array
}
