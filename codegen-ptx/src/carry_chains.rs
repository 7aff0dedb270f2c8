//! The step of multiple-precision arithmetic, `x * y + a + b` in 128 bits.
//!
//! LLVM would compute the product's two halves apart, in seven 32-bit multiplications. Written with PTX's carry flag it
//! takes four, since ptxas makes one `IMAD.WIDE` of each `mad.lo.cc` and the `madc.hi` after it.

use crate::unit::Unit;
use crate::{Result, Target};
use inkwell::attributes::AttributeLoc;
use inkwell::values::{BasicMetadataValueEnum, BasicValueEnum};

/// `r` collects the even columns and `m` the odd ones.
const CHAIN: &str = "{
	.reg .u32 x<2>, y<2>, a<2>, b<2>, r<4>, m<3>;
	mov.b64 {x0, x1}, $2;
	mov.b64 {y0, y1}, $3;
	mov.b64 {a0, a1}, $4;
	mov.b64 {b0, b1}, $5;
	mad.lo.cc.u32 r0, x0, y0, a0;
	madc.hi.cc.u32 r1, x0, y0, a1;
	madc.lo.cc.u32 r2, x1, y1, 0;
	madc.hi.u32 r3, x1, y1, 0;
	mad.lo.cc.u32 m0, x0, y1, b1;
	madc.hi.u32 m1, x0, y1, 0;
	mad.lo.cc.u32 m0, x1, y0, m0;
	madc.hi.cc.u32 m1, x1, y0, m1;
	addc.u32 m2, 0, 0;
	add.cc.u32 r0, r0, b0;
	addc.cc.u32 r1, r1, m0;
	addc.cc.u32 r2, r2, m1;
	addc.u32 r3, r3, m2;
	mov.b64 $0, {r0, r1};
	mov.b64 $1, {r2, r3};
	}";

impl<'c> Unit<'c> {
    /// Computes both halves and gives one. The code is pure, so LLVM merges it with that for the other half.
    pub fn wide_mul_add(&self, upper: bool, args: &[BasicValueEnum<'c>]) -> Result<BasicValueEnum<'c>> {
        let word = self.context.i64_type();
        if self.target == Target::Cpu {
            let wide = self.context.i128_type();
            let widened = |index: usize| self.code.build_int_z_extend(args[index].into_int_value(), wide, "");
            let mut sum = self.code.build_int_mul(widened(0)?, widened(1)?, "")?;
            for addend in [widened(2)?, widened(3)?] {
                sum = self.code.build_int_add(sum, addend, "")?;
            }
            let half = self.code.build_right_shift(sum, wide.const_int(64 * u64::from(upper), false), false, "")?;
            return Ok(self.code.build_int_truncate(half, word, "")?.into());
        }
        let ty = self.context.struct_type(&[word.into(); 2], false).fn_type(&[word.into(); 4], false);
        let chain = self.context.create_inline_asm(ty, CHAIN.into(), "=l,=l,l,l,l,l".into(), false, false, None, false);
        let args: Vec<BasicMetadataValueEnum> = args.iter().map(|&arg| arg.into()).collect();
        let call = self.code.build_indirect_call(ty, chain, &args, "")?;
        // A `memory` attribute of 0 is `memory(none)`.
        for name in ["memory", "nounwind", "willreturn"] {
            call.add_attribute(AttributeLoc::Function, self.attribute(name));
        }
        let halves = call.try_as_basic_value().unwrap_basic().into_struct_value();
        Ok(self.code.build_extract_value(halves, upper.into(), "")?)
    }
}
