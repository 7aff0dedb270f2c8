//! The only user of `classfile-parser`. What it would refuse wrongly, or panic on, is dealt with before it runs.

mod bytecode;

pub(crate) use bytecode::instructions;

use crate::class::Attribute;
use crate::pool::{Entry, Pool};
use crate::reader::Reader;
use crate::{ClassFile, Declaration, Error, MAX_CLASS_BYTES, NEWEST_JAVA, Result, invalid};
use classfile_parser::attribute_info::{AttributeInfo, code_attribute_parser};
use classfile_parser::constant_info::ConstantInfo;
use std::borrow::Cow;

const MAGIC: [u8; 4] = [0xca, 0xfe, 0xba, 0xbe];
/// A class file's major version is its release of Java plus this.
const VERSION_BIAS: u32 = 44;

/// The constant tags (JVMS 4.4) that `classfile-parser` lacks, and those with the same layouts that it has.
const DYNAMIC: u8 = 17;
const MODULE: u8 = 19;
const PACKAGE: u8 = 20;
const INVOKE_DYNAMIC: u8 = 18;
const CLASS: u8 = 7;

pub(crate) fn class(bytes: &[u8]) -> Result<ClassFile> {
    if bytes.len() > MAX_CLASS_BYTES {
        return Err(Error::OverLimit(format!("a class file may have at most {} MiB", MAX_CLASS_BYTES >> 20)));
    }
    let mut reader = Reader(bytes.strip_prefix(&MAGIC).ok_or_else(|| invalid("it does not start with 0xCAFEBABE"))?);
    let java = read_version(&mut reader)?;
    let (retagged, tags) = retag_constants(bytes, reader)?;
    let (rest, class) = classfile_parser::class_parser(&retagged).map_err(|_| invalid("it is truncated"))?;
    if !rest.is_empty() {
        return Err(invalid("there are extra bytes at its end"));
    }

    let pool = pool(class.const_pool, tags);
    let declaration = |flags, name, descriptor: &str, attributes| {
        let (name, descriptor) = (pool.text(name)?.to_owned(), descriptor.to_owned());
        Ok(Declaration { flags, name, descriptor, attributes: own_attributes(attributes) })
    };
    let fields = class.fields.into_iter().map(|field| {
        let descriptor = pool.field_descriptor(field.descriptor_index)?;
        declaration(field.access_flags.bits(), field.name_index, descriptor, field.attributes)
    });
    let methods = class.methods.into_iter().map(|method| {
        let descriptor = pool.method_descriptor(method.descriptor_index)?;
        declaration(method.access_flags.bits(), method.name_index, descriptor, method.attributes)
    });
    Ok(ClassFile {
        java,
        flags: class.access_flags.bits(),
        name: pool.class(class.this_class)?.to_owned(),
        superclass: pool.optional_class(class.super_class)?.map(str::to_owned),
        interfaces: class
            .interfaces
            .iter()
            .map(|&index| pool.class(index).map(str::to_owned))
            .collect::<Result<_>>()?,
        fields: fields.collect::<Result<_>>()?,
        methods: methods.collect::<Result<_>>()?,
        attributes: own_attributes(class.attributes),
        pool,
    })
}

/// The parser takes only whole classes, so the pool is given an empty one.
pub(crate) fn lone_pool(count: u16, constants: &[u8]) -> Result<Pool> {
    let bytes = [&MAGIC[..], &[0; 4], &count.to_be_bytes(), constants, &[0; 14]].concat();
    let (retagged, tags) = retag_constants(&bytes, Reader(&bytes[MAGIC.len() + 4..]))?;
    let (_, class) = classfile_parser::class_parser(&retagged).map_err(|_| invalid("its pool is truncated"))?;
    Ok(pool(class.const_pool, tags))
}

fn pool(constants: Vec<ConstantInfo>, tags: Vec<u8>) -> Pool {
    let entries = constants.into_iter().zip(tags).map(|(constant, tag)| entry(constant, tag));
    Pool { entries: std::iter::once(Entry::Unusable).chain(entries).collect(), bootstraps: Some(Vec::new()) }
}

fn read_version(reader: &mut Reader) -> Result<u32> {
    let (_minor, major) = (reader.u16()?, u32::from(reader.u16()?));
    match major.saturating_sub(VERSION_BIAS) {
        0 => Err(invalid(format!("no release of Java has class file version {major}"))),
        java @ ..=NEWEST_JAVA => Ok(java),
        java => Err(Error::Unsupported(format!(
            "it was compiled for Java {java} (class file version {major}), but the newest supported is {NEWEST_JAVA}"
        ))),
    }
}

