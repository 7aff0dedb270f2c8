//! What fields, statics and array elements can hold, and which of the host's the kernel reads and writes.

use super::facts::{Fact, Home, Object, Origin, Root};
use super::interpret::Cursor;
use super::{Flow, InstanceId, OrderedMap, OrderedSet, Point};
use crate::java::blocks::BLOCK_FEATURES;
use crate::java::bodies::class_initializer;
use crate::java::layout::Layout;
use crate::java::runtime::RAW;
use crate::java::statics::Initializer;
use crate::java::views::{self, MEMORY};
use rustc_hash::FxHashSet;
use ssa::{FieldRef, Place, Storage, Type, TypeName};

/// A merged set of places, which holds all that the analysed code stores in any of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Location {
    /// An instance field or a static one.
    Field(FieldRef),
    /// The elements of the arrays made at one site.
    MadeElements(u32),
    /// The elements of all the host's arrays, since two origins may lead to the same one.
    HostElements,
    /// The elements of the arrays that a launch makes for itself. Only the host reads what is stored there.
    Results,
    /// All references in raw memory, through which drivers hand objects from one thread or pass to another.
    RawReferences,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Use {
    pub read: bool,
    pub written: bool,
}

#[derive(Default)]
pub struct Heap {
    stored: OrderedMap<Location, Fact>,
    readers: OrderedMap<Location, OrderedSet<InstanceId>>,
    array_sites: OrderedSet<(InstanceId, Point)>,
    /// Collections start out with one of these constants. No access gets past its bounds check, so what they hold
    /// later is neither the host's nor seen by other threads.
    empty_arrays: FxHashSet<Home>,
}

