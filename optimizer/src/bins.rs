//! Finds the arrays of *bins* that a block may gather in a private copy, and add to the real ones when it is done.
//!
//! An array qualifies if all that the kernel does with its elements is one commutative atomic update of integers, whose
//! old value it drops. Nothing in the launch can then tell when an update is made. Each such update becomes an
//! [`Op::Accumulate`] on a new last parameter, for which the entry passes the array or the copy.

use crate::support::effects::Region;
use cranelift_entity::EntitySet;
use ssa::{
    Access, AtomicOp, Bins, Function, INDEX_PARAMS, Inst, MOST_BINS, Module, Op, Order, Place, Shape, Space, Storage,
    Type, Value,
};

/// Gives each array's place among the kernel's parameters, and its bins.
pub fn privatise_bins(module: &mut Module) -> Vec<(usize, Bins)> {
    let mut found = Vec::new();
    let arrays = module.functions[module.body].params()[INDEX_PARAMS..].to_vec();
    for (place, array) in arrays.into_iter().enumerate().filter(|_| module.shape != Shape::Grid) {
        let Some((storage, op)) = only_update(module, array).filter(|_| found.len() < MOST_BINS) else { continue };
        let body = &mut module.functions[module.body];
        let copy = body.add_param(body.entry(), Type::Ref);
        for inst in body.blocks.values_mut().flat_map(|data| &mut data.insts).filter(|inst| updates(inst, array)) {
            let Op::Update(place, op, access) = inst.op else { continue };
            inst.op = Op::Accumulate(place, op, Access { space: Space::Generic, order: Order::Relaxed, ..access });
            inst.args[0] = copy;
            inst.results.clear();
        }
        found.push((place, Bins { parameter: body.params().len() - 1 - INDEX_PARAMS, storage, op }));
    }
    found
}

fn updates(inst: &Inst, array: Value) -> bool {
    matches!(inst.op, Op::Update(Place::Element(_), ..)) && inst.args[0] == array
}

fn only_update(module: &Module, array: Value) -> Option<(Storage, AtomicOp)> {
    let body = &module.functions[module.body];
    let warm = body.blocks.values().filter(|data| !data.cold).flat_map(|data| &data.insts);
    let Op::Update(place, op, access) = warm.into_iter().find(|inst| updates(inst, array))?.op else { return None };
    let region = Region::new(place, access);
    let functions = || module.reachable_functions().into_iter().map(|id| &module.functions[id]);
    // An update such as `AtomicIntegerArray`'s is a fence too, which means nothing where no read can race with a write.
    let needs_no_order = |access: Access| access.order == Order::Relaxed || !functions().any(reads_changing_data);
    let cannot_tell = |function: &Function| {
        let mut used = EntitySet::new();
        used.extend(function.blocks.values().flat_map(|data| data.uses()));
        function.blocks.values().flat_map(|data| &data.insts).all(|inst| match inst.op {
            _ if is_runtimes_own(function, inst) => true,
            Op::Get(place, access) | Op::Put(place, access) => !region.overlaps(Region::new(place, access)),
            Op::Update(place, other, access) | Op::Accumulate(place, other, access) => {
                let is_alike =
                    other == op && needs_no_order(access) && !inst.results.iter().any(|&old| used.contains(old));
                is_alike || !region.overlaps(Region::new(place, access))
            }
            _ => true,
        })
    };
    let storage = place.storage();
    (op.identity(storage).is_some() && functions().all(cannot_tell)).then_some((storage, op))
}

fn reads_changing_data(function: &Function) -> bool {
    let mut used = EntitySet::new();
    used.extend(function.blocks.values().flat_map(|data| data.uses()));
    function.blocks.values().flat_map(|data| &data.insts).any(|inst| match inst.op {
        _ if is_runtimes_own(function, inst) => false,
        Op::Get(_, access) => !access.constant,
        Op::Update(..) => used.contains(inst.results[0]),
        Op::Clone => true,
        _ => false,
    })
}

/// The runtime reaches its words by a plain address, and the program's by a reference.
fn is_runtimes_own(function: &Function, inst: &Inst) -> bool {
    let (Op::Get(place, _) | Op::Put(place, _) | Op::Update(place, ..)) = inst.op else { return false };
    matches!(place, Place::Thread(_)) || matches!(place, Place::Raw(_)) && function.values[inst.args[0]] == Type::I64
}
