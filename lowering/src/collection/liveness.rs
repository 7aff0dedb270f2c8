//! Which of a function's references are alive where. A caller keeps its arguments alive during a call, so parameters
//! are left out, as are references that never lead into the heap.

use super::outside_heap;
use cranelift_entity::SecondaryMap;
use ssa::analysis::Predecessors;
use ssa::{Block, Check, Function, Op, Type, Value};

pub struct Liveness {
    /// For a reference that is followed, the value that stands for it: itself, or what it is a cast of.
    originals: SecondaryMap<Value, Option<Value>>,
    definitions: SecondaryMap<Value, Option<Block>>,
    live_out: SecondaryMap<Block, Vec<Value>>,
}

impl Liveness {
    pub fn new(function: &Function, is_body: bool, predecessors: &Predecessors) -> Liveness {
        let outside = outside_heap(function, is_body);
        let (originals, definitions, live_out) = Default::default();
        let mut liveness = Liveness { originals, definitions, live_out };
        let mut live_in: SecondaryMap<Block, Vec<Value>> = SecondaryMap::new();
        let mut users: SecondaryMap<Value, Vec<Block>> = SecondaryMap::new();
        for &block in predecessors.reverse_postorder() {
            let data = &function.blocks[block];
            let params = data.params.iter().filter(|_| block != function.entry()).map(|&param| (param, None));
            let results = data.insts.iter().flat_map(|inst| {
                let cast = matches!(inst.op, Op::Check(Check::Cast(_))).then(|| inst.args[0]);
                inst.results.iter().map(move |&result| (result, cast))
            });
            for (value, cast) in params.chain(results) {
                if function.values[value] == Type::Ref && !outside.contains(value) {
                    liveness.originals[value] = cast.map_or(Some(value), |cast| liveness.originals[cast]);
                    liveness.definitions[value] = Some(block);
                }
            }
            data.uses().filter_map(|used| liveness.originals[used]).for_each(|used| users[used].push(block));
        }
        // One value at a time, so a list that has it has it last.
        for (value, pending) in users.iter_mut() {
            while let Some(block) = pending.pop() {
                if liveness.definitions[value] != Some(block) && push_new(&mut live_in[block], value) {
                    for &before in predecessors.of(block) {
                        push_new(&mut liveness.live_out[before], value);
                        pending.push(before);
                    }
                }
            }
        }
        liveness
    }

    pub fn definition(&self, value: Value) -> Block {
        self.definitions[value].expect("a followed reference has a definition")
    }

    /// The references that are alive before each of a block's instructions, and then before its terminator.
    pub fn within(&self, function: &Function, block: Block) -> Vec<Vec<Value>> {
        let data = &function.blocks[block];
        let mut alive = self.live_out[block].clone();
        let add = |alive: &mut Vec<Value>, used: &[Value]| {
            for original in used.iter().filter_map(|&value| self.originals[value]) {
                if !alive.contains(&original) {
                    alive.push(original);
                }
            }
        };
        add(&mut alive, data.terminator.operands());
        data.terminator.edges().for_each(|edge| add(&mut alive, &edge.args));
        let mut sets = vec![alive.clone()];
        for inst in data.insts.iter().rev() {
            alive.retain(|value| !inst.results.contains(value));
            add(&mut alive, &inst.args);
            sets.push(alive.clone());
        }
        sets.reverse();
        sets
    }
}

fn push_new(values: &mut Vec<Value>, value: Value) -> bool {
    let is_new = values.last() != Some(&value);
    values.extend(is_new.then_some(value));
    is_new
}
