//! Turns a tile's checks into as few tests as cover them. Where one fails the tile returns 0, and otherwise 1.

use crate::accesses::polynomials::{Factors, Polynomial, Polynomials};
use crate::loops::{is_harmless, passes};
use crate::support::effects::Effect;
use cranelift_entity::SecondaryMap;
use ssa::{BinaryOp, Block, Builder, Check, Condition, Function, Inst, Op, Terminator, Type, Value};
use std::collections::{BTreeMap, BTreeSet};

/// Indices that are under this far apart cannot wrap between them, if both are within bounds.
const WIDEST_SPAN: i64 = 1 << 30;

pub fn guard(function: &mut Function) {
    let polynomials = Polynomials::of(function);
    let order = function.reverse_postorder();
    let given_up = function.add_block(&[]);
    function.blocks[given_up].cold = true;
    finish(&mut Builder::at_end_of(function, given_up), false);
    function.results = vec![Type::I32];
    for block in order {
        let data = std::mem::take(&mut function.blocks[block]);
        function.blocks[block].params = data.params;
        let mut builder = Builder::at_end_of(function, block);
        guard_runs(&mut builder, vec![data.insts], &polynomials, given_up);
        match data.terminator {
            Terminator::Return(_) => finish(&mut builder, true),
            Terminator::Unreachable => builder.jump(given_up, &[]),
            other => builder.terminate(other),
        }
    }
}

/// Emits runs of instructions, of which none relies on another's checks, with tests that lead to `failed`.
pub fn guard_runs(builder: &mut Builder, runs: Vec<Vec<Inst>>, polynomials: &Polynomials, failed: Block) {
    for stage in stages(runs) {
        let (checks, others): (Vec<Inst>, Vec<Inst>) =
            stage.into_iter().partition(|inst| matches!(inst.op, Op::Check(_)));
        others.into_iter().for_each(|inst| builder.push(inst));
        let tests = tests(builder, polynomials, checks);
        if let Some(all) = tests.into_iter().reduce(|all, next| builder.binary(BinaryOp::And, all, next)) {
            let passed = builder.function.add_block(&[]);
            builder.branch(all, passed, failed);
            builder.block = passed;
        }
    }
}

fn finish(builder: &mut Builder, is_done: bool) {
    let answer = builder.i32(is_done.into());
    builder.terminate(Terminator::Return([answer][..].into()));
}

/// Sorts runs into stages that each end with their checks. A check comes as early as its operands allow, and what may
/// rely on a check comes a stage after all those before it in its run.
fn stages(runs: Vec<Vec<Inst>>) -> Vec<Vec<Inst>> {
    let mut stage_of: SecondaryMap<Value, usize> = SecondaryMap::new();
    let mut stages: Vec<Vec<Inst>> = Vec::new();
    for run in runs {
        let mut guarded = 0;
        for inst in run {
            let ready = inst.args.iter().map(|&arg| stage_of[arg]).max().unwrap_or(0);
            let can_move = is_harmless(&inst.op) || matches!(inst.op, Op::Const(_) | Op::Bitcast);
            let is_check = Effect::of(&inst.op) == Effect::Check;
            let stage = if can_move || is_check { ready } else { ready.max(guarded) };
            if is_check {
                guarded = guarded.max(stage + 1);
            }
            inst.results.iter().for_each(|&result| stage_of[result] = stage);
            stages.resize_with(stages.len().max(stage + 1), Vec::new);
            stages[stage].push(inst);
        }
    }
    stages
}

fn tests(builder: &mut Builder, polynomials: &Polynomials, checks: Vec<Inst>) -> Vec<Value> {
    let mut by_length: BTreeMap<Value, BTreeMap<Polynomial, Value>> = BTreeMap::new();
    let mut tests = Vec::new();
    for check in checks {
        match (&check.op, &*check.args) {
            (Op::Check(Check::Bounds), &[index, length]) => {
                by_length.entry(length).or_default().insert(polynomials.get(index), index);
            }
            (&Op::Check(Check::Cast(class)), &[object]) => {
                let is_null = builder.compare_zero(Condition::Eq, object);
                let is_instance = builder.value(Op::InstanceOf(class), &[object], Type::I32);
                tests.push(builder.binary(BinaryOp::Or, is_null, is_instance));
            }
            _ => tests.push(passes(builder, &check)),
        }
    }
    for (length, mut indices) in by_length {
        let terms = indices.keys().flat_map(|index| index.0.keys());
        for factors in terms.filter(|factors| factors.len() <= 1).cloned().collect::<BTreeSet<Factors>>() {
            let span = keep_ends(&mut indices, &factors);
            if let (&[step], 1..) = (&*factors, span) {
                let limit = (WIDEST_SPAN / span) as i32;
                let (bias, range) = (builder.i32(limit), builder.i32(2 * limit));
                let biased = builder.binary(BinaryOp::Add, step, bias);
                tests.push(builder.compare(Condition::Below, biased, range));
            }
        }
        tests.extend(indices.into_values().map(|index| builder.compare(Condition::Below, index, length)));
    }
    tests
}

/// Of indices that differ only in one term's coefficient, keeps the two ends. Gives the widest difference that this
/// bridged, by which the term's factor must not wrap.
fn keep_ends(indices: &mut BTreeMap<Polynomial, Value>, factors: &[Value]) -> i64 {
    let mut rows: BTreeMap<Polynomial, BTreeMap<i64, Polynomial>> = BTreeMap::new();
    for index in indices.keys() {
        let (rest, coefficient) = index.split(factors);
        rows.entry(rest).or_default().insert(coefficient.into(), index.clone());
    }
    let widest_allowed = if factors.is_empty() { WIDEST_SPAN } else { 64 };
    let mut widest = 0;
    for mut row in rows.into_values().filter(|row| row.len() > 2) {
        let (Some((low, _)), Some((high, _))) = (row.pop_first(), row.pop_last()) else { continue };
        if high - low <= widest_allowed {
            widest = widest.max(high - low);
            row.values().for_each(|index| _ = indices.remove(index));
        }
    }
    widest
}
