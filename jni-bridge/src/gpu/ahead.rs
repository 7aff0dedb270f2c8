//! Compiles large kernels in the background. Each takes the driver about a second on one core, and a program that
//! launches one of a class's kernels usually goes on to the others.

use super::driver::Context;
use super::jit;
use crate::lock;
use std::collections::{HashMap, VecDeque};
use std::ffi::{CStr, CString};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread::{self, JoinHandle};

/// The driver's compiler recurses.
const WORKER_STACK_BYTES: usize = 64 << 20;

/// Machine code, or nothing if compiling failed: the launch that needs it then compiles again, and reports why.
type Outcome = Arc<OnceLock<Option<Vec<u8>>>>;

/// The kernels that have been queued for one context.
#[derive(Default)]
pub struct Ahead(Mutex<State>);

#[derive(Default)]
struct State {
    outcomes: HashMap<CString, Outcome>,
    waiting: VecDeque<CString>,
    workers: Vec<JoinHandle<()>>,
    is_stopped: bool,
}

impl Ahead {
    pub fn is_queued(&self, ptx: &CStr) -> bool {
        lock(&self.0).outcomes.contains_key(ptx)
    }

    /// The machine code of a queued kernel. It waits for the worker that has begun on it, or does the work itself.
    /// The context is current.
    pub fn machine_code(&self, ptx: &CStr) -> Option<Vec<u8>> {
        let outcome = lock(&self.0).outcomes.get(ptx).cloned()?;
        outcome.get_or_init(|| jit::link(ptx, None).ok()).clone()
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

    fn next(&self) -> Option<CString> {
        lock(&self.0).waiting.pop_front()
    }
}

pub fn compile(context: &Arc<Context>, kernels: Vec<CString>) {
    let mut state = lock(&context.ahead.0);
    if state.is_stopped {
        return;
    }
    for ptx in kernels {
        if !state.outcomes.contains_key(&ptx) {
            state.outcomes.insert(ptx.clone(), Outcome::default());
            state.waiting.push_back(ptx);
        }
    }
    state.workers.retain(|worker| !worker.is_finished());
    let cores = thread::available_parallelism().map_or(1, usize::from);
    for _ in state.workers.len()..state.waiting.len().min(cores * 3 / 4) {
        let context = context.clone();
        let work = move || {
            while let Some(ptx) = context.ahead.next() {
                context.run(|| Ok(context.ahead.machine_code(&ptx))).ok();
            }
        };
        // Without a worker, each launch compiles its own kernel.
        let worker = thread::Builder::new().name("sassafras-jit".into()).stack_size(WORKER_STACK_BYTES).spawn(work);
        state.workers.extend(worker.ok());
    }
}
