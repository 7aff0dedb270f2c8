//! A call of a `VarHandle` that is known only while the kernel runs.
//!
//! Each class of handle has a static method for each access mode, which ends in `Unsafe`. The JVM links a call to that
//! through a method handle. Here a function tests for the classes whose method fits the call, and converts the arguments
//! as `MethodHandle.asType` would. Any other handle is handed back, and so is a call that the JVM would throw for.

use super::hierarchy::Hierarchy;
use super::offsets::{call, case, require};
use super::runtime;
use ssa::{
    Access, Builder, Check, Condition, Dispatch, FieldRef, Function, MethodRef, Op, Place, Storage, Type, TypeName,
    Value,
};

pub const VAR_HANDLE: &str = "java/lang/invoke/VarHandle";
const DISPATCHER: &str = "<handle>";

/// Each type's descriptor, its name in the handles' classes, its box, and the types that it widens to.
const PRIMITIVES: [(&str, &str, &str, &str); 8] = [
    ("Z", "Booleans", "java/lang/Boolean", "Z"),
    ("B", "Bytes", "java/lang/Byte", "BSIJFD"),
    ("S", "Shorts", "java/lang/Short", "SIJFD"),
    ("C", "Chars", "java/lang/Character", "CIJFD"),
    ("I", "Ints", "java/lang/Integer", "IJFD"),
    ("J", "Longs", "java/lang/Long", "JFD"),
    ("F", "Floats", "java/lang/Float", "FD"),
    ("D", "Doubles", "java/lang/Double", "D"),
];

/// The static method that stands for a call, if that is of an access mode.
pub fn dispatcher(hierarchy: &Hierarchy, called: MethodRef) -> Option<MethodRef> {
    let class = hierarchy.class(called.owner).ok().filter(|class| class.name.as_str() == VAR_HANDLE)?;
    class.methods.iter().find(|method| method.reference.name == called.name && method.flags.is_native())?;
    let (name, rest) = (called.name, &called.descriptor[1..]);
    Some(runtime::method(&format!("jdk/Offsets.{DISPATCHER}{name}(L{VAR_HANDLE};{rest}")))
}

pub fn is_dispatcher(method: MethodRef) -> bool {
    method.name.starts_with(DISPATCHER)
}

/// At the bytecode level.
pub fn function(hierarchy: &Hierarchy, method: MethodRef) -> Function {
    let params: Vec<_> = method.parameter_descriptors().map(value_type).collect();
    let mut function = Function::new(method.to_string().as_str().into(), &params, method.result_type().as_slice());
    let (entry, args) = (function.entry(), function.params().to_vec());
    let builder = &mut Builder::at_end_of(&mut function, entry);
    let exact = Place::Field(FieldRef::new(VAR_HANDLE, "exact", "Z"));
    let is_exact = builder.value(Op::Get(exact, Access::default()), &args[..1], Type::I32);
    let converts = builder.compare_zero(Condition::Eq, is_exact);
    require(builder, converts);
    for target in targets(hierarchy, method) {
        let is_of_class = builder.value(Op::InstanceOf(target.owner), &args[..1], Type::I32);
        case(builder, is_of_class, |builder| {
            let types = method.parameter_descriptors().zip(target.parameter_descriptors());
            let args: Vec<_> =
                args.iter().zip(types).map(|(&arg, (from, to))| convert(builder, arg, from, to)).collect();
            let result = builder.emit(Op::Invoke(Dispatch::Static, target), &args, target.result_type().as_slice());
            let (from, to) = (target.result_descriptor(), method.result_descriptor());
            (to != "V").then(|| convert(builder, result[0], from, to))
        });
    }
    call(builder, "otherPlace()V", &[]);
    function
}

