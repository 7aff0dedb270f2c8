//! Arithmetic on formulas and affine sums, modulo 2^32.

use kernel_image::{Affine, Stride, Term, TermKind};

pub type Formula = Vec<Term>;

/// Shared subexpressions are written out, so a formula can grow exponentially.
const MAX_TERMS: usize = 48;

pub fn constant(value: i32) -> Formula {
    vec![Term { kind: TermKind::Constant, value }]
}

pub fn as_constant(formula: &[Term]) -> Option<i32> {
    if let [Term { kind: TermKind::Constant, value }] = *formula { Some(value) } else { None }
}

pub fn apply(kind: TermKind, left: &[Term], right: &[Term]) -> Option<Formula> {
    use TermKind::{Add, Multiply, ShiftLeft, Subtract};
    Some(match (kind, as_constant(left), as_constant(right)) {
        (Add, Some(left), Some(right)) => constant(left.wrapping_add(right)),
        (Subtract, Some(left), Some(right)) => constant(left.wrapping_sub(right)),
        (Multiply, Some(left), Some(right)) => constant(left.wrapping_mul(right)),
        (ShiftLeft, Some(left), Some(right)) => constant(left.wrapping_shl(right.cast_unsigned())),
        (Add | Subtract, _, Some(0)) | (Multiply, _, Some(1)) | (Multiply | ShiftLeft, Some(0), _) => left.to_vec(),
        (Add, Some(0), _) | (Multiply, Some(1), _) | (Multiply, _, Some(0)) => right.to_vec(),
        (Subtract, ..) if left == right => constant(0),
        _ if left.len() + right.len() < MAX_TERMS => [left, right, &[Term { kind, value: 0 }]].concat(),
        _ => return None,
    })
}

pub fn uniform(base: Formula) -> Affine {
    Affine { base, strides: Vec::new() }
}

/// Its formula, if it is the same for the whole launch.
pub fn as_uniform(sum: &Affine) -> Option<&Formula> {
    sum.strides.is_empty().then_some(&sum.base)
}

pub fn variable(variable: u32) -> Affine {
    Affine { base: constant(0), strides: vec![Stride { variable, factor: constant(1) }] }
}

/// None if the result is not affine.
pub fn combine(kind: TermKind, left: &Affine, right: &Affine) -> Option<Affine> {
    match (kind, as_uniform(left), as_uniform(right)) {
        (_, Some(left), Some(right)) => apply(kind, left, right).map(uniform),
        (TermKind::Add | TermKind::Subtract, ..) => add(kind, left, right),
        (TermKind::Multiply | TermKind::ShiftLeft, _, Some(factor)) => scale(kind, left, factor),
        (TermKind::Multiply, Some(factor), _) => scale(kind, right, factor),
        _ => None,
    }
}

fn add(kind: TermKind, left: &Affine, right: &Affine) -> Option<Affine> {
    let mut strides = left.strides.clone();
    for Stride { variable, factor } in &right.strides {
        let place = strides.binary_search_by_key(variable, |own| own.variable).unwrap_or_else(|place| {
            strides.insert(place, Stride { variable: *variable, factor: constant(0) });
            place
        });
        strides[place].factor = apply(kind, &strides[place].factor, factor)?;
    }
    strides.retain(|stride| as_constant(&stride.factor) != Some(0));
    Some(Affine { base: apply(kind, &left.base, &right.base)?, strides })
}

fn scale(kind: TermKind, sum: &Affine, by: &[Term]) -> Option<Affine> {
    let scaled = |stride: &Stride| Some(Stride { variable: stride.variable, factor: apply(kind, &stride.factor, by)? });
    Some(Affine { base: apply(kind, &sum.base, by)?, strides: sum.strides.iter().map(scaled).collect::<Option<_>>()? })
}
