//! Works out a value of the body for any index, ahead of the body and of its checks.
//!
//! Where the body would come to that value, this gives the same. Elsewhere it gives anything, but does no harm.

use super::plan::{is_spared, is_unchanged};
use crate::blocks::counted::is_arithmetic;
use crate::blocks::source::Source;
use crate::support::effects::Effect;
use crate::support::emit::Emit;
use rustc_hash::{FxHashMap, FxHashSet};
use ssa::{Access, AliasClass, BinaryOp, Builder, Condition, Constant, Inst, Op, Place, Type, Value};

const MOST_STEPS: usize = 200;

fn definition<'s>(source: &'s Source, value: Value) -> Option<&'s Inst> {
    source.body.blocks[source.definitions.home(value)?].insts.iter().find(|inst| *inst.results == [value])
}

/// For a value from before the loops.
pub fn can_run(source: &Source, value: Value) -> bool {
    let (mut pending, mut seen) = (vec![value], FxHashSet::default());
    while let Some(value) = pending.pop() {
        if source.body.params().contains(&value) || !seen.insert(value) {
            continue;
        }
        let Some(inst) = definition(source, value).filter(|_| seen.len() <= MOST_STEPS) else { return false };
        let is_fit = match inst.op {
            Op::Get(Place::Element(_), _) => is_plain_array(source, inst.args[0]) && is_first_touch(source, inst),
            Op::ArrayLength(_) => is_plain_array(source, inst.args[0]),
            Op::Binary(BinaryOp::Div | BinaryOp::Rem) => true,
            _ => is_arithmetic(source, inst),
        };
        if !is_fit {
            return false;
        }
        pending.extend(&inst.args);
    }
    true
}

/// Whether it is null or an array of the type that its accesses take it for, whatever tests come before them.
pub fn is_plain_array(source: &Source, array: Value) -> bool {
    let tests_types = |inst: &Inst| {
        matches!(inst.op, Op::InstanceOf(_) | Op::TypeNumber | Op::TypeId | Op::Check(ssa::Check::Cast(_)))
    };
    !source
        .insts(source.nest.predecessors.reverse_postorder())
        .any(|inst| tests_types(inst) && is_within(source, array, inst.args[0]))
}

/// Whether the array is the object, or is an element of one that is.
fn is_within(source: &Source, array: Value, object: Value) -> bool {
    array == object
        || source.definitions.expression(array).is_some_and(|(_, args)| {
            args.iter().any(|&arg| source.body.values[arg] == Type::Ref && is_within(source, arg, object))
        })
}

fn is_first_touch(source: &Source, load: &Inst) -> bool {
    let home = source.definitions.home(load.results[0]).expect("it is defined");
    let earlier = source.body.blocks[home].insts.iter().take_while(|inst| *inst != load);
    Effect::of(&load.op) != Effect::Barrier
        && is_spared(&load.op, earlier, source)
        && source.nest.predecessors.of(home).iter().all(|&from| is_unchanged(source, from, &load.op))
}

/// It remembers what it has emitted, so code that does not dominate all that follows must use a clone.
#[derive(Clone)]
pub struct Ahead<'a> {
    source: &'a Source<'a>,
    known: FxHashMap<([Value; 2], Value), Value>,
}

impl<'a> Ahead<'a> {
    pub fn new(source: &'a Source) -> Ahead<'a> {
        Ahead { source, known: FxHashMap::default() }
    }

    /// `index` is `x` and `y`. [`can_run`] holds of the value.
    pub fn value(&mut self, code: &mut Builder, value: Value, index: [Value; 2]) -> Value {
        if let Some(place) = self.source.body.params().iter().position(|&param| param == value) {
            return index.get(place).copied().unwrap_or(value);
        }
        if self.source.definitions.constant(value).is_some() {
            return value;
        }
        if let Some(&known) = self.known.get(&(index, value)) {
            return known;
        }
        let inst = definition(self.source, value).expect("it can run ahead");
        let mut args: Vec<Value> = inst.args.iter().map(|&arg| self.value(code, arg, index)).collect();
        let ty = self.source.body.values[value];
        let result = match inst.op {
            Op::ArrayLength(access) => length_or_zero(code, args[0], access),
            Op::Get(_, access) => {
                let (length, zero) = (length_or_zero(code, args[0], access), code.constant(Constant::zero(ty)));
                let is_within = code.compare(Condition::Below, args[1], length);
                code.when(is_within, &[zero], |code| vec![code.value(inst.op.clone(), &args, ty)])[0]
            }
            _ => {
                if !is_arithmetic(self.source, inst) {
                    let is_zero = code.compare_zero(Condition::Eq, args[1]);
                    let one = code.with(BinaryOp::Add, args[1], 1);
                    args[1] = code.select(is_zero, one, args[1]);
                }
                code.position = inst.position.clone();
                code.value(inst.op.clone(), &args, ty)
            }
        };
        self.known.insert((index, value), result);
        result
    }
}

/// The access is one to the array.
pub fn length_or_zero(code: &mut Builder, array: Value, access: Access) -> Value {
    let (exists, zero) = (code.compare_zero(Condition::Ne, array), code.i32(0));
    let length = Op::ArrayLength(Access { alias: AliasClass::ANY, ..access });
    code.when(exists, &[zero], |code| vec![code.value(length, &[array], Type::I32)])[0]
}
