//! A method's code in a form that a coverage agent does not change.
//!
//! Such an agent inserts probes, and to make room for them it inverts branches, adds jumps and renumbers local
//! variables. So this form has no probes and no `goto`: each instruction names its successors. A branch tests `Eq`,
//! `Lt` or `Gt`, and the variables after the parameters are numbered in the order of their first use.

use crate::{Code, Handler, Instruction, Kind, Test, probes};
use std::collections::HashMap;

/// The successor of an instruction that has none, or that leads to a loop of jumps alone.
const NOWHERE: usize = u32::MAX as usize;

pub(crate) struct Canonical<'c> {
    pub entry: usize,
    /// Each with where control goes if it does not branch.
    pub instructions: Vec<(Instruction<'c>, usize)>,
    pub handlers: Vec<Handler<'c>>,
}

impl<'c> Canonical<'c> {
    pub fn of(code: &Code<'c>, parameter_words: usize) -> Canonical<'c> {
        let is_probe = probes::find(code);
        let is_kept =
            |at: usize| !is_probe[at] && !matches!(code.instructions[at], Instruction::Nop | Instruction::Goto(_));
        let kept: Vec<_> = (0..code.instructions.len()).filter(|&at| is_kept(at)).collect();
        let kept_before = |at| kept.partition_point(|&each| each < at);
        let destination = |start: usize| {
            let next = |&at: &usize| match code.instructions.get(at)? {
                Instruction::Goto(target) => Some(*target),
                _ => Some(at + 1),
            };
            let mut path = std::iter::successors(Some(start), next).take(code.instructions.len());
            path.find(|&at| at < code.instructions.len() && is_kept(at)).map_or(NOWHERE, kept_before)
        };

        let mut numbers = HashMap::new();
        let mut renumber = |kind: Kind, local: &mut u16| {
            if usize::from(*local) >= parameter_words {
                let fresh = (parameter_words + numbers.len()) as u16;
                *local = *numbers.entry((kind as u8, *local)).or_insert(fresh);
            }
        };
        let instructions = kept.iter().map(|&at| {
            let mut instruction = code.instructions[at].clone();
            let goes_on = instruction.falls_through() || matches!(instruction, Instruction::Jsr(_));
            let mut next = if goes_on { destination(at + 1) } else { NOWHERE };
            match &mut instruction {
                Instruction::Load(kind, local) | Instruction::Store(kind, local) => renumber(*kind, local),
                Instruction::Increment { local, .. } => renumber(Kind::Int, local),
                Instruction::Ret(local) => renumber(Kind::Reference, local),
                Instruction::Jsr(target) => *target = destination(*target),
                Instruction::If { test, target, .. } => {
                    *target = destination(*target);
                    if let Some(opposite) = preferred_opposite(*test) {
                        (*test, *target, next) = (opposite, next, *target);
                    }
                }
                Instruction::Switch { cases, default } => {
                    *default = destination(*default);
                    cases.iter_mut().for_each(|(_, target)| *target = destination(*target));
                    cases.retain(|(_, target)| target != default);
                }
                _ => {}
            }
            (instruction, next)
        });
        let handlers = code.handlers.iter().map(|handler| Handler {
            range: kept_before(handler.range.start)..kept_before(handler.range.end),
            target: destination(handler.target),
            class: handler.class,
        });
        Canonical {
            entry: destination(0),
            instructions: instructions.collect(),
            handlers: handlers.filter(|handler| !handler.range.is_empty()).collect(),
        }
    }

    pub fn only_returns(&self) -> bool {
        matches!(self.instructions[..], [(Instruction::Return(None), _)]) && self.entry == 0
    }
}

fn preferred_opposite(test: Test) -> Option<Test> {
    match test {
        Test::Ne => Some(Test::Eq),
        Test::Ge => Some(Test::Lt),
        Test::Le => Some(Test::Gt),
        Test::Eq | Test::Lt | Test::Gt => None,
    }
}
