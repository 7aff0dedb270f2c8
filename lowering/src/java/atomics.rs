//! The methods of `Atomics`, as checked updates of an element, which the flow analysis follows like any access.

use ssa::{Access, AtomicOp, Builder, Check, MethodRef, Op, Order, Place, Type, Value};

/// As [`super::intrinsics::expand`], but the checks may throw.
pub fn expand(builder: &mut Builder, method: MethodRef, args: &[Value]) -> Option<Option<Value>> {
    let ty = method.result_type()?;
    let op = match method.name.as_str() {
        // The runtime's `FloatAtomics` keeps the denormals that the instruction would flush.
        "add" if ty == Type::F32 => return None,
        "add" | "addFlushing" => AtomicOp::Add,
        "min" => AtomicOp::Min,
        "max" => AtomicOp::Max,
        "and" => AtomicOp::And,
        "or" => AtomicOp::Or,
        "xor" => AtomicOp::Xor,
        "exchange" => AtomicOp::Exchange,
        "compareAndExchange" => AtomicOp::CompareExchange,
        _ => return None,
    };
    builder.effect(Op::Check(Check::NotNull), &args[..1]);
    let length = builder.value(Op::ArrayLength(Access::default()), &args[..1], Type::I32);
    builder.effect(Op::Check(Check::Bounds), &[args[1], length]);
    let access = Access { order: Order::Relaxed, ..Access::default() };
    Some(Some(builder.value(Op::Update(Place::Element(ty.into()), op, access), args, ty)))
}
