//! The `cpu` device: compiled code on the processor's cores. It has memory of its own, so that it runs the same
//! transfers as a GPU.

mod columns;
mod compare;
mod elf;
mod fiber;
mod job;
mod queue;
mod team;

pub use compare::for_each_mask_word;
pub use elf::LoadedObject;
pub use team::limits as grid_limits;

use crate::backend::{ALIGNMENT, Backend, Code, Memory, Queue};
use crate::pages::{PAGE_BYTES, prefer_huge_pages};
use crate::{DeviceInfo, Error, Result};
use kernel_image::{Variant, block_entry};
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::alloc::{self, Layout};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

const MAX_STACK_BYTES: u32 = 64 << 20;

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

pub fn describe() -> DeviceInfo {
    let cpuinfo = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let name = cpuinfo.lines().find_map(|line| line.strip_prefix("model name")?.split_once(": "));
    DeviceInfo {
        name: name.map_or("x86-64", |(_, name)| name).to_owned(),
        compute_capability: 0,
        // Linux grants more than it has and then kills the process, so the device keeps to a share.
        memory_bytes: host_memory_bytes() / 2,
        processors: cores() as u32,
        resident_threads: cores() as u32,
        refusal: missing_feature().map(|it| format!("the cpu device needs x86-64-v3, and this processor lacks {it}")),
    }
}

fn host_memory_bytes() -> usize {
    // SAFETY: the call has no precondition.
    let physical = unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) } as usize * PAGE_BYTES;
    let container = std::fs::read_to_string("/sys/fs/cgroup/memory.max").ok().and_then(|text| text.trim().parse().ok());
    physical.min(container.unwrap_or(usize::MAX))
}

fn missing_feature() -> Option<&'static str> {
    macro_rules! features {
        ($($name:tt),*) => { [$(($name, is_x86_feature_detected!($name))),*] };
    }
    let features = features!("avx2", "fma", "bmi1", "bmi2", "f16c", "lzcnt", "movbe", "popcnt", "sse4.2");
    features.into_iter().find(|(_, present)| !present).map(|(name, _)| name)
}

pub struct Cpu {
    kernel_threads: Arc<ThreadPool>,
    /// Apart from the kernels' threads, so that one launch's transfers do not wait for another's kernel.
    transfer_threads: Arc<ThreadPool>,
    free_bytes: AtomicUsize,
}

impl Cpu {
    pub fn open(info: &DeviceInfo, transfer_threads: Arc<ThreadPool>) -> Result<Self> {
        let threads = ThreadPoolBuilder::new().num_threads(cores()).thread_name(|_| "sassafras-cpu".into()).build()?;
        Ok(Self { kernel_threads: Arc::new(threads), transfer_threads, free_bytes: info.memory_bytes.into() })
    }
}

impl Backend for Cpu {
    fn allocate(&self, _: Memory, bytes: usize) -> Result<u64> {
        let too_much = || Error::OutOfMemory(format!("{bytes} bytes"));
        let layout = Layout::from_size_align(bytes, ALIGNMENT).map_err(|_| too_much())?;
        let take = |free: usize| free.checked_sub(bytes);
        self.free_bytes.try_update(Ordering::Relaxed, Ordering::Relaxed, take).map_err(|_| too_much())?;
        // SAFETY: the pool never asks for 0 bytes.
        let address = unsafe { alloc::alloc(layout) } as usize;
        if address == 0 {
            self.free_bytes.fetch_add(bytes, Ordering::Relaxed);
            return Err(too_much());
        }
        prefer_huge_pages(address, bytes);
        Ok(address as u64)
    }

    unsafe fn free(&self, _: Memory, address: u64, bytes: usize) {
        // SAFETY: `allocate` made the block with this layout.
        unsafe { alloc::dealloc(address as *mut u8, Layout::from_size_align_unchecked(bytes, ALIGNMENT)) };
        self.free_bytes.fetch_add(bytes, Ordering::Relaxed);
    }

    fn free_bytes(&self) -> Result<usize> {
        Ok(self.free_bytes.load(Ordering::Relaxed))
    }

    fn max_stack_bytes(&self, _: usize) -> Result<u32> {
        Ok(MAX_STACK_BYTES)
    }

    /// Stacks take none of the device's memory here.
    fn release_stacks(&self) -> Result<()> {
        Ok(())
    }

    fn load(&self, variant: &Variant) -> Result<Code> {
        let load = |object: &[u8], entry: &str| LoadedObject::load(object, entry).map(Arc::new);
        let scheduled = (variant.block_schedules.iter().filter(|schedule| !schedule.cpu_object.is_empty()))
            .map(|schedule| Ok((schedule.clone(), load(&schedule.cpu_object, &block_entry(&variant.entry))?)));
        Ok(Code::Cpu(load(&variant.cpu_object, &variant.entry)?, scheduled.collect::<Result<_>>()?))
    }

    fn new_queue(&self) -> Result<Box<dyn Queue>> {
        Ok(Box::new(queue::CpuQueue::new(self.kernel_threads.clone(), self.transfer_threads.clone())))
    }
}
