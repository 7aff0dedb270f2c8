//! What is known of each access to memory: its alias class, whether the place is constant, and its ordering.

use super::function::Context;
use crate::collection::Escapes;
use crate::flow::facts::{Fact, Home, Object};
use crate::flow::{Flow, InstanceId, Location, OrderedSet};
use crate::java::runtime::RAW;
use crate::java::views::{self, MEMORY};
use rustc_hash::FxHashSet;
use ssa::{Access, AliasClass, FieldRef, Inst, Op, Order, Place, Space, Storage};

pub const HEADER_ALIAS: AliasClass = AliasClass(1);
pub const LAUNCH_ALIAS: AliasClass = AliasClass(2);
pub const HEAP_FRAMES_ALIAS: AliasClass = AliasClass(3);
const FIRST_FREE_ALIAS: u32 = 4;
/// A view's memory may be that of an array of any of these.
const NUMBERS: [Storage; 7] =
    [Storage::I8, Storage::I16, Storage::U16, Storage::I32, Storage::I64, Storage::F32, Storage::F64];

/// Memory that is accessed as one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Region {
    Field(FieldRef),
    Elements(Storage, Home),
    /// The elements of all the host's arrays, which may be the same ones.
    HostElements(Storage),
}

pub struct Accesses {
    separate_arrays: bool,
    pub gains_by_separate_arrays: bool,
    regions: OrderedSet<Region>,
    /// A union-find forest over the regions: those that one access may touch are in one tree.
    parents: Vec<usize>,
    written: FxHashSet<Region>,
    /// Objects that other threads than their maker may see.
    shared: OrderedSet<Object>,
    /// Places through which a new object may pass from one thread to another.
    publishing: FxHashSet<Location>,
    pub escapes: Escapes,
}

impl Accesses {
    /// What a task refers to, other tasks may see too. A reduction's partial result has one owner at a time.
    pub fn new(flow: &mut Flow, separate_arrays: bool, has_tasks: bool) -> Accesses {
        let roots = flow.written_on_host().chain(has_tasks.then_some(Location::RawReferences));
        let shared = flow.made_objects_behind(roots.collect(), |location| flow.is_read(location));
        let (regions, parents, written, publishing) = Default::default();
        let mut accesses = Accesses {
            separate_arrays,
            gains_by_separate_arrays: false,
            regions,
            parents,
            written,
            shared,
            publishing,
            escapes: Escapes::new(flow),
        };
        let mut host_arrays = FxHashSet::default();
        for id in flow.instances.keys() {
            let instance = &flow.instances[id];
            let body = instance.body.clone();
            let live = body.order.iter().map(|&block| &body.function.blocks[block].insts[..instance.completing[block]]);
            for inst in live.flatten().collect::<Vec<_>>() {
                let (Op::Get(place, _) | Op::Put(place, _) | Op::Update(place, ..)) = inst.op else { continue };
                let holders = holders(flow, id, inst, place);
                accesses.note(flow, id, inst, place, &holders);
                if let Place::Element(storage) = place {
                    host_arrays.extend(
                        holders.iter().filter(|a| a.may_have_other_origins()).map(|array| (storage, array.home)),
                    );
                }
            }
        }
        let has_views = flow.host_fields.keys().any(|&field| views::is_memory(field));
        accesses.gains_by_separate_arrays = has_views
            || host_arrays.iter().any(|&(storage, home)| {
                accesses.written.contains(&Region::HostElements(storage))
                    && host_arrays.iter().any(|&other| other.0 == storage && other.1 != home)
            });
        accesses
    }

    fn note(&mut self, flow: &Flow, id: InstanceId, inst: &Inst, place: Place, holders: &[Object]) {
        let regions = self.regions_of(place, holders);
        for pair in regions.windows(2) {
            let (a, b) = (self.tree(pair[0]), self.tree(pair[1]));
            self.parents[a] = b;
        }
        if let Op::Get(..) = inst.op {
            return;
        }
        self.written.extend(regions);
        if self.publishes(flow, id, inst, place, holders) {
            self.publishing.extend(locations(flow, place, holders));
        }
    }

    /// Whether a store may hand a new object to another thread, which must then see it whole.
    fn publishes(&self, flow: &Flow, id: InstanceId, store: &Inst, place: Place, holders: &[Object]) -> bool {
        let instance = &flow.instances[id];
        let value = store.args.last().map_or(Fact::Nothing, |&value| instance.facts[value]);
        let is_initialising = matches!(place, Place::Field(field)
            if flow.hierarchy.resolve_field(field).is_ok_and(|field| field.flags.is_final())
                || instance.body.method.name == "<init>" && store.args[0] == instance.body.function.params()[0]);
        !is_initialising
            && flow.facts.objects(value).iter().any(|object| !object.is_host())
            && self.may_be_shared(place, holders)
            && locations(flow, place, holders).into_iter().any(|location| flow.is_read(location))
    }

