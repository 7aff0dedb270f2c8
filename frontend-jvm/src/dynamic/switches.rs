//! `SwitchBootstraps`: the index of the first label, from a restart index on, that a selector matches.
//!
//! It is -1 for null, and the number of labels if none matches. Patterns of primitive types, which are a preview
//! feature of Java 25, are not expanded.

use super::Site;
use super::conversions::Primitive;
use crate::emitter::Emitter;
use class_file::Constant;
use ssa::{Block, Condition, Dispatch, Edge, FieldRef, MethodRef, Terminator, Type, TypeName, Value};

enum Label {
    Type(TypeName),
    EnumConstant(FieldRef),
    String(Vec<u16>),
    Integer(i32),
}

pub(super) fn type_switch(out: &mut Emitter, site: &Site) -> Option<Value> {
    expand(out, site, |constant, _| match constant {
        Constant::String(text) => Some(Label::String(text.utf16())),
        Constant::Int(value) => Some(Label::Integer(*value)),
        _ => {
            let [class, Constant::String(name)] = invoked("java/lang/Enum$EnumDesc", constant)? else { return None };
            let [Constant::String(class)] = invoked("java/lang/constant/ClassDesc", class)? else { return None };
            let class = String::from_utf16(&class.utf16()).ok().filter(|name| !name.contains([';', '[']))?;
            enum_constant(TypeName::new(&class.replace('.', "/")), &name.utf16())
        }
    })
}

pub(super) fn enum_switch(out: &mut Emitter, site: &Site) -> Option<Value> {
    expand(out, site, |constant, selector_type| match constant {
        Constant::String(name) => enum_constant(selector_type, &name.utf16()),
        _ => None,
    })
}

/// The arguments of a dynamic constant that is a call of a class's `of` method.
fn invoked<'c>(owner: &str, constant: &'c Constant<'c>) -> Option<&'c [Constant<'c>]> {
    let Constant::Dynamic(dynamic) = constant else { return None };
    let [Constant::MethodHandle(factory), arguments @ ..] = &dynamic.arguments[..] else { return None };
    let (bootstrap, factory) = (dynamic.bootstrap.member, factory.member);
    let is_invoke = (bootstrap.owner, bootstrap.name) == ("java/lang/invoke/ConstantBootstraps", "invoke");
    (is_invoke && (factory.owner, factory.name) == (owner, "of")).then_some(arguments)
}

fn enum_constant(class: TypeName, name: &[u16]) -> Option<Label> {
    Some(Label::EnumConstant(FieldRef::new(class.as_str(), &String::from_utf16(name).ok()?, &class.descriptor())))
}

/// `label` reads a label that is not a class, given the selector's static type.
fn expand(out: &mut Emitter, site: &Site, label: fn(&Constant, TypeName) -> Option<Label>) -> Option<Value> {
    let [selector_descriptor, "I"] = site.signature.parameter_descriptors().collect::<Vec<_>>()[..] else {
        return None;
    };
    let selector_type =
        TypeName::of_descriptor(selector_descriptor).filter(|_| site.signature.result_descriptor() == "I")?;
    let labels = site.dynamic.arguments.iter().map(|constant| match constant {
        Constant::Class(name) => Some(Label::Type(TypeName::new(name))),
        other => label(other, selector_type),
    });
    let labels: Vec<_> = labels.collect::<Option<_>>()?;
    let (selector, restart) = (site.args[0], site.args[1]);

    let done = out.function.add_block(&[Type::I32]);
    let tests: Vec<Block> = (0..=labels.len()).map(|_| out.function.add_block(&[])).collect();
    let (is_null, minus_one, present) =
        (out.compare_zero(Condition::Eq, selector), out.i32(-1), out.function.add_block(&[]));
    out.branch(is_null, Edge::new(done, &[minus_one]), present);

    out.block = present;
    let cases = (0..).zip(&tests[..labels.len()]).map(|(index, &test)| (index, test.into())).collect();
    out.terminate(Terminator::Switch { key: restart, cases, default: tests[labels.len()].into() });

    for (index, &test) in tests.iter().enumerate() {
        out.block = test;
        let answer = out.i32(index as i32);
        match labels.get(index) {
            Some(label) => {
                let matches = label.test(out, selector, selector_type);
                out.branch(matches, Edge::new(done, &[answer]), tests[index + 1]);
            }
            None => out.jump(done, &[answer]),
        }
    }
    out.block = done;
    Some(out.function.blocks[done].params[0])
}

impl Label {
    /// The selector is not null.
    fn test(&self, out: &mut Emitter, selector: Value, selector_type: TypeName) -> Value {
        match *self {
            Label::Type(ty) => out.instance_of(selector, ty),
            Label::EnumConstant(field) => {
                let constant = out.get_static(field);
                out.compare(Condition::Eq, selector, constant)
            }
            Label::String(ref units) => {
                let (text, equals) =
                    (out.string(units), MethodRef::new("java/lang/String", "equals", "(Ljava/lang/Object;)Z"));
                out.call(Dispatch::Virtual, equals, &[text, selector])
            }
            Label::Integer(value) => has_int_value(out, selector, selector_type, value),
        }
    }
}

fn has_int_value(out: &mut Emitter, selector: Value, selector_type: TypeName, expected: i32) -> Value {
    const CHARACTER: &str = "java/lang/Character";
    let classes = match Primitive::of_wrapper(selector_type.as_str()) {
        Some(primitive) if primitive.descriptor != "Z" => vec![primitive.wrapper],
        _ => vec!["java/lang/Number", CHARACTER],
    };
    let done = out.function.add_block(&[Type::I32]);
    let (expected, no) = (out.i32(expected), out.i32(0));
    for class in classes {
        let (name, descriptor) = if class == CHARACTER { ("charValue", "()C") } else { ("intValue", "()I") };
        let getter = MethodRef::new(class, name, descriptor);
        let [unbox, next] = [(); 2].map(|()| out.function.add_block(&[]));
        let fits = out.instance_of(selector, getter.owner);
        out.branch(fits, unbox, next);

        out.block = unbox;
        let boxed = out.cast(selector, getter.owner);
        let value = out.call(Dispatch::Virtual, getter, &[boxed]);
        let are_equal = out.compare(Condition::Eq, value, expected);
        out.jump(done, &[are_equal]);
        out.block = next;
    }
    out.jump(done, &[no]);
    out.block = done;
    out.function.blocks[done].params[0]
}
