//! What a kind of device must provide.

use crate::{Error, Grid, GridLimits, Result, cpu, gpu};
use kernel_image::{BlockSchedule, Shape, Tile, Variant};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

/// Every allocation's address and size is a multiple of this.
pub const ALIGNMENT: usize = kernel_image::abi::ALLOCATION_ALIGNMENT as usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    Device,
    /// Host memory that the device can copy from and to while the host goes on.
    Staging,
}

pub trait Backend: Send + Sync {
    /// Fails with [`Error::OutOfMemory`] when there is not enough.
    fn allocate(&self, memory: Memory, bytes: usize) -> Result<u64>;

    /// # Safety
    /// The arguments are those and the result of one `allocate`, and nothing uses the memory any more.
    unsafe fn free(&self, memory: Memory, address: u64, bytes: usize);

    fn free_bytes(&self) -> Result<usize>;

    /// The largest stack for each thread, if `reclaimable` bytes were freed first.
    fn max_stack_bytes(&self, reclaimable: usize) -> Result<u32>;

    /// Gives back device memory that earlier launches reserved for stacks.
    fn release_stacks(&self) -> Result<()>;

    fn load(&self, variant: &Variant) -> Result<Code>;

    /// Comes before `load`. A device that loads slowly may begin on the kernels that were stored with this one.
    fn prepare(&self, _variant: &Variant, _siblings: &dyn Fn() -> Vec<Variant>) {}

    /// Stops that work for good, and waits for it.
    fn settle(&self) {}

    /// Runs other libraries' calls, which are to find this device to be the current one.
    fn as_current(&self, calls: &mut dyn FnMut() -> Result<()>) -> Result<()> {
        calls()
    }

    fn new_queue(&self) -> Result<Box<dyn Queue>>;
}

/// Does its work in order, perhaps after the call has returned.
///
/// The unsafe methods need ranges that lie in allocations of the right kind of memory, and that stay allocated and are
/// left alone by the host until `wait` has returned true.
pub trait Queue: Send {
    unsafe fn zero(&mut self, address: u64, bytes: usize) -> Result<()>;
    unsafe fn copy(&mut self, direction: Direction, target: u64, source: u64, bytes: usize) -> Result<()>;

    /// Copies just before or after a short kernel.
    ///
    /// # Safety
    /// As for [`Self::copy`].
    unsafe fn copy_beside_kernel(
        &mut self,
        direction: Direction,
        target: u64,
        source: u64,
        bytes: usize,
    ) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.copy(direction, target, source, bytes) }
    }

    /// Copies up in one line with the other queues' such copies, which leaves shorter gaps on a bus.
    ///
    /// # Safety
    /// As for [`Self::copy`]. The queue is idle, and gets no other work before it has been waited for.
    unsafe fn upload_in_line(&mut self, target: u64, source: u64, bytes: usize) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.copy(Direction::Up, target, source, bytes) }
    }
    unsafe fn compare(&mut self, comparison: &Comparison) -> Result<()>;
    unsafe fn move_columns(&mut self, columns: &Columns) -> Result<()>;
    /// `words` are all of the entry's parameters. The caller keeps the program until the kernel has ended.
    unsafe fn launch(&mut self, launch: &Launch, words: &[u64], signals: Signals) -> Result<()>;

    /// Puts a kernel at a place in the queue's chain, or at its end. The queue is idle, and the kernel neither recurses nor
    /// needs all its blocks at once. The caller keeps the program while it is in the chain.
    fn link(&mut self, place: usize, launch: &Launch, words: &[u64]) -> Result<()>;
    /// Runs the chain's kernels in order.
    unsafe fn launch_chain(&mut self, signals: Signals) -> Result<()>;
    fn drop_chain(&mut self);

    /// What other libraries know it by; 0 on the processor. It is busy from now on.
    fn lend(&mut self) -> u64 {
        0
    }

    /// Returns whether all work is done.
    fn wait(&mut self, limit: Duration) -> Result<bool>;

    /// Takes back what has not begun of a kernel that has been told to stop, if the device can.
    fn withdraw(&mut self) {}

    /// Of the last kernel, which has ended.
    fn kernel_time(&mut self) -> Result<Duration>;

    fn finish(&mut self) -> Result<()> {
        self.wait(Duration::MAX).map(drop)
    }
}

/// The address of a stream's `abi::SIGNAL_` words in staging memory, which lasts until its work is done.
#[derive(Clone, Copy)]
pub struct Signals(pub(crate) u64);

impl Signals {
    pub fn is_set(self, offset: u32) -> bool {
        self.word(offset).load(Ordering::Relaxed) != 0
    }

