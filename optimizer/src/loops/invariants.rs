//! Moves invariant integer arithmetic out of loops, so that later passes see it as such. LLVM moves the rest.

use super::nest::Nest;
use crate::context::Context;
use ssa::{BinaryOp, Function, Op};

/// Whether it can run where its block would not have.
pub fn is_harmless(op: &Op) -> bool {
    match op {
        Op::Binary(op) => !matches!(op, BinaryOp::Div | BinaryOp::Rem),
        Op::Unary(_) | Op::Compare(_) | Op::Select | Op::Convert | Op::ZeroExtend => true,
        Op::Literal(_) | Op::InstanceOf(_) | Op::Approximate(_) => true,
        _ => false,
    }
}

pub fn hoist_invariants(function: &mut Function, nest: &Nest, context: &mut Context) {
    let mut definitions = nest.definitions(function);
    for &block in nest.predecessors.reverse_postorder() {
        if nest.loops.innermost(block).is_none() || function.blocks[block].cold {
            continue;
        }
        for inst in std::mem::take(&mut function.blocks[block].insts) {
            let may_move = is_harmless(&inst.op) && !function.values[inst.results[0]].is_float();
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
