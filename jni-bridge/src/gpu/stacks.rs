//! The stack size for recursive kernels, whose need the driver cannot work out.
//!
//! It is one setting for the whole context, and the driver reserves it for every thread that can be resident. Changing
//! it waits for all kernels and is slow, so it only grows, until memory runs out or the device closes.

use super::driver::{Context, cuda};
use crate::{Result, lock};
use cudarc::driver::sys::CUlimit::CU_LIMIT_STACK_SIZE;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

const DEFAULT_BYTES: usize = 1024;
/// Half of the hardware's limit, which leaves room for the entry's frame.
const MAX_BYTES: usize = 256 << 10;

/// Held from setting the size until the kernel is queued. Devices on the same card share the setting.
static SETTING: Mutex<()> = Mutex::new(());

pub struct Stacks {
    context: Arc<Context>,
    resident_threads: usize,
    has_grown: AtomicBool,
}

impl Stacks {
    pub fn new(context: Arc<Context>, resident_threads: u32) -> Self {
        Self { context, resident_threads: resident_threads as usize, has_grown: false.into() }
    }

    /// Stacks may take half of what is free, with what they have already.
    pub fn affordable(&self, free_bytes: usize) -> Result<u32> {
        let current = self.context.run(size)?;
        let affordable = ((free_bytes / self.resident_threads + current) / 2).clamp(DEFAULT_BYTES, MAX_BYTES);
        Ok((affordable / DEFAULT_BYTES * DEFAULT_BYTES) as u32)
    }

    /// Queues a kernel with at least this stack. The context is current.
    pub fn launch_with(&self, bytes: usize, launch: impl FnOnce() -> Result<()>) -> Result<()> {
        let _setting = lock(&SETTING);
        if size()? < bytes {
            set_size(bytes)?;
            self.has_grown.store(true, Ordering::Relaxed);
        }
        launch()
    }

    pub fn release(&self) -> Result<()> {
        if !self.has_grown.swap(false, Ordering::Relaxed) {
            return Ok(());
        }
        let _setting = lock(&SETTING);
        self.context.run(|| set_size(DEFAULT_BYTES))
    }
}

impl Drop for Stacks {
    fn drop(&mut self) {
        self.context.clean_up(|| self.release());
    }
}

fn size() -> Result<usize> {
    let mut bytes = 0;
    // SAFETY: the pointer is to a local.
    unsafe { cuda!(cuCtxGetLimit(&mut bytes, CU_LIMIT_STACK_SIZE))? };
    Ok(bytes)
}

fn set_size(bytes: usize) -> Result<()> {
    // SAFETY: the driver lets queued kernels finish with the stacks that they have.
    unsafe { cuda!(cuCtxSetLimit(CU_LIMIT_STACK_SIZE, bytes)) }
}
