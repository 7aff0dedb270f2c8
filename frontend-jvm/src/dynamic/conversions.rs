//! The casts, boxing and widening by which `LambdaMetafactory` fits a method to an interface. Types are field
//! descriptors.

use crate::emitter::{Emitter, value_type};
use ssa::{Dispatch, MethodRef, Op, TypeName, Value};

const OBJECT: &str = "Ljava/lang/Object;";

#[derive(Clone, Copy)]
pub(super) struct Primitive {
    pub descriptor: &'static str,
    pub wrapper: &'static str,
    getter: &'static str,
}

const PRIMITIVES: [Primitive; 8] = [
    Primitive { descriptor: "Z", wrapper: "java/lang/Boolean", getter: "booleanValue" },
    Primitive { descriptor: "C", wrapper: "java/lang/Character", getter: "charValue" },
    Primitive { descriptor: "B", wrapper: "java/lang/Byte", getter: "byteValue" },
    Primitive { descriptor: "S", wrapper: "java/lang/Short", getter: "shortValue" },
    Primitive { descriptor: "I", wrapper: "java/lang/Integer", getter: "intValue" },
    Primitive { descriptor: "J", wrapper: "java/lang/Long", getter: "longValue" },
    Primitive { descriptor: "F", wrapper: "java/lang/Float", getter: "floatValue" },
    Primitive { descriptor: "D", wrapper: "java/lang/Double", getter: "doubleValue" },
];

impl Primitive {
    pub fn of_descriptor(descriptor: &str) -> Option<Primitive> {
        PRIMITIVES.into_iter().find(|primitive| primitive.descriptor == descriptor)
    }

    pub fn of_wrapper(class: &str) -> Option<Primitive> {
        PRIMITIVES.into_iter().find(|primitive| primitive.wrapper == class)
    }

    fn boxed_in(descriptor: &str) -> Option<Primitive> {
        Primitive::of_wrapper(descriptor.strip_prefix('L')?.strip_suffix(';')?)
    }

    fn is_number(self) -> bool {
        !matches!(self.descriptor, "Z" | "C")
    }
}

/// Does nothing to a primitive.
pub(super) fn cast(out: &mut Emitter, value: Value, from: &str, to: &str) -> Value {
    match (TypeName::of_descriptor(from), TypeName::of_descriptor(to)) {
        (Some(_), Some(ty)) if from != to && to != OBJECT => out.cast(value, ty),
        _ => value,
    }
}

/// Boxes, unboxes and widens. Does nothing between two references.
pub(super) fn convert(out: &mut Emitter, value: Value, from: &str, to: &str) -> Value {
    match (Primitive::of_descriptor(from), Primitive::of_descriptor(to)) {
        (None, None) => value,
        (Some(_), Some(to)) => widen(out, value, to),
        (Some(from), None) => {
            let boxed = Primitive::boxed_in(to).unwrap_or(from);
            let descriptor = format!("({})L{};", boxed.descriptor, boxed.wrapper);
            let value = widen(out, value, boxed);
            out.call(Dispatch::Static, MethodRef::new(boxed.wrapper, "valueOf", &descriptor), &[value])
        }
        (None, Some(to)) => {
            let (class, unboxed) = match Primitive::boxed_in(from) {
                Some(boxed) => (boxed.wrapper, boxed),
                None if to.is_number() => ("java/lang/Number", to),
                None => (to.wrapper, to),
            };
            let getter = MethodRef::new(class, unboxed.getter, &format!("(){}", unboxed.descriptor));
            let boxed = cast(out, value, from, &getter.owner.descriptor());
            let value = out.call(Dispatch::Virtual, getter, &[boxed]);
            widen(out, value, to)
        }
    }
}

fn widen(out: &mut Emitter, value: Value, to: Primitive) -> Value {
    let ty = value_type(to.descriptor);
    if out.type_of(value) == ty { value } else { out.value(Op::Convert, &[value], ty) }
}
