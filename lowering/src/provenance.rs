//! What a kernel was made from, so that the run time can tell when it is stale.
//!
//! The compiler learns of a class only through a name in live code or an object that may flow there. So each of those
//! counts, with all its supertypes, and so does each class that the search for a member could have stopped at.

use crate::discovery::classes_around;
use crate::flow::Flow;
use crate::java::bodies::{Body, class_initializer};
use crate::java::hierarchy::Hierarchy;
use crate::{Diagnostic, KernelSpec};
use frontend_jvm::Source;
use kernel_image::{Assumption, Dependency, ExactStatic, MethodCode};
use ssa::{Block, Check, Dispatch, FieldRef, Literal, MethodRef, Op, Place, TypeName};
use std::collections::{BTreeMap, BTreeSet};

/// What the code relies on in one class, beside its flags, supertypes and instance fields.
#[derive(Default)]
struct Reliance {
    members: BTreeSet<String>,
    methods: BTreeSet<String>,
    exact_statics: Vec<ExactStatic>,
    sets_options: bool,
}

struct Reliances<'a> {
    hierarchy: &'a Hierarchy<'a>,
    by_class: BTreeMap<TypeName, Reliance>,
}

pub fn dependencies(flow: &Flow, spec: &KernelSpec) -> Result<Vec<Dependency>, Diagnostic> {
    let hierarchy = flow.hierarchy;
    let mut all = Reliances { hierarchy, by_class: BTreeMap::new() };
    flow.facts.all_objects().for_each(|object| _ = all.class(object.ty));
    flow.lookups.iter().for_each(|&method| all.method(method));
    flow.host_fields.keys().for_each(|&field| all.field(field));
    for &field in flow.statics.keys() {
        all.field(field);
        if let Some(class) = flow.bodies.exact_class(field) {
            let (name, descriptor) = (field.name.to_string(), field.descriptor.to_string());
            let exact = ExactStatic { field: name, descriptor, class: class.binary_name() };
            let is_programs = hierarchy.source(field.owner) > Some(Source::Runtime);
            all.class(field.owner)
                .exact_statics
                .extend(Some(exact).filter(|_| is_programs && !is_lambda(hierarchy, class)));
        }
    }
    let mut bodies = BTreeMap::<MethodRef, (&Body, BTreeSet<Block>)>::new();
    for instance in flow.instances.values() {
        let (_, live) = bodies.entry(instance.body.method).or_insert((&instance.body, BTreeSet::new()));
        live.extend(instance.body.order.iter().filter(|&&block| instance.live.contains(block)));
    }
    bodies.values().for_each(|(body, live)| all.body(body, live));
    // An annotation on any class around the kernel may set its options.
    for subject in spec.subjects.iter().filter_map(|&subject| hierarchy.class(subject).ok()) {
        let holder = subject.lambda.as_ref().map_or(subject.name, |lambda| lambda.holder);
        classes_around(hierarchy, holder).for_each(|class| all.class(class.name).sets_options = true);
    }
    // The compiler's own classes are frozen in the image, and a lambda is described there in full.
    // But a pipeline's kernels must be those that the run time's own code was written for.
    let is_frozen = |ty: TypeName, source| source == Source::Runtime && ty.package() != crate::streams::PACKAGE;
    all.by_class
        .retain(|&ty, _| hierarchy.source(ty).is_some_and(|it| !is_frozen(ty, it)) && !is_lambda(hierarchy, ty));
    all.by_class.into_iter().map(|(class, reliance)| reliance.describe(hierarchy, class)).collect()
}

fn is_lambda(hierarchy: &Hierarchy, ty: TypeName) -> bool {
    hierarchy.class(ty).is_ok_and(|class| class.lambda.is_some())
}

