//! Carries constants, classes and non-nullness through parameters and results, and drops those that nothing uses. Both
//! start from the best case, so that they see through loops and recursion: a function that only ever passes on its own
//! exception has none.

use super::flows::{Flows, Node, is_trade};
use crate::context::Context;
use crate::simplify::{self, Knowledge, Known};
use crate::support::{definitions, edit};
use cranelift_entity::{EntitySet, SecondaryMap};
use ssa::{Check, FuncId, Function, Inst, Module, Op, Terminator, Value};

/// A folded branch can cut off more flows, which the next round then sees.
const MOST_ROUNDS: usize = 3;

/// Needs simplified functions, and leaves them so. The body keeps its parameters.
pub fn refine_signatures(module: &mut Module, context: &mut Context) {
    for _ in 0..MOST_ROUNDS {
        let folded_before = context.statistics.branches_folded;
        propagate_knowledge(module, context);
        remove_unused(module, context);
        context.verify_module("refining signatures", module);
        if context.statistics.branches_folded == folded_before || edit::is_large(module) {
            break;
        }
    }
}

fn propagate_knowledge(module: &mut Module, context: &mut Context) {
    let flows = Flows::new(module);
    let mut known: SecondaryMap<Node, Known> = SecondaryMap::with_default(Known::Unreached);
    let mut pending = Vec::new();
    for &id in &flows.functions {
        let function = &module.functions[id];
        let insts = function.blocks.values().flat_map(|data| &data.insts);
        let made = insts.filter(|inst| !matches!(inst.op, Op::Call(_)) && !is_trade(inst));
        let results = made.flat_map(|inst| inst.results.iter().map(|&result| (result, Known::of_result(&inst.op))));
        let given = function.params().iter().filter(|_| id == module.body).map(|&param| (param, Known::Nothing));
        for (value, fact) in results.chain(given) {
            let node = flows.value(id, value);
            known[node] = fact;
            pending.push(node);
        }
    }
    while let Some(node) = pending.pop() {
        for &target in flows.targets(node) {
            let merged = known[target].either(known[node]);
            if std::mem::replace(&mut known[target], merged) != merged {
                pending.push(target);
            }
        }
    }
    for &id in &flows.functions {
        let function = &mut module.functions[id];
        let mut knowledge = Knowledge::new();
        for value in function.values.keys() {
            let node = flows.value(id, value);
            if !flows.sources(node).is_empty() && known[node] != Known::Unreached {
                knowledge[value] = known[node];
            }
        }
        if gains_from(function, &knowledge) {
            simplify::simplify_knowing(function, knowledge, context);
            crate::escape::replace_allocations(function, context);
        }
    }
}

fn gains_from(function: &Function, knowledge: &Knowledge) -> bool {
    let null = definitions::null_in(function);
    let is_decided = |inst: &Inst| match inst.op {
        Op::Check(Check::NotNull) => knowledge[inst.args[0]].is_non_null(),
        Op::Compare(_) => knowledge[inst.args[0]].is_non_null() && Some(inst.args[1]) == null,
        Op::Check(Check::Cast(_)) | Op::InstanceOf(_) | Op::TypeNumber => knowledge[inst.args[0]].class().is_some(),
        _ => false,
    };
    function.blocks.values().any(|data| {
        data.uses().any(|value| matches!(knowledge[value], Known::Constant(_))) || data.insts.iter().any(is_decided)
    })
}

fn remove_unused(module: &mut Module, context: &mut Context) {
    let flows = Flows::new(module);
    let live = live_nodes(module, &flows);
    let mut kept_params: SecondaryMap<FuncId, Vec<bool>> = SecondaryMap::new();
    let mut kept_results: SecondaryMap<FuncId, Vec<bool>> = SecondaryMap::new();
    for &id in &flows.functions {
        let function = &module.functions[id];
        let is_kept = |&param: &Value| id == module.body || live.contains(flows.value(id, param));
        kept_params[id] = function.params().iter().map(is_kept).collect();
        kept_results[id] = (0..function.results.len()).map(|index| live.contains(flows.result(id, index))).collect();
    }
    for &id in &flows.functions {
        let function = &mut module.functions[id];
        let entry = function.entry();
        let params = select(&mut function.blocks[entry].params, &kept_params[id]);
        let results = select(&mut function.results, &kept_results[id]);
        context.statistics.parameters_removed += params;
        context.statistics.results_removed += results;
        let mut removed = params + results;
        for data in function.blocks.values_mut() {
            let before = data.insts.len();
            data.insts.retain(|inst| !is_trade(inst) || live.contains(flows.value(id, inst.results[0])));
            removed += (before - data.insts.len()) as u32;
            for inst in &mut data.insts {
                if let Op::Call(callee) = inst.op {
                    removed += select(&mut inst.args, &kept_params[callee]);
                    removed += select(&mut inst.results, &kept_results[callee]);
                }
            }
            if let Terminator::Return(values) = &mut data.terminator {
                select(values, &kept_results[id]);
            }
        }
        if removed > 0 {
            function.retain_params(&function.reverse_postorder(), |param| live.contains(flows.value(id, param)));
            crate::optimize_function(function, context);
        }
    }
}

/// The nodes that something other than a flow depends on.
fn live_nodes(module: &Module, flows: &Flows) -> EntitySet<Node> {
    let mut pending = Vec::new();
    for &id in &flows.functions {
        for data in module.functions[id].blocks.values() {
            let operands = data
                .insts
                .iter()
                .filter(|inst| !matches!(inst.op, Op::Call(_)))
                .flat_map(|inst| &inst.args[usize::from(is_trade(inst))..]);
            let tested =
                data.terminator.operands().iter().filter(|_| !matches!(data.terminator, Terminator::Return(_)));
            pending.extend(operands.chain(tested).map(|&value| flows.value(id, value)));
        }
    }
    let mut live = EntitySet::new();
    while let Some(node) = pending.pop() {
        if live.insert(node) {
            pending.extend(flows.sources(node));
        }
    }
    live
}

/// Keeps the marked items, and counts the others.
fn select<List: FromIterator<Item> + std::ops::Deref<Target = [Item]>, Item: Copy>(
    list: &mut List,
    kept: &[bool],
) -> u32 {
    let removed = kept.iter().filter(|&&kept| !kept).count();
    if removed > 0 {
        *list = list.iter().zip(kept).filter(|pair| *pair.1).map(|pair| *pair.0).collect();
    }
    removed as u32
}
