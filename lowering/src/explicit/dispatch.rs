//! A virtual call that chooses among few classes compares their ids, which saves a load from the type table.

use super::{Lowering, copy, objects};
use crate::manifest::Manifest;
use optimizer::Types;
use rustc_hash::FxHashMap;
use ssa::{Block, Builder, Condition, Constant, Function, Inst, Op, Terminator, Type, TypeName, Value};

const MOST_CLASSES: usize = 3;

/// The type numbers that are only compared with a few constants, and the classes that those stand for.
pub fn tested_classes(function: &Function, order: &[Block], manifest: &Manifest) -> FxHashMap<Value, Vec<TypeName>> {
    let mut tested: FxHashMap<Value, Vec<i32>> = FxHashMap::default();
    let mut constants = FxHashMap::default();
    for data in order.iter().map(|&block| &function.blocks[block]) {
        for inst in &data.insts {
            match (&inst.op, &*inst.args) {
                (Op::TypeNumber, _) => _ = tested.insert(inst.results[0], Vec::new()),
                (&Op::Const(Constant::I32(number)), _) => _ = constants.insert(inst.results[0], number),
                (Op::Compare(Condition::Eq | Condition::Ne), [left, right]) if constants.contains_key(right) => {
                    tested.entry(*left).and_modify(|numbers| numbers.push(constants[right]));
                }
                (_, args) => args.iter().for_each(|arg| _ = tested.remove(arg)),
            }
        }
        match &data.terminator {
            Terminator::Switch { key, cases, .. } => {
                tested.entry(*key).and_modify(|numbers| numbers.extend(cases.iter().map(|case| case.0)));
            }
            other => other.operands().iter().for_each(|operand| _ = tested.remove(operand)),
        }
        data.terminator.edges().flat_map(|edge| &edge.args).for_each(|arg| _ = tested.remove(arg));
    }
    let classes = |(value, mut numbers): (Value, Vec<i32>)| {
        numbers.sort_unstable();
        numbers.dedup();
        let classes: Vec<_> =
            numbers.iter().map(|&number| manifest.only_class_numbered(number)).collect::<Option<_>>()?;
        (classes.len() <= MOST_CLASSES).then_some((value, classes))
    };
    tested.into_iter().filter_map(classes).collect()
}

impl Lowering<'_, '_> {
    /// Any other class counts as 0, which is no class's number.
    pub(super) fn lower_number_among(&mut self, builder: &mut Builder, classes: &[TypeName], inst: &Inst) {
        let (actual, mut found) = (objects::type_id(builder, inst.args[0]), builder.i32(0));
        for &class in classes {
            let (wanted, number) = (self.id_of(builder, class), self.manifest.type_number(class));
            let (is_it, number) = (builder.compare(Condition::Eq, actual, wanted), builder.i32(number));
            found = builder.value(Op::Select, &[is_it, number, found], Type::I32);
        }
        copy(builder, found, inst.results[0]);
    }
}
