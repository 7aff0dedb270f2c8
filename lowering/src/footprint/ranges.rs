//! Writes the values that an `I32` can take as interval arithmetic, which the host does with a launch's numbers.
//!
//! Unlike an affine sum, a range follows clamps, remainders, choices and the comparisons that lead to a block. But it
//! forgets that two operands depend on each other.

use super::indices::{Comparison, Indices, Induction};
use kernel_image::{Assurance, BoundsCheck, RangeKind, RangeTerm, RowFact};
use ssa::{BinaryOp, Block, Constant, INDEX_PARAMS, Op, Place, Terminator, Type, UnaryOp, Value};

pub type Range = Vec<RangeTerm>;

/// For one range. Shared subexpressions are written out, so it could grow exponentially.
const MOST_VALUES: u32 = 96;
/// Only so many of a block's nearest dominators are asked what they have compared.
const MOST_DOMINATORS: usize = 64;
/// With a limit within this of 0, a loop's variable cannot wrap.
const SAFE: i32 = 1 << 30;

/// A range holds only if what it has added to the assurance does.
pub struct Ranges<'a, 'f> {
    pub indices: &'a mut Indices<'f>,
    pub assurance: Assurance,
    fuel: u32,
}

pub fn term(kind: RangeKind, value: i32) -> Range {
    vec![RangeTerm { kind, value }]
}

pub fn constant(value: i32) -> Range {
    term(RangeKind::Constant, value)
}

pub fn any() -> Range {
    term(RangeKind::Any, 0)
}

pub fn apply(kind: RangeKind, left: Range, right: Range) -> Range {
    [left, right, term(kind, 0)].concat()
}

impl<'a, 'f> Ranges<'a, 'f> {
    pub fn new(indices: &'a mut Indices<'f>, assurance: Assurance) -> Self {
        Self { indices, assurance, fuel: 0 }
    }

    pub fn at(&mut self, value: Value, block: Block) -> Range {
        self.fuel = MOST_VALUES;
        self.given(value, &self.known_in(block))
    }

    /// At most how often the loop of this variable goes round.
    pub fn trips(&mut self, induction: &Induction) -> Range {
        self.fuel = MOST_VALUES;
        let (start, limit) = self.ends(induction);
        let (high, low) = if induction.step > 0 { (limit, start) } else { (start, limit) };
        apply(RangeKind::Add, apply(RangeKind::Subtract, high, low), constant(1))
    }

    pub fn require(&mut self, check: BoundsCheck) {
        if !self.assurance.bounds.contains(&check) {
            self.assurance.bounds.push(check);
        }
    }

    /// The parameter that is the length of all rows, if the value is one of a parameter's. None of them is then null.
    pub fn row_length(&mut self, row: Value) -> Option<u32> {
        let (Op::Get(Place::Element(_), _), args) = self.indices.definition(row)? else { return None };
        let length =
            self.indices.parameter(self.indices.place_of(args[0])?.checked_sub(INDEX_PARAMS)?, RowFact::Length);
        self.assurance.nonzero.push(length);
        Some(length)
    }

    fn known_in(&self, block: Block) -> Vec<Comparison> {
        let above = std::iter::successors(Some(block), |&block| self.indices.dominators.parent(block));
        let nearest = above.take(MOST_DOMINATORS).filter_map(|block| self.indices.comparison_into(block));
        // The outermost first, since `i != 0` and then `i != 1` each cut off only an end.
        nearest.flatten().collect::<Vec<_>>().into_iter().rev().collect()
    }

    fn given(&mut self, value: Value, known: &[Comparison]) -> Range {
        let mut range = self.unrefined(value, known).unwrap_or_else(any);
        for &(_, relation, other) in known.iter().filter(|(left, ..)| *left == value) {
            range = apply(relation, range, self.given(other, &[]));
        }
        range
    }

