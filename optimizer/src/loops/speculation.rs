//! Decides what of a nest is done or tested before it, and drafts that.
//!
//! Two questions are asked of each block. Is it *likely* that what it checks holds on all trips? If not, testing that
//! would send correct programs to the slow copy. And is it *safe* to load what it loads? Null and bounds are tested
//! anew for each load, but that a field exists may rest on a type test in the loop.

use super::counts::Counts;
use super::invariants::is_harmless;
use super::nest::ExitTest;
use super::prelude::Prelude;
use super::promotion::{self, Promoted};
use super::trips::{Trips, trips};
use crate::accesses::affine::Affine;
use crate::support::effects::{Effect, Region};
use crate::support::integers;
use crate::tuning::tiles::MOST_UNROLLED_TRIPS;
use cranelift_entity::EntitySet;
use rustc_hash::FxHashSet;
use ssa::{Access, AliasClass, BinaryOp, Block, Check, Condition, Function, Inst, Op, Place, Terminator, Type, Value};

#[derive(Default)]
pub struct Speculation {
    pub counts: Counts,
    /// The instructions that the fast copy does without, by block and place.
    pub dropped: FxHashSet<(Block, usize)>,
    /// The blocks whose branch never takes its cold edge in the fast copy, and what its condition then is.
    pub decided: Vec<(Block, bool)>,
    pub checks: u32,
    pub loads: u32,
    /// Indices that stay within an array's bounds on every trip.
    pub bounded: Vec<Value>,
    pub promoted: Vec<Promoted>,
}

/// `type_tests` are the values that depend on an object's class.
pub fn speculate(prelude: &mut Prelude, type_tests: &EntitySet<Value>) -> Speculation {
    let (nest, root) = (prelude.nest, prelude.root);
    let writes = Writes::in_blocks(prelude.function, &nest.loops[root].blocks);
    let mut speculation = Speculation::default();
    let (mut likely, mut leaves_unsafe) = (FxHashSet::default(), FxHashSet::default());
    let (mut bounds_checks, mut guards) = (Vec::new(), Vec::new());
    for &block in &nest.loops[root].blocks {
        let is_likely = block == nest.loops[root].header || is_likely(prelude, block, &likely);
        let mut is_safe = !nest.predecessors.of(block).iter().any(|source| leaves_unsafe.contains(source));
        for index in 0..prelude.function.blocks[block].insts.len() {
            let inst = prelude.function.blocks[block].insts[index].clone();
            if !inst.args.iter().all(|&arg| prelude.has(arg)) {
                if is_likely && inst.op == Op::Check(Check::Bounds) && prelude.has(inst.args[1]) {
                    bounds_checks.push((block, Some(index), inst.args[0], inst.args[1]));
                } else if is_likely && inst.op == Op::Check(Check::Divisor) {
                    // A tile's expectation of the interior.
                    guards.extend(order(prelude, block, inst.args[0], true).map(|test| (test, Some(index), true)));
                }
            } else if is_likely && speculation.hoist(prelude, &inst, is_safe, &writes) {
                speculation.dropped.insert((block, index));
            } else if matches!(inst.op, Op::Check(Check::Cast(_))) {
                is_safe = false;
            }
        }
        // A check whose exception can be caught is a branch to a cold block.
        if let Some((condition, expected)) = expectation(prelude.function, block).filter(|_| is_likely) {
            if prelude.has(condition) {
                prelude.require(condition, if expected { Condition::Ne } else { Condition::Eq }, 0);
                speculation.decided.push((block, expected));
                speculation.checks += 1;
            } else if let Some((Op::Compare(Condition::Below), &[index, length])) =
                prelude.definitions.expression(condition)
                && expected
                && prelude.has(length)
            {
                bounds_checks.push((block, None, index, length));
            } else if leaves_for_cold_code(prelude, block) {
                guards.extend(order(prelude, block, condition, expected).map(|test| (test, None, expected)));
            }
        }
        let tested = prelude.function.blocks[block].terminator.operands();
        if !is_safe || tested.iter().any(|&value| type_tests.contains(value) && !tests_changing_object(prelude, value))
        {
            leaves_unsafe.insert(block);
        }
        if is_likely {
            likely.insert(block);
        }
    }
    // Only now, since a loop's limit may have been among the loads.
    for (block, place, index, length) in bounds_checks {
        if speculation.counts.require_within(prelude, block, index, length) {
            match place {
                Some(place) => _ = speculation.dropped.insert((block, place)),
                None => speculation.decided.push((block, true)),
            }
            speculation.checks += 1;
            speculation.bounded.push(index);
        }
    }
    for (test, place, expected) in guards {
        if speculation.counts.require_order(prelude, test) {
            match place {
                Some(place) => _ = speculation.dropped.insert((test.block, place)),
                None => speculation.decided.push((test.block, expected)),
            }
            speculation.checks += 1;
        }
    }
    speculation
}

