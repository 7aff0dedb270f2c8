//! One thread of a grid, on a stack of its own, which runs until it has to wait.

use super::thread::nano_time;
use crate::{Error, Grid, Result};
use corosensei::stack::DefaultStack;
use corosensei::{Coroutine, CoroutineResult, Yielder};
use kernel_image::abi::{CpuEntry, CpuThread, Meeting};

/// Beyond what recursion may take: for frames of known depth, and for the JVM's signal handlers.
const BASE_STACK_BYTES: usize = 1 << 20;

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

/// Makes the fibers of one launch. A stack serves one after another, so threads that never wait need just one.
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
        let stack = self.idle_stacks.pop().map_or_else(|| DefaultStack::new(BASE_STACK_BYTES + self.stack_bytes), Ok);
        let stack = stack.map_err(|error| Error::OutOfMemory(format!("a thread's stack ({error})")))?;
        let (entry, words, grid) = (self.entry, self.words.as_ptr(), self.grid);
        let thread = CpuThread {
            exit,
            pause,
            nano_time,
            thread_index: coordinates(index % grid.block_size(), grid.threads),
            block_index: coordinates(index / grid.block_size(), grid.blocks),
            block_size: grid.threads,
            grid_size: grid.blocks,
            shared_memory,
            meet,
        };
        Ok(Fiber(Coroutine::with_stack(stack, move |yielder, _| {
            let caller = Caller { thread, yielder };
            // SAFETY: the caller's promise.
            unsafe { entry((&raw const caller).cast(), words, index, index + 1, 0, 1) }
        })))
    }

    /// Ends a fiber that has run, wherever it stands.
    pub fn end(&mut self, mut fiber: Fiber) {
        // SAFETY: nothing on its stack needs dropping.
        unsafe { fiber.0.force_reset() };
        self.idle_stacks.push(fiber.0.into_stack());
    }
}

impl Fiber {
    /// The answer is the result of the meeting that it waited for.
    pub fn resume(&mut self, answer: u32) -> Halt {
        match self.0.resume(answer) {
            CoroutineResult::Yield(halt) => halt,
            CoroutineResult::Return(()) => Halt::Ended,
        }
    }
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
