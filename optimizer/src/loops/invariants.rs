//! Moves invariant integer arithmetic out of loops, so that later passes see it as such. LLVM moves the rest.

use super::nest::Nest;
use crate::context::Context;
use crate::support::definitions::Definitions;
use ssa::{BinaryOp, Block, Builder, Function, Op, Type};

/// Whether it can run where its block would not have.
pub fn is_harmless(op: &Op) -> bool {
    match op {
        Op::Binary(op) => !matches!(op, BinaryOp::Div | BinaryOp::Rem),
        Op::Unary(_) | Op::Compare(_) | Op::Select | Op::Convert | Op::ZeroExtend => true,
        Op::Literal(_) | Op::InstanceOf(_) | Op::Half(_) | Op::Approximate(_) => true,
        _ => false,
    }
}

pub fn hoist_invariants(function: &mut Function, nest: &Nest, context: &mut Context) {
    let mut definitions = nest.definitions(function);
    for &block in nest.predecessors.reverse_postorder() {
        if nest.loops.innermost(block).is_none() || function.blocks[block].cold {
            continue;
        }
        shift_by_multiplying(function, nest, &definitions, block);
        for inst in std::mem::take(&mut function.blocks[block].insts) {
            let may_move = (is_harmless(&inst.op) || inst.op == Op::Const(ssa::Constant::I32(1)))
                && !function.values[inst.results[0]].is_float();
            let is_invariant =
                |&id: &_| may_move && inst.args.iter().all(|&arg| nest.is_outside(id, arg, &definitions));
            let home = nest.loops.around(block).take_while(is_invariant).last().map_or(block, |id| nest.preheader(id));
            if home != block {
                definitions.record(&inst, home);
                context.statistics.values_hoisted += 1;
            }
            function.blocks[home].insts.push(inst);
        }
    }
}

/// Respells `k << s` as `k * (1 << s)` where only `s` is invariant, which shows its stride.
fn shift_by_multiplying(function: &mut Function, nest: &Nest, definitions: &Definitions, block: Block) {
    let is_fixed = |value| nest.loops.innermost(block).is_some_and(|id| nest.is_outside(id, value, definitions));
    let insts = std::mem::take(&mut function.blocks[block].insts);
    let mut builder = Builder::at_end_of(function, block);
    for mut inst in insts {
        if let (Op::Binary(BinaryOp::Shl), &[moving, count]) = (&inst.op, &*inst.args)
            && builder.type_of(moving) == Type::I32
            && definitions.constant(count).is_none()
            && is_fixed(count)
            && !is_fixed(moving)
        {
            let one = builder.i32(1);
            (inst.op, inst.args[1]) = (Op::Binary(BinaryOp::Mul), builder.binary(BinaryOp::Shl, one, count));
        }
        builder.push(inst);
    }
}
