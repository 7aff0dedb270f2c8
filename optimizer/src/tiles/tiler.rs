//! Makes tiles of one body, and says what each would cost.

use super::{Jammed, borders, cost, expectations, guards, jam, selects, shared_loads, unroll, wide};
use crate::accesses::polynomials;
use crate::accesses::slopes::{Rate, Slopes};
use crate::context::Context;
use crate::simplify::simplify;
use crate::support::edit;
use crate::tuning::tiles::{
    BATCHING_BUDGET, GAMBLE, LARGEST_CPU_TILE, LARGEST_GPU_TILE, LARGEST_JAM, LONG_TAIL, MOST_LANES, MOST_REGISTERS,
    WORTHWHILE,
};
use crate::{Obstacle, Statistics, Types, loops};
use kernel_image::Formula;
use kernel_image::target::WARP_SIZE;
use ssa::{BinaryOp, Builder, Function, Lanes, Op, Shape, UnaryOp};

pub struct Tiler<'t> {
    lane: Function,
    slopes: Slopes,
    shape: Shape,
    warp_axis: usize,
    /// Of a body that is split into rows.
    row_length: Option<Formula>,
    first_element: u32,
    /// What fired in making the lane.
    fired: Statistics,
    scratch: Context<'t>,
}

/// The body with no cold code, and with as few branches as can be on which indices disagree.
fn common_path(mut body: Function, shape: Shape, is_split: bool, context: &mut Context) -> Result<Function, Obstacle> {
    jam::check_instructions(&body)?;
    // A split line's rows may be so short that every warp is at a border, so it peels only whole rows.
    let is_far: fn([Rate; 2]) -> bool =
        if is_split { |rates| rates[1] != Rate::ZERO } else { |rates| rates != [Rate::ZERO; 2] };
    let slopes_of = if is_split { Slopes::within_rows } else { Slopes::of };
    let peel = |body: &mut Function, context: &mut Context| {
        borders::peel_wraps(body, slopes_of, is_far, context);
        borders::peel_tests(body, slopes_of, is_far, context);
        simplify(body, context);
    };
    borders::count_windows(&mut body, context);
    simplify(&mut body, context);
    if is_split {
        selects::form_selects(&mut body, context);
        peel(&mut body, context);
        selects::mask_borders(&mut body, context);
    }
    unroll::unroll_short_loops(&mut body, context);
    selects::form_selects(&mut body, context);
    loops::hoist_and_prove(&mut body, Some(if is_split { Shape::Plane } else { shape }), context);
    peel(&mut body, context);
    loops::version_alone(&mut body, context);
    expectations::expect_warm_paths(&mut body);
    simplify(&mut body, context);
    selects::form_selects(&mut body, context);
    loops::advance_checks_fully(&mut body, context);
    let is_warm = body.blocks.values().all(|data| !data.cold);
    is_warm.then_some(body).ok_or(Obstacle::anywhere("every path through it is a rare one"))
}

