//! A loop whose number of trips is known when it begins, split into what any thread can work out for any trip, and
//! the *recurrence*, which needs the trip before.

use super::source::Source;
use crate::accesses::formulas;
use crate::accesses::polynomials::Polynomial;
use crate::support::emit::{Emit, Renaming, renamed};
use crate::support::{edit, integers};
use cranelift_entity::EntitySet;
use kernel_image::{Formula, Operator};
use ssa::analysis::Loop;
use ssa::{BinaryOp, Block, Builder, Condition, Constant, Edge, Inst, Op, Terminator, Type, Value};
use std::collections::BTreeSet;

/// A parameter of the loop's header.
#[derive(Clone, Copy)]
pub struct Carried {
    pub param: Value,
    pub first: Value,
    pub next: Value,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// An `I32` to which each trip adds this invariant.
    Induction(Value),
    /// No trip reads it, and each sets it to the same.
    Flag,
    Accumulator,
}

pub struct Counted {
    pub id: Loop,
    pub preheader: Block,
    pub header: Block,
    pub stay: Edge,
    pub exit: Edge,
    /// All but the header, in reverse postorder.
    pub trip: Vec<Block>,
    pub carried: Vec<Carried>,
    /// The loop makes a trip for each `int` from the first up to the second.
    pub range: [Value; 2],
    /// The accumulators, and all that follows from them.
    pub recurrent: EntitySet<Value>,
}

impl Counted {
    /// Otherwise says why not.
    pub fn of(source: &Source, id: Loop) -> Result<Counted, &'static str> {
        const UNCOUNTED: &str = "its number of trips is not known when it begins";
        let Source { body, nest, definitions, .. } = source;
        let (header, preheader, trip) =
            (nest.loops[id].header, nest.preheader(id), nest.loops[id].blocks[1..].to_vec());
        let Terminator::Branch { then, otherwise, .. } = &body.blocks[header].terminator else { return Err(UNCOUNTED) };
        let (stay, exit) = if nest.loops.contains(id, then.target) { (then, otherwise) } else { (otherwise, then) };
        if source.insts(&trip).any(|inst| matches!(inst.op, Op::Check(_))) {
            return Err("it has a check that cannot be made before it");
        }
        let mut edges = trip.iter().flat_map(|&block| body.blocks[block].terminator.edges());
        if edges.any(|edge| !nest.loops.contains(id, edge.target)) {
            return Err("it may be left early");
        }
        let mut read = EntitySet::new();
        read.extend(trip.iter().flat_map(|&block| body.blocks[block].uses()));
        match &body.blocks[header].insts[..] {
            [test] if stay.args.is_empty() && !test.results.iter().any(|&holds| read.contains(holds)) => {
                read.extend(test.args.iter().copied());
            }
            _ => return Err(UNCOUNTED),
        }

