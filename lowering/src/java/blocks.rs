//! The intrinsics of a block's threads: the methods of `Shared`, and those of `Raw` that only `launch` can use.

use super::runtime::RAW;
use ssa::{
    Access, AtomicOp, Axis, Builder, Check, Dispatch, FieldRef, Machine, MethodRef, Op, Order, Place, Space, Storage,
    Type, TypeName, Value,
};
use std::sync::LazyLock;

/// Stands for a constant that is known once the flow analysis has ended.
pub static BLOCK_FEATURES: LazyLock<FieldRef> = LazyLock::new(|| FieldRef::new(RAW.as_str(), "blockFeatures", "I"));

/// The call stays, so that it is refused outside `launch`. Linking numbers the place.
pub fn expand_shared(builder: &mut Builder, method: MethodRef, args: &[Value]) -> Option<Option<Value>> {
    let array = TypeName::of_descriptor(method.result_descriptor())?;
    builder.value(Op::Invoke(Dispatch::Static, method), args, Type::Ref);
    builder.effect(Op::Check(Check::ArraySize), args);
    Some(Some(builder.value(Op::SharedArray(array, 0), args, Type::Ref)))
}

pub fn expand_raw(builder: &mut Builder, method: MethodRef, args: &[Value]) -> Option<Option<Value>> {
    let mut args = args.to_vec();
    let op = match method.name.as_str() {
        "blockFeatures" => Op::Get(Place::Static(*BLOCK_FEATURES), Access::default()),
        "barrier" => Op::Machine(Machine::Barrier),
        "barrierOr" => Op::Machine(Machine::BarrierOr),
        "ballot" => Op::Machine(Machine::Ballot),
        "blockFence" => Op::Machine(Machine::BlockFence),
        "awaitChange" => Op::Machine(Machine::AwaitChange),
        "sharedObject" => Op::Machine(Machine::SharedAddress),
        name if let Some(coordinate) = coordinate(name) => Op::Machine(coordinate),
        name => {
            let access = shared_access(name)?;
            let start = builder.i32(0);
            args.insert(0, builder.value(Op::Machine(Machine::SharedAddress), &[start], Type::Ref));
            access
        }
    };
    Some(builder.emit(op, &args, method.result_type().as_slice()).first().copied())
}

/// From the name that it has in `Gpu`.
pub fn coordinate(name: &str) -> Option<Machine> {
    let axes = [('X', Axis::X), ('Y', Axis::Y), ('Z', Axis::Z)];
    match axes.into_iter().find_map(|(letter, axis)| Some((name.strip_suffix(letter)?, axis)))? {
        ("threadIdx", axis) => Some(Machine::ThreadIndex(axis)),
        ("blockIdx", axis) => Some(Machine::BlockIndex(axis)),
        ("blockDim", axis) => Some(Machine::BlockSize(axis)),
        ("gridDim", axis) => Some(Machine::GridSize(axis)),
        _ => None,
    }
}

fn shared_access(name: &str) -> Option<Op> {
    let plain = Access { space: Space::Shared, ..Access::default() };
    let (word, relaxed) = (Place::Raw(Storage::I32), Access { order: Order::Relaxed, ..plain });
    Some(match name {
        "storeShared" => Op::Put(Place::Raw(Storage::I64), plain),
        "loadSharedRelaxed" => Op::Get(word, relaxed),
        "storeSharedRelaxed" => Op::Put(word, relaxed),
        "getAndAddShared" => Op::Update(word, AtomicOp::Add, relaxed),
        "getAndSetShared" => Op::Update(word, AtomicOp::Exchange, relaxed),
        _ => return None,
    })
}
