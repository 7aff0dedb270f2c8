//! Writes the body's `I32`s as affine sums of the index, the loops' counters, and masked values.

use super::formulas::{self, Formula, as_uniform, combine, constant, uniform, variable};
use kernel_image::{Affine, Counter, Relation, Term, TermKind};
use rustc_hash::FxHashMap;
use ssa::analysis::{Dominators, Loop, Loops, Predecessors};
use ssa::{
    BinaryOp, Block, Condition, Constant, Edge, Function, INDEX_PARAMS, Inst, Op, Terminator, Type, UnaryOp, Value,
};

pub use kernel_image::abi::FIRST_COUNTER;

const DEEPEST_EXPRESSION: u32 = 24;
/// With a limit within 2^30 of 0, a step up to this one cannot wrap.
const MAX_STEP: u32 = 1 << 29;

pub struct Indices<'f> {
    pub body: &'f Function,
    pub predecessors: Predecessors,
    pub dominators: Dominators,
    pub loops: Loops,
    /// The body's parameters that the footprint names, in its order.
    pub parameters: Vec<usize>,
    definitions: FxHashMap<Value, &'f Inst>,
    /// For each parameter of a loop's header, the loop and its place there.
    recurrences: FxHashMap<Value, (Loop, usize)>,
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

impl<'f> Indices<'f> {
    pub fn new(body: &'f Function) -> Self {
        let predecessors = Predecessors::new(body);
        let dominators = Dominators::new(&predecessors);
        let loops = Loops::new(&predecessors, &dominators);
        let insts = predecessors.reverse_postorder().iter().flat_map(|&block| &body.blocks[block].insts);
        let definitions = insts.filter_map(|inst| Some((*inst.results.first()?, inst))).collect();
        let recurrences = loops.iter().flat_map(|(id, data)| {
            body.blocks[data.header].params.iter().enumerate().map(move |(place, &param)| (param, (id, place)))
        });
        let recurrences = recurrences.collect();
        let (parameters, found, counters) = Default::default();
        Self { body, predecessors, dominators, loops, parameters, definitions, recurrences, found, counters }
    }

    /// The value as a block sees it: outside its loop, a counter may have left its span.
    pub fn at(&mut self, value: Value, block: Block) -> Option<Affine> {
        self.find(value, DEEPEST_EXPRESSION).filter(|sum| self.holds_in(sum, block))
    }

    pub fn formula(&mut self, value: Value) -> Option<Formula> {
        as_uniform(&self.find(value, DEEPEST_EXPRESSION)?).cloned()
    }

