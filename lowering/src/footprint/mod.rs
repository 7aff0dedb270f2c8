//! Works out which elements of the host's arrays each index reads and writes, as `kernel_image::Footprint` describes.
//!
//! Needs the simplified module, just after its parameters are extracted: it follows the arrays that are parameters,
//! and only within the body.

mod assurance;
mod formulas;
mod indices;
mod obstacles;
mod paths;
mod ranges;
mod tracking;

pub use obstacles::obstacle;

use crate::manifest::Manifest;
use indices::Indices;
use kernel_image::{ElementAccess, Footprint, Operation, Parameter, RowFact, TrackedArray};
use ssa::{Block, INDEX_PARAMS, Module, Op, Place, Value};

/// A launch evaluates each access, so an array with more counts as touched anywhere.
const MAX_ACCESSES: usize = 128;

/// Whether a launch is one call for each index, in any order.
pub fn is_loop(operation: Operation) -> bool {
    use Operation::*;
    matches!(operation, ForEachIndex | ForEachLongIndex | ForEachPoint | ForEachItem | MapItems | MapRange | Run)
}

pub fn analyse(module: &Module, operation: Operation, parameters: &[Parameter], manifest: &Manifest) -> Footprint {
    if !is_loop(operation) {
        return Footprint::default();
    }
    let mut body = module.functions[module.body].clone();
    let nest = optimizer::Nest::normalize(&mut body);
    let definitions = nest.definitions(&body);
    let mut indices = Indices::new(optimizer::Nested { function: &body, nest: &nest, definitions: &definitions });
    let tracked = tracking::tracked_parameters(module, parameters, manifest);
    let describe = |parameter| TrackedArray {
        parameter: indices.parameter(parameter, RowFact::None),
        accesses: accesses(&mut indices, parameter),
    };
    let arrays = tracked.into_iter().map(describe).collect();
    let assurance = assurance::find(module, &mut indices);
    let parameters =
        indices.parameters.iter().map(|&(index, rows)| Parameter { rows, ..parameters[index].clone() }).collect();
    Footprint { parameters, counters: indices.into_counters(), arrays, assurance, ..Footprint::default() }
}

fn accesses(indices: &mut Indices, parameter: usize) -> Vec<ElementAccess> {
    let body = indices.body;
    let array: Value = body.params()[INDEX_PARAMS + parameter];
    let mut found: Vec<(ElementAccess, Vec<Block>)> = Vec::new();
    for block in body.reverse_postorder() {
        for inst in body.blocks[block].insts.iter().filter(|inst| inst.args.first() == Some(&array)) {
            let (place, reads, writes) = match inst.op {
                Op::Get(place, _) => (place, true, false),
                Op::Put(place, _) => (place, false, true),
                Op::Update(place, ..) => (place, true, true),
                _ => continue,
            };
            let (bytes, step_bytes) = match place {
                Place::Element(storage) => (storage.bytes(), storage.bytes()),
                Place::Bytes(storage) => (storage.bytes(), 1),
                _ => continue,
            };
            let index = if found.len() < MAX_ACCESSES { indices.at(inst.args[1], block) } else { None };
            let access = ElementAccess { index, reads, writes, always: false, bytes, step_bytes };
            match found.iter_mut().find(|(known, _)| *known == access) {
                Some((_, blocks)) => blocks.push(block),
                None => found.push((access, vec![block])),
            }
        }
    }
    // An atomic update may leave its element alone.
    for (access, blocks) in found.iter_mut().filter(|(access, _)| !access.reads) {
        access.always = access.index.as_ref().is_some_and(|index| paths::always_reached(indices, index, blocks));
    }
    found.into_iter().map(|(access, _)| access).collect()
}