fn targets(hierarchy: &Hierarchy, dispatcher: MethodRef) -> Vec<MethodRef> {
    let Some(base) = dispatcher.parameter_descriptors().nth(1).and_then(TypeName::of_descriptor) else {
        return Vec::new();
    };
    let may_be = |ty: &str| hierarchy.may_overlap(base, TypeName::new(ty));
    let kinds = [
        ("", "FieldInstanceReadOnly", !base.is_array()),
        ("", "FieldInstanceReadWrite", !base.is_array()),
        ("", "Array", hierarchy.may_be_array(base)),
        ("ByteArrayAs", "ArrayHandle", may_be("[B")),
        ("ByteArrayAs", "ByteBufferHandle", may_be("java/nio/ByteBuffer")),
    ];
    let types = PRIMITIVES.map(|row| row.1).into_iter().chain(["References"]);
    let classes = types.flat_map(|ty| {
        let possible = kinds.into_iter().filter(|kind| kind.2);
        possible.filter_map(move |(view, kind, _)| {
            hierarchy.class(TypeName::new(&format!("{VAR_HANDLE}{view}{ty}${kind}"))).ok()
        })
    });
    let fits = |target: &MethodRef| {
        let (given, taken) = (|| dispatcher.parameter_descriptors(), || target.parameter_descriptors());
        let (from, to) = (target.result_descriptor(), dispatcher.result_descriptor());
        dispatcher.name.strip_prefix(DISPATCHER) == Some(target.name.as_str())
            && given().count() == taken().count()
            && given().zip(taken()).all(|(from, to)| is_convertible(hierarchy, from, to))
            && (to == "V" || from != "V" && is_convertible(hierarchy, from, to))
    };
    classes.filter_map(|class| class.methods.iter().map(|method| method.reference).find(fits)).collect()
}

fn is_convertible(hierarchy: &Hierarchy, from: &str, to: &str) -> bool {
    match (TypeName::of_descriptor(from), TypeName::of_descriptor(to)) {
        (None, None) => widens(from, to),
        (None, Some(to)) => hierarchy.is_subtype(box_of(from), to),
        (Some(from), None) => hierarchy.is_subtype(box_of(unboxed(from, to)), from),
        (Some(_), Some(_)) => true,
    }
}

fn convert(builder: &mut Builder, value: Value, from: &str, to: &str) -> Value {
    match (TypeName::of_descriptor(from), TypeName::of_descriptor(to)) {
        (None, None) if value_type(from) == value_type(to) => value,
        (None, None) => builder.value(Op::Convert, &[value], value_type(to)),
        (None, Some(_)) => {
            let class = box_of(from);
            let boxing = MethodRef::new(class.as_str(), "valueOf", &format!("({from})L{class};"));
            builder.value(Op::Invoke(Dispatch::Static, boxing), &[value], Type::Ref)
        }
        (Some(from), None) => {
            let (inner, class) = (unboxed(from, to), box_of(unboxed(from, to)));
            let is_box = builder.value(Op::InstanceOf(class), &[value], Type::I32);
            require(builder, is_box);
            let field = Place::Field(FieldRef::new(class.as_str(), "value", inner));
            let value = builder.value(Op::Get(field, Access::default()), &[value], value_type(inner));
            convert(builder, value, inner, to)
        }
        (Some(_), Some(to)) => builder.value(Op::Check(Check::Cast(to)), &[value], Type::Ref),
    }
}

/// The primitive type that a reference is expected to hold, on its way to becoming one of type `to`.
fn unboxed(from: TypeName, to: &str) -> &str {
    PRIMITIVES.iter().find(|row| row.2 == from.as_str() && widens(row.0, to)).map_or(to, |row| row.0)
}

fn widens(from: &str, to: &str) -> bool {
    PRIMITIVES.iter().any(|row| row.0 == from && row.3.contains(to))
}

fn box_of(primitive: &str) -> TypeName {
    TypeName::new(PRIMITIVES.iter().find(|row| row.0 == primitive).expect("it is a primitive type's descriptor").2)
}

fn value_type(descriptor: &str) -> Type {
    Storage::of_descriptor(descriptor).value_type()
}
