//! A class as a running JVM tells it through JVMTI, which gives no exception tables, bootstrap methods or annotations.

use crate::class::Attribute;
use crate::pool::Entry;
use crate::{ClassFile, Declaration, Result, invalid, parser};

pub struct LoadedClass {
    /// As `Class.getModifiers`.
    pub modifiers: u16,
    pub name: String,
    pub superclass: Option<String>,
    pub interfaces: Vec<String>,
    pub fields: Vec<LoadedMember>,
    pub methods: Vec<LoadedMember>,
    /// `constant_pool_count` and `constant_pool`, as in a class file. Only bytecode needs them.
    pub pool: Option<(u16, Vec<u8>)>,
}

pub struct LoadedMember {
    pub modifiers: u16,
    pub name: String,
    pub descriptor: String,
    /// Empty unless it is a method whose code is wanted.
    pub bytecode: Vec<u8>,
}

impl LoadedClass {
    /// Good only for its [`ClassFile::fingerprints`], and of those not for the options or the whole of a method.
    pub fn into_class_file(self) -> Result<ClassFile> {
        let (count, bytes) = self.pool.unwrap_or((1, Vec::new()));
        let mut pool = parser::lone_pool(count, &bytes)?;
        pool.bootstraps = None;
        let code_name = pool.entries.iter().position(|it| matches!(it, Entry::Text { lossy, .. } if lossy == "Code"));
        let declaration = |LoadedMember { modifiers, name, descriptor, bytecode }| {
            let mut attributes = Vec::new();
            if !Vec::is_empty(&bytecode) {
                // JVMS 4.7.3: two limits, the code, and two empty tables.
                let bytes = [&[0; 4][..], &(bytecode.len() as u32).to_be_bytes(), &bytecode, &[0; 4]].concat();
                attributes.push(Attribute { name: code_name.ok_or_else(|| invalid("it has no code"))? as u16, bytes });
            }
            Ok(Declaration { flags: modifiers, name, descriptor, attributes })
        };
        Ok(ClassFile {
            java: crate::NEWEST_JAVA,
            flags: self.modifiers,
            name: self.name,
            superclass: self.superclass,
            interfaces: self.interfaces,
            fields: self.fields.into_iter().map(declaration).collect::<Result<_>>()?,
            methods: self.methods.into_iter().map(declaration).collect::<Result<_>>()?,
            pool,
            attributes: Vec::new(),
        })
    }
}

/// The texts of a constant pool, and the owner, name and descriptor of each member that it refers to, in its order.
pub fn texts_of_pool(count: u16, bytes: &[u8]) -> Result<Vec<String>> {
    let pool = parser::lone_pool(count, bytes)?;
    let mut texts = Vec::new();
    for (index, entry) in (0..=u16::MAX).zip(&pool.entries) {
        match *entry {
            Entry::Text { .. } => texts.push(index),
            Entry::Field { class, signature } | Entry::Method { class, signature } => {
                let (&Entry::Class(owner), &Entry::Signature { name, descriptor }) =
                    (pool.entry(class), pool.entry(signature))
                else {
                    return Err(invalid("a reference to a member is malformed"));
                };
                texts.extend([owner, name, descriptor]);
            }
            _ => {}
        }
    }
    texts.into_iter().map(|index| pool.text(index).map(str::to_owned)).collect()
}