        let is_invariant = |value| nest.is_outside(id, value, definitions);
        let carried = body.blocks[header].params.iter().map(|&param| {
            let (_, first, next) = nest.recurrence(body, param, definitions).expect("it is a header's");
            let kind = match definitions.expression(next) {
                Some((Op::Binary(BinaryOp::Add), &[own, step] | &[step, own]))
                    if own == param && is_invariant(step) && body.values[param] == Type::I32 =>
                {
                    Kind::Induction(step)
                }
                _ if is_invariant(next) && !read.contains(param) => Kind::Flag,
                _ => Kind::Accumulator,
            };
            Carried { param, first, next, kind }
        });
        let carried: Vec<Carried> = carried.collect();
        let range = nest.exit_tests(body, id, definitions).into_iter().find_map(|test| {
            let counter = carried.iter().find(|carried| carried.param == test.left && is_invariant(test.right))?;
            match (test.condition, counter.unit_step(source)?) {
                (Condition::Lt, 1) => Some([counter.first, test.right]),
                (Condition::Gt, -1) => Some([test.right, counter.first]),
                _ => None,
            }
        });
        let range = range.ok_or(UNCOUNTED)?;
        let (stay, exit, recurrent) = (stay.clone(), exit.clone(), EntitySet::new());
        let mut counted = Counted { id, preheader, header, stay, exit, trip, carried, range, recurrent };
        counted.find_recurrence(source)?;
        Ok(counted)
    }

    fn find_recurrence(&mut self, source: &Source) -> Result<(), &'static str> {
        let mut recurrent = EntitySet::new();
        recurrent.extend(self.accumulators().map(|carried| carried.param));
        for &block in &self.trip {
            let data = &source.body.blocks[block];
            let is_plain =
                source.nest.loops.innermost(block) == Some(self.id) && source.nest.runs_every_trip(self.id, block);
            for inst in &data.insts {
                if inst.args.iter().any(|&arg| recurrent.contains(arg)) {
                    if !is_plain || !is_arithmetic(source, inst) {
                        return Err("it does more than arithmetic with what the trip before has left");
                    }
                    recurrent.extend(inst.results.iter().copied());
                }
            }
            let passed = data.terminator.edges().filter(|edge| edge.target != self.header).flat_map(|edge| &edge.args);
            if passed.chain(data.terminator.operands()).any(|&value| recurrent.contains(value)) {
                return Err("it branches on what the trip before has left");
            }
        }
        self.recurrent = recurrent;
        Ok(())
    }

    pub fn accumulators(&self) -> impl Iterator<Item = &Carried> + Clone {
        self.carried.iter().filter(|carried| carried.kind == Kind::Accumulator)
    }

    /// Each with its step.
    pub fn inductions(&self) -> impl Iterator<Item = (&Carried, Value)> {
        self.carried
            .iter()
            .filter_map(|each| if let Kind::Induction(step) = each.kind { Some((each, step)) } else { None })
    }

    pub fn is_invariant(&self, source: &Source, value: Value) -> bool {
        source.nest.is_outside(self.id, value, &source.definitions)
    }

    /// The instructions of a trip whose results it `holds`, which must include all that are recurrent.
    pub fn recurrence(&self, source: &Source, holds: impl Fn(Value) -> bool) -> Recurrence {
        let insts: Vec<Inst> =
            source.insts(&self.trip).filter(|inst| inst.results.iter().any(|&result| holds(result))).cloned().collect();
        let [params, nexts] = [0, 1].map(|end| self.accumulators().map(|each| [each.param, each.next][end]).collect());
        let mut found = Recurrence { insts, params, nexts, invariants: Vec::new(), terms: Vec::new() };
        let used = found.insts.iter().flat_map(|inst| &inst.args).chain(&found.nexts).copied();
        let taken: BTreeSet<Value> = used.filter(|&value| self.is_invariant(source, value) || !holds(value)).collect();
        (found.invariants, found.terms) = taken.into_iter().partition(|&value| self.is_invariant(source, value));
        found
    }

    /// By how much an index grows from one trip to the next, if that is always the same.
    pub fn stride(&self, source: &Source, index: Value) -> Option<Polynomial> {
        let step = |factor| self.inductions().find(|(each, _)| each.param == factor).map(|(_, step)| step);
        let step = |factor| step(factor).map(|step| source.polynomials.get(step));
        source.polynomials.get(index).difference(|factor| self.is_invariant(source, factor), step)
    }

    pub fn trips_formula(&self, source: &Source) -> Option<Formula> {
        let [low, high] = self.range.map(|end| formulas::of(&source.body, &source.definitions, end));
        Some(high?.binary(Operator::Subtract, low?))
    }

    /// The number of trips, unsigned, from the ends of the range.
    pub fn emit_trips(code: &mut Builder, [low, high]: [Value; 2]) -> Value {
        let end = code.binary(BinaryOp::Max, low, high);
        code.sub(end, low)
    }

    /// Puts other code in the loop's place, given at the end of its preheader. It gives the accumulators after all the
    /// trips. Unless the condition holds, a cold copy of the loop runs instead.
    pub fn replace(
        &self,
        code: &mut Builder,
        condition: Value,
        trips: Value,
        run: impl FnOnce(&mut Builder) -> Vec<Value>,
    ) {
        let copy = edit::copy_blocks(code.function, &[&[self.header], &self.trip[..]].concat()).blocks[0];
        let data = &mut code.function.blocks[copy];
        let last = Edge::new(self.header, &data.params);
        data.cold = true;
        data.terminator
            .edges_mut()
            .filter(|edge| edge.target == self.exit.target)
            .for_each(|edge| *edge = last.clone());
        code.function.blocks[self.header].terminator = Terminator::Jump(self.exit.clone());

        let (first, instead): (Vec<Value>, _) =
            (self.carried.iter().map(|each| each.first).collect(), code.function.add_block(&[]));
        code.branch(condition, instead, Edge::new(copy, &first));
        code.block = instead;
        let accumulators = run(code);
        let state = self.emit_last_state(code, trips, &accumulators);
        code.jump(self.header, &state);
    }

    fn emit_last_state(&self, code: &mut Builder, trips: Value, accumulators: &[Value]) -> Vec<Value> {
        let (has_run, mut accumulators) = (code.compare_zero(Condition::Ne, trips), accumulators.iter());
        let last = |carried: &Carried| match carried.kind {
            Kind::Induction(step) => code.mul_add(step, trips, carried.first),
            Kind::Flag => code.select(has_run, carried.next, carried.first),
            Kind::Accumulator => *accumulators.next().expect("each has a value"),
        };
        self.carried.iter().map(last).collect()
    }
}

