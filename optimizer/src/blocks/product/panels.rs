//! Stages the operands. A *panel* holds one of them for all of a tile's columns or rows, and for a *chunk* of trips.

use super::ahead::{Ahead, length_or_zero};
use super::chunks::Range;
use super::plan::{Load, Operand};
use super::shapes::{BOUNDS_BYTES, Lanes};
use super::tile::Tile;
use crate::support::emit::{Cell, Emit, Renaming, renamed};
use crate::tuning::blocks::PRODUCT_THREADS;
use kernel_image::abi::ARRAY_DATA;
use kernel_image::target::{SECTOR_BYTES, WIDEST_ACCESS};
use ssa::{Access, BinaryOp, Builder, Condition, Machine, Op, Place, Storage, Type, Value};

const WORD_BYTES: u32 = 4;

pub struct Panels<'a> {
    tile: &'a Tile<'a>,
    /// The lowest position that is fetched.
    start: Value,
    shares: Vec<Share<'a>>,
    /// Whether all of this thread's loads are.
    pub are_within_bounds: Value,
}

/// What a thread fetches of an operand: some units of each chunk, for one column or row.
struct Share<'a> {
    operand: &'a Operand,
    /// From the first.
    units: Lanes,
    packing: u32,
    /// Of the first unit, in the first buffer.
    cell: Cell,
    /// The operand's invariants, and its inductions at the first unit of the first chunk.
    renaming: Renaming,
    /// One for each load.
    streams: Vec<Stream<'a>>,
    /// Whether one wide access can load each run of units, if it ever may.
    is_aligned: Option<Value>,
}

struct Stream<'a> {
    load: &'a Load,
    access: Access,
    storage: Storage,
    array: Value,
    /// At the first unit of the first chunk.
    index: Value,
    stride: Value,
}

impl<'a> Panels<'a> {
    pub fn new(code: &mut Builder, tile: &'a Tile, ahead: &mut Ahead, range: &Range) -> Panels<'a> {
        let last = range.last_chunk(code, tile.shape);
        let start = code.binary(BinaryOp::Min, range.any[0], last);
        let (travel, mut tests) = (code.sub(last, start), Vec::new());
        let parts = |number| (0..Share::parts(tile, number)).map(move |part| (number, part));
        let share = |(number, part)| {
            let mut share = Share::new(code, tile, ahead, number, part, start);
            let reach = code.with(BinaryOp::Add, travel, share.trips().last().unwrap_or(0));
            tests.extend(share.streams.iter().map(|stream| stream.stays_within_bounds(code, reach)));
            share.is_aligned = share.test_alignment(code, travel);
            share
        };
        let shares = (0..tile.plan.operands.len()).flat_map(parts).map(share).collect();
        Panels { tile, start, shares, are_within_bounds: code.all(tests) }
    }

    /// Where an operand's panel begins in the first buffer.
    pub fn cell(code: &mut Builder, tile: &Tile, operand: usize) -> Cell {
        let before = tile.plan.operands[..operand].iter().map(|each| tile.shape.panel_bytes(each));
        code.shared_memory().plus(BOUNDS_BYTES + before.sum::<u32>())
    }

    /// Starts the loads for the chunk at a position. Gives those of each operand, unit by unit.
    pub fn fetch(&self, code: &mut Builder, position: Value) -> Vec<Value> {
        let travel = code.sub(position, self.start);
        self.shares.iter().flat_map(|share| share.fetch(code, travel)).collect()
    }

    /// Starts to copy the chunk at a position into the buffer that begins so many bytes after the first.
    pub fn copy(&self, code: &mut Builder, position: Value, buffer: Value) {
        let travel = code.sub(position, self.start);
        let copy_all = |code: &mut Builder, is_aligned| {
            self.shares.iter().for_each(|share| share.copy(code, self.tile, travel, buffer, is_aligned));
            Vec::new()
        };
        let tests: Vec<Value> = self.shares.iter().filter_map(|share| share.is_aligned).collect();
        let is_aligned = code.all(tests);
        code.either(is_aligned, |code| copy_all(code, true), |code| copy_all(code, false));
    }

    /// Fills the buffer that begins so many bytes after the first.
    pub fn fill(&self, code: &mut Builder, position: Value, mut fetched: &[Value], buffer: Value) {
        let travel = code.sub(position, self.start);
        for share in &self.shares {
            let cell = code.further(share.cell, buffer, 1);
            let loads = if share.is_aligned.is_some() { 1 } else { share.streams.len() * share.packing as usize };
            for unit in share.units.offsets() {
                let (loaded, trips) = (
                    fetched.split_off(..loads).expect("each unit was fetched"),
                    code.with(BinaryOp::Add, travel, unit),
                );
                let value =
                    if share.packing > 1 { pack(code, loaded) } else { share.compute(code, self.tile, trips, loaded) };
                code.write(cell.plus(unit * self.tile.shape.pitch(share.operand)), value, 0);
            }
        }
    }
}

impl<'a> Share<'a> {
    /// How many shares of an operand each thread has. Copies need no registers, so more threads can share a column or
    /// a row, and take whole sectors of memory together.
    fn parts(tile: &Tile, number: usize) -> u32 {
        let (operand, shape) = (&tile.plan.operands[number], tile.shape);
        let threads =
            if shape.packing > 1 { shape.depth * WORD_BYTES / WIDEST_ACCESS } else { SECTOR_BYTES / operand.bytes() };
        let parts = threads.min(shape.depth) * shape.tile()[operand.axis] / PRODUCT_THREADS;
        if shape.copies && operand.lies_along_trips() { parts.max(1) } else { 1 }
    }

