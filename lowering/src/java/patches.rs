//! The table of substitutions: the device runtime's `@Replaces` methods, checked against the JDK at hand.

use super::hierarchy::Hierarchy;
use super::runtime::{self, annotation, integer_element, string_elements};
use crate::Diagnostic;
use rustc_hash::FxHashMap;
use ssa::MethodRef;

/// Maps each replaced method to the one that runs instead.
pub fn read_table(hierarchy: &Hierarchy) -> Result<FxHashMap<MethodRef, MethodRef>, Vec<Diagnostic>> {
    let release = i64::from(hierarchy.path.jdk_version());
    let mut table = FxHashMap::default();
    let mut problems = Vec::new();
    for name in hierarchy.path.runtime_classes().into_iter().filter(|c| c.as_str().starts_with(runtime::PACKAGE)) {
        let class = hierarchy.class(name).map_err(|problem| vec![(*problem).clone()])?;
        for method in &class.methods {
            let Some(replaces) = annotation(&method.annotations, "Replaces") else { continue };
            let since = integer_element(replaces, "since").unwrap_or(0);
            if !(since..integer_element(replaces, "before").unwrap_or(i64::MAX)).contains(&release) {
                continue;
            }
            for text in string_elements(replaces, "value") {
                let is_declared = |target: &MethodRef| {
                    hierarchy.class(target.owner).is_ok_and(|class| class.declared(*target).is_some())
                };
                match runtime::parse_method(text).filter(is_declared) {
                    Some(target) => _ = table.insert(target, method.reference),
                    None => problems.push(
                        Diagnostic::new(format!("JDK {release} has no {text}, which Sassafras replaces on a device"))
                            .with_help("compile with a JDK from 17 to 25, or with a newer Sassafras"),
                    ),
                }
            }
        }
    }
    if problems.is_empty() { Ok(table) } else { Err(problems) }
}
