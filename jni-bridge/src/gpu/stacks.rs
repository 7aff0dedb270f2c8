//! The stack size for recursive kernels, whose need the driver cannot work out.
//!
//! It is one setting for the whole context, and the driver reserves it for every thread that can be resident. Changing
//! it waits for all kernels and is slow, so it only grows, until the device is idle or closes. Other libraries share the
//! context, so it goes back no further than it was found, and not at all once one of them has set it.

use super::driver::{Card, Context, cuda};
use crate::{Result, lock};
use cudarc::driver::sys::CUlimit::CU_LIMIT_STACK_SIZE;
use std::sync::{Arc, Mutex};

const GRANULE_BYTES: usize = 1024;
/// Half of the hardware's limit, which leaves room for the entry's frame.
const MAX_BYTES: usize = 256 << 10;

/// Held from setting a size until the kernel is queued. Devices on the same card share the setting.
static RAISED: Mutex<Vec<(Card, Raise)>> = Mutex::new(Vec::new());

#[derive(Clone, Copy)]
struct Raise {
    from: usize,
    to: usize,
}

impl Raise {
    /// The size that the context would have without this library, given the one that it has.
    fn foreign_size(earlier: Option<Raise>, current: usize) -> usize {
        earlier.filter(|raise| raise.to == current).map_or(current, |raise| raise.from)
    }
}

pub struct Stacks {
    context: Arc<Context>,
    resident_threads: usize,
}

impl Stacks {
    pub fn new(context: Arc<Context>, resident_threads: u32) -> Self {
        Self { context, resident_threads: resident_threads as usize }
    }

    /// Stacks may take half of what is free, with what they have already.
    pub fn affordable(&self, free_bytes: usize) -> Result<u32> {
        let current = self.context.run(size)?;
        let affordable = ((free_bytes / self.resident_threads + current) / 2).clamp(GRANULE_BYTES, MAX_BYTES);
        Ok((affordable / GRANULE_BYTES * GRANULE_BYTES) as u32)
    }

    /// Queues a kernel with at least this stack. The context is current.
    pub fn launch_with(&self, bytes: usize, launch: impl FnOnce() -> Result<()>) -> Result<()> {
        let mut raised = lock(&RAISED);
        let current = size()?;
        if current < bytes {
            set_size(bytes)?;
            let from = Raise::foreign_size(self.take_raise(&mut raised), current);
            // The driver may round it.
            raised.push((self.context.card, Raise { from, to: size()? }));
        }
        launch()
    }

    pub fn release(&self) -> Result<()> {
        let mut raised = lock(&RAISED);
        let Some(raise) = self.take_raise(&mut raised) else { return Ok(()) };
        self.context.run(|| {
            let current = size()?;
            let foreign = Raise::foreign_size(Some(raise), current);
            if foreign < current { set_size(foreign) } else { Ok(()) }
        })
    }

    fn take_raise(&self, raised: &mut Vec<(Card, Raise)>) -> Option<Raise> {
        let place = raised.iter().position(|&(card, _)| card == self.context.card)?;
        Some(raised.swap_remove(place).1)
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

#[cfg(test)]
mod tests {
    use super::Raise;

    #[test]
    fn the_size_goes_back_only_to_what_others_had_set() {
        let raise = Some(Raise { from: 4096, to: 32_768 });
        assert_eq!(Raise::foreign_size(raise, 32_768), 4096);
        assert_eq!(Raise::foreign_size(raise, 65_536), 65_536);
        assert_eq!(Raise::foreign_size(raise, 16_384), 16_384);
        assert_eq!(Raise::foreign_size(None, 2048), 2048);
    }
}