    /// Neighbouring threads take neighbouring elements, be those of one index or of one trip.
    fn new(code: &mut Builder, tile: &'a Tile, ahead: &mut Ahead, number: usize, part: u32, start: Value) -> Share<'a> {
        let (operand, shape) = (&tile.plan.operands[number], tile.shape);
        let width = shape.tile()[operand.axis] / Share::parts(tile, number);
        let (threads, count) = (PRODUCT_THREADS / width, width * shape.depth / PRODUCT_THREADS);
        let ((place, member), run) = if operand.lies_along_trips() {
            // A copy cannot spread its bytes over a panel's units.
            let widest = if shape.copies && !shape.lies_along_trips() { 1 } else { WIDEST_ACCESS / operand.bytes() };
            (code.split(tile.thread, threads), count.min(widest))
        } else {
            let (member, place) = code.split(tile.thread, width);
            ((place, member), 1)
        };
        let place = code.with(BinaryOp::Add, place, part * width);
        let mut spot = tile.origin;
        spot[operand.axis] = code.add(spot[operand.axis], place);
        let (index, unit) = (tile.index(code, spot), code.with(BinaryOp::Mul, member, run));
        let trip = code.with(BinaryOp::Mul, unit, shape.packing);
        let position = code.add(start, trip);
        let renaming = at_position(code, tile, ahead, operand, index, position);
        let stream = |load: &'a Load| {
            let Op::Get(Place::Element(storage), access) = load.inst.op else { unreachable!("it loads an element") };
            let index = tile.plan.source.polynomials.get(load.inst.args[1]).emit(code, &renaming);
            Stream {
                load,
                access,
                storage,
                array: renaming[&load.inst.args[0]],
                index,
                stride: load.stride.emit(code, &renaming),
            }
        };
        let (streams, panel) = (operand.loads.iter().map(stream).collect(), Panels::cell(code, tile, number));
        let row = code.further(panel, unit, shape.pitch(operand));
        let (cell, units) =
            (code.further(row, place, shape.spacing(operand)), Lanes { count, run, span: threads * run, threads });
        Share { operand, units, packing: shape.packing, cell, renaming, streams, is_aligned: None }
    }

    /// Of a chunk, from the first.
    fn trips(&self) -> impl Iterator<Item = u32> {
        self.units.offsets().flat_map(|unit| unit * self.packing..(unit + 1) * self.packing)
    }

    fn run_trips(&self) -> u32 {
        self.units.run * self.packing
    }

