//! Writes a value of the body as a [`Formula`] of its parameters.

use crate::support::definitions::Definitions;
use kernel_image::{Formula, Operator};
use ssa::{BinaryOp, Function, Op, Type, UnaryOp, Value};

const DEEPEST: u32 = 12;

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
            let operator = match op {
                BinaryOp::Add => Operator::Add,
                BinaryOp::Sub => Operator::Subtract,
                BinaryOp::Mul => Operator::Multiply,
                BinaryOp::Div => Operator::Divide,
                BinaryOp::Rem => Operator::Remainder,
                BinaryOp::Min => Operator::Min,
                BinaryOp::Max => Operator::Max,
                _ => return None,
            };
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
