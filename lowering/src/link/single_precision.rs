//! Under fast math, finds the calls of `Math` that the runtime's `Approximations` can stand for: those whose result is
//! only cast to `float`.

use super::Support;
use ssa::{Builder, Constant, Function, Inst, Op, Type, Value};

/// Emits the approximation instead of the call, if there is one. `original` is the function that holds the call.
pub fn link(builder: &mut Builder, support: &mut Support, original: &Function, call: &Inst) -> bool {
    let Op::Invoke(_, method) = call.op else { return false };
    if method.owner.as_str() != "java/lang/Math" {
        return false;
    }
    let are_floats = || call.args.iter().all(|&arg| holds_float(original, arg));
    let descriptor = match method.name.as_str() {
        "sin" | "cos" if are_floats() => "(F)F",
        "sin" | "cos" => "(D)F",
        "exp" => "(F)F",
        // Narrowing could make zero or infinity of an argument, or lose all that it differs from 1.
        "log" if are_floats() => "(F)F",
        "pow" if holds_float(original, call.args[0]) && (are_floats() || is_fraction(original, call.args[1])) => {
            "(FF)F"
        }
        _ => return false,
    };
    if !is_only_narrowed(original, call.results[0]) {
        return false;
    }
    let narrow = |&arg: &Value| if descriptor == "(D)F" { arg } else { builder.value(Op::Convert, &[arg], Type::F32) };
    let args: Vec<Value> = call.args.iter().map(narrow).collect();
    let result = support.value(builder, &format!("Approximations.{}{descriptor}", method.name), &args);
    builder.define(Op::Convert, &[result], &call.results);
    true
}

fn definition(function: &Function, value: Value) -> Option<&Inst> {
    function.blocks.values().flat_map(|data| &data.insts).find(|inst| inst.results.contains(&value))
}

fn constant(function: &Function, value: Value) -> Option<f64> {
    let Op::Const(Constant::F64(bits)) = definition(function, value)?.op else { return None };
    Some(f64::from_bits(bits))
}

fn holds_float(function: &Function, double: Value) -> bool {
    let widens = |inst: &Inst| inst.op == Op::Convert && function.values[inst.args[0]] == Type::F32;
    definition(function, double).is_some_and(widens)
        || constant(function, double).is_some_and(|exact| f64::from(exact as f32) == exact)
}

/// A constant such as 2.2, which is still no integer as a float.
fn is_fraction(function: &Function, double: Value) -> bool {
    constant(function, double).is_some_and(|exact| (exact as f32).fract().abs() > 0.0)
}

fn is_only_narrowed(function: &Function, double: Value) -> bool {
    let narrows = |inst: &&Inst| {
        inst.op == Op::Convert && inst.args[0] == double && function.values[inst.results[0]] == Type::F32
    };
    function
        .blocks
        .values()
        .all(|data| data.uses().filter(|&used| used == double).count() == data.insts.iter().filter(narrows).count())
}
