//! Leaves it to the JVM to complete one of the host's objects that the JDK builds lazily, under a double-checked lock.
//!
//! Such an object is nearly always complete by the launch, or is after the JVM has run a few indices. Without the code
//! that builds it, the kernel never writes its parts, so they are constants that need no ordering.

use super::Flow;
use super::facts::Fact;
use super::interpret::Cursor;
use crate::Diagnostic;
use crate::java::limits::cannot_run;
use crate::java::runtime::MONITOR_ENTER;
use frontend_jvm::Source;
use ssa::{Inst, MethodRef, Op, Place, Terminator};

/// Between the entry of a monitor and the first read under it.
const MOST_BLOCKS: usize = 4;

impl Flow<'_> {
    /// The refusal for the call under the cursor, if it takes such a lock.
    pub(super) fn lazy_completion(&self, at: &Cursor, callee: MethodRef, args: &[Fact]) -> Option<Diagnostic> {
        let body = &self.instances[at.id].body;
        if callee != *MONITOR_ENTER || body.source != Source::Jdk || !self.budget.may_hand_back {
            return None;
        }
        let (blocks, (block, index)) = (&body.function.blocks, at.point);
        let later = std::iter::successors(Some(block), |&block| match &blocks[block].terminator {
            Terminator::Jump(edge) | Terminator::Try { normal: edge, .. } => Some(edge.target),
            _ => None,
        });
        let is_read = |inst: &&Inst| matches!(inst.op, Op::Get(Place::Field(_), _));
        let first_check = blocks[body.function.entry()].insts.iter().find(is_read)?;
        let second_check = later.take(MOST_BLOCKS).flat_map(|block| &blocks[block].insts).skip(index).find(is_read)?;
        let is_checked_twice = block != body.function.entry()
            && (&first_check.op, &first_check.args) == (&second_check.op, &second_check.args)
            && first_check.args == blocks[block].insts[index].args;
        let is_hosts = self.facts.objects(args[0]).iter().all(|object| object.is_host());
        (is_checked_twice && is_hosts).then(|| {
            cannot_run(body.method, "it has yet to complete an object of the host's")
                .with_help("call it once on the host before the launch")
        })
    }
}
