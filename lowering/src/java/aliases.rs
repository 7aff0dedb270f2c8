//! The device runtime's native methods that stand for something Java's source cannot name: a thread variable
//! (`@ThreadVariable`), or a private member of the JDK (`@Alias`).

use super::hierarchy::{Hierarchy, Linked};
use super::runtime::{self, annotation, integer_element, string_elements};
use crate::Diagnostic;
use ssa::{Access, Builder, Dispatch, FieldRef, MethodRef, Op, Order, Place, Type, Value};

/// Emits the call's instructions and gives their result, if the method is such a one. Only the last may throw.
pub fn expand(
    hierarchy: &Hierarchy,
    builder: &mut Builder,
    method: MethodRef,
    args: &[Value],
) -> Linked<Option<Option<Value>>> {
    if !method.owner.as_str().starts_with(runtime::PACKAGE) {
        return Ok(None);
    }
    let class = hierarchy.class(method.owner)?;
    let annotations = class.declared(method).map_or(&[][..], |method| &method.annotations);
    let result = method.result_type();
    let access = |place, order| {
        let access = Access { order, ..Access::default() };
        if result.is_some() { Op::Get(place, access) } else { Op::Put(place, access) }
    };
    let variable = annotation(annotations, "ThreadVariable").and_then(|found| integer_element(found, "value"));
    let target = annotation(annotations, "Alias").and_then(|found| string_elements(found, "value").next());
    let op = match (variable, target) {
        (Some(number), _) => access(Place::Thread(number as u8), Order::Plain),
        (_, Some(target)) if let Some(target) = runtime::parse_method(target) => {
            let resolved = hierarchy.resolve_method(target)?;
            if target.name == "<init>" {
                let object = builder.value(Op::New(target.owner), &[], Type::Ref);
                builder.effect(Op::Invoke(Dispatch::Special, target), &[&[object], args].concat());
                return Ok(Some(Some(object)));
            }
            Op::Invoke(if resolved.flags.is_static() { Dispatch::Static } else { Dispatch::Virtual }, target)
        }
        (_, Some(target)) => {
            let field = parse_field(target).ok_or_else(|| Diagnostic::new(format!("malformed alias {target}")))?;
            let field = hierarchy.resolve_field(field)?;
            let place = if field.flags.is_static() { Place::Static } else { Place::Field };
            access(place(field.member), if field.flags.is_volatile() { Order::Volatile } else { Order::Plain })
        }
        (None, None) => return Ok(None),
    };
    Ok(Some(builder.emit(op, args, result.as_slice()).first().copied()))
}

/// From `java/lang/String.value:[B`.
fn parse_field(text: &str) -> Option<FieldRef> {
    let (qualified, descriptor) = text.split_once(':')?;
    let (owner, name) = qualified.split_once('.')?;
    Some(FieldRef::new(owner, name, descriptor))
}
