//! Folds the elements of small tables, such as a filter's weights, into the code.
//!
//! A Java array can always change, so what a table's initialiser wrote is only a guess. The body first compares the
//! elements that it folded with the table's, and runs a cold copy of its original code if one differs. A tile does that
//! once for all its indices.

use crate::context::Context;
use crate::recursion::move_entry;
use crate::simplify::simplify;
use crate::support::definitions::Definitions;
use crate::support::edit;
use crate::tiles::unroll_one;
use rustc_hash::FxHashMap;
use ssa::{
    Access, AliasClass, BinaryOp, Block, Builder, Condition, Constant, Function, INDEX_PARAMS, Inst, Op, Place, Type,
    Value,
};
use std::collections::BTreeMap;

/// A larger body would get no tile.
const LARGEST_BODY: usize = 850;
const MOST_TRIPS: u64 = 17;

#[derive(Clone, Debug, PartialEq)]
pub enum Table {
    Number(Constant),
    Array(BTreeMap<i32, Table>),
}

/// The place of a table among the kernel's parameters, and then indices.
type Path = Vec<i32>;

/// `tables` are by their places among the kernel's parameters.
pub fn fold_tables(body: &mut Function, tables: &[(usize, Table)], context: &mut Context) {
    let (mut folded, scratch) = (body.clone(), &mut Context::new(context.types));
    loop {
        let known = known_values(&folded, tables);
        let reads_table = |inst: &Inst| is_constant_element(inst) && known.contains_key(&inst.args[0]);
        if !unroll_one(&mut folded, MOST_TRIPS, 2 * LARGEST_BODY, reads_table, scratch) {
            break;
        }
    }
    let (known, mut loads) = (known_values(&folded, tables), BTreeMap::new());
    for data in folded.blocks.values_mut() {
        for inst in data.insts.iter_mut().filter(|inst| is_constant_element(inst)) {
            match known.get(&inst.results[0]) {
                Some(&(ref path, table @ Table::Array(_))) => _ = loads.insert(path.clone(), (inst.op.clone(), table)),
                Some(&(ref path, table @ &Table::Number(number))) if !data.cold => {
                    loads.insert(path.clone(), (std::mem::replace(&mut inst.op, Op::Const(number)), table));
                    inst.args.clear();
                }
                _ => {}
            }
        }
    }
    let numbers = loads.values().filter(|load| matches!(load.1, Table::Number(_))).count();
    if numbers > 0 {
        let original = append_cold(&mut folded, body);
        test_first(&mut folded, &loads, original);
        context.verify("folding tables", &folded);
        simplify(&mut folded, scratch);
        if edit::function_size(&folded) <= LARGEST_BODY {
            *body = folded;
            context.statistics.table_elements_folded += numbers as u32;
        }
    }
}

fn is_constant_element(inst: &Inst) -> bool {
    matches!(inst.op, Op::Get(Place::Element(_), access) if access.constant)
}

/// The tables, and what is loaded from them at constant indices.
fn known_values<'t>(function: &Function, tables: &'t [(usize, Table)]) -> FxHashMap<Value, (Path, &'t Table)> {
    let order = function.reverse_postorder();
    let (definitions, params) = (Definitions::of(function, &order), &function.params()[INDEX_PARAMS..]);
    let mut known: FxHashMap<_, _> =
        tables.iter().map(|(place, table)| (params[*place], (vec![*place as i32], table))).collect();
    for inst in order.iter().flat_map(|&block| &function.blocks[block].insts).filter(|inst| is_constant_element(inst)) {
        if let Some(&(ref path, Table::Array(elements))) = known.get(&inst.args[0])
            && let Some(Constant::I32(index @ 0..)) = definitions.constant(inst.args[1])
            && let Some(element) = elements.get(&index)
            && function.values[inst.results[0]] == element.value_type()
        {
            known.insert(inst.results[0], ([&path[..], &[index]].concat(), element));
        }
    }
    known
}

impl Table {
    fn value_type(&self) -> Type {
        if let Table::Number(number) = self { number.value_type() } else { Type::Ref }
    }
}

/// Gives the copy of the other function's entry.
fn append_cold(function: &mut Function, other: &Function) -> Block {
    let values: FxHashMap<Value, Value> =
        other.values.iter().map(|(value, &ty)| (value, function.values.push(ty))).collect();
    let blocks: FxHashMap<Block, Block> = other.blocks.keys().map(|block| (block, function.add_block(&[]))).collect();
    for (block, data) in other.blocks.iter() {
        let mut data = ssa::BlockData { cold: true, ..data.clone() };
        edit::rename(&mut data, |value| values[&value], |block| blocks[&block]);
        function.blocks[blocks[&block]] = data;
    }
    blocks[&other.entry()]
}

/// Goes to `original` unless each load is safe, and gives what its table says. `loads` has a row before its elements.
fn test_first(function: &mut Function, loads: &BTreeMap<Path, (Op, &Table)>, original: Block) {
    let (head, entry) = (move_entry(function), function.entry());
    let params = function.params().to_vec();
    let mut builder = Builder::at_end_of(function, entry);
    let require = |builder: &mut Builder, holds| {
        let failed = builder.guard(holds);
        Builder::at_end_of(builder.function, failed).jump(original, &params);
    };
    let (mut rows, mut all_equal) = (FxHashMap::<&[i32], Value>::default(), builder.i32(1));
    for (path, (load, table)) in loads {
        let (holder, Op::Get(_, access)) = (&path[..path.len() - 1], load) else { continue };
        let array = rows.get(holder).copied().unwrap_or_else(|| params[INDEX_PARAMS + holder[0] as usize]);
        // Simplifying leaves one pair of these tests for each array.
        let exists = builder.compare_zero(Condition::Ne, array);
        require(&mut builder, exists);
        let siblings = loads.keys().filter(|other| other.len() == path.len() && other.starts_with(holder));
        let last = builder.i32(siblings.map(|other| other[holder.len()]).max().unwrap_or(0));
        let length = builder.value(Op::ArrayLength(Access { alias: AliasClass::ANY, ..*access }), &[array], Type::I32);
        let is_long = builder.compare(Condition::Below, last, length);
        require(&mut builder, is_long);
        let index = builder.i32(path[holder.len()]);
        let element = builder.value(load.clone(), &[array, index], table.value_type());
        match **table {
            Table::Array(_) => _ = rows.insert(path, element),
            Table::Number(number) => {
                let is_equal = has_bits(&mut builder, element, number);
                all_equal = builder.binary(BinaryOp::And, all_equal, is_equal);
            }
        }
    }
    require(&mut builder, all_equal);
    builder.jump(head, &params);
}

fn has_bits(builder: &mut Builder, value: Value, number: Constant) -> Value {
    let bits = match number {
        Constant::F32(bits) => Constant::I32(bits as i32),
        Constant::F64(bits) => Constant::I64(bits as i64),
        integer => integer,
    };
    let actual = if bits == number { value } else { builder.value(Op::Bitcast, &[value], bits.value_type()) };
    let expected = builder.constant(bits);
    builder.compare(Condition::Eq, actual, expected)
}
