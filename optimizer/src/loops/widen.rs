//! Gives element accesses 64-bit indices whose sums cannot wrap. Java's ints wrap, so LLVM would otherwise work out
//! each address anew, rather than step a pointer and use offsets.
//!
//! An access that runs has an index in `[0, 2^31)`. So two such indices that differ by an int modulo 2^32 differ by
//! exactly that int: on successive trips of a loop, and between an access and one that it dominates.

use super::nest::Nest;
use super::prelude::Prelude;
use crate::context::Context;
use crate::support::definitions::Definitions;
use crate::support::scoped_map::{ScopedMap, scopes};
use cranelift_entity::{EntitySet, SecondaryMap};
use ssa::analysis::Loop;
use ssa::{BinaryOp, Builder, Check, Function, Inst, Op, Place, Terminator, Type, Value};

/// An index's first value and stride, as `I64`s, and its loop's trip counter. That is an `I32`, which is cheaper to test,
/// and cannot wrap while an index that moves stays within bounds.
#[derive(Clone, Copy)]
struct Progression {
    first: Value,
    stride: Value,
    trip: Value,
}

/// An earlier access: its index, the constant that is part of that, and its wide index if it has one.
#[derive(Clone, Copy)]
struct Leader {
    index: Value,
    offset: i64,
    wide: Option<Value>,
}

/// `bounded` are indices that stay within bounds even on trips that do not use them.
pub fn widen_indices(function: &mut Function, bounded: &EntitySet<Value>, context: &mut Context) {
    let nest = Nest::normalize(function);
    let mut definitions = nest.definitions(function);
    let mut progressions = SecondaryMap::new();
    for (id, data) in nest.loops.iter() {
        if data.children.is_empty() && !function.blocks[data.header].cold {
            find_progressions(function, &nest, &mut definitions, id, bounded, &mut progressions);
        }
    }
    let mut leaders: ScopedMap<Value, Leader> = ScopedMap::default();
    for (block, depth) in scopes(&nest.dominators) {
        leaders.enter(depth);
        if function.blocks[block].cold {
            continue;
        }
        let insts = std::mem::take(&mut function.blocks[block].insts);
        let mut builder = Builder::at_end_of(function, block);
        for mut inst in insts {
            if let Some(index) =
                narrow_index(builder.function, &inst).filter(|&index| definitions.constant(index).is_none())
            {
                let (root, offset) = definitions.split_offset(index);
                let leader = leaders.get(&root).filter(|leader| i32::try_from(offset - leader.offset).is_ok());
                let wide = match leader {
                    Some(leader) if leader.index == index => leader.wide,
                    Some(leader) => Some(follow(&mut builder, leader, offset)),
                    None => {
                        // After its loop, an index is better off without the trip counter.
                        let is_in_loop = nest.loops.innermost(block)
                            == definitions.home(index).and_then(|home| nest.loops.innermost(home));
                        let wide = progressions[index]
                            .filter(|_| is_in_loop)
                            .map(|progression| advance(&mut builder, progression));
                        leaders.insert(root, Leader { index, offset, wide });
                        wide
                    }
                };
                inst.args[1] = wide.unwrap_or(index);
                context.statistics.indices_widened += u32::from(wide.is_some());
            }
            builder.push(inst);
        }
    }
    context.verify("widening indices", function);
}

fn narrow_index(function: &Function, inst: &Inst) -> Option<Value> {
    let (Op::Get(Place::Element(_), _) | Op::Put(Place::Element(_), _) | Op::Update(Place::Element(_), ..)) = inst.op
    else {
        return None;
    };
    Some(inst.args[1]).filter(|&index| function.values[index] == Type::I32)
}

fn find_progressions(
    function: &mut Function,
    nest: &Nest,
    definitions: &mut Definitions,
    id: Loop,
    bounded: &EntitySet<Value>,
    progressions: &mut SecondaryMap<Value, Option<Progression>>,
) {
    let (mut indices, mut checked) = (Vec::new(), Vec::new());
    for &block in &nest.loops[id].blocks {
        for inst in &function.blocks[block].insts {
            checked.extend((inst.op == Op::Check(Check::Bounds)).then(|| inst.args[0]));
            let index = narrow_index(function, inst);
            indices.extend(index.filter(|&index| nest.runs_every_trip(id, block) || bounded.contains(index)));
        }
    }
    indices.sort();
    indices.dedup();
    // An index that is checked must be worked out anyway, and then its address is one more instruction.
    indices.retain(|index| !checked.contains(index));
    let mut prelude = Prelude::new(function, nest, definitions, id);
    let mut found = Vec::new();
    for index in indices {
        if let Some(affine) = prelude.affine(index)
            && let Some(stride) = affine.strides.get(&id)
        {
            let [first, stride] = [&affine.base, stride].map(|sum| prelude.evaluate(sum));
            found.push((index, prelude.widen(first), prelude.widen(stride)));
        }
    }
    if !found.is_empty() {
        prelude.emit(Terminator::Unreachable);
        let trip = nest.add_trip_counter(function, id);
        for (index, first, stride) in found {
            progressions[index] = Some(Progression { first, stride, trip });
        }
    }
}

fn advance(builder: &mut Builder, Progression { first, stride, trip }: Progression) -> Value {
    let trip = builder.value(Op::ZeroExtend, &[trip], Type::I64);
    let travel = builder.binary(BinaryOp::Mul, trip, stride);
    builder.binary(BinaryOp::Add, first, travel)
}

fn follow(builder: &mut Builder, leader: &Leader, offset: i64) -> Value {
    let wide = leader.wide.unwrap_or_else(|| builder.value(Op::ZeroExtend, &[leader.index], Type::I64));
    let distance = builder.i64(offset - leader.offset);
    builder.binary(BinaryOp::Add, wide, distance)
}
