//! The CUDA driver: starting it, its errors, and a GPU's context.

use crate::{Error, Result};
use cudarc::driver::sys::{self, CUdevice_attribute, CUresult};
use std::ffi::{CStr, c_char};
use std::ptr;
use std::sync::OnceLock;

/// Calls a function of the driver, and turns its status into a `Result` that names it.
macro_rules! cuda {
    ($function:ident($($argument:expr),* $(,)?)) => {
        $crate::gpu::driver::check(stringify!($function), cudarc::driver::sys::$function($($argument),*))
    };
}
pub(super) use cuda;

/// The errors after which, by the driver's manual, "the process must be terminated and relaunched", and the like.
const FATAL: &[u32] = &[214, 220, 226, 700, 702, 710, 714, 715, 716, 717, 718, 719, 721, 810, 911];

/// CUDA 12.0 in the driver's numbering, which is that of the bindings. The kernels' PTX 7.8 needs 11.8.
const OLDEST_VERSION: i32 = 12_000;
const INSTALL_DRIVER: &str = "install NVIDIA's driver 525 or newer";

const WATCHDOG: &str = "This card drives a display, and its watchdog ended a kernel that ran for more than a few \
    seconds. Cut the work into shorter launches, use a card with no display, or switch the watchdog off \
    (in xorg.conf, Option \"Interactive\" \"0\")";

/// The first fatal error.
static FAULT: OnceLock<String> = OnceLock::new();

pub fn check(function: &str, status: CUresult) -> Result<()> {
    if status == CUresult::CUDA_SUCCESS {
        return Ok(());
    }
    let mut text = format!("{function} gave {}", explain(status));
    if status == CUresult::CUDA_ERROR_LAUNCH_TIMEOUT {
        text = format!("{text}. {WATCHDOG}");
    }
    Err(if status == CUresult::CUDA_ERROR_OUT_OF_MEMORY {
        Error::OutOfMemory(format!("the driver: {text}"))
    } else if FATAL.contains(&(status as u32)) {
        Error::ContextDead(FAULT.get_or_init(|| text).clone())
    } else {
        Error::Driver(text)
    })
}

/// Asks the driver, which may be newer than the enum.
fn explain(status: CUresult) -> String {
    let ask = |function: unsafe fn(CUresult, *mut *const c_char) -> CUresult| {
        let mut text = ptr::null();
        // SAFETY: the driver leaves null or a static string.
        unsafe {
            function(status, &mut text);
            (!text.is_null()).then(|| CStr::from_ptr(text).to_string_lossy())
        }
    };
    match (ask(sys::cuGetErrorName), ask(sys::cuGetErrorString)) {
        (Some(name), Some(meaning)) => format!("{name} ({meaning})"),
        _ => format!("CUDA error {}", status as u32),
    }
}

pub fn check_alive() -> Result<()> {
    FAULT.get().map_or(Ok(()), |fault| Err(Error::ContextDead(fault.clone())))
}

/// Must succeed before any other call: without a driver that has them, those panic.
pub fn start() -> Result<()> {
    static STARTED: OnceLock<std::result::Result<(), String>> = OnceLock::new();
    STARTED.get_or_init(load).clone().map_err(Error::Unavailable)?;
    check_alive()
}

fn load() -> std::result::Result<(), String> {
    // SAFETY: this only tries to load the driver's library.
    if !unsafe { sys::is_culib_present() } {
        return Err("no NVIDIA driver was found (libcuda.so.1 cannot be loaded)".into());
    }
    // SAFETY: the library is there, and the symbol is only looked for.
    if unsafe { sys::culib().get::<*const ()>(b"cuDriverGetVersion\0") }.is_err() {
        return Err(format!("the libcuda.so that was found does not tell its version: {INSTALL_DRIVER}"));
    }
    let mut version = 0;
    // SAFETY: the pointer is to a local, and this call may come before `cuInit`.
    if unsafe { sys::cuDriverGetVersion(&mut version) } == CUresult::CUDA_SUCCESS && version < OLDEST_VERSION {
        let [found, needed] = [version, OLDEST_VERSION].map(|it| format!("{}.{}", it / 1000, it % 1000 / 10));
        return Err(format!(
            "the NVIDIA driver is too old: it is for CUDA {found}, and {needed} is needed, so {INSTALL_DRIVER}"
        ));
    }
    // SAFETY: the flags must be 0.
    match unsafe { sys::cuInit(0) } {
        CUresult::CUDA_SUCCESS => Ok(()),
        CUresult::CUDA_ERROR_STUB_LIBRARY => {
            Err("libcuda.so is the CUDA toolkit's stub: take its folder out of LD_LIBRARY_PATH".into())
        }
        status => Err(format!("the NVIDIA driver cannot start: cuInit gave {}", explain(status))),
    }
}

