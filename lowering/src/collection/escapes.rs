//! Finds the stores that need a barrier: those of a new object into one that another thread, or the host, may reach.

use super::privacy::PublicTypes;
use super::{allocates, outside_heap};
use crate::flow::facts::Object;
use crate::flow::{Flow, Location, OrderedSet};
use rustc_hash::FxHashSet;
use ssa::{Access, AliasClass, Block, Check, Function, Inst, Op, Place, Storage, Value};

#[derive(Clone, Default)]
pub struct Escapes {
    /// The objects that the kernel makes and may publish.
    objects: OrderedSet<Object>,
    /// The classes of the stores into those, into the host's objects, and into static fields.
    classes: FxHashSet<AliasClass>,
    pub public: PublicTypes,
}

impl Escapes {
    pub fn new(flow: &Flow) -> Escapes {
        let roots = flow.written_on_host().chain([Location::RawReferences]);
        let objects = flow.made_objects_behind(roots.collect(), |_| true);
        let mut public = PublicTypes::default();
        public.add(objects.iter().copied().chain(flow.made_objects_behind(vec![Location::Results], |_| true)));
        Escapes { objects, classes: [AliasClass::ANY].into_iter().collect(), public }
    }

    /// Whether there are some, and only the index that has made them can reach them.
    pub fn are_private(&self, objects: &[Object]) -> bool {
        let is_private = |object: &Object| {
            object.exact && !object.is_host() && !object.is_in_shared_memory() && !self.objects.contains(object)
        };
        !objects.is_empty() && objects.iter().all(is_private)
    }

    /// A static field has no holders.
    pub fn note_store(&mut self, class: AliasClass, holders: &[Object]) {
        if holders.is_empty() || holders.iter().any(|holder| holder.is_host() || self.objects.contains(holder)) {
            self.classes.insert(class);
        }
    }

    /// Whether another thread, or the host, may see what a store writes.
    pub fn may_show(&self, place: Place, access: Access) -> bool {
        match place {
            Place::Thread(_) => false,
            _ if access.space == ssa::Space::Local => false,
            Place::Raw(_) => true,
            Place::Field(_) | Place::Element(_) | Place::Bytes(_) | Place::Static(_) => self.is_shared(access),
        }
    }

    /// Whether the kernel stores to a place like this one where another thread, or the host, may see it.
    pub fn is_shared(&self, access: Access) -> bool {
        self.classes.contains(&access.alias)
    }

    /// The stores, each by its block and its place there.
    pub fn barriers(&self, function: &Function, is_body: bool) -> FxHashSet<(Block, usize)> {
        let outside = outside_heap(function, is_body);
        let mut barriers = FxHashSet::default();
        for block in function.reverse_postorder() {
            // Objects that this block has made and has let nobody see.
            let mut fresh: Vec<Value> = Vec::new();
            for (index, inst) in function.blocks[block].insts.iter().enumerate() {
                if let Op::Put(place, access) | Op::Update(place, _, access) = inst.op
                    && place.storage() == Storage::Ref
                    && access.space != ssa::Space::Local
                    && self.classes.contains(&access.alias)
                    && inst.args.last().is_some_and(|&value| !outside.contains(value))
                    && !(matches!(place, Place::Field(_) | Place::Element(_)) && fresh.contains(&inst.args[0]))
                {
                    barriers.insert((block, index));
                } else if inst.op == Op::Machine(ssa::Machine::Trade) && function.values[inst.args[0]] == ssa::Type::Ref
                {
                    barriers.insert((block, index));
                }
                fresh.retain(|object| !revealed(inst).contains(object));
                fresh.extend(inst.results.first().filter(|_| allocates(&inst.op)));
            }
        }
        barriers
    }
}

/// The arguments that an instruction may store, pass on or give another name.
fn revealed(inst: &Inst) -> &[Value] {
    match inst.op {
        Op::Put(_, access) if access.space == ssa::Space::Local => &[],
        Op::Get(place, _) | Op::Put(place, _) | Op::Update(place, ..) => &inst.args[place.address_operands()..],
        Op::ArrayLength(_) | Op::Check(Check::NotNull | Check::Store) => &[],
        _ => &inst.args,
    }
}
