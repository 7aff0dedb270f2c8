//! The argument and result types that each operation takes.

use crate::Type::{F32, F64, I32, I64, Ref};
use crate::{
    AtomicOp, BinaryOp, Check, Condition, Dispatch, HalfOp, Level, Machine, Op, Place, Storage, Type, UnaryOp,
};

/// Any call passes: only its module knows the callee.
pub fn is_well_typed(op: &Op, args: &[Type], results: &[Type], level: Level) -> bool {
    let is = |wanted_args: &[Type], wanted_results: &[Type]| args == wanted_args && results == wanted_results;
    let first = args.first().copied().unwrap_or(I32);
    match *op {
        Op::Const(constant) => is(&[], &[constant.value_type()]),
        Op::Unary(op) => is(&[first], &[first]) && unary_takes(op, first),
        Op::Binary(BinaryOp::Shl | BinaryOp::Shr | BinaryOp::UnsignedShr) => {
            is(&[first, I32], &[first]) && first.is_integer()
        }
        Op::Binary(op) => is(&[first, first], &[first]) && binary_takes(op, first, level),
        Op::Compare(Condition::Eq | Condition::Ne) => is(&[first, first], &[I32]),
        Op::Compare(Condition::Below) => is(&[first, first], &[I32]) && first.is_integer(),
        Op::Compare(_) => is(&[first, first], &[I32]) && first != Ref,
        Op::Select => matches!(*results, [ty] if args == [I32, ty, ty]),
        Op::Convert => matches!((args, results), (&[from], &[to]) if from != Ref && to != Ref && from != to),
        Op::ZeroExtend => is(&[I32], &[I64]),
        Op::Bitcast => [(I32, F32), (I64, F64), (I64, Ref)]
            .iter()
            .any(|&(one, other)| is(&[one], &[other]) || is(&[other], &[one])),
        Op::Fma => is(&[first; 3], &[first]) && first.is_float(),
        Op::WideMulAdd { .. } => is(&[I64; 4], &[I64]),
        Op::ByteDot { .. } => is(&[I32; 3], &[I32]),
        Op::Half(HalfOp::Narrow) => is(&[F32], &[I32]),
        Op::Half(_) => is(&[I32], &[F32]),
        Op::Approximate(_) => is(&[F32], &[F32]),
        Op::Accumulate(place, ..) => accesses(place, args, 1) && results.is_empty() && place.storage().bytes() >= 4,
        Op::Get(place, _) => accesses(place, args, 0) && results == [place.storage().value_type()],
        Op::Put(place, _) => accesses(place, args, 1) && results.is_empty(),
        Op::Update(place, op, _) => {
            accesses(place, args, if op == AtomicOp::CompareExchange { 2 } else { 1 })
                && results == [place.storage().value_type()]
                && (place.storage().bytes() >= 4 || op == AtomicOp::CompareExchange)
        }
        Op::Call(_) => true,
        Op::Machine(machine) => match machine {
            Machine::LaunchBlock | Machine::StackPointer | Machine::NanoTime | Machine::Cycles => is(&[], &[I64]),
            Machine::Exit | Machine::Fence | Machine::Pause => is(&[], &[]),
            Machine::Barrier | Machine::BlockFence | Machine::CommitCopies | Machine::AwaitCopies(_) => is(&[], &[]),
            Machine::CopyToShared(bytes) => is(&[Ref, I64, Ref, I64], &[]) && matches!(bytes, 4 | 8 | 16),
            Machine::LoadMatrices => is(&[Ref, I64], &[I32; 4]),
            Machine::Prefetch => is(&[I64], &[]),
            Machine::BarrierOr | Machine::Ballot => is(&[I32], &[I32]),
            Machine::AwaitChange => is(&[I64, I32], &[]),
            Machine::Frame(_) => is(&[], &[I64]),
            Machine::StackBytes => is(&[I32], &[I64]),
            Machine::Scratch(_) => is(&[], &[Ref]),
            Machine::IsLoadedToCollect => is(&[], &[I32]),
            Machine::MatrixMulAdd => is(&[first; 10], &[first; 4]) && matches!(first, I32 | F64),
            Machine::HalfMatrixMulAdd(_) => is(&[&[I32; 6][..], &[F32; 4]].concat(), &[F32; 4]),
            Machine::Sleep | Machine::MeetLanes => is(&[I32], &[]),
            Machine::AnyLane => is(&[I32], &[I32]),
            Machine::SharedAddress => is(&[I32], &[Ref]),
            Machine::Shuffle => is(&[I32; 3], &[I32]),
            Machine::Trade => is(&[first, I32], &[first]),
            Machine::MatchLanes => is(&[I32; 2], &[I32]),
            Machine::IsGpu
            | Machine::Lane
            | Machine::ActiveLanes
            | Machine::ThreadIndex(_)
            | Machine::BlockIndex(_)
            | Machine::BlockSize(_)
            | Machine::GridSize(_) => is(&[], &[I32]),
        },
        Op::Check(Check::NotNull) | Op::Throw | Op::MonitorEnter | Op::MonitorExit => is(&[Ref], &[]),
        Op::Check(Check::Bounds) => is(&[I32, I32], &[]),
        Op::Check(Check::Divisor | Check::Initialized(_)) => is(&[first], &[]) && first.is_integer(),
        Op::Check(Check::ArraySize) => is(&[I32], &[]),
        Op::Check(Check::Cast(_)) | Op::Clone => is(&[Ref], &[Ref]),
        Op::Check(Check::Store) => is(&[Ref, Ref], &[]),
        Op::Literal(_) | Op::Caught => is(&[], &[Ref]),
        Op::New(class) => is(&[], &[Ref]) && !class.is_array(),
        Op::NewArray(class) | Op::SharedArray(class, _) => is(&[I32], &[Ref]) && class.is_array(),
        Op::NewArrayOfTypeId(_) => is(&[I32, I32], &[Ref]),
        Op::ArrayLength(_) | Op::InstanceOf(_) | Op::TypeId | Op::TypeNumber => is(&[Ref], &[I32]),
        Op::ClassIndex => is(&[I32], &[I32]),
        Op::Poll => is(&[I32; 2], &[]),
        Op::Backtrace => is(&[], &[I32, I64]),
        Op::Invoke(dispatch, method) => {
            let receiver = (dispatch != Dispatch::Static).then_some(Ref);
            let declared = method.parameter_descriptors().map(|text| Storage::of_descriptor(text).value_type());
            receiver.into_iter().chain(declared).eq(args.iter().copied()) && results == method.result_type().as_slice()
        }
    }
}

