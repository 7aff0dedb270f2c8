//! Lets a view's memory pass for an array with the optimiser, where it is as good as one.
//!
//! The optimiser takes it that an array has a length in its header, is aligned, has one type of element, and is either the
//! same as another or apart from it. A launch can vouch for the memory that is a parameter of a variant for separate arrays.
//! All other accesses become those of [`Place::Bytes`], of which the optimiser assumes nothing.

use crate::java::views;
use crate::manifest::Manifest;
use kernel_image::Parameter;
use rustc_hash::{FxHashMap, FxHashSet};
use ssa::{
    AliasClass, BinaryOp, Builder, Constant, Function, INDEX_PARAMS, Inst, Module, Op, Place, Storage, Type, Value,
};

/// A parameter that serves as an array, and the one that is its size in bytes, by their places among the body's.
#[derive(Clone, Copy)]
pub struct Disguise {
    array: usize,
    bytes: usize,
    storage: Storage,
}

/// Needs the parameters extracted, and adds some. The footprint must have been taken.
pub fn disguise(
    module: &mut Module,
    parameters: &mut Vec<Parameter>,
    manifest: &Manifest,
    is_vouched_for: bool,
) -> Vec<Disguise> {
    let mut disguises = Vec::new();
    let places: Vec<_> = (0..parameters.len()).filter(|&place| is_memory(&parameters[place], manifest)).collect();
    let mixed = if places.is_empty() { FxHashSet::default() } else { written_with_mixed_types(module) };
    let body = &mut module.functions[module.body];
    let memories: Vec<_> = places.iter().map(|&place| body.params()[INDEX_PARAMS + place]).collect();
    for (&place, &memory) in places.iter().zip(&memories).filter(|_| is_vouched_for) {
        // One for each type of element, since each has a length of its own.
        let mut arrays = FxHashMap::default();
        for block in body.reverse_postorder() {
            for index in 0..body.blocks[block].insts.len() {
                let inst = &body.blocks[block].insts[index];
                let Some((Place::Element(storage), alias)) = access(inst) else { continue };
                if inst.args[0] == memory && !mixed.contains(&alias) {
                    body.blocks[block].insts[index].args[0] = *arrays.entry(storage).or_insert_with(|| {
                        let array = body.params().len();
                        disguises.push(Disguise { array, bytes: array + 1, storage });
                        parameters
                            .extend([false, true].map(|length| Parameter { length, ..parameters[place].clone() }));
                        [Type::Ref, Type::I64].map(|ty| body.add_param(body.entry(), ty))[0]
                    });
                }
            }
        }
    }
    for id in module.reachable_functions() {
        let given = if id == module.body { &memories[..] } else { &[] };
        count_bytes(&mut module.functions[id], given);
    }
    disguises
}

/// For the optimised body and its schedules. A pass that moves a load tests it against its array's length.
pub fn give_lengths(function: &mut Function, disguises: &[Disguise]) {
    let params = function.params().to_vec();
    let measured = |inst: &Inst| {
        disguises
            .iter()
            .find(|each| matches!(inst.op, Op::ArrayLength(_)) && inst.args[0] == params[each.array])
            .copied()
    };
    rewrite(function, measured, |builder, inst, Disguise { bytes, storage, .. }| {
        let (shift, most) = (builder.i32(storage.bytes().ilog2() as i32), builder.i64(i32::MAX.into()));
        let count = builder.binary(BinaryOp::Shr, params[bytes], shift);
        let count = builder.binary(BinaryOp::Min, count, most);
        builder.define(Op::Convert, &[count], &inst.results);
    });
}

