//! A chain of kernels as a graph of the driver's, which starts each sooner than a stream does. All methods need the
//! context to be current.

use super::driver::{Context, cuda};
use super::function::Function;
use super::stream::CudaStream;
use crate::backend::USUAL_PARAMETERS;
use crate::{Error, Grid, Result};
use cudarc::driver::sys::{CUDA_KERNEL_NODE_PARAMS, CUgraph, CUgraphExec, CUgraphNode};
use smallvec::SmallVec;
use std::ffi::c_void;
use std::ptr;
use std::sync::Arc;

pub struct Graph {
    context: Arc<Context>,
    /// Null until it has a node.
    graph: CUgraph,
    nodes: Vec<CUgraphNode>,
    /// Null until it is first launched. It has all its nodes by then.
    executable: CUgraphExec,
}

// SAFETY: a graph may be used from any thread, by one at a time.
unsafe impl Send for Graph {}

pub struct Node<'a> {
    pub function: &'a Function,
    pub grid: Grid,
    /// One for each of the entry's parameters.
    pub words: &'a [u64],
}

impl Graph {
    pub fn new(context: &Arc<Context>) -> Self {
        Self { context: context.clone(), graph: ptr::null_mut(), nodes: Vec::new(), executable: ptr::null_mut() }
    }

    pub fn set(&mut self, place: usize, node: &Node) -> Result<()> {
        let mut words: SmallVec<[*mut c_void; USUAL_PARAMETERS]> =
            node.words.iter().map(|word| ptr::from_ref(word).cast_mut().cast()).collect();
        let Grid { blocks, threads, shared_bytes, .. } = node.grid;
        let kernel = CUDA_KERNEL_NODE_PARAMS {
            func: node.function.handle,
            gridDimX: blocks[0],
            gridDimY: blocks[1],
            gridDimZ: blocks[2],
            blockDimX: threads[0],
            blockDimY: threads[1],
            blockDimZ: threads[2],
            sharedMemBytes: shared_bytes,
            kernelParams: words.as_mut_ptr(),
            extra: ptr::null_mut(),
            kern: ptr::null_mut(),
            ctx: ptr::null_mut(),
        };
        if let Some(&known) = self.nodes.get(place) {
            let executable = self.executable()?;
            // SAFETY: the node is of the executable's graph, and the driver copies the words before it returns.
            return unsafe { cuda!(cuGraphExecKernelNodeSetParams_v2(executable, known, &kernel)) };
        } else if !self.executable.is_null() {
            return Err(Error::Misuse("a chain that has run cannot grow".into()));
        }
        let (before, mut added) = (&self.nodes[place.saturating_sub(1)..], ptr::null_mut());
        // SAFETY: the node before is the graph's, and the driver copies the words before it returns.
        unsafe {
            if self.graph.is_null() {
                cuda!(cuGraphCreate(&mut self.graph, 0))?;
            }
            let first = before.first().map_or(ptr::null(), ptr::from_ref);
            cuda!(cuGraphAddKernelNode_v2(&mut added, self.graph, first, before.len(), &kernel))?;
        }
        self.nodes.push(added);
        Ok(())
    }

    /// # Safety
    /// Each node's function is still loaded, and its words are what that expects.
    pub unsafe fn launch(&mut self, stream: &CudaStream) -> Result<()> {
        let executable = self.executable()?;
        // SAFETY: the caller's promise.
        unsafe { cuda!(cuGraphLaunch(executable, stream.handle)) }
    }

    fn executable(&mut self) -> Result<CUgraphExec> {
        if self.executable.is_null() {
            // SAFETY: the pointer is to a field, and the driver refuses a null graph.
            unsafe { cuda!(cuGraphInstantiateWithFlags(&mut self.executable, self.graph, 0))? };
        }
        Ok(self.executable)
    }
}

impl Drop for Graph {
    fn drop(&mut self) {
        // SAFETY: each exists unless it is null, and is not used again.
        self.context.clean_up(|| unsafe {
            if !self.executable.is_null() {
                cuda!(cuGraphExecDestroy(self.executable))?;
            }
            if self.graph.is_null() { Ok(()) } else { cuda!(cuGraphDestroy(self.graph)) }
        });
    }
}
