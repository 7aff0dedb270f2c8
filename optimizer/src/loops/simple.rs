//! Loops of one test, `counter < limit`, and one block, that store nothing. Their trips can be regrouped freely.

use super::nest::{ExitTest, Nest};
use crate::support::definitions::Definitions;
use crate::support::effects::Effect;
use rustc_hash::FxHashMap;
use ssa::analysis::Loop;
use ssa::{BinaryOp, Block, Builder, Check, Condition, Function, Inst, Op, Type, Value, Values};

const LONGEST_STEP: i64 = 1 << 16;

pub struct Simple {
    pub id: Loop,
    pub header: Block,
    pub body: Block,
    /// The place of the counter among the header's parameters.
    pub counter: usize,
    pub step: i32,
    pub limit: Value,
}

impl Simple {
    pub fn of(function: &Function, nest: &Nest, definitions: &Definitions, id: Loop) -> Option<Simple> {
        let &[header, body] = &nest.loops[id].blocks[..] else { return None };
        let only_reads = |inst: &Inst| {
            matches!(Effect::of(&inst.op), Effect::None | Effect::Read | Effect::Check)
                && inst.op != Op::Check(Check::Store)
        };
        let test = &function.blocks[header];
        if test.cold || !test.insts.iter().chain(&function.blocks[body].insts).all(only_reads) {
            return None;
        }
        nest.exit_tests(function, id, definitions).into_iter().find_map(
            |ExitTest { condition, left, right, .. }| {
                let counter = test.params.iter().position(|&param| param == left)?;
                let (stepped, step) = definitions.split_offset(nest.recurrence(function, left, definitions)?.2);
                let counts_up = condition == Condition::Lt && stepped == left && (1..LONGEST_STEP).contains(&step);
                let is_simple =
                    counts_up && function.values[left] == Type::I32 && nest.is_outside(id, right, definitions);
                is_simple.then_some(Simple { id, header, body, counter, step: step as i32, limit: right })
            },
        )
    }

    /// The header's arguments on the first trip.
    pub fn first_state(&self, function: &Function, nest: &Nest) -> Values {
        function.blocks[nest.preheader(self.id)].terminator.edges().next().expect("it is a jump").args.clone()
    }

    pub fn state_types(&self, function: &Function) -> Vec<Type> {
        function.blocks[self.header].params.iter().map(|&param| function.values[param]).collect()
    }

    /// How many whole groups of so many trips, a power of two, the loop makes from `start`.
    pub fn count_groups(&self, builder: &mut Builder, start: Value, trips: usize) -> Value {
        let end = builder.binary(BinaryOp::Max, self.limit, start);
        let span = builder.binary(BinaryOp::Sub, end, start);
        let [shift, step] = [trips.ilog2() as i32, self.step].map(|number| builder.i32(number));
        let share = builder.binary(BinaryOp::UnsignedShr, span, shift);
        builder.binary(BinaryOp::Div, share, step)
    }

    /// The header's instructions, then the body's. `state` holds the header's arguments, and afterwards those of the
    /// next trip.
    pub fn copy_trip(&self, function: &mut Function, state: &mut Values) -> Vec<Inst> {
        let mut copies: FxHashMap<Value, Value> = FxHashMap::default();
        let mut trip = Vec::new();
        for (block, next) in [(self.header, self.body), (self.body, self.header)] {
            let data = function.blocks[block].clone();
            copies.extend(data.params.iter().copied().zip(state.iter().copied()));
            for mut inst in data.insts {
                inst.args.iter_mut().for_each(|arg| *arg = *copies.get(arg).unwrap_or(arg));
                for result in &mut inst.results {
                    let copy = function.values.push(function.values[*result]);
                    copies.insert(std::mem::replace(result, copy), copy);
                }
                trip.push(inst);
            }
            let onward = data.terminator.edges().filter(|edge| edge.target == next);
            *state = onward.flat_map(|edge| &edge.args).map(|arg| *copies.get(arg).unwrap_or(arg)).collect();
        }
        trip
    }
}
