//! Finds what the host must check of the parameters to know that no index will fail, or run for long.

use super::indices::Indices;
use cranelift_entity::SecondaryMap;
use kernel_image::{Assurance, BoundsCheck, Guard};
use ssa::analysis::CallGraph;
use ssa::{Block, Check, FuncId, Function, INDEX_PARAMS, Inst, Machine, Module, Op, Place, Storage, Terminator};

const MAX_BOUNDS_CHECKS: usize = 256;

pub fn find(module: &Module, indices: &mut Indices) -> Option<Assurance> {
    let calls = CallGraph::new(module);
    let mut callees = calls.bottom_up().filter(|&id| id != module.body);
    if callees.any(|id| calls.is_recursive(id) || !always_returns(&module.functions[id]))
        || !indices.loops.irreducible_entries().is_empty()
    {
        return None;
    }
    let body = indices.body;
    let mut assurance = Assurance { instructions: instructions(module, &calls), ..Assurance::default() };
    for block in body.reverse_postorder() {
        let data = &body.blocks[block];
        if data.terminator == Terminator::Unreachable {
            return None;
        }
        for inst in data.insts.iter().filter(|inst| !is_harmless(&inst.op)) {
            require(&mut assurance, indices, inst, block)?;
        }
    }
    let loops: Vec<_> = indices.loops.iter().map(|(id, _)| id).collect();
    assurance.loops = loops.into_iter().map(|id| indices.counter_of(id)).collect::<Option<_>>()?;
    Some(assurance)
}

fn instructions(module: &Module, calls: &CallGraph) -> u32 {
    let mut counts = SecondaryMap::<FuncId, u32>::new();
    for id in calls.bottom_up() {
        let function = &module.functions[id];
        let insts = function.reverse_postorder().into_iter().flat_map(|block| &function.blocks[block].insts);
        let weights = insts.map(|inst| if let Op::Call(callee) = inst.op { counts[callee] } else { 1 });
        counts[id] = weights.fold(1, u32::saturating_add).min(i32::MAX.cast_unsigned());
    }
    counts[module.body]
}

fn require(assurance: &mut Assurance, indices: &mut Indices, check: &Inst, block: Block) -> Option<()> {
    match check.op {
        Op::Check(Check::NotNull | Check::Divisor | Check::Initialized(_)) => {
            let parameter = indices.body.params()[INDEX_PARAMS..].iter().position(|&param| param == check.args[0])?;
            assurance.nonzero.push(indices.parameter(parameter));
        }
        Op::Check(Check::Bounds) if assurance.bounds.len() < MAX_BOUNDS_CHECKS => {
            let (index, length) = (indices.at(check.args[0], block)?, indices.formula(check.args[1])?);
            assurance.bounds.push(BoundsCheck { index, length, guards: guards(indices, block) });
        }
        _ => return None,
    }
    Some(())
}

/// The outermost first.
fn guards(indices: &mut Indices, block: Block) -> Vec<Guard> {
    let above = std::iter::successors(Some(block), |&block| indices.dominators.parent(block));
    let comparisons: Vec<_> = above.filter_map(|block| indices.comparison_into(block)).flatten().collect();
    let guard = |(left, relation, right)| {
        let variable = indices.body.params()[..2].iter().position(|&axis| axis == left)? as u32;
        Some(Guard { variable, relation, value: indices.formula(right)? })
    };
    comparisons.into_iter().rev().filter_map(guard).collect()
}

fn always_returns(function: &Function) -> bool {
    let mut blocks = function.reverse_postorder().into_iter().map(|block| &function.blocks[block]);
    blocks.all(|data| data.terminator != Terminator::Unreachable && data.insts.iter().all(|inst| is_harmless(&inst.op)))
        && optimizer::loop_bounds(function).is_empty()
}

/// Whether it can neither fail nor wait, nor leave a reference that the host might refuse.
fn is_harmless(op: &Op) -> bool {
    match op {
        Op::Const(_) | Op::Unary(_) | Op::Binary(_) | Op::Compare(_) | Op::Select | Op::Fma => true,
        Op::Convert | Op::ZeroExtend | Op::Bitcast | Op::WideMulAdd { .. } | Op::Machine(Machine::IsGpu) => true,
        Op::Call(_) | Op::Literal(_) | Op::ArrayLength(_) | Op::Get(..) => true,
        Op::Put(place, _) | Op::Update(place, ..) => !matches!(place, Place::Raw(_)) && place.storage() != Storage::Ref,
        _ => false,
    }
}
