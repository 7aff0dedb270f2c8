//! What is known at one point of a walk down the dominator tree, from definitions, checks and branches.

use super::{Knowledge, Known};
use crate::Types;
use crate::support::definitions::Definitions;
use crate::support::effects::Effect;
use crate::support::integers;
use crate::support::scoped_map::ScopedMap;
use cranelift_entity::PrimaryMap;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use ssa::{Block, Condition, Constant, Inst, Literal, Op, Place, Position, Type, TypeName, Value, Values};

type Relation = (Condition, Value, Value);

pub struct Facts<'a> {
    pub types: &'a dyn Types,
    pub values: &'a mut PrimaryMap<Value, Type>,
    pub definitions: Definitions,
    pub knowledge: Knowledge,
    entry: Block,
    constants: IndexMap<Constant, Value, FxBuildHasher>,
    relations: ScopedMap<Relation, bool>,
    equal_constants: ScopedMap<Value, Constant>,
    /// A type that the reference is of, unless it is null.
    supertypes: ScopedMap<Value, TypeName>,
}

impl<'a> Facts<'a> {
    pub fn new(
        types: &'a dyn Types,
        values: &'a mut PrimaryMap<Value, Type>,
        knowledge: Knowledge,
        entry: Block,
    ) -> Facts<'a> {
        Facts {
            types,
            definitions: Definitions::with_capacity(values.len()),
            values,
            knowledge,
            entry,
            constants: IndexMap::default(),
            relations: ScopedMap::default(),
            equal_constants: ScopedMap::default(),
            supertypes: ScopedMap::default(),
        }
    }

    pub fn enter(&mut self, depth: u32) {
        self.relations.enter(depth);
        self.equal_constants.enter(depth);
        self.supertypes.enter(depth);
    }

    /// The function's one value for this constant.
    pub fn constant(&mut self, constant: Constant) -> Value {
        *self.constants.entry(constant).or_insert_with(|| {
            let value = self.values.push(constant.value_type());
            self.definitions.record(&constant_inst(constant, value), self.entry);
            self.knowledge[value] = Known::Constant(constant);
            value
        })
    }

    pub fn boolean(&mut self, truth: bool) -> Value {
        self.constant(Constant::I32(truth.into()))
    }

    pub fn zero_like(&mut self, value: Value) -> Value {
        self.constant(Constant::zero(self.values[value]))
    }

    /// The instructions that define the constants, for the entry block.
    pub fn into_constant_insts(self) -> Vec<Inst> {
        self.constants.into_iter().map(|(constant, value)| constant_inst(constant, value)).collect()
    }

    pub fn constant_here(&self, value: Value) -> Option<Constant> {
        self.definitions.constant(value).or_else(|| self.equal_constants.get(&value).copied())
    }

    pub fn known_here(&mut self, value: Value) -> Known {
        let known = self.knowledge[value];
        if self.values[value] == Type::Ref && self.is_zero(value) == Some(false) {
            return Known::Reference { non_null: true, class: known.class() };
        }
        known
    }

    pub fn is_boolean(&self, value: Value) -> bool {
        matches!(self.definitions.op(value), Some(Op::Compare(_) | Op::InstanceOf(_)))
    }

    /// Whether it is zero or null.
    pub fn is_zero(&mut self, value: Value) -> Option<bool> {
        let zero = self.zero_like(value);
        self.decide(Condition::Eq, value, zero)
    }

    pub fn assume_zero(&mut self, value: Value, truth: bool) {
        let zero = self.zero_like(value);
        self.assume(Condition::Eq, value, zero, truth);
    }

    pub fn decide(&self, condition: Condition, left: Value, right: Value) -> Option<bool> {
        let ty = self.values[left];
        let (left_constant, right_constant) = (self.constant_here(left), self.constant_here(right));
        if let (Some(x), Some(y)) =
            (left_constant.and_then(integers::widened), right_constant.and_then(integers::widened))
        {
            return Some(integers::holds(condition, x, y));
        }
        if !ty.is_float() && (left == right || (left_constant.is_some() && left_constant == right_constant)) {
            return Some(integers::holds(condition, 0, 0));
        }
        if ty == Type::Ref && (self.is_other_object(left, right) || self.is_other_object(right, left)) {
            return Some(condition == Condition::Ne);
        }
        if let Some((left, right)) = self.mirrored_class(left).zip(self.mirrored_class(right)) {
            return Some((left == right) == (condition == Condition::Eq));
        }
        let (relation, sense) = canonical(condition, left, right, ty);
        self.relations.get(&relation).map(|&truth| truth == sense)
    }

    /// The class that a `Class` object stands for: a literal's, or that of an object whose class is known.
    fn mirrored_class(&self, mirror: Value) -> Option<TypeName> {
        match self.definitions.expression(mirror)? {
            (&Op::Literal(Literal::Class(class)), _) => Some(class),
            (Op::Get(Place::Element(_), _), &[table, index]) => {
                let (Op::ClassIndex, &[id]) = self.definitions.expression(index)? else { return None };
                match (self.definitions.op(table)?, self.definitions.expression(id)?) {
                    (Op::Literal(Literal::ClassTable), (Op::TypeId, &[object])) => self.knowledge[object].class(),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// Whether the first is an object, and the second is null or another one.
    fn is_other_object(&self, object: Value, other: Value) -> bool {
        let is_new = |value| self.definitions.op(value).is_some_and(|op| Effect::of(op) == Effect::Allocate);
        match self.definitions.op(other) {
            Some(Op::Const(_)) => self.knowledge[object].is_non_null(),
            Some(Op::Literal(_)) => is_new(object),
            Some(Op::Get(_, access)) => access.constant && is_new(object),
            _ => is_new(object) && is_new(other),
        }
    }

    pub fn assume(&mut self, condition: Condition, left: Value, right: Value, truth: bool) {
        if self.decide(condition, left, right).is_some() {
            return;
        }
        let ty = self.values[left];
        let (relation, sense) = canonical(condition, left, right, ty);
        let truth = truth == sense;
        self.relations.insert(relation, truth);
        let constant = self.definitions.constant(right).filter(|_| relation.0 == Condition::Eq && !ty.is_float());
        let Some(constant) = constant else { return };
        if truth {
            self.equal_constants.insert(left, constant);
        }
        if constant == Constant::I32(0) {
            match self.definitions.expression(left) {
                Some((&Op::Compare(inner), &[x, y])) => self.assume(inner, x, y, !truth),
                Some((&Op::InstanceOf(class), &[object])) if !truth => {
                    self.assume_zero(object, false);
                    self.assume_fits(object, class);
                }
                _ => {}
            }
        }
    }

    /// Whether the reference is of the type, supposing that it is not null.
    pub fn fits(&self, object: Value, class: TypeName) -> Option<bool> {
        if let Some(exact) = self.knowledge[object].class() {
            return Some(self.types.is_subtype(exact, class));
        }
        let declared = match self.definitions.op(object) {
            Some(Op::Get(Place::Field(field) | Place::Static(field), _)) => field.reference_type(),
            _ => None,
        };
        let mut supertypes = self.supertypes.get(&object).copied().into_iter().chain(declared);
        let is_root = class.as_str() == "java/lang/Object";
        (is_root || supertypes.any(|known| known == class || self.types.is_subtype(known, class))).then_some(true)
    }

    pub fn assume_fits(&mut self, object: Value, class: TypeName) {
        if self.fits(object, class).is_none() {
            self.supertypes.insert(object, class);
        }
    }
}

fn constant_inst(constant: Constant, value: Value) -> Inst {
    Inst { op: Op::Const(constant), args: Values::new(), results: [value][..].into(), position: Position::default() }
}

/// One spelling for a comparison and its negation, and whether the given one is that relation rather than its negation.
fn canonical(condition: Condition, left: Value, right: Value, ty: Type) -> (Relation, bool) {
    use Condition::*;
    match condition {
        Eq | Ne => ((Eq, left.min(right), left.max(right)), condition == Eq),
        Gt => ((Lt, right, left), true),
        Ge if ty.is_integer() => ((Lt, left, right), false),
        Le if ty.is_integer() => ((Lt, right, left), false),
        _ => ((condition, left, right), true),
    }
}
