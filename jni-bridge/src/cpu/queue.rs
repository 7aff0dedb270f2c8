//! The processor's queue. Only a kernel runs in the background; all else waits for it and is then done at once.

use super::compare;
use super::job::Job;
use crate::backend::{Code, Columns, Comparison, Direction, Launch, Queue, Signals, foreign_program};
use crate::pages::{ends_in_memory, whole_pages};
use crate::{Result, schedules};
use rayon::ThreadPool;
use rayon::prelude::*;
use std::ptr;
use std::sync::Arc;
use std::time::Duration;

/// A transfer's chunks are no larger, and are already spread over threads.
const COPY_BYTES_A_THREAD: usize = 4 << 20;

/// Of the GPU whose choice of schedules the tests follow.
const IMITATED_PROCESSORS: u32 = 16;

pub struct CpuQueue {
    kernel_threads: Arc<ThreadPool>,
    transfer_threads: Arc<ThreadPool>,
    job: Option<Arc<Job>>,
    kernel_time: Duration,
}

impl CpuQueue {
    pub fn new(kernel_threads: Arc<ThreadPool>, transfer_threads: Arc<ThreadPool>) -> Self {
        Self { kernel_threads, transfer_threads, job: None, kernel_time: Duration::ZERO }
    }

    /// The work takes an offset and a length.
    fn in_parts(&self, bytes: usize, work: impl Fn(usize, usize) + Send + Sync) {
        let part = |at: usize| work(at, COPY_BYTES_A_THREAD.min(bytes - at));
        if bytes <= COPY_BYTES_A_THREAD {
            part(0);
        } else {
            self.transfer_threads.install(|| (0..bytes).into_par_iter().step_by(COPY_BYTES_A_THREAD).for_each(part));
        }
    }
}

impl Queue for CpuQueue {
    unsafe fn zero(&mut self, address: u64, bytes: usize) -> Result<()> {
        self.finish()?;
        let (start, end) = (address as usize, address as usize + bytes);
        // Most of a new heap is never used, and dropped pages cost nothing until they are. Those in use would fault.
        let dropped = whole_pages(start, bytes).filter(|pages| {
            // SAFETY: the pages are private and anonymous, so they read as zeros afterwards.
            !ends_in_memory(pages)
                && unsafe { libc::madvise(pages.start as *mut _, pages.len(), libc::MADV_DONTNEED) == 0 }
        });
        let dropped = dropped.unwrap_or(end..end);
        for part in [start..dropped.start, dropped.end..end] {
            // SAFETY: both parts lie in the caller's range.
            self.in_parts(part.len(), |at, length| unsafe {
                ptr::write_bytes((part.start + at) as *mut u8, 0, length)
            });
        }
        Ok(())
    }

    unsafe fn copy(&mut self, _: Direction, target: u64, source: u64, bytes: usize) -> Result<()> {
        self.finish()?;
        // SAFETY: each part lies in the caller's ranges, which do not overlap.
        self.in_parts(bytes, |at, length| unsafe {
            ptr::copy_nonoverlapping((source as *const u8).add(at), (target as *mut u8).add(at), length);
        });
        Ok(())
    }

    unsafe fn compare(&mut self, comparison: &Comparison) -> Result<()> {
        self.finish()?;
        // SAFETY: the caller's promise.
        unsafe { compare::run(comparison, &self.transfer_threads) };
        Ok(())
    }

    unsafe fn move_columns(&mut self, columns: &Columns) -> Result<()> {
        self.finish()?;
        // SAFETY: the caller's promise.
        unsafe { super::columns::run(columns, &self.transfer_threads) };
        Ok(())
    }

    unsafe fn launch(&mut self, launch: &Launch, words: &[u64], signals: Signals) -> Result<()> {
        self.finish()?;
        let Code::Cpu(code, scheduled) = &launch.program.code else { return Err(foreign_program()) };
        let chosen = schedules::choose(scheduled.iter().map(|each| &each.0), launch, IMITATED_PROCESSORS);
        let (code, grid) = chosen.map_or((code, launch.grid), |(place, grid)| (&scheduled[place].1, Some(grid)));
        // SAFETY: the caller's promise.
        self.job = Some(unsafe { Job::start(code.clone(), launch, grid, words, signals, &self.kernel_threads) });
        Ok(())
    }

    fn wait(&mut self, limit: Duration) -> Result<bool> {
        let Some(job) = &self.job else { return Ok(true) };
        let Some(outcome) = job.wait(limit) else { return Ok(false) };
        self.job = None;
        self.kernel_time = outcome?;
        Ok(true)
    }

    fn withdraw(&mut self) {
        if let Some(job) = &self.job {
            job.close();
        }
    }

    fn kernel_time(&mut self) -> Result<Duration> {
        Ok(self.kernel_time)
    }
}
