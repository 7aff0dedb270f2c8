//! Delinearisation: reads a launch's indices as the elements of a matrix, or of a batch of them, and finds the values
//! that are the same along its rows or its columns.
//!
//! An index has the linear number `i = y * width + x`. Its *fields* are the values `i / p % q`, which a program gets by
//! `/`, `%`, shifts and masks. In a matrix of `n` columns, a field follows from the column alone if `p * q` divides
//! `n`, and from the row alone if `n` divides `p`. The host tests that no divisor wraps, and that all are positive.

use super::formulas;
use crate::support::definitions::Definitions;
use cranelift_entity::SecondaryMap;
use kernel_image::{Formula, Matrix, Operator};
use ssa::{BinaryOp, Function, Inst, Op, Shape, Type, Value};
use std::collections::BTreeSet;

/// Whether a value may differ between the columns of a matrix, and between its rows.
pub type Axes = [bool; 2];
pub const BOTH: Axes = [true; 2];
pub const NEITHER: Axes = [false; 2];

const MOST_DIVISORS: usize = 6;

pub fn either(left: Axes, right: Axes) -> Axes {
    [left[0] || right[0], left[1] || right[1]]
}

/// A product of numbers that all indices share.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Divisor {
    /// In ascending order.
    pub factors: Vec<Value>,
    pub constant: i32,
}

impl Divisor {
    const ONE: Divisor = Divisor { factors: Vec::new(), constant: 1 };

    pub fn of_value(value: Value) -> Divisor {
        Divisor { factors: vec![value], constant: 1 }
    }

    fn of_constant(constant: i64) -> Option<Divisor> {
        Some(Divisor { factors: Vec::new(), constant: constant.try_into().ok().filter(|&constant| constant > 0)? })
    }

    fn times(&self, other: &Divisor) -> Option<Divisor> {
        let mut factors = [&self.factors[..], &other.factors].concat();
        factors.sort();
        Some(Divisor { factors, constant: self.constant.checked_mul(other.constant)? })
    }

    /// By one that divides it.
    pub fn over(&self, divisor: &Divisor) -> Divisor {
        let mut factors = self.factors.clone();
        for factor in &divisor.factors {
            factors.remove(factors.iter().position(|own| own == factor).expect("it divides"));
        }
        Divisor { factors, constant: self.constant / divisor.constant }
    }

    pub fn divides(&self, multiple: &Divisor) -> bool {
        let count = |of: &Divisor, factor| of.factors.iter().filter(|&other| other == factor).count();
        multiple.constant % self.constant == 0
            && self.factors.iter().all(|factor| count(self, factor) <= count(multiple, factor))
    }
}

/// `i % above / below`, where `below` divides `above`.
#[derive(Clone)]
pub struct Field {
    pub below: Divisor,
    pub above: Option<Divisor>,
}

/// One way to read the indices.
#[derive(Clone)]
pub struct Reading {
    pub columns: Divisor,
    /// Of each matrix of a batch.
    pub elements: Option<Divisor>,
}

pub struct Fields<'a> {
    body: &'a Function,
    definitions: &'a Definitions,
    fields: SecondaryMap<Value, Option<Field>>,
    divisors: BTreeSet<Divisor>,
}

