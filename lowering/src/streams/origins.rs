//! Looks back from a stream, a function or a collector for the places where it may have been made.
//!
//! It follows merges, final fields, and calls into the program and into the JDK's factories of such objects, each call in
//! a context of its own. It reads no conditions. What comes from anywhere else is *open*.

use super::chains;
use crate::Program;
use crate::flow::OrderedSet;
use crate::java::bodies::class_initializer;
use crate::java::captures::instructions;
use crate::java::hierarchy::Hierarchy;
use frontend_jvm::Source;
use rustc_hash::FxHashMap;
use ssa::{Check, Dispatch, FieldRef, Function, Inst, MethodRef, Op, Place, Terminator, TypeName, Value};
use std::rc::Rc;

/// Of calls within calls.
const MAX_DEPTH: usize = 12;

/// The starts of the names of the JDK's classes whose code is followed.
const FOLLOWED: [&str; 8] = [
    "java/util/Collections",
    "java/util/Comparator",
    "java/util/Map$Entry",
    "java/util/Objects",
    "java/util/function/",
    "java/util/stream/Collector",
    "java/util/stream/Stream",
    "java/util/stream/BaseStream",
];

/// A method with what its arguments are. Those of a root are unknown, and it has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Context(usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    Value(Context, Value),
    Object(Origin),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// An instance of this class, made as that value.
    Made(TypeName, Context, Value),
    /// Any instance of this class.
    Any(TypeName),
    /// The result of a call that begins or continues a stream.
    Stream(Context, Value),
}

impl Origin {
    pub fn class(self) -> Option<TypeName> {
        match self {
            Origin::Made(class, ..) | Origin::Any(class) => Some(class),
            Origin::Stream(..) => None,
        }
    }
}

#[derive(Clone, Default)]
pub struct Found {
    pub origins: OrderedSet<Origin>,
    pub is_open: bool,
}

/// A method's code, with where each value comes from.
pub struct Code {
    pub function: Function,
    definitions: FxHashMap<Value, Inst>,
    incoming: FxHashMap<Value, Vec<Value>>,
}

/// One search: the terms that it has come to, and what it has found.
#[derive(Default)]
struct Search {
    terms: OrderedSet<Term>,
    found: Found,
}

pub struct Origins<'a> {
    program: &'a Program<'a>,
    pub hierarchy: &'a Hierarchy<'a>,
    /// The classes that deal with streams, comparators and collectors.
    classes: Vec<TypeName>,
    contexts: OrderedSet<(MethodRef, Vec<Term>)>,
    depths: Vec<usize>,
    codes: FxHashMap<MethodRef, Option<Rc<Code>>>,
    /// While a term is being searched for, it is open.
    known: FxHashMap<Term, Found>,
    escaped: Option<Rc<[(TypeName, Term)]>>,
}

/// The types of which an open value is taken to be any that has [escaped](Origins::escaped).
pub fn traced_types() -> impl Iterator<Item = TypeName> {
    let others = ["java/util/Comparator", "java/util/stream/Collector"];
    chains::STREAMS.iter().map(|(name, _)| *name).chain(others).map(TypeName::new)
}

