//! Annotations (JVMS 4.7.16).

use crate::pool::{Entry, Pool};
use crate::reader::Reader;
use crate::{Error, MAX_NESTING, Result, invalid};

#[derive(Clone, Debug, PartialEq)]
pub struct Annotation<'c> {
    pub class: &'c str,
    pub elements: Vec<(&'c str, AnnotationValue<'c>)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum AnnotationValue<'c> {
    /// Any integral value, or a boolean as 0 or 1.
    Integer(i64),
    Float(f64),
    String(&'c str),
    /// A field descriptor, or `V`.
    Class(&'c str),
    EnumConstant(&'c str),
    Annotation(Annotation<'c>),
    Array(Vec<AnnotationValue<'c>>),
}

pub(crate) fn read<'c>(reader: &mut Reader, pool: &'c Pool, depth: usize) -> Result<Annotation<'c>> {
    let descriptor = pool.field_descriptor(reader.u16()?)?;
    let class = descriptor.strip_prefix('L').and_then(|rest| rest.strip_suffix(';'));
    let class = class.ok_or_else(|| invalid("an annotation's type is not a class"))?;
    let elements = reader.list(|reader| Ok((pool.text(reader.u16()?)?, read_value(reader, pool, depth)?)))?;
    Ok(Annotation { class, elements })
}

fn read_value<'c>(reader: &mut Reader, pool: &'c Pool, depth: usize) -> Result<AnnotationValue<'c>> {
    if depth == MAX_NESTING {
        return Err(Error::OverLimit(format!("its annotations nest more than {MAX_NESTING} deep")));
    }
    Ok(match reader.u8()? {
        b'B' | b'C' | b'D' | b'F' | b'I' | b'J' | b'S' | b'Z' => match *pool.entry(reader.u16()?) {
            Entry::Int(value) => AnnotationValue::Integer(value.into()),
            Entry::Long(value) => AnnotationValue::Integer(value),
            Entry::Float(bits) => AnnotationValue::Float(f32::from_bits(bits).into()),
            Entry::Double(bits) => AnnotationValue::Float(f64::from_bits(bits)),
            _ => return Err(invalid("an annotation's number is not one")),
        },
        b's' => AnnotationValue::String(pool.text(reader.u16()?)?),
        b'c' => match reader.u16()? {
            index if pool.text(index)? == "V" => AnnotationValue::Class("V"),
            index => AnnotationValue::Class(pool.field_descriptor(index)?),
        },
        b'e' => {
            let _enum_type = reader.u16()?;
            AnnotationValue::EnumConstant(pool.text(reader.u16()?)?)
        }
        b'@' => AnnotationValue::Annotation(read(reader, pool, depth + 1)?),
        b'[' => AnnotationValue::Array(reader.list(|reader| read_value(reader, pool, depth + 1))?),
        tag => return Err(invalid(format!("an annotation has a value with the unknown tag {tag}"))),
    })
}
