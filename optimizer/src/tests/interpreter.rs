//! Runs a linked module of ints and objects, as the measure of what a pass must keep.

use crate::Types;
use crate::support::{effects, integers};
use cranelift_entity::SecondaryMap;
use ssa::{AtomicOp, Check, FieldRef, FuncId, Inst, Module, Op, Place, Position, Terminator, Type, TypeName, Value};
use std::collections::BTreeMap;

/// An argument of the body.
#[derive(Clone, Debug)]
pub enum Input {
    Int(i32),
    Null,
    Ints(Vec<i32>),
    Array(Vec<Input>),
    /// A class, and its int fields.
    Object(&'static str, Vec<(&'static str, i32)>),
}

impl Input {
    /// Reads a text such as `7 null [4 5] 1..20 [[1] null] V[x 3]`.
    pub fn parse_all(text: &str) -> Vec<Input> {
        let spaced = text.replace('[', "[ ").replace(']', " ]").leak();
        Input::parse_list(&mut spaced.split_whitespace())
    }

    fn parse_list(words: &mut std::str::SplitWhitespace<'static>) -> Vec<Input> {
        let mut items = Vec::new();
        while let Some(word) = words.next().filter(|&word| word != "]") {
            items.push(match (word.strip_suffix('['), word.split_once("..")) {
                (Some(""), _) => {
                    let elements = Input::parse_list(words);
                    let ints = elements.iter().map(|item| if let Input::Int(int) = *item { Some(int) } else { None });
                    ints.collect::<Option<_>>().map_or(Input::Array(elements), Input::Ints)
                }
                (Some(class), _) => {
                    let field = || Some((words.next().filter(|&name| name != "]")?, words.next()?.parse().unwrap()));
                    Input::Object(class, std::iter::from_fn(field).collect())
                }
                (_, Some((first, last))) => Input::Ints((first.parse().unwrap()..=last.parse().unwrap()).collect()),
                _ if word == "null" => Input::Null,
                _ => Input::Int(word.parse().unwrap()),
            });
        }
        items
    }
}

#[derive(Debug, PartialEq)]
pub enum Outcome {
    /// All that the arguments refer to, with objects numbered in the order of a walk.
    Finished(String),
    Failed(Check, Vec<i64>, Position),
    TooLong,
}

pub struct Run {
    pub outcome: Outcome,
    pub allocations: u32,
    pub checks: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Slot {
    Field(FieldRef),
    Element(i64),
}

struct Object {
    class: TypeName,
    length: i64,
    slots: BTreeMap<Slot, (Type, i64)>,
}

/// A reference is its object's place in the heap, counted from 1.
struct Machine<'a> {
    module: &'a Module,
    types: &'a dyn Types,
    heap: Vec<Object>,
    fuel: u32,
    checks: u32,
}

/// Gives up after `fuel` blocks.
pub fn run(module: &Module, types: &dyn Types, inputs: &[Input], fuel: u32) -> Run {
    let mut machine = Machine { module, types, heap: Vec::new(), fuel, checks: 0 };
    let inputs: Vec<(Type, i64)> = inputs.iter().map(|input| machine.upload(input)).collect();
    let uploaded = machine.heap.len();
    let args: Vec<i64> = [0, 0, 1, 1].into_iter().chain(inputs.iter().map(|input| input.1)).collect();
    let outcome = machine.call(module.body, args).map_or_else(|outcome| outcome, |_| machine.download(&inputs));
    Run { outcome, allocations: (machine.heap.len() - uploaded) as u32, checks: machine.checks }
}

