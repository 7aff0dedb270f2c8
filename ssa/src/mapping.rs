//! How a launch's indices are laid over threads.

use crate::{AtomicOp, FuncId, Storage};
use std::fmt::{self, Display, Formatter};

pub const MOST_BINS: usize = 4;

#[derive(Clone, Debug, Default)]
pub struct Mapping {
    /// The axis that a warp runs along: 0 for `x`, 1 for `y`.
    pub warp_axis: usize,
    /// With any, a GPU's threads stride along the last axis of the indices, so that a block has many of them.
    pub bins: [Option<Bins>; MOST_BINS],
    pub gpu_tile: Option<Tile>,
    pub cpu_tile: Option<Tile>,
    pub blocks: Vec<BlockCode>,
}

/// The code of a schedule in which a block's threads work together.
#[derive(Clone, Copy, Debug)]
pub struct BlockCode {
    /// Each thread runs it once. It takes the body's parameters, with the launch's first index.
    pub function: FuncId,
    /// What that calls for each index, in the body's stead.
    pub for_index: FuncId,
    /// Whether `function` needs polls besides its own.
    pub is_polled: bool,
    /// How many registers a thread may take.
    pub registers: u32,
    /// The least compute capability that it needs, times ten.
    pub capability: u32,
}

/// Several indices that one thread runs at once.
#[derive(Clone, Copy, Debug)]
pub struct Tile {
    pub lanes: Lanes,
    /// Takes the body's parameters, with the lowest index. Gives the `I32` 1 if it ran all of the indices, and 0 if it
    /// ran none.
    pub function: FuncId,
    /// Takes the body's parameters, and gives how far apart the lanes of a line are, in place of their step.
    pub row_length: Option<FuncId>,
}

/// The indices of a tile. Each array is by axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lanes {
    pub counts: [u32; 2],
    /// How many indices apart they are. The tiles of so many neighbouring threads interleave.
    pub steps: [u32; 2],
}

impl Display for Lanes {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Lanes { counts: [columns, rows], steps } = self;
        write!(f, "{columns} x {rows} indices")?;
        if *steps == [1, 1] { Ok(()) } else { write!(f, ", {} x {} apart", steps[0], steps[1]) }
    }
}

impl Lanes {
    pub const ONE: Lanes = Lanes { counts: [1, 1], steps: [1, 1] };

    pub fn area(self) -> usize {
        self.copies([true; 2])
    }

    /// Those that differ along the given axes, in ascending order.
    pub fn distinct(self, axes: [bool; 2]) -> impl Iterator<Item = [u32; 2]> {
        let [columns, rows] = self.counts_along(axes);
        (0..rows).flat_map(move |row| (0..columns).map(move |column| [column, row]))
    }

    pub fn counts_along(self, axes: [bool; 2]) -> [u32; 2] {
        [0, 1].map(|axis| if axes[axis] { self.counts[axis] } else { 1 })
    }

    /// How many differ along the given axes.
    pub fn copies(self, axes: [bool; 2]) -> usize {
        self.counts_along(axes).iter().product::<u32>() as usize
    }
}

/// An array that the body only [accumulates](crate::Op::Accumulate) in, for which the entry may pass a private copy.
#[derive(Clone, Copy, Debug)]
pub struct Bins {
    /// Among the kernel's parameters.
    pub parameter: usize,
    pub storage: Storage,
    pub op: AtomicOp,
}
