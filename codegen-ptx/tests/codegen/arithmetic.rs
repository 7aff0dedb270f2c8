//! Every operation on edge values, against Rust's own arithmetic.

use crate::support::*;
use ssa::*;

trait Number: Copy + std::fmt::Debug + 'static {
    const TYPE: Type;
    fn edges() -> Vec<Self>;
    /// Equal for equal numbers, and for all NaNs.
    fn identity(self) -> u64;
    fn constant(self) -> Constant;
}

macro_rules! integer {
    ($t:ident, $name:ident) => {
        impl Number for $t {
            const TYPE: Type = Type::$name;
            fn edges() -> Vec<$t> {
                let positive = [0, 1, 2, 7, 31, 32, 33, 63, 64, 128, 0x8000, 0x0100_0001, $t::MAX / 3, $t::MAX];
                positive.into_iter().flat_map(|x| [x, !x]).collect()
            }
            fn identity(self) -> u64 {
                self as u64
            }
            fn constant(self) -> Constant {
                Constant::$name(self)
            }
        }
    };
}
integer!(i32, I32);
integer!(i64, I64);

macro_rules! float {
    ($t:ident, $name:ident) => {
        impl Number for $t {
            const TYPE: Type = Type::$name;
            fn edges() -> Vec<$t> {
                let small = [0.0, $t::from_bits(1), $t::MIN_POSITIVE, 0.1, 0.5, 1.0, 1.0 + $t::EPSILON, 1.5, 2.5];
                let large = [(1u64 << 31) as $t, (1u64 << 63) as $t, 1e17, $t::MAX, $t::INFINITY, $t::NAN];
                small.into_iter().chain(large).flat_map(|x| [x, -x]).collect()
            }
            fn identity(self) -> u64 {
                if self.is_nan() { u64::MAX } else { self.to_bits().into() }
            }
            fn constant(self) -> Constant {
                Constant::$name(self.to_bits())
            }
        }
    };
}
float!(f32, F32);
float!(f64, F64);

/// Runs the operation on operands from memory, and again on constants, which LLVM folds.
fn check<X: Number, Y: Number, Z: Number>(op: Op, arity: usize, cases: &[(X, Y)], expected: impl Fn(X, Y) -> Z) {
    let apply = |b: &mut Builder, x, y| b.value(op.clone(), &[x, y, x][..arity], Z::TYPE);
    let any = Access::default();
    let mut module = kernel(&[Type::Ref; 3], |b, [i, ..], p| {
        let (x, y) = (get(b, X::TYPE.into(), any, p[0], i), get(b, Y::TYPE.into(), any, p[1], i));
        let z = apply(b, x, y);
        put(b, any, p[2], i, z);
    });
    assert_absent(&ptx(&module), &[".ftz", ".approx", ".full", ".extern"]);
    let body = &mut module.functions[module.body];
    let (entry, results) = (body.entry(), body.params()[6]);
    let b = &mut Builder::at_end_of(body, entry);
    for (index, (x, y)) in (cases.len() as i32..).zip(cases) {
        let (index, x, y) = (b.i32(index), b.constant(x.constant()), b.constant(y.constant()));
        let z = apply(b, x, y);
        put(b, any, results, index, z);
    }

    let (mut xs, mut ys): (Vec<X>, Vec<Y>) = cases.iter().copied().unzip();
    let mut zs = vec![Z::edges()[7]; 2 * cases.len()];
    CpuCode::load(&module).run(cases.len(), &[address(&mut xs), address(&mut ys), address(&mut zs)]);
    for (&(x, y), z) in cases.iter().cycle().zip(zs) {
        assert_eq!(z.identity(), expected(x, y).identity(), "{op:?} of {x:?} and {y:?} gave {z:?}");
    }
}

fn pairs<X: Number, Y: Number>() -> Vec<(X, Y)> {
    X::edges().into_iter().flat_map(|x| Y::edges().into_iter().map(move |y| (x, y))).collect()
}

fn unary<X: Number, Z: Number>(op: Op, expected: impl Fn(X) -> Z) {
    check(op, 1, &X::edges().into_iter().map(|x| (x, x)).collect::<Vec<_>>(), |x, _| expected(x));
}

