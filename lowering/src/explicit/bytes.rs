//! Accesses that need not be aligned, as those of a GPU must be.

use super::copy;
use crate::java::view_calls::{from_bits, to_bits};
use kernel_image::abi;
use ssa::{Access, BinaryOp, Builder, Condition, Inst, Op, Place, Storage, Type, Value};

/// One access where the address is aligned, and else one for each byte.
pub fn lower(builder: &mut Builder, inst: &Inst, storage: Storage, access: Access) {
    let offset = match builder.type_of(inst.args[1]) {
        Type::I32 => builder.value(Op::ZeroExtend, &inst.args[1..2], Type::I64),
        _ => inst.args[1],
    };
    // As a number, since code generation takes any reference to be aligned.
    let (memory, data) = (builder.value(Op::Bitcast, &inst.args[..1], Type::I64), builder.i64(abi::ARRAY_DATA.into()));
    let elements = builder.binary(BinaryOp::Add, memory, data);
    let address = builder.binary(BinaryOp::Add, elements, offset);
    let stored = inst.args.get(2).copied();
    let result = if storage.bytes() == 1 {
        whole(builder, storage, access, address, 0, stored)
    } else {
        let mask = builder.i64(i64::from(storage.bytes()) - 1);
        let excess = builder.binary(BinaryOp::And, address, mask);
        let is_aligned = builder.compare_zero(Condition::Eq, excess);
        let unaligned = builder.guard(is_aligned);
        let after = builder.function.add_block(stored.is_none().then_some(storage.value_type()).as_slice());
        builder.function.blocks[after].cold = builder.function.blocks[builder.block].cold;
        let result = whole(builder, storage, access, address, 0, stored);
        builder.jump(after, result.as_slice());

        builder.block = unaligned;
        let result = byte_by_byte(builder, storage, access, address, stored);
        builder.jump(after, result.as_slice());
        builder.block = after;
        builder.function.blocks[after].params.first().copied()
    };
    if let Some(value) = result {
        copy(builder, value, inst.results[0]);
    }
}

fn whole(
    builder: &mut Builder,
    storage: Storage,
    access: Access,
    address: Value,
    offset: u32,
    stored: Option<Value>,
) -> Option<Value> {
    let (place, offset) = (Place::Raw(storage), builder.i64(offset.into()));
    let Some(value) = stored else {
        return Some(builder.value(Op::Get(place, access), &[address, offset], storage.value_type()));
    };
    builder.effect(Op::Put(place, access), &[address, offset, value]);
    None
}

fn byte_by_byte(
    builder: &mut Builder,
    storage: Storage,
    access: Access,
    address: Value,
    stored: Option<Value>,
) -> Option<Value> {
    let (stored, mask) = (stored.map(|value| to_bits(builder, value)), builder.i64(0xff));
    let mut bits = builder.i64(0);
    for offset in 0..storage.bytes() {
        let shift = builder.i32(8 * offset as i32);
        let part = stored.map(|bits| {
            let rest = builder.binary(BinaryOp::Shr, bits, shift);
            builder.value(Op::Convert, &[rest], Type::I32)
        });
        if let Some(byte) = whole(builder, Storage::I8, access, address, offset, part) {
            let byte = builder.value(Op::ZeroExtend, &[byte], Type::I64);
            let byte = builder.binary(BinaryOp::And, byte, mask);
            let placed = builder.binary(BinaryOp::Shl, byte, shift);
            bits = builder.binary(BinaryOp::Or, bits, placed);
        }
    }
    stored.is_none().then(|| from_bits(builder, storage, bits))
}
