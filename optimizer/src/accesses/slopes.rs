//! How each value of the body changes from one index to the next.

use cranelift_entity::SecondaryMap;
use kernel_image::target::WARP_SIZE;
use ssa::{BinaryOp, Function, Inst, Op, UnaryOp, Value};

use crate::support::definitions::Definitions;

/// A guess that steers choices. Nothing that must be exact rests on it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Rate {
    /// A number, times a value that all indices share if there is one.
    Steady(i64, Option<Value>),
    /// Steady, by an amount that has no such form.
    Unknown,
    Irregular,
}

impl Rate {
    pub const ZERO: Rate = Rate::Steady(0, None);

    fn plus(self, other: Rate) -> Rate {
        match (self, other) {
            (Rate::ZERO, rate) | (rate, Rate::ZERO) => rate,
            (Rate::Irregular, _) | (_, Rate::Irregular) => Rate::Irregular,
            (Rate::Steady(a, unit), Rate::Steady(b, same)) if unit == same => {
                Rate::Steady(1, unit).times(a.wrapping_add(b))
            }
            _ => Rate::Unknown,
        }
    }

    fn times(self, factor: i64) -> Rate {
        match self {
            Rate::Steady(number, _) if number.wrapping_mul(factor) == 0 => Rate::ZERO,
            Rate::Steady(number, unit) => Rate::Steady(number.wrapping_mul(factor), unit),
            other => other,
        }
    }

    /// Of a value that is one of two. A clamped index is taken to be away from its limit.
    fn either(self, other: Rate) -> Rate {
        match (self, other) {
            (Rate::ZERO, rate) | (rate, Rate::ZERO) => rate,
            _ if self == other => self,
            _ => Rate::Irregular,
        }
    }
}

/// Each array is by axis: `x`, then `y`. It holds for as long as all indices take the same branches.
#[derive(Default)]
pub struct Slopes {
    /// Certain where false.
    varies: SecondaryMap<Value, [bool; 2]>,
    rates: SecondaryMap<Value, Option<[Rate; 2]>>,
    stays_in_rows: bool,
}

impl Slopes {
    pub fn of(function: &Function) -> Slopes {
        Slopes::default().found_in(function)
    }

    /// Takes the indices to stay within a row, where a division by a number that all share cuts them into rows.
    pub fn within_rows(function: &Function) -> Slopes {
        Slopes { stays_in_rows: true, ..Slopes::default() }.found_in(function)
    }

    fn found_in(self, function: &Function) -> Slopes {
        let order = function.reverse_postorder();
        let definitions = Definitions::of(function, &order);
        let mut slopes = self;
        for (place, &param) in function.params().iter().enumerate() {
            slopes.join(
                param,
                [0, 1].map(|axis| axis == place),
                [0, 1].map(|axis| Rate::Steady((axis == place).into(), None)),
            );
        }
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for data in order.iter().map(|&block| &function.blocks[block]) {
                for inst in &data.insts {
                    let varies = slopes.any_varies(&inst.args);
                    let rates = [0, 1].map(|axis| slopes.rate_of(function, &definitions, inst, axis));
                    for &result in &inst.results {
                        (slopes.varies[result], slopes.rates[result]) = (varies, Some(rates));
                    }
                }
                for edge in data.terminator.edges() {
                    for (&param, &arg) in function.blocks[edge.target].params.iter().zip(&edge.args) {
                        changed |= slopes.join(param, slopes.varies[arg], slopes.rates(arg));
                    }
                }
            }
        }
        slopes
    }

    pub fn varies(&self, value: Value) -> [bool; 2] {
        self.varies[value]
    }

    pub fn any_varies(&self, values: &[Value]) -> [bool; 2] {
        [0, 1].map(|axis| values.iter().any(|&value| self.varies[value][axis]))
    }

    pub fn is_uniform(&self, value: Value) -> bool {
        self.varies[value] == [false; 2]
    }

    pub fn rates(&self, value: Value) -> [Rate; 2] {
        self.rates[value].unwrap_or([Rate::ZERO; 2])
    }

    /// Whether it follows from the index by arithmetic alone.
    pub fn is_regular(&self, value: Value) -> bool {
        !self.rates(value).contains(&Rate::Irregular)
    }

    fn join(&mut self, param: Value, varies: [bool; 2], rates: [Rate; 2]) -> bool {
        let before = (self.varies[param], self.rates[param]);
        self.varies[param] = [0, 1].map(|axis| varies[axis] || before.0[axis]);
        self.rates[param] = Some([0, 1].map(|axis| rates[axis].either(self.rates(param)[axis])));
        before != (self.varies[param], self.rates[param])
    }

    fn rate_of(&self, function: &Function, definitions: &Definitions, inst: &Inst, axis: usize) -> Rate {
        let rate = |value| self.rates(value)[axis];
        if inst.args.iter().all(|&arg| rate(arg) == Rate::ZERO) {
            return Rate::ZERO;
        }
        if !inst.args.iter().chain(&inst.results).all(|&value| function.values[value].is_integer()) {
            return Rate::Irregular;
        }
        let scaled = |moving, factor| match (rate(moving), definitions.integer(factor)) {
            (rate, Some(constant)) => rate.times(constant),
            (Rate::Steady(number, None), None) => Rate::Steady(number, Some(factor)),
            (rate, None) => rate.plus(Rate::Unknown),
        };
        match (&inst.op, &*inst.args) {
            (Op::Convert | Op::ZeroExtend, &[source]) => rate(source),
            (Op::Unary(UnaryOp::Neg), &[source]) => rate(source).times(-1),
            (Op::Binary(BinaryOp::Add), &[left, right]) => rate(left).plus(rate(right)),
            (Op::Binary(BinaryOp::Sub) | Op::Compare(_), &[left, right]) => rate(left).plus(rate(right).times(-1)),
            (Op::Binary(BinaryOp::Mul), &[left, right]) if rate(right) == Rate::ZERO => scaled(left, right),
            (Op::Binary(BinaryOp::Mul), &[left, right]) if rate(left) == Rate::ZERO => scaled(right, left),
            (Op::Binary(BinaryOp::Shl), &[left, right]) if let Some(count @ 0..31) = definitions.integer(right) => {
                rate(left).times(1 << count)
            }
            (&Op::Binary(op @ (BinaryOp::Div | BinaryOp::Rem)), &[left, right])
                if self.stays_in_rows
                    && matches!(rate(left), Rate::Steady(_, None))
                    && self.is_uniform(right)
                    && definitions.integer(right).is_none_or(|length| length >= WARP_SIZE.into()) =>
            {
                if op == BinaryOp::Rem { rate(left) } else { Rate::ZERO }
            }
            (Op::Binary(BinaryOp::Min | BinaryOp::Max), &[left, right]) => rate(left).either(rate(right)),
            (Op::Select, &[test, left, right]) if rate(test) != Rate::Irregular => rate(left).either(rate(right)),
            _ => Rate::Irregular,
        }
    }
}