impl<'a> Fields<'a> {
    pub fn of(body: &'a Function, definitions: &'a Definitions, shape: Shape) -> Fields<'a> {
        let mut found = Fields { body, definitions, fields: SecondaryMap::new(), divisors: BTreeSet::new() };
        let &[x, y, width, ..] = body.params() else { unreachable!("a body takes its index") };
        let width = (shape == Shape::Plane).then(|| Divisor::of_value(width));
        found.add(x, Field { below: Divisor::ONE, above: width.clone() });
        width.into_iter().for_each(|below| found.add(y, Field { below, above: None }));
        for inst in body.reverse_postorder().into_iter().flat_map(|block| &body.blocks[block].insts) {
            if let Some(field) = found.field_from(inst).filter(|_| found.divisors.len() < MOST_DIVISORS) {
                found.add(inst.results[0], field);
            }
        }
        found
    }

    /// Single matrices come before batches.
    pub fn readings(&self) -> impl Iterator<Item = Reading> {
        let batches = self.divisors.iter().flat_map(|columns| {
            let multiples = self.divisors.iter().filter(move |&other| other != columns && columns.divides(other));
            multiples.map(|elements| Reading { columns: columns.clone(), elements: Some(elements.clone()) })
        });
        self.divisors.iter().map(|columns| Reading { columns: columns.clone(), elements: None }).chain(batches)
    }

    /// Within one matrix. A block's parameter is taken to differ along both axes.
    pub fn axes(&self, reading: &Reading) -> SecondaryMap<Value, Axes> {
        let of_field = |Field { below, above }: &Field| {
            let is_of_batch = reading.elements.as_ref().is_some_and(|elements| elements.divides(below));
            let is_in_row = above.as_ref().is_some_and(|above| above.divides(&reading.columns));
            [!reading.columns.divides(below), !is_of_batch && !is_in_row]
        };
        let mut axes = SecondaryMap::with_default(BOTH);
        for &param in self.body.params() {
            axes[param] = self.fields[param].as_ref().map_or(NEITHER, of_field);
        }
        for inst in self.body.reverse_postorder().into_iter().flat_map(|block| &self.body.blocks[block].insts) {
            let of_args = inst.args.iter().map(|&arg| axes[arg]).fold(NEITHER, either);
            inst.results
                .iter()
                .for_each(|&result| axes[result] = self.fields[result].as_ref().map_or(of_args, of_field));
        }
        axes
    }

    pub fn all(&self) -> impl Iterator<Item = (Value, &Field)> {
        self.fields.iter().filter_map(|(value, field)| Some((value, field.as_ref()?)))
    }

    /// The ends of all fields, but for 1.
    pub fn divisors(&self) -> impl Iterator<Item = &Divisor> {
        self.divisors.iter()
    }

    pub fn formula_of(&self, divisor: &Divisor) -> Formula {
        let factors = divisor.factors.iter().map(|&factor| self.formula(factor).expect("each was seen to have one"));
        factors.fold(Formula::Constant(divisor.constant), |all, next| all.binary(Operator::Multiply, next))
    }

    pub fn matrix(&self, reading: &Reading) -> Matrix {
        let of_factor = |&factor: &Value| self.formula_of(&Divisor::of_value(factor));
        let of_divisor = |divisor: &Divisor| self.formula_of(divisor);
        let factors: BTreeSet<_> = self.divisors.iter().flat_map(|divisor| &divisor.factors).collect();
        Matrix {
            columns: of_divisor(&reading.columns),
            elements: reading.elements.as_ref().map(of_divisor),
            divisors: factors.into_iter().map(of_factor).chain(self.divisors.iter().map(of_divisor)).collect(),
        }
    }

    fn add(&mut self, value: Value, field: Field) {
        let ends = [Some(&field.below), field.above.as_ref()].into_iter().flatten();
        self.divisors.extend(ends.filter(|&end| *end != Divisor::ONE).cloned());
        self.fields[value] = Some(field);
    }

    fn field_from(&self, inst: &Inst) -> Option<Field> {
        let (&Op::Binary(op), &[left, right]) = (&inst.op, &*inst.args) else { return None };
        let field = self.fields[left].as_ref().filter(|_| self.body.values[left] == Type::I32)?;
        let constant = self.definitions.integer(right);
        let (keeps_upper, divisor) = match op {
            BinaryOp::Div | BinaryOp::Rem => (op == BinaryOp::Div, self.divisor(right)?),
            BinaryOp::Shr | BinaryOp::UnsignedShr => (true, Divisor::of_constant(1 << (constant? & 31))?),
            BinaryOp::And if (constant? + 1).count_ones() == 1 => (false, Divisor::of_constant(constant? + 1)?),
            BinaryOp::Sub => (false, self.divisor(self.taken_off(left, right)?)?),
            _ => return None,
        };
        let cut =
            field.below.times(&divisor).filter(|cut| field.above.as_ref().is_none_or(|above| cut.divides(above)))?;
        Some(if keeps_upper {
            Field { below: cut, ..field.clone() }
        } else {
            Field { above: Some(cut), ..field.clone() }
        })
    }

    /// The `d` of a `multiple` that is `dividend / d * d`.
    fn taken_off(&self, dividend: Value, multiple: Value) -> Option<Value> {
        let (Op::Binary(BinaryOp::Mul), &[left, right]) = self.definitions.expression(multiple)? else { return None };
        let is_quotient = |quotient, divisor| {
            self.definitions.expression(quotient) == Some((&Op::Binary(BinaryOp::Div), &[dividend, divisor]))
        };
        [(left, right), (right, left)].into_iter().find(|pair| is_quotient(pair.0, pair.1)).map(|pair| pair.1)
    }

    fn divisor(&self, value: Value) -> Option<Divisor> {
        self.formula(value)?;
        match (self.definitions.integer(value), self.definitions.expression(value)) {
            (Some(constant), _) => Divisor::of_constant(constant),
            (_, Some((Op::Binary(BinaryOp::Mul), &[left, right]))) => self.divisor(left)?.times(&self.divisor(right)?),
            _ => Some(Divisor::of_value(value)),
        }
    }

    fn formula(&self, value: Value) -> Option<Formula> {
        formulas::of(self.body, self.definitions, value).filter(formulas::is_uniform)
    }
}
