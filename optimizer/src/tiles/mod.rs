//! Chooses how indices are laid over threads: which axis a warp runs along, and whether a thread takes a *tile* of
//! several indices. A tile's indices run in step, so they share loads and loop control, and wait for memory together.
//!
//! A tile covers only the common path. Where a check would fail, or its indices would part ways, it gives up before it
//! has stored anything, and the kernel's entry runs the body for each of them. So exceptions stay exact.

mod borders;
mod cost;
mod expectations;
mod guards;
mod jam;
mod rows;
pub mod selects;
mod shared_loads;
mod tiler;
pub mod unroll;
mod wide;

pub use guards::guard_runs;
pub use jam::INDEX_VARIABLE;
pub use unroll::unroll_one;

use crate::Obstacle;
use crate::accesses::slopes::Slopes;
use crate::blocks::{self, Blocks};
use crate::context::Context;
use crate::loops::Nest;
use crate::simplify::simplify;
use crate::support::edit;
use crate::tuning::tiles::{GAMBLE, LARGEST_BODY};
use kernel_image::Formula;
use ssa::{Block, Function, Lanes, Module, Op, Place, Shape};
use tiler::Tiler;

#[derive(Default)]
pub struct Tiling {
    /// 0 for `x`, 1 for `y`.
    pub warp_axis: usize,
    /// A loop reads at indices that it has loaded, so neighbouring threads may share data only through the cache.
    pub gathers: bool,
    /// It has loops, and all indices make as many trips of them.
    pub is_even: bool,
    pub gpu: Option<Jammed>,
    pub cpu: Option<Jammed>,
    pub blocks: Option<Blocks>,
    pub no_tile: Option<Obstacle>,
    /// Only if the kernel has a long loop.
    pub no_blocks: Option<Obstacle>,
}

impl Tiling {
    pub fn functions_mut(&mut self) -> impl Iterator<Item = &mut Function> {
        let of_blocks = self.blocks.iter_mut().flat_map(Blocks::functions_mut);
        [&mut self.gpu, &mut self.cpu].into_iter().flatten().map(|tile| &mut tile.function).chain(of_blocks)
    }
}

#[derive(Clone)]
pub struct Jammed {
    pub lanes: Lanes,
    /// As `ssa::Tile` describes it.
    pub function: Function,
    /// How far apart its lanes are, if it lies across the rows of a line.
    pub row_length: Option<Formula>,
}

/// Needs a module whose loops are not yet optimised. `first_element` is the offset of an array's elements.
pub fn map_indices(module: &Module, first_element: u32, context: &mut Context) -> Tiling {
    let mut body = module.functions[module.body].clone();
    if module.shape == Shape::Grid {
        return Tiling::default();
    }
    if edit::warm_size(&body) > LARGEST_BODY {
        return Tiling { no_tile: Some(Obstacle::anywhere("the kernel is too large")), ..Tiling::default() };
    }
    simplify(&mut body, context);
    let [along_x, along_y] = [0, 1].map(|axis| cost::estimate(&mut body, Lanes::ONE, axis).time);
    let warp_axis = usize::from(module.shape == Shape::Plane && along_y < 0.7 * along_x && varies_with_y(&body));
    context.statistics.warps_turned += warp_axis as u32;

    let scheduled = blocks::schedule(module, body.clone(), context);
    let (no_blocks, blocks) = (scheduled.as_ref().err().cloned().flatten(), scheduled.ok());
    let untiled = Tiling {
        warp_axis,
        gathers: gathers(&mut body),
        is_even: is_even(&mut body),
        blocks,
        no_blocks,
        ..Tiling::default()
    };

    let splits = if module.shape == Shape::Line { rows::splits(&body) } else { Vec::new() };
    let new = |body, row_length| Tiler::new(body, module.shape, warp_axis, row_length, first_element, context.types);
    let mut plain = match new(body, None) {
        Ok(tiler) => tiler,
        Err(obstacle) => return Tiling { no_tile: Some(obstacle), ..untiled },
    };
    let mut least = plain.time_alone();
    let mut best = least.as_mut().and_then(|least| plain.best_for_gpu(least, 1.0));
    let mut across_rows = None;
    for split in splits {
        if let Ok(mut tiler) = new(split.body, Some(split.row_length))
            && let Some(least) = &mut least
            && let Some(lanes) = tiler.best_for_gpu(least, if split.has_groups { GAMBLE } else { 1.0 })
        {
            (best, across_rows) = (Some(lanes), Some(tiler));
        }
    }
    let Some(gpu) =
        best.and_then(|lanes| across_rows.as_mut().unwrap_or(&mut plain).for_gpu(lanes, &mut context.statistics))
    else {
        return Tiling { no_tile: Some(plain.obstacle()), ..untiled };
    };
    let cpu = match gpu.row_length {
        Some(_) => Some(gpu.clone()).filter(|_| *switches::GPU_SCHEDULES),
        None => plain.first_for_cpu(),
    };
    Tiling { gpu: Some(gpu), cpu, ..untiled }
}

fn gathers(body: &mut Function) -> bool {
    let (nest, slopes) = (Nest::normalize(body), Slopes::of(body));
    let in_loops = nest.predecessors.reverse_postorder().iter().filter(|&&block| nest.loops.depth(block) > 0);
    let mut insts = in_loops.flat_map(|&block| &body.blocks[block].insts);
    insts.any(|inst| matches!(inst.op, Op::Get(Place::Element(_), _)) && !slopes.is_regular(inst.args[1]))
}

fn is_even(body: &mut Function) -> bool {
    let (nest, slopes) = (Nest::normalize(body), Slopes::of(body));
    let keeps_step = |&block: &Block| {
        let terminator = &body.blocks[block].terminator;
        let targets = terminator.edges().map(|edge| edge.target).filter(|&target| !body.blocks[target].cold);
        let loops: Vec<_> = targets.map(|target| nest.loops.innermost(target)).collect();
        let is_within = nest.loops.depth(block) > 0 && loops.iter().all(|&id| id == nest.loops.innermost(block));
        is_within || loops.len() < 2 || slopes.any_varies(terminator.operands()) == [false; 2]
    };
    !nest.loops.is_empty()
        && jam::check_instructions(body).is_ok()
        && nest.predecessors.reverse_postorder().iter().all(keeps_step)
}

fn varies_with_y(body: &Function) -> bool {
    let slopes = Slopes::of(body);
    let mut insts = body.blocks.values().flat_map(|data| &data.insts);
    insts.any(
        |inst| matches!(inst.op, Op::Put(place, _) if slopes.any_varies(&inst.args[..place.address_operands()])[1]),
    )
}
