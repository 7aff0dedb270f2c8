//! The part of an entry that finds its indices, and runs the body or a tile for them.
//!
//! A failure ends the thread, so the body meets a thread's indices in ascending order.

use crate::Result;
use crate::control_flow::COLD_LOOP;
use crate::entry::Launch;
use crate::unit::Unit;
use inkwell::IntPredicate;
use inkwell::basic_block::BasicBlock;
use inkwell::values::{BasicValueEnum, CallSiteValue, IntValue};
use ssa::{Axis, FuncId, Lanes, Shape, Tile};

/// `x`, then `y`.
type Point<'c> = [IntValue<'c>; 2];

/// The processor keeps a flag on its stack for each tile of a range.
const LONGEST_CPU_ROW: i32 = 1 << 14;

impl<'c> Unit<'c> {
    /// A thread has one cell, unless the kernel has bins.
    pub fn for_own_cells(
        &self,
        launch: &Launch<'c>,
        origin: Point<'c>,
        tile: Option<Tile>,
        run: impl FnOnce(Point<'c>) -> Result<()>,
    ) -> Result<()> {
        let (code, mut cell) = (&self.code, self.own_cell()?);
        if self.source.mapping.bins[0].is_none() {
            return run(cell);
        }
        let (axis, lanes) =
            (usize::from(self.source.shape == Shape::Plane), tile.map_or(Lanes::ONE, |tile| tile.lanes));
        let extent = code.build_int_sub(launch.ends[axis], origin[axis], "")?;
        let (step, span) = (lanes.steps[axis] as i32, (lanes.counts[axis] * lanes.steps[axis]) as i32);
        let spans = code.build_int_unsigned_div(extent, self.i32(span), "")?;
        let cells = code.build_int_sub(extent, code.build_int_mul(spans, self.i32(span - step), "")?, "")?;
        let threads = |axis| -> Result<_> {
            Ok(code.build_int_mul(self.special_register("nctaid", axis)?, self.special_register("ntid", axis)?, "")?)
        };
        let stride = match axis == self.source.mapping.warp_axis {
            true => threads(Axis::X)?,
            false => code.build_int_mul(threads(Axis::Y)?, threads(Axis::Z)?, "")?,
        };
        self.stride(cell[axis], cells, stride, |own| {
            cell[axis] = own;
            run(cell)
        })
    }

    pub fn area(&self, start: Point<'c>, end: Point<'c>) -> Result<IntValue<'c>> {
        let side = |axis: usize| self.code.build_int_sub(end[axis], start[axis], "");
        Ok(self.code.build_int_mul(side(0)?, side(1)?, "")?)
    }

    /// The grid overshoots the range by less than 2^31, so the coordinates are exact as unsigned numbers.
    pub fn run_index(&self, launch: &Launch<'c>, origin: Point<'c>, cell: Point<'c>) -> Result<()> {
        if self.source.shape == Shape::Grid {
            return self.run_body(launch, cell);
        }
        let index = [self.sum(origin[0], cell[0])?, self.sum(origin[1], cell[1])?];
        self.when(self.is_in_range(launch, index)?, || self.run_body(launch, index))
    }

    /// The cells are those of `kernel_image::Tile::cells`.
    pub fn run_cell(&self, launch: &Launch<'c>, origin: Point<'c>, cell: Point<'c>, tile: Tile) -> Result<()> {
        let code = &self.code;
        let steps = self.steps(launch, origin, tile)?;
        let place = |axis: usize| -> Result<(IntValue<'c>, IntValue<'c>)> {
            let (count, step) = (self.i32(tile.lanes.counts[axis] as i32), steps[axis]);
            let span = code.build_int_nuw_mul(count, step, "")?;
            let spans =
                code.build_int_unsigned_div(code.build_int_sub(launch.ends[axis], origin[axis], "")?, span, "")?;
            let is_tiled = self.is_below(cell[axis], code.build_int_mul(spans, step, "")?)?;
            let own_span = code.build_int_unsigned_div(cell[axis], step, "")?;
            let passed = code.build_select(is_tiled, own_span, spans, "")?.into_int_value();
            let skipped = code.build_int_mul(passed, code.build_int_sub(span, step, "")?, "")?;
            let lanes = code.build_select(is_tiled, count, self.i32(1), "")?.into_int_value();
            Ok((self.sum(self.sum(origin[axis], cell[axis])?, skipped)?, lanes))
        };
        let ((x, columns), (y, rows)) = (place(0)?, place(1)?);
        let lane = |start, lane, axis: usize| self.sum(start, code.build_int_nuw_mul(lane, steps[axis], "")?);
        self.when(self.is_in_range(launch, [x, y])?, || {
            let is_done = self.try_tile(launch, tile, [x, y], [columns, rows])?;
            self.when(code.build_not(is_done, "")?, || {
                self.count(self.i32(0), rows, |row| {
                    self.count(self.i32(0), columns, |column| {
                        self.run_body(launch, [lane(x, column, 0)?, lane(y, row, 1)?])
                    })
                })
            })
        })
    }

