//! Short dots of bytes within a trip, as in a quantised matrix. Each would test its own alignment, and those branches would
//! leave a helper waiting for one load after another. So it tests all of a pass at once, and then runs straight code.

use crate::accesses::polynomials::Polynomial;
use crate::blocks::counted::Counted;
use crate::blocks::source::Source;
use crate::loops::{self, Trips, trips};
use crate::support::emit::{Emit, Renaming, renamed};
use crate::tuning::blocks::LONGEST_DOT;
use kernel_image::abi::ARRAY_DATA;
use ssa::analysis::Loop;
use ssa::{BinaryOp, Block, Builder, Op, Type, Value};

pub struct Dot {
    pub header: Block,
    pub trips: u32,
    /// The array and the first index of each load.
    pub streams: Vec<(Value, Polynomial)>,
}

impl Dot {
    pub fn of(source: &Source, counted: &Counted, id: Loop) -> Option<Dot> {
        let Source { body, nest, definitions, polynomials, .. } = source;
        let Trips::Constant(headers @ 2..) = trips(body, nest, definitions, id) else { return None };
        let header = nest.loops[id].header;
        let is_known = |value| {
            counted.is_invariant(source, value) || counted.inductions().any(|(induction, _)| induction.param == value)
        };
        let at_first_trip = |index| {
            body.blocks[header].params.iter().try_fold(polynomials.get(index), |index, &param| {
                let ((rest, scale), (_, first, _)) =
                    (index.linear_in(param)?, nest.recurrence(body, param, definitions)?);
                Some(rest.plus(scale.times(&polynomials.get(first)).0))
            })
        };
        let loads = source.insts(&nest.loops[id].blocks).filter(|inst| matches!(inst.op, Op::Get(..)));
        let streams = loads.map(|load| {
            let (array, index) = (load.args[0], at_first_trip(load.args[1])?);
            (counted.is_invariant(source, array) && index.factors().all(is_known)).then_some((array, index))
        });
        let is_fit = headers - 1 <= LONGEST_DOT && loops::is_byte_dot(body, nest, definitions, id);
        Some(Dot { header, trips: headers as u32 - 1, streams: is_fit.then(|| streams.collect::<Option<_>>())?? })
    }

    /// The low bits of where its loads begin. The renaming has the job's inputs, and the inductions of a trip.
    pub fn address_bits(&self, code: &mut Builder, at_trip: &Renaming, so_far: Value) -> Value {
        self.streams.iter().fold(so_far, |bits, (array, index)| {
            let address = code.value(Op::Bitcast, &[renamed(at_trip, *array)], Type::I64);
            let (low, index) = (code.value(Op::Convert, &[address], Type::I32), index.emit(code, at_trip));
            let elements = code.with(BinaryOp::Add, low, ARRAY_DATA);
            let first = code.add(elements, index);
            code.binary(BinaryOp::Or, bits, first)
        })
    }
}
