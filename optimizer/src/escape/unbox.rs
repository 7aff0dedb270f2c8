//! Unboxing: passes an object's fields rather than the object, through block parameters, calls, returns and trades. Scalar
//! replacement then finds that the allocations which fed them do not escape.

use super::layouts::{Boxing, Layout, Layouts, choose_layouts};
use super::survey::{self, Survey};
use crate::calls::flows::{Flows, Node, is_trade};
use crate::context::Context;
use crate::support::{definitions, edit};
use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;
use ssa::{
    Access, BinaryOp, Block, Builder, Check, Condition, Constant, FieldRef, FuncId, Function, Inst, Module, Op, Place,
    Terminator, Type, Value, Values,
};

/// One round, which splits one level of nested objects. Needs simplified functions; says whether it split anything.
pub fn unbox(module: &mut Module, boxing: Boxing, context: &mut Context) -> bool {
    for id in module.reachable_functions() {
        let has_reference =
            |function: &Function, edge: &ssa::Edge| edge.args.iter().any(|&arg| function.values[arg] == Type::Ref);
        edit::split_edges(&mut module.functions[id], has_reference);
    }
    let flows = Flows::new(module);
    let survey = Survey::new(module, &flows);
    let Some(layouts) = choose_layouts(module, &flows, &survey, boxing) else { return false };
    context.statistics.references_unboxed += layouts.split.len() as u32;

    let mut params: SecondaryMap<FuncId, Vec<Value>> = SecondaryMap::new();
    let mut touched = EntitySet::new();
    for &id in &flows.functions {
        params[id] = module.functions[id].params().to_vec();
        flows.for_each_in(module, id, |_, source, target| {
            touched.extend([source, target].iter().any(|node| layouts.split.contains_key(node)).then_some(id));
        });
    }
    touched.extend(layouts.split.keys().map(|node| survey.references[node].function));
    for id in touched.iter() {
        let function = &mut module.functions[id];
        let (parts, replacements) = Default::default();
        let (null, from_host) = (definitions::null_in(function), host_objects(function));
        let (flows, survey, layouts, params) = (&flows, &survey, &layouts, &params);
        Rewriter { id, flows, survey, layouts, params, null, from_host, parts, replacements }.rewrite(function);
        context.verify("unboxing", function);
        crate::optimize_function(function, context);
    }
    context.verify_module("unboxing", module);
    true
}

/// The references that were in memory before the launch.
fn host_objects(function: &Function) -> EntitySet<Value> {
    let insts = function.blocks.values().flat_map(|data| &data.insts);
    let loads = insts.filter(|inst| matches!(inst.op, Op::Literal(_) | Op::Get(_, Access { constant: true, .. })));
    let mut objects = EntitySet::new();
    objects.extend(loads.map(|inst| inst.results[0]));
    objects
}

/// The values that stand for a reference, in the order that its layout gives.
#[derive(Clone)]
struct Parts<'a> {
    layout: &'a Layout,
    values: Values,
}

impl<'a> Parts<'a> {
    fn new(layout: &'a Layout, function: &mut Function) -> Parts<'a> {
        Parts { layout, values: types(layout).map(|ty| function.values.push(ty)).collect() }
    }

    fn is_present(&self) -> Value {
        self.values[0]
    }

    fn field(&self, field: FieldRef) -> Value {
        self.values[1 + self.layout.fields.iter().take_while(|&&other| other != field).count()]
    }

    /// Null if the object was never allocated.
    fn original(&self) -> Value {
        self.values[1 + self.layout.fields.len()]
    }
}

fn types(layout: &Layout) -> impl Iterator<Item = Type> {
    let fields = layout.fields.iter().map(|field| field.storage().value_type());
    [Type::I32].into_iter().chain(fields).chain(layout.boxed.as_ref().map(|_| Type::Ref))
}

struct Rewriter<'a> {
    id: FuncId,
    flows: &'a Flows,
    survey: &'a Survey,
    layouts: &'a Layouts,
    /// Each function's parameters, as they were.
    params: &'a SecondaryMap<FuncId, Vec<Value>>,
    null: Option<Value>,
    from_host: EntitySet<Value>,
    parts: FxHashMap<Value, Parts<'a>>,
    replacements: SecondaryMap<Value, Option<Value>>,
}