impl Reliances<'_> {
    /// For an array type, the class of its elements, or `Object` if they are numbers.
    fn class(&mut self, ty: TypeName) -> &mut Reliance {
        let element = std::iter::successors(Some(ty), |ty| ty.component()).last().unwrap_or(ty);
        let Ok(class) = self.hierarchy.class(element) else { return self.by_class.entry(element).or_default() };
        if !self.by_class.contains_key(&class.name) {
            class.supertypes.iter().for_each(|&supertype| _ = self.by_class.entry(supertype).or_default());
        }
        self.by_class.entry(class.name).or_default()
    }

    /// A search for a field, which ends at once only if the class that it starts from declares it.
    fn field(&mut self, field: FieldRef) {
        let Ok(class) = self.hierarchy.class(field.owner) else { return };
        let searched = match class.fields.iter().find(|declared| declared.reference == field) {
            Some(declared) if !declared.flags.is_static() => {
                self.class(class.name);
                return;
            }
            Some(_) => &[][..],
            None => &class.supertypes,
        };
        for &ty in searched.iter().chain([&class.name]) {
            self.class(ty).members.insert(format!("{}:{}", field.name, field.descriptor));
        }
    }

    /// A search for a method. Whether one overrides another may depend on any superclass's (JVMS 5.4.5).
    fn method(&mut self, method: MethodRef) {
        if method == class_initializer(method.owner) {
            return self.code(method);
        }
        let Ok(class) = self.hierarchy.class(method.owner) else { return };
        let searched: Vec<_> = match class.chain().find_map(|class| class.declared(method)) {
            Some(found) if found.reference == method && (method.name == "<init>" || found.flags.is_static()) => {
                vec![class.name]
            }
            Some(found) if !found.flags.is_private() && !found.flags.is_static() => {
                class.chain().map(|class| class.name).collect()
            }
            _ => class.supertypes.iter().copied().chain([class.name]).collect(),
        };
        searched.into_iter().for_each(|ty| _ = self.class(ty).members.insert(name_of(method)));
    }

    fn code(&mut self, method: MethodRef) {
        let reliance = self.class(method.owner);
        reliance.methods.insert(name_of(method));
        // A coverage agent may add an initialiser, and the fingerprint of the code allows for that.
        if method != class_initializer(method.owner) {
            reliance.members.insert(name_of(method));
        }
    }

    fn body(&mut self, body: &Body, live: &BTreeSet<Block>) {
        self.code(body.method);
        body.consulted.iter().for_each(|&class| self.code(class_initializer(class)));
        body.assumptions.iter().for_each(|&(field, _)| self.field(field));
        // Only the code as it was written tells where the searches for fields began, and which calls were intrinsics.
        let written = (body.source != Source::Runtime).then(|| self.hierarchy.path.body(body.method).ok()).flatten();
        for function in written.iter().chain([&body.function]) {
            let blocks = live.iter().filter_map(|&block| function.blocks.get(block));
            blocks.flat_map(|block| &block.insts).for_each(|inst| self.operation(&inst.op, body.source));
        }
    }

    fn operation(&mut self, op: &Op, source: Source) {
        match *op {
            Op::Get(Place::Field(field) | Place::Static(field), _)
            | Op::Put(Place::Field(field) | Place::Static(field), _)
            | Op::Update(Place::Field(field) | Place::Static(field), ..) => self.field(field),
            Op::New(ty)
            | Op::NewArray(ty)
            | Op::SharedArray(ty, _)
            | Op::InstanceOf(ty)
            | Op::Check(Check::Cast(ty))
            | Op::Literal(Literal::Class(ty)) => _ = self.class(ty),
            Op::Invoke(Dispatch::Static, method) if source > Source::Runtime => {
                self.method(method);
                self.hierarchy.resolve_method(method).into_iter().for_each(|resolved| self.code(resolved.member));
            }
            _ => {}
        }
    }
}

fn name_of(method: MethodRef) -> String {
    format!("{}{}", method.name, method.descriptor)
}

impl Reliance {
    fn describe(self, hierarchy: &Hierarchy, class: TypeName) -> Result<Dependency, Diagnostic> {
        let (members, methods) = (Vec::from_iter(self.members), Vec::from_iter(self.methods));
        let found = hierarchy.path.fingerprints(class, &members, &methods).map_err(Diagnostic::new)?;
        let methods = methods.into_iter().zip(found.methods);
        Ok(Dependency {
            class: class.binary_name(),
            members,
            declarations: found.declarations,
            options: if self.sets_options { found.options } else { 0 },
            methods: methods
                .map(|(method, code)| MethodCode { method, instructions: code.instructions, whole: code.whole })
                .collect(),
            exact_statics: self.exact_statics,
        })
    }
}

pub fn assumptions(flow: &Flow) -> Vec<Assumption> {
    let folded: BTreeSet<_> = flow.instances.values().flat_map(|instance| &instance.body.assumptions).collect();
    let describe = |(field, value): &(FieldRef, i32)| Assumption {
        class: field.owner.binary_name(),
        field: field.name.to_string(),
        value: (*value).into(),
    };
    // All that it switches on is the flight recorder's note of each exception.
    folded.into_iter().filter(|(field, _)| field.name != "jfrTracing").map(describe).collect()
}
