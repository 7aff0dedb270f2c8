//! Finds the traps that an index comes to before its first visible store. The others' work then stands without it, so
//! the launch need not run again.

use crate::collection::Escapes;
use crate::traps;
use rustc_hash::{FxHashMap, FxHashSet};
use ssa::analysis::CallGraph;
use ssa::{Block, FuncId, Function, Module, Op, Terminator};

/// Gives the trap for a function and each block that one ends.
pub fn find(module: &Module, escapes: &Escapes) -> FxHashMap<(FuncId, Block), FuncId> {
    let calls = CallGraph::new(module);
    let mut stores = Stores { escapes, functions: FxHashSet::default() };
    for component in calls.components() {
        // Callees come first, and the members of a cycle all lead to each other.
        if component.iter().any(|&id| stores.precede_return(&module.functions[id])) {
            stores.functions.extend(component);
        }
    }

    let (mut found, mut after_store) = (FxHashMap::default(), Vec::new());
    for id in module.reachable_functions() {
        let function = &module.functions[id];
        let entered = stores.blocks_after(function);
        for block in function.reverse_postorder() {
            let mut has_stored = entered.contains(&block);
            for inst in &function.blocks[block].insts {
                match inst.op {
                    Op::Call(callee) if has_stored => after_store.push(callee),
                    Op::Call(callee) if traps::is_trap(&module.functions[callee]) => {
                        _ = found.insert((id, block), callee)
                    }
                    _ => {}
                }
                has_stored |= stores.includes(&inst.op);
            }
        }
    }

    let mut spoilt = FxHashSet::default();
    while let Some(id) = after_store.pop() {
        if spoilt.insert(id) {
            after_store.extend(calls.callees(id));
        }
    }
    found.retain(|(id, _), _| !spoilt.contains(id));
    found
}

struct Stores<'e> {
    escapes: &'e Escapes,
    /// Those that may store and then return.
    functions: FxHashSet<FuncId>,
}

impl Stores<'_> {
    fn includes(&self, op: &Op) -> bool {
        match *op {
            Op::Put(place, access) | Op::Update(place, _, access) => self.escapes.may_show(place, access),
            Op::Call(callee) => self.functions.contains(&callee),
            _ => false,
        }
    }

    fn are_in(&self, function: &Function, block: Block) -> bool {
        function.blocks[block].insts.iter().any(|inst| self.includes(&inst.op))
    }

    /// The blocks that may be entered after a store of this call's.
    fn blocks_after(&self, function: &Function) -> FxHashSet<Block> {
        let mut pending = function.reverse_postorder();
        pending.retain(|&block| self.are_in(function, block));
        let mut after = FxHashSet::default();
        while let Some(block) = pending.pop() {
            let successors = function.blocks[block].terminator.edges().map(|edge| edge.target);
            pending.extend(successors.filter(|&successor| after.insert(successor)));
        }
        after
    }

    fn precede_return(&self, function: &Function) -> bool {
        let after = self.blocks_after(function);
        function.reverse_postorder().into_iter().any(|block| {
            matches!(function.blocks[block].terminator, Terminator::Return(_))
                && (after.contains(&block) || self.are_in(function, block))
        })
    }
}
