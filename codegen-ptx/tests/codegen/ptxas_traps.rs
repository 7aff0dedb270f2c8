//! What NVIDIA's assembler makes of the PTX that it once got wrong.

use crate::support::*;
use ssa::*;

/// The oldest card and one of each later design, whole and function by function, as the driver's linker compiles.
const ASSEMBLIES: [&[&str]; 5] =
    [&["-arch=sm_75"], &["-arch=sm_86"], &["-arch=sm_90"], &["-arch=sm_120"], &["-arch=sm_90", "--compile-only"]];

/// With the number of their operands.
const PRODUCERS: [(Op, usize); 6] = [
    (Op::Binary(BinaryOp::Add), 2),
    (Op::Binary(BinaryOp::Mul), 2),
    (Op::Unary(UnaryOp::Neg), 1),
    (Op::Unary(UnaryOp::Abs), 1),
    (Op::Unary(UnaryOp::Floor), 1),
    (Op::Fma, 3),
];

/// A float, and what its low bits are stored as.
const NARROWINGS: [(Storage, Storage); 5] = [
    (Storage::F32, Storage::I8),
    (Storage::F32, Storage::I16),
    (Storage::F64, Storage::I8),
    (Storage::F64, Storage::I16),
    (Storage::F64, Storage::I32),
];

/// Stores the low bits of each producer's result alone, and those of four sums side by side, for LLVM to join.
fn narrow_stores(space: Space, order: Order) -> Module {
    kernel(&[Type::Ref, Type::Ref], |b, [x, ..], p| {
        let base = if space == Space::Local { b.value(Op::Convert, &[x], Type::I64) } else { p[1] };
        for ((float, narrow), start) in NARROWINGS.into_iter().zip((0..).step_by(1024)) {
            let neighbours = [0, 1, 2, 3].map(|lane| (PRODUCERS[0].clone(), start + lane * narrow.bytes()));
            for ((producer, arity), offset) in PRODUCERS.into_iter().zip((start + 64..).step_by(64)).chain(neighbours) {
                let (ty, index) = (float.value_type(), b.i32(offset as i32));
                let operand = get(b, float, Access { alias: AliasClass(1), ..Access::default() }, p[0], index);
                let number = b.value(producer, &vec![operand; arity], ty);
                let bits = b.value(Op::Bitcast, &[number], if ty == Type::F32 { Type::I32 } else { Type::I64 });
                let low = if ty == Type::F32 { bits } else { b.value(Op::Convert, &[bits], Type::I32) };
                let run_bytes = if offset == start { 4 * narrow.bytes() as u8 } else { 0 };
                let access = Access { alias: AliasClass(2), constant: false, space, order, run_bytes };
                let offset = b.i64(offset.into());
                b.effect(Op::Put(Place::Raw(narrow), access), &[base, offset, low]);
            }
        }
    })
}

#[test]
fn the_bits_of_a_float_are_stored_and_not_converted() {
    let plain = [Space::Generic, Space::Global, Space::Shared, Space::Local].map(|space| (space, Order::Plain));
    for (space, order) in plain.into_iter().chain([(Space::Global, Order::Volatile)]) {
        let text = ptx(&narrow_stores(space, order));
        for options in ASSEMBLIES {
            let code = sass(&text, options);
            assert_in_order(&code, &[" ST"]);
            assert_absent(&code, &["F2I"]);
        }
    }
}

/// Stores the floor of the float whose bits are a choice between 0 and `flag`.
/// ptxas folds such choices only in a kernel that has a call, as a division does.
fn floor_of_choice(flag: Constant, float: Type) -> Module {
    kernel(&[Type::Ref, Type::I32, Type::F32], |b, [x, ..], p| {
        let one = b.constant(Constant::F32(1f32.to_bits()));
        let reciprocal = b.binary(BinaryOp::Div, one, p[2]);
        put(b, Access::default(), p[0], p[1], reciprocal);
        let key = get(b, Storage::I32, Access::default(), p[0], x);
        let (condition, ty) = (b.compare(Condition::Ne, key, p[1]), flag.value_type());
        let sides = [flag, Constant::zero(ty)].map(|side| b.constant(side));
        let bits = b.value(Op::Select, &[condition, sides[0], sides[1]], ty);
        let choice = b.value(Op::Bitcast, &[bits], float);
        let floor = b.value(Op::Unary(UnaryOp::Floor), &[choice], float);
        put(b, Access::default(), p[0], x, floor);
    })
}

#[test]
fn a_float_is_never_taken_for_a_truth_value() {
    for (flag, float) in [(Constant::I32(1), Type::F32), (Constant::I64(1), Type::F64)] {
        let text = ptx(&floor_of_choice(flag, float));
        for options in ASSEMBLIES {
            let rounding = if float == Type::F32 { "FRND.FLOOR" } else { "FRND.F64.FLOOR" };
            assert_in_order(&sass(&text, options), &[rounding]);
        }
    }
}

#[test]
fn nor_is_a_choice_between_zero_and_the_least_float() {
    for (flag, float) in [(Constant::F32(1), Type::F32), (Constant::F64(1), Type::F64)] {
        let module = kernel(&[Type::Ref, Type::I32], |b, [x, ..], p| {
            let condition = b.compare(Condition::Lt, x, p[1]);
            let sides = [flag, Constant::zero(float)].map(|side| b.constant(side));
            let choice = b.value(Op::Select, &[condition, sides[0], sides[1]], float);
            put(b, Access::default(), p[0], x, choice);
        });
        assert_in_order(&ptx(&module), &["selp", "prmt.b32"]);
    }
}

#[test]
fn a_float_parameter_is_used_as_it_comes() {
    let module = kernel(&[Type::Ref, Type::F32], |b, [x, ..], p| {
        let square = b.binary(BinaryOp::Mul, p[1], p[1]);
        put(b, Access::default(), p[0], x, square);
    });
    assert_absent(&ptx(&module), &["prmt"]);
}

#[test]
fn integers_have_no_abs_or_neg() {
    let module = kernel(&[Type::Ref, Type::I32, Type::I64], |b, [x, ..], p| {
        for (op, operand) in [(UnaryOp::Abs, p[1]), (UnaryOp::Abs, p[2]), (UnaryOp::Neg, p[1])] {
            let result = b.value(Op::Unary(op), &[operand], b.type_of(operand));
            put(b, Access { order: Order::Volatile, ..Access::default() }, p[0], x, result);
        }
    });
    let text = ptx(&module);
    assert_in_order(&text, &[".address_size 64\n.pragma \"nounroll\";", "max.s32", "max.s64", "not.b32"]);
    assert_absent(&text, &["abs.s", "neg.s32"]);
    assert_in_order(&sass(&text, ASSEMBLIES[0]), &[" ST"]);
}
