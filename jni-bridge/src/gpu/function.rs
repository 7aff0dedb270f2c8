//! A kernel's entry, compiled from PTX by the driver.

use super::driver::{Context, cuda};
use super::geometry::Geometry;
use super::jit;
use super::stream::CudaStream;
use crate::{Grid, Launch, Result, schedules};
use cudarc::driver::sys::CUfunction_attribute::{self, *};
use cudarc::driver::sys::{CUfunction, CUmodule};
use kernel_image::Mapping;
use std::ffi::{CStr, c_void};
use std::ptr;
use std::sync::Arc;

/// Among those that keep equally many threads resident, the first is taken. A larger block holds its multiprocessor's
/// room until its slowest warp ends, and a smaller one costs more to schedule.
const BLOCK_SIZES: [u32; 5] = [256, 128, 64, 512, 32];
const LARGEST_BLOCK: u32 = kernel_image::abi::MAX_BLOCK_SIZE;
/// With fewer, a multiprocessor has too few warps to fill its waits.
const TILES_A_PROCESSOR: u32 = 192;
/// A few times what it holds at once, so that little of the card idles at the end.
const STRIDING_THREADS_A_PROCESSOR: u32 = 8192;

pub struct Function {
    pub(super) context: Arc<Context>,
    module: CUmodule,
    pub(super) handle: CUfunction,
    /// The most threads in a block that its registers allow.
    pub(super) max_block_size: u32,
    /// The best number of threads in a block.
    pub(super) block_size: u32,
    /// The stack that it needs without recursion.
    pub(super) frame_bytes: u32,
    mapping: Mapping,
    /// The entry whose threads take tiles. It lies in this one's module, and has none of its own.
    tiled: Option<Box<Function>>,
}

// SAFETY: the driver's handles may be used from any thread, and by several at once.
unsafe impl Send for Function {}
// SAFETY: as above.
unsafe impl Sync for Function {}

impl Function {
    pub(super) fn load(context: &Arc<Context>, ptx: &str, entry: &str) -> Result<Self> {
        Self::load_within(context, ptx, entry, None)
    }

    pub(super) fn load_within(context: &Arc<Context>, ptx: &str, entry: &str, registers: Option<u32>) -> Result<Self> {
        let entry = jit::c_string(entry)?;
        context.run(|| {
            let module = jit::load(context, ptx, registers)?;
            let mut function = Self::in_module(context, module);
            function.find(module, &entry)?;
            Ok(function)
        })
    }

    pub(super) fn load_mapped(context: &Arc<Context>, ptx: &str, entry: &str, mapping: &Mapping) -> Result<Self> {
        let mut function = Self::load(context, ptx, entry)?;
        function.mapping = mapping.clone();
        // Only if another block can run while this one waits for its slowest warp.
        if mapping.gathers && context.run(|| function.resident_blocks(LARGEST_BLOCK))? > 1 {
            function.block_size = LARGEST_BLOCK;
        }
        if mapping.gpu_tile.is_some() {
            let entry = jit::c_string(&kernel_image::tiled_entry(entry))?;
            let mut tiled = Self::in_module(context, ptr::null_mut());
            context.run(|| tiled.find(function.module, &entry))?;
            function.tiled = Some(Box::new(tiled));
        }
        Ok(function)
    }

    fn in_module(context: &Arc<Context>, module: CUmodule) -> Self {
        Self {
            context: context.clone(),
            module,
            handle: ptr::null_mut(),
            max_block_size: 0,
            block_size: 0,
            frame_bytes: 0,
            mapping: Mapping::default(),
            tiled: None,
        }
    }

    fn find(&mut self, module: CUmodule, entry: &CStr) -> Result<()> {
        // SAFETY: the module is loaded, and the name ends with a zero.
        unsafe { cuda!(cuModuleGetFunction(&mut self.handle, module, entry.as_ptr()))? };
        self.max_block_size = self.attribute(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK)?;
        self.block_size = self.best_block_size()?;
        self.frame_bytes = self.attribute(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES)?;
        Ok(())
    }

