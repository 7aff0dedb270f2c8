//! Indices, parameters, names and machine operations.

use crate::support::*;
use cranelift_entity::PrimaryMap;
use kernel_image::abi::CpuThread;
use ssa::*;
use std::sync::Barrier;

/// Appends each value to a log of `I64`s, whose length is a thread variable.
fn log(b: &mut Builder, log: Value, values: &[Value]) {
    let (any, length) = (Access::default(), Place::Thread(2));
    for &value in values {
        let (at, one) = (b.value(Op::Get(length, any), &[], Type::I64), b.i64(1));
        let value = b.value(Op::Convert, &[value], Type::I64);
        put(b, any, log, at, value);
        let next = b.binary(BinaryOp::Add, at, one);
        b.effect(Op::Put(length, any), &[next]);
    }
}

fn logs_indices(shape: Shape) -> Module {
    Module { shape, ..kernel(&[Type::Ref], |b, indices, p| log(b, p[0], &indices)) }
}

#[test]
fn a_line_runs_up_to_the_greatest_int() {
    let (code, end) = (CpuCode::load(&logs_indices(Shape::Line)), i32::MAX as u32);
    let mut out = [-1i64; 9];
    let words = [0, end.into(), 1, address(&mut out)];
    code.run_part(&cpu_thread(), &words, 5..5, 0..1);
    assert_eq!(out[0], -1);
    code.run_part(&cpu_thread(), &words, end - 2..end, 0..1);
    let end = i64::from(end);
    assert_eq!(out, [end - 2, 0, end, 1, end - 1, 0, end, 1, -1]);
}

#[test]
fn a_plane_runs_row_by_row() {
    let mut out = [[-1i64; 4]; 5];
    CpuCode::load(&logs_indices(Shape::Plane)).run_part(&cpu_thread(), &[0, 9, 8, address(&mut out)], 1..3, 6..8);
    assert_eq!(out, [[1, 6, 9, 8], [2, 6, 9, 8], [1, 7, 9, 8], [2, 7, 9, 8], [-1; 4]]);
}

#[test]
fn a_gpu_thread_reads_the_coordinates_that_its_shape_needs() {
    let [line, plane, grid] = [Shape::Line, Shape::Plane, Shape::Grid].map(|shape| ptx(&logs_indices(shape)));
    assert_in_order(&line, &[".version 7.8", ".target sm_75\n", ".visible .entry kernel(", "%tid.x", " bra"]);
    assert_absent(&line, &["tid.y", "%ctaid.z", ".local", ".func"]);
    assert_in_order(&plane, &["%tid.x", "%ctaid.z", "%nctaid.y", "%tid.y", " bra"]);
    assert_in_order(&grid, &["%nctaid.x", "%tid.z", "%tid.y", "%tid.x"]);
    assert_absent(past_the_chain(&grid), &[" bra"]);
}

#[test]
fn narrow_parameters_come_from_the_low_bits() {
    let module = kernel(&[Type::I64, Type::I32, Type::F32, Type::F64], |b, _, p| log(b, p[0], &p[1..]));
    let (mut out, junk) = ([0i64; 3], 0xdead_beef << 32);
    let narrow = [-7i32 as u32, 8f32.to_bits()].map(|bits| junk | u64::from(bits));
    CpuCode::load(&module).run(1, &[address(&mut out), narrow[0], narrow[1], 9f64.to_bits()]);
    assert_eq!(out, [-7, 8, 9]);
    assert_eq!(ptx(&module).matches(".param .u64").count(), 7);
}

#[test]
fn machine_operations_reach_called_functions() {
    let mut functions = PrimaryMap::new();
    let callee = functions.push(function("callee", &[Type::Ref], &[], |b, p| {
        use Machine::*;
        b.function.inlining = Inlining::Never;
        let narrow = [IsGpu, ThreadIndex(Axis::X), BlockIndex(Axis::Y), BlockSize(Axis::Z), GridSize(Axis::X)];
        let narrow = narrow.map(|op| b.value(Op::Machine(op), &[], Type::I32));
        log(b, p[0], &narrow);
        b.effect(Op::Machine(Pause), &[]);
        b.effect(Op::Machine(Fence), &[]);
        let wide = [LaunchBlock, NanoTime].map(|op| b.value(Op::Machine(op), &[], Type::I64));
        log(b, p[0], &wide);
        return_values(b, &[]);
    }));
    let module = kernel_calling(functions, &[Type::Ref], |b, [_, _, width, _], p| {
        b.effect(Op::Call(callee), p);
        log(b, p[0], &[width]);
    });
    let mut out = [-1i64; 8];
    CpuCode::load(&module).run_part(&cpu_thread(), &[4096, 77, 1, address(&mut out)], 0..1, 0..1);
    assert_eq!(out, [0, 1, 5, 9, 10, 4096, NANO_TIME, 77]);
    let expected = ["%tid.x", "%ctaid.y", "%ntid.z", "%nctaid.x", "nanosleep", "fence.sc.gpu", "%globaltimer"];
    assert_in_order(&ptx(&module), &expected);
}

