//! Keeps freed blocks for the next launch: a GPU's driver takes long to allocate, and waits for every kernel to free.

use crate::backend::{ALIGNMENT, Backend, Memory};
use crate::{Error, Result, lock};
use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex};

pub struct Pool {
    backend: Arc<dyn Backend>,
    memory: Memory,
    max_idle_bytes: usize,
    blocks: Mutex<Blocks>,
}

#[derive(Default)]
struct Blocks {
    /// Sizes by address.
    taken: HashMap<u64, usize>,
    /// Sizes and addresses.
    idle: BTreeSet<(usize, u64)>,
    idle_bytes: usize,
}

impl Pool {
    pub fn new(backend: Arc<dyn Backend>, memory: Memory, max_idle_bytes: usize) -> Self {
        Self { backend, memory, max_idle_bytes, blocks: Mutex::default() }
    }

    pub fn allocate(&self, bytes: usize) -> Result<u64> {
        if bytes > 1 << 48 {
            return Err(Error::OutOfMemory(format!("{bytes} bytes")));
        }
        let least = bytes.max(1).next_multiple_of(ALIGNMENT);
        // Up to an eighth more, so that a block serves similar requests.
        let rounded = least.next_multiple_of((least.next_power_of_two() / 16).max(ALIGNMENT));
        if let Some(address) = self.reuse(least, rounded) {
            return Ok(address);
        }
        let (address, bytes) = match self.backend.allocate(self.memory, rounded) {
            Err(Error::OutOfMemory(_)) => {
                self.release_idle();
                self.backend.release_stacks()?;
                (self.backend.allocate(self.memory, least)?, least)
            }
            outcome => (outcome?, rounded),
        };
        lock(&self.blocks).taken.insert(address, bytes);
        Ok(address)
    }

    /// # Safety
    /// Nothing uses the block any more.
    pub unsafe fn free(&self, address: u64) -> Result<()> {
        let mut blocks = lock(&self.blocks);
        let bytes = blocks.taken.remove(&address);
        let bytes = bytes.ok_or_else(|| Error::Misuse(format!("{address:#x} is not an allocated block")))?;
        blocks.idle.insert((bytes, address));
        blocks.idle_bytes += bytes;
        let too_much = blocks.idle_bytes > self.max_idle_bytes;
        drop(blocks);
        if too_much {
            self.release_idle();
        }
        Ok(())
    }

    pub fn idle_bytes(&self) -> usize {
        lock(&self.blocks).idle_bytes
    }

    pub fn release_idle(&self) {
        let mut blocks = lock(&self.blocks);
        let idle = std::mem::take(&mut blocks.idle);
        blocks.idle_bytes = 0;
        drop(blocks);
        for (bytes, address) in idle {
            // SAFETY: the block came from this backend with this size, and was given back.
            unsafe { self.backend.free(self.memory, address, bytes) };
        }
    }

    fn reuse(&self, least: usize, most: usize) -> Option<u64> {
        let mut blocks = lock(&self.blocks);
        let (bytes, address) = *blocks.idle.range((least, 0)..=(most, u64::MAX)).next()?;
        blocks.idle.remove(&(bytes, address));
        blocks.idle_bytes -= bytes;
        blocks.taken.insert(address, bytes);
        Some(address)
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.release_idle();
        for (address, bytes) in lock(&self.blocks).taken.drain() {
            // SAFETY: every stream keeps its device, and so this pool, until its work is done.
            unsafe { self.backend.free(self.memory, address, bytes) };
        }
    }
}
