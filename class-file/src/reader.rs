//! Big-endian numbers from a byte slice, for the structures that `classfile-parser` leaves undecoded.

use crate::{Result, invalid};

pub(crate) struct Reader<'b>(pub &'b [u8]);

impl Reader<'_> {
    fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (first, rest) = self.0.split_first_chunk().ok_or_else(|| invalid("it is truncated"))?;
        self.0 = rest;
        Ok(*first)
    }

    pub fn skip(&mut self, length: usize) -> Result<()> {
        self.0 = self.0.get(length..).ok_or_else(|| invalid("it is truncated"))?;
        Ok(())
    }

    pub fn u8(&mut self) -> Result<u8> {
        self.array().map(u8::from_be_bytes)
    }

    pub fn u16(&mut self) -> Result<u16> {
        self.array().map(u16::from_be_bytes)
    }

    pub fn i32(&mut self) -> Result<i32> {
        self.array().map(i32::from_be_bytes)
    }

    /// A 16-bit count, and as many items.
    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..self.u16()?).map(|_| item(self)).collect()
    }
}
