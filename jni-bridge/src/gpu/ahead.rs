//! Compiles large kernels in the background. Each takes the driver about a second on one core, and a program that
//! launches one of a class's kernels usually goes on to the others.

use super::driver::Context;
use super::jit;
use std::collections::{HashMap, VecDeque};
use std::ffi::{CStr, CString};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Once, OnceLock, PoisonError, RwLock, Weak};
use std::thread;

/// Machine code, or nothing if compiling failed: the launch that needs it then compiles again, and reports why.
type Outcome = Arc<OnceLock<Option<Vec<u8>>>>;

/// Held for reading while a worker is in the driver, which must not be torn down under it.
static IN_DRIVER: RwLock<()> = RwLock::new(());
static IS_EXITING: AtomicBool = AtomicBool::new(false);

/// The kernels that have been queued for one context.
#[derive(Default)]
pub struct Ahead(Mutex<HashMap<CString, Outcome>>);

impl Ahead {
    fn outcome(&self, ptx: &CStr) -> Option<Outcome> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).get(ptx).cloned()
    }

    pub fn is_queued(&self, ptx: &CStr) -> bool {
        self.outcome(ptx).is_some()
    }

    /// The machine code of a queued kernel. It waits for the worker that has begun on it, or does the work itself.
    /// The context is current.
    pub fn machine_code(&self, ptx: &CStr) -> Option<Vec<u8>> {
        self.outcome(ptx)?.get_or_init(|| jit::link(ptx, None).ok()).clone()
    }
}

pub fn compile(context: &Arc<Context>, kernels: Vec<CString>) {
    static AT_EXIT: Once = Once::new();
    // SAFETY: the function takes no arguments. Handlers run last first, so this one runs before the driver's.
    AT_EXIT.call_once(|| _ = unsafe { libc::atexit(stop_workers) });

    let mut queued = context.ahead.0.lock().unwrap_or_else(PoisonError::into_inner);
    let new: VecDeque<_> = kernels.into_iter().filter(|ptx| !queued.contains_key(ptx)).collect();
    queued.extend(new.iter().map(|ptx| (ptx.clone(), Outcome::default())));
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let workers = new.len().min(cores * 3 / 4);
    let queue = Arc::new(Mutex::new(new));
    for _ in 0..workers {
        let (context, queue) = (Arc::downgrade(context), queue.clone());
        // Without a worker, each launch compiles its own kernel.
        thread::Builder::new()
            .name("sassafras-jit".into())
            .stack_size(WORKER_STACK_BYTES)
            .spawn(move || while work(&context, &queue).is_some() {})
            .ok();
    }
}

/// The driver's compiler recurses.
const WORKER_STACK_BYTES: usize = 64 << 20;

/// Compiles one kernel; none if there is no more to do.
fn work(context: &Weak<Context>, queue: &Mutex<VecDeque<CString>>) -> Option<()> {
    let _in_driver = IN_DRIVER.read().ok().filter(|_| !IS_EXITING.load(Ordering::SeqCst))?;
    let ptx = queue.lock().ok()?.pop_front()?;
    let context = context.upgrade()?;
    context.run(|| Ok(context.ahead.machine_code(&ptx))).ok().map(drop)
}

extern "C" fn stop_workers() {
    IS_EXITING.store(true, Ordering::SeqCst);
    drop(IN_DRIVER.write());
}
