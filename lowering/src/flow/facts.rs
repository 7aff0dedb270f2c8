//! What the analysis can know of a value: a constant, or a set of abstract objects.

use super::OrderedMap;
use super::Scope;
use crate::java::hierarchy::Hierarchy;
use rustc_hash::FxHashMap;
use ssa::{FieldRef, TypeName};
use std::rc::Rc;

/// Arrays nested deeper than this below a field share one origin.
const MAX_ORIGIN_DEPTH: u8 = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Fact {
    /// No value gets here.
    #[default]
    Nothing,
    Int(i32),
    Number,
    /// Never both empty and not null.
    Refs {
        objects: Set,
        null: bool,
    },
}

impl Fact {
    pub const NULL: Fact = Fact::Refs { objects: Set::EMPTY, null: true };

    fn refs(objects: Set, null: bool) -> Fact {
        if objects == Set::EMPTY && !null { Fact::Nothing } else { Fact::Refs { objects, null } }
    }

    pub fn may_be_null(self) -> bool {
        matches!(self, Fact::Refs { null: true, .. })
    }

    pub fn with_null(self, null: bool) -> Fact {
        Fact::refs(self.set(), null)
    }

    pub fn set(self) -> Set {
        match self {
            Fact::Refs { objects, .. } => objects,
            _ => Set::EMPTY,
        }
    }
}

/// An interned set of objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Set(u32);

impl Set {
    pub const EMPTY: Set = Set(0);
}

/// All the objects of one home whose class is `ty` or, unless `exact`, a subtype of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Object {
    pub ty: TypeName,
    pub exact: bool,
    pub home: Home,
}

impl Object {
    pub fn is_host(self) -> bool {
        matches!(self.home, Home::Host | Home::Part(_) | Home::HostInField(_) | Home::HostArray(_) | Home::HostView(_))
    }

    /// The field in which, or in whose arrays, the kernel found it, if that is known.
    pub fn found_in(self) -> Option<FieldRef> {
        match self.home {
            Home::HostInField(field) => Some(field),
            Home::HostArray(origin) | Home::HostView(origin) => origin.field(),
            _ => None,
        }
    }

    pub fn is_in_shared_memory(self) -> bool {
        matches!(self.home, Home::Shared(_))
    }

    /// Whether it is one of the host's arrays, and not one that the launch made for its own arguments.
    pub fn may_have_other_origins(self) -> bool {
        matches!(self.home, Home::HostArray(origin) if !matches!(origin, Origin { root: Root::Argument(_), depth: 0 }))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Home {
    /// An instance made by the code under analysis.
    Made,
    /// An array made at the numbered site.
    MadeArray(u32),
    /// The array in a block's shared memory for the numbered place in the bytecode.
    Shared(u32),
    /// An instance that existed before the launch.
    Host,
    /// Such an instance that is the numbered part of a pipeline's kernel.
    Part(u32),
    /// Such an instance in a field of the JDK or a library, or in a lambda's capture, which tells more of its class than its type does.
    HostInField(FieldRef),
    /// What existed before the launch and may be an array, with the way that the kernel came by it.
    HostArray(Origin),
    /// A buffer or a segment that existed before the launch. Its memory is an array with that origin.
    HostView(Origin),
}

/// Where the kernel finds one of the host's arrays: in a root, or `depth` levels of arrays below it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Origin {
    pub root: Root,
    pub depth: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Root {
    Argument(u8),
    Field(FieldRef),
    Static(FieldRef),
    /// Needs no use of its own: the class table, and everything on the host's side.
    Untracked,
}

impl From<Root> for Origin {
    fn from(root: Root) -> Origin {
        Origin { root, depth: 0 }
    }
}

impl Origin {
    fn field(self) -> Option<FieldRef> {
        match self.root {
            Root::Field(field) | Root::Static(field) => Some(field),
            _ => None,
        }
    }

    pub fn elements(self) -> Origin {
        let depth = if self.root == Root::Untracked { 0 } else { MAX_ORIGIN_DEPTH.min(self.depth + 1) };
        Origin { depth, ..self }
    }
}

/// Interns objects and sets, and remembers the operations on them.
pub struct Facts<'a> {
    hierarchy: &'a Hierarchy<'a>,
    scope: Scope,
    /// How many objects it has looked at.
    pub work: usize,
    /// The surprise of the code that is being interpreted, in bits.
    pub now: u32,
    /// Each with that of the code that first came by it.
    objects: OrderedMap<Object, u32>,
    /// Keyed by sorted object numbers.
    sets: OrderedMap<Rc<[u32]>, Rc<[Object]>>,
    unions: FxHashMap<(Set, Set), Set>,
    filters: FxHashMap<(Set, TypeName), (Set, bool)>,
}

impl<'a> Facts<'a> {
    pub fn new(hierarchy: &'a Hierarchy<'a>, scope: Scope) -> Facts<'a> {
        let (objects, sets, unions, filters) = Default::default();
        let mut facts = Facts { hierarchy, scope, work: 0, now: 0, objects, sets, unions, filters };
        facts.intern(Vec::new());
        facts
    }

    pub fn objects(&self, fact: Fact) -> Rc<[Object]> {
        self.sets[fact.set().0 as usize].clone()
    }

    pub fn surprise(&self, object: Object) -> u32 {
        self.objects[&object]
    }

