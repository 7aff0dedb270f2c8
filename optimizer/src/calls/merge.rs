//! Redirects calls of identical functions to one of them. Many of the clones that call sites get turn out the same, and
//! the inliner would take each for a function with one caller.

use crate::context::Context;
use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHasher};
use ssa::analysis::CallGraph;
use ssa::{FuncId, Function, Module, Op};
use std::hash::{Hash, Hasher};

/// Needs compact functions.
pub fn merge_identical_functions(module: &mut Module, context: &mut Context) {
    let bottom_up: Vec<FuncId> = CallGraph::new(module).bottom_up().collect();
    let mut survivors: SecondaryMap<FuncId, Option<FuncId>> = SecondaryMap::new();
    let mut by_hash: FxHashMap<u64, Vec<FuncId>> = FxHashMap::default();
    for id in bottom_up {
        for inst in module.functions[id].blocks.values_mut().flat_map(|data| &mut data.insts) {
            if let Op::Call(callee) = &mut inst.op {
                *callee = survivors[*callee].unwrap_or(*callee);
            }
        }
        let function = &module.functions[id];
        let alike = by_hash.entry(hash(id, function)).or_default();
        survivors[id] = alike.iter().copied().find(|&other| is_same(module, id, other));
        match survivors[id] {
            Some(_) => context.statistics.functions_merged += 1,
            None => alike.push(id),
        }
    }
}

/// Two functions that each call themselves are the same too.
fn is_same(module: &Module, id: FuncId, other: FuncId) -> bool {
    let function = &module.functions[id];
    if !function.blocks.values().flat_map(|data| &data.insts).any(|inst| inst.op == Op::Call(id)) {
        return *function == module.functions[other];
    }
    let mut renamed = function.clone();
    let insts = renamed.blocks.values_mut().flat_map(|data| &mut data.insts);
    insts.filter(|inst| inst.op == Op::Call(id)).for_each(|inst| inst.op = Op::Call(other));
    renamed == module.functions[other]
}

fn hash(id: FuncId, function: &Function) -> u64 {
    let mut hasher = FxHasher::default();
    function.name.hash(&mut hasher);
    let ops = function.blocks.values().flat_map(|data| &data.insts).map(|inst| &inst.op);
    ops.filter(|&op| *op != Op::Call(id)).for_each(|op| op.hash(&mut hasher));
    hasher.finish()
}
