//! The classes whose instances may arrive from the host, as far as the class path tells.
//!
//! For one of the program's own types, that is every subtype on the class path. For one of the JDK's it would be far
//! too many, so it is those that the code *around* the kernels can make: its classes and lambdas, and the JDK's
//! classes behind the members that it names. For what a kernel finds in one of the JDK's own fields, it is just those that
//! this code can put there.

use crate::flow::OrderedSet;
use crate::flow::Scope;
use crate::flow::host::{self, Contents};
use crate::java::bodies::Bodies;
use frontend_jvm::{Source, Summary};
use rustc_hash::{FxHashMap, FxHashSet};
use ssa::{FieldRef, TypeName};
use std::sync::{Arc, OnceLock};

/// What a program holds without naming a member that makes it: literals, and the list that `Device.map` returns.
const FROM_THE_JVM_AND_THE_API: [&str; 3] = ["java/lang/String", "java/lang/Class", "java/util/ArrayList"];

/// More of libraries' classes than this name most of the JDK, and working out what they can make would not end.
const MAX_LIBRARY_CLASSES: usize = 3000;
/// In such a program, a class that leads to more than this many is a framework's, and what it names is left out.
const FRAMEWORK_CLASSES: usize = 1000;

/// The classes of the input and its libraries, and who names whom.
pub struct Arrivals {
    summaries: Vec<Summary>,
    by_name: FxHashMap<TypeName, usize>,
    subtypes: FxHashMap<TypeName, Vec<TypeName>>,
    mentioners: FxHashMap<TypeName, Vec<TypeName>>,
    /// For each scope.
    around_kernels: [OnceLock<Around>; 2],
}

struct Around {
    is_whole: bool,
    made: Vec<TypeName>,
    /// The classes of all objects that the program can hold.
    held: Vec<TypeName>,
    jdk_fields: FxHashMap<FieldRef, Contents>,
}

impl Arrivals {
    /// The concrete subtypes of `base` that may arrive, sorted.
    pub fn candidates(
        &self,
        bodies: &Bodies,
        scope: Scope,
        base: TypeName,
        found_in: Option<FieldRef>,
        extra_types: &[TypeName],
    ) -> Arc<[TypeName]> {
        let hierarchy = &bodies.hierarchy;
        let mut classes = match hierarchy.class(base) {
            Ok(class) if !scope.follows(Some(class.source)) => self.implementations(bodies, base),
            Ok(class) if !class.permitted_subclasses.is_empty() => {
                let subtypes = class
                    .permitted_subclasses
                    .iter()
                    .map(|&sub| self.candidates(bodies, scope, sub, found_in, extra_types));
                subtypes.flat_map(|classes| classes.to_vec()).collect()
            }
            Ok(class) if class.flags.is_final() => Vec::new(),
            _ => {
                let around = self.around(bodies, scope);
                let mut classes = around.held.clone();
                if hierarchy.source(base) == Some(Source::Library) {
                    classes.extend(&around.made);
                }
                if let Some(contents) = found_in.and_then(|field| around.jdk_fields.get(&field)) {
                    classes.retain(|&class| contents.from_program.iter().any(|&ty| hierarchy.is_subtype(class, ty)));
                    classes.extend(contents.classes.iter().chain(&contents.from_program));
                }
                classes
            }
        };
        classes.push(base);
        for &extra in extra_types {
            classes.push(extra);
            classes.extend(hierarchy.path.lambdas(extra).unwrap_or_default());
        }
        classes.retain(|&class| !class.is_array() && hierarchy.is_subtype(class, base));
        classes.retain(|&class| hierarchy.class(class).is_ok_and(|class| class.is_concrete()));
        classes.sort();
        classes.dedup();
        classes.into()
    }

    pub fn new(summaries: Vec<Summary>) -> Arrivals {
        let (mut by_name, mut subtypes, mut mentioners) =
            <(FxHashMap<_, _>, FxHashMap<_, Vec<_>>, FxHashMap<_, Vec<_>>)>::default();
        for (index, summary) in summaries.iter().enumerate() {
            by_name.entry(summary.name).or_insert(index);
            summary.supertypes.iter().for_each(|&ty| subtypes.entry(ty).or_default().push(summary.name));
            summary.mentions.iter().for_each(|&ty| mentioners.entry(ty).or_default().push(summary.name));
        }
        Arrivals { summaries, by_name, subtypes, mentioners, around_kernels: Default::default() }
    }

    /// The classes and lambdas that are subtypes of `base`, abstract ones too.
    pub fn implementations(&self, bodies: &Bodies, base: TypeName) -> Vec<TypeName> {
        let mut found = closure([base], |ty| related(&self.subtypes, ty).to_vec());
        let is_interface = |ty: &&TypeName| bodies.hierarchy.class(**ty).is_ok_and(|class| class.flags.is_interface());
        let holders: OrderedSet<_> = found
            .iter()
            .filter(is_interface)
            .flat_map(|ty| related(&self.mentioners, *ty).iter().chain([ty]))
            .copied()
            .collect();
        let lambdas = holders.into_iter().flat_map(|holder| bodies.hierarchy.path.lambdas(holder).unwrap_or_default());
        found.extend(lambdas.filter(|&lambda| bodies.hierarchy.is_subtype(lambda, base)));
        found.into_iter().collect()
    }

