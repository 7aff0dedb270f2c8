//! Finds runs of neighbouring elements that one wide access can move, and requires the alignment that this needs.

use super::expectations::require;
use crate::accesses::polynomials::{Polynomial, Polynomials};
use kernel_image::target::WIDEST_ACCESS;
use ssa::{BinaryOp, Builder, Condition, Function, Inst, Lanes, Op, Place, Type, Value};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub struct Wide {
    pub runs: u32,
    /// It counts on a number from the host, such as the length of a row, being a multiple of a run's length.
    pub gambles: bool,
}

/// `first_element` is the offset of an array's elements.
pub fn align_runs(function: &mut Function, lanes: Lanes, may_gamble: bool, first_element: u32) -> Wide {
    let polynomials = Polynomials::of(function);
    let params = function.params().to_vec();
    let mut wide = Wide::default();
    let (mut multiples, mut arrays) = (BTreeSet::new(), BTreeSet::new());
    // The parameters that must be multiples of `length` for every term to be one.
    let needed = |index: &Polynomial, length: u32| -> Option<Vec<Value>> {
        let is_start = |factor: &Value| {
            (0..2).any(|axis| *factor == params[axis] && lanes.steps[axis] == 1 && lanes.counts[axis] >= length)
        };
        let is_given = |factor: &Value| may_gamble && params[2..].contains(factor);
        let uneven = index.0.iter().filter(|&(_, coefficient)| coefficient % length as i32 != 0);
        uneven
            .map(|(factors, _)| factors.iter().copied().find(is_start).or(factors.iter().copied().find(is_given)))
            .collect()
    };
    for data in function.blocks.values_mut() {
        for ((array, bytes, _, rest), places) in neighbours(&data.insts, &polynomials) {
            let mut free = places.clone();
            for length in (1..=(WIDEST_ACCESS / bytes).ilog2()).rev().map(|power| 1 << power) {
                let Some(needed) = needed(&rest, length).filter(|_| params.contains(&array)) else { continue };
                for (&start, &place) in places.iter().filter(|&(start, _)| start % i64::from(length) == 0) {
                    let run = start..start + i64::from(length);
                    if free.range(run.clone()).count() == length as usize {
                        free.retain(|offset, _| !run.contains(offset));
                        if let Op::Get(_, access) | Op::Put(_, access) = &mut data.insts[place].op {
                            access.run_bytes = (length * bytes) as u8;
                        }
                        arrays.insert((array, length * bytes));
                        multiples.extend(needed.iter().map(|&factor| (factor, length)));
                        wide.runs += 1;
                    }
                }
            }
        }
    }
    wide.gambles = multiples.iter().any(|(factor, _)| params[2..].contains(factor));

    let entry = function.entry();
    let rest = std::mem::take(&mut function.blocks[entry].insts);
    let mut builder = Builder::at_end_of(function, entry);
    for (array, bytes) in arrays {
        let (address, offset) = (builder.value(Op::Bitcast, &[array], Type::I64), builder.i64(first_element.into()));
        let elements = builder.binary(BinaryOp::Add, address, offset);
        multiples.insert((builder.value(Op::Convert, &[elements], Type::I32), bytes));
    }
    for (value, divisor) in multiples {
        let mask = builder.i32(divisor as i32 - 1);
        let remainder = builder.binary(BinaryOp::And, value, mask);
        let is_multiple = builder.compare_zero(Condition::Eq, remainder);
        require(&mut builder, is_multiple);
    }
    function.blocks[entry].insts.extend(rest);
    wide
}

/// An array, the size of its elements, whether they are stored, and all of the index but its constant.
type Row = (Value, u32, bool, Polynomial);

/// The place of each access among the instructions, by row and by its index's constant.
fn neighbours(insts: &[Inst], polynomials: &Polynomials) -> BTreeMap<Row, BTreeMap<i64, usize>> {
    let mut rows: BTreeMap<Row, BTreeMap<i64, usize>> = BTreeMap::new();
    for (place, inst) in insts.iter().enumerate() {
        if let Op::Get(Place::Element(storage), _) | Op::Put(Place::Element(storage), _) = inst.op {
            let (rest, constant) = polynomials.get(inst.args[1]).split(&[]);
            let row = (inst.args[0], storage.bytes(), inst.results.is_empty(), rest);
            rows.entry(row).or_default().entry(constant.into()).or_insert(place);
        }
    }
    rows
}
