//! What a kernel was made from, so that the run time can tell when it is stale.

use crate::discovery::classes_around;
use crate::flow::Flow;
use crate::java::bodies::class_initializer;
use crate::{Diagnostic, KernelSpec};
use frontend_jvm::Source;
use kernel_image::{Assumption, Dependency};
use ssa::{MethodRef, TypeName};
use std::collections::{BTreeMap, BTreeSet};

/// Every class whose layout or supertypes the code relies on, with the members that were looked for in it.
pub fn dependencies(flow: &Flow, spec: &KernelSpec) -> Result<Vec<Dependency>, Diagnostic> {
    let hierarchy = flow.hierarchy;
    let mut probed: BTreeMap<TypeName, BTreeSet<String>> = BTreeMap::new();
    let bodies = || flow.instances.values().map(|instance| &instance.body);
    let field_owners = flow.host_fields.keys().map(|field| field.owner);
    for class in flow.facts.all_objects().map(|object| object.ty).chain(field_owners) {
        let Ok(class) = hierarchy.class(class) else { continue };
        probed.extend(class.supertypes.iter().chain([&class.name]).map(|&ty| (ty, BTreeSet::new())));
    }
    let initializers = bodies().flat_map(|body| body.consulted.iter().map(|&class| class_initializer(class)));
    let methods: BTreeSet<MethodRef> =
        flow.lookups.iter().copied().chain(bodies().map(|body| body.method)).chain(initializers).collect();
    for method in methods {
        let Ok(class) = hierarchy.class(method.owner) else { continue };
        let searched: Vec<_> = match class.chain().position(|class| class.declared(method).is_some()) {
            Some(found) => class.chain().take(found + 1).map(|class| class.name).collect(),
            None => class.supertypes.iter().copied().chain([class.name]).collect(),
        };
        for ty in searched {
            probed.entry(ty).or_default().insert(format!("{}{}", method.name, method.descriptor));
        }
    }
    let folded = bodies().flat_map(|body| body.assumptions.iter().map(|(field, _)| field));
    for field in flow.statics.keys().chain(folded) {
        probed.entry(field.owner).or_default().insert(format!("{}:{}", field.name, field.descriptor));
    }
    // An annotation on any class around the kernel may set its options.
    for subject in spec.subjects.iter().filter_map(|&subject| hierarchy.class(subject).ok()) {
        let holder = subject.lambda.as_ref().map_or(subject.name, |lambda| lambda.holder);
        classes_around(hierarchy, holder).for_each(|class| _ = probed.entry(class.name).or_default());
    }
    // The compiler's own classes are frozen in the image, and a lambda is described there in full.
    probed.retain(|&ty, _| {
        hierarchy.class(ty).is_ok_and(|class| class.source != Source::Runtime && class.lambda.is_none())
    });
    let describe = |(class, members): (TypeName, BTreeSet<String>)| {
        let members = Vec::from_iter(members);
        let fingerprint = hierarchy.path.fingerprint(class, &members).map_err(Diagnostic::new)?;
        Ok(Dependency { class: class.binary_name(), members, fingerprint })
    };
    probed.into_iter().map(describe).collect()
}

pub fn assumptions(flow: &Flow) -> Vec<Assumption> {
    let folded: BTreeSet<_> = flow.instances.values().flat_map(|instance| &instance.body.assumptions).collect();
    let describe = |(field, value): &(ssa::FieldRef, i32)| Assumption {
        class: field.owner.binary_name(),
        field: field.name.to_string(),
        value: (*value).into(),
    };
    folded.into_iter().map(describe).collect()
}
