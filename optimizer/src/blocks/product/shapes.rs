//! The tiles that are offered for a product, and which of a tile's indices each thread owns.

use super::plan::{Operand, Plan};
use crate::support::emit::{Emit, bytes_of};
use crate::tuning::blocks::{self as tuning, PRODUCT_THREADS};
use kernel_image::Cards;
use kernel_image::target::{BANK_BYTES, WARP_SIZE, WIDEST_ACCESS};
use ssa::{BinaryOp, Builder, Op, Storage, Type, Value};

/// Without tensor cores, the threads form a square.
const SIDE: u32 = PRODUCT_THREADS.isqrt();
/// With them the warps form a rectangle, and each has the threads that PTX's `mma` prescribes.
const WARPS: [u32; 2] = [4, 2];
const IN_WARP: [u32; 2] = [4, 8];
/// How many units of depth one `mma` takes.
pub const MMA_DEPTH: u32 = 8;
/// The block's bounds on positions come before the panels.
pub const BOUNDS_BYTES: u32 = BANK_BYTES;

#[derive(Clone)]
pub struct Shape {
    /// The columns and the rows of a thread.
    pub lanes: [Lanes; 2],
    /// How many *units* are staged at once.
    pub depth: u32,
    /// How many trips make a unit. Four bytes or two halves are packed into a word for the tensor cores.
    pub packing: u32,
    /// Whether asynchronous copies fill the buffers.
    pub copies: bool,
    pub buffers: u32,
    pub cards: Cards,
    pub registers: u32,
    pub cost: u32,
}

/// They come in runs of neighbours, which are `span` apart.
#[derive(Clone, Copy)]
pub struct Lanes {
    pub count: u32,
    pub run: u32,
    pub span: u32,
    /// How many threads interleave theirs.
    pub threads: u32,
}

impl Lanes {
    pub fn offsets(self) -> impl Iterator<Item = u32> + Clone {
        (0..self.count).map(move |lane| lane / self.run * self.span + lane % self.run)
    }
}

/// The fastest on a large launch first.
pub fn for_plan(plan: &Plan) -> Vec<Shape> {
    let plain = tuning::PRODUCT_LANES.iter().filter_map(|&counts| Shape::plain(plan, counts));
    let mut plain: Vec<Shape> = plain.collect();
    // The largest, and the smallest two for launches of modest size.
    plain.drain(1.min(plain.len())..plain.len().saturating_sub(2).max(1).min(plain.len()));
    let tensors = Shape::on_tensor_cores(plan);
    let copying = plain.first().filter(|_| tensors.is_none()).and_then(|largest| largest.with_copies(plan));
    tensors.into_iter().chain(copying).chain(plain).collect()
}

impl Shape {
    fn plain(plan: &Plan, counts: [u32; 2]) -> Option<Shape> {
        let (area, size) = (counts[0] * counts[1], plan.recurrence.insts.len() as u32);
        let sum = |of: &dyn Fn(&Operand) -> u32| plan.operands.iter().map(of).sum::<u32>();
        let widest = plan.operands.iter().map(Operand::bytes).max()?;
        let lanes = counts.map(|count| {
            let run = count.min(WIDEST_ACCESS / widest);
            Lanes { count, run, span: SIDE * run, threads: SIDE }
        });
        let kept = area * plan.accumulator_types().map(bytes_of).sum::<u32>() / 4
            + sum(&|each| counts[each.axis] * each.bytes() / 4);
        let fetched_words =
            |depth| sum(&|each| counts[each.axis] * depth / SIDE * each.loads.len().max(1) as u32 * each.bytes() / 4);
        let reads = sum(&|each| counts[each.axis] / lanes[each.axis].run);
        let cost = tuning::product_cost(area * size, reads, fetched_words(SIDE));
        let least_depth = SIDE / counts[0].min(counts[1]);
        let depths = tuning::PRODUCT_DEPTHS.into_iter().filter(|&depth| depth >= least_depth);
        let shapes = depths.map(|depth| Shape {
            lanes,
            depth,
            packing: 1,
            copies: false,
            buffers: 2,
            cards: Cards::All,
            registers: tuning::PRODUCT_REGISTERS,
            cost,
        });
        shapes.into_iter().find(|shape| {
            tuning::product_fits(kept, fetched_words(shape.depth), shape.depth * area * size, shape.shared_bytes(plan))
        })
    }

