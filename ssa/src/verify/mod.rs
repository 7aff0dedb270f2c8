//! Checks that a function keeps the IR's rules. A failure is a fault in the compiler, never in the user's program.

mod typing;

use crate::analysis::{Dominators, Predecessors};
use crate::{Block, Edge, Function, Inst, Level, Module, Name, Op, Terminator, Type, Value};
use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("invalid SSA in {function}, at {block}: {problem}")]
pub struct VerifyError {
    pub function: Name,
    pub block: Block,
    pub problem: String,
}

/// Checks all but the signatures of calls.
pub fn verify(function: &Function, level: Level) -> Result<(), VerifyError> {
    for_reachable_blocks(function, |block| {
        let mut edges = function.blocks[block].terminator.edges();
        let stray = edges.find(|edge| !function.blocks.is_valid(edge.target) || edge.target == function.entry());
        stray.map_or(Ok(()), |edge| Err(format!("no edge may lead to {}", edge.target)))
    })?;
    let predecessors = Predecessors::new(function);
    let dominators = Dominators::new(&predecessors);
    let mut verifier = Verifier { function, level, predecessors, dominators, definitions: SecondaryMap::new() };
    for_reachable_blocks(function, |block| verifier.define_values(block))?;
    for_reachable_blocks(function, |block| verifier.check_block(block))
}

/// Checks every reachable function, the signatures of their calls, and that of the body.
pub fn verify_module(module: &Module, level: Level) -> Result<(), VerifyError> {
    let mut seen = EntitySet::new();
    let mut pending: Vec<_> = module.roots().collect();
    while let Some(id) = pending.pop() {
        let function = &module.functions[id];
        verify(function, level)?;
        for_reachable_blocks(function, |block| {
            for inst in &function.blocks[block].insts {
                let Op::Call(callee) = inst.op else { continue };
                let Some(called) = module.functions.get(callee).filter(|_| callee != module.body) else {
                    return Err(format!("{callee} cannot be called"));
                };
                let params = types(called, called.params());
                if types(function, &inst.args) != params || *types(function, &inst.results) != called.results {
                    let (text, name, results) = (function.inst_text(inst), called.name, &called.results);
                    return Err(format!("`{text}` does not fit {name}, which is {params:?} -> {results:?}"));
                }
                if seen.insert(callee) {
                    pending.push(callee);
                }
            }
            Ok(())
        })?;
    }
    let body = &module.functions[module.body];
    if !types(body, body.params()).starts_with(&[Type::I32; 4]) || !body.results.is_empty() {
        let problem = "the body must take x, y, width and height, and return nothing".to_owned();
        return Err(VerifyError { function: body.name, block: body.entry(), problem });
    }
    Ok(())
}

/// Follows a block's edges only once it has passed.
fn for_reachable_blocks(
    function: &Function,
    mut check: impl FnMut(Block) -> Result<(), String>,
) -> Result<(), VerifyError> {
    let mut seen = EntitySet::new();
    let mut pending = vec![function.entry()];
    while let Some(block) = pending.pop() {
        check(block).map_err(|problem| VerifyError { function: function.name, block, problem })?;
        let targets = function.blocks[block].terminator.edges().map(|edge| edge.target);
        pending.extend(targets.filter(|&target| seen.insert(target)));
    }
    Ok(())
}

fn types(function: &Function, values: &[Value]) -> SmallVec<[Type; 8]> {
    values.iter().map(|&value| function.values[value]).collect()
}

fn require(holds: bool, problem: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(problem.to_owned()) }
}

struct Verifier<'f> {
    function: &'f Function,
    level: Level,
    predecessors: Predecessors,
    dominators: Dominators,
    /// Each value's block, and how many of that block's instructions must have completed for it to exist.
    definitions: SecondaryMap<Value, Option<(Block, usize)>>,
}

