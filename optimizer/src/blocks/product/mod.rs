//! Runs a loop like a matrix product's for a whole tile of indices: each value that it loads is the same for a row of
//! the tile or for a column, so the block fetches it once, into shared memory, and each thread keeps the accumulators
//! of several rows and columns in registers.
//!
//! The loop stores nothing, so its results follow from its inputs alone, and the block works them out *ahead* of the
//! body. Then the body runs for each index, with all its checks, and takes up the loop at its end. Running ahead is
//! speculation: the block tests what it reads for itself, and where a test fails the body runs the loop after all.

mod ahead;
mod chunks;
mod panels;
mod pipeline;
mod plan;
mod shapes;
mod tile;

use super::counted::Counted;
use super::source::Source;
use super::{Blocks, Scheduled};
use crate::accesses::axes::Fields;
use crate::tuning::blocks::PRODUCT_THREADS;
use kernel_image::{BlockKind, BlockSchedule};
use plan::Plan;
use shapes::Shape;
use ssa::analysis::Loop;
use ssa::{Builder, Function, Type, Value};

/// Otherwise says why not.
pub fn schedule(source: &Source, long: &[Loop]) -> Result<Blocks, &'static str> {
    let id = long[0];
    if long.len() > 1 || source.nest.loops[id].depth > 1 {
        return Err("it is not the kernel's only long loop");
    }
    let counted = Counted::of(source, id)?;
    plan::check_effects(source, &counted)?;
    let fields = Fields::of(&source.body, &source.definitions, source.module.shape);
    let plan = Plan::find(source, &counted, &fields)?;
    let scheduled = |plan: &Plan, shape: Shape| Scheduled {
        schedule: BlockSchedule {
            kind: BlockKind::Product {
                matrix: fields.matrix(&plan.reading),
                tile: shape.tile(),
                depth: shape.chunk_trips(),
                cost: shape.cost,
            },
            threads: PRODUCT_THREADS,
            shared_bytes: shape.shared_bytes(plan),
            cards: shape.cards,
            trips: counted.trips_formula(source),
            ptx: String::new(),
            cpu_object: Vec::new(),
        },
        function: source.blank(|code| tile::emit(code, plan, &shape)),
        for_index: finishing(source, &counted),
        is_polled: false,
        registers: shape.registers,
    };
    let mut schedules = Vec::new();
    if let Some((bare, shapes)) = Shape::of_halves(&plan) {
        schedules.extend(shapes.into_iter().map(|shape| scheduled(&bare, shape)));
    }
    schedules.extend(shapes::for_plan(&plan).into_iter().map(|shape| scheduled(&plan, shape)));
    if schedules.is_empty() {
        return Err("its trips are too large to stage");
    }
    let position = source.position_of(id);
    Ok(Blocks { position, schedules, regrouped: 0 })
}

/// The body with more parameters: whether the loop has been run, and if so its accumulators.
fn finishing(source: &Source, counted: &Counted) -> Function {
    let mut function = source.index_function();
    let entry = function.entry();
    let has_run = function.add_param(entry, Type::I32);
    let types = counted.accumulators().map(|each| source.body.values[each.param]);
    let accumulators: Vec<Value> = types.map(|ty| function.add_param(entry, ty)).collect();
    let code = &mut Builder::at_end_of(&mut function, counted.preheader);
    let trips = Counted::emit_trips(code, counted.range);
    counted.replace(code, has_run, trips, |_| accumulators);
    function
}
