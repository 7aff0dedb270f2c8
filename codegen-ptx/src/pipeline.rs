//! Chooses and runs LLVM's passes. Small kernels get all of them; large ones, which are mostly library code, get those
//! that pay for their time, and the driver compiles their functions separately.

use crate::Result;
use inkwell::OptimizationLevel;
use inkwell::passes::PassBuilderOptions;
use inkwell::targets::TargetMachine;
use ssa::{FuncId, Module};
use std::ffi::CStr;

/// Settings that LLVM offers only for the whole process.
pub const LLVM_OPTIONS: &[&CStr] = &[
    // What is worth inlining mostly has been. NVPTX multiplies this by 11.
    c"-inline-threshold=100",
    // Unrolls counted loops of up to about 25 instructions by 8, and of 50 by 4, much as nvcc does.
    c"-unroll-partial-threshold=200",
];

const MOST_INSTRUCTIONS_FOR_FULL_EFFORT: usize = 20_000;
/// More are left only where the optimiser found inlining them not worth its while.
const MOST_FUNCTIONS_FOR_FULL_EFFORT: usize = 40;

/// Both pipelines first drop the hidden parameters that a function never uses. Passing the thread's variables to a
/// call would otherwise keep them out of registers.
const FULL_PASSES: &str = "function(simplifycfg),deadargelim,default<O3>";
const QUICK_PASSES: &str = "function(simplifycfg),deadargelim,always-inline,cgscc(function-attrs),\
    function(sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(loop-rotate,licm),\
    instsimplify,adce,simplifycfg),globaldce";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    Full,
    Quick,
}

impl Effort {
    pub fn for_functions(module: &Module, functions: &[FuncId]) -> Effort {
        let sizes = functions.iter().map(|&id| {
            let function = &module.functions[id];
            function.reverse_postorder().iter().map(|&block| function.blocks[block].insts.len() + 1).sum::<usize>()
        });
        let own_functions = functions.iter().filter(|&&id| !module.functions[id].is_of_collector());
        let is_small = own_functions.count() <= MOST_FUNCTIONS_FOR_FULL_EFFORT
            && !optimizer::is_mostly_library(module)
            && sizes.sum::<usize>() <= MOST_INSTRUCTIONS_FOR_FULL_EFFORT;
        if is_small { Effort::Full } else { Effort::Quick }
    }

    pub fn code_generation_level(self) -> OptimizationLevel {
        match self {
            Effort::Full => OptimizationLevel::Aggressive,
            Effort::Quick => OptimizationLevel::Less,
        }
    }

    pub fn optimize(self, module: &inkwell::module::Module, machine: &TargetMachine) -> Result<()> {
        let options = PassBuilderOptions::create();
        options.set_loop_slp_vectorization(true);
        let passes = match self {
            Effort::Full => FULL_PASSES,
            Effort::Quick => QUICK_PASSES,
        };
        Ok(module.run_passes(passes, machine, options)?)
    }
}