    /// The footprint's number for one of the body's parameters. A change to any other costs a launch nothing.
    pub fn parameter(&mut self, index: usize) -> u32 {
        let known = self.parameters.iter().position(|&named| named == index);
        known.unwrap_or_else(|| {
            self.parameters.push(index);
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
    pub fn comparison_into(&self, block: Block) -> Option<[(Value, Relation, Value); 2]> {
        let &[source] = self.predecessors.of(block) else { return None };
        let Terminator::Branch { condition, then, .. } = &self.body.blocks[source].terminator else { return None };
        let Inst { op: Op::Compare(condition), args, .. } = self.definitions.get(condition)? else { return None };
        let (relation, mirrored) = match (condition, then.target == block) {
            (Condition::Lt, true) | (Condition::Ge, false) => (Relation::Less, Relation::Greater),
            (Condition::Le, true) | (Condition::Gt, false) => (Relation::AtMost, Relation::AtLeast),
            (Condition::Gt, true) | (Condition::Le, false) => (Relation::Greater, Relation::Less),
            (Condition::Ge, true) | (Condition::Lt, false) => (Relation::AtLeast, Relation::AtMost),
            (Condition::Ne, true) | (Condition::Eq, false) => (Relation::Other, Relation::Other),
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
        if let Some(known) = self.found.get(&value) {
            return known.clone();
        }
        let depth = depth.checked_sub(1).filter(|_| self.body.values[value] == Type::I32)?;
        // A loop's limit may depend on its own variable.
        self.found.insert(value, None);
        let sum = match self.body.params().iter().position(|&param| param == value) {
            Some(axis @ (0 | 1)) => Some(variable(axis as u32)),
            Some(place) => place
                .checked_sub(INDEX_PARAMS)
                .map(|index| uniform(vec![Term { kind: TermKind::Parameter, value: self.parameter(index) as i32 }])),
            None => match self.definitions.get(&value) {
                Some(inst) => self.expression(inst, depth),
                None => self.loop_variable(value, depth),
            },
        };
        self.found.insert(value, sum.clone());
        sum
    }

    fn expression(&mut self, inst: &Inst, depth: u32) -> Option<Affine> {
        let kind = match inst.op {
            Op::Const(Constant::I32(value)) => return Some(uniform(constant(value))),
            Op::Unary(UnaryOp::Neg) => {
                return combine(TermKind::Subtract, &uniform(constant(0)), &self.find(inst.args[0], depth)?);
            }
            Op::Binary(BinaryOp::And) => {
                let mask = inst.args.iter().find_map(|&arg| self.constant(arg)).filter(|&mask| mask >= 0)?;
                return Some(self.add_counter(Counter { span: constant(mask.checked_add(1)?), limit: None }, None));
            }
            Op::Binary(BinaryOp::Add) => TermKind::Add,
            Op::Binary(BinaryOp::Sub) => TermKind::Subtract,
            Op::Binary(BinaryOp::Mul) => TermKind::Multiply,
            Op::Binary(BinaryOp::Div) => TermKind::Divide,
            Op::Binary(BinaryOp::Shl) => TermKind::ShiftLeft,
            Op::Binary(BinaryOp::Shr) => TermKind::ShiftRight,
            _ => return None,
        };
        combine(kind, &self.find(inst.args[0], depth)?, &self.find(inst.args[1], depth)?)
    }

    /// Its first value, plus or minus a counter that spans the distance to the limit.
    fn loop_variable(&mut self, value: Value, depth: u32) -> Option<Affine> {
        let &(id, place) = self.recurrences.get(&value)?;
        let header = self.loops[id].header;
        let mut staying = self.body.blocks[header].terminator.edges().filter(|e| self.loops.contains(id, e.target));
        let (Some(&Edge { target: inside, .. }), None) = (staying.next(), staying.next()) else { return None };
        let (_, relation, limit) = self.comparison_into(inside)?.into_iter().find(|(left, ..)| *left == value)?;
        let step = self.step(value, self.passed(id, place, true)?)?;
        let (towards, extra) = match relation {
            Relation::Less if step > 0 => (TermKind::Add, 0),
            Relation::AtMost if step > 0 => (TermKind::Add, 1),
            Relation::Greater if step < 0 => (TermKind::Subtract, 0),
            Relation::AtLeast if step < 0 => (TermKind::Subtract, 1),
            _ => return None,
        };
        let (start, limit) = (self.find(self.passed(id, place, false)?, depth)?, self.find(limit, depth)?);
        if step.unsigned_abs() > MAX_STEP || !self.holds_in(&limit, header) {
            return None;
        }
        let (high, low) = if step > 0 { (&limit, &start) } else { (&start, &limit) };
        let distance = combine(TermKind::Subtract, high, low)?;
        let span = formulas::apply(TermKind::Add, as_uniform(&distance)?, &constant(extra))?;
        let counted = CountedLoop { id, inside, is_dense: step.unsigned_abs() == 1 };
        combine(towards, &start, &self.add_counter(Counter { span, limit: Some(limit) }, Some(counted)))
    }

    /// The one value that a header's parameter gets from within its loop, or from outside.
    fn passed(&self, id: Loop, place: usize, from_within: bool) -> Option<Value> {
        let header = self.loops[id].header;
        let sources = self.predecessors.of(header).iter().filter(|&&from| self.loops.contains(id, from) == from_within);
        let edges = sources.flat_map(|&from| self.body.blocks[from].terminator.edges());
        let mut values = edges.filter(|edge| edge.target == header).map(|edge| edge.args[place]);
        values.next().filter(|&first| values.all(|value| value == first))
    }

    fn step(&self, value: Value, next: Value) -> Option<i32> {
        let inst = self.definitions.get(&next)?;
        match (&inst.op, &inst.args[..]) {
            (Op::Binary(BinaryOp::Add), &[own, step] | &[step, own]) if own == value => self.constant(step),
            (Op::Binary(BinaryOp::Sub), &[own, step]) if own == value => self.constant(step)?.checked_neg(),
            _ => None,
        }
    }

    fn constant(&self, value: Value) -> Option<i32> {
        if let Op::Const(Constant::I32(value)) = self.definitions.get(&value)?.op { Some(value) } else { None }
    }

    fn add_counter(&mut self, counter: Counter, counted: Option<CountedLoop>) -> Affine {
        self.counters.push((counter, counted));
        variable(FIRST_COUNTER + self.counters.len() as u32 - 1)
    }
}
