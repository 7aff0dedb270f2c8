//! An open device: its pools of memory, queues and transfer buffers, shared by all host threads.

mod traffic;
mod trimming;

pub use traffic::RunningKernel;

use crate::backend::{Backend, Memory, Program, Queue};
use crate::pool::Pool;
use crate::transfer::{self, Lane};
use crate::{DeviceInfo, Error, Result, cpu, gpu, lock};
use kernel_image::Variant;
use rayon::ThreadPool;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use traffic::Traffic;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Cpu,
    Gpu(u32),
}

impl Target {
    pub fn describe(self) -> Result<DeviceInfo> {
        match self {
            Self::Cpu => Ok(cpu::describe()),
            Self::Gpu(ordinal) => gpu::describe(ordinal),
        }
    }
}

/// Dropping it frees all that was allocated on it.
pub struct Device {
    pub(crate) idle_queues: Mutex<Vec<Box<dyn Queue>>>,
    pub(crate) idle_lanes: Mutex<Vec<Lane>>,
    pub(crate) transfer_threads: Arc<ThreadPool>,
    /// How many arrays are on their way.
    pub(crate) transfers: AtomicUsize,
    device_memory: Pool,
    staging_memory: Pool,
    backend: Arc<dyn Backend>,
    traffic: Arc<Traffic>,
    /// Whether freeing memory waits for the running kernels.
    frees_wait: bool,
    is_used: AtomicBool,
    /// Held while the device is trimmed.
    is_settled: Mutex<bool>,
}

impl Device {
    pub fn open(target: Target) -> Result<Arc<Self>> {
        let info = target.describe()?;
        if let Some(refusal) = info.refusal {
            return Err(Error::Unavailable(refusal));
        }
        let transfer_threads = Arc::new(transfer::start_threads()?);
        let backend: Arc<dyn Backend> = match target {
            Target::Cpu => Arc::new(cpu::Cpu::open(&info, transfer_threads.clone())?),
            Target::Gpu(ordinal) => Arc::new(gpu::Gpu::open(ordinal, &info)?),
        };
        Ok(Arc::new(Self {
            idle_queues: Mutex::default(),
            idle_lanes: Mutex::default(),
            transfer_threads,
            transfers: AtomicUsize::new(0),
            device_memory: Pool::new(backend.clone(), Memory::Device),
            staging_memory: Pool::new(backend.clone(), Memory::Staging),
            backend,
            traffic: Traffic::of(target),
            frees_wait: target != Target::Cpu,
            is_used: AtomicBool::new(false),
            is_settled: Mutex::new(false),
        }))
    }

    /// The memory is not zeroed. Fails with [`Error::OutOfMemory`] when there is not enough.
    pub fn allocate(&self, memory: Memory, bytes: usize) -> Result<u64> {
        self.is_used.store(true, Ordering::Relaxed);
        self.pool(memory).allocate(bytes, || {
            // On the processor both kinds are the same memory.
            for pool in [Memory::Device, Memory::Staging].into_iter().filter(|&kind| kind == memory || !self.frees_wait)
            {
                self.pool(pool).release_idle();
            }
            self.backend.release_stacks()
        })
    }

    /// # Safety
    /// Neither the host nor queued work uses the block any more.
    pub unsafe fn free(&self, memory: Memory, address: u64) -> Result<()> {
        let pool = self.pool(memory);
        self.is_used.store(true, Ordering::Relaxed);
        // SAFETY: the caller's promise.
        unsafe { pool.free(address)? };
        while !self.frees_wait && pool.has_surplus() {
            pool.release_oldest();
        }
        Ok(())
    }

    pub fn available_bytes(&self) -> Result<usize> {
        Ok(self.backend.free_bytes()? + self.device_memory.idle_bytes())
    }

    pub fn max_stack_bytes(&self) -> Result<u32> {
        self.backend.max_stack_bytes(self.device_memory.idle_bytes())
    }

    /// Lets the device get ahead on the kernels that are likely to be loaded after this one.
    pub fn prepare(&self, variant: &Variant, siblings: &dyn Fn() -> Vec<Variant>) {
        self.backend.prepare(variant, siblings);
    }

    /// Ends what `prepare` began, and all trimming.
    pub fn settle(&self) {
        *lock(&self.is_settled) = true;
        self.backend.settle();
    }

    pub fn load(&self, variant: &Variant) -> Result<Arc<Program>> {
        let code = self.making_room(|| self.backend.load(variant))?;
        Ok(Arc::new(Program {
            code,
            shape: variant.shape,
            cpu_tile: variant.mapping.cpu_tile,
            row_length: variant.mapping.row_length.clone(),
            parameter_count: variant.parameters.len(),
        }))
    }

    /// Runs other libraries' calls, which are to find this device to be the current one.
    pub fn as_current(&self, mut calls: impl FnMut() -> Result<()>) -> Result<()> {
        self.backend.as_current(&mut calls)
    }

    pub(crate) fn take_queue(&self) -> Result<Box<dyn Queue>> {
        self.is_used.store(true, Ordering::Relaxed);
        let idle = lock(&self.idle_queues).pop();
        idle.map_or_else(|| self.making_room(|| self.backend.new_queue()), Ok)
    }

    /// Runs something for which the driver allocates, once more if the pool held what it needed.
    pub(crate) fn making_room<T>(&self, mut action: impl FnMut() -> Result<T>) -> Result<T> {
        match action() {
            Err(Error::OutOfMemory(_)) => {
                self.device_memory.release_idle();
                action()
            }
            outcome => outcome,
        }
    }

    fn pool(&self, memory: Memory) -> &Pool {
        match memory {
            Memory::Device => &self.device_memory,
            Memory::Staging => &self.staging_memory,
        }
    }
}