fn binary<X: Number, Y: Number>(op: BinaryOp, expected: impl Fn(X, Y) -> X) {
    check(Op::Binary(op), 2, &pairs(), expected);
}

fn comparisons<X: Number + PartialOrd>() {
    let compare = |condition, holds: fn(&X, &X) -> bool| {
        check(Op::Compare(condition), 2, &pairs(), |x, y| i32::from(holds(&x, &y)));
    };
    compare(Condition::Eq, X::eq);
    compare(Condition::Ne, X::ne);
    compare(Condition::Lt, X::lt);
    compare(Condition::Le, X::le);
    compare(Condition::Gt, X::gt);
    compare(Condition::Ge, X::ge);
}

macro_rules! integer_test {
    ($test:ident, $t:ident, $unsigned:ident) => {
        #[test]
        fn $test() {
            binary(BinaryOp::Add, $t::wrapping_add);
            binary(BinaryOp::Sub, $t::wrapping_sub);
            binary(BinaryOp::Mul, $t::wrapping_mul);
            let divisions: Vec<($t, $t)> = pairs().into_iter().filter(|&(_, y)| y != 0).collect();
            check(Op::Binary(BinaryOp::Div), 2, &divisions, $t::wrapping_div);
            check(Op::Binary(BinaryOp::Rem), 2, &divisions, $t::wrapping_rem);
            binary(BinaryOp::And, |x: $t, y: $t| x & y);
            binary(BinaryOp::Or, |x: $t, y: $t| x | y);
            binary(BinaryOp::Xor, |x: $t, y: $t| x ^ y);
            binary(BinaryOp::Shl, |x: $t, y: i32| x.wrapping_shl(y as u32));
            binary(BinaryOp::Shr, |x: $t, y: i32| x.wrapping_shr(y as u32));
            binary(BinaryOp::UnsignedShr, |x: $t, y: i32| (x as $unsigned).wrapping_shr(y as u32) as $t);
            binary(BinaryOp::Min, $t::min);
            binary(BinaryOp::Max, $t::max);
            binary(BinaryOp::MulHigh, |x: $t, y: $t| ((x as i128 * y as i128) >> $t::BITS) as $t);
            let widen = |x| x as $unsigned as u128;
            binary(BinaryOp::UnsignedMulHigh, |x: $t, y: $t| ((widen(x) * widen(y)) >> $t::BITS) as $t);
            unary(Op::Unary(UnaryOp::Neg), $t::wrapping_neg);
            unary(Op::Unary(UnaryOp::Abs), $t::wrapping_abs);
            unary(Op::Unary(UnaryOp::BitCount), |x: $t| x.count_ones() as $t);
            unary(Op::Unary(UnaryOp::LeadingZeros), |x: $t| x.leading_zeros() as $t);
            unary(Op::Unary(UnaryOp::TrailingZeros), |x: $t| x.trailing_zeros() as $t);
            unary(Op::Unary(UnaryOp::ReverseBits), $t::reverse_bits);
            unary(Op::Unary(UnaryOp::ReverseBytes), $t::swap_bytes);
            comparisons::<$t>();
            check(Op::Compare(Condition::Below), 2, &pairs(), |x: $t, y: $t| i32::from(widen(x) < widen(y)));
        }
    };
}
integer_test!(ints_wrap, i32, u32);
integer_test!(longs_wrap, i64, u64);

macro_rules! float_test {
    ($test:ident, $t:ident) => {
        #[test]
        fn $test() {
            binary(BinaryOp::Add, |x: $t, y: $t| x + y);
            binary(BinaryOp::Sub, |x: $t, y: $t| x - y);
            binary(BinaryOp::Mul, |x: $t, y: $t| x * y);
            binary(BinaryOp::Div, |x: $t, y: $t| x / y);
            let unless_nan = |x: $t, y: $t, z| if x.is_nan() || y.is_nan() { $t::NAN } else { z };
            binary(BinaryOp::Min, |x, y| unless_nan(x, y, std::cmp::min_by(x, y, $t::total_cmp)));
            binary(BinaryOp::Max, |x, y| unless_nan(x, y, std::cmp::max_by(x, y, $t::total_cmp)));
            check(Op::Fma, 3, &pairs(), |x: $t, y: $t| x.mul_add(y, x));
            unary(Op::Unary(UnaryOp::Neg), |x: $t| -x);
            unary(Op::Unary(UnaryOp::Abs), $t::abs);
            unary(Op::Unary(UnaryOp::Sqrt), $t::sqrt);
            unary(Op::Unary(UnaryOp::Floor), $t::floor);
            unary(Op::Unary(UnaryOp::Ceil), $t::ceil);
            unary(Op::Unary(UnaryOp::Rint), $t::round_ties_even);
            comparisons::<$t>();
        }
    };
}
float_test!(floats_follow_ieee_754, f32);
float_test!(doubles_follow_ieee_754, f64);

