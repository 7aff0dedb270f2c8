//! Compiles in the background: specialised code, and large kernels. One of those takes the driver up to a few
//! seconds, and a program that launches one of a class's kernels usually goes on to the others.

use super::driver::Context;
use super::jit;
use crate::lock;
use std::collections::{HashSet, VecDeque};
use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread::{self, JoinHandle};

/// The driver's compiler recurses.
const WORKER_STACK_BYTES: usize = 64 << 20;

struct Job {
    ptx: String,
    /// None if compiling failed. The launch then compiles for itself, and reports the error.
    code: OnceLock<Option<Vec<u8>>>,
}

impl Job {
    /// Waits for the thread that has begun the work, or does it. The context is current.
    fn finish(&self) -> Option<&Vec<u8>> {
        self.code.get_or_init(|| jit::link(&self.ptx, None).ok()).as_ref()
    }
}

/// The kernels that have been queued for one context.
#[derive(Default)]
pub struct Ahead(Mutex<State>);

#[derive(Default)]
struct State {
    hasher: RandomState,
    /// The hash of all PTX that has ever been queued.
    seen: HashSet<u64>,
    untaken: Vec<Arc<Job>>,
    waiting: VecDeque<Arc<Job>>,
    workers: Vec<JoinHandle<()>>,
    /// The workers that will look for another job before they end.
    running: usize,
    is_stopped: bool,
}

impl State {
    fn is_new(&mut self, ptx: &str) -> bool {
        jit::is_linked(ptx) && self.seen.insert(self.hasher.hash_one(ptx))
    }

    fn add(&mut self, ptx: String) {
        let job = Arc::new(Job { ptx, code: OnceLock::new() });
        self.untaken.push(job.clone());
        self.waiting.push_back(job);
    }
}

impl Ahead {
    /// Hands over the machine code of a queued kernel, once. The context is current.
    pub fn take(&self, ptx: &str) -> Option<Vec<u8>> {
        let mut state = lock(&self.0);
        let index = state.untaken.iter().position(|job| job.ptx == ptx)?;
        let job = state.untaken.swap_remove(index);
        drop(state);
        job.finish().cloned()
    }

    /// Whether [`Self::take`] would not wait.
    pub fn has_finished(&self, ptx: &str) -> bool {
        lock(&self.0).untaken.iter().all(|job| job.code.get().is_some() || job.ptx != ptx)
    }

    /// Lets each worker finish the kernel that it has begun, and starts no more.
    pub fn stop(&self) {
        let mut state = lock(&self.0);
        state.is_stopped = true;
        state.waiting.clear();
        let workers = std::mem::take(&mut state.workers);
        drop(state);
        for worker in workers {
            worker.join().ok();
        }
    }

    fn next(&self) -> Option<Arc<Job>> {
        let mut state = lock(&self.0);
        state.running -= usize::from(state.waiting.is_empty());
        state.waiting.pop_front()
    }
}

/// Begins on a large kernel's siblings, the first time that it or one of them is wanted.
pub fn begin(context: &Arc<Context>, wanted: &str, siblings: &dyn Fn() -> Vec<String>) {
    let mut state = lock(&context.ahead.0);
    if state.is_stopped || !state.is_new(wanted) {
        return;
    }
    for ptx in siblings() {
        if state.is_new(&ptx) {
            state.add(ptx);
        }
    }
    start_workers(context, &mut state);
}

pub fn queue(context: &Arc<Context>, ptx: String) {
    let mut state = lock(&context.ahead.0);
    if !state.is_stopped {
        state.add(ptx);
        start_workers(context, &mut state);
    }
}

fn start_workers(context: &Arc<Context>, state: &mut State) {
    state.workers.retain(|worker| !worker.is_finished());
    let cores = thread::available_parallelism().map_or(1, usize::from);
    for _ in state.running..(state.running + state.waiting.len()).min(cores.div_ceil(2)) {
        let context = context.clone();
        let work = move || {
            while let Some(job) = context.ahead.next() {
                context.run(|| Ok(job.finish())).ok();
            }
        };
        // Without a worker, each launch compiles its own kernel.
        let worker = thread::Builder::new().name("sassafras-jit".into()).stack_size(WORKER_STACK_BYTES).spawn(work);
        state.running += usize::from(worker.is_ok());
        state.workers.extend(worker.ok());
    }
}
