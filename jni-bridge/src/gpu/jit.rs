//! Has the driver compile PTX for the card.
//!
//! Compiling a module as a whole gives the best code, but takes far more than linear time in its number of functions.
//! So one with many is compiled function by function, and linked.

use super::driver::{Context, cuda, text_in};
use crate::{Error, Result};
use cudarc::driver::sys::CUjit_option::{self, *};
use cudarc::driver::sys::CUjitInputType::CU_JIT_INPUT_PTX;
use cudarc::driver::sys::{CUlinkState, CUmodule};
use std::ffi::{CStr, c_void};
use std::{ptr, slice};

const LOG_BYTES: usize = 8192;
/// Declarations count too.
const MOST_FUNCTIONS_AS_A_WHOLE: usize = 32;
/// A linked kernel takes as many registers as its greediest function, however seldom that runs.
const LINKED_REGISTERS: u32 = 128;

pub fn is_large(ptx: &CStr) -> bool {
    let lines = ptx.to_bytes().split(|&byte| byte == b'\n');
    lines.filter(|line| line.starts_with(b".func")).count() > MOST_FUNCTIONS_AS_A_WHOLE
}

/// The context is current.
pub fn compile(context: &Context, ptx: &CStr, max_registers: Option<u32>) -> Result<CUmodule> {
    let mut module = ptr::null_mut();
    if is_large(ptx) {
        let ahead = max_registers.is_none().then(|| context.ahead.machine_code(ptx)).flatten();
        let code = ahead.map_or_else(|| link(ptx, max_registers), Ok)?;
        // SAFETY: the code is the linker's output.
        unsafe { cuda!(cuModuleLoadData(&mut module, code.as_ptr().cast()))? };
    } else {
        with_options(max_registers, |count, options, values| {
            // SAFETY: the text ends with a zero, and the options are valid.
            unsafe { cuda!(cuModuleLoadDataEx(&mut module, ptx.as_ptr().cast(), count, options, values)) }
        })?;
    }
    Ok(module)
}

/// Compiles function by function, to machine code. The context is current.
pub fn link(ptx: &CStr, max_registers: Option<u32>) -> Result<Vec<u8>> {
    with_options(max_registers.or(Some(LINKED_REGISTERS)), |count, options, values| {
        let mut linker = Linker(ptr::null_mut());
        let (text, bytes, name) = (ptx.as_ptr().cast_mut().cast(), ptx.to_bytes_with_nul().len(), c"kernel".as_ptr());
        let (mut code, mut code_bytes) = (ptr::null_mut(), 0);
        // SAFETY: the options outlive the linker, which only reads the text, and owns the code until it is dropped.
        unsafe {
            cuda!(cuLinkCreate_v2(count, options, values, &mut linker.0))?;
            cuda!(cuLinkAddData_v2(
                linker.0,
                CU_JIT_INPUT_PTX,
                text,
                bytes,
                name,
                0,
                ptr::null_mut(),
                ptr::null_mut()
            ))?;
            cuda!(cuLinkComplete(linker.0, &mut code, &mut code_bytes))?;
            Ok(slice::from_raw_parts(code.cast::<u8>(), code_bytes).to_vec())
        }
    })
}

/// Gives a call the number of options, the options and their values, and adds the compiler's log to its error.
fn with_options<T>(
    max_registers: Option<u32>,
    call: impl FnOnce(u32, *mut CUjit_option, *mut *mut c_void) -> Result<T>,
) -> Result<T> {
    let mut log = vec![0u8; LOG_BYTES + 1];
    let mut options = [CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, CU_JIT_MAX_REGISTERS];
    let (count, registers) = max_registers.map_or((2, 0), |registers| (3, registers as usize));
    // A number stands in place of a pointer.
    let mut values: [*mut c_void; 3] =
        [log.as_mut_ptr().cast(), ptr::without_provenance_mut(LOG_BYTES), ptr::without_provenance_mut(registers)];
    match call(count, options.as_mut_ptr(), values.as_mut_ptr()) {
        Err(Error::Driver(cause)) => Err(Error::BadCode(format!("{cause}\n{}", text_in(&log)).trim_end().to_owned())),
        outcome => outcome,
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
