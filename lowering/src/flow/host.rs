//! Which of the JDK's and the libraries' classes a program can get hold of on the host, such as the private ones behind `List.of`.
//!
//! The program's own code is not read. It is taken to use each of their members that it names with any object that it has:
//! its own, and those that have *escaped* to it as results or as arguments of its callbacks. Both kinds of place are
//! [`ESCAPED`], and a host object stands for any escaped one of its type.

use super::Budget;
use super::catches::Catches;
use super::facts::{Fact, Home, Root};
use super::heap::Location;
use super::{CallSite, Flow, InstanceId, OrderedSet, Side};
use crate::java::bodies::{Bodies, Body, class_initializer};
use crate::java::limits;
use crate::java::runtime::{OBJECT, OBJECT_ARRAY};
use frontend_jvm::Source;
use rustc_hash::FxHashMap;
use ssa::{
    Access, Builder, Constant, Dispatch, Edge, FieldRef, Function, Literal, MethodRef, Op, Place, Storage, Terminator,
    Type, TypeName, Value,
};
use std::sync::Arc;

const ESCAPED: Location = Location::HostElements;

/// What one place may hold on the host, itself or in its arrays.
#[derive(Default)]
pub struct Contents {
    /// Classes that the followed code makes.
    pub classes: Vec<TypeName>,
    /// Any object of these types that the program has.
    pub from_program: Vec<TypeName>,
}

pub struct HostHeap {
    /// False if the budget ran out.
    pub is_complete: bool,
    /// The classes of all instances that the followed code makes.
    pub made: Vec<TypeName>,
    pub escaped: Contents,
    /// The followed classes' own fields, static or not.
    pub fields: FxHashMap<FieldRef, Contents>,
}

/// Whether the host's code from there is read, to learn which classes it makes.
pub fn follows(source: Option<Source>) -> bool {
    matches!(source, Some(Source::Jdk | Source::Library))
}

pub fn explore(bodies: &Bodies, program_classes: &[TypeName], methods: &[MethodRef], statics: &[FieldRef]) -> HostHeap {
    let mut flow = Flow::new(bodies, Side::Host { program_classes }, Budget::for_host());
    flow.arguments =
        vec![flow.facts.host(*OBJECT, false, Root::Untracked), flow.facts.host(*OBJECT_ARRAY, false, Root::Untracked)];
    flow.run(Arc::new(program(bodies, methods, statics)));
    let fields = flow.locations().filter_map(|location| match location {
        Location::Field(field) => field.reference_type().map(|_| (field, contents(&flow, location))),
        _ => None,
    });
    let made = flow.facts.all_objects().filter(|object| object.home == Home::Made).map(|object| object.ty).collect();
    HostHeap { is_complete: flow.is_complete(), made, fields: fields.collect(), escaped: contents(&flow, ESCAPED) }
}

fn contents(flow: &Flow, place: Location) -> Contents {
    let mut locations = OrderedSet::from_iter([place]);
    let mut contents = Contents::default();
    let mut next = 0;
    while let Some(&location) = locations.get_index(next) {
        for object in flow.facts.objects(flow.stored(location)).iter() {
            let element = std::iter::successors(Some(object.ty), |ty| ty.component()).last().unwrap_or(object.ty);
            match object.home {
                Home::MadeArray(site) => _ = locations.insert(Location::MadeElements(site)),
                Home::Made => contents.classes.push(object.ty),
                _ => contents.from_program.push(element),
            }
        }
        next += 1;
    }
    contents
}

