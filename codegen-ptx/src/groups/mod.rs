//! Groups of neighbouring square roots, or divisions, of floats on a GPU.
//!
//! `ptxas` makes each of them an approximation, a correction, and a branch for unusual operands. These are the same
//! corrections, so they round as IEEE 754 says, but a group has one branch, and its members can overlap.

mod quotients;
mod roots;

pub use roots::Roots;

use crate::control_flow::WARM_WEIGHT;
use crate::unit::Unit;
use crate::{Result, Target};
use inkwell::values::{BasicValueEnum, FloatValue, IntValue};
use ssa::{Constant, Function, Inst, Op, Type, Value};

impl<'c> Unit<'c> {
    /// How many of the first instructions are of the kind, must be exact, and need none of the others' results.
    fn leading_group(&self, function: &Function, insts: &[Inst], is_of_kind: impl Fn(&Inst) -> bool) -> usize {
        let is_member = |&(place, inst): &(usize, &Inst)| {
            self.target == Target::Gpu
                && is_of_kind(inst)
                && function.values[inst.args[0]] == Type::F32
                && !self.source.may_approximate(&inst.position)
                && insts[..place].iter().all(|earlier| !inst.args.contains(&earlier.results[0]))
        };
        insts.iter().enumerate().take_while(is_member).count()
    }

    /// The quick results, or else those that `general` works out behind a branch.
    fn unless_unusual(
        &self,
        all_usual: IntValue<'c>,
        quick: &[FloatValue<'c>],
        general: impl FnOnce() -> Result<Vec<FloatValue<'c>>>,
    ) -> Result<Vec<BasicValueEnum<'c>>> {
        let code = &self.code;
        let (before, [unusual, done]) = self.blocks_after_current();
        let branch = code.build_conditional_branch(all_usual, done, unusual)?;
        let weights =
            [self.context.metadata_string("branch_weights").into(), self.i32(WARM_WEIGHT).into(), self.i32(1).into()];
        self.annotate(branch, "prof", self.context.metadata_node(&weights))?;

        code.position_at_end(unusual);
        let general = general()?;
        code.build_unconditional_branch(done)?;

        code.position_at_end(done);
        let either = |(quick, general): (&FloatValue<'c>, &FloatValue<'c>)| {
            let phi = code.build_phi(quick.get_type(), "")?;
            phi.add_incoming(&[(quick, before), (general, unusual)]);
            Ok(phi.as_basic_value())
        };
        quick.iter().zip(&general).map(either).collect()
    }

    fn rough_reciprocal(&self, x: FloatValue<'c>) -> Result<FloatValue<'c>> {
        Ok(self.intrinsic("llvm.nvvm.rcp.approx.ftz.f", &[], &[x.into()])?.into_float_value())
    }

    fn fused(&self, x: FloatValue<'c>, y: FloatValue<'c>, z: FloatValue<'c>) -> Result<FloatValue<'c>> {
        Ok(self.intrinsic("llvm.fma", &[x.get_type().into()], &[x.into(), y.into(), z.into()])?.into_float_value())
    }

    /// The same float, but LLVM cannot move what uses it out of this block, as it would for a cheap `sqrt`.
    fn pinned(&self, x: BasicValueEnum<'c>) -> Result<BasicValueEnum<'c>> {
        let ty = self.context.f32_type().fn_type(&[x.get_type().into()], false);
        let (text, operands) = ("mov.f32 $0, $1;".to_owned(), "=f,f".to_owned());
        let assembly = self.context.create_inline_asm(ty, text, operands, true, false, None, false);
        let call = self.code.build_indirect_call(ty, assembly, &[x.into()], "")?;
        Ok(call.try_as_basic_value().unwrap_basic())
    }
}

fn constant_of(function: &Function, value: Value) -> Option<Constant> {
    function.blocks[function.entry()].insts.iter().find_map(|inst| match inst.op {
        Op::Const(constant) if inst.results[0] == value => Some(constant),
        _ => None,
    })
}
