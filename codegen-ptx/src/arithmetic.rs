//! Arithmetic, comparisons and conversions. Where LLVM leaves a case undefined and the IR does not, the code handles
//! that case itself, so no result is ever poison.

use crate::unit::Unit;
use crate::{Result, Target};
use inkwell::types::{BasicTypeEnum, IntType};
use inkwell::values::{BasicValue, BasicValueEnum, FastMathFlags, FloatValue, IntValue};
use inkwell::{FloatPredicate, IntPredicate};
use ssa::{BinaryOp, Condition, Constant, Position, UnaryOp};

/// Not `nnan` or `ninf`: those make a NaN or an infinity poison, and a branch on it could then skip a bounds check.
const FAST_MATH: FastMathFlags = FastMathFlags::AllowContract
    .union(FastMathFlags::AllowReassoc)
    .union(FastMathFlags::NoSignedZeros)
    .union(FastMathFlags::AllowReciprocal)
    .union(FastMathFlags::ApproxFunc);

impl<'c> Unit<'c> {
    pub fn constant(&self, constant: Constant) -> Result<BasicValueEnum<'c>> {
        let bits = match constant {
            Constant::I32(value) => self.i32(value),
            Constant::I64(value) => self.i64(value),
            Constant::F32(bits) => self.i32(bits as i32),
            Constant::F64(bits) => self.i64(bits as i64),
            Constant::Null => self.i64(0),
        };
        self.reinterpret(bits.into(), self.ty(constant.value_type()))
    }

    pub fn unary(&self, op: UnaryOp, x: BasicValueEnum<'c>, position: &Position) -> Result<BasicValueEnum<'c>> {
        let apply = |name| self.intrinsic(name, &[x.get_type()], &[x]);
        // The flag says that the least integer, or zero, has a defined result too.
        let apply_to_all =
            |name| self.intrinsic(name, &[x.get_type()], &[x, self.context.bool_type().const_zero().into()]);
        let narrow = |width: IntType<'c>, is_signed| {
            let low = self.code.build_int_truncate(x.into_int_value(), width, "")?;
            Ok(self.code.build_int_cast_sign_flag(low, x.get_type().into_int_type(), is_signed, "")?.into())
        };
        match op {
            UnaryOp::Neg if x.is_float_value() => Ok(self.code.build_float_neg(x.into_float_value(), "")?.into()),
            UnaryOp::Neg => Ok(self.code.build_int_neg(x.into_int_value(), "")?.into()),
            UnaryOp::Abs if x.is_float_value() => apply("llvm.fabs"),
            UnaryOp::Abs => apply_to_all("llvm.abs"),
            UnaryOp::Sqrt => self.approximable(apply("llvm.sqrt")?, position),
            UnaryOp::Floor => apply("llvm.floor"),
            UnaryOp::Ceil => apply("llvm.ceil"),
            UnaryOp::Rint => apply("llvm.roundeven"),
            UnaryOp::BitCount => apply("llvm.ctpop"),
            UnaryOp::LeadingZeros => apply_to_all("llvm.ctlz"),
            UnaryOp::TrailingZeros => apply_to_all("llvm.cttz"),
            UnaryOp::ReverseBits => apply("llvm.bitreverse"),
            UnaryOp::ReverseBytes => apply("llvm.bswap"),
            UnaryOp::ToByte => narrow(self.context.i8_type(), true),
            UnaryOp::ToShort => narrow(self.context.i16_type(), true),
            UnaryOp::ToChar => narrow(self.context.i16_type(), false),
        }
    }

    /// None for an operation that floats lack. `Rem` is one: LLVM's `frem` is inexact on a GPU.
    pub fn binary(
        &self,
        op: BinaryOp,
        x: BasicValueEnum<'c>,
        y: BasicValueEnum<'c>,
        position: &Position,
    ) -> Result<Option<BasicValueEnum<'c>>> {
        let (BasicValueEnum::FloatValue(left), BasicValueEnum::FloatValue(right)) = (x, y) else {
            return Ok(Some(self.integer_binary(op, x.into_int_value(), y.into_int_value())?.into()));
        };
        let rounded = match op {
            BinaryOp::Add => self.code.build_float_add(left, right, "")?,
            BinaryOp::Sub => self.code.build_float_sub(left, right, "")?,
            BinaryOp::Mul => self.code.build_float_mul(left, right, "")?,
            BinaryOp::Div => self.code.build_float_div(left, right, "")?,
            BinaryOp::Min => return self.extreme("llvm.minimum", left, right).map(Some),
            BinaryOp::Max => return self.extreme("llvm.maximum", left, right).map(Some),
            _ => return Ok(None),
        };
        self.approximable(rounded.into(), position).map(Some)
    }

    /// PTX's `min` and `max` order the zeros as Java does, which LLVM exploits only for the kind that passes over a NaN.
    fn extreme(&self, name: &str, x: FloatValue<'c>, y: FloatValue<'c>) -> Result<BasicValueEnum<'c>> {
        let (ty, args) = (x.get_type(), [x.into(), y.into()]);
        if self.target == Target::Cpu {
            return self.intrinsic(name, &[ty.into()], &args);
        }
        let of_numbers = self.intrinsic(&format!("{name}num"), &[ty.into()], &args)?;
        let has_nan = self.code.build_float_compare(FloatPredicate::UNO, x, y, "")?;
        Ok(self.code.build_select(has_nan, ty.const_float(f64::NAN).into(), of_numbers, "")?)
    }

    fn approximable(&self, result: BasicValueEnum<'c>, position: &Position) -> Result<BasicValueEnum<'c>> {
        if self.source.may_approximate(position)
            && let Some(instruction) = result.as_instruction_value()
        {
            instruction.set_fast_math_flags(FAST_MATH)?;
        }
        Ok(result)
    }

    fn integer_binary(&self, op: BinaryOp, x: IntValue<'c>, y: IntValue<'c>) -> Result<IntValue<'c>> {
        let (code, ty) = (&self.code, x.get_type());
        let apply = |name| self.intrinsic(name, &[ty.into()], &[x.into(), y.into()]).map(|z| z.into_int_value());
        let count = || {
            let masked = code.build_and(y, self.i32(ty.get_bit_width() as i32 - 1), "")?;
            code.build_int_z_extend_or_bit_cast(masked, ty, "")
        };
        Ok(match op {
            BinaryOp::Add => code.build_int_add(x, y, "")?,
            BinaryOp::Sub => code.build_int_sub(x, y, "")?,
            BinaryOp::Mul => code.build_int_mul(x, y, "")?,
            BinaryOp::Div | BinaryOp::Rem => self.divide(op, x, y)?,
            BinaryOp::And => code.build_and(x, y, "")?,
            BinaryOp::Or => code.build_or(x, y, "")?,
            BinaryOp::Xor => code.build_xor(x, y, "")?,
            BinaryOp::Shl => code.build_left_shift(x, count()?, "")?,
            BinaryOp::Shr => code.build_right_shift(x, count()?, true, "")?,
            BinaryOp::UnsignedShr => code.build_right_shift(x, count()?, false, "")?,
            BinaryOp::Min => apply("llvm.smin")?,
            BinaryOp::Max => apply("llvm.smax")?,
            BinaryOp::MulHigh => self.multiply_high(x, y, true)?,
            BinaryOp::UnsignedMulHigh => self.multiply_high(x, y, false)?,
        })
    }

    /// The least integer over -1 is undefined in LLVM, so `x / -1` is computed as `-x / 1`.
    fn divide(&self, op: BinaryOp, x: IntValue<'c>, y: IntValue<'c>) -> Result<IntValue<'c>> {
        let (code, ty) = (&self.code, x.get_type());
        let by_minus_one = code.build_int_compare(IntPredicate::EQ, y, ty.const_all_ones(), "")?;
        let divisor = code.build_select(by_minus_one, ty.const_int(1, false), y, "")?.into_int_value();
        if op == BinaryOp::Rem {
            return Ok(code.build_int_signed_rem(x, divisor, "")?);
        }
        let quotient = code.build_int_signed_div(x, divisor, "")?;
        Ok(code.build_select(by_minus_one, code.build_int_neg(x, "")?, quotient, "")?.into_int_value())
    }

    fn multiply_high(&self, x: IntValue<'c>, y: IntValue<'c>, is_signed: bool) -> Result<IntValue<'c>> {
        let (code, width) = (&self.code, x.get_type().get_bit_width());
        let wide = if width == 32 { self.context.i64_type() } else { self.context.i128_type() };
        let widen = |value| code.build_int_cast_sign_flag(value, wide, is_signed, "");
        let product = code.build_int_mul(widen(x)?, widen(y)?, "")?;
        let high = code.build_right_shift(product, wide.const_int(width.into(), false), false, "")?;
        Ok(code.build_int_truncate(high, x.get_type(), "")?)
    }

    pub fn byte_dot(&self, signed: [bool; 2], args: &[BasicValueEnum<'c>]) -> Result<BasicValueEnum<'c>> {
        if self.target == Target::Gpu {
            let [left, right] = signed.map(|signed| if signed { 's' } else { 'u' });
            return self.intrinsic(&format!("llvm.nvvm.idp4a.{left}.{right}"), &[], args);
        }
        let (code, mut sum) = (&self.code, args[2].into_int_value());
        for above in [0, 8, 16, 24] {
            let byte = |side: usize| {
                let highest = code.build_left_shift(args[side].into_int_value(), self.i32(above), "")?;
                code.build_right_shift(highest, self.i32(24), signed[side], "")
            };
            sum = code.build_int_add(sum, code.build_int_mul(byte(0)?, byte(1)?, "")?, "")?;
        }
        Ok(sum.into())
    }

    pub fn compare(&self, condition: Condition, x: BasicValueEnum<'c>, y: BasicValueEnum<'c>) -> Result<IntValue<'c>> {
        let (of_integers, of_floats) = match condition {
            Condition::Eq => (IntPredicate::EQ, FloatPredicate::OEQ),
            Condition::Ne => (IntPredicate::NE, FloatPredicate::UNE),
            Condition::Lt => (IntPredicate::SLT, FloatPredicate::OLT),
            Condition::Le => (IntPredicate::SLE, FloatPredicate::OLE),
            Condition::Gt => (IntPredicate::SGT, FloatPredicate::OGT),
            Condition::Ge => (IntPredicate::SGE, FloatPredicate::OGE),
            Condition::Below => (IntPredicate::ULT, FloatPredicate::OLT),
        };
        Ok(match x {
            BasicValueEnum::FloatValue(x) => self.code.build_float_compare(of_floats, x, y.into_float_value(), "")?,
            BasicValueEnum::PointerValue(x) => {
                self.code.build_int_compare(of_integers, x, y.into_pointer_value(), "")?
            }
            _ => self.code.build_int_compare(of_integers, x.into_int_value(), y.into_int_value(), "")?,
        })
    }

    pub fn convert(&self, x: BasicValueEnum<'c>, to: BasicTypeEnum<'c>) -> Result<BasicValueEnum<'c>> {
        let code = &self.code;
        Ok(match (x, to) {
            (BasicValueEnum::FloatValue(x), BasicTypeEnum::IntType(to)) => self.saturate(x, to)?,
            (BasicValueEnum::FloatValue(x), _) => code.build_float_cast(x, to.into_float_type(), "")?.into(),
            (_, BasicTypeEnum::FloatType(to)) => code.build_signed_int_to_float(x.into_int_value(), to, "")?.into(),
            _ => code.build_int_cast_sign_flag(x.into_int_value(), to.into_int_type(), true, "")?.into(),
        })
    }

    fn saturate(&self, x: FloatValue<'c>, to: IntType<'c>) -> Result<BasicValueEnum<'c>> {
        if self.target == Target::Cpu {
            return self.intrinsic("llvm.fptosi.sat", &[to.into(), x.get_type().into()], &[x.into()]);
        }
        // PTX's `cvt` saturates by itself, which `fptosi.sat` does not exploit. But it makes 0 of a NaN only where
        // both types have 32 bits.
        let name = match (x.get_type() == self.context.f32_type(), to.get_bit_width()) {
            (true, 32) => return self.intrinsic("llvm.nvvm.f2i.rz", &[], &[x.into()]),
            (true, _) => "llvm.nvvm.f2ll.rz",
            (false, 32) => "llvm.nvvm.d2i.rz",
            (false, _) => "llvm.nvvm.d2ll.rz",
        };
        let converted = self.intrinsic(name, &[], &[x.into()])?;
        let is_nan = self.code.build_float_compare(FloatPredicate::UNO, x, x, "")?;
        Ok(self.code.build_select(is_nan, to.const_zero().into(), converted, "")?)
    }

    /// The same bits as another type of the same width.
    pub fn reinterpret(&self, x: BasicValueEnum<'c>, to: BasicTypeEnum<'c>) -> Result<BasicValueEnum<'c>> {
        Ok(match (x, to) {
            (BasicValueEnum::IntValue(x), BasicTypeEnum::PointerType(to)) => {
                self.code.build_int_to_ptr(x, to, "")?.into()
            }
            (BasicValueEnum::PointerValue(x), BasicTypeEnum::IntType(to)) => {
                self.code.build_ptr_to_int(x, to, "")?.into()
            }
            _ => self.code.build_bit_cast(x, to, "")?,
        })
    }
}