impl Flow<'_> {
    pub fn stored(&self, location: Location) -> Fact {
        self.heap.stored.get(&location).copied().unwrap_or_default()
    }

    pub(super) fn locations(&self) -> impl Iterator<Item = Location> {
        self.heap.stored.keys().copied()
    }

    pub fn is_read(&self, location: Location) -> bool {
        self.heap.readers.contains_key(&location)
    }

    pub(super) fn load(&mut self, reader: InstanceId, location: Location) -> Fact {
        self.heap.readers.entry(location).or_default().insert(reader);
        self.stored(location)
    }

    pub(super) fn store(&mut self, location: Location, fact: Fact) {
        if self.facts.widen(self.heap.stored.entry(location).or_default(), fact) {
            let readers = self.heap.readers.get(&location).cloned().unwrap_or_default();
            readers.into_iter().for_each(|reader| self.enqueue(reader));
        }
    }

    pub(super) fn make_array(&mut self, at: &Cursor, ty: TypeName, exact: bool) -> Fact {
        let site = self.heap.array_sites.insert_full((at.id, at.point)).0 as u32;
        self.facts.of([Object { ty, exact, home: Home::MadeArray(site) }])
    }

    /// One for each place in the bytecode, however many instances its method has.
    pub(super) fn shared_array(&mut self, at: &Cursor, ty: TypeName) -> Fact {
        let place = self.shared_places.insert_full((self.instances[at.id].body.method, at.point)).0 as u32;
        self.facts.of([Object { ty, exact: true, home: Home::Shared(place) }])
    }

    /// Those of a value's objects that an access of the place can be on.
    pub fn accessed(&mut self, place: Place, holder: Fact) -> Vec<Object> {
        match place {
            Place::Field(field) => {
                let holders = self.facts.filter(holder, field.owner);
                self.facts.objects(holders).to_vec()
            }
            _ => {
                let has_such_elements = |array: &&Object| {
                    array.ty == *MEMORY
                        || array.ty.element_storage() == Some(place.storage())
                            && !self.heap.empty_arrays.contains(&array.home)
                };
                self.facts.objects(holder).iter().filter(has_such_elements).copied().collect()
            }
        }
    }

    pub(super) fn read(&mut self, reader: InstanceId, place: Place, args: &[Fact]) -> Fact {
        match place {
            Place::Raw(Storage::Ref) => self.load(reader, Location::RawReferences),
            Place::Raw(_) | Place::Thread(_) => Fact::Number,
            Place::Static(field) if field == *BLOCK_FEATURES && !self.has_blocks => Fact::Int(0),
            Place::Static(field) if field.owner == *RAW => Fact::Number,
            Place::Static(field) => {
                self.initialize(field.owner);
                self.statics.entry(field).or_default().read = true;
                let initial = self.initial_static(reader, field);
                let stored = self.load(reader, Location::Field(field));
                self.facts.join(initial, stored)
            }
            Place::Field(field) => {
                let holders = self.accessed(place, args[0]);
                let initial = match holders.iter().any(|holder| holder.is_host()) {
                    true if views::is_memory(field) => self.memory_of(field, &holders),
                    true if views::is_named(field, "$isFromHost") => self.are_from_host(field, &holders),
                    true => self.read_field_of(&holders, field),
                    false if holders.is_empty() => return Fact::Nothing,
                    false => zero(field.storage()),
                };
                let stored = self.load(reader, Location::Field(field));
                self.facts.join(initial, stored)
            }
            Place::Element(_) | Place::Bytes(_) => {
                self.accessed(place, args[0]).into_iter().fold(Fact::Nothing, |all, array| {
                    let elements = self.read_elements(reader, array);
                    self.facts.join(all, elements)
                })
            }
        }
    }

    fn initial_static(&mut self, reader: InstanceId, field: FieldRef) -> Fact {
        let Some(declared) = field.reference_type() else { return Fact::Number };
        if self.is_host() {
            self.run_initializer(reader, field.owner);
        }
        let exact = self.bodies.exact_class(field);
        let origin = self.origin(Root::Static(field));
        let is_empty = !self.is_host() && self.bodies.initializer(field) == Initializer::EmptyArray;
        if is_empty {
            self.heap.empty_arrays.insert(Home::HostArray(origin));
        }
        if exact.is_some() || is_empty {
            self.lookups.insert(class_initializer(field.owner));
        }
        // Even a final one is null to a launch from within its class's initialiser.
        self.facts.host(exact.unwrap_or(declared), exact.is_some(), origin).with_null(true)
    }

    /// A part's own field tells more than the same field of any object.
    fn read_field_of(&mut self, holders: &[Object], field: FieldRef) -> Fact {
        self.host_fields.entry(field).or_default().read = true;
        holders.iter().filter(|holder| holder.is_host()).fold(Fact::Nothing, |all, holder| {
            let known = if let Home::Part(part) = holder.home { self.known_parts.get(&(part, field)) } else { None };
            let value = known.copied().unwrap_or_else(|| self.read_host_field(field));
            self.facts.join(all, value)
        })
    }

    fn read_host_field(&mut self, field: FieldRef) -> Fact {
        self.host_fields.entry(field).or_default().read = true;
        if let Some(&known) = self.known_fields.get(&field) {
            return known;
        }
        let origin = self.origin(Root::Field(field));
        field.reference_type().map_or(Fact::Number, |ty| self.facts.host(ty, false, origin).with_null(true))
    }

    fn memory_of(&mut self, field: FieldRef, views: &[Object]) -> Fact {
        self.host_fields.entry(field).or_default().read = true;
        let memory = |view: &Object| {
            let origin = if let Home::HostView(origin) = view.home { origin } else { self.origin(Root::Field(field)) };
            Object { ty: *MEMORY, exact: true, home: Home::HostArray(origin) }
        };
        let memories: Vec<_> = views.iter().filter(|view| view.is_host()).map(memory).collect();
        self.facts.of(memories).with_null(true)
    }

    /// A `CharBuffer` may wrap a text, which has no memory.
    fn are_from_host(&mut self, field: FieldRef, views: &[Object]) -> Fact {
        let text = TypeName::new("java/nio/StringCharBuffer");
        let unknown = self.read_host_field(field);
        let is_sure = |view: &Object| view.is_host() && !self.hierarchy.is_subtype(text, view.ty);
        if views.iter().all(is_sure) { Fact::Int(1) } else { unknown }
    }

    fn origin(&self, root: Root) -> Origin {
        Origin::from(if self.is_host() { Root::Untracked } else { root })
    }

    fn read_elements(&mut self, reader: InstanceId, array: Object) -> Fact {
        if let Home::HostArray(origin) = array.home {
            self.host_arrays.entry(origin).or_default().read = true;
        }
        let Some(component) = array.ty.component() else { return Fact::Number };
        let (initial, location) = match array.home {
            Home::MadeArray(site) => (Fact::NULL, Location::MadeElements(site)),
            Home::HostArray(origin) => match self.known_elements.get(&origin) {
                Some(&known) => return known,
                None => (self.facts.host(component, false, origin.elements()).with_null(true), Location::HostElements),
            },
            _ => return Fact::Nothing,
        };
        let stored = self.load(reader, location);
        let stored = self.facts.filter(stored, component);
        self.facts.join(initial, stored)
    }

    pub(super) fn write(&mut self, place: Place, args: &[Fact], value: Fact) {
        match place {
            Place::Raw(Storage::Ref) => self.store(Location::RawReferences, value),
            Place::Raw(_) | Place::Thread(_) => {}
            Place::Static(field) => {
                self.initialize(field.owner);
                self.statics.entry(field).or_default().written = true;
                self.store(Location::Field(field), value);
            }
            Place::Field(field) => {
                if self.accessed(place, args[0]).iter().any(|holder| holder.is_host()) {
                    self.host_fields.entry(field).or_default().written = true;
                }
                self.store(Location::Field(field), value);
            }
            Place::Element(storage) | Place::Bytes(storage) => {
                for array in self.accessed(place, args[0]) {
                    if let Home::HostArray(origin) = array.home {
                        self.host_arrays.entry(origin).or_default().written = true;
                    }
                    if storage == Storage::Ref {
                        self.store(self.elements_location(array).unwrap_or(Location::Results), value);
                    }
                }
            }
        }
    }

    /// None for the arrays that a launch makes for itself, which no other origin leads to.
    pub fn elements_location(&self, array: Object) -> Option<Location> {
        match array.home {
            Home::MadeArray(site) => Some(Location::MadeElements(site)),
            _ => array.may_have_other_origins().then_some(Location::HostElements),
        }
    }

    /// A copy of one of the host's objects needs all its fields, and so its class.
    pub(super) fn copy_instance(&mut self, original: Fact) -> Fact {
        let mut copies = Vec::new();
        for &object in self.facts.objects(original).iter().filter(|object| !object.ty.is_array()) {
            let classes = if object.exact { vec![object.ty] } else { self.close(object.ty).to_vec() };
            for class in classes.into_iter().filter_map(|class| self.hierarchy.class(class).ok()) {
                copies.push(Object { ty: class.name, exact: true, home: Home::Made });
                for (field, _) in Layout::of(&class).fields.into_iter().filter(|_| object.is_host()) {
                    let value = self.read_host_field(field);
                    self.store(Location::Field(field), value);
                }
            }
        }
        self.facts.of(copies)
    }

    /// The places of the host's that the kernel may store to. What it stores in the same fields of its own objects
    /// stays its own, if none of the host's is ever among them.
    pub fn written_on_host(&self) -> impl Iterator<Item = Location> {
        let fields = self.host_fields.iter().chain(&self.statics).filter(|(_, usage)| usage.written);
        fields.map(|(&field, _)| Location::Field(field)).chain([Location::HostElements])
    }

    /// The made objects that the given locations hold, or lead to through the locations that pass the test.
    pub fn made_objects_behind(&self, roots: Vec<Location>, passes: impl Fn(Location) -> bool) -> OrderedSet<Object> {
        let (mut pending, mut seen, mut found) = (roots, FxHashSet::default(), OrderedSet::default());
        while let Some(location) = pending.pop() {
            if !passes(location) || !seen.insert(location) {
                continue;
            }
            for &object in self.facts.objects(self.stored(location)).iter() {
                if object.is_host() || !found.insert(object) {
                    continue;
                }
                match (object.home, self.hierarchy.class(object.ty)) {
                    (Home::MadeArray(site), _) => pending.push(Location::MadeElements(site)),
                    (_, Ok(class)) => pending.extend(Layout::of(&class).fields.iter().map(|f| Location::Field(f.0))),
                    (_, Err(_)) => {}
                }
            }
        }
        found
    }
}

fn zero(storage: Storage) -> Fact {
    match storage.value_type() {
        Type::I32 => Fact::Int(0),
        Type::Ref => Fact::NULL,
        _ => Fact::Number,
    }
}
