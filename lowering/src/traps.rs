//! Where a kernel hands an index back to the JVM, and how it leaves out the indices that the host names.
//!
//! This comes after the optimiser, so a kernel whose traps are all dead pays nothing.

use crate::java::runtime;
use crate::link::Support;
use ssa::{Builder, Module, Terminator};

pub const REFUSED_CALL: &str = "Traps.refusedCall(IJJ)V";
pub const UNKNOWN_TYPE: &str = "Traps.unknownType(IJJ)V";

/// What a body does first.
#[derive(Clone, Copy, PartialEq)]
pub enum Skipping {
    Nothing,
    /// It returns if its index is left out.
    Index,
    /// It is a tile, and gives up if any may be.
    Tile,
}

pub fn has(module: &Module, trap: &str) -> bool {
    let name = runtime::method(trap).to_string();
    module.reachable_functions().into_iter().any(|id| module.functions[id].name.as_str() == name)
}

impl Skipping {
    pub fn emit(self, builder: &mut Builder, support: &mut Support) {
        let (runs, results) = match self {
            Skipping::Nothing => return,
            Skipping::Index => {
                let coordinates = builder.function.params()[..3].to_vec();
                (support.value(builder, "Traps.runs(III)Z", &coordinates), Default::default())
            }
            Skipping::Tile => (support.value(builder, "Traps.runsAll()Z", &[]), [builder.i32(0)].into_iter().collect()),
        };
        let left_out = builder.guard(runs);
        builder.function.blocks[left_out].terminator = Terminator::Return(results);
    }
}
