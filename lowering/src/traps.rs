//! Where a kernel hands an index back to the JVM, and how it leaves out the indices that the host names.
//!
//! This comes after the optimiser, so a kernel whose traps are all dead pays nothing.

use crate::Diagnostic;
use crate::footprint;
use crate::java::runtime;
use crate::link::Support;
use kernel_image::Operation;
use ssa::{Builder, Function, Module, Terminator};
use std::sync::LazyLock;

pub const REFUSED_CALL: &str = "Traps.refusedCall(IJJ)V";
pub const UNKNOWN_TYPE: &str = "Traps.unknownType(IJJ)V";

/// What a body does first.
#[derive(Clone, Copy, PartialEq)]
pub enum Skipping {
    Nothing,
    /// It returns if its index is left out.
    Index,
    /// It returns if the stretch of a reduction that its thread works on is left out.
    Stretch,
}

pub fn is_trap(function: &Function) -> bool {
    static NAMES: LazyLock<[String; 2]> =
        LazyLock::new(|| [REFUSED_CALL, UNKNOWN_TYPE].map(|trap| runtime::method(trap).to_string()));
    NAMES.iter().any(|name| function.name.as_str() == name)
}

pub fn caught_fault() -> Diagnostic {
    Diagnostic::new("a library's code failed one of the JVM's checks, and the exception would be caught")
        .with_help("test the arguments before the call")
}

pub fn has(module: &Module, trap: &str) -> bool {
    let name = runtime::method(trap).to_string();
    module.reachable_functions().into_iter().any(|id| module.functions[id].name.as_str() == name)
}

impl Skipping {
    pub fn of(operation: Operation, module: &Module) -> Skipping {
        use Operation::*;
        match operation {
            _ if !has(module, REFUSED_CALL) && !has(module, UNKNOWN_TYPE) => Skipping::Nothing,
            _ if footprint::is_loop(operation) => Skipping::Index,
            ScanInts | ScanLongs | ScanFloats | ScanDoubles | Drain | Launch => Skipping::Nothing,
            _ => Skipping::Stretch,
        }
    }

    pub fn emit(self, builder: &mut Builder, support: &mut Support) {
        if self != Skipping::Nothing {
            let coordinates = builder.function.params()[..3].to_vec();
            let runs = support.value(builder, "Traps.runs(III)Z", &coordinates);
            let left_out = builder.guard(runs);
            builder.function.blocks[left_out].terminator = Terminator::Return(Default::default());
        }
    }
}