impl Verifier<'_> {
    fn define_values(&mut self, block: Block) -> Result<(), String> {
        let data = &self.function.blocks[block];
        let groups = std::iter::once(&data.params[..]).chain(data.insts.iter().map(|inst| &inst.results[..]));
        for (completed, values) in groups.enumerate() {
            for &value in values {
                if !self.function.values.is_valid(value) {
                    return Err(format!("{value} has no type"));
                }
                if self.definitions[value].replace((block, completed)).is_some() {
                    return Err(format!("{value} is defined twice"));
                }
            }
        }
        Ok(())
    }

    fn check_block(&self, block: Block) -> Result<(), String> {
        let data = &self.function.blocks[block];
        for (index, inst) in data.insts.iter().enumerate() {
            self.check_inst(inst, block, index)
                .map_err(|problem| format!("`{}`: {problem}", self.function.inst_text(inst)))?;
        }
        self.check_terminator(block).map_err(|problem| format!("`{}`: {problem}", data.terminator))
    }

    fn check_inst(&self, inst: &Inst, block: Block, index: usize) -> Result<(), String> {
        if !inst.op.is_allowed_at(self.level) {
            return Err(format!("not allowed at level {:?}", self.level));
        }
        self.check_uses(&inst.args, block, index)?;
        let (args, results) = (types(self.function, &inst.args), types(self.function, &inst.results));
        if !typing::is_well_typed(&inst.op, &args, &results, self.level) {
            return Err(format!("it cannot be {args:?} -> {results:?}"));
        }
        let starts_handler = index == 0 && block != self.function.entry();
        require(!matches!(inst.op, Op::Caught) || starts_handler, "it must start a handler")
    }

    fn check_terminator(&self, block: Block) -> Result<(), String> {
        let data = &self.function.blocks[block];
        let end = data.insts.len();
        self.check_uses(data.terminator.operands(), block, end)?;
        let operands = types(self.function, data.terminator.operands());
        match &data.terminator {
            Terminator::Branch { .. } => require(*operands == [Type::I32], "the condition must be an i32")?,
            Terminator::Switch { cases, .. } => {
                require(*operands == [Type::I32], "the key must be an i32")?;
                let mut keys = FxHashSet::default();
                require(cases.iter().all(|&(key, _)| keys.insert(key)), "the keys must be distinct")?;
            }
            Terminator::Return(_) => require(*operands == self.function.results, "these are not the result types")?,
            Terminator::Try { normal, handler, .. } => {
                require(self.level == Level::Bytecode, "only allowed at the bytecode level")?;
                let first_to_throw = data.insts.iter().position(|inst| inst.op.may_throw());
                let only_last_throws = first_to_throw.is_some_and(|index| index + 1 == end);
                require(only_last_throws, "the last instruction, and no other, must be one that may throw")?;
                self.check_edge(normal, block, end, false)?;
                return self.check_edge(handler, block, end - 1, true);
            }
            Terminator::Jump(_) | Terminator::Unreachable => {}
        }
        data.terminator.edges().try_for_each(|edge| self.check_edge(edge, block, end, false))
    }

    fn check_edge(&self, edge: &Edge, source: Block, completed: usize, to_handler: bool) -> Result<(), String> {
        self.check_uses(&edge.args, source, completed)?;
        let target = &self.function.blocks[edge.target];
        let (args, params) = (types(self.function, &edge.args), types(self.function, &target.params));
        if args != params {
            return Err(format!("{} takes {params:?}, not {args:?}", edge.target));
        }
        let is_handler = target.insts.first().is_some_and(|inst| matches!(inst.op, Op::Caught));
        require(is_handler == to_handler, "handler edges, and no others, must lead to `caught`")
    }

    fn check_uses(&self, values: &[Value], block: Block, completed: usize) -> Result<(), String> {
        for &value in values {
            let Some((home, needed)) = self.definitions[value] else { return Err(format!("{value} is not defined")) };
            let data = &self.function.blocks[home];
            let exists = match &data.terminator {
                _ if home == block => needed <= completed,
                Terminator::Try { normal, .. } if needed == data.insts.len() => {
                    self.edge_dominates(home, normal.target, block)
                }
                _ => self.dominators.dominates(home, block),
            };
            if !exists {
                return Err(format!("{value}, defined in {home}, does not dominate this use"));
            }
        }
        Ok(())
    }

    fn edge_dominates(&self, source: Block, target: Block, block: Block) -> bool {
        let entering = self.predecessors.of(target).iter().filter(|&&from| !self.dominators.dominates(target, from));
        entering.eq([&source]) && self.dominators.dominates(target, block)
    }
}
