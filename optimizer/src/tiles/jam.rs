//! Runs a tile's indices in step: each instruction once for each lane in which its operands may differ.
//!
//! The indices of a launch are concurrent threads, so any interleaving of them is one that Java allows.

use super::expectations::require;
use crate::Obstacle;
use crate::accesses::slopes::{Rate, Slopes};
use crate::support::effects::Effect;
use cranelift_entity::{EntitySet, SecondaryMap};
use ssa::{
    BinaryOp, Block, Builder, Check, Condition, Function, Inst, Lanes, Op, Place, Terminator, Type, Value, Values,
};

/// Whether the warm instructions can all be part of a tile.
pub fn check_instructions(body: &Function) -> Result<(), Obstacle> {
    let mut insts = body.blocks.values().filter(|data| !data.cold).flat_map(|data| &data.insts);
    insts.find(|inst| !can_jam(inst)).map_or(Ok(()), |inst| {
        let reason = match Effect::of(&inst.op) {
            Effect::Allocate => "it allocates",
            _ if matches!(inst.op, Op::Call(_)) => "it makes a call that was not inlined",
            _ => "it synchronises, or uses the state of its thread",
        };
        Err(Obstacle { position: inst.position.clone(), reason })
    })
}

/// What may have kept the lanes of any tile from running in step.
pub fn obstacle(lane: &Function, slopes: &Slopes) -> Option<Obstacle> {
    let tested = lane.blocks.values().flat_map(|data| data.terminator.operands());
    let parting: Vec<Value> = tested.copied().filter(|&value| slopes.rates(value) != [Rate::ZERO; 2]).collect();
    let mut insts = lane.blocks.values().flat_map(|data| &data.insts);
    let test = insts.find(|inst| inst.results.iter().any(|result| parting.contains(result)));
    let parts =
        test.map(|inst| Obstacle { position: inst.position.clone(), reason: "neighbouring indices branch apart" });
    parts.or(checks_after_storing(lane).then(|| Obstacle::anywhere("a check may fail after a store")))
}

fn can_jam(inst: &Inst) -> bool {
    match inst.op {
        Op::Check(Check::Store) => false,
        Op::Get(Place::Raw(_), _) | Op::Put(Place::Raw(_), _) => false,
        Op::Put(Place::Thread(variable), _) => variable == INDEX_VARIABLE,
        ref op => matches!(Effect::of(op), Effect::None | Effect::Read | Effect::Write | Effect::Check),
    }
}

/// Polls compare it with the index that has failed, so a tile keeps its lowest one there.
pub const INDEX_VARIABLE: u8 = 0;

/// Gives nothing if the lanes are likely to take different branches.
pub fn jam(source: &Function, slopes: &Slopes, lanes: Lanes) -> Option<Function> {
    let mut function = source.clone();
    let order = source.reverse_postorder();
    let mut jam = Jam { slopes, lanes, copies: SecondaryMap::new() };
    for &block in &order {
        let data = &source.blocks[block];
        function.blocks[block].insts.clear();
        if block == source.entry() {
            jam.spread_indices(&mut Builder::at_end_of(&mut function, block));
        } else {
            let params = data.params.iter().flat_map(|&param| jam.define(&mut function, param));
            function.blocks[block].params = params.collect();
        }
        let mut builder = Builder::at_end_of(&mut function, block);
        data.insts.iter().for_each(|inst| jam.instruction(&mut builder, inst));
        jam.terminator(&mut builder, source, block)?;
    }
    Some(function)
}

struct Jam<'a> {
    slopes: &'a Slopes,
    lanes: Lanes,
    /// In the order of [`Lanes::distinct`].
    copies: SecondaryMap<Value, Values>,
}

impl Jam<'_> {
    fn spread_indices(&mut self, builder: &mut Builder) {
        for (place, param) in builder.function.params().to_vec().into_iter().enumerate() {
            self.copies[param].push(param);
            for lane in 1..self.lanes.counts.get(place).copied().unwrap_or(1) {
                let distance = builder.i32((lane * self.lanes.steps[place]) as i32);
                self.copies[param].push(builder.binary(BinaryOp::Add, param, distance));
            }
        }
    }

    fn define(&mut self, function: &mut Function, value: Value) -> Values {
        let count = self.lanes.copies(self.slopes.varies(value));
        self.copies[value] = (0..count).map(|_| function.values.push(function.values[value])).collect();
        self.copies[value].clone()
    }

    fn in_lane(&self, value: Value, [column, row]: [u32; 2]) -> Value {
        let [columns, rows] = self.lanes.counts_along(self.slopes.varies(value));
        self.copies[value][(row % rows * columns + column % columns) as usize]
    }

    fn instruction(&mut self, builder: &mut Builder, inst: &Inst) {
        inst.results.iter().for_each(|&result| _ = self.define(builder.function, result));
        let axes = match inst.op {
            Op::Put(Place::Thread(_), _) => [false; 2],
            Op::Accumulate(..) => [true; 2],
            _ => self.slopes.any_varies(&inst.args),
        };
        for lane in self.lanes.distinct(axes) {
            let in_lane = |values: &[Value]| values.iter().map(|&value| self.in_lane(value, lane)).collect();
            builder.push(Inst { args: in_lane(&inst.args), results: in_lane(&inst.results), ..inst.clone() });
        }
    }

    fn terminator(&self, builder: &mut Builder, source: &Function, block: Block) -> Option<()> {
        let mut terminator = source.blocks[block].terminator.clone();
        for operand in terminator.operands_mut() {
            let rates = self.slopes.rates(*operand);
            if (0..2).any(|axis| self.lanes.counts[axis] > 1 && rates[axis] != Rate::ZERO) {
                return None;
            }
            let (&first, others) = self.copies[*operand].split_first()?;
            for &other in others {
                let agrees = builder.value(Op::Compare(Condition::Eq), &[first, other], Type::I32);
                require(builder, agrees);
            }
            *operand = first;
        }
        for edge in terminator.edges_mut() {
            let pairs = source.blocks[edge.target].params.iter().zip(std::mem::take(&mut edge.args));
            for (&param, arg) in pairs {
                edge.args.extend(self.lanes.distinct(self.slopes.varies(param)).map(|lane| self.in_lane(arg, lane)));
            }
        }
        builder.terminate(terminator);
        Some(())
    }
}

/// Whether a check can fail after a store. The tile's indices could then not be run again, one by one.
pub fn checks_after_storing(function: &Function) -> bool {
    let order = function.reverse_postorder();
    let mut has_stored = EntitySet::new();
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &block in &order {
            let data = &function.blocks[block];
            let mut stored = has_stored.contains(block);
            for inst in &data.insts {
                match inst.op {
                    Op::Check(_) if stored => return true,
                    Op::Put(place, _) => stored |= !matches!(place, Place::Thread(_)),
                    Op::Accumulate(..) => stored = true,
                    _ => {}
                }
            }
            if stored && data.terminator == Terminator::Unreachable {
                return true;
            }
            for edge in data.terminator.edges().filter(|_| stored) {
                changed |= has_stored.insert(edge.target);
            }
        }
    }
    false
}
