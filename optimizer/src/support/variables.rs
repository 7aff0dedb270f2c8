//! Turns variables that are assigned in several blocks into SSA values, after Braun et al., "Simple and Efficient
//! Construction of Static Single Assignment Form".

use cranelift_entity::{EntityRef, SecondaryMap};
use rustc_hash::FxHashMap;
use ssa::analysis::Predecessors;
use ssa::{Block, Function, Type, Value};
use std::collections::VecDeque;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Variable(usize, Type);

/// Every path to a read must pass a write. Make all writes first, or go through the blocks in reverse postorder.
pub struct Variables<'p> {
    predecessors: &'p Predecessors,
    declared: usize,
    latest: FxHashMap<(Variable, Block), Value>,
    /// New parameters that have no arguments yet, oldest first.
    unfilled: VecDeque<(Variable, Block)>,
}

impl<'p> Variables<'p> {
    pub fn new(predecessors: &'p Predecessors) -> Variables<'p> {
        Variables { predecessors, declared: 0, latest: FxHashMap::default(), unfilled: VecDeque::new() }
    }

    pub fn declare(&mut self, ty: Type) -> Variable {
        self.declared += 1;
        Variable(self.declared, ty)
    }

    pub fn write(&mut self, variable: Variable, block: Block, value: Value) {
        self.latest.insert((variable, block), value);
    }

    pub fn read(&mut self, function: &mut Function, variable: Variable, block: Block) -> Value {
        let mut passed = Vec::new();
        let mut above = block;
        let value = loop {
            if let Some(&value) = self.latest.get(&(variable, above)) {
                break value;
            }
            passed.push(above);
            match self.predecessors.of(above) {
                [] => panic!("in {}, a path to {block} does not assign a variable that it reads", function.name),
                &[only] => above = only,
                _ => {
                    self.unfilled.push_back((variable, above));
                    break function.add_param(above, variable.1);
                }
            }
        };
        self.latest.extend(passed.into_iter().map(|block| ((variable, block), value)));
        value
    }

    /// Passes arguments to the new parameters, many of which are redundant.
    pub fn finish(mut self, function: &mut Function) {
        while let Some((variable, block)) = self.unfilled.pop_front() {
            for same in self.predecessors.of(block).chunk_by(Block::eq) {
                let value = self.read(function, variable, same[0]);
                let edges = function.blocks[same[0]].terminator.edges_mut();
                edges.filter(|edge| edge.target == block).for_each(|edge| edge.args.push(value));
            }
        }
    }
}

/// Restores SSA after blocks were copied. Given pairs of an original value and a copy, it makes each use of an
/// original refer to whichever of them was defined last.
pub fn reconcile_copies(function: &mut Function, copies: &[(Value, Value)]) {
    let predecessors = Predecessors::new(function);
    let mut homes = vec![None; function.values.len()];
    for &block in predecessors.reverse_postorder() {
        super::edit::defined_in(&function.blocks[block]).for_each(|value| homes[value.index()] = Some(block));
    }
    let mut variables = Variables::new(&predecessors);
    let mut variable_of: SecondaryMap<Value, Option<Variable>> = SecondaryMap::new();
    for &(original, copy) in copies {
        let variable = *variable_of[original].get_or_insert_with(|| variables.declare(function.values[original]));
        for value in [original, copy] {
            if let Some(home) = homes[value.index()] {
                variables.write(variable, home, value);
            }
        }
    }
    for &block in predecessors.reverse_postorder() {
        super::edit::replace_uses_in(function, block, |function, value| match variable_of[value] {
            Some(variable) => variables.read(function, variable, block),
            None => value,
        });
    }
    variables.finish(function);
    ssa::remove_redundant_params(function);
}