pub fn count() -> Result<u32> {
    start()?;
    let mut count = 0;
    // SAFETY: the pointer is to a local.
    unsafe { cuda!(cuDeviceGetCount(&mut count))? };
    Ok(count as u32)
}

#[derive(Clone, Copy, PartialEq)]
pub struct Card(sys::CUdevice);

impl Card {
    pub fn find(ordinal: u32) -> Result<Self> {
        let count = count()?;
        if ordinal >= count {
            return Err(Error::Unavailable(format!("there is no GPU {ordinal}: the driver finds {count}")));
        }
        let mut device = 0;
        // SAFETY: the pointer is to a local.
        unsafe { cuda!(cuDeviceGet(&mut device, ordinal as i32))? };
        Ok(Self(device))
    }

    pub fn name(self) -> Result<String> {
        let mut name = [0u8; 256];
        // SAFETY: the buffer is longer than the driver is told.
        unsafe { cuda!(cuDeviceGetName(name.as_mut_ptr().cast(), 255, self.0))? };
        Ok(text_in(&name))
    }

    pub fn memory_bytes(self) -> Result<usize> {
        let mut bytes = 0;
        // SAFETY: the pointer is to a local.
        unsafe { cuda!(cuDeviceTotalMem_v2(&mut bytes, self.0))? };
        Ok(bytes)
    }

    pub fn attribute(self, attribute: CUdevice_attribute) -> Result<u32> {
        let mut value = 0;
        // SAFETY: the pointer is to a local.
        unsafe { cuda!(cuDeviceGetAttribute(&mut value, attribute, self.0))? };
        Ok(value as u32)
    }
}

pub fn text_in(buffer: &[u8]) -> String {
    CStr::from_bytes_until_nul(buffer).unwrap_or_default().to_string_lossy().trim().to_owned()
}

/// A share in a card's primary context, which all CUDA libraries in a process have in common.
pub struct Context {
    pub card: Card,
    pub ahead: super::ahead::Ahead,
    handle: sys::CUcontext,
}

// SAFETY: a context may be current on any number of threads.
unsafe impl Send for Context {}
// SAFETY: as above.
unsafe impl Sync for Context {}

impl Context {
    pub fn retain(card: Card) -> Result<Self> {
        let mut handle = ptr::null_mut();
        // SAFETY: the pointer is to a local.
        unsafe { cuda!(cuDevicePrimaryCtxRetain(&mut handle, card.0))? };
        Ok(Self { card, ahead: Default::default(), handle })
    }

    /// Runs calls of the driver with this context current, and leaves the thread as it was for other libraries.
    pub fn run<T>(&self, calls: impl FnOnce() -> Result<T>) -> Result<T> {
        check_alive()?;
        // SAFETY: the context is retained.
        unsafe { cuda!(cuCtxPushCurrent_v2(self.handle))? };
        let outcome = calls();
        let mut popped = ptr::null_mut();
        // SAFETY: the pointer is to a local.
        let restored = unsafe { cuda!(cuCtxPopCurrent_v2(&mut popped)) };
        outcome.and_then(|value| restored.map(|()| value))
    }

    /// Like `run`, for giving something back. That fails only in a dead context, which every other call reports.
    pub fn clean_up(&self, calls: impl FnOnce() -> Result<()>) {
        self.run(calls).ok();
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: it was retained once, and all that was made in it holds a reference to `self`.
        unsafe { sys::cuDevicePrimaryCtxRelease_v2(self.card.0) };
    }
}
