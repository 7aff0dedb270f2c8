//! Turns branches that nearly always go one way into checks. In a tile, a check that fails only gives the tile up.

use crate::accesses::slopes::{Rate, Slopes};
use crate::loops::Nest;
use crate::support::edit;
use ssa::{Block, Builder, Check, Condition, Function, Op, Terminator, Value};

/// Gives the tile up unless the value is not zero.
pub fn require(builder: &mut Builder, holds: Value) {
    builder.effect(Op::Check(Check::Divisor), &[holds]);
}

/// Expects an index to be away from the edges of the data, which is where a test of it leads to more work.
pub fn expect_interior(function: &mut Function) {
    let nest = Nest::normalize(function);
    let (slopes, definitions) = (Slopes::of(function), nest.definitions(function));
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
        let moves = slopes.is_regular(*condition) && slopes.rates(*condition) != [Rate::ZERO; 2];
        let is_warm = [then, otherwise].iter().all(|edge| !function.blocks[edge.target].cold);
        (tests_an_edge && moves && is_warm).then(|| (block, work(then.target) >= work(otherwise.target)))
    };
    let expected: Vec<_> = nest.predecessors.reverse_postorder().iter().filter_map(expectation).collect();
    expected.into_iter().for_each(|(block, truth)| expect(function, block, truth));
}

pub fn expect_warm_paths(function: &mut Function) {
    for block in function.reverse_postorder() {
        if let Terminator::Branch { then, otherwise, .. } = &function.blocks[block].terminator
            && function.blocks[then.target].cold != function.blocks[otherwise.target].cold
        {
            expect(function, block, function.blocks[otherwise.target].cold);
        }
    }
}

fn expect(function: &mut Function, block: Block, truth: bool) {
    let Terminator::Branch { condition, then, otherwise } = function.blocks[block].terminator.clone() else { return };
    let mut builder = Builder::at_end_of(function, block);
    let holds = builder.compare_zero(if truth { Condition::Ne } else { Condition::Eq }, condition);
    require(&mut builder, holds);
    builder.terminate(Terminator::Jump(if truth { then } else { otherwise }));
}
