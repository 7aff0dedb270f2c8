//! Lends a callee an object's fields rather than the object, and takes back those that it may change. That suits the
//! mutable helper that is handed down calls which stay calls, such as a recursion's source of random numbers.
//!
//! Each function gets an object of its own, copied at calls and returns, which scalar replacement then removes. Nobody
//! can tell, provided that the object is only ever accessed and passed as an argument, and to each call only once.

use super::survey::Map;
use crate::calls::flows::{Flows, Node};
use crate::context::Context;
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;
use ssa::{Access, Builder, FieldRef, FuncId, Function, Module, Op, Place, Terminator, Type, TypeName, Value, Values};

const MOST_FIELDS: usize = 8;

/// An allocation, or a function's parameter.
#[derive(Clone, Default)]
struct Holder {
    /// Of any one allocation that reaches it.
    class: Option<TypeName>,
    /// Each field that it or a callee accesses, and whether to store.
    fields: Map<FieldRef, bool>,
}

/// The lent parameters of each function, by place.
type Loans = SecondaryMap<FuncId, Vec<(usize, Holder)>>;

/// Needs simplified functions, and leaves them so. Says whether it changed any.
pub fn lend_fields(module: &mut Module, context: &mut Context) -> bool {
    let flows = Flows::new(module);
    let holders = private_holders(module, &flows);
    let mut loans = Loans::new();
    for &id in &flows.functions {
        let params = module.functions[id].params().iter().enumerate();
        let held = params.filter_map(|(place, &param)| Some((place, holders.get(&flows.value(id, param))?.clone())));
        loans[id] = held.filter(|loan| loan.1.class.is_some()).collect();
        context.statistics.objects_lent += loans[id].len() as u32;
    }
    for &id in &flows.functions {
        let function = &mut module.functions[id];
        if function.calls().into_iter().chain([id]).any(|borrower| !loans[borrower].is_empty()) {
            rewrite(function, &loans[id], &loans);
            context.verify("lending fields", function);
            crate::optimize_function(function, context);
        }
    }
    context.verify_module("lending fields", module);
    loans.values().any(|lent| !lent.is_empty())
}

/// The holders that are passed only from and to others of them.
fn private_holders(module: &Module, flows: &Flows) -> Map<Node, Holder> {
    let mut holders = Map::default();
    let mut exposed = Vec::new();
    flows.functions.iter().for_each(|&id| find_holders(module, id, flows, &mut holders, &mut exposed));
    let neighbours = |node| flows.sources(node).iter().chain(flows.targets(node));

    let mut pending: Vec<Node> = holders.keys().copied().collect();
    while let Some(node) = pending.pop() {
        let Holder { class, fields } = holders[&node].clone();
        if fields.len() > MOST_FIELDS || neighbours(node).any(|other| !holders.contains_key(other)) {
            exposed.push(node);
            continue;
        }
        for &target in flows.targets(node) {
            if class.is_some() && holders[&target].class.is_none() {
                holders[&target].class = class;
                pending.push(target);
            }
        }
        for &source in flows.sources(node) {
            let lender = &mut holders[&source].fields;
            let before = lender.clone();
            fields.iter().for_each(|(&field, &stores)| *lender.entry(field).or_default() |= stores);
            pending.extend((*lender != before).then_some(source));
        }
    }
    let mut dropped = FxHashSet::default();
    while let Some(node) = exposed.pop() {
        if holders.contains_key(&node) && dropped.insert(node) {
            exposed.extend(neighbours(node));
        }
    }
    holders.retain(|node, _| !dropped.contains(node));
    holders
}