    /// The classes of the input that use the API, or a library's package that has a carrier.
    pub fn api_users(&self) -> impl Iterator<Item = TypeName> {
        let carriers = related(&self.subtypes, *crate::carriers::CARRIER);
        let is_api = |package: &str| package == "dev/sassafras" || carriers.iter().any(|ty| ty.package() == package);
        let uses_api = move |summary: &&Summary| summary.mentions.iter().any(|ty| is_api(ty.package()));
        self.summaries.iter().filter(|summary| summary.source == Source::Input).filter(uses_api).map(|s| s.name)
    }

    /// The classes that lead to the kernels, and all that those name.
    fn classes_around_kernels(&self) -> OrderedSet<TypeName> {
        let source = |ty: &TypeName| self.by_name.get(ty).map(|&index| self.summaries[index].source);
        let named_by = |class: TypeName| {
            let mentions = self.by_name.get(&class).map_or(&[][..], |&index| &self.summaries[index].mentions[..]);
            mentions.iter().copied().filter(|ty| source(ty).is_some())
        };
        let mut in_small_library = FxHashSet::default();
        let mut is_in_framework = |class: TypeName| {
            if source(&class) == Some(Source::Input) || in_small_library.contains(&class) {
                return false;
            }
            let mut visits = 0;
            let reach = closure([class], |ty| {
                visits += 1;
                if visits > FRAMEWORK_CLASSES { Vec::new() } else { named_by(ty).collect() }
            });
            let is_large = reach.len() > FRAMEWORK_CLASSES;
            if !is_large {
                in_small_library.extend(reach);
            }
            is_large
        };
        let callers = closure(self.api_users(), |class| related(&self.mentioners, class).to_vec());
        let around = |ends_at: &mut dyn FnMut(TypeName) -> bool| {
            closure(callers.iter().copied(), |class| {
                let mut next = if ends_at(class) { Vec::new() } else { named_by(class).collect() };
                next.extend(related(&self.subtypes, class).iter().filter(|ty| source(ty) == Some(Source::Input)));
                next
            })
        };
        let all = around(&mut |_| false);
        let in_libraries = all.iter().filter(|ty| source(ty) != Some(Source::Input)).count();
        if in_libraries <= MAX_LIBRARY_CLASSES { all } else { around(&mut is_in_framework) }
    }

    fn around(&self, bodies: &Bodies, scope: Scope) -> &Around {
        let around = self.around_kernels[scope as usize].get_or_init(|| self.find_around_kernels(bodies, scope));
        if around.is_whole || scope == Scope::Likely { around } else { self.around(bodies, Scope::Likely) }
    }

    fn find_around_kernels(&self, bodies: &Bodies, scope: Scope) -> Around {
        let hierarchy = &bodies.hierarchy;
        let mut around = self.classes_around_kernels();
        around.retain(|&class| !scope.follows(hierarchy.source(class)));
        let mut classes = Vec::new();
        let (mut methods, mut statics) = (OrderedSet::default(), OrderedSet::default());
        let is_followed = |ty| scope.follows(hierarchy.source(ty));
        for &class in &around {
            classes.push(class);
            classes.extend(hierarchy.path.lambdas(class).unwrap_or_default());
            let (named_methods, named_fields) = hierarchy.path.member_references(class).unwrap_or_default();
            for named in named_methods.into_iter().filter(|method| !method.owner.is_array()) {
                let resolved = hierarchy.resolve_method(named).ok().filter(|found| is_followed(found.member.owner));
                methods.extend(resolved.map(|found| if is_followed(named.owner) { named } else { found.member }));
            }
            let fields = named_fields.into_iter().filter_map(|field| hierarchy.resolve_field(field).ok());
            let fields = fields.filter(|f| f.flags.is_static() && f.member.reference_type().is_some());
            statics.extend(fields.map(|field| field.member).filter(|field| is_followed(field.owner)));
        }
        let (methods, statics) = (Vec::from_iter(methods), Vec::from_iter(statics));
        classes.retain(|&class| hierarchy.class(class).is_ok_and(|class| class.is_concrete()));
        let heap = host::explore(bodies, scope, &classes, &methods, &statics);
        let held = [
            classes,
            FROM_THE_JVM_AND_THE_API.map(TypeName::new).to_vec(),
            heap.escaped.classes,
            heap.escaped.from_program,
        ]
        .concat();
        Around {
            is_whole: heap.is_whole,
            made: heap.made,
            held: Vec::from_iter(OrderedSet::from_iter(held)),
            jdk_fields: heap.fields,
        }
    }
}

fn related(relation: &FxHashMap<TypeName, Vec<TypeName>>, ty: TypeName) -> &[TypeName] {
    relation.get(&ty).map_or(&[], Vec::as_slice)
}

fn closure(
    start: impl IntoIterator<Item = TypeName>,
    mut next: impl FnMut(TypeName) -> Vec<TypeName>,
) -> OrderedSet<TypeName> {
    let mut found: OrderedSet<_> = start.into_iter().collect();
    let mut index = 0;
    while let Some(&ty) = found.get_index(index) {
        found.extend(next(ty));
        index += 1;
    }
    found
}
