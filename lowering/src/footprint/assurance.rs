//! Finds what the host must check of the parameters to know that no index will fail, or run for long.

use super::indices::Indices;
use super::ranges::{Range, Ranges, any, apply, constant, term};
use cranelift_entity::SecondaryMap;
use kernel_image::{Assurance, BoundsCheck, RangeKind, RowFact};
use optimizer::Trips;
use ssa::analysis::{CallGraph, Loop};
use ssa::{Block, Check, FuncId, Function, INDEX_PARAMS, Inst, Machine, Module, Op, Place, Storage, Terminator};

const MAX_BOUNDS_CHECKS: usize = 256;
const MAX_INSTRUCTIONS: u32 = 1 << 22;

pub fn find(module: &Module, indices: &mut Indices) -> Option<Assurance> {
    let calls = CallGraph::new(module);
    let mut callees = calls.bottom_up().filter(|&id| id != module.body);
    if callees.any(|id| calls.is_recursive(id) || !always_returns(&module.functions[id]))
        || !indices.loops.irreducible_entries().is_empty()
    {
        return None;
    }
    let body = indices.body;
    let assurance = Assurance { instructions: instructions(module, &calls)?, ..Assurance::default() };
    let mut ranges = Ranges::new(indices, assurance);
    for block in body.reverse_postorder() {
        let data = &body.blocks[block];
        if data.terminator == Terminator::Unreachable {
            return None;
        }
        for inst in data.insts.iter().filter(|inst| !is_harmless(&inst.op)) {
            require(&mut ranges, inst, block)?;
        }
    }
    let loops: Vec<_> = ranges.indices.loops.iter().map(|(id, _)| id).collect();
    ranges.assurance.loops = loops.into_iter().map(|id| trips(&mut ranges, id)).collect::<Option<_>>()?;
    Some(ranges.assurance)
}

/// A counter is exact where the loop's ends move together.
fn trips(ranges: &mut Ranges, id: Loop) -> Option<Range> {
    if let Some(counter) = ranges.indices.counter_of(id) {
        return Some(apply(RangeKind::Add, term(RangeKind::Variable, counter as i32), constant(1)));
    }
    let params = &ranges.indices.body.blocks[ranges.indices.loops[id].header].params;
    let induction = params.iter().find_map(|&param| ranges.indices.induction(param))?;
    Some(ranges.trips(&induction))
}

/// None if a function that the body calls has a loop with no constant bound.
fn instructions(module: &Module, calls: &CallGraph) -> Option<u32> {
    let mut counts = SecondaryMap::<FuncId, u32>::new();
    for id in calls.bottom_up() {
        let function = &module.functions[id];
        let insts = function.reverse_postorder().into_iter().flat_map(|block| &function.blocks[block].insts);
        let weights = insts.map(|inst| if let Op::Call(callee) = inst.op { counts[callee] } else { 1 });
        let mut count = weights.fold(1, u32::saturating_add);
        for bound in if id == module.body { Vec::new() } else { optimizer::loop_bounds(function) } {
            let Trips::Constant(trips) = bound.trips else { return None };
            count = count.saturating_mul(u32::try_from(trips).ok()?.max(1));
        }
        counts[id] = Some(count).filter(|&count| count <= MAX_INSTRUCTIONS)?;
    }
    Some(counts[module.body])
}

fn require(ranges: &mut Ranges, inst: &Inst, block: Block) -> Option<()> {
    let Op::Check(check) = &inst.op else { return None };
    let subject = inst.args[0];
    let parameter = ranges.indices.place_of(subject).and_then(|place| place.checked_sub(INDEX_PARAMS));
    let (index, range, length) = match (check, parameter) {
        (Check::NotNull | Check::Divisor | Check::Initialized(_), Some(parameter)) => {
            ranges.assurance.nonzero.push(ranges.indices.parameter(parameter, RowFact::None));
            return Some(());
        }
        (Check::NotNull, None) => return ranges.row_length(subject).map(drop),
        (Check::Divisor, None) => {
            (None, apply(RangeKind::Subtract, ranges.at(subject, block), constant(1)), constant(i32::MAX - 1))
        }
        (Check::Bounds, _) => {
            (ranges.indices.at(subject, block), ranges.at(subject, block), ranges.at(inst.args[1], block))
        }
        _ => return None,
    };
    let is_hopeless = index.is_none() && range == any() || length == any();
    ranges.require(BoundsCheck { index, range, length });
    (!is_hopeless && ranges.assurance.bounds.len() <= MAX_BOUNDS_CHECKS).then_some(())
}

fn always_returns(function: &Function) -> bool {
    let mut blocks = function.reverse_postorder().into_iter().map(|block| &function.blocks[block]);
    blocks.all(|data| data.terminator != Terminator::Unreachable && data.insts.iter().all(|inst| is_harmless(&inst.op)))
}

/// Whether it can neither fail nor wait, nor leave a reference that the host might refuse.
fn is_harmless(op: &Op) -> bool {
    match op {
        Op::Const(_) | Op::Unary(_) | Op::Binary(_) | Op::Compare(_) | Op::Select | Op::Fma | Op::Half(_) => true,
        Op::Convert | Op::ZeroExtend | Op::Bitcast | Op::WideMulAdd { .. } | Op::Machine(Machine::IsGpu) => true,
        Op::Call(_) | Op::Literal(_) | Op::ArrayLength(_) | Op::Get(..) => true,
        Op::Put(place, _) | Op::Update(place, ..) => !matches!(place, Place::Raw(_)) && place.storage() != Storage::Ref,
        _ => false,
    }
}
