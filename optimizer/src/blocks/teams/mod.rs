//! Gives each index of a line a *team* of threads, which works out many trips of its loops at once.
//!
//! One thread, the index's *owner*, runs the body. At a loop that can be shared it posts a *job*: the loop's number and
//! inputs. The team's *helpers* then run all of each trip but its recurrence, with neighbouring threads on neighbouring
//! elements, and leave the terms in shared memory. The owner folds those into its accumulators, in their order, while
//! the helpers fetch the next.
//!
//! All threads of a block go through *rounds* of two barriers. Owners touch shared memory only between rounds, and
//! helpers only within them. So the indices need not agree on their loops, or on the number of trips, and an owner may
//! end at any time. The first barrier tells the helpers whether any owner is left.

mod dots;
mod helper;
mod job;
mod owner;

use super::source::Source;
use super::{Blocks, Scheduled};
use crate::Obstacle;
use crate::accesses::slopes::Slopes;
use crate::loops::{self, Trips, trips};
use crate::support::emit::{Cell, Emit};
use crate::tuning::blocks::{self as tuning, TeamShape};
use job::Job;
use kernel_image::abi::ARRAY_DATA;
use kernel_image::target::{WARP_SIZE, WIDEST_ACCESS};
use kernel_image::{AccessPattern, BlockKind, BlockSchedule, Cards, Formula, Operator};
use ssa::analysis::Loop;
use ssa::{BinaryOp, Block, Builder, Condition, Op, Value};
use std::cell::RefCell;

/// Each number of a posted job takes so many bytes.
const SLOT_BYTES: u32 = 8;
/// The job's number, or 0, and its number of trips come before its inputs.
const FIRST_INPUT: u32 = 2 * SLOT_BYTES;
const NO_JOB: i32 = 0;
/// Of the indices that begin, one in so many looks for a stop from the host.
const LOOKING_INDICES: u32 = 256;

/// Where things lie in shared memory. Each index has a part of its own: its terms, then its job.
struct Layout {
    shape: TeamShape,
    terms_bytes: u32,
    part_bytes: u32,
}

impl Layout {
    fn new(shape: TeamShape, jobs: &[Job]) -> Layout {
        let terms_bytes = jobs.iter().map(|job| job.round_terms(shape) * job.trip_bytes()).max().unwrap_or(0);
        let job_bytes = FIRST_INPUT + SLOT_BYTES * jobs.iter().map(|job| job.inputs.len()).max().unwrap_or(0) as u32;
        // An odd number of the widest accesses, so that the owners' fall into different banks.
        let part_bytes = ((terms_bytes + job_bytes).div_ceil(WIDEST_ACCESS) | 1) * WIDEST_ACCESS;
        Layout { shape, terms_bytes, part_bytes }
    }

    /// The terms and the job of the block's so-manieth index.
    fn part(&self, code: &mut Builder, place: Value) -> [Cell; 2] {
        let memory = code.shared_memory();
        let terms = code.further(memory, place, self.part_bytes);
        [terms, terms.plus(self.terms_bytes)]
    }
}

