//! A loop whose trips a team can share: apart from the recurrence, none depends on another.

use super::dots::Dot;
use crate::accesses::polynomials::Polynomial;
use crate::accesses::slopes::{Rate, Slopes};
use crate::blocks::counted::{Counted, Recurrence};
use crate::blocks::source::Source;
use crate::loops::{Trips, trips};
use crate::support::edit;
use crate::support::effects::{Effect, Region};
use crate::support::emit::bytes_of;
use crate::tuning::blocks::{self as tuning, TeamShape};
use kernel_image::AccessPattern;
use ssa::analysis::Loop;
use ssa::{Block, Constant, Inst, Op, Place, Storage, Type, Value};
use std::collections::BTreeSet;

pub struct Job {
    pub counted: Counted,
    pub recurrence: Recurrence,
    /// What the helpers need from before the loop, but for the constants and the kernel's parameters.
    pub inputs: Vec<Value>,
    /// The loads that a helper starts for all of its trips of a pass, before it runs any. Each has its index's stride.
    pub early: Vec<(Inst, Polynomial)>,
    /// The loops within a trip, if all are such.
    pub dots: Vec<Dot>,
    /// The strides of the stores that only a launch can show not to be zero.
    pub moving: Vec<Polynomial>,
    pub pattern: AccessPattern,
    /// Neighbouring indices touch neighbouring elements, and neighbouring trips do not.
    pub walks_columns: bool,
    term_types: Vec<Type>,
    /// As [`Recurrence::reductions`] gives them. If there are any, a helper hands over one of each term a round.
    pub reductions: Vec<(Inst, Constant)>,
    /// A trip holds a loop that is so long that the helpers must poll.
    pub has_long_trips: bool,
    /// Whether its trips are so short that testing each for the loop's end would slow them.
    pub is_light: bool,
    /// How many trips a helper runs in a pass.
    pub share: u32,
}

impl Job {
    /// Otherwise says why not.
    pub fn of(source: &Source, slopes: &Slopes, id: Loop) -> Result<Job, &'static str> {
        let Source { body, nest, definitions, .. } = source;
        let counted = Counted::of(source, id)?;
        let recurrence = counted.recurrence(source, |value| counted.recurrent.contains(value));
        let term_types: Vec<Type> = recurrence.terms.iter().map(|&term| body.values[term]).collect();
        let insts = source.insts(&counted.trip);
        let can_share = |inst: &Inst| match inst.op {
            Op::Put(place, _) => {
                Effect::of(&inst.op) == Effect::Write
                    && matches!(place, Place::Element(storage) if storage != Storage::Ref)
            }
            ref op => matches!(Effect::of(op), Effect::None | Effect::Read) || source.is_pure_call(op),
        };
        let inner = nest.loops.iter().filter(|&(other, data)| other != id && nest.loops.contains(id, data.header));
        let longest = inner.map(|(other, _)| trips(body, nest, definitions, other)).max();
        let has_long_trips = longest > Some(Trips::Constant(tuning::MOST_INNER_TRIPS));
        if !insts.clone().all(can_share) || longest == Some(Trips::Unbounded) || term_types.contains(&Type::Ref) {
            return Err("it does more than compute and store numbers in arrays");
        }
        let moving = independent_stores(source, &counted).ok_or("a trip may touch an element that another stores")?;

        let dots = nest.loops[id].children.iter().map(|&inner| Dot::of(source, &counted, inner));
        let dots: Vec<Dot> = dots.collect::<Option<_>>().unwrap_or_default();

        // Those that come before anything is stored, and before the trip branches but for its dots.
        let is_straight = |&&block: &&Block| {
            block == counted.stay.target
                || !dots.is_empty() && nest.loops.innermost(block) == Some(id) && nest.runs_every_trip(id, block)
        };
        let unstored =
            counted.trip.iter().flat_map(|block| body.blocks[*block].insts.iter().map(move |inst| (block, inst)));
        let first = unstored
            .take_while(|pair| !matches!(pair.1.op, Op::Put(..)))
            .filter(|pair| is_straight(&pair.0))
            .map(|pair| pair.1);
        let early = first.filter(|inst| matches!(inst.op, Op::Get(Place::Element(_), _))).filter_map(|load| {
            let stride = counted.stride(source, load.args[1]).filter(|_| counted.is_invariant(source, load.args[0]))?;
            Some((load.clone(), stride))
        });
        let early: Vec<_> = early.take(tuning::MOST_EARLY_LOADS).collect();

        let is_helpers = |inst: &&Inst| !inst.results.iter().any(|&result| counted.recurrent.contains(result));
        let in_insts = insts.clone().filter(is_helpers).flat_map(|inst| inst.args.iter().copied());
        let terminators = counted.trip.iter().map(|&block| &body.blocks[block].terminator);
        let passed =
            terminators.clone().flat_map(|terminator| terminator.edges().filter(|edge| edge.target != counted.header));
        let in_branches =
            passed.flat_map(|edge| &edge.args).chain(terminators.flat_map(|terminator| terminator.operands()));
        let in_inductions = counted.inductions().flat_map(|(each, step)| [each.first, step]);
        let in_indices = early.iter().flat_map(|(load, stride)| {
            let index = source.polynomials.get(load.args[1]);
            index.factors().chain(stride.factors()).collect::<Vec<_>>()
        });
        let in_indices = in_indices.chain(dots.iter().flat_map(|dot| &dot.streams).flat_map(|each| each.1.factors()));
        let is_input = |&value: &Value| {
            counted.is_invariant(source, value)
                && definitions.constant(value).is_none()
                && !body.params()[2..].contains(&value)
        };
        let inputs: BTreeSet<Value> =
            in_insts.chain(in_branches.copied()).chain(in_inductions).chain(in_indices).filter(is_input).collect();

