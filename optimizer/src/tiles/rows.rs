//! Lays a tile across the rows of a line that the kernel splits by `/` and `%`.
//!
//! Indices that are whole rows apart have the same column, so they divide once, and agree on every test of it. The
//! body is rewritten to run the index `x + y * row`. A tile's lanes then differ in `y`, as they do in a plane.

use super::expectations::require;
use crate::accesses::axes::{Divisor, Field, Fields};
use crate::accesses::formulas;
use crate::support::definitions::Definitions;
use crate::support::edit;
use crate::support::emit::Emit;
use crate::tuning::tiles::MOST_ROW_LENGTHS;
use cranelift_entity::SecondaryMap;
use kernel_image::Formula;
use kernel_image::target::WARP_SIZE;
use rustc_hash::FxHashMap;
use ssa::{BinaryOp, Builder, Check, Condition, Function, Op, Shape, Type, Value};

pub struct Split {
    pub body: Function,
    pub row_length: Formula,
    /// The rows come in groups, such as an image's in a batch, and a tile that lies in two gives up.
    pub has_groups: bool,
}

/// One for each way in which the body cuts its line into rows.
pub fn splits(body: &Function) -> Vec<Split> {
    // A block with bins strides over its indices.
    if body.blocks.values().flat_map(|data| &data.insts).any(|inst| matches!(inst.op, Op::Accumulate(..))) {
        return Vec::new();
    }
    let definitions = Definitions::of(body, &body.reverse_postorder());
    let fields = Fields::of(body, &definitions, Shape::Line);
    if !fields.divisors().all(|divisor| formulas::is_total(&fields.formula_of(divisor))) {
        return Vec::new();
    }
    let rows = fields.divisors().filter(|row| !row.factors.is_empty() || row.constant >= WARP_SIZE as i32);
    let split = |row| Split {
        body: rewritten(body, &fields, row),
        row_length: fields.formula_of(row),
        has_groups: fields.divisors().any(|other| other != row && row.divides(other)),
    };
    rows.take(MOST_ROW_LENGTHS).map(split).collect()
}

fn rewritten(body: &Function, fields: &Fields, row: &Divisor) -> Function {
    let (mut function, entry) = (body.clone(), body.entry());
    let &[x, y, _, height, ..] = body.params() else { unreachable!("a body takes its index") };
    let own = std::mem::take(&mut function.blocks[entry].insts);
    let code = &mut Builder::at_end_of(&mut function, entry);
    let mut rows = Rows { fields, row, factors: FxHashMap::default(), x, y };
    fields.divisors().for_each(|divisor| rows.require_positive(code, divisor));
    let mut replacements = SecondaryMap::new();
    for (value, field) in fields.all() {
        replacements[value] = rows.field(code, field);
    }
    (replacements[y], replacements[height]) = (Some(code.i32(0)), Some(code.i32(1)));
    let prologue = std::mem::replace(&mut function.blocks[entry].insts, own);
    edit::substitute(&mut function, &replacements);
    function.blocks[entry].insts.splice(0..0, prologue);
    function
}

struct Rows<'a> {
    fields: &'a Fields<'a>,
    row: &'a Divisor,
    /// The body's factors of divisors, worked out anew at its start.
    factors: FxHashMap<Value, Value>,
    x: Value,
    y: Value,
}

impl Rows<'_> {
    /// Its factors too, and that it does not wrap.
    fn require_positive(&mut self, code: &mut Builder, divisor: &Divisor) {
        let mut product = code.i64(divisor.constant.into());
        for &factor in &divisor.factors {
            let own = *self.factors.entry(factor).or_insert_with(|| {
                let own = formulas::emit(code, &self.fields.formula_of(&Divisor::of_value(factor)));
                // From these two the ranges of its remainders follow.
                let zero = code.i32(0);
                code.effect(Op::Check(Check::ArraySize), &[own]);
                code.effect(Op::Check(Check::Bounds), &[zero, own]);
                own
            });
            let wide = code.widen(own);
            product = code.binary(BinaryOp::Mul, product, wide);
            let fits = code.compare_with(Condition::Le, product, i32::MAX);
            require(code, fits);
        }
    }

    fn value(&self, code: &mut Builder, divisor: &Divisor) -> Value {
        let constant = code.i32(divisor.constant);
        divisor.factors.iter().fold(constant, |all, factor| code.binary(BinaryOp::Mul, all, self.factors[factor]))
    }

    /// From that of the first lane. Nothing if its ends and the row's length are no multiples of each other.
    fn field(&self, code: &mut Builder, Field { below, above }: &Field) -> Option<Value> {
        let lowest = self.value(code, below);
        let mut first = code.value(Op::Binary(BinaryOp::Div), &[self.x, lowest], Type::I32);
        let span = above.as_ref().map(|above| self.value(code, &above.over(below)));
        if let Some(span) = span {
            first = code.binary(BinaryOp::Rem, first, span);
        }
        if above.as_ref().is_some_and(|above| above.divides(self.row)) {
            return Some(first);
        }
        // Neither sum exceeds the lane's own index, so neither wraps.
        let mut moved = |start: Value, step: &Divisor, end: Option<Value>| {
            let step = self.value(code, step);
            let sum = code.mul_add(self.y, step, start);
            end.into_iter().for_each(|end| code.effect(Op::Check(Check::Bounds), &[sum, end]));
            sum
        };
        if below.divides(self.row) {
            let holds_rows = above.as_ref().is_none_or(|above| self.row.divides(above));
            return holds_rows.then(|| moved(first, &self.row.over(below), span));
        }
        self.row.divides(below).then(|| {
            let place = Field { below: self.row.clone(), above: Some(below.clone()) };
            self.field(code, &place);
            first
        })
    }
}
