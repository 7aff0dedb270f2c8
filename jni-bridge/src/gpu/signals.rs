//! Pinned memory for each queue's `abi::SIGNAL_` words, which the card reads and writes over the bus.

use super::driver::{Context, cuda};
use crate::pages::PAGE_BYTES;
use crate::{Result, lock};
use kernel_image::abi::SIGNAL_BYTES;
use std::ptr;
use std::sync::{Arc, Mutex};

/// Pinning is slow, and unpinning waits for kernels, so whole pages are shared out and stay until the device closes.
pub struct SignalPages {
    context: Arc<Context>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    pages: Vec<u64>,
    idle: Vec<u64>,
}

impl SignalPages {
    pub fn new(context: Arc<Context>) -> Self {
        Self { context, state: Mutex::default() }
    }

    /// The context is current.
    pub fn take(&self) -> Result<u64> {
        if let Some(address) = lock(&self.state).idle.pop() {
            return Ok(address);
        }
        let mut page = ptr::null_mut();
        // SAFETY: the pointer is to a local, and then to the new page. With unified addressing, the card can use it too.
        unsafe {
            cuda!(cuMemHostAlloc(&mut page, PAGE_BYTES, 0))?;
            page.write_bytes(0, PAGE_BYTES);
        }
        let (page, mut state) = (page as u64, lock(&self.state));
        state.pages.push(page);
        state.idle.extend((page..page + PAGE_BYTES as u64).step_by(SIGNAL_BYTES as usize).skip(1));
        Ok(page)
    }

    /// No kernel may still use it.
    pub fn give_back(&self, address: u64) {
        lock(&self.state).idle.push(address);
    }
}

impl Drop for SignalPages {
    fn drop(&mut self) {
        for &page in &lock(&self.state).pages {
            // SAFETY: each queue holds a reference to `self`, so none is left to use the page.
            self.context.clean_up(|| unsafe { cuda!(cuMemFreeHost(page as *mut _)) });
        }
    }
}