fn leaves_for_cold_code(prelude: &Prelude, block: Block) -> bool {
    let mut edges = prelude.function.blocks[block].terminator.edges();
    edges.any(|edge| {
        prelude.function.blocks[edge.target].cold && !prelude.nest.loops.contains(prelude.root, edge.target)
    })
}

/// A test such as `if (k >= rows) throw`, as the order that must hold between a value and an invariant.
fn order(prelude: &Prelude, block: Block, condition: Value, expected: bool) -> Option<ExitTest> {
    let (&Op::Compare(condition), &[left, right]) = prelude.definitions.expression(condition)? else { return None };
    let condition = if expected { condition } else { integers::negated(condition)? };
    let is_order = matches!(condition, Condition::Lt | Condition::Le | Condition::Gt | Condition::Ge);
    let mirror = ExitTest { block, condition: integers::mirrored(condition)?, left: right, right: left };
    let mut spellings = [ExitTest { block, condition, left, right }, mirror].into_iter();
    spellings.find(|test| is_order && prelude.has(test.right))
}

/// Whether the block's branch only skips some guards, as that of an `assert` does.
fn skips_guards(prelude: &Prelude, block: Block) -> bool {
    let (nest, blocks) = (prelude.nest, &prelude.function.blocks);
    let only_tests = |&inside: &Block| {
        blocks[inside].cold
            || blocks[inside].insts.iter().all(|inst| is_harmless(&inst.op))
                && expectation(prelude.function, inside).is_some()
    };
    let mut sides = blocks[block].terminator.edges().filter(|edge| nest.predecessors.of(edge.target).len() == 1);
    matches!((sides.next(), sides.next()), (Some(side), None) if nest.dominators.dominated_by(side.target).iter().all(only_tests))
}

/// The condition of a branch that has one cold side, and the truth that avoids it.
fn expectation(function: &Function, block: Block) -> Option<(Value, bool)> {
    let Terminator::Branch { condition, then, otherwise } = &function.blocks[block].terminator else { return None };
    let [then_is_cold, otherwise_is_cold] = [then, otherwise].map(|edge| function.blocks[edge.target].cold);
    (then_is_cold != otherwise_is_cold).then_some((*condition, otherwise_is_cold))
}

fn is_likely(prelude: &Prelude, block: Block, likely: &FxHashSet<Block>) -> bool {
    let nest = prelude.nest;
    let (Some(id), Some(above)) = (nest.loops.innermost(block), nest.dominators.parent(block)) else {
        return false;
    };
    if prelude.function.blocks[block].cold {
        return false;
    }
    if block != nest.loops[id].header && nest.runs_every_trip(id, block) {
        return likely.contains(&nest.loops[id].header);
    }
    likely.contains(&above) && !may_guard_checks(prelude, above)
}

/// Whether the block's branch looks meant to keep a check from failing, as `if (k > 0)` before `a[k - 1]` does.
fn may_guard_checks(prelude: &Prelude, block: Block) -> bool {
    let (nest, blocks) = (prelude.nest, &prelude.function.blocks);
    let stays = |target| nest.loops.innermost(block).is_some_and(|id| nest.loops.contains(id, target));
    let choices = blocks[block].terminator.edges().filter(|edge| stays(edge.target) && !blocks[edge.target].cold);
    let (2.., &[tested]) = (choices.count(), blocks[block].terminator.operands()) else { return false };
    if prelude.has(tested) {
        return !skips_guards(prelude, block);
    }
    let Some((&Op::Compare(condition), &[left, right])) = prelude.definitions.expression(tested) else {
        return false;
    };
    let is_boundary =
        |value| prelude.definitions.integer(value).is_some() || prelude.definitions.split_offset(value).1 != 0;
    let may_exclude_an_end =
        !matches!(condition, Condition::Eq | Condition::Ne) || is_boundary(left) || is_boundary(right);
    may_exclude_an_end
        && !tests_a_border(prelude, block, [left, right])
        && [left, right].into_iter().any(|side| prelude.affine(side).is_some_and(|side| !side.strides.is_empty()))
}

/// Whether it only skips code, by an order such as `y + dy >= 0` in a small window. Then few indices are near enough
/// to a border for the skipped checks to fail, and those can run the checked copy.
fn tests_a_border(prelude: &Prelude, block: Block, sides: [Value; 2]) -> bool {
    let nest = prelude.nest;
    let only_skips =
        prelude.function.blocks[block].terminator.edges().any(|edge| nest.predecessors.of(edge.target).len() > 1);
    let moves_in_window = |side| {
        let Some(Affine { base, strides }) = prelude.affine(side) else { return false };
        let is_short =
            |id| trips(prelude.function, nest, prelude.definitions, id) <= Trips::Constant(MOST_UNROLLED_TRIPS);
        let is_near = strides.iter().all(|(&id, stride)| is_short(id) && stride.constant().is_some());
        !strides.is_empty() && is_near && base.constant().is_none()
    };
    only_skips && sides.into_iter().any(moves_in_window)
}

