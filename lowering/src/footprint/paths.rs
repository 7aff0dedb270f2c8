//! Tells whether every index that succeeds makes a store.

use super::indices::{CountedLoop, FIRST_COUNTER, Indices};
use kernel_image::Affine;
use rustc_hash::FxHashSet;
use ssa::{Block, Function, Terminator};

/// Whether every way through the body passes one of the blocks, for every value of the counters in `index`.
pub fn always_reached(indices: &Indices, index: &Affine, blocks: &[Block]) -> bool {
    let counters = index.strides.iter().filter(|stride| stride.variable >= FIRST_COUNTER);
    let loops = counters.map(|stride| indices.loop_of(stride.variable).filter(|counted| counted.is_dense));
    let Some(mut loops) = loops.collect::<Option<Vec<CountedLoop>>>() else { return false };
    loops.sort_by_key(|counted| std::cmp::Reverse(indices.loops[counted.id].depth));
    let mut stores = blocks.to_vec();
    for CountedLoop { id, inside, .. } in loops {
        let header = indices.loops[id].header;
        let leaves_early = |block| !indices.loops.contains(id, block) && can_succeed(indices.body, block, &[]);
        let skips = reaches(indices.body, inside, &stores, |block| block == header);
        if skips || reaches(indices.body, inside, &[header], leaves_early) {
            return false;
        }
        stores = vec![header];
    }
    !can_succeed(indices.body, indices.body.entry(), &stores)
}

fn can_succeed(body: &Function, start: Block, avoided: &[Block]) -> bool {
    reaches(body, start, avoided, |block| matches!(body.blocks[block].terminator, Terminator::Return(_)))
}

fn reaches(body: &Function, start: Block, avoided: &[Block], is_goal: impl Fn(Block) -> bool) -> bool {
    let mut seen: FxHashSet<Block> = avoided.iter().copied().collect();
    let mut pending = vec![start];
    while let Some(block) = pending.pop() {
        if seen.insert(block) {
            if is_goal(block) {
                return true;
            }
            pending.extend(body.blocks[block].terminator.edges().map(|edge| edge.target));
        }
    }
    false
}
