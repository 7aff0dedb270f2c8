//! The names by which the compiler knows JDK classes and the device runtime.

use frontend_jvm::{Annotation, AnnotationValue};
use ssa::{MethodRef, TypeName};
use std::sync::LazyLock;

macro_rules! type_names {
    ($($constant:ident = $name:literal;)*) => {
        $(pub static $constant: LazyLock<TypeName> = LazyLock::new(|| TypeName::new($name));)*
    };
}

type_names! {
    OBJECT = "java/lang/Object";
    OBJECT_ARRAY = "[Ljava/lang/Object;";
    STRING = "java/lang/String";
    CLASS = "java/lang/Class";
    THROWABLE = "java/lang/Throwable";
    CLONEABLE = "java/lang/Cloneable";
    SERIALIZABLE = "java/io/Serializable";
    RAW = "dev/sassafras/device/Raw";
}

pub const PACKAGE: &str = "dev/sassafras/device/";
pub const KOTLIN_CHECKS: &str = "kotlin/jvm/internal/Intrinsics";

pub static MONITOR_ENTER: LazyLock<MethodRef> = LazyLock::new(|| method("Monitors.enter(Ljava/lang/Object;)V"));
pub static MONITOR_EXIT: LazyLock<MethodRef> = LazyLock::new(|| method("Monitors.exit(Ljava/lang/Object;)V"));

/// A static method of the device runtime, from `Heap.allocate(II)Ljava/lang/Object;`.
pub fn method(signature: &str) -> MethodRef {
    parse_method(&format!("{PACKAGE}{signature}")).expect("the compiler's own signatures are well formed")
}

/// From `java/lang/Math.abs(I)I`.
pub fn parse_method(text: &str) -> Option<MethodRef> {
    let (qualified, descriptor) = text.split_at(text.find('(')?);
    let (owner, name) = qualified.split_once('.')?;
    Some(MethodRef::new(owner, name, descriptor))
}

/// One of the device runtime's annotations, by its simple name.
pub fn annotation<'a>(annotations: &'a [Annotation], name: &str) -> Option<&'a Annotation> {
    annotations.iter().find(|annotation| annotation.ty.as_str().strip_prefix(PACKAGE) == Some(name))
}

/// The values of an annotation's element: none if it was left out, and an array's one by one.
pub fn element<'a>(annotation: &'a Annotation, name: &str) -> &'a [AnnotationValue] {
    match annotation.elements.iter().find(|(element, _)| element == name) {
        None => &[],
        Some((_, AnnotationValue::Array(values))) => values,
        Some((_, value)) => std::slice::from_ref(value),
    }
}

pub fn integer_element(annotation: &Annotation, name: &str) -> Option<i64> {
    match element(annotation, name) {
        [AnnotationValue::Integer(value)] => Some(*value),
        _ => None,
    }
}

pub fn string_elements<'a>(annotation: &'a Annotation, name: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    element(annotation, name).iter().filter_map(|value| match value {
        AnnotationValue::String(text) => Some(text.as_str()),
        _ => None,
    })
}
