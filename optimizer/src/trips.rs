//! How long each loop can run, which decides where a thread must poll for a stop.

use ssa::analysis::{Dominators, Loops, Predecessors};
use ssa::{Block, Function};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LoopBound {
    pub header: Block,
    /// 1 for an outermost loop.
    pub depth: u32,
    /// The headers of the loops directly inside it.
    pub inner: Vec<Block>,
    pub trips: Trips,
}

/// How often a loop's header can run each time that the loop is entered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trips {
    Unbounded,
    /// At most 2^32 times.
    Counted,
    /// At most so many times.
    Constant(u64),
}

/// Outer loops come before inner ones. Every cycle in the function passes through one of the headers.
pub fn loop_bounds(function: &Function) -> Vec<LoopBound> {
    let predecessors = Predecessors::new(function);
    let loops = Loops::new(&predecessors, &Dominators::new(&predecessors));
    let natural = loops.iter().map(|(_, data)| LoopBound {
        header: data.header,
        depth: data.depth,
        inner: data.children.iter().map(|&child| loops[child].header).collect(),
        trips: Trips::Unbounded,
    });
    let irreducible = loops.irreducible_entries().iter().map(|&header| LoopBound {
        header,
        depth: loops.depth(header) + 1,
        inner: Vec::new(),
        trips: Trips::Unbounded,
    });
    natural.chain(irreducible).collect()
}