    /// If each operand is an element that fills its registers. With no loads to keep there, a chunk can be deeper.
    fn with_copies(&self, plan: &Plan) -> Option<Shape> {
        let are_bare =
            plan.operands.iter().all(|each| each.element().is_some_and(|storage| storage.bytes() == each.bytes()));
        let depth = self.depth.max(tuning::COPIED_DEPTH);
        let shape = Shape { copies: true, depth, cards: Cards::WithCopies, ..self.clone() };
        let size = depth * self.lanes[0].count * self.lanes[1].count * plan.recurrence.insts.len() as u32;
        (are_bare && tuning::copying_product_fits(size, shape.shared_bytes(plan))).then_some(shape)
    }

    /// For a sum of products that they give exactly.
    fn on_tensor_cores(plan: &Plan) -> Option<Shape> {
        Shape::fused_sum(plan).and_then(|may_fuse| {
            let is_byte = |each: &Operand| each.element() == Some(Storage::I8);
            match plan.operands[0].ty {
                Type::F64 if may_fuse => Some(Shape::of_tensors(plan, Cards::WithDoubleTensors, 1)),
                Type::I32 if plan.operands.iter().all(is_byte) => {
                    Some(Shape::of_tensors(plan, Cards::WithByteTensors, 4))
                }
                _ => None,
            }
        })
    }

