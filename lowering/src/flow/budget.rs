//! Bounds the analysis. What it leaves out is a trap, so it stays sound under any budget.

use super::Flow;
use super::interpret::Cursor;
use crate::Diagnostic;
use crate::java::limits::cannot_run;
use frontend_jvm::Source;
use ssa::MethodRef;

/// In instructions that are interpreted and objects that are looked at; about two seconds. A kernel that uses the JDK's
/// streams and collections takes a thirtieth of it.
const MOST_WORK: usize = 12_000_000;
/// An analysis of [`Scope::Likely`] has room for so many methods. Each that outgrows the budget gives the next half.
pub const MOST_METHODS: usize = 2500;
/// With so few, it is never given up.
const FEW_METHODS: usize = 100;
const MOST_INSTANCES: usize = 100_000;

/// How much of a program is taken into account.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// Any subtype of a library's type may arrive, and every path is compiled. It is given up if it costs too much.
    Whole,
    /// The classes that the program's own code comes to make, and of libraries only the paths that do not throw.
    Likely,
}

impl Scope {
    /// Whether the host's code from there is followed, to guess which of its classes arrive. A call on one tests for others.
    pub fn follows(self, source: Option<Source>) -> bool {
        source == Some(Source::Jdk) || self == Scope::Likely && source == Some(Source::Library)
    }
}

impl Flow<'_> {
    /// Whether it has been given up. On the host, what it has found by then is still a guess at what will arrive.
    pub fn is_over_budget(&self) -> bool {
        self.most_methods > FEW_METHODS
            && (self.work + self.facts.work > MOST_WORK || self.instances.len() > MOST_INSTANCES)
    }

    /// Why a call is left to the JVM, if it is.
    pub(super) fn omission(&mut self, at: &Cursor, callee: MethodRef) -> Option<Diagnostic> {
        if self.scope == Scope::Whole || self.is_host() || self.hierarchy.source(callee.owner) == Some(Source::Runtime)
        {
            return None;
        }
        let source = self.instances[at.id].body.source;
        let is_admitted = if at.is_cold && source == Source::Library {
            false
        } else if self.admitted.len() < self.most_methods || source == Source::Runtime {
            self.admitted.insert(callee);
            true
        } else {
            self.admitted.contains(&callee)
        };
        (!is_admitted).then(|| {
            cannot_run(callee, "the kernel reaches too much code for all of it to be compiled")
                .with_help("have the kernel call less of the library, or do that part on the host")
        })
    }
}
