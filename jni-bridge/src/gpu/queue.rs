//! A GPU's queue: a stream of the driver's, and two events that time its kernel.

use super::columns;
use super::driver::{Context, cuda};
use super::function::Function;
use super::geometry::Geometry;
use super::graph::{Graph, Node};
use super::specialised::Turn;
use super::stacks::Stacks;
use super::stream::{CudaStream, Event};
use crate::backend::{Code, Columns, Comparison, Direction, Launch, Output, Program, Queue, Signals, foreign_program};
use crate::{DeviceInfo, Result, schedules};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock, Weak};
use std::time::{Duration, Instant};

const COMPARE_PTX: &str = include_str!("compare.ptx");
const COMPARE_BLOCK_SIZE: u32 = 256;
/// Many, since each warp ends with three atomic operations.
const COMPARED_ELEMENTS_A_THREAD: usize = 16;

const COPY_PTX: &str = include_str!("copy.ptx");
const COPY_BLOCK_SIZE: u32 = 128;
const COPIED_BYTES_A_THREAD: usize = 16;
/// Beyond this, the copy engine is as quick as a kernel.
const MOST_COPIED_BYTES: usize = 1 << 20;
/// The driver sends up to so many among its commands, without the copy engine.
const INLINE_BYTES: usize = 64 << 10;
/// About so many copies by a kernel repay compiling it.
const COPIES_BEFORE_COMPILING: usize = 1000;

/// What a device's queues have in common.
pub struct Shared {
    pub stacks: Stacks,
    uploads: CudaStream,
    compare: OnceLock<Function>,
    columns: OnceLock<Function>,
    copy: OnceLock<Function>,
    brief_copies: AtomicUsize,
    processors: u32,
    /// A queue holds a copy while its kernel runs.
    running: Arc<()>,
}

impl Shared {
    pub fn new(context: &Arc<Context>, info: &DeviceInfo) -> Result<Self> {
        Ok(Self {
            stacks: Stacks::new(context.clone(), info.resident_threads),
            uploads: context.run(|| CudaStream::new(context))?,
            compare: OnceLock::new(),
            columns: OnceLock::new(),
            copy: OnceLock::new(),
            brief_copies: AtomicUsize::new(0),
            processors: info.processors,
            running: Arc::default(),
        })
    }
}

/// The bridge's own kernels are loaded late, since many programs never need them.
fn loaded(cell: &OnceLock<Function>, load: impl FnOnce() -> Result<Function>) -> Result<&Function> {
    if let Some(function) = cell.get() {
        return Ok(function);
    }
    let function = load()?;
    Ok(cell.get_or_init(|| function))
}

pub struct GpuQueue {
    context: Arc<Context>,
    shared: Arc<Shared>,
    stream: CudaStream,
    kernel_start: Event,
    kernel_end: Event,
    /// Follows its copy in the shared line of uploads.
    uploaded: Event,
    is_in_line: bool,
    /// When the oldest work that is not known to be done was queued.
    busy_since: Option<Instant>,
    running: Option<Arc<()>>,
    trial: Option<Trial>,
    chain: Option<Graph>,
}

/// A launch whose time helps to choose its program's code.
struct Trial {
    program: Weak<Program>,
    turn: Turn,
    indices: u32,
}

impl GpuQueue {
    pub fn new(context: &Arc<Context>, shared: Arc<Shared>) -> Result<Self> {
        context.run(|| {
            Ok(Self {
                context: context.clone(),
                stream: CudaStream::new(context)?,
                kernel_start: Event::new(context)?,
                kernel_end: Event::new(context)?,
                uploaded: Event::untimed(context)?,
                is_in_line: false,
                busy_since: None,
                running: None,
                trial: None,
                chain: None,
                shared,
            })
        })
    }

    fn submit(&mut self, work: impl FnOnce(&Self) -> Result<()>) -> Result<()> {
        self.busy_since.get_or_insert_with(Instant::now);
        self.context.run(|| work(self))
    }
}

impl Queue for GpuQueue {
    unsafe fn zero(&mut self, address: u64, bytes: usize) -> Result<()> {
        // SAFETY: the caller's promise.
        self.submit(|queue| unsafe { cuda!(cuMemsetD8Async(address, 0, bytes, queue.stream.handle)) })
    }

