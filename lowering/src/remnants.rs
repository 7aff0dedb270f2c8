//! The checks and allocations that the optimiser has left in a kernel, for its report.

use crate::java::hierarchy::Hierarchy;
use frontend_jvm::Source;
use ssa::{Check, Frame, Module, Op, Position, TypeName};

pub struct Remnant {
    /// Such as `bounds check` or `new java.lang.StringBuilder`.
    pub what: String,
    /// The innermost call in the program's own code, or else the innermost of all.
    pub place: Option<Frame>,
    /// Whether it is reached only when an earlier test fails, or on the way to an exception.
    pub is_cold: bool,
}

/// The module is at the linked level.
pub(crate) fn find(module: &Module, hierarchy: &Hierarchy) -> Vec<Remnant> {
    let mut remnants = Vec::new();
    for function in module.reachable_functions().into_iter().map(|id| &module.functions[id]) {
        for block in function.reverse_postorder().into_iter().map(|block| &function.blocks[block]) {
            for inst in &block.insts {
                let Some(what) = describe(&inst.op) else { continue };
                remnants.push(Remnant { what, place: place_of(&inst.position, hierarchy), is_cold: block.cold });
            }
        }
    }
    remnants
}

pub(crate) fn place_of(position: &Position, hierarchy: &Hierarchy) -> Option<Frame> {
    let is_own = |frame: &&Frame| hierarchy.source(frame.method.owner) == Some(Source::Input);
    position.frames().find(is_own).or(position.frames().next()).cloned()
}

fn describe(op: &Op) -> Option<String> {
    let check = |name| format!("{name} check");
    let new = |ty: &TypeName| format!("new {}", ty.binary_name());
    Some(match op {
        Op::Check(Check::NotNull) => check("null"),
        Op::Check(Check::Bounds) => check("bounds"),
        Op::Check(Check::Divisor) => check("divisor"),
        Op::Check(Check::Initialized(_)) => check("initialisation"),
        Op::Check(Check::ArraySize) => check("array size"),
        Op::Check(Check::Cast(_)) => check("cast"),
        Op::Check(Check::Store) => check("array store"),
        Op::New(class) => new(class),
        Op::NewArray(_) | Op::NewArrayOfTypeId(_) => "new array".to_owned(),
        Op::Clone => "new clone".to_owned(),
        _ => return None,
    })
}