    /// The tensor cores round a sum of halves' products in their own way, so that needs fast math. Gives their plan too.
    pub fn of_halves<'a>(plan: &Plan<'a>) -> Option<(Plan<'a>, Vec<Shape>)> {
        let is_free = plan.recurrence.insts.iter().all(|inst| plan.source.module.may_approximate(&inst.position));
        let bare = Shape::fused_sum(plan).filter(|_| is_free).and_then(|_| plan.with_bare_halves())?;
        let shape = Shape::of_tensors(&bare, Cards::WithByteTensors, 2);
        let deeper = shape.copies.then(|| Shape { depth: tuning::DEEPER_HALVES, ..shape.clone() });
        Some((bare, deeper.into_iter().chain([shape]).collect()))
    }

    /// If the recurrence only sums the products of two operands, whether each step may be rounded once.
    fn fused_sum(plan: &Plan) -> Option<bool> {
        let ([first, second], &[sum], &[next]) =
            (&plan.operands[..], &plan.recurrence.params[..], &plan.recurrence.nexts[..])
        else {
            return None;
        };
        let are = |values: &[Value], one, other| values == [one, other] || values == [other, one];
        match &plan.recurrence.insts[..] {
            [fma] if fma.op == Op::Fma && are(&fma.args[..2], first.value, second.value) && fma.args[2] == sum => {
                (fma.results[0] == next).then_some(true)
            }
            [mul, add]
                if (&mul.op, &add.op) == (&Op::Binary(BinaryOp::Mul), &Op::Binary(BinaryOp::Add))
                    && are(&mul.args, first.value, second.value)
                    && are(&add.args, mul.results[0], sum)
                    && add.results[0] == next =>
            {
                Some([mul, add].iter().all(|inst| plan.source.module.may_approximate(&inst.position)))
            }
            _ => None,
        }
    }

    fn of_tensors(plan: &Plan, cards: Cards, packing: u32) -> Shape {
        let lanes =
            [0, 1].map(|axis| Lanes { count: 8, run: [2, 1][axis], span: 8, threads: WARPS[axis] * IN_WARP[axis] });
        let are_words = plan.operands.iter().all(Operand::lies_along_trips);
        let (depth, registers, cost) = tuning::tensor_product(packing, are_words);
        let is_packed = |each: &Operand| each.loads[0].stride.constant() == Some(1);
        // Doubles are faster through registers, of which they have enough.
        let copies = packing > 1 && plan.operands.iter().all(is_packed);
        let buffers = if copies { tuning::PACKED_BUFFERS } else { 2 };
        Shape { lanes, depth, packing, copies, buffers, cards, registers, cost }
    }

    pub fn tile(&self) -> [u32; 2] {
        self.lanes.map(|lanes| lanes.count * lanes.threads)
    }

    pub fn chunk_trips(&self) -> u32 {
        self.depth * self.packing
    }

    /// The thread's first column and row in the tile.
    pub fn emit_corner(&self, code: &mut Builder, thread: Value) -> [Value; 2] {
        let square = |code: &mut Builder, number, width| <[Value; 2]>::from(code.split(number, width));
        if !self.cards.have_tensor_cores() {
            let [row, column] = square(code, thread, SIDE);
            return [(column, 0), (row, 1)].map(|(place, axis)| code.with(BinaryOp::Mul, place, self.lanes[axis].run));
        }
        let ([warp_column, warp_row], [group, member]) = self.emit_fragment(code, thread);
        let pair = code.with(BinaryOp::Mul, member, self.lanes[0].run);
        [code.add(warp_column, pair), code.add(warp_row, group)]
    }

    /// For the tensor cores: the warp's first column and row, then PTX's `groupID` and `threadID_in_group`.
    pub fn emit_fragment(&self, code: &mut Builder, thread: Value) -> ([Value; 2], [Value; 2]) {
        let (warp, lane) = code.split(thread, WARP_SIZE);
        let (row, column) = code.split(warp, WARPS[0]);
        let corner = [(column, 0), (row, 1)]
            .map(|(place, axis)| code.with(BinaryOp::Mul, place, self.tile()[axis] / WARPS[axis]));
        (corner, code.split(lane, IN_WARP[0]).into())
    }

    /// Whether a panel keeps the units of each column or row together, as they lie in memory.
    pub fn lies_along_trips(&self) -> bool {
        self.copies && self.packing > 1
    }

    /// The bytes from one column or row of an operand's panel to the next.
    pub fn spacing(&self, operand: &Operand) -> u32 {
        if self.lies_along_trips() { self.depth * operand.bytes() + WIDEST_ACCESS } else { operand.bytes() }
    }

    /// The bytes from one unit of an operand's panel to the next. The padding keeps threads off each other's banks.
    pub fn pitch(&self, operand: &Operand) -> u32 {
        let padding = if self.cards == Cards::WithDoubleTensors { BANK_BYTES / IN_WARP[0] } else { WIDEST_ACCESS };
        if self.lies_along_trips() { operand.bytes() } else { self.tile()[operand.axis] * operand.bytes() + padding }
    }

    pub fn panel_bytes(&self, operand: &Operand) -> u32 {
        (self.depth * self.pitch(operand)).max(self.tile()[operand.axis] * self.spacing(operand))
    }

    /// Of one panel for each operand.
    pub fn buffer_bytes(&self, plan: &Plan) -> u32 {
        plan.operands.iter().map(|operand| self.panel_bytes(operand)).sum()
    }

    /// The results from one row of the tile to the next, with padding as for a panel.
    pub fn results_pitch(&self) -> u32 {
        self.tile()[0] + if self.cards.have_tensor_cores() { 2 * IN_WARP[0] } else { 0 }
    }

    /// The results take the place of the buffers.
    pub fn shared_bytes(&self, plan: &Plan) -> u32 {
        let results = self.results_pitch() * self.tile()[1] * plan.accumulator_types().map(bytes_of).sum::<u32>();
        results.max(BOUNDS_BYTES + self.buffers * self.buffer_bytes(plan))
    }
}
