//! The loop itself, chunk by chunk. One whose trips all of the tile's indices make is unrolled; any other is run trip
//! by trip, and each index skips those that are not its own.

use super::ahead::Ahead;
use super::panels::Panels;
use super::pipeline::Pipeline;
use super::plan::Operand;
use super::shapes::{MMA_DEPTH, Shape};
use super::tile::Tile;
use crate::accesses::axes::NEITHER;
use crate::blocks::counted::Counted;
use crate::support::emit::{Cell, Emit, Renaming};
use kernel_image::target::{WARP_SIZE, WIDEST_ACCESS};
use ssa::{BinaryOp, Builder, Condition, Machine, Op, Type, UnaryOp, Value};

/// They take a GPU under a millisecond.
const CHUNKS_A_POLL: u32 = 256;

/// Positions, each from the first up to the second.
pub struct Range {
    /// Of the trips that any index of the tile makes.
    pub any: [Value; 2],
    /// Of those that all make.
    pub all: [Value; 2],
}

impl Range {
    /// The last chunk is moved back to end with the range, so nothing beyond it is fetched.
    pub fn last_chunk(&self, code: &mut Builder, shape: &Shape) -> Value {
        code.with(BinaryOp::Sub, self.any[1], shape.chunk_trips())
    }

    /// How many chunks from a position on have only trips that all make. The processor has no tensor cores for them.
    fn whole_chunks(&self, code: &mut Builder, shape: &Shape, position: Value) -> Value {
        let mut tests = vec![code.compare(Condition::Ge, position, self.all[0])];
        tests.extend(shape.cards.have_tensor_cores().then(|| code.value(Op::Machine(Machine::IsGpu), &[], Type::I32)));
        let (may_begin, trips) = (code.all(tests), Counted::emit_trips(code, [position, self.all[1]]));
        let ((count, _), none) = (code.split(trips, shape.chunk_trips()), code.i32(0));
        code.select(may_begin, count, none)
    }
}

/// Gives the accumulators of each lane in turn.
pub fn run(code: &mut Builder, tile: &Tile, ahead: &mut Ahead, panels: &Panels, range: &Range) -> Vec<Value> {
    let (plan, shape) = (tile.plan, tile.shape);
    let mut in_lanes = |values: &[Value]| -> Vec<Vec<Value>> {
        tile.lanes().map(|lane| values.iter().map(|&value| tile.in_lane(code, ahead, value, lane)).collect()).collect()
    };
    let first = in_lanes(&plan.counted.accumulators().map(|each| each.first).collect::<Vec<_>>()).concat();
    let invariants = in_lanes(&plan.recurrence.invariants).into_iter();
    let invariants =
        invariants.map(|values| plan.recurrence.invariants.iter().copied().zip(values).collect()).collect();
    let chunks = Chunks { tile, invariants };

    let (last, zero) = (range.last_chunk(code, shape), code.i32(0));
    let pipeline = Pipeline { shape, panels, buffer_bytes: shape.buffer_bytes(plan), last };
    // The state is the pipeline's, and then the accumulators.
    let begun = pipeline.begin(code, range.any[0]);
    let sums = begun.len();
    let step = |code: &mut Builder, state: &[Value], accumulators: Vec<Value>| {
        [pipeline.step(code, &state[..sums]), accumulators].concat()
    };
    let is_left = |code: &mut Builder, state: &[Value]| code.compare(Condition::Lt, state[0], range.any[1]);
    let state = code.repeat(&[begun, first].concat(), is_left, |code, state| {
        let whole = range.whole_chunks(code, shape, state[0]);
        let count = code.with(BinaryOp::Min, whole, CHUNKS_A_POLL);
        let state = code.count([zero, count], state, |code, _, state| {
            let accumulators = chunks.whole(code, state[1], &state[sums..]);
            step(code, state, accumulators)
        });
        let tests = [is_left(code, &state), code.compare(Condition::Eq, count, whole)];
        let is_masked = code.all(tests);
        let state = code.seldom(is_masked, &state, |code| {
            let first = pipeline.staged(code, state[0], 0);
            let trips = [code.sub(state[0], first), code.i32(shape.chunk_trips() as i32)];
            let accumulators = code.count(trips, &state[sums..], |code, trip, so_far| {
                let position = code.add(first, trip);
                chunks.masked_trip(code, &mut ahead.clone(), state[1], [trip, position], so_far)
            });
            step(code, &state, accumulators)
        });
        // A thread that ends here takes its share of the panels with it. The others end here too, before they store.
        tile.poll(code);
        state
    });
    pipeline.end(code);
    state[sums..].to_vec()
}

