//! Gives a loop whose length comes from the data a copy for when it is short, as it mostly is: a sparse matrix's row, or
//! a list of shapes. That copy needs no strips, which cost as much as several trips.

use super::nest::Nest;
use super::version::{copy_loop, size, used_after_loops};
use crate::accesses::affine::Nested;
use crate::support::effects::Effect;
use crate::support::emit::Emit;
use crate::support::variables;
use crate::tuning::loops::{LARGEST_SHORT_RUN, SHORT_RUNS_BUDGET};
use ssa::analysis::Loop;
use ssa::{BinaryOp, Block, Builder, Condition, Function, Op, Storage, Terminator, Value};

const DEEPEST_LIMIT: u32 = 8;

pub struct ShortRun {
    /// The headers of the copy, and of the loop that is left with the long runs.
    pub short: Block,
    pub long: Block,
    /// Runs before each long run.
    pub before_long: Block,
}

/// A short run makes at most so many trips.
pub fn copy_for_short_runs(function: &mut Function, most_trips: u32) -> Vec<ShortRun> {
    let (mut runs, mut budget) = (Vec::<ShortRun>::new(), SHORT_RUNS_BUDGET);
    loop {
        let nest = Nest::normalize(function);
        let definitions = nest.definitions(function);
        let nested = Nested { function, nest: &nest, definitions: &definitions };
        let is_done = |header| runs.iter().any(|run| run.short == header || run.long == header);
        let mut open = nest
            .loops
            .iter()
            .filter(|&(id, data)| !is_done(data.header) && size(function, &nest, id) <= LARGEST_SHORT_RUN.min(budget));
        let Some((id, [start, limit])) = open.find_map(|(id, _)| Some((id, ends(nested, id)?))) else { return runs };
        budget -= size(function, &nest, id);
        let (used_after, mut copies) =
            (used_after_loops(function, &nest, &definitions, nest.loops[id].depth), Vec::new());
        let first_copy = function.blocks.len();
        let to_short =
            copy_loop(function, &nest, id, |pair| copies.extend(used_after.contains(pair.0).then_some(pair)));
        let Terminator::Jump(to_short) = to_short else { unreachable!("a preheader jumps") };
        let colds: Vec<bool> = nest.loops[id].blocks.iter().map(|&block| function.blocks[block].cold).collect();
        function.blocks.values_mut().skip(first_copy).zip(colds).for_each(|(data, cold)| data.cold = cold);
        let before_long = function.add_block(&[]);
        function.blocks[before_long].terminator = function.blocks[nest.preheader(id)].terminator.clone();
        runs.push(ShortRun { short: to_short.target, long: nest.loops[id].header, before_long });
        let code = &mut Builder::at_end_of(function, nest.preheader(id));
        let end = code.binary(BinaryOp::Max, start, limit);
        let trips = code.sub(end, start);
        let is_short = code.compare_with(Condition::Below, trips, most_trips + 1);
        code.branch(is_short, to_short, before_long);
        variables::reconcile_copies(function, &copies);
    }
}

/// Of a warm innermost loop that counts up by one towards a limit that was loaded.
fn ends(nested: Nested, id: Loop) -> Option<[Value; 2]> {
    let Nested { function, nest, definitions } = nested;
    let data = &nest.loops[id];
    let mut insts = data.blocks.iter().flat_map(|&block| &function.blocks[block].insts);
    let is_plain = insts.all(|inst| match inst.op {
        Op::Put(place, _) if place.storage() == Storage::Ref => false,
        ref op => matches!(Effect::of(op), Effect::None | Effect::Read | Effect::Write | Effect::Check),
    });
    let tests = nest.exit_tests(function, id, definitions).into_iter();
    tests.filter(|_| is_plain && data.children.is_empty() && !function.blocks[data.header].cold).find_map(|test| {
        let counter = nested.induction(test.left).filter(|found| found.id == id && found.step.constant() == Some(1))?;
        let is_limit = test.condition == Condition::Lt && nest.is_outside(id, test.right, definitions);
        (is_limit && is_loaded(nested, test.right, DEEPEST_LIMIT)).then_some([counter.start, test.right])
    })
}

fn is_loaded(nested: Nested, value: Value, depth: u32) -> bool {
    nested.definitions.expression(value).is_some_and(|(op, args)| {
        matches!(op, Op::Get(..) | Op::ArrayLength(_))
            || depth > 0 && args.iter().any(|&arg| is_loaded(nested, arg, depth - 1))
    })
}