fn find_holders(module: &Module, id: FuncId, flows: &Flows, holders: &mut Map<Node, Holder>, exposed: &mut Vec<Node>) {
    let function = &module.functions[id];
    let is_reference = |value: &&Value| function.values[**value] == Type::Ref;
    let params = function.params().iter().filter(is_reference).filter(|_| id != module.body);
    holders.extend(params.map(|&param| (flows.value(id, param), Holder::default())));
    for inst in function.blocks.values().flat_map(|data| &data.insts) {
        if let Op::New(class) = inst.op {
            holders.insert(flows.value(id, inst.results[0]), Holder { class: Some(class), fields: Map::default() });
        }
        for (place, arg) in inst.args.iter().enumerate().filter(|arg| is_reference(&arg.1)) {
            let node = flows.value(id, *arg);
            let Some(holder) = holders.get_mut(&node) else { continue };
            match inst.op {
                Op::Call(_) if !inst.args[..place].contains(arg) => {}
                Op::Get(Place::Field(field), _) | Op::Put(Place::Field(field), _) if place == 0 => {
                    *holder.fields.entry(field).or_default() |= matches!(inst.op, Op::Put(..));
                }
                _ => exposed.push(node),
            }
        }
    }
}

fn rewrite(function: &mut Function, own: &[(usize, Holder)], loans: &Loans) {
    let (entry, params) = (function.entry(), function.params().to_vec());
    function.results.extend(handed_back(own, &params).map(|(_, field)| field.storage().value_type()));
    function.blocks[entry].params = kept(own, &params).collect();
    for block in function.blocks.keys() {
        let insts = std::mem::take(&mut function.blocks[block].insts);
        let builder = &mut Builder::at_end_of(function, block);
        if block == entry {
            for (place, holder) in own {
                holder.class.into_iter().for_each(|class| builder.define(Op::New(class), &[], &[params[*place]]));
            }
            for (object, field) in handed_over(own, &params) {
                let value = builder.function.add_param(entry, field.storage().value_type());
                put(builder, object, field, value);
            }
        }
        for mut inst in insts {
            let (lent, objects) = if let Op::Call(callee) = inst.op {
                (&loans[callee][..], inst.args.clone())
            } else {
                (&[][..], Values::new())
            };
            if !lent.is_empty() {
                let fields = handed_over(lent, &objects).map(|(object, field)| get(builder, object, field));
                inst.args = kept(lent, &objects).chain(fields).collect();
            }
            let own_results = inst.results.len();
            inst.results.extend(
                handed_back(lent, &objects)
                    .map(|(_, field)| builder.function.values.push(field.storage().value_type())),
            );
            let returned: Values = inst.results[own_results..].into();
            builder.push(inst);
            handed_back(lent, &objects)
                .zip(returned)
                .for_each(|((object, field), value)| put(builder, object, field, value));
        }
        let mut terminator = std::mem::take(&mut builder.function.blocks[block].terminator);
        if let Terminator::Return(values) = &mut terminator {
            values.extend(handed_back(own, &params).map(|(object, field)| get(builder, object, field)));
        }
        builder.terminate(terminator);
    }
}

fn kept(lent: &[(usize, Holder)], values: &[Value]) -> impl Iterator<Item = Value> {
    values.iter().enumerate().filter(|(place, _)| lent.iter().all(|loan| loan.0 != *place)).map(|(_, &value)| value)
}

fn handed_over(lent: &[(usize, Holder)], values: &[Value]) -> impl Iterator<Item = (Value, FieldRef)> {
    lent.iter().flat_map(|(place, holder)| holder.fields.keys().map(|&field| (values[*place], field)))
}

fn handed_back(lent: &[(usize, Holder)], values: &[Value]) -> impl Iterator<Item = (Value, FieldRef)> {
    lent.iter().flat_map(|(place, holder)| {
        holder.fields.iter().filter(|field| *field.1).map(|(&field, _)| (values[*place], field))
    })
}

fn get(builder: &mut Builder, object: Value, field: FieldRef) -> Value {
    builder.value(Op::Get(Place::Field(field), Access::default()), &[object], field.storage().value_type())
}

fn put(builder: &mut Builder, object: Value, field: FieldRef, value: Value) {
    builder.effect(Op::Put(Place::Field(field), Access::default()), &[object, value]);
}
