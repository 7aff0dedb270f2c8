//! Chooses and runs LLVM's passes. Small kernels get all of them; large ones, which are mostly library code, get those
//! that pay for their time, and the driver compiles their functions separately.

use crate::{Result, narrow_counters};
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
/// More are left only where the optimiser found inlining them not worth its while. The runtime's do not count: it is
/// linked in afterwards.
const MOST_FUNCTIONS_FOR_FULL_EFFORT: usize = 24;

/// Both pipelines first drop the hidden parameters that a function never uses. Passing the thread's variables to a
/// call would otherwise keep them out of registers.
const FULL_PASSES_BEFORE_VECTORISING: &str = "function(simplifycfg),deadargelim,thinlto-pre-link<O3>,\
    rpo-function-attrs,recompute-globalsaa,function<eager-inv>(drop-unnecessary-assumes,float2int,\
    lower-constant-intrinsics,loop(loop-rotate,loop-deletion))";
/// The two halves make `default<O3>`, as `opt -print-pipeline-passes` gives it, less the passes that find nothing to do
/// in a kernel.
const FULL_PASSES_FROM_VECTORISING: &str = "require<globals-aa>,function<eager-inv>(loop-vectorize,\
    drop-unnecessary-assumes,infer-alignment,loop-load-elim,instcombine<no-verify-fixpoint>,\
    simplifycfg<forward-switch-cond;switch-range-to-icmp;switch-to-arithmetic;switch-to-lookup;no-keep-loops;\
    hoist-common-insts;sink-common-insts>,slp-vectorizer,vector-combine,instcombine<no-verify-fixpoint>,\
    loop-unroll<O3>,sroa<preserve-cfg>,infer-alignment,instcombine<no-verify-fixpoint>,loop-mssa(licm),\
    alignment-from-assumptions,loop-sink,instsimplify,div-rem-pairs,tailcallelim,simplifycfg<switch-range-to-icmp;\
    switch-to-arithmetic;hoist-loads-stores-with-cond-faulting;speculate-unpredictables>),\
    globaldce,constmerge,rel-lookup-table-converter";
const QUICK_PASSES: &str = "function(simplifycfg),deadargelim,always-inline,cgscc(function-attrs),\
    function(sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(loop-rotate,licm),\
    instsimplify,adce,simplifycfg),globaldce";

/// Over a long method, the analyses of known bits and of dominating conditions take far more than their share. So these
/// leave out `instcombine`, and make no chains of `select`.
const PASSES_FOR_LONG_METHODS: &str = "function(simplifycfg<no-speculate-blocks>),deadargelim,always-inline,\
    cgscc(function-attrs),function(sroa,early-cse<memssa>,instsimplify,loop-mssa(loop-rotate,licm),adce,\
    simplifycfg<no-speculate-blocks>),globaldce";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    Full,
    /// For a small module with a long method. It is compiled whole, as at full effort.
    Brief,
    Quick,
}

impl Effort {
    pub fn for_functions(module: &Module, functions: &[FuncId]) -> Effort {
        let sizes = functions.iter().map(|&id| {
            let function = &module.functions[id];
            function.reverse_postorder().iter().map(|&block| function.blocks[block].insts.len() + 1).sum::<usize>()
        });
        let own_functions = functions.iter().filter(|&&id| !module.functions[id].is_of_runtime());
        let is_small = own_functions.count() <= MOST_FUNCTIONS_FOR_FULL_EFFORT
            && !optimizer::is_mostly_library(module)
            && sizes.sum::<usize>() <= MOST_INSTRUCTIONS_FOR_FULL_EFFORT;
        match (is_small, module.has_long_method) {
            (true, false) => Effort::Full,
            (true, true) => Effort::Brief,
            (false, _) => Effort::Quick,
        }
    }

    pub fn code_generation_level(self) -> OptimizationLevel {
        match self {
            Effort::Full => OptimizationLevel::Aggressive,
            Effort::Brief | Effort::Quick => OptimizationLevel::Less,
        }
    }

    pub fn optimize(
        self,
        module: &inkwell::module::Module,
        machine: &TargetMachine,
        has_long_method: bool,
    ) -> Result<()> {
        let run = |passes| module.run_passes(passes, machine, PassBuilderOptions::create());
        if self == Effort::Brief {
            run("always-inline,cgscc(inline)")?;
        }
        if has_long_method {
            return Ok(run(PASSES_FOR_LONG_METHODS)?);
        }
        if self == Effort::Quick {
            return Ok(run(QUICK_PASSES)?);
        }
        run(FULL_PASSES_BEFORE_VECTORISING)?;
        narrow_counters::hide(module)?;
        Ok(run(FULL_PASSES_FROM_VECTORISING)?)
    }
}
