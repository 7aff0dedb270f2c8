//! The dominator tree, after Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm".

use super::Predecessors;
use crate::Block;
use cranelift_entity::SecondaryMap;

pub struct Dominators {
    nodes: SecondaryMap<Block, Node>,
    preorder: Vec<Block>,
}

#[derive(Clone, Copy, Default)]
struct Node {
    parent: Option<Block>,
    /// The block and those that it dominates are `preorder[start..start + size]`.
    start: usize,
    size: usize,
}

impl Dominators {
    pub fn new(predecessors: &Predecessors) -> Dominators {
        let order = predecessors.reverse_postorder();
        let parents = parent_ranks(predecessors);
        let mut sizes = vec![1; order.len()];
        for rank in (1..order.len()).rev() {
            sizes[parents[rank]] += sizes[rank];
        }
        let mut nodes = SecondaryMap::new();
        let mut preorder = order.to_vec();
        let mut next_start = vec![1; order.len()];
        nodes[order[0]] = Node { parent: None, start: 0, size: order.len() };
        for (rank, &block) in order.iter().enumerate().skip(1) {
            let (parent, size) = (parents[rank], sizes[rank]);
            let start = next_start[parent];
            next_start[parent] += size;
            next_start[rank] = start + 1;
            nodes[block] = Node { parent: Some(order[parent]), start, size };
            preorder[start] = block;
        }
        Dominators { nodes, preorder }
    }

    /// The immediate dominator; none for the entry.
    pub fn parent(&self, block: Block) -> Option<Block> {
        self.nodes[block].parent
    }

    pub fn is_reachable(&self, block: Block) -> bool {
        self.nodes[block].size > 0
    }

    /// Every reachable block dominates itself.
    pub fn dominates(&self, above: Block, below: Block) -> bool {
        let (above, below) = (self.nodes[above], self.nodes[below]);
        below.size > 0 && (above.start..above.start + above.size).contains(&below.start)
    }

    /// The tree, depth first. In a reducible graph, each block also comes before its successors except along back
    /// edges.
    pub fn preorder(&self) -> &[Block] {
        &self.preorder
    }

    /// The block and all that it dominates, in preorder.
    pub fn dominated_by(&self, block: Block) -> &[Block] {
        let node = self.nodes[block];
        &self.preorder[node.start..node.start + node.size]
    }

    /// The nearest block that dominates two reachable ones.
    pub fn common(&self, mut first: Block, second: Block) -> Block {
        while let Some(parent) = self.parent(first).filter(|_| !self.dominates(first, second)) {
            first = parent;
        }
        first
    }
}

/// Immediate dominators, with blocks named by their rank in reverse postorder.
fn parent_ranks(predecessors: &Predecessors) -> Vec<usize> {
    const UNKNOWN: usize = usize::MAX;
    let order = predecessors.reverse_postorder();
    let mut ranks = SecondaryMap::new();
    for (rank, &block) in order.iter().enumerate() {
        ranks[block] = rank;
    }
    let mut parents = vec![UNKNOWN; order.len()];
    parents[0] = 0;
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (rank, &block) in order.iter().enumerate().skip(1) {
            // Latest source first: a handler that a long chain of blocks leads to then climbs that chain only once.
            let sources = predecessors.of(block).iter().rev().map(|&source| ranks[source]);
            let parent = sources.filter(|&source| parents[source] != UNKNOWN).reduce(|mut left, mut right| {
                while left != right {
                    if left > right { left = parents[left] } else { right = parents[right] }
                }
                left
            });
            let parent = parent.unwrap_or(UNKNOWN);
            changed |= std::mem::replace(&mut parents[rank], parent) != parent;
        }
    }
    parents
}