    pub fn set(self, offset: u32, value: bool) {
        self.word(offset).store(value.into(), Ordering::Release);
    }

    fn word(&self, offset: u32) -> &AtomicU32 {
        // SAFETY: only a stream and its running kernel have the address, and all sides access the word atomically.
        unsafe { AtomicU32::from_ptr((self.0 + u64::from(offset)) as *mut u32) }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Direction {
    Up,
    Down,
    Within,
}

/// Moves values between columns in staging memory and the fields of objects on the device.
#[derive(Clone, Copy, Debug)]
pub struct Columns {
    /// The address, in staging memory, of the `abi::COLUMN_` words of each.
    pub descriptions: u64,
    /// At least 1.
    pub count: u32,
    /// The address, in device memory, of the table for `abi::KIND_REFERENCES`. For columns that go down it is 0, or
    /// that of the `abi::EXPECT_` words in staging memory.
    pub table: u64,
    /// Whether the columns are filled from the objects.
    pub go_down: bool,
}

/// Compares the bits of two arrays' elements. All addresses are in device memory.
#[derive(Clone, Copy, Debug)]
pub struct Comparison {
    pub current: u64,
    pub snapshot: u64,
    pub element_bytes: usize,
    /// From 1 to 2^31 - 1.
    pub length: usize,
    pub output: Output,
}

#[derive(Clone, Copy, Debug)]
pub enum Output {
    /// A [`Summary`] for each `chunk_length` elements, into zeroed memory. There are at most 65535 chunks.
    Summaries { address: u64, chunk_length: usize },
    /// A 32-bit word for each 32 elements, with a bit set for each changed one, the first in the lowest bit.
    Mask { address: u64 },
}

/// The changes in a chunk, with indices from its start. All zeros mean none, and every field only grows, so that GPU
/// threads can add their parts atomically.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(16))]
pub struct Summary {
    pub changed: u32,
    pub inverted_first: u32,
    /// One more than the last.
    pub end: u32,
}

pub enum Code {
    Cpu(Arc<cpu::LoadedObject>, Vec<(BlockSchedule, Arc<cpu::LoadedObject>)>),
    Gpu(Box<gpu::RangeFunction>, Vec<gpu::Scheduled>),
    GpuGrid(gpu::GridFunction),
}

/// A variant's code, loaded on a device.
pub struct Program {
    pub(crate) code: Code,
    pub(crate) shape: Shape,
    pub(crate) cpu_tile: Option<Tile>,
    pub(crate) row_length: Option<kernel_image::Formula>,
    pub(crate) parameter_count: usize,
}

impl Program {
    pub fn grid_limits(&self, block_size: u32, shared_bytes: u32) -> Result<GridLimits> {
        match &self.code {
            Code::Cpu(..) if self.shape == Shape::Grid && block_size > 0 => {
                Ok(cpu::grid_limits(block_size, shared_bytes))
            }
            Code::GpuGrid(function) if block_size > 0 => function.limits(block_size, shared_bytes),
            _ => Err(Error::Misuse(format!("a {:?} kernel has no blocks of {block_size} threads", self.shape))),
        }
    }
}

/// A launch with no more allocates nothing.
pub const USUAL_PARAMETERS: usize = 32;

#[derive(Clone, Copy)]
pub struct Launch<'a> {
    pub program: &'a Arc<Program>,
    /// The address of the launch block.
    pub block: u64,
    /// The columns of a line, or the rows of a plane, before this one are left out.
    pub first: u32,
    pub width: u32,
    pub height: u32,
    /// For a kernel of that shape. The width is then the number of its threads.
    pub grid: Option<Grid>,
    pub parameters: &'a [u64],
    /// For each thread of a recursive kernel; else 0.
    pub stack_bytes: u32,
    /// Whether the kernel's time will be asked for. Taking it delays a GPU by some microseconds.
    pub timed: bool,
    /// Whether an index may end its thread while the launch goes on, so that no thread may have a second.
    pub is_index_by_index: bool,
}

impl Launch<'_> {
    /// The column and the row at which it begins.
    pub fn origin(&self) -> [u32; 2] {
        if self.program.shape == Shape::Plane { [0, self.first] } else { [self.first, 0] }
    }

    /// How many columns and rows it runs.
    pub fn extent(&self) -> [u32; 2] {
        let [x, y] = self.origin();
        [self.width.saturating_sub(x), self.height.saturating_sub(y)]
    }
}

pub fn foreign_program() -> Error {
    Error::Misuse("the program was loaded on another device".into())
}