    /// The entry that suits a launch, and its grid.
    pub(super) fn covering(&self, launch: &Launch, processors: u32) -> (&Function, Geometry) {
        let extent = launch.extent();
        let tile = schedules::for_launch(self.mapping.gpu_tile, self.mapping.row_length.as_ref(), launch);
        let tiled = self.tiled.as_deref().zip(tile).filter(|_| !launch.is_index_by_index);
        let tiled = tiled.filter(|(_, tile)| schedules::tiles_pay(tile, extent, processors * TILES_A_PROCESSOR));
        let (function, mut cells) = tiled.map_or((self, extent), |(tiled, tile)| (tiled, tile.cells(extent)));
        if let Some(axis) = self.mapping.stride_axis.map(|axis| axis as usize) {
            // A stride of whole steps keeps each thread's indices in ascending order.
            let step = tiled.map_or(1, |(_, tile)| tile.steps[axis]);
            let most = (processors * STRIDING_THREADS_A_PROCESSOR).div_ceil(cells[1 - axis].max(1));
            cells[axis] = cells[axis].min(most.next_multiple_of(step));
        }
        cells.rotate_left(self.mapping.turned.into());
        let even =
            Geometry::one_block_each(cells, function.max_block_size, processors).filter(|_| self.mapping.is_even);
        (function, even.unwrap_or_else(|| Geometry::covering(cells[0], cells[1], function.block_size, processors)))
    }

    /// # Safety
    /// The context is current, and the words are what the entry expects, one for each of its parameters.
    pub(super) unsafe fn launch(&self, stream: &CudaStream, geometry: Geometry, words: &[u64]) -> Result<()> {
        let bytes = size_of_val(words);
        let mut extra = packed(words, &bytes);
        let Geometry { grid: [x, y, z], block: [width, height] } = geometry;
        let (parameters, extra) = (ptr::null_mut(), extra.as_mut_ptr());
        // SAFETY: the caller's promise; the driver only reads the words, before it returns.
        unsafe { cuda!(cuLaunchKernel(self.handle, x, y, z, width, height, 1, 0, stream.handle, parameters, extra)) }
    }

    pub(super) fn grid_of(&self, Geometry { grid, block: [width, height] }: Geometry) -> Grid {
        Grid { blocks: grid, threads: [width, height, 1], shared_bytes: 0, cooperative: false }
    }

    fn best_block_size(&self) -> Result<u32> {
        let largest = self.max_block_size;
        let (mut best, mut most_resident) = (largest, 0);
        for size in BLOCK_SIZES.into_iter().filter(|&size| size <= largest) {
            let resident = self.resident_blocks(size)? * size;
            if resident > most_resident {
                (best, most_resident) = (size, resident);
            }
        }
        Ok(best)
    }

    fn resident_blocks(&self, size: u32) -> Result<u32> {
        let mut blocks = 0;
        if size <= self.max_block_size {
            // SAFETY: the function is loaded, and the pointer is to a local.
            unsafe { cuda!(cuOccupancyMaxActiveBlocksPerMultiprocessor(&mut blocks, self.handle, size as i32, 0))? };
        }
        Ok(blocks as u32)
    }

    fn attribute(&self, attribute: CUfunction_attribute) -> Result<u32> {
        let mut value = 0;
        // SAFETY: the function is loaded, and the pointer is to a local.
        unsafe { cuda!(cuFuncGetAttribute(&mut value, attribute, self.handle))? };
        Ok(value as u32)
    }
}

/// The `extra` of `cuLaunchKernel` that passes all parameters in one buffer, as they lie side by side.
fn packed(words: &[u64], bytes: &usize) -> [*mut c_void; 5] {
    let [buffer_pointer, buffer_size, end] = [1, 2, 0].map(ptr::without_provenance_mut);
    [buffer_pointer, words.as_ptr().cast_mut().cast(), buffer_size, ptr::from_ref(bytes).cast_mut().cast(), end]
}

impl Drop for Function {
    fn drop(&mut self) {
        if self.module.is_null() {
            return;
        }
        // SAFETY: a stream keeps the function while its kernel runs.
        self.context.clean_up(|| unsafe { cuda!(cuModuleUnload(self.module)) });
    }
}
