//! Methods that are single instructions: some of the JDK's, and the natives of the device runtime's `Raw`.

use super::runtime::{KOTLIN_CHECKS, RAW};
use super::{atomics, blocks};
use kernel_image::Role;
use ssa::{
    Access, AtomicOp, BinaryOp, Builder, Check, Elementary, FieldRef, HalfOp, Literal, Machine, MethodRef, Op, Order,
    Place, Space, Storage, Type, UnaryOp, Value,
};
use std::sync::LazyLock;

/// Stands for a constant that is known once the flow analysis has ended.
pub static PROGRAM_SIZE: LazyLock<FieldRef> = LazyLock::new(|| FieldRef::new(RAW.as_str(), "programSize", "I"));

/// Emits the call's instructions and gives their result, if the method is an intrinsic. None of them throws.
pub fn expand(builder: &mut Builder, method: MethodRef, args: &[Value]) -> Option<Option<Value>> {
    let result = method.result_type();
    let op = match method.owner.as_str() {
        "java/lang/Math" | "java/lang/StrictMath" => math(&method.name)?,
        "java/lang/Float" | "java/lang/Double" | "dev/sassafras/Half" => match method.name.as_str() {
            "float16ToFloat" => Op::Half(HalfOp::Widen),
            "floatToFloat16" => Op::Half(HalfOp::Narrow),
            "floatToRawIntBits" | "intBitsToFloat" | "doubleToRawLongBits" | "longBitsToDouble" => Op::Bitcast,
            _ => return None,
        },
        "java/lang/Integer" | "java/lang/Long" => {
            let (op, width) = (bit_method(&method.name)?, builder.type_of(args[0]));
            let value = builder.value(Op::Unary(op), args, width);
            return Some(Some(if result == Some(width) {
                value
            } else {
                builder.value(Op::Convert, &[value], Type::I32)
            }));
        }
        "dev/sassafras/Unsigned" if method.name == "multiplyHigh" => Op::Binary(BinaryOp::UnsignedMulHigh),
        "dev/sassafras/Atomics" | "dev/sassafras/device/FloatAtomics" => return atomics::expand(builder, method, args),
        // A constant here, so that the flow analysis leaves out the code for the host.
        "dev/sassafras/spi/Primitives" if method.name == "isInLaunch" => return Some(Some(builder.i32(1))),
        "dev/sassafras/Shared" => return blocks::expand_shared(builder, method, args),
        // Scala orders the stores to a new object with this, through a method handle. Publishing it does that here.
        "scala/runtime/Statics" if method.name == "releaseFence" => return Some(None),
        // It takes its own class's frames from an exception's trace, where a device never puts them.
        KOTLIN_CHECKS if method.name == "sanitizeStackTrace" => return Some(Some(args[0])),
        _ if method.owner == *RAW => {
            return blocks::expand_raw(builder, method, args).or_else(|| raw(builder, method, args));
        }
        _ => return None,
    };
    Some(builder.emit(op, args, result.as_slice()).first().copied())
}

fn math(name: &str) -> Option<Op> {
    Some(match name {
        "abs" => Op::Unary(UnaryOp::Abs),
        "sqrt" => Op::Unary(UnaryOp::Sqrt),
        "floor" => Op::Unary(UnaryOp::Floor),
        "ceil" => Op::Unary(UnaryOp::Ceil),
        "rint" => Op::Unary(UnaryOp::Rint),
        "min" => Op::Binary(BinaryOp::Min),
        "max" => Op::Binary(BinaryOp::Max),
        "multiplyHigh" => Op::Binary(BinaryOp::MulHigh),
        "unsignedMultiplyHigh" => Op::Binary(BinaryOp::UnsignedMulHigh),
        "fma" => Op::Fma,
        _ => return None,
    })
}

fn bit_method(name: &str) -> Option<UnaryOp> {
    Some(match name {
        "bitCount" => UnaryOp::BitCount,
        "numberOfLeadingZeros" => UnaryOp::LeadingZeros,
        "numberOfTrailingZeros" => UnaryOp::TrailingZeros,
        "reverse" => UnaryOp::ReverseBits,
        "reverseBytes" => UnaryOp::ReverseBytes,
        _ => return None,
    })
}

