//! Runs several trips at once of a loop whose checks depend on what it loads, such as `sum += x[columns[k]]`.
//!
//! Each such check makes a GPU's thread wait for memory. A batch starts the loads of all its trips, and then tests
//! them together. It stores nothing, so where a test fails the original loop takes over from the batch's first trip,
//! as it does for the trips that are left over.

use super::nest::Nest;
use super::simple::Simple;
use crate::context::Context;
use crate::support::edit;
use crate::tiles::guard_runs;
use crate::tuning::loops::{BATCHED_TRIPS, LARGEST_BATCH};
use ssa::{BinaryOp, Builder, Condition, Edge, Function, Inst, Op, Terminator, Type, UnaryOp, Values};

/// Takes what it adds out of the budget for code.
pub fn batch_loops(function: &mut Function, budget: &mut usize, context: &mut Context) {
    let nest = Nest::normalize(function);
    let definitions = nest.definitions(function);
    for (id, data) in nest.loops.iter() {
        let size =
            BATCHED_TRIPS * data.blocks.iter().map(|&block| edit::block_size(&function.blocks[block])).sum::<usize>();
        if size <= LARGEST_BATCH.min(*budget)
            && let Some(simple) = Simple::of(function, &nest, &definitions, id)
            && gains(function, &function.blocks[simple.body].insts)
        {
            batch(function, &nest, &simple);
            *budget -= size;
            context.statistics.loops_batched += 1;
        }
    }
    context.verify("batching loops", function);
}

fn gains(function: &Function, body: &[Inst]) -> bool {
    let after_a_load = body.iter().skip_while(|inst| !matches!(inst.op, Op::Get(..)));
    let waits = after_a_load.into_iter().any(|inst| matches!(inst.op, Op::Check(_)));
    // On a GPU each of these has a branch of its own, which would keep the trips apart all the same.
    let branches = |inst: &Inst| {
        matches!(inst.op, Op::Binary(BinaryOp::Div) | Op::Unary(UnaryOp::Sqrt))
            && function.values[inst.args[0]].is_float()
    };
    waits && !body.iter().any(branches)
}

fn batch(function: &mut Function, nest: &Nest, simple: &Simple) {
    let (header, preheader, types) = (simple.header, nest.preheader(simple.id), simple.state_types(function));
    let (head, body) = (function.add_block(&types), function.add_block(&[]));
    let first: Values = function.blocks[head].params[..].into();
    let one_by_one = Edge::new(header, &first);

    // Counting batches, and not trips, shows that the loop ends.
    let start = simple.first_state(function, nest)[simple.counter];
    let mut builder = Builder::at_end_of(function, preheader);
    let [zero, one] = [0, 1].map(|number| builder.i32(number));
    let batches = simple.count_groups(&mut builder, start, BATCHED_TRIPS);
    for edge in function.blocks[preheader].terminator.edges_mut() {
        edge.target = head;
        edge.args.push(zero);
    }
    let done = function.add_param(head, Type::I32);
    let mut builder = Builder::at_end_of(function, head);
    let is_whole = builder.compare(Condition::Lt, done, batches);
    builder.branch(is_whole, body, one_by_one.clone());

    let mut state = first;
    let trips = (0..BATCHED_TRIPS).map(|_| simple.copy_trip(function, &mut state)).collect();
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
