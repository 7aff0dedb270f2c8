//! Finds where a thread may collect: at each allocation, and each call that leads to one.

use super::allocates;
use cranelift_entity::EntitySet;
use ssa::analysis::{CallGraph, Dominators, Loops, Predecessors};
use ssa::{Block, FuncId, Function, Module, Op, Terminator};

pub struct Safepoints {
    /// The functions that allocate, or call one that does.
    allocating: EntitySet<FuncId>,
}

impl Safepoints {
    pub fn new(module: &Module) -> Safepoints {
        let mut found = Safepoints { allocating: EntitySet::new() };
        for component in CallGraph::new(module).components() {
            let has_one = |function: &Function| function.reverse_postorder().iter().any(|&b| found.is_in(function, b));
            if component.iter().any(|&id| has_one(&module.functions[id])) {
                found.allocating.extend(component.iter().copied());
            }
        }
        found
    }

    /// Whether its callers pass it the link to their roots.
    pub fn takes_roots(&self, id: FuncId) -> bool {
        self.allocating.contains(id)
    }

    pub fn needs_link(&self, op: &Op) -> bool {
        allocates(op) || matches!(*op, Op::Call(callee) if self.takes_roots(callee))
    }

    /// Whether the kernel needs a collector. It does not if it only makes a few objects on its way to a failure, such as
    /// an exception and its message.
    pub fn are_needed(&self, module: &Module) -> bool {
        let calls = CallGraph::new(module);
        // The functions that may return after they have allocated.
        let mut littering = EntitySet::new();
        for component in calls.components().iter().filter(|component| self.takes_roots(component[0])) {
            let litters = |op: &Op| allocates(op) || matches!(*op, Op::Call(callee) if littering.contains(callee));
            let mut does_litter = false;
            for function in component.iter().map(|&id| &module.functions[id]) {
                let predecessors = Predecessors::new(function);
                let loops = Loops::new(&predecessors, &Dominators::new(&predecessors));
                let returning = leading_to_return(function, &predecessors);
                let blocks = predecessors.reverse_postorder().iter();
                for &block in blocks.filter(|&&block| function.blocks[block].insts.iter().any(|inst| litters(&inst.op)))
                {
                    does_litter |= returning.contains(block);
                    if loops.depth(block) > 0 || calls.is_recursive(component[0]) && returning.contains(block) {
                        return true;
                    }
                }
            }
            littering.extend(component.iter().copied().filter(|_| does_litter));
        }
        littering.contains(module.body)
    }

    fn is_in(&self, function: &Function, block: Block) -> bool {
        function.blocks[block].insts.iter().any(|inst| self.needs_link(&inst.op))
    }
}

fn leading_to_return(function: &Function, predecessors: &Predecessors) -> EntitySet<Block> {
    let returns = |&block: &Block| matches!(function.blocks[block].terminator, Terminator::Return(_));
    let mut pending: Vec<Block> = predecessors.reverse_postorder().iter().copied().filter(returns).collect();
    let mut found = EntitySet::new();
    while let Some(block) = pending.pop() {
        if found.insert(block) {
            pending.extend(predecessors.of(block));
        }
    }
    found
}
