//! Value numbering down the dominator tree. It folds instructions and branches, removes implied checks, forwards loads,
//! and finds the edges that can be threaded.
//!
//! Uses of a cast's result become uses of its operand. So only control flow says that a field exists, and whoever moves
//! a load up must mind type tests.

use super::facts::Facts;
use super::memory::{Contents, Memory};
use super::threading::{self, Thread};
use super::{Knowledge, Known};
use crate::Statistics;
use crate::context::Context;
use crate::support::effects::{self, Effect};
use crate::support::scoped_map::{ScopedMap, scopes};
use crate::support::{edit, integers};
use cranelift_entity::{EntitySet, PrimaryMap, SecondaryMap};
use ssa::analysis::{Dominators, Predecessors};
use ssa::{
    Access, Block, BlockData, Condition, Constant, Edge, Function, Inst, Machine, Op, Terminator, Value, Values,
};

pub fn number_values(function: &mut Function, knowledge: Knowledge, context: &mut Context) -> Vec<Thread> {
    let predecessors = Predecessors::new(function);
    let dominators = Dominators::new(&predecessors);
    let cycle_entries = edit::cycle_entries(function, predecessors.reverse_postorder());
    let entry = function.entry();
    let mut numbering = Numbering {
        replacements: SecondaryMap::with_capacity(function.values.len()),
        facts: Facts::new(context.types, &mut function.values, knowledge, entry),
        blocks: &mut function.blocks,
        statistics: &mut context.statistics,
        predecessors: &predecessors,
        cycle_entries: &cycle_entries,
        expressions: ScopedMap::default(),
        memory: Memory::default(),
        arrivals: SecondaryMap::new(),
        threads: Vec::new(),
    };
    let mut visited = EntitySet::new();
    for (block, depth) in scopes(&dominators) {
        let mut unvisited = predecessors.of(block).iter().filter(|&&source| !visited.contains(source)).peekable();
        let is_complete = unvisited.peek().is_none();
        let has_other_entries = unvisited.any(|&source| !dominators.dominates(block, source));
        visited.insert(block);
        let arrival = numbering.arrivals[block].take();
        if arrival.is_some() || has_other_entries || block == entry {
            numbering.facts.enter(depth);
            numbering.expressions.enter(depth);
            numbering.arrive(block, arrival.filter(|_| !has_other_entries), is_complete);
            numbering.visit(block, depth);
        }
    }
    let Numbering { facts, threads, .. } = numbering;
    let constants = facts.into_constant_insts();
    function.blocks[entry].insts.splice(0..0, constants);
    threads
}

/// What the edges into a block that were seen so far have in common.
#[derive(Clone)]
struct Arrival {
    args: Vec<(Option<Value>, Known)>,
    memory: Memory,
    test: Option<Test>,
}

/// Whether a value equals a constant.
type Test = (Value, i32, bool);

struct Numbering<'a> {
    blocks: &'a mut PrimaryMap<Block, BlockData>,
    facts: Facts<'a>,
    statistics: &'a mut Statistics,
    predecessors: &'a Predecessors,
    cycle_entries: &'a EntitySet<Block>,
    replacements: SecondaryMap<Value, Option<Value>>,
    expressions: ScopedMap<(Op, Values), Value>,
    memory: Memory,
    arrivals: SecondaryMap<Block, Option<Arrival>>,
    threads: Vec<Thread>,
}

