//! Accesses through a `VarHandle`, a field updater or an `Unsafe` offset, as plain accesses of what they mean.
//!
//! The host's offsets are wrong on a device, and a handle would bring in all of `java.lang.invoke`. Code that uses
//! one keeps it in a static final field, whose initialiser names what it is for.

use super::bodies::Bodies;
use super::statics::Initializer;
use super::{runtime, updaters};
use rustc_hash::{FxHashMap, FxHashSet};
use ssa::{
    Access, AtomicOp, Builder, Check, Condition, Dispatch, FieldRef, Function, Inst, MethodRef, Op, Order, Place,
    Storage, Type, TypeName, Value,
};

const UNSAFE: &str = "jdk/internal/misc/Unsafe";
const VAR_HANDLE: &str = "java/lang/invoke/VarHandle";

#[derive(Default)]
pub struct Handles {
    /// What each loaded handle or offset stands for.
    targets: FxHashMap<Value, Target>,
    /// Loaded handles, offsets and `Unsafe` objects that nothing needs once the accesses are expanded.
    plumbing: FxHashSet<Value>,
    pub consulted: Vec<TypeName>,
}

#[derive(Clone, Copy)]
enum Target {
    Place(Place),
    ByteView { array: TypeName, is_big_endian: bool },
    Updated(FieldRef),
}

/// A call whose first argument, a view or an updater, is not needed.
enum Shortcut {
    ByteView { access: MethodRef, is_big_endian: bool },
    Updater(updaters::Method, FieldRef),
}

#[derive(Clone, Copy)]
enum Mode {
    Get,
    Set,
    CompareAndSet,
    Update(AtomicOp),
}

struct Expansion<'a> {
    place: Place,
    mode: Mode,
    order: Order,
    /// The call's arguments that are the handle, or the `Unsafe` and the offset.
    plumbing: Vec<Value>,
    object: Value,
    rest: &'a [Value],
}

impl Handles {
    pub fn find(bodies: &Bodies, function: &Function) -> Handles {
        let insts = || function.blocks.values().flat_map(|block| &block.insts);
        let mut handles = Handles::default();
        let is_handle = |class: &str| [UNSAFE, VAR_HANDLE].contains(&class) || updaters::CLASSES.contains(&class);
        if !insts().any(|inst| matches!(inst.op, Op::Invoke(_, method) if is_handle(method.owner.as_str()))) {
            return handles;
        }
        for inst in insts() {
            let Op::Get(Place::Static(field), _) = inst.op else { continue };
            let Ok(field) = bodies.hierarchy.resolve_field(field).map(|field| field.member) else { continue };
            if let Some(target) = target_of(bodies, field) {
                handles.targets.insert(inst.results[0], target);
                handles.consulted.push(field.owner);
                handles.plumbing.insert(inst.results[0]);
            } else if field.reference_type().is_some_and(|ty| ty.as_str() == UNSAFE) {
                handles.plumbing.insert(inst.results[0]);
            }
        }
        let mut needed: Vec<Value> = Vec::new();
        for block in function.blocks.values() {
            needed.extend(block.terminator.operands());
            needed.extend(block.terminator.edges().flat_map(|edge| &edge.args));
            for inst in block.insts.iter().filter(|inst| inst.op != Op::Check(Check::NotNull)) {
                let expanded = handles.expansion(function, inst).map_or(Vec::new(), |expansion| expansion.plumbing);
                let skipped = usize::from(handles.shortcut(inst).is_some());
                needed.extend(inst.args.iter().skip(skipped).filter(|arg| !expanded.contains(arg)));
            }
        }
        handles.plumbing.retain(|value| !needed.contains(value));
        handles
    }

    pub fn is_plumbing(&self, inst: &Inst) -> bool {
        match inst.op {
            Op::Get(Place::Static(_), _) => self.plumbing.contains(&inst.results[0]),
            Op::Check(Check::NotNull) => self.plumbing.contains(&inst.args[0]),
            _ => false,
        }
    }

    /// Emits the access and gives its result, if the call is one.
    pub fn expand(&self, builder: &mut Builder, method: MethodRef, call: &Inst) -> Option<Option<Value>> {
        match self.shortcut(call) {
            Some(Shortcut::Updater(method, field)) => return Some(method.expand(builder, field, &call.args[1..])),
            Some(Shortcut::ByteView { access, is_big_endian }) => {
                let args = [&call.args[1..], &[builder.i32(is_big_endian.into())]].concat();
                let results =
                    builder.emit(Op::Invoke(Dispatch::Static, access), &args, access.result_type().as_slice());
                return Some(results.first().copied());
            }
            None => {}
        }
        let Expansion { place, mode, order, object, rest, .. } = self.expansion(builder.function, call)?;
        builder.effect(Op::Check(Check::NotNull), &[object]);
        if let Place::Element(_) = place {
            let length = builder.value(Op::ArrayLength(Access::default()), &[object], Type::I32);
            builder.effect(Op::Check(Check::Bounds), &[rest[0], length]);
        }
        let (args, ty) = ([&[object], rest].concat(), place.storage().value_type());
        let access = Access { order, ..Access::default() };
        let result = match mode {
            Mode::Get => builder.value(Op::Get(place, access), &args, ty),
            Mode::Set => {
                builder.effect(Op::Put(place, access), &args);
                return Some(None);
            }
            Mode::Update(op) => builder.value(Op::Update(place, op, access), &args, ty),
            Mode::CompareAndSet => {
                let old = builder.value(Op::Update(place, AtomicOp::CompareExchange, access), &args, ty);
                builder.compare(Condition::Eq, old, args[args.len() - 2])
            }
        };
        // A call that drops a handle's result has a void descriptor.
        Some(method.result_type().map(|_| result))
    }