fn unary_takes(op: UnaryOp, ty: Type) -> bool {
    use UnaryOp::*;
    match op {
        Neg | Abs => ty != Ref,
        Sqrt | Floor | Ceil | Rint => ty.is_float(),
        BitCount | LeadingZeros | TrailingZeros | ReverseBits | ReverseBytes => ty.is_integer(),
        ToByte | ToShort | ToChar => ty == I32,
    }
}

fn binary_takes(op: BinaryOp, ty: Type, level: Level) -> bool {
    use BinaryOp::*;
    match op {
        Add | Sub | Mul | Div | Min | Max => ty != Ref,
        Rem => ty.is_integer() || (ty.is_float() && level == Level::Bytecode),
        And | Or | Xor | Shl | Shr | UnsignedShr | MulHigh | UnsignedMulHigh => ty.is_integer(),
    }
}

/// Whether the arguments are the place's address, then so many values of its type.
fn accesses(place: Place, args: &[Type], values: usize) -> bool {
    let Some((address, rest)) = args.split_at_checked(place.address_operands()) else { return false };
    let is_address = match place {
        Place::Field(_) => address == [Ref],
        Place::Element(_) | Place::Bytes(_) => matches!(address, [Ref, I32 | I64]),
        Place::Raw(_) => matches!(address, [Ref | I64, I64]),
        Place::Static(_) | Place::Thread(_) => true,
    };
    is_address && rest.len() == values && rest.iter().all(|&ty| ty == place.storage().value_type())
}
