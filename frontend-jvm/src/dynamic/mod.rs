//! Expands `invokedynamic` into what its bootstrap method would link it to.

mod concat;
mod conversions;
pub(crate) mod lambda;
pub(crate) mod records;
mod switches;

use crate::emitter::Emitter;
use class_file::{ClassFile, Dynamic};
use lambda::Lambdas;
use ssa::{MethodRef, TypeName, Value};

/// The class whose code is being translated.
#[derive(Clone, Copy)]
pub(crate) struct Holder<'h> {
    pub class: &'h ClassFile,
    pub lambdas: &'h Lambdas,
}

struct Site<'s> {
    holder: Holder<'s>,
    dynamic: &'s Dynamic<'s>,
    /// The holder, with the site's name and descriptor.
    signature: MethodRef,
    args: &'s [Value],
}

/// Yields nothing, and emits nothing, for static arguments that it does not know.
type Expansion = fn(&mut Emitter, &Site) -> Option<Value>;

const EXPANSIONS: [(&str, &str, Expansion); 7] = [
    (lambda::FACTORY, "metafactory", lambda::instantiate),
    (lambda::FACTORY, "altMetafactory", lambda::instantiate),
    ("java/lang/invoke/StringConcatFactory", "makeConcat", concat::without_recipe),
    ("java/lang/invoke/StringConcatFactory", "makeConcatWithConstants", concat::with_recipe),
    (records::FACTORY, "bootstrap", records::object_method),
    ("java/lang/runtime/SwitchBootstraps", "typeSwitch", switches::type_switch),
    ("java/lang/runtime/SwitchBootstraps", "enumSwitch", switches::enum_switch),
];

/// The result, unless the site is void.
pub(crate) fn expand(out: &mut Emitter, holder: Holder, dynamic: &Dynamic, args: &[Value]) -> Option<Value> {
    let bootstrap = dynamic.bootstrap.member;
    let signature = MethodRef::new(&holder.class.name, dynamic.name, dynamic.descriptor);
    let expansion = EXPANSIONS.iter().find(|&&(owner, name, _)| owner == bootstrap.owner && name == bootstrap.name);
    expansion.and_then(|(.., expand)| expand(out, &Site { holder, dynamic, signature, args })).or_else(|| {
        let what = format!("a call linked by {}.{}", TypeName::new(bootstrap.owner).binary_name(), bootstrap.name);
        out.unsupported(&what, dynamic.descriptor, args)
    })
}
