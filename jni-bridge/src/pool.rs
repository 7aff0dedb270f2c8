//! Keeps freed blocks for the next launch: a GPU's driver takes long to allocate, and waits for every kernel to free.
//! So no lock is held while memory is freed.

mod blocks;

use crate::backend::{ALIGNMENT, Backend, Memory};
use crate::{Error, Result, lock};
use blocks::{Block, Blocks};
use std::sync::{Arc, Mutex};
use std::time::Instant;

pub struct Pool {
    backend: Arc<dyn Backend>,
    memory: Memory,
    blocks: Mutex<Blocks>,
}

impl Pool {
    pub fn new(backend: Arc<dyn Backend>, memory: Memory) -> Self {
        Self { backend, memory, blocks: Mutex::new(Blocks::new(Instant::now())) }
    }

    /// Calls `make_room` before it fails for lack of memory.
    pub fn allocate(&self, bytes: usize, make_room: impl FnOnce() -> Result<()>) -> Result<u64> {
        if bytes > 1 << 48 {
            return Err(Error::OutOfMemory(format!("{bytes} bytes")));
        }
        let least = bytes.max(1).next_multiple_of(ALIGNMENT);
        // Up to an eighth more, so that a block serves similar requests.
        let rounded = least.next_multiple_of((least.next_power_of_two() / 16).max(ALIGNMENT));
        if let Some(address) = lock(&self.blocks).reuse(least, rounded) {
            return Ok(address);
        }
        let (address, bytes) = match self.backend.allocate(self.memory, rounded) {
            Err(Error::OutOfMemory(_)) => {
                make_room()?;
                (self.backend.allocate(self.memory, least)?, least)
            }
            outcome => (outcome?, rounded),
        };
        lock(&self.blocks).add_taken(Block { bytes, address });
        Ok(address)
    }

    /// # Safety
    /// Nothing uses the block any more.
    pub unsafe fn free(&self, address: u64) -> Result<()> {
        let was_taken = lock(&self.blocks).give_back(address, Instant::now());
        was_taken.then_some(()).ok_or_else(|| Error::Misuse(format!("{address:#x} is not an allocated block")))
    }

    pub fn idle_bytes(&self) -> usize {
        lock(&self.blocks).idle_bytes()
    }

    /// Whether more idles than recent launches needed, or a block has idled for long.
    pub fn has_surplus(&self) -> bool {
        lock(&self.blocks).has_surplus(Instant::now())
    }

    /// Returns whether any block was idle.
    pub fn release_oldest(&self) -> bool {
        let oldest = lock(&self.blocks).remove_oldest();
        // SAFETY: the block came from this backend with this size, and was given back.
        oldest.map(|block| unsafe { self.backend.free(self.memory, block.address, block.bytes) }).is_some()
    }

    pub fn release_idle(&self) {
        while self.release_oldest() {}
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.release_idle();
        for Block { bytes, address } in lock(&self.blocks).remove_taken() {
            // SAFETY: every stream keeps its device, and so this pool, until its work is done.
            unsafe { self.backend.free(self.memory, address, bytes) };
        }
    }
}