/// `long` are the loops that must not be left to an owner alone.
pub fn schedule(source: &Source, long: &[Loop]) -> Result<Blocks, Obstacle> {
    let Source { body, nest, definitions, .. } = source;
    let slopes = Slopes::of(body);
    let mut jobs: Vec<Job> = Vec::new();
    for &id in long {
        let obstacle = |reason| Obstacle { position: source.position_of(id), reason };
        let holds = |outer, inner: Loop| outer != inner && nest.loops.contains(outer, nest.loops[inner].header);
        // An owner that waited there for another index would keep that from its rounds.
        if trips(body, nest, definitions, id) == Trips::Unbounded {
            return Err(obstacle("its number of trips is not known when it begins"));
        }
        if !jobs.iter().any(|job| holds(job.counted.id, id)) {
            match Job::of(source, &slopes, id) {
                Err(_) if long.iter().any(|&inner| holds(id, inner)) => {}
                job => jobs.push(job.map_err(obstacle)?),
            }
        }
    }
    let position = source.position_of(jobs[0].counted.id);
    let lengths = jobs.iter().filter_map(|job| {
        let trips = job.counted.trips_formula(source)?;
        Some(match job.inner_trips() {
            1 => trips,
            inner => trips.binary(Operator::Multiply, Formula::Constant(inner as i32)),
        })
    });
    let Some(trips) = lengths.reduce(|longest, next| longest.binary(Operator::Max, next)) else {
        return Err(Obstacle { position, reason: "its number of trips depends on the data" });
    };
    let pattern = jobs.iter().map(|job| job.pattern).max().unwrap_or(AccessPattern::Uniform);
    let inner_trips = jobs.iter().map(Job::inner_trips).max().unwrap_or(1);
    let scheduled = |shape: TeamShape| {
        let (layout, TeamShape { indices, helpers, most_indices, .. }) = (Layout::new(shape, &jobs), shape);
        let least_trips = shape.least_trips.max(helpers * inner_trips);
        let schedule = BlockSchedule {
            kind: BlockKind::Teams { indices, pattern, least_trips, most_indices },
            threads: WARP_SIZE + indices * helpers,
            shared_bytes: indices * layout.part_bytes,
            cards: Cards::All,
            trips: Some(trips.clone()),
            ptx: String::new(),
            cpu_object: Vec::new(),
        };
        let aligned = RefCell::default();
        let mut function = source.blank(|code| begin(code, source, &jobs, &layout, &aligned));
        loops::form_aligned_byte_dots(&mut function, &aligned.borrow(), ARRAY_DATA);
        Scheduled {
            schedule,
            function,
            for_index: owner::function(source, &jobs, &layout),
            is_polled: jobs.iter().any(|job| job.has_long_trips),
            registers: tuning::TEAM_REGISTERS,
        }
    };
    let shapes = tuning::team_shapes(jobs.iter().any(|job| job.walks_columns), pattern, inner_trips > 1);
    let regrouped = jobs.iter().map(|job| job.reductions.len() as u32).sum();
    Ok(Blocks { position, regrouped, schedules: shapes.into_iter().map(scheduled).collect() })
}

/// The owners are the first threads of the block's first warp, and the other warps help.
fn begin(code: &mut Builder, source: &Source, jobs: &[Job], layout: &Layout, aligned: &RefCell<Vec<Block>>) {
    let [thread, block] = code.own_places();
    let is_owner = code.compare_with(Condition::Lt, thread, layout.shape.indices);
    code.when(is_owner, &[], |code| {
        let ([_, job], none) = (layout.part(code, thread), code.i32(NO_JOB));
        code.write(job, none, 0);
        Vec::new()
    });
    code.barrier();
    let before = code.with(BinaryOp::Mul, block, layout.shape.indices);
    let first = code.add(source.body.params()[0], before);
    let is_helper = code.compare_with(Condition::Ge, thread, WARP_SIZE);
    let help = |code: &mut Builder| {
        let helper = code.with(BinaryOp::Sub, thread, WARP_SIZE);
        helper::serve(code, source, jobs, layout, helper, first, aligned);
        Vec::new()
    };
    code.either(is_helper, help, |code| {
        let mut args = source.body.params().to_vec();
        let own = code.add(before, thread);
        args[0] = code.add(first, thread);
        let is_in_range = code.compare(Condition::Below, args[0], args[2]);
        let has_index = code.all([is_owner, is_in_range]);
        code.when(has_index, &[], |code| {
            let place = code.with(BinaryOp::And, own, LOOKING_INDICES - 1);
            let looks = code.compare_zero(Condition::Eq, place);
            code.effect(Op::Poll, &[args[0], looks]);
            code.effect(Op::Call(source.module.body), &args);
            Vec::new()
        })
    });
}
