//! Has the driver compile PTX for the card.
//!
//! A module is always compiled as a whole. The driver's linker (`cuLinkAddData`) is faster on large ones, but with
//! driver 580 a kernel linked so read wild addresses once its warps diverged, and the same PTX ran right as a whole.

use super::driver::{cuda, text_in};
use crate::{Error, Result};
use cudarc::driver::sys::CUjit_option::*;
use cudarc::driver::sys::CUmodule;
use std::ffi::{CStr, c_void};
use std::ptr;

const LOG_BYTES: usize = 8192;

/// The context is current.
pub fn compile(ptx: &CStr, max_registers: Option<u32>) -> Result<CUmodule> {
    let mut log = vec![0u8; LOG_BYTES + 1];
    let mut options = [CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, CU_JIT_MAX_REGISTERS];
    let (count, registers) = max_registers.map_or((2, 0), |registers| (3, registers as usize));
    // A number stands in place of a pointer.
    let mut values: [*mut c_void; 3] =
        [log.as_mut_ptr().cast(), ptr::without_provenance_mut(LOG_BYTES), ptr::without_provenance_mut(registers)];
    let mut module = ptr::null_mut();
    // SAFETY: the text ends with a zero, each option has its value, and the log is as long as the driver is told.
    match unsafe {
        cuda!(cuModuleLoadDataEx(&mut module, ptx.as_ptr().cast(), count, options.as_mut_ptr(), values.as_mut_ptr()))
    } {
        Err(Error::Driver(cause)) => Err(Error::BadCode(format!("{cause}\n{}", text_in(&log)).trim_end().to_owned())),
        outcome => outcome.map(|()| module),
    }
}
