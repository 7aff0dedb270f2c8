//! Calls of an atomic field updater, as accesses of the field that its static initialiser names.

use super::runtime;
use ssa::{
    Access, AtomicOp, BinaryOp, Builder, Check, Condition, Constant, Dispatch, FieldRef, Op, Order, Place, Type,
    TypeName, Value,
};

pub const CLASSES: [&str; 3] = [
    "java/util/concurrent/atomic/AtomicIntegerFieldUpdater",
    "java/util/concurrent/atomic/AtomicLongFieldUpdater",
    "java/util/concurrent/atomic/AtomicReferenceFieldUpdater",
];

#[derive(Clone, Copy)]
pub enum Method {
    Get,
    Set,
    CompareAndSet,
    Exchange,
    /// Adds a constant, or else its operand.
    Add {
        step: Option<i32>,
        gives_sum: bool,
    },
}

impl Method {
    pub fn named(name: &str) -> Option<Method> {
        let add = |step| Method::Add { step, gives_sum: name.ends_with("AndGet") };
        Some(match name {
            "get" => Method::Get,
            "set" | "lazySet" => Method::Set,
            "compareAndSet" | "weakCompareAndSet" => Method::CompareAndSet,
            "getAndSet" => Method::Exchange,
            "getAndAdd" | "addAndGet" => add(None),
            "getAndIncrement" | "incrementAndGet" => add(Some(1)),
            "getAndDecrement" | "decrementAndGet" => add(Some(-1)),
            _ => return None,
        })
    }

    /// Emits the access and gives its result. The arguments begin with the field's holder.
    pub fn expand(self, builder: &mut Builder, field: FieldRef, args: &[Value]) -> Option<Value> {
        let mut args = args.to_vec();
        args[0] = cast(builder, args[0], field.owner, false);
        if let (Some(ty), [_, .., stored]) = (field.reference_type(), &mut args[..]) {
            *stored = cast(builder, *stored, ty, true);
        }
        let (place, ty) = (Place::Field(field), field.storage().value_type());
        let access = Access { order: Order::Volatile, ..Access::default() };
        let update = |op| Op::Update(place, op, access);
        Some(match self {
            Method::Get => builder.value(Op::Get(place, access), &args, ty),
            Method::Set => {
                builder.effect(Op::Put(place, access), &args);
                return None;
            }
            Method::Exchange => builder.value(update(AtomicOp::Exchange), &args, ty),
            Method::CompareAndSet => {
                let old = builder.value(update(AtomicOp::CompareExchange), &args, ty);
                builder.compare(Condition::Eq, old, args[1])
            }
            Method::Add { step, gives_sum } => {
                args.extend(step.map(|by| if ty == Type::I64 { builder.i64(by.into()) } else { builder.i32(by) }));
                let old = builder.value(update(AtomicOp::Add), &args, ty);
                if gives_sum { builder.binary(BinaryOp::Add, old, args[1]) } else { old }
            }
        })
    }
}

/// An updater's own exception comes first; the cast after it tells the flow analysis the type.
fn cast(builder: &mut Builder, object: Value, ty: TypeName, may_be_null: bool) -> Value {
    let mut fits = builder.value(Op::InstanceOf(ty), &[object], Type::I32);
    if may_be_null {
        let null = builder.constant(Constant::Null);
        let is_null = builder.compare(Condition::Eq, object, null);
        fits = builder.binary(BinaryOp::Or, fits, is_null);
    }
    builder.effect(Op::Invoke(Dispatch::Static, runtime::method("jdk/Updaters.requireType(Z)V")), &[fits]);
    builder.value(Op::Check(Check::Cast(ty)), &[object], Type::Ref)
}
