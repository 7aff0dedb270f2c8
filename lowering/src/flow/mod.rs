//! Which code a kernel can reach, and which objects can flow where: an abstract interpretation of the whole program.
//!
//! Each function is interpreted over [`Fact`]s, and again whenever one that it read has grown, until none does. A block
//! is live only if a branch can take it there, so a type test that cannot succeed keeps all behind it out of the
//! kernel. Fields are merged over all objects. Small methods get an [`Instance`] for each call site.

mod budget;
mod calls;
pub mod catches;
mod copies;
mod early_statics;
pub mod facts;
mod heap;
pub mod host;
pub mod identity;
mod interpret;
mod lazy_objects;
mod odds;
mod recursion;
pub mod sharing;
mod shortcuts;
mod surprise;

pub use budget::{Budget, Scope, is_omission};
pub use calls::{CallSite, Callee, Target};
pub use heap::{Location, Use};

use crate::arrivals::Arrivals;
use crate::java::bodies::{Bodies, Body};
use crate::java::hierarchy::Hierarchy;
use catches::Catches;
use cranelift_entity::{EntitySet, PrimaryMap, SecondaryMap, entity_impl};
use facts::{Fact, Facts, Origin};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};
use ssa::{Block, FieldRef, MethodRef, TypeName, Value};
use std::collections::VecDeque;
use std::sync::Arc;

pub type OrderedMap<K, V> = IndexMap<K, V, FxBuildHasher>;
pub type OrderedSet<T> = IndexSet<T, FxBuildHasher>;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct InstanceId(u32);
entity_impl!(InstanceId, "i");

/// An instruction, by its block and its place there.
pub type Point = (Block, usize);

/// One copy of a method, with what is known of its values.
pub struct Instance {
    pub body: Arc<Body>,
    pub facts: SecondaryMap<Value, Fact>,
    pub live: EntitySet<Block>,
    /// How many of a live block's instructions can complete.
    pub completing: SecondaryMap<Block, usize>,
    /// Calls, and checks that call for an exception to throw.
    pub sites: OrderedMap<Point, CallSite>,
    pub returns: bool,
    pub result: Fact,
    /// The exceptions that it passes to its callers; nothing if no handler is above it.
    pub thrown: Fact,
    /// What the handlers of its callers catch.
    pub catches: Catches,
    /// Every cycle of calls has such an instance, which tests the stack.
    pub is_recursive: bool,
    /// What makes its `StackOverflowError`, if that can be caught.
    pub overflow: Option<InstanceId>,
    /// The caller that it is private to.
    context: Option<InstanceId>,
    callers: Vec<InstanceId>,
    /// The least of its calls'.
    surprise: surprise::Surprise,
    is_queued: bool,
    is_running: bool,
}

impl Instance {
    pub fn unwinds(&self) -> bool {
        self.thrown != Fact::Nothing
    }

    pub fn callees(&self) -> impl Iterator<Item = InstanceId> {
        self.sites.values().flat_map(|site| &site.targets).filter_map(Target::instance).chain(self.overflow)
    }
}

/// The side of the bridge whose code is interpreted.
#[derive(Clone, Copy)]
pub enum Side<'a> {
    Device {
        arrivals: &'a Arrivals,
        extra_types: &'a [TypeName],
        checks_bounds: bool,
    },
    /// Only the JDK's and the libraries' code, to learn which of their classes the program gets hold of: see [`host`].
    Host {
        program_classes: &'a [TypeName],
    },
}

