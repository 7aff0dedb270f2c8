//! What the compiler and the run time take for granted of every GPU, and what only some cards have.

use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

pub use crate::abi::WARP_SIZE;

/// The most bytes that a thread moves with one instruction.
pub const WIDEST_ACCESS: u32 = 16;
pub const CACHE_LINE: u32 = 128;
/// The least that is fetched of a line.
pub const SECTOR_BYTES: u32 = 32;
/// Shared memory's banks repeat after so many bytes.
pub const BANK_BYTES: u32 = 128;

/// The cards that code is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cards {
    All,
    /// From sm_80 on, which copies to shared memory asynchronously.
    WithCopies,
    /// From sm_80 on. They take halves too.
    WithByteTensors,
    /// sm_90, whose tensor cores were seen to round as a chain of `fma` does.
    WithDoubleTensors,
}

impl Cards {
    pub fn have_tensor_cores(self) -> bool {
        matches!(self, Cards::WithByteTensors | Cards::WithDoubleTensors)
    }

    /// As compute capabilities, times ten.
    pub fn capabilities(self) -> RangeInclusive<u32> {
        match self {
            Cards::All => 75..=u32::MAX,
            Cards::WithCopies | Cards::WithByteTensors => 80..=u32::MAX,
            Cards::WithDoubleTensors => 90..=90,
        }
    }
}
