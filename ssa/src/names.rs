//! Interned names of Java's types and members. Descriptors are well formed: whoever reads them checks that.

use crate::{Storage, Type};
use std::fmt;

pub type Name = ustr::Ustr;

/// A class, interface or array type, spelled as in a constant pool: `java/lang/String`, `[I`, `[Ljava/lang/String;`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TypeName(Name);

impl TypeName {
    pub fn new(name: &str) -> TypeName {
        TypeName(Name::from(name))
    }

    /// The reference type that a field descriptor names; none for a primitive or `V`.
    pub fn of_descriptor(descriptor: &str) -> Option<TypeName> {
        match descriptor.strip_prefix('L') {
            Some(class) => class.strip_suffix(';').map(TypeName::new),
            None => descriptor.starts_with('[').then(|| TypeName::new(descriptor)),
        }
    }

    pub fn as_str(self) -> &'static str {
        self.0.as_str()
    }

    pub fn descriptor(self) -> String {
        if self.is_array() { self.as_str().to_owned() } else { format!("L{};", self.as_str()) }
    }

    /// The name as `Class.getName` gives it.
    pub fn binary_name(self) -> String {
        self.as_str().replace('/', ".")
    }

    pub fn package(self) -> &'static str {
        self.as_str().rsplit_once('/').map_or("", |(package, _)| package)
    }

    pub fn is_array(self) -> bool {
        self.as_str().starts_with('[')
    }

    pub fn array_of(self) -> TypeName {
        TypeName::new(&format!("[{}", self.descriptor()))
    }

    /// The component type of an array of references.
    pub fn component(self) -> Option<TypeName> {
        self.as_str().strip_prefix('[').and_then(TypeName::of_descriptor)
    }

    pub fn element_storage(self) -> Option<Storage> {
        self.as_str().strip_prefix('[').map(Storage::of_descriptor)
    }
}

impl fmt::Display for TypeName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FieldRef {
    pub owner: TypeName,
    pub name: Name,
    pub descriptor: Name,
}

impl FieldRef {
    pub fn new(owner: &str, name: &str, descriptor: &str) -> FieldRef {
        FieldRef { owner: TypeName::new(owner), name: name.into(), descriptor: descriptor.into() }
    }

    pub fn storage(self) -> Storage {
        Storage::of_descriptor(&self.descriptor)
    }

    pub fn reference_type(self) -> Option<TypeName> {
        TypeName::of_descriptor(&self.descriptor)
    }
}

impl fmt::Display for FieldRef {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}", self.owner, self.name)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MethodRef {
    pub owner: TypeName,
    pub name: Name,
    pub descriptor: Name,
}

impl MethodRef {
    pub fn new(owner: &str, name: &str, descriptor: &str) -> MethodRef {
        MethodRef { owner: TypeName::new(owner), name: name.into(), descriptor: descriptor.into() }
    }

    /// The field descriptors of the declared parameters, without the receiver.
    pub fn parameter_descriptors(self) -> impl Iterator<Item = &'static str> {
        let mut rest = self.descriptor.as_str().strip_prefix('(').unwrap_or_default();
        std::iter::from_fn(move || {
            let element = rest.trim_start_matches('[');
            let element_length = match element.as_bytes().first()? {
                b')' => return None,
                b'L' => element.find(';')? + 1,
                _ => 1,
            };
            let (descriptor, tail) = rest.split_at_checked(rest.len() - element.len() + element_length)?;
            rest = tail;
            Some(descriptor)
        })
    }

    /// A field descriptor, or `V`.
    pub fn result_descriptor(self) -> &'static str {
        // A class name may hold a parenthesis, so count instead of searching for one.
        let parameters: usize = self.parameter_descriptors().map(str::len).sum();
        self.descriptor.as_str().get(parameters + 2..).unwrap_or("V")
    }

    pub fn result_type(self) -> Option<Type> {
        let descriptor = self.result_descriptor();
        (descriptor != "V").then(|| Storage::of_descriptor(descriptor).value_type())
    }
}

impl fmt::Display for MethodRef {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}{}", self.owner, self.name, self.descriptor)
    }
}