impl<'a> Origins<'a> {
    pub fn new(program: &'a Program<'a>, classes: &[TypeName]) -> Origins<'a> {
        let (contexts, depths, codes, known, escaped) = Default::default();
        let (hierarchy, classes) = (&program.bodies.hierarchy, classes.to_vec());
        Origins { program, hierarchy, classes, contexts, depths, codes, known, escaped }
    }

    /// The methods of a class and of its lambdas' classes, as roots.
    pub fn roots(&mut self, class: TypeName) -> Vec<(Context, Rc<Code>)> {
        let classes = std::iter::once(class).chain(self.hierarchy.path.lambdas(class).unwrap_or_default());
        let classes: Vec<_> = classes.filter_map(|class| self.hierarchy.class(class).ok()).collect();
        let methods = classes.iter().flat_map(|class| &class.methods);
        methods.filter_map(|method| self.enter(method.reference, Vec::new(), 0)).collect()
    }

    /// The method and the arguments of a call that gives this value.
    pub fn call(&mut self, context: Context, value: Value) -> Option<(MethodRef, Vec<Term>)> {
        let code = self.code_of(context)?;
        let inst = code.definitions.get(&value)?;
        let Op::Invoke(_, method) = inst.op else { return None };
        Some((method, terms(context, inst)))
    }

    pub fn of(&mut self, term: Term) -> Found {
        if let Some(known) = self.known.get(&term) {
            return known.clone();
        }
        self.known.insert(term, Found { is_open: true, ..Found::default() });
        let found = self.search(|_, search| _ = search.terms.insert(term));
        self.known.insert(term, found.clone());
        found
    }

    /// As [`Origins::of`], with all of the type that have escaped if it is open.
    pub fn of_any(&mut self, term: Term, ty: TypeName) -> Found {
        let mut found = self.of(term);
        for &(_, other) in
            self.escaped().iter().filter(|(of_type, _)| found.is_open && *of_type == ty).collect::<Vec<_>>()
        {
            found.origins.extend(self.of(other).origins);
        }
        found
    }

    pub fn field(&mut self, holder: Origin, field: FieldRef) -> Found {
        self.search(|origins, search| origins.read(holder, field, search))
    }

    /// What a method without parameters returns.
    pub fn result(&mut self, receiver: Origin, method: MethodRef) -> Found {
        self.search(|origins, search| {
            origins.invoke(Dispatch::Virtual, method, vec![Term::Object(receiver)], 0, search)
        })
    }

    fn search(&mut self, begin: impl FnOnce(&mut Self, &mut Search)) -> Found {
        let mut search = Search::default();
        begin(self, &mut search);
        let mut next = 0;
        while let Some(&term) = search.terms.get_index(next) {
            match term {
                Term::Object(origin) => _ = search.found.origins.insert(origin),
                Term::Value(context, value) => self.step(context, value, &mut search),
            }
            next += 1;
        }
        search.found
    }

    fn step(&mut self, context: Context, value: Value, search: &mut Search) {
        let Some(code) = self.code_of(context) else { return };
        let Some(inst) = code.definitions.get(&value) else {
            let place = code.function.params().iter().position(|&param| param == value);
            match place.map(|place| (place, self.contexts[context.0].1.get(place))) {
                None => search
                    .terms
                    .extend(code.incoming.get(&value).into_iter().flatten().map(|&v| Term::Value(context, v))),
                Some((_, Some(&argument))) => _ = search.terms.insert(argument),
                Some((place, None)) => {
                    let method = self.contexts[context.0].0;
                    let receivers = code.function.params().len() - method.parameter_descriptors().count();
                    let descriptor = place.checked_sub(receivers).and_then(|n| method.parameter_descriptors().nth(n));
                    self.leave_open(descriptor, search);
                }
            }
            return;
        };
        match inst.op {
            Op::New(class) => _ = search.found.origins.insert(Origin::Made(class, context, value)),
            Op::Check(Check::Cast(_) | Check::NotNull) => _ = search.terms.insert(Term::Value(context, inst.args[0])),
            Op::Get(Place::Static(field), _) => self.read_static(context, field, search),
            Op::Get(Place::Field(field), _) => {
                let holders = self.of(Term::Value(context, inst.args[0]));
                holders.origins.into_iter().for_each(|holder| self.read(holder, field, search));
                if holders.is_open {
                    self.leave_open(Some(&field.descriptor), search);
                }
            }
            Op::Invoke(_, method) if chains::gives_its_receiver(method) => {
                search.terms.insert(Term::Value(context, inst.args[0]));
            }
            Op::Invoke(dispatch, method) if dispatch != Dispatch::Static && chains::builds_stream(method) => {
                search.found.origins.insert(Origin::Stream(context, value));
            }
            Op::Invoke(dispatch, method) => {
                self.invoke(dispatch, method, terms(context, inst), self.depths[context.0] + 1, search);
            }
            _ => search.found.is_open = true,
        }
    }

    /// A value of one of our layers' interfaces is one of the program's implementations.
    fn leave_open(&mut self, descriptor: Option<&str>, search: &mut Search) {
        match descriptor.and_then(TypeName::of_descriptor).filter(|ty| ty.as_str().starts_with(super::LAYERS)) {
            Some(ty) if self.hierarchy.class(ty).is_ok_and(|class| class.flags.is_interface()) => {
                let mut classes = self.program.arrivals.implementations(&self.program.bodies, ty);
                classes.retain(|&class| self.hierarchy.class(class).is_ok_and(|class| class.is_concrete()));
                classes.sort();
                search.found.origins.extend(classes.into_iter().map(Origin::Any));
            }
            _ => search.found.is_open = true,
        }
    }

    fn invoke(&mut self, dispatch: Dispatch, method: MethodRef, args: Vec<Term>, depth: usize, search: &mut Search) {
        let Ok(resolved) = self.hierarchy.resolve_method(method) else { return };
        let is_of_jdk = self.hierarchy.source(resolved.member.owner) == Some(Source::Jdk);
        if is_of_jdk && chains::returns_stream(method) {
            // Only the default `mapMulti` and its kin continue a stream, by way of `flatMap`.
            if method.name.starts_with("mapMulti") {
                self.follow(resolved.member, args, depth, search);
            }
        } else if matches!(dispatch, Dispatch::Static | Dispatch::Special) || resolved.flags.is_private() {
            self.follow_if_known(resolved.member, args, depth, search);
        } else {
            let receivers = self.of(args[0]);
            for receiver in receivers.origins {
                let class = receiver.class().filter(|&class| self.hierarchy.is_subtype(class, resolved.member.owner));
                if let Some(target) = class.and_then(|class| self.hierarchy.select(class, resolved).ok()) {
                    self.follow_if_known(target, [&[Term::Object(receiver)], &args[1..]].concat(), depth, search);
                }
            }
            if receivers.is_open {
                let is_exact = resolved.flags.is_final() || self.hierarchy.is_leaf(method.owner);
                search.found.is_open |= !is_exact;
                self.follow_if_known(resolved.member, args, depth, search);
            }
        }
    }

    fn follow_if_known(&mut self, method: MethodRef, args: Vec<Term>, depth: usize, search: &mut Search) {
        let is_followed = FOLLOWED.iter().any(|start| method.owner.as_str().starts_with(start));
        if is_followed || self.hierarchy.source(method.owner) >= Some(Source::Input) {
            self.follow(method, args, depth, search);
        } else {
            search.found.is_open = true;
        }
    }

    fn follow(&mut self, method: MethodRef, args: Vec<Term>, depth: usize, search: &mut Search) {
        let Some((context, code)) = self.enter(method, args, depth) else {
            search.found.is_open = true;
            return;
        };
        for block in code.function.reverse_postorder() {
            if let Terminator::Return(values) = &code.function.blocks[block].terminator {
                search.terms.extend(values.iter().map(|&value| Term::Value(context, value)));
            }
        }
    }

    fn read(&mut self, holder: Origin, field: FieldRef, search: &mut Search) {
        let Ok(field) = self.hierarchy.resolve_field(field) else { return };
        match holder {
            _ if !holder.class().is_some_and(|class| self.hierarchy.is_subtype(class, field.member.owner)) => {}
            Origin::Made(_, context, _) if field.flags.is_final() => {
                self.find_stores(context, holder, field.member, search)
            }
            _ => search.found.is_open = true,
        }
    }

    /// Looks where the object is made, and in its constructors.
    fn find_stores(&mut self, context: Context, holder: Origin, field: FieldRef, search: &mut Search) {
        let Some(code) = self.code_of(context) else { return };
        for inst in instructions(&code.function) {
            let is_store = matches!(inst.op, Op::Put(Place::Field(stored), _) if stored == field);
            let constructor = match inst.op {
                Op::Invoke(_, called)
                    if called.name == "<init>" && self.hierarchy.is_subtype(called.owner, field.owner) =>
                {
                    Some(called)
                }
                _ => None,
            };
            if !is_store && constructor.is_none()
                || !self.of(Term::Value(context, inst.args[0])).origins.contains(&holder)
            {
                continue;
            }
            match constructor.map(|called| self.enter(called, terms(context, inst), self.depths[context.0] + 1)) {
                None => _ = search.terms.insert(Term::Value(context, inst.args[1])),
                Some(Some((inner, _))) => self.find_stores(inner, holder, field, search),
                Some(None) => search.found.is_open = true,
            }
        }
    }

    fn read_static(&mut self, reader: Context, field: FieldRef, search: &mut Search) {
        let Ok(field) = self.hierarchy.resolve_field(field) else { return };
        let (method, args) = self.contexts[reader.0].clone();
        // `reversed` comes here, and gives a constant only for a constant. Every class that can be compared would follow.
        if method.owner.as_str() == "java/util/Collections" && method.name == "reverseOrder" && !args.is_empty() {
            let reversed = self.of(args[0]);
            let is_constant = |class: TypeName| {
                class.as_str().ends_with("$ReverseComparator") || class.as_str().ends_with("$NaturalOrderComparator")
            };
            if !reversed.is_open && !reversed.origins.iter().filter_map(|origin| origin.class()).any(is_constant) {
                return;
            }
        }
        let initializer = self.enter(class_initializer(field.member.owner), Vec::new(), 0);
        search.found.is_open |= !field.flags.is_final() || initializer.is_none();
        if let Some((context, code)) = initializer {
            let stores = instructions(&code.function)
                .filter(|inst| matches!(inst.op, Op::Put(Place::Static(stored), _) if stored == field.member));
            search.terms.extend(stores.map(|store| Term::Value(context, store.args[0])));
        }
    }

    /// The results of calls, with their types, that are returned, stored or passed to anything but the JDK's pipelines.
    fn escaped(&mut self) -> Rc<[(TypeName, Term)]> {
        if self.escaped.is_none() {
            let traced: Vec<_> = traced_types().collect();
            let roots: Vec<_> = self.classes.clone().into_iter().flat_map(|class| self.roots(class)).collect();
            let all = roots.iter().flat_map(|(context, code)| {
                let results = code.escaping_results().into_iter().filter(|(ty, _)| traced.contains(ty));
                results.map(|(ty, value)| (ty, Term::Value(*context, value)))
            });
            self.escaped = Some(all.collect());
        }
        self.escaped.clone().unwrap_or_default()
    }

    fn enter(&mut self, method: MethodRef, args: Vec<Term>, depth: usize) -> Option<(Context, Rc<Code>)> {
        let code = self.code(method).filter(|_| depth <= MAX_DEPTH)?;
        let (number, is_new) = self.contexts.insert_full((method, args));
        self.depths.extend(is_new.then_some(depth));
        Some((Context(number), code))
    }

    fn code_of(&mut self, context: Context) -> Option<Rc<Code>> {
        self.code(self.contexts[context.0].0)
    }

    fn code(&mut self, method: MethodRef) -> Option<Rc<Code>> {
        let path = self.hierarchy.path;
        self.codes.entry(method).or_insert_with(|| path.body(method).ok().map(Code::new).map(Rc::new)).clone()
    }
}

