//! Storage, aliasing, address spaces and order.

use crate::support::*;
use ssa::*;
use std::sync::atomic::{AtomicI32, Ordering};

fn ordered(order: Order) -> Access {
    Access { order, ..Access::default() }
}

/// `out[x] = from[x]` as an `I32`, and then `from[x] = value`.
fn swap(storage: Storage, access: Access) -> Module {
    kernel(&[Type::Ref, Type::Ref, Type::I32], |b, [x, ..], p| {
        let old = get(b, storage, access, p[1], x);
        put(b, Access::default(), p[0], x, old);
        let offset = offset(b, x, storage.bytes());
        b.effect(Op::Put(Place::Raw(storage), access), &[p[1], offset, p[2]]);
    })
}

#[test]
fn narrow_values_are_extended_and_truncated_in_every_order() {
    for order in [Order::Plain, Order::Relaxed, Order::AcquireRelease, Order::Volatile] {
        for (storage, read, left) in
            [(Storage::I8, -128, 0xffff_ff78), (Storage::I16, -128, 0xffff_5678), (Storage::U16, 0xff80, 0xffff_5678)]
        {
            let (mut out, mut from) = ([0], [0xffff_ff80u32]);
            CpuCode::load(&swap(storage, ordered(order))).run(1, &[address(&mut out), address(&mut from), 0x1234_5678]);
            assert_eq!((out, from), ([read], [left]), "{storage:?} {order:?}");
        }
    }
}

#[test]
fn ordered_reads_and_writes_have_device_scope() {
    for storage in [Storage::I8, Storage::U16, Storage::I32] {
        let text = |order| ptx(&swap(storage, ordered(order)));
        assert_in_order(&text(Order::Relaxed), &["ld.relaxed.gpu", "st.relaxed.gpu"]);
        assert_in_order(&text(Order::AcquireRelease), &["ld.acquire.gpu", "st.release.gpu"]);
        assert_in_order(&text(Order::Volatile), &["fence.sc.gpu", "ld.acquire.gpu", "fence.sc.gpu", "st.release.gpu"]);
    }
    for storage in [Storage::F32, Storage::F64, Storage::Ref] {
        let module = kernel(&[Type::Ref, Type::Ref], |b, [x, ..], p| {
            let value = get(b, storage, ordered(Order::Volatile), p[0], x);
            put(b, ordered(Order::Volatile), p[1], x, value);
        });
        assert_in_order(&ptx(&module), &["ld.acquire.gpu", "st.release.gpu"]);
    }
}

/// `cell[1] = op(cell[0], operands)`.
fn update(ty: Type, op: AtomicOp, order: Order) -> Module {
    kernel(&[Type::Ref, ty, ty], |b, _, p| {
        let (zero, one) = (b.i64(0), b.i32(1));
        let operands = if op == AtomicOp::CompareExchange { &p[1..] } else { &p[1..2] };
        let old =
            b.value(Op::Update(Place::Raw(ty.into()), op, ordered(order)), &[&[p[0], zero], operands].concat(), ty);
        put(b, Access::default(), p[0], one, old);
    })
}

#[test]
fn updates_yield_the_old_value() {
    use AtomicOp::*;
    let float = |value: f64| value.to_bits() as i64;
    for (ty, op, old, operand, new, instruction) in [
        (Type::I64, Add, 12, -6, 6, "add.u64"),
        (Type::I64, Min, 12, -6, -6, "min.s64"),
        (Type::I64, Max, -6, 12, 12, "max.s64"),
        (Type::I64, UnsignedMin, -6, 12, 12, "min.u64"),
        (Type::I64, And, 12, 6, 4, "and.b64"),
        (Type::I64, Or, 12, 6, 14, "or.b64"),
        (Type::I64, Xor, 12, 6, 10, "xor.b64"),
        (Type::Ref, Exchange, 16, 8, 8, "exch.b64"),
        (Type::F64, Exchange, float(1.5), float(2.0), float(2.0), "exch.b64"),
        (Type::F64, Add, float(1.5), float(2.0), float(3.5), "add.f64"),
        (Type::Ref, CompareExchange, 16, 16, 64, "cas.b64"),
        (Type::I64, CompareExchange, 16, 8, 16, "cas.b64"),
    ] {
        let (module, mut cell) = (update(ty, op, Order::Volatile), [old, 0]);
        CpuCode::load(&module).run(1, &[address(&mut cell), operand as u64, 64]);
        assert_eq!(cell, [new, old], "{op:?}");
        assert_in_order(&ptx(&module), &["fence.sc.gpu", "atom.", instruction]);
    }
}

