//! Rewrites the uses of private objects that scalar replacement would take for escapes.

use super::scalar::{LONGEST_SELECTED_ARRAY, length_within};
use crate::support::definitions::Definitions;
use rustc_hash::{FxHashMap, FxHashSet};
use ssa::{AtomicOp, BinaryOp, Builder, Condition, Function, Inst, Op, Place, Type, Value};

/// Needs a simplified function; says whether it needs simplifying again.
pub fn prepare(function: &mut Function) -> bool {
    let definitions = Definitions::of(function, &function.reverse_postorder());
    let Privacy { private, read } = Privacy::of(function, &definitions);
    let mut changed = false;
    for block in function.blocks.keys().filter(|_| !private.is_empty()) {
        let insts = std::mem::take(&mut function.blocks[block].insts);
        let builder = &mut Builder::at_end_of(function, block);
        for inst in insts {
            let place = accessed(&inst).filter(|(object, _)| private.contains(object));
            let is_rewritten = match (&inst.op, place) {
                // This parts objects that refer to each other.
                (Op::Put(..), Some(place)) if !read.contains(&place) => true,
                (Op::Update(..), Some(_)) => split_update(builder, &inst),
                (_, Some((array, Place::Element(_)))) if definitions.constant(inst.args[1]).is_none() => {
                    length_within(array, LONGEST_SELECTED_ARRAY, &definitions)
                        .is_some_and(|length| select_element(builder, &inst, length))
                }
                _ => false,
            };
            changed |= is_rewritten;
            if !is_rewritten {
                builder.push(inst);
            }
        }
    }
    changed
}

fn accessed(inst: &Inst) -> Option<(Value, Place)> {
    let (Op::Get(place, _) | Op::Put(place, _) | Op::Update(place, ..)) = inst.op else { return None };
    matches!(place, Place::Field(_) | Place::Element(_)).then(|| (inst.args[0], place))
}

struct Privacy {
    /// The allocations that are only accessed, and stored where nothing can read them.
    private: FxHashSet<Value>,
    read: FxHashSet<(Value, Place)>,
}

impl Privacy {
    fn of(function: &Function, definitions: &Definitions) -> Privacy {
        let is_new = |&value: &Value| matches!(definitions.op(value), Some(Op::New(_) | Op::NewArray(_)));
        let mut private: FxHashSet<Value> = function.values.keys().filter(is_new).collect();
        let (mut read, mut exposed) = (FxHashSet::default(), Vec::new());
        let mut contents: FxHashMap<Value, Vec<(Place, Value)>> = FxHashMap::default();
        for data in function.blocks.values() {
            for inst in &data.insts {
                let place = accessed(inst).filter(|(object, _)| is_new(object));
                let others = inst.args.iter().skip(place.is_some().into()).copied().filter(is_new);
                match (&inst.op, place) {
                    (Op::Put(..), Some((object, place))) => {
                        contents.entry(object).or_default().extend(others.map(|held| (place, held)))
                    }
                    _ => {
                        read.extend(place);
                        exposed.extend(others);
                    }
                }
            }
            let passed = data.terminator.edges().flat_map(|edge| &edge.args);
            exposed.extend(passed.chain(data.terminator.operands()).copied().filter(is_new));
        }
        for (&object, held) in &contents {
            exposed.extend(held.iter().filter(|(place, _)| read.contains(&(object, *place))).map(|held| held.1));
        }
        while let Some(object) = exposed.pop() {
            if private.remove(&object) {
                exposed.extend(contents.get(&object).into_iter().flatten().map(|held| held.1));
            }
        }
        Privacy { private, read }
    }
}

pub fn can_split_update(op: AtomicOp, ty: Type) -> bool {
    matches!(op, AtomicOp::Exchange | AtomicOp::CompareExchange) || (op == AtomicOp::Add && ty.is_integer())
}

/// An update that no other thread can see is a load and a store. Says whether it has emitted those.
pub fn split_update(builder: &mut Builder, update: &Inst) -> bool {
    let Op::Update(place, op, access) = update.op else { return false };
    let (address, operands) = update.args.split_at(place.address_operands());
    let old = update.results[0];
    let is_simple = can_split_update(op, builder.type_of(old));
    if is_simple {
        builder.position = update.position.clone();
        builder.define(Op::Get(place, access), address, &[old]);
        let new = match op {
            AtomicOp::Add => builder.binary(BinaryOp::Add, old, operands[0]),
            AtomicOp::CompareExchange => {
                let [found, expected] = [old, operands[0]].map(|value| match builder.type_of(value) {
                    Type::F32 => builder.value(Op::Bitcast, &[value], Type::I32),
                    Type::F64 => builder.value(Op::Bitcast, &[value], Type::I64),
                    _ => value,
                });
                let matches = builder.compare(Condition::Eq, found, expected);
                builder.value(Op::Select, &[matches, operands[1], old], builder.type_of(old))
            }
            _ => operands[0],
        };
        builder.effect(Op::Put(place, access), &[address, &[new]].concat());
    }
    is_simple
}

/// Accesses each element of a short array, and selects by the index. That costs far less than an allocation, and
/// nothing once LLVM has unrolled the loop around it.
fn select_element(builder: &mut Builder, access: &Inst, length: i32) -> bool {
    let (Op::Get(place, claims) | Op::Put(place, claims)) = access.op else { return false };
    let (array, index, ty) = (access.args[0], access.args[1], place.storage().value_type());
    if length < 1 || builder.type_of(index) != Type::I32 {
        return false;
    }
    builder.position = access.position.clone();
    let mut selected = None;
    for candidate in 0..length {
        let at = builder.i32(candidate);
        let is_meant = builder.compare(Condition::Eq, index, at);
        let element = builder.value(Op::Get(place, claims), &[array, at], ty);
        if let [_, _, stored] = *access.args {
            let contents = builder.value(Op::Select, &[is_meant, stored, element], ty);
            builder.effect(Op::Put(place, claims), &[array, at, contents]);
        } else {
            let args = [is_meant, element, selected.unwrap_or(element)];
            let result = if candidate + 1 == length { access.results[0] } else { builder.function.values.push(ty) };
            builder.define(Op::Select, &args, &[result]);
            selected = Some(result);
        }
    }
    true
}
