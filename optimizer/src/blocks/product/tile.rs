//! What each thread of a block runs: it finds the tile, runs the loop ahead for its indices, and then the body for each.

use super::ahead::Ahead;
use super::chunks::{self, Range};
use super::panels::Panels;
use super::plan::Plan;
use super::shapes::Shape;
use crate::accesses::axes::{Axes, Divisor, NEITHER, either};
use crate::blocks::counted::Counted;
use crate::support::emit::{Cell, Emit, bytes_of};
use crate::tuning::blocks::PRODUCT_THREADS;
use kernel_image::target::WIDEST_ACCESS;
use ssa::{Access, AtomicOp, BinaryOp, Builder, Condition, Machine, Op, Order, Place, Space, Storage, Type, Value};

/// Positions within this of zero never wrap.
const FARTHEST: i32 = 1 << 29;

/// A tile, and one thread's part in it. Each pair is a column and a row, and rows are counted through a whole batch.
pub struct Tile<'a> {
    pub plan: &'a Plan<'a>,
    pub shape: &'a Shape,
    pub thread: Value,
    columns: Value,
    /// The launch's indices, in their linear order.
    launched: [Value; 2],
    /// At an edge of the matrix, a tile is moved back to lie within it. It owns only the indices from here on.
    owned: [Value; 2],
    pub origin: [Value; 2],
    /// The thread's first index, from the origin.
    pub corner: [Value; 2],
    /// As [`Tile::index`] gives them: of the origin, of each of the thread's columns and rows there, and of each lane.
    at_origin: [Value; 2],
    along: [Vec<[Value; 2]>; 2],
    at_lanes: Vec<[Value; 2]>,
}

pub fn emit(code: &mut Builder, plan: &Plan, shape: &Shape) {
    let tile = Tile::new(code, plan, shape);
    tile.poll(code);

    let ahead = &mut Ahead::new(plan.source);
    let (range, is_tame) = tile.range(code, ahead);
    let panels = Panels::new(code, &tile, ahead, &range);
    let is_safe = code.all([is_tame, panels.are_within_bounds]);
    let (is_unsafe, is_wanted) = (code.compare_zero(Condition::Eq, is_safe), tile.is_wanted(code, ahead));
    let [is_unsafe, is_wanted] = [is_unsafe, is_wanted].map(|vote| code.any_thread(vote));
    let runs = code.compare(Condition::Gt, is_wanted, is_unsafe);
    code.when(runs, &[], |code| {
        let accumulators = chunks::run(code, &tile, ahead, &panels, &range);
        tile.leave_results(code, &accumulators);
        Vec::new()
    });
    tile.finish(code, runs);
}

