//! Where an instance's fields lie, by the rule in [`kernel_image::abi`].

use super::hierarchy::LinkedClass;
use kernel_image::abi::{HEADER_BYTES, OBJECT_ALIGNMENT, lay_out};
use ssa::FieldRef;

pub struct Layout {
    /// Inherited fields too.
    pub fields: Vec<(FieldRef, u32)>,
    end: u32,
}

impl Layout {
    pub fn of(class: &LinkedClass) -> Layout {
        let mut layout = class.parent.as_deref().map_or(Layout { fields: Vec::new(), end: HEADER_BYTES }, Layout::of);
        let own = class.declared_instance_fields();
        let texts: Vec<_> = own.iter().map(|field| (field.name.as_str(), field.descriptor.as_str())).collect();
        layout.end = lay_out(layout.end, &texts, |index, offset| layout.fields.push((own[index], offset)));
        layout
    }

    pub fn instance_bytes(&self) -> u32 {
        self.end.next_multiple_of(OBJECT_ALIGNMENT)
    }
}
