//! Tells a kernel that is mostly the JDK's code. Memory sets its pace, so the time to compile and load it matters more
//! than a call or a check in its loops.

use ssa::{Inst, Module};

/// Instructions from the JDK that any kernel may have: enough for a few messages and a list.
const ALLOWANCE: usize = 600;
/// A kernel with much code of its own is likely to spend its time there.
const ALLOWANCE_FOR_EACH_OWN: usize = 4;

pub fn is_mostly_library(module: &Module) -> bool {
    let functions = module.reachable_functions();
    outweighs_own_code(|counts| {
        let blocks = functions.iter().flat_map(|&id| module.functions[id].blocks.values());
        blocks.flat_map(|data| &data.insts).filter(|inst| counts(inst)).count()
    })
}

/// `total` counts the instructions that pass a test.
pub fn outweighs_own_code(total: impl Fn(fn(&Inst) -> bool) -> usize) -> bool {
    let own = total(|inst| inst.position.frames().next().is_some() && !inst.position.is_in_library());
    total(|inst| inst.position.is_in_library()) > own.saturating_mul(ALLOWANCE_FOR_EACH_OWN).saturating_add(ALLOWANCE)
}