#[test]
fn warp_operations_exist_only_on_a_gpu() {
    let module = kernel(&[Type::Ref], |b, [x, ..], p| {
        let on_gpu = b.value(Op::Machine(Machine::IsGpu), &[], Type::I32);
        let (warp, join) = (b.function.add_block(&[]), b.function.add_block(&[Type::I32]));
        b.branch(on_gpu, warp, Edge::new(join, &[x]));
        b.block = warp;
        let lane = b.value(Op::Machine(Machine::Lane), &[], Type::I32);
        let active = b.value(Op::Machine(Machine::ActiveLanes), &[], Type::I32);
        let peers = b.value(Op::Machine(Machine::MatchLanes), &[active, x], Type::I32);
        let shuffled = b.value(Op::Machine(Machine::Shuffle), &[peers, x, lane], Type::I32);
        b.jump(join, &[shuffled]);
        b.block = join;
        put(b, Access::default(), p[0], x, b.function.blocks[join].params[0]);
    });
    let mut out = [-1; 3];
    CpuCode::load(&module).run(3, &[address(&mut out)]);
    assert_eq!(out, [0, 1, 2]);
    assert_in_order(&ptx(&module), &["%laneid", "activemask", "match.any.sync.b32", "shfl.sync.idx.b32"]);
}

#[test]
fn an_exit_keeps_the_stores_before_it_and_ends_the_range() {
    static EXITED: Barrier = Barrier::new(2);
    extern "C" fn exit(_: *const CpuThread) -> ! {
        EXITED.wait();
        loop {
            std::thread::park();
        }
    }
    let module = kernel(&[Type::Ref], |b, [x, _, width, _], p| {
        let two = b.i32(2);
        put(b, Access::default(), p[0], x, width);
        let goes_on = b.compare(Condition::Ne, x, two);
        let failed = b.guard(goes_on);
        Builder::at_end_of(b.function, failed).effect(Op::Machine(Machine::Exit), &[]);
        put(b, Access::default(), p[0], x, x);
    });
    let mut out = [-1; 4];
    let (code, words) = (CpuCode::load(&module), [0, 4, 1, address(&mut out)]);
    std::thread::spawn(move || {
        code.run_part(&CpuThread { exit, ..cpu_thread() }, &words, 0..4, 0..1);
        EXITED.wait();
    });
    EXITED.wait();
    assert_eq!(out, [0, 1, 4, -1]);
    let text = ptx(&module);
    assert_in_order(&text, &["st.global", "exit;"]);
    assert_absent(&text, &["trap"]);
}

#[test]
fn any_name_and_file_become_ascii() {
    let mut functions = PrimaryMap::new();
    let callees = ["größe.<init>\0", "größe.<init>\0", "unreached"].map(|name| {
        functions.push(function(name, &[Type::Ref, Type::I32], &[], |b, p| {
            b.function.inlining = Inlining::Never;
            let method = MethodRef::new("café/Größe", "run", "()V");
            b.position = Position::new(method, Some("Größe \"1\".java".into()), Some(41));
            put(b, Access::default(), p[0], p[1], p[1]);
            return_values(b, &[]);
        }))
    });
    let module = kernel_calling(functions, &[Type::Ref], |b, [x, ..], p| {
        callees[..2].iter().for_each(|&callee| b.effect(Op::Call(callee), &[p[0], x]));
    });
    let text = ptx(&module);
    assert_in_order(&text, &["f0_gr__e__init__", "f1_gr__e__init__", ".loc", " 41 0"]);
    assert_in_order(&text, &[".file", "\"caf%C3%A9/Gr%C3%B6%C3%9Fe%20%221%22.java\""]);
    assert_absent(&text, &["unreached", "sm_75, debug", ".visible .func"]);
    assert!(matches!(codegen_ptx::ptx(&module, "Main.lambda$0"), Err(codegen_ptx::Error::EntryName(_))));
}
