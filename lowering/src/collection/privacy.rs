//! Decides which allocations may go to the index's private heap, on its thread's stack.
//!
//! No other thread can read that memory, the addresses in it recur from thread to thread, and a GPU has no atomic
//! instruction for it. So a type stays out if an object of it may be published, addressed, or accessed atomically.

use crate::flow::facts::Object;
use rustc_hash::FxHashSet;
use ssa::{Module, Op, Order, Space, Storage, Type, TypeName};

#[derive(Clone, Default)]
pub struct PublicTypes {
    types: FxHashSet<TypeName>,
    has_array_of_references: bool,
    /// One of those was made with a type that only the run time knows.
    has_any_array_of_references: bool,
}

impl PublicTypes {
    pub fn add(&mut self, objects: impl IntoIterator<Item = Object>) {
        for object in objects.into_iter().filter(|object| !object.is_host() && !object.is_in_shared_memory()) {
            let holds_references = object.ty.element_storage() == Some(Storage::Ref);
            self.types.insert(object.ty);
            self.has_array_of_references |= holds_references;
            self.has_any_array_of_references |= holds_references && !object.exact;
        }
    }

    /// Whether the operation makes an object that may be private.
    pub fn spare(&self, op: &Op) -> bool {
        match *op {
            Op::NewArray(ty) if ty.element_storage() == Some(Storage::Ref) && self.has_any_array_of_references => false,
            Op::New(ty) | Op::NewArray(ty) => !self.types.contains(&ty),
            Op::NewArrayOfTypeId(_) => !self.has_array_of_references,
            _ => false,
        }
    }
}

/// Makes each plain access to an object work on the stack too. Needs an explicit module.
pub fn allow_objects_on_stack(module: &mut Module) {
    for function in module.functions.values_mut() {
        for inst in function.blocks.values_mut().flat_map(|data| &mut data.insts) {
            if let Op::Get(_, access) | Op::Put(_, access) = &mut inst.op
                && (access.space, access.order, access.constant) == (Space::Global, Order::Plain, false)
                && inst.args.first().is_some_and(|&base| function.values[base] == Type::Ref)
            {
                access.space = Space::Generic;
            }
        }
    }
}
