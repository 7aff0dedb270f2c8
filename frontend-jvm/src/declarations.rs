//! From a class file's declarations to the class model.

use crate::{Annotation, AnnotationValue, Class, Field, Flags, Method, Source, Summary};
use class_file::{ClassFile, Declaration, Error, Member};
use ssa::{FieldRef, MethodRef, TypeName};

pub(crate) fn class(file: &ClassFile, source: Source) -> Result<Class, Error> {
    let field = |field: &Declaration| Field {
        reference: FieldRef::new(&file.name, &field.name, &field.descriptor),
        flags: Flags(field.flags),
    };
    let method = |method: &Declaration| {
        let annotations = file.annotations_of(method)?.iter().map(annotation).collect();
        Ok(Method { reference: declared_method(file, method), flags: Flags(method.flags), annotations })
    };
    Ok(Class {
        name: TypeName::new(&file.name),
        source,
        flags: Flags(file.flags),
        superclass: file.superclass.as_deref().map(TypeName::new),
        interfaces: file.interfaces.iter().map(|name| TypeName::new(name)).collect(),
        permitted_subclasses: file.permitted_subclasses()?.into_iter().map(TypeName::new).collect(),
        enclosing_class: file.enclosing_class()?.map(TypeName::new),
        fields: file.fields.iter().map(field).collect(),
        methods: file.methods.iter().map(method).collect::<Result<_, Error>>()?,
        annotations: file.annotations()?.iter().map(annotation).collect(),
        lambda: None,
    })
}

pub(crate) fn summary(file: &ClassFile, source: Source) -> Result<Summary, Error> {
    Ok(Summary {
        name: TypeName::new(&file.name),
        source,
        flags: Flags(file.flags),
        supertypes: file.superclass.iter().chain(&file.interfaces).map(|name| TypeName::new(name)).collect(),
        mentions: file.mentioned_classes()?.into_iter().map(TypeName::new).collect(),
    })
}

pub(crate) fn declared_method(file: &ClassFile, method: &Declaration) -> MethodRef {
    MethodRef::new(&file.name, &method.name, &method.descriptor)
}

pub(crate) fn method_ref(member: Member) -> MethodRef {
    MethodRef::new(member.owner, member.name, member.descriptor)
}

pub(crate) fn field_ref(member: Member) -> FieldRef {
    FieldRef::new(member.owner, member.name, member.descriptor)
}

fn annotation(annotation: &class_file::Annotation) -> Annotation {
    let elements = annotation.elements.iter().map(|(name, value)| ((*name).into(), annotation_value(value)));
    Annotation { ty: TypeName::new(annotation.class), elements: elements.collect() }
}

fn annotation_value(value: &class_file::AnnotationValue) -> AnnotationValue {
    use class_file::AnnotationValue as Stored;
    match *value {
        Stored::Integer(value) => AnnotationValue::Integer(value),
        Stored::Float(value) => AnnotationValue::Float(value),
        Stored::String(text) => AnnotationValue::String(text.to_owned()),
        Stored::Class(descriptor) => AnnotationValue::Class(descriptor.into()),
        Stored::EnumConstant(name) => AnnotationValue::EnumConstant(name.into()),
        Stored::Annotation(ref inner) => AnnotationValue::Annotation(annotation(inner)),
        Stored::Array(ref values) => AnnotationValue::Array(values.iter().map(annotation_value).collect()),
    }
}
