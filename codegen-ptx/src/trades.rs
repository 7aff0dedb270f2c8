//! [`ssa::Machine::Trade`] on a GPU: a butterfly shuffle for each 32 bits of the value.

use crate::Result;
use crate::unit::Unit;
use inkwell::values::{BasicValueEnum, IntValue};
use ssa::{Storage, Type};

const ALL_LANES: i32 = -1;
const LAST_LANE: i32 = 31;

impl<'c> Unit<'c> {
    pub fn trade(
        &self,
        ty: Type,
        value: BasicValueEnum<'c>,
        distance: BasicValueEnum<'c>,
    ) -> Result<BasicValueEnum<'c>> {
        let (code, int, long) = (&self.code, self.context.i32_type(), self.context.i64_type());
        let shuffle = |word: IntValue<'c>| -> Result<IntValue<'c>> {
            let args = [self.i32(ALL_LANES).into(), word.into(), distance, self.i32(LAST_LANE).into()];
            Ok(self.intrinsic("llvm.nvvm.shfl.sync.bfly.i32", &[], &args)?.into_int_value())
        };
        if Storage::from(ty).bytes() == 4 {
            let word = shuffle(self.reinterpret(value, int.into())?.into_int_value())?;
            return self.reinterpret(word.into(), self.ty(ty));
        }
        if ty == Type::Ref {
            self.warp_barrier()?;
        }
        let bits = self.reinterpret(value, long.into())?.into_int_value();
        let half = |shift| -> Result<IntValue<'c>> {
            let word = code.build_int_truncate(code.build_right_shift(bits, self.i64(shift), false, "")?, int, "")?;
            Ok(code.build_left_shift(code.build_int_z_extend(shuffle(word)?, long, "")?, self.i64(shift), "")?)
        };
        let mut traded = code.build_or(half(0)?, half(32)?, "")?;
        if ty == Type::Ref {
            // The collector may look at it before the thread finds that it is to end.
            let all_run = self.is_below(self.i32(ALL_LANES - 1), self.ballot(self.i32(1).into())?.into_int_value())?;
            traded = code.build_select(all_run, traded, self.i64(0), "")?.into_int_value();
        }
        self.reinterpret(traded.into(), self.ty(ty))
    }
}
