//! Chooses how indices are laid over threads: which axis a warp runs along, and whether a thread takes a *tile* of
//! several indices. A tile's indices run in step, so they share loads and loop control, and wait for memory together.
//!
//! A tile covers only the common path. Where a check would fail, or its indices would part ways, it gives up before it
//! has stored anything, and the kernel's entry runs the body for each of them. So exceptions stay exact.

mod cost;
mod expectations;
mod guards;
mod jam;
pub mod selects;
mod staging;
pub mod unroll;
mod wide;

pub use guards::guard_runs;
pub use jam::INDEX_VARIABLE;
pub use unroll::unroll_one;

use crate::accesses::polynomials;
use crate::accesses::slopes::Slopes;
use crate::blocks::{self, Blocks};
use crate::context::Context;
use crate::loops::Nest;
use crate::simplify::simplify;
use crate::support::edit;
use crate::tuning::tiles::{
    BATCHING_BUDGET, GAMBLE, LARGEST_BODY, LARGEST_CPU_TILE, LARGEST_GPU_TILE, LARGEST_JAM, MOST_LANES, MOST_REGISTERS,
    WORTHWHILE,
};
use crate::{Obstacle, Statistics, loops};
use kernel_image::target::WARP_SIZE;
use ssa::{BinaryOp, Function, Lanes, Module, Op, Place, Shape, UnaryOp};
use staging::Staging;

#[derive(Default)]
pub struct Tiling {
    /// 0 for `x`, 1 for `y`.
    pub warp_axis: usize,
    /// A loop reads at indices that it has loaded, so neighbouring threads may share data only through the cache.
    pub gathers: bool,
    /// Of the GPU's tile.
    pub staging: Staging,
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

pub struct Jammed {
    pub lanes: Lanes,
    /// As `ssa::Tile` describes it.
    pub function: Function,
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
    let untiled = Tiling { warp_axis, gathers: gathers(&mut body), blocks, no_blocks, ..Tiling::default() };

    let scratch = &mut Context::new(context.types);
    let lane = match common_path(body, module.shape, scratch) {
        Ok(lane) => lane,
        Err(obstacle) => return Tiling { no_tile: Some(obstacle), ..untiled },
    };
    let Statistics { loops_unrolled, branches_selected, .. } = scratch.statistics;
    let mut tiler = Tiler { slopes: Slopes::of(&lane), lane, shape: module.shape, warp_axis, first_element, scratch };
    let Some((gpu, runs, staging)) = tiler.best_for_gpu() else {
        let obstacle = jam::obstacle(&tiler.lane, &tiler.slopes).unwrap_or(Obstacle::anywhere("it would gain nothing"));
        return Tiling { no_tile: Some(obstacle), ..untiled };
    };
    let cpu = tiler.first_for_cpu();
    let statistics = &mut context.statistics;
    statistics.tiles_made += 1;
    statistics.loops_unrolled += loops_unrolled;
    statistics.branches_selected += branches_selected;
    statistics.accesses_joined += runs;
    statistics.loops_staged += staging.loops;
    Tiling { gpu: Some(gpu), cpu, staging, ..untiled }
}

fn gathers(body: &mut Function) -> bool {
    let (nest, slopes) = (Nest::normalize(body), Slopes::of(body));
    let in_loops = nest.predecessors.reverse_postorder().iter().filter(|&&block| nest.loops.depth(block) > 0);
    let mut insts = in_loops.flat_map(|&block| &body.blocks[block].insts);
    insts.any(|inst| matches!(inst.op, Op::Get(Place::Element(_), _)) && !slopes.is_regular(inst.args[1]))
}

fn varies_with_y(body: &Function) -> bool {
    let slopes = Slopes::of(body);
    let mut insts = body.blocks.values().flat_map(|data| &data.insts);
    insts.any(
        |inst| matches!(inst.op, Op::Put(place, _) if slopes.any_varies(&inst.args[..place.address_operands()])[1]),
    )
}

/// The body with no cold code, and with as few branches as can be on which indices disagree.
fn common_path(mut body: Function, shape: Shape, context: &mut Context) -> Result<Function, Obstacle> {
    jam::check_instructions(&body)?;
    unroll::unroll_short_loops(&mut body, context);
    selects::form_selects(&mut body, context);
    loops::hoist_and_prove(&mut body, Some(shape), context);
    expectations::expect_interior(&mut body);
    simplify(&mut body, context);
    loops::version_alone(&mut body, context);
    expectations::expect_warm_paths(&mut body);
    simplify(&mut body, context);
    selects::form_selects(&mut body, context);
    loops::advance_checks_fully(&mut body, context);
    let is_warm = body.blocks.values().all(|data| !data.cold);
    is_warm.then_some(body).ok_or(Obstacle::anywhere("every path through it is a rare one"))
}

struct Tiler<'a, 't> {
    lane: Function,
    slopes: Slopes,
    shape: Shape,
    warp_axis: usize,
    first_element: u32,
    scratch: &'a mut Context<'t>,
}

impl Tiler<'_, '_> {
    /// Also gives the number of its wide accesses.
    fn best_for_gpu(&mut self) -> Option<(Jammed, u32, Staging)> {
        let has_loops = !edit::cycle_entries(&self.lane, &self.lane.reverse_postorder()).is_empty();
        let mut least = cost::estimate(&mut self.guarded(Lanes::ONE, None, 0)?.0, Lanes::ONE, self.warp_axis).time;
        let mut best = None;
        for lanes in self.gpu_candidates() {
            let Some((mut function, wide)) = self.guarded(lanes, Some(!has_loops), 0) else { continue };
            let cost = cost::estimate(&mut function, lanes, self.warp_axis);
            let time = cost.time * if wide.gambles { GAMBLE } else { 1.0 };
            let fits = cost.registers <= MOST_REGISTERS && edit::function_size(&function) <= LARGEST_GPU_TILE;
            if fits && time < WORTHWHILE * least {
                (least, best) = (time, Some(lanes));
            }
        }
        let lanes = best?;
        let (mut function, wide) = self.guarded(lanes, Some(!has_loops), BATCHING_BUDGET)?;
        let staging = staging::stage_loops(&mut function, self.warp_axis);
        self.scratch.verify("staging", &function);
        simplify(&mut function, self.scratch);
        Some((self.finished(lanes, function), wide.runs, staging))
    }

