//! How a module uses each reference that it allocates or passes around.

use crate::calls::flows::{Flows, Node, is_trade};
use crate::support::definitions::null_in;
use crate::support::effects;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};
use ssa::{
    Access, Block, Check, FieldRef, FuncId, Function, Inst, Module, Op, Order, Place, Position, Type, TypeName, Value,
};

pub type Map<K, V> = IndexMap<K, V, FxBuildHasher>;

/// Fields, each with an access that holds for all that it stands for.
#[derive(Clone, Default)]
pub struct Fields(pub Map<FieldRef, Access>);

impl Fields {
    /// Says whether anything changed.
    pub fn add(&mut self, field: FieldRef, access: Access) -> bool {
        let merged = self.0.get(&field).map_or(access, |&earlier| effects::weaker(earlier, access));
        self.0.insert(field, merged) != Some(merged)
    }

    pub fn add_all(&mut self, other: &Fields) -> bool {
        other.0.iter().fold(false, |changed, (&field, &access)| self.add(field, access) || changed)
    }
}

pub struct Reference {
    pub function: FuncId,
    /// None for a function's result.
    pub home: Option<Block>,
    /// Of fields that never change once they are initialised.
    pub loads: Fields,
    /// One for each use that needs the object itself.
    pub escapes: Vec<Block>,
    pub flows: Vec<(Block, Node)>,
    /// Its class is tested, so objects that lack the loaded fields may reach it.
    pub is_type_tested: bool,
}

pub struct Allocation {
    pub class: TypeName,
    pub position: Position,
    /// The fields that are stored before anything else uses the object.
    pub initialized: Fields,
}

#[derive(Default)]
pub struct Survey {
    pub references: Map<Node, Reference>,
    pub allocations: Map<Node, Allocation>,
}

impl Survey {
    pub fn new(module: &Module, flows: &Flows) -> Survey {
        let mutable = mutable_fields(module, &flows.functions);
        let mut survey = Survey::default();
        for &id in &flows.functions {
            let function = &module.functions[id];
            survey.declare(id, function, flows);
            survey.record_uses(id, function, flows, &mutable);
            flows.for_each_in(module, id, |block, source, target| {
                survey.references.entry(source).and_modify(|reference| reference.flows.push((block, target)));
            });
        }
        survey
    }

    fn declare(&mut self, id: FuncId, function: &Function, flows: &Flows) {
        let reference = |home| Reference {
            function: id,
            home,
            loads: Fields::default(),
            escapes: Vec::new(),
            flows: Vec::new(),
            is_type_tested: false,
        };
        let results = function.results.iter().enumerate().filter(|result| *result.1 == Type::Ref);
        self.references.extend(results.map(|(index, _)| (flows.result(id, index), reference(None))));
        for (block, data) in &function.blocks {
            let made = data.insts.iter().filter(|inst| matches!(inst.op, Op::New(_) | Op::Call(_)) || is_trade(inst));
            let values = data.params.iter().chain(made.flat_map(|inst| &inst.results));
            let references = values.filter(|&&value| function.values[value] == Type::Ref);
            self.references.extend(references.map(|&value| (flows.value(id, value), reference(Some(block)))));
        }
    }

    fn record_uses(&mut self, id: FuncId, function: &Function, flows: &Flows, mutable: &FxHashSet<FieldRef>) {
        let null = null_in(function);
        for (block, data) in &function.blocks {
            let mut fresh = Fresh::default();
            for inst in &data.insts {
                let is_initializing = fresh.step(inst);
                match inst.op {
                    Op::New(class) => {
                        let allocation =
                            Allocation { class, position: inst.position.clone(), initialized: Fields::default() };
                        self.allocations.insert(flows.value(id, inst.results[0]), allocation);
                    }
                    Op::Call(_) => continue,
                    _ if is_null_test(inst, null) || is_trade(inst) => continue,
                    _ => {}
                }
                for (index, &arg) in inst.args.iter().enumerate().filter(|arg| function.values[*arg.1] == Type::Ref) {
                    let node = flows.value(id, arg);
                    let Some(reference) = self.references.get_mut(&node) else { continue };
                    match inst.op {
                        Op::Get(Place::Field(field), access) if !mutable.contains(&field) => {
                            reference.loads.add(field, access);
                        }
                        Op::Put(Place::Field(field), access) if index == 0 && is_initializing => {
                            self.allocations[&node].initialized.add(field, access);
                        }
                        Op::Check(Check::Cast(_)) | Op::InstanceOf(_) | Op::TypeId | Op::TypeNumber => {
                            reference.is_type_tested = true;
                            reference.escapes.push(block);
                        }
                        _ => reference.escapes.push(block),
                    }
                }
            }
        }
    }
}

pub fn is_null_test(inst: &Inst, null: Option<Value>) -> bool {
    match inst.op {
        Op::Check(Check::NotNull) => true,
        Op::Compare(_) => Some(inst.args[1]) == null,
        _ => false,
    }
}

fn mutable_fields(module: &Module, functions: &[FuncId]) -> FxHashSet<FieldRef> {
    let mut mutable = FxHashSet::default();
    for data in functions.iter().flat_map(|&id| module.functions[id].blocks.values()) {
        let mut fresh = Fresh::default();
        for inst in &data.insts {
            let is_initializing = fresh.step(inst);
            mutable.extend(match inst.op {
                Op::Get(Place::Field(field), access) if access.order != Order::Plain => Some(field),
                Op::Put(Place::Field(field), _) if !is_initializing => Some(field),
                Op::Update(Place::Field(field), ..) => Some(field),
                _ => None,
            });
        }
    }
    mutable
}

/// The objects of one block that nothing has used yet, except to store into them.
#[derive(Default)]
struct Fresh(FxHashSet<Value>);

impl Fresh {
    /// Says whether the instruction is such a store.
    fn step(&mut self, inst: &Inst) -> bool {
        let is_store = matches!(inst.op, Op::Put(Place::Field(_), access) if access.order == Order::Plain);
        if !self.0.is_empty() {
            inst.args.iter().skip(is_store.into()).for_each(|arg| _ = self.0.remove(arg));
        }
        if let Op::New(_) = inst.op {
            self.0.insert(inst.results[0]);
        }
        is_store && self.0.contains(&inst.args[0])
    }
}
