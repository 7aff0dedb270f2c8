//! Emits Java's operations with their checks, and gives whatever may throw its exception edge.

use crate::UNSUPPORTED_OWNER;
use rustc_hash::FxHashSet;
use ssa::{
    Access, Builder, Check, Constant, Dispatch, Edge, FieldRef, Function, Literal, MethodRef, Op, Place, Storage,
    Terminator, Type, TypeName, Value,
};
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

pub(crate) struct Emitter<'f> {
    builder: Builder<'f>,
    /// Where an exception goes from the instructions that are emitted now.
    pub handler: Option<Handler>,
    pub never_null: FxHashSet<Value>,
}

#[derive(Clone)]
pub(crate) struct Handler {
    pub edge: Edge,
    pub catches: Arc<[TypeName]>,
}

impl<'f> Deref for Emitter<'f> {
    type Target = Builder<'f>;

    fn deref(&self) -> &Builder<'f> {
        &self.builder
    }
}

impl DerefMut for Emitter<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.builder
    }
}

pub(crate) fn value_type(descriptor: &str) -> Type {
    Storage::of_descriptor(descriptor).value_type()
}

pub(crate) fn parameter_types(method: MethodRef, has_receiver: bool) -> Vec<Type> {
    has_receiver.then_some(Type::Ref).into_iter().chain(method.parameter_descriptors().map(value_type)).collect()
}

/// A function with a method's signature and no code.
pub(crate) fn empty_function(method: MethodRef, has_receiver: bool) -> Function {
    let name = method.to_string().as_str().into();
    Function::new(name, &parameter_types(method, has_receiver), method.result_type().as_slice())
}

impl<'f> Emitter<'f> {
    pub fn at_entry(function: &'f mut Function) -> Emitter<'f> {
        let entry = function.entry();
        Emitter { builder: Builder::at_end_of(function, entry), handler: None, never_null: FxHashSet::default() }
    }

    /// Emits an operation that may throw.
    pub fn attempt(&mut self, op: Op, args: &[Value], result: Option<Type>) -> Option<Value> {
        let Some(Handler { edge, catches }) = self.handler.clone() else {
            return self.emit(op, args, result.as_slice()).first().copied();
        };
        // Whatever may throw earlier in this block is outside the handler's range.
        if self.function.blocks[self.block].insts.iter().any(|inst| inst.op.may_throw()) {
            let next = self.function.add_block(&[]);
            self.jump(next, &[]);
            self.block = next;
        }
        let result = self.emit(op, args, result.as_slice()).first().copied();
        let normal = self.function.add_block(&[]);
        self.terminate(Terminator::Try { normal: normal.into(), handler: edge, catches });
        self.block = normal;
        result
    }

    pub fn check(&mut self, check: Check, args: &[Value]) {
        self.attempt(Op::Check(check), args, None);
    }

    pub fn check_not_null(&mut self, reference: Value) {
        if !self.never_null.contains(&reference) {
            self.check(Check::NotNull, &[reference]);
        }
    }

    pub fn cast(&mut self, reference: Value, to: TypeName) -> Value {
        self.attempt(Op::Check(Check::Cast(to)), &[reference], Some(Type::Ref)).expect("a cast has a result")
    }

    pub fn instance_of(&mut self, reference: Value, ty: TypeName) -> Value {
        self.value(Op::InstanceOf(ty), &[reference], Type::I32)
    }

    /// Emits an operation whose result is a reference that is never null.
    pub fn object(&mut self, op: Op, args: &[Value]) -> Value {
        let object = self.value(op, args, Type::Ref);
        self.never_null.insert(object);
        object
    }

    pub fn string(&mut self, units: &[u16]) -> Value {
        self.object(Op::Literal(Literal::String(units.into())), &[])
    }

    pub fn get_field(&mut self, object: Value, field: FieldRef) -> Value {
        self.check_not_null(object);
        self.value(Op::Get(Place::Field(field), Access::default()), &[object], field.storage().value_type())
    }

    pub fn put_field(&mut self, object: Value, field: FieldRef, value: Value) {
        self.check_not_null(object);
        self.effect(Op::Put(Place::Field(field), Access::default()), &[object, value]);
    }

    pub fn get_static(&mut self, field: FieldRef) -> Value {
        self.value(Op::Get(Place::Static(field), Access::default()), &[], field.storage().value_type())
    }

    pub fn invoke(&mut self, dispatch: Dispatch, method: MethodRef, args: &[Value]) -> Option<Value> {
        // A constructor's receiver comes from `new`, or is `this`.
        if dispatch != Dispatch::Static && method.name != "<init>" {
            self.check_not_null(args[0]);
        }
        self.attempt(Op::Invoke(dispatch, method), args, method.result_type())
    }

    /// Invokes a method that is not void.
    pub fn call(&mut self, dispatch: Dispatch, method: MethodRef, args: &[Value]) -> Value {
        self.invoke(dispatch, method, args).expect("the method is not void")
    }

    /// Stands for something that has no translation, so that it is an error only if it can be reached.
    pub fn unsupported(&mut self, what: &str, descriptor: &str, args: &[Value]) -> Option<Value> {
        self.invoke(Dispatch::Static, MethodRef::new(UNSUPPORTED_OWNER, what, descriptor), args)
    }

    pub fn load_constant(&mut self, constant: &class_file::Constant) -> Value {
        use class_file::Constant as Stored;
        let (what, descriptor) = match *constant {
            Stored::Null => return self.constant(Constant::Null),
            Stored::Int(value) => return self.i32(value),
            Stored::Long(value) => return self.i64(value),
            Stored::Float(bits) => return self.constant(Constant::F32(bits)),
            Stored::Double(bits) => return self.constant(Constant::F64(bits)),
            Stored::String(text) => return self.string(&text.utf16()),
            Stored::Class(name) => return self.object(Op::Literal(Literal::Class(TypeName::new(name))), &[]),
            Stored::MethodType(_) => ("a MethodType constant", "Ljava/lang/invoke/MethodType;"),
            Stored::MethodHandle(_) => ("a MethodHandle constant", "Ljava/lang/invoke/MethodHandle;"),
            Stored::Dynamic(ref dynamic) => ("a dynamic constant", dynamic.descriptor),
        };
        self.unsupported(what, &format!("(){descriptor}"), &[]).expect("no constant is void")
    }
}
