//! Splits code into regions that have one entry and one list of handlers, and finds the locals that each one needs.

use super::{Effort, Result, invalid};
use class_file::{Code, Instruction};
use fixedbitset::FixedBitSet;
use ssa::TypeName;
use std::ops::Range;

pub(super) const THROWABLE: &str = "java/lang/Throwable";

pub(super) struct Flow {
    regions: Vec<Region>,
    /// For each instruction.
    region_index: Vec<usize>,
}

pub(super) struct Region {
    pub range: Range<usize>,
    /// Whether control can arrive in more than one way.
    pub is_merge: bool,
    /// In the order in which they are tried. Only the last can catch everything.
    pub catches: Vec<Catch>,
    /// The locals that may be read, from its start on, before they are written.
    pub live: FixedBitSet,
    written: FixedBitSet,
    successors: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Catch {
    pub class: TypeName,
    pub target: usize,
}

impl Catch {
    pub fn catches_everything(self) -> bool {
        self.class.as_str() == THROWABLE
    }
}

impl Flow {
    pub fn of(code: &Code, effort: &mut Effort) -> Result<Flow> {
        let starts = region_starts(code);
        let mut flow = Flow { regions: Vec::new(), region_index: Vec::new() };
        let after_jsr = |index: &usize| matches!(code.instructions[index - 1], Instruction::Jsr(_));
        let return_points: Vec<usize> = (1..code.instructions.len()).filter(after_jsr).collect();
        for bounds in starts.windows(2) {
            let region = Region::new(code, bounds[0]..bounds[1], &return_points)?;
            effort.spend(region.live.len() + region.successors.len() + code.handlers.len())?;
            flow.region_index.resize(region.range.end, flow.regions.len());
            flow.regions.push(region);
        }
        flow.mark_merges(code);
        flow.propagate_liveness(effort)?;
        Ok(flow)
    }

    /// The region that holds an instruction.
    pub fn region(&self, instruction: usize) -> Result<&Region> {
        let index = self.region_index.get(instruction).ok_or_else(|| invalid("control leaves the code"))?;
        Ok(&self.regions[*index])
    }

    fn mark_merges(&mut self, code: &Code) {
        let mut arrivals = vec![0usize; code.instructions.len()];
        arrivals[0] = 1;
        self.regions.iter().flat_map(|region| &region.successors).for_each(|&target| arrivals[target] += 1);
        code.handlers.iter().for_each(|handler| arrivals[handler.target] += 2);
        self.regions.iter_mut().for_each(|region| region.is_merge = arrivals[region.range.start] > 1);
    }

    fn propagate_liveness(&mut self, effort: &mut Effort) -> Result<()> {
        let mut changed = true;
        let mut live = self.regions[0].live.clone();
        while std::mem::take(&mut changed) {
            for index in (0..self.regions.len()).rev() {
                let region = &self.regions[index];
                effort.spend((1 + region.successors.len() + region.catches.len()) * live.as_slice().len())?;
                let live_at = |instruction: usize| &self.regions[self.region_index[instruction]].live;
                live.clear();
                region.successors.iter().for_each(|&successor| live.union_with(live_at(successor)));
                live.difference_with(&region.written);
                region.catches.iter().for_each(|catch| live.union_with(live_at(catch.target)));
                if !live.is_subset(&region.live) {
                    self.regions[index].live.union_with(&live);
                    changed = true;
                }
            }
        }
        Ok(())
    }
}

/// In order, and ending with the number of instructions.
fn region_starts(code: &Code) -> Vec<usize> {
    let mut starts = vec![0, code.instructions.len()];
    for (index, instruction) in code.instructions.iter().enumerate() {
        starts.extend(instruction.targets());
        if !instruction.falls_through() || instruction.targets().next().is_some() {
            starts.push(index + 1);
        }
    }
    starts.extend(code.handlers.iter().flat_map(|handler| [handler.range.start, handler.range.end, handler.target]));
    starts.sort_unstable();
    starts.dedup();
    starts
}

impl Region {
    /// A `ret` counts as going to all the `return_points`, which can only keep more locals alive.
    fn new(code: &Code, range: Range<usize>, return_points: &[usize]) -> Result<Region> {
        let mut live = FixedBitSet::with_capacity(code.max_locals.into());
        let mut written = live.clone();
        for instruction in &code.instructions[range.clone()] {
            let (local, reads) = match *instruction {
                Instruction::Load(_, local) | Instruction::Increment { local, .. } | Instruction::Ret(local) => {
                    (local, true)
                }
                Instruction::Store(_, local) => (local, false),
                _ => continue,
            };
            if local >= code.max_locals {
                return Err(invalid(format!("there is no local {local}")));
            }
            if !reads {
                written.insert(local.into());
            } else if !written.contains(local.into()) {
                live.insert(local.into());
            }
        }

        let last = &code.instructions[range.end - 1];
        let mut successors: Vec<usize> = last.targets().collect();
        if let Instruction::Ret(_) = last {
            successors.extend(return_points);
        } else if last.falls_through() && range.end < code.instructions.len() {
            successors.push(range.end);
        }

        let mut catches = Vec::new();
        for handler in code.handlers.iter().filter(|handler| handler.range.contains(&range.start)) {
            let catch = Catch { class: TypeName::new(handler.class.unwrap_or(THROWABLE)), target: handler.target };
            catches.push(catch);
            if catch.catches_everything() {
                break;
            }
        }
        Ok(Region { range, is_merge: false, catches, live, written, successors })
    }
}
