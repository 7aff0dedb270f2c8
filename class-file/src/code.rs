//! A method's code (JVMS 4.7.3), addressed by instruction instead of by byte.

use crate::pool::{Budget, Pool};
use crate::reader::Reader;
use crate::{Instruction, Result, invalid, parser};

#[derive(Debug)]
pub struct Code<'c> {
    pub max_locals: u16,
    /// Never empty.
    pub instructions: Vec<Instruction<'c>>,
    /// The source line of each instruction.
    pub lines: Vec<Option<u16>>,
    /// In the order in which they are tried.
    pub handlers: Vec<Handler<'c>>,
}

#[derive(Debug)]
pub struct Handler<'c> {
    /// Never empty.
    pub range: std::ops::Range<usize>,
    pub target: usize,
    /// None for a `finally`.
    pub class: Option<&'c str>,
}

/// The offset of each instruction, and then the code's length.
pub(crate) struct Offsets(pub Vec<usize>);

impl Offsets {
    /// The instruction that starts at an offset.
    pub fn instruction(&self, offset: i64) -> Result<usize> {
        let index = self.boundary(offset)?;
        if index + 1 < self.0.len() { Ok(index) } else { Err(invalid("control leaves the code")) }
    }

    fn boundary(&self, offset: i64) -> Result<usize> {
        let index = usize::try_from(offset).ok().and_then(|offset| self.0.binary_search(&offset).ok());
        index.ok_or_else(|| invalid(format!("no instruction starts at offset {offset}")))
    }
}

impl<'c> Code<'c> {
    pub(crate) fn decode(bytes: &[u8], pool: &'c Pool) -> Result<Code<'c>> {
        let raw = parser::code(bytes)?;
        let (instructions, offsets) = parser::instructions(&raw.bytecode, pool, &mut Budget::new())?;

        let mut handlers = Vec::new();
        for [start, end, target, class] in raw.handlers {
            let range = offsets.boundary(start.into())?..offsets.boundary(end.into())?;
            if range.is_empty() {
                return Err(invalid("an exception handler covers no code"));
            }
            let target = offsets.instruction(target.into())?;
            handlers.push(Handler { range, target, class: pool.optional_class(class)? });
        }

        let mut line_starts = Vec::new();
        for mut reader in pool.attributes(&raw.attributes, "LineNumberTable") {
            line_starts.extend(reader.list(|reader: &mut Reader| Ok((usize::from(reader.u16()?), reader.u16()?)))?);
        }
        line_starts.sort_by_key(|&(start, _)| start);
        let lines = offsets.0[..instructions.len()].iter().map(|&offset| line_at(&line_starts, offset)).collect();

        Ok(Code { max_locals: raw.max_locals, instructions, lines, handlers })
    }
}

/// Where several lines start at one offset, HotSpot gives the first to that instruction and the last to those after.
fn line_at(starts: &[(usize, u16)], offset: usize) -> Option<u16> {
    let (earlier, later) = starts.split_at(starts.partition_point(|&(start, _)| start < offset));
    later.first().filter(|&&(start, _)| start == offset).or(earlier.last()).map(|&(_, line)| line)
}
