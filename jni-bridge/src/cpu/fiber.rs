//! A call of a kernel's entry, on a stack of its own with a guard page, so that it can wait or be abandoned.

use crate::{Error, Grid, Result};
use corosensei::stack::DefaultStack;
use corosensei::{Coroutine, CoroutineResult, Yielder};
use kernel_image::abi::{CpuEntry, CpuThread, Meeting};
use std::cell::Cell;
use std::ops::Range;

/// Beyond what recursion may take: for frames of known depth, and for the JVM's signal handlers.
const BASE_STACK_BYTES: usize = 4 << 20;
/// The same for the threads of a grid, which are many.
const GRID_STACK_BYTES: usize = 1 << 20;

thread_local! {
    /// The stack of the last [`call`], and what was asked of it.
    static STACK: Cell<Option<(DefaultStack, usize)>> = const { Cell::new(None) };
}

/// Why a fiber has given up its core.
#[derive(Clone, Copy)]
pub enum Halt {
    Ended,
    Paused,
    Meets(Meeting, u64, u32),
}

/// Compiled code sees the first field, and hands its address back.
#[repr(C)]
struct Caller<'a> {
    thread: CpuThread,
    yielder: &'a Yielder<u32, Halt>,
}

pub struct Fiber(Coroutine<u32, Halt, (), DefaultStack>);

/// Runs indices that never wait for each other.
///
/// # Safety
/// The words are what the entry expects.
pub unsafe fn call(entry: CpuEntry, words: &[u64], xs: Range<u32>, ys: Range<u32>, stack_bytes: usize) -> Result<()> {
    let (stack, stack_bytes) = match STACK.take() {
        Some((stack, bytes)) if bytes >= stack_bytes => (stack, bytes),
        _ => (new_stack(BASE_STACK_BYTES + stack_bytes)?, stack_bytes),
    };
    // SAFETY: the caller's promise; the words outlive the fiber.
    let mut fiber = unsafe { Fiber::new(stack, entry, words, thread(0, [1; 3], [1; 3], std::ptr::null_mut()), xs, ys) };
    loop {
        match fiber.resume(0) {
            Halt::Ended => break,
            Halt::Paused => std::thread::yield_now(),
            Halt::Meets(..) => unreachable!("only the threads of a grid meet"),
        }
    }
    STACK.set(Some((fiber.into_stack(), stack_bytes)));
    Ok(())
}

/// Makes the threads of a grid. A stack serves one after another, so threads that never wait need just one.
pub struct Fibers<'a> {
    pub entry: CpuEntry,
    pub words: &'a [u64],
    pub grid: Grid,
    pub stack_bytes: usize,
    pub idle_stacks: Vec<DefaultStack>,
}

impl Fibers<'_> {
    /// # Safety
    /// The words are what the entry expects, and they and the block's memory stay valid while the fiber runs.
    pub unsafe fn start(&mut self, index: u32, shared_memory: *mut u8) -> Result<Fiber> {
        let stack = self.idle_stacks.pop().map_or_else(|| new_stack(GRID_STACK_BYTES + self.stack_bytes), Ok)?;
        let thread = thread(index, self.grid.threads, self.grid.blocks, shared_memory);
        // SAFETY: the caller's promise.
        Ok(unsafe { Fiber::new(stack, self.entry, self.words, thread, index..index + 1, 0..1) })
    }

    pub fn end(&mut self, fiber: Fiber) {
        self.idle_stacks.push(fiber.into_stack());
    }
}

impl Fiber {
    /// # Safety
    /// The words and the thread are what the entry expects, and stay valid while the fiber runs.
    unsafe fn new(
        stack: DefaultStack,
        entry: CpuEntry,
        words: &[u64],
        thread: CpuThread,
        xs: Range<u32>,
        ys: Range<u32>,
    ) -> Self {
        let words = words.as_ptr();
        Fiber(Coroutine::with_stack(stack, move |yielder, _| {
            let caller = Caller { thread, yielder };
            // SAFETY: the caller's promise.
            unsafe { entry((&raw const caller).cast(), words, xs.start, xs.end, ys.start, ys.end) }
        }))
    }

    /// Ends a fiber that has run, wherever it stands.
    fn into_stack(mut self) -> DefaultStack {
        // SAFETY: nothing on its stack needs dropping.
        unsafe { self.0.force_reset() };
        self.0.into_stack()
    }

    /// The answer is the result of the meeting that it waited for.
    pub fn resume(&mut self, answer: u32) -> Halt {
        match self.0.resume(answer) {
            CoroutineResult::Yield(halt) => halt,
            CoroutineResult::Return(()) => Halt::Ended,
        }
    }
}

fn new_stack(bytes: usize) -> Result<DefaultStack> {
    DefaultStack::new(bytes).map_err(|error| Error::OutOfMemory(format!("a thread's stack ({error})")))
}

fn thread(index: u32, block_size: [u32; 3], grid_size: [u32; 3], shared_memory: *mut u8) -> CpuThread {
    let threads: u32 = block_size.iter().product();
    let thread_index = coordinates(index % threads, block_size);
    let block_index = coordinates(index / threads, grid_size);
    CpuThread { exit, pause, nano_time, thread_index, block_index, block_size, grid_size, shared_memory, meet }
}

fn coordinates(linear: u32, [width, height, _]: [u32; 3]) -> [u32; 3] {
    [linear % width, linear / width % height, linear / width / height]
}

/// # Safety
/// The pointer is the one that the running fiber's entry got.
unsafe fn halt(thread: *const CpuThread, halt: Halt) -> u32 {
    // SAFETY: the caller's promise.
    unsafe { &*thread.cast::<Caller>() }.yielder.suspend(halt)
}

unsafe extern "C" fn exit(thread: *const CpuThread) -> ! {
    // SAFETY: compiled code passes its own thread.
    unsafe { halt(thread, Halt::Ended) };
    unreachable!("an ended fiber is never resumed")
}

unsafe extern "C" fn pause(thread: *const CpuThread) {
    // SAFETY: compiled code passes its own thread.
    unsafe { halt(thread, Halt::Paused) };
}

unsafe extern "C" fn meet(thread: *const CpuThread, meeting: Meeting, first: u64, second: u32) -> u32 {
    // SAFETY: compiled code passes its own thread.
    unsafe { halt(thread, Halt::Meets(meeting, first, second)) }
}

/// The clock of `System.nanoTime`.
extern "C" fn nano_time(_: *const CpuThread) -> i64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the pointer is to a local.
    unsafe { libc::clock_gettime(libc::CLOCK_MONOTONIC, &mut time) };
    time.tv_sec * 1_000_000_000 + time.tv_nsec
}
