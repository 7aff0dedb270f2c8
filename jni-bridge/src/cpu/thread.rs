//! Calls a kernel's entry on a stack of its own, with a guard page, so that the kernel can abandon the call.

use crate::{Error, Result};
use corosensei::stack::DefaultStack;
use corosensei::{Coroutine, Yielder};
use kernel_image::abi::{CpuEntry, CpuThread, Meeting};
use std::cell::Cell;
use std::ops::Range;

/// Beyond what recursion may take: for frames of known depth, and for the JVM's signal handlers.
const BASE_STACK_BYTES: usize = 4 << 20;

thread_local! {
    /// The last call's stack, and what was asked of it.
    static STACK: Cell<Option<(DefaultStack, usize)>> = const { Cell::new(None) };
}

/// Compiled code sees the first field, and hands its address back.
#[repr(C)]
struct Caller<'a> {
    thread: CpuThread,
    yielder: &'a Yielder<(), ()>,
}

/// # Safety
/// The words are what the entry expects.
pub unsafe fn call(entry: CpuEntry, words: &[u64], xs: Range<u32>, ys: Range<u32>, stack_bytes: usize) -> Result<()> {
    let (stack, stack_bytes) = match STACK.take() {
        Some((stack, bytes)) if bytes >= stack_bytes => (stack, bytes),
        _ => {
            let stack = DefaultStack::new(BASE_STACK_BYTES + stack_bytes);
            (stack.map_err(|error| Error::OutOfMemory(format!("a thread's stack ({error})")))?, stack_bytes)
        }
    };
    let words = words.as_ptr();
    let mut coroutine = Coroutine::with_stack(stack, move |yielder, ()| {
        let (origin, single) = ([0; 3], [1; 3]);
        let thread = CpuThread {
            exit,
            pause,
            nano_time,
            thread_index: origin,
            block_index: origin,
            block_size: single,
            grid_size: single,
            shared_memory: std::ptr::null_mut(),
            meet,
        };
        let caller = Caller { thread, yielder };
        // SAFETY: the caller's promise; the words outlive the coroutine.
        unsafe { entry((&raw const caller).cast(), words, xs.start, xs.end, ys.start, ys.end) }
    });
    coroutine.resume(());
    // SAFETY: if it was abandoned, nothing on its stack needs dropping.
    unsafe { coroutine.force_reset() };
    STACK.set(Some((coroutine.into_stack(), stack_bytes)));
    Ok(())
}

unsafe extern "C" fn exit(thread: *const CpuThread) -> ! {
    // SAFETY: the pointer is the one that `call` passed.
    unsafe { &*thread.cast::<Caller>() }.yielder.suspend(());
    unreachable!("an abandoned call is never resumed")
}

extern "C" fn pause(_: *const CpuThread) {
    std::thread::yield_now();
}

extern "C" fn meet(_: *const CpuThread, _: Meeting, _: u64, _: u32) -> u32 {
    unreachable!("only the threads of a grid meet")
}

/// The clock of `System.nanoTime`.
pub extern "C" fn nano_time(_: *const CpuThread) -> i64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the pointer is to a local.
    unsafe { libc::clock_gettime(libc::CLOCK_MONOTONIC, &mut time) };
    time.tv_sec * 1_000_000_000 + time.tv_nsec
}
