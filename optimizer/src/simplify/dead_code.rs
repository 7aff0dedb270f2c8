//! Removes the instructions and block parameters that no effect depends on, and stores into arrays that nothing reads.

use crate::context::Context;
use crate::support::effects::{self, Effect};
use cranelift_entity::{EntitySet, SecondaryMap};
use ssa::{Function, Inst, Value, Values};

pub fn remove_dead_code(function: &mut Function, context: &mut Context) {
    let order = function.reverse_postorder();
    let mut needs: SecondaryMap<Value, Values> = SecondaryMap::with_capacity(function.values.len());
    let mut allocations = EntitySet::new();
    let mut pending = Vec::new();
    for data in order.iter().map(|&block| &function.blocks[block]) {
        for inst in &data.insts {
            if Effect::of(&inst.op) == Effect::Allocate {
                allocations.insert(inst.results[0]);
            }
            match reasons_to_keep(inst, &allocations) {
                Some(reasons) => reasons.iter().for_each(|&reason| needs[reason].extend_from_slice(&inst.args)),
                None => pending.extend(&inst.args),
            }
        }
        pending.extend(data.terminator.operands());
        for edge in data.terminator.edges() {
            function.blocks[edge.target]
                .params
                .iter()
                .zip(&edge.args)
                .for_each(|(&param, &arg)| needs[param].push(arg));
        }
    }
    let mut live = EntitySet::with_capacity(function.values.len());
    while let Some(value) = pending.pop() {
        if live.insert(value) {
            pending.extend(&needs[value]);
        }
    }
    for &block in &order {
        function.blocks[block].insts.retain(|inst| {
            reasons_to_keep(inst, &allocations)
                .is_none_or(|reasons| reasons.iter().any(|&reason| live.contains(reason)))
        });
    }
    context.statistics.allocations_removed += allocations.iter().filter(|&value| !live.contains(value)).count() as u32;
    function.retain_params(&order, |param| live.contains(param));
}

/// The values of which one must be live for the instruction to matter; none if it always does.
fn reasons_to_keep<'i>(inst: &'i Inst, allocations: &EntitySet<Value>) -> Option<&'i [Value]> {
    match Effect::of(&inst.op) {
        Effect::Write if effects::dereferences(&inst.op) && allocations.contains(inst.args[0]) => Some(&inst.args[..1]),
        effect => effect.is_removable().then_some(&inst.results),
    }
}
