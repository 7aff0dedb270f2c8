//! Classes as the rest of the compiler sees them: declarations, with no constant pool or bytecode in sight.

use ssa::{FieldRef, MethodRef, Name, TypeName};

/// Where a class was found, in order of precedence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    Jdk,
    /// The compiler's own classes: the public API and the device runtime.
    Runtime,
    /// What is being compiled.
    Input,
    Library,
}

/// The `access_flags` of a class, field or method (JVMS 4.1, 4.5, 4.6).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flags(pub u16);

macro_rules! flag_tests {
    ($($test:ident = $bit:literal,)*) => {
        impl Flags {
            $(pub fn $test(self) -> bool { self.0 & $bit != 0 })*
        }
    };
}

flag_tests! {
    is_public = 0x1,
    is_private = 0x2,
    is_protected = 0x4,
    is_static = 0x8,
    is_final = 0x10,
    is_synchronized = 0x20,
    is_volatile = 0x40,
    is_native = 0x100,
    is_interface = 0x200,
    is_abstract = 0x400,
}

#[derive(Debug)]
pub struct Class {
    pub name: TypeName,
    /// For a lambda's class, its holder's.
    pub source: Source,
    pub flags: Flags,
    pub superclass: Option<TypeName>,
    pub interfaces: Vec<TypeName>,
    pub permitted_subclasses: Vec<TypeName>,
    /// The class that it is declared in, as a member or within a method.
    pub enclosing_class: Option<TypeName>,
    pub fields: Vec<Field>,
    pub methods: Vec<Method>,
    pub annotations: Vec<Annotation>,
    /// Set for a class that stands for those `LambdaMetafactory` would make.
    pub lambda: Option<Lambda>,
}

#[derive(Debug)]
pub struct Field {
    pub reference: FieldRef,
    pub flags: Flags,
}

#[derive(Debug)]
pub struct Method {
    pub reference: MethodRef,
    pub flags: Flags,
    pub annotations: Vec<Annotation>,
}

/// Of class or run-time retention. Elements that were left at their default are absent.
#[derive(Clone, Debug, PartialEq)]
pub struct Annotation {
    pub ty: TypeName,
    pub elements: Vec<(Name, AnnotationValue)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum AnnotationValue {
    /// Any integral value, or a boolean as 0 or 1.
    Integer(i64),
    Float(f64),
    String(String),
    /// A field descriptor, or `V`.
    Class(Name),
    EnumConstant(Name),
    Annotation(Annotation),
    Array(Vec<AnnotationValue>),
}

/// The arguments of `LambdaMetafactory`. All sites of one holder that pass the same ones share a class, whose final
/// fields `arg$1` and on are the captures.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Lambda {
    pub holder: TypeName,
    /// A method descriptor: from the captures to the functional interface.
    pub factory: Name,
    pub method_name: Name,
    pub erased_descriptor: Name,
    pub instantiated_descriptor: Name,
    /// A reference kind (JVMS 5.4.3.5).
    pub target_kind: u8,
    pub target: MethodRef,
    pub serializable: bool,
    pub marker_interfaces: Vec<TypeName>,
    pub bridge_descriptors: Vec<Name>,
    /// Never empty.
    pub sites: Vec<LambdaSite>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LambdaSite {
    pub method: MethodRef,
    pub file: Option<Name>,
    pub line: Option<u32>,
}

/// What a class's header and constant pool tell, which is cheap enough to read for a whole class path.
#[derive(Debug)]
pub struct Summary {
    pub name: TypeName,
    pub source: Source,
    pub flags: Flags,
    /// The superclass and the interfaces.
    pub supertypes: Vec<TypeName>,
    /// Every class named by a class constant or in a descriptor; for an array type, its element class.
    pub mentions: Vec<TypeName>,
}
