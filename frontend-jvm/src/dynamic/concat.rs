//! `StringConcatFactory`, as calls of a `StringBuilder`. Both call the operands' `toString` from left to right.

use super::Site;
use crate::emitter::Emitter;
use class_file::Constant;
use ssa::{Dispatch, MethodRef, Op, Type, TypeName, Value};

const BUILDER: &str = "java/lang/StringBuilder";
const STRING: &str = "Ljava/lang/String;";
const OBJECT: &str = "Ljava/lang/Object;";

/// The marks in a recipe.
const ARGUMENT: u16 = 1;
const CONSTANT: u16 = 2;

pub(super) enum Piece<'p> {
    Text(Vec<u16>),
    /// With its field descriptor.
    Value(Value, &'p str),
    Constant(&'p Constant<'p>),
}

fn operands<'s>(site: &Site<'s>) -> Option<impl Iterator<Item = Piece<'s>> + use<'s>> {
    let operands = site.args.iter().zip(site.signature.parameter_descriptors());
    (site.signature.result_type() == Some(Type::Ref)).then(|| operands.map(|(&value, ty)| Piece::Value(value, ty)))
}

pub(super) fn without_recipe(out: &mut Emitter, site: &Site) -> Option<Value> {
    Some(join(out, operands(site)?))
}

pub(super) fn with_recipe(out: &mut Emitter, site: &Site) -> Option<Value> {
    let [Constant::String(recipe), constants @ ..] = &site.dynamic.arguments[..] else { return None };
    let (mut operands, mut constants) = (operands(site)?, constants.iter());
    let is_text = |unit: &u16| !matches!(*unit, ARGUMENT | CONSTANT);
    let recipe = recipe.utf16();
    let pieces = recipe.chunk_by(|left, right| is_text(left) && is_text(right)).map(|chunk| match chunk {
        [ARGUMENT] => operands.next(),
        [CONSTANT] => constants.next().map(Piece::Constant),
        text => Some(Piece::Text(text.to_vec())),
    });
    let pieces: Vec<_> = pieces.collect::<Option<_>>()?;
    (operands.next().is_none() && constants.next().is_none()).then(|| join(out, pieces))
}

pub(super) fn join<'p>(out: &mut Emitter, pieces: impl IntoIterator<Item = Piece<'p>>) -> Value {
    let builder = out.object(Op::New(TypeName::new(BUILDER)), &[]);
    out.invoke(Dispatch::Special, MethodRef::new(BUILDER, "<init>", "()V"), &[builder]);
    for piece in pieces {
        let (value, descriptor) = match piece {
            Piece::Text(units) => (out.string(&units), STRING),
            Piece::Value(value, descriptor) => (value, descriptor),
            Piece::Constant(constant) => (out.load_constant(constant), constant_descriptor(constant)),
        };
        let parameter = match descriptor {
            "B" | "S" => "I",
            "Z" | "C" | "I" | "J" | "F" | "D" | STRING => descriptor,
            _ => OBJECT,
        };
        let append = MethodRef::new(BUILDER, "append", &format!("({parameter})L{BUILDER};"));
        out.invoke(Dispatch::Virtual, append, &[builder, value]);
    }
    out.call(Dispatch::Virtual, MethodRef::new(BUILDER, "toString", &format!("(){STRING}")), &[builder])
}

fn constant_descriptor<'c>(constant: &Constant<'c>) -> &'c str {
    match constant {
        Constant::Int(_) => "I",
        Constant::Long(_) => "J",
        Constant::Float(_) => "F",
        Constant::Double(_) => "D",
        Constant::String(_) => STRING,
        Constant::Dynamic(dynamic) => dynamic.descriptor,
        Constant::Null | Constant::Class(_) | Constant::MethodType(_) | Constant::MethodHandle(_) => OBJECT,
    }
}
