//! Accesses through a `VarHandle`, a field updater or an `Unsafe` offset, as plain accesses of what they mean.
//!
//! Most code keeps one in a static final field, whose initialiser names what it is for, and then it costs nothing. The
//! rest is left to [`super::any_handle`] and [`super::offsets`].

use super::access_modes::AccessMode;
use super::any_handle::VAR_HANDLE;
use super::bodies::Bodies;
use super::hierarchy::Hierarchy;
use super::statics::{Initializer, class_initializer};
use super::{initialization, limits, offsets, runtime, updaters};
use rustc_hash::{FxHashMap, FxHashSet};
use ssa::{
    Access, Builder, Check, Dispatch, FieldRef, Function, Inst, MethodRef, Op, Place, Storage, Type, TypeName, Value,
};

const UNSAFE: &str = "jdk/internal/misc/Unsafe";
const OPEN_UNSAFE: &str = "sun/misc/Unsafe";

pub struct Handles<'b> {
    hierarchy: &'b Hierarchy<'b>,
    /// What each loaded handle or offset stands for.
    targets: FxHashMap<Value, Target>,
    /// Loaded handles, offsets and `Unsafe` objects that nothing needs once the accesses are expanded.
    plumbing: FxHashSet<Value>,
    pub consulted: Vec<TypeName>,
}

#[derive(Clone, Copy)]
enum Target {
    Field(FieldRef),
    Static(FieldRef),
    Elements(TypeName),
    ByteView { array: TypeName, is_big_endian: bool },
    Updated(FieldRef),
}

