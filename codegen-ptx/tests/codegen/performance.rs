//! The optimisations that array kernels count on.

use crate::support::*;
use codegen_ptx::Target;
use ssa::*;

const INPUT: Access =
    Access { alias: AliasClass(1), constant: true, space: Space::Global, order: Order::Plain, run_bytes: 0 };
const OUTPUT: Access = Access { alias: AliasClass(2), constant: false, ..INPUT };

#[test]
fn the_processors_loop_over_indices_is_vectorised() {
    let saxpy = kernel(&[Type::F32, Type::Ref, Type::Ref], |b, [i, ..], p| {
        let (x, y) = (get(b, Storage::F32, INPUT, p[1], i), get(b, Storage::F32, OUTPUT, p[2], i));
        let product = b.binary(BinaryOp::Mul, p[0], x);
        let sum = b.binary(BinaryOp::Add, product, y);
        put(b, OUTPUT, p[2], i, sum);
    });
    assert_in_order(&codegen_ptx::llvm_ir(&saxpy, ENTRY, Target::Cpu).unwrap(), &["fmul <8 x float>"]);
    let (mut x, mut y) = ((0..101u8).map(f32::from).collect::<Vec<_>>(), [1f32; 101]);
    CpuCode::load(&saxpy).run(101, &[2f32.to_bits().into(), address(&mut x), address(&mut y)]);
    assert!(x.iter().zip(y).all(|(x, y)| y == 2.0 * x + 1.0));
}

/// The product of two square matrices.
fn matrix_product() -> Module {
    let module = kernel(&[Type::Ref; 3], |b, [x, y, n, _], p| {
        let index = |b: &mut Builder, row, column| {
            let [row, column, n] = [row, column, n].map(|value| b.value(Op::Convert, &[value], Type::I64));
            let start = b.binary(BinaryOp::Mul, row, n);
            b.binary(BinaryOp::Add, start, column)
        };
        let zero = b.constant(Constant::zero(Type::F32));
        let sum = fold(b, n, zero, |b, k, sum| {
            let (left, right) = (index(b, y, k), index(b, k, x));
            let (left, right) = (get(b, Storage::F32, INPUT, p[0], left), get(b, Storage::F32, INPUT, p[1], right));
            let product = b.binary(BinaryOp::Mul, left, right);
            b.binary(BinaryOp::Add, sum, product)
        });
        let at = index(b, y, x);
        put(b, OUTPUT, p[2], at, sum);
    });
    Module { shape: Shape::Plane, ..module }
}

#[test]
fn a_counted_loop_is_unrolled_unless_it_is_cold() {
    let mut module = matrix_product();
    let text = ptx(&module);
    assert!(text.matches("mul.rn.f32").count() >= 8, "{text}");
    assert_absent(past_the_chain(&text), &["ld.b32", "ld.global.b32", ".local"]);
    module.functions[module.body].blocks.values_mut().skip(1).for_each(|block| block.cold = true);
    let text = ptx(&module);
    assert_eq!(text.matches("mul.rn.f32").count(), 1, "{text}");
}

#[test]
fn neighbouring_fields_are_read_together() {
    let module = kernel(&[Type::Ref, Type::Ref], |b, [i, ..], p| {
        let object = get(b, Storage::Ref, INPUT, p[0], i);
        let [first, second] = [4, 5].map(|word| {
            let word = b.i32(word);
            get(b, Storage::F32, INPUT, object, word)
        });
        let sum = b.binary(BinaryOp::Add, first, second);
        put(b, OUTPUT, p[1], i, sum);
    });
    assert_in_order(&ptx(&module), &["ld.global.nc.v2.b32"]);
}