#[test]
fn conversions_saturate() {
    macro_rules! convert {
        ($($from:ident to $($to:ident),*;)*) => {$($(unary(Op::Convert, |x: $from| x as $to);)*)*};
    }
    convert!(i32 to i64, f32, f64; i64 to i32, f32, f64; f32 to i32, i64, f64; f64 to i32, i64, f32;);
    unary(Op::ZeroExtend, |x: i32| i64::from(x as u32));
    unary(Op::Unary(UnaryOp::ToByte), |x: i32| i32::from(x as i8));
    unary(Op::Unary(UnaryOp::ToShort), |x: i32| i32::from(x as i16));
    unary(Op::Unary(UnaryOp::ToChar), |x: i32| i32::from(x as u16));
    unary(Op::Bitcast, |x: f32| x.to_bits() as i32);
    unary(Op::Bitcast, |x: i64| f64::from_bits(x as u64));
    check(Op::Select, 3, &pairs(), |x: i32, y: i32| if x != 0 { y } else { x });
}

/// `out[x] = sqrt(a * b + c) / c`, as code of the given class.
fn formula(fast_math: bool, class: &str) -> Module {
    let module = kernel(&[Type::Ref, Type::F32, Type::F32, Type::F32], |b, [x, ..], p| {
        b.position = Position::new(MethodRef::new(class, "formula", "()V"), None, None);
        let product = b.binary(BinaryOp::Mul, p[1], p[2]);
        let sum = b.binary(BinaryOp::Add, product, p[3]);
        let root = b.value(Op::Unary(UnaryOp::Sqrt), &[sum], Type::F32);
        let quotient = b.binary(BinaryOp::Div, root, p[3]);
        put(b, Access::default(), p[0], x, quotient);
    });
    Module { fast_math, ..module }
}

#[test]
fn only_fast_math_in_the_users_code_fuses_and_approximates() {
    let exact = ["mul.rn.f32", "add.rn.f32", "sqrt.rn.f32", "div.rn.f32"];
    assert_in_order(&ptx(&formula(false, "com/acme/Pricer")), &exact);
    assert_in_order(&ptx(&formula(true, "java/lang/Math")), &exact);
    assert_in_order(&ptx(&formula(true, "dev/sassafras/device/math/Power")), &exact);
    let fast = formula(true, "com/acme/Pricer");
    assert_in_order(&ptx(&fast), &["fma.rn.f32", "sqrt.approx.f32", "div.approx.f32"]);
    assert_absent(&codegen_ptx::llvm_ir(&fast, ENTRY, codegen_ptx::Target::Gpu).unwrap(), &["nnan", "ninf", " fast "]);
}

#[test]
fn the_processor_rounds_a_product_before_it_adds() {
    let (factor, addend) = (1.0 + f32::EPSILON, -1.0 - 2.0 * f32::EPSILON);
    let mut out = [1f32];
    let words = [factor, factor, addend].map(|value| u64::from(value.to_bits()));
    CpuCode::load(&formula(false, "Pricer")).run(1, &[address(&mut out), words[0], words[1], words[2]]);
    assert_eq!(out, [0.0]);
}

#[test]
fn a_remainder_of_floats_is_refused() {
    let module = kernel(&[Type::F64], |b, _, p| _ = b.binary(BinaryOp::Rem, p[0], p[0]));
    let message = codegen_ptx::ptx(&module, ENTRY).unwrap_err().to_string();
    assert_eq!(message, "body holds Rem of floats, for which there is no machine code");
}
