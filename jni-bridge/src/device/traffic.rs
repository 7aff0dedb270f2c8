//! Finds the gaps between a card's kernels. The driver frees memory only once all kernels have ended, which may be
//! never, and can hold up other calls meanwhile.

use super::Target;
use crate::lock;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

/// A chore that takes longer is waiting for another library's kernel, and ours no longer wait for it.
const PATIENCE: Duration = Duration::from_millis(200);
const POLL: Duration = Duration::from_micros(100);

#[derive(Default)]
pub struct Traffic {
    kernels: AtomicUsize,
    chores: AtomicUsize,
    latest_chore: Mutex<Option<Instant>>,
}

/// Lives from before a kernel is queued until it is known to have ended.
pub struct RunningKernel(Arc<Traffic>);

impl Traffic {
    /// All devices on one card share it.
    pub fn of(target: Target) -> Arc<Self> {
        static CARDS: Mutex<BTreeMap<u32, Arc<Traffic>>> = Mutex::new(BTreeMap::new());
        match target {
            Target::Cpu => Arc::default(),
            Target::Gpu(ordinal) => lock(&CARDS).entry(ordinal).or_default().clone(),
        }
    }

    pub fn has_kernels(&self) -> bool {
        self.kernels.load(SeqCst) > 0
    }

    /// Lets a chore that has begun end first.
    pub fn start_kernel(self: &Arc<Self>) -> RunningKernel {
        // Each side announces itself before it looks for the other, so one of them sees the other.
        self.kernels.fetch_add(1, SeqCst);
        while self.chores.load(SeqCst) > 0 && lock(&self.latest_chore).is_some_and(|start| start.elapsed() < PATIENCE) {
            thread::sleep(POLL);
        }
        RunningKernel(self.clone())
    }

    /// Does the chore unless a kernel runs, and returns whether it did.
    pub fn between_kernels(&self, chore: impl FnOnce()) -> bool {
        if self.has_kernels() {
            return false;
        }
        *lock(&self.latest_chore) = Some(Instant::now());
        self.chores.fetch_add(1, SeqCst);
        let is_gap = !self.has_kernels();
        if is_gap {
            chore();
        }
        self.chores.fetch_sub(1, SeqCst);
        is_gap
    }
}

impl Drop for RunningKernel {
    fn drop(&mut self) {
        self.0.kernels.fetch_sub(1, SeqCst);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chores_wait_for_the_kernels_of_every_device_on_the_card() {
        let kernel = Traffic::of(Target::Gpu(901)).start_kernel();
        assert!(!Traffic::of(Target::Gpu(901)).between_kernels(|| panic!("a kernel runs")));
        assert!(Traffic::of(Target::Gpu(902)).between_kernels(|| ()));
        drop(kernel);
        assert!(Traffic::of(Target::Gpu(901)).between_kernels(|| ()));
    }

    #[test]
    fn a_chore_that_is_stuck_does_not_keep_kernels_from_starting() {
        let traffic = Traffic::of(Target::Cpu);
        let start = Instant::now();
        assert!(traffic.between_kernels(|| drop(traffic.start_kernel())));
        assert!(start.elapsed() >= PATIENCE);
    }
}
