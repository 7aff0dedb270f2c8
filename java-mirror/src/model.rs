//! The mirrored types, as read from the Rust sources.

use crate::{KEPT_NATIVE, PACKAGE, RENAMED, SOURCES, TOP_LEVEL};
use heck::ToLowerCamelCase;
use std::collections::BTreeMap;
use syn::{Attribute, Expr, Fields, GenericArgument, Item, Lit, Meta, PathArguments};

pub struct Model {
    pub types: Vec<Mirrored>,
}

pub struct Mirrored {
    pub rust_crate: &'static str,
    pub name: String,
    /// The Java file that it is in.
    pub file: String,
    pub comment: Vec<String>,
    pub is_enum: bool,
    /// An enum's variants, or a struct as its only one.
    pub cases: Vec<Case>,
}

pub struct Case {
    pub name: String,
    pub comment: Vec<String>,
    pub fields: Vec<Field>,
}

pub struct Field {
    pub name: String,
    pub comment: Vec<String>,
    pub kind: Kind,
}

pub enum Kind {
    Boolean,
    Int,
    Long,
    OptionalInt,
    Text,
    Utf16,
    Ints,
    Named(String),
    Optional(Box<Kind>),
    List(Box<Kind>),
}

impl Mirrored {
    pub fn java_name(&self) -> &str {
        java_name(&self.name)
    }

    pub fn is_top_level(&self) -> bool {
        self.file == self.java_name()
    }

    /// Whether it is an enum in Java too.
    pub fn is_plain_enum(&self) -> bool {
        self.is_enum && self.cases.iter().all(|case| case.fields.is_empty())
    }

    /// Its name within the package, with the separator after the class that it is nested in.
    pub fn path(&self, separator: char) -> String {
        if self.is_top_level() { self.file.clone() } else { format!("{}{separator}{}", self.file, self.name) }
    }

    pub fn binary_name(&self) -> String {
        format!("{PACKAGE}/{}", self.path('$'))
    }
}

impl Field {
    pub fn java_name(&self) -> String {
        match self.name.as_str() {
            "class" => "className".into(),
            "ty" => "type".into(),
            name => name.to_lower_camel_case(),
        }
    }
}

impl Model {
    pub fn get(&self, name: &str) -> &Mirrored {
        self.types.iter().find(|each| each.name == name).expect("all that a type holds was added")
    }

    fn add(&mut self, items: &Items, name: &str, file: &str) {
        let (rust_crate, item) =
            items.get(name).unwrap_or_else(|| panic!("{name} is in none of java-mirror's SOURCES"));
        let case = |case: &syn::Ident, attributes, fields| read_case(items, case.to_string(), attributes, fields);
        let (attributes, cases): (_, Vec<_>) = match item {
            Item::Enum(item) => {
                (&item.attrs, item.variants.iter().map(|each| case(&each.ident, &each.attrs, &each.fields)).collect())
            }
            Item::Struct(item) => (&item.attrs, vec![case(&item.ident, &item.attrs, &item.fields)]),
            _ => panic!("{name} is neither a struct nor an enum"),
        };
        let fields = cases.iter().flat_map(|case| &case.fields);
        let held: Vec<_> = fields.filter_map(|field| field.kind.named().cloned()).collect();
        let (comment, is_enum) = (comment(attributes), matches!(item, Item::Enum(_)));
        self.types.push(Mirrored { rust_crate, name: name.into(), file: file.into(), comment, is_enum, cases });
        for name in held.iter().filter(|name| !TOP_LEVEL.contains(&name.as_str())) {
            if self.types.iter().all(|known| known.name != *name) {
                self.add(items, name, file);
            }
        }
    }
}

impl Kind {
    fn named(&self) -> Option<&String> {
        match self {
            Kind::Named(name) => Some(name),
            Kind::Optional(inner) | Kind::List(inner) => inner.named(),
            _ => None,
        }
    }
}

/// Each definition of a type, with its crate.
type Items = BTreeMap<String, (&'static str, Item)>;

pub fn read() -> Model {
    let mut items = Items::new();
    for (rust_crate, source) in SOURCES {
        for item in syn::parse_file(source).expect("the source is Rust").items {
            let (Item::Struct(syn::ItemStruct { ident, .. })
            | Item::Enum(syn::ItemEnum { ident, .. })
            | Item::Type(syn::ItemType { ident, .. })) = &item
            else {
                continue;
            };
            let name = ident.to_string();
            assert!(items.insert(name.clone(), (rust_crate, item)).is_none(), "two types are named {name}");
        }
    }
    let mut model = Model { types: Vec::new() };
    TOP_LEVEL.iter().for_each(|name| model.add(&items, name, java_name(name)));
    model
}

/// The lines of a doc comment.
pub fn comment(attributes: &[Attribute]) -> Vec<String> {
    let lines = attributes.iter().filter_map(|attribute| match &attribute.meta {
        Meta::NameValue(pair) if pair.path.is_ident("doc") => text(&pair.value),
        _ => None,
    });
    lines.collect()
}

pub fn text(literal: &Expr) -> Option<String> {
    if let Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. }) = literal { Some(text.value()) } else { None }
}

fn java_name(name: &str) -> &str {
    RENAMED.iter().find(|(rust, _)| *rust == name).map_or(name, |(_, java)| java)
}

fn read_case(items: &Items, case: String, attributes: &[Attribute], fields: &Fields) -> Case {
    let fields = fields.iter().filter_map(|field| {
        let name = field.ident.as_ref().unwrap_or_else(|| panic!("Java needs names for the fields of {case}"));
        let name = name.to_string();
        let is_mirrored = !KEPT_NATIVE.contains(&(&case, &name));
        is_mirrored.then(|| Field { name, comment: comment(&field.attrs), kind: kind(items, &field.ty) })
    });
    Case { fields: fields.collect(), name: case, comment: comment(attributes) }
}

fn kind(items: &Items, ty: &syn::Type) -> Kind {
    let (name, argument) = resolve(items, ty);
    let inner = argument.map(|argument| resolve(items, argument).0);
    match (name.as_str(), inner.as_deref(), argument) {
        ("bool", ..) => Kind::Boolean,
        ("u8" | "u16" | "u32" | "i32", ..) => Kind::Int,
        ("u64" | "i64" | "usize", ..) => Kind::Long,
        ("String", ..) => Kind::Text,
        ("Option", Some("u32"), _) => Kind::OptionalInt,
        ("Option", _, Some(argument)) => Kind::Optional(kind(items, argument).into()),
        ("Vec", Some("u16"), _) => Kind::Utf16,
        ("Vec", Some("u32"), _) => Kind::Ints,
        ("Vec", _, Some(argument)) => Kind::List(kind(items, argument).into()),
        _ => Kind::Named(name),
    }
}

/// A type's name and its first argument, after any alias.
fn resolve<'t>(items: &'t Items, ty: &'t syn::Type) -> (String, Option<&'t syn::Type>) {
    let syn::Type::Path(path) = ty else { panic!("Java has no tuples, arrays or references: use a struct or a Vec") };
    let last = path.path.segments.last().expect("a path has a segment");
    match (items.get(&last.ident.to_string()), &last.arguments) {
        (Some((_, Item::Type(alias))), _) => resolve(items, &alias.ty),
        (_, PathArguments::AngleBracketed(list)) if let GenericArgument::Type(first) = &list.args[0] => {
            (last.ident.to_string(), Some(first))
        }
        _ => (last.ident.to_string(), None),
    }
}