    fn shortcut(&self, call: &Inst) -> Option<Shortcut> {
        let Op::Invoke(Dispatch::Virtual, method) = call.op else { return None };
        match *self.targets.get(call.args.first()?)? {
            Target::Updated(field) => Some(Shortcut::Updater(updaters::Method::named(&method.name)?, field)),
            Target::ByteView { array, is_big_endian } => {
                let element = array.as_str().strip_prefix('[').filter(|&element| "SCIJFD".contains(element))?;
                let signature = match method.name.as_str() {
                    "get" if method.descriptor.as_str() == format!("([BI){element}") => {
                        format!("get{element}([BIZ){element}")
                    }
                    "set" if method.descriptor.as_str() == format!("([BI{element})V") => format!("set([BI{element}Z)V"),
                    _ => return None,
                };
                Some(Shortcut::ByteView {
                    access: runtime::method(&format!("jdk/ByteViews.{signature}")),
                    is_big_endian,
                })
            }
            Target::Place(_) => None,
        }
    }

    fn expansion<'a>(&self, function: &Function, call: &'a Inst) -> Option<Expansion<'a>> {
        let Op::Invoke(_, method) = call.op else { return None };
        let (plumbing, object, rest) = match (method.owner.as_str(), &call.args[..]) {
            (UNSAFE, [unsafe_object, object, offset, rest @ ..]) => (vec![*unsafe_object, *offset], *object, rest),
            (VAR_HANDLE, [handle, object, rest @ ..]) => (vec![*handle], *object, rest),
            _ => return None,
        };
        let Target::Place(place) = *self.targets.get(plumbing.last()?)? else { return None };
        let (mode, order) = mode(&method.name)?;
        let (storage, values) = (place.storage(), rest.get(place.address_operands() - 1..)?);
        let is_atomic = matches!(storage, Storage::I32 | Storage::I64 | Storage::Ref);
        let (count, result) = match mode {
            Mode::Get => (0, Some(storage.value_type())),
            Mode::Set => (1, None),
            Mode::CompareAndSet if is_atomic => (2, Some(Type::I32)),
            Mode::Update(op) if is_atomic => {
                (1 + usize::from(op == AtomicOp::CompareExchange), Some(storage.value_type()))
            }
            _ => return None,
        };
        // A handle converts other types, by boxing for one.
        let is_exact = values.len() == count
            && values.iter().all(|&value| function.values[value] == storage.value_type())
            && (method.result_type().is_none() || method.result_type() == result);
        is_exact.then_some(Expansion { place, mode, order, plumbing, object, rest })
    }
}

fn target_of(bodies: &Bodies, handle: FieldRef) -> Option<Target> {
    let field_named = |owner: TypeName, name: &str| {
        let fields = bodies.hierarchy.class(owner).ok()?.declared_instance_fields();
        let mut named = fields.into_iter().filter(|field| field.name == name);
        // A class file may give one name to fields of several types.
        named.next().filter(|_| named.next().is_none())
    };
    Some(match bodies.initializer(handle) {
        Initializer::FieldHandle(owner, name) => Target::Place(Place::Field(field_named(owner, &name)?)),
        Initializer::ElementHandle(array) => Target::Place(Place::Element(array.element_storage()?)),
        Initializer::ByteView { array, is_big_endian } => Target::ByteView { array, is_big_endian },
        Initializer::Updater(owner, name) => {
            // One that a subclass makes in another package may accept only that subclass's objects.
            let is_narrowed =
                owner.package() != handle.owner.package() && bodies.hierarchy.is_subtype(handle.owner, owner);
            Target::Updated(field_named(owner, &name).filter(|_| !is_narrowed)?)
        }
        _ => return None,
    })
}

/// An access mode's name, perhaps with `Unsafe`'s type after it. Any order but plain is made the strongest.
fn mode(name: &str) -> Option<(Mode, Order)> {
    const MODES: &[(&str, Mode)] = &[
        ("compareAndSet", Mode::CompareAndSet),
        ("weakCompareAndSet", Mode::CompareAndSet),
        ("compareAndExchange", Mode::Update(AtomicOp::CompareExchange)),
        ("getAndAdd", Mode::Update(AtomicOp::Add)),
        ("getAndSet", Mode::Update(AtomicOp::Exchange)),
        ("getAndBitwiseOr", Mode::Update(AtomicOp::Or)),
        ("getAndBitwiseAnd", Mode::Update(AtomicOp::And)),
        ("getAndBitwiseXor", Mode::Update(AtomicOp::Xor)),
        ("get", Mode::Get),
        ("set", Mode::Set),
        ("put", Mode::Set),
    ];
    let &(_, mode) = MODES.iter().find(|(prefix, _)| name.starts_with(prefix))?;
    let is_ordered = !matches!(mode, Mode::Get | Mode::Set)
        || ["Volatile", "Acquire", "Release", "Opaque"].iter().any(|suffix| name.ends_with(suffix));
    Some((mode, if is_ordered { Order::Volatile } else { Order::Plain }))
}
