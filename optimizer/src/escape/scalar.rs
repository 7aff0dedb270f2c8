//! Scalar replacement: an object's fields are variables until it escapes, and it is allocated only there (Stadler,
//! Würthinger and Mössenböck, "Partial Escape Analysis and Scalar Replacement for Java").
//!
//! No path allocates more than before. An allocation that stays is usually left in one block with the stores that
//! initialise it, which is what unboxing looks for.

use super::live_range::live_in;
use crate::context::Context;
use crate::support::definitions::Definitions;
use crate::support::variables::{Variable, Variables};
use crate::support::{edit, effects};
use cranelift_entity::SecondaryMap;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};
use ssa::analysis::Predecessors;
use ssa::{Access, Block, Builder, Constant, Function, Inst, Op, Place, Terminator, Type, Value};

/// One whose indices are all constants, and which never escapes.
pub const LONGEST_ARRAY: i64 = 80;
/// Any other.
pub const LONGEST_SELECTED_ARRAY: i64 = 16;
/// Each place of allocation repeats the stores.
const MOST_PLACES: usize = 4;

/// A field, or an element and its index.
type Slot = (Place, Option<Value>);
type Map<K, V> = IndexMap<K, V, FxBuildHasher>;

struct Object {
    allocation: Inst,
    home: Block,
    /// In reverse postorder. An escape has no access.
    uses: Vec<(Block, Option<SlotAccess>)>,
}

#[derive(Clone, Copy)]
struct SlotAccess {
    slot: Slot,
    store: Option<Access>,
}

struct Plan {
    allocation: Inst,
    home: Block,
    slots: Map<Slot, SlotPlan>,
    reference: Variable,
    /// The blocks that start with the object allocated.
    escaped: FxHashSet<Block>,
    /// The last block in which it was allocated.
    allocated_in: Option<Block>,
}

struct SlotPlan {
    variable: Variable,
    store: Option<Access>,
    is_stored_away_from_home: bool,
}

/// One round, which frees the objects that only the replaced ones referred to for the next. Needs a simplified
/// function, and says whether it needs simplifying again.
pub fn replace_scalars(function: &mut Function, context: &mut Context) -> bool {
    let merges = Predecessors::new(function);
    edit::split_edges(function, |_, edge| merges.of(edge.target).len() > 1);
    let predecessors = Predecessors::new(function);
    let definitions = Definitions::of(function, predecessors.reverse_postorder());
    let mut rewriter = Rewriter {
        variables: Variables::new(&predecessors),
        definitions: &definitions,
        plans: Map::default(),
        allocate_at_end: SecondaryMap::new(),
        replacements: SecondaryMap::new(),
    };
    for (value, object) in find_objects(function, &predecessors, &definitions) {
        match rewriter.plan(function, &predecessors, value, object) {
            Some(0) => context.statistics.allocations_removed += 1,
            Some(_) => context.statistics.allocations_sunk += 1,
            None => {}
        }
    }
    if rewriter.plans.is_empty() {
        crate::simplify::tidy(function);
        return false;
    }
    predecessors.reverse_postorder().iter().for_each(|&block| rewriter.rewrite(function, block));
    rewriter.variables.finish(function);
    edit::substitute(function, &rewriter.replacements);
    context.verify("scalar replacement", function);
    true
}

fn find_objects(function: &Function, predecessors: &Predecessors, definitions: &Definitions) -> Map<Value, Object> {
    let mut objects: Map<Value, Object> = Map::default();
    for &block in predecessors.reverse_postorder() {
        let data = &function.blocks[block];
        for inst in &data.insts {
            // Last first: an object that is stored in itself has escaped before that store.
            for (index, arg) in inst.args.iter().enumerate().rev() {
                if let Some(object) = objects.get_mut(arg) {
                    object.uses.push((block, if index == 0 { slot_access(inst, definitions) } else { None }));
                }
            }
            let is_short = || length_within(inst.results[0], LONGEST_ARRAY, definitions).is_some();
            if matches!(inst.op, Op::New(_)) || (matches!(inst.op, Op::NewArray(_)) && is_short()) {
                objects.insert(inst.results[0], Object { allocation: inst.clone(), home: block, uses: Vec::new() });
            }
        }
        for value in passed_on(&data.terminator) {
            objects.entry(value).and_modify(|object| object.uses.push((block, None)));
        }
    }
    objects.retain(|&value, object| {
        matches!(object.allocation.op, Op::New(_))
            || length_within(value, LONGEST_SELECTED_ARRAY, definitions).is_some()
            || object.uses.iter().all(|(_, access)| access.is_some())
    });
    objects
}

