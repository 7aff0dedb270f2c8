//! Runs translated methods on numbers, for the bytecode whose translation is not one instruction for one.

mod common;

use frontend_jvm::ErrorKind;
use ssa::{BinaryOp, Check, Condition, Constant, Function, MethodRef, Op, Terminator};
use std::collections::HashMap;

/// Every value is an `f64`, which is exact for the small integers used here. None if it throws.
fn run(function: &Function, args: &[f64]) -> Option<f64> {
    let (mut block, mut args, mut values) = (function.entry(), args.to_vec(), HashMap::new());
    loop {
        let data = &function.blocks[block];
        values.extend(data.params.iter().copied().zip(args));
        let mut threw = false;
        for inst in &data.insts {
            match evaluate(&inst.op, &inst.args.iter().map(|arg| values[arg]).collect::<Vec<f64>>()) {
                Some(value) => values.extend(inst.results.iter().map(|&result| (result, value))),
                None if matches!(data.terminator, Terminator::Try { .. }) => threw = true,
                None => return None,
            }
        }
        let edge = match &data.terminator {
            Terminator::Jump(edge) => edge,
            Terminator::Branch { condition, then, otherwise } => {
                if values[condition] != 0.0 {
                    then
                } else {
                    otherwise
                }
            }
            Terminator::Try { normal, handler, .. } => {
                if threw {
                    handler
                } else {
                    normal
                }
            }
            Terminator::Switch { key, cases, default } => {
                cases.iter().find(|(case, _)| f64::from(*case) == values[key]).map_or(default, |(_, edge)| edge)
            }
            Terminator::Return(results) => return Some(values[&results[0]]),
            Terminator::Unreachable => panic!("control reached the end of {block}"),
        };
        (block, args) = (edge.target, edge.args.iter().map(|arg| values[arg]).collect());
    }
}

fn evaluate(op: &Op, args: &[f64]) -> Option<f64> {
    Some(match (op, args) {
        (Op::Const(Constant::I32(value)), []) => f64::from(*value),
        (Op::Caught, []) => 1.0,
        (Op::Convert, &[x]) => x,
        (Op::Binary(BinaryOp::Add), &[x, y]) => x + y,
        (Op::Binary(BinaryOp::Mul), &[x, y]) => x * y,
        (Op::Binary(BinaryOp::Div), &[x, y]) => (x / y).trunc(),
        (Op::Select, &[test, x, y]) => {
            if test != 0.0 {
                x
            } else {
                y
            }
        }
        (Op::Compare(condition), &[x, y]) => f64::from(match condition {
            Condition::Eq => x == y,
            Condition::Ne => x != y,
            Condition::Lt => x < y,
            Condition::Le => x <= y,
            Condition::Gt => x > y,
            Condition::Ge => x >= y,
            Condition::Below => panic!("no bytecode compares unsigned"),
        }),
        (Op::Check(Check::NotNull | Check::Divisor), &[x]) if x != 0.0 => x,
        (Op::Check(Check::NotNull | Check::Divisor) | Op::Throw, _) => return None,
        _ => panic!("{op} is not expected here"),
    })
}

fn translate(max_locals: u16, code: &[u8], handlers: &[[u16; 3]]) -> Result<Function, frontend_jvm::Error> {
    let folder = common::folder_of(&[("T.class", &common::assemble(max_locals, code, handlers))]);
    common::open(folder.path()).body(MethodRef::new("T", "m", "(I)I")).map(common::verified)
}

const ICONST_0: u8 = 0x03;
const ICONST_1: u8 = 0x04;
const BIPUSH: u8 = 0x10;
const ILOAD_0: u8 = 0x1a;
const ILOAD_1: u8 = 0x1b;
const ALOAD_3: u8 = 0x2d;
const ISTORE: u8 = 0x36;
const ASTORE: u8 = 0x3a;
const POP: u8 = 0x57;
const SWAP: u8 = 0x5f;
const IADD: u8 = 0x60;
const IMUL: u8 = 0x68;
const IDIV: u8 = 0x6c;
const FDIV: u8 = 0x6e;
const IINC: u8 = 0x84;
const I2F: u8 = 0x86;
const FCMPL: u8 = 0x95;
const FCMPG: u8 = 0x96;
const IFEQ: u8 = 0x99;
const JSR: u8 = 0xa8;
const RET: u8 = 0xa9;
const IRETURN: u8 = 0xac;
const ATHROW: u8 = 0xbf;

#[test]
fn every_pair_of_comparison_and_branch_treats_nan_as_the_jvm_does() {
    let tests: [fn(&i32, &i32) -> bool; 6] = [i32::eq, i32::ne, i32::lt, i32::ge, i32::gt, i32::le];
    for (compare, of_nan) in [(FCMPL, -1), (FCMPG, 1)] {
        let operands = [ILOAD_0, I2F, ICONST_0, I2F, compare];
        let alone = translate(1, &[&operands[..], &[IRETURN]].concat(), &[]).unwrap();
        for (x, order) in [(-2.0, -1), (-0.0, 0), (2.0, 1), (f64::NAN, of_nan)] {
            assert_eq!(run(&alone, &[x]), Some(order.into()));
            for (branch, test) in (IFEQ..).zip(tests) {
                let code = [&operands[..], &[branch, 0, 5, ICONST_0, IRETURN, ICONST_1, IRETURN]].concat();
                let fused = translate(1, &code, &[]).unwrap();
                assert_eq!(run(&fused, &[x]), Some(test(&order, &0).into()), "{x}\n{fused}");
                assert!(fused.blocks.values().flat_map(|block| &block.insts).all(|inst| inst.op != Op::Select));
            }
        }
    }
}

