//! A carrier is a library's `Kernel` that runs objects of the program's, as Rootbeer's API does.
//!
//! It is compiled once for each class that it may carry, so each gets code, diagnostics and an image of its own. The
//! run time picks the kernel whose subjects include the classes that are carried.

use crate::Program;
use crate::flow::Flow;
use crate::flow::facts::{Fact, Root};
use ssa::{FieldRef, TypeName};
use std::sync::LazyLock;

pub static CARRIER: LazyLock<TypeName> = LazyLock::new(|| TypeName::new("dev/sassafras/spi/Carrier"));

/// The field `carried` of each carrier on the class path, in order.
pub fn fields(program: &Program) -> Vec<FieldRef> {
    let mut carriers = program.arrivals.implementations(&program.bodies, *CARRIER);
    carriers.sort();
    let classes = carriers.into_iter().filter_map(|name| program.bodies.hierarchy.class(name).ok());
    classes
        .filter_map(|class| class.fields.iter().map(|field| field.reference).find(|field| field.name == "carried"))
        .collect()
}

pub fn holds_many(field: FieldRef) -> bool {
    field.reference_type().is_some_and(TypeName::is_array)
}

pub fn carried_type(field: FieldRef) -> Option<TypeName> {
    field.reference_type().map(|ty| ty.component().unwrap_or(ty))
}

/// Tells the analysis what the field holds, and gives the carrier itself.
pub fn admit(flow: &mut Flow, field: FieldRef, carried: Fact) -> Fact {
    if holds_many(field) {
        flow.known_elements.insert(Root::Field(field).into(), carried);
    } else {
        flow.known_fields.insert(field, carried);
    }
    flow.facts.host(field.owner, true, Root::Untracked)
}
