//! One launch on the processor: its indices are cut into chunks, which the threads take in ascending order.

use super::LoadedObject;
use super::fiber::{self, Fibers};
use super::team::{self, Team};
use crate::backend::Signals;
use crate::{Grid, Launch, Result, lock, schedules};
use kernel_image::{Tile, abi};
use rayon::ThreadPool;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

/// Enough that uneven indices even out.
const CHUNKS_A_THREAD: u32 = 32;
const TILES_A_THREAD: u32 = 4;
/// Few enough that a stop is soon noticed.
const MAX_CHUNK_INDICES: u32 = 1 << 14;

pub struct Job {
    code: Arc<LoadedObject>,
    words: Vec<u64>,
    stop_word: u64,
    is_index_by_index: bool,
    signals: Signals,
    stack_bytes: usize,
    tiling: Tiling,
    /// Its chunks are its blocks, or all of them together.
    grid: Option<Grid>,
    /// Not so in a schedule for blocks, whose code itself looks whether it should stop.
    threads_are_indices: bool,
    next_chunk: AtomicU64,
    progress: Mutex<Progress>,
    ended: Condvar,
}

struct Progress {
    /// No further thread may join. The job has ended once this is set and none is working, so a job that is stopped
    /// does not wait for threads that are busy with another.
    closed: bool,
    working: usize,
    started: Option<Instant>,
    outcome: Result<Duration>,
}

impl Job {
    /// # Safety
    /// The words are what the code expects, and stay valid until `wait` has returned an outcome.
    pub unsafe fn start(
        code: Arc<LoadedObject>,
        launch: &Launch,
        grid: Option<Grid>,
        words: &[u64],
        signals: Signals,
        threads: &ThreadPool,
    ) -> Arc<Self> {
        let thread_count = threads.current_num_threads() as u32;
        let tile = schedules::for_launch(launch.program.cpu_tile, launch.program.row_length.as_ref(), launch);
        let job = Arc::new(Self {
            code,
            words: words.to_vec(),
            stop_word: launch.block + u64::from(abi::LAUNCH_STOP),
            is_index_by_index: launch.is_index_by_index,
            signals,
            stack_bytes: launch.stack_bytes as usize,
            tiling: Tiling::new(launch.origin(), launch.extent(), tile, thread_count),
            grid,
            threads_are_indices: launch.grid.is_some(),
            next_chunk: AtomicU64::new(0),
            progress: Mutex::new(Progress { closed: false, working: 0, started: None, outcome: Ok(Duration::ZERO) }),
            ended: Condvar::new(),
        });
        let useful_threads = match grid {
            Some(grid) if grid.cooperative => 1,
            Some(grid) => grid.block_count().min(team::limits(grid.block_size(), 0).concurrent_blocks),
            None => launch.extent().iter().product(),
        };
        for _ in 0..thread_count.min(useful_threads) {
            let job = job.clone();
            threads.spawn_fifo(move || job.join_in());
        }
        job
    }

    pub fn close(&self) {
        lock(&self.progress).closed = true;
    }

    /// Returns the kernel's time if it ends within the limit.
    pub fn wait(&self, limit: Duration) -> Option<Result<Duration>> {
        let running = |progress: &mut Progress| !progress.closed || progress.working > 0;
        let waited = self.ended.wait_timeout_while(lock(&self.progress), limit, running);
        let (mut progress, _) = waited.unwrap_or_else(PoisonError::into_inner);
        (!running(&mut progress)).then(|| std::mem::replace(&mut progress.outcome, Ok(Duration::ZERO)))
    }

    fn join_in(&self) {
        let mut progress = lock(&self.progress);
        if progress.closed {
            return;
        }
        progress.working += 1;
        let started = *progress.started.get_or_insert_with(Instant::now);
        drop(progress);

        self.signals.set(abi::SIGNAL_BEGUN, true);
        let outcome = self.run_chunks();

        let mut progress = lock(&self.progress);
        progress.closed = true;
        progress.working -= 1;
        if progress.outcome.is_ok() {
            progress.outcome = outcome.map(|()| started.elapsed());
        }
        if progress.working == 0 {
            drop(progress);
            self.ended.notify_one();
        }
    }

