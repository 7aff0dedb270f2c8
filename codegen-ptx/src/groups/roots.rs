//! Square roots of floats, and their reciprocals, in groups on a GPU.

use super::constant_of;
use crate::Result;
use crate::unit::Unit;
use inkwell::FloatPredicate;
use inkwell::values::{BasicValueEnum, FloatValue};
use ssa::{BinaryOp, Constant, Function, Inst, Op, UnaryOp};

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
        let count = self.leading_group(function, insts, |inst| inst.op == Op::Unary(UnaryOp::Sqrt));
        let is_one = |value| constant_of(function, value) == Some(Constant::F32(1f32.to_bits()));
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
        self.unless_unusual(all_usual, &quick, || {
            let root = |&x| Ok(self.intrinsic("llvm.sqrt", &[float.into()], &[self.pinned(x)?])?.into_float_value());
            let mut general = squares.iter().map(root).collect::<Result<Vec<_>>>()?;
            for root in general.clone().into_iter().filter(|_| reciprocals) {
                general.push(code.build_float_div(float.const_float(1.0), root, "")?);
            }
            Ok(general)
        })
    }

    fn usual_root(&self, x: FloatValue<'c>) -> Result<FloatValue<'c>> {
        let inverse = self.intrinsic("llvm.nvvm.rsqrt.approx.ftz.f", &[], &[x.into()])?.into_float_value();
        let root = self.code.build_float_mul(x, inverse, "")?;
        let slope = self.code.build_float_mul(inverse, x.get_type().const_float(0.5), "")?;
        self.fused(self.fused(self.code.build_float_neg(root, "")?, root, x)?, slope, root)
    }

    fn usual_reciprocal(&self, x: FloatValue<'c>) -> Result<FloatValue<'c>> {
        let guess = self.rough_reciprocal(x)?;
        let excess = self.fused(guess, x, x.get_type().const_float(-1.0))?;
        self.fused(guess, self.code.build_float_neg(excess, "")?, guess)
    }
}
