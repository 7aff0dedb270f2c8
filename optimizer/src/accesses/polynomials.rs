//! Writes ints as polynomials modulo 2^32, which shows when two indices are equal, or how far apart.

use crate::support::definitions::Definitions;
use crate::support::edit;
use crate::support::emit::{Emit, Renaming, renamed};
use crate::support::scoped_map::{ScopedMap, scopes};
use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;
use ssa::analysis::{Dominators, Predecessors};
use ssa::{BinaryOp, Builder, Constant, Function, Op, Type, UnaryOp, Value};
use std::collections::BTreeMap;

const MOST_TERMS: usize = 10;
const HIGHEST_DEGREE: usize = 3;

/// The factors of a term, in ascending order. The constant term has none.
pub type Factors = SmallVec<[Value; HIGHEST_DEGREE]>;

/// No coefficient is zero.
#[derive(Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Polynomial(pub BTreeMap<Factors, i32>);

impl Polynomial {
    pub fn term(factors: &[Value], coefficient: i32) -> Polynomial {
        Polynomial::default().plus([(factors.into(), coefficient)])
    }

    pub fn plus(mut self, terms: impl IntoIterator<Item = (Factors, i32)>) -> Polynomial {
        for (factors, coefficient) in terms {
            let sum = self.0.entry(factors).or_insert(0);
            *sum = sum.wrapping_add(coefficient);
        }
        self.0.retain(|_, coefficient| *coefficient != 0);
        self
    }

    /// Takes off so many times the other.
    pub fn minus(self, other: &Polynomial, times: i32) -> Polynomial {
        self.plus(other.times(&Polynomial::term(&[], -times)).0)
    }

    pub fn times(&self, other: &Polynomial) -> Polynomial {
        let product = |(left, &a): (&Factors, &i32), (right, &b): (&Factors, &i32)| {
            let mut factors: Factors = left.iter().chain(right).copied().collect();
            factors.sort();
            (factors, a.wrapping_mul(b))
        };
        Polynomial::default().plus(self.0.iter().flat_map(|left| other.0.iter().map(move |right| product(left, right))))
    }

    /// Of an integer operation's result, given those of its operands.
    pub fn of_operation(
        op: &Op,
        args: &[Value],
        ty: Type,
        mut of: impl FnMut(Value) -> Polynomial,
    ) -> Option<Polynomial> {
        let scaled = |sum: Polynomial, factor| sum.times(&Polynomial::term(&[], factor));
        Some(match (op, args) {
            (&Op::Const(Constant::I32(constant)), _) => Polynomial::term(&[], constant),
            (Op::Unary(UnaryOp::Neg), &[operand]) => scaled(of(operand), -1),
            (Op::Binary(BinaryOp::Add), &[left, right]) => of(left).plus(of(right).0),
            (Op::Binary(BinaryOp::Sub), &[left, right]) => of(left).plus(scaled(of(right), -1).0),
            (Op::Binary(BinaryOp::Mul), &[left, right]) => of(left).times(&of(right)),
            (Op::Binary(BinaryOp::Shl), &[left, right]) if ty == Type::I32 => {
                let count = of(right).constant()?;
                scaled(of(left), 1 << (count & 31))
            }
            _ => return None,
        })
    }

    pub fn is_within(&self, terms: usize, degree: usize) -> bool {
        self.0.len() <= terms && self.0.keys().all(|factors| factors.len() <= degree)
    }

    /// The terms without a factor, and what multiplies it. Nothing if a term has it twice.
    pub fn linear_in(&self, factor: Value) -> Option<(Polynomial, Polynomial)> {
        let scale = self.difference(|other| other != factor, |_| Some(Polynomial::term(&[], 1)))?;
        let mut rest = self.clone();
        rest.0.retain(|factors, _| !factors.contains(&factor));
        Some((rest, scale))
    }

    pub fn constant(&self) -> Option<i32> {
        let (rest, constant) = self.split(&[]);
        rest.0.is_empty().then_some(constant)
    }

    pub fn factors(&self) -> impl Iterator<Item = Value> {
        self.0.keys().flatten().copied()
    }

    /// By how much it grows when each factor that is not fixed grows by its step. Nothing if one has none, or if a term
    /// has two such factors.
    pub fn difference(
        &self,
        is_fixed: impl Fn(Value) -> bool,
        step: impl Fn(Value) -> Option<Polynomial>,
    ) -> Option<Polynomial> {
        self.0.iter().try_fold(Polynomial::default(), |sum, (factors, &coefficient)| {
            let (fixed, moving): (Vec<Value>, Vec<Value>) = factors.iter().partition(|&&factor| is_fixed(factor));
            match moving[..] {
                [] => Some(sum),
                [factor] => Some(sum.plus(Polynomial::term(&fixed, coefficient).times(&step(factor)?).0)),
                _ => None,
            }
        })
    }

    pub fn emit(&self, code: &mut Builder, renaming: &Renaming) -> Value {
        let zero = code.i32(0);
        self.0.iter().fold(zero, |sum, (factors, &coefficient)| {
            let coefficient = code.i32(coefficient);
            let term = factors
                .iter()
                .fold(coefficient, |all, &factor| code.binary(BinaryOp::Mul, all, renamed(renaming, factor)));
            code.add(sum, term)
        })
    }

    /// The other terms, and this one's coefficient.
    pub fn split(&self, factors: &[Value]) -> (Polynomial, i32) {
        let mut rest = self.clone();
        let coefficient = rest.0.remove(factors).unwrap_or(0);
        (rest, coefficient)
    }
}

/// Those of all of a function's ints.
#[derive(Default)]
pub struct Polynomials(SecondaryMap<Value, Option<Polynomial>>);

impl Polynomials {
    pub fn of(function: &Function) -> Polynomials {
        let mut found = Polynomials::default();
        for inst in function.reverse_postorder().into_iter().flat_map(|block| &function.blocks[block].insts) {
            if let [result] = *inst.results
                && function.values[result] == Type::I32
            {
                let sum = Polynomial::of_operation(&inst.op, &inst.args, Type::I32, |arg| found.get(arg));
                found.0[result] = sum.filter(|sum| sum.is_within(MOST_TERMS, HIGHEST_DEGREE));
            }
        }
        found
    }

    pub fn get(&self, value: Value) -> Polynomial {
        self.0[value].clone().unwrap_or_else(|| Polynomial::term(&[value], 1))
    }
}

/// Respells each int that is a constant away from an earlier one as their sum, for the simplifier to take further.
pub fn share_indices(function: &mut Function) {
    let polynomials = Polynomials::of(function);
    let predecessors = Predecessors::new(function);
    let definitions = Definitions::of(function, predecessors.reverse_postorder());
    let mut earlier: ScopedMap<Polynomial, (Value, i32)> = ScopedMap::default();
    for (block, depth) in scopes(&Dominators::new(&predecessors)) {
        earlier.enter(depth);
        let insts = std::mem::take(&mut function.blocks[block].insts);
        let mut builder = Builder::at_end_of(function, block);
        for mut inst in insts {
            if let [result] = *inst.results
                && polynomials.0[result].is_some()
                && definitions.constant(result).is_none()
            {
                let (rest, constant) = polynomials.get(result).split(&[]);
                match earlier.get(&rest) {
                    Some(&(other, others_constant)) => {
                        let distance = builder.i32(constant.wrapping_sub(others_constant));
                        (inst.op, inst.args) = (Op::Binary(BinaryOp::Add), [other, distance][..].into());
                    }
                    None => earlier.insert(rest, (result, constant)),
                }
            }
            builder.push(inst);
        }
    }
    edit::compact(function);
}