/// The length of a new array, if it is a constant of at most `longest`.
pub fn length_within(array: Value, longest: i64, definitions: &Definitions) -> Option<i32> {
    let (Op::NewArray(_), &[length]) = definitions.expression(array)? else { return None };
    definitions.integer(length).filter(|&length| length <= longest).map(|length| length as i32)
}

fn passed_on(terminator: &Terminator) -> impl Iterator<Item = Value> {
    terminator.operands().iter().chain(terminator.edges().flat_map(|edge| &edge.args)).copied()
}

fn slot_access(inst: &Inst, definitions: &Definitions) -> Option<SlotAccess> {
    let (place, store) = match inst.op {
        Op::Get(place, _) => (place, None),
        Op::Put(place, access) => (place, Some(access)),
        _ => return None,
    };
    let index = match place {
        Place::Field(_) => None,
        // Simplification leaves one value for each constant.
        Place::Element(_) if matches!(definitions.constant(inst.args[1]), Some(Constant::I32(_))) => Some(inst.args[1]),
        _ => return None,
    };
    Some(SlotAccess { slot: (place, index), store })
}

struct Rewriter<'a> {
    variables: Variables<'a>,
    definitions: &'a Definitions,
    plans: Map<Value, Plan>,
    /// The objects that escaped on another path into the block's successor.
    allocate_at_end: SecondaryMap<Block, Vec<Value>>,
    replacements: SecondaryMap<Value, Option<Value>>,
}

