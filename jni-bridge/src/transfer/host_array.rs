//! The host's end of a transfer.

use super::{masked, uncached};
use crate::Result;
use std::marker::PhantomData;
use std::ptr;

/// An array of fewer than 2^31 elements, whose separate parts several threads may read or write at once.
pub trait HostArray: Sync {
    /// 1, 2, 4 or 8.
    fn element_bytes(&self) -> usize;

    fn length(&self) -> usize;

    /// Fills `elements` from index `first` on.
    fn read(&self, first: usize, elements: &mut [u8]) -> Result<()>;

    /// Stores `elements` from index `first` on. With a mask it touches only those whose bit is set.
    fn write(&self, first: usize, elements: &[u8], mask: Option<&[u32]>) -> Result<()>;
}

/// An array that does not move.
pub struct RawArray<'a> {
    address: usize,
    element_bytes: usize,
    length: usize,
    memory: PhantomData<&'a mut [u8]>,
}

impl<'a> RawArray<'a> {
    pub fn new(bytes: &'a mut [u8], element_bytes: usize) -> Self {
        // SAFETY: the slice is borrowed for as long.
        unsafe { Self::from_raw(bytes.as_mut_ptr(), element_bytes, bytes.len() / element_bytes) }
    }

    /// # Safety
    /// The elements may be read and written for the result's lifetime.
    pub unsafe fn from_raw(elements: *mut u8, element_bytes: usize, length: usize) -> Self {
        assert!(matches!(element_bytes, 1 | 2 | 4 | 8) && length <= i32::MAX as usize);
        Self { address: elements as usize, element_bytes, length, memory: PhantomData }
    }

    fn range(&self, first: usize, bytes: usize) -> *mut u8 {
        let offset = first * self.element_bytes;
        assert!(offset + bytes <= self.length * self.element_bytes);
        (self.address + offset) as *mut u8
    }
}

impl HostArray for RawArray<'_> {
    fn element_bytes(&self) -> usize {
        self.element_bytes
    }

    fn length(&self) -> usize {
        self.length
    }

    fn read(&self, first: usize, elements: &mut [u8]) -> Result<()> {
        // SAFETY: the range is checked, and the buffer is not the array.
        unsafe { ptr::copy_nonoverlapping(self.range(first, elements.len()), elements.as_mut_ptr(), elements.len()) };
        Ok(())
    }

    fn write(&self, first: usize, elements: &[u8], mask: Option<&[u32]>) -> Result<()> {
        let target = self.range(first, elements.len());
        // SAFETY: the range is checked, and the buffer is not the array.
        unsafe {
            match mask {
                Some(mask) => masked::store(target, elements, self.element_bytes, mask),
                None => uncached::copy(elements.as_ptr(), target, elements.len()),
            }
        }
        Ok(())
    }
}
