//! Divisions of floats, in groups on a GPU.

use super::constant_of;
use crate::Result;
use crate::unit::Unit;
use inkwell::FloatPredicate;
use inkwell::values::{BasicValueEnum, FloatValue};
use ssa::{BinaryOp, Function, Inst, Op};

/// 2^-100. With a dividend and a quotient of this size no step underflows, so all round as they do for operands between
/// 1 and 2. A divisor that is zero, subnormal or has no normal reciprocal, and an overflow, give NaN or zero.
const LEAST_USUAL: f64 = 1.0 / (1u128 << 100) as f64;

impl<'c> Unit<'c> {
    /// The divisions that the instructions begin with, if they gain by being a group.
    pub fn leading_quotients<'f>(&self, function: &Function, insts: &'f [Inst]) -> Option<&'f [Inst]> {
        // LLVM and ptxas have shorter ways for a constant divisor.
        let divides =
            |inst: &Inst| inst.op == Op::Binary(BinaryOp::Div) && constant_of(function, inst.args[1]).is_none();
        let count = self.leading_group(function, insts, divides);
        (count > 1).then(|| &insts[..count])
    }

    /// Each dividend is followed by its divisor.
    pub fn quotients(&self, operands: &[BasicValueEnum<'c>]) -> Result<Vec<BasicValueEnum<'c>>> {
        let (code, float) = (&self.code, self.context.f32_type());
        let pairs = operands.chunks(2).map(|pair| (pair[0].into_float_value(), pair[1].into_float_value()));
        let (mut quick, mut all_usual) = (Vec::new(), self.context.bool_type().const_all_ones());
        for (dividend, divisor) in pairs.clone() {
            let quotient = self.usual_quotient(dividend, divisor)?;
            for value in [dividend, quotient] {
                let size = self.intrinsic("llvm.fabs", &[float.into()], &[value.into()])?.into_float_value();
                let is_usual =
                    code.build_float_compare(FloatPredicate::OGE, size, float.const_float(LEAST_USUAL), "")?;
                all_usual = code.build_and(all_usual, is_usual, "")?;
            }
            quick.push(quotient);
        }
        let divide = |(dividend, divisor): (FloatValue<'c>, FloatValue<'c>)| {
            Ok(code.build_float_div(dividend, self.pinned(divisor.into())?.into_float_value(), "")?)
        };
        self.unless_unusual(all_usual, &quick, || pairs.map(divide).collect())
    }

    fn usual_quotient(&self, dividend: FloatValue<'c>, divisor: FloatValue<'c>) -> Result<FloatValue<'c>> {
        let (guess, negated) = (self.rough_reciprocal(divisor)?, self.code.build_float_neg(divisor, "")?);
        let reciprocal = self.fused(guess, self.fused(negated, guess, divisor.get_type().const_float(1.0))?, guess)?;
        let quotient = self.code.build_float_mul(dividend, reciprocal, "")?;
        self.fused(reciprocal, self.fused(negated, quotient, dividend)?, quotient)
    }
}
