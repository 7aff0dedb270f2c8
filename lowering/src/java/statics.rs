//! What is known of a static field before the program runs.

use super::bodies::Bodies;
use super::updaters;
use frontend_jvm::Source;
use rustc_hash::FxHashMap;
use ssa::{Constant, FieldRef, Inst, Literal, MethodRef, Op, Place, TypeName, Value};
use std::sync::Arc;

/// Switches in the JDK that guard much code. The run time compares each with the host's before a launch.
const FOLDED: &[(&str, &str, i32)] = &[
    ("java/lang/String", "COMPACT_STRINGS", 1),
    ("java/lang/Throwable", "jfrTracing", 0),
    ("java/util/concurrent/atomic/AtomicLong", "VM_SUPPORTS_LONG_CAS", 1),
    ("java/nio/DirectByteBuffer", "UNALIGNED", 1),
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
    EmptyArray,
    /// An `Unsafe` offset or a `VarHandle` for the named field of the class.
    FieldHandle(TypeName, String),
    /// A `VarHandle` for the named static field of the class.
    StaticHandle(TypeName, String),
    /// A `VarHandle` for the elements of an array type.
    ElementHandle(TypeName),
    /// A `VarHandle` that sees an array of bytes as one of another type.
    ByteView {
        array: TypeName,
        is_big_endian: bool,
    },
    /// An atomic field updater for the named field of the class.
    Updater(TypeName, String),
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
            _ => self.secret_access(field.reference_type()?),
        }
    }

    /// The JDK calls the private parts of a package through an interface, which one anonymous class implements.
    fn secret_access(&self, declared: TypeName) -> Option<TypeName> {
        let holder = match declared.as_str().strip_prefix("jdk/internal/access/")? {
            "JavaLangAccess" => "java/lang/System",
            "JavaNioAccess" => "java/nio/Buffer",
            _ => return None,
        };
        let classes = [1, 2].map(|number| TypeName::new(&format!("{holder}${number}")));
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
            let stored = classify(class, inst.args[0], &definitions).unwrap_or(Initializer::Other);
            let known = found.entry(field).or_insert(stored.clone());
            if *known != stored {
                *known = Initializer::Other;
            }
        }
        found.into()
    }
}

fn classify(initialized: TypeName, value: Value, definitions: &FxHashMap<Value, &Inst>) -> Option<Initializer> {
    let definition = definitions.get(&value)?;
    let called = match definition.op {
        Op::New(class) => return Some(Initializer::New(class)),
        Op::NewArray(_) => {
            let is_empty = definitions.get(&definition.args[0])?.op == Op::Const(Constant::I32(0));
            return is_empty.then_some(Initializer::EmptyArray);
        }
        Op::Invoke(_, method) => method,
        _ => return None,
    };
    let operand = |index: usize| Some(&definitions.get(definition.args.get(index)?)?.op);
    let literals = (0..definition.args.len()).filter_map(|index| match operand(index)? {
        Op::Literal(literal) => Some(literal),
        _ => None,
    });
    let (owner, text) = (called.owner.as_str(), |name: &[u16]| String::from_utf16_lossy(name));
    if !["java/", "jdk/"].iter().any(|start| owner.starts_with(start)) {
        return None;
    }
    Some(match (called.name.as_str(), &literals.collect::<Vec<_>>()[..]) {
        ("objectFieldOffset" | "findVarHandle", [Literal::Class(owner), Literal::String(name), ..]) => {
            Initializer::FieldHandle(*owner, text(name))
        }
        ("findVarHandle", [Literal::String(name), ..]) if owner == "jdk/internal/invoke/MhUtil" => {
            Initializer::FieldHandle(initialized, text(name))
        }
        ("findStaticVarHandle", [Literal::Class(owner), Literal::String(name), ..]) => {
            Initializer::StaticHandle(*owner, text(name))
        }
        ("arrayElementVarHandle", [Literal::Class(array)]) => Initializer::ElementHandle(*array),
        ("byteArrayViewVarHandle", [Literal::Class(array)]) if owner == "java/lang/invoke/MethodHandles" => {
            Initializer::ByteView { array: *array, is_big_endian: is_big_endian(operand(1)?)? }
        }
        (name @ ("create" | "createLittleEndian"), [Literal::Class(array)])
            if owner.starts_with("jdk/internal/util/ByteArray") =>
        {
            Initializer::ByteView { array: *array, is_big_endian: name == "create" }
        }
        // Only calls with a view's exact types are expanded anyway.
        ("withInvokeExactBehavior", []) => classify(initialized, *definition.args.first()?, definitions)
            .filter(|handle| matches!(handle, Initializer::ByteView { .. }))?,
        ("newUpdater", [.., Literal::String(name)]) if updaters::CLASSES.contains(&owner) => {
            let Op::Literal(Literal::Class(holder)) = operand(0)? else { return None };
            Initializer::Updater(*holder, text(name))
        }
        _ => return None,
    })
}

/// Of an operation that gives a `ByteOrder`. Every host and device is little-endian.
fn is_big_endian(order: &Op) -> Option<bool> {
    let (owner, name) = match order {
        Op::Get(Place::Static(field), _) => (field.owner, field.name),
        Op::Invoke(_, method) => (method.owner, method.name),
        _ => return None,
    };
    (owner.as_str() == "java/nio/ByteOrder").then(|| name == "BIG_ENDIAN")
}