    fn may_be_shared(&self, place: Place, holders: &[Object]) -> bool {
        matches!(place, Place::Static(_))
            || holders
                .iter()
                .any(|holder| holder.is_host() || holder.is_in_shared_memory() || self.shared.contains(holder))
    }

    fn regions_of(&self, place: Place, holders: &[Object]) -> Vec<Region> {
        let of_array = |storage, array: &Object| match array.may_have_other_origins() && !self.separate_arrays {
            true => Region::HostElements(storage),
            false => Region::Elements(storage, array.home),
        };
        match place {
            Place::Field(field) | Place::Static(field) => vec![Region::Field(field)],
            Place::Element(storage) | Place::Bytes(storage) => {
                let storages = |array: &Object| if array.ty == *MEMORY { NUMBERS.to_vec() } else { vec![storage] };
                holders
                    .iter()
                    .flat_map(|array| storages(array).into_iter().map(move |each| of_array(each, array)))
                    .collect()
            }
            Place::Raw(_) | Place::Thread(_) => Vec::new(),
        }
    }

    fn tree(&mut self, region: Region) -> usize {
        let mut index = self.regions.insert_full(region).0;
        self.parents.extend(self.parents.len()..self.regions.len());
        while self.parents[index] != index {
            self.parents[index] = self.parents[self.parents[index]];
            index = self.parents[index];
        }
        index
    }

    pub fn of(&mut self, flow: &mut Flow, at: Context, inst: &Inst, place: Place, declared: Access) -> Access {
        let holders = holders(flow, at.id, inst, place);
        let regions = self.regions_of(place, &holders);
        let Some(&region) = regions.first() else {
            let base = inst.args.first().map_or(Fact::Nothing, |&base| flow.instances[at.id].facts[base]);
            let is_elsewhere = space_of(&flow.facts.objects(base)) != Space::Global;
            return Access { space: if is_elsewhere { Space::Generic } else { declared.space }, ..declared };
        };
        let is_read = matches!(inst.op, Op::Get(..));
        let is_unwritten = match place {
            Place::Static(field) => field.owner == *RAW || !flow.statics[&field].written,
            Place::Field(field) => flow.host_fields.get(&field).is_some_and(|usage| !usage.written),
            _ => !regions.iter().any(|region| self.written.contains(region)),
        };
        let constant = is_read && is_unwritten && holders.iter().all(|holder| holder.is_host());
        let is_handover = match is_read {
            true => {
                self.may_be_shared(place, &holders)
                    && locations(flow, place, &holders).iter().any(|location| self.publishing.contains(location))
            }
            false => self.publishes(flow, at.id, inst, place, &holders),
        };
        // What no other thread can see, or none writes, needs no ordering. An update stays atomic all the same.
        let order = match declared.order {
            _ if constant => Order::Plain,
            _ if !self.may_be_shared(place, &holders) && !matches!(inst.op, Op::Update(..)) => Order::Plain,
            Order::Plain if is_handover => Order::AcquireRelease,
            order => order,
        };
        let alias = AliasClass(FIRST_FREE_ALIAS + self.tree(region) as u32);
        if !is_read {
            self.escapes.note_store(alias, &holders);
        }
        Access { alias, constant, space: space_of(&holders), order, run_bytes: 0 }
    }

    pub fn of_length(&self, flow: &Flow, array: Fact) -> Access {
        let constant = flow.facts.objects(array).iter().all(|array| array.is_host());
        Access {
            alias: HEADER_ALIAS,
            constant,
            space: space_of(&flow.facts.objects(array)),
            order: Order::Plain,
            run_bytes: 0,
        }
    }
}

fn space_of(objects: &[Object]) -> Space {
    match objects.iter().filter(|object| object.is_in_shared_memory()).count() {
        0 => Space::Global,
        count if count == objects.len() => Space::Shared,
        _ => Space::Generic,
    }
}

fn holders(flow: &mut Flow, id: InstanceId, inst: &Inst, place: Place) -> Vec<Object> {
    match place {
        Place::Field(_) | Place::Element(_) | Place::Bytes(_) => {
            flow.accessed(place, flow.instances[id].facts[inst.args[0]])
        }
        _ => Vec::new(),
    }
}

fn locations(flow: &Flow, place: Place, holders: &[Object]) -> Vec<Location> {
    match place {
        Place::Field(field) | Place::Static(field) => vec![Location::Field(field)],
        Place::Element(Storage::Ref) => holders.iter().filter_map(|&array| flow.elements_location(array)).collect(),
        _ => Vec::new(),
    }
}
