//! Splits a trip into *operands*, each the same along a row or a column of indices, and the recurrence over them.

use super::ahead;
use crate::accesses::axes::{Axes, BOTH, Fields, NEITHER, Reading, either};
use crate::accesses::polynomials::Polynomial;
use crate::blocks::counted::{Carried, Counted, Recurrence, is_arithmetic};
use crate::blocks::source::Source;
use crate::support::effects::{Effect, Region};
use crate::support::emit::bytes_of;
use crate::tuning::blocks::NEAR_ELEMENTS;
use cranelift_entity::SecondaryMap;
use ssa::{BinaryOp, HalfFormat, HalfOp, Inst, Op, Place, Storage, Terminator, Type, Value};
use std::collections::BTreeSet;

pub struct Plan<'a> {
    pub source: &'a Source<'a>,
    pub counted: &'a Counted,
    pub reading: Reading,
    pub axes: SecondaryMap<Value, Axes>,
    /// A counter that starts where its index says, as in a triangle. The trips of different indices are lined up by
    /// their *position*: this counter, negated if it falls, or else the number of trips before.
    pub lead: Option<Carried>,
    pub recurrence: Recurrence,
    /// One for each of the recurrence's terms.
    pub operands: Vec<Operand>,
    /// What must hold for an index to come to the loop: conditions, and their truth.
    pub guards: Vec<(Value, bool)>,
    /// If its operands are bare halves, which the recurrence widens.
    pub halves: Option<HalfFormat>,
}

pub struct Operand {
    pub value: Value,
    pub ty: Type,
    /// The only one along which it may differ.
    pub axis: usize,
    pub loads: Vec<Load>,
    /// What makes it from the loads.
    pub insts: Vec<Inst>,
}

pub struct Load {
    pub inst: Inst,
    /// Of its index, from one trip to the next.
    pub stride: Polynomial,
}

impl Operand {
    pub fn bytes(&self) -> u32 {
        bytes_of(self.ty)
    }

    /// How its one element lies in memory, if it is no more than that.
    pub fn element(&self) -> Option<Storage> {
        match (&self.loads[..], &self.insts[..]) {
            ([Load { inst: Inst { op: Op::Get(place, _), .. }, .. }], []) => Some(place.storage()),
            _ => None,
        }
    }

    fn widened_half(&self, source: &Source) -> Option<HalfFormat> {
        let [Load { inst: Inst { op: Op::Get(Place::Element(Storage::I16), _), .. }, .. }] = self.loads[..] else {
            return None;
        };
        let is = |inst: &Inst, op, number| {
            inst.op == Op::Binary(op) && source.definitions.integer(inst.args[1]) == Some(number)
        };
        let unmasked = if is(self.insts.first()?, BinaryOp::And, 0xffff) { &self.insts[1..] } else { &self.insts[..] };
        match unmasked {
            [Inst { op: Op::Half(HalfOp::Widen | HalfOp::WidenLoosely), .. }] => Some(HalfFormat::Binary16),
            [shift, cast] if is(shift, BinaryOp::Shl, 16) && cast.op == Op::Bitcast => Some(HalfFormat::Bfloat16),
            _ => None,
        }
    }

    /// Whether neighbouring threads had best fetch neighbouring trips, and not neighbouring indices.
    pub fn lies_along_trips(&self) -> bool {
        self.loads
            .first()
            .and_then(|load| load.stride.constant())
            .is_some_and(|stride| stride.unsigned_abs() < NEAR_ELEMENTS)
    }
}

/// The loop only computes and loads, and no store of its index can come between its running ahead and its place.
pub fn check_effects(source: &Source, counted: &Counted) -> Result<(), &'static str> {
    let is_load =
        |inst: &Inst| matches!(inst.op, Op::Get(Place::Element(_), _)) && Effect::of(&inst.op) != Effect::Barrier;
    if !source.insts(&counted.trip).all(|inst| is_arithmetic(source, inst) || is_load(inst)) {
        return Err("it does more than load from arrays and compute");
    }
    if counted.trip.len() > 1 {
        return Err("its trips branch");
    }
    let is_fresh = |inst: &Inst| !is_load(inst) || is_unchanged(source, counted.preheader, &inst.op);
    source.insts(&counted.trip).all(is_fresh).then_some(()).ok_or("its index may first store to what it loads")
}