fn raw(builder: &mut Builder, method: MethodRef, args: &[Value]) -> Option<Option<Value>> {
    let [one_way, volatile] =
        [Order::AcquireRelease, Order::Volatile].map(|order| Access { order, ..Access::default() });
    let op = match method.name.as_str() {
        "isGpu" => Op::Machine(Machine::IsGpu),
        "launchBlock" => Op::Machine(Machine::LaunchBlock),
        "stackPointer" => Op::Machine(Machine::StackPointer),
        "exit" => Op::Machine(Machine::Exit),
        "fence" => Op::Machine(Machine::Fence),
        "prefetch" => Op::Machine(Machine::Prefetch),
        "pause" => Op::Machine(Machine::Pause),
        "sleep" => Op::Machine(Machine::Sleep),
        "meetLanes" => Op::Machine(Machine::MeetLanes),
        "nanoTime" => Op::Machine(Machine::NanoTime),
        "cycles" => Op::Machine(Machine::Cycles),
        "checkIndex" => Op::Check(Check::Bounds),
        "lane" => Op::Machine(Machine::Lane),
        "activeLanes" => Op::Machine(Machine::ActiveLanes),
        "shuffle" => Op::Machine(Machine::Shuffle),
        "trade" => Op::Machine(Machine::Trade),
        "matchLanes" => Op::Machine(Machine::MatchLanes),
        "isLoadedToCollect" => Op::Machine(Machine::IsLoadedToCollect),
        "anyLane" => Op::Machine(Machine::AnyLane),
        "approximateSin" => Op::Approximate(Elementary::Sin),
        "approximateCos" => Op::Approximate(Elementary::Cos),
        "approximateExp2" => Op::Approximate(Elementary::Exp2),
        "approximateLog2" => Op::Approximate(Elementary::Log2),
        "mulAddLow" => Op::WideMulAdd { upper: false },
        "mulAddHigh" => Op::WideMulAdd { upper: true },
        "loadAcquire" => Op::Get(Place::Element(Storage::Ref), one_way),
        "storeRelease" => Op::Put(Place::Element(Storage::Ref), one_way),
        "compareAndExchangeVolatile" => Op::Update(Place::Element(Storage::Ref), AtomicOp::CompareExchange, volatile),
        "addressOf" | "objectAt" => Op::Bitcast,
        "typeId" => Op::TypeId,
        "typeRowBytes" => Op::Get(Place::Static(FieldRef::new(RAW.as_str(), "typeRowBytes", "I")), Access::default()),
        "programSize" => Op::Get(Place::Static(*PROGRAM_SIZE), Access::default()),
        "copyInstance" => Op::Clone,
        "newReferenceArray" => Op::NewArrayOfTypeId(Storage::Ref),
        "classIndex" => Op::ClassIndex,
        "classTable" => Op::Literal(Literal::ClassTable),
        "kernel" => Op::Literal(Literal::Argument(Role::Kernel as u8)),
        "jobs" => Op::Literal(Literal::Argument(Role::Jobs as u8)),
        "items" => Op::Literal(Literal::Argument(Role::Items as u8)),
        "results" => Op::Literal(Literal::Argument(Role::Results as u8)),
        "values" => Op::Literal(Literal::Argument(Role::Values as u8)),
        "combiner" => Op::Literal(Literal::Argument(Role::Combiner as u8)),
        "factory" => Op::Literal(Literal::Argument(Role::Factory as u8)),
        "count" => Op::Literal(Literal::Argument(Role::Count as u8)),
        "queue" => Op::Literal(Literal::Argument(Role::Queue as u8)),
        name @ ("site" | "path") => {
            let both = builder.emit(Op::Backtrace, &[], &[Type::I32, Type::I64]);
            return Some(Some(both[usize::from(name == "path")]));
        }
        _ => raw_memory(method)?,
    };
    Some(builder.emit(op, args, method.result_type().as_slice()).first().copied())
}

/// The name gives the operation and its order; the descriptor gives the width.
fn raw_memory(method: MethodRef) -> Option<Op> {
    let stored = method.parameter_descriptors().nth(2);
    let place = Place::Raw(Storage::of_descriptor(stored.unwrap_or(method.result_descriptor())));
    let access = |order| Access { space: Space::Global, order, ..Access::default() };
    Some(match method.name.as_str() {
        name if name.starts_with("loadView") => Op::Get(Place::Bytes(place.storage()), Access::default()),
        "storeView" => Op::Put(Place::Bytes(place.storage()), Access::default()),
        "loadInt" | "loadLong" | "loadChar" => Op::Get(place, access(Order::Plain)),
        "loadHandedOver" => Op::Get(place, access(Order::Plain)),
        "loadLocal" => Op::Get(place, Access { space: Space::Local, ..Access::default() }),
        "storeLocal" => Op::Put(place, Access { space: Space::Local, ..Access::default() }),
        "getAndMax" => Op::Update(place, AtomicOp::Max, access(Order::Relaxed)),
        "handOver" => Op::Put(place, access(Order::Plain)),
        "constantInt" | "constantLong" => Op::Get(place, Access { constant: true, ..access(Order::Plain) }),
        "loadIntRelaxed" | "loadLongRelaxed" => Op::Get(place, access(Order::Relaxed)),
        "loadIntAcquire" => Op::Get(place, access(Order::AcquireRelease)),
        "storeIntRelease" => Op::Put(place, access(Order::AcquireRelease)),
        "loadFromHost" => Op::Get(place, Access { space: Space::Host, ..access(Order::Relaxed) }),
        "storeForHost" => Op::Put(place, Access { space: Space::Host, ..access(Order::Relaxed) }),
        "store" => Op::Put(place, access(Order::Plain)),
        "storeRelaxed" => Op::Put(place, access(Order::Relaxed)),
        "getAndAdd" | "getAndAddInt" => Op::Update(place, AtomicOp::Add, access(Order::Relaxed)),
        "getAndAddVolatile" | "getAndAddIntVolatile" => Op::Update(place, AtomicOp::Add, access(Order::Volatile)),
        "getAndSet" => Op::Update(place, AtomicOp::Exchange, access(Order::Relaxed)),
        "getAndOr" => Op::Update(place, AtomicOp::Or, access(Order::Relaxed)),
        "getAndUnsignedMin" => Op::Update(place, AtomicOp::UnsignedMin, access(Order::Relaxed)),
        "compareAndExchange" => Op::Update(place, AtomicOp::CompareExchange, access(Order::Relaxed)),
        _ => return None,
    })
}