impl<'a> Tile<'a> {
    /// The blocks are those that the bridge counts.
    fn new(code: &mut Builder, plan: &'a Plan, shape: &'a Shape) -> Tile<'a> {
        let &[x, y, width, height, ..] = plan.source.body.params() else { unreachable!("a body takes its index") };
        let [thread, mut block] = code.own_places();
        // Where later rows have more trips, they should not be left to the end.
        if plan.range_axes()[1] && plan.lead.is_none() {
            let blocks = code.value(Op::Machine(Machine::GridSize(ssa::Axis::X)), &[], Type::I32);
            let last = code.with(BinaryOp::Sub, blocks, 1);
            block = code.sub(last, block);
        }
        let launched = [code.mul_add(y, width, x), code.binary(BinaryOp::Mul, width, height)];
        let columns = product(code, plan, &plan.reading.columns);
        let pieces = |code: &mut Builder, count: Value, size: Value| {
            let last = code.with(BinaryOp::Sub, count, 1);
            let whole = code.binary(BinaryOp::Div, last, size);
            code.with(BinaryOp::Add, whole, 1)
        };
        let split =
            |code: &mut Builder, number, by| [BinaryOp::Div, BinaryOp::Rem].map(|op| code.binary(op, number, by));
        let size = shape.tile().map(|size| code.i32(size as i32));
        let across = pieces(code, columns, size[0]);
        let [mut band, place] = split(code, block, across);
        let (top, rows) = match &plan.reading.elements {
            None => {
                let (top, bottom) =
                    (code.binary(BinaryOp::Div, launched[0], columns), pieces(code, launched[1], columns));
                (top, code.sub(bottom, top))
            }
            Some(elements) => {
                let elements = product(code, plan, elements);
                let [first, rows] =
                    [(launched[0], elements), (elements, columns)].map(|(a, b)| code.binary(BinaryOp::Div, a, b));
                let down = pieces(code, rows, size[1]);
                let later;
                [later, band] = split(code, band, down);
                let matrix = code.add(first, later);
                (code.binary(BinaryOp::Mul, matrix, rows), rows)
            }
        };
        let zero = code.i32(0);
        let [[owned_x, x], [owned_y, y]] =
            [(place, columns, zero, 0), (band, rows, top, 1)].map(|(number, count, start, axis)| {
                let (wanted, last) = (code.binary(BinaryOp::Mul, number, size[axis]), code.sub(count, size[axis]));
                let moved = code.binary(BinaryOp::Min, wanted, last);
                [wanted, moved].map(|place| code.add(start, place))
            });
        let (corner, origin) = (shape.emit_corner(code, thread), [x, y]);
        let (owned, along, at_lanes) = ([owned_x, owned_y], Default::default(), Vec::new());
        let mut tile =
            Tile { plan, shape, thread, columns, launched, owned, origin, corner, at_origin: origin, along, at_lanes };
        let [columns, rows]: [Vec<Value>; 2] = [0, 1].map(|axis| {
            let first = code.add(origin[axis], corner[axis]);
            shape.lanes[axis].offsets().map(|offset| code.with(BinaryOp::Add, first, offset)).collect()
        });
        tile.at_origin = tile.index(code, origin);
        tile.along[0] = columns.iter().map(|&column| tile.index(code, [column, y])).collect();
        tile.along[1] = rows.iter().map(|&row| tile.index(code, [x, row])).collect();
        let lanes = rows.iter().flat_map(|&row| columns.iter().map(move |&column| [column, row]));
        tile.at_lanes = lanes.map(|lane| tile.index(code, lane)).collect();
        tile
    }

    pub fn poll(&self, code: &mut Builder) {
        let args = [self.linear(code, self.origin), code.compare_zero(Condition::Eq, self.thread)];
        code.effect(Op::Poll, &args);
    }

    fn linear(&self, code: &mut Builder, [column, row]: [Value; 2]) -> Value {
        code.mul_add(row, self.columns, column)
    }

    /// The body's `x` and `y`.
    pub fn index(&self, code: &mut Builder, place: [Value; 2]) -> [Value; 2] {
        let width = self.plan.source.body.params()[2];
        if self.plan.reading.columns == Divisor::of_value(width) && self.plan.source.module.shape == ssa::Shape::Plane {
            return place;
        }
        let linear = self.linear(code, place);
        match self.plan.source.module.shape {
            ssa::Shape::Plane => [BinaryOp::Rem, BinaryOp::Div].map(|op| code.binary(op, linear, width)),
            _ => [linear, code.i32(0)],
        }
    }

    /// Row by row.
    pub fn lanes(&self) -> std::ops::Range<usize> {
        0..self.at_lanes.len()
    }

    /// A lane's column and row among the thread's.
    pub fn lane_place(&self, lane: usize) -> [usize; 2] {
        [lane % self.along[0].len(), lane / self.along[0].len()]
    }

    /// One lane for each that may differ along the axes.
    fn distinct_lanes(&self, axes: Axes) -> impl Iterator<Item = usize> {
        self.lanes().filter(move |&lane| (0..2).all(|axis| axes[axis] || self.lane_place(lane)[axis] == 0))
    }

    /// Lanes in which it must be the same share it.
    pub fn in_lane(&self, code: &mut Builder, ahead: &mut Ahead, value: Value, lane: usize) -> Value {
        let index = match self.plan.axes[value] {
            NEITHER => self.at_origin,
            [true, false] => self.along[0][self.lane_place(lane)[0]],
            [false, true] => self.along[1][self.lane_place(lane)[1]],
            _ => self.at_lanes[lane],
        };
        ahead.value(code, value, index)
    }

    /// The position of a lane's first trip, and its number of trips.
    pub fn lane_range(&self, code: &mut Builder, ahead: &mut Ahead, lane: usize) -> [Value; 2] {
        let ends = self.plan.counted.range.map(|end| self.in_lane(code, ahead, end, lane));
        let lead = self.plan.lead.map(|lead| self.in_lane(code, ahead, lead.first, lane));
        [self.position_of(code, lead), Counted::emit_trips(code, ends)]
    }

    /// Given a value of the lead, if there is one. It also turns a position back into that value.
    pub fn position_of(&self, code: &mut Builder, lead: Option<Value>) -> Value {
        match lead.zip(self.plan.lead.and_then(|lead| lead.unit_step(self.plan.source))) {
            Some((value, step)) => code.with(BinaryOp::Mul, value, step),
            None => code.i32(0),
        }
    }

    /// Also says whether this thread's positions are all far from wrapping.
    fn range(&self, code: &mut Builder, ahead: &mut Ahead) -> (Range, Value) {
        const FOLDS: [(BinaryOp, AtomicOp, i32); 4] = [
            (BinaryOp::Min, AtomicOp::Min, i32::MAX),
            (BinaryOp::Max, AtomicOp::Max, i32::MIN),
            (BinaryOp::Max, AtomicOp::Max, i32::MIN),
            (BinaryOp::Min, AtomicOp::Min, i32::MAX),
        ];
        let (neutral, mut tame) = (FOLDS.map(|fold| code.i32(fold.2)), Vec::new());
        let mut bounds = neutral;
        for lane in self.distinct_lanes(self.plan.range_axes()) {
            let [start, trips] = self.lane_range(code, ahead, lane);
            let (end, biased) = (code.add(start, trips), code.with(BinaryOp::Add, start, FARTHEST));
            tame.extend([biased, trips].map(|number| code.compare_with(Condition::Below, number, 2 * FARTHEST)));
            bounds = std::array::from_fn(|place| code.binary(FOLDS[place].0, bounds[place], [start, end][place % 2]));
        }
        if self.plan.range_axes() != NEITHER {
            let (memory, is_first) = (code.shared_memory(), code.compare_zero(Condition::Eq, self.thread));
            let offsets = [0, 4, 8, 12];
            code.when(is_first, &[], |code| {
                offsets.into_iter().zip(neutral).for_each(|(offset, value)| code.write(memory.plus(offset), value, 0));
                Vec::new()
            });
            code.barrier();
            for ((offset, (_, op, _)), own) in offsets.into_iter().zip(FOLDS).zip(bounds) {
                let access = Access { space: Space::Shared, order: Order::Relaxed, ..Access::default() };
                let offset = code.i64(offset.into());
                code.value(Op::Update(Place::Raw(Storage::I32), op, access), &[memory.base, offset, own], Type::I32);
            }
            code.barrier();
            bounds = offsets.map(|offset| code.read(memory.plus(offset), Type::I32, 0));
        }
        tame.push(code.compare(Condition::Lt, bounds[0], bounds[1]));
        (Range { any: [bounds[0], bounds[1]], all: [bounds[2], bounds[3]] }, code.all(tame))
    }

    /// Whether any of the thread's indices may come to the loop.
    fn is_wanted(&self, code: &mut Builder, ahead: &mut Ahead) -> Value {
        let axes = self.plan.guards.iter().map(|guard| self.plan.axes[guard.0]).fold(NEITHER, either);
        let never = code.i32(0);
        self.distinct_lanes(axes).fold(never, |any, lane| {
            let passes = |&(condition, truth): &(Value, bool)| {
                let value = self.in_lane(code, ahead, condition, lane);
                code.compare_zero(if truth { Condition::Ne } else { Condition::Eq }, value)
            };
            let passes: Vec<Value> = self.plan.guards.iter().map(passes).collect();
            let all = code.all(passes);
            code.binary(BinaryOp::Or, any, all)
        })
    }

    /// Where the accumulators of an index of the tile wait for the body.
    fn results(&self, code: &mut Builder, [column, row]: [Value; 2]) -> Vec<(Cell, Type)> {
        let (pitch, mut memory) = (code.i32(self.shape.results_pitch() as i32), code.shared_memory());
        let place = code.mul_add(row, pitch, column);
        let cell = |ty: Type| {
            let cell = code.further(memory, place, bytes_of(ty));
            memory = memory.plus(bytes_of(ty) * self.shape.results_pitch() * self.shape.tile()[1]);
            (cell, ty)
        };
        self.plan.accumulator_types().map(cell).collect()
    }

    /// Given those of each lane in turn. They pass through shared memory, so that neighbouring threads end neighbouring
    /// indices.
    fn leave_results(&self, code: &mut Builder, accumulators: &[Value]) {
        let ([columns, rows], cells) = (self.shape.lanes, self.results(code, self.corner));
        let places = rows.offsets().flat_map(|row| columns.offsets().map(move |column| (row, column)));
        for ((row, column), own) in places.zip(accumulators.chunks(cells.len())) {
            for (&(cell, ty), &value) in cells.iter().zip(own) {
                let (offset, run) =
                    (row * self.shape.results_pitch() + column, WIDEST_ACCESS.min(columns.run * bytes_of(ty)));
                let run = if (column * bytes_of(ty)).is_multiple_of(run) { run } else { 0 };
                code.write(cell.plus(offset * bytes_of(ty)), value, run);
            }
        }
        code.barrier();
        // A thread that has ended at the last poll has left no results.
        self.poll(code);
    }

    /// A failure ends the thread, so it goes through its indices in ascending order.
    fn finish(&self, code: &mut Builder, has_run: Value) {
        let (first_row, column) = code.split(self.thread, self.shape.tile()[0]);
        let [zero, lanes, rows_apart] =
            [0, self.at_lanes.len() as u32, PRODUCT_THREADS / self.shape.tile()[0]].map(|count| code.i32(count as i32));
        code.count([zero, lanes], &[], |code, lane, _| {
            let own = [column, code.mul_add(lane, rows_apart, first_row)];
            let place = [0, 1].map(|axis| code.add(self.origin[axis], own[axis]));
            let linear = self.linear(code, place);
            let tests = [
                (Condition::Ge, place[0], self.owned[0]),
                (Condition::Ge, place[1], self.owned[1]),
                (Condition::Ge, linear, self.launched[0]),
                (Condition::Lt, linear, self.launched[1]),
            ];
            let tests = tests.map(|(condition, left, right)| code.compare(condition, left, right));
            let is_own = code.all(tests);
            code.when(is_own, &[], |code| {
                let mut args = [&self.index(code, place), &self.plan.source.body.params()[2..], &[has_run]].concat();
                args.extend(self.results(code, own).into_iter().map(|(cell, ty)| code.read(cell, ty, 0)));
                code.effect(Op::Call(self.plan.source.module.body), &args);
                Vec::new()
            })
        });
    }
}

fn product(code: &mut Builder, plan: &Plan, divisor: &Divisor) -> Value {
    let constant = code.i32(divisor.constant);
    divisor.factors.iter().fold(constant, |all, &factor| {
        // It is the same for any index.
        let factor = Ahead::new(plan.source).value(code, factor, [constant; 2]);
        code.binary(BinaryOp::Mul, all, factor)
    })
}