/// A function that uses each member in a block of its own, and lets the result escape.
fn program(bodies: &Bodies, methods: &[MethodRef], statics: &[FieldRef]) -> Body {
    let mut function = Function::new("the program".into(), &[Type::I32], &[]);
    let (entry, key) = (function.entry(), function.params()[0]);
    let mut builder = Builder::at_end_of(&mut function, entry);
    let object = builder.value(Op::Literal(Literal::Argument(0)), &[], Type::Ref);
    let escaped = builder.value(Op::Literal(Literal::Argument(1)), &[], Type::Ref);
    let mut cases = Vec::new();
    let mut add_case = |emit: &dyn Fn(&mut Builder) -> Option<Value>| {
        builder.block = builder.function.add_block(&[]);
        cases.push((cases.len() as i32, Edge::from(builder.block)));
        if let Some(result) = emit(&mut builder).filter(|&result| builder.type_of(result) == Type::Ref) {
            builder.effect(Op::Put(Place::Element(Storage::Ref), Access::default()), &[escaped, key, result]);
        }
    };
    for method in methods.iter().copied().chain(methods.iter().find_map(|&method| limits::maker_behind(method))) {
        let is_static = bodies.hierarchy.resolve_method(method).is_ok_and(|method| method.flags.is_static());
        let is_concrete = bodies.hierarchy.class(method.owner).is_ok_and(|class| class.is_concrete());
        add_case(&|builder| {
            let made =
                (method.name == "<init>" && is_concrete).then(|| builder.value(Op::New(method.owner), &[], Type::Ref));
            let mut args = if is_static { Vec::new() } else { vec![made.unwrap_or(object)] };
            for descriptor in method.parameter_descriptors() {
                args.push(TypeName::of_descriptor(descriptor).map_or(key, |ty| {
                    let cast = builder.value(Op::Check(ssa::Check::Cast(ty)), &[object], Type::Ref);
                    let null = builder.constant(Constant::Null);
                    builder.value(Op::Select, &[key, cast, null], Type::Ref)
                }));
            }
            if let Some(made) = made {
                builder.effect(Op::Put(Place::Element(Storage::Ref), Access::default()), &[escaped, key, made]);
            }
            let dispatch = if is_static { Dispatch::Static } else { Dispatch::Virtual };
            let dispatch = if method.name == "<init>" { Dispatch::Special } else { dispatch };
            builder.emit(Op::Invoke(dispatch, method), &args, method.result_type().as_slice()).first().copied()
        });
    }
    for &field in statics {
        add_case(&|builder| Some(builder.value(Op::Get(Place::Static(field), Access::default()), &[], Type::Ref)));
    }
    let default = function.add_block(&[]).into();
    function.blocks[entry].terminator = Terminator::Switch { key, cases, default };
    let (order, method) = (function.reverse_postorder(), MethodRef::new(OBJECT.as_str(), "<program>", "(I)V"));
    let (broken, assumptions, consulted) = Default::default();
    Body { method, source: Source::Runtime, function, order, size: 0, broken, assumptions, consulted }
}

impl Flow<'_> {
    pub(super) fn with_escaped_objects(&mut self, reader: InstanceId, receivers: Fact) -> Fact {
        let mut all = receivers;
        for object in self.facts.objects(receivers).iter().filter(|object| object.is_host() && !object.exact) {
            let escaped = self.load(reader, ESCAPED);
            let fitting = self.facts.filter(escaped, object.ty);
            let made: Vec<_> = self.facts.objects(fitting).iter().filter(|object| !object.is_host()).copied().collect();
            let made = self.facts.of(made);
            all = self.facts.join(all, made);
        }
        all
    }

    /// Adds what the code that is not followed may do: return any object of the declared type, and keep the
    /// arguments that are given here.
    pub(super) fn complete_host_call(
        &mut self,
        method: MethodRef,
        site: &CallSite,
        args: &[Fact],
        result: Fact,
    ) -> Fact {
        if site.targets.iter().all(|target| target.instance().is_some()) && !site.targets.is_empty() {
            return result;
        }
        for &arg in args.iter().skip(1).filter(|arg| matches!(arg, Fact::Refs { .. })) {
            self.store(ESCAPED, arg);
        }
        let Some(declared) = TypeName::of_descriptor(method.result_descriptor()) else { return Fact::Number };
        let unknown = self.facts.host(declared, false, Root::Untracked).with_null(true);
        self.facts.join(result, unknown)
    }

    pub(super) fn run_initializer(&mut self, caller: InstanceId, class: TypeName) {
        let declares =
            self.hierarchy.class(class).is_ok_and(|linked| linked.declared(class_initializer(class)).is_some());
        if declares && let Ok(body) = self.bodies.body(class_initializer(class)) {
            let initializer = self.shared_instance(body);
            self.enter(caller, initializer, &[], Catches::NOTHING, self.instances[caller].surprise);
        }
    }
}
