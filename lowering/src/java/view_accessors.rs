//! The made-up functions that get or put one number in a view.
//!
//! For a view of the host's, where no handler could catch what goes wrong, an accessor is an array's check and an array's
//! access, whatever the view's class. The host tells from a failed check's position which exception the JDK would have thrown
//! (`ViewFailures.java`). In any other case it calls the JDK's method, or for a segment the runtime's `Segments`.

use super::access_modes::bits;
use super::hierarchy::Hierarchy;
use super::offsets::case;
use super::runtime;
use super::view_calls::{call, from_bits, to_bits};
use super::views::{self, BUFFER, MEMORY, SEGMENT, SEGMENT_INTERFACE};
use kernel_image::abi::FAILURE_SEGMENT;
use ssa::{
    Access, BinaryOp, Builder, Check, Condition, Dispatch, FieldRef, Function, Inlining, MethodRef, Op, Place,
    Position, Storage, Terminator, Type, TypeName, UnaryOp, Value,
};
use std::sync::LazyLock;

/// Gives whether any handler lies above the call. The flow analysis and the linker answer it.
pub static HAS_HANDLER: LazyLock<MethodRef> = LazyLock::new(|| runtime::method("jdk/Memory.hasHandler()Z"));

const TYPES: [(&str, &str); 8] = [
    ("Z", "Boolean"),
    ("B", "Byte"),
    ("S", "Short"),
    ("C", "Char"),
    ("I", "Int"),
    ("J", "Long"),
    ("F", "Float"),
    ("D", "Double"),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Indexing {
    /// The caller has the place as an `int` index of whole elements.
    Elements,
    Bytes,
}

/// No class file can have a method whose name starts so.
const PREFIXES: [(Indexing, &str); 2] = [(Indexing::Elements, "<element>"), (Indexing::Bytes, "<bytes>")];

/// It takes the call's arguments; then, for a segment, the layout's alignment and whether it is big-endian; and then the
/// index, if it has one.
#[derive(Clone, Copy)]
pub struct Accessor {
    called: MethodRef,
    /// The descriptor of the number.
    number: &'static str,
    pub indexing: Indexing,
}

impl Accessor {
    pub fn for_call(hierarchy: &Hierarchy, called: MethodRef) -> Option<Accessor> {
        let (verb, rest) = called.name.split_at_checked(3).filter(|_| hierarchy.is_view(called.owner))?;
        let (params, result) = (Vec::from_iter(called.parameter_descriptors()), called.result_descriptor());
        let number = match (hierarchy.is_buffer(called.owner), verb, &params[..]) {
            (true, "get", ["I"]) => result,
            (true, "put", ["I", value]) => value,
            (false, "get", [_, "J"]) if ["", "AtIndex"].contains(&rest) => result,
            (false, "set", [_, "J", value]) if ["", "AtIndex"].contains(&rest) => value,
            _ => return None,
        };
        let &(number, name) = TYPES.iter().find(|(descriptor, _)| *descriptor == number)?;
        // A class from a later JDK may name a method that this one lacks.
        (["", "AtIndex", name].contains(&rest) && hierarchy.resolve_method(called).is_ok()).then_some(Accessor {
            called,
            number,
            indexing: Indexing::Bytes,
        })
    }

    pub fn is(method: MethodRef) -> bool {
        method.owner == *MEMORY && PREFIXES.iter().any(|(_, prefix)| method.name.starts_with(prefix))
    }

    /// The inverse of [`Self::method`].
    pub fn of(hierarchy: &Hierarchy, method: MethodRef) -> Option<Accessor> {
        let (indexing, name) =
            PREFIXES.iter().find_map(|&(indexing, prefix)| Some((indexing, method.name.strip_prefix(prefix)?)))?;
        let params: Vec<_> = method.parameter_descriptors().collect();
        let owner = TypeName::of_descriptor(params.first()?)?;
        let added = usize::from(indexing == Indexing::Elements) + if hierarchy.is_buffer(owner) { 0 } else { 2 };
        let descriptor = format!("({}){}", params[1..params.len() - added].concat(), method.result_descriptor());
        Some(Accessor { indexing, ..Accessor::for_call(hierarchy, MethodRef::new(owner.as_str(), name, &descriptor))? })
    }

    pub fn method(self) -> MethodRef {
        let Accessor { called, indexing, .. } = self;
        let prefix = PREFIXES[indexing as usize].1;
        let added = "I".repeat(usize::from(indexing == Indexing::Elements) + if self.is_of_segment() { 2 } else { 0 });
        let params: String = called.parameter_descriptors().collect();
        let descriptor = format!("({}{params}{added}){}", called.owner.descriptor(), called.result_descriptor());
        MethodRef::new(MEMORY.as_str(), &format!("{prefix}{}", called.name), &descriptor)
    }

    pub fn storage(self) -> Storage {
        Storage::of_descriptor(self.number)
    }

    pub fn is_of_segment(self) -> bool {
        self.called.owner.as_str() == SEGMENT_INTERFACE || self.called.owner.as_str().starts_with("jdk/")
    }

    /// Whether the call gives its place in bytes.
    pub fn counts_bytes(self) -> bool {
        (self.called.name.len() == 3) == self.is_of_segment()
    }

    fn stores(self) -> bool {
        !self.called.name.starts_with("get")
    }

    fn class(self) -> &'static str {
        if self.is_of_segment() { SEGMENT } else { BUFFER }
    }

    /// At the bytecode level.
    pub fn function(self) -> Function {
        let method = self.method();
        let params: Vec<_> = method.parameter_descriptors().map(|ty| Storage::of_descriptor(ty).value_type()).collect();
        let mut function = Function::new(method.to_string().as_str().into(), &params, method.result_type().as_slice());
        function.inlining = Inlining::Always;
        let (entry, args) = (function.entry(), function.params().to_vec());
        let builder = &mut Builder::at_end_of(&mut function, entry);

        let has_handler = builder.value(Op::Invoke(Dispatch::Static, *HAS_HANDLER), &[], Type::I32);
        case(builder, has_handler, |builder| self.as_the_jdk_does(builder, &args));
        let is_from_host = self.get(builder, args[0], "$isFromHost");
        case(builder, is_from_host, |builder| self.as_in_an_array(builder, &args));
        let result = self.as_the_jdk_does(builder, &args);
        builder.terminate(Terminator::Return(result.into_iter().collect()));
        function
    }

    fn as_the_jdk_does(self, builder: &mut Builder, args: &[Value]) -> Option<Value> {
        let given = &args[..=self.called.parameter_descriptors().count()];
        if !self.is_of_segment() {
            let results = self.called.result_type();
            return builder
                .emit(Op::Invoke(Dispatch::Virtual, self.called), given, results.as_slice())
                .first()
                .copied();
        }
        let (width, counts_bytes) =
            (builder.i32(self.storage().bytes() as i32), builder.i32(self.counts_bytes().into()));
        let mut args = [&[given[0], given[2], width, counts_bytes], &args[given.len()..][..2]].concat();
        if self.stores() {
            args.push(to_bits(builder, given[3]));
            return call(builder, "Segments.set(Ljava/lang/Object;JIZIZJ)V", &args);
        }
        let bits = call(builder, "Segments.get(Ljava/lang/Object;JIZIZ)J", &args)?;
        let value = from_bits(builder, self.storage(), bits);
        Some(self.result(builder, value))
    }

    /// The checks are in the JDK's order.
    fn as_in_an_array(self, builder: &mut Builder, args: &[Value]) -> Option<Value> {
        let (view, storage, given) = (args[0], self.storage(), 1 + self.called.parameter_descriptors().count());
        let (one, width) = (builder.i32(1), builder.i32(storage.bytes() as i32));
        if self.is_of_segment() && !self.counts_bytes() {
            let mask = builder.binary(BinaryOp::Sub, args[given], one);
            self.check(builder, "layout", mask, width);
        }
        if self.stores() {
            let is_read_only = self.get(builder, view, "$isReadOnly");
            self.check(builder, "writable", is_read_only, one);
        }
        let index = args[args.len() - 1];
        let (place, at) = match (self.indexing, self.is_of_segment()) {
            (Indexing::Elements, false) => (Place::Element(storage), self.buffer_element(builder, view, index)),
            (Indexing::Bytes, false) => (Place::Bytes(storage), self.buffer_bytes(builder, view, args[1])),
            (Indexing::Elements, true) => {
                (Place::Element(storage), self.segment_element(builder, view, index, args[given]))
            }
            (Indexing::Bytes, true) => (Place::Bytes(storage), self.segment_bytes(builder, view, args[2], args[given])),
        };
        let refusal = self.get(builder, view, "$refusal");
        self.check(builder, "open", refusal, one);

        let swaps = (storage.bytes() > 1).then(|| match () {
            _ if self.is_of_segment() => args[given + 1],
            _ if self.counts_bytes() => get(builder, view, FieldRef::new("java/nio/ByteBuffer", "bigEndian", "Z")),
            _ => self.get(builder, view, "$swaps"),
        });
        let memory = self.get(builder, view, "$memory");
        if self.stores() {
            let value = in_order(builder, storage, args[given - 1], swaps);
            builder.effect(Op::Put(place, Access::default()), &[memory, at, value]);
            return self.called.result_type().map(|_| view);
        }
        let value = builder.value(Op::Get(place, Access::default()), &[memory, at], storage.value_type());
        let value = in_order(builder, storage, value, swaps);
        Some(self.result(builder, value))
    }

    fn buffer_element(self, builder: &mut Builder, buffer: Value, index: Value) -> Value {
        let mut count = get(builder, buffer, FieldRef::new(BUFFER, "limit", "I"));
        if self.counts_bytes() {
            let shift = builder.i32(self.storage().bytes().ilog2() as i32);
            count = builder.binary(BinaryOp::Shr, count, shift);
        }
        self.check(builder, if self.counts_bytes() { "quotient" } else { "index" }, index, count);
        index
    }

    fn buffer_bytes(self, builder: &mut Builder, buffer: Value, offset: Value) -> Value {
        let limit = get(builder, buffer, FieldRef::new(BUFFER, "limit", "I"));
        let (rest, zero) = (builder.i32(self.storage().bytes() as i32 - 1), builder.i32(0));
        let starts = builder.binary(BinaryOp::Sub, limit, rest);
        let starts = builder.binary(BinaryOp::Max, starts, zero);
        self.check(builder, "index", offset, starts);
        offset
    }

    fn segment_element(self, builder: &mut Builder, segment: Value, index: Value, alignment: Value) -> Value {
        let count = self.get(builder, segment, &format!("$count{}", self.storage().bytes()));
        self.check(builder, if self.counts_bytes() { "quotient" } else { "index" }, index, count);
        let (one, most) = (builder.i32(1), self.get(builder, segment, "$alignment"));
        let mask = builder.binary(BinaryOp::Sub, alignment, one);
        self.check(builder, "aligned", mask, most);
        index
    }

    fn segment_bytes(self, builder: &mut Builder, segment: Value, place: Value, alignment: Value) -> Value {
        let (width, zero, one) = (i64::from(self.storage().bytes()), builder.i64(0), builder.i32(1));
        let (step, rest) = (builder.i64(if self.counts_bytes() { 1 } else { width }), builder.i64(width - 1));
        let offset = builder.binary(BinaryOp::Mul, place, step);
        let length = get(builder, segment, FieldRef::new(SEGMENT, "length", "J"));
        let starts = builder.binary(BinaryOp::Sub, length, rest);
        let starts = builder.binary(BinaryOp::Max, starts, zero);
        let is_within = builder.compare(Condition::Below, offset, starts);

        let (start, coarsest) = (self.get(builder, segment, "$start"), self.get(builder, segment, "$alignMask"));
        let address = builder.binary(BinaryOp::Add, start, offset);
        let address = builder.value(Op::Convert, &[address], Type::I32);
        let (address, mask) =
            (builder.binary(BinaryOp::Or, address, coarsest), builder.binary(BinaryOp::Sub, alignment, one));
        let excess = builder.binary(BinaryOp::And, address, mask);
        let is_aligned = builder.compare_zero(Condition::Eq, excess);

        let is_valid = builder.binary(BinaryOp::And, is_within, is_aligned);
        let failed = builder.guard(is_valid);
        let passed = std::mem::replace(&mut builder.block, failed);
        builder.position = self.position("offset");
        let (kind, log) = (
            builder.i32(FAILURE_SEGMENT as i32),
            builder.value(Op::Unary(UnaryOp::TrailingZeros), &[alignment], Type::I32),
        );
        let (kind, trace) =
            (builder.binary(BinaryOp::Add, kind, log), builder.emit(Op::Backtrace, &[], &[Type::I32, Type::I64]));
        let failure = [kind, trace[0], trace[1], builder.value(Op::Bitcast, &[segment], Type::I64), offset];
        builder.effect(Op::Invoke(Dispatch::Static, runtime::method("Failures.fail(IIJJJ)V")), &failure);
        (builder.block, builder.position) = (passed, Position::default());
        offset
    }

    fn check(self, builder: &mut Builder, what: &str, index: Value, length: Value) {
        builder.position = self.position(what);
        builder.effect(Op::Check(Check::Bounds), &[index, length]);
        builder.position = Position::default();
    }

    /// Its method is named as in `segment index F`.
    fn position(self, what: &str) -> Position {
        let name = format!("{} {what} {}", if self.is_of_segment() { "segment" } else { "buffer" }, self.number);
        Position::new(MethodRef::new(MEMORY.as_str(), &name, "()V"), None, None)
    }

    fn get(self, builder: &mut Builder, view: Value, name: &str) -> Value {
        get(builder, view, views::field(self.class(), name))
    }

    fn result(self, builder: &mut Builder, value: Value) -> Value {
        if self.number == "Z" { builder.compare_zero(Condition::Ne, value) } else { value }
    }
}

fn get(builder: &mut Builder, object: Value, field: FieldRef) -> Value {
    builder.value(Op::Get(Place::Field(field), Access::default()), &[object], field.storage().value_type())
}

/// With its bytes reversed, unless `swaps` is 0.
fn in_order(builder: &mut Builder, storage: Storage, value: Value, swaps: Option<Value>) -> Value {
    let Some(swaps) = swaps else { return value };
    let (bits, ty) = (bits(builder, value), storage.value_type());
    let mut swapped = builder.value(Op::Unary(UnaryOp::ReverseBytes), &[bits], builder.type_of(bits));
    if storage.bytes() == 2 {
        let (op, shift) =
            (if storage == Storage::I16 { BinaryOp::Shr } else { BinaryOp::UnsignedShr }, builder.i32(16));
        swapped = builder.binary(op, swapped, shift);
    }
    let swapped = if ty.is_float() { builder.value(Op::Bitcast, &[swapped], ty) } else { swapped };
    builder.value(Op::Select, &[swaps, swapped, value], ty)
}
