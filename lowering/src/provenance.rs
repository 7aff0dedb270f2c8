//! What a kernel was made from, so that the run time can tell when it is stale.

use crate::Diagnostic;
use crate::flow::Flow;
use crate::java::bodies::class_initializer;
use frontend_jvm::Source;
use kernel_image::{Assumption, Dependency};
use ssa::{MethodRef, TypeName};
use std::collections::{BTreeMap, BTreeSet};

/// Every class whose layout or supertypes the code relies on, with the methods that were looked for in it.
pub fn dependencies(flow: &Flow) -> Result<Vec<Dependency>, Diagnostic> {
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
    // The compiler's own classes are frozen in the image, and a lambda is described there in full.
    probed.retain(|&ty, _| {
        hierarchy.class(ty).is_ok_and(|class| class.source != Source::Runtime && class.lambda.is_none())
    });
    let describe = |(class, methods): (TypeName, BTreeSet<String>)| {
        let methods = Vec::from_iter(methods);
        let fingerprint = hierarchy.path.fingerprint(class, &methods).map_err(Diagnostic::new)?;
        Ok(Dependency { class: class.binary_name(), methods, fingerprint })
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
