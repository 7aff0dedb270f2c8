//! Schedules in which the threads of a block work together, through shared memory.
//!
//! Each has code of its own, whose entry takes the same words as its variant's. Every thread of a row of blocks runs
//! it once, and finds its work from its place.

use crate::target::Cards;
use serde::{Deserialize, Serialize};
use std::fmt::{self, Display, Formatter};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BlockSchedule {
    pub kind: BlockKind,
    pub threads: u32,
    pub shared_bytes: u32,
    pub cards: Cards,
    /// How many trips the longest of its loops makes, if a launch's numbers tell. Those of a short loop along a row count singly.
    pub trips: Option<Formula>,
    pub ptx: String,
    /// Empty but for tests.
    #[serde(with = "serde_bytes")]
    pub cpu_object: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum BlockKind {
    /// A block owns a tile of a matrix, and stages what its columns and its rows read.
    Product {
        matrix: Matrix,
        /// Columns, then rows.
        tile: [u32; 2],
        /// How many trips are staged at once.
        depth: u32,
        /// The time that a block takes for a trip, beside the variant's other products.
        cost: u32,
    },
    /// A block owns so many indices of a line. Each has a team of threads, which runs its loops' trips side by side.
    Teams {
        indices: u32,
        pattern: AccessPattern,
        /// For a shorter loop, its teams are too large.
        least_trips: u32,
        /// For each multiprocessor. More keep it busy with smaller teams, or with none.
        most_indices: u32,
    },
}

/// How far apart the elements lie that neighbouring indices touch on the same trip.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum AccessPattern {
    Uniform,
    Coalesced,
    Strided,
}

/// Reads a launch's indices, in their linear order, as the elements of a matrix or of a batch of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Matrix {
    pub columns: Formula,
    /// The elements of each matrix of a batch, which are whole rows.
    pub elements: Option<Formula>,
    /// The reading holds only if these are all positive.
    pub divisors: Vec<Formula>,
}

/// An `int` that follows from a launch's numbers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Formula {
    Constant(i32),
    /// One of `x`, `y`, the width, the height, and then the variant's parameters.
    Argument(u32),
    Binary(Operator, Box<Formula>, Box<Formula>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Min,
    Max,
}

impl Formula {
    pub fn binary(self, operator: Operator, right: Formula) -> Formula {
        Formula::Binary(operator, Box::new(self), Box::new(right))
    }

    /// Nothing if a step wraps or divides by zero.
    pub fn evaluate(&self, argument: &impl Fn(usize) -> Option<i32>) -> Option<i32> {
        match self {
            Formula::Constant(value) => Some(*value),
            Formula::Argument(place) => argument(*place as usize),
            Formula::Binary(operator, left, right) => {
                let (left, right) = (left.evaluate(argument)?, right.evaluate(argument)?);
                match operator {
                    Operator::Add => left.checked_add(right),
                    Operator::Subtract => left.checked_sub(right),
                    Operator::Multiply => left.checked_mul(right),
                    Operator::Divide => left.checked_div(right),
                    Operator::Remainder => left.checked_rem(right),
                    Operator::Min => Some(left.min(right)),
                    Operator::Max => Some(left.max(right)),
                }
            }
        }
    }
}

impl Display for BlockSchedule {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match &self.kind {
            BlockKind::Product { matrix, tile: [columns, rows], depth, .. } => {
                let batched = if matrix.elements.is_some() { "batched " } else { "" };
                write!(f, "{batched}product in tiles of {columns} x {rows}, {depth} trips staged at once")?;
            }
            BlockKind::Teams { indices, pattern, least_trips, .. } => {
                let pattern = format!("{pattern:?}").to_lowercase();
                write!(f, "a team for each of {indices} indices with {pattern} accesses, from {least_trips} trips on")?;
            }
        }
        if self.cards != Cards::All {
            let means =
                if self.cards.have_tensor_cores() { "on the tensor cores" } else { "by the asynchronous copies" };
            write!(f, ", {means} of sm_{}", self.cards.capabilities().start())?;
        }
        write!(f, " ({} threads, {} bytes of shared memory)", self.threads, self.shared_bytes)
    }
}

pub fn block_entry(entry: &str) -> String {
    format!("{entry}_blocks")
}
