//! The body that a block's schedules are made from, with what is known of it.

use crate::Obstacle;
use crate::accesses::polynomials::Polynomials;
use crate::loops::Nest;
use crate::support::definitions::Definitions;
use crate::support::effects::Effect;
use cranelift_entity::EntitySet;
use ssa::analysis::Loop;
use ssa::{Block, Builder, Function, Inlining, Inst, Module, Op, Position, Terminator};

const MATH: &str = "dev/sassafras/device/math/";

pub struct Source<'m> {
    pub module: &'m Module,
    /// Its loops are versioned, so the warm ones mostly have no checks.
    pub body: Function,
    pub nest: Nest,
    pub definitions: Definitions,
    pub polynomials: Polynomials,
}

impl<'m> Source<'m> {
    pub fn new(module: &'m Module, mut body: Function) -> Source<'m> {
        let nest = Nest::normalize(&mut body);
        let (definitions, polynomials) = (nest.definitions(&body), Polynomials::of(&body));
        Source { module, body, nest, definitions, polynomials }
    }

    pub fn insts<'a>(&'a self, blocks: &'a [Block]) -> impl Iterator<Item = &'a Inst> + Clone {
        blocks.iter().flat_map(|&block| &self.body.blocks[block].insts)
    }

    /// Whether it calls a function of `Math` that only computes.
    pub fn is_pure_call(&self, op: &Op) -> bool {
        matches!(*op, Op::Call(callee) if self.module.functions[callee].name.starts_with(MATH))
    }

    /// The blocks from which one of the given ones can be reached, those included.
    pub fn leading_to(&self, ends: impl IntoIterator<Item = Block>) -> EntitySet<Block> {
        let (mut pending, mut found): (Vec<Block>, _) = (ends.into_iter().collect(), EntitySet::new());
        while let Some(block) = pending.pop() {
            if found.insert(block) {
                pending.extend(self.nest.predecessors.of(block));
            }
        }
        found
    }

    /// What rules out any schedule, unless it leads only to a failure.
    pub fn obstacle(&self) -> Option<Obstacle> {
        let order = self.nest.predecessors.reverse_postorder();
        let returns = |&block: &Block| matches!(self.body.blocks[block].terminator, Terminator::Return(_));
        let returning = self.leading_to(order.iter().copied().filter(returns));
        let blocks = order.iter().filter(|&&block| returning.contains(block));
        let mut insts = blocks.flat_map(|&block| &self.body.blocks[block].insts);
        insts.find_map(|inst| {
            let reason = match inst.op {
                Op::Machine(_) => "the kernel may wait for other threads",
                Op::Call(_) if !self.is_pure_call(&inst.op) => "the kernel makes a call that was not inlined",
                _ if Effect::of(&inst.op) == Effect::Allocate => "the kernel allocates",
                _ => return None,
            };
            Some(Obstacle { position: inst.position.clone(), reason })
        })
    }

    /// A copy whose entry holds only the constants, and leads nowhere yet. It can name all of the body's values and blocks.
    pub fn blank(&self, build: impl FnOnce(&mut Builder)) -> Function {
        let mut function = self.index_function();
        let entry = function.entry();
        function.blocks[entry].insts.retain(|inst| matches!(inst.op, Op::Const(_)));
        let mut code = Builder::at_end_of(&mut function, entry);
        build(&mut code);
        code.terminate(Terminator::Return(Default::default()));
        function
    }

    pub fn index_function(&self) -> Function {
        Function { inlining: Inlining::Always, ..self.body.clone() }
    }

    /// That of its test, or else of the step in its last block.
    pub fn position_of(&self, id: Loop) -> Position {
        let blocks = [self.nest.latch(id), self.nest.loops[id].header];
        let mut positions = blocks.iter().flat_map(|&block| &self.body.blocks[block].insts).map(|inst| &inst.position);
        positions.rfind(|position| **position != Position::default()).cloned().unwrap_or_default()
    }
}
