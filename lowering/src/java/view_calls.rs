//! Turns the calls that touch a view's memory into those that a device can run.
//!
//! - One that gets or puts a number at an index goes to a made-up [accessor](super::view_accessors).
//! - The JDK's other methods end in `ScopedMemoryAccess`, with a session and an address of the host's. The runtime's
//!   `Memory` gets the view instead of its session, and so can tell where that address lies on the device.

use super::access_modes::{bits, narrowed};
use super::hierarchy::Hierarchy;
use super::runtime;
use super::view_accessors::{Accessor, Indexing};
use rustc_hash::FxHashMap;
use ssa::{
    BinaryOp, Builder, Constant, Dispatch, Function, Inst, MethodRef, Op, Place, Storage, Type, TypeName, Value,
};

const SCOPED: &str = "jdk/internal/misc/ScopedMemoryAccess";
const SESSIONS: [&str; 2] =
    ["Ljdk/internal/misc/ScopedMemoryAccess$Scope;", "Ljdk/internal/foreign/MemorySessionImpl;"];
const OBJECT: &str = "Ljava/lang/Object;";
/// The class that has it differs by release.
const LARGE_MISMATCH: &str = "vectorizedMismatchLargeForBytes";
const DEEPEST_EXPRESSION: u32 = 8;

pub struct ViewCalls<'h> {
    hierarchy: &'h Hierarchy<'h>,
    /// Empty unless the function calls a method that may matter here.
    definitions: FxHashMap<Value, Inst>,
    /// The first parameter that is a view. One that the JDK's function makes shows the same memory.
    parent: Option<Value>,
}

impl<'h> ViewCalls<'h> {
    pub fn new(hierarchy: &'h Hierarchy<'h>, method: MethodRef, function: &Function) -> Self {
        let insts = || function.blocks.values().flat_map(|block| &block.insts);
        let matters = |called: MethodRef| hierarchy.is_view(called.owner) || takes_sessions(called);
        let mut definitions = FxHashMap::default();
        if insts().any(|inst| matches!(inst.op, Op::Invoke(_, called) if matters(called))) {
            definitions.extend(insts().filter_map(|inst| Some((*inst.results.first()?, inst.clone()))));
        }
        let declared = || method.parameter_descriptors().map(TypeName::of_descriptor);
        let receiver = (function.params().len() > declared().count()).then_some(Some(method.owner));
        let mut params = receiver.into_iter().chain(declared()).zip(function.params());
        let parent = params.find(|(ty, _)| ty.is_some_and(|ty| hierarchy.is_view(ty))).map(|(_, &param)| param);
        ViewCalls { hierarchy, definitions, parent }
    }

    /// Call this after each `New`.
    pub fn inherit(&self, builder: &mut Builder, class: TypeName, made: Value) {
        if let Some(parent) = self.parent.filter(|_| self.hierarchy.is_off_heap_view(class)) {
            call(builder, &format!("Memory.inherit({OBJECT}{OBJECT})V"), &[made, parent]);
        }
    }

    /// Emits what takes the call's place and gives its result, if it is such a call.
    pub fn expand(&self, builder: &mut Builder, method: MethodRef, args: &[Value]) -> Option<Option<Value>> {
        if self.definitions.is_empty() {
            None
        } else if let Some(accessor) = Accessor::for_call(self.hierarchy, method) {
            Some(self.call_accessor(builder, accessor, args))
        } else if takes_sessions(method) {
            self.scoped_access(builder, method, args)
        } else if method.name == "checkValidState" && method.owner.descriptor().as_str() == SESSIONS[1] {
            let view = self.view_with_session(*args.first()?)?;
            Some(call(builder, &format!("Memory.requireOpen({OBJECT})V"), &[view]))
        } else {
            // A buffer's session serves only the calls above.
            let gives_session =
                self.hierarchy.is_buffer(method.owner) && SESSIONS.contains(&method.result_descriptor());
            gives_session.then(|| Some(builder.constant(Constant::Null)))
        }
    }

