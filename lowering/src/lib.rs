//! The whole program: finds the kernels on a class path, and turns each, with all that it reaches, into explicit SSA.
//!
//! | stage | what it does |
//! |---|---|
//! | `discovery` | finds the kernels and their options |
//! | `companions` | finds the functions that a kernel is launched with, such as a reduction's combiner |
//! | `flow` | works out what a kernel reaches, and which objects flow where |
//! | `problems` | reports what it reaches that cannot run on a device |
//! | `blocks` | finds what it uses of `launch`, and shared arrays that would outlive their block |
//! | `link` | builds a module with direct calls, explicit exceptions and the facts about each access |
//! | the optimiser, with `parameters` between its two halves | |
//! | `explicit` | turns objects and checks into raw memory and branches |
//! | `manifest` | tells the host what the code needs from it |

mod arrivals;
mod blocks;
mod companions;
mod diagnostic;
mod discovery;
mod explicit;
mod flow;
mod java;
mod link;
mod manifest;
mod parameters;
mod pipeline;
mod problems;
mod provenance;

pub use diagnostic::Diagnostic;
pub use discovery::KernelSpec;
pub use pipeline::Lowered;

use arrivals::Arrivals;
use frontend_jvm::ClassPath;
use java::bodies::Bodies;

/// A class path, and what has been learnt of it so far. Threads may lower its kernels at the same time.
pub struct Program<'p> {
    bodies: Bodies<'p>,
    arrivals: Arrivals,
}

impl<'p> Program<'p> {
    pub fn new(path: &'p ClassPath) -> Result<Program<'p>, Vec<Diagnostic>> {
        let summaries = path.summaries().map_err(|error| vec![Diagnostic::new(error)])?;
        Ok(Program { bodies: Bodies::new(path)?, arrivals: Arrivals::new(summaries) })
    }

    /// The kernels of the input, in a fixed order.
    pub fn kernels(&self) -> Result<Vec<KernelSpec>, Vec<Diagnostic>> {
        discovery::find_kernels(self)
    }

    pub fn lower(&self, spec: &KernelSpec) -> Result<Lowered, Vec<Diagnostic>> {
        pipeline::lower(self, spec)
    }

    /// The shortest path of calls, innermost first, from the kernel to a method whose name holds the text; empty if
    /// it reaches none.
    pub fn why(&self, spec: &KernelSpec, text: &str) -> Vec<ssa::Frame> {
        pipeline::analyse(self, spec).map_or(Vec::new(), |(flow, root)| problems::path_to(&flow, root, text))
    }
}
