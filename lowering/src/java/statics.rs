//! What is known of a static field before the program runs.

use super::bodies::Bodies;
use frontend_jvm::Source;
use rustc_hash::FxHashMap;
use ssa::{FieldRef, Inst, Literal, MethodRef, Op, Place, TypeName, Value};
use std::sync::Arc;

/// Switches in the JDK that guard much code. The run time compares each with the host's before a launch.
const FOLDED: &[(&str, &str, i32)] = &[
    ("java/lang/String", "COMPACT_STRINGS", 1),
    ("java/lang/Throwable", "jfrTracing", 0),
    ("java/util/Tripwire", "ENABLED", 0),
    ("java/util/stream/Tripwire", "ENABLED", 0),
    ("java/util/Arrays$LegacyMergeSort", "userRequested", 0),
    ("java/lang/StringUTF16", "HI_BYTE_SHIFT", 0),
    ("java/lang/StringUTF16", "LO_BYTE_SHIFT", 8),
];

/// What a static initialiser stores in a final field.
#[derive(Clone, PartialEq)]
pub enum Initializer {
    New(TypeName),
    /// An `Unsafe` offset or a `VarHandle` for the named field of the class.
    FieldHandle(TypeName, String),
    /// A `VarHandle` for the elements of an array type.
    ElementHandle(TypeName),
    Other,
}

pub fn class_initializer(class: TypeName) -> MethodRef {
    MethodRef::new(class.as_str(), "<clinit>", "()V")
}

impl Bodies<'_> {
    pub(super) fn folded_value(&self, field: FieldRef) -> Option<i32> {
        if field.name == "$assertionsDisabled" && self.hierarchy.source(field.owner) == Some(Source::Jdk) {
            return Some(1);
        }
        FOLDED.iter().find(|(owner, name, _)| field.owner.as_str() == *owner && field.name == *name).map(|row| row.2)
    }

    /// Whether it is the counter from which the JDK seeds a class of generators. Each launch would get a copy of that.
    pub(super) fn gives_default_seeds(&self, field: FieldRef) -> bool {
        field.name == "defaultGen"
            && field.descriptor == "Ljava/util/concurrent/atomic/AtomicLong;"
            && self.hierarchy.source(field.owner) == Some(Source::Jdk)
    }

    pub fn initializer(&self, field: FieldRef) -> Initializer {
        let is_final = self.hierarchy.resolve_field(field).is_ok_and(|field| field.flags.is_final());
        let all = is_final.then(|| self.initializers.get_or(field.owner, || self.read_initializers(field.owner)));
        all.and_then(|all| all.get(&field).cloned()).unwrap_or(Initializer::Other)
    }

    /// The class of the object in a static field, where its initialiser says so plainly.
    pub fn exact_class(&self, field: FieldRef) -> Option<TypeName> {
        match self.initializer(field) {
            Initializer::New(class) => Some(class),
            _ => self.java_lang_access(field.reference_type()?),
        }
    }

    /// `java.util` calls the private parts of `java.lang` through an interface, which one anonymous class implements.
    fn java_lang_access(&self, declared: TypeName) -> Option<TypeName> {
        let is_access = declared.as_str() == "jdk/internal/access/JavaLangAccess";
        let classes = is_access.then_some(["java/lang/System$1", "java/lang/System$2"])?.map(TypeName::new);
        classes.into_iter().find(|&class| self.hierarchy.is_subtype(class, declared))
    }

    fn read_initializers(&self, class: TypeName) -> Arc<FxHashMap<FieldRef, Initializer>> {
        let mut found = FxHashMap::default();
        let Ok(function) = self.hierarchy.path.body(class_initializer(class)) else { return found.into() };
        let insts = || function.blocks.values().flat_map(|block| &block.insts);
        let definitions: FxHashMap<Value, &Inst> =
            insts().filter_map(|inst| Some((*inst.results.first()?, inst))).collect();
        for inst in insts() {
            let Op::Put(Place::Static(field), _) = inst.op else { continue };
            let stored = definitions.get(&inst.args[0]).map_or(Initializer::Other, |definition| {
                let literals = definition.args.iter().filter_map(|arg| match &definitions.get(arg)?.op {
                    Op::Literal(literal) => Some(literal),
                    _ => None,
                });
                classify(class, &definition.op, &literals.collect::<Vec<_>>())
            });
            let known = found.entry(field).or_insert(stored.clone());
            if *known != stored {
                *known = Initializer::Other;
            }
        }
        found.into()
    }
}

fn classify(initialized: TypeName, op: &Op, literals: &[&Literal]) -> Initializer {
    let called = match op {
        Op::New(class) => return Initializer::New(*class),
        Op::Invoke(_, method) => method.name.as_str(),
        _ => return Initializer::Other,
    };
    match (called, literals) {
        ("objectFieldOffset" | "findVarHandle", [Literal::Class(owner), Literal::String(name), ..]) => {
            Initializer::FieldHandle(*owner, String::from_utf16_lossy(name))
        }
        ("findVarHandle", [Literal::String(name), ..]) => {
            Initializer::FieldHandle(initialized, String::from_utf16_lossy(name))
        }
        ("arrayElementVarHandle", [Literal::Class(array)]) => Initializer::ElementHandle(*array),
        _ => Initializer::Other,
    }
}
