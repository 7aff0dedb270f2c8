//! *Views*, which are buffers and memory segments, and their memory.
//!
//! A view has the made-up fields of [`VIEW_FIELDS`]. Its `$memory` stands for an array whose elements have any type. The flow
//! analysis knows that memory by the way in which the kernel came by the view, as it would an array in the view's place.

use super::hierarchy::Hierarchy;
use kernel_image::abi::VIEW_FIELDS;
use ssa::{FieldRef, TypeName};
use std::sync::LazyLock;

pub const BUFFER: &str = "java/nio/Buffer";
pub const SEGMENT: &str = "jdk/internal/foreign/AbstractMemorySegmentImpl";
pub const SEGMENT_INTERFACE: &str = "java/lang/foreign/MemorySegment";
const FIRST_WITH_SEGMENTS: u32 = 22;
/// What the flow analysis takes for the class of a view's memory.
pub static MEMORY: LazyLock<TypeName> = LazyLock::new(|| TypeName::new("dev/sassafras/device/jdk/Memory"));

/// Those that the class itself has beside its declared ones.
pub fn made_up_fields(class: TypeName) -> impl Iterator<Item = FieldRef> {
    let fields = if [BUFFER, SEGMENT].contains(&class.as_str()) { VIEW_FIELDS } else { &[] };
    fields.iter().map(move |(name, descriptor)| FieldRef::new(class.as_str(), name, descriptor))
}

pub fn field(class: &str, name: &str) -> FieldRef {
    made_up_fields(TypeName::new(class)).find(|field| field.name == name).expect("a view has that field")
}

pub fn is_named(field: FieldRef, name: &str) -> bool {
    field.name == name && [BUFFER, SEGMENT].contains(&field.owner.as_str())
}

pub fn is_memory(field: FieldRef) -> bool {
    is_named(field, "$memory")
}

/// Whether a buffer is big-endian unless the field is 0.
pub fn is_order(field: FieldRef) -> bool {
    is_named(field, "$swaps") || field.name == "bigEndian" && field.owner.as_str() == "java/nio/ByteBuffer"
}

impl Hierarchy<'_> {
    /// Only the JDK can extend these types.
    pub fn is_view(&self, ty: TypeName) -> bool {
        let name = ty.as_str();
        let is_segment = name == SEGMENT_INTERFACE
            || name.starts_with("jdk/internal/foreign/") && self.is_subtype(ty, TypeName::new(SEGMENT));
        self.is_buffer(ty) || is_segment && self.path.jdk_version() >= FIRST_WITH_SEGMENTS
    }

    pub fn is_buffer(&self, ty: TypeName) -> bool {
        ty.as_str().starts_with("java/nio/") && self.is_subtype(ty, TypeName::new(BUFFER))
    }

    /// Whether it is a concrete class of views of memory outside the heap.
    pub fn is_off_heap_view(&self, class: TypeName) -> bool {
        let starts = ["java/nio/Direct", "jdk/internal/foreign/Native", "jdk/internal/foreign/Mapped"];
        starts.iter().any(|start| class.as_str().starts_with(start)) && self.is_view(class)
    }
}