impl Carried {
    /// Of an induction that goes up or down by one.
    pub fn unit_step(&self, source: &Source) -> Option<i64> {
        let Kind::Induction(step) = self.kind else { return None };
        source.definitions.integer(step).filter(|step| step.abs() == 1)
    }
}

/// Straight code that steps the accumulators.
pub struct Recurrence {
    pub insts: Vec<Inst>,
    pub params: Vec<Value>,
    pub nexts: Vec<Value>,
    /// What it takes from before the loop.
    pub invariants: Vec<Value>,
    /// What it takes from the rest of the trip.
    pub terms: Vec<Value>,
}

impl Recurrence {
    /// If each accumulator only takes in a term of its own by an associative operation, that and its identity for each
    /// term. Then any thread may combine some terms first.
    pub fn reductions(&self, source: &Source) -> Option<Vec<(Inst, Constant)>> {
        let of_term = |&term: &Value| {
            let inst = self.insts.iter().find(|inst| inst.args.contains(&term))?;
            let param = self.params[self.nexts.iter().position(|&next| next == inst.results[0])?];
            let op = match inst.op {
                // What is taken off is summed first.
                Op::Binary(BinaryOp::Sub) if inst.args[1] == term => BinaryOp::Add,
                Op::Binary(op) => op,
                _ => return None,
            };
            let may_regroup = source.module.may_approximate(&inst.position);
            let identity = identity(op, source.body.values[term], may_regroup)?;
            inst.args.contains(&param).then(|| (Inst { op: Op::Binary(op), ..inst.clone() }, identity))
        };
        let count = self.params.len();
        self.terms
            .iter()
            .map(of_term)
            .collect::<Option<_>>()
            .filter(|_| count > 0 && self.insts.len() == count && self.terms.len() == count)
    }

    /// The renaming has the terms, and the invariants unless they stand for themselves.
    pub fn emit(&self, code: &mut Builder, mut renaming: Renaming, accumulators: &[Value]) -> Vec<Value> {
        renaming.extend(self.params.iter().copied().zip(accumulators.iter().copied()));
        self.insts.iter().for_each(|inst| code.copy(inst, &mut renaming));
        self.nexts.iter().map(|&next| renamed(&renaming, next)).collect()
    }
}

/// Of an operation that is associative and commutative, as a sum of floats is only under fast math.
fn identity(op: BinaryOp, ty: Type, may_regroup: bool) -> Option<Constant> {
    let float = |value: f64| {
        if ty == Type::F32 { Constant::F32((value as f32).to_bits()) } else { Constant::F64(value.to_bits()) }
    };
    let least = if ty == Type::I32 { i32::MIN.into() } else { i64::MIN };
    Some(match (op, ty.is_float()) {
        (BinaryOp::Add, true) if may_regroup => float(-0.0),
        (BinaryOp::Min, true) => float(f64::INFINITY),
        (BinaryOp::Max, true) => float(f64::NEG_INFINITY),
        (BinaryOp::Add | BinaryOp::Or | BinaryOp::Xor, false) => integers::narrowed(0, ty),
        (BinaryOp::And, false) => integers::narrowed(-1, ty),
        (BinaryOp::Min, false) => integers::narrowed(!least, ty),
        (BinaryOp::Max, false) => integers::narrowed(least, ty),
        _ => return None,
    })
}

/// Whether it can run on any operands.
pub fn is_arithmetic(source: &Source, inst: &Inst) -> bool {
    match inst.op {
        Op::Binary(BinaryOp::Div | BinaryOp::Rem) => {
            source.body.values[inst.args[1]].is_float()
                || source.definitions.integer(inst.args[1]).is_some_and(|d| d != 0)
        }
        Op::Const(_) | Op::Unary(_) | Op::Binary(_) | Op::Compare(_) | Op::Select | Op::Fma | Op::Half(_) => true,
        Op::Convert | Op::ZeroExtend | Op::Bitcast | Op::WideMulAdd { .. } | Op::Approximate(_) => true,
        _ => false,
    }
}
