//! Puts the optimiser's analysis of accesses into the host's terms: affine sums of the index, the loops' counters, and
//! masked values.

use super::formulas::{self, as_uniform, combine, constant, uniform, variable};
use kernel_image::{Affine, Counter, RangeKind, RowFact, Term, TermKind};
use optimizer::Nested;
use rustc_hash::FxHashMap;
use ssa::analysis::{Dominators, Loop, Loops, Predecessors};
use ssa::{BinaryOp, Block, Condition, Edge, Function, INDEX_PARAMS, Op, Terminator, Type, Value};

pub use kernel_image::abi::FIRST_COUNTER;

const DEEPEST_EXPRESSION: u32 = 24;
/// With a limit within 2^30 of 0, a step up to this one cannot wrap.
const MAX_STEP: u32 = 1 << 29;

pub struct Indices<'f> {
    pub body: &'f Function,
    pub predecessors: &'f Predecessors,
    pub dominators: &'f Dominators,
    pub loops: &'f Loops,
    /// The body's parameters that the footprint names, or of whose rows it names a fact, in its order.
    pub parameters: Vec<(usize, RowFact)>,
    nested: Nested<'f>,
    found: FxHashMap<Value, Option<Affine>>,
    counters: Vec<(Counter, Option<CountedLoop>)>,
}

/// A loop whose header compares a variable with a limit that it moves towards.
#[derive(Clone, Copy)]
pub struct CountedLoop {
    pub id: Loop,
    /// Where the header goes while the comparison holds. Nothing else leads there.
    pub inside: Block,
    /// Whether the counter takes every value of its span.
    pub is_dense: bool,
}

/// An induction with a constant step, whose loop goes on while it has not passed a limit.
pub struct Induction {
    pub id: Loop,
    inside: Block,
    pub start: Value,
    pub limit: Value,
    pub step: i32,
    reaches_limit: bool,
}

/// Holds of two integers.
pub type Comparison = (Value, RangeKind, Value);

impl<'f> Indices<'f> {
    pub fn new(nested: Nested<'f>) -> Self {
        let optimizer::Nest { predecessors, dominators, loops } = nested.nest;
        let (parameters, found, counters) = Default::default();
        Self { body: nested.function, predecessors, dominators, loops, parameters, nested, found, counters }
    }

    /// The value as a block sees it: outside its loop, a counter may have left its span.
    pub fn at(&mut self, value: Value, block: Block) -> Option<Affine> {
        self.find(value, DEEPEST_EXPRESSION).filter(|sum| self.holds_in(sum, block))
    }

    pub fn definition(&self, value: Value) -> Option<(&'f Op, &'f [Value])> {
        self.nested.definitions.expression(value)
    }

    /// Among the body's parameters.
    pub fn place_of(&self, value: Value) -> Option<usize> {
        self.body.params().iter().position(|&param| param == value)
    }

    /// The block of which it is a parameter, and its place there; unless that is a loop's header.
    pub fn merge_of(&self, value: Value) -> Option<(Block, usize)> {
        let block = self.nested.definitions.home(value)?;
        let is_header = self.loops.innermost(block).is_some_and(|id| self.loops[id].header == block);
        Some((block, self.body.blocks[block].params.iter().position(|&param| param == value && !is_header)?))
    }

    /// The footprint's number for one of the body's parameters. A change to any other costs a launch nothing.
    pub fn parameter(&mut self, index: usize, rows: RowFact) -> u32 {
        let known = self.parameters.iter().position(|&named| named == (index, rows));
        known.unwrap_or_else(|| {
            self.parameters.push((index, rows));
            self.parameters.len() - 1
        }) as u32
    }

    pub fn loop_of(&self, variable: u32) -> Option<CountedLoop> {
        self.counters[variable.checked_sub(FIRST_COUNTER)? as usize].1
    }

    /// The variable that counts the loop's trips.
    pub fn counter_of(&mut self, id: Loop) -> Option<u32> {
        for &param in &self.body.blocks[self.loops[id].header].params {
            self.find(param, DEEPEST_EXPRESSION);
        }
        let place = self.counters.iter().position(|(_, counted)| counted.is_some_and(|counted| counted.id == id))?;
        Some(FIRST_COUNTER + place as u32)
    }

    /// What holds of two integers on entering a block that only one branch leads to, in both of its spellings.
    pub fn comparison_into(&self, block: Block) -> Option<[Comparison; 2]> {
        let &[source] = self.predecessors.of(block) else { return None };
        let Terminator::Branch { condition, then, .. } = &self.body.blocks[source].terminator else { return None };
        self.comparison(*condition, then.target == block)
    }

    /// The same, given whether a condition holds.
    pub fn comparison(&self, condition: Value, holds: bool) -> Option<[Comparison; 2]> {
        let (Op::Compare(condition), args) = self.definition(condition)? else { return None };
        let (relation, mirrored) = match (condition, holds) {
            (Condition::Lt, true) | (Condition::Ge, false) => (RangeKind::Less, RangeKind::Greater),
            (Condition::Le, true) | (Condition::Gt, false) => (RangeKind::AtMost, RangeKind::AtLeast),
            (Condition::Gt, true) | (Condition::Le, false) => (RangeKind::Greater, RangeKind::Less),
            (Condition::Ge, true) | (Condition::Lt, false) => (RangeKind::AtLeast, RangeKind::AtMost),
            (Condition::Ne, true) | (Condition::Eq, false) => (RangeKind::Other, RangeKind::Other),
            _ => return None,
        };
        (self.body.values[args[0]] == Type::I32).then(|| [(args[0], relation, args[1]), (args[1], mirrored, args[0])])
    }

