//! The tables of a kernel's image that tell the host what the code needs: types, slots, fields and array uses.

use crate::discovery::KernelSpec;
use crate::flow::facts::{Origin, Root};
use crate::flow::identity::Observed;
use crate::flow::sharing::Sharing;
use crate::flow::{Flow, InstanceId, OrderedMap, OrderedSet, Use};
use crate::java::hierarchy::Hierarchy;
use crate::java::layout::Layout;
use crate::java::offsets;
use crate::java::{initialization, runtime};
use crate::{Diagnostic, blocks, provenance};
use kernel_image::{
    ArrayUse, ClosedType, Companion, FieldUse, Footprint, InstanceSize, Kernel, ObservedType, Omission, Parameter,
    Role, Slot, Type, TypeIndex, Variant,
};
use ssa::{Check, FieldRef, Literal, Module, Op, TypeName};
use std::cell::RefCell;

#[derive(Clone, PartialEq, Eq, Hash)]
enum SlotKey {
    Literal(Literal),
    Static(FieldRef),
    TypeId(TypeName),
    SharedArray(u32),
}

pub struct Manifest<'a> {
    pub hierarchy: &'a Hierarchy<'a>,
    /// The optimiser asks for numbers through a shared reference.
    types: RefCell<OrderedSet<TypeName>>,
    tested_types: OrderedSet<TypeName>,
    instance_sizes: OrderedMap<TypeName, u32>,
    slots: OrderedSet<SlotKey>,
    fields: OrderedMap<FieldRef, Use>,
    messages: OrderedSet<String>,
    /// The `abi::BLOCK_` bits.
    pub block_features: u32,
    pub footprint: Footprint,
}

impl optimizer::Types for Manifest<'_> {
    fn is_subtype(&self, sub: TypeName, sup: TypeName) -> bool {
        self.hierarchy.is_subtype(sub, sup)
    }

    fn type_number(&self, class: TypeName) -> i32 {
        self.type_index(class) as i32 + 1
    }

    fn first_element(&self) -> u32 {
        kernel_image::abi::ARRAY_DATA
    }
}

