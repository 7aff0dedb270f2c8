//! Guesses what the small arrays in `static final` fields hold, from the literals in their class's initialiser.

use crate::java::statics::class_initializer;
use crate::manifest::Manifest;
use kernel_image::Parameter;
use optimizer::Table;
use ssa::{Constant, FieldRef, Function, Inst, Op, Place, Value};

/// Of one array. A longer one is indexed by data.
const LONGEST: i32 = 64;
const DEEPEST: u32 = 3;

/// By their places among the parameters.
pub fn find(parameters: &[Parameter], manifest: &Manifest) -> Vec<(usize, Table)> {
    let plain = parameters.iter().enumerate().filter(|(_, parameter)| parameter.fields.is_empty() && !parameter.length);
    plain
        .filter_map(|(place, parameter)| Some((place, in_field(manifest.static_in(parameter.slot)?, manifest)?)))
        .collect()
}

fn in_field(field: FieldRef, manifest: &Manifest) -> Option<Table> {
    if !field.descriptor.starts_with('[') || !manifest.hierarchy.resolve_field(field).ok()?.flags.is_final() {
        return None;
    }
    let initializer = manifest.hierarchy.path.body(class_initializer(field.owner)).ok()?;
    let store =
        insts(&initializer).find(|inst| matches!(inst.op, Op::Put(Place::Static(stored), _) if stored == field))?;
    literal(&initializer, store.args[0], DEEPEST)
}

fn literal(function: &Function, value: Value, depth: u32) -> Option<Table> {
    let definition = |value| insts(function).find(|inst| inst.results.contains(&value));
    let int = |value| if let Op::Const(Constant::I32(int)) = definition(value)?.op { Some(int) } else { None };
    let made = definition(value)?;
    match made.op {
        Op::Const(number) if number != Constant::Null => Some(Table::Number(number)),
        Op::NewArray(_) if depth > 0 && int(made.args[0])? <= LONGEST => {
            let stores = insts(function)
                .filter(|inst| matches!(inst.op, Op::Put(Place::Element(_), _)) && inst.args[0] == value);
            let element = |store: &Inst| Some((int(store.args[1])?, literal(function, store.args[2], depth - 1)?));
            stores.map(element).collect::<Option<_>>().map(Table::Array)
        }
        _ => None,
    }
}

fn insts(function: &Function) -> impl Iterator<Item = &Inst> {
    function.blocks.values().flat_map(|data| &data.insts)
}
