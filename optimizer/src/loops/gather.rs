//! Tests a run of checks with one branch. The checks themselves move to its cold side, where they find out which of
//! them failed. A GPU joins comparisons for nothing, but pays for each branch, and for what it sets up to report.

use super::invariants::is_harmless;
use crate::context::Context;
use ssa::{BinaryOp, Builder, Check, Condition, Function, Inst, Op, Value};

/// Takes what it adds out of the budget for code.
pub fn gather_checks(function: &mut Function, budget: &mut usize, context: &mut Context) {
    for block in function.reverse_postorder() {
        if function.blocks[block].cold {
            continue;
        }
        let data = std::mem::take(&mut function.blocks[block]);
        function.blocks[block].params = data.params;
        let mut builder = Builder::at_end_of(function, block);
        let mut run = Vec::new();
        for inst in data.insts {
            match inst.op {
                Op::Check(
                    Check::NotNull | Check::Bounds | Check::Divisor | Check::Initialized(_) | Check::ArraySize,
                ) => run.push(inst),
                ref op if is_harmless(op) || matches!(op, Op::Const(_)) => builder.push(inst),
                _ => {
                    end_run(&mut builder, &mut run, budget, context);
                    builder.push(inst);
                }
            }
        }
        end_run(&mut builder, &mut run, budget, context);
        builder.terminate(data.terminator);
    }
    context.verify("gathering checks", function);
}

fn end_run(builder: &mut Builder, run: &mut Vec<Inst>, budget: &mut usize, context: &mut Context) {
    let mut home = builder.block;
    if let Some(rest) = budget.checked_sub(2 * run.len()).filter(|_| run.len() > 1) {
        *budget = rest;
        context.statistics.checks_gathered += run.len() as u32;
        let mut all_pass = passes(builder, &run[0]);
        for check in &run[1..] {
            let this_passes = passes(builder, check);
            all_pass = builder.binary(BinaryOp::And, all_pass, this_passes);
        }
        home = builder.guard(all_pass);
    }
    builder.function.blocks[home].insts.append(run);
}

pub fn passes(builder: &mut Builder, check: &Inst) -> Value {
    match check.op {
        Op::Check(Check::Bounds) => builder.compare(Condition::Below, check.args[0], check.args[1]),
        Op::Check(Check::ArraySize) => builder.compare_zero(Condition::Ge, check.args[0]),
        _ => builder.compare_zero(Condition::Ne, check.args[0]),
    }
}
