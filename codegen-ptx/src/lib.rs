//! Turns a module at the explicit level into PTX, or into an x86-64 object for the `cpu` device.
//!
//! The module is translated to LLVM IR together with an entry of the form that `kernel_image::abi` describes, then
//! optimised and emitted. Each call has an LLVM context of its own, so calls may run side by side.

mod approximations;
mod arithmetic;
mod bins;
mod blocks;
mod carry_chains;
mod control_flow;
mod entry;
mod flag_floats;
mod groups;
mod halves;
mod indices;
mod lines;
mod llvm_extras;
mod machine;
mod memory;
mod names;
mod narrow_counters;
mod pipeline;
mod ptxas_traps;
mod separate_functions;
mod target;
mod trades;
mod unit;

use inkwell::attributes::AttributeLoc;
use inkwell::context::Context;
use inkwell::support::LLVMString;
use inkwell::targets::{FileType, TargetMachine};
use kernel_image::SEPARATE_FUNCTIONS;
use pipeline::Effort;
use ssa::{BlockCode, FuncId, Mapping, Module};
pub use target::Target;
use unit::Unit;

/// Each of these means a fault in the compiler or its machine, not in the user's program.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0:?} cannot name an entry: it must be an ASCII letter followed by letters, digits and underscores")]
    EntryName(String),
    #[error("{function} holds {what}, for which there is no machine code")]
    Untranslatable { function: String, what: String },
    #[error("LLVM failed: {0}")]
    Llvm(String),
    #[error("cannot start a thread for LLVM: {0}")]
    Thread(#[from] std::io::Error),
}

macro_rules! llvm_errors {
    ($($source:ty),*) => {$(
        impl From<$source> for Error {
            fn from(error: $source) -> Error {
                Error::Llvm(error.to_string())
            }
        }
    )*};
}
llvm_errors!(LLVMString, inkwell::builder::BuilderError, inkwell::values::InstructionValueError);

type Result<T, E = Error> = std::result::Result<T, E>;

/// PTX for sm_75 unless a schedule needs more, which the driver also compiles for every newer card.
pub fn ptx(module: &Module, entry: &str) -> Result<String> {
    let text = emit(module, entry, Target::Gpu, FileType::Assembly)?;
    let text = str::from_utf8(&text).map(ptxas_traps::avoid).map_err(|error| Error::Llvm(error.to_string()))?;
    Ok(match Effort::for_functions(module, &unit::reachable_functions(module, Target::Gpu)) {
        Effort::Full | Effort::Brief => text,
        Effort::Quick => format!("{SEPARATE_FUNCTIONS}{text}"),
    })
}

/// A position-independent ELF object for x86-64-v3.
pub fn cpu_object(module: &Module, entry: &str) -> Result<Vec<u8>> {
    emit(module, entry, Target::Cpu, FileType::Object)
}

/// The module for which [`ptx`] and [`cpu_object`] give the code of one of its schedules for a block.
pub fn for_block(module: &Module, code: BlockCode) -> Module {
    let mapping = Mapping { blocks: vec![code], ..Mapping::default() };
    Module { functions: module.functions.clone(), body: code.function, mapping, ..*module }
}

/// The optimised LLVM IR from which the target's code is made.
pub fn llvm_ir(module: &Module, entry: &str, target: Target) -> Result<String> {
    with_optimized(module, entry, target, |optimized, _| Ok(optimized.to_string()))
}

fn emit(module: &Module, entry: &str, target: Target, file_type: FileType) -> Result<Vec<u8>> {
    with_optimized(module, entry, target, |optimized, machine| {
        Ok(machine.write_to_memory_buffer(optimized, file_type)?.as_slice().to_vec())
    })
}

/// LLVM recurses over long chains of instructions, further than a caller's stack may allow. A thread's whole stack
/// counts against the process's limits on memory, so it is sized by the code.
fn llvm_stack_bytes(module: &Module, functions: &[FuncId], effort: Effort) -> usize {
    const LEAST: usize = 8 << 20;
    /// Several times what the longest chains of branches and of arithmetic take.
    const FOR_AN_INSTRUCTION: usize = 1 << 10;
    let size = |&id: &FuncId| module.functions[id].blocks.values().map(|block| block.insts.len() + 1).sum::<usize>();
    let sizes = functions.iter().map(size);
    // LLVM may inline all of a module that is compiled whole into one function.
    LEAST + FOR_AN_INSTRUCTION * if effort == Effort::Quick { sizes.max().unwrap_or(0) } else { sizes.sum() }
}

fn with_optimized<T: Send>(
    module: &Module,
    entry: &str,
    target: Target,
    finish: impl FnOnce(&inkwell::module::Module, &TargetMachine) -> Result<T> + Send,
) -> Result<T> {
    if !names::is_identifier(entry) {
        return Err(Error::EntryName(entry.to_owned()));
    }
    let functions = unit::reachable_functions(module, target);
    let effort = Effort::for_functions(module, &functions);
    let stack_bytes = llvm_stack_bytes(module, &functions, effort);
    let compile = || {
        let machine = target.machine(effort.code_generation_level(), module.own_block().map(|code| code.capability))?;
        let context = Context::create();
        let translated = Unit::new(&context, module, target, &machine).translate(&functions, entry)?;
        // A function that is compiled on its own may need more, and could then not be called.
        if let Some(code) = module.own_block().filter(|_| effort != Effort::Quick)
            && let Some(limited) = translated.get_function(entry)
        {
            let limit = context.create_string_attribute("nvvm.maxnreg", &code.registers.to_string());
            limited.add_attribute(AttributeLoc::Function, limit);
        }
        translated.verify()?;
        effort.optimize(&translated, &machine, module.has_long_method)?;
        target.prepare_for_emission(&translated)?;
        if target == Target::Gpu && effort == Effort::Quick {
            separate_functions::relay_self_calls(&translated)?;
        }
        finish(&translated, &machine)
    };
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(stack_bytes).spawn_scoped(scope, compile)?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