impl Numbering<'_> {
    fn resolve(&self, value: Value) -> Value {
        self.replacements[value].unwrap_or(value)
    }

    /// Unless `is_complete`, back edges are still to come.
    fn arrive(&mut self, block: Block, arrival: Option<Arrival>, is_complete: bool) {
        self.memory.forget_all();
        if let Some(arrival) = arrival {
            self.assume(arrival.test);
            if is_complete {
                self.memory = arrival.memory;
                for (&param, (only, known)) in self.blocks[block].params.iter().zip(arrival.args) {
                    self.replacements[param] = only;
                    if self.facts.knowledge[param] == Known::Nothing {
                        self.facts.knowledge[param] = known;
                    }
                }
            }
        }
        for index in 0..self.blocks[block].params.len() {
            self.replace_if_constant(self.blocks[block].params[index]);
        }
    }

    fn replace_if_constant(&mut self, value: Value) {
        if let Known::Constant(constant) = self.facts.knowledge[value] {
            self.replacements[value] = Some(self.facts.constant(constant));
        }
    }

    fn assume(&mut self, test: Option<Test>) {
        if let Some((value, constant, truth)) = test {
            let constant = self.facts.constant(Constant::I32(constant));
            self.facts.assume(Condition::Eq, value, constant, truth);
        }
    }

    fn visit(&mut self, block: Block, depth: u32) {
        let mut insts = std::mem::take(&mut self.blocks[block].insts);
        let mut completes = true;
        insts.retain_mut(|inst| completes && self.visit_inst(inst, block, &mut completes));
        self.blocks[block].insts = insts;
        let mut terminator = std::mem::take(&mut self.blocks[block].terminator);
        if !completes {
            self.statistics.branches_folded += u32::from(terminator.edges().next().is_some());
            return;
        }
        terminator.operands_mut().iter_mut().for_each(|value| *value = self.resolve(*value));
        terminator.edges_mut().flat_map(|edge| &mut edge.args).for_each(|value| *value = self.resolve(*value));
        if let Some(edge) = self.only_edge(&terminator) {
            terminator = Terminator::Jump(edge);
            self.statistics.branches_folded += 1;
        }
        for (index, edge) in terminator.edges().enumerate() {
            let test = match &terminator {
                Terminator::Branch { condition, .. } => Some((*condition, 0, index == 1)),
                Terminator::Switch { key, cases, .. } => cases.get(index).map(|case| (*key, case.0, true)),
                _ => None,
            };
            self.facts.enter(depth + 1);
            self.leave(block, index, edge, test);
        }
        self.blocks[block].terminator = terminator;
    }

    /// Says whether the instruction stays.
    fn visit_inst(&mut self, inst: &mut Inst, block: Block, completes: &mut bool) -> bool {
        inst.args.iter_mut().for_each(|value| *value = self.resolve(*value));
        if effects::dereferences(&inst.op) {
            self.facts.assume_zero(inst.args[0], false);
        }
        let equal = match (Effect::of(&inst.op), &inst.op) {
            (_, &Op::Check(check)) => {
                inst.results.iter().for_each(|&result| self.replacements[result] = Some(inst.args[0]));
                let verdict = self.facts.passes(check, &inst.args);
                self.facts.assume_passed(check, &inst.args);
                self.statistics.checks_removed += u32::from(verdict == Some(true));
                *completes = verdict != Some(false);
                return verdict != Some(true);
            }
            (Effect::None, _) => self.number(inst),
            (Effect::Read, &Op::Get(place, access)) => self.forward(inst, place, access),
            (Effect::Write, &Op::Put(place, access)) => {
                let (address, value) = inst.args.split_at(place.address_operands());
                self.memory.record(place, access, address, Contents::Stored(value[0]));
                None
            }
            (Effect::Barrier, op) => {
                self.memory.forget_all();
                *completes = *op != Op::Machine(Machine::Exit);
                None
            }
            _ => None,
        };
        if let Some(equal) = equal {
            self.replacements[inst.results[0]] = Some(equal);
            self.statistics.values_replaced += u32::from(!matches!(inst.op, Op::Const(_)));
            return false;
        }
        self.facts.definitions.record(inst, block);
        for &result in &inst.results {
            if self.facts.knowledge[result] == Known::Nothing {
                self.facts.knowledge[result] = Known::of_result(&inst.op);
            }
            self.replace_if_constant(result);
        }
        true
    }

    fn number(&mut self, inst: &mut Inst) -> Option<Value> {
        if let Some(value) = self.facts.fold(inst) {
            return Some(value);
        }
        let op = match inst.op {
            Op::ArrayLength(_) => Op::ArrayLength(Access::default()),
            ref op => op.clone(),
        };
        let (key, result) = ((op, inst.args.clone()), inst.results[0]);
        // Conversions of one value to different types share a key.
        let earlier = self.expressions.get(&key).copied();
        let earlier = earlier.filter(|&earlier| self.facts.values[earlier] == self.facts.values[result]);
        if earlier.is_none() {
            self.expressions.insert(key, result);
        }
        earlier
    }

    fn forward(&mut self, inst: &mut Inst, place: ssa::Place, access: Access) -> Option<Value> {
        let Some(contents) = self.memory.find(place, &inst.args) else {
            self.memory.record(place, access, &inst.args, Contents::Loaded(inst.results[0]));
            return None;
        };
        self.statistics.loads_forwarded += 1;
        match (contents, effects::narrowing(place.storage())) {
            (Contents::Stored(value), Some(narrowing)) => {
                (inst.op, inst.args) = (narrowing, [value][..].into());
                self.number(inst)
            }
            (Contents::Stored(value) | Contents::Loaded(value), _) => Some(value),
        }
    }

    fn only_edge(&mut self, terminator: &Terminator) -> Option<Edge> {
        let &[operand] = terminator.operands() else { return None };
        let first = terminator.edges().next()?;
        if terminator.edges().all(|edge| edge == first) {
            return Some(first.clone());
        }
        self.outcome(terminator_is_branch(terminator), operand).map(|key| threading::edge_for(terminator, key).clone())
    }

    /// A key that takes the same edge as the operand does.
    fn outcome(&mut self, is_branch: bool, operand: Value) -> Option<i32> {
        if is_branch {
            return self.facts.is_zero(operand).map(|zero| (!zero).into());
        }
        self.facts.constant_here(operand).and_then(integers::widened).map(|key| key as i32)
    }

    fn leave(&mut self, source: Block, index: usize, edge: &Edge, test: Option<Test>) {
        if !edge.args.is_empty() {
            self.assume(test);
            if let Some(key) = self.outcome_after(edge) {
                self.threads.push(Thread { source, edge: index, key });
            }
        }
        let args = edge.args.iter().map(|&arg| (Some(arg), self.facts.known_here(arg)));
        match &mut self.arrivals[edge.target] {
            first @ None => *first = Some(Arrival { args: args.collect(), memory: self.memory.clone(), test }),
            Some(arrival) => {
                for (common, (arg, known)) in arrival.args.iter_mut().zip(args) {
                    *common = (arg.filter(|_| arg == common.0), known.either(common.1));
                }
                arrival.memory.intersect(&self.memory);
                arrival.test = None;
            }
        }
    }

    /// Which way the edge's target goes when it is entered along that edge.
    fn outcome_after(&mut self, edge: &Edge) -> Option<i32> {
        let target = &self.blocks[edge.target];
        // Copying a loop's header would give the loop a second entry.
        let is_merge = self.predecessors.of(edge.target).len() > 1 && !self.cycle_entries.contains(edge.target);
        if !is_merge || !threading::may_copy(target) {
            return None;
        }
        let mut local: Vec<(Value, Value)> = target.params.iter().copied().zip(edge.args.iter().copied()).collect();
        let on_edge = |local: &[(Value, Value)], value: Value| {
            let bound = local.iter().find(|pair| pair.0 == value).map(|pair| pair.1);
            bound.or(self.replacements[value]).unwrap_or(value)
        };
        for inst in target.insts.iter().filter(|inst| inst.results.len() == 1) {
            let mut inst = Inst { args: inst.args.iter().map(|&arg| on_edge(&local, arg)).collect(), ..inst.clone() };
            let value = if matches!(inst.op, Op::Check(_)) { Some(inst.args[0]) } else { self.facts.fold(&mut inst) };
            local.extend(value.map(|value| (inst.results[0], value)));
        }
        let operand = on_edge(&local, target.terminator.operands()[0]);
        self.outcome(terminator_is_branch(&target.terminator), operand)
    }
}

fn terminator_is_branch(terminator: &Terminator) -> bool {
    matches!(terminator, Terminator::Branch { .. })
}
