//! The whole program: finds the kernels on a class path, and turns each, with all that it reaches, into explicit SSA.
//!
//! | stage | what it does |
//! |---|---|
//! | `discovery` | finds the kernels and their options |
//! | `carriers` | finds the kernels that a library runs on behalf of the program's own classes |
//! | `companions` | finds the functions that a kernel is launched with, such as a reduction's combiner |
//! | `streams` | finds the pipelines, and the form of each kernel that they launch |
//! | `flow` | works out what a kernel reaches, and which objects flow where |
//! | `problems` | reports what it reaches that cannot run on a device |
//! | `blocks` | finds what it uses of `launch`, and shared arrays that would outlive their block |
//! | `link` | builds a module with direct calls, explicit exceptions and the facts about each access |
//! | the optimiser, with `parameters` between its two halves | |
//! | `footprint` | works out which elements of the host's arrays each index touches |
//! | `views` | lets the memory of buffers and segments pass for arrays, where it can |
//! | `stack` | keeps recursion within the stack, and lets it go on in the heap |
//! | `collection` | finds where garbage may be collected, the roots there, and the stores that may publish an object |
//! | `traps` | lets a kernel that may hand indices back leave them out |
//! | `explicit` | turns objects and checks into raw memory and branches |
//! | `manifest` | tells the host what the code needs from it |

mod arrivals;
mod blocks;
mod carriers;
mod collection;
mod companions;
mod diagnostic;
mod discovery;
mod draft;
mod explicit;
mod flow;
mod footprint;
mod forecast;
mod java;
mod link;
mod manifest;
mod parameters;
mod pipeline;
mod problems;
mod provenance;
mod remnants;
mod schedules;
mod stack;
mod streams;
mod tables;
mod tiles;
mod traceless;
mod traps;
mod views;

pub use diagnostic::Diagnostic;
pub use discovery::KernelSpec;
pub use pipeline::Lowered;
pub use remnants::Remnant;
pub use schedules::ScheduleNote;
pub use streams::{Form, Part};

use arrivals::Arrivals;
use frontend_jvm::ClassPath;
use java::bodies::Bodies;
use ssa::TypeName;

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
        self.kernels_of(&|_| true)
    }

    /// Likewise, but only those that the wanted classes are or hold.
    pub fn kernels_of(&self, is_wanted: &dyn Fn(TypeName) -> bool) -> Result<Vec<KernelSpec>, Vec<Diagnostic>> {
        discovery::find_kernels(self, is_wanted)
    }

    /// The one kernel for a launch whose kernel objects have the classes `subjects`, and which also sends `types`.
    pub fn kernel_for_launch(
        &self,
        operation: kernel_image::Operation,
        subjects: &[TypeName],
        types: &[TypeName],
    ) -> Result<KernelSpec, Vec<Diagnostic>> {
        discovery::kernel_for_launch(self, operation, subjects, types).map_err(|problem| vec![problem])
    }

    /// As [`Program::kernel_for_launch`], for a pipeline's kernel of this form.
    pub fn fused_kernel_for_launch(
        &self,
        operation: kernel_image::Operation,
        form: Form,
        types: &[TypeName],
    ) -> KernelSpec {
        let mut spec =
            discovery::specify_fused(&self.bodies.hierarchy, operation, form.checked(&self.bodies.hierarchy));
        spec.options.types.extend(types);
        KernelSpec { is_for_launch: true, ..spec }
    }

    /// Whether a class is the user's own.
    pub fn is_input(&self, class: TypeName) -> bool {
        self.bodies.hierarchy.source(class) == Some(frontend_jvm::Source::Input)
    }

    pub fn lower(&self, spec: &KernelSpec) -> Result<Lowered, Vec<Diagnostic>> {
        pipeline::lower(self, spec)
    }

    /// The shortest path of calls, innermost first, from the kernel to a method whose name holds the text; empty if
    /// it reaches none.
    pub fn why(&self, spec: &KernelSpec, text: &str) -> Vec<ssa::Frame> {
        pipeline::analyse(self, spec, true).map_or(Vec::new(), |(flow, root)| problems::path_to(&flow, root, text))
    }
}
