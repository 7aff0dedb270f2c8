//! The two machines that code is generated for.

use crate::{Error, Result, flag_floats, llvm_extras, pipeline};
use inkwell::OptimizationLevel;
use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::module::Module;
use inkwell::targets::{self, CodeModel, InitializationConfig, RelocMode, TargetMachine, TargetTriple};
use std::sync::Once;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Gpu,
    Cpu,
}

impl Target {
    /// A GPU is the oldest that is supported, unless a compute capability is given.
    pub(crate) fn machine(self, level: OptimizationLevel, capability: Option<u32>) -> Result<TargetMachine> {
        static INITIALIZE: Once = Once::new();
        INITIALIZE.call_once(|| {
            targets::Target::initialize_nvptx(&InitializationConfig::default());
            targets::Target::initialize_x86(&InitializationConfig::default());
            llvm_extras::set_process_options(pipeline::LLVM_OPTIONS);
        });
        let card = format!("sm_{}", capability.unwrap_or(*kernel_image::Cards::All.capabilities().start()));
        let (triple, processor, features, relocation) = match self {
            Target::Gpu => ("nvptx64-nvidia-cuda", card.as_str(), "+ptx78", RelocMode::Default),
            Target::Cpu => ("x86_64-unknown-linux-gnu", "x86-64-v3", "", RelocMode::PIC),
        };
        let triple = TargetTriple::create(triple);
        targets::Target::from_triple(&triple)?
            .create_target_machine(&triple, processor, features, level, relocation, CodeModel::Small)
            .ok_or_else(|| Error::Llvm(format!("it has no back end for {processor}")))
    }

    /// Runs after the optimiser.
    pub(crate) fn prepare_for_emission(self, module: &Module) -> Result<()> {
        if self == Target::Gpu {
            // Calls of `.noreturn` functions more than double the time that NVIDIA's assembler takes over a large
            // kernel. An `exit` follows each of them, which tells it as much.
            let no_return = Attribute::get_named_enum_kind_id("noreturn");
            for function in module.get_functions() {
                function.remove_enum_attribute(AttributeLoc::Function, no_return);
            }
            flag_floats::hide(module)?;
        }
        Ok(())
    }

    /// The string attributes that every function gets.
    pub(crate) fn function_attributes(self) -> &'static [(&'static str, &'static str)] {
        // Endless recursion must use up the stack, and not become an endless loop.
        const NO_TAIL_CALLS: (&str, &str) = ("disable-tail-calls", "true");
        match self {
            Target::Gpu => &[NO_TAIL_CALLS],
            // There is no C library to call: LLVM would turn some loops into `strlen` or `bcmp`.
            Target::Cpu => &[NO_TAIL_CALLS, ("no-builtins", ""), ("probe-stack", "inline-asm")],
        }
    }
}
