//! Who calls whom, and the cycles among them, by Tarjan's algorithm.

use crate::{FuncId, Function, Module, Op};
use cranelift_entity::SecondaryMap;

pub struct CallGraph {
    callees: SecondaryMap<FuncId, Vec<FuncId>>,
    call_sites: SecondaryMap<FuncId, u32>,
    components: Vec<Vec<FuncId>>,
    component: SecondaryMap<FuncId, Option<usize>>,
}

impl CallGraph {
    pub fn new(module: &Module) -> CallGraph {
        let mut graph = CallGraph {
            callees: SecondaryMap::new(),
            call_sites: SecondaryMap::new(),
            components: Vec::new(),
            component: SecondaryMap::new(),
        };
        // Functions that have no component yet, and each one's place among them.
        let mut open = Vec::new();
        let mut place: SecondaryMap<FuncId, Option<usize>> = SecondaryMap::new();
        // A function, how many of its callees are done, and the lowest place that they reach.
        // Nothing calls a root, so each is a component of its own and tells the one below it nothing.
        let mut path: Vec<_> = module.roots().map(|root| (root, 0, 0)).collect();
        while let Some((id, done, lowest)) = path.last_mut() {
            let id = *id;
            let own_place = *place[id].get_or_insert_with(|| {
                graph.add_calls(id, &module.functions[id]);
                open.push(id);
                open.len() - 1
            });
            if let Some(&callee) = graph.callees[id].get(*done) {
                *done += 1;
                match place[callee] {
                    None => path.push((callee, 0, open.len())),
                    Some(reached) if graph.component[callee].is_none() => *lowest = reached.min(*lowest),
                    Some(_) => {}
                }
                continue;
            }
            let lowest = *lowest;
            path.pop();
            if lowest == own_place {
                graph.add_component(open.drain(own_place..).rev().collect());
            } else if let Some((_, _, callers_lowest)) = path.last_mut() {
                *callers_lowest = lowest.min(*callers_lowest);
            }
        }
        graph
    }

    fn add_calls(&mut self, id: FuncId, function: &Function) {
        let mut callees = function.calls();
        for &callee in &callees {
            self.call_sites[callee] += 1;
        }
        callees.sort();
        callees.dedup();
        self.callees[id] = callees;
    }

    fn add_component(&mut self, members: Vec<FuncId>) {
        for &member in &members {
            self.component[member] = Some(self.components.len());
        }
        self.components.push(members);
    }

    /// Each once, in ascending order.
    pub fn callees(&self, id: FuncId) -> &[FuncId] {
        &self.callees[id]
    }

    /// How many instructions call it.
    pub fn call_sites(&self, id: FuncId) -> u32 {
        self.call_sites[id]
    }

    /// The strongly connected components, callees first.
    pub fn components(&self) -> &[Vec<FuncId>] {
        &self.components
    }

    /// Every reachable function, after its callees except within a cycle.
    pub fn bottom_up(&self) -> impl DoubleEndedIterator<Item = FuncId> {
        self.components.iter().flatten().copied()
    }

    pub fn in_same_component(&self, first: FuncId, second: FuncId) -> bool {
        self.component[first].is_some() && self.component[first] == self.component[second]
    }

    /// Whether it can call itself, directly or not.
    pub fn is_recursive(&self, id: FuncId) -> bool {
        self.callees[id].iter().any(|&callee| self.in_same_component(id, callee))
    }
}

impl Function {
    /// The callee of each reachable call.
    pub fn calls(&self) -> Vec<FuncId> {
        let insts = self.reverse_postorder().into_iter().flat_map(|block| &self.blocks[block].insts);
        insts.filter_map(|inst| if let Op::Call(callee) = inst.op { Some(callee) } else { None }).collect()
    }
}

impl Module {
    /// The roots and all that they can call, in ascending order.
    pub fn reachable_functions(&self) -> Vec<FuncId> {
        let mut reachable: Vec<FuncId> = CallGraph::new(self).bottom_up().collect();
        reachable.sort();
        reachable
    }
}
