//! What a kernel needs from the host and may change there: the roots of the graph walk, and what it follows.

use crate::{Role, TypeIndex};
use serde::{Deserialize, Serialize};

/// An index into `Kernel::array_uses`.
pub type ArrayUseIndex = u32;

/// Eight bytes of the launch block. A narrow value lies in the low bytes.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Slot {
    /// One of the launch's arguments.
    Argument {
        role: Role,
        array_use: Option<ArrayUseIndex>,
    },
    /// A static field; its offset means nothing.
    Static {
        field: FieldUse,
    },
    /// The interned string with these UTF-16 units.
    String {
        value: Vec<u16>,
    },
    Class {
        ty: TypeIndex,
    },
    /// A `Class[]` indexed by `abi::ROW_CLASS`, with an entry for every class that an object of this launch may have.
    ClassTable,
    /// The device's id of a type.
    TypeId {
        ty: TypeIndex,
    },
    /// 1 if threads may use the class, and 0 if it has yet to be initialised.
    Initialized {
        owner: TypeIndex,
        /// A static field that the kernel may use before the class, and the initialiser too, one of them to write.
        early_static: Option<String>,
    },
    /// Where an instance field lies on the host, as `Unsafe` tells it.
    HostOffset {
        owner: TypeIndex,
        field: String,
    },
    /// Where a `SizedArray` lies, and its length.
    SharedArray,
}

/// What the kernel does with one field of the host's objects. Fields that are not listed stay behind.
///
/// A reference that is written but not read is not followed: it goes up as `abi::UNSENT`.
///
/// `java.lang.Class` has none of its real fields here, but those of `abi::CLASS_FIELDS`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FieldUse {
    /// The class that declares it.
    pub owner: TypeIndex,
    pub name: String,
    pub descriptor: String,
    pub offset: u32,
    pub read: bool,
    pub written: bool,
    /// The `abi::SHARING_` bits.
    pub sharing: u32,
    /// What it does with an array that it finds there, or with a view's memory. With none it takes at most the length.
    /// That of `$memory` holds for every view.
    pub array_use: Option<ArrayUseIndex>,
}

/// What the kernel does with the elements of the arrays that it reaches in one way. An array that is reached in
/// several ways gets all of their uses. References that are written but not read go up as `abi::UNSENT`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ArrayUse {
    pub read: bool,
    pub written: bool,
    /// The `abi::SHARING_` bits.
    pub sharing: u32,
    /// What it does with the arrays among the elements. This may be the same use again.
    pub elements: Option<ArrayUseIndex>,
}

/// A value that no thread changes and that the host works out: a slot's value, then each field in turn, then perhaps
/// the array's length or a fact about its rows. It is zero if the way leads through null, or through an object that lacks
/// the field or is no array. The length of a view's memory is in bytes, and takes 64 bits.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Parameter {
    pub slot: u32,
    /// Indices into `Kernel::fields`.
    pub fields: Vec<u32>,
    pub length: bool,
    #[serde(default)]
    pub rows: RowFact,
}

/// About an array of primitive arrays that are equally long and lie evenly spaced. Each is zero for any other object, but
/// `Length` needs no even spacing. A variant serves only the launches in which no stride of its parameters is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum RowFact {
    #[default]
    None,
    /// The first row.
    First,
    Length,
    /// How many elements apart the rows begin.
    Stride,
    /// How many elements there are from the start of the first row to the end of the last.
    Extent,
    /// This and the next three are those above of a *cube*: an array of such arrays, its *planes*, that are alike and lie
    /// evenly spaced.
    CubeFirst,
    CubeLength,
    CubeStride,
    CubeExtent,
    /// How many rows each plane has.
    PlaneLength,
    /// How many elements apart the planes' first rows begin.
    PlaneStride,
}
