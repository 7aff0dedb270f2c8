//! The class `Abi`.

use crate::java::{comment, indent};
use crate::model;
use syn::parse::ParseStream;
use syn::{Attribute, Expr, Ident, Item, LitInt, Token};

const SOURCE: &str = include_str!("../../kernel-image/src/abi.rs");

pub fn class() -> String {
    let items = syn::parse_file(SOURCE).expect("the source is Rust").items;
    let members = items.iter().filter_map(|item| match item {
        Item::Macro(item) if item.mac.path.is_ident("constants") => {
            Some(item.mac.parse_body_with(constants).expect("each constant is a number"))
        }
        Item::Const(item) if item.ident.to_string().ends_with("_FIELDS") => {
            Some(made_up_fields(&item.ident, &item.expr).expect("pairs of texts"))
        }
        _ => None,
    });
    let members = members.collect::<String>() + "public record ClassField(String name, String descriptor) {}\n";
    format!("public final class Abi {{\n{}\n    private Abi() {{}}\n}}\n", indent(&members))
}

fn constants(input: ParseStream) -> syn::Result<String> {
    let mut java = String::new();
    while !input.is_empty() {
        let lines = model::comment(&input.call(Attribute::parse_outer)?);
        let (name, _, value, _): (Ident, Token![=], LitInt, Token![;]) =
            (input.parse()?, input.parse()?, input.parse()?, input.parse()?);
        java += &format!("{}public static final int {name} = {};\n", comment(&lines), value.base10_digits());
    }
    Ok(java)
}

fn made_up_fields(name: &Ident, slice: &Expr) -> Option<String> {
    let Expr::Reference(slice) = slice else { return None };
    let Expr::Array(pairs) = &*slice.expr else { return None };
    let fields = pairs.elems.iter().map(|pair| {
        let Expr::Tuple(pair) = pair else { return None };
        Some(format!("\n    new ClassField({:?}, {:?})", model::text(&pair.elems[0])?, model::text(&pair.elems[1])?))
    });
    Some(format!(
        "public static final List<ClassField> {name} = List.of({});\n",
        fields.collect::<Option<Vec<_>>>()?.join(",")
    ))
}
