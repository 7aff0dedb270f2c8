//! The elementary functions of floats under fast math: a GPU's special function unit, and series on the processor.

use crate::unit::Unit;
use crate::{Result, Target};
use inkwell::FloatPredicate;
use inkwell::values::{BasicValueEnum, FloatValue};
use ssa::Elementary;
use std::f64::consts::{FRAC_1_SQRT_2, LN_2, TAU};

const FRACTION_BITS: i64 = 52;
const EXPONENT_BIAS: f64 = 1023.0;
/// Two to this power, or to its negative, is beyond any float.
const WIDEST_EXPONENT: f64 = 200.0;

impl<'c> Unit<'c> {
    pub fn approximate(&self, function: Elementary, x: BasicValueEnum<'c>) -> Result<BasicValueEnum<'c>> {
        if self.target == Target::Gpu {
            return match function {
                Elementary::Sin => self.intrinsic("llvm.nvvm.sin.approx.f", &[], &[x]),
                Elementary::Cos => self.intrinsic("llvm.nvvm.cos.approx.f", &[], &[x]),
                Elementary::Exp2 => self.intrinsic("llvm.nvvm.ex2.approx", &[x.get_type()], &[x]),
                Elementary::Log2 => self.intrinsic("llvm.nvvm.lg2.approx.f", &[], &[x]),
            };
        }
        // In a double, no float is denormal and no result overflows.
        let wide = self.code.build_float_ext(x.into_float_value(), self.context.f64_type(), "")?;
        let result = match function {
            Elementary::Sin => self.sine(wide, 0.0)?,
            Elementary::Cos => self.sine(wide, 0.25)?,
            Elementary::Exp2 => self.exp2(wide)?,
            Elementary::Log2 => self.log2(wide)?,
        };
        Ok(self.code.build_float_trunc(result, self.context.f32_type(), "")?.into())
    }

    /// `phase` is in turns.
    fn sine(&self, x: FloatValue<'c>, phase: f64) -> Result<FloatValue<'c>> {
        let turns = self.series(x, &[phase, 1.0 / TAU])?;
        let rest = self.code.build_float_sub(turns, self.of_doubles("llvm.roundeven", &[turns])?, "")?;
        let terms: Vec<f64> = (0..10).map(|k| (-1f64).powi(k) * taylor_term(TAU, 2 * k + 1)).collect();
        self.odd_series(rest, &terms)
    }

    fn exp2(&self, x: FloatValue<'c>) -> Result<FloatValue<'c>> {
        let code = &self.code;
        let limited = self.choose(FloatPredicate::OGT, x, WIDEST_EXPONENT, WIDEST_EXPONENT, x)?;
        let limited = self.choose(FloatPredicate::OLT, x, -WIDEST_EXPONENT, -WIDEST_EXPONENT, limited)?;
        let whole = self.of_doubles("llvm.roundeven", &[limited])?;
        // This sum has the biased exponent in its lowest bits.
        let biased = code.build_float_add(whole, self.f64(EXPONENT_BIAS + (1i64 << FRACTION_BITS) as f64), "")?;
        let bits = code.build_bit_cast(biased, self.context.i64_type(), "")?.into_int_value();
        let power = code.build_bit_cast(code.build_left_shift(bits, self.i64(FRACTION_BITS), "")?, x.get_type(), "")?;
        let terms: Vec<f64> = (0..8).map(|k| taylor_term(LN_2, k)).collect();
        let fraction = self.series(code.build_float_sub(limited, whole, "")?, &terms)?;
        Ok(code.build_float_mul(fraction, power.into_float_value(), "")?)
    }

    /// Splits off a power of two that leaves `m` within a factor of √2 from 1. Then ln m = 2 artanh((m - 1) / (m + 1)).
    fn log2(&self, x: FloatValue<'c>) -> Result<FloatValue<'c>> {
        let code = &self.code;
        let bits = code.build_bit_cast(x, self.context.i64_type(), "")?.into_int_value();
        let above = code.build_int_sub(bits, self.i64(FRAC_1_SQRT_2.to_bits() as i64), "")?;
        let exponent = code.build_right_shift(above, self.i64(FRACTION_BITS), true, "")?;
        let rest = code.build_int_sub(bits, code.build_left_shift(exponent, self.i64(FRACTION_BITS), "")?, "")?;
        let rest = code.build_bit_cast(rest, x.get_type(), "")?.into_float_value();
        let ratio = code.build_float_div(self.series(rest, &[-1.0, 1.0])?, self.series(rest, &[1.0, 1.0])?, "")?;
        let terms: Vec<f64> = (0..5).map(|k| 2.0 / LN_2 / f64::from(2 * k + 1)).collect();
        let exponent = code.build_int_truncate(exponent, self.context.i32_type(), "")?;
        let whole = code.build_signed_int_to_float(exponent, x.get_type(), "")?;
        let usual = code.build_float_add(whole, self.odd_series(ratio, &terms)?, "")?;
        let result = self.choose(FloatPredicate::OEQ, x, f64::INFINITY, f64::INFINITY, usual)?;
        let result = self.choose(FloatPredicate::OEQ, x, 0.0, f64::NEG_INFINITY, result)?;
        self.choose(FloatPredicate::ULT, x, 0.0, f64::NAN, result)
    }

    /// `special` where `x` compares so with the bound, and otherwise `usual`.
    fn choose(
        &self,
        test: FloatPredicate,
        x: FloatValue<'c>,
        bound: f64,
        special: f64,
        usual: FloatValue<'c>,
    ) -> Result<FloatValue<'c>> {
        let holds = self.code.build_float_compare(test, x, self.f64(bound), "")?;
        Ok(self.code.build_select(holds, self.f64(special), usual, "")?.into_float_value())
    }

    /// The coefficients are those of x, x³ and so on.
    fn odd_series(&self, x: FloatValue<'c>, coefficients: &[f64]) -> Result<FloatValue<'c>> {
        let even = self.series(self.code.build_float_mul(x, x, "")?, coefficients)?;
        Ok(self.code.build_float_mul(x, even, "")?)
    }

    /// The coefficients are those of 1, x and so on.
    fn series(&self, x: FloatValue<'c>, coefficients: &[f64]) -> Result<FloatValue<'c>> {
        let (&highest, lower) = coefficients.split_last().expect("a series has terms");
        lower
            .iter()
            .rev()
            .try_fold(self.f64(highest), |sum, &term| self.of_doubles("llvm.fma", &[sum, x, self.f64(term)]))
    }

    fn of_doubles(&self, intrinsic: &str, args: &[FloatValue<'c>]) -> Result<FloatValue<'c>> {
        let args: Vec<BasicValueEnum> = args.iter().map(|&arg| arg.into()).collect();
        Ok(self.intrinsic(intrinsic, &[self.context.f64_type().into()], &args)?.into_float_value())
    }

    fn f64(&self, value: f64) -> FloatValue<'c> {
        self.context.f64_type().const_float(value)
    }
}

/// xⁿ / n!
fn taylor_term(x: f64, n: i32) -> f64 {
    (1..=n).fold(1.0, |term, k| term * x / f64::from(k))
}
