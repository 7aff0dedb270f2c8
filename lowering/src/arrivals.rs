//! The classes whose instances may arrive from the host, as far as the class path tells.
//!
//! For one of the input's own types, that is every subtype on the class path, and so it is for a library's where that
//! costs little. For the JDK's it would be far too many, so it is those of the [`Forecast`].

use crate::flow::OrderedSet;
use crate::flow::Scope;
use crate::forecast::Forecast;
use crate::java::bodies::Bodies;
use crate::java::cache::Cache;
use frontend_jvm::{Source, Summary};
use rustc_hash::{FxHashMap, FxHashSet};
use ssa::{FieldRef, TypeName};
use std::sync::{Arc, OnceLock};

/// A library's type with more subtypes than this, as Scala's `Function1` has, is never compiled for them all.
const MOST_SUBTYPES: usize = 400;
/// One with so few always is, since a provider that is loaded by name is not foreseen.
const FEW_SUBTYPES: usize = 8;

/// Types that tell next to nothing of their objects.
const ANY_VALUE: [&str; 2] = ["java/lang/Object", "java/lang/Comparable"];

/// The classes of the input and its libraries, and who names whom.
pub struct Arrivals {
    summaries: Vec<Summary>,
    by_name: FxHashMap<TypeName, usize>,
    subtypes: FxHashMap<TypeName, Vec<TypeName>>,
    mentioners: FxHashMap<TypeName, Vec<TypeName>>,
    crowded: Cache<TypeName, bool>,
    /// The types that the input names.
    named_by_input: FxHashSet<TypeName>,
    forecast: OnceLock<Forecast>,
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
            Ok(class) if !scope.leaves_open(Some(class.source)) && !self.is_crowded(bodies, base) => {
                self.implementations(bodies, base)
            }
            // Those that come from native code cannot be foreseen.
            _ if hierarchy.is_buffer(base) => hierarchy.path.jdk_package("java/nio"),
            Ok(class) if !class.permitted_subclasses.is_empty() => {
                let subtypes = class
                    .permitted_subclasses
                    .iter()
                    .map(|&sub| self.candidates(bodies, scope, sub, found_in, extra_types));
                subtypes.flat_map(|classes| classes.to_vec()).collect()
            }
            Ok(class) if class.flags.is_final() => Vec::new(),
            _ => self.expected(bodies, base, found_in),
        };
        classes.push(base);
        for &extra in extra_types {
            classes.push(extra);
            classes.extend(hierarchy.path.lambdas(extra).unwrap_or_default());
        }
        concrete_subtypes(bodies, classes, base).into()
    }

    /// What the forecast says of a type of the JDK or a library.
    fn expected(&self, bodies: &Bodies, base: TypeName, found_in: Option<FieldRef>) -> Vec<TypeName> {
        let forecast = self.forecast(bodies);
        let is_of_library = |class: &TypeName| bodies.hierarchy.source(*class) == Some(Source::Library);
        let mut classes = forecast.held_in(bodies, found_in);
        if is_of_library(&base) {
            classes.extend(&forecast.made);
        }
        if !forecast.is_complete {
            // Many classes of a library that was only partly read are more likely to be all wrong than all there are.
            classes = concrete_subtypes(bodies, classes, base);
            if classes.iter().copied().filter(is_of_library).count() > FEW_SUBTYPES {
                classes.retain(|class| !is_of_library(class));
            }
            if ANY_VALUE.contains(&base.as_str()) {
                let is_common = |class: &TypeName| {
                    class.package() == "java/lang" && bodies.hierarchy.is_subtype(*class, TypeName::new(ANY_VALUE[1]))
                };
                classes.retain(|class| {
                    bodies.hierarchy.source(*class) != Some(Source::Jdk)
                        || is_common(class)
                        || self.named_by_input.contains(class)
                });
            }
        }
        let is_unsure = |field: &FieldRef| !forecast.is_complete || is_of_library(&field.owner);
        if let Some(field) = found_in.filter(is_unsure).filter(|_| !ANY_VALUE.contains(&base.as_str())) {
            classes.extend(made_in(bodies, field.owner));
        }
        if is_of_library(&base) && !self.is_crowded(bodies, base) {
            let all = concrete_subtypes(bodies, self.implementations(bodies, base), base);
            if !forecast.is_complete || all.len() <= FEW_SUBTYPES {
                classes.extend(all);
            }
        }
        classes
    }

    /// For each of the classes that a call may come to, how many of them are about as likely. Of a hundred
    /// deserializers, the few that name a type which the program names too are the likelier ones.
    pub fn rivals(&self, classes: Vec<Option<TypeName>>) -> Vec<usize> {
        let shared_names = |class: &Option<TypeName>| {
            let summary = class.filter(|_| classes.len() > FEW_SUBTYPES).and_then(|class| self.summary(class));
            let names = summary.into_iter().flat_map(|summary| &summary.mentions);
            names.filter(|name| self.named_by_input.contains(name) && self.by_name.contains_key(name))
        };
        let mut counts = FxHashMap::<_, usize>::default();
        classes.iter().flat_map(shared_names).for_each(|name| *counts.entry(name).or_default() += 1);
        let rivals = |class| shared_names(class).map(|name| counts[name].max(2)).min();
        classes.iter().map(|class| rivals(class).unwrap_or(classes.len())).collect()
    }

    pub fn mentioners_of(&self, ty: TypeName) -> &[TypeName] {
        related(&self.mentioners, ty)
    }

    fn summary(&self, class: TypeName) -> Option<&Summary> {
        self.by_name.get(&class).map(|&index| &self.summaries[index])
    }

    pub fn new(summaries: Vec<Summary>) -> Arrivals {
        let (mut by_name, mut subtypes, mut mentioners) =
            <(FxHashMap<_, _>, FxHashMap<_, Vec<_>>, FxHashMap<_, Vec<_>>)>::default();
        for (index, summary) in summaries.iter().enumerate() {
            by_name.entry(summary.name).or_insert(index);
            summary.supertypes.iter().for_each(|&ty| subtypes.entry(ty).or_default().push(summary.name));
            summary.mentions.iter().for_each(|&ty| mentioners.entry(ty).or_default().push(summary.name));
        }
        let input = summaries.iter().filter(|summary| summary.source == Source::Input);
        let named_by_input = input.flat_map(|summary| &summary.mentions).copied().collect();
        Arrivals {
            named_by_input,
            summaries,
            by_name,
            subtypes,
            mentioners,
            crowded: Cache::default(),
            forecast: OnceLock::new(),
        }
    }

    /// The classes and lambdas that are subtypes of `base`, abstract ones too.
    pub fn implementations(&self, bodies: &Bodies, base: TypeName) -> Vec<TypeName> {
        let mut found = self.subtypes(base);
        let holders = self.possible_lambda_holders(bodies, &found);
        let lambdas = holders.into_iter().flat_map(|holder| bodies.hierarchy.path.lambdas(holder).unwrap_or_default());
        found.extend(lambdas.filter(|&lambda| bodies.hierarchy.is_subtype(lambda, base)));
        found.into_iter().collect()
    }

    /// Whether it is a library's type with too many subtypes to read them all.
    pub fn is_crowded(&self, bodies: &Bodies, base: TypeName) -> bool {
        bodies.hierarchy.source(base) == Some(Source::Library)
            && self.crowded.get_or(base, || {
                let subtypes = self.subtypes(base);
                subtypes.len() > MOST_SUBTYPES || self.possible_lambda_holders(bodies, &subtypes).len() > MOST_SUBTYPES
            })
    }

    fn subtypes(&self, base: TypeName) -> OrderedSet<TypeName> {
        closure([base], |ty| related(&self.subtypes, ty).to_vec())
    }

    fn possible_lambda_holders(&self, bodies: &Bodies, types: &OrderedSet<TypeName>) -> OrderedSet<TypeName> {
        let is_interface = |ty: &&TypeName| self.summary(**ty).is_none_or(|summary| summary.flags.is_interface());
        let is_functional = |ty: &&TypeName| {
            let Ok(class) = bodies.hierarchy.class(**ty) else { return false };
            let names =
                class.methods.iter().filter(|method| method.flags.is_abstract()).map(|method| method.reference.name);
            let names = names.filter(|name| !["equals", "hashCode", "toString"].contains(&name.as_str()));
            class.flags.is_interface() && OrderedSet::from_iter(names).len() <= 1
        };
        let interfaces = types.iter().filter(is_interface).filter(is_functional);
        interfaces.flat_map(|ty| related(&self.mentioners, *ty).iter().chain([ty])).copied().collect()
    }

    /// The classes of the input that use the API, or a library's package that has a carrier.
    pub fn api_users(&self) -> impl Iterator<Item = TypeName> {
        let carriers = related(&self.subtypes, *crate::carriers::CARRIER);
        let is_api = |package: &str| package == "dev/sassafras" || carriers.iter().any(|ty| ty.package() == package);
        let uses_api = move |summary: &&Summary| summary.mentions.iter().any(|ty| is_api(ty.package()));
        self.summaries.iter().filter(|summary| summary.source == Source::Input).filter(uses_api).map(|s| s.name)
    }

    fn forecast(&self, bodies: &Bodies) -> &Forecast {
        self.forecast.get_or_init(|| Forecast::new(bodies, &self.classes_around_kernels()))
    }

    /// The input's classes that lead to the kernels, and all that those name or that extend what they name.
    fn classes_around_kernels(&self) -> OrderedSet<TypeName> {
        let input = |class: &TypeName| self.summary(*class).filter(|summary| summary.source == Source::Input);
        let inputs = |classes: &[TypeName]| classes.iter().copied().filter(|class| input(class).is_some()).collect();
        let callers = closure(self.api_users(), |class| inputs(related(&self.mentioners, class)));
        let mut around = closure(callers, |class| {
            let mut next: Vec<_> = inputs(related(&self.subtypes, class));
            let named = input(&class).into_iter().flat_map(|summary| &summary.mentions);
            next.extend(named.filter(|&&class| self.summary(class).is_some()));
            next
        });
        around.retain(|class| input(class).is_some());
        around
    }
}

fn concrete_subtypes(bodies: &Bodies, mut classes: Vec<TypeName>, base: TypeName) -> Vec<TypeName> {
    let hierarchy = &bodies.hierarchy;
    classes.retain(|&class| !class.is_array() && hierarchy.is_subtype(class, base));
    classes.retain(|&class| hierarchy.class(class).is_ok_and(|class| class.is_concrete()));
    classes.sort();
    classes.dedup();
    classes
}

/// The classes and lambdas whose objects a class's own code makes.
fn made_in(bodies: &Bodies, class: TypeName) -> impl Iterator<Item = TypeName> {
    let path = bodies.hierarchy.path;
    let (methods, _) = path.member_references(class).unwrap_or_default();
    let constructors = methods.into_iter().filter(|method| method.name == "<init>");
    constructors.map(|method| method.owner).chain(path.lambdas(class).unwrap_or_default())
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
