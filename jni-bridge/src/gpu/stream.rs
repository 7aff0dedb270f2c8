//! The driver's streams and events. All methods need the context to be current.

use super::driver::{Context, check, cuda};
use crate::Result;
use cudarc::driver::sys::{self, CUevent, CUevent_flags, CUresult, CUstream, CUstream_flags};
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{ptr, thread};

/// Offering the core to other threads takes a system call, which matters only to kernels shorter than this.
const HOLD_TIME: Duration = Duration::from_micros(100);
/// A sleep lasts some 60 microseconds longer than asked, which matters only to kernels shorter than this.
const SPIN_TIME: Duration = Duration::from_millis(3);
const MAX_SLEEP: Duration = Duration::from_micros(500);

pub struct CudaStream {
    pub handle: CUstream,
    context: Arc<Context>,
}

// SAFETY: the driver's handles may be used from any thread.
unsafe impl Send for CudaStream {}
// SAFETY: and by several at once.
unsafe impl Sync for CudaStream {}

impl CudaStream {
    pub fn new(context: &Arc<Context>) -> Result<Self> {
        let mut handle = ptr::null_mut();
        // It must not wait for other libraries' work on the default stream.
        let flags = CUstream_flags::CU_STREAM_NON_BLOCKING as u32;
        // SAFETY: the pointer is to a local.
        unsafe { cuda!(cuStreamCreate(&mut handle, flags))? };
        Ok(Self { handle, context: context.clone() })
    }

    pub fn finish(&self) -> Result<()> {
        // SAFETY: the stream exists.
        unsafe { cuda!(cuStreamSynchronize(self.handle)) }
    }

    /// The driver has no wait with a limit, so this polls, less often the longer the work has been going on.
    pub fn wait(&self, limit: Duration, busy_since: Instant) -> Result<bool> {
        let start = Instant::now();
        loop {
            // SAFETY: the stream exists.
            match unsafe { sys::cuStreamQuery(self.handle) } {
                CUresult::CUDA_ERROR_NOT_READY => {}
                status => return check("cuStreamQuery", status).map(|()| true),
            }
            if start.elapsed() >= limit {
                return Ok(false);
            }
            match busy_since.elapsed() {
                busy if busy < HOLD_TIME => std::hint::spin_loop(),
                busy if busy < SPIN_TIME => thread::yield_now(),
                busy => thread::sleep((busy / 256).min(MAX_SLEEP)),
            }
        }
    }

    pub fn record(&self, event: &Event) -> Result<()> {
        // SAFETY: both exist.
        unsafe { cuda!(cuEventRecord(event.handle, self.handle)) }
    }
}

impl Drop for CudaStream {
    fn drop(&mut self) {
        // SAFETY: the stream exists, and is not used again.
        self.context.clean_up(|| unsafe { cuda!(cuStreamDestroy_v2(self.handle)) });
    }
}

pub struct Event {
    handle: CUevent,
    context: Arc<Context>,
}

// SAFETY: the driver's handles may be used from any thread.
unsafe impl Send for Event {}

impl Event {
    pub fn new(context: &Arc<Context>) -> Result<Self> {
        Self::with_flags(context, CUevent_flags::CU_EVENT_DEFAULT)
    }

    pub fn untimed(context: &Arc<Context>) -> Result<Self> {
        Self::with_flags(context, CUevent_flags::CU_EVENT_DISABLE_TIMING)
    }

    fn with_flags(context: &Arc<Context>, flags: CUevent_flags) -> Result<Self> {
        let mut handle = ptr::null_mut();
        // SAFETY: the pointer is to a local.
        unsafe { cuda!(cuEventCreate(&mut handle, flags as u32))? };
        Ok(Self { handle, context: context.clone() })
    }

    pub fn finish(&self) -> Result<()> {
        // SAFETY: the event exists.
        unsafe { cuda!(cuEventSynchronize(self.handle)) }
    }

    pub fn time_since(&self, earlier: &Self) -> Result<Duration> {
        let mut milliseconds = 0.0;
        // SAFETY: both exist, and the pointer is to a local.
        unsafe { cuda!(cuEventElapsedTime(&mut milliseconds, earlier.handle, self.handle))? };
        Ok(Duration::from_nanos((f64::from(milliseconds) * 1e6) as u64))
    }
}

impl Drop for Event {
    fn drop(&mut self) {
        // SAFETY: the event exists, and is not used again.
        self.context.clean_up(|| unsafe { cuda!(cuEventDestroy_v2(self.handle)) });
    }
}