/// The class with only tags that the parser knows, and the true tag of each constant from 1 on.
fn retag_constants<'b>(bytes: &'b [u8], mut reader: Reader) -> Result<(Cow<'b, [u8]>, Vec<u8>)> {
    let count = usize::from(reader.u16()?).checked_sub(1).ok_or_else(|| invalid("it has no constant pool"))?;
    let (mut retagged, mut tags) = (Cow::Borrowed(bytes), Vec::with_capacity(count));
    while tags.len() < count {
        let offset = bytes.len() - reader.0.len();
        let tag = reader.u8()?;
        let length = match tag {
            1 => reader.u16()?.into(),
            CLASS | 8 | 16 | MODULE | PACKAGE => 2,
            15 => 3,
            3 | 4 | 9..=12 | DYNAMIC | INVOKE_DYNAMIC => 4,
            5 | 6 => 8,
            _ => return Err(invalid(format!("constant {} has the unknown tag {tag}", tags.len() + 1))),
        };
        reader.skip(length)?;
        tags.push(tag);
        match tag {
            // A long or a double takes two indices.
            5 | 6 => tags.push(tag),
            DYNAMIC => retagged.to_mut()[offset] = INVOKE_DYNAMIC,
            MODULE | PACKAGE => retagged.to_mut()[offset] = CLASS,
            _ => {}
        }
    }
    Ok((retagged, tags))
}

fn entry(constant: ConstantInfo, tag: u8) -> Entry {
    use ConstantInfo as C;
    match constant {
        C::Utf8(c) => Entry::Text { lossy: c.utf8_string, bytes: c.bytes },
        C::Integer(c) => Entry::Int(c.value),
        C::Long(c) => Entry::Long(c.value),
        C::Float(c) => Entry::Float(c.value.to_bits()),
        C::Double(c) => Entry::Double(c.value.to_bits()),
        C::Class(c) if tag == CLASS => Entry::Class(c.name_index),
        C::String(c) => Entry::String(c.string_index),
        C::FieldRef(c) => Entry::Field { class: c.class_index, signature: c.name_and_type_index },
        C::MethodRef(c) => Entry::Method { class: c.class_index, signature: c.name_and_type_index },
        C::InterfaceMethodRef(c) => Entry::Method { class: c.class_index, signature: c.name_and_type_index },
        C::NameAndType(c) => Entry::Signature { name: c.name_index, descriptor: c.descriptor_index },
        C::MethodHandle(c) => Entry::MethodHandle { kind: c.reference_kind, member: c.reference_index },
        C::MethodType(c) => Entry::MethodType(c.descriptor_index),
        C::InvokeDynamic(c) if tag == DYNAMIC => {
            Entry::DynamicConstant { bootstrap: c.bootstrap_method_attr_index, signature: c.name_and_type_index }
        }
        C::InvokeDynamic(c) => {
            Entry::CallSite { bootstrap: c.bootstrap_method_attr_index, signature: c.name_and_type_index }
        }
        C::Class(_) | C::Unusable => Entry::Unusable,
    }
}

fn own_attributes(attributes: Vec<AttributeInfo>) -> Vec<Attribute> {
    attributes.into_iter().map(|each| Attribute { name: each.attribute_name_index, bytes: each.info }).collect()
}

pub(crate) struct RawCode {
    pub max_locals: u16,
    pub bytecode: Vec<u8>,
    /// The start, the end, the target and the class.
    pub handlers: Vec<[u16; 4]>,
    pub attributes: Vec<Attribute>,
}

pub(crate) fn code(bytes: &[u8]) -> Result<RawCode> {
    let (_, code) = code_attribute_parser(bytes).map_err(|_| invalid("the code is truncated"))?;
    if !(1..=usize::from(u16::MAX)).contains(&code.code.len()) {
        return Err(invalid(format!("the code is {} bytes long", code.code.len())));
    }
    Ok(RawCode {
        max_locals: code.max_locals,
        bytecode: code.code,
        handlers: code.exception_table.iter().map(|e| [e.start_pc, e.end_pc, e.handler_pc, e.catch_type]).collect(),
        attributes: own_attributes(code.attributes),
    })
}
