//! The Java declarations of the mirrored types.

use crate::model::{Case, Kind, Mirrored, Model};
use heck::ToShoutySnakeCase;

/// Each top-level type's name and declaration.
pub fn files(model: &Model) -> Vec<(String, String)> {
    let outer = model.types.iter().filter(|each| each.is_top_level());
    let files = outer.map(|outer| {
        let nested = model.types.iter().filter(|each| each.file == outer.file && !each.is_top_level());
        let nested: String = nested.map(|each| declaration(model, each, "")).collect();
        (outer.file.clone(), declaration(model, outer, &nested))
    });
    files.collect()
}

/// Rust's doc comments are Markdown, which Javadoc would misread.
pub fn comment(lines: &[String]) -> String {
    lines.iter().map(|line| format!("//{line}\n")).collect()
}

pub fn indent(text: &str) -> String {
    text.lines().map(|line| format!("    {line}\n")).collect()
}

fn declaration(model: &Model, ty: &Mirrored, nested: &str) -> String {
    let name = ty.java_name();
    let constant = |case: &Case| format!("{}{},\n", comment(&case.comment), case.name.to_shouty_snake_case());
    let variant = |case: &Case| {
        format!("{}record {}{name}{} implements {name} {{}}\n", comment(&case.comment), case.name, header(model, case))
    };
    let (head, members) = match ty.is_enum {
        true if ty.is_plain_enum() => (format!("enum {name}"), ty.cases.iter().map(constant).collect()),
        true => (format!("sealed interface {name}"), ty.cases.iter().map(variant).collect()),
        false => (format!("record {name}{}", header(model, &ty.cases[0])), String::new()),
    };
    format!("{}public {head} {{\n{}}}\n", comment(&ty.comment), indent(&(members + nested)))
}

fn header(model: &Model, case: &Case) -> String {
    let components = (case.fields.iter())
        .map(|field| format!("{}{} {}", comment(&field.comment), java_type(model, &field.kind), field.java_name()));
    format!("(\n{})", indent(&components.collect::<Vec<_>>().join(",\n")))
}

fn java_type(model: &Model, kind: &Kind) -> String {
    match kind {
        Kind::Boolean => "boolean".into(),
        Kind::Int | Kind::OptionalInt => "int".into(),
        Kind::Long => "long".into(),
        Kind::Text | Kind::Utf16 => "String".into(),
        Kind::Ints => "int[]".into(),
        Kind::Named(name) => model.get(name).path('.'),
        Kind::Optional(inner) => java_type(model, inner),
        Kind::List(element) => format!("List<{}>", java_type(model, element)),
    }
}
