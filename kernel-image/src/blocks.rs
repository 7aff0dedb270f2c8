//! What each block of a grid needs from the launch.

use serde::{Deserialize, Serialize};

/// The default is that of a kernel with no grid.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BlockNeeds {
    /// It can reach the grid's barrier, for which all blocks must run at once.
    pub cooperative: bool,
    /// The first part of shared memory, which the compiler has laid out.
    pub fixed_bytes: u64,
    /// The host gives each a cell after that part.
    pub sized_arrays: Vec<SizedArray>,
}

/// A shared array whose length is not a constant. A thread that finds another length in the slot asks for a rerun.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SizedArray {
    /// Holds the length, or -1, above the cell's offset divided by `abi::SHARED_ALIGNMENT`.
    pub slot: u32,
    pub element_bytes: u32,
    /// The length in postfix order, in Java's `int` arithmetic; empty if only the kernel can work it out.
    pub length: Vec<Term>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Term {
    pub kind: TermKind,
    /// The constant, the parameter's index, or the axis from 0 to 2; 0 for an operator.
    pub value: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TermKind {
    Constant,
    Parameter,
    BlockSize,
    Add,
    Subtract,
    Multiply,
    Divide,
    ShiftLeft,
    ShiftRight,
}
