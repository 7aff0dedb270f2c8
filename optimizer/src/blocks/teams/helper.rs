//! What a helper does: it waits for its owner's jobs, and runs its share of their trips.

use super::job::Job;
use super::{FIRST_INPUT, Layout, SLOT_BYTES};
use crate::accesses::polynomials::Polynomial;
use crate::blocks::source::Source;
use crate::support::edit;
use crate::support::emit::{Cell, Emit, Renaming, bytes_of, renamed};
use crate::tiles::INDEX_VARIABLE;
use crate::tuning::blocks::TeamShape;
use kernel_image::target::WIDEST_ACCESS;
use ssa::{Access, BinaryOp, Block, Builder, Condition, Constant, Edge, Inst, Op, Place, Terminator, Type, Value};
use std::cell::RefCell;

/// `helper` is its place among those of the block, and `first` is the block's first index. It notes the headers of
/// the dots that it knows to be aligned.
pub fn serve(
    code: &mut Builder,
    source: &Source,
    jobs: &[Job],
    layout: &Layout,
    helper: Value,
    first: Value,
    aligned: &RefCell<Vec<Block>>,
) {
    let shape = layout.shape;
    let (place, member) = if shape.run > 1 {
        let (member, place) = code.split(helper, shape.indices);
        (place, member)
    } else {
        code.split(helper, shape.helpers)
    };
    // So a poll ends a helper only when its owner's results no longer matter.
    let index = code.add(first, place);
    let index = code.value(Op::ZeroExtend, &[index], Type::I64);
    code.effect(Op::Put(Place::Thread(INDEX_VARIABLE), Access::default()), &[index]);
    let [terms, posted] = layout.part(code, place);
    code.repeat(
        &[],
        |code, _| begin_round(code),
        |code, _| {
            let [number, trips] = [0, SLOT_BYTES].map(|offset| code.read(posted.plus(offset), Type::I32, 0));
            let done = code.function.add_block(&[]);
            for (job, own_number) in jobs.iter().zip(1..) {
                let is_posted = code.compare_with(Condition::Eq, number, own_number);
                let [taken, other] = [(); 2].map(|()| code.function.add_block(&[]));
                code.branch(is_posted, taken, other);
                code.block = taken;
                let read = |(&input, slot): (&Value, u32)| {
                    (input, code.read(posted.plus(FIRST_INPUT + slot * SLOT_BYTES), source.body.values[input], 0))
                };
                let inputs = job.inputs.iter().zip(0..).map(read).collect();
                code.barrier();
                Helper { source, job, shape, inputs, member, terms, aligned }.run(code, trips);
                code.jump(done, &[]);
                code.block = other;
            }
            code.barrier();
            code.jump(done, &[]);
            code.block = done;
            Vec::new()
        },
    );
}

/// Says whether an owner is left.
fn begin_round(code: &mut Builder) -> Value {
    let is_owner = code.i32(0);
    code.any_thread(is_owner)
}

struct Helper<'a> {
    source: &'a Source<'a>,
    job: &'a Job,
    shape: TeamShape,
    inputs: Renaming,
    /// Its place in its team.
    member: Value,
    terms: Cell,
    aligned: &'a RefCell<Vec<Block>>,
}

