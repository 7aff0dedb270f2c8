//! Finds the host's objects whose identity a kernel can observe.
//!
//! An object that is not among them, and is not written, may lie on the device twice, and without its identity hash.
//! Only three kinds of instruction can tell: a comparison of references, a compare-and-exchange of them, and a raw use
//! of an object's header or address, of which hashes and monitors are made.

use super::facts::{Fact, Object};
use super::{Flow, Instance, InstanceId, OrderedSet, shortcuts};
use crate::java::runtime::STRING;
use ssa::{AtomicOp, BlockData, Inst, MethodRef, Op, Place, TypeName};

/// They compare their arrays only to learn whether the one that they write is the one that they read, and their raw
/// accesses are to elements.
const COPIERS: [&str; 2] = ["dev/sassafras/device/jdk/ArrayCopies", "dev/sassafras/device/jdk/WordCopies"];

/// The JDK's final classes whose `equals` reads nothing but values.
const VALUE_CLASSES: [&str; 9] = [
    "java/lang/String",
    "java/lang/Boolean",
    "java/lang/Byte",
    "java/lang/Character",
    "java/lang/Short",
    "java/lang/Integer",
    "java/lang/Long",
    "java/lang/Float",
    "java/lang/Double",
];

/// The objects of a class or, unless it is `exact`, of any subtype.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Observed {
    pub ty: TypeName,
    pub exact: bool,
}

impl From<Object> for Observed {
    fn from(object: Object) -> Observed {
        Observed { ty: object.ty, exact: object.exact }
    }
}

impl Flow<'_> {
    /// None of them covers another.
    pub fn observed_identities(&self, root: InstanceId) -> Vec<Observed> {
        let mut found = OrderedSet::default();
        for instance in self.reachable(root).into_iter().map(|id| &self.instances[id]) {
            let body = &instance.body;
            let live = body.order.iter().filter(|&&block| instance.live.contains(block));
            for block in live.filter(|_| !is_blind(body.method)).map(|&block| &body.function.blocks[block]) {
                found.extend(block.insts.iter().flat_map(|inst| self.observed_by(instance, block, inst)));
            }
        }
        let is_covered = |one: &Observed| found.iter().any(|other| other != one && self.covers(*other, *one));
        found.iter().copied().filter(|one| !is_covered(one)).collect()
    }

    fn observed_by(&self, instance: &Instance, block: &BlockData, inst: &Inst) -> Vec<Observed> {
        let fact = |value| instance.facts[value];
        match (&inst.op, &inst.args[..]) {
            (Op::Compare(_), &[left, right]) => {
                let shared = self.in_both(fact(left), fact(right));
                if !shared.is_empty()
                    && let Some(receiver) = shortcuts::receiver_of_equals(&instance.body.function, block, inst)
                {
                    let other = if receiver == left { right } else { left };
                    let receivers = self.host_objects(fact(receiver)).into_iter();
                    return self.meet(receivers.filter(|&one| !self.equals_its_copies(one)), fact(other));
                }
                shared
            }
            (Op::Update(_, AtomicOp::CompareExchange, _), &[.., expected, _])
                if let shared = self.in_both(fact(expected), fact(inst.results[0]))
                    && !shared.is_empty() =>
            {
                shared
            }
            (
                Op::Bitcast | Op::Get(Place::Raw(_), _) | Op::Put(Place::Raw(_), _) | Op::Update(Place::Raw(_), ..),
                &[base, ..],
            ) => self.host_objects(fact(base)),
            _ => Vec::new(),
        }
    }

    /// Whether `equals` gives true for two copies of such an object, and does nothing else. A record's generated one
    /// passes its components to `Objects.equals`, whose comparison is judged in turn.
    fn equals_its_copies(&self, objects: Observed) -> bool {
        objects.exact
            && (VALUE_CLASSES.contains(&objects.ty.as_str()) || self.hierarchy.path.has_generated_equals(objects.ty))
    }

    fn host_objects(&self, fact: Fact) -> Vec<Observed> {
        self.facts.objects(fact).iter().copied().filter(|object| object.is_host()).map(Observed::from).collect()
    }

    fn in_both(&self, one: Fact, other: Fact) -> Vec<Observed> {
        self.meet(self.host_objects(one).into_iter(), other)
    }

    /// Those of the host's objects that may be among `objects`, and that `value` may be.
    fn meet(&self, objects: impl Iterator<Item = Observed>, value: Fact) -> Vec<Observed> {
        let others = self.host_objects(value);
        let narrower = |one: Observed, other: Observed| match () {
            _ if self.covers(one, other) => Some(other),
            _ if self.covers(other, one) => Some(one),
            _ => (!one.exact && !other.exact && self.hierarchy.may_overlap(one.ty, other.ty)).then_some(one),
        };
        objects.flat_map(|one| others.iter().filter_map(move |&other| narrower(one, other))).collect()
    }

    fn covers(&self, wide: Observed, narrow: Observed) -> bool {
        wide == narrow || !wide.exact && self.hierarchy.is_subtype(narrow.ty, wide.ty)
    }
}

/// Whether the method does the same for copies of unwritten objects, although it compares or addresses them.
fn is_blind(method: MethodRef) -> bool {
    COPIERS.contains(&method.owner.as_str())
        || method.owner == *STRING && ["equals", "equalsIgnoreCase"].contains(&method.name.as_str())
}
