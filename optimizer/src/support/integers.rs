//! Integer operations on constants. Floating point is left to LLVM.

use ssa::{BinaryOp, Condition, Constant, Op, Type, UnaryOp};

pub fn widened(constant: Constant) -> Option<i64> {
    match constant {
        Constant::I32(value) => Some(value.into()),
        Constant::I64(value) => Some(value),
        _ => None,
    }
}

/// The value, truncated to an integer type.
pub fn narrowed(value: i64, ty: Type) -> Constant {
    if ty == Type::I32 { Constant::I32(value as i32) } else { Constant::I64(value) }
}

/// The result of type `ty`, for arguments that were sign-extended.
pub fn evaluate(op: &Op, args: &[i64], ty: Type) -> Option<Constant> {
    let result = match (op, args) {
        _ if !ty.is_integer() => return None,
        (Op::Convert, &[x]) => x,
        (Op::ZeroExtend, &[x]) => (x as u32).into(),
        (Op::Unary(UnaryOp::Neg), &[x]) => x.wrapping_neg(),
        (Op::Unary(UnaryOp::Abs), &[x]) => x.wrapping_abs(),
        (Op::Unary(UnaryOp::ToByte), &[x]) => (x as i8).into(),
        (Op::Unary(UnaryOp::ToShort), &[x]) => (x as i16).into(),
        (Op::Unary(UnaryOp::ToChar), &[x]) => (x as u16).into(),
        (&Op::Binary(op), &[x, y]) => binary(op, x, y, ty)?,
        (&Op::Compare(condition), &[x, y]) => holds(condition, x, y).into(),
        _ => return None,
    };
    Some(narrowed(result, ty))
}

fn binary(op: BinaryOp, x: i64, y: i64, ty: Type) -> Option<i64> {
    let (count, unsigned) = if ty == Type::I32 { (y & 31, (x as u32).into()) } else { (y & 63, x as u64) };
    Some(match op {
        BinaryOp::Add => x.wrapping_add(y),
        BinaryOp::Sub => x.wrapping_sub(y),
        BinaryOp::Mul => x.wrapping_mul(y),
        BinaryOp::Div if y != 0 => x.wrapping_div(y),
        BinaryOp::Rem if y != 0 => x.wrapping_rem(y),
        BinaryOp::And => x & y,
        BinaryOp::Or => x | y,
        BinaryOp::Xor => x ^ y,
        BinaryOp::Shl => x << count,
        BinaryOp::Shr => x >> count,
        BinaryOp::UnsignedShr => (unsigned >> count) as i64,
        BinaryOp::Min => x.min(y),
        BinaryOp::Max => x.max(y),
        BinaryOp::Div | BinaryOp::Rem | BinaryOp::MulHigh | BinaryOp::UnsignedMulHigh => return None,
    })
}

pub fn holds(condition: Condition, x: i64, y: i64) -> bool {
    match condition {
        Condition::Eq => x == y,
        Condition::Ne => x != y,
        Condition::Lt => x < y,
        Condition::Le => x <= y,
        Condition::Gt => x > y,
        Condition::Ge => x >= y,
        // Sign extension keeps the unsigned order.
        Condition::Below => (x as u64) < (y as u64),
    }
}

/// What `x op constant` comes to for any `x`.
pub enum Identity {
    Left,
    Right,
}

pub fn identity(op: BinaryOp, right: i64) -> Option<Identity> {
    use BinaryOp::*;
    match (op, right) {
        (Add | Sub | Or | Xor | Shl | Shr | UnsignedShr, 0) | (Mul | Div, 1) | (And, -1) => Some(Identity::Left),
        (Mul | And, 0) | (Or, -1) => Some(Identity::Right),
        _ => None,
    }
}

pub fn commutes(op: BinaryOp) -> bool {
    use BinaryOp::*;
    matches!(op, Add | Mul | And | Or | Xor | Min | Max | MulHigh | UnsignedMulHigh)
}

/// The condition that holds of two integers exactly when this one does not.
pub fn negated(condition: Condition) -> Option<Condition> {
    use Condition::*;
    Some(match condition {
        Eq => Ne,
        Ne => Eq,
        Lt => Ge,
        Le => Gt,
        Gt => Le,
        Ge => Lt,
        Below => return None,
    })
}

/// The condition that says the same with its operands swapped.
pub fn mirrored(condition: Condition) -> Option<Condition> {
    use Condition::*;
    Some(match condition {
        Eq | Ne => condition,
        Lt => Gt,
        Le => Ge,
        Gt => Lt,
        Ge => Le,
        Below => return None,
    })
}