    fn unrefined(&mut self, value: Value, known: &[Comparison]) -> Option<Range> {
        self.fuel = self.fuel.checked_sub(1).filter(|_| self.indices.body.values[value] == Type::I32)?;
        match (self.indices.place_of(value), self.indices.definition(value)) {
            (Some(axis @ (0 | 1)), _) => Some(term(RangeKind::Variable, axis as i32)),
            (Some(place), _) => {
                let number = self.indices.parameter(place.checked_sub(INDEX_PARAMS)?, RowFact::None);
                Some(term(RangeKind::Parameter, number as i32))
            }
            (None, Some((op, args))) => self.expression(op, args, known),
            (None, None) => self.block_parameter(value),
        }
    }

    fn expression(&mut self, op: &Op, args: &[Value], known: &[Comparison]) -> Option<Range> {
        let kind = match *op {
            Op::Const(Constant::I32(value)) => return Some(constant(value)),
            Op::ArrayLength(_) => return Some(term(RangeKind::Parameter, self.row_length(args[0])? as i32)),
            Op::Unary(UnaryOp::Neg) => {
                return Some(apply(RangeKind::Subtract, constant(0), self.given(args[0], known)));
            }
            Op::Select => {
                let [chosen, other] = [(1, true), (2, false)].map(|(arm, holds)| {
                    let compared = self.indices.comparison(args[0], holds).into_iter().flatten();
                    self.given(args[arm], &known.iter().copied().chain(compared).collect::<Vec<_>>())
                });
                return Some(apply(RangeKind::Either, chosen, other));
            }
            Op::Binary(BinaryOp::Add) => RangeKind::Add,
            Op::Binary(BinaryOp::Sub) => RangeKind::Subtract,
            Op::Binary(BinaryOp::Mul) => RangeKind::Multiply,
            Op::Binary(BinaryOp::Div) => RangeKind::Divide,
            Op::Binary(BinaryOp::Rem) => RangeKind::Remainder,
            Op::Binary(BinaryOp::And) => RangeKind::And,
            Op::Binary(BinaryOp::Shl) => RangeKind::ShiftLeft,
            Op::Binary(BinaryOp::Shr) => RangeKind::ShiftRight,
            Op::Binary(BinaryOp::Min) => RangeKind::Min,
            Op::Binary(BinaryOp::Max) => RangeKind::Max,
            _ => return None,
        };
        Some(apply(kind, self.given(args[0], known), self.given(args[1], known)))
    }

    /// What is known where it is used says nothing of the values that were passed to it: a loop may have gone on since.
    fn block_parameter(&mut self, value: Value) -> Option<Range> {
        if let Some(induction) = self.indices.induction(value) {
            let onwards = if induction.step > 0 { RangeKind::AtLeast } else { RangeKind::AtMost };
            return Some(apply(onwards, any(), self.ends(&induction).0));
        }
        let (block, place) = self.indices.merge_of(value)?;
        let mut ranges = Vec::new();
        for source in self.indices.predecessors.of(block).to_vec() {
            let terminator = &self.indices.body.blocks[source].terminator;
            for edge in terminator.edges().filter(|edge| edge.target == block) {
                let mut known = self.known_in(source);
                if let Terminator::Branch { condition, then, .. } = terminator {
                    known.extend(self.indices.comparison(*condition, std::ptr::eq(edge, then)).into_iter().flatten());
                }
                ranges.push(self.given(edge.args[place], &known));
            }
        }
        ranges.into_iter().reduce(|all, one| apply(RangeKind::Either, all, one))
    }

    /// Its start and its limit.
    fn ends(&mut self, induction: &Induction) -> (Range, Range) {
        let known = self.known_in(self.indices.loops[induction.id].header);
        let (start, limit) = (self.given(induction.start, &known), self.given(induction.limit, &known));
        let range = apply(RangeKind::Add, limit.clone(), constant(SAFE));
        self.require(BoundsCheck { index: None, range, length: constant(i32::MAX) });
        (start, limit)
    }
}
