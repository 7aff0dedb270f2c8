//! Gives back what a device holds but does not use. A thread of the caller's does this, never a launch's.

use super::{Device, RunningKernel};
use crate::{Result, lock};
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::Duration;

const LOOKS_FOR_A_GAP: usize = 20;
const LOOK: Duration = Duration::from_millis(1);

impl Device {
    /// Must come before each kernel that may run for long.
    pub fn start_kernel(&self) -> RunningKernel {
        self.is_used.store(true, Relaxed);
        self.traffic.start_kernel()
    }

    /// Whether it has been used since the last call, or its card is running a kernel.
    pub fn was_busy(&self) -> bool {
        self.is_used.swap(false, Relaxed) || self.traffic.has_kernels()
    }

    /// Frees the idle blocks that are not likely to be needed, or `all` that idles. On a GPU it does only as much as
    /// it finds gaps between the kernels for. Returns whether it is done.
    pub fn trim(&self, all: bool) -> Result<bool> {
        let is_settled = lock(&self.is_settled);
        if *is_settled {
            return Ok(true);
        }
        let mut stacks = Ok(());
        let give_up_lanes_and_stacks = || {
            let lanes = std::mem::take(&mut *lock(&self.idle_lanes));
            stacks = lanes.into_iter().try_for_each(|lane| lane.retire(self)).and(self.backend.release_stacks());
        };
        if all && !self.in_a_gap(give_up_lanes_and_stacks) {
            return Ok(false);
        }
        for pool in [&self.device_memory, &self.staging_memory] {
            while pool.has_surplus() || all && pool.idle_bytes() > 0 {
                if !self.in_a_gap(|| _ = pool.release_oldest()) {
                    return Ok(false);
                }
            }
        }
        if all {
            // SAFETY: the call has no precondition. Without it, the C library keeps freed blocks of up to 32 MiB.
            unsafe { libc::malloc_trim(0) };
        }
        stacks.map(|()| true)
    }

    fn in_a_gap(&self, mut chore: impl FnMut()) -> bool {
        if !self.frees_wait {
            chore();
            return true;
        }
        (0..LOOKS_FOR_A_GAP).any(|_| {
            let is_done = self.traffic.between_kernels(&mut chore);
            if !is_done {
                thread::sleep(LOOK);
            }
            is_done
        })
    }
}
