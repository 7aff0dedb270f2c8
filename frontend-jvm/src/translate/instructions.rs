//! The instructions after which control goes on to the next.

use super::handlers::checks_divisor;
use super::{Result, Translator, arrays, value_type};
use crate::declarations::{field_ref, method_ref};
use crate::dynamic;
use crate::emitter::parameter_types;
use class_file::{Arithmetic, Element, Instruction, Invocation, Kind};
use ssa::{Access, BinaryOp, Check, Dispatch, MethodRef, Op, Place, Storage, Type, TypeName, UnaryOp, Value};

fn storage(element: Element) -> Storage {
    match element {
        Element::Byte => Storage::I8,
        Element::Short => Storage::I16,
        Element::Char => Storage::U16,
        Element::Int => Storage::I32,
        Element::Long => Storage::I64,
        Element::Float => Storage::F32,
        Element::Double => Storage::F64,
        Element::Reference => Storage::Ref,
    }
}

fn binary_op(operation: Arithmetic) -> BinaryOp {
    match operation {
        Arithmetic::Add => BinaryOp::Add,
        Arithmetic::Sub => BinaryOp::Sub,
        Arithmetic::Mul => BinaryOp::Mul,
        Arithmetic::Div => BinaryOp::Div,
        Arithmetic::Rem => BinaryOp::Rem,
        Arithmetic::Shl => BinaryOp::Shl,
        Arithmetic::Shr => BinaryOp::Shr,
        Arithmetic::UnsignedShr => BinaryOp::UnsignedShr,
        Arithmetic::And => BinaryOp::And,
        Arithmetic::Or => BinaryOp::Or,
        Arithmetic::Xor => BinaryOp::Xor,
    }
}

fn dispatch(invocation: Invocation) -> Dispatch {
    match invocation {
        Invocation::Static => Dispatch::Static,
        Invocation::Special => Dispatch::Special,
        Invocation::Virtual => Dispatch::Virtual,
        Invocation::Interface => Dispatch::Interface,
    }
}

impl Translator<'_> {
    pub(super) fn straight_line(&mut self, instruction: &Instruction) -> Result<()> {
        use Instruction as I;
        let (frame, out) = (&mut self.frame, &mut self.out);
        match *instruction {
            I::Nop => {}
            I::Store(kind, local) => frame.store(local, value_type(kind))?,
            I::Increment { local, by } => {
                let (old, by) = (frame.local(local, Type::I32)?, out.i32(by.into()));
                frame.set_local(local, Type::I32, out.binary(BinaryOp::Add, old, by));
            }
            I::Shuffle(shuffle) => frame.shuffle(shuffle)?,
            I::StoreElement(element) => {
                let (storage, value) = (storage(element), frame.pop(storage(element).value_type())?);
                let (index, array) = (frame.pop(Type::I32)?, frame.pop(Type::Ref)?);
                arrays::store(out, storage, array, index, value);
            }
            I::PutStatic(field) => {
                let field = field_ref(field);
                let value = frame.pop(field.storage().value_type())?;
                out.effect(Op::Put(Place::Static(field), Access::default()), &[value]);
            }
            I::PutField(field) => {
                let field = field_ref(field);
                let value = frame.pop(field.storage().value_type())?;
                out.put_field(frame.pop(Type::Ref)?, field, value);
            }
            I::MonitorEnter => {
                let object = frame.pop(Type::Ref)?;
                out.check_not_null(object);
                out.effect(Op::MonitorEnter, &[object]);
            }
            // Entering has checked it. Compilers put this in its own handler's range, where a check would make a loop.
            I::MonitorExit => out.effect(Op::MonitorExit, &[frame.pop(Type::Ref)?]),
            I::Invoke(invocation, method) => {
                let method = method_ref(method);
                let args = frame.pop_all(&parameter_types(method, invocation != Invocation::Static))?;
                out.invoke(dispatch(invocation), method, &args).into_iter().for_each(|result| self.push(result));
            }
            I::InvokeDynamic(ref site) => {
                let signature = MethodRef { descriptor: site.descriptor.into(), ..self.method };
                let args = frame.pop_all(&parameter_types(signature, false))?;
                dynamic::expand(out, self.holder, site, &args).into_iter().for_each(|result| self.push(result));
            }
            _ => {
                let result = self.expression(instruction)?;
                self.push(result);
            }
        }
        Ok(())
    }

    /// An instruction that always pushes one value.
    fn expression(&mut self, instruction: &Instruction) -> Result<Value> {
        use Instruction as I;
        let (frame, out) = (&mut self.frame, &mut self.out);
        Ok(match *instruction {
            I::Constant(ref constant) => out.load_constant(constant),
            I::Load(kind, local) => frame.local(local, value_type(kind))?,
            I::Arithmetic(kind, operation) => self.arithmetic(kind, operation)?,
            I::Negate(kind) => out.value(Op::Unary(UnaryOp::Neg), &[frame.pop(value_type(kind))?], value_type(kind)),
            I::Convert { from, to } => out.value(Op::Convert, &[frame.pop(value_type(from))?], value_type(to)),
            I::Narrow(element) => {
                let op = match element {
                    Element::Byte => UnaryOp::ToByte,
                    Element::Short => UnaryOp::ToShort,
                    _ => UnaryOp::ToChar,
                };
                out.value(Op::Unary(op), &[frame.pop(Type::I32)?], Type::I32)
            }
            I::Compare { kind, nan_is_greater } => {
                let (right, left) = (frame.pop(value_type(kind))?, frame.pop(value_type(kind))?);
                self.three_way_compare(left, right, nan_is_greater)
            }
            I::LoadElement(element) => {
                let (index, array) = (frame.pop(Type::I32)?, frame.pop(Type::Ref)?);
                arrays::load(out, storage(element), array, index)
            }
            I::ArrayLength => arrays::length(out, frame.pop(Type::Ref)?),
            I::NewArray { ref descriptor, lengths } => {
                arrays::new(out, descriptor, &frame.pop_all(&vec![Type::I32; lengths.into()])?)
            }
            I::GetStatic(field) => out.get_static(field_ref(field)),
            I::GetField(field) => out.get_field(frame.pop(Type::Ref)?, field_ref(field)),
            I::New(class) => out.object(Op::New(TypeName::new(class)), &[]),
            I::CheckCast(ty) => out.cast(frame.pop(Type::Ref)?, TypeName::new(ty)),
            I::InstanceOf(ty) => out.instance_of(frame.pop(Type::Ref)?, TypeName::new(ty)),
            _ => unreachable!("{instruction:?} ends its region"),
        })
    }

    fn arithmetic(&mut self, kind: Kind, operation: Arithmetic) -> Result<Value> {
        let is_shift = matches!(operation, Arithmetic::Shl | Arithmetic::Shr | Arithmetic::UnsignedShr);
        let right = self.frame.pop(if is_shift { Type::I32 } else { value_type(kind) })?;
        let left = self.frame.pop(value_type(kind))?;
        if checks_divisor(kind, operation) {
            self.out.check(Check::Divisor, &[right]);
        }
        Ok(self.out.binary(binary_op(operation), left, right))
    }
}
