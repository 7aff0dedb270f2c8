//! The edges that lead into each block.

use crate::{Block, Function};
use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

pub struct Predecessors {
    order: Vec<Block>,
    sources: SecondaryMap<Block, SmallVec<[Block; 2]>>,
}

impl Predecessors {
    pub fn new(function: &Function) -> Predecessors {
        let order = function.reverse_postorder();
        let mut sources: SecondaryMap<Block, SmallVec<_>> = SecondaryMap::with_capacity(function.blocks.len());
        for &block in &order {
            for edge in function.blocks[block].terminator.edges() {
                sources[edge.target].push(block);
            }
        }
        Predecessors { order, sources }
    }

    /// The source of each edge into the block, in reverse postorder. A block with two such edges is there twice.
    pub fn of(&self, block: Block) -> &[Block] {
        &self.sources[block]
    }

    pub fn reverse_postorder(&self) -> &[Block] {
        &self.order
    }
}
