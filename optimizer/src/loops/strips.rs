//! Strip mining: makes a counted loop pause every so many trips, at no cost to the trips between.
//!
//! The loop keeps its one exit test, but against the end of the current *strip*, so LLVM unrolls and vectorises it as
//! before. Where that test fails and the original one holds, a cold block begins the next strip.

use super::nest::{ExitTest, Nest};
use crate::support::definitions::Definitions;
use crate::support::edit;
use crate::support::effects::Effect;
use ssa::analysis::Loop;
use ssa::{BinaryOp, Block, Builder, Condition, Constant, Edge, Function, Inst, Op, Terminator, Type, Value};

/// A test at the bottom of a loop may have so many instructions after it, which the next strip needs a copy of.
const LARGEST_LATCH: usize = 8;

/// Takes headers of innermost loops, each with its trips in a strip. Gives for each the block that runs between its
/// strips, or nothing if it has no form that can be cut.
pub fn strip_mine(function: &mut Function, wanted: &[(Block, u32)]) -> Vec<Option<Block>> {
    if wanted.is_empty() {
        return Vec::new();
    }
    let nest = Nest::normalize(function);
    let definitions = nest.definitions(function);
    let plan = |&(header, trips): &(Block, u32)| {
        let id = nest.loops.innermost(header)?;
        let mut tests = nest.exit_tests(function, id, &definitions).into_iter();
        tests.find_map(|test| Strips::plan(function, &nest, &definitions, id, test, trips))
    };
    let plans: Vec<_> = wanted.iter().map(plan).collect();
    plans.into_iter().map(|plan| Some(plan?.cut(function))).collect()
}

struct Strips {
    preheader: Block,
    header: Block,
    latch: Block,
    /// Whether the next strip can begin by running the header again.
    repeats: bool,
    test: ExitTest,
    stays_if_true: bool,
    /// The place among the header's parameters of the counter, and what the test adds to it.
    counter: usize,
    offset: i64,
    /// How far the counter moves in a strip, with its sign.
    span: i64,
    /// The places of the header's parameters that count the trips from 0, and the loop's blocks.
    trip_counters: Vec<usize>,
    blocks: Vec<Block>,
}

impl Strips {
    fn plan(
        function: &Function,
        nest: &Nest,
        definitions: &Definitions,
        id: Loop,
        test: ExitTest,
        trips: u32,
    ) -> Option<Strips> {
        let (header, latch) = (nest.loops[id].header, nest.latch(id));
        let (counter, offset) = definitions.split_offset(test.left);
        let place = function.blocks[header].params.iter().position(|&param| param == counter)?;
        let (stepped, step) = definitions.split_offset(nest.recurrence(function, counter, definitions)?.2);
        let heads_for_limit = match test.condition {
            Condition::Lt | Condition::Le => step > 0,
            Condition::Gt | Condition::Ge => step < 0,
            Condition::Ne => step.abs() == 1,
            _ => false,
        };
        let Terminator::Branch { then, otherwise, .. } = &function.blocks[test.block].terminator else { return None };
        let stays_if_true = nest.loops.contains(id, then.target);
        let stay = if stays_if_true { then } else { otherwise };
        let is_repeatable = |op| matches!(Effect::of(op), Effect::None | Effect::Read | Effect::Check);
        let repeats = test.block == header && function.blocks[header].insts.iter().all(|inst| is_repeatable(&inst.op));
        let is_at_bottom = stay.target == latch && edit::block_size(&function.blocks[latch]) <= LARGEST_LATCH;
        let span = i32::try_from(step.checked_mul(trips.into())?).ok()?.into();
        let counts_trips = |&place: &usize| {
            let param = function.blocks[header].params[place];
            nest.recurrence(function, param, definitions).is_some_and(|(_, first, next)| {
                definitions.integer(first) == Some(0) && definitions.split_offset(next) == (param, 1)
            })
        };
        // With an `I32` to end the loop, none of them wraps.
        let places = (0..function.blocks[header].params.len()).filter(|_| function.values[counter] == Type::I32);
        (stepped == counter
            && heads_for_limit
            && nest.is_outside(id, test.right, definitions)
            && (repeats || is_at_bottom))
            .then_some(Strips {
                preheader: nest.preheader(id),
                header,
                latch,
                repeats,
                test,
                stays_if_true,
                counter: place,
                offset,
                span,
                trip_counters: places.filter(counts_trips).collect(),
                blocks: nest.loops[id].blocks.to_vec(),
            })
    }

