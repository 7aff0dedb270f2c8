//! The parts of LLVM's C interface that inkwell does not wrap.

use inkwell::builder::Builder;
use inkwell::context::Context;
use inkwell::llvm_sys::prelude::LLVMMetadataRef;
use inkwell::llvm_sys::{core, debuginfo, support};
use inkwell::types::AsTypeRef;
use inkwell::values::{
    AsValueRef, BasicValueEnum, BasicValueUse, InstructionValue, IntValue, MetadataValue, PointerValue,
};
use inkwell::{AtomicOrdering, AtomicRMWBinOp};
use std::ffi::CStr;

/// Must be called at most once, and before any pass runs.
pub fn set_process_options(options: &[&'static CStr]) {
    let arguments: Vec<_> = [c"sassafras"].iter().chain(options).map(|argument| argument.as_ptr()).collect();
    // SAFETY: the count is the array's, and its strings end in NUL and live for ever.
    unsafe { support::LLVMParseCommandLineOptions(arguments.len() as i32, arguments.as_ptr(), c"".as_ptr()) }
}

/// The instruction that uses another.
pub fn user(of_instruction: BasicValueUse<'_>) -> InstructionValue<'_> {
    // SAFETY: the user is alive, and `new` checks that it is an instruction.
    unsafe { InstructionValue::new(of_instruction.get_user().as_value_ref()) }
}

/// The bits of a float or a double that is a constant, with their sign extended.
pub fn constant_bits(float: BasicValueEnum) -> Option<i64> {
    let constant = float.into_float_value();
    constant.get_constant()?;
    let (ty, context) = (constant.get_type(), constant.get_type().get_context());
    let integer = if ty == context.f32_type() { context.i32_type() } else { context.i64_type() };
    // SAFETY: both types have one width, and the cast of a number folds to an integer.
    unsafe { IntValue::new(core::LLVMConstBitCast(constant.as_value_ref(), integer.as_type_ref())) }
        .get_sign_extended_constant()
}

/// Narrows an atomic instruction from the whole system to one GPU.
pub fn set_device_scope(context: &Context, atomic: InstructionValue) {
    const SCOPE: &str = "device";
    // SAFETY: the context and the instruction are alive, and the scope is set only where there is one.
    unsafe {
        assert!(core::LLVMIsAtomic(atomic.as_value_ref()) != 0);
        let scope = core::LLVMGetSyncScopeID(context.raw(), SCOPE.as_ptr().cast(), SCOPE.len());
        core::LLVMSetAtomicSyncScopeID(atomic.as_value_ref(), scope);
    }
}

/// An `atomicrmw` whose operand may be a float or a pointer too.
pub fn build_atomic_update<'c>(
    builder: &Builder<'c>,
    op: AtomicRMWBinOp,
    address: PointerValue<'c>,
    operand: BasicValueEnum<'c>,
    ordering: AtomicOrdering,
) -> BasicValueEnum<'c> {
    let (address, operand) = (address.as_value_ref(), operand.as_value_ref());
    // SAFETY: all three belong to one live context, and the result has the operand's type, which is a basic one.
    unsafe {
        BasicValueEnum::new(core::LLVMBuildAtomicRMW(
            builder.as_mut_ptr(),
            op.into(),
            address,
            operand,
            ordering.into(),
            0,
        ))
    }
}

/// A node for `!llvm.loop`, which is told from other loops' by having itself as its first operand.
pub fn loop_identity<'c>(context: &'c Context, properties: &[&str]) -> MetadataValue<'c> {
    // SAFETY: every node belongs to the context. The placeholder is freed by its replacement and not used after that.
    unsafe {
        let placeholder = debuginfo::LLVMTemporaryMDNode(context.raw(), std::ptr::null_mut(), 0);
        let mut operands: Vec<LLVMMetadataRef> = vec![placeholder];
        for property in properties {
            let node = context.metadata_node(&[context.metadata_string(property).into()]);
            operands.push(core::LLVMValueAsMetadata(node.as_value_ref()));
        }
        let identity = core::LLVMMDNodeInContext2(context.raw(), operands.as_mut_ptr(), operands.len());
        debuginfo::LLVMMetadataReplaceAllUsesWith(placeholder, identity);
        MetadataValue::new(core::LLVMMetadataAsValue(context.raw(), identity))
    }
}