        let elements =
            insts.filter(|inst| matches!(inst.op, Op::Get(Place::Element(_), _) | Op::Put(Place::Element(_), _)));
        let patterns: Vec<AccessPattern> = elements.map(|inst| pattern_of(slopes, inst)).collect();
        let size = counted.trip.iter().map(|&block| edit::block_size(&body.blocks[block])).sum();
        let words: u32 = early.iter().map(|(load, _)| bytes_of(body.values[load.results[0]]) / 4).sum();
        let trip_bytes = term_types.iter().copied().map(bytes_of).sum();
        let dot_words = dots.iter().map(|dot| dot.trips * dot.streams.len() as u32 / 4).sum::<u32>();
        let share = tuning::helpers_share(size, words.max(dot_words), trip_bytes, longest.is_some() && dots.is_empty());
        let pattern = patterns.iter().copied().max().unwrap_or(AccessPattern::Uniform);
        // Helpers that each walk an inner loop may coalesce no better than the indices would.
        let pattern = if has_long_trips { pattern.min(AccessPattern::Coalesced) } else { pattern };
        if pattern == AccessPattern::Uniform && size <= 2 * recurrence.insts.len() {
            return Err("most of each trip needs the trip before");
        }

        Ok(Job {
            reductions: recurrence.reductions(source).unwrap_or_default(),
            has_long_trips,
            is_light: size <= tuning::LIGHT_TRIP,
            share: share.ok_or("its trips are too large to share")?,
            pattern,
            walks_columns: patterns.contains(&AccessPattern::Coalesced),
            inputs: inputs.into_iter().collect(),
            counted,
            recurrence,
            early,
            dots,
            moving,
            term_types,
        })
    }

    /// How many trips of its dots a trip holds, or 1.
    pub fn inner_trips(&self) -> u32 {
        self.dots.iter().map(|dot| dot.trips).sum::<u32>().max(1)
    }

    /// How many trips the team runs side by side.
    pub fn pass_trips(&self, shape: TeamShape) -> u32 {
        self.share * shape.helpers
    }

    /// Terms that may be regrouped stay in the helpers' registers for several passes.
    pub fn round_trips(&self, shape: TeamShape) -> u32 {
        self.pass_trips(shape) * if self.reductions.is_empty() { 1 } else { tuning::REGROUPED_PASSES }
    }

    /// How many of each term the owner folds in a whole round.
    pub fn round_terms(&self, shape: TeamShape) -> u32 {
        if self.reductions.is_empty() { self.round_trips(shape) } else { shape.helpers }
    }

    pub fn trip_bytes(&self) -> u32 {
        self.term_types.iter().copied().map(bytes_of).sum()
    }

    /// Each term with its type, and where a round's values of it begin among its index's terms.
    pub fn term_places(&self, shape: TeamShape) -> Vec<(Value, Type, u32)> {
        let mut start = 0;
        let place = |(&term, &ty): (&Value, &Type)| {
            let end = start + self.round_terms(shape) * bytes_of(ty);
            (term, ty, std::mem::replace(&mut start, end))
        };
        self.recurrence.terms.iter().zip(&self.term_types).map(place).collect()
    }
}

/// The dependence test: whatever may touch what a store does has the same array and index, and that index moves.
/// Gives the strides that are not constants.
fn independent_stores(source: &Source, counted: &Counted) -> Option<Vec<Polynomial>> {
    let region = |inst: &Inst| match inst.op {
        Op::Get(place, access) | Op::Put(place, access) => Some(Region::new(place, access)),
        _ => None,
    };
    let (insts, mut moving) = (source.insts(&counted.trip), Vec::new());
    for store in insts.clone().filter(|inst| matches!(inst.op, Op::Put(..))) {
        let (written, index) = (region(store)?, source.polynomials.get(store.args[1]));
        let mut rivals = insts.clone().filter(|inst| region(inst).is_some_and(|other| other.overlaps(written)));
        let is_alone =
            rivals.all(|inst| inst.args[0] == store.args[0] && source.polynomials.get(inst.args[1]) == index);
        let stride = counted
            .stride(source, store.args[1])
            .filter(|_| is_alone && counted.is_invariant(source, store.args[0]))?;
        match stride.constant() {
            Some(0) => return None,
            Some(_) => {}
            None => moving.push(stride),
        }
    }
    Some(moving)
}

fn pattern_of(slopes: &Slopes, access: &Inst) -> AccessPattern {
    match [0, 1].map(|operand| slopes.rates(access.args[operand])[0]) {
        [Rate::ZERO, Rate::ZERO] => AccessPattern::Uniform,
        [Rate::ZERO, Rate::Steady(-2..=2, None)] => AccessPattern::Coalesced,
        _ => AccessPattern::Strided,
    }
}