    fn call_accessor(&self, builder: &mut Builder, mut accessor: Accessor, args: &[Value]) -> Option<Value> {
        let mut args = args.to_vec();
        let width = accessor.storage().bytes();
        let index = if accessor.is_of_segment() {
            let constant = self.constant_alignment(args[1], width);
            args.extend(match constant {
                Some(alignment) => [builder.i32(alignment as i32), builder.i32(0)],
                None => ["alignment", "swaps"].map(|name| {
                    call(builder, &format!("Segments.{name}({OBJECT})I"), &args[1..2]).expect("it has a result")
                }),
            });
            match accessor.counts_bytes() {
                // Any other layout may want more alignment than whole elements have.
                true => constant.and_then(|_| self.long_quotient(builder, args[2], width)),
                false => self.long_quotient(builder, args[2], 1),
            }
        } else {
            self.quotient(builder, args[1], if accessor.counts_bytes() { width } else { 1 }, DEEPEST_EXPRESSION)
        };
        accessor.indexing = if index.is_some() { Indexing::Elements } else { Indexing::Bytes };
        args.extend(index);
        let method = accessor.method();
        builder.emit(Op::Invoke(Dispatch::Static, method), &args, method.result_type().as_slice()).first().copied()
    }

    /// That of one of `ValueLayout`'s constants, which are in the device's byte order.
    fn constant_alignment(&self, layout: Value, width: u32) -> Option<u32> {
        let Op::Get(Place::Static(field), _) = self.definitions.get(&layout)?.op else { return None };
        (field.owner.as_str() == "java/lang/foreign/ValueLayout")
            .then(|| if field.name.ends_with("_UNALIGNED") { 1 } else { width })
    }

    /// An `int` that gives the value when it is multiplied by the divisor, which is a power of two. The product may wrap: then
    /// the quotient is out of bounds, and the host sees why.
    fn quotient(&self, builder: &mut Builder, value: Value, divisor: u32, depth: u32) -> Option<Value> {
        if divisor == 1 {
            return Some(value);
        }
        let (Inst { op, args, .. }, depth) = (self.definitions.get(&value)?, depth.checked_sub(1)?);
        let mut part = |place: usize| self.quotient(builder, args[place], divisor, depth);
        let (op, left, right) = match *op {
            Op::Const(Constant::I32(number)) => {
                return (number % divisor as i32 == 0).then(|| builder.i32(number / divisor as i32));
            }
            Op::Binary(op @ (BinaryOp::Add | BinaryOp::Sub)) => (op, part(0)?, part(1)?),
            Op::Binary(BinaryOp::Mul) => match part(1) {
                Some(right) => (BinaryOp::Mul, args[0], right),
                None => (BinaryOp::Mul, part(0)?, args[1]),
            },
            Op::Binary(BinaryOp::Shl) => {
                let rest = (self.integer(args[1])? as u32 % i32::BITS).checked_sub(divisor.ilog2())?;
                (BinaryOp::Shl, args[0], builder.i32(rest as i32))
            }
            _ => return None,
        };
        Some(builder.binary(op, left, right))
    }

    /// The same for a `long` that is an `int`, or an `int` times the divisor.
    fn long_quotient(&self, builder: &mut Builder, value: Value, divisor: u32) -> Option<Value> {
        let Inst { op, args, .. } = self.definitions.get(&value)?;
        let is = |place: usize, number: u32| self.integer(args[place]) == Some(number.into());
        match *op {
            Op::Const(Constant::I64(number)) if number % i64::from(divisor) == 0 => {
                Some(builder.i32((number / i64::from(divisor)).try_into().ok()?))
            }
            Op::Convert if builder.type_of(args[0]) == Type::I32 => {
                self.quotient(builder, args[0], divisor, DEEPEST_EXPRESSION)
            }
            Op::Binary(BinaryOp::Mul) if is(0, divisor) => self.long_quotient(builder, args[1], 1),
            Op::Binary(BinaryOp::Mul) if is(1, divisor) => self.long_quotient(builder, args[0], 1),
            Op::Binary(BinaryOp::Shl) if is(1, divisor.ilog2()) => self.long_quotient(builder, args[0], 1),
            _ => None,
        }
    }

