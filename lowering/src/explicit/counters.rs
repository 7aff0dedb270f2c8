//! Makes atomic additions cheap on a GPU: they lose the fences that order nothing, and a warp makes one for all its lanes.

use super::contention::address_of;
use super::take_block;
use crate::collection::Escapes;
use crate::link::Support;
use cranelift_entity::EntitySet;
use ssa::{AtomicOp, Block, Builder, FuncId, Function, Inst, Module, Op, Order, Place, Space, Storage, Type, Value};

/// Needs a linked module. If all its ordered accesses are additions, they order nothing in two cases: no thread reads
/// what threads write, or none has touched that before its addition.
pub fn relax(module: &mut Module, ids: &[FuncId], escapes: &Escapes) {
    let touches = |function: &Function, inst: &Inst| match inst.op {
        // The runtime reaches its own words by a plain address.
        Op::Get(Place::Raw(_), _) | Op::Put(Place::Raw(_), _) | Op::Update(Place::Raw(_), ..) => {
            function.values[inst.args[0]] == Type::Ref
        }
        Op::Get(place, access) | Op::Put(place, access) | Op::Update(place, _, access) => {
            !access.constant && escapes.may_show(place, access)
        }
        _ => inst.op == Op::Clone,
    };
    let functions = || ids.iter().map(|&id| &module.functions[id]);
    let ordered = |function| insts(function).filter(|inst| order_of(inst) >= Order::AcquireRelease);
    let is_addition = |inst: &Inst| matches!(inst.op, Op::Update(_, AtomicOp::Add, _));
    if functions().flat_map(ordered).next().is_none() || !functions().flat_map(ordered).all(is_addition) {
        return;
    }
    let reads = |function| {
        let used = used_values(function);
        insts(function).any(|inst| touches(function, inst) && inst.results.iter().any(|&result| used.contains(result)))
    };
    let comes_first = |&id: &FuncId| {
        let function = &module.functions[id];
        let late = after_any(function, |inst| touches(function, inst) || matches!(inst.op, Op::Call(_)));
        late.iter().all(|inst| order_of(inst) < Order::AcquireRelease)
            && (id == module.body || ordered(function).count() == 0)
    };
    if !functions().any(reads) || ids.iter().all(comes_first) {
        for &id in ids {
            for inst in module.functions[id].blocks.values_mut().flat_map(|data| &mut data.insts) {
                if let Op::Update(_, _, access) = &mut inst.op {
                    access.order = access.order.min(Order::Relaxed);
                }
            }
        }
    }
}

fn insts(function: &Function) -> impl Iterator<Item = &Inst> {
    function.reverse_postorder().into_iter().flat_map(|block| &function.blocks[block].insts)
}

fn used_values(function: &Function) -> EntitySet<Value> {
    let mut used = EntitySet::new();
    used.extend(function.blocks.values().flat_map(|data| data.uses()));
    used
}

fn order_of(inst: &Inst) -> Order {
    match inst.op {
        Op::Get(_, access) | Op::Put(_, access) | Op::Update(_, _, access) => access.order,
        _ => Order::Plain,
    }
}

/// The instructions that may run after a chosen one.
fn after_any(function: &Function, is_chosen: impl Fn(&Inst) -> bool) -> Vec<&Inst> {
    let successors = |block: Block| function.blocks[block].terminator.edges().map(|edge| edge.target);
    let (mut later, mut pending, mut seen) = (Vec::new(), Vec::new(), EntitySet::new());
    for block in function.reverse_postorder() {
        if let Some(first) = function.blocks[block].insts.iter().position(&is_chosen) {
            later.extend(&function.blocks[block].insts[first + 1..]);
            pending.extend(successors(block));
        }
    }
    while let Some(block) = pending.pop() {
        if seen.insert(block) {
            later.extend(&function.blocks[block].insts);
            pending.extend(successors(block));
        }
    }
    later
}

/// Needs an explicit function. Each addition to an integer of the program's first tests whether the lanes agree on it.
pub fn join_lanes(function: &mut Function, support: &mut Support) {
    let is_counted = |inst: &Inst| {
        matches!(inst.op, Op::Update(Place::Raw(Storage::I32 | Storage::I64), AtomicOp::Add, access)
            if access.space == Space::Global && access.alias != ssa::AliasClass::ANY)
    };
    if !insts(function).any(is_counted) {
        return;
    }
    let (used, mut constants) = (used_values(function), EntitySet::new());
    constants.extend(insts(function).filter(|inst| matches!(inst.op, Op::Const(_))).map(|inst| inst.results[0]));
    for block in function.reverse_postorder() {
        let (mut builder, data) = take_block(function, block);
        for inst in data.insts {
            builder.position = inst.position.clone();
            if is_counted(&inst) {
                let (is_uniform, is_used) = (constants.contains(inst.args[2]), used.contains(inst.results[0]));
                add_together(&mut builder, support, inst, is_uniform, is_used);
            } else {
                builder.push(inst);
            }
        }
        builder.terminate(data.terminator);
    }
}

fn add_together(builder: &mut Builder, support: &mut Support, add: Inst, is_uniform: bool, is_used: bool) {
    let (old, operand) = (add.results[0], add.args[2]);
    let (ty, cold) = (builder.type_of(old), builder.function.blocks[builder.block].cold);
    let [together, alone, done] = [vec![], vec![], vec![old]]
        .map(|params| builder.function.blocks.push(ssa::BlockData { params, cold, ..Default::default() }));
    let convert = |builder: &mut Builder, value, to| match builder.type_of(value) == to {
        true => value,
        false => builder.value(Op::Convert, &[value], to),
    };
    let address = address_of(builder, &add);
    let lanes = support.value(builder, "Counters.lanesAt(J)I", &[address]);
    builder.branch(lanes, together, alone);

    builder.block = together;
    let flags = [ty == Type::I64, is_uniform, order_of(&add) >= Order::AcquireRelease, is_used];
    let mut args = vec![lanes, address, convert(builder, operand, Type::I64)];
    args.extend(flags.map(|flag| builder.i32(flag.into())));
    let wide = support.value(builder, "Counters.add(IJJZZZZ)J", &args);
    let own = convert(builder, wide, ty);
    builder.jump(done, &[own]);

    builder.block = alone;
    let own = builder.value(add.op, &add.args, ty);
    builder.jump(done, &[own]);
    builder.block = done;
}
