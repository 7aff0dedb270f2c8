//! Square roots of floats, and their reciprocals, on a GPU.
//!
//! `ptxas` makes each of them an approximation, a correction, and a branch for unusual operands. These are the same
//! corrections, so they round as IEEE 754 says, but a group has one branch, and its members can overlap.

use crate::control_flow::WARM_WEIGHT;
use crate::unit::Unit;
use crate::{Result, Target};
use inkwell::FloatPredicate;
use inkwell::values::{BasicValueEnum, FloatValue};
use ssa::{BinaryOp, Constant, Function, Inst, Op, Type, UnaryOp};

/// 2^-50. The correction of a smaller root would underflow. Zero, infinity and what has no root come out as NaN.
const LEAST_ROOT: f64 = 1.0 / (1u64 << 50) as f64;

#[derive(Clone, Copy)]
pub struct Roots<'f> {
    /// The roots, and then either the reciprocal of each or nothing.
    pub insts: &'f [Inst],
    pub count: usize,
}

impl<'c> Unit<'c> {
    /// The group that the instructions begin with, if it gains by being one.
    pub fn leading_roots<'f>(&self, function: &Function, insts: &'f [Inst]) -> Option<Roots<'f>> {
        let is_exact = |inst: &Inst| self.target == Target::Gpu && !self.source.may_approximate(&inst.position);
        let is_root = |&(place, inst): &(usize, &Inst)| {
            inst.op == Op::Unary(UnaryOp::Sqrt)
                && function.values[inst.args[0]] == Type::F32
                && is_exact(inst)
                && insts[..place].iter().all(|earlier| earlier.results[0] != inst.args[0])
        };
        let count = insts.iter().enumerate().take_while(is_root).count();
        let is_one = |value| {
            let mut first = function.blocks[function.entry()].insts.iter();
            first.any(|inst| inst.op == Op::Const(Constant::F32(1f32.to_bits())) && inst.results[0] == value)
        };
        let inverts = |(root, inst): (&Inst, &Inst)| {
            inst.op == Op::Binary(BinaryOp::Div) && inst.args[1] == root.results[0] && is_one(inst.args[0])
        };
        let has_reciprocals = insts.get(count..2 * count).is_some_and(|after| insts.iter().zip(after).all(inverts));
        let insts = &insts[..if has_reciprocals { 2 * count } else { count }];
        (insts.len() > 1).then_some(Roots { insts, count })
    }

    /// The roots, then their reciprocals if those are wanted.
    pub fn roots(&self, squares: &[BasicValueEnum<'c>], reciprocals: bool) -> Result<Vec<BasicValueEnum<'c>>> {
        let (code, float) = (&self.code, self.context.f32_type());
        let mut quick = squares.iter().map(|x| self.usual_root(x.into_float_value())).collect::<Result<Vec<_>>>()?;
        let mut all_usual = self.context.bool_type().const_all_ones();
        for root in quick.clone() {
            let is_usual = code.build_float_compare(FloatPredicate::OGE, root, float.const_float(LEAST_ROOT), "")?;
            all_usual = code.build_and(all_usual, is_usual, "")?;
            quick.extend(reciprocals.then(|| self.usual_reciprocal(root)).transpose()?);
        }
        let (before, [unusual, done]) = self.blocks_after_current();
        let branch = code.build_conditional_branch(all_usual, done, unusual)?;
        let weights =
            [self.context.metadata_string("branch_weights").into(), self.i32(WARM_WEIGHT).into(), self.i32(1).into()];
        self.annotate(branch, "prof", self.context.metadata_node(&weights))?;

        code.position_at_end(unusual);
        let root = |&x| Ok(self.intrinsic("llvm.sqrt", &[float.into()], &[self.pinned(x)?])?.into_float_value());
        let mut general = squares.iter().map(root).collect::<Result<Vec<_>>>()?;
        for root in general.clone().into_iter().filter(|_| reciprocals) {
            general.push(code.build_float_div(float.const_float(1.0), root, "")?);
        }
        code.build_unconditional_branch(done)?;

        code.position_at_end(done);
        let either = |(quick, general): (&FloatValue<'c>, &FloatValue<'c>)| {
            let phi = code.build_phi(float, "")?;
            phi.add_incoming(&[(quick, before), (general, unusual)]);
            Ok(phi.as_basic_value())
        };
        quick.iter().zip(&general).map(either).collect()
    }

    fn usual_root(&self, x: FloatValue<'c>) -> Result<FloatValue<'c>> {
        let inverse = self.intrinsic("llvm.nvvm.rsqrt.approx.ftz.f", &[], &[x.into()])?.into_float_value();
        let root = self.code.build_float_mul(x, inverse, "")?;
        let slope = self.code.build_float_mul(inverse, x.get_type().const_float(0.5), "")?;
        self.fused(self.fused(self.code.build_float_neg(root, "")?, root, x)?, slope, root)
    }

    fn usual_reciprocal(&self, x: FloatValue<'c>) -> Result<FloatValue<'c>> {
        let guess = self.intrinsic("llvm.nvvm.rcp.approx.ftz.f", &[], &[x.into()])?.into_float_value();
        let excess = self.fused(guess, x, x.get_type().const_float(-1.0))?;
        self.fused(guess, self.code.build_float_neg(excess, "")?, guess)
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