impl Speculation {
    /// Drafts an instruction whose arguments are invariant, if it can be.
    fn hoist(&mut self, prelude: &mut Prelude, inst: &Inst, is_safe: bool, writes: &Writes) -> bool {
        match inst.op {
            Op::Check(check) => {
                let is_tested = require_check(prelude, check, &inst.args);
                self.checks += u32::from(is_tested);
                return is_tested;
            }
            Op::Binary(BinaryOp::Div | BinaryOp::Rem) if prelude.function.values[inst.args[1]].is_integer() => {
                prelude.require(inst.args[1], Condition::Ne, 0);
            }
            Op::TypeId | Op::TypeNumber => prelude.require(inst.args[0], Condition::Ne, 0),
            Op::ArrayLength(_) if is_safe => {
                prelude.require(inst.args[0], Condition::Ne, 0);
                self.loads += 1;
            }
            Op::Get(place, access)
                if is_safe && writes.spare(&inst.op) && require_address(prelude, place, access, &inst.args) =>
            {
                self.loads += 1;
            }
            Op::Get(place, access)
                if is_safe
                    && promotion::can_promote(prelude, inst, &self.promoted)
                    && require_address(prelude, place, access, &inst.args) =>
            {
                let first = prelude.compute(inst.op.clone(), &inst.args, place.storage().value_type());
                self.promoted.push(Promoted { place, address: inst.args.clone(), first });
                return false;
            }
            _ if is_harmless(&inst.op) => {}
            _ => return false,
        }
        prelude.push(inst.clone());
        true
    }
}

fn require_check(prelude: &mut Prelude, check: Check, args: &[Value]) -> bool {
    match check {
        Check::NotNull | Check::Divisor | Check::Initialized(_) => prelude.require(args[0], Condition::Ne, 0),
        Check::ArraySize => prelude.require(args[0], Condition::Ge, 0),
        Check::Bounds => prelude.require_between(args[0], Condition::Below, args[1]),
        // Nothing uses a cast's result once the function is simplified.
        Check::Cast(class) => {
            let is_null = prelude.compare(args[0], Condition::Eq, 0);
            let is_instance = prelude.compute(Op::InstanceOf(class), args, Type::I32);
            let passes = prelude.binary(BinaryOp::Or, is_null, is_instance);
            prelude.require_true(passes);
        }
        Check::Store => return false,
    }
    true
}

fn require_address(prelude: &mut Prelude, place: Place, access: Access, args: &[Value]) -> bool {
    match place {
        Place::Static(_) => {}
        Place::Field(_) => prelude.require(args[0], Condition::Ne, 0),
        Place::Element(_) if prelude.function.values[args[1]] == Type::I32 => {
            prelude.require(args[0], Condition::Ne, 0);
            let header = Access { alias: AliasClass::ANY, ..access };
            let length = prelude.compute(Op::ArrayLength(header), &args[..1], Type::I32);
            prelude.require_between(args[1], Condition::Below, length);
        }
        _ => return false,
    }
    true
}

/// Whether it is a type test of an object that differs between trips, and so says nothing of the invariant ones.
fn tests_changing_object(prelude: &Prelude, value: Value) -> bool {
    match prelude.definitions.expression(value) {
        Some((Op::InstanceOf(_) | Op::TypeNumber | Op::TypeId, &[object])) => !prelude.has(object),
        Some((Op::Compare(_), &[left, right])) => {
            prelude.definitions.constant(right).is_some() && tests_changing_object(prelude, left)
        }
        _ => false,
    }
}

/// The values that depend on an object's class.
pub fn find_type_tests(function: &Function, order: &[Block]) -> EntitySet<Value> {
    let mut found = EntitySet::new();
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for data in order.iter().map(|&block| &function.blocks[block]) {
            for inst in &data.insts {
                if matches!(inst.op, Op::InstanceOf(_) | Op::TypeNumber | Op::TypeId)
                    || inst.args.iter().any(|&arg| found.contains(arg))
                {
                    found.extend(inst.results.iter().copied());
                }
            }
            for edge in data.terminator.edges() {
                for (&param, &arg) in function.blocks[edge.target].params.iter().zip(&edge.args) {
                    changed |= found.contains(arg) && found.insert(param);
                }
            }
        }
    }
    found
}

/// The memory that a loop may change, or see change.
struct Writes {
    regions: Vec<Region>,
    has_barrier: bool,
}

impl Writes {
    fn in_blocks(function: &Function, blocks: &[Block]) -> Writes {
        let ops = || blocks.iter().flat_map(|&block| &function.blocks[block].insts).map(|inst| &inst.op);
        let region = |op: &Op| if let Op::Put(place, access) = *op { Some(Region::new(place, access)) } else { None };
        Writes {
            regions: ops().filter_map(region).collect(),
            has_barrier: ops().any(|op| Effect::of(op) == Effect::Barrier),
        }
    }

    fn spare(&self, load: &Op) -> bool {
        match (Effect::of(load), load) {
            (Effect::Read, &Op::Get(place, access)) => {
                !self.has_barrier && !self.regions.iter().any(|region| region.overlaps(Region::new(place, access)))
            }
            (effect, _) => effect == Effect::None,
        }
    }
}
