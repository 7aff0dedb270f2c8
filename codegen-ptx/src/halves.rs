//! Half precision. PTX's `cvt` gives one NaN for all, and LLVM may give any, so a NaN's bits are worked out beside it.

use crate::unit::Unit;
use crate::{Result, Target};
use inkwell::FloatPredicate;
use inkwell::values::{BasicValueEnum, IntValue};
use ssa::{HalfFormat, HalfOp};

/// How many more bits a float's fraction has.
const FRACTION_SHIFT: i32 = 13;
const HALF_FRACTION: i32 = 0x3ff;
const QUIET_HALF: i32 = 0x7e00;
const QUIET_FLOAT: i32 = 0x7fc0_0000;

impl<'c> Unit<'c> {
    pub fn half(&self, op: HalfOp, x: BasicValueEnum<'c>) -> Result<BasicValueEnum<'c>> {
        if op == HalfOp::Narrow { self.narrow_to_half(x) } else { self.widen_half(x.into_int_value(), op) }
    }

    fn widen_half(&self, bits: IntValue<'c>, op: HalfOp) -> Result<BasicValueEnum<'c>> {
        let (code, context) = (&self.code, self.context);
        let short = code.build_int_truncate(bits, context.i16_type(), "")?;
        let half = code.build_bit_cast(short, context.f16_type(), "")?.into_float_value();
        let wide = code.build_float_ext(half, context.f32_type(), "")?;
        if op == HalfOp::WidenLoosely {
            return Ok(wide.into());
        }
        // The copies of the sign fall into the exponent, which is all ones anyway.
        let signed = code.build_int_s_extend(short, context.i32_type(), "")?;
        let nan =
            code.build_or(code.build_left_shift(signed, self.i32(FRACTION_SHIFT), "")?, self.i32(QUIET_FLOAT), "")?;
        let is_nan = code.build_float_compare(FloatPredicate::UNO, wide, wide, "")?;
        Ok(code.build_select(is_nan, code.build_bit_cast(nan, context.f32_type(), "")?, wide.into(), "")?)
    }

    fn narrow_to_half(&self, x: BasicValueEnum<'c>) -> Result<BasicValueEnum<'c>> {
        let (code, context, float) = (&self.code, self.context, x.into_float_value());
        let half = code.build_float_trunc(float, context.f16_type(), "")?;
        let short = code.build_bit_cast(half, context.i16_type(), "")?.into_int_value();
        let rounded = code.build_int_s_extend(short, context.i32_type(), "")?;
        let bits = code.build_bit_cast(x, context.i32_type(), "")?.into_int_value();
        let field =
            |shift, mask| code.build_and(code.build_right_shift(bits, self.i32(shift), true, "")?, self.i32(mask), "");
        let nan = code.build_or(field(16, i16::MIN.into())?, field(FRACTION_SHIFT, HALF_FRACTION)?, "")?;
        let is_nan = code.build_float_compare(FloatPredicate::UNO, float, float, "")?;
        Ok(code.build_select(is_nan, code.build_or(nan, self.i32(QUIET_HALF), "")?, rounded, "")?)
    }

    pub fn half_matrix_mul_add(
        &self,
        format: HalfFormat,
        args: &[BasicValueEnum<'c>],
    ) -> Result<Vec<BasicValueEnum<'c>>> {
        let (mut args, pair) = (args.to_vec(), self.context.f16_type().vec_type(2));
        if self.target == Target::Cpu {
            return self.never_continue().map(|()| args.split_off(6));
        }
        let name = match format {
            HalfFormat::Bfloat16 => "bf16",
            HalfFormat::Binary16 => {
                for factor in &mut args[..6] {
                    *factor = self.code.build_bit_cast(*factor, pair, "")?;
                }
                "f32.f32"
            }
        };
        let sums = self.intrinsic(&format!("llvm.nvvm.mma.m16n8k16.row.col.{name}"), &[], &args)?.into_struct_value();
        (0..4).map(|place| Ok(self.code.build_extract_value(sums, place, "")?)).collect()
    }
}
