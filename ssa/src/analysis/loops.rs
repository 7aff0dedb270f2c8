//! Natural loops: a header, and the blocks that reach an edge back to it without leaving what it dominates.

use super::{Dominators, Predecessors};
use crate::Block;
use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Loop(u32);
entity_impl!(Loop, "loop");

pub struct LoopData {
    pub header: Block,
    pub parent: Option<Loop>,
    pub children: Vec<Loop>,
    /// 1 for an outermost loop.
    pub depth: u32,
    /// In reverse postorder, those of inner loops included.
    pub blocks: Vec<Block>,
    /// The sources of the back edges.
    pub latches: Vec<Block>,
}

pub struct Loops {
    loops: PrimaryMap<Loop, LoopData>,
    innermost: SecondaryMap<Block, Option<Loop>>,
    irreducible_entries: Vec<Block>,
}

impl Loops {
    pub fn new(predecessors: &Predecessors, dominators: &Dominators) -> Loops {
        let order = predecessors.reverse_postorder();
        let mut found =
            Loops { loops: PrimaryMap::new(), innermost: SecondaryMap::new(), irreducible_entries: Vec::new() };
        let mut passed: SecondaryMap<Block, bool> = SecondaryMap::new();
        for &header in order {
            let retreating = predecessors.of(header).iter().filter(|&&source| !passed[source]);
            let (mut latches, others): (Vec<Block>, Vec<Block>) =
                retreating.partition(|&&source| dominators.dominates(header, source));
            passed[header] = true;
            if !others.is_empty() {
                found.irreducible_entries.push(header);
            }
            if !latches.is_empty() {
                latches.dedup();
                let (children, blocks) = (Vec::new(), Vec::new());
                let id = found.loops.push(LoopData { header, parent: None, children, depth: 1, blocks, latches });
                found.innermost[header] = Some(id);
            }
        }
        for id in found.loops.keys().rev() {
            found.claim_blocks(id, predecessors);
        }
        for id in found.loops.keys() {
            if let Some(parent) = found.loops[id].parent {
                found.loops[id].depth = found.loops[parent].depth + 1;
                found.loops[parent].children.push(id);
            }
        }
        for &block in order {
            let mut around = found.innermost[block];
            while let Some(id) = around {
                found.loops[id].blocks.push(block);
                around = found.loops[id].parent;
            }
        }
        found
    }

    /// Walks back from the latches, stepping over inner loops, which have claimed their blocks already.
    fn claim_blocks(&mut self, id: Loop, predecessors: &Predecessors) {
        let mut pending = self.loops[id].latches.clone();
        while let Some(block) = pending.pop() {
            match self.around(block).last() {
                None => {
                    self.innermost[block] = Some(id);
                    pending.extend(predecessors.of(block));
                }
                Some(inner) if inner != id => {
                    self.loops[inner].parent = Some(id);
                    pending.extend(predecessors.of(self.loops[inner].header));
                }
                Some(_) => {}
            }
        }
    }

    /// Every loop, each before those inside it.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (Loop, &LoopData)> {
        self.loops.iter()
    }

    pub fn is_empty(&self) -> bool {
        self.loops.is_empty()
    }

    pub fn innermost(&self, block: Block) -> Option<Loop> {
        self.innermost[block]
    }

    /// The loops that hold the block, innermost first.
    pub fn around(&self, block: Block) -> impl Iterator<Item = Loop> {
        std::iter::successors(self.innermost[block], |&id| self.loops[id].parent)
    }

    pub fn contains(&self, id: Loop, block: Block) -> bool {
        self.around(block).any(|around| around == id)
    }

    /// 0 outside all loops.
    pub fn depth(&self, block: Block) -> u32 {
        self.innermost[block].map_or(0, |id| self.loops[id].depth)
    }

    /// Every cycle that takes no back edge of a natural loop passes through one of these.
    pub fn irreducible_entries(&self) -> &[Block] {
        &self.irreducible_entries
    }
}

impl std::ops::Index<Loop> for Loops {
    type Output = LoopData;

    fn index(&self, id: Loop) -> &LoopData {
        &self.loops[id]
    }
}