struct Chunks<'a> {
    tile: &'a Tile<'a>,
    /// The recurrence's, for each lane.
    invariants: Vec<Renaming>,
}

impl Chunks<'_> {
    /// For each operand, where its panel has the given column or row.
    fn cells(&self, code: &mut Builder, buffer: Value, place: [Value; 2]) -> Vec<Cell> {
        let cell = |(number, operand): (usize, &Operand)| {
            let panel = Panels::cell(code, self.tile, number);
            let own = code.further(panel, place[operand.axis], self.tile.shape.spacing(operand));
            code.further(own, buffer, 1)
        };
        self.tile.plan.operands.iter().enumerate().map(cell).collect()
    }

    /// Each operand for the thread's columns or rows, from the cells of the first.
    fn read(&self, code: &mut Builder, cells: impl Iterator<Item = Cell>) -> Vec<Vec<Value>> {
        let read = |(operand, cell): (&super::plan::Operand, Cell)| {
            let (lanes, spacing) = (self.tile.shape.lanes[operand.axis], self.tile.shape.spacing(operand));
            let starts_run = |offset: u32| offset.is_multiple_of(lanes.run) && spacing == operand.bytes();
            let run = |offset| if starts_run(offset) { lanes.run * spacing } else { 0 };
            lanes.offsets().map(|offset| code.read(cell.plus(offset * spacing), operand.ty, run(offset))).collect()
        };
        self.tile.plan.operands.iter().zip(cells).map(read).collect()
    }

    fn trip(&self, code: &mut Builder, operands: &[Vec<Value>], so_far: &[Value]) -> Vec<Value> {
        let plan = self.tile.plan;
        let step = |(lane, accumulators): (usize, &[Value])| {
            let (mut renaming, place) = (self.invariants[lane].clone(), self.tile.lane_place(lane));
            renaming.extend(
                plan.operands.iter().zip(operands).map(|(each, values)| (each.value, values[place[each.axis]])),
            );
            plan.recurrence.emit(code, renaming, accumulators)
        };
        so_far.chunks(plan.recurrence.params.len()).enumerate().flat_map(step).collect()
    }

    fn whole(&self, code: &mut Builder, buffer: Value, so_far: &[Value]) -> Vec<Value> {
        let Tile { plan, shape, .. } = self.tile;
        if shape.cards.have_tensor_cores() {
            return self.on_tensor_cores(code, buffer, so_far.to_vec());
        }
        let cells = self.cells(code, buffer, self.tile.corner);
        (0..shape.depth).fold(so_far.to_vec(), |so_far, unit| {
            let cells = cells.iter().zip(&plan.operands).map(|(cell, operand)| cell.plus(unit * shape.pitch(operand)));
            let operands = self.read(code, cells);
            self.trip(code, &operands, &so_far)
        })
    }

    fn masked_trip(
        &self,
        code: &mut Builder,
        ahead: &mut Ahead,
        buffer: Value,
        [trip, position]: [Value; 2],
        so_far: &[Value],
    ) -> Vec<Value> {
        let Tile { plan, shape, .. } = self.tile;
        let ((unit, byte), cells) = (code.split(trip, shape.packing), self.cells(code, buffer, self.tile.corner));
        let cells: Vec<Cell> = cells
            .into_iter()
            .zip(&plan.operands)
            .map(|(cell, each)| code.further(cell, unit, shape.pitch(each)))
            .collect();
        let mut operands = self.read(code, cells.into_iter());
        for word in operands.iter_mut().flatten().filter(|_| shape.packing > 1) {
            let bits = code.with(BinaryOp::Mul, byte, u32::BITS / shape.packing);
            let lowered = code.binary(BinaryOp::Shr, *word, bits);
            let narrowing = if plan.halves.is_some() { UnaryOp::ToShort } else { UnaryOp::ToByte };
            *word = code.value(Op::Unary(narrowing), &[lowered], Type::I32);
        }
        let stepped = self.trip(code, &operands, so_far);
        if plan.range_axes() == NEITHER {
            return stepped;
        }
        let is_own = |lane| {
            let [start, trips] = self.tile.lane_range(code, ahead, lane);
            let made = code.sub(position, start);
            code.compare(Condition::Below, made, trips)
        };
        let are_own: Vec<Value> = self.tile.lanes().map(is_own).collect();
        let pairs = stepped.iter().zip(so_far).enumerate();
        pairs
            .map(|(place, (&new, &old))| code.select(are_own[place / plan.recurrence.params.len()], new, old))
            .collect()
    }

    /// The rows are `mma`'s M and the columns its N, with the fragments that PTX gives for `m16n8k8`, `k16` and `k32`.
    fn on_tensor_cores(&self, code: &mut Builder, buffer: Value, mut sums: Vec<Value>) -> Vec<Value> {
        let Tile { plan, shape, .. } = self.tile;
        let [columns, rows] = shape.lanes.map(|lanes| lanes.count as usize);
        for unit in (0..shape.depth).step_by(MMA_DEPTH as usize) {
            let [b, a] = [0, 1].map(|axis| self.fragments(code, buffer, axis, unit));
            for (row, column) in
                (0..rows).step_by(2).flat_map(|row| (0..columns).step_by(2).map(move |column| (row, column)))
            {
                let lanes = [0, 1, columns, columns + 1].map(|lane| row * columns + column + lane);
                let factors = [a[row][0], a[row + 1][0], a[row][1], a[row + 1][1], b[column / 2][0], b[column / 2][1]];
                let args = [&factors[..], &lanes.map(|lane| sums[lane])].concat();
                let op = plan.halves.map_or(Machine::MatrixMulAdd, Machine::HalfMatrixMulAdd);
                let results = code.emit(Op::Machine(op), &args, &[code.type_of(sums[0]); 4]);
                lanes.into_iter().zip(results).for_each(|(lane, sum)| sums[lane] = sum);
            }
        }
        sums
    }

    /// For each eight of the warp's columns or rows, the two halves of the depth that begins at a unit.
    fn fragments(&self, code: &mut Builder, buffer: Value, axis: usize, unit: u32) -> Vec<[Value; 2]> {
        let Tile { plan, shape, .. } = self.tile;
        let number = plan.operands.iter().position(|each| each.axis == axis).expect("it has one");
        let (operand, lanes) = (&plan.operands[number], shape.lanes[axis]);
        let (pitch, eights) = (shape.pitch(operand), 0..lanes.count / lanes.run);
        let (corner, [group, member]) = shape.emit_fragment(code, self.tile.thread);
        let at = |cell: Cell, eight: u32| cell.plus(unit * pitch + eight * lanes.span * shape.spacing(operand));
        if !shape.lies_along_trips() {
            // Packed units may be summed in any order, and this one keeps the threads off each other's banks.
            let (apart, second) = if shape.packing > 1 { (2, 1) } else { (1, MMA_DEPTH / 2) };
            let place = corner.map(|start| code.add(start, group));
            let cell = self.cells(code, buffer, place)[number];
            let cell = code.further(cell, member, apart * pitch);
            let halves = |eight| [0, second].map(|half| code.read(at(cell, eight).plus(half * pitch), operand.ty, 0));
            return eights.map(halves).collect();
        }
        // The four matrices come in the order in which `mma` wants its registers.
        let (_, lane) = code.split(self.tile.thread, WARP_SIZE);
        let (matrix, line) = code.split(lane, lanes.span);
        let mut parts = <[Value; 2]>::from(code.split(matrix, 2));
        parts.rotate_left(axis);
        let ([eight, half], span) = (parts, code.i32(lanes.span as i32));
        let line = code.mul_add(eight, span, line);
        let place = corner.map(|start| code.add(start, line));
        let cell = self.cells(code, buffer, place)[number];
        let cell = code.further(cell, half, WIDEST_ACCESS);
        let load = |eight| {
            let offset = code.with(BinaryOp::Add, cell.offset, at(cell, eight).constant);
            let words = code.emit(Op::Machine(Machine::LoadMatrices), &[cell.base, offset], &[Type::I32; 4]);
            if axis == 0 { [[0, 1], [2, 3]] } else { [[0, 2], [1, 3]] }.map(|pair| pair.map(|word| words[word]))
        };
        eights.step_by(2).flat_map(load).collect()
    }
}
