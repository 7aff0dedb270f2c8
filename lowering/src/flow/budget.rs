//! Bounds the analysis. What it leaves out is a trap, so it stays sound under any budget.
//!
//! Where not everything fits, calls wait, and are let in by their [`Surprise`], least first, until there is no room.

use super::surprise::{BITS_OF_A_FAILURE, Surprise};
use super::{Flow, InstanceId, OrderedMap, OrderedSet};
use crate::Diagnostic;
use crate::java::limits::cannot_run;
use frontend_jvm::Source;
use rustc_hash::FxHashSet;
use ssa::{MethodRef, TypeName};
use std::collections::BTreeMap;
use std::sync::Arc;

/// In instructions that are interpreted and objects that are looked at; about two seconds. A kernel that uses the JDK's
/// streams and collections takes a thirtieth of it.
const MOST_WORK: usize = 12_000_000;
const MOST_INSTANCES: usize = 100_000;
/// Code for so many takes about ten seconds to generate.
const MOST_METHODS: usize = 2500;
/// And so many instructions, where methods are long or have many copies.
const INSTRUCTIONS_A_METHOD: usize = 45;
/// With room for so few, an analysis is never given up.
const FEW_METHODS: usize = 100;
/// [`Scope::Whole`] is given up at more of libraries' methods than this. Most are then for classes that never arrive.
const MOST_LIBRARY_METHODS: usize = 500;
/// The room for the ways in which libraries fail, once all else has been let in.
const METHODS_FOR_FAILURES: usize = 300;

const LEFT_OUT: &str = "it was left out, as an unlikely part of more code than a kernel can hold";

/// How much of a program is taken into account.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// Any subtype of a library's type may arrive, and every path is compiled. It is given up if it costs too much.
    Whole,
    /// The classes that are expected to arrive, and the least surprising calls.
    Likely,
}

impl Scope {
    /// Whether a call on a type from there tests for classes that it has no code for.
    pub fn leaves_open(self, source: Option<Source>) -> bool {
        source == Some(Source::Jdk) || self == Scope::Likely && source == Some(Source::Library)
    }
}

pub struct Budget {
    pub scope: Scope,
    pub may_hand_back: bool,
    pub work: usize,
    /// Of the code, in instructions.
    pub size: usize,
    most_work: usize,
    most_methods: usize,
    most_size: usize,
    most_of_libraries: usize,
    /// Whether it is given up when the work is done.
    can_run_out: bool,
    admitted: FxHashSet<MethodRef>,
    /// How many of those are libraries'.
    of_libraries: usize,
    /// The surprise up to which calls are let in at once.
    level: u32,
    /// The other calls, by their surprise.
    waiting: BTreeMap<u32, OrderedSet<(InstanceId, MethodRef)>>,
    omissions: OrderedMap<MethodRef, Omission>,
}

struct Omission {
    problem: Arc<Diagnostic>,
    callers: Vec<InstanceId>,
    stays_rare: bool,
}

impl Budget {
    fn new(scope: Scope, most_work: usize, most_methods: usize) -> Budget {
        let (admitted, waiting, omissions) = Default::default();
        let can_run_out = most_methods > FEW_METHODS;
        Budget {
            scope,
            may_hand_back: false,
            work: 0,
            size: 0,
            most_work,
            most_methods,
            most_size: most_methods * INSTRUCTIONS_A_METHOD,
            most_of_libraries: usize::MAX,
            can_run_out,
            admitted,
            of_libraries: 0,
            level: 0,
            waiting,
            omissions,
        }
    }

    /// A kernel gets the first of these that it does not outgrow. One that cannot hand back is whole if it can be.
    pub fn for_kernels(may_hand_back: bool) -> impl Iterator<Item = Budget> {
        let halves = std::iter::successors(Some(MOST_METHODS), |methods| Some(methods / 2));
        let likely = halves.map(|methods| Budget::new(Scope::Likely, MOST_WORK * 3 / 2, methods));
        let most_of_libraries = if may_hand_back { MOST_LIBRARY_METHODS } else { usize::MAX };
        let whole = Budget { most_of_libraries, ..Budget::new(Scope::Whole, MOST_WORK, MOST_METHODS * 4 / 3) };
        std::iter::once(whole).chain(likely).map(move |budget| Budget { may_hand_back, ..budget })
    }

    /// No code is generated for the host, so only the work counts.
    pub fn for_host() -> Budget {
        Budget::new(Scope::Likely, MOST_WORK, MOST_INSTANCES)
    }

    pub fn methods(&self) -> usize {
        self.admitted.len()
    }

    /// The classes of the methods that were left out, and would be worth their room if indices came to them.
    pub fn omissions(&self) -> impl Iterator<Item = (&Diagnostic, TypeName)> {
        let omissions = self.omissions.iter().filter(|(_, omission)| !omission.stays_rare);
        omissions.map(|(method, omission)| (&*omission.problem, method.owner))
    }
}

