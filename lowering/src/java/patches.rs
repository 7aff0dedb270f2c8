//! The table of substitutions: the device runtime's `@Replaces` methods, checked against the JDK at hand.
//!
//! Every target and every `@Alias` must be there, and a target must take what its substitute takes. What a private
//! member means cannot be checked by machine, so a release newer than those that were read is refused, and so is a
//! target whose code has changed ([`super::replaced_code`]).

use super::aliases;
use super::hierarchy::Hierarchy;
use super::runtime::{self, annotation, integer_element, string_elements};
use crate::Diagnostic;
use frontend_jvm::Annotation;
use rustc_hash::FxHashMap;
use ssa::{MethodRef, Storage, Type};
use std::ops::RangeInclusive;

const RELEASES: RangeInclusive<i64> = 17..=25;

/// Maps each replaced method to the one that runs instead.
pub fn read_table(hierarchy: &Hierarchy) -> Result<FxHashMap<MethodRef, MethodRef>, Vec<Diagnostic>> {
    let release = i64::from(hierarchy.path.jdk_version());
    let problem = |message: String| {
        let (oldest, newest) = RELEASES.into_inner();
        Diagnostic::new(message).with_help(&format!("use a JDK from {oldest} to {newest}, or a newer Sassafras"))
    };
    if !RELEASES.contains(&release) {
        return Err(vec![problem(format!("Sassafras has not been checked against the library of JDK {release}"))]);
    }
    let mut table = FxHashMap::default();
    let mut problems = Vec::new();
    for name in hierarchy.path.runtime_classes().into_iter().filter(|c| c.as_str().starts_with(runtime::PACKAGE)) {
        let class = hierarchy.class(name).map_err(|problem| vec![(*problem).clone()])?;
        for method in &class.methods {
            for text in members(&method.annotations, "Replaces", release) {
                match runtime::parse_method(text).filter(|&target| can_replace(hierarchy, method.reference, target)) {
                    Some(target) => _ = table.insert(target, method.reference),
                    None => problems.push(problem(format!("JDK {release} has no {text} for Sassafras to replace"))),
                }
            }
            let missing = members(&method.annotations, "Alias", release).filter(|text| !resolves(hierarchy, text));
            problems.extend(missing.map(|text| problem(format!("JDK {release} has no {text}, which Sassafras uses"))));
        }
    }
    if problems.is_empty() { Ok(table) } else { Err(problems) }
}

/// The members that an annotation names, if it holds for the release.
fn members<'a>(annotations: &'a [Annotation], name: &str, release: i64) -> impl Iterator<Item = &'a str> + use<'a> {
    let holds = |found: &&Annotation| {
        let since = integer_element(found, "since").unwrap_or(0);
        (since..integer_element(found, "before").unwrap_or(i64::MAX)).contains(&release)
    };
    annotation(annotations, name).filter(holds).into_iter().flat_map(|found| string_elements(found, "value"))
}

fn can_replace(hierarchy: &Hierarchy, substitute: MethodRef, target: MethodRef) -> bool {
    let parameters = |method: MethodRef| -> Vec<_> {
        method.parameter_descriptors().map(|ty| Storage::of_descriptor(ty).value_type()).collect()
    };
    let Ok(class) = hierarchy.class(target.owner) else { return false };
    class.declared(target).is_some_and(|declared| {
        let receiver = (!declared.flags.is_static()).then_some(Type::Ref);
        receiver.into_iter().chain(parameters(target)).eq(parameters(substitute))
            && target.result_type() == substitute.result_type()
    })
}

fn resolves(hierarchy: &Hierarchy, text: &str) -> bool {
    match runtime::parse_method(text) {
        Some(method) => hierarchy.resolve_method(method).is_ok(),
        None => aliases::parse_field(text).is_some_and(|field| hierarchy.resolve_field(field).is_ok()),
    }
}
