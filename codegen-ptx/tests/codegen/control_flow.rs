//! Edges, calls and loops.

use crate::support::*;
use codegen_ptx::Target;
use cranelift_entity::PrimaryMap;
use ssa::*;

#[test]
fn edges_to_one_block_keep_their_own_arguments() {
    let module = kernel(&[Type::Ref], |b, [x, ..], p| {
        let (join, other) = (b.function.add_block(&[Type::I32]), b.function.add_block(&[]));
        let mut giving = |value| Edge::new(join, &[b.i32(value)]);
        let mut cases: Vec<_> = (2..8).map(|key| (key, giving(key * key))).collect();
        cases.extend([(0, other.into()), (1, other.into())]);
        let (default, then, otherwise) = (giving(-1), giving(100), giving(200));
        b.terminate(Terminator::Switch { key: x, cases, default });
        b.block = other;
        b.branch(x, then, otherwise);
        b.block = join;
        put(b, Access::default(), p[0], x, b.function.blocks[join].params[0]);
    });
    let mut out = [0; 9];
    CpuCode::load(&module).run(9, &[address(&mut out)]);
    assert_eq!(out, [200, 100, 4, 9, 16, 25, 36, 49, -1]);
    assert_in_order(&ptx(&module), &["st.global"]);
}

#[test]
fn a_function_returns_several_results() {
    let types = [Type::I32, Type::F64, Type::Ref, Type::I64, Type::F32];
    let mut functions = PrimaryMap::new();
    let callee = functions.push(function("several", &[Type::I32, Type::Ref], &types, |b, p| {
        b.function.inlining = Inlining::Never;
        let [double, long, float] = [Type::F64, Type::I64, Type::F32].map(|ty| b.value(Op::Convert, &p[..1], ty));
        let [double, long] = [double, long].map(|value| b.binary(BinaryOp::Mul, value, value));
        return_values(b, &[p[0], double, p[1], long, float]);
    }));
    let module = kernel_calling(functions, &[Type::I32, Type::Ref], |b, _, p| {
        let results = b.emit(Op::Call(callee), p, &types);
        for (index, result) in (0..).zip([0, 1, 3, 4]) {
            let (index, value) = (b.i32(index), b.value(Op::Convert, &[results[result]], Type::I32));
            put(b, Access::default(), results[2], index, value);
        }
    });
    let mut out = [0; 4];
    CpuCode::load(&module).run(1, &[5, address(&mut out)]);
    assert_eq!(out, [5, 25, 25, 5]);
    assert_in_order(&ptx(&module), &["call.uni", "f0_several"]);
}

#[test]
fn tail_recursion_uses_stack() {
    let mut functions = PrimaryMap::new();
    let descend = functions.next_key();
    functions.push(function("descend", &[Type::I32], &[Type::I64], |b, p| {
        let bottom = b.guard(p[0]);
        let one = b.i32(1);
        let rest = b.binary(BinaryOp::Sub, p[0], one);
        let deepest = b.value(Op::Call(descend), &[rest], Type::I64);
        return_values(b, &[deepest]);
        b.block = bottom;
        let pointer = b.value(Op::Machine(Machine::StackPointer), &[], Type::I64);
        return_values(b, &[pointer]);
    }));
    let module = kernel_calling(functions, &[Type::Ref, Type::I32], |b, [x, ..], p| {
        let top = b.value(Op::Machine(Machine::StackPointer), &[], Type::I64);
        let deepest = b.value(Op::Call(descend), &p[1..], Type::I64);
        let used = b.binary(BinaryOp::Sub, top, deepest);
        put(b, Access::default(), p[0], x, used);
    });
    let mut used = [0i64];
    CpuCode::load(&module).run(1, &[address(&mut used), 1000]);
    assert!((4_000..100_000).contains(&used[0]), "{used:?}");
    assert_in_order(&ptx(&module), &["stacksave", "call"]);
}

#[test]
fn an_endless_loop_stays() {
    let mut functions = PrimaryMap::new();
    let spin = functions.push(function("spin", &[], &[], |b, _| {
        b.function.inlining = Inlining::Never;
        let header = b.function.add_block(&[]);
        b.jump(header, &[]);
        b.block = header;
        b.jump(header, &[]);
    }));
    let module = kernel_calling(functions, &[Type::Ref], |b, [x, ..], p| {
        b.effect(Op::Call(spin), &[]);
        put(b, Access::default(), p[0], x, x);
    });
    let text = ptx(&module);
    assert_in_order(&text, &["call", "f0_spin", "exit;"]);
    assert_in_order(&text, &["bra.uni"]);
    assert_absent(past_the_chain(&text), &["st.global"]);
    assert_absent(&text, &[".noreturn"]);
    assert_in_order(&codegen_ptx::llvm_ir(&module, ENTRY, Target::Cpu).unwrap(), &["@f0_spin()\n  unreachable", "br "]);
}

#[test]
fn cold_blocks_are_weighted_and_their_calls_marked() {
    let mut functions = PrimaryMap::new();
    let report = functions.push(function("report", &[Type::Ref, Type::I32], &[], |b, p| {
        b.function.inlining = Inlining::Never;
        put(b, Access::default(), p[0], p[1], p[1]);
        return_values(b, &[]);
    }));
    let module = kernel_calling(functions, &[Type::Ref, Type::I32], |b, [x, ..], p| {
        let fits = b.compare(Condition::Below, x, p[1]);
        let failed = b.guard(fits);
        let cold = &mut Builder::at_end_of(b.function, failed);
        cold.effect(Op::Call(report), p);
        return_values(cold, &[]);
    });
    let text = codegen_ptx::llvm_ir(&module, ENTRY, Target::Gpu).unwrap();
    assert_in_order(&text, &["!prof", "cold", "branch_weights"]);
    assert_absent(&text, &["alloca", "noalias"]);
}
