//! Runs several trips at once of a loop whose checks depend on what it loads, such as `sum += x[columns[k]]`.
//!
//! Each such check makes a GPU's thread wait for memory. A batch starts the loads of all its trips, and then tests
//! them together. It stores nothing, so where a test fails the original loop takes over from the batch's first trip,
//! as it does for the trips that are left over.

use super::nest::{ExitTest, Nest};
use crate::context::Context;
use crate::support::definitions::Definitions;
use crate::support::edit;
use crate::support::effects::Effect;
use crate::tiles::guard_runs;
use rustc_hash::FxHashMap;
use ssa::analysis::Loop;
use ssa::{BinaryOp, Builder, Check, Condition, Edge, Function, Inst, Op, Terminator, Type, UnaryOp, Value, Values};

const LARGEST_BATCH: usize = 400;
const TRIPS: usize = 4;
const LONGEST_STEP: i64 = 1 << 16;

/// A loop of one test, `counter < limit`, and one block.
struct Simple {
    id: Loop,
    /// The place of the counter among the header's parameters.
    counter: usize,
    step: i32,
    limit: Value,
}

/// Takes what it adds out of the budget for code.
pub fn batch_loops(function: &mut Function, budget: &mut usize, context: &mut Context) {
    let nest = Nest::normalize(function);
    let definitions = nest.definitions(function);
    for (id, data) in nest.loops.iter() {
        let size = TRIPS * data.blocks.iter().map(|&block| edit::block_size(&function.blocks[block])).sum::<usize>();
        if size <= LARGEST_BATCH.min(*budget)
            && let Some(simple) = as_simple(function, &nest, &definitions, id)
        {
            batch(function, &nest, &simple);
            *budget -= size;
            context.statistics.loops_batched += 1;
        }
    }
    context.verify("batching loops", function);
}

fn as_simple(function: &Function, nest: &Nest, definitions: &Definitions, id: Loop) -> Option<Simple> {
    let &[header, body] = &nest.loops[id].blocks[..] else { return None };
    let [header, body] = [header, body].map(|block| &function.blocks[block]);
    let only_reads = |inst: &Inst| {
        matches!(Effect::of(&inst.op), Effect::None | Effect::Read | Effect::Check)
            && inst.op != Op::Check(Check::Store)
    };
    let after_a_load = body.insts.iter().skip_while(|inst| !matches!(inst.op, Op::Get(..)));
    let waits = after_a_load.into_iter().any(|inst| matches!(inst.op, Op::Check(_)));
    // On a GPU each of these has a branch of its own, which would keep the trips apart all the same.
    let branches = |inst: &Inst| {
        matches!(inst.op, Op::Binary(BinaryOp::Div) | Op::Unary(UnaryOp::Sqrt))
            && function.values[inst.args[0]].is_float()
    };
    if header.cold
        || !waits
        || body.insts.iter().any(branches)
        || !header.insts.iter().chain(&body.insts).all(only_reads)
    {
        return None;
    }
    nest.exit_tests(function, id, definitions).into_iter().find_map(|ExitTest { condition, left, right, .. }| {
        let counter = header.params.iter().position(|&param| param == left)?;
        let (stepped, step) = definitions.split_offset(nest.recurrence(function, left, definitions)?.2);
        let counts_up = condition == Condition::Lt && stepped == left && (1..LONGEST_STEP).contains(&step);
        (counts_up && function.values[left] == Type::I32 && nest.is_outside(id, right, definitions)).then_some(Simple {
            id,
            counter,
            step: step as i32,
            limit: right,
        })
    })
}

fn batch(function: &mut Function, nest: &Nest, simple: &Simple) {
    let (header, preheader) = (nest.loops[simple.id].header, nest.preheader(simple.id));
    let types: Vec<Type> = function.blocks[header].params.iter().map(|&param| function.values[param]).collect();
    let (head, body) = (function.add_block(&types), function.add_block(&[]));
    let first: Values = function.blocks[head].params[..].into();
    let one_by_one = Edge::new(header, &first);

    // Counting batches, and not trips, shows that the loop ends.
    let start = function.blocks[preheader].terminator.edges().next().expect("it is a jump").args[simple.counter];
    let mut builder = Builder::at_end_of(function, preheader);
    let end = builder.binary(BinaryOp::Max, simple.limit, start);
    let span = builder.binary(BinaryOp::Sub, end, start);
    let [zero, one, shift, step] = [0, 1, TRIPS.ilog2() as i32, simple.step].map(|number| builder.i32(number));
    let share = builder.binary(BinaryOp::UnsignedShr, span, shift);
    let batches = builder.binary(BinaryOp::Div, share, step);
    for edge in function.blocks[preheader].terminator.edges_mut() {
        edge.target = head;
        edge.args.push(zero);
    }
    let done = function.add_param(head, Type::I32);
    let mut builder = Builder::at_end_of(function, head);
    let is_whole = builder.compare(Condition::Lt, done, batches);
    builder.branch(is_whole, body, one_by_one.clone());

    let mut state = first;
    let trips = (0..TRIPS).map(|_| copy_trip(function, nest, simple.id, &mut state)).collect();
    let failed = function.blocks.push(ssa::BlockData {
        terminator: Terminator::Jump(one_by_one),
        cold: true,
        ..Default::default()
    });
    let mut builder = Builder::at_end_of(function, body);
    guard_runs(&mut builder, trips, &Default::default(), failed);
    state.push(builder.binary(BinaryOp::Add, done, one));
    builder.jump(head, &state);
}

/// `state` holds the header's arguments, and afterwards those of the next trip.
fn copy_trip(function: &mut Function, nest: &Nest, id: Loop, state: &mut Values) -> Vec<Inst> {
    let mut copies: FxHashMap<Value, Value> = FxHashMap::default();
    let mut trip = Vec::new();
    for &block in &nest.loops[id].blocks {
        let data = function.blocks[block].clone();
        copies.extend(data.params.iter().copied().zip(state.iter().copied()));
        for mut inst in data.insts {
            inst.args.iter_mut().for_each(|arg| *arg = *copies.get(arg).unwrap_or(arg));
            for result in &mut inst.results {
                let copy = function.values.push(function.values[*result]);
                copies.insert(std::mem::replace(result, copy), copy);
            }
            trip.push(inst);
        }
        let onward = data.terminator.edges().filter(|edge| nest.loops.contains(id, edge.target));
        *state = onward.flat_map(|edge| &edge.args).map(|arg| *copies.get(arg).unwrap_or(arg)).collect();
    }
    trip
}
