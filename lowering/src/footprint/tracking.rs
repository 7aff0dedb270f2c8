//! Finds the arrays whose every access is in sight.
//!
//! The host knows an array by the field, static or argument that leads to it. Such a *source* is tracked if no load
//! of it is left, and the parameters that stand for it are only indexed, measured and compared.

use crate::manifest::Manifest;
use kernel_image::Parameter;
use rustc_hash::FxHashSet;
use ssa::{Check, INDEX_PARAMS, Literal, Module, Op, Place, Type, Value};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Source {
    Slot(u32),
    Field(u32),
}

pub fn tracked_parameters(module: &Module, parameters: &[Parameter], manifest: &Manifest) -> Vec<usize> {
    let body = &module.functions[module.body];
    let values = &body.params()[INDEX_PARAMS..];
    let source =
        |parameter: &Parameter| parameter.fields.last().map_or(Source::Slot(parameter.slot), |&f| Source::Field(f));
    let arrays = || (0..parameters.len()).filter(|&index| body.values[values[index]] == Type::Ref);
    let (escaping, mut lost) = (escaping_values(module), loaded_sources(module, manifest));
    lost.extend(arrays().filter(|&index| escaping.contains(&values[index])).map(|index| source(&parameters[index])));
    arrays().filter(|&index| !lost.contains(&source(&parameters[index]))).collect()
}

fn escaping_values(module: &Module) -> FxHashSet<Value> {
    let body = &module.functions[module.body];
    let mut escaping = FxHashSet::default();
    for data in body.reverse_postorder().into_iter().map(|block| &body.blocks[block]) {
        for inst in &data.insts {
            let harmless = match inst.op {
                Op::Get(Place::Element(_), _) | Op::Put(Place::Element(_), _) | Op::Update(Place::Element(_), ..) => 1,
                Op::Get(Place::Bytes(_), _) | Op::Put(Place::Bytes(_), _) => 1,
                Op::ArrayLength(_) | Op::Check(Check::NotNull | Check::Store) => 1,
                Op::Compare(_) => 2,
                _ => 0,
            };
            escaping.extend(&inst.args[harmless..]);
        }
        escaping.extend(data.terminator.edges().flat_map(|edge| &edge.args));
    }
    escaping
}

fn loaded_sources(module: &Module, manifest: &Manifest) -> FxHashSet<Source> {
    let mut loaded = FxHashSet::default();
    for function in module.reachable_functions().into_iter().map(|id| &module.functions[id]) {
        let blocks: Vec<_> = function.reverse_postorder().into_iter().map(|block| &function.blocks[block]).collect();
        let used: FxHashSet<Value> = blocks.iter().flat_map(|data| data.uses()).collect();
        let insts = blocks.iter().flat_map(|data| &data.insts);
        for inst in insts.filter(|inst| inst.results.iter().any(|result| used.contains(result))) {
            loaded.extend(match &inst.op {
                Op::Get(Place::Field(field), _) | Op::Update(Place::Field(field), ..) => {
                    manifest.field_index(*field).map(Source::Field)
                }
                Op::Get(Place::Static(field), _) | Op::Update(Place::Static(field), ..) => {
                    manifest.known_static_slot(*field).map(Source::Slot)
                }
                Op::Literal(literal @ Literal::Argument(_)) => manifest.known_literal_slot(literal).map(Source::Slot),
                _ => None,
            });
        }
    }
    loaded
}