#[test]
fn an_update_is_fenced_as_its_order_demands() {
    let text = |op, order| ptx(&update(Type::I32, op, order));
    assert_absent(&text(AtomicOp::Add, Order::Relaxed), &["fence", ".sys"]);
    let fence = "fence.acq_rel.gpu";
    assert_in_order(&text(AtomicOp::Add, Order::AcquireRelease), &[fence, "atom.", fence]);
    assert_in_order(&text(AtomicOp::Exchange, Order::Volatile), &["fence.sc.gpu", "atom.", fence]);
    assert_in_order(&text(AtomicOp::CompareExchange, Order::AcquireRelease), &["atom.acq_rel.gpu"]);
    assert_in_order(&text(AtomicOp::CompareExchange, Order::Volatile), &["fence.sc.gpu", "atom.acquire.gpu"]);
}

#[test]
fn a_relaxed_read_is_repeated_until_another_thread_writes() {
    let module = kernel(&[Type::Ref], |b, [_, y, ..], p| {
        let (header, done) = (b.function.add_block(&[]), b.function.add_block(&[]));
        b.jump(header, &[]);
        b.block = header;
        let flag = get(b, Storage::I32, ordered(Order::Relaxed), p[0], y);
        b.branch(flag, done, header);
        b.block = done;
    });
    let text = ptx(&module);
    let (before, after) = text.split_once("ld.relaxed.gpu").unwrap();
    let label = before.lines().rev().find(|line| line.starts_with("$L__BB")).unwrap();
    assert_in_order(after, &["bra", label.split(':').next().unwrap()]);

    let (code, flag) = (CpuCode::load(&module), AtomicI32::new(0));
    std::thread::scope(|scope| {
        scope.spawn(|| code.run(1, &[flag.as_ptr() as u64]));
        flag.store(1, Ordering::Relaxed);
    });
}

#[test]
fn only_a_different_class_saves_a_reload() {
    let loads = |read: u32, written: u32, is_fenced: bool| {
        let module = kernel(&[Type::Ref, Type::Ref], |b, [x, y, ..], p| {
            let [read, written] = [read, written].map(|id| Access { alias: AliasClass(id), ..Access::default() });
            for index in [x, y] {
                let value = get(b, Storage::I32, read, p[0], y);
                let value = b.binary(BinaryOp::Add, value, x);
                put(b, written, p[1], index, value);
                if is_fenced {
                    b.effect(Op::Machine(Machine::Fence), &[]);
                }
            }
        });
        past_the_chain(&ptx(&module)).matches("ld.global").count()
    };
    assert_eq!(loads(1, 2, false), 1);
    assert_eq!([loads(1, 1, false), loads(0, 2, false), loads(1, 0, false), loads(1, 2, true)], [2; 4]);
}

#[test]
fn an_access_names_its_space() {
    let text = |access| {
        ptx(&kernel(&[Type::Ref], |b, [x, ..], p| {
            let row = get(b, Storage::Ref, Access::default(), p[0], x);
            let value = get(b, Storage::I32, access, row, x);
            put(b, Access::default(), p[0], x, value);
        }))
    };
    assert_in_order(&text(Access::default()), &["ld.b32"]);
    assert_in_order(&text(Access { space: Space::Global, ..Access::default() }), &["ld.global.b32"]);
    assert_in_order(&text(Access { space: Space::Shared, ..Access::default() }), &["cvta.to.shared", "ld.shared.b32"]);
    assert_in_order(&text(Access { constant: true, ..Access::default() }), &["ld.global.nc.b32"]);
}
