//! A function's loops, each with one edge into it and one edge back, both of them jumps.

use crate::support::definitions::Definitions;
use crate::support::integers;
use ssa::analysis::{Dominators, Loop, Loops, Predecessors};
use ssa::{BinaryOp, Block, Builder, Condition, Function, Op, Terminator, Type, Value};

pub struct Nest {
    pub predecessors: Predecessors,
    pub dominators: Dominators,
    pub loops: Loops,
}

/// A comparison of integers that every trip makes: the loop goes on while `left condition right`.
#[derive(Clone, Copy)]
pub struct ExitTest {
    pub block: Block,
    pub condition: Condition,
    pub left: Value,
    pub right: Value,
}

impl Nest {
    /// Adds the blocks that the loops lack. Their headers stay what they were.
    pub fn normalize(function: &mut Function) -> Nest {
        let nest = Nest::analyse(function);
        let blocks_before = function.blocks.len();
        for (id, data) in nest.loops.iter() {
            let sources = nest.predecessors.of(data.header).iter();
            let (latches, entries): (Vec<Block>, Vec<Block>) =
                sources.partition(|&&from| nest.loops.contains(id, from));
            funnel(function, &entries, data.header);
            funnel(function, &latches, data.header);
        }
        if function.blocks.len() == blocks_before {
            return nest;
        }
        ssa::remove_redundant_params(function);
        Nest::analyse(function)
    }

    fn analyse(function: &Function) -> Nest {
        let predecessors = Predecessors::new(function);
        let dominators = Dominators::new(&predecessors);
        Nest { loops: Loops::new(&predecessors, &dominators), predecessors, dominators }
    }

    pub fn definitions(&self, function: &Function) -> Definitions {
        Definitions::of(function, self.predecessors.reverse_postorder())
    }

    pub fn preheader(&self, id: Loop) -> Block {
        self.predecessors.of(self.loops[id].header)[0]
    }

    pub fn latch(&self, id: Loop) -> Block {
        self.loops[id].latches[0]
    }

    pub fn runs_every_trip(&self, id: Loop, block: Block) -> bool {
        self.dominators.dominates(block, self.latch(id))
    }

    pub fn is_outside(&self, id: Loop, value: Value, definitions: &Definitions) -> bool {
        definitions.home(value).is_some_and(|home| !self.loops.contains(id, home))
    }

    /// For a parameter of a loop's header: the loop, the first value, and the next trip's.
    pub fn recurrence(
        &self,
        function: &Function,
        param: Value,
        definitions: &Definitions,
    ) -> Option<(Loop, Value, Value)> {
        let header = definitions.home(param)?;
        let id = self.loops.innermost(header).filter(|&id| self.loops[id].header == header)?;
        let index = function.blocks[header].params.iter().position(|&other| other == param)?;
        let passed = |from: Block| Some(function.blocks[from].terminator.edges().next()?.args[index]);
        Some((id, passed(self.preheader(id))?, passed(self.latch(id))?))
    }

    /// Each in both of its spellings.
    pub fn exit_tests(&self, function: &Function, id: Loop, definitions: &Definitions) -> Vec<ExitTest> {
        let own = |&&block: &&Block| self.loops.innermost(block) == Some(id) && self.runs_every_trip(id, block);
        let tests = self.loops[id].blocks.iter().filter(own).filter_map(|&block| {
            let Terminator::Branch { condition, then, otherwise } = &function.blocks[block].terminator else {
                return None;
            };
            let (&Op::Compare(condition), &[left, right]) = definitions.expression(*condition)? else { return None };
            let condition = match [then, otherwise].map(|edge| self.loops.contains(id, edge.target)) {
                [true, false] => condition,
                [false, true] => integers::negated(condition)?,
                _ => return None,
            };
            let mirror = ExitTest { block, condition: integers::mirrored(condition)?, left: right, right: left };
            function.values[left].is_integer().then_some([ExitTest { block, condition, left, right }, mirror])
        });
        tests.flatten().collect()
    }

    /// A new `I32` parameter of the header, which counts the trips from zero.
    pub fn add_trip_counter(&self, function: &mut Function, id: Loop) -> Value {
        let counter = function.add_param(self.loops[id].header, Type::I32);
        let first = Builder::at_end_of(function, self.preheader(id)).i32(0);
        let mut latch = Builder::at_end_of(function, self.latch(id));
        let one = latch.i32(1);
        let next = latch.binary(BinaryOp::Add, counter, one);
        for (block, value) in [(self.preheader(id), first), (self.latch(id), next)] {
            function.blocks[block].terminator.edges_mut().for_each(|edge| edge.args.push(value));
        }
        counter
    }
}

/// Makes the edges from these blocks reach the header through one jump.
fn funnel(function: &mut Function, sources: &[Block], header: Block) {
    if matches!(*sources, [only] if matches!(function.blocks[only].terminator, Terminator::Jump(_))) {
        return;
    }
    let types: Vec<Type> = function.blocks[header].params.iter().map(|&param| function.values[param]).collect();
    let funnel = function.add_block(&types);
    function.blocks[funnel].cold = sources.iter().all(|&source| function.blocks[source].cold);
    let params = function.blocks[funnel].params.clone();
    Builder::at_end_of(function, funnel).jump(header, &params);
    for &source in sources {
        let edges = function.blocks[source].terminator.edges_mut();
        edges.filter(|edge| edge.target == header).for_each(|edge| edge.target = funnel);
    }
}
