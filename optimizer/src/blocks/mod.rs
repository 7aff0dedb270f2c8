//! Schedules in which the threads of a block work together, through shared memory.
//!
//! Each takes counted loops out of the body, runs them in its own way, and leaves the rest of the body as it is. So
//! whatever comes before or after such a loop costs it nothing: a guard that throws, an early return, a call of `Math`.
//! Every accumulator still sees its trips in their order, so the results keep their bits.
//!
//! | schedule | for |
//! |---|---|
//! | [`product`] | a loop whose loads are each the same along the rows of a matrix of indices, or along its columns |
//! | [`teams`] | the loops of a line whose indices each walk a row, or are too few to fill a card |

mod counted;
mod product;
mod source;
mod teams;

use crate::Obstacle;
use crate::context::Context;
use crate::loops::{self, Trips};
use crate::simplify::simplify;
use crate::tiles::{selects, unroll};
use kernel_image::BlockSchedule;
use source::Source;
use ssa::analysis::Loop;
use ssa::{Function, Machine, Module, Op, Position, Shape};

pub struct Blocks {
    /// Of the first loop that they take.
    pub position: Position,
    pub schedules: Vec<Scheduled>,
    /// How many accumulators a team spreads over its threads.
    regrouped: u32,
}

/// Its functions are as `ssa::BlockCode` describes them.
pub struct Scheduled {
    /// It has no code yet.
    pub schedule: BlockSchedule,
    /// It names `for_index` by the id of the module's body.
    pub function: Function,
    pub for_index: Function,
    pub is_polled: bool,
    pub registers: u32,
}

impl Blocks {
    pub fn functions_mut(&mut self) -> impl Iterator<Item = &mut Function> {
        self.schedules.iter_mut().flat_map(|each| [&mut each.function, &mut each.for_index])
    }
}

/// Needs a simplified body whose loops are not yet optimised. One with no long loop has no obstacle either.
pub fn schedule(module: &Module, mut body: Function, context: &mut Context) -> Result<Blocks, Option<Obstacle>> {
    let scratch = &mut Context::new(context.types);
    if loops::loop_bounds(&body).iter().all(|bound| is_short(bound.trips)) {
        return Err(None);
    }
    unroll::unroll_short_loops(&mut body, scratch);
    selects::form_selects(&mut body, scratch);
    loops::hoist_and_prove(&mut body, Some(module.shape), scratch);
    loops::version_alone(&mut body, scratch);
    let source = Source::new(module, body);
    let long = long_loops(&source);
    let position = source.position_of(*long.first().ok_or(None)?);
    if let Some(obstacle) = source.obstacle() {
        return Err(Some(obstacle));
    }
    let mut blocks = match product::schedule(&source, &long) {
        Err(_) if module.shape == Shape::Line => teams::schedule(&source, &long),
        other => other.map_err(|reason| Obstacle { position, reason }),
    }?;
    for function in blocks.functions_mut() {
        context.verify("scheduling a block", function);
        simplify(function, scratch);
        if loops::form_byte_dots(function, scratch) {
            simplify(function, scratch);
        }
    }
    blocks.schedules.iter().for_each(|each| context.statistics.count_schedule(&each.schedule));
    let copies = |each: &&Scheduled| {
        each.function
            .blocks
            .values()
            .flat_map(|data| &data.insts)
            .any(|inst| inst.op == Op::Machine(Machine::CommitCopies))
    };
    context.statistics.copies_pipelined += blocks.schedules.iter().filter(copies).count() as u32;
    context.statistics.sums_regrouped += blocks.regrouped;
    Ok(blocks)
}

fn is_short(trips: Trips) -> bool {
    matches!(trips, Trips::Constant(..=crate::tuning::blocks::SHORT_LOOP_TRIPS))
}

/// The warm ones, each before those inside it.
fn long_loops(source: &Source) -> Vec<Loop> {
    let Source { body, nest, definitions, .. } = source;
    let warm = nest.loops.iter().filter(|(_, data)| !body.blocks[data.header].cold).map(|(id, _)| id);
    warm.filter(|&id| !is_short(loops::trips(body, nest, definitions, id))).collect()
}
