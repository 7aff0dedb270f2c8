//! Where an instance's fields lie, by the rule in [`kernel_image::abi`].

use super::hierarchy::LinkedClass;
use kernel_image::abi::{HEADER_BYTES, OBJECT_ALIGNMENT};
use ssa::FieldRef;
use std::cmp::Reverse;

pub struct Layout {
    /// Inherited fields too.
    pub fields: Vec<(FieldRef, u32)>,
    end: u32,
}

impl Layout {
    pub fn of(class: &LinkedClass) -> Layout {
        let mut layout = class.parent.as_deref().map_or(Layout { fields: Vec::new(), end: HEADER_BYTES }, Layout::of);
        let mut own = class.declared_instance_fields();
        own.sort_by_key(|field| (Reverse(field.storage().bytes()), field.name, field.descriptor));
        for field in own {
            let offset = layout.end.next_multiple_of(field.storage().bytes());
            layout.fields.push((field, offset));
            layout.end = offset + field.storage().bytes();
        }
        layout
    }

    pub fn instance_bytes(&self) -> u32 {
        self.end.next_multiple_of(OBJECT_ALIGNMENT)
    }
}