impl<'a> Rewriter<'a> {
    fn layout(&self, node: Node) -> Option<&'a Layout> {
        self.layouts.split.get(&node)
    }

    fn rewrite(mut self, function: &mut Function) {
        let order = function.reverse_postorder();
        let old_params: Vec<Vec<Value>> = function.blocks.values().map(|data| data.params.clone()).collect();
        for block in order {
            for param in std::mem::take(&mut function.blocks[block].params) {
                let parts = self.layout(self.flows.value(self.id, param)).map(|layout| Parts::new(layout, function));
                function.blocks[block].params.extend(parts.as_ref().map_or(&[param][..], |parts| &parts.values));
                self.parts.extend(parts.map(|parts| (param, parts)));
            }
            self.rewrite_block(function, block, &old_params);
        }
        for (index, ty) in std::mem::take(&mut function.results).into_iter().enumerate() {
            match self.layout(self.flows.result(self.id, index)) {
                Some(layout) => function.results.extend(types(layout)),
                None => function.results.push(ty),
            }
        }
        edit::substitute(function, &self.replacements);
    }

    fn rewrite_block(&mut self, function: &mut Function, block: Block, old_params: &[Vec<Value>]) {
        let insts = std::mem::take(&mut function.blocks[block].insts);
        let mut terminator = std::mem::take(&mut function.blocks[block].terminator);
        let builder = &mut Builder::at_end_of(function, block);
        for inst in insts {
            builder.position = inst.position.clone();
            self.rewrite_inst(builder, inst);
        }
        let (id, flows) = (self.id, self.flows);
        match &mut terminator {
            Terminator::Jump(edge) => {
                let params = &old_params[edge.target.as_u32() as usize];
                edge.args = self.pass(builder, &edge.args, |index| flows.value(id, params[index]));
            }
            Terminator::Return(values) => *values = self.pass(builder, values, |index| flows.result(id, index)),
            _ => {}
        }
        builder.terminate(terminator);
    }

    fn rewrite_inst(&mut self, builder: &mut Builder, mut inst: Inst) {
        match (&inst.op, inst.args.first().and_then(|first| self.parts.get(first))) {
            (&Op::Call(callee), _) => self.rewrite_call(builder, callee, inst),
            _ if is_trade(&inst) => self.rewrite_trade(builder, inst),
            (&Op::Get(Place::Field(field), _), Some(parts)) if parts.layout.loads.0.contains_key(&field) => {
                self.replacements[inst.results[0]] = Some(parts.field(field));
            }
            (Op::Check(Check::NotNull), Some(parts)) => {
                let absent = builder.guard(parts.is_present());
                let present = std::mem::replace(&mut builder.block, absent);
                let null = builder.constant(Constant::Null);
                builder.effect(inst.op, &[null]);
                builder.block = present;
            }
            (&Op::Compare(condition), Some(parts)) if survey::is_null_test(&inst, self.null) => {
                self.replacements[inst.results[0]] = Some(builder.compare_zero(condition, parts.is_present()));
            }
            _ => {
                inst.args.iter_mut().for_each(|arg| *arg = self.whole(builder, *arg));
                builder.push(inst);
            }
        }
    }

    fn rewrite_call(&mut self, builder: &mut Builder, callee: FuncId, call: Inst) {
        let args = self.pass(builder, &call.args, |index| self.flows.value(callee, self.params[callee][index]));
        let mut results = Values::new();
        let mut wanted_whole = Vec::new();
        for (index, &result) in call.results.iter().enumerate() {
            let Some(layout) = self.layout(self.flows.result(callee, index)) else {
                results.push(result);
                continue;
            };
            let parts = Parts::new(layout, builder.function);
            results.extend_from_slice(&parts.values);
            match self.layout(self.flows.value(self.id, result)) {
                Some(_) => _ = self.parts.insert(result, parts),
                None => wanted_whole.push((result, parts)),
            }
        }
        builder.push(Inst { args, results, ..call });
        for (result, parts) in wanted_whole {
            self.replacements[result] = Some(make_box(builder, &parts));
        }
    }

    fn rewrite_trade(&mut self, builder: &mut Builder, trade: Inst) {
        let (result, distance) = (trade.results[0], trade.args[1]);
        let node = self.flows.value(self.id, result);
        let sent = self.pass(builder, &trade.args[..1], |_| node);
        let parts = self.layout(node).map(|layout| Parts::new(layout, builder.function));
        for (&value, &received) in sent.iter().zip(parts.as_ref().map_or(&trade.results, |parts| &parts.values)) {
            builder.define(trade.op.clone(), &[value, distance], &[received]);
        }
        self.parts.extend(parts.map(|parts| (result, parts)));
    }

    /// The values as the nodes that they flow into take them.
    fn pass(&self, builder: &mut Builder, values: &[Value], target: impl Fn(usize) -> Node) -> Values {
        let mut passed = Values::new();
        for (index, &value) in values.iter().enumerate() {
            match self.layout(target(index)) {
                Some(layout) => passed.extend(self.spread(builder, value, layout)),
                None => passed.push(self.whole(builder, value)),
            }
        }
        passed
    }

    fn whole(&self, builder: &mut Builder, value: Value) -> Value {
        self.parts.get(&value).map_or(value, |parts| make_box(builder, parts))
    }

    fn spread(&self, builder: &mut Builder, value: Value, layout: &Layout) -> Values {
        let is_boxed = layout.boxed.is_some();
        if let Some(parts) = self.parts.get(&value) {
            let fields = layout.fields.iter().map(|&field| parts.field(field));
            return [parts.is_present()].into_iter().chain(fields).chain(is_boxed.then(|| parts.original())).collect();
        }
        let node = self.flows.value(self.id, value);
        let is_present = builder.compare_zero(Condition::Ne, value);
        let mut values: Values = [is_present][..].into();
        if self.layouts.seeds.contains(&node) {
            let stores = &self.survey.allocations[&node].initialized;
            values.extend(load_fields(builder, value, layout, |field| stores.0.get(&field).copied()));
            values.extend(is_boxed.then(|| builder.constant(Constant::Null)));
        } else {
            let is_from_host = self.from_host.contains(value);
            let access = |field| {
                layout.loads.0.get(&field).map(|&access| Access { constant: access.constant || is_from_host, ..access })
            };
            let zeros = load_fields(builder, value, layout, |_| None);
            values.extend(choose(builder, is_present, |builder| load_fields(builder, value, layout, access), &zeros));
            values.extend(is_boxed.then_some(value));
        }
        values
    }
}

