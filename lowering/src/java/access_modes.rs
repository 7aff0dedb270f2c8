//! The access modes of `VarHandle` and `Unsafe`, as instructions on a place that is known.

use ssa::{
    Access, AtomicOp, BinaryOp, Block, Builder, Condition, Op, Order, Place, Storage, Terminator, Type, UnaryOp, Value,
};

#[derive(Clone, Copy, PartialEq)]
enum Operation {
    Get,
    Set,
    CompareAndSet,
    Update(AtomicOp),
}

/// How their names start. The first that matches decides.
const OPERATIONS: &[(&str, Operation)] = &[
    ("compareAndSet", Operation::CompareAndSet),
    ("compareAndSwap", Operation::CompareAndSet),
    ("weakCompareAndSet", Operation::CompareAndSet),
    ("compareAndExchange", Operation::Update(AtomicOp::CompareExchange)),
    ("getAndAdd", Operation::Update(AtomicOp::Add)),
    ("getAndSet", Operation::Update(AtomicOp::Exchange)),
    ("getAndBitwiseOr", Operation::Update(AtomicOp::Or)),
    ("getAndBitwiseAnd", Operation::Update(AtomicOp::And)),
    ("getAndBitwiseXor", Operation::Update(AtomicOp::Xor)),
    ("get", Operation::Get),
    ("set", Operation::Set),
    ("put", Operation::Set),
];

#[derive(Clone, Copy)]
pub struct AccessMode {
    operation: Operation,
    order: Order,
}

impl AccessMode {
    /// From a method's name, perhaps with `Unsafe`'s type in it. Any order but plain is made the strongest.
    pub fn named(name: &str) -> Option<AccessMode> {
        let &(_, operation) = OPERATIONS.iter().find(|(start, _)| name.starts_with(start))?;
        let is_ordered = !matches!(operation, Operation::Get | Operation::Set)
            || ["Volatile", "Acquire", "Release", "Opaque", "Ordered"].iter().any(|word| name.contains(word));
        Some(AccessMode { operation, order: if is_ordered { Order::Volatile } else { Order::Plain } })
    }

    /// One name for all that mean the same.
    pub fn name(self) -> String {
        let start = OPERATIONS.iter().find(|(_, operation)| *operation == self.operation).map_or("", |row| row.0);
        format!("{start}{}", if self.is_plain() { "" } else { "Volatile" })
    }

    pub fn is_plain(self) -> bool {
        self.order == Order::Plain
    }

    pub fn writes(self) -> bool {
        self.operation != Operation::Get
    }

    /// How many values it takes. The last is the one that it stores.
    pub fn operands(self) -> usize {
        match self.operation {
            Operation::Get => 0,
            Operation::CompareAndSet | Operation::Update(AtomicOp::CompareExchange) => 2,
            _ => 1,
        }
    }

    /// The descriptor of its result on a variable with that descriptor; none if such a variable has no such mode.
    pub fn result(self, variable: &str) -> Option<&str> {
        match self.operation {
            Operation::Set => Some("V"),
            Operation::CompareAndSet => Some("Z"),
            Operation::Update(AtomicOp::Add) => "BSCIJFD".contains(variable).then_some(variable),
            Operation::Update(AtomicOp::Or | AtomicOp::And | AtomicOp::Xor) => {
                "ZBSCIJ".contains(variable).then_some(variable)
            }
            _ => Some(variable),
        }
    }

    /// The arguments are the place's operands, and then the values. It checks nothing.
    pub fn emit(self, builder: &mut Builder, place: Place, args: &[Value]) -> Option<Value> {
        let (storage, access) = (place.storage(), Access { order: self.order, ..Access::default() });
        let (ty, (address, values)) = (storage.value_type(), args.split_at(place.address_operands()));
        let compare_exchange = Op::Update(place, AtomicOp::CompareExchange, access);
        Some(match self.operation {
            Operation::Get => builder.value(Op::Get(place, access), args, ty),
            Operation::Set => {
                builder.effect(Op::Put(place, access), args);
                return None;
            }
            Operation::CompareAndSet => {
                let old = builder.value(compare_exchange, args, ty);
                have_same_bits(builder, old, values[0])
            }
            Operation::Update(op)
                if op == AtomicOp::CompareExchange || matches!(storage, Storage::I32 | Storage::I64 | Storage::Ref) =>
            {
                builder.value(Op::Update(place, op, access), args, ty)
            }
            // A GPU has no such instruction for a narrow type, and its sum of floats flushes denormals.
            Operation::Update(op) => retry(builder, |builder| {
                let old = builder.value(Op::Get(place, access), address, ty);
                let new = updated(builder, op, storage, old, values[0]);
                let found = builder.value(compare_exchange, &[address, &[old, new]].concat(), ty);
                (have_same_bits(builder, found, old), old)
            }),
        })
    }
}

fn updated(builder: &mut Builder, op: AtomicOp, storage: Storage, old: Value, operand: Value) -> Value {
    let op = match op {
        AtomicOp::Add => BinaryOp::Add,
        AtomicOp::Or => BinaryOp::Or,
        AtomicOp::And => BinaryOp::And,
        AtomicOp::Xor => BinaryOp::Xor,
        _ => return operand,
    };
    let new = builder.binary(op, old, operand);
    narrowed(builder, storage, new)
}

/// What a variable of that storage would hold of the value.
pub fn narrowed(builder: &mut Builder, storage: Storage, value: Value) -> Value {
    let op = match storage {
        Storage::I8 => UnaryOp::ToByte,
        Storage::I16 => UnaryOp::ToShort,
        Storage::U16 => UnaryOp::ToChar,
        _ => return value,
    };
    builder.value(Op::Unary(op), &[value], Type::I32)
}

/// A float's bits as an integer, and any other value as it is.
pub fn bits(builder: &mut Builder, value: Value) -> Value {
    match builder.type_of(value) {
        Type::F32 => builder.value(Op::Bitcast, &[value], Type::I32),
        Type::F64 => builder.value(Op::Bitcast, &[value], Type::I64),
        _ => value,
    }
}

fn have_same_bits(builder: &mut Builder, one: Value, other: Value) -> Value {
    let (one, other) = (bits(builder, one), bits(builder, other));
    builder.compare(Condition::Eq, one, other)
}

/// Splits the block around a loop, under the block's handler. An attempt gives whether it succeeded, and its result.
pub fn retry(builder: &mut Builder, attempt: impl FnOnce(&mut Builder) -> (Value, Value)) -> Value {
    let end = builder.function.blocks[builder.block].terminator.clone();
    let [head, test, exit] = [(); 3].map(|()| builder.function.add_block(&[]));
    let go_on = |builder: &mut Builder, next: Block| {
        let mut terminator = end.clone();
        match &mut terminator {
            Terminator::Try { normal, .. } => *normal = next.into(),
            other => *other = Terminator::Jump(next.into()),
        }
        builder.terminate(terminator);
        builder.block = next;
    };
    go_on(builder, head);
    let (has_succeeded, result) = attempt(builder);
    go_on(builder, test);
    builder.branch(has_succeeded, exit, head);
    builder.block = exit;
    builder.terminate(end);
    result
}