    pub fn into_counters(self) -> Vec<Counter> {
        self.counters.into_iter().map(|(counter, _)| counter).collect()
    }

    fn holds_in(&self, sum: &Affine, block: Block) -> bool {
        let mut loops = sum.strides.iter().filter_map(|stride| self.loop_of(stride.variable));
        loops.all(|counted| self.dominators.dominates(counted.inside, block))
    }

    fn find(&mut self, value: Value, depth: u32) -> Option<Affine> {
        let terms = (self.body.values[value] == Type::I32).then(|| self.nested.polynomial(value))?;
        terms.0.iter().try_fold(uniform(constant(0)), |sum, (factors, &coefficient)| {
            let times = |all, &factor| combine(TermKind::Multiply, &all, &self.factor(factor, depth)?);
            combine(TermKind::Add, &sum, &factors.iter().try_fold(uniform(constant(coefficient)), times)?)
        })
    }

    fn factor(&mut self, value: Value, depth: u32) -> Option<Affine> {
        if let Some(known) = self.found.get(&value) {
            return known.clone();
        }
        let depth = depth.checked_sub(1)?;
        // A loop's limit may depend on its own variable.
        self.found.insert(value, None);
        let sum = match (self.place_of(value), self.definition(value)) {
            (Some(axis @ (0 | 1)), _) => Some(variable(axis as u32)),
            (Some(place), _) => place.checked_sub(INDEX_PARAMS).map(|index| {
                uniform(vec![Term { kind: TermKind::Parameter, value: self.parameter(index, RowFact::None) as i32 }])
            }),
            (None, Some((op, args))) => self.operation(op, args, depth),
            (None, None) => self.loop_variable(value, depth),
        };
        self.found.insert(value, sum.clone());
        sum
    }

    fn operation(&mut self, op: &Op, args: &[Value], depth: u32) -> Option<Affine> {
        let kind = match op {
            Op::Binary(BinaryOp::And) => {
                let mask =
                    args.iter().find_map(|&arg| self.nested.definitions.integer(arg)).filter(|&mask| mask >= 0)?;
                return Some(
                    self.add_counter(Counter { span: constant((mask + 1).try_into().ok()?), limit: None }, None),
                );
            }
            Op::Binary(BinaryOp::Div) => TermKind::Divide,
            Op::Binary(BinaryOp::Shl) => TermKind::ShiftLeft,
            Op::Binary(BinaryOp::Shr) => TermKind::ShiftRight,
            _ => return None,
        };
        combine(kind, &self.find(args[0], depth)?, &self.find(args[1], depth)?)
    }

    pub fn induction(&self, value: Value) -> Option<Induction> {
        let found = self.nested.induction(value)?;
        let (id, step) = (found.id, found.step.constant().filter(|step| step.unsigned_abs() <= MAX_STEP)?);
        let edges = self.body.blocks[self.loops[id].header].terminator.edges();
        let mut staying = edges.filter(|edge| self.loops.contains(id, edge.target));
        let (Some(&Edge { target: inside, .. }), None) = (staying.next(), staying.next()) else { return None };
        let (_, relation, limit) = self.comparison_into(inside)?.into_iter().find(|(left, ..)| *left == value)?;
        let reaches_limit = match (relation, step.signum()) {
            (RangeKind::Less, 1) | (RangeKind::Greater, -1) => false,
            (RangeKind::AtMost, 1) | (RangeKind::AtLeast, -1) => true,
            _ => return None,
        };
        Some(Induction { id, inside, start: found.start, limit, step, reaches_limit })
    }

    /// Its first value, plus or minus a counter that spans the distance to the limit.
    fn loop_variable(&mut self, value: Value, depth: u32) -> Option<Affine> {
        let Induction { id, inside, start, limit, step, reaches_limit } = self.induction(value)?;
        let (start, limit) = (self.find(start, depth)?, self.find(limit, depth)?);
        if !self.holds_in(&limit, self.loops[id].header) {
            return None;
        }
        let (towards, high, low) =
            if step > 0 { (TermKind::Add, &limit, &start) } else { (TermKind::Subtract, &start, &limit) };
        let distance = combine(TermKind::Subtract, high, low)?;
        let span = formulas::apply(TermKind::Add, as_uniform(&distance)?, &constant(reaches_limit.into()))?;
        let counted = CountedLoop { id, inside, is_dense: step.unsigned_abs() == 1 };
        combine(towards, &start, &self.add_counter(Counter { span, limit: Some(limit) }, Some(counted)))
    }

    fn add_counter(&mut self, counter: Counter, counted: Option<CountedLoop>) -> Affine {
        self.counters.push((counter, counted));
        variable(FIRST_COUNTER + self.counters.len() as u32 - 1)
    }
}
