//! Has the driver compile PTX for the card.
//!
//! Compiling a module as a whole gives the best code, but takes far more than linear time in its number of functions.
//! So one with many is compiled function by function, and linked.

use super::driver::{cuda, text_in};
use crate::{Error, Result};
use cudarc::driver::sys::CUjit_option::{self, *};
use cudarc::driver::sys::CUjitInputType::CU_JIT_INPUT_PTX;
use cudarc::driver::sys::{CUlinkState, CUmodule};
use std::ffi::{CStr, c_void};
use std::ptr;

const LOG_BYTES: usize = 8192;
/// Declarations count too.
const MOST_FUNCTIONS_AS_A_WHOLE: usize = 32;
/// A linked kernel takes as many registers as its greediest function, however seldom that runs.
const LINKED_REGISTERS: u32 = 128;

/// The context is current.
pub fn compile(ptx: &CStr, max_registers: Option<u32>) -> Result<CUmodule> {
    let mut log = vec![0u8; LOG_BYTES + 1];
    let mut options = [CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, CU_JIT_MAX_REGISTERS];
    // A number stands in place of a pointer.
    let number = ptr::without_provenance_mut;
    let registers = max_registers.unwrap_or(LINKED_REGISTERS) as usize;
    let mut values: [*mut c_void; 3] = [log.as_mut_ptr().cast(), number(LOG_BYTES), number(registers)];
    let functions = ptx.to_bytes().split(|&byte| byte == b'\n').filter(|line| line.starts_with(b".func")).count();
    // SAFETY: each option has its value, and the log is as long as the driver is told.
    let outcome = unsafe {
        match functions <= MOST_FUNCTIONS_AS_A_WHOLE {
            true => load(ptx.as_ptr().cast(), &mut options[..2 + usize::from(max_registers.is_some())], &mut values),
            false => link(ptx, &mut options, &mut values),
        }
    };
    match outcome {
        Err(Error::Driver(cause)) => Err(Error::BadCode(format!("{cause}\n{}", text_in(&log)).trim_end().to_owned())),
        outcome => outcome,
    }
}

/// # Safety
/// The image is PTX that ends with a zero, or a linker's output; each option has a fitting value.
unsafe fn load(image: *const c_void, options: &mut [CUjit_option], values: &mut [*mut c_void]) -> Result<CUmodule> {
    let (mut module, count) = (ptr::null_mut(), options.len() as u32);
    // SAFETY: the caller's promise.
    unsafe { cuda!(cuModuleLoadDataEx(&mut module, image, count, options.as_mut_ptr(), values.as_mut_ptr()))? };
    Ok(module)
}

/// # Safety
/// Each option has a fitting value.
unsafe fn link(ptx: &CStr, options: &mut [CUjit_option], values: &mut [*mut c_void]) -> Result<CUmodule> {
    let mut linker = Linker(ptr::null_mut());
    let (text, bytes) = (ptx.as_ptr().cast_mut().cast(), ptx.to_bytes_with_nul().len());
    let (mut image, mut image_bytes) = (ptr::null_mut(), 0);
    // SAFETY: the options outlive the linker, which only reads the text, and owns the image until it is dropped.
    unsafe {
        cuda!(cuLinkCreate_v2(options.len() as u32, options.as_mut_ptr(), values.as_mut_ptr(), &mut linker.0))?;
        let name = c"kernel".as_ptr();
        cuda!(cuLinkAddData_v2(linker.0, CU_JIT_INPUT_PTX, text, bytes, name, 0, ptr::null_mut(), ptr::null_mut()))?;
        cuda!(cuLinkComplete(linker.0, &mut image, &mut image_bytes))?;
        load(image, &mut [], &mut [])
    }
}

struct Linker(CUlinkState);

impl Drop for Linker {
    fn drop(&mut self) {
        if !self.0.is_null() {
            // SAFETY: the state was created, and nothing uses it or its image any more.
            let _ = unsafe { cuda!(cuLinkDestroy(self.0)) };
        }
    }
}
