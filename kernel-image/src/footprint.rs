//! Which elements of the host's arrays each index touches, and what else lets a launch run in parts.
//!
//! Formulas are [`Term`]s in postfix order, in Java's `int` arithmetic, over [`Footprint::parameters`].

use crate::{Parameter, Term};
use serde::{Deserialize, Serialize};

/// It holds for every variant. The default claims nothing about arrays or failures.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Footprint {
    pub parameters: Vec<Parameter>,
    /// Each depends only on those before it.
    pub counters: Vec<Counter>,
    pub arrays: Vec<TrackedArray>,
    /// With none, the kernel may fail or run for long whatever its parameters are.
    pub assurance: Option<Assurance>,
    /// Why its indices cannot run on several devices, whatever they write.
    pub obstacle: Option<String>,
    /// Whether the code fetches the launch's first argument, rather than only taking parameters from it.
    pub fetches_subject: bool,
}

/// An `int` as a base plus multiples of variables. It holds modulo 2^32, so wherever the exact sum is an `int`, that
/// sum is the value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Affine {
    pub base: Vec<Term>,
    /// In the order of their variables.
    pub strides: Vec<Stride>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stride {
    /// 0 for `x`, 1 for `y`, and then the counters.
    pub variable: u32,
    pub factor: Vec<Term>,
}

/// A variable that is at least 0 and less than its span.
///
/// That of a loop means nothing unless its span and its limit are within 2^30 of 0, and the span is not negative:
/// otherwise the loop's own variable may wrap.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Counter {
    pub span: Vec<Term>,
    /// What a loop compares its variable with.
    pub limit: Option<Affine>,
}

/// An array, or a view's memory, that is a parameter. Those with the same `ArrayUse` together list every access through that use.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TrackedArray {
    pub parameter: u32,
    pub accesses: Vec<ElementAccess>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ElementAccess {
    /// With none, it may be any element.
    pub index: Option<Affine>,
    pub reads: bool,
    pub writes: bool,
    /// Every index that succeeds has written there, for every value of the counters.
    pub always: bool,
    /// For a view's memory: how many bytes it covers, and how many a step of its index moves it by.
    #[serde(default)]
    pub bytes: u32,
    #[serde(default)]
    pub step_bytes: u32,
}

/// What makes it certain that every index succeeds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Assurance {
    /// The parameters that must be neither null nor 0.
    pub nonzero: Vec<u32>,
    pub bounds: Vec<BoundsCheck>,
    /// For each of its loops, how often it goes round.
    pub loops: Vec<Vec<RangeTerm>>,
    /// How many its code has, with those that each call may run.
    pub instructions: u32,
}

/// It passes if all values of either the sum or the range are at least 0, and less than every length.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BoundsCheck {
    pub index: Option<Affine>,
    pub range: Vec<RangeTerm>,
    pub length: Vec<RangeTerm>,
}

/// A step of interval arithmetic, in postfix order. The value is the constant, the parameter's index or the variable's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RangeTerm {
    pub kind: RangeKind,
    pub value: i32,
}

/// An operand, or an operator of `int`s.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RangeKind {
    Constant,
    Parameter,
    Variable,
    Any,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    And,
    ShiftLeft,
    ShiftRight,
    Min,
    Max,
    /// The values of both.
    Either,
    /// This and the rest give the left values that compare so with some right one.
    Less,
    AtMost,
    Greater,
    AtLeast,
    Other,
}
