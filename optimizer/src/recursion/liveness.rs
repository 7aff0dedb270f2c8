//! Which values a block, or one that follows it, needs from before.

use crate::support::definitions::Definitions;
use cranelift_entity::SecondaryMap;
use ssa::analysis::Predecessors;
use ssa::{Block, Function, Value};

/// For each block, in ascending order.
pub fn live_in(function: &Function) -> SecondaryMap<Block, Vec<Value>> {
    let predecessors = Predecessors::new(function);
    let definitions = Definitions::of(function, predecessors.reverse_postorder());
    let mut users: SecondaryMap<Value, Vec<Block>> = SecondaryMap::new();
    for &block in predecessors.reverse_postorder() {
        function.blocks[block].uses().for_each(|value| users[value].push(block));
    }
    let mut live: SecondaryMap<Block, Vec<Value>> = SecondaryMap::new();
    for (value, pending) in users.iter_mut() {
        while let Some(block) = pending.pop() {
            if definitions.home(value) != Some(block) && live[block].last() != Some(&value) {
                live[block].push(value);
                pending.extend(predecessors.of(block));
            }
        }
    }
    live
}
