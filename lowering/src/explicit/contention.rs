//! Keeps a GPU's threads from crowding the locks and lock-free structures that they share.
//!
//! Needs explicit functions. If they may wait or retry, an index asks the runtime's `Admission` before it first
//! synchronises, and tells its `Backoff` how each compare-and-set ended. Lanes that queue for a monitor are let go before
//! their warp or block meets elsewhere.

use super::take_block;
use crate::collection::Escapes;
use crate::java::runtime;
use crate::link::Support;
use cranelift_entity::EntitySet;
use ssa::analysis::{Dominators, Predecessors};
use ssa::{
    Access, AtomicOp, BinaryOp, Builder, Condition, FuncId, Inst, Machine, Module, Op, Order, Storage, Terminator,
    Type, Value,
};

const LOCK_ENTRIES: [&str; 3] = [
    "ReadWriteLocks.joinReaders(Ljava/lang/Object;)V",
    "Monitors.enter(Ljava/lang/Object;)V",
    "Monitors.tryEnter(Ljava/lang/Object;)Z",
];
const SPIN: &str = "Backoff.spin()V";

pub fn instrument(module: &mut Module, ids: &[FuncId], support: &mut Support, escapes: &Escapes) {
    let named = |signatures: &[&str]| -> Vec<FuncId> {
        let names: Vec<String> = signatures.iter().map(|signature| runtime::method(signature).to_string()).collect();
        ids.iter().copied().filter(|&id| names.iter().any(|name| module.functions[id].name.as_str() == name)).collect()
    };
    let (entries, spins) = (named(&LOCK_ENTRIES), named(&[SPIN]));
    let is_shared = |access: Access| access.order >= Order::AcquireRelease && escapes.is_shared(access);
    let is_swap = |op: &Op| matches!(*op, Op::Update(_, AtomicOp::CompareExchange, access) if is_shared(access));
    let swaps =
        |&id: &FuncId| module.functions[id].blocks.values().flat_map(|data| &data.insts).any(|inst| is_swap(&inst.op));
    if entries.is_empty() && spins.is_empty() && !ids.iter().any(swaps) {
        return;
    }
    let disband = |builder: &mut Builder, support: &mut Support| {
        if !entries.is_empty() {
            support.call(builder, "LaneQueue.disband()V", &[]);
        }
    };
    for &id in ids.iter().filter(|id| !entries.contains(id)) {
        let runs_index = module.runs_index(id);
        let function = &mut module.functions[id];
        let dominators = Dominators::new(&Predecessors::new(function));
        let mut admitted_after = EntitySet::new();
        for block in function.reverse_postorder() {
            let mut is_admitted = dominators.parent(block).is_some_and(|above| admitted_after.contains(above));
            let (mut builder, data) = take_block(function, block);
            let builder = &mut builder;
            for inst in data.insts {
                builder.position = inst.position.clone();
                let synchronises = match inst.op {
                    Op::Get(_, access) | Op::Update(_, _, access) => is_shared(access),
                    Op::Call(callee) => entries.contains(&callee),
                    _ => false,
                };
                if synchronises && !std::mem::replace(&mut is_admitted, true) {
                    support.call(builder, "Admission.require()V", &[]);
                }
                match inst.op {
                    Op::Get(..) if synchronises => {
                        let address = address_of(builder, &inst);
                        support.call(builder, "Backoff.beforeLook(J)V", &[address]);
                    }
                    Op::Machine(
                        Machine::Barrier | Machine::BarrierOr | Machine::Ballot | Machine::Shuffle | Machine::Trade,
                    ) => disband(builder, support),
                    _ => {}
                }
                builder.push(inst.clone());
                if is_swap(&inst.op) {
                    let args = [address_of(builder, &inst), has_won(builder, &inst)];
                    support.call(builder, "Backoff.afterSwap(JZ)V", &args);
                }
            }
            admitted_after.extend(is_admitted.then_some(block));
            if runs_index && matches!(data.terminator, Terminator::Return(_)) {
                disband(builder, support);
                support.call(builder, "Admission.dismiss()V", &[]);
            }
            builder.terminate(data.terminator);
        }
    }
}

pub fn address_of(builder: &mut Builder, access: &Inst) -> Value {
    let base = bits(builder, access.args[0]);
    builder.binary(BinaryOp::Add, base, access.args[1])
}

fn has_won(builder: &mut Builder, swap: &Inst) -> Value {
    let [found, expected] = [swap.results[0], swap.args[2]].map(|value| bits(builder, value));
    builder.compare(Condition::Eq, found, expected)
}

fn bits(builder: &mut Builder, value: Value) -> Value {
    match builder.type_of(value) {
        ty if ty.is_integer() => value,
        ty => builder.value(Op::Bitcast, &[value], if Storage::from(ty).bytes() == 4 { Type::I32 } else { Type::I64 }),
    }
}
