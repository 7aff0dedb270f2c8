//! Where a value is still needed.

use rustc_hash::FxHashSet;
use ssa::Block;
use ssa::analysis::Predecessors;

/// The blocks on entry to which a value defined in `home` has one of the uses still ahead of it.
pub fn live_in(predecessors: &Predecessors, home: Block, uses: impl Iterator<Item = Block>) -> FxHashSet<Block> {
    let mut live = FxHashSet::default();
    let mut pending: Vec<Block> = uses.collect();
    while let Some(block) = pending.pop() {
        if block != home && live.insert(block) {
            pending.extend(predecessors.of(block));
        }
    }
    live
}
