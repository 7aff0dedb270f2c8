//! The places where a function calls itself.

use crate::support::edit;
use cranelift_entity::EntitySet;
use rustc_hash::FxHashMap;
use ssa::{Block, BlockData, FuncId, Function, Inst, Op, Terminator, Value};

pub struct Site {
    /// It ends where the call was.
    pub before: Block,
    pub call: Inst,
    /// All that can run after the call. The first block takes its results.
    pub after: Vec<Block>,
}

/// Leaves a jump in the place of each chosen call, with no arguments. Each site has only the first block after it.
pub fn split_at(function: &mut Function, is_chosen: impl Fn(FuncId) -> bool) -> Vec<Site> {
    let is_call = |inst: &Inst| matches!(inst.op, Op::Call(callee) if is_chosen(callee));
    let mut sites = Vec::new();
    for block in function.blocks.keys() {
        let mut before = block;
        while let Some(place) = function.blocks[before].insts.iter().position(is_call) {
            let data = &mut function.blocks[before];
            let (insts, call) = (data.insts.split_off(place + 1), data.insts.remove(place));
            let terminator = std::mem::take(&mut data.terminator);
            let rest = BlockData { params: call.results.to_vec(), insts, terminator, cold: data.cold };
            let rest = function.blocks.push(rest);
            function.blocks[before].terminator = Terminator::Jump(rest.into());
            sites.push(Site { before: std::mem::replace(&mut before, rest), call, after: vec![rest] });
        }
    }
    sites
}

/// As [`split_at`], with all that follows each call. Gives nothing if one call can follow another.
pub fn split_at_calls(function: &mut Function, id: FuncId) -> Option<Vec<Site>> {
    let mut sites = split_at(function, |callee| callee == id);
    let befores: Vec<Block> = sites.iter().map(|site| site.before).collect();
    for site in &mut sites {
        let (mut seen, mut next) = (EntitySet::new(), 0);
        while let Some(&block) = site.after.get(next) {
            if befores.contains(&block) {
                return None;
            }
            let targets = function.blocks[block].terminator.edges().map(|edge| edge.target);
            site.after.extend(targets.filter(|&target| seen.insert(target)));
            next += 1;
        }
    }
    Some(sites)
}

impl Site {
    /// The values from before the call that are used after it.
    pub fn inputs(&self, function: &Function) -> Vec<Value> {
        let blocks = || self.after.iter().map(|&block| &function.blocks[block]);
        let mut seen = EntitySet::new();
        seen.extend(blocks().flat_map(edit::defined_in));
        blocks().flat_map(BlockData::uses).filter(|&value| seen.insert(value)).collect()
    }

    /// Whether it is a tail call.
    pub fn only_returns(&self, function: &Function) -> bool {
        let mut origins: FxHashMap<Value, Value> = FxHashMap::default();
        for data in self.after.iter().map(|&block| &function.blocks[block]) {
            let origin = |value: &Value| *origins.get(value).unwrap_or(value);
            match &data.terminator {
                _ if !data.insts.is_empty() => return false,
                Terminator::Return(values) => return values.iter().map(origin).eq(self.call.results.iter().copied()),
                Terminator::Jump(edge) => {
                    let params = function.blocks[edge.target].params.iter().copied();
                    let passed: Vec<_> = params.zip(edge.args.iter().map(origin)).collect();
                    origins.extend(passed);
                }
                _ => return false,
            }
        }
        false
    }
}
