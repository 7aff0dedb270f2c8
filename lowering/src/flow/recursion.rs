//! Finds the instances that must test the stack, and lets them throw `StackOverflowError`.

use super::catches::Fault;
use super::{Callee, Flow, InstanceId};
use cranelift_entity::EntitySet;

impl Flow<'_> {
    /// Marks the target of each back edge of a depth-first search, so that every cycle of calls has a marked instance.
    /// Tells whether it marked a new one.
    pub(super) fn mark_recursion(&mut self, root: InstanceId) -> bool {
        let (mut seen, mut on_path) = (EntitySet::new(), EntitySet::new());
        let mut path: Vec<(InstanceId, Vec<InstanceId>)> = Vec::new();
        let mut next = Some(root);
        let mut marked = false;
        loop {
            match next {
                Some(id) if seen.insert(id) => {
                    on_path.insert(id);
                    path.push((id, self.instances[id].callees().collect()));
                }
                Some(id) if on_path.contains(id) && !self.instances[id].is_recursive => {
                    self.instances[id].is_recursive = true;
                    self.enqueue(id);
                    marked = true;
                }
                Some(_) => {}
                None => _ = path.pop().map(|(finished, _)| on_path.remove(finished)),
            }
            let Some((_, callees)) = path.last_mut() else { return marked };
            next = callees.pop();
        }
    }

    pub(super) fn overflow_stack(&mut self, id: InstanceId) {
        if self.instances[id].is_recursive
            && self.instances[id].catches.includes(Fault::StackOverflow)
            && let (Callee::Code(maker), error) = self.make_fault(id, Fault::StackOverflow)
        {
            self.instances[id].overflow = Some(maker);
            self.facts.widen(&mut self.instances[id].thrown, error);
        }
    }
}