    pub fn all_objects(&self) -> impl Iterator<Item = Object> {
        self.objects.keys().copied()
    }

    /// One of these objects, never null.
    pub fn of(&mut self, objects: impl IntoIterator<Item = Object>) -> Fact {
        let numbers = objects
            .into_iter()
            .map(|object| {
                let entry = self.objects.entry(object);
                let number = entry.index() as u32;
                entry.or_insert(self.now);
                number
            })
            .collect();
        Fact::refs(self.intern(numbers), false)
    }

    pub fn host_object(&self, ty: TypeName, exact: bool, origin: Origin) -> Object {
        let is_array = if exact { ty.is_array() } else { self.hierarchy.may_be_array(ty) };
        let exact = exact || self.hierarchy.is_leaf(ty);
        let is_followed = |ty| super::host::follows(self.hierarchy.source(ty));
        let is_open = |ty| self.scope.leaves_open(self.hierarchy.source(ty));
        let home = match origin.field() {
            _ if is_array => Home::HostArray(origin),
            _ if origin.root != Root::Untracked && self.hierarchy.is_view(ty) => Home::HostView(origin),
            Some(field) if !exact && is_followed(field.owner) && is_open(ty) => Home::HostInField(field),
            Some(field) if !exact && self.hierarchy.captured_classes(field).is_some() => Home::HostInField(field),
            _ => Home::Host,
        };
        Object { ty, exact, home }
    }

    /// One of the host's objects of a declared type, never null.
    pub fn host(&mut self, ty: TypeName, exact: bool, origin: impl Into<Origin>) -> Fact {
        let object = self.host_object(ty, exact, origin.into());
        self.of([object])
    }

    fn intern(&mut self, mut numbers: Vec<u32>) -> Set {
        self.work += numbers.len();
        numbers.sort_unstable();
        numbers.dedup();
        let index = self.sets.get_index_of(&numbers[..]).unwrap_or_else(|| {
            let objects = numbers
                .iter()
                .map(|&number| *self.objects.get_index(number as usize).expect("a set holds interned objects").0)
                .collect();
            self.sets.insert_full(numbers.into(), objects).0
        });
        Set(index as u32)
    }

    fn numbers(&self, set: Set) -> &[u32] {
        self.sets.get_index(set.0 as usize).map_or(&[], |(numbers, _)| numbers)
    }

    pub fn join(&mut self, a: Fact, b: Fact) -> Fact {
        match (a, b) {
            _ if a == b => a,
            (Fact::Nothing, other) | (other, Fact::Nothing) => other,
            (Fact::Refs { objects: x, null: m }, Fact::Refs { objects: y, null: n }) => {
                Fact::Refs { objects: self.union(x.min(y), x.max(y)), null: m || n }
            }
            _ => Fact::Number,
        }
    }

    /// Joins `fact` into `known`, and tells whether that changed it.
    pub fn widen(&mut self, known: &mut Fact, fact: Fact) -> bool {
        let joined = self.join(*known, fact);
        std::mem::replace(known, joined) != joined
    }

    fn union(&mut self, a: Set, b: Set) -> Set {
        if a == b || a == Set::EMPTY {
            return b;
        }
        if let Some(&union) = self.unions.get(&(a, b)) {
            return union;
        }
        let union = self.intern([self.numbers(a), self.numbers(b)].concat());
        self.unions.insert((a, b), union);
        union
    }

    /// What is left of a value after a cast.
    pub fn filter(&mut self, fact: Fact, ty: TypeName) -> Fact {
        Fact::refs(self.test(fact, ty).0, fact.may_be_null())
    }

    /// Whether a cast cannot fail.
    pub fn always_is(&mut self, fact: Fact, ty: TypeName) -> bool {
        self.test(fact, ty).1
    }

    fn test(&mut self, fact: Fact, ty: TypeName) -> (Set, bool) {
        if let Some(&known) = self.filters.get(&(fact.set(), ty)) {
            return known;
        }
        let objects = self.objects(fact);
        self.work += objects.len();
        let all = objects.iter().all(|object| self.hierarchy.is_subtype(object.ty, ty));
        let passing: Vec<_> = objects.iter().filter_map(|&object| self.narrow(object, ty)).collect();
        let result = (self.of(passing).set(), all);
        self.filters.insert((fact.set(), ty), result);
        result
    }

    fn narrow(&self, object: Object, ty: TypeName) -> Option<Object> {
        if self.hierarchy.is_subtype(object.ty, ty) {
            return Some(object);
        }
        if object.exact || !self.hierarchy.may_overlap(object.ty, ty) {
            return None;
        }
        let origin = match object.home {
            Home::Made | Home::MadeArray(_) | Home::Shared(_) => return Some(Object { ty, ..object }),
            Home::HostView(_) => return (!ty.is_array()).then_some(Object { ty, ..object }),
            Home::HostArray(origin) => return Some(self.host_object(ty, false, origin)),
            Home::HostInField(field) => Root::Field(field),
            Home::Host | Home::Part(_) => Root::Untracked,
        };
        let narrowed = self.host_object(ty, false, origin.into());
        // An instance stays one, whatever interface it is cast to.
        let home = if let Home::HostArray(_) | Home::HostView(_) = narrowed.home { object.home } else { narrowed.home };
        (!ty.is_array()).then_some(Object { home, ..narrowed })
    }
}