pub fn terms(context: Context, inst: &Inst) -> Vec<Term> {
    inst.args.iter().map(|&arg| Term::Value(context, arg)).collect()
}

impl Code {
    fn new(function: Function) -> Code {
        let defining = instructions(&function).filter(|inst| !inst.results.is_empty());
        let definitions = defining.map(|inst| (inst.results[0], inst.clone())).collect();
        let mut incoming = FxHashMap::<_, Vec<_>>::default();
        for edge in function.reverse_postorder().into_iter().flat_map(|block| function.blocks[block].terminator.edges())
        {
            for (&param, &arg) in function.blocks[edge.target].params.iter().zip(&edge.args) {
                incoming.entry(param).or_default().push(arg);
            }
        }
        Code { function, definitions, incoming }
    }

    fn escaping_results(&self) -> Vec<(TypeName, Value)> {
        let mut values = OrderedSet::default();
        for block in self.function.reverse_postorder().into_iter().map(|block| &self.function.blocks[block]) {
            for inst in &block.insts {
                match inst.op {
                    Op::Invoke(_, method) if method.owner.package() == "java/util/stream" && method.name != "of" => {}
                    Op::Invoke(_, method) if method.owner.as_str() == "java/util/Comparator" => {}
                    Op::Invoke(..) | Op::Put(..) => values.extend(inst.args.iter().copied()),
                    _ => {}
                }
            }
            if let Terminator::Return(returned) = &block.terminator {
                values.extend(returned.iter().copied());
            }
        }
        let (mut results, mut next) = (Vec::new(), 0);
        while let Some(&value) = values.get_index(next) {
            match self.definitions.get(&value).map(|inst| (&inst.op, &inst.args)) {
                None => values.extend(self.incoming.get(&value).into_iter().flatten().copied()),
                Some((Op::Check(_), args)) => _ = values.insert(args[0]),
                Some((Op::Invoke(_, method), args)) if chains::gives_its_receiver(*method) => {
                    _ = values.insert(args[0])
                }
                Some((Op::Invoke(_, method), _)) => {
                    results.extend(TypeName::of_descriptor(method.result_descriptor()).map(|ty| (ty, value)));
                }
                _ => {}
            }
            next += 1;
        }
        results
    }
}