    /// Every chunk but the last lies a whole number of runs after the first, and the last lies `travel` trips on.
    fn test_alignment(&self, code: &mut Builder, travel: Value) -> Option<Value> {
        let [stream] = &self.streams[..] else { return None };
        let bytes = stream.storage.bytes();
        if stream.load.stride.constant() != Some(1)
            || self.units.run == 1
            || bytes * self.packing != self.operand.bytes()
        {
            return None;
        }
        let address = code.value(Op::Bitcast, &[stream.array], Type::I64);
        let (low, size) = (code.value(Op::Convert, &[address], Type::I32), code.i32(bytes as i32));
        let elements = code.with(BinaryOp::Add, low, ARRAY_DATA);
        let (first, later) = (code.mul_add(stream.index, size, elements), code.binary(BinaryOp::Mul, travel, size));
        let both = code.binary(BinaryOp::Or, first, later);
        let odd = code.with(BinaryOp::And, both, self.run_trips() * bytes - 1);
        Some(code.compare_zero(Condition::Eq, odd))
    }

    fn fetch(&self, code: &mut Builder, travel: Value) -> Vec<Value> {
        let indices: Vec<Value> =
            self.streams.iter().map(|stream| code.mul_add(stream.stride, travel, stream.index)).collect();
        let load_trip = |code: &mut Builder, trip: u32| -> Vec<Value> {
            self.streams.iter().zip(&indices).map(|(stream, &index)| stream.load(code, index, trip)).collect()
        };
        let Some(is_aligned) = self.is_aligned else {
            return self.trips().flat_map(|trip| load_trip(code, trip)).collect();
        };
        code.either(
            is_aligned,
            |code| self.fetch_runs(code, indices[0]),
            |code| {
                let loaded: Vec<Value> = self.trips().flat_map(|trip| load_trip(code, trip)).collect();
                loaded.chunks(self.packing as usize).map(|unit| pack(code, unit)).collect()
            },
        )
    }

    /// Packed units that are not aligned pass through registers after all.
    fn copy(&self, code: &mut Builder, tile: &Tile, travel: Value, buffer: Value, is_aligned: bool) {
        let (stream, cell) = (&self.streams[0], code.further(self.cell, buffer, 1));
        let index = code.mul_add(stream.stride, travel, stream.index);
        for unit in self.units.offsets() {
            let (cell, trip) = (cell.plus(unit * tile.shape.pitch(self.operand)), unit * self.packing);
            if self.packing > 1 && !is_aligned {
                let bytes: Vec<Value> =
                    (trip..trip + self.packing).map(|trip| stream.load(code, index, trip)).collect();
                let word = pack(code, &bytes);
                code.write(cell, word, 0);
            } else if unit.is_multiple_of(self.units.run) {
                let element = stream.element(code, index, trip);
                let distance = code.with(BinaryOp::Mul, element, stream.storage.bytes());
                let [to, from] =
                    [(cell.offset, cell.constant), (distance, ARRAY_DATA)].map(|(a, b)| code.with(BinaryOp::Add, a, b));
                let copy = Machine::CopyToShared((self.units.run * self.operand.bytes()) as u8);
                code.effect(Op::Machine(copy), &[cell.base, to, stream.array, from]);
            }
        }
    }

    /// It loads 64 bits at a time, as another type than the units'. LLVM would otherwise merge these loads with those of
    /// the unaligned side, and forget their alignment.
    fn fetch_runs(&self, code: &mut Builder, index: Value) -> Vec<Value> {
        let (stream, bytes) = (&self.streams[0], self.operand.bytes());
        let first = code.value(Op::ZeroExtend, &[index], Type::I64);
        let start = code.with(BinaryOp::Mul, first, stream.storage.bytes());
        let load = |code: &mut Builder, distance: u32, storage: Storage| {
            let run = self.units.run * bytes;
            let access =
                Access { run_bytes: if distance.is_multiple_of(run) { run as u8 } else { 0 }, ..stream.access };
            let offset = code.with(BinaryOp::Add, start, ARRAY_DATA + distance);
            code.value(Op::Get(Place::Raw(storage), access), &[stream.array, offset], storage.value_type())
        };
        let (half, mut units) = (code.i32(32), Vec::new());
        for distance in
            self.units.offsets().map(|unit| unit * bytes).filter(|distance| distance.is_multiple_of(2 * WORD_BYTES))
        {
            if bytes == WORD_BYTES {
                let both = load(code, distance, Storage::I64);
                let halves = [both, code.binary(BinaryOp::UnsignedShr, both, half)];
                units.extend(halves.map(|each| code.value(Op::Convert, &[each], Type::I32)));
            } else {
                let bits = load(code, distance, Storage::Ref);
                units.push(code.value(Op::Bitcast, &[bits], Type::I64));
            }
        }
        let ty = stream.storage.value_type();
        units.into_iter().map(|bits| if ty.is_float() { code.value(Op::Bitcast, &[bits], ty) } else { bits }).collect()
    }

