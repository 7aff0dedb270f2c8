//! The implementations of the bridge's trait `Mirror`, which `jni-bridge/src/java/mirror.rs` includes.

use crate::model::{self, Case, Field, Kind, Mirrored, Model};
use heck::ToShoutySnakeCase;

pub fn rust_for_bridge() -> String {
    let model = model::read();
    let implementations = model.types.iter().map(|ty| {
        let arms: String = ty.cases.iter().map(|case| arm(&model, ty, case)).collect();
        format!(
            "impl Mirror for {}::{} {{\n    fn mirror(&self, maker: &mut Maker) -> Result<jobject> {{\n        \
             match self {{\n{arms}        }}\n    }}\n}}\n",
            ty.rust_crate, ty.name
        )
    });
    implementations.collect()
}

fn arm(model: &Model, ty: &Mirrored, case: &Case) -> String {
    let (class, name) = (ty.binary_name(), &case.name);
    if ty.is_plain_enum() {
        let constant = name.to_shouty_snake_case();
        return format!("Self::{name} => maker.constant(c\"{class}\", c\"{constant}\", c\"L{class};\"),\n");
    }
    let (path, class) = match ty.is_enum {
        true => (format!("Self::{name}"), format!("{class}${name}{}", ty.java_name())),
        false => ("Self".into(), class),
    };
    let each = |part: &dyn Fn(&Field) -> String| case.fields.iter().map(part).collect::<String>();
    let names = each(&|field| format!("{}, ", field.name));
    let arguments = each(&|field| format!("{}, ", argument(field)));
    let descriptors = each(&|field| descriptor(model, &field.kind));
    format!(
        "{path} {{ {names}.. }} => {{\n    let arguments = [{arguments}];\n    \
         // SAFETY: the arguments and the descriptor were generated from the same fields.\n    \
         unsafe {{ maker.record(c\"{class}\", c\"({descriptors})V\", arguments) }}\n}}\n"
    )
}

fn argument(Field { name, kind, .. }: &Field) -> String {
    match kind {
        Kind::Boolean | Kind::Int | Kind::Long => format!("Argument::Word(*{name} as _)"),
        Kind::OptionalInt => format!("Argument::Word({name}.map_or(-1, i64::from))"),
        Kind::Utf16 => format!("Argument::Object(maker.utf16({name})?)"),
        Kind::Ints => format!("Argument::Object(maker.ints({name})?)"),
        _ => format!("Argument::Object({name}.mirror(maker)?)"),
    }
}

fn descriptor(model: &Model, kind: &Kind) -> String {
    match kind {
        Kind::Boolean => "Z".into(),
        Kind::Int | Kind::OptionalInt => "I".into(),
        Kind::Long => "J".into(),
        Kind::Text | Kind::Utf16 => "Ljava/lang/String;".into(),
        Kind::Ints => "[I".into(),
        Kind::Named(name) => format!("L{};", model.get(name).binary_name()),
        Kind::Optional(inner) => descriptor(model, inner),
        Kind::List(_) => "Ljava/util/List;".into(),
    }
}
