//! Removes what only proves needless once the whole method is translated.

use rustc_hash::FxHashSet;
use ssa::{BlockData, Check, Function, Inst, Op, Terminator, Value, remove_redundant_params};

pub(super) fn run(function: &mut Function, never_null: &FxHashSet<Value>) {
    remove_redundant_params(function);
    // Only now is `this` inside a loop known to be `this`.
    if remove_null_checks(function, never_null) {
        remove_redundant_params(function);
    }
    let reachable: FxHashSet<_> = function.reverse_postorder().into_iter().collect();
    for (block, data) in function.blocks.iter_mut() {
        if !reachable.contains(&block) {
            *data = BlockData::default();
        }
    }
}

/// Returns whether an exception edge went with one.
fn remove_null_checks(function: &mut Function, never_null: &FxHashSet<Value>) -> bool {
    let is_needless = |inst: &Inst| inst.op == Op::Check(Check::NotNull) && never_null.contains(&inst.args[0]);
    let mut lost_edge = false;
    for data in function.blocks.values_mut() {
        if let Terminator::Try { normal, .. } = &data.terminator
            && data.insts.last().is_some_and(is_needless)
        {
            data.terminator = Terminator::Jump(normal.clone());
            lost_edge = true;
        }
        data.insts.retain(|inst| !is_needless(inst));
    }
    lost_edge
}
