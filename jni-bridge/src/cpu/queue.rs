//! The processor's queue. Only a kernel runs in the background; all else waits for it and is then done at once.

use super::compare;
use super::job::Job;
use crate::backend::{Code, Columns, Comparison, Direction, Launch, Program, Queue, Signals, foreign_program};
use crate::pages::{ends_in_memory, whole_pages};
use crate::{Grid, Result, schedules};
use rayon::ThreadPool;
use rayon::prelude::*;
use std::ptr;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// A transfer's chunks are no larger, and are already spread over threads.
const COPY_BYTES_A_THREAD: usize = 4 << 20;

/// Of the GPU whose choice of schedules the tests follow.
const IMITATED_PROCESSORS: u32 = 16;

pub struct CpuQueue {
    kernel_threads: Arc<ThreadPool>,
    transfer_threads: Arc<ThreadPool>,
    job: Option<Arc<Job>>,
    kernel_time: Duration,
    chain: Vec<Link>,
    /// The place of the chain's kernel that is to follow the job. A wait starts it.
    next_link: Option<(usize, Signals)>,
}

#[derive(Clone)]
struct Link {
    program: Arc<Program>,
    words: Arc<[u64]>,
    extent: [u32; 2],
    grid: Option<Grid>,
}

impl CpuQueue {
    pub fn new(kernel_threads: Arc<ThreadPool>, transfer_threads: Arc<ThreadPool>) -> Self {
        Self {
            kernel_threads,
            transfer_threads,
            job: None,
            kernel_time: Duration::ZERO,
            chain: Vec::new(),
            next_link: None,
        }
    }

    /// # Safety
    /// The promise made to `launch_chain`. No job is running.
    unsafe fn start_link(&mut self, place: usize, signals: Signals) -> Result<()> {
        let Some(Link { program, words, extent: [width, height], grid }) = self.chain.get(place).cloned() else {
            return Ok(());
        };
        let launch = Launch {
            program: &program,
            block: words[0],
            first: 0,
            width,
            height,
            grid,
            parameters: &words[words.len() - program.parameter_count..],
            stack_bytes: 0,
            timed: false,
            is_index_by_index: false,
        };
        // SAFETY: the caller's promise.
        unsafe { self.launch(&launch, &words, signals)? };
        self.next_link = Some((place + 1, signals));
        Ok(())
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
        let chosen = schedules::choose(scheduled.iter().map(|each| &each.0), launch, IMITATED_PROCESSORS, false);
        let (code, grid) = chosen.map_or((code, launch.grid), |(place, grid)| (&scheduled[place].1, Some(grid)));
        // SAFETY: the caller's promise.
        self.job = Some(unsafe { Job::start(code.clone(), launch, grid, words, signals, &self.kernel_threads) });
        Ok(())
    }

    fn link(&mut self, place: usize, launch: &Launch, words: &[u64]) -> Result<()> {
        let link =
            Link { program: launch.program.clone(), words: words.into(), extent: launch.extent(), grid: launch.grid };
        self.chain.splice(place..self.chain.len().min(place + 1), [link]);
        Ok(())
    }

    unsafe fn launch_chain(&mut self, signals: Signals) -> Result<()> {
        self.finish()?;
        // SAFETY: the caller's promise.
        unsafe { self.start_link(0, signals) }
    }

    fn drop_chain(&mut self) {
        self.chain.clear();
    }

    fn wait(&mut self, limit: Duration) -> Result<bool> {
        let start = Instant::now();
        while let Some(job) = &self.job {
            let Some(outcome) = job.wait(limit.saturating_sub(start.elapsed())) else { return Ok(false) };
            let next_link = self.next_link.take();
            self.job = None;
            self.kernel_time = outcome?;
            if let Some((place, signals)) = next_link {
                // SAFETY: only `launch_chain` sets that going.
                unsafe { self.start_link(place, signals)? };
            }
        }
        Ok(true)
    }

    fn withdraw(&mut self) {
        self.next_link = None;
        if let Some(job) = &self.job {
            job.close();
        }
    }

    fn kernel_time(&mut self) -> Result<Duration> {
        Ok(self.kernel_time)
    }
}
