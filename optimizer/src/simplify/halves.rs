//! A GPU widens a half with one instruction, and needs a few more to keep the bits of a NaN. Java does not say which NaN
//! arithmetic gives, so a value that goes only into arithmetic needs none of those.

use cranelift_entity::EntitySet;
use ssa::{BinaryOp, Function, HalfOp, Op, Value};

pub fn loosen(function: &mut Function) {
    const WIDEN: Op = Op::Half(HalfOp::Widen);
    if !function.blocks.values().flat_map(|data| &data.insts).any(|inst| inst.op == WIDEN) {
        return;
    }
    let order = function.reverse_postorder();
    let mut seen = EntitySet::<Value>::new();
    for data in order.iter().map(|&block| &function.blocks[block]) {
        seen.extend(data.insts.iter().filter(|inst| !hides_nans(&inst.op)).flat_map(|inst| inst.args.iter().copied()));
        seen.extend(data.terminator.operands().iter().copied());
        seen.extend(data.terminator.edges().flat_map(|edge| edge.args.iter().copied()));
    }
    for block in order {
        for inst in &mut function.blocks[block].insts {
            if inst.op == WIDEN && !seen.contains(inst.results[0]) {
                inst.op = Op::Half(HalfOp::WidenLoosely);
            }
        }
    }
}

fn hides_nans(op: &Op) -> bool {
    use BinaryOp::{Add, Div, Mul, Sub};
    matches!(op, Op::Binary(Add | Sub | Mul | Div) | Op::Fma | Op::Compare(_))
}
