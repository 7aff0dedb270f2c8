//! Stores a zero in device memory while a kernel runs.
//!
//! A memset may be a kernel, which would wait for room on a full card, so this copies from pinned memory. The driver
//! also maps streams onto a few hardware queues, so a copy can be stuck behind the very kernel that it is to stop; and
//! it can overtake the upload of the launch block. Both are cured by trying again, on another stream each time.

use super::driver::{Context, cuda};
use super::stream::{CudaStream, Priority};
use crate::{Result, lock};
use std::ptr;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_millis(10);
/// More than there can be hardware queues.
const MAX_STREAMS: usize = 33;

pub struct Stopper {
    context: Arc<Context>,
    /// The address of a pinned word that holds 0.
    zero: u64,
    idle_streams: Mutex<Vec<CudaStream>>,
}

impl Stopper {
    /// Allocates all that the first attempt needs, since allocating may wait for kernels. The context is current.
    pub fn new(context: &Arc<Context>) -> Result<Self> {
        let idle_streams = Mutex::new(vec![CudaStream::new(context, Priority::Highest)?]);
        let mut zero = ptr::null_mut();
        // SAFETY: the pointer is to a local, and then to the new word.
        unsafe {
            cuda!(cuMemHostAlloc(&mut zero, 4, 0))?;
            zero.cast::<u32>().write(0);
        }
        Ok(Self { context: context.clone(), zero: zero as u64, idle_streams })
    }

    /// Zeroes the word until `victim` has no work left.
    ///
    /// # Safety
    /// The context is current, and the word stays allocated until this returns.
    pub unsafe fn stop(&self, victim: &CudaStream, word: u64) -> Result<()> {
        let mut streams = Vec::new();
        // SAFETY: the caller's promise.
        let outcome = unsafe { self.zero_until_idle(victim, word, &mut streams) };
        // A late copy would land in memory that has found another use.
        let drained = streams.iter().try_for_each(CudaStream::finish);
        lock(&self.idle_streams).append(&mut streams);
        outcome.and(drained)
    }

    unsafe fn zero_until_idle(&self, victim: &CudaStream, word: u64, streams: &mut Vec<CudaStream>) -> Result<()> {
        let start = Instant::now();
        let mut attempt = 0;
        while !victim.wait(if attempt == 0 { Duration::ZERO } else { PATIENCE }, start)? {
            if attempt < MAX_STREAMS {
                let idle = lock(&self.idle_streams).pop();
                streams.push(idle.map_or_else(|| CudaStream::new(&self.context, Priority::Highest), Ok)?);
            }
            let stream = &streams[attempt % MAX_STREAMS];
            if stream.wait(Duration::ZERO, start)? {
                // SAFETY: the caller's promise; the source is pinned and never changes.
                unsafe { cuda!(cuMemcpyHtoDAsync_v2(word, self.zero as *const _, 4, stream.handle))? };
                // Asking makes a driver that batches its work submit it.
                stream.wait(Duration::ZERO, start)?;
            }
            attempt += 1;
        }
        Ok(())
    }
}

impl Drop for Stopper {
    fn drop(&mut self) {
        // SAFETY: `stop` has waited for every copy from the word.
        self.context.clean_up(|| unsafe { cuda!(cuMemFreeHost(self.zero as *mut _)) });
    }
}
