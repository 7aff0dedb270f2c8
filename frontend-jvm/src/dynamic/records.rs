//! `ObjectMethods`: a record's `equals`, `hashCode` and `toString`, with the JDK's results and its order of calls.

use super::Site;
use super::concat::{self, Piece};
use super::conversions::Primitive;
use crate::declarations::field_ref;
use crate::emitter::Emitter;
use class_file::{ClassFile, Constant, Handle, Instruction};
use ssa::{BinaryOp, Condition, Dispatch, Edge, FieldRef, MethodRef, Type, TypeName, Value};

pub(super) const FACTORY: &str = "java/lang/runtime/ObjectMethods";
const OBJECTS: &str = "java/util/Objects";
const GET_FIELD: u8 = 1;

pub(super) fn object_method(out: &mut Emitter, site: &Site) -> Option<Value> {
    let [Constant::Class(record), Constant::String(names), getters @ ..] = &site.dynamic.arguments[..] else {
        return None;
    };
    let fields = getters.iter().map(|getter| match *getter {
        Constant::MethodHandle(Handle { kind: GET_FIELD, member }) => Some(field_ref(member)),
        _ => None,
    });
    let fields: Vec<_> = fields.collect::<Option<_>>()?;
    match (site.dynamic.name, site.dynamic.descriptor.strip_prefix(&format!("(L{record};"))?, site.args) {
        ("equals", "Ljava/lang/Object;)Z", &[this, other]) => {
            Some(equals(out, TypeName::new(record), &fields, this, other))
        }
        ("hashCode", ")I", &[this]) => Some(hash_code(out, &fields, this)),
        ("toString", ")Ljava/lang/String;", &[this]) if *record == site.holder.class.name => {
            to_string(out, site.holder.class.simple_name().ok()?, &names.utf16(), &fields, this)
        }
        _ => None,
    }
}

/// Whether a class's `equals` is the one that `javac` generates for a record.
pub(crate) fn has_generated_equals(class: &ClassFile) -> bool {
    let equals = class.methods.iter().find(|each| each.name == "equals" && each.descriptor == "(Ljava/lang/Object;)Z");
    let Some(Ok(Some(code))) = equals.map(|method| class.code(method)) else { return false };
    let [Instruction::Load(_, 0), Instruction::Load(_, 1), Instruction::InvokeDynamic(site), Instruction::Return(_)] =
        &code.instructions[..]
    else {
        return false;
    };
    (site.bootstrap.member.owner, site.name) == (FACTORY, "equals")
}

fn equals(out: &mut Emitter, record: TypeName, fields: &[FieldRef], this: Value, other: Value) -> Value {
    let done = out.function.add_block(&[Type::I32]);
    let (no, yes) = (out.i32(0), out.i32(1));
    let require = |out: &mut Emitter, condition: Value| {
        let next = out.function.add_block(&[]);
        out.branch(condition, next, Edge::new(done, &[no]));
        out.block = next;
    };
    // The JDK first tests `this == other`. That changes no result, since each component is equal to itself, and it would
    // count as observing the record's identity.
    let is_alike = out.instance_of(other, record);
    require(out, is_alike);
    let other = out.cast(other, record);
    out.never_null.insert(other);
    // The JDK compares the last component first, which a component's own `equals` can notice.
    for &field in fields.iter().rev() {
        let (left, right) = (out.get_field(this, field), out.get_field(other, field));
        let are_equal = components_equal(out, field, left, right);
        require(out, are_equal);
    }
    out.jump(done, &[yes]);
    out.block = done;
    out.function.blocks[done].params[0]
}

fn components_equal(out: &mut Emitter, field: FieldRef, left: Value, right: Value) -> Value {
    match Primitive::of_descriptor(&field.descriptor) {
        None => {
            let equals = MethodRef::new(OBJECTS, "equals", "(Ljava/lang/Object;Ljava/lang/Object;)Z");
            out.call(Dispatch::Static, equals, &[left, right])
        }
        Some(Primitive { descriptor: float @ ("F" | "D"), wrapper, .. }) => {
            let compare = MethodRef::new(wrapper, "compare", &format!("({float}{float})I"));
            let order = out.call(Dispatch::Static, compare, &[left, right]);
            out.compare_zero(Condition::Eq, order)
        }
        Some(_) => out.compare(Condition::Eq, left, right),
    }
}

fn hash_code(out: &mut Emitter, fields: &[FieldRef], this: Value) -> Value {
    let (zero, factor) = (out.i32(0), out.i32(31));
    fields.iter().fold(zero, |hash, &field| {
        let hasher = match Primitive::of_descriptor(&field.descriptor) {
            Some(primitive) => MethodRef::new(primitive.wrapper, "hashCode", &format!("({})I", primitive.descriptor)),
            None => MethodRef::new(OBJECTS, "hashCode", "(Ljava/lang/Object;)I"),
        };
        let component = out.get_field(this, field);
        let term = out.call(Dispatch::Static, hasher, &[component]);
        let scaled = out.binary(BinaryOp::Mul, hash, factor);
        out.binary(BinaryOp::Add, scaled, term)
    })
}

/// `names` are the components', separated by semicolons.
fn to_string(out: &mut Emitter, simple_name: &str, names: &[u16], fields: &[FieldRef], this: Value) -> Option<Value> {
    let names: Vec<_> = names.split(|&unit| unit == u16::from(b';')).filter(|name| !name.is_empty()).collect();
    if names.len() != fields.len() {
        return None;
    }
    let mut pieces = Vec::new();
    let mut text: Vec<u16> = simple_name.encode_utf16().chain("[".encode_utf16()).collect();
    for (name, &field) in names.into_iter().zip(fields) {
        if !pieces.is_empty() {
            text.extend(", ".encode_utf16());
        }
        text.extend(name.iter().copied().chain("=".encode_utf16()));
        pieces.push(Piece::Text(std::mem::take(&mut text)));
        pieces.push(Piece::Value(out.get_field(this, field), field.descriptor.as_str()));
    }
    text.extend("]".encode_utf16());
    pieces.push(Piece::Text(text));
    Some(concat::join(out, pieces))
}
