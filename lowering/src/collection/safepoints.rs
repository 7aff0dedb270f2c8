//! Finds where a thread may collect. Code that is *doomed*, since it can only end in a failure, is left out: it makes
//! the messages of exceptions, which is much of a kernel's code and little of its garbage.

use super::allocates;
use cranelift_entity::{EntitySet, SecondaryMap};
use ssa::analysis::{CallGraph, Dominators, Loops, Predecessors};
use ssa::{Block, FuncId, Function, Module, Op, Terminator};

pub struct Safepoints {
    /// Each function's blocks that are not doomed.
    hopeful: SecondaryMap<FuncId, EntitySet<Block>>,
    /// The functions with a safepoint that the body reaches through safepoints.
    with_roots: EntitySet<FuncId>,
}

impl Safepoints {
    pub fn new(module: &Module) -> Safepoints {
        let calls = CallGraph::new(module);
        let mut found = Safepoints { hopeful: SecondaryMap::new(), with_roots: EntitySet::new() };
        let mut collecting = EntitySet::new();
        for component in calls.components() {
            for &id in component {
                let may_collect = |callee| collecting.contains(callee) || calls.in_same_component(id, callee);
                let makes_garbage = |op: &Op| allocates(op) || matches!(*op, Op::Call(callee) if may_collect(callee));
                let is_endless = |callee| may_collect(callee) && !returns(&module.functions[callee]);
                found.hopeful[id] = hopeful_blocks(&module.functions[id], makes_garbage, is_endless);
            }
            let mut ops = component.iter().flat_map(|&id| found.hopeful_ops(module, id));
            if ops.any(|op| allocates(op) || matches!(*op, Op::Call(callee) if collecting.contains(callee))) {
                collecting.extend(component.iter().copied());
            }
        }
        let mut pending = vec![module.body];
        while let Some(id) = pending.pop() {
            if collecting.contains(id) && found.with_roots.insert(id) {
                let ops = found.hopeful_ops(module, id);
                pending.extend(ops.filter_map(|op| if let Op::Call(callee) = *op { Some(callee) } else { None }));
            }
        }
        found
    }

    /// Whether its callers pass it the link to their roots.
    pub fn takes_roots(&self, id: FuncId) -> bool {
        self.with_roots.contains(id)
    }

    /// Whether the operation takes a link. Outside [`Self::has_safepoints`] that says not to collect.
    pub fn needs_link(&self, op: &Op) -> bool {
        allocates(op) || matches!(*op, Op::Call(callee) if self.takes_roots(callee))
    }

    pub fn has_safepoints(&self, id: FuncId, block: Block) -> bool {
        self.takes_roots(id) && self.hopeful[id].contains(block)
    }

    fn hopeful_ops<'m>(&'m self, module: &'m Module, id: FuncId) -> impl Iterator<Item = &'m Op> {
        self.hopeful[id].iter().flat_map(move |block| &module.functions[id].blocks[block].insts).map(|inst| &inst.op)
    }
}

fn returns(function: &Function) -> bool {
    function.reverse_postorder().iter().any(|&block| matches!(function.blocks[block].terminator, Terminator::Return(_)))
}

/// Those that lead to a return, or to garbage that may be made for ever.
fn hopeful_blocks(
    function: &Function,
    makes_garbage: impl Fn(&Op) -> bool,
    is_endless: impl Fn(FuncId) -> bool,
) -> EntitySet<Block> {
    let predecessors = Predecessors::new(function);
    let loops = Loops::new(&predecessors, &Dominators::new(&predecessors));
    let gives_hope = |&block: &Block| {
        let mut ops = function.blocks[block].insts.iter().map(|inst| &inst.op);
        match function.blocks[block].terminator {
            Terminator::Return(_) => true,
            Terminator::Unreachable => ops.any(|op| matches!(*op, Op::Call(callee) if is_endless(callee))),
            _ => loops.depth(block) > 0 && ops.any(&makes_garbage),
        }
    };
    let mut pending: Vec<Block> = predecessors.reverse_postorder().iter().copied().filter(gives_hope).collect();
    let mut hopeful = EntitySet::new();
    while let Some(block) = pending.pop() {
        if hopeful.insert(block) {
            pending.extend(predecessors.of(block));
        }
    }
    hopeful
}