    /// `index` is any of the launch's.
    fn steps(&self, launch: &Launch<'c>, index: Point<'c>, tile: Tile) -> Result<Point<'c>> {
        let mut steps = tile.lanes.steps.map(|step| self.i32(step as i32));
        if let Some(function) = tile.row_length {
            steps[0] = self.call_at(function, launch, index)?.try_as_basic_value().unwrap_basic().into_int_value();
        }
        Ok(steps)
    }

    /// As [`Self::run_range_in_tiles`], for a tile that lies across the rows of a line.
    pub fn run_range_in_rows(&self, launch: &Launch<'c>, start: Point<'c>, end: Point<'c>, tile: Tile) -> Result<()> {
        let (code, flag, zero, one) = (&self.code, self.context.bool_type(), self.i32(0), self.i32(1));
        let (given, count) = (self.steps(launch, start, tile)?[0], self.i32(tile.lanes.counts[0] as i32));
        let is_fit = self.is_below(code.build_int_sub(given, one, "")?, self.i32(LONGEST_CPU_ROW))?;
        let step = code.build_select(is_fit, given, one, "")?.into_int_value();
        let span = code.build_int_mul(count, step, "")?;
        let length = code.build_select(is_fit, code.build_int_sub(end[0], start[0], "")?, zero, "")?.into_int_value();
        let (bands, flags) = (code.build_int_unsigned_div(length, span, "")?, code.build_array_alloca(flag, step, "")?);
        let is_done = |column| self.inside(flags, code.build_int_z_extend(column, self.context.i64_type(), "")?);
        let further = |from, times, distance| self.sum(from, code.build_int_mul(times, distance, "")?);
        self.count(zero, bands, |band| {
            let top = further(start[0], band, span)?;
            self.count(zero, step, |column| {
                let has_run = self.try_tile(launch, tile, [self.sum(top, column)?, zero], [count, one])?;
                Ok(code.build_store(is_done(column)?, has_run).map(drop)?)
            })?;
            self.count(zero, span, |place| {
                let has_run = code.build_load(flag, is_done(code.build_int_unsigned_rem(place, step, "")?)?, "")?;
                self.when(code.build_not(has_run.into_int_value(), "")?, || {
                    self.run_body(launch, [self.sum(top, place)?, zero])
                })
            })
        })?;
        self.run_range(launch, [further(start[0], bands, span)?, start[1]], end)
    }

    pub fn run_range(&self, launch: &Launch<'c>, start: Point<'c>, end: Point<'c>) -> Result<()> {
        self.count(start[1], end[1], |y| self.count(start[0], end[0], |x| self.run_body(launch, [x, y])))
    }

    /// Goes through a band of rows twice: for its tiles, and then row by row for the indices that they left.
    pub fn run_range_in_tiles(&self, launch: &Launch<'c>, start: Point<'c>, end: Point<'c>, tile: Tile) -> Result<()> {
        let (code, flag) = (&self.code, self.context.bool_type());
        let size = |axis: usize| self.i32(tile.lanes.counts[axis] as i32);
        let pieces = |axis: usize| -> Result<IntValue<'c>> {
            let last = code.build_int_sub(code.build_int_sub(end[axis], start[axis], "")?, self.i32(1), "")?;
            self.sum(code.build_int_unsigned_div(last, size(axis), "")?, self.i32(1))
        };
        // Where a piece begins, and how long it is.
        let piece = |number, axis: usize| -> Result<(IntValue<'c>, IntValue<'c>)> {
            let first = self.sum(start[axis], code.build_int_nuw_mul(number, size(axis), "")?)?;
            let rest = code.build_int_sub(end[axis], first, "")?;
            Ok((first, code.build_select(self.is_below(rest, size(axis))?, rest, size(axis), "")?.into_int_value()))
        };
        let across = pieces(0)?;
        let flags = code.build_array_alloca(flag, across, "")?;
        let is_done = |number| self.inside(flags, code.build_int_z_extend(number, self.context.i64_type(), "")?);
        self.count(self.i32(0), pieces(1)?, |band| {
            let (top, rows) = piece(band, 1)?;
            self.count(self.i32(0), across, |number| {
                let (left, columns) = piece(number, 0)?;
                code.build_store(is_done(number)?, self.try_tile(launch, tile, [left, top], [columns, rows])?)?;
                Ok(())
            })?;
            self.count(top, self.sum(top, rows)?, |y| {
                self.count(self.i32(0), across, |number| {
                    let is_left = code.build_not(code.build_load(flag, is_done(number)?, "")?.into_int_value(), "")?;
                    let (left, columns) = piece(number, 0)?;
                    let right = self.sum(left, columns)?;
                    self.when(is_left, || self.count(left, right, |x| self.run_body(launch, [x, y])))
                })
            })
        })
    }

    /// The thread's place in the grid, by the axes of the indices.
    fn own_cell(&self) -> Result<Point<'c>> {
        let register = |name, axis| self.special_register(name, axis);
        // Appends a digit to a number of mixed radix.
        let refine = |outer, (size, index), axis| {
            self.sum(self.code.build_int_nuw_mul(outer, register(size, axis)?, "")?, register(index, axis)?)
        };
        let (block, thread) = (("nctaid", "ctaid"), ("ntid", "tid"));
        let block_row = || refine(register("ctaid", Axis::Z)?, block, Axis::Y);
        let column = || refine(register("ctaid", Axis::X)?, thread, Axis::X);
        let mut cell = match self.source.shape {
            Shape::Line => [column()?, self.i32(0)],
            Shape::Plane => [column()?, refine(block_row()?, thread, Axis::Y)?],
            Shape::Grid => {
                let mut index = refine(block_row()?, block, Axis::X)?;
                for axis in [Axis::Z, Axis::Y, Axis::X] {
                    index = refine(index, thread, axis)?;
                }
                [index, self.i32(0)]
            }
        };
        cell.rotate_left(self.source.mapping.warp_axis);
        Ok(cell)
    }

    /// Runs the tile if it has all its lanes, and says whether it ran them.
    fn try_tile(&self, launch: &Launch<'c>, tile: Tile, first: Point<'c>, lanes: Point<'c>) -> Result<IntValue<'c>> {
        let code = &self.code;
        let has_all = |axis: usize| {
            code.build_int_compare(IntPredicate::EQ, lanes[axis], self.i32(tile.lanes.counts[axis] as i32), "")
        };
        let is_whole = code.build_and(has_all(0)?, has_all(1)?, "")?;
        let (before, [run, done]) = self.blocks_after_current();
        code.build_conditional_branch(is_whole, run, done)?;
        code.position_at_end(run);
        let answer = self.call_at(tile.function, launch, first)?.try_as_basic_value().unwrap_basic().into_int_value();
        code.build_unconditional_branch(done)?;
        code.position_at_end(done);
        let phi = code.build_phi(self.context.i32_type(), "")?;
        phi.add_incoming(&[(&self.i32(0), before), (&answer, run)]);
        self.is_below(self.i32(0), phi.as_basic_value().into_int_value())
    }

    pub fn run_body(&self, launch: &Launch<'c>, index: Point<'c>) -> Result<()> {
        self.call_at(self.source.body, launch, index).map(drop)
    }

    fn call_at(&self, function: FuncId, launch: &Launch<'c>, index: Point<'c>) -> Result<CallSiteValue<'c>> {
        for (index, end) in index.into_iter().zip(launch.ends) {
            for (predicate, bound) in [(IntPredicate::SGE, self.i32(0)), (IntPredicate::SLT, end)] {
                let fact = self.code.build_int_compare(predicate, index, bound, "")?;
                self.call_intrinsic("llvm.assume", &[], &[fact.into()])?;
            }
        }
        let indices = index.into_iter().chain(launch.ends).map(BasicValueEnum::from);
        self.call(function, launch.hidden, &indices.chain(launch.parameters.iter().copied()).collect::<Vec<_>>())
    }

    fn is_in_range(&self, launch: &Launch<'c>, [x, y]: Point<'c>) -> Result<IntValue<'c>> {
        Ok(self.code.build_and(self.is_below(x, launch.ends[0])?, self.is_below(y, launch.ends[1])?, "")?)
    }

    pub fn is_below(&self, left: IntValue<'c>, right: IntValue<'c>) -> Result<IntValue<'c>> {
        Ok(self.code.build_int_compare(IntPredicate::ULT, left, right, "")?)
    }

    fn sum(&self, left: IntValue<'c>, right: IntValue<'c>) -> Result<IntValue<'c>> {
        Ok(self.code.build_int_nuw_add(left, right, "")?)
    }

    pub fn when(&self, condition: IntValue<'c>, then: impl FnOnce() -> Result<()>) -> Result<()> {
        let (_, [run, done]) = self.blocks_after_current();
        self.code.build_conditional_branch(condition, run, done)?;
        self.code.position_at_end(run);
        then()?;
        self.code.build_unconditional_branch(done)?;
        self.code.position_at_end(done);
        Ok(())
    }

    /// Builds a loop from `start` up to but excluding `end`.
    fn count(
        &self,
        start: IntValue<'c>,
        end: IntValue<'c>,
        step: impl FnOnce(IntValue<'c>) -> Result<()>,
    ) -> Result<()> {
        let code = &self.code;
        let (before, [header, done]) = self.blocks_after_current();
        code.build_conditional_branch(code.build_int_compare(IntPredicate::SLT, start, end, "")?, header, done)?;
        code.position_at_end(header);
        let phi = code.build_phi(self.context.i32_type(), "")?;
        let index = phi.as_basic_value().into_int_value();
        step(index)?;
        let next = code.build_int_nsw_add(index, self.i32(1), "")?;
        let (latch, []) = self.blocks_after_current();
        let goes_on = code.build_int_compare(IntPredicate::SLT, next, end, "")?;
        let branch = code.build_conditional_branch(goes_on, header, done)?;
        // Beside tiles these loops do little of the work, and copies of the body would only take time to compile.
        if self.tile().is_some() {
            self.annotate(branch, "llvm.loop", crate::llvm_extras::loop_identity(self.context, COLD_LOOP))?;
        }
        phi.add_incoming(&[(&start, before), (&next, latch)]);
        code.position_at_end(done);
        Ok(())
    }

    /// As [`Self::count`], but by steps of `distance`, and unsigned. It is never unrolled.
    pub fn stride(
        &self,
        start: IntValue<'c>,
        end: IntValue<'c>,
        distance: IntValue<'c>,
        step: impl FnOnce(IntValue<'c>) -> Result<()>,
    ) -> Result<()> {
        let code = &self.code;
        let (before, [header, done]) = self.blocks_after_current();
        code.build_conditional_branch(self.is_below(start, end)?, header, done)?;
        code.position_at_end(header);
        let phi = code.build_phi(self.context.i32_type(), "")?;
        let index = phi.as_basic_value().into_int_value();
        step(index)?;
        let (next, (latch, [])) = (self.sum(index, distance)?, self.blocks_after_current());
        let branch = code.build_conditional_branch(self.is_below(next, end)?, header, done)?;
        self.annotate(branch, "llvm.loop", crate::llvm_extras::loop_identity(self.context, COLD_LOOP))?;
        phi.add_incoming(&[(&start, before), (&next, latch)]);
        code.position_at_end(done);
        Ok(())
    }

    /// The current block, and new ones after it.
    pub fn blocks_after_current<const N: usize>(&self) -> (BasicBlock<'c>, [BasicBlock<'c>; N]) {
        let current = self.code.get_insert_block().expect("the entry is entered");
        (current, std::array::from_fn(|_| self.context.insert_basic_block_after(current, "")))
    }
}
