//! Modules that are too large for the full pipeline.

use crate::support::*;
use cranelift_entity::PrimaryMap;
use kernel_image::SEPARATE_FUNCTIONS;
use ssa::*;

const FUNCTIONS: i32 = 200;
const STEPS: i32 = 8;
const TABLE_LENGTH: i32 = 64;

/// A chain of functions, each of which makes checked reads of a table in a loop and then calls the one before it.
fn chain(length: i32) -> Module {
    let mut functions = PrimaryMap::new();
    let fail = functions.push(function("fail", &[], &[], |b, _| {
        b.function.inlining = Inlining::Never;
        b.effect(Op::Machine(Machine::Exit), &[]);
    }));
    let params = [Type::Ref, Type::I32, Type::I32];
    let mut previous = None;
    for number in 0..length {
        previous = Some(functions.push(function("link", &params, &[Type::I32], |b, p| {
            b.function.inlining = Inlining::Never;
            let rounds = b.value(Op::Unary(UnaryOp::BitCount), &p[2..], Type::I32);
            let mut state = fold(b, rounds, p[2], |b, _, state| {
                (0..STEPS).fold(state, |state, step| {
                    let method = MethodRef::new("Chain", "link", "()V");
                    b.position = Position::new(method, Some("Chain.java".into()), Some(step as u32 + 1));
                    let (mask, salt) = (b.i32(TABLE_LENGTH - 1), b.i32(number + step));
                    let index = b.binary(BinaryOp::And, state, mask);
                    let fits = b.compare(Condition::Below, index, p[1]);
                    let failed = b.guard(fits);
                    Builder::at_end_of(b.function, failed).effect(Op::Call(fail), &[]);
                    let entry = get(b, Storage::I32, Access::default(), p[0], index);
                    let mixed = b.binary(BinaryOp::Xor, entry, salt);
                    b.binary(BinaryOp::Add, state, mixed)
                })
            });
            if let Some(previous) = previous {
                state = b.value(Op::Call(previous), &[p[0], p[1], state], Type::I32);
            }
            return_values(b, &[state]);
        })));
    }
    kernel_calling(functions, &[Type::Ref, Type::I32, Type::Ref], |b, [x, _, width, _], p| {
        let state = b.value(Op::Call(previous.unwrap()), &[p[0], p[1], width], Type::I32);
        put(b, Access::default(), p[2], x, state);
    })
}

#[test]
fn a_large_module_gives_the_right_answer() {
    let mut table: Vec<i32> = (0..TABLE_LENGTH).map(|index| index.wrapping_mul(0x61c8_8647)).collect();
    let expected = (0..FUNCTIONS).rev().fold(1i32, |state, number| {
        let steps = (0..state.count_ones()).flat_map(|_| 0..STEPS);
        steps.fold(state, |state, step| {
            state.wrapping_add(table[(state & (TABLE_LENGTH - 1)) as usize] ^ (number + step))
        })
    });
    let (module, mut out) = (chain(FUNCTIONS), [0]);
    CpuCode::load(&module).run(1, &[address(&mut table), TABLE_LENGTH as u64, address(&mut out)]);
    assert_eq!(out, [expected]);
    assert_absent(&ptx(&module), &["_body", ".local"]);
}

#[test]
fn only_a_large_module_is_compiled_separately_and_recurses_through_relays() {
    let recursive_chain = |length| {
        let mut module = chain(length);
        let (fail, first_link) = (FuncId::from_u32(0), FuncId::from_u32(1));
        let function = &mut module.functions[first_link];
        let params = function.params().to_vec();
        let mut insts = function.blocks.values_mut().flat_map(|block| &mut block.insts);
        let call = insts.find(|inst| inst.op == Op::Call(fail)).unwrap();
        (call.op, call.args) = (Op::Call(first_link), params.into_iter().collect());
        call.results.push(function.values.push(Type::I32));
        codegen_ptx::ptx(&module, ENTRY).unwrap()
    };
    let (small, large) = (recursive_chain(5), recursive_chain(50));
    assert!(!small.starts_with(SEPARATE_FUNCTIONS) && !small.contains("_again"));
    assert!(large.starts_with(SEPARATE_FUNCTIONS) && large.contains("link_again"));
}

#[test]
fn threads_that_compile_at_once_make_the_same_bytes() {
    let module = chain(5);
    let compile = || (codegen_ptx::ptx(&module, ENTRY).unwrap(), codegen_ptx::cpu_object(&module, ENTRY).unwrap());
    std::thread::scope(|scope| {
        let threads = [(); 4].map(|()| scope.spawn(compile));
        let expected = compile();
        assert!(threads.into_iter().all(|thread| thread.join().unwrap() == expected));
    });
}