#[test]
fn stack_shuffles_follow_the_specification() {
    let shuffles: [(u8, &[u8]); 9] = [
        (POP, &[1, 2, 3]),
        (0x58, &[1, 2]),
        (0x59, &[1, 2, 3, 4, 4]),
        (0x5a, &[1, 2, 4, 3, 4]),
        (0x5b, &[1, 4, 2, 3, 4]),
        (0x5c, &[1, 2, 3, 4, 3, 4]),
        (0x5d, &[1, 3, 4, 2, 3, 4]),
        (0x5e, &[3, 4, 1, 2, 3, 4]),
        (SWAP, &[1, 2, 4, 3]),
    ];
    for (opcode, after) in shuffles {
        let mut code = vec![BIPUSH, 1, BIPUSH, 2, BIPUSH, 3, BIPUSH, 4, opcode];
        code.extend([BIPUSH, 10, IMUL, IADD].repeat(after.len() - 1));
        code.push(IRETURN);
        let digits = after.iter().rev().fold(0.0, |number, &digit| number * 10.0 + f64::from(digit));
        assert_eq!(run(&translate(1, &code, &[]).unwrap(), &[0.0]), Some(digits), "opcode {opcode}");
    }
}

#[test]
fn nested_subroutines_return_to_their_own_callers() {
    let code: [&[u8]; 4] = [
        &[JSR, 0, 8, JSR, 0, 5, ILOAD_0, IRETURN],
        // At 8: calls the next twice, and adds 1.
        &[ASTORE, 1, JSR, 0, 11, JSR, 0, 8, IINC, 0, 1, RET, 1],
        // At 21: triples.
        &[ASTORE, 2, ILOAD_0, BIPUSH, 3, IMUL, ISTORE, 0],
        &[RET, 2],
    ];
    assert_eq!(run(&translate(3, &code.concat(), &[]).unwrap(), &[2.0]), Some((2.0 * 9.0 + 1.0) * 9.0 + 1.0));
}

#[test]
fn a_finally_subroutine_serves_both_the_normal_and_the_exceptional_path() {
    let code: [&[u8]; 4] = [
        // `try { a = 60 / x; } finally { x += 100; } return a + x;`, with a handler around all that returns x.
        &[BIPUSH, 60, ILOAD_0, IDIV, ISTORE, 1, JSR, 0, 14, ILOAD_1, ILOAD_0, IADD, IRETURN],
        &[ASTORE, 3, JSR, 0, 5, ALOAD_3, ATHROW],
        &[ASTORE, 2, IINC, 0, 100, RET, 2],
        &[POP, ILOAD_0, IRETURN],
    ];
    let function = translate(4, &code.concat(), &[[0, 6, 13], [0, 27, 27]]).unwrap();
    assert_eq!([run(&function, &[5.0]), run(&function, &[0.0])], [Some(117.0), Some(100.0)]);
}

#[test]
fn subroutines_that_would_expand_without_bound_are_refused() {
    const DEPTH: u8 = 40;
    let mut code = vec![JSR, 0, 5, ILOAD_0, IRETURN];
    for local in 1..DEPTH {
        code.extend([ASTORE, local, JSR, 0, 8, JSR, 0, 5, RET, local]);
    }
    code.extend([ASTORE, DEPTH, RET, DEPTH]);
    assert_eq!(translate(1000, &code, &[]).unwrap_err().kind, ErrorKind::OverLimit);
}

#[test]
fn code_that_the_verifier_would_refuse_is_an_error() {
    let widest_table = [&[0xaa, 0, 0, 0, 0, 0, 0, 0][..], &i32::MIN.to_be_bytes(), &i32::MAX.to_be_bytes()].concat();
    let cases: [(&[u8], &str); 8] = [
        (&[IRETURN], "does not find its I32 operand"),
        (&[ILOAD_0, ILOAD_0, FDIV, IRETURN], "does not find its F32 operand"),
        (&[ILOAD_1, IRETURN], "there is no local 1"),
        (&[RET, 0], "no return address"),
        (&[ILOAD_0], "control leaves the code"),
        (&[ILOAD_0, IFEQ, 0, 1, ILOAD_0, IRETURN], "no instruction starts at offset 2"),
        (&[ILOAD_0, IRETURN, 0xfe], "with opcode 254"),
        (&widest_table, "has keys from"),
    ];
    for (code, cause) in cases {
        let error = translate(1, code, &[]).unwrap_err();
        assert_eq!(error.kind, ErrorKind::Invalid);
        assert!(
            error.file.ends_with("T.class") && error.cause.contains(cause) && error.cause.ends_with("m(I)I"),
            "{error}"
        );
    }
}

#[test]
fn a_handler_sees_the_locals_as_they_were_at_the_throw() {
    let source = "class T { static int m(int x) {
        int step = 1, sum = 0;
        try {
            sum += 10 / (x + -1);
            step = 2;
            sum += 10 / (x + -2);
            switch (x) { case 3: case 4: step = 3; break; case 1000: step = 4; }
        } catch (Throwable t) { return step * 100 + sum; }
        return step * 1000 + sum;
    } }";
    let function = common::body(&common::open(common::javac("T.java", source, &[]).path()), "T", "m");
    assert_eq!(
        [1.0, 2.0, 3.0, 6.0, 1000.0].map(|x| run(&function, &[x]).unwrap()),
        [100.0, 210.0, 3015.0, 2004.0, 4000.0]
    );
}
