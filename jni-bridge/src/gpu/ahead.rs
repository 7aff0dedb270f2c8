//! Compiles large kernels in the background. Each takes the driver about a second on one core, and a program that
//! launches one of a class's kernels usually goes on to the others.

use super::driver::{Context, cuda};
use super::jit;
use crate::lock;
use cudarc::driver::sys::{CUmod_st, CUmodule};
use std::collections::{HashMap, VecDeque};
use std::ffi::{CStr, CString};
use std::ptr;
use std::sync::atomic::{AtomicPtr, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread::{self, JoinHandle};

/// The driver's compiler recurses.
const WORKER_STACK_BYTES: usize = 64 << 20;

/// About a fifth of a second's work.
const LEAST_PTX_BYTES: usize = 80_000;

/// A module; null once it is taken, or if compiling failed. A launch then compiles for itself, and reports any error.
type Outcome = Arc<OnceLock<AtomicPtr<CUmod_st>>>;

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

    /// Hands over the module of a queued kernel, once. The context is current.
    pub fn take(&self, ptx: &CStr) -> Option<CUmodule> {
        take_module(&self.finish(ptx)?)
    }

    /// Waits for the worker that has begun on the kernel, or does the work itself. The context is current.
    fn finish(&self, ptx: &CStr) -> Option<Outcome> {
        let outcome = lock(&self.0).outcomes.get(ptx).cloned()?;
        outcome.get_or_init(|| AtomicPtr::new(jit::compile(ptx, None).unwrap_or(ptr::null_mut())));
        Some(outcome)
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
                context.run(|| Ok(context.ahead.finish(&ptx))).ok();
            }
        };
        // Without a worker, each launch compiles its own kernel.
        let worker = thread::Builder::new().name("sassafras-jit".into()).stack_size(WORKER_STACK_BYTES).spawn(work);
        state.workers.extend(worker.ok());
    }
}

/// Lets each worker finish the kernel that it has begun, starts no more, and unloads what no launch has taken.
pub fn stop(context: &Context) {
    let mut state = lock(&context.ahead.0);
    state.is_stopped = true;
    state.waiting.clear();
    let workers = std::mem::take(&mut state.workers);
    drop(state);
    for worker in workers {
        worker.join().ok();
    }
    for module in lock(&context.ahead.0).outcomes.values().filter_map(take_module) {
        // SAFETY: the module is loaded, and nothing else has it.
        context.clean_up(|| unsafe { cuda!(cuModuleUnload(module)) });
    }
}

fn take_module(outcome: &Outcome) -> Option<CUmodule> {
    Some(outcome.get()?.swap(ptr::null_mut(), Ordering::AcqRel)).filter(|module| !module.is_null())
}

pub fn is_worthwhile(ptx: &CStr) -> bool {
    ptx.count_bytes() >= LEAST_PTX_BYTES
}