impl Flow<'_> {
    pub(crate) fn work(&self) -> usize {
        self.budget.work + self.facts.work
    }

    /// Whether it has been given up. On the host, what it has found by then is still a guess at what will arrive.
    pub fn is_over_budget(&self) -> bool {
        let Budget { scope, most_work, most_size, can_run_out, size, of_libraries, .. } = self.budget;
        scope == Scope::Whole && (size > most_size || of_libraries > self.budget.most_of_libraries)
            || can_run_out && (self.work() > most_work || self.instances.len() > MOST_INSTANCES)
    }

    /// Whether no call lacked room, but on the way to a failure.
    pub fn is_complete(&self) -> bool {
        let mut waiting = self.budget.waiting.range(..BITS_OF_A_FAILURE).flat_map(|(_, calls)| calls);
        !self.is_over_budget() && waiting.all(|(_, callee)| self.budget.admitted.contains(callee))
    }

    /// Whether a check whose exception would be caught is a trap instead, as it is to a JIT compiler. A single
    /// `finally` would otherwise have every check below it make an exception, and every call look for one.
    pub fn hands_back_caught_faults(&self, id: InstanceId) -> bool {
        self.budget.scope == Scope::Likely && super::host::follows(Some(self.instances[id].body.source))
    }

    /// Some work is kept for what has been let in. Some room is kept for likely calls, since what follows a call is
    /// seen only once that can return.
    fn has_room(&self, bits: u32) -> bool {
        let Budget { most_work, most_methods, most_size, level, size, .. } = self.budget;
        let quarters = if bits <= level.min(BITS_OF_A_FAILURE) / 2 { 5 } else { 4 };
        self.budget.admitted.len() * 4 < most_methods * quarters
            && size * 4 < most_size * quarters
            && self.work() * 6 < most_work * quarters
    }

    /// Refuses a call that gets no code now. Its caller is interpreted again when it may get some.
    pub(super) fn admit(
        &mut self,
        caller: InstanceId,
        callee: MethodRef,
        surprise: Surprise,
    ) -> Result<(), Arc<Diagnostic>> {
        if self.budget.admitted.contains(&callee) {
            return Ok(());
        }
        let source = self.hierarchy.source(callee.owner);
        let is_free = match self.budget.scope {
            _ if self.is_host() => source != Some(Source::Library),
            Scope::Whole => !self.is_over_budget(),
            Scope::Likely => {
                source == Some(Source::Runtime)
                    || self.instances[caller].body.source == Source::Runtime && surprise.bits <= self.budget.level
            }
        };
        let is_far_fetched = surprise.is_far_fetched() && source == Some(Source::Library);
        let is_wanted = !surprise.is_futile && !is_far_fetched;
        if is_free || is_wanted && surprise.bits <= self.budget.level && self.has_room(surprise.bits) {
            self.budget.admitted.insert(callee);
            self.budget.of_libraries += usize::from(source == Some(Source::Library));
            let refused = self.budget.omissions.swap_remove(&callee).map_or(Vec::new(), |omission| omission.callers);
            refused.into_iter().for_each(|other| self.enqueue(other));
            return Ok(());
        }
        if is_wanted {
            self.budget.waiting.entry(surprise.bits).or_default().insert((caller, callee));
        }
        let omission = self.budget.omissions.entry(callee).or_insert_with(|| Omission {
            problem: omission(callee).into(),
            callers: Vec::new(),
            stays_rare: true,
        });
        if !omission.callers.contains(&caller) {
            omission.callers.push(caller);
        }
        omission.stays_rare &= surprise.stays_rare();
        Err(omission.problem.clone())
    }

    /// Raises the level to that of the least surprising calls that wait, and tells whether there is room for them.
    pub(super) fn admit_more(&mut self) -> bool {
        let Some(&bits) = self.budget.waiting.keys().next() else { return false };
        if bits >= BITS_OF_A_FAILURE {
            let more = if self.is_host() { 0 } else { METHODS_FOR_FAILURES };
            self.budget.most_methods = self.budget.most_methods.min(self.budget.admitted.len() + more);
        }
        if bits <= self.budget.level || !self.has_room(bits) {
            return false;
        }
        self.budget.level = bits;
        for (caller, callee) in self.budget.waiting.remove(&bits).into_iter().flatten() {
            if !self.budget.admitted.contains(&callee) {
                self.enqueue(caller);
            }
        }
        true
    }
}

pub fn is_omission(problem: &Diagnostic) -> bool {
    problem.message.ends_with(LEFT_OUT)
}

fn omission(callee: MethodRef) -> Diagnostic {
    cannot_run(callee, LEFT_OUT)
        .with_help("if many indices come to it, have the kernel compiled at launch, or do that part on the host")
}
