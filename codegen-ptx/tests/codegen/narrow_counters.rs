//! Indices that wrap inside a loop which LLVM vectorises.

use crate::support::*;
use codegen_ptx::Target;
use ssa::*;

const TABLE: Access =
    Access { alias: AliasClass(1), constant: true, space: Space::Global, order: Order::Plain, run_bytes: 0 };
const OUTPUT: Access = Access { alias: AliasClass(2), constant: false, ..TABLE };
const BASE: i32 = 40_000;
const TRIPS: i32 = 70_000;

/// `for (k = 0; k < trips; k++) out[k] = table[base + wrapped(k)]`, where `extension` widens the sum.
/// Without one the sum has 64 bits, as in a loop whose checks the optimiser has removed.
fn gather(extension: Option<Op>, wrapped: impl FnOnce(&mut Builder, Value) -> Value) -> Module {
    kernel(&[Type::Ref, Type::Ref, Type::I32, Type::I32], |b, _, p| {
        fold(b, p[3], p[3], |b, k, unused| {
            let wrapped = wrapped(b, k);
            let mut terms = [p[2], wrapped];
            if extension.is_none() {
                terms = terms.map(|term| b.value(Op::Convert, &[term], Type::I64));
            }
            let sum = b.binary(BinaryOp::Add, terms[0], terms[1]);
            let index = extension.map_or(sum, |extension| b.value(extension, &[sum], Type::I64));
            let element = get(b, Storage::I32, TABLE, p[0], index);
            put(b, OUTPUT, p[1], k, element);
            unused
        });
    })
}

fn with(b: &mut Builder, op: BinaryOp, left: Value, right: i32) -> Value {
    let right = b.i32(right);
    b.binary(op, left, right)
}

#[track_caller]
fn check(wrapped: impl Fn(&mut Builder, Value) -> Value, expected: fn(i32) -> i32) {
    for extension in [None, Some(Op::Convert), Some(Op::ZeroExtend)] {
        let (mut table, mut out) = ((0..BASE + TRIPS).collect::<Vec<_>>(), vec![0; TRIPS as usize]);
        let words = [address(&mut table), address(&mut out), BASE as u64, TRIPS as u64];
        CpuCode::load(&gather(extension, &wrapped)).run(1, &words);
        assert_eq!((0..TRIPS).find(|&k| out[k as usize] != BASE + expected(k)), None);
    }
}

#[test]
fn a_masked_index_keeps_its_mask() {
    check(|b, k| with(b, BinaryOp::And, k, 3), |k| k & 3);
    check(|b, k| with(b, BinaryOp::And, k, 1023), |k| k & 1023);
}

#[test]
fn a_remainder_stays_one() {
    check(|b, k| with(b, BinaryOp::Rem, k, 64), |k| k % 64);
    check(|b, k| with(b, BinaryOp::Rem, k, 7), |k| k % 7);
}

#[test]
fn a_narrowed_index_wraps() {
    check(|b, k| b.value(Op::Unary(UnaryOp::ToByte), &[k], Type::I32), |k| (k as i8).into());
    check(|b, k| b.value(Op::Unary(UnaryOp::ToShort), &[k], Type::I32), |k| (k as i16).into());
    check(|b, k| b.value(Op::Unary(UnaryOp::ToChar), &[k], Type::I32), |k| (k as u16).into());
}

#[test]
fn bits_that_were_shifted_out_stay_out() {
    let shifted = |back| {
        move |b: &mut Builder, k| {
            let high = with(b, BinaryOp::Shl, k, 27);
            with(b, back, high, 27)
        }
    };
    check(shifted(BinaryOp::Shr), |k| k << 27 >> 27);
    check(shifted(BinaryOp::UnsignedShr), |k| k & 31);
}

#[test]
fn a_plain_index_is_read_in_whole_vectors() {
    let plain = gather(None, |_, k| k);
    assert_in_order(&codegen_ptx::llvm_ir(&plain, ENTRY, Target::Cpu).unwrap(), &["load <8 x i32>"]);
}

#[test]
fn a_masked_value_is_computed_in_vectors() {
    let module = kernel(&[Type::Ref], |b, [i, ..], p| {
        let masked = with(b, BinaryOp::And, i, 1023);
        put(b, OUTPUT, p[0], i, masked);
    });
    let text = codegen_ptx::llvm_ir(&module, ENTRY, Target::Cpu).unwrap();
    assert_in_order(&text, &["and <8 x i32>", "store <8 x i32>"]);
    assert_absent(&text, &["= or <8 x i32>"]);
}