    unsafe fn copy(&mut self, direction: Direction, target: u64, source: u64, bytes: usize) -> Result<()> {
        let stream = self.stream.handle;
        // SAFETY: the caller's promise; staging memory is pinned.
        self.submit(|_| unsafe {
            match direction {
                Direction::Up => cuda!(cuMemcpyHtoDAsync_v2(target, source as *const _, bytes, stream)),
                Direction::Down => cuda!(cuMemcpyDtoHAsync_v2(target as *mut _, source, bytes, stream)),
                Direction::Within => cuda!(cuMemcpyDtoDAsync_v2(target, source, bytes, stream)),
            }
        })
    }

    /// Going from a kernel to the copy engine, or back, takes some microseconds more than going to another kernel.
    unsafe fn copy_beside_kernel(
        &mut self,
        direction: Direction,
        target: u64,
        source: u64,
        bytes: usize,
    ) -> Result<()> {
        let least = if matches!(direction, Direction::Up) { INLINE_BYTES } else { 0 };
        let fits = (target | source).is_multiple_of(COPIED_BYTES_A_THREAD as u64) && bytes.is_multiple_of(8);
        // Another queue's kernel may leave no room for this one.
        let is_alone = Arc::strong_count(&self.shared.running) == 1 + usize::from(self.running.is_some());
        if !(fits && is_alone && (least..=MOST_COPIED_BYTES).contains(&bytes))
            || self.shared.brief_copies.fetch_add(1, Ordering::Relaxed) < COPIES_BEFORE_COMPILING
        {
            // SAFETY: the caller's promise.
            return unsafe { self.copy(direction, target, source, bytes) };
        }
        let blocks = bytes.div_ceil(COPY_BLOCK_SIZE as usize * COPIED_BYTES_A_THREAD);
        let geometry = Geometry { grid: [blocks as u32, 1, 1], block: [COPY_BLOCK_SIZE, 1] };
        self.submit(|queue| {
            let kernel = loaded(&queue.shared.copy, || Function::load(&queue.context, COPY_PTX, "copy"))?;
            // SAFETY: the caller's promise; staging memory is mapped at the same address on the device.
            unsafe { kernel.launch(&queue.stream, geometry, &[target, source, bytes as u64]) }
        })
    }

    unsafe fn upload_in_line(&mut self, target: u64, source: u64, bytes: usize) -> Result<()> {
        let line = &self.shared.uploads;
        self.is_in_line = true;
        self.context.run(|| {
            // SAFETY: the caller's promise; staging memory is pinned.
            unsafe { cuda!(cuMemcpyHtoDAsync_v2(target, source as *const _, bytes, line.handle))? };
            line.record(&self.uploaded)
        })
    }

    unsafe fn compare(&mut self, comparison: &Comparison) -> Result<()> {
        let Comparison { current, snapshot, element_bytes, length, output } = *comparison;
        let (chunk_length, summaries, mask) = match output {
            Output::Summaries { address, chunk_length } => (chunk_length, address, 0),
            Output::Mask { address } => (length, 0, address),
        };
        let blocks = chunk_length.min(length).div_ceil(COMPARE_BLOCK_SIZE as usize * COMPARED_ELEMENTS_A_THREAD);
        let grid = [blocks as u32, length.div_ceil(chunk_length) as u32, 1];
        let geometry = Geometry { grid, block: [COMPARE_BLOCK_SIZE, 1] };
        let words = [current, snapshot, element_bytes as u64, length as u64, chunk_length as u64, summaries, mask];
        self.submit(|queue| {
            let kernel = loaded(&queue.shared.compare, || Function::load(&queue.context, COMPARE_PTX, "compare"))?;
            // SAFETY: the words are in the order of the entry's parameters, and the caller promises their ranges.
            unsafe { kernel.launch(&queue.stream, geometry, &words) }
        })
    }

    unsafe fn move_columns(&mut self, moved: &Columns) -> Result<()> {
        let words = [moved.descriptions, moved.table, moved.go_down.into()];
        self.submit(|queue| {
            let kernel = loaded(&queue.shared.columns, || Function::load(&queue.context, &columns::ptx(), "columns"))?;
            // SAFETY: as for a comparison; staging memory is mapped at the same address on the device.
            unsafe { kernel.launch(&queue.stream, columns::geometry(moved.count), &words) }
        })
    }