    fn integer(&self, value: Value) -> Option<i64> {
        match self.definitions.get(&value)?.op {
            Op::Const(Constant::I32(number)) => Some(number.into()),
            Op::Const(Constant::I64(number)) => Some(number),
            _ => None,
        }
    }

    /// Null stays null.
    fn view_with_session(&self, session: Value) -> Option<Value> {
        let definition = self.definitions.get(&session)?;
        match definition.op {
            Op::Const(Constant::Null) => Some(session),
            Op::Invoke(_, getter) if ["session", "sessionImpl", "scope"].contains(&getter.name.as_str()) => {
                let given = getter.parameter_descriptors().next().map_or(Some(getter.owner), TypeName::of_descriptor);
                self.hierarchy.is_view(given?).then(|| definition.args[0])
            }
            Op::Get(Place::Field(field), _) if self.hierarchy.is_view(field.owner) => Some(definition.args[0]),
            _ => None,
        }
    }

    /// Atomic and ordered accesses are left as they are, and so are handed back.
    fn scoped_access(&self, builder: &mut Builder, method: MethodRef, args: &[Value]) -> Option<Option<Value>> {
        let given = method.parameter_descriptors().zip(&args[args.len() - method.parameter_descriptors().count()..]);
        let args = given.map(|(ty, &arg)| if SESSIONS.contains(&ty) { self.view_with_session(arg) } else { Some(arg) });
        let args: Vec<_> = args.collect::<Option<_>>()?;
        let name = method.name.as_str();
        if ["copyMemory", "copySwapMemory", "setMemory", "vectorizedMismatch", LARGE_MISMATCH].contains(&name) {
            let erased: String =
                method.parameter_descriptors().map(|ty| if ty.len() > 1 { OBJECT } else { ty }).collect();
            return Some(call(builder, &format!("Memory.{name}({erased}){}", method.result_descriptor()), &args));
        }

        let (verb, rest) = name.split_at_checked(3)?;
        let ty = rest.strip_suffix("Unaligned").unwrap_or(rest);
        if !["Byte", "Short", "Char", "Int", "Long", "Float", "Double"].contains(&ty) {
            return None;
        }
        let storage = Storage::of_descriptor(
            method.parameter_descriptors().nth(3).filter(|_| verb == "put").unwrap_or(method.result_descriptor()),
        );
        let swaps = if ty == rest { builder.i32(0) } else { *args.last()? };
        let place = [args[0], args[1], args[2], builder.i32(storage.bytes() as i32), swaps];
        match verb {
            "get" => {
                let bits = call(builder, &format!("Memory.load({OBJECT}{OBJECT}JIZ)J"), &place)?;
                Some(Some(from_bits(builder, storage, bits)))
            }
            "put" => {
                let args = [&place[..], &[to_bits(builder, args[3])]].concat();
                Some(call(builder, &format!("Memory.store({OBJECT}{OBJECT}JIZJ)V"), &args))
            }
            _ => None,
        }
    }
}

fn takes_sessions(method: MethodRef) -> bool {
    method.owner.as_str() == SCOPED || method.name == LARGE_MISMATCH && method.owner.package() == "jdk/internal/foreign"
}

/// The number whose bits are the low ones of an `I64`.
pub fn from_bits(builder: &mut Builder, storage: Storage, bits: Value) -> Value {
    let bits = if storage.bytes() == 8 { bits } else { builder.value(Op::Convert, &[bits], Type::I32) };
    let ty = storage.value_type();
    if ty.is_float() { builder.value(Op::Bitcast, &[bits], ty) } else { narrowed(builder, storage, bits) }
}

pub fn to_bits(builder: &mut Builder, value: Value) -> Value {
    let bits = bits(builder, value);
    if builder.type_of(bits) == Type::I64 { bits } else { builder.value(Op::Convert, &[bits], Type::I64) }
}

/// Of a method in the runtime's package `jdk`.
pub fn call(builder: &mut Builder, signature: &str, args: &[Value]) -> Option<Value> {
    let method = runtime::method(&format!("jdk/{signature}"));
    builder.emit(Op::Invoke(Dispatch::Static, method), args, method.result_type().as_slice()).first().copied()
}
