//! The types of values, and of the memory that holds them.

/// The type of a value. As on the JVM's operand stack, booleans and narrow integers are `I32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Type {
    I32,
    I64,
    F32,
    F64,
    /// Null, or the address of an object's header.
    Ref,
}

impl Type {
    pub fn is_float(self) -> bool {
        matches!(self, Type::F32 | Type::F64)
    }

    pub fn is_integer(self) -> bool {
        matches!(self, Type::I32 | Type::I64)
    }
}

/// How a value lies in memory. Narrow ones are extended on a read and truncated on a write.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Storage {
    /// A `byte` or a `boolean`.
    I8,
    I16,
    U16,
    I32,
    I64,
    F32,
    F64,
    Ref,
}

impl Storage {
    /// The storage for a field descriptor (JVMS 4.3.2).
    pub fn of_descriptor(descriptor: &str) -> Storage {
        match descriptor.as_bytes().first() {
            Some(b'B' | b'Z') => Storage::I8,
            Some(b'S') => Storage::I16,
            Some(b'C') => Storage::U16,
            Some(b'I') => Storage::I32,
            Some(b'J') => Storage::I64,
            Some(b'F') => Storage::F32,
            Some(b'D') => Storage::F64,
            _ => Storage::Ref,
        }
    }

    pub fn value_type(self) -> Type {
        match self {
            Storage::I8 | Storage::I16 | Storage::U16 | Storage::I32 => Type::I32,
            Storage::I64 => Type::I64,
            Storage::F32 => Type::F32,
            Storage::F64 => Type::F64,
            Storage::Ref => Type::Ref,
        }
    }

    pub fn bytes(self) -> u32 {
        match self {
            Storage::I8 => 1,
            Storage::I16 | Storage::U16 => 2,
            Storage::I32 | Storage::F32 => 4,
            Storage::I64 | Storage::F64 | Storage::Ref => 8,
        }
    }
}

impl From<Type> for Storage {
    fn from(ty: Type) -> Storage {
        match ty {
            Type::I32 => Storage::I32,
            Type::I64 => Storage::I64,
            Type::F32 => Storage::F32,
            Type::F64 => Storage::F64,
            Type::Ref => Storage::Ref,
        }
    }
}
