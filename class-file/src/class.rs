//! A parsed class, and what its attributes say (JVMS 4.1, 4.7).

use crate::pool::{Bootstrap, Entry, Pool};
use crate::reader::Reader;
use crate::{Annotation, Code, Error, Member, Result, annotation, descriptor, parser};

pub struct ClassFile {
    /// The release of Java that its version belongs to.
    pub java: u32,
    pub flags: u16,
    pub name: String,
    pub superclass: Option<String>,
    pub interfaces: Vec<String>,
    pub fields: Vec<Declaration>,
    pub methods: Vec<Declaration>,
    pub(crate) pool: Pool,
    pub(crate) attributes: Vec<Attribute>,
}

/// A field or a method.
pub struct Declaration {
    pub flags: u16,
    pub name: String,
    pub descriptor: String,
    pub(crate) attributes: Vec<Attribute>,
}

pub(crate) struct Attribute {
    pub name: u16,
    pub bytes: Vec<u8>,
}

impl Pool {
    pub(crate) fn attributes<'a>(&self, among: &'a [Attribute], name: &str) -> impl Iterator<Item = Reader<'a>> {
        among.iter().filter(move |attribute| self.text(attribute.name) == Ok(name)).map(|found| Reader(&found.bytes))
    }
}

/// A class's own entry in `InnerClasses`.
struct Nesting<'c> {
    outer: Option<&'c str>,
    simple_name: &'c str,
    flags: u16,
}

impl ClassFile {
    pub fn parse(bytes: &[u8]) -> Result<ClassFile> {
        let mut class = parser::class(bytes)?;
        if let Some(mut reader) = class.attribute("BootstrapMethods") {
            let bootstrap =
                |reader: &mut Reader| Ok(Bootstrap { handle: reader.u16()?, arguments: reader.list(Reader::u16)? });
            class.pool.bootstraps = Some(reader.list(bootstrap)?);
        }
        Ok(class)
    }

    fn attribute(&self, name: &str) -> Option<Reader<'_>> {
        self.pool.attributes(&self.attributes, name).next()
    }

    /// None for an abstract or native method.
    pub fn code(&self, method: &Declaration) -> Result<Option<Code<'_>>> {
        let attribute = self.pool.attributes(&method.attributes, "Code").next();
        attribute.map(|reader| Code::decode(reader.0, &self.pool)).transpose().map_err(|error| method.blame(error))
    }

    pub fn source_file(&self) -> Result<Option<&str>> {
        self.attribute("SourceFile").map(|mut reader| self.pool.text(reader.u16()?)).transpose()
    }

    pub fn permitted_subclasses(&self) -> Result<Vec<&str>> {
        let Some(mut reader) = self.attribute("PermittedSubclasses") else { return Ok(Vec::new()) };
        reader.list(|reader| self.pool.class(reader.u16()?))
    }

    fn nesting(&self) -> Result<Option<Nesting<'_>>> {
        let Some(mut reader) = self.attribute("InnerClasses") else { return Ok(None) };
        for _ in 0..reader.u16()? {
            let (inner, outer, name, flags) = (reader.u16()?, reader.u16()?, reader.u16()?, reader.u16()?);
            if self.pool.class(inner) == Ok(&self.name) {
                let simple_name = if name == 0 { "" } else { self.pool.text(name)? };
                return Ok(Some(Nesting { outer: self.pool.optional_class(outer)?, simple_name, flags }));
            }
        }
        Ok(None)
    }

    /// As `Class.getModifiers`, but for the bit of `ACC_SUPER`.
    pub(crate) fn modifiers(&self) -> Result<u16> {
        Ok(self.nesting()?.map_or(self.flags, |nesting| nesting.flags))
    }

    /// The class that it is declared in, as a member or within a method.
    pub fn enclosing_class(&self) -> Result<Option<&str>> {
        match self.attribute("EnclosingMethod") {
            Some(mut reader) => self.pool.class(reader.u16()?).map(Some),
            None => Ok(self.nesting()?.and_then(|nesting| nesting.outer)),
        }
    }

    /// As `Class.getSimpleName`.
    pub fn simple_name(&self) -> Result<&str> {
        let top_level = || self.name.rsplit_once('/').map_or(self.name.as_str(), |(_, name)| name);
        Ok(self.nesting()?.map_or_else(top_level, |nesting| nesting.simple_name))
    }

    /// Those of class or run-time retention.
    pub fn annotations(&self) -> Result<Vec<Annotation<'_>>> {
        self.annotations_among(&self.attributes)
    }

    pub fn annotations_of(&self, member: &Declaration) -> Result<Vec<Annotation<'_>>> {
        self.annotations_among(&member.attributes).map_err(|error| member.blame(error))
    }

    fn annotations_among(&self, attributes: &[Attribute]) -> Result<Vec<Annotation<'_>>> {
        let mut annotations = Vec::new();
        for name in ["RuntimeVisibleAnnotations", "RuntimeInvisibleAnnotations"] {
            for mut reader in self.pool.attributes(attributes, name) {
                annotations.extend(reader.list(|reader| annotation::read(reader, &self.pool, 0))?);
            }
        }
        Ok(annotations)
    }

    fn constants(&self) -> impl Iterator<Item = (u16, &Entry)> {
        (0..=u16::MAX).zip(&self.pool.entries)
    }

    pub fn method_references(&self) -> Result<Vec<Member<'_>>> {
        let methods = self.constants().filter(|(_, entry)| matches!(entry, Entry::Method { .. }));
        methods.map(|(index, _)| self.pool.method(index)).collect()
    }

    pub fn field_references(&self) -> Result<Vec<Member<'_>>> {
        let fields = self.constants().filter(|(_, entry)| matches!(entry, Entry::Field { .. }));
        fields.map(|(index, _)| self.pool.field(index)).collect()
    }

    /// Whether any of its code may be an `invokedynamic`.
    pub fn has_bootstraps(&self) -> bool {
        self.pool.bootstraps.as_ref().is_none_or(|all| !all.is_empty())
    }

    /// Every class that a class constant or a descriptor names, in order and once each.
    pub fn mentioned_classes(&self) -> Result<Vec<&str>> {
        let mut classes = Vec::new();
        for (index, entry) in self.constants() {
            match *entry {
                Entry::Class(_) => match self.pool.type_name(index)? {
                    array if array.starts_with('[') => classes.extend(descriptor::classes(array)),
                    class => classes.push(class),
                },
                Entry::Signature { descriptor, .. } | Entry::MethodType(descriptor) => {
                    classes.extend(descriptor::classes(self.pool.text(descriptor)?));
                }
                _ => {}
            }
        }
        let members = self.fields.iter().chain(&self.methods);
        classes.extend(members.flat_map(|member| descriptor::classes(&member.descriptor)));
        classes.sort_unstable();
        classes.dedup();
        Ok(classes)
    }
}

impl Declaration {
    /// Adds its name to an error that was found in it.
    pub fn blame(&self, error: Error) -> Error {
        let place = |cause| format!("{cause}, in {}{}", self.name, self.descriptor);
        match error {
            Error::Invalid(cause) => Error::Invalid(place(cause)),
            Error::Unsupported(cause) => Error::Unsupported(place(cause)),
            Error::OverLimit(cause) => Error::OverLimit(place(cause)),
        }
    }
}
