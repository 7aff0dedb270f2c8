//! Writes a value of the body as a [`Formula`] of its parameters.

use crate::support::definitions::Definitions;
use kernel_image::{Formula, Operator};
use ssa::{BinaryOp, Builder, Function, Op, Terminator, Type, UnaryOp, Value};

const DEEPEST: u32 = 12;
const OPERATORS: [(BinaryOp, Operator); 7] = [
    (BinaryOp::Add, Operator::Add),
    (BinaryOp::Sub, Operator::Subtract),
    (BinaryOp::Mul, Operator::Multiply),
    (BinaryOp::Div, Operator::Divide),
    (BinaryOp::Rem, Operator::Remainder),
    (BinaryOp::Min, Operator::Min),
    (BinaryOp::Max, Operator::Max),
];

/// Wherever the formula has a result, that is the value.
pub fn of(body: &Function, definitions: &Definitions, value: Value) -> Option<Formula> {
    within(DEEPEST, body, definitions, value)
}

fn within(depth: u32, body: &Function, definitions: &Definitions, value: Value) -> Option<Formula> {
    let depth = depth.checked_sub(1).filter(|_| body.values[value].is_integer())?;
    if let Some(place) = body.params().iter().position(|&param| param == value) {
        return (body.values[value] == Type::I32).then_some(Formula::Argument(place as u32));
    }
    if let Some(constant) = definitions.integer(value) {
        return constant.try_into().ok().map(Formula::Constant);
    }
    let of = |value| within(depth, body, definitions, value);
    match definitions.expression(value)? {
        (Op::Convert, &[source]) => of(source),
        (Op::Unary(UnaryOp::Neg), &[source]) => Some(Formula::Constant(0).binary(Operator::Subtract, of(source)?)),
        (Op::Binary(BinaryOp::Shl), &[left, right]) => {
            let count = definitions.integer(right).filter(|count| (0..31).contains(count))?;
            Some(of(left)?.binary(Operator::Multiply, Formula::Constant(1 << count)))
        }
        (Op::Binary(op), &[left, right]) => {
            let (_, operator) = OPERATORS.into_iter().find(|pair| pair.0 == *op)?;
            Some(of(left)?.binary(operator, of(right)?))
        }
        _ => None,
    }
}

/// Whether it is the same for all indices.
pub fn is_uniform(formula: &Formula) -> bool {
    match formula {
        Formula::Constant(_) => true,
        Formula::Argument(place) => *place >= 2,
        Formula::Binary(_, left, right) => is_uniform(left) && is_uniform(right),
    }
}

/// Whether it can be worked out for any numbers, since it divides only by positive constants.
pub fn is_total(formula: &Formula) -> bool {
    match formula {
        Formula::Binary(Operator::Divide | Operator::Remainder, _, right)
            if !matches!(**right, Formula::Constant(1..)) =>
        {
            false
        }
        Formula::Binary(_, left, right) => is_total(left) && is_total(right),
        _ => true,
    }
}

/// Of one that is total, in a function with the body's parameters.
pub fn emit(code: &mut Builder, formula: &Formula) -> Value {
    match formula {
        Formula::Constant(value) => code.i32(*value),
        Formula::Argument(place) => code.function.params()[*place as usize],
        Formula::Binary(operator, left, right) => {
            let (op, _) = OPERATORS.into_iter().find(|pair| pair.1 == *operator).expect("each has an operation");
            let [left, right] = [left, right].map(|side| emit(code, side));
            code.binary(op, left, right)
        }
    }
}

/// One that takes the same parameters as another, and gives a total formula's value.
pub fn formula_function(formula: &Formula, like: &Function) -> Function {
    let types: Vec<Type> = like.params().iter().map(|&param| like.values[param]).collect();
    let mut function = Function::new("formula".into(), &types, &[Type::I32]);
    let code = &mut Builder::at_end_of(&mut function, like.entry());
    let value = emit(code, formula);
    code.terminate(Terminator::Return([value][..].into()));
    function
}
