//! Calls of an atomic field updater, as accesses of the field that its static initialiser names.

use super::access_modes::retry;
use super::runtime;
use ssa::{
    Access, AtomicOp, BinaryOp, Builder, Check, Condition, Constant, Dispatch, FieldRef, MethodRef, Op, Order, Place,
    Type, TypeName, Value,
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
    /// Stores what its last argument, a function, makes of the old value and of any operand.
    Apply {
        gives_new: bool,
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
            "getAndUpdate" | "getAndAccumulate" => Method::Apply { gives_new: false },
            "updateAndGet" | "accumulateAndGet" => Method::Apply { gives_new: true },
            _ => return None,
        })
    }

    /// Emits the access and gives its result. The arguments begin with the field's holder.
    pub fn expand(self, builder: &mut Builder, field: FieldRef, args: &[Value]) -> Option<Value> {
        let mut args = args.to_vec();
        args[0] = cast(builder, args[0], field.owner, false);
        if let (Method::Set | Method::CompareAndSet | Method::Exchange, Some(stored)) = (self, args.last_mut()) {
            *stored = cast_for(builder, field, *stored);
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
            Method::Apply { gives_new } => retry(builder, |builder| {
                let (function, operands) = (args[args.len() - 1], &args[1..args.len() - 1]);
                let old = builder.value(Op::Get(place, access), &args[..1], ty);
                builder.effect(Op::Check(Check::NotNull), &[function]);
                let apply = Op::Invoke(Dispatch::Virtual, operator(ty, 1 + operands.len()));
                let new = builder.value(apply, &[&[function, old], operands].concat(), ty);
                let new = cast_for(builder, field, new);
                let found = builder.value(update(AtomicOp::CompareExchange), &[args[0], old, new], ty);
                (builder.compare(Condition::Eq, found, old), if gives_new { new } else { old })
            }),
        })
    }
}

fn operator(ty: Type, arity: usize) -> MethodRef {
    let (prefix, name, descriptor) = match ty {
        Type::I32 => ("Int", "applyAsInt", "I"),
        Type::I64 => ("Long", "applyAsLong", "J"),
        _ => ("", "apply", "Ljava/lang/Object;"),
    };
    let owner = format!("java/util/function/{prefix}{}Operator", if arity == 1 { "Unary" } else { "Binary" });
    MethodRef::new(&owner, name, &format!("({}){descriptor}", descriptor.repeat(arity)))
}

fn cast_for(builder: &mut Builder, field: FieldRef, value: Value) -> Value {
    field.reference_type().map_or(value, |ty| cast(builder, value, ty, true))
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
