//! Turns each check into a branch to its function's one report of a failure.

use super::{Current, Lowering, copy};
use crate::java::runtime::OBJECT_ARRAY;
use kernel_image::abi;
use ssa::{BinaryOp, Block, Builder, Check, Condition, Edge, Inst, Op, Type, Value};

/// A failure's kind lies in the low bits of one word with its site, so that a failing branch sets one register.
const KIND_BITS: u32 = 4;

/// The blocks that a function's checks fail to, made on first use.
#[derive(Default)]
pub struct Reports {
    /// Takes the kind and site.
    plain: Option<Block>,
    /// Takes two `I32` details as well.
    detailed: Option<Block>,
}

impl Lowering<'_, '_> {
    pub(super) fn lower_check(&mut self, builder: &mut Builder, current: &mut Current, check: Check, inst: &Inst) {
        let args = &inst.args;
        let passes = match check {
            Check::Cast(ty) => self.type_test(builder, args[0], ty, true),
            Check::Store => self.store_test(builder, args),
            _ => self.support.check_passes(builder, check, args),
        };
        let failed = builder.guard(passes);
        let passed = std::mem::replace(&mut builder.block, failed);
        let (kind, details) = match check {
            Check::NotNull => (abi::FAILURE_NULL, None),
            Check::Divisor => (abi::FAILURE_DIVISOR, None),
            Check::Initialized(class) => (abi::FAILURE_UNINITIALIZED, Some([self.id_of(builder, class); 2])),
            Check::Bounds => (abi::FAILURE_BOUNDS, Some([args[0], args[1]])),
            Check::ArraySize => (abi::FAILURE_ARRAY_SIZE, Some([args[0]; 2])),
            Check::Store => (abi::FAILURE_STORE, Some([super::objects::type_id(builder, args[1]); 2])),
            Check::Cast(ty) => {
                let wanted = builder.i32(self.manifest.type_index(ty) as i32);
                (abi::FAILURE_CAST, Some([super::objects::type_id(builder, args[0]), wanted]))
            }
        };
        let code = builder.i32((self.traces.site(current.id, &inst.position) << KIND_BITS | kind) as i32);
        match details {
            Some([a, b]) => {
                let report = self.detailed_report(builder.function, current);
                builder.jump(report, &[code, a, b]);
            }
            None => {
                let report = self.plain_report(builder.function, current);
                builder.jump(report, &[code]);
            }
        }
        builder.block = passed;
        if let Some(&result) = inst.results.first() {
            copy(builder, args[0], result);
        }
    }

    /// Collections keep their elements in plain `Object[]`s, which take anything.
    fn store_test(&mut self, builder: &mut Builder, args: &[Value]) -> Value {
        let (test, done) = (builder.function.add_block(&[]), builder.function.add_block(&[Type::I32]));
        builder.function.blocks[test].cold = builder.function.blocks[builder.block].cold;
        builder.function.blocks[done].cold = builder.function.blocks[builder.block].cold;
        let (actual, plain) = (super::objects::type_id(builder, args[0]), self.id_of(builder, *OBJECT_ARRAY));
        let is_plain = builder.compare(Condition::Eq, actual, plain);
        builder.branch(is_plain, Edge::new(done, &[is_plain]), test);
        builder.block = test;
        let passes = self.support.check_passes(builder, Check::Store, args);
        builder.jump(done, &[passes]);
        builder.block = done;
        builder.function.blocks[done].params[0]
    }

    fn plain_report(&mut self, function: &mut ssa::Function, current: &mut Current) -> Block {
        let detailed = self.detailed_report(function, current);
        *current.reports.plain.get_or_insert_with(|| {
            let block = function.add_block(&[Type::I32]);
            function.blocks[block].cold = true;
            let code = function.blocks[block].params[0];
            Builder::at_end_of(function, block).jump(detailed, &[code; 3]);
            block
        })
    }

    fn detailed_report(&mut self, function: &mut ssa::Function, current: &mut Current) -> Block {
        *current.reports.detailed.get_or_insert_with(|| {
            let block = function.add_block(&[Type::I32; 3]);
            function.blocks[block].cold = true;
            let params = function.blocks[block].params.clone();
            let mut builder = Builder::at_end_of(function, block);
            let (mask, shift) = (builder.i32((1 << KIND_BITS) - 1), builder.i32(KIND_BITS as i32));
            let kind = builder.binary(BinaryOp::And, params[0], mask);
            let site = builder.binary(BinaryOp::UnsignedShr, params[0], shift);
            let [a, b] = [params[1], params[2]].map(|detail| builder.value(Op::Convert, &[detail], Type::I64));
            self.support.fail(&mut builder, &[kind, site, current.path, a, b]);
            block
        })
    }
}
