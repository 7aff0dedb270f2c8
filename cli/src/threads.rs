//! Starts as many threads as there are cores, or as `ulimit -d` and `ulimit -v` leave room for.

use crate::report::Failure;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::num::NonZero;
use std::{env, thread};

/// Every recursion of the compiler's own has a small bound. LLVM's has none, so it gets threads of its own.
const STACK_BYTES: usize = 8 << 20;
/// For a thread's stack, LLVM's, and the memory that they allocate for a kernel.
const ROOM_FOR_A_THREAD: u64 = 256 << 20;

pub fn pool() -> Result<ThreadPool, Failure> {
    let chosen = env::var("RAYON_NUM_THREADS").ok().and_then(|count| count.parse().ok());
    let wanted = chosen.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZero::get);
    let address_space = limit(libc::RLIMIT_AS);
    let room = limit(libc::RLIMIT_DATA).min(address_space) / ROOM_FOR_A_THREAD;
    let threads = (room as usize).clamp(1, wanted);
    if address_space != libc::RLIM_INFINITY {
        // SAFETY: it only sets an option. Each of glibc's arenas reserves 64 MiB, and there would be one a thread.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, threads as i32) };
    }
    let pool = ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build();
    pool.map_err(|cause| Failure::new(format!("cannot start the compiler's threads: {cause}")))
}

fn limit(resource: libc::__rlimit_resource_t) -> u64 {
    let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
    // SAFETY: the pointer is to a local, which stays as it is if the call fails.
    unsafe { libc::getrlimit(resource, &mut limit) };
    limit.rlim_cur
}
