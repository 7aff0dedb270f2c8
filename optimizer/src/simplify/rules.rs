//! Simplifies single instructions, given the facts that hold where they are.

use super::facts::Facts;
use crate::support::integers::{self, Identity};
use ssa::{BinaryOp, Check, Condition, Constant, Inst, Op, Type, UnaryOp, Value};

impl Facts<'_> {
    /// An existing value that equals the instruction's only result. Failing that, it may respell the instruction.
    pub fn fold(&mut self, inst: &mut Inst) -> Option<Value> {
        let ty = self.values[inst.results[0]];
        if let Some(constant) = self.evaluate(inst, ty) {
            return Some(self.constant(constant));
        }
        match (&inst.op, &*inst.args) {
            (&Op::Binary(op), &[left, right]) if ty.is_integer() => self.fold_binary(inst, op, left, right),
            (&Op::Compare(condition), &[left, right]) => self.fold_compare(inst, condition, left, right),
            (Op::Unary(UnaryOp::ToByte | UnaryOp::ToShort | UnaryOp::ToChar), &[value]) => {
                (self.is_boolean(value) || self.definitions.op(value) == Some(&inst.op)).then_some(value)
            }
            (Op::Convert, &[wide]) if ty == Type::F32 => {
                // A double has over twice a float's digits, so rounding its root again gives the float's own root.
                let (Op::Unary(UnaryOp::Sqrt), &[widened]) = self.definitions.expression(wide)? else { return None };
                let (Op::Convert, &[narrow]) = self.definitions.expression(widened)? else { return None };
                if self.values[narrow] == Type::F32 {
                    (inst.op, inst.args) = (Op::Unary(UnaryOp::Sqrt), [narrow][..].into());
                }
                None
            }
            (Op::Select, &[_, then, otherwise]) if then == otherwise => Some(then),
            (Op::Select, &[condition, then, otherwise]) => {
                Some(if self.is_zero(condition)? { otherwise } else { then })
            }
            (Op::ArrayLength(_), &[array]) => match self.definitions.expression(array)? {
                (Op::NewArray(_) | Op::NewArrayOfTypeId(_) | Op::SharedArray(..), args) => args.last().copied(),
                _ => None,
            },
            (&Op::InstanceOf(class), &[object]) => match (self.is_zero(object), self.fits(object, class)) {
                (Some(true), _) | (_, Some(false)) => Some(self.boolean(false)),
                (Some(false), Some(true)) => Some(self.boolean(true)),
                (None, Some(true)) => {
                    inst.op = Op::Compare(Condition::Ne);
                    inst.args.push(self.zero_like(object));
                    None
                }
                (_, None) => None,
            },
            (Op::TypeNumber, &[object]) => {
                let number = self.types.type_number(self.knowledge[object].class()?);
                Some(self.constant(Constant::I32(number)))
            }
            _ => None,
        }
    }

    fn evaluate(&self, inst: &Inst, ty: Type) -> Option<Constant> {
        let integer = |value| self.definitions.integer(value);
        match (&inst.op, &*inst.args) {
            (&Op::Const(constant), _) => Some(constant),
            (op, &[x]) => integers::evaluate(op, &[integer(x)?], ty),
            (op, &[x, y]) => integers::evaluate(op, &[integer(x)?, integer(y)?], ty),
            _ => None,
        }
    }

    fn fold_binary(&mut self, inst: &mut Inst, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
        let ty = self.values[left];
        let rank = |value| (self.definitions.constant(value).is_some(), value);
        if integers::commutes(op) && rank(left) > rank(right) {
            inst.args.swap(0, 1);
            return self.fold(inst);
        }
        let constant = self.definitions.integer(right)?;
        match (integers::identity(op, constant), op) {
            (Some(Identity::Left), _) => Some(left),
            (Some(Identity::Right), _) => Some(right),
            (None, BinaryOp::And) => (constant == 1 && self.is_boolean(left)).then_some(left),
            (None, BinaryOp::Add | BinaryOp::Sub) => {
                let (root, offset) = self.definitions.split_offset(left);
                let sum =
                    if op == BinaryOp::Add { offset.wrapping_add(constant) } else { offset.wrapping_sub(constant) };
                inst.op = Op::Binary(BinaryOp::Add);
                inst.args = [root, self.constant(integers::narrowed(sum, ty))][..].into();
                (sum == 0).then_some(root)
            }
            _ => None,
        }
    }

    fn fold_compare(&mut self, inst: &mut Inst, condition: Condition, left: Value, right: Value) -> Option<Value> {
        if let Some(truth) = self.decide(condition, left, right) {
            return Some(self.boolean(truth));
        }
        let Some(constant) = self.definitions.constant(right) else {
            self.definitions.constant(left)?;
            inst.op = Op::Compare(integers::mirrored(condition)?);
            inst.args.swap(0, 1);
            return self.fold(inst);
        };
        let constant = integers::widened(constant).filter(|_| self.is_boolean(left))?;
        match (integers::holds(condition, 0, constant), integers::holds(condition, 1, constant)) {
            (false, true) => Some(left),
            (true, false) => {
                if let (&Op::Compare(inner), args) = self.definitions.expression(left)?
                    && !self.values[args[0]].is_float()
                {
                    (inst.op, inst.args) = (Op::Compare(integers::negated(inner)?), args.into());
                }
                None
            }
            (always, _) => Some(self.boolean(always)),
        }
    }

    /// Whether the check passes, if that is certain.
    pub fn passes(&mut self, check: Check, args: &[Value]) -> Option<bool> {
        match check {
            Check::NotNull | Check::Divisor | Check::Initialized(_) => self.is_zero(args[0]).map(|zero| !zero),
            Check::Bounds => self.decide(Condition::Below, args[0], args[1]),
            Check::ArraySize if matches!(self.definitions.op(args[0]), Some(Op::ArrayLength(_))) => Some(true),
            Check::ArraySize => {
                let zero = self.zero_like(args[0]);
                self.decide(Condition::Ge, args[0], zero)
            }
            Check::Cast(class) => match (self.is_zero(args[0]), self.fits(args[0], class)) {
                (Some(true), _) | (_, Some(true)) => Some(true),
                (Some(false), Some(false)) => Some(false),
                _ => None,
            },
            Check::Store => {
                let (array, value) = (args[0], args[1]);
                let came_from_array = matches!(self.definitions.expression(value),
                    Some((Op::Get(ssa::Place::Element(_), _), &[source, _])) if source == array);
                let component = self.knowledge[array].class().and_then(|class| class.component());
                let fits = component.and_then(|component| self.fits(value, component)) == Some(true);
                (fits || came_from_array || self.is_zero(value) == Some(true)).then_some(true)
            }
        }
    }

    pub fn assume_passed(&mut self, check: Check, args: &[Value]) {
        match check {
            Check::NotNull | Check::Divisor | Check::Initialized(_) => self.assume_zero(args[0], false),
            Check::Bounds => self.assume(Condition::Below, args[0], args[1], true),
            Check::ArraySize => {
                let zero = self.zero_like(args[0]);
                self.assume(Condition::Ge, args[0], zero, true);
            }
            Check::Cast(class) => self.assume_fits(args[0], class),
            Check::Store => {}
        }
    }
}