    /// The operand so many trips after the first unit of the first chunk, from its loads.
    fn compute(&self, code: &mut Builder, tile: &Tile, trips: Value, loaded: &[Value]) -> Value {
        let mut renaming = self.renaming.clone();
        for (induction, step) in tile.plan.counted.inductions() {
            if let Some(&first) = self.renaming.get(&induction.param) {
                renaming.insert(induction.param, code.mul_add(renamed(&self.renaming, step), trips, first));
            }
        }
        renaming.extend(self.operand.loads.iter().map(|load| load.inst.results[0]).zip(loaded.iter().copied()));
        self.operand.insts.iter().for_each(|inst| code.copy(inst, &mut renaming));
        renaming[&self.operand.value]
    }
}

impl Stream<'_> {
    /// For so many more trips.
    fn stays_within_bounds(&self, code: &mut Builder, trips: Value) -> Value {
        let narrow = [self.index, self.stride, trips, length_or_zero(code, self.array, self.access)];
        let [first, stride, trips, length] = narrow.map(|value| code.widen(value));
        let last = code.mul_add(stride, trips, first);
        let tests = [first, last].map(|end| code.compare(Condition::Below, end, length));
        code.all(tests)
    }

    /// The index of so many trips later. In 64 bits, the distance is the same for all threads.
    fn element(&self, code: &mut Builder, index: Value, trips: u32) -> Value {
        let (index, stride) = (code.value(Op::ZeroExtend, &[index], Type::I64), code.widen(self.stride));
        let trips = code.i64(trips.into());
        code.mul_add(stride, trips, index)
    }

    fn load(&self, code: &mut Builder, index: Value, trips: u32) -> Value {
        let index = self.element(code, index, trips);
        code.position = self.load.inst.position.clone();
        code.value(self.load.inst.op.clone(), &[self.array, index], self.storage.value_type())
    }
}

/// What an operand of an index takes on the trip at a position.
fn at_position(
    code: &mut Builder,
    tile: &Tile,
    ahead: &mut Ahead,
    operand: &Operand,
    index: [Value; 2],
    position: Value,
) -> Renaming {
    let (plan, source) = (tile.plan, tile.plan.source);
    let in_loads = operand.loads.iter().flat_map(|load| {
        let index = source.polynomials.get(load.inst.args[1]);
        index.factors().chain(load.stride.factors()).chain([load.inst.args[0]]).collect::<Vec<_>>()
    });
    let mut renaming = Renaming::default();
    for value in operand.insts.iter().flat_map(|inst| inst.args.iter().copied()).chain(in_loads).chain([operand.value])
    {
        if plan.counted.is_invariant(source, value) {
            renaming.insert(value, ahead.value(code, value, index));
        } else if let Some((induction, step)) = plan.counted.inductions().find(|(each, _)| each.param == value) {
            let [first, own_step] = [induction.first, step].map(|value| ahead.value(code, value, index));
            let lead = plan.lead.map(|lead| ahead.value(code, lead.first, index));
            let begun = tile.position_of(code, lead);
            let trips = code.sub(position, begun);
            let is_lead = plan.lead.is_some_and(|lead| lead.param == value);
            let there =
                if is_lead { tile.position_of(code, Some(position)) } else { code.mul_add(own_step, trips, first) };
            renaming.extend([(step, own_step), (value, there)]);
        }
    }
    renaming
}

/// Four bytes or two halves as a word, the first lowest. A word stays as it is.
fn pack(code: &mut Builder, bytes: &[Value]) -> Value {
    let (&last, others) = bytes.split_last().expect("a slot has a load");
    let bits = u32::BITS / bytes.len() as u32;
    others.iter().rev().fold(last, |upper, &byte| {
        let (upper, lower) = (code.with(BinaryOp::Shl, upper, bits), code.with(BinaryOp::And, byte, (1 << bits) - 1));
        code.binary(BinaryOp::Or, upper, lower)
    })
}
