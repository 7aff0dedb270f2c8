//! Accesses at an offset that is known only while the kernel runs: those of `Unsafe`, and so of any handle or updater.
//!
//! The offset is one of the host's layout. The access becomes a virtual call of an *accessor* on its base, so the flow
//! analysis finds the classes that get there. A class's accessor compares the offset with those that its fields of that
//! type have on the host, and `Object`'s serves arrays. Any other place is handed back.

use super::access_modes::AccessMode;
use super::bodies::Body;
use super::hierarchy::Hierarchy;
use super::limits;
use super::runtime::{self, CLASS, OBJECT, OBJECT_ARRAY};
use super::view_calls::{from_bits, to_bits};
use frontend_jvm::Source;
use ssa::{
    Access, Builder, Check, Condition, Constant, Dispatch, FieldRef, Function, MethodRef, Op, Place, Storage,
    Terminator, Type, TypeName, Value,
};

/// No class file can have a method or a field whose name starts so.
const ACCESSOR: &str = "<at>";
const HOST_OFFSET: &str = "<offset>";

/// Emits the access of a variable with that descriptor. The arguments are the base, the offset and the values.
pub fn access(builder: &mut Builder, mode: AccessMode, variable: &str, args: &[Value]) -> Option<Value> {
    let descriptor = format!("(J{}){}", variable.repeat(mode.operands()), mode.result(variable).unwrap_or("V"));
    let accessor = MethodRef::new(OBJECT.as_str(), &format!("{ACCESSOR}{}", mode.name()), &descriptor);
    call(builder, "requireHeap(Ljava/lang/Object;)V", &args[..1]);
    builder.emit(Op::Invoke(Dispatch::Virtual, accessor), args, accessor.result_type().as_slice()).first().copied()
}

pub fn is_accessor(method: MethodRef) -> bool {
    method.name.starts_with(ACCESSOR)
}

/// The name of the field whose offset on the host this static one stands for, if it does.
pub fn field_behind(field: FieldRef) -> Option<&'static str> {
    field.name.as_str().strip_prefix(HOST_OFFSET)
}

/// The accessor that serves the instances of a class.
pub fn select(hierarchy: &Hierarchy, class: TypeName, accessor: MethodRef) -> MethodRef {
    let lowest = fields(hierarchy, MethodRef { owner: class, ..accessor }).first().map(|field| field.owner);
    MethodRef { owner: lowest.unwrap_or(*OBJECT), ..accessor }
}

pub fn body(hierarchy: &Hierarchy, method: MethodRef) -> Body {
    let declared = method.parameter_descriptors().map(|ty| Storage::of_descriptor(ty).value_type());
    let params: Vec<_> = [Type::Ref].into_iter().chain(declared).collect();
    let mut function = Function::new(method.to_string().as_str().into(), &params, method.result_type().as_slice());
    let (entry, args) = (function.entry(), function.params().to_vec());
    let builder = &mut Builder::at_end_of(&mut function, entry);
    for field in fields(hierarchy, method) {
        let slot = FieldRef::new(field.owner.as_str(), &format!("{HOST_OFFSET}{}", field.name), "J");
        let offset = builder.value(Op::Get(Place::Static(slot), Access::default()), &[], Type::I64);
        let is_field = builder.compare(Condition::Eq, args[1], offset);
        case(builder, is_field, |builder| {
            let mut args = [&args[..1], &args[2..]].concat();
            if let (Some(ty), [_, .., stored]) = (field.reference_type(), &mut args[..]) {
                *stored = require_type(builder, *stored, ty);
            }
            parts(method).0.emit(builder, Place::Field(field), &args)
        });
    }
    if method.owner == *OBJECT {
        access_array(builder, method, &args);
    }
    call(builder, "otherPlace()V", &[]);
    let order = function.reverse_postorder();
    let size = order.iter().map(|&block| function.blocks[block].insts.len()).sum();
    let (broken, assumptions, consulted) = Default::default();
    Body { method, source: Source::Runtime, function, order, size, broken, assumptions, consulted }
}

/// An accessor's mode, and the descriptor of its variable.
fn parts(accessor: MethodRef) -> (AccessMode, &'static str) {
    let mode = AccessMode::named(&accessor.name[ACCESSOR.len()..]).expect("an accessor is named after its mode");
    (mode, accessor.parameter_descriptors().nth(1).unwrap_or(accessor.result_descriptor()))
}