impl Helper<'_> {
    /// How many of its trips are neighbours.
    fn run_length(&self) -> u32 {
        self.shape.run.min(self.job.share)
    }

    /// How far each of its trips of a pass lies from its first.
    fn offsets(&self) -> impl Iterator<Item = u32> {
        let run = self.run_length();
        (0..self.job.share).map(move |number| number / run * run * self.shape.helpers + number % run)
    }

    fn run(&self, code: &mut Builder, trips: Value) {
        let own_first = code.with(BinaryOp::Mul, self.member, self.run_length());
        let round_trips = code.i32(self.job.round_trips(self.shape) as i32);
        code.repeat(
            &[trips],
            |code, left| code.compare_zero(Condition::Ne, left[0]),
            |code, left| {
                let is_last = code.compare(Condition::Below, left[0], round_trips);
                let (count, done) = (code.select(is_last, left[0], round_trips), code.sub(trips, left[0]));
                let first = code.add(done, own_first);
                let terms = match self.job.reductions.is_empty() {
                    true => self.pass(code, first, own_first, count),
                    false => self.regrouped_passes(code, first, own_first, count),
                };
                let has_owner = begin_round(code);
                self.hand_over(code, own_first, &terms);
                code.barrier();
                let (rest, none) = (code.sub(left[0], count), code.i32(0));
                vec![code.select(has_owner, rest, none)]
            },
        );
    }

    /// Gives its partial results over all of a round's `count` trips.
    fn regrouped_passes(&self, code: &mut Builder, first: Value, own_first: Value, count: Value) -> Vec<Value> {
        let mut state = vec![code.i32(0)];
        state.extend(self.job.reductions.iter().map(|reduction| code.constant(reduction.1)));
        let last = code.repeat(
            &state,
            |code, state| code.compare(Condition::Lt, state[0], count),
            |code, state| {
                let (first, left) = (code.add(first, state[0]), code.sub(count, state[0]));
                let terms = [&state[1..], &self.pass(code, first, own_first, left)].concat();
                let next = code.with(BinaryOp::Add, state[0], self.job.pass_trips(self.shape));
                [vec![next], self.reduce(code, &terms)].concat()
            },
        );
        last[1..].to_vec()
    }

    /// The team has so many trips `left`, which may be fewer than a pass takes.
    fn pass(&self, code: &mut Builder, first: Value, own_first: Value, left: Value) -> Vec<Value> {
        let room = code.sub(left, own_first);
        if !self.job.is_light && self.job.dots.is_empty() {
            return self.trips(code, first, Some(room));
        }
        let is_short = code.compare_with(Condition::Below, left, self.job.pass_trips(self.shape));
        let is_odd = self.has_unaligned_dot(code, first);
        let is_guarded = code.binary(BinaryOp::Or, is_short, is_odd);
        code.either(is_guarded, |code| self.trips(code, first, Some(room)), |code| self.trips(code, first, None))
    }

    fn has_unaligned_dot(&self, code: &mut Builder, first: Value) -> Value {
        let mut bits = code.i32(0);
        for offset in self.offsets().filter(|_| !self.job.dots.is_empty()) {
            let trip = code.with(BinaryOp::Add, first, offset);
            let at_trip = self.at_trip(code, trip);
            bits = self.job.dots.iter().fold(bits, |bits, dot| dot.address_bits(code, &at_trip, bits));
        }
        let odd = code.with(BinaryOp::And, bits, WIDEST_ACCESS - 1);
        code.compare_zero(Condition::Ne, odd)
    }

    /// Runs its trips of a pass, but only those whose offset is below `room`. Gives the terms of each in turn,
    /// or their reductions. With no `room`, its dots are aligned.
    fn trips(&self, code: &mut Builder, first: Value, room: Option<Value>) -> Vec<Value> {
        let Job { early, recurrence, reductions, .. } = self.job;
        let if_there =
            |code: &mut Builder, offset: u32, absent: &[Constant], run: &dyn Fn(&mut Builder) -> Vec<Value>| {
                let Some(room) = room else { return run(code) };
                let others: Vec<Value> = absent.iter().map(|&constant| code.constant(constant)).collect();
                let is_there = code.compare_with(Condition::Gt, room, offset);
                code.when(is_there, &others, |code| run(code))
            };
        // An index within bounds is not negative, so 64 bits add its stride exactly.
        let at_first = self.at_trip(code, first);
        let progression = |(load, stride): &(Inst, Polynomial)| {
            let start = self.source.polynomials.get(load.args[1]).emit(code, &at_first);
            [start, stride.emit(code, &at_first)].map(|value| code.widen(value))
        };
        let progressions: Vec<[Value; 2]> = early.iter().map(progression).collect();
        let results: Vec<Value> = early.iter().map(|(load, _)| load.results[0]).collect();
        let load_all = |code: &mut Builder, offset: u32| {
            let load = |((load, _), &[start, stride]): (&(Inst, _), &[Value; 2])| {
                let travel = code.with(BinaryOp::Mul, stride, offset);
                let args = [renamed(&self.inputs, load.args[0]), code.add(start, travel)];
                code.position = load.position.clone();
                code.value(load.op.clone(), &args, code.type_of(load.results[0]))
            };
            early.iter().zip(&progressions).map(load).collect()
        };
        let zeros = |values: &[Value]| -> Vec<Constant> {
            values.iter().map(|&value| Constant::zero(self.source.body.values[value])).collect()
        };
        let identities: Vec<Constant> = reductions.iter().map(|reduction| reduction.1).collect();
        let no_terms = if reductions.is_empty() { zeros(&recurrence.terms) } else { identities };
        let loaded: Vec<Vec<Value>> = self
            .offsets()
            .map(|offset| if_there(code, offset, &zeros(&results), &|code| load_all(code, offset)))
            .collect();
        let run = |(offset, loaded): (u32, Vec<Value>)| {
            if_there(code, offset, &no_terms, &|code| {
                let trip = code.with(BinaryOp::Add, first, offset);
                let mut renaming = self.at_trip(code, trip);
                renaming.extend(results.iter().copied().zip(loaded.iter().copied()));
                self.copy_trip(code, renaming, room.is_none())
            })
        };
        let terms: Vec<Value> = self.offsets().zip(loaded).flat_map(run).collect();
        if reductions.is_empty() { terms } else { self.reduce(code, &terms) }
    }

    /// Given the terms of several trips in turn.
    fn reduce(&self, code: &mut Builder, terms: &[Value]) -> Vec<Value> {
        let reductions = &self.job.reductions;
        let reduce = |(number, (inst, _)): (usize, &(Inst, Constant))| {
            code.position = inst.position.clone();
            let own = terms.iter().copied().skip(number).step_by(reductions.len());
            own.reduce(|left, right| code.value(inst.op.clone(), &[left, right], code.type_of(left)))
                .expect("it has a trip")
        };
        reductions.iter().enumerate().map(reduce).collect()
    }

    /// The inputs and the inductions.
    fn at_trip(&self, code: &mut Builder, trip: Value) -> Renaming {
        let mut renaming = self.inputs.clone();
        for (induction, step) in self.job.counted.inductions() {
            let [first, step] = [induction.first, step].map(|value| renamed(&self.inputs, value));
            renaming.insert(induction.param, code.mul_add(step, trip, first));
        }
        renaming
    }

    /// Leaves out the recurrence, and what the renaming has already. Gives the terms.
    fn copy_trip(&self, code: &mut Builder, mut renaming: Renaming, is_aligned: bool) -> Vec<Value> {
        let counted = &self.job.counted;
        let (copies, end) = (edit::copy_blocks(code.function, &counted.trip), code.function.add_block(&[]));
        let is_dot = |block: &Block| is_aligned && self.job.dots.iter().any(|dot| dot.header == *block);
        let headers = counted.trip.iter().zip(&copies.blocks).filter(|pair| is_dot(pair.0));
        self.aligned.borrow_mut().extend(headers.map(|pair| *pair.1));
        let (mut dropped, mut replaced) = (Vec::new(), renaming.clone());
        for (original, copy) in copies.values {
            if let Some(&given) = renaming.get(&original) {
                replaced.insert(copy, given);
                dropped.push(copy);
            } else if counted.recurrent.contains(original) {
                dropped.push(copy);
            } else {
                renaming.insert(original, copy);
            }
        }
        for &block in &copies.blocks {
            let data = &mut code.function.blocks[block];
            data.insts.retain(|inst| inst.results.first().is_none_or(|result| !dropped.contains(result)));
            data.terminator
                .edges_mut()
                .filter(|edge| edge.target == counted.header)
                .for_each(|edge| *edge = end.into());
            data.replace_uses(|value| renamed(&replaced, value));
        }
        code.terminate(Terminator::Jump(Edge::from(copies.blocks[0])));
        code.block = end;
        self.job.recurrence.terms.iter().map(|&term| renamed(&renaming, term)).collect()
    }

    fn hand_over(&self, code: &mut Builder, own_first: Value, terms: &[Value]) {
        let places = self.job.term_places(self.shape);
        let (first, run_length) =
            if self.job.reductions.is_empty() { (own_first, self.run_length()) } else { (self.member, 1) };
        for (number, &(_, ty, start)) in places.iter().enumerate() {
            let (bytes, cell) = (bytes_of(ty), code.further(self.terms.plus(start), first, bytes_of(ty)));
            let run = WIDEST_ACCESS.min(run_length * bytes);
            for (offset, &term) in self.offsets().zip(terms.iter().skip(number).step_by(places.len())) {
                code.write(cell.plus(offset * bytes), term, if (offset * bytes).is_multiple_of(run) { run } else { 0 });
            }
        }
    }
}
