//! What the command itself asks of NVIDIA's driver. Compiling needs none of it.

use cudarc::driver::sys::{self, CUdevice_attribute::*, CUfunction_attribute::*, CUresult};
use std::ffi::{CStr, CString};
use std::ptr;

/// Proof that the driver has started.
pub struct Driver(());

pub enum Absence {
    NoLibrary,
    CannotStart(CUresult),
}

pub struct Card {
    pub name: String,
    /// Such as 90 for sm_90.
    pub capability: i32,
    pub memory_bytes: usize,
}

/// What each thread of a kernel takes.
pub struct Resources {
    pub registers: i32,
    pub stack_bytes: i32,
    /// What they were measured for.
    pub target: String,
}

fn check(status: CUresult) -> Result<(), CUresult> {
    if status == CUresult::CUDA_SUCCESS { Ok(()) } else { Err(status) }
}

impl Driver {
    pub fn start() -> Result<Driver, Absence> {
        // SAFETY: this only tries to load the library.
        if !unsafe { sys::is_culib_present() } {
            return Err(Absence::NoLibrary);
        }
        // SAFETY: the library is there, and the flags must be 0.
        check(unsafe { sys::cuInit(0) }).map(Driver).map_err(Absence::CannotStart)
    }

    /// The newest CUDA that it supports, such as 12040 for 12.4.
    pub fn version(&self) -> Result<i32, CUresult> {
        let mut version = 0;
        // SAFETY: the pointer is to a local.
        check(unsafe { sys::cuDriverGetVersion(&mut version) }).map(|()| version)
    }

    pub fn cards(&self) -> Result<Vec<Card>, CUresult> {
        let mut count = 0;
        // SAFETY: the pointer is to a local.
        check(unsafe { sys::cuDeviceGetCount(&mut count) })?;
        (0..count).map(|ordinal| self.card(ordinal)).collect()
    }

    fn card(&self, ordinal: i32) -> Result<Card, CUresult> {
        let (mut device, mut name, mut major, mut minor, mut memory_bytes) = (0, [0u8; 256], 0, 0, 0);
        // SAFETY: the pointers are to locals, and the name's buffer is longer than the driver is told.
        unsafe {
            check(sys::cuDeviceGet(&mut device, ordinal))?;
            check(sys::cuDeviceGetName(name.as_mut_ptr().cast(), 255, device))?;
            check(sys::cuDeviceGetAttribute(&mut major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device))?;
            check(sys::cuDeviceGetAttribute(&mut minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device))?;
            check(sys::cuDeviceTotalMem_v2(&mut memory_bytes, device))?;
        }
        let name = CStr::from_bytes_until_nul(&name).unwrap_or_default().to_string_lossy().into_owned();
        Ok(Card { name, capability: 10 * major + minor, memory_bytes })
    }

    /// Compiles the PTX for the first card. Its context lasts until the command ends.
    pub fn resources(&self, ptx: &str, entry: &str) -> Result<Resources, CUresult> {
        let c_string = |text: &str| CString::new(text).map_err(|_| CUresult::CUDA_ERROR_INVALID_PTX);
        let (ptx, entry) = (c_string(ptx)?, c_string(entry)?);
        let (mut device, mut registers, mut stack_bytes) = (0, 0, 0);
        let (mut context, mut module, mut function) = (ptr::null_mut(), ptr::null_mut(), ptr::null_mut());
        // SAFETY: the pointers are to locals, both texts end with a zero, and each handle is used while it is valid.
        unsafe {
            check(sys::cuDeviceGet(&mut device, 0))?;
            check(sys::cuDevicePrimaryCtxRetain(&mut context, device))?;
            check(sys::cuCtxSetCurrent(context))?;
            check(sys::cuModuleLoadData(&mut module, ptx.as_ptr().cast()))?;
            check(sys::cuModuleGetFunction(&mut function, module, entry.as_ptr()))?;
            check(sys::cuFuncGetAttribute(&mut registers, CU_FUNC_ATTRIBUTE_NUM_REGS, function))?;
            check(sys::cuFuncGetAttribute(&mut stack_bytes, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, function))?;
            check(sys::cuModuleUnload(module))?;
        }
        Ok(Resources { registers, stack_bytes, target: self.card(0)?.name })
    }
}