impl<'a> Manifest<'a> {
    pub fn new(flow: &Flow<'a>) -> Manifest<'a> {
        let (types, tested_types, instance_sizes, slots, messages) = Default::default();
        let (hierarchy, fields) = (flow.hierarchy, flow.host_fields.clone());
        Manifest {
            hierarchy,
            types,
            tested_types,
            instance_sizes,
            slots,
            fields,
            messages,
            block_features: blocks::features(flow),
            footprint: Footprint::default(),
        }
    }

    pub fn type_index(&self, ty: TypeName) -> TypeIndex {
        self.types.borrow_mut().insert_full(ty).0 as TypeIndex
    }

    /// Nothing for a lambda, whose number may stand for several of the host's classes.
    pub fn only_class_numbered(&self, number: i32) -> Option<TypeName> {
        let class = *self.types.borrow().get_index((number as usize).checked_sub(1)?)?;
        (!self.hierarchy.class(class).is_ok_and(|class| class.lambda.is_some())).then_some(class)
    }

    pub fn message(&mut self, problem: &Diagnostic) -> u32 {
        self.messages.insert_full(text(problem)).0 as u32
    }

    pub fn literal_slot(&mut self, literal: &Literal) -> u32 {
        self.slots.insert_full(SlotKey::Literal(literal.clone())).0 as u32
    }

    pub fn static_slot(&mut self, field: FieldRef) -> u32 {
        self.slots.insert_full(SlotKey::Static(field)).0 as u32
    }

    pub fn known_literal_slot(&self, literal: &Literal) -> Option<u32> {
        self.slots.get_index_of(&SlotKey::Literal(literal.clone())).map(|slot| slot as u32)
    }

    pub fn known_static_slot(&self, field: FieldRef) -> Option<u32> {
        self.slots.get_index_of(&SlotKey::Static(field)).map(|slot| slot as u32)
    }

    pub fn static_in(&self, slot: u32) -> Option<FieldRef> {
        if let SlotKey::Static(field) = self.slots[slot as usize] { Some(field) } else { None }
    }

    pub fn type_id_slot(&mut self, ty: TypeName) -> u32 {
        self.slots.insert_full(SlotKey::TypeId(ty)).0 as u32
    }

    pub fn shared_array_slot(&mut self, place: u32) -> u32 {
        self.slots.insert_full(SlotKey::SharedArray(place)).0 as u32
    }

    pub fn field_index(&self, field: FieldRef) -> Option<u32> {
        self.fields.get_index_of(&field).map(|index| index as u32)
    }

    /// The field that holds a parameter, or whose array it measures.
    pub fn last_field(&self, parameter: &Parameter) -> Option<FieldRef> {
        self.fields.get_index(*parameter.fields.last()? as usize).map(|(&field, _)| field)
    }

    fn layout(&self, class: TypeName) -> Layout {
        Layout::of(&self.hierarchy.class(class).unwrap_or_else(|_| unreachable!("{class} was linked before")))
    }

    pub fn field_offset(&self, field: FieldRef) -> u32 {
        let found = self.layout(field.owner).fields.into_iter().find(|(declared, _)| *declared == field);
        found.expect("a resolved field is in its owner's layout").1
    }

    /// Notes that the kernel makes instances of the class.
    pub fn instance_bytes(&mut self, class: TypeName) -> u32 {
        let bytes = self.layout(class).instance_bytes();
        *self.instance_sizes.entry(class).or_insert(bytes)
    }

    /// Gives each type that the module tests for a column in the type table, unless comparing ids is enough. The rows'
    /// size must be known before any variant is made explicit.
    pub fn note_tested_types(&mut self, module: &Module) {
        for function in module.reachable_functions().into_iter().map(|id| &module.functions[id]) {
            for inst in function.reverse_postorder().into_iter().flat_map(|block| &function.blocks[block].insts) {
                if let Op::InstanceOf(ty) | Op::Check(Check::Cast(ty)) = inst.op
                    && !self.hierarchy.is_leaf(ty)
                {
                    self.tested_types.insert(ty);
                }
            }
        }
    }

    pub fn test_column(&self, ty: TypeName) -> Option<u32> {
        self.tested_types.get_index_of(&ty).map(|column| column as u32)
    }

    pub fn type_row_bytes(&self) -> u32 {
        (kernel_image::abi::ROW_TESTS + self.tested_types.len() as u32).next_multiple_of(4)
    }

    pub fn finish(
        self,
        flow: &mut Flow,
        root: InstanceId,
        spec: &KernelSpec,
        variants: Vec<Variant>,
    ) -> Result<Kernel, Diagnostic> {
        let sharing = &flow.sharing(root);
        let arrays = ArrayUses::new(flow);
        let field_use = |field: FieldRef, offset, usage: Use, root| FieldUse {
            owner: self.type_index(field.owner),
            name: field.name.to_string(),
            descriptor: field.descriptor.to_string(),
            offset,
            read: usage.read,
            written: usage.written,
            sharing: sharing.fields.get(&field).copied().unwrap_or_default(),
            array_use: arrays.index(Origin::from(root)),
        };
        let slots = self.slots.iter().map(|slot| match slot {
            SlotKey::Literal(Literal::Argument(index)) => Slot::Argument {
                role: Role::ALL[usize::from(*index)],
                array_use: arrays.index(Root::Argument(*index).into()),
            },
            SlotKey::Literal(Literal::String(units)) => Slot::String { value: units.to_vec() },
            SlotKey::Literal(Literal::Class(ty)) => Slot::Class { ty: self.type_index(*ty) },
            SlotKey::Literal(Literal::ClassTable) => Slot::ClassTable,
            SlotKey::Static(field) if let Some(name) = offsets::field_behind(*field) => {
                Slot::HostOffset { owner: self.type_index(field.owner), field: name.to_owned() }
            }
            SlotKey::Static(field) if initialization::is_flag(*field) => {
                let early = flow.static_used_before(root, field.owner);
                let early_static =
                    early.map(|early| format!("{}.{}", early.owner.as_str().replace('/', "."), early.name));
                Slot::Initialized { owner: self.type_index(field.owner), early_static }
            }
            SlotKey::Static(field) => {
                Slot::Static { field: field_use(*field, 0, flow.statics[field], Root::Static(*field)) }
            }
            SlotKey::SharedArray(_) => Slot::SharedArray,
            SlotKey::TypeId(ty) => Slot::TypeId { ty: self.type_index(*ty) },
        });
        let fields = self.fields.iter().map(|(&f, &usage)| field_use(f, self.field_offset(f), usage, Root::Field(f)));
        let indices = |types: &mut dyn Iterator<Item = &TypeName>| types.map(|&ty| self.type_index(ty)).collect();
        let subtypes =
            |base, known: &[TypeName]| ClosedType { base: self.type_index(base), known: indices(&mut known.iter()) };
        let early = flow.initialized.iter().filter(|&&class| !initialization::is_observable(self.hierarchy, class));
        let companions = flow.companions.iter();
        let companions =
            companions.map(|(role, classes)| Companion { role: *role, classes: indices(&mut classes.iter()) });
        let mut kernel = Kernel {
            name: spec.name.clone(),
            operation: spec.launcher.operation,
            subjects: indices(&mut spec.subjects.iter().chain(spec.carrier.iter().map(|field| &field.owner))),
            mixed_holder: spec.mixed_holder.map(TypeName::binary_name),
            types: Vec::new(),
            tested_types: indices(&mut self.tested_types.iter()),
            type_row_bytes: self.type_row_bytes(),
            closed_types: flow.closed_types.iter().map(|(&base, known)| subtypes(base, known)).collect(),
            open_types: flow.open_types(root).iter().map(|(&base, known)| subtypes(base, known)).collect(),
            instance_sizes: self
                .instance_sizes
                .iter()
                .map(|(&class, &bytes)| InstanceSize { ty: self.type_index(class), bytes })
                .collect(),
            initialized: indices(&mut early.chain(&self.only_holder(spec))),
            slots: slots.collect(),
            fields: fields.collect(),
            array_uses: arrays.describe(sharing),
            uses_monitors: flow
                .instances
                .values()
                .any(|instance| instance.body.method.owner == runtime::MONITOR_ENTER.owner),
            strict: spec.options.strict,
            observed_types: flow.observed_identities(root).into_iter().map(|each| self.observed(each)).collect(),
            variants,
            messages: self.messages.iter().cloned().collect(),
            omissions: flow.budget.omissions().filter_map(|(problem, class)| self.omission(problem, class)).collect(),
            dependencies: provenance::dependencies(flow, spec)?,
            assumptions: provenance::assumptions(flow),
            companions: companions.collect(),
            form: spec.form.as_ref().map_or(Vec::new(), |form| form.describe(|class| self.type_index(class))),
            footprint: self.footprint.clone(),
        };
        kernel.types = self.types.borrow().iter().map(|&ty| self.describe(ty)).collect();
        Ok(kernel)
    }

    /// None if no code is left that hands an index back for it.
    fn omission(&self, problem: &Diagnostic, class: TypeName) -> Option<Omission> {
        let message = self.messages.get_index_of(&text(problem))? as u32;
        let holder = self.hierarchy.class(class).ok()?.lambda.as_ref().map_or(class, |lambda| lambda.holder);
        Some(Omission { message, class_name: holder.binary_name() })
    }

    /// The class that has made the kernel's lambda. Another thread may still be initialising it, and the JVM would wait.
    fn only_holder(&self, spec: &KernelSpec) -> Option<TypeName> {
        let holder = |&subject: &TypeName| Some(self.hierarchy.class(subject).ok()?.lambda.as_ref()?.holder);
        let first = holder(spec.subjects.first()?)?;
        spec.subjects.iter().all(|subject| holder(subject) == Some(first)).then_some(first)
    }

    /// A lambda's class has no lasting name, so its interface stands for it.
    fn observed(&self, Observed { ty, exact }: Observed) -> ObservedType {
        let interface = self.hierarchy.class(ty).ok().and_then(|class| {
            let factory = class.lambda.as_ref()?.factory;
            TypeName::of_descriptor(factory.rsplit_once(')')?.1)
        });
        ObservedType { name: interface.unwrap_or(ty).binary_name(), exact: exact && interface.is_none() }
    }

    fn describe(&self, ty: TypeName) -> Type {
        let class = self.hierarchy.class(ty);
        let Some(lambda) = class.as_ref().ok().and_then(|class| class.lambda.as_ref()) else {
            return Type::Named { name: ty.binary_name() };
        };
        Type::Lambda {
            lambda: kernel_image::Lambda {
                holder: lambda.holder.binary_name(),
                factory: lambda.factory.to_string(),
                method_name: lambda.method_name.to_string(),
                erased_descriptor: lambda.erased_descriptor.to_string(),
                instantiated_descriptor: lambda.instantiated_descriptor.to_string(),
                target_kind: lambda.target_kind,
                target_owner: lambda.target.owner.binary_name(),
                target_name: lambda.target.name.to_string(),
                target_descriptor: lambda.target.descriptor.to_string(),
                serializable: lambda.serializable,
                marker_interfaces: lambda.marker_interfaces.iter().map(|ty| ty.binary_name()).collect(),
                bridge_descriptors: lambda.bridge_descriptors.iter().map(|descriptor| descriptor.to_string()).collect(),
            },
        }
    }
}

fn text(problem: &Diagnostic) -> String {
    problem.help.as_ref().map_or_else(|| problem.message.clone(), |help| format!("{}; {help}", problem.message))
}

struct ArrayUses(OrderedMap<Origin, Use>);

impl ArrayUses {
    fn new(flow: &Flow) -> ArrayUses {
        let tracked = flow.host_arrays.iter().filter(|(origin, _)| origin.root != Root::Untracked);
        ArrayUses(tracked.map(|(&origin, &usage)| (origin, usage)).collect())
    }

    fn index(&self, origin: Origin) -> Option<u32> {
        self.0.get_index_of(&origin).map(|index| index as u32)
    }

    fn describe(&self, sharing: &Sharing) -> Vec<ArrayUse> {
        let describe = |(origin, usage): (&Origin, &Use)| ArrayUse {
            read: usage.read,
            written: usage.written,
            sharing: sharing.arrays.get(origin).copied().unwrap_or_default(),
            elements: self.index(origin.elements()),
        };
        self.0.iter().map(describe).collect()
    }
}
