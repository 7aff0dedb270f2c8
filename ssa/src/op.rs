//! The instruction set. Each operation's comment gives its arguments, then its results after an arrow.

use crate::{Access, AtomicOp, FuncId, MethodRef, Place, Storage, Type, TypeName};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Bytecode,
    Linked,
    Explicit,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Const(Constant),
    /// `x → y`, of one type.
    Unary(UnaryOp),
    /// `x, y → z`, of one type, but a shift's count is always `I32`.
    Binary(BinaryOp),
    /// `x, y → I32`, 0 or 1.
    Compare(Condition),
    /// `I32, x, y → x` if the first is not zero, else `y`.
    Select,
    /// `x → y`, between numeric types, as Java's casts convert (JLS 5.1.2, 5.1.3).
    Convert,
    /// `I32 → I64`.
    ZeroExtend,
    /// `x → y`: the same bits, between `I32` and `F32`, `I64` and `F64`, or `I64` and `Ref`.
    Bitcast,
    /// `x, y, z → x * y + z`, rounded once.
    Fma,
    /// `x, y, a, b → I64`: the upper or lower half of `x * y + a + b`, all unsigned, which always fits in 128 bits.
    WideMulAdd {
        upper: bool,
    },
    /// `x, y, sum → I32`: adds the products of `x`'s four bytes with `y`'s, as `dp4a`.
    ByteDot {
        signed: [bool; 2],
    },
    Half(HalfOp),
    /// `F32 → F32`, about as accurate as a GPU's special function unit. Only under fast math.
    Approximate(Elementary),

    /// `address operands → value`.
    Get(Place, Access),
    /// `address operands, value`.
    Put(Place, Access),
    /// `address operands, operands → old value`.
    Update(Place, AtomicOp, Access),
    /// `address operands, operand`: an update whose old value is dropped, of a place that nothing in the launch reads.
    Accumulate(Place, AtomicOp, Access),
    /// `arguments → results`. Linked and explicit levels.
    Call(FuncId),
    Machine(Machine),

    // From here on, not at the explicit level.
    /// Throws if it fails. At the linked level no handler can catch that, so it ends the thread.
    Check(Check),
    /// `→ Ref`: one of the host's own objects, never null.
    Literal(Literal),
    /// `→ Ref`: an instance whose fields are zero.
    New(TypeName),
    /// `length → Ref`. The name is the array's type, and the length is already checked.
    NewArray(TypeName),
    /// `type id, length → Ref`: an array whose type is known only at run time.
    NewArrayOfTypeId(Storage),
    /// `length → Ref`: the block's array for the numbered place in the bytecode. The length is already checked.
    SharedArray(TypeName, u32),
    /// `Ref → Ref`: a shallow copy of an instance that is not an array.
    Clone,
    /// `Ref → I32`. An array's length never changes; the access says where it lies.
    ArrayLength(Access),
    /// `Ref → I32`, 0 or 1; 0 for null.
    InstanceOf(TypeName),
    /// `Ref → I32`: the device's id of an object's class.
    TypeId,
    /// `Ref → I32`: the kernel's number for an object's class, which virtual calls switch on.
    TypeNumber,
    /// `type id → I32`: where that class lies in the class table.
    ClassIndex,
    /// `→ I32, I64`: this instruction's site and the path of calls that led here, from which the host makes a trace.
    Backtrace,
    /// `linear index, I32`: ends the thread if the launch no longer needs that index, and so none above it. Unless the
    /// second is zero, it first looks for a stop from the host, which few threads should.
    Poll,

    // From here on, only at the bytecode level.
    /// `receiver unless static, arguments → result unless void`. The receiver is already checked for null.
    Invoke(Dispatch, MethodRef),
    /// `Ref`, already checked for null. Never completes normally.
    Throw,
    /// `→ Ref`: the exception. The first instruction of every handler block, and nowhere else.
    Caught,
    /// `Ref`, already checked for null.
    MonitorEnter,
    /// `Ref`, already checked for null.
    MonitorExit,
}

