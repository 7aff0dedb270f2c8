//! Turns the values that are the same for the whole launch into parameters of the kernel.
//!
//! Needs the body with its callees inlined. A chain of constant loads from an argument or a static field, such as the
//! base and the length of an array that the kernel object holds, is then worked out once, by the host.

use crate::flow::OrderedMap;
use crate::java::runtime::{CLASS, RAW};
use crate::manifest::Manifest;
use kernel_image::{Parameter, RowFact};
use rustc_hash::{FxHashMap, FxHashSet};
use ssa::{Check, Inst, Literal, Module, Op, Place, Storage, UnaryOp, Value};

/// A GPU takes 4 KiB of parameters, but each that stays live across a loop may cost a register.
const MAX_PARAMETERS: usize = 96;
const MAX_FIELDS: usize = 8;

pub fn extract(module: &mut Module, manifest: &mut Manifest) -> Vec<Parameter> {
    let body = &mut module.functions[module.body];
    let order = body.reverse_postorder();
    let mut paths: FxHashMap<Value, Parameter> = FxHashMap::default();
    let mut needed: OrderedMap<Value, ()> = OrderedMap::default();
    for &block in &order {
        let data = &body.blocks[block];
        for inst in &data.insts {
            let path = if data.cold { None } else { path_of(inst, &paths, manifest) };
            if path.is_none() || matches!(inst.op, Op::Check(_)) {
                needed.extend(inst.args.iter().map(|&arg| (arg, ())));
            }
            paths.extend(path.map(|path| (inst.results[0], path)));
        }
        let leaving = data.terminator.operands().iter().chain(data.terminator.edges().flat_map(|edge| &edge.args));
        needed.extend(leaving.map(|&value| (value, ())));
    }

    let mut parameters: OrderedMap<Parameter, Value> = OrderedMap::default();
    let mut replaced: FxHashMap<Value, Value> = FxHashMap::default();
    let casts: FxHashSet<Value> = body
        .blocks
        .values()
        .flat_map(|b| &b.insts)
        .filter(|i| matches!(i.op, Op::Check(_)))
        .flat_map(|i| i.results.clone())
        .collect();
    for &value in needed.keys().filter(|value| !casts.contains(value)) {
        let Some(path) = paths.get(&value) else { continue };
        if parameters.len() < MAX_PARAMETERS || parameters.contains_key(path) {
            let (entry, ty) = (body.entry(), body.values[value]);
            replaced.insert(value, *parameters.entry(path.clone()).or_insert_with(|| body.add_param(entry, ty)));
        }
    }
    let mut renamed = FxHashMap::default();
    for &block in &order {
        body.blocks[block].insts.retain_mut(|inst| {
            let Some(&parameter) = inst.results.first().and_then(|result| replaced.get(result)) else { return true };
            let Some(extension) = extension(&inst.op) else {
                renamed.insert(inst.results[0], parameter);
                return false;
            };
            (inst.op, inst.args) = (Op::Unary(extension), [parameter][..].into());
            true
        });
    }
    order
        .iter()
        .for_each(|&block| body.blocks[block].replace_uses(|value| renamed.get(&value).copied().unwrap_or(value)));
    parameters.into_keys().collect()
}

/// The parameters of a body whose rows are indexed flat.
pub fn with_row_facts(parameters: &[Parameter], rectangles: &optimizer::Rectangles) -> Vec<Parameter> {
    let facts = rectangles.facts.iter().map(|&(matrix, rows)| Parameter { rows, ..parameters[matrix].clone() });
    parameters.iter().cloned().chain(facts).collect()
}

fn path_of(inst: &Inst, paths: &FxHashMap<Value, Parameter>, manifest: &mut Manifest) -> Option<Parameter> {
    let root = |slot| Parameter { slot, fields: Vec::new(), length: false, rows: RowFact::None };
    let base = inst.args.first().and_then(|base| paths.get(base)).cloned();
    match &inst.op {
        Op::Literal(literal @ Literal::Argument(_)) => Some(root(manifest.literal_slot(literal))),
        Op::Get(Place::Static(field), access) if access.constant && field.owner != *RAW => {
            Some(root(manifest.static_slot(*field)))
        }
        Op::Get(Place::Field(field), access) if access.constant && field.owner != *CLASS => {
            let mut path = base.filter(|base| base.fields.len() < MAX_FIELDS)?;
            path.fields.push(manifest.field_index(*field)?);
            Some(path)
        }
        Op::ArrayLength(_) => Some(Parameter { length: true, ..base? }),
        Op::Check(Check::Cast(_)) => base,
        _ => None,
    }
}

/// What widens a narrow field's value, of which a parameter holds only the low bits.
fn extension(load: &Op) -> Option<UnaryOp> {
    let Op::Get(place, _) = load else { return None };
    match place.storage() {
        Storage::I8 => Some(UnaryOp::ToByte),
        Storage::I16 => Some(UnaryOp::ToShort),
        Storage::U16 => Some(UnaryOp::ToChar),
        _ => None,
    }
}
