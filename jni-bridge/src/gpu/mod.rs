//! The `gpu` device, on the CUDA driver alone.

mod ahead;
mod columns;
mod constants;
mod driver;
mod function;
mod geometry;
mod graph;
mod grid_function;
mod jit;
mod queue;
mod scheduled;
mod specialised;
mod stacks;
mod stream;
mod tuning;

pub use driver::count;
pub use grid_function::GridFunction;
pub use scheduled::Scheduled;
pub use specialised::RangeFunction;

use crate::backend::{Backend, Code, Memory, Queue};
use crate::{DeviceInfo, Result};
use cudarc::driver::sys::CUdevice_attribute::*;
use driver::{Card, Context, cuda};
use kernel_image::{Shape, Variant};
use std::ptr;
use std::sync::Arc;

const MIN_COMPUTE_CAPABILITY: u32 = 75;

pub fn describe(ordinal: u32) -> Result<DeviceInfo> {
    let card = Card::find(ordinal)?;
    let name = card.name()?;
    let compute_capability = 10 * card.attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?
        + card.attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?;
    let processors = card.attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)?;
    Ok(DeviceInfo {
        refusal: (compute_capability < MIN_COMPUTE_CAPABILITY).then(|| {
            format!("the {name} is sm_{compute_capability}, and sm_{MIN_COMPUTE_CAPABILITY} or newer is needed")
        }),
        name,
        compute_capability,
        memory_bytes: card.memory_bytes()?,
        processors,
        resident_threads: processors * card.attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR)?,
    })
}

/// One of the limits that Java's `DeviceProperties` shows, by its number in the driver's `CUdevice_attribute`.
pub fn attribute(ordinal: u32, number: u32) -> Result<u32> {
    let offered = [
        CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK,
        CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY,
        CU_DEVICE_ATTRIBUTE_MAX_PITCH,
        CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK,
        CU_DEVICE_ATTRIBUTE_CLOCK_RATE,
        CU_DEVICE_ATTRIBUTE_INTEGRATED,
        CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE,
    ];
    let attribute = offered.into_iter().find(|&attribute| attribute as u32 == number);
    Card::find(ordinal)?.attribute(attribute.ok_or_else(|| crate::Error::Misuse(format!("no attribute {number}")))?)
}

pub struct Gpu {
    shared: Arc<queue::Shared>,
    context: Arc<Context>,
}

impl Gpu {
    pub fn open(ordinal: u32, info: &DeviceInfo) -> Result<Self> {
        let context = Arc::new(Context::retain(Card::find(ordinal)?)?);
        Ok(Self { shared: Arc::new(queue::Shared::new(&context, info)?), context })
    }
}

impl Backend for Gpu {
    fn allocate(&self, memory: Memory, bytes: usize) -> Result<u64> {
        let (mut device, mut host) = (0, ptr::null_mut());
        // SAFETY: the pointers are to locals.
        self.context.run(|| unsafe {
            match memory {
                Memory::Device => cuda!(cuMemAlloc_v2(&mut device, bytes)).map(|()| device),
                // Not write-combined, since the host reads it too.
                Memory::Staging => cuda!(cuMemHostAlloc(&mut host, bytes, 0)).map(|()| host as u64),
            }
        })
    }

    unsafe fn free(&self, memory: Memory, address: u64, _: usize) {
        // SAFETY: the caller's promise.
        self.context.clean_up(|| unsafe {
            match memory {
                Memory::Device => cuda!(cuMemFree_v2(address)),
                Memory::Staging => cuda!(cuMemFreeHost(address as *mut _)),
            }
        });
    }

    fn free_bytes(&self) -> Result<usize> {
        let (mut free, mut total) = (0, 0);
        // SAFETY: the pointers are to locals.
        self.context.run(|| unsafe { cuda!(cuMemGetInfo_v2(&mut free, &mut total)) })?;
        Ok(free)
    }

    fn max_stack_bytes(&self, reclaimable: usize) -> Result<u32> {
        self.shared.stacks.affordable(self.free_bytes()? + reclaimable)
    }

    fn release_stacks(&self) -> Result<()> {
        self.shared.stacks.release()
    }

    fn load(&self, variant: &Variant) -> Result<Code> {
        if variant.shape == Shape::Grid {
            return GridFunction::load(&self.context, &variant.ptx, &variant.entry).map(Code::GpuGrid);
        }
        Ok(Code::Gpu(Box::new(RangeFunction::load(&self.context, variant)?), Scheduled::all(&self.context, variant)?))
    }

    fn prepare(&self, variant: &Variant, siblings: &dyn Fn() -> Vec<Variant>) {
        ahead::begin(&self.context, &variant.ptx, &|| siblings().into_iter().map(|sibling| sibling.ptx).collect());
    }

    fn settle(&self) {
        self.context.ahead.stop();
    }

    fn as_current(&self, calls: &mut dyn FnMut() -> Result<()>) -> Result<()> {
        self.context.run(calls)
    }

    fn new_queue(&self) -> Result<Box<dyn Queue>> {
        Ok(Box::new(queue::GpuQueue::new(&self.context, self.shared.clone())?))
    }
}
