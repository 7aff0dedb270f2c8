//! Peels the borders off a tile: it expects its indices to lie in the interior of the data, and leaves the others to the
//! body. Its windows then have a fixed length, and no test or remainder in them.

use super::expectations::{expect, require};
use crate::accesses::affine::Nested;
use crate::accesses::slopes::{Rate, Slopes};
use crate::context::Context;
use crate::loops::Nest;
use crate::support::edit;
use crate::support::emit::Emit;
use crate::tuning::tiles::{MOST_UNROLLED_TRIPS, NEAR_BORDER};
use cranelift_entity::SecondaryMap;
use ssa::analysis::Loop;
use ssa::{BinaryOp, Block, Builder, Check, Condition, Function, Op, Terminator, Type, Value};

/// Expects an index to be away from the edges of the data, which is where a test of it leads to more work. `is_far` says
/// of a value that moves by these rates that it is seldom at an edge.
pub fn peel_tests(
    function: &mut Function,
    slopes_of: fn(&Function) -> Slopes,
    is_far: fn([Rate; 2]) -> bool,
    context: &mut Context,
) {
    let nest = Nest::normalize(function);
    let (slopes, definitions) = (slopes_of(function), nest.definitions(function));
    let work = |target: Block| match nest.predecessors.of(target) {
        [_] => {
            nest.dominators.dominated_by(target).iter().map(|&block| edit::block_size(&function.blocks[block])).sum()
        }
        _ => 0,
    };
    let is_fixed =
        |value| slopes.is_uniform(value) && definitions.home(value).is_some_and(|home| nest.loops.depth(home) == 0);
    let expectation = |&block: &Block| {
        let Terminator::Branch { condition, then, otherwise } = &function.blocks[block].terminator else { return None };
        let (&Op::Compare(comparison), sides) = definitions.expression(*condition)? else { return None };
        // In a loop, other tests tend to fail on some trip of every index.
        let tests_an_edge = nest.loops.innermost(block).is_none_or(|id| {
            [then, otherwise].iter().all(|edge| nest.loops.contains(id, edge.target))
                && !matches!(comparison, Condition::Eq | Condition::Ne)
                && sides.iter().any(|&side| is_fixed(side))
        });
        let moves = slopes.is_regular(*condition) && is_far(slopes.rates(*condition));
        let is_warm = [then, otherwise].iter().all(|edge| !function.blocks[edge.target].cold);
        (tests_an_edge && moves && is_warm).then(|| (block, work(then.target) >= work(otherwise.target)))
    };
    let expected: Vec<_> = nest.predecessors.reverse_postorder().iter().filter_map(expectation).collect();
    context.statistics.borders_peeled += expected.len() as u32;
    expected.into_iter().for_each(|(block, truth)| expect(function, block, truth));
}

/// Expects a neighbour on a torus, such as `(x - 1 + n) % n`, not to wrap around.
pub fn peel_wraps(
    function: &mut Function,
    slopes_of: fn(&Function) -> Slopes,
    is_far: fn([Rate; 2]) -> bool,
    context: &mut Context,
) {
    let nest = Nest::normalize(function);
    let (slopes, definitions) = (slopes_of(function), nest.definitions(function));
    let nested = Nested { function, nest: &nest, definitions: &definitions };
    // How often the sum holds the size.
    let laps = |sum: Value, size: Value| {
        let rates = slopes.rates(sum);
        let is_coordinate = matches!(rates, [Rate::Steady(1, None), Rate::ZERO] | [Rate::ZERO, Rate::Steady(1, None)]);
        let terms = nested.polynomial(sum);
        [0, 1].into_iter().filter(|_| is_coordinate && is_far(rates) && slopes.is_uniform(size)).find(|&laps| {
            let (rest, offset) = terms.clone().minus(&nested.polynomial(size), laps).split(&[]);
            let is_large = definitions.integer(size).is_none_or(|size| size > 4 * i64::from(NEAR_BORDER));
            let is_neighbour = (laps, offset) != (0, 0) && offset.unsigned_abs() <= NEAR_BORDER;
            is_large && is_neighbour && rest.factors().all(|factor| !slopes.is_uniform(factor))
        })
    };
    let mut wraps = SecondaryMap::new();
    for inst in nest.predecessors.reverse_postorder().iter().flat_map(|&block| &function.blocks[block].insts) {
        if inst.op == Op::Binary(BinaryOp::Rem) && function.values[inst.results[0]] == Type::I32 {
            wraps[inst.results[0]] = laps(inst.args[0], inst.args[1]);
        }
    }
    for &block in nest.predecessors.reverse_postorder() {
        let insts = std::mem::take(&mut function.blocks[block].insts);
        let code = &mut Builder::at_end_of(function, block);
        for inst in insts {
            let Some(laps) = inst.results.first().and_then(|&result| wraps[result]) else {
                code.push(inst);
                continue;
            };
            let (sum, size) = (inst.args[0], inst.args[1]);
            let whole = code.with(BinaryOp::Mul, size, laps);
            code.define(Op::Binary(BinaryOp::Sub), &[sum, whole], &inst.results);
            // Twice the size is then an int, so the sum has not wrapped.
            let is_modest = code.compare_with(Condition::Below, size, 1 << 30);
            require(code, is_modest);
            code.effect(Op::Check(Check::Bounds), &[inst.results[0], size]);
            context.statistics.wraps_peeled += 1;
        }
    }
}

/// Gives a loop such as `for (row = y - 3; row <= y + 3; row++)` the number of trips that it has unless an end wraps.
pub fn count_windows(function: &mut Function, context: &mut Context) {
    let nest = Nest::normalize(function);
    let definitions = nest.definitions(function);
    let nested = Nested { function, nest: &nest, definitions: &definitions };
    let windows: Vec<Window> = nest.loops.iter().filter_map(|(id, _)| Window::of(nested, id)).collect();
    for Window { id, block, start, trips } in windows {
        let code = &mut Builder::at_end_of(function, nest.preheader(id));
        let has_room = code.compare_with(Condition::Le, start, i32::MAX - trips);
        require(code, has_room);
        let trip = nest.add_trip_counter(function, id);
        let stays = function.blocks[block].terminator.edges().next().is_some_and(|e| nest.loops.contains(id, e.target));
        let condition = if stays { Condition::Lt } else { Condition::Ge };
        let test = Builder::at_end_of(function, block).compare_with(condition, trip, trips);
        function.blocks[block].terminator.operands_mut()[0] = test;
        context.statistics.windows_counted += 1;
    }
}

struct Window {
    id: Loop,
    /// Of its exit test.
    block: Block,
    start: Value,
    trips: i32,
}

impl Window {
    fn of(nested: Nested, id: Loop) -> Option<Window> {
        let Nested { function, nest, definitions } = nested;
        nest.exit_tests(function, id, definitions).into_iter().find_map(|test| {
            let counter =
                nested.induction(test.left).filter(|found| found.id == id && found.step.constant() == Some(1))?;
            let distance = nested.polynomial(test.right).minus(&nested.polynomial(counter.start), 1).constant()?;
            let trips = match test.condition {
                Condition::Lt => distance,
                Condition::Le => distance.checked_add(1)?,
                _ => return None,
            };
            let is_short = (1..MOST_UNROLLED_TRIPS as i32).contains(&trips);
            let is_new = definitions.constant(counter.start).is_none() && !function.blocks[test.block].cold;
            (is_short && is_new).then_some(Window { id, block: test.block, start: counter.start, trips })
        })
    }
}
