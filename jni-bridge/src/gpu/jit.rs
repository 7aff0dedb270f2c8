//! Has the driver compile PTX for the card.
//!
//! Compiling a module as a whole gives the best code, but one module at a time, on one core, and in far more than
//! linear time. So one that is marked [`SEPARATE_FUNCTIONS`] goes through the driver's linker, which has none of these limits.

use super::driver::{Context, cuda, text_in};
use crate::{Error, Result};
use cudarc::driver::sys::CUjit_option::{self, *};
use cudarc::driver::sys::CUjitInputType::CU_JIT_INPUT_PTX;
use cudarc::driver::sys::{CUlinkState, CUmodule};
use kernel_image::SEPARATE_FUNCTIONS;
use std::ffi::{CString, c_void};
use std::{ptr, slice};

const LOG_BYTES: usize = 8192;
/// A linked kernel takes as many registers as its greediest function, however seldom that runs.
const LINKED_REGISTERS: u32 = 128;

/// An option that is newer than the bindings, and the first driver that knows it.
const CU_JIT_SPLIT_COMPILE: u32 = 34;
const SPLIT_COMPILE_SINCE: i32 = 13_000;
const ALL_CORES: usize = 0;

pub fn is_linked(ptx: &str) -> bool {
    ptx.starts_with(SEPARATE_FUNCTIONS)
}

/// The context is current.
pub fn load(context: &Context, ptx: &str, max_registers: Option<u32>) -> Result<CUmodule> {
    let mut module = ptr::null_mut();
    let ahead = max_registers.is_none().then(|| context.ahead.take(ptx)).flatten();
    if ahead.is_some() || is_linked(ptx) {
        let code = ahead.map_or_else(|| link(ptx, max_registers), Ok)?;
        // SAFETY: the code is the linker's output.
        unsafe { cuda!(cuModuleLoadData(&mut module, code.as_ptr().cast()))? };
    } else {
        let text = c_string(ptx)?;
        let options = max_registers.map(|registers| (CU_JIT_MAX_REGISTERS as u32, registers as usize));
        with_options(options.as_slice(), |count, names, values| {
            // SAFETY: the text ends with a zero, and the options are valid.
            unsafe { cuda!(cuModuleLoadDataEx(&mut module, text.as_ptr().cast(), count, names, values)) }
        })?;
    }
    Ok(module)
}

/// Compiles function by function, to machine code. Unlike loading, that waits for no kernel. The context is current.
pub fn link(ptx: &str, max_registers: Option<u32>) -> Result<Vec<u8>> {
    let registers = max_registers.into_iter().chain(is_linked(ptx).then_some(LINKED_REGISTERS)).min();
    let mut options = Vec::from_iter(registers.map(|registers| (CU_JIT_MAX_REGISTERS as u32, registers as usize)));
    let mut version = 0;
    // SAFETY: the pointer is to a local.
    unsafe { cuda!(cuDriverGetVersion(&mut version))? };
    options.extend((version >= SPLIT_COMPILE_SINCE).then_some((CU_JIT_SPLIT_COMPILE, ALL_CORES)));
    let text = c_string(ptx)?;
    let (text, bytes, name) = (text.as_ptr().cast_mut().cast(), text.as_bytes_with_nul().len(), c"kernel".as_ptr());
    with_options(&options, |count, names, values| {
        let mut linker = Linker(ptr::null_mut());
        let (mut code, mut code_bytes, no_names, no_values) = (ptr::null_mut(), 0, ptr::null_mut(), ptr::null_mut());
        // SAFETY: the options outlive the linker, which only reads the text, and owns the code until it is dropped.
        unsafe {
            cuda!(cuLinkCreate_v2(count, names, values, &mut linker.0))?;
            cuda!(cuLinkAddData_v2(linker.0, CU_JIT_INPUT_PTX, text, bytes, name, 0, no_names, no_values))?;
            cuda!(cuLinkComplete(linker.0, &mut code, &mut code_bytes))?;
            Ok(slice::from_raw_parts(code.cast::<u8>(), code_bytes).to_vec())
        }
    })
}

pub fn c_string(text: &str) -> Result<CString> {
    CString::new(text).map_err(|error| Error::BadCode(error.to_string()))
}

/// Gives a call the number of options, their names and their values, and adds the compiler's log to its error.
fn with_options<T>(
    numbers: &[(u32, usize)],
    call: impl FnOnce(u32, *mut CUjit_option, *mut *mut c_void) -> Result<T>,
) -> Result<T> {
    let mut log = vec![0u8; LOG_BYTES + 1];
    let (mut names, mut values) = (vec![CU_JIT_ERROR_LOG_BUFFER as u32], vec![log.as_mut_ptr().cast()]);
    for &(name, number) in numbers.iter().chain(&[(CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES as u32, LOG_BYTES)]) {
        names.push(name);
        // A number stands in place of a pointer.
        values.push(ptr::without_provenance_mut(number));
    }
    call(names.len() as u32, names.as_mut_ptr().cast(), values.as_mut_ptr()).map_err(|error| match error {
        Error::Driver(cause) => Error::BadCode(format!("{cause}\n{}", text_in(&log)).trim_end().to_owned()),
        other => other,
    })
}

struct Linker(CUlinkState);

impl Drop for Linker {
    fn drop(&mut self) {
        if !self.0.is_null() {
            // SAFETY: the state was created, and nothing uses it or its code any more.
            unsafe { cuda!(cuLinkDestroy(self.0)) }.ok();
        }
    }
}