impl Op {
    pub fn is_allowed_at(&self, level: Level) -> bool {
        use Op::*;
        match self {
            Invoke(..) | Throw | Caught | MonitorEnter | MonitorExit => level == Level::Bytecode,
            Call(_) => level != Level::Bytecode,
            Get(place, _) | Put(place, _) | Update(place, ..) | Accumulate(place, ..) => {
                level != Level::Explicit || matches!(place, Place::Raw(_) | Place::Thread(_))
            }
            Check(_) | Literal(_) | New(_) | NewArray(_) | NewArrayOfTypeId(_) | Clone | ArrayLength(_)
            | InstanceOf(_) | TypeId | TypeNumber | ClassIndex | Backtrace | Poll => level != Level::Explicit,
            SharedArray(..) => level != Level::Explicit,
            Const(_)
            | Unary(_)
            | Binary(_)
            | Compare(_)
            | Select
            | Convert
            | ZeroExtend
            | Bitcast
            | Fma
            | WideMulAdd { .. }
            | ByteDot { .. }
            | Half(_)
            | Approximate(_)
            | Machine(_) => true,
        }
    }

    /// Whether a handler around it can be reached from it, at the bytecode level.
    pub fn may_throw(&self) -> bool {
        matches!(self, Op::Check(_) | Op::Invoke(..) | Op::Throw)
    }
}

/// Floats are held as their bits, so that equal constants are those that behave alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    I32(i32),
    I64(i64),
    F32(u32),
    F64(u64),
    Null,
}

impl Constant {
    pub fn zero(ty: Type) -> Constant {
        match ty {
            Type::I32 => Constant::I32(0),
            Type::I64 => Constant::I64(0),
            Type::F32 => Constant::F32(0),
            Type::F64 => Constant::F64(0),
            Type::Ref => Constant::Null,
        }
    }

