//! A kernel for grids of the user's shape.
//!
//! A block's threads share one set of registers, and the user chooses how many threads there are. So where the code
//! takes too many registers for a block, it is compiled again with fewer.

use super::driver::{Context, cuda};
use super::function::Function;
use super::stream::CudaStream;
use crate::backend::USUAL_PARAMETERS;
use crate::{Grid, GridLimits, Result, lock};
use cudarc::driver::sys::CUdevice_attribute::*;
use cudarc::driver::sys::CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
use smallvec::SmallVec;
use std::ffi::c_void;
use std::ptr;
use std::sync::{Arc, Mutex};

/// Each of a multiprocessor's four parts has a quarter of the registers, and takes whole warps.
const THREAD_GRANULE: u32 = 4 * 32;
const REGISTER_GRANULE: u32 = 8;

pub struct GridFunction {
    pub(super) context: Arc<Context>,
    ptx: String,
    entry: String,
    max_shared_bytes: u32,
    /// Each takes larger blocks than the one before.
    compiled: Mutex<Vec<Arc<Function>>>,
}

impl GridFunction {
    pub(super) fn load(context: &Arc<Context>, ptx: &str, entry: &str) -> Result<Self> {
        let function = Self {
            context: context.clone(),
            ptx: ptx.to_owned(),
            entry: entry.to_owned(),
            max_shared_bytes: context.card.attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)?,
            compiled: Mutex::default(),
        };
        let unlimited = function.compile(None)?;
        lock(&function.compiled).push(unlimited);
        Ok(function)
    }

    fn compile(&self, max_registers: Option<u32>) -> Result<Arc<Function>> {
        let function = Function::load_within(&self.context, &self.ptx, &self.entry, max_registers)?;
        let (attribute, bytes) = (CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, self.max_shared_bytes as i32);
        // SAFETY: the function is loaded. It declares no shared memory of its own, so it may have all there is.
        self.context.run(|| unsafe { cuda!(cuFuncSetAttribute(function.handle, attribute, bytes)) })?;
        Ok(Arc::new(function))
    }

    pub(super) fn for_block_size(&self, threads: u32) -> Result<Arc<Function>> {
        let mut compiled = lock(&self.compiled);
        if let Some(function) = compiled.iter().find(|function| function.max_block_size >= threads) {
            return Ok(function.clone());
        }
        let registers = self.context.card.attribute(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK)?;
        let each = registers / threads.next_multiple_of(THREAD_GRANULE) / REGISTER_GRANULE * REGISTER_GRANULE;
        let function = self.compile(Some(each))?;
        compiled.push(function.clone());
        Ok(function)
    }

    pub fn limits(&self, block_size: u32, shared_bytes: u32) -> Result<GridLimits> {
        let mut blocks = 0;
        if shared_bytes <= self.max_shared_bytes {
            let (function, threads, bytes) =
                (self.for_block_size(block_size)?, block_size as i32, shared_bytes as usize);
            // SAFETY: the function is loaded, and the pointer is to a local.
            self.context.run(|| unsafe {
                cuda!(cuOccupancyMaxActiveBlocksPerMultiprocessor(&mut blocks, function.handle, threads, bytes))
            })?;
        }
        let processors = self.context.card.attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)?;
        Ok(GridLimits { shared_bytes: self.max_shared_bytes, concurrent_blocks: blocks as u32 * processors })
    }
}

impl Function {
    /// # Safety
    /// As for [`Function::launch`].
    pub(super) unsafe fn launch_grid(&self, stream: &CudaStream, grid: &Grid, words: &[u64]) -> Result<()> {
        let mut parameters: SmallVec<[*mut c_void; USUAL_PARAMETERS]> =
            words.iter().map(|word| ptr::from_ref(word).cast_mut().cast()).collect();
        let Grid { blocks: [x, y, z], threads: [width, height, depth], shared_bytes: shared, cooperative } = *grid;
        let (kernel, stream, words, extra) = (self.handle, stream.handle, parameters.as_mut_ptr(), ptr::null_mut());
        // SAFETY: the caller's promise; the driver only reads the words, before it returns.
        unsafe {
            if cooperative {
                cuda!(cuLaunchCooperativeKernel(kernel, x, y, z, width, height, depth, shared, stream, words))
            } else {
                cuda!(cuLaunchKernel(kernel, x, y, z, width, height, depth, shared, stream, words, extra))
            }
        }
    }
}