/// Those that an accessor may be meant for, from its owner up. The host finds an offset by a field's name.
fn fields(hierarchy: &Hierarchy, accessor: MethodRef) -> Vec<FieldRef> {
    let (mode, variable) = parts(accessor);
    let Ok(class) = hierarchy.class(accessor.owner) else { return Vec::new() };
    let mut found = Vec::new();
    for class in class.chain().filter(|class| class.name != *CLASS && class.lambda.is_none()) {
        let is_meant = |field: &&frontend_jvm::Field| {
            let (reference, flags) = (field.reference, field.flags);
            (reference.descriptor == variable || variable.len() > 1 && reference.reference_type().is_some())
                && !(flags.is_static() || flags.is_final() && mode.writes())
                && class.fields.iter().filter(|other| other.reference.name == reference.name).count() == 1
                && limits::field_refusal(hierarchy, accessor, reference).is_none()
        };
        found.extend(class.fields.iter().filter(is_meant).map(|field| field.reference));
    }
    found
}

fn access_array(builder: &mut Builder, accessor: MethodRef, args: &[Value]) {
    let (mode, variable) = parts(accessor);
    let storage = Storage::of_descriptor(variable);
    let ty = if storage == Storage::Ref { *OBJECT_ARRAY } else { TypeName::new(&format!("[{variable}")) };
    let is_of_type = builder.value(Op::InstanceOf(ty), &args[..1], Type::I32);
    case(builder, is_of_type, |builder| {
        let array = builder.value(Op::Check(Check::Cast(ty)), &args[..1], Type::Ref);
        let length = builder.value(Op::ArrayLength(Access::default()), &[array], Type::I32);
        let index = call(builder, "index(Ljava/lang/Object;JI)I", &[array, args[1], length]);
        if let (Storage::Ref, [_, _, .., stored]) = (storage, args) {
            builder.effect(Op::Check(Check::Store), &[array, *stored]);
        }
        mode.emit(builder, Place::Element(storage), &[&[array], index.as_slice(), &args[2..]].concat())
    });
    if mode.is_plain() && storage != Storage::Ref && variable != "Z" {
        let result = reinterpret_array(builder, storage, args);
        builder.terminate(Terminator::Return(result.into_iter().collect()));
        builder.block = builder.function.add_block(&[]);
    }
}

/// A load or a store in an array whose elements have another type.
fn reinterpret_array(builder: &mut Builder, storage: Storage, args: &[Value]) -> Option<Value> {
    let width = builder.i32(storage.bytes() as i32);
    if let Some(&value) = args.get(2) {
        let bits = to_bits(builder, value);
        return call(builder, "store(Ljava/lang/Object;JIJ)V", &[args[0], args[1], width, bits]);
    }
    let bits = call(builder, "load(Ljava/lang/Object;JI)J", &[args[0], args[1], width])?;
    Some(from_bits(builder, storage, bits))
}

/// `Unsafe` would store anything in any field, which a device cannot allow.
fn require_type(builder: &mut Builder, value: Value, ty: TypeName) -> Value {
    let (fits, null) = (builder.value(Op::InstanceOf(ty), &[value], Type::I32), builder.constant(Constant::Null));
    let is_null = builder.compare(Condition::Eq, value, null);
    let fits = builder.binary(ssa::BinaryOp::Or, fits, is_null);
    require(builder, fits);
    builder.value(Op::Check(Check::Cast(ty)), &[value], Type::Ref)
}

/// Hands the index back unless the condition holds.
pub fn require(builder: &mut Builder, condition: Value) {
    let failed = builder.guard(condition);
    let passed = std::mem::replace(&mut builder.block, failed);
    call(builder, "otherPlace()V", &[]);
    builder.block = passed;
}

/// Returns what `emit` gives where the condition holds, and goes on where it does not.
pub fn case(builder: &mut Builder, condition: Value, emit: impl FnOnce(&mut Builder) -> Option<Value>) {
    let [then, otherwise] = [(); 2].map(|()| builder.function.add_block(&[]));
    builder.branch(condition, then, otherwise);
    builder.block = then;
    let result = emit(builder);
    builder.terminate(Terminator::Return(result.into_iter().collect()));
    builder.block = otherwise;
}

/// Of a method of the runtime's `Offsets`.
pub fn call(builder: &mut Builder, signature: &str, args: &[Value]) -> Option<Value> {
    let method = runtime::method(&format!("jdk/Offsets.{signature}"));
    builder.emit(Op::Invoke(Dispatch::Static, method), args, method.result_type().as_slice()).first().copied()
}