    fn cut(&self, function: &mut Function) -> Block {
        let ExitTest { block, condition, left, right: limit } = self.test;
        let params = function.blocks[self.header].params.clone();
        let types: Vec<Type> = params.iter().chain([&limit]).map(|&value| function.values[value]).collect();
        let strip = function.add_block(&types);
        function.blocks[strip].cold = function.blocks[self.header].cold;
        let mut passed = function.blocks[strip].params.clone();
        let end = passed.pop().expect("the end was added last");
        Builder::at_end_of(function, strip).jump(self.header, &passed);

        let mut builder = Builder::at_end_of(function, self.preheader);
        let first = builder.function.blocks[self.preheader].terminator.edges().next().expect("it jumps").args.clone();
        let offset = integer(&mut builder, limit, self.offset);
        let tested_first = builder.binary(BinaryOp::Add, first[self.counter], offset);
        let first_end = self.end_from(&mut builder, tested_first);
        builder.jump(strip, &[&first[..], &[first_end]].concat());

        let Terminator::Branch { then, otherwise, .. } = std::mem::take(&mut function.blocks[block].terminator) else {
            unreachable!("an exit test branches")
        };
        let (stay, exit) = if self.stays_if_true { (then, otherwise) } else { (otherwise, then) };
        let (ended, between) = (function.add_block(&[]), function.add_block(&[]));
        function.blocks[ended].cold = function.blocks[block].cold;
        function.blocks[between].cold = true;
        let mut builder = Builder::at_end_of(function, block);
        let is_in_strip = builder.compare(condition, left, end);
        builder.branch(is_in_strip, stay.clone(), ended);
        builder.block = ended;
        let goes_on = builder.compare(condition, left, limit);
        builder.branch(goes_on, between, exit);

        builder.block = between;
        let next_end = self.end_from(&mut builder, left);
        match self.repeats {
            true => builder.jump(strip, &[&params[..], &[next_end]].concat()),
            false => {
                let copy = edit::copy_blocks(builder.function, &[self.latch]).blocks[0];
                builder.jump(copy, &stay.args);
                function.blocks[copy].cold = true;
                for edge in function.blocks[copy].terminator.edges_mut() {
                    *edge = Edge::new(strip, &[&edge.args[..], &[next_end]].concat());
                }
            }
        }
        self.count_within_strip(function, strip);
        between
    }

    /// LLVM sees that a counter from 0 does not wrap, and so steps the addresses that it indexes. It cannot see that of
    /// one that goes on from the last strip. So such a counter is widened as the sum of the two parts.
    fn count_within_strip(&self, function: &mut Function, strip: Block) {
        let params = function.blocks[self.header].params.clone();
        let widened_place = |inst: &Inst| {
            self.trip_counters.iter().copied().find(|&place| inst.op == Op::ZeroExtend && inst.args[0] == params[place])
        };
        if !self
            .blocks
            .iter()
            .flat_map(|&block| &function.blocks[block].insts)
            .any(|inst| widened_place(inst).is_some())
        {
            return;
        }
        let within = function.add_param(self.header, Type::I32);
        let mut builder = Builder::at_end_of(function, strip);
        let [zero, one] = [0, 1].map(|number| builder.i32(number));
        builder.block = self.latch;
        let next = builder.binary(BinaryOp::Add, within, one);
        for (from, passed) in [(strip, zero), (self.latch, next)] {
            builder.function.blocks[from].terminator.edges_mut().for_each(|edge| edge.args.push(passed));
        }
        for &block in &self.blocks {
            builder.block = block;
            for inst in std::mem::take(&mut builder.function.blocks[block].insts) {
                let Some(place) = widened_place(&inst) else {
                    builder.push(inst);
                    continue;
                };
                let parts = [builder.function.blocks[strip].params[place], within];
                let parts = parts.map(|part| builder.value(Op::ZeroExtend, &[part], Type::I64));
                builder.define(Op::Binary(BinaryOp::Add), &parts, &inst.results);
            }
        }
    }

    /// The limit, unless that lies further ahead than a strip reaches.
    fn end_from(&self, builder: &mut Builder, from: Value) -> Value {
        let limit = self.test.right;
        let (low, high) = if self.span > 0 { (from, limit) } else { (limit, from) };
        let (distance, reach) = (builder.binary(BinaryOp::Sub, high, low), integer(builder, limit, self.span.abs()));
        let is_ahead = builder.compare(self.test.condition, from, limit);
        let is_beyond = builder.compare(Condition::Below, reach, distance);
        let (is_far, span) = (builder.binary(BinaryOp::And, is_ahead, is_beyond), integer(builder, limit, self.span));
        let near = builder.binary(BinaryOp::Add, from, span);
        builder.value(Op::Select, &[is_far, near, limit], builder.type_of(limit))
    }
}

fn integer(builder: &mut Builder, like: Value, value: i64) -> Value {
    builder.constant(if builder.type_of(like) == Type::I32 {
        Constant::I32(value as i32)
    } else {
        Constant::I64(value)
    })
}