    /// The smallest first, so that a larger one must earn its registers.
    fn gpu_candidates(&self) -> Vec<Lanes> {
        let across: &[u32] = if self.shape == Shape::Plane { &[1, 2, 4, 8] } else { &[1] };
        let along = [(1, 1), (2, WARP_SIZE), (4, WARP_SIZE), (4, 1)];
        let pairs = across.iter().flat_map(|&across| along.map(|along| (along, across))).skip(1);
        let lanes = |((along, step), across)| {
            let (mut counts, mut steps) = ([along, across], [step, 1]);
            counts.rotate_left(self.warp_axis);
            steps.rotate_left(self.warp_axis);
            Lanes { counts, steps }
        };
        let mut candidates: Vec<Lanes> = pairs.map(lanes).collect();
        // Each of these has a branch for unusual operands, so more lanes overlap no further.
        let mut insts = self.lane.blocks.values().flat_map(|data| &data.insts);
        let divides = insts.any(|inst| {
            matches!(inst.op, Op::Binary(BinaryOp::Div) | Op::Unary(UnaryOp::Sqrt))
                && self.lane.values[inst.args[0]].is_float()
                && !self.slopes.is_uniform(inst.results[0])
        });
        candidates.retain(|lanes| lanes.area() <= if divides && self.shape == Shape::Line { 2 } else { MOST_LANES });
        candidates.sort_by_key(|lanes| lanes.area());
        candidates
    }

    /// Neighbours along the warp's axis are neighbours in memory, which LLVM puts into one vector.
    fn first_for_cpu(&mut self) -> Option<Jammed> {
        let sizes: &[[u32; 2]] = match self.shape {
            Shape::Plane => &[[8, 4], [8, 1], [4, 1], [1, 4], [2, 1]],
            _ => &[[8, 1], [4, 1], [2, 1]],
        };
        sizes.iter().find_map(|&(mut counts)| {
            counts.rotate_left(self.warp_axis);
            let lanes = Lanes { counts, ..Lanes::ONE };
            let (function, _) = self.guarded(lanes, None, 0)?;
            (edit::function_size(&function) <= LARGEST_CPU_TILE).then(|| self.finished(lanes, function))
        })
    }

    /// Joins neighbouring accesses if `may_gamble` is given. `batching` is the budget for batches of trips.
    fn guarded(
        &mut self,
        lanes: Lanes,
        may_gamble: Option<bool>,
        mut batching: usize,
    ) -> Option<(Function, wide::Wide)> {
        let insts = self.lane.blocks.values().flat_map(|data| &data.insts);
        if insts.map(|inst| lanes.copies(self.slopes.any_varies(&inst.args))).sum::<usize>() > LARGEST_JAM {
            return None;
        }
        let mut function = jam::jam(&self.lane, &self.slopes, lanes)?;
        self.scratch.verify("jamming", &function);
        // Twice, since a clamped index is a sum of sums.
        for _ in 0..2 {
            polynomials::share_indices(&mut function);
            simplify(&mut function, self.scratch);
        }
        if jam::checks_after_storing(&function) {
            return None;
        }
        let align = |may_gamble| wide::align_runs(&mut function, lanes, may_gamble, self.first_element);
        let wide = may_gamble.map(align).unwrap_or_default();
        if batching > 0 {
            loops::form_byte_dots(&mut function, self.scratch);
        }
        loops::batch_loops(&mut function, &mut batching, self.scratch);
        guards::guard(&mut function);
        self.scratch.verify("guarding a tile", &function);
        simplify(&mut function, self.scratch);
        Some((function, wide))
    }

    fn finished(&mut self, lanes: Lanes, mut function: Function) -> Jammed {
        loops::widen_alone(&mut function, self.scratch);
        Jammed { lanes, function }
    }
}