/// What takes the place of a call. None needs its first argument.
enum Expansion {
    ByteView {
        access: MethodRef,
        is_big_endian: bool,
    },
    Updater(updaters::Method, FieldRef),
    Handle(AccessMode, Place),
    /// It does not need its offset either.
    KnownOffset(AccessMode, FieldRef),
    /// With the descriptor of the variable.
    AnyOffset(AccessMode, &'static str),
}

impl<'b> Handles<'b> {
    pub fn find(bodies: &'b Bodies, function: &Function) -> Handles<'b> {
        let insts = || function.blocks.values().flat_map(|block| &block.insts);
        let (targets, plumbing, consulted) = Default::default();
        let mut handles = Handles { hierarchy: &bodies.hierarchy, targets, plumbing, consulted };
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
                needed.extend(handles.expansion(inst).map_or(inst.args.to_vec(), |it| it.arguments(inst)));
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

    /// Emits the access and gives its result, if the call, in the code of the class `user`, is one.
    pub fn expand(
        &self,
        builder: &mut Builder,
        user: TypeName,
        method: MethodRef,
        call: &Inst,
    ) -> Option<Option<Value>> {
        let expansion = self.expansion(call)?;
        let mut args = expansion.arguments(call);
        let result = match expansion {
            Expansion::Updater(method, field) => method.expand(builder, field, &args),
            Expansion::ByteView { access, is_big_endian } => {
                args.push(builder.i32(is_big_endian.into()));
                let results = access.result_type();
                builder.emit(Op::Invoke(Dispatch::Static, access), &args, results.as_slice()).first().copied()
            }
            Expansion::AnyOffset(mode, variable) => offsets::access(builder, mode, variable, &args),
            Expansion::KnownOffset(mode, field) => {
                builder.effect(Op::Check(Check::NotNull), &args[..1]);
                mode.emit(builder, Place::Field(field), &args)
            }
            Expansion::Handle(mode, place) => {
                initialization::guard(self.hierarchy, builder, user, &Op::Get(place, Access::default()));
                check_address(builder, place, &args);
                let result = mode.emit(builder, place, &args);
                match result.zip(TypeName::of_descriptor(method.result_descriptor())) {
                    Some((object, ty)) => Some(builder.value(Op::Check(Check::Cast(ty)), &[object], Type::Ref)),
                    None => result,
                }
            }
        };
        // A call that drops a handle's result has a void descriptor.
        Some(method.result_type().and(result))
    }

    fn expansion(&self, call: &Inst) -> Option<Expansion> {
        let Op::Invoke(Dispatch::Virtual, method) = call.op else { return None };
        if [UNSAFE, OPEN_UNSAFE].contains(&method.owner.as_str()) {
            return self.of_unsafe(method, call);
        }
        match *self.targets.get(call.args.first()?)? {
            Target::Updated(field) => Some(Expansion::Updater(updaters::Method::named(&method.name)?, field)),
            Target::ByteView { array, is_big_endian } => {
                let element = array.as_str().strip_prefix('[').filter(|&element| "SCIJFD".contains(element))?;
                let signature = match method.name.as_str() {
                    "get" if method.descriptor.as_str() == format!("([BI){element}") => {
                        format!("get{element}([BIZ){element}")
                    }
                    "set" if method.descriptor.as_str() == format!("([BI{element})V") => format!("set([BI{element}Z)V"),
                    _ => return None,
                };
                let access = runtime::method(&format!("jdk/ByteViews.{signature}"));
                Some(Expansion::ByteView { access, is_big_endian })
            }
            Target::Field(field) => {
                self.of_handle(method, Place::Field(field), &[&field.owner.descriptor()], &field.descriptor)
            }
            Target::Static(field) => self.of_handle(method, Place::Static(field), &[], &field.descriptor),
            Target::Elements(array) => {
                let place = Place::Element(array.element_storage()?);
                self.of_handle(method, place, &[array.as_str(), "I"], &array.as_str()[1..])
            }
        }
    }

    fn of_unsafe(&self, method: MethodRef, call: &Inst) -> Option<Expansion> {
        let mode = AccessMode::named(&method.name)?;
        let variable = method.parameter_descriptors().nth(2).unwrap_or(method.result_descriptor());
        let descriptor = format!("(Ljava/lang/Object;J{}){}", variable.repeat(mode.operands()), mode.result(variable)?);
        (method.descriptor.as_str() == descriptor).then(|| match self.targets.get(&call.args[2]) {
            Some(&Target::Field(field)) if field.storage() == Storage::of_descriptor(variable) => {
                Expansion::KnownOffset(mode, field)
            }
            _ => Expansion::AnyOffset(mode, variable),
        })
    }

    /// None if the handle would have to convert an argument, or would throw.
    fn of_handle(&self, method: MethodRef, place: Place, coordinates: &[&str], variable: &str) -> Option<Expansion> {
        let mode = AccessMode::named(&method.name).filter(|_| method.name != "getClass")?;
        let fits = |given: &str, taken: &str| match TypeName::of_descriptor(given).zip(TypeName::of_descriptor(taken)) {
            // A literal null has the type `Void`.
            Some((given, taken)) => given.as_str() == "java/lang/Void" || self.hierarchy.is_subtype(given, taken),
            None => given == taken,
        };
        let taken = [coordinates, &vec![variable; mode.operands()]].concat();
        let (result, wanted) = (mode.result(variable)?, method.result_descriptor());
        let is_final = |field| self.hierarchy.resolve_field(field).is_ok_and(|field| field.flags.is_final());
        let is_read_only = matches!(place, Place::Field(field) | Place::Static(field) if is_final(field));
        let is_exact = method.parameter_descriptors().count() == taken.len()
            && method.parameter_descriptors().zip(taken).all(|(given, taken)| fits(given, taken))
            && (wanted == "V" || wanted == result || wanted.len() > 1 && result.len() > 1);
        (is_exact && !(is_read_only && mode.writes())).then_some(Expansion::Handle(mode, place))
    }
}

impl Expansion {
    /// Those of the call's that it needs.
    fn arguments(&self, call: &Inst) -> Vec<Value> {
        match self {
            Expansion::KnownOffset(..) => [&call.args[1..2], &call.args[3..]].concat(),
            _ => call.args[1..].to_vec(),
        }
    }
}

fn check_address(builder: &mut Builder, place: Place, args: &[Value]) {
    if place.address_operands() > 0 {
        builder.effect(Op::Check(Check::NotNull), &args[..1]);
    }
    if let Place::Element(storage) = place {
        let length = builder.value(Op::ArrayLength(Access::default()), &args[..1], Type::I32);
        builder.effect(Op::Check(Check::Bounds), &[args[1], length]);
        if let (Storage::Ref, [array, _, .., stored]) = (storage, args) {
            builder.effect(Op::Check(Check::Store), &[*array, *stored]);
        }
    }
}

fn target_of(bodies: &Bodies, handle: FieldRef) -> Option<Target> {
    let field_named = |owner: TypeName, name: &str, is_static: bool| {
        let class = bodies.hierarchy.class(owner).ok()?;
        let mut named = class.fields.iter().filter(|field| field.reference.name == name);
        // A class file may give one name to fields of several types.
        let field = named.next().filter(|field| field.flags.is_static() == is_static && named.next().is_none())?;
        limits::field_refusal(&bodies.hierarchy, class_initializer(owner), field.reference)
            .is_none()
            .then_some(field.reference)
    };
    Some(match bodies.initializer(handle) {
        Initializer::FieldHandle(owner, name) => Target::Field(field_named(owner, &name, false)?),
        Initializer::StaticHandle(owner, name) => Target::Static(field_named(owner, &name, true)?),
        Initializer::ElementHandle(array) => Target::Elements(array),
        Initializer::ByteView { array, is_big_endian } => Target::ByteView { array, is_big_endian },
        Initializer::Updater(owner, name) => {
            // One that a subclass makes in another package may accept only that subclass's objects.
            let is_narrowed =
                owner.package() != handle.owner.package() && bodies.hierarchy.is_subtype(handle.owner, owner);
            Target::Updated(field_named(owner, &name, false).filter(|_| !is_narrowed)?)
        }
        _ => return None,
    })
}