impl Rewriter<'_> {
    /// If replacing the object gains anything, says in how many places it will be allocated.
    fn plan(
        &mut self,
        function: &Function,
        predecessors: &Predecessors,
        value: Value,
        object: Object,
    ) -> Option<usize> {
        let Object { allocation, home, uses } = object;
        let escapes: FxHashSet<Block> = uses.iter().filter(|used| used.1.is_none()).map(|used| used.0).collect();
        let mut escaped = FxHashSet::default();
        let mut late_places = Vec::new();
        let mut may_die_unallocated = escapes.is_empty();
        if !escapes.is_empty() {
            let live = live_in(predecessors, home, uses.iter().map(|used| used.0));
            let successors = |block: Block| function.blocks[block].terminator.edges().map(|edge| edge.target);
            let mut pending: Vec<Block> = escapes.iter().copied().collect();
            while let Some(block) = pending.pop() {
                pending.extend(successors(block).filter(|next| live.contains(next) && escaped.insert(*next)));
            }
            for &block in
                live.iter().chain([&home]).filter(|block| !escaped.contains(block) && !escapes.contains(block))
            {
                if successors(block).any(|next| escaped.contains(&next)) {
                    late_places.push(block);
                }
                may_die_unallocated |= matches!(function.blocks[block].terminator, Terminator::Return(_))
                    || successors(block).any(|next| !live.contains(&next) && !function.blocks[next].cold);
            }
        }
        let places = late_places.len() + escapes.difference(&escaped).count();

        let mut slots: Map<Slot, SlotPlan> = Map::default();
        let mut is_settled = true;
        let mut escaped_within = None;
        for (block, access) in uses {
            let Some(SlotAccess { slot, store }) = access else {
                escaped_within = Some(block);
                continue;
            };
            if escaped.contains(&block) || escaped_within == Some(block) {
                continue;
            }
            is_settled &= store.is_some() && block == home;
            let plan = slots.entry(slot).or_insert_with(|| SlotPlan {
                variable: self.variables.declare(slot.0.storage().value_type()),
                store,
                is_stored_away_from_home: false,
            });
            plan.store = plan.store.into_iter().chain(store).reduce(effects::weaker);
            plan.is_stored_away_from_home |= store.is_some() && block != home;
        }
        if places > MOST_PLACES || (is_settled && !may_die_unallocated) {
            return None;
        }
        late_places.into_iter().for_each(|block| self.allocate_at_end[block].push(value));
        let reference = self.variables.declare(Type::Ref);
        self.plans.insert(value, Plan { allocation, home, slots, reference, escaped, allocated_in: None });
        Some(places)
    }

    fn rewrite(&mut self, function: &mut Function, block: Block) {
        let insts = std::mem::take(&mut function.blocks[block].insts);
        let mut builder = Builder::at_end_of(function, block);
        for mut inst in insts {
            builder.position = inst.position.clone();
            if let Some(plan) = inst.results.first().and_then(|result| self.plans.get(result)) {
                for ((place, _), slot) in &plan.slots {
                    let zero = builder.constant(Constant::zero(place.storage().value_type()));
                    self.variables.write(slot.variable, block, zero);
                }
                continue;
            }
            for arg in inst.args.iter_mut().skip(1) {
                *arg = self.escape(&mut builder, *arg);
            }
            if !self.rewrite_access(&mut builder, &inst) {
                inst.args.iter_mut().take(1).for_each(|arg| *arg = self.escape(&mut builder, *arg));
                builder.push(inst);
            }
        }
        for object in std::mem::take(&mut self.allocate_at_end[block]) {
            self.escape(&mut builder, object);
        }
        let mut terminator = std::mem::take(&mut builder.function.blocks[block].terminator);
        terminator.operands_mut().iter_mut().for_each(|value| *value = self.escape(&mut builder, *value));
        for arg in terminator.edges_mut().flat_map(|edge| &mut edge.args) {
            *arg = self.escape(&mut builder, *arg);
        }
        builder.terminate(terminator);
    }

    /// Says whether the instruction was an access to an object that is not allocated yet.
    fn rewrite_access(&mut self, builder: &mut Builder, inst: &Inst) -> bool {
        let plan = inst.args.first().and_then(|object| self.plans.get(object));
        let Some(plan) = plan.filter(|plan| !plan.is_allocated(builder.block)) else { return false };
        let Some(SlotAccess { slot, store }) = slot_access(inst, self.definitions) else { return false };
        if store.is_none() {
            self.replacements[inst.results[0]] = Some(plan.read(slot, &mut self.variables, builder));
            return true;
        }
        let mut value = inst.args[inst.args.len() - 1];
        if let Some(narrowing) = effects::narrowing(slot.0.storage()) {
            value = builder.value(narrowing, &[value], Type::I32);
        }
        self.variables.write(plan.slots[&slot].variable, builder.block, value);
        true
    }

    /// The real reference for a value, allocated here if need be.
    fn escape(&mut self, builder: &mut Builder, value: Value) -> Value {
        let Some(plan) = self.plans.get_mut(&value) else { return value };
        if !plan.is_allocated(builder.block) {
            plan.allocated_in = Some(builder.block);
            let position = std::mem::replace(&mut builder.position, plan.allocation.position.clone());
            let object = builder.value(plan.allocation.op.clone(), &plan.allocation.args, Type::Ref);
            for (&slot @ (place, index), SlotPlan { store, .. }) in &plan.slots {
                if let Some(access) = *store {
                    let contents = plan.read(slot, &mut self.variables, builder);
                    let args: Vec<Value> = [object].into_iter().chain(index).chain([contents]).collect();
                    builder.effect(Op::Put(place, access), &args);
                }
            }
            builder.position = position;
            self.variables.write(plan.reference, builder.block, object);
        }
        self.variables.read(builder.function, plan.reference, builder.block)
    }
}

impl Plan {
    fn is_allocated(&self, block: Block) -> bool {
        self.allocated_in == Some(block) || self.escaped.contains(&block)
    }

    fn read(&self, slot: Slot, variables: &mut Variables, builder: &mut Builder) -> Value {
        let slot = &self.slots[&slot];
        let block = if slot.is_stored_away_from_home { builder.block } else { self.home };
        variables.read(builder.function, slot.variable, block)
    }
}