impl<'t> Tiler<'t> {
    pub fn new(
        body: Function,
        shape: Shape,
        warp_axis: usize,
        row_length: Option<Formula>,
        first_element: u32,
        types: &'t dyn Types,
    ) -> Result<Tiler<'t>, Obstacle> {
        let mut scratch = Context::new(types);
        let lane = common_path(body, shape, row_length.is_some(), &mut scratch)?;
        let (slopes, fired) = (Slopes::of(&lane), std::mem::take(&mut scratch.statistics));
        Ok(Tiler { lane, slopes, shape, warp_axis, row_length, first_element, fired, scratch })
    }

    /// Of an index that has a thread to itself.
    pub fn time_alone(&mut self) -> Option<f64> {
        Some(cost::estimate(&mut self.guarded(Lanes::ONE, None, 0)?.0, Lanes::ONE, self.warp_axis).time)
    }

    /// The best tile whose time, times the mark-up, is well under the least so far. It lowers that.
    pub fn best_for_gpu(&mut self, least: &mut f64, mark_up: f64) -> Option<Lanes> {
        let has_tail =
            self.row_length.is_some() && self.has_loops() && self.fired.borders_peeled + self.fired.wraps_peeled > 0;
        let (mut best, mark_up) = (None, if has_tail { LONG_TAIL } else { mark_up });
        for lanes in self.gpu_candidates() {
            let Some((mut function, wide)) = self.guarded(lanes, Some(!self.has_loops()), 0) else { continue };
            let cost = cost::estimate(&mut function, lanes, self.warp_axis);
            let time = cost.time * mark_up * if wide.gambles { GAMBLE } else { 1.0 };
            let fits = cost.registers <= MOST_REGISTERS && edit::function_size(&function) <= LARGEST_GPU_TILE;
            if fits && time < WORTHWHILE * *least {
                (*least, best) = (time, Some(lanes));
            }
        }
        best
    }

    pub fn for_gpu(&mut self, lanes: Lanes, statistics: &mut Statistics) -> Option<Jammed> {
        let (mut function, wide) = self.guarded(lanes, Some(!self.has_loops()), BATCHING_BUDGET)?;
        statistics.loads_grouped += self.group_loads(&mut function);
        statistics.tiles_made += 1;
        statistics.rows_tiled += u32::from(self.row_length.is_some());
        statistics.accesses_joined += wide.runs;
        statistics.loops_unrolled += self.fired.loops_unrolled;
        statistics.branches_selected += self.fired.branches_selected;
        statistics.borders_peeled += self.fired.borders_peeled;
        statistics.wraps_peeled += self.fired.wraps_peeled;
        statistics.windows_counted += self.fired.windows_counted;
        statistics.loads_masked += self.fired.loads_masked;
        Some(self.finished(lanes, function))
    }

    /// Why it has no tile.
    pub fn obstacle(&self) -> Obstacle {
        jam::obstacle(&self.lane, &self.slopes).unwrap_or(Obstacle::anywhere("it would gain nothing"))
    }

    fn has_loops(&self) -> bool {
        !edit::cycle_entries(&self.lane, &self.lane.reverse_postorder()).is_empty()
    }

    /// The smallest first, so that a larger one must earn its registers.
    fn gpu_candidates(&self) -> Vec<Lanes> {
        let is_split = self.row_length.is_some();
        let across: &[u32] = if self.shape == Shape::Plane || is_split { &[1, 2, 4, 8] } else { &[1] };
        let along: &[_] = if is_split { &[(1, 1)] } else { &[(1, 1), (2, WARP_SIZE), (4, WARP_SIZE), (4, 1)] };
        let pairs = across.iter().flat_map(|&across| along.iter().map(move |&along| (along, across))).skip(1);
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
    pub fn first_for_cpu(&mut self) -> Option<Jammed> {
        let sizes: &[[u32; 2]] = match self.shape {
            Shape::Plane => &[[8, 4], [8, 1], [4, 1], [1, 4], [2, 1]],
            _ => &[[8, 1], [4, 1], [2, 1]],
        };
        sizes.iter().find_map(|&(mut counts)| {
            counts.rotate_left(self.warp_axis);
            let lanes = Lanes { counts, ..Lanes::ONE };
            let (mut function, _) = self.guarded(lanes, None, 0)?;
            let fits = edit::function_size(&function) <= LARGEST_CPU_TILE;
            if fits && *switches::GPU_SCHEDULES {
                self.group_loads(&mut function);
            }
            fits.then(|| self.finished(lanes, function))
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
        if self.row_length.is_some() {
            start_at_first_row(&mut function);
        }
        self.scratch.verify("jamming", &function);
        // Twice, since a clamped index is a sum of sums.
        for _ in 0..2 {
            polynomials::share_indices(&mut function);
            simplify(&mut function, &mut self.scratch);
        }
        if jam::checks_after_storing(&function) {
            return None;
        }
        let align = |may_gamble| wide::align_runs(&mut function, lanes, may_gamble, self.first_element);
        let wide = may_gamble.map(align).unwrap_or_default();
        if batching > 0 {
            loops::form_byte_dots(&mut function, &mut self.scratch);
        }
        loops::batch_loops(&mut function, &mut batching, &mut self.scratch);
        guards::guard(&mut function);
        self.scratch.verify("guarding a tile", &function);
        simplify(&mut function, &mut self.scratch);
        Some((function, wide))
    }

    fn group_loads(&mut self, function: &mut Function) -> u32 {
        let loops = shared_loads::group_loads(function, self.warp_axis, self.first_element);
        self.scratch.verify("grouping loads", function);
        simplify(function, &mut self.scratch);
        loops
    }

    fn finished(&mut self, mut lanes: Lanes, mut function: Function) -> Jammed {
        loops::widen_alone(&mut function, &mut self.scratch);
        lanes.counts.rotate_left(self.row_length.is_some().into());
        Jammed { lanes, function, row_length: self.row_length.clone() }
    }
}

/// The first lane of a split line has `y` 0.
fn start_at_first_row(function: &mut Function) {
    let (entry, y) = (function.entry(), function.params()[1]);
    function.blocks[entry].params[1] = function.values.push(ssa::Type::I32);
    Builder::at_end_of(function, entry).define(Op::Const(ssa::Constant::I32(0)), &[], &[y]);
    function.blocks[entry].insts.rotate_right(1);
}