/// Whether a load gives at the end of a block what it would have given when its index began.
pub fn is_unchanged(source: &Source, block: ssa::Block, load: &Op) -> bool {
    let before = source.leading_to([block]);
    is_spared(load, before.iter().flat_map(|block| &source.body.blocks[block].insts), source)
}

pub fn is_spared<'i>(load: &Op, mut earlier: impl Iterator<Item = &'i Inst>, source: &Source) -> bool {
    let &Op::Get(place, access) = load else { return false };
    access.constant
        || earlier.all(|inst| match inst.op {
            Op::Put(other, theirs) if Effect::of(&inst.op) == Effect::Write => {
                !Region::new(other, theirs).overlaps(Region::new(place, access))
            }
            ref op => !matches!(Effect::of(op), Effect::Write | Effect::Barrier) || source.is_pure_call(op),
        })
}

impl<'a> Plan<'a> {
    pub fn find(source: &'a Source, counted: &'a Counted, fields: &Fields) -> Result<Plan<'a>, &'static str> {
        let units = counted.carried.iter().filter(|carried| carried.unit_step(source).is_some());
        let leads: Vec<Option<Carried>> = [None].into_iter().chain(units.copied().map(Some)).collect();
        let mut tries = fields.readings().flat_map(|reading| leads.iter().map(move |&lead| (reading.clone(), lead)));
        let plan = tries.find_map(|(reading, lead)| Plan::of(source, counted, fields, reading, lead));
        let plan = plan.ok_or("its loads are not each shared by a row or by a column of indices")?;
        let can_run_ahead = plan.inputs().all(|input| ahead::can_run(source, input));
        can_run_ahead.then_some(plan).ok_or("it starts from more than arithmetic and loads")
    }

