//! Java's source lines as PTX `.loc` directives, for profilers and `compute-sanitizer`.
//!
//! Of LLVM's kinds of debug information only `DebugDirectivesOnly` leaves the driver free to optimise. Neither inkwell
//! nor llvm-sys can name that kind, so this module uses the C interface.

use crate::names;
use inkwell::builder::Builder;
use inkwell::context::Context;
use inkwell::llvm_sys::core::LLVMSetCurrentDebugLocation2;
use inkwell::llvm_sys::debuginfo::*;
use inkwell::llvm_sys::prelude::{LLVMBool, LLVMDIBuilderRef, LLVMMetadataRef};
use inkwell::module::{FlagBehavior, Module};
use inkwell::values::{AsValueRef, FunctionValue};
use ssa::{Frame, Name, Position, TypeName};
use std::collections::HashMap;
use std::ffi::{c_char, c_uint};
use std::ptr::null_mut;

const DEBUG_DIRECTIVES_ONLY: c_uint = 3;

unsafe extern "C" {
    /// As in llvm-sys, but with the kind as a number.
    #[link_name = "LLVMDIBuilderCreateCompileUnit"]
    fn create_compile_unit(
        builder: LLVMDIBuilderRef,
        language: LLVMDWARFSourceLanguage,
        file: LLVMMetadataRef,
        producer: *const c_char,
        producer_length: usize,
        is_optimized: LLVMBool,
        flags: *const c_char,
        flags_length: usize,
        runtime_version: c_uint,
        split_name: *const c_char,
        split_name_length: usize,
        kind: c_uint,
        dwo_id: c_uint,
        split_debug_inlining: LLVMBool,
        for_profiling: LLVMBool,
        sysroot: *const c_char,
        sysroot_length: usize,
        sdk: *const c_char,
        sdk_length: usize,
    ) -> LLVMMetadataRef;
}

const EMPTY: *const c_char = c"".as_ptr();

/// Must be dropped before its module is.
pub struct Lines<'c> {
    context: &'c Context,
    builder: LLVMDIBuilderRef,
    /// The file of code that has no source.
    generated: LLVMMetadataRef,
    function: LLVMMetadataRef,
    /// The current function's scope for each class and file that it has code from.
    scopes: HashMap<(TypeName, Name), LLVMMetadataRef>,
}

impl<'c> Lines<'c> {
    pub fn new(context: &'c Context, module: &Module<'c>) -> Lines<'c> {
        let version = context.i32_type().const_int(inkwell::debug_info::debug_metadata_version().into(), false);
        module.add_basic_value_flag("Debug Info Version", FlagBehavior::Warning, version);
        let (language, kind) = (LLVMDWARFSourceLanguage::LLVMDWARFSourceLanguageJava, DEBUG_DIRECTIVES_ONLY);
        // SAFETY: the module is alive, and every string is given with its length.
        unsafe {
            let builder = LLVMCreateDIBuilder(module.as_mut_ptr());
            let file = create_file(builder, "generated");
            create_compile_unit(
                builder, language, file, EMPTY, 0, 1, EMPTY, 0, 0, EMPTY, 0, kind, 0, 0, 0, EMPTY, 0, EMPTY, 0,
            );
            Lines { context, builder, generated: file, function: null_mut(), scopes: HashMap::new() }
        }
    }

    pub fn enter(&mut self, function: FunctionValue<'c>) {
        let (builder, file) = (self.builder, self.generated);
        let (name, length) = (function.get_name().as_ptr(), function.get_name().count_bytes());
        self.scopes.clear();
        // SAFETY: the builder, its file and the function are alive, and every string is given with its length.
        unsafe {
            let ty = LLVMDIBuilderCreateSubroutineType(builder, file, null_mut(), 0, LLVMDIFlagZero);
            self.function =
                LLVMDIBuilderCreateFunction(builder, file, name, length, name, length, file, 0, ty, 1, 1, 0, 0, 1);
            LLVMSetSubprogram(function.as_value_ref(), self.function);
        }
    }

    /// Gives the position to what `code` builds next, in the function last entered.
    pub fn locate(&mut self, code: &Builder<'c>, position: &Position) {
        assert!(!self.function.is_null());
        let known = position.frames().find_map(|frame| Some((frame.line?, self.scope(frame)?)));
        let (line, scope) = known.unwrap_or((0, self.function));
        // SAFETY: the scope is a live node of this context, as `code` is a live builder of it.
        unsafe {
            let location = LLVMDIBuilderCreateDebugLocation(self.context.raw(), line, 0, scope, null_mut());
            LLVMSetCurrentDebugLocation2(code.as_mut_ptr(), location);
        }
    }

    fn scope(&mut self, frame: &Frame) -> Option<LLVMMetadataRef> {
        let key = (frame.method.owner, frame.file?);
        if let Some(&scope) = self.scopes.get(&key) {
            return Some(scope);
        }
        let path = names::source_path(frame)?;
        // SAFETY: the builder is alive, and `locate` has checked that there is a function.
        let scope = unsafe {
            LLVMDIBuilderCreateLexicalBlockFile(self.builder, self.function, create_file(self.builder, &path), 0)
        };
        self.scopes.insert(key, scope);
        Some(scope)
    }
}

impl Drop for Lines<'_> {
    fn drop(&mut self) {
        // SAFETY: the builder is this value's own, and its module is still alive.
        unsafe {
            LLVMDIBuilderFinalize(self.builder);
            LLVMDisposeDIBuilder(self.builder);
        }
    }
}

/// # Safety
/// The builder must be alive.
unsafe fn create_file(builder: LLVMDIBuilderRef, path: &str) -> LLVMMetadataRef {
    // SAFETY: the caller vouches for the builder, and both strings are given with their lengths.
    unsafe { LLVMDIBuilderCreateFile(builder, path.as_ptr().cast(), path.len(), EMPTY, 0) }
}
