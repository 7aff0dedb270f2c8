//! The places that instructions read and write, and what is known about each access.

use crate::{Constant, FieldRef, Storage};

/// A place in memory. Its address operands come first among an instruction's arguments, and are already checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// Operand: the object. From the linked level on, the owner is the class that declares the field.
    Field(FieldRef),
    Static(FieldRef),
    /// Operands: the array, and an `I32` or `I64` index.
    Element(Storage),
    /// Operands: the memory of a buffer or a segment, and an `I32` or `I64` offset in bytes from its first element. It need
    /// not be aligned.
    Bytes(Storage),
    /// Operands: a `Ref` or an `I64` address, and an `I64` offset in bytes. The sum is naturally aligned.
    Raw(Storage),
    /// One of the thread's own `I64` variables. They start as zero, and may outlive an index.
    Thread(u8),
}

impl Place {
    pub fn storage(self) -> Storage {
        match self {
            Place::Field(field) | Place::Static(field) => field.storage(),
            Place::Element(storage) | Place::Bytes(storage) | Place::Raw(storage) => storage,
            Place::Thread(_) => Storage::I64,
        }
    }

    pub fn address_operands(self) -> usize {
        match self {
            Place::Static(_) | Place::Thread(_) => 0,
            Place::Field(_) => 1,
            Place::Element(_) | Place::Bytes(_) | Place::Raw(_) => 2,
        }
    }
}

/// The default claims nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Access {
    pub alias: AliasClass,
    /// The host wrote this place before the launch and no thread writes it.
    pub constant: bool,
    pub space: Space,
    pub order: Order,
    /// If not 0, the address is a multiple of this, and the accesses around it cover so many bytes from there.
    pub run_bytes: u8,
}

/// Accesses of different classes never touch the same bytes, unless one of them is [`AliasClass::ANY`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct AliasClass(pub u32);

impl AliasClass {
    pub const ANY: AliasClass = AliasClass(0);
    /// The references in frames on the stack that only the collector reads.
    pub const ROOTS: AliasClass = AliasClass(u32::MAX);

    pub fn may_alias(self, other: AliasClass) -> bool {
        self == other || self == AliasClass::ANY || other == AliasClass::ANY
    }
}

/// Which of a GPU's memories an address points into. Addresses themselves are generic, but for local ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Space {
    #[default]
    Generic,
    Global,
    Shared,
    /// The thread's stack, which no access to another space touches.
    Local,
    /// The host's memory, mapped for the device. An ordered access there meets the host's own threads.
    Host,
}

/// How an access is ordered against the other threads of the launch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Order {
    #[default]
    Plain,
    /// Atomic and never cached in a register, but orders nothing else.
    Relaxed,
    /// A read acquires, a write releases, an update does both.
    AcquireRelease,
    /// Sequentially consistent, as Java's `volatile`.
    Volatile,
}

/// An atomic read-modify-write of 32 or 64 bits, which yields the old value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AtomicOp {
    /// Of integers or floats. A GPU flushes denormal `F32` operands and sums to zero.
    Add,
    Min,
    Max,
    UnsignedMin,
    And,
    Or,
    Xor,
    Exchange,
    /// Takes the expected value, then the new one. Of integers, references, or the bits of an `F32`.
    CompareExchange,
}

impl AtomicOp {
    /// The operand that changes nothing, for the updates of integers whose order does not matter.
    pub fn identity(self, storage: Storage) -> Option<Constant> {
        let (int, long) = match self {
            AtomicOp::Add | AtomicOp::Or | AtomicOp::Xor => (0, 0),
            AtomicOp::And | AtomicOp::UnsignedMin => (-1, -1),
            AtomicOp::Min => (i32::MAX, i64::MAX),
            AtomicOp::Max => (i32::MIN, i64::MIN),
            AtomicOp::Exchange | AtomicOp::CompareExchange => return None,
        };
        match storage {
            Storage::I32 => Some(Constant::I32(int)),
            Storage::I64 => Some(Constant::I64(long)),
            _ => None,
        }
    }
}