/// A field that is given no access is zero.
fn load_fields(
    builder: &mut Builder,
    object: Value,
    layout: &Layout,
    access: impl Fn(FieldRef) -> Option<Access>,
) -> Values {
    let load = |&field: &FieldRef| {
        let ty = field.storage().value_type();
        match access(field) {
            Some(access) => builder.value(Op::Get(Place::Field(field), access), &[object], ty),
            None => builder.constant(Constant::zero(ty)),
        }
    };
    layout.fields.iter().map(load).collect()
}

fn make_box(builder: &mut Builder, parts: &Parts) -> Value {
    let recipe = parts.layout.boxed.as_ref().expect("a reference that escapes can be boxed");
    let has_no_object = builder.compare_zero(Condition::Eq, parts.original());
    let needs_object = builder.binary(BinaryOp::And, has_no_object, parts.is_present());
    let allocate = |builder: &mut Builder| {
        let position = std::mem::replace(&mut builder.position, recipe.position.clone());
        let object = builder.value(Op::New(recipe.class), &[], Type::Ref);
        for (&field, &access) in &recipe.stores.0 {
            builder.effect(Op::Put(Place::Field(field), access), &[object, parts.field(field)]);
        }
        builder.position = position;
        [object][..].into()
    };
    choose(builder, needs_object, allocate, &[parts.original()])[0]
}

/// The values that `then` makes if the condition holds, and else the others.
fn choose(
    builder: &mut Builder,
    condition: Value,
    then: impl FnOnce(&mut Builder) -> Values,
    otherwise: &[Value],
) -> Values {
    let types: Vec<Type> = otherwise.iter().map(|&value| builder.type_of(value)).collect();
    let (taken, joined) = (builder.function.add_block(&[]), builder.function.add_block(&types));
    let cold = builder.function.blocks[builder.block].cold;
    [taken, joined].into_iter().for_each(|block| builder.function.blocks[block].cold = cold);
    builder.branch(condition, taken, ssa::Edge::new(joined, otherwise));
    builder.block = taken;
    let values = then(builder);
    builder.jump(joined, &values);
    builder.block = joined;
    builder.function.blocks[joined].params[..].into()
}