/// The body as it is if its buffers are in the device's byte order; none if that changes nothing.
pub fn in_native_order(body: &Function, parameters: &[Parameter], manifest: &Manifest) -> Option<Function> {
    let values = parameters.iter().zip(&body.params()[INDEX_PARAMS..]);
    let orders = values.filter(|(parameter, _)| manifest.last_field(parameter).is_some_and(views::is_order));
    let orders: Vec<Value> = orders.map(|(_, &value)| value).collect();
    let mut body = (!orders.is_empty()).then(|| body.clone())?;
    let (zero, entry) = (body.values.push(Type::I32), body.entry());
    body.blocks
        .values_mut()
        .for_each(|data| data.replace_uses(|value| if orders.contains(&value) { zero } else { value }));
    let (args, results, position) = (Default::default(), [zero][..].into(), Default::default());
    body.blocks[entry].insts.insert(0, Inst { op: Op::Const(Constant::I32(0)), args, results, position });
    Some(body)
}

fn is_memory(parameter: &Parameter, manifest: &Manifest) -> bool {
    manifest.last_field(parameter).is_some_and(views::is_memory)
}

fn access(inst: &Inst) -> Option<(Place, AliasClass)> {
    let (Op::Get(place, access) | Op::Put(place, access)) = inst.op else { return None };
    matches!(place, Place::Element(_) | Place::Bytes(_)).then_some((place, access.alias))
}

fn written_with_mixed_types(module: &Module) -> FxHashSet<AliasClass> {
    let functions = module.reachable_functions().into_iter().map(|id| &module.functions[id]);
    let (mut first, mut mixed, mut written) = (FxHashMap::default(), FxHashSet::default(), FxHashSet::default());
    for inst in functions.flat_map(|function| function.blocks.values()).flat_map(|data| &data.insts) {
        let Some((place, alias)) = access(inst) else { continue };
        mixed.extend((*first.entry(alias).or_insert(place) != place).then_some(alias));
        written.extend(inst.results.is_empty().then_some(alias));
    }
    &mixed & &written
}

/// An accessor loads the memory itself, so it is a parameter, a load, or a choice among those.
fn count_bytes(function: &mut Function, parameters: &[Value]) {
    let insts = || function.blocks.values().flat_map(|data| &data.insts);
    let loads = insts().filter(|inst| matches!(inst.op, Op::Get(Place::Field(field), _) if views::is_memory(field)));
    let mut memories: FxHashSet<Value> = loads.map(|inst| inst.results[0]).chain(parameters.iter().copied()).collect();
    let mut known = 0;
    while std::mem::replace(&mut known, memories.len()) < memories.len() {
        let edges = function.blocks.values().flat_map(|data| data.terminator.edges());
        let passed = edges.flat_map(|edge| edge.args.iter().zip(&function.blocks[edge.target].params));
        let selects = insts().filter(|inst| inst.op == Op::Select);
        for (from, &to) in passed.chain(selects.flat_map(|inst| inst.args.iter().map(|arg| (arg, &inst.results[0])))) {
            memories.extend(memories.contains(from).then_some(to));
        }
    }

    let element = |inst: &Inst| match access(inst) {
        Some((Place::Element(storage), _)) if memories.contains(&inst.args[0]) => Some(storage),
        _ => None,
    };
    rewrite(function, element, |builder, mut inst, storage| {
        let (index, width) =
            (builder.value(Op::ZeroExtend, &inst.args[1..2], Type::I64), builder.i64(storage.bytes().into()));
        inst.args[1] = builder.binary(BinaryOp::Mul, index, width);
        if let Op::Get(place, _) | Op::Put(place, _) = &mut inst.op {
            *place = Place::Bytes(storage);
        }
        builder.push(inst);
    });
}

/// Emits something else for each instruction in which `find` finds something.
fn rewrite<T>(function: &mut Function, find: impl Fn(&Inst) -> Option<T>, emit: impl Fn(&mut Builder, Inst, T)) {
    for block in function.blocks.keys() {
        if function.blocks[block].insts.iter().any(|inst| find(inst).is_some()) {
            let insts = std::mem::take(&mut function.blocks[block].insts);
            let mut builder = Builder::at_end_of(function, block);
            for inst in insts {
                builder.position = inst.position.clone();
                match find(&inst) {
                    Some(found) => emit(&mut builder, inst, found),
                    None => builder.push(inst),
                }
            }
        }
    }
}
