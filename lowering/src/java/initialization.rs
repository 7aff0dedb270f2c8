//! A class is initialised only if a thread uses it (JVMS 5.5).
//!
//! Each such use first checks a flag that the host sets. If that fails, the host initialises the class and runs the
//! launch again. The flag looks like a static field that nothing writes, so the optimiser tests it once.

use super::hierarchy::{Hierarchy, LinkedClass};
use super::statics::class_initializer;
use frontend_jvm::Source;
use ssa::{Access, Builder, Check, Dispatch, FieldRef, Op, Place, Type, TypeName};

const FLAG: &str = "<initialized>";

/// Packages whose initialisers only make tables, so that their code needs no checks. Elsewhere in the JDK one may read a
/// file, load a library or start a thread.
const TABLE_MAKERS: &[&str] = &[
    "java/io",
    "java/lang",
    "java/lang/invoke",
    "java/lang/ref",
    "java/lang/reflect",
    "java/math",
    "java/nio",
    "java/nio/charset",
    "java/time",
    "java/time/chrono",
    "java/time/format",
    "java/time/temporal",
    "java/time/zone",
    "java/util",
    "java/util/concurrent",
    "java/util/concurrent/atomic",
    "java/util/concurrent/locks",
    "java/util/function",
    "java/util/random",
    "java/util/regex",
    "java/util/stream",
    "jdk/internal/access",
    "jdk/internal/math",
    "jdk/internal/misc",
    "jdk/internal/util",
    "jdk/internal/util/random",
    "sun/nio/cs",
    "sun/security/provider",
    "sun/util/locale",
];

pub fn is_flag(field: FieldRef) -> bool {
    field.name == FLAG
}

/// Emits the check that the operation needs, if any, in the code of the class `user`. Its field is resolved.
pub fn guard(hierarchy: &Hierarchy, builder: &mut Builder, user: TypeName, op: &Op) {
    let used = match *op {
        Op::New(class) => class,
        Op::Get(Place::Static(field), _) | Op::Put(Place::Static(field), _) => field.owner,
        Op::Invoke(Dispatch::Static, method) if let Ok(method) = hierarchy.resolve_method(method) => {
            method.member.owner
        }
        _ => return,
    };
    if is_observable(hierarchy, used) && !is_implied(hierarchy, user, used) {
        let flag = Place::Static(FieldRef::new(used.as_str(), FLAG, "I"));
        let is_initialized = builder.value(Op::Get(flag, Access::default()), &[], Type::I32);
        builder.effect(Op::Check(Check::Initialized(used)), &[is_initialized]);
    }
}

/// Whether the program could tell that the class was initialised. Any other may be initialised before the launch.
pub fn is_observable(hierarchy: &Hierarchy, class: TypeName) -> bool {
    let has_initializer = |class: &LinkedClass| class.declared(class_initializer(class.name)).is_some();
    initialized_with(hierarchy, class).any(|ty| hierarchy.class(ty).is_ok_and(|class| has_initializer(&class)))
}

/// The classes that initialising one may initialise, less those of the JDK's that only make tables.
pub fn initialized_with(hierarchy: &Hierarchy, class: TypeName) -> impl Iterator<Item = TypeName> {
    let class = hierarchy.class(class).ok().filter(|class| class.lambda.is_none());
    let all = class.map_or(Vec::new(), |class| [&class.supertypes[..], &[class.name]].concat());
    all.into_iter().filter(|&ty| match hierarchy.source(ty) {
        Some(Source::Jdk) => !TABLE_MAKERS.contains(&ty.package()),
        source => matches!(source, Some(Source::Input | Source::Library)),
    })
}

/// A class's code runs only once it and its superclasses are initialised, and a lambda's once its holder is.
fn is_implied(hierarchy: &Hierarchy, user: TypeName, used: TypeName) -> bool {
    hierarchy.class(user).is_ok_and(|user| match &user.lambda {
        Some(lambda) => is_implied(hierarchy, lambda.holder, used),
        None => user.chain().any(|class| class.name == used),
    })
}