    unsafe fn launch(&mut self, launch: &Launch, words: &[u64], _: Signals) -> Result<()> {
        let fitted;
        (self.trial, self.running) = (None, None);
        let mut grid = launch.grid;
        let function = match (&launch.program.code, launch.grid) {
            (Code::Gpu(function, scheduled), _) if function.general.context.card == self.context.card => {
                // Loading code waits for the kernels that run.
                let is_alone = Arc::strong_count(&self.shared.running) == 1;
                let offered = scheduled.iter().map(|each| &each.schedule);
                if let Some((place, blocks)) = schedules::choose(offered, launch, self.shared.processors, false)
                    && let Some(chosen) = scheduled[place].function(&self.context, is_alone)?
                {
                    grid = Some(blocks);
                    chosen
                } else {
                    let (chosen, turn) = function.choose(words, is_alone)?;
                    let indices = launch.extent().into_iter().product();
                    self.trial = turn.map(|turn| Trial { program: Arc::downgrade(launch.program), turn, indices });
                    chosen
                }
            }
            (Code::GpuGrid(function), Some(grid)) if function.context.card == self.context.card => {
                fitted = function.for_block_size(grid.block_size())?;
                &fitted
            }
            _ => return Err(foreign_program()),
        };
        let (function, geometry) = function.covering(launch, self.shared.processors);
        self.running = Some(self.shared.running.clone());
        self.submit(|queue| {
            let timed_launch = || {
                let record = |event| if launch.timed { queue.stream.record(event) } else { Ok(()) };
                record(&queue.kernel_start)?;
                // SAFETY: the caller's promise.
                unsafe {
                    match &grid {
                        Some(grid) => function.launch_grid(&queue.stream, grid, words)?,
                        None => function.launch(&queue.stream, geometry, words)?,
                    }
                }
                record(&queue.kernel_end)
            };
            match launch.stack_bytes as usize {
                0 => timed_launch(),
                bytes => queue.shared.stacks.launch_with(bytes + function.frame_bytes as usize, timed_launch),
            }
        })
    }

    /// The kernel is not timed, so it is never specialised.
    fn link(&mut self, place: usize, launch: &Launch, words: &[u64]) -> Result<()> {
        let fitted;
        let processors = self.shared.processors;
        let node = match (&launch.program.code, launch.grid) {
            (Code::Gpu(function, scheduled), _) if function.general.context.card == self.context.card => {
                if let Some((place, grid)) =
                    schedules::choose(scheduled.iter().map(|each| &each.schedule), launch, processors, true)
                    && let Some(function) = scheduled[place].function(&self.context, true)?
                {
                    Node { function, grid, words }
                } else {
                    let (function, geometry) = function.general.covering(launch, processors);
                    Node { function, grid: function.grid_of(geometry), words }
                }
            }
            (Code::GpuGrid(function), Some(grid)) if function.context.card == self.context.card => {
                fitted = function.for_block_size(grid.block_size())?;
                Node { function: &fitted, grid, words }
            }
            _ => return Err(foreign_program()),
        };
        self.context.run(|| self.chain.get_or_insert_with(|| Graph::new(&self.context)).set(place, &node))
    }

    unsafe fn launch_chain(&mut self, _: Signals) -> Result<()> {
        let Some(graph) = &mut self.chain else { return Ok(()) };
        (self.trial, self.running) = (None, Some(self.shared.running.clone()));
        self.busy_since.get_or_insert_with(Instant::now);
        // SAFETY: the caller's promise.
        self.context.run(|| unsafe { graph.launch(&self.stream) })
    }

    fn drop_chain(&mut self) {
        self.chain = None;
    }

    fn lend(&mut self) -> u64 {
        self.busy_since.get_or_insert_with(Instant::now);
        self.stream.handle as u64
    }

    fn wait(&mut self, limit: Duration) -> Result<bool> {
        if std::mem::take(&mut self.is_in_line) {
            self.context.run(|| self.uploaded.finish())?;
        }
        let done = self.context.run(|| match self.busy_since {
            None => Ok(true),
            Some(_) if limit == Duration::MAX => self.stream.finish().map(|()| true),
            Some(since) => self.stream.wait(limit, since),
        })?;
        if done {
            (self.busy_since, self.running) = (None, None);
        }
        Ok(done)
    }

    fn kernel_time(&mut self) -> Result<Duration> {
        let time = self.context.run(|| self.kernel_end.time_since(&self.kernel_start))?;
        if let Some(Trial { program, turn, indices }) = self.trial.take()
            && let Some(Program { code: Code::Gpu(function, _), .. }) = program.upgrade().as_deref()
        {
            function.record(turn, time, indices);
        }
        Ok(time)
    }
}
