//! The body as an owner runs it: of each shared loop, only the recurrence.

use super::job::Job;
use super::{FIRST_INPUT, Layout, NO_JOB, SLOT_BYTES};
use crate::blocks::counted::Counted;
use crate::blocks::source::Source;
use crate::support::emit::{Cell, Emit, Renaming, bytes_of};
use crate::tuning::blocks::{self as tuning};
use kernel_image::target::WIDEST_ACCESS;
use ssa::{BinaryOp, Builder, Condition, Function, Value};

pub fn function(source: &Source, jobs: &[Job], layout: &Layout) -> Function {
    let mut function = source.index_function();
    for (job, number) in jobs.iter().zip(1..) {
        let counted = &job.counted;
        let code = &mut Builder::at_end_of(&mut function, counted.preheader);
        let trips = Counted::emit_trips(code, counted.range);
        let strides: Vec<Value> = job.moving.iter().map(|stride| stride.emit(code, &Renaming::default())).collect();
        let moves: Vec<Value> = strides.into_iter().map(|stride| code.compare_zero(Condition::Ne, stride)).collect();
        let (all_move, has_trips) = (code.all(moves), code.compare_zero(Condition::Ne, trips));
        let first: Vec<Value> = counted.accumulators().map(|each| each.first).collect();
        counted.replace(code, all_move, trips, |code| {
            code.when(has_trips, &first, |code| run(code, job, number, trips, layout))
        });
    }
    function
}

fn round(code: &mut Builder) {
    let is_owner = code.i32(1);
    code.any_thread(is_owner);
    code.barrier();
}

/// Gives the accumulators after all the trips, of which there is at least one.
fn run(code: &mut Builder, job: &Job, number: i32, trips: Value, layout: &Layout) -> Vec<Value> {
    let [thread, _] = code.own_places();
    let [terms, posted] = layout.part(code, thread);
    let [number, none, round_trips] = [number, NO_JOB, job.round_trips(layout.shape) as i32].map(|each| code.i32(each));
    code.write(posted, number, 0);
    code.write(posted.plus(SLOT_BYTES), trips, 0);
    job.inputs
        .iter()
        .zip(0..)
        .for_each(|(&input, slot)| code.write(posted.plus(FIRST_INPUT + slot * SLOT_BYTES), input, 0));
    round(code);
    code.write(posted, none, 0);

    let first: Vec<Value> = [trips].into_iter().chain(job.counted.accumulators().map(|each| each.first)).collect();
    let last = code.repeat(
        &first,
        |code, state| code.compare_zero(Condition::Ne, state[0]),
        |code, state| {
            round(code);
            let is_last = code.compare(Condition::Below, state[0], round_trips);
            let count = code.select(is_last, state[0], round_trips);
            if state.len() == 1 {
                return vec![code.sub(state[0], count)];
            }
            let posted = if job.reductions.is_empty() { count } else { code.i32(layout.shape.helpers as i32) };
            let (groups, zero) = (code.split(posted, group_trips(job)).0, code.i32(0));
            let grouped = code.count([zero, groups], &state[1..], |code, group, accumulators| {
                let first = code.with(BinaryOp::Mul, group, group_trips(job));
                fold(code, job, layout, terms, first, group_trips(job), accumulators)
            });
            let rest = code.with(BinaryOp::Mul, groups, group_trips(job));
            let has_rest = code.compare(Condition::Lt, rest, posted);
            let accumulators = code.seldom(has_rest, &grouped, |code| {
                code.count([rest, posted], &grouped, |code, trip, so_far| {
                    fold(code, job, layout, terms, trip, 1, so_far)
                })
            });
            [vec![code.sub(state[0], count)], accumulators].concat()
        },
    );
    last[1..].to_vec()
}

/// How many trips' terms are read at once.
fn group_trips(job: &Job) -> u32 {
    tuning::folded_at_once(job.recurrence.insts.len(), job.trip_bytes())
}

/// `first` is a multiple of the count.
fn fold(
    code: &mut Builder,
    job: &Job,
    layout: &Layout,
    terms: Cell,
    first: Value,
    count: u32,
    so_far: &[Value],
) -> Vec<Value> {
    let mut trips = vec![Renaming::default(); count as usize];
    for (term, ty, start) in job.term_places(layout.shape) {
        let (bytes, cell) = (bytes_of(ty), code.further(terms.plus(start), first, bytes_of(ty)));
        let run = WIDEST_ACCESS.min(count * bytes);
        for (renaming, offset) in trips.iter_mut().zip((0..).step_by(bytes as usize)) {
            renaming.insert(term, code.read(cell.plus(offset), ty, if offset % run == 0 { run } else { 0 }));
        }
    }
    trips.into_iter().fold(so_far.to_vec(), |so_far, renaming| job.recurrence.emit(code, renaming, &so_far))
}
