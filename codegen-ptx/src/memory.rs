//! Loads, stores and atomic updates, with what their [`Access`] says about aliasing, address space and order.

use crate::unit::{Hidden, Unit};
use crate::{Result, Target, llvm_extras};
use inkwell::types::{BasicTypeEnum, PointerType};
use inkwell::values::{BasicValue, BasicValueEnum, InstructionValue, IntValue, MetadataValue, PointerValue};
use inkwell::{AddressSpace, AtomicOrdering, AtomicRMWBinOp};
use kernel_image::abi::OBJECT_ALIGNMENT;
use ssa::{Access, AliasClass, AtomicOp, Order, Space, Storage};

const GLOBAL_SPACE: u16 = 1;
pub const SHARED_SPACE: u16 = 3;
const LOCAL_SPACE: u16 = 5;

impl<'c> Unit<'c> {
    /// `args` are the base and the offset.
    pub fn get(&self, storage: Storage, access: Access, args: &[BasicValueEnum<'c>]) -> Result<BasicValueEnum<'c>> {
        let value = self.code.build_load(self.stored_type(storage), self.address(access, args)?, "")?;
        let load = instruction_of(value);
        load.set_alignment(alignment(storage, args).max(access.run_bytes.into()))?;
        self.describe(load, access, AtomicOrdering::Acquire)?;
        if access.constant && access.order == Order::Plain {
            self.annotate(load, "invariant.load", self.context.metadata_node(&[]))?;
        }
        self.widen(storage, value)
    }

    fn widen(&self, storage: Storage, value: BasicValueEnum<'c>) -> Result<BasicValueEnum<'c>> {
        if storage.bytes() >= 4 {
            return Ok(value);
        }
        let (narrow, is_signed) = (value.into_int_value(), storage != Storage::U16);
        Ok(self.code.build_int_cast_sign_flag(narrow, self.context.i32_type(), is_signed, "")?.into())
    }

    fn narrow(&self, storage: Storage, value: BasicValueEnum<'c>) -> Result<BasicValueEnum<'c>> {
        if storage.bytes() >= 4 {
            return Ok(value);
        }
        Ok(self.code.build_int_truncate(value.into_int_value(), self.stored_type(storage).into_int_type(), "")?.into())
    }

    /// `args` are the base, the offset and the value.
    pub fn put(&self, storage: Storage, access: Access, args: &[BasicValueEnum<'c>]) -> Result<()> {
        let value = self.narrow(storage, args[2])?;
        let store = self.code.build_store(self.address(access, args)?, value)?;
        store.set_alignment(alignment(storage, args).max(access.run_bytes.into()))?;
        self.describe(store, access, AtomicOrdering::Release)
    }

    /// `args` are the base, the offset and the operands.
    pub fn update(&self, op: AtomicOp, access: Access, args: &[BasicValueEnum<'c>]) -> Result<BasicValueEnum<'c>> {
        let (address, operand) = (self.address(access, args)?, args[2]);
        let op = match op {
            AtomicOp::Add if operand.is_float_value() => AtomicRMWBinOp::FAdd,
            AtomicOp::Add => AtomicRMWBinOp::Add,
            AtomicOp::Min => AtomicRMWBinOp::Min,
            AtomicOp::Max => AtomicRMWBinOp::Max,
            AtomicOp::UnsignedMin => AtomicRMWBinOp::UMin,
            AtomicOp::And => AtomicRMWBinOp::And,
            AtomicOp::Or => AtomicRMWBinOp::Or,
            AtomicOp::Xor => AtomicRMWBinOp::Xor,
            AtomicOp::Exchange => AtomicRMWBinOp::Xchg,
            AtomicOp::CompareExchange => unreachable!("it needs its storage, and has a function of its own"),
        };
        // NVPTX ignores an `atomicrmw`'s ordering and emits a relaxed `atom`, so fences must supply the order.
        let needs_fences = self.target == Target::Gpu && access.order >= Order::AcquireRelease;
        let ordering = ordering(access.order, AtomicOrdering::AcquireRelease);
        if needs_fences {
            self.fence(ordering)?;
        }
        let own_ordering = if needs_fences { AtomicOrdering::Monotonic } else { ordering };
        let old = llvm_extras::build_atomic_update(&self.code, op, address, operand, own_ordering);
        self.describe_atomic(instruction_of(old), access)?;
        if needs_fences {
            self.fence(AtomicOrdering::Acquire)?;
        }
        Ok(old)
    }

    /// `args` are the base, the offset, the expected value and the new one.
    pub fn compare_exchange(
        &self,
        storage: Storage,
        access: Access,
        args: &[BasicValueEnum<'c>],
    ) -> Result<BasicValueEnum<'c>> {
        let on_success = ordering(access.order, AtomicOrdering::AcquireRelease);
        let on_failure = ordering(access.order, AtomicOrdering::Acquire);
        let compared = match storage {
            Storage::F32 => self.stored_type(Storage::I32),
            Storage::F64 => self.stored_type(Storage::I64),
            _ => self.stored_type(storage),
        };
        let as_stored = |value| self.reinterpret(self.narrow(storage, value)?, compared);
        let (address, expected, new) = (self.address(access, args)?, as_stored(args[2])?, as_stored(args[3])?);
        let outcome = self.code.build_cmpxchg(address, expected, new, on_success, on_failure)?;
        self.describe_atomic(instruction_of(outcome.into()), access)?;
        let old = self.code.build_extract_value(outcome, 0, "")?;
        self.widen(storage, self.reinterpret(old, self.stored_type(storage))?)
    }

    pub fn fence(&self, ordering: AtomicOrdering) -> Result<()> {
        self.limit_to_device(self.code.build_fence(ordering, false, "")?);
        Ok(())
    }

    /// A GPU's local addresses have 32 bits, and the processor's stacks lie below 2^47.
    pub fn frame(&self, bytes: u32) -> Result<IntValue<'c>> {
        let (int, long) = (self.context.i32_type(), self.context.i64_type());
        let local = self.cast_space(self.stack_memory(bytes)?, self.pointer_into(LOCAL_SPACE))?;
        let address = self.code.build_ptr_to_int(local, if self.target == Target::Gpu { int } else { long }, "")?;
        Ok(self.code.build_int_z_extend_or_bit_cast(address, long, "")?)
    }

    /// It is made in the function's first block, or it would be made anew each time, as the code runs.
    pub fn stack_memory(&self, bytes: u32) -> Result<PointerValue<'c>> {
        let function = self.code.get_insert_block().and_then(|block| block.get_parent());
        let entry = function.and_then(|function| function.get_first_basic_block()).expect("a function is entered");
        let code = self.context.create_builder();
        match entry.get_first_instruction() {
            Some(first) => code.position_before(&first),
            None => code.position_at_end(entry),
        }
        Ok(code.build_alloca(self.context.i64_type().array_type(bytes.div_ceil(8)), "")?)
    }

    pub fn thread_variables_type(&self) -> PointerType<'c> {
        self.pointer_into(LOCAL_SPACE)
    }

    pub fn new_thread_variables(&self) -> Result<PointerValue<'c>> {
        let bytes = self.thread_variables.len().max(1) as u32 * 8;
        self.cast_space(self.stack_memory(bytes)?, self.thread_variables_type())
    }

    pub fn get_thread_variable(&self, hidden: Hidden<'c>, index: u8) -> Result<BasicValueEnum<'c>> {
        let value = self.code.build_load(self.context.i64_type(), self.thread_variable(hidden, index)?, "")?;
        self.annotate(instruction_of(value), "tbaa", self.thread_variable_tag(index))?;
        Ok(value)
    }

    pub fn put_thread_variable(&self, hidden: Hidden<'c>, index: u8, value: BasicValueEnum<'c>) -> Result<()> {
        let store = self.code.build_store(self.thread_variable(hidden, index)?, value)?;
        self.annotate(store, "tbaa", self.thread_variable_tag(index))
    }

    fn thread_variable(&self, hidden: Hidden<'c>, index: u8) -> Result<PointerValue<'c>> {
        let place = self.thread_variables.binary_search(&index).expect("the variable is in use");
        self.inside(hidden.thread_variables, self.i64(place as i64 * 8))
    }

    /// The address of a byte of the object that `start` points to.
    pub fn inside(&self, start: PointerValue<'c>, offset: IntValue<'c>) -> Result<PointerValue<'c>> {
        // SAFETY: one index into bytes is always well typed, which is all that building the instruction needs.
        Ok(unsafe { self.code.build_in_bounds_gep(self.context.i8_type(), start, &[offset], "") }?)
    }

    /// It is the base that changes its space, and not the sum, so that loops can step the pointer that they use.
    pub fn address(&self, access: Access, args: &[BasicValueEnum<'c>]) -> Result<PointerValue<'c>> {
        let (base, offset) = (args[0], args[1].into_int_value());
        let in_space = match access.space {
            Space::Shared => self.pointer_into(SHARED_SPACE),
            Space::Global | Space::Host => self.pointer_into(GLOBAL_SPACE),
            Space::Local => {
                let address = self.code.build_int_add(base.into_int_value(), offset, "")?;
                return Ok(self.code.build_int_to_ptr(address, self.pointer_into(LOCAL_SPACE), "")?);
            }
            // The host can write to no other memory.
            Space::Generic if access.constant => self.pointer_into(GLOBAL_SPACE),
            Space::Generic => self.pointer_type(),
        };
        let start =
            self.cast_space(self.reinterpret(base, self.pointer_type().into())?.into_pointer_value(), in_space)?;
        if base.is_pointer_value() {
            return self.inside(start, offset);
        }
        // SAFETY: one index into bytes is always well typed, which is all that building the instruction needs.
        Ok(unsafe { self.code.build_gep(self.context.i8_type(), start, &[offset], "") }?)
    }

    /// The same pointer, but LLVM sees that it is to global memory.
    pub fn known_global(&self, pointer: PointerValue<'c>) -> Result<PointerValue<'c>> {
        let address = self.code.build_ptr_to_int(pointer, self.context.i64_type(), "")?;
        self.cast_space(self.code.build_int_to_ptr(address, self.pointer_into(GLOBAL_SPACE), "")?, self.pointer_type())
    }

    pub fn cast_space(&self, pointer: PointerValue<'c>, to: PointerType<'c>) -> Result<PointerValue<'c>> {
        Ok(if pointer.get_type() == to { pointer } else { self.code.build_address_space_cast(pointer, to, "")? })
    }

    fn pointer_into(&self, gpu_space: u16) -> PointerType<'c> {
        match self.target {
            Target::Gpu => self.context.ptr_type(AddressSpace::from(gpu_space)),
            Target::Cpu => self.pointer_type(),
        }
    }

    fn stored_type(&self, storage: Storage) -> BasicTypeEnum<'c> {
        match storage {
            Storage::I8 => self.context.i8_type().into(),
            Storage::I16 | Storage::U16 => self.context.i16_type().into(),
            _ => self.ty(storage.value_type()),
        }
    }

    fn describe(&self, load_or_store: InstructionValue<'c>, access: Access, one_way: AtomicOrdering) -> Result<()> {
        if access.space == Space::Local {
            return self.annotate(load_or_store, "tbaa", self.alias_tag(&["frames"]));
        }
        if access.order == Order::Plain {
            return self.annotate(load_or_store, "tbaa", self.class_tag(access.alias));
        }
        load_or_store.set_atomic_ordering(ordering(access.order, one_way))?;
        self.describe_atomic(load_or_store, access)
    }

    fn describe_atomic(&self, atomic: InstructionValue<'c>, access: Access) -> Result<()> {
        if access.space != Space::Host {
            self.limit_to_device(atomic);
        }
        self.annotate(atomic, "tbaa", self.class_tag(access.alias))
    }

    fn limit_to_device(&self, atomic: InstructionValue<'c>) {
        if self.target == Target::Gpu {
            llvm_extras::set_device_scope(self.context, atomic);
        }
    }

    fn class_tag(&self, class: AliasClass) -> MetadataValue<'c> {
        match class {
            AliasClass::ANY => self.alias_tag(&["heap"]),
            AliasClass(number) => self.alias_tag(&["heap", &format!("class {number}")]),
        }
    }

    fn thread_variable_tag(&self, index: u8) -> MetadataValue<'c> {
        self.alias_tag(&[&format!("thread variable {index}")])
    }

    /// A tag for type-based alias analysis. Two accesses may alias if one's path begins with the other's. Unlike a
    /// `noalias` parameter, that says nothing about other threads, so reloads after a fence stay.
    fn alias_tag(&self, path: &[&str]) -> MetadataValue<'c> {
        let (context, offset) = (self.context, self.i64(0).into());
        let root = context.metadata_node(&[context.metadata_string("memory").into()]);
        let leaf = path.iter().fold(root, |parent, name| {
            context.metadata_node(&[context.metadata_string(name).into(), parent.into(), offset])
        });
        context.metadata_node(&[leaf.into(), leaf.into(), offset])
    }
}

/// `acquire_release` is what [`Order::AcquireRelease`] means for the instruction at hand.
fn ordering(order: Order, acquire_release: AtomicOrdering) -> AtomicOrdering {
    match order {
        Order::Plain | Order::Relaxed => AtomicOrdering::Monotonic,
        Order::AcquireRelease => acquire_release,
        Order::Volatile => AtomicOrdering::SequentiallyConsistent,
    }
}

/// A field may be better aligned than its type demands, which lets LLVM join it with its neighbour in one access.
fn alignment(storage: Storage, args: &[BasicValueEnum]) -> u32 {
    let offset = args[1].into_int_value().get_zero_extended_constant();
    let starts_a_word = offset.is_some_and(|offset| offset.is_multiple_of(OBJECT_ALIGNMENT.into()));
    if args[0].is_pointer_value() && starts_a_word { OBJECT_ALIGNMENT } else { storage.bytes() }
}

fn instruction_of(access: BasicValueEnum) -> InstructionValue {
    access.as_instruction_value().expect("the builder folds no access to a constant")
}
