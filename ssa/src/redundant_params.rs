//! Removes block parameters that say nothing. On a reducible graph what is left is minimal (Aycock and Horspool,
//! "Simple Generation of Static Single-Assignment Form").

use crate::{Block, BlockData, Function, Value};
use cranelift_entity::{EntityRef, EntitySet, SecondaryMap};
use smallvec::SmallVec;

type Inputs = SecondaryMap<Value, SmallVec<[Value; 2]>>;

/// Replaces each parameter that only ever gets one other value, and drops each that no instruction or terminator
/// depends on. The entry's parameters stay. Blocks that cannot be reached are emptied.
pub fn remove_redundant_params(function: &mut Function) {
    let order = function.reverse_postorder();
    empty_other_blocks(function, &order);
    let params: Vec<Value> = order[1..].iter().flat_map(|&block| &function.blocks[block].params).copied().collect();
    if params.is_empty() {
        return;
    }
    let mut inputs = Inputs::with_capacity(function.values.len());
    for edge in order.iter().flat_map(|&block| function.blocks[block].terminator.edges()) {
        for (&param, &arg) in function.blocks[edge.target].params.iter().zip(&edge.args) {
            inputs[param].push(arg);
        }
    }

    let mut aliases = Aliases(function.values.keys().collect());
    while aliases.merge_trivial(&params, &inputs) {}
    for &block in &order {
        function.blocks[block].replace_uses(|value| aliases.resolve(value));
    }

    let mut live = EntitySet::with_capacity(function.values.len());
    let mut pending = Vec::new();
    for data in order.iter().map(|&block| &function.blocks[block]) {
        pending.extend(data.insts.iter().flat_map(|inst| &inst.args).chain(data.terminator.operands()));
        while let Some(value) = pending.pop() {
            if live.insert(value) {
                pending.extend(inputs[value].iter().map(|&input| aliases.resolve(input)));
            }
        }
    }
    function.retain_params(&order, |param| live.contains(param));
}

fn empty_other_blocks(function: &mut Function, reachable: &[Block]) {
    let mut kept = EntitySet::with_capacity(function.blocks.len());
    kept.extend(reachable.iter().copied());
    for (_, data) in function.blocks.iter_mut().filter(|&(block, _)| !kept.contains(block)) {
        *data = BlockData::default();
    }
}

impl Function {
    /// Drops the parameters that `keep` rejects, with their arguments. Takes the reachable blocks, entry first.
    pub fn retain_params(&mut self, reachable: &[Block], keep: impl Fn(Value) -> bool) {
        for &block in reachable {
            let mut terminator = std::mem::take(&mut self.blocks[block].terminator);
            for edge in terminator.edges_mut() {
                let mut params = self.blocks[edge.target].params.iter();
                edge.args.retain(|_| params.next().is_some_and(|&param| keep(param)));
            }
            self.blocks[block].terminator = terminator;
        }
        for &block in &reachable[1..] {
            self.blocks[block].params.retain(|&param| keep(param));
        }
    }
}

/// A union-find forest over values.
struct Aliases(Vec<Value>);

impl Aliases {
    fn resolve(&mut self, mut value: Value) -> Value {
        while self.0[value.index()] != value {
            let grandparent = self.0[self.0[value.index()].index()];
            self.0[value.index()] = grandparent;
            value = grandparent;
        }
        value
    }

    /// One sweep; says whether it merged anything.
    fn merge_trivial(&mut self, params: &[Value], inputs: &Inputs) -> bool {
        let mut merged = false;
        for &param in params {
            if self.0[param.index()] != param {
                continue;
            }
            let mut others = inputs[param].iter().map(|&input| self.resolve(input)).filter(|&input| input != param);
            if let Some(only) = others.next()
                && others.all(|other| other == only)
            {
                self.0[param.index()] = only;
                merged = true;
            }
        }
        merged
    }
}