    pub fn value_type(self) -> Type {
        match self {
            Constant::I32(_) => Type::I32,
            Constant::I64(_) => Type::I64,
            Constant::F32(_) => Type::F32,
            Constant::F64(_) => Type::F64,
            Constant::Null => Type::Ref,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Literal {
    /// The interned string with these UTF-16 units.
    String(Arc<[u16]>),
    Class(TypeName),
    /// A `Class[]` indexed by [`Op::ClassIndex`].
    ClassTable,
    /// One of the launch's arguments, such as the kernel object.
    Argument(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Neg,
    /// Wraps for the least integer.
    Abs,
    Sqrt,
    Floor,
    Ceil,
    /// To the nearest integer, ties to even.
    Rint,
    BitCount,
    /// The width for zero.
    LeadingZeros,
    /// The width for zero.
    TrailingZeros,
    ReverseBits,
    ReverseBytes,
    /// `i2b`.
    ToByte,
    /// `i2s`.
    ToShort,
    /// `i2c`.
    ToChar,
}

/// Conversions of IEEE 754's binary16, which is the low half of an `I32`. A NaN keeps its sign and its leading bits, and
/// becomes quiet, as with the instructions that HotSpot uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum HalfOp {
    /// `I32 → F32`.
    Widen,
    /// Likewise, where nothing can see which NaN it gives.
    WidenLoosely,
    /// `F32 → I32`, rounded to nearest and extended by its sign.
    Narrow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum HalfFormat {
    Binary16,
    /// The upper half of a `float`.
    Bfloat16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Elementary {
    Sin,
    Cos,
    Exp2,
    Log2,
}

/// Integers wrap, and floats round to nearest as IEEE 754 says, each operation on its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    /// An integer divisor is already checked for zero. The least integer over -1 wraps.
    Div,
    /// As `Div`. Of floats only at the bytecode level.
    Rem,
    And,
    Or,
    Xor,
    /// Shift counts are taken modulo the width.
    Shl,
    Shr,
    UnsignedShr,
    /// As `Math.min`: NaN wins, and -0.0 is below 0.0.
    Min,
    Max,
    /// The upper half of the double-width signed product.
    MulHigh,
    UnsignedMulHigh,
}

/// Signed for integers. With a NaN only `Ne` holds. References take `Eq` and `Ne`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    /// Unsigned less than, of integers.
    Below,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Check {
    /// `Ref`.
    NotNull,
    /// `index, length`, both `I32`; the length is not negative.
    Bounds,
    /// `I32` or `I64`: not zero.
    Divisor,
    /// `I32`: not zero, which says that the host has initialised the class. No handler can catch its failure.
    Initialized(TypeName),
    /// `I32`: not negative.
    ArraySize,
    /// `Ref → Ref`: the same reference, if it is null or of the type.
    Cast(TypeName),
    /// `array, value`: the value is null or fits the array's component type.
    Store,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dispatch {
    Static,
    Special,
    Virtual,
    Interface,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Axis {
    X,
    Y,
    Z,
}

/// The operations that each target provides in its own way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Machine {
    /// `→ I32`: a constant that code generation fills in. Operations marked "GPU only" run only where it is 1.
    IsGpu,
    /// `→ I64`: the address of the launch block.
    LaunchBlock,
    /// `→ I64`. Stacks grow downwards; only differences within one thread mean anything.
    StackPointer,
    /// Ends the thread, and with it the indices that it had still to run. Never completes.
    Exit,
    /// A sequentially consistent fence among all threads of the launch.
    Fence,
    /// Lets other threads run, in a loop that waits for one.
    Pause,
    /// `I32`: as `Pause`, but a GPU's thread sleeps for up to twice so many nanoseconds.
    Sleep,
    /// `→ I64`.
    NanoTime,
    /// `→ I64`: the cycle counter of the multiprocessor, or of the core.
    Cycles,
    /// `→ I32`: the thread's place in its warp. GPU only.
    Lane,
    /// `→ I32`: the lanes that happen to execute this together. GPU only.
    ActiveLanes,
    /// `lanes, I32 value, source lane → I32`: `shfl.sync.idx`. On the processor, only of all lanes in a grid.
    Shuffle,
    /// `x, I32 distance → y`: all 32 lanes are at this one instruction, and each gets the `x` of the lane whose number is
    /// its own xor `distance`. So a value moves, and is never copied. An object passes to the other lane, which sees all
    /// that was stored in it. From a lane that has ended comes null, or any number. GPU only.
    Trade,
    /// `lanes, I32 value → I32`: those of the lanes that have the same value, `match.any.sync`. GPU only.
    MatchLanes,
    /// `I32`: waits for these lanes, wherever they are, unless they have ended; and orders their accesses. GPU only.
    MeetLanes,
    /// `→ I32`. On the processor, only in a kernel of grid shape.
    ThreadIndex(Axis),
    BlockIndex(Axis),
    BlockSize(Axis),
    GridSize(Axis),
    /// Waits for the block's other running threads, wherever each is in the code, and orders their accesses.
    Barrier,
    /// `I32 → I32`: a barrier that gives 1 if any thread gave other than 0. All must use the same kind.
    BarrierOr,
    /// `I32 → I32`: a bit for each of the warp's running lanes that gave other than 0. It waits for them all.
    Ballot,
    /// `Ref, I64 offset, Ref, I64 offset`: starts to copy 4, 8 or 16 aligned bytes to shared memory, the first pair,
    /// from global memory. From sm_80 on; the processor copies at once.
    CopyToShared(u8),
    /// Makes a group of the thread's copies since the last.
    CommitCopies,
    /// Waits for all of the thread's groups of copies, but for the latest so many.
    AwaitCopies(u8),
    /// `I64 address`: a hint to bring the global memory there into the cache that all threads share.
    Prefetch,
    /// As `Fence`, among the threads of the block.
    BlockFence,
    /// `I64 address, I32 value`: as `Pause`, where there is nothing to do while the 32 bits there have this value.
    AwaitChange,
    /// `I32 offset → Ref`: an address in the block's shared memory.
    SharedAddress,
    /// `→ I64`: the address, in [`Space::Local`](crate::Space), of so many bytes that last until the function
    /// returns. Its upper 16 bits are zero. Only after the optimiser has run.
    Frame(u32),
    /// `→ Ref`: likewise, but in [`Space::Generic`](crate::Space), so that it can stand in for an object of the heap.
    Scratch(u32),
    /// `I32 → I64`: the generic address of so many bytes of the stack, which last until the function returns.
    StackBytes,
    /// `I32 → I32`: 1 if any of the lanes that happen to execute this together gave other than 0.
    AnyLane,
    /// `→ I32`: on a GPU, a constant that is chosen when the code is loaded. On the processor, 1.
    IsLoadedToCollect,
    /// `4 of A, 2 of B, 4 of C → 4 of A * B + C`: a whole warp's `mma.sync.m16n8k8` of `F64`s, or `m16n8k32` of `I32`s
    /// that each hold four signed bytes. GPU only.
    MatrixMulAdd,
    /// Likewise `m16n8k16`, of `I32`s that each hold two halves, with sums of `F32`. It rounds in its own way.
    HalfMatrixMulAdd(HalfFormat),
    /// `Ref, I64 offset → 4 of I32`: a whole warp's `ldmatrix.x4` from shared memory. Each lane names one row, of 16 bytes,
    /// of four matrices of 8 rows, and gets a word of each. GPU only.
    LoadMatrices,
}
