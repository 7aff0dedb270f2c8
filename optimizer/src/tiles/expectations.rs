//! Turns branches that nearly always go one way into checks. In a tile, a check that fails only gives the tile up.

use ssa::{Block, Builder, Check, Condition, Function, Op, Terminator, Value};

/// Gives the tile up unless the value is not zero.
pub fn require(builder: &mut Builder, holds: Value) {
    builder.effect(Op::Check(Check::Divisor), &[holds]);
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

pub fn expect(function: &mut Function, block: Block, truth: bool) {
    let Terminator::Branch { condition, then, otherwise } = function.blocks[block].terminator.clone() else { return };
    let mut builder = Builder::at_end_of(function, block);
    let holds = builder.compare_zero(if truth { Condition::Ne } else { Condition::Eq }, condition);
    require(&mut builder, holds);
    builder.terminate(Terminator::Jump(if truth { then } else { otherwise }));
}