    /// Gives the launch's stop word, lowered as a kernel's thread would if the host asks for that.
    fn heed(&self, stop: &AtomicU32) -> u32 {
        if self.signals.is_set(abi::SIGNAL_STOP) {
            self.signals.set(abi::SIGNAL_OBEYED, true);
            stop.store(0, Ordering::Relaxed);
        }
        stop.load(Ordering::Relaxed)
    }

    fn run_chunks(&self) -> Result<()> {
        // SAFETY: the launch block stays valid while a thread is working, and the word is accessed atomically.
        let stop = unsafe { AtomicU32::from_ptr(self.stop_word as *mut u32) };
        if let Some(grid) = self.grid {
            return self.run_blocks(grid, stop);
        }
        while let Some((xs, ys)) = self.tiling.chunk(self.next_chunk.fetch_add(1, Ordering::Relaxed)) {
            if ys.start * self.tiling.width + xs.start >= self.heed(stop) {
                break;
            }
            // SAFETY: the promise made to `start`.
            let call = |xs, ys| unsafe { fiber::call(self.code.entry(), &self.words, xs, ys, self.stack_bytes) };
            if self.is_index_by_index {
                ys.flat_map(|y| xs.clone().map(move |x| (x, y))).try_for_each(|(x, y)| call(x..x + 1, y..y + 1))?;
            } else {
                call(xs, ys)?;
            }
        }
        Ok(())
    }

    fn run_blocks(&self, grid: Grid, stop: &AtomicU32) -> Result<()> {
        let (entry, words, stack_bytes) = (self.code.entry(), &self.words, self.stack_bytes);
        let mut team = Team::new(Fibers { entry, words, grid, stack_bytes, idle_stacks: Vec::new() }, stop);
        let count = if grid.cooperative { grid.block_count() } else { 1 };
        loop {
            let first = self.next_chunk.fetch_add(count.into(), Ordering::Relaxed);
            let end = self.heed(stop);
            let is_stopped = end == 0 || self.threads_are_indices && first * u64::from(grid.block_size()) >= end.into();
            if is_stopped || first >= grid.block_count().into() {
                return Ok(());
            }
            // SAFETY: the promise made to `start`.
            unsafe { team.run(first as u32..first as u32 + count)? };
        }
    }
}

/// A chunk is either some whole rows, or a part of one row of indices or of tiles. So each begins above the last.
struct Tiling {
    origin: [u32; 2],
    width: u32,
    height: u32,
    chunk_width: u32,
    chunk_height: u32,
}

impl Tiling {
    fn new(origin: [u32; 2], [width, height]: [u32; 2], tile: Option<Tile>, threads: u32) -> Self {
        let indices = (width * height / (threads * CHUNKS_A_THREAD)).clamp(1, MAX_CHUNK_INDICES);
        let tile = tile.filter(|tile| schedules::tiles_pay(tile, [width, height], threads * TILES_A_THREAD));
        let [columns, rows] = tile.map_or([1, 1], |tile| [tile.counts[0] * tile.steps[0], tile.counts[1]]);
        let chunk_width = indices.div_ceil(rows).next_multiple_of(columns).min(width);
        Self { origin, width, height, chunk_width, chunk_height: (indices / width / rows).max(1) * rows }
    }

    fn chunk(&self, number: u64) -> Option<(Range<u32>, Range<u32>)> {
        let chunks_a_row = u64::from(self.width.div_ceil(self.chunk_width));
        let x = (number % chunks_a_row) as u32 * self.chunk_width;
        let y =
            u32::try_from(number / chunks_a_row * u64::from(self.chunk_height)).ok().filter(|&y| y < self.height)?;
        let (x_end, y_end) = (self.width.min(x + self.chunk_width), self.height.min(y + self.chunk_height));
        let [left, top] = self.origin;
        Some((left + x..left + x_end, top + y..top + y_end))
    }
}
