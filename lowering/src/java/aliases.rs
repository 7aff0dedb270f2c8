//! The device runtime's native methods that stand for something Java's source cannot name: a thread variable
//! (`@ThreadVariable`), a private member of the JDK (`@Alias`), or the end of what is supported (`@Refuses`).

use super::hierarchy::{Hierarchy, Linked};
use super::initialization;
use super::runtime::{self, annotation, integer_element, string_elements};
use crate::Diagnostic;
use ssa::{Access, AtomicOp, Builder, Constant, Dispatch, FieldRef, MethodRef, Op, Order, Place, Type, Value};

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
    if method.owner == *runtime::RAW && method.name == "jdkRelease" {
        return Ok(Some(Some(builder.constant(Constant::I32(hierarchy.path.jdk_version() as i32)))));
    }
    let class = hierarchy.class(method.owner)?;
    let annotations = class.declared(method).map_or(&[][..], |method| &method.annotations);
    if let Some(refuses) = annotation(annotations, "Refuses") {
        let text = |name| string_elements(refuses, name).collect::<String>();
        let message = format!("{} cannot run on a device", text("what"));
        return Err(Diagnostic::new(message).with_help(&text("help")).into());
    }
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
                initialization::guard(hierarchy, builder, method.owner, &Op::New(target.owner));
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
            let (place, order) =
                (place(field.member), if field.flags.is_volatile() { Order::Volatile } else { Order::Plain });
            let update = |op| Op::Update(place, op, Access { order, ..Access::default() });
            match args.len() - place.address_operands() {
                1 if result.is_some() => update(AtomicOp::Add),
                2 => update(AtomicOp::CompareExchange),
                _ => access(place, order),
            }
        }
        (None, None) => return Ok(None),
    };
    initialization::guard(hierarchy, builder, method.owner, &op);
    Ok(Some(builder.emit(op, args, result.as_slice()).first().copied()))
}

/// From `java/lang/String.value:[B`.
pub fn parse_field(text: &str) -> Option<FieldRef> {
    let (qualified, descriptor) = text.split_once(':')?;
    let (owner, name) = qualified.split_once('.')?;
    Some(FieldRef::new(owner, name, descriptor))
}
