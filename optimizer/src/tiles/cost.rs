//! Guesses what a function costs a GPU's thread, in issued instructions, and how many registers its loops need.

use crate::accesses::slopes::{Rate, Slopes};
use crate::loops::Nest;
use crate::tuning::tiles::{SPECIAL_FUNCTION_COST, THREAD_COST, USUAL_TRIPS};
use cranelift_entity::EntitySet;
use kernel_image::target;
use ssa::{BinaryOp, Constant, Function, Inst, Lanes, Op, Place, Storage, UnaryOp, Value};

const CACHE_LINE: i64 = target::CACHE_LINE as i64;
const WARP_SIZE: i64 = target::WARP_SIZE as i64;

pub struct Cost {
    /// For each index.
    pub time: f64,
    pub registers: usize,
}

/// `axis` is the one that a warp runs along.
pub fn estimate(function: &mut Function, lanes: Lanes, axis: usize) -> Cost {
    let nest = Nest::normalize(function);
    let (slopes, definitions) = (Slopes::within_rows(function), nest.definitions(function));
    let threads_apart = if lanes.steps[axis] == 1 { lanes.counts[axis] } else { 1 };
    let (mut issued, mut special) = (THREAD_COST, 0.0);
    for &block in nest.predecessors.reverse_postorder().iter().filter(|&&block| !function.blocks[block].cold) {
        let costs = function.blocks[block].insts.iter().map(|inst| of_inst(inst, &slopes, axis, threads_apart));
        // An instruction has no room for a whole double, which takes two more to make.
        let mut doubles = EntitySet::new();
        let is_wide =
            |&value: &Value| matches!(definitions.constant(value), Some(Constant::F64(bits)) if bits as u32 != 0);
        doubles.extend(function.blocks[block].uses().filter(is_wide));
        let trips = USUAL_TRIPS.powi(nest.loops.depth(block) as i32);
        issued += trips * (2.0 + costs.sum::<f64>() + 2.0 * doubles.iter().count() as f64);
        let approximations = function.blocks[block].insts.iter().filter(|inst| matches!(inst.op, Op::Approximate(_)));
        special += trips * SPECIAL_FUNCTION_COST * approximations.count() as f64;
    }

    let words = |value: Value| Storage::from(function.values[value]).bytes() as usize / 4;
    let in_loops = nest.loops.iter().map(|(id, data)| {
        let mut live = EntitySet::new();
        live.extend(function.blocks[data.header].params.iter().copied());
        for data in data.blocks.iter().map(|&block| &function.blocks[block]) {
            let is_kept =
                |&value: &Value| definitions.constant(value).is_none() && nest.is_outside(id, value, &definitions);
            live.extend(data.uses().filter(is_kept).filter(|value| !function.params().contains(value)));
            live.extend(data.insts.iter().filter(|inst| matches!(inst.op, Op::Get(..))).map(|inst| inst.results[0]));
        }
        live.iter().map(words).sum()
    });
    // The special function unit works beside the others, so nothing is gained once it sets the pace.
    Cost { time: issued.max(special) / lanes.area() as f64, registers: in_loops.max().unwrap_or(0) }
}

fn of_inst(inst: &Inst, slopes: &Slopes, axis: usize, threads_apart: u32) -> f64 {
    match inst.op {
        Op::Const(_) | Op::ZeroExtend | Op::Bitcast | Op::Put(Place::Thread(_), _) => 0.0,
        Op::Get(place @ (Place::Element(_) | Place::Field(_)), access)
        | Op::Put(place @ (Place::Element(_) | Place::Field(_)), access) => {
            let bytes = i64::from(place.storage().bytes());
            let rate =
                |operand: usize| inst.args[..place.address_operands()].get(operand).map(|&arg| slopes.rates(arg)[axis]);
            let bytes_apart = match (rate(0), rate(1).unwrap_or(Rate::ZERO)) {
                (Some(Rate::ZERO), Rate::Steady(elements, None)) => {
                    elements.saturating_abs().min(CACHE_LINE) * bytes * i64::from(threads_apart)
                }
                _ => CACHE_LINE,
            };
            let lines = (WARP_SIZE * bytes_apart / CACHE_LINE).clamp(1, WARP_SIZE);
            // The first access of a run stands for the others, so it is credited with what they are charged.
            let joined = (i64::from(access.run_bytes) / bytes).max(1);
            ((2 + 2 * lines) * (2 - joined)) as f64
        }
        Op::ArrayLength(_) | Op::TypeNumber | Op::TypeId | Op::ClassIndex | Op::InstanceOf(_) | Op::Get(..) => 4.0,
        Op::Binary(BinaryOp::Div | BinaryOp::Rem) | Op::Unary(UnaryOp::Sqrt) => 8.0,
        _ => 1.0,
    }
}
