//! Removes the checks, and folds the comparisons, that follow from the ranges of ints.
//!
//! It walks the function twice. The first walk finds the increments that cannot wrap, from which the second knows the
//! counters that only rise or only fall.

use super::inequalities::Inequalities;
use super::intervals::Interval;
use super::nest::Nest;
use crate::context::Context;
use crate::support::definitions::Definitions;
use crate::support::integers;
use crate::support::scoped_map::scopes;
use cranelift_entity::{EntitySet, SecondaryMap};
use ssa::{BinaryOp, Block, Check, Condition, Constant, Function, Inst, Op, Shape, Terminator, Type, Value, Values};

/// `shape` is given for the kernel's body, whose first parameters it constrains.
pub fn prove_checks(function: &mut Function, nest: &Nest, shape: Option<Shape>, context: &mut Context) {
    let definitions = nest.definitions(function);
    let mut inputs: SecondaryMap<Value, Values> = SecondaryMap::new();
    for edge in
        nest.predecessors.reverse_postorder().iter().flat_map(|&block| function.blocks[block].terminator.edges())
    {
        function.blocks[edge.target].params.iter().zip(&edge.args).for_each(|(&param, &arg)| inputs[param].push(arg));
    }
    let mut exact_sums = EntitySet::new();
    for _ in 0..if nest.loops.is_empty() { 1 } else { 2 } {
        let mut walk = Walk {
            nest,
            definitions: &definitions,
            inputs: &inputs,
            exact_sums: &mut exact_sums,
            known: Inequalities::new(&definitions),
            arrived: SecondaryMap::new(),
        };
        if let Some(shape) = shape {
            walk.assume_shape(shape, function.params());
        }
        for (block, depth) in scopes(&nest.dominators) {
            context.statistics.checks_proven += walk.visit(function, block, depth + 1);
        }
    }
}

struct Walk<'a> {
    nest: &'a Nest,
    definitions: &'a Definitions,
    inputs: &'a SecondaryMap<Value, Values>,
    exact_sums: &'a mut EntitySet<Value>,
    known: Inequalities<'a>,
    /// For each parameter, how many of its inputs were seen, and their range.
    arrived: SecondaryMap<Value, (usize, Interval)>,
}

impl Walk<'_> {
    fn assume_shape(&mut self, shape: Shape, params: &[Value]) {
        let axes = if shape == Shape::Plane { 2 } else { 1 };
        for axis in 0..axes {
            self.known.restrict(params[axis], Interval::NOT_NEGATIVE);
            self.known.assume_at_most(params[axis], params[axis + 2], -1);
        }
    }

    /// Says how many checks it removed.
    fn visit(&mut self, function: &mut Function, block: Block, depth: u32) -> u32 {
        self.known.enter(depth);
        if let [source] = *self.nest.predecessors.of(block) {
            let place = function.blocks[source].terminator.edges().position(|edge| edge.target == block);
            self.assume_edge(function, source, place == Some(0));
        }
        for &param in function.blocks[block].params.iter().filter(|&&param| function.values[param] == Type::I32) {
            self.visit_param(function, param);
        }
        let mut insts = std::mem::take(&mut function.blocks[block].insts);
        let before = insts.len();
        insts.retain_mut(|inst| self.visit_inst(function, inst));
        let removed = before - insts.len();
        function.blocks[block].insts = insts;

        for (place, edge) in
            function.blocks[block].terminator.edges().enumerate().filter(|edge| !edge.1.args.is_empty())
        {
            self.known.enter(depth + 1);
            self.assume_edge(function, block, place == 0);
            for (&param, &arg) in function.blocks[edge.target].params.iter().zip(&edge.args) {
                if function.values[param] == Type::I32 {
                    let ((seen, so_far), range) = (self.arrived[param], self.known.interval(arg));
                    self.arrived[param] = (seen + 1, if seen == 0 { range } else { range.union(so_far) });
                }
            }
        }
        removed as u32
    }

    fn assume_edge(&mut self, function: &Function, source: Block, is_then: bool) {
        if let Terminator::Branch { condition, .. } = function.blocks[source].terminator
            && let Some((&Op::Compare(condition), &[left, right])) = self.definitions.expression(condition)
            && let Some(condition) = if is_then { Some(condition) } else { integers::negated(condition) }
            && function.values[left] == Type::I32
        {
            self.known.assume(condition, left, right);
        }
    }

    fn visit_param(&mut self, function: &Function, param: Value) {
        let (seen, range) = self.arrived[param];
        if seen == self.inputs[param].len() {
            self.known.restrict(param, range);
        } else if let Some((_, start, next)) = self.nest.recurrence(function, param, self.definitions) {
            if self.moves(param, next, 1, 6) {
                self.known.assume_at_most(start, param, 0);
            } else if self.moves(param, next, -1, 6) {
                self.known.assume_at_most(param, start, 0);
            }
        }
    }

    /// Whether `later` is `earlier`, or lies in the direction from it.
    fn moves(&self, earlier: Value, later: Value, direction: i64, depth: u32) -> bool {
        if later == earlier || depth == 0 {
            return later == earlier;
        }
        let (root, offset) = self.definitions.split_offset(later);
        if root != later {
            return offset * direction >= 0
                && self.exact_sums.contains(later)
                && self.moves(earlier, root, direction, depth - 1);
        }
        let inputs = &self.inputs[later];
        (1..=3).contains(&inputs.len()) && inputs.iter().all(|&input| self.moves(earlier, input, direction, depth - 1))
    }

    /// Says whether the instruction stays.
    fn visit_inst(&mut self, function: &Function, inst: &mut Inst) -> bool {
        let is_int = |value: &Value| function.values[*value] == Type::I32;
        match (&inst.op, &*inst.args) {
            (Op::Check(Check::Bounds), &[index, length]) => {
                self.known.restrict(length, Interval::NOT_NEGATIVE);
                let is_proven = self.known.holds(Condition::Below, index, length);
                self.known.assume(Condition::Below, index, length);
                return !is_proven;
            }
            (Op::Check(Check::ArraySize), &[length]) => {
                let is_proven = self.known.interval(length).low >= 0;
                self.known.restrict(length, Interval::NOT_NEGATIVE);
                return !is_proven;
            }
            (Op::Check(Check::Divisor), &[divisor]) if is_int(&divisor) => {
                let Interval { low, high } = self.known.interval(divisor);
                return (low..=high).contains(&0);
            }
            (&Op::Compare(condition), &[left, right]) if is_int(&left) => {
                if let Some(truth) = self.known.decide(condition, left, right) {
                    (inst.op, inst.args) = (Op::Const(Constant::I32(truth.into())), Values::new());
                }
            }
            _ => {}
        }
        if let [result] = *inst.results
            && is_int(&result)
        {
            let range = |arg| if is_int(arg) { self.known.interval(*arg) } else { Interval::ANY };
            let args: smallvec::SmallVec<[Interval; 3]> = inst.args.iter().map(range).collect();
            self.known.restrict(result, Interval::of_result(&inst.op, &args));
            if inst.op == Op::Binary(BinaryOp::Sub)
                && args[1].low >= 0
                && self.known.is_at_most(inst.args[1], inst.args[0], 0)
            {
                self.known.restrict(result, Interval::NOT_NEGATIVE);
            }
            if self.known.exact_offset(result).is_some() {
                self.exact_sums.insert(result);
            }
        }
        true
    }
}