impl Machine<'_> {
    fn upload(&mut self, input: &Input) -> (Type, i64) {
        let (class, slots): (_, BTreeMap<_, _>) = match input {
            Input::Int(value) => return (Type::I32, (*value).into()),
            Input::Null => return (Type::Ref, 0),
            Input::Ints(ints) => {
                ("[I", (0..).map(Slot::Element).zip(ints.iter().map(|&int| (Type::I32, int.into()))).collect())
            }
            Input::Array(items) => (
                "[Ljava/lang/Object;",
                (0..).map(Slot::Element).zip(items.iter().map(|item| self.upload(item))).collect(),
            ),
            Input::Object(class, fields) => {
                let slot =
                    |&(name, int): &(_, i32)| (Slot::Field(FieldRef::new(class, name, "I")), (Type::I32, int.into()));
                (class, fields.iter().map(slot).collect())
            }
        };
        (Type::Ref, self.allocate(Object { class: TypeName::new(class), length: slots.len() as i64, slots }))
    }

    fn download(&self, roots: &[(Type, i64)]) -> Outcome {
        let mut seen: Vec<i64> =
            roots.iter().filter(|root| root.0 == Type::Ref && root.1 != 0).map(|root| root.1).collect();
        let mut lines = Vec::new();
        while let Some(&reference) = seen.get(lines.len()) {
            let object = &self.heap[reference as usize - 1];
            let mut line = object.class.to_string();
            for (slot, &(ty, mut value)) in object.slots.iter().filter(|slot| slot.1.1 != 0) {
                if ty == Type::Ref {
                    seen.extend((!seen.contains(&value)).then_some(value));
                    value = seen.iter().take_while(|&&other| other != value).count() as i64;
                }
                line += &format!(" {slot:?}={value}");
            }
            lines.push(line);
        }
        Outcome::Finished(lines.join("\n"))
    }

    fn allocate(&mut self, object: Object) -> i64 {
        self.heap.push(object);
        self.heap.len() as i64
    }

    fn object(&mut self, reference: i64) -> &mut Object {
        assert_ne!(reference, 0, "null was dereferenced with no check");
        &mut self.heap[reference as usize - 1]
    }

    fn slot(&mut self, place: Place, args: &[i64]) -> &mut (Type, i64) {
        let slot = match place {
            Place::Field(field) => Slot::Field(field),
            _ => Slot::Element(args[1]),
        };
        let exists = match slot {
            Slot::Field(field) => self.is_instance(args[0], field.owner),
            Slot::Element(index) => (0..self.object(args[0]).length).contains(&index),
        };
        assert!(exists, "{slot:?} does not exist, and no check said so");
        self.object(args[0]).slots.entry(slot).or_insert((place.storage().value_type(), 0))
    }

    fn is_instance(&mut self, reference: i64, class: TypeName) -> bool {
        reference != 0 && self.types.is_subtype(self.object(reference).class, class)
    }

    fn call(&mut self, id: FuncId, mut args: Vec<i64>) -> Result<Vec<i64>, Outcome> {
        let function = &self.module.functions[id];
        let mut values: SecondaryMap<Value, i64> = SecondaryMap::new();
        let mut block = &function.blocks[function.entry()];
        loop {
            self.fuel = self.fuel.checked_sub(1).ok_or(Outcome::TooLong)?;
            block.params.iter().zip(&args).for_each(|(&param, &arg)| values[param] = arg);
            for inst in &block.insts {
                let ty = inst.results.first().map_or(Type::I32, |&result| function.values[result]);
                let results = self.execute(inst, inst.args.iter().map(|&arg| values[arg]).collect(), ty)?;
                inst.results.iter().zip(results).for_each(|(&result, value)| values[result] = value);
            }
            let edge = match &block.terminator {
                Terminator::Jump(edge) => edge,
                Terminator::Branch { condition, then, otherwise } => {
                    if values[*condition] != 0 {
                        then
                    } else {
                        otherwise
                    }
                }
                Terminator::Switch { key, cases, default } => {
                    cases.iter().find(|case| i64::from(case.0) == values[*key]).map_or(default, |case| &case.1)
                }
                Terminator::Return(results) => return Ok(results.iter().map(|&result| values[result]).collect()),
                other => panic!("`{other}` was reached"),
            };
            args = edge.args.iter().map(|&arg| values[arg]).collect();
            block = &function.blocks[edge.target];
        }
    }

    fn execute(&mut self, inst: &Inst, args: Vec<i64>, ty: Type) -> Result<Vec<i64>, Outcome> {
        let evaluate = |op: &Op, args: &[i64], ty| {
            integers::evaluate(op, args, ty)
                .and_then(integers::widened)
                .unwrap_or_else(|| panic!("cannot run {op} on {args:?}"))
        };
        let result = match inst.op {
            Op::Call(callee) => return self.call(callee, args),
            Op::Const(constant) => integers::widened(constant).unwrap_or(0),
            Op::Select => args[if args[0] != 0 { 1 } else { 2 }],
            Op::Get(place, _) => self.slot(place, &args).1,
            Op::Put(place, _) => {
                let value = args[args.len() - 1];
                self.slot(place, &args).1 =
                    effects::narrowing(place.storage()).map_or(value, |op| evaluate(&op, &[value], Type::I32));
                0
            }
            Op::Update(place, AtomicOp::CompareExchange, _) => {
                let contents = &mut self.slot(place, &args).1;
                std::mem::replace(contents, if *contents == args[1] { args[2] } else { *contents })
            }
            Op::New(class) | Op::NewArray(class) => {
                self.allocate(Object { class, length: args.first().copied().unwrap_or(0), slots: BTreeMap::new() })
            }
            Op::ArrayLength(_) => self.object(args[0]).length,
            Op::InstanceOf(class) => self.is_instance(args[0], class).into(),
            Op::TypeNumber => self.types.type_number(self.object(args[0]).class).into(),
            Op::Machine(_) => 0,
            Op::Check(check) => {
                self.checks += 1;
                let (passes, operands) = match check {
                    Check::NotNull | Check::Divisor | Check::Initialized(_) => (args[0] != 0, &[][..]),
                    Check::Bounds => ((0..args[1]).contains(&args[0]), &args[..]),
                    Check::ArraySize => (args[0] >= 0, &args[..]),
                    Check::Cast(class) => (args[0] == 0 || self.is_instance(args[0], class), &[][..]),
                    Check::Store => (true, &[][..]),
                };
                if !passes {
                    return Err(Outcome::Failed(check, operands.to_vec(), inst.position.clone()));
                }
                args[0]
            }
            ref op => evaluate(op, &args, ty),
        };
        Ok(vec![result])
    }
}