pub struct Flow<'a> {
    pub bodies: &'a Bodies<'a>,
    pub hierarchy: &'a Hierarchy<'a>,
    side: Side<'a>,
    pub budget: Budget,
    pub facts: Facts<'a>,
    pub instances: PrimaryMap<InstanceId, Instance>,
    /// What the launch's arguments are, by the numbers of their roles.
    pub arguments: Vec<Fact>,
    /// For each argument that is a further function, its place and the classes that it may have.
    pub companions: Vec<(kernel_image::Role, Vec<TypeName>)>,
    /// The elements of arrays whose contents are known better than their type says.
    pub known_elements: FxHashMap<Origin, Fact>,
    /// Likewise for fields.
    pub known_fields: FxHashMap<FieldRef, Fact>,

    /// Likewise for the fields of single parts of a pipeline's kernel.
    pub known_parts: FxHashMap<(u32, FieldRef), Fact>,
    /// Whether the kernel is one of `launch`.
    pub has_blocks: bool,
    pub goes_past_refusals: bool,
    pub shared_places: OrderedSet<(MethodRef, Point)>,

    pub host_fields: OrderedMap<FieldRef, Use>,
    pub statics: OrderedMap<FieldRef, Use>,
    pub host_arrays: OrderedMap<Origin, Use>,
    /// Types whose subtypes the code takes to be just these.
    pub closed_types: OrderedMap<TypeName, Arc<[TypeName]>>,
    pub initialized: OrderedSet<TypeName>,
    /// The methods that were looked up, each with the class where the search began as its owner.
    pub lookups: OrderedSet<MethodRef>,

    heap: heap::Heap,
    selections: calls::Selections,
    copies: copies::Copies,
    odds: FxHashMap<MethodRef, SecondaryMap<Block, odds::Odds>>,
    queue: VecDeque<InstanceId>,
    nesting: usize,
}

impl<'a> Flow<'a> {
    pub fn new(bodies: &'a Bodies<'a>, side: Side<'a>, budget: Budget) -> Flow<'a> {
        Flow {
            bodies,
            hierarchy: &bodies.hierarchy,
            side,
            facts: Facts::new(&bodies.hierarchy, budget.scope),
            budget,
            instances: PrimaryMap::new(),
            arguments: Vec::new(),
            companions: Vec::new(),
            known_elements: FxHashMap::default(),
            known_fields: FxHashMap::default(),
            known_parts: FxHashMap::default(),
            has_blocks: false,
            goes_past_refusals: false,
            shared_places: OrderedSet::default(),
            host_fields: OrderedMap::default(),
            statics: OrderedMap::default(),
            host_arrays: OrderedMap::default(),
            closed_types: OrderedMap::default(),
            initialized: OrderedSet::default(),
            lookups: OrderedSet::default(),
            heap: heap::Heap::default(),
            selections: calls::Selections::default(),
            copies: copies::Copies::default(),
            odds: FxHashMap::default(),
            queue: VecDeque::new(),
            nesting: 0,
        }
    }

    /// Interprets a function of numbers and all that it reaches.
    pub fn run(&mut self, root: Arc<Body>) -> InstanceId {
        let id = self.add_instance(root.clone(), None);
        for &param in root.function.params() {
            self.instances[id].facts[param] = Fact::Number;
        }
        self.enqueue(id);
        loop {
            while let Some(next) = self.queue.pop_front() {
                if self.is_over_budget() {
                    return id;
                }
                if self.instances[next].is_queued {
                    self.interpret(next);
                }
            }
            if !self.admit_more() && (self.is_host() || !self.mark_recursion(id)) {
                return id;
            }
        }
    }

    /// The instances that calls lead to in the end. The others are copies that were given up.
    pub fn reachable(&self, root: InstanceId) -> OrderedSet<InstanceId> {
        let mut found = OrderedSet::from_iter([root]);
        let mut next = 0;
        while let Some(&id) = found.get_index(next) {
            found.extend(self.instances[id].callees());
            next += 1;
        }
        found
    }

    fn is_host(&self) -> bool {
        matches!(self.side, Side::Host { .. })
    }

    fn add_instance(&mut self, body: Arc<Body>, context: Option<InstanceId>) -> InstanceId {
        self.budget.size += body.size;
        let mut live = EntitySet::new();
        live.insert(body.function.entry());
        self.instances.push(Instance {
            body,
            facts: SecondaryMap::new(),
            live,
            completing: SecondaryMap::new(),
            sites: OrderedMap::default(),
            returns: false,
            result: Fact::Nothing,
            thrown: Fact::Nothing,
            catches: Catches::NOTHING,
            is_recursive: false,
            overflow: None,
            context,
            callers: Vec::new(),
            surprise: Default::default(),
            is_queued: false,
            is_running: false,
        })
    }

    fn enqueue(&mut self, id: InstanceId) {
        if !std::mem::replace(&mut self.instances[id].is_queued, true) {
            self.queue.push_back(id);
        }
    }

    /// Widens what is known of a value, and tells whether that changed it.
    fn widen(&mut self, id: InstanceId, value: Value, fact: Fact) -> bool {
        let known = &mut self.instances[id].facts[value];
        self.facts.widen(known, fact)
    }
}