    fn of(
        source: &'a Source,
        counted: &'a Counted,
        fields: &Fields,
        reading: Reading,
        lead: Option<Carried>,
    ) -> Option<Plan<'a>> {
        let mut axes = fields.axes(&reading);
        let of_lead = lead.map_or(NEITHER, |lead| axes[lead.first]);
        for (each, step) in counted.inductions() {
            let is_lead = lead.is_some_and(|lead| lead.param == each.param);
            axes[each.param] = if is_lead { NEITHER } else { either(either(axes[each.first], axes[step]), of_lead) };
        }
        for inst in source.insts(&counted.trip) {
            axes[inst.results[0]] = inst.args.iter().map(|&arg| axes[arg]).fold(NEITHER, either);
        }
        let recurrence = counted.recurrence(source, |value| axes[value] == BOTH);
        let is_own = |inst: &Inst| {
            inst.args.iter().all(|&arg| counted.inductions().all(|(each, _)| each.param != arg || axes[arg] != BOTH))
        };
        if !recurrence.insts.iter().all(|inst| is_arithmetic(source, inst) && is_own(inst))
            || recurrence.nexts.iter().any(|&next| counted.inductions().any(|(each, _)| each.param == next))
        {
            return None;
        }
        let operand = |&term: &Value| operand(source, counted, term, usize::from(!axes[term][0]));
        let operands: Vec<Operand> = recurrence.terms.iter().map(operand).collect::<Option<_>>()?;
        let is_loaded_along = |axis| operands.iter().any(|each| axes[each.value][axis] && !each.loads.is_empty());
        let is_product = is_loaded_along(0) && is_loaded_along(1) && !recurrence.params.is_empty();
        let are_plain =
            operands.iter().flat_map(|each| &each.loads).all(|load| ahead::is_plain_array(source, load.inst.args[0]));
        let has_references = recurrence.params.iter().any(|&param| source.body.values[param] == Type::Ref);
        (is_product && !has_references && are_plain).then(|| Plan {
            source,
            counted,
            reading,
            axes,
            lead,
            recurrence,
            operands,
            guards: guards(source, counted),
            halves: None,
        })
    }

    /// The same loop with halves for operands, as the tensor cores take them, if each of its own only widens one.
    pub fn with_bare_halves(&self) -> Option<Plan<'a>> {
        let (source, counted, [first, second]) = (self.source, self.counted, &self.operands[..]) else { return None };
        let format = first.widened_half(source).filter(|&format| second.widened_half(source) == Some(format))?;
        let widens = |value| [first, second].iter().any(|each| each.insts.iter().any(|inst| inst.results[0] == value));
        let recurrence = counted.recurrence(source, |value| self.axes[value] == BOTH || widens(value));
        let bare = |&term: &Value| operand(source, counted, term, usize::from(!self.axes[term][0]));
        Some(Plan {
            operands: recurrence.terms.iter().map(bare).collect::<Option<_>>()?,
            recurrence,
            halves: Some(format),
            reading: self.reading.clone(),
            axes: self.axes.clone(),
            guards: self.guards.clone(),
            ..*self
        })
    }

    /// All that the loop takes from before it.
    fn inputs(&self) -> impl Iterator<Item = Value> {
        let Plan { source, counted, .. } = self;
        let in_trip = source.insts(&counted.trip).flat_map(|inst| inst.args.iter().copied());
        let carried = counted.carried.iter().flat_map(|each| [each.first, each.next]);
        in_trip.chain(carried).chain(counted.range).filter(|&value| counted.is_invariant(source, value))
    }

    /// Along which the loop's first position or its number of trips may differ.
    pub fn range_axes(&self) -> Axes {
        self.counted
            .range
            .iter()
            .copied()
            .chain(self.lead.map(|lead| lead.first))
            .map(|end| self.axes[end])
            .fold(NEITHER, either)
    }

    pub fn accumulator_types(&self) -> impl Iterator<Item = Type> + Clone {
        self.recurrence.params.iter().map(|&param| self.source.body.values[param])
    }
}

fn operand(source: &Source, counted: &Counted, value: Value, axis: usize) -> Option<Operand> {
    let (mut needed, mut loads, mut insts) = (BTreeSet::from([value]), Vec::new(), Vec::new());
    for inst in source.body.blocks[counted.stay.target].insts.iter().rev() {
        if !needed.contains(&inst.results[0]) {
            continue;
        }
        if let Op::Get(..) = inst.op {
            let stride = counted.stride(source, inst.args[1]).filter(|_| counted.is_invariant(source, inst.args[0]))?;
            loads.insert(0, Load { inst: inst.clone(), stride });
        } else {
            needed.extend(&inst.args);
            insts.insert(0, inst.clone());
        }
    }
    let ty = source.body.values[value];
    let is_number = ty != Type::Ref && loads.iter().all(|load| source.body.values[load.inst.results[0]] != Type::Ref);
    is_number.then_some(Operand { value, ty, axis, loads, insts })
}

/// The branches of the user's own above the loop, such as `if (x > y) return`.
fn guards(source: &Source, counted: &Counted) -> Vec<(Value, bool)> {
    let Source { body, nest, .. } = source;
    let above = std::iter::successors(Some(counted.preheader), |&block| nest.dominators.parent(block));
    let guard = |block| {
        let &[from] = nest.predecessors.of(block) else { return None };
        let Terminator::Branch { condition, then, otherwise } = &body.blocks[from].terminator else { return None };
        let is_warm = [then, otherwise].iter().all(|edge| !body.blocks[edge.target].cold);
        (is_warm && ahead::can_run(source, *condition)).then_some((*condition, then.target == block))
    };
    above.filter_map(guard).collect()
}
