//! The few functions of the JVM Tool Interface that we use. A running JVM gives them to a library with no flag.
//!
//! Numbers and signatures are those of `jvmti.h`, in which a function keeps its position from release to release.

pub mod class_files;
pub mod classes;
pub mod threads;

use crate::{Error, Result};
use jni::Env;
use std::ffi::c_void;
use std::ptr::null_mut;

const VERSION_11: i32 = 0x300B_0000;

/// A `jvmtiError`.
type Status = u32;
const NONE: Status = 0;
const NOT_AVAILABLE: Status = 98;

/// Calls the function at a position of the table, which counts from 1, and gives its [`Status`].
macro_rules! function {
    ($tool:expr, $position:literal($($argument:expr => $type:ty),* $(,)?)) => {{
        type Function = unsafe extern "system" fn($crate::jvmti::Tool $(, $type)*) -> $crate::jvmti::Status;
        let tool: $crate::jvmti::Tool = $tool;
        (*tool.0).cast::<Function>().add($position - 1).read()(tool $(, $argument)*)
    }};
}
use function;

/// Calls a function with its arguments and then a place for each result, which it declares. Returns if that fails.
macro_rules! ask {
    ($tool:expr, $position:literal $name:ident($($argument:expr => $type:ty),*)
        $(-> $($result:ident: $kind:ty),*)?) => {
        $($(let mut $result = <$kind>::default();)*)?
        let status = $crate::jvmti::function!(
            $tool, $position($($argument => $type,)* $($(&mut $result => *mut $kind),*)?)
        );
        $crate::jvmti::check(status, stringify!($name))?;
    };
}
use ask;

fn check(status: Status, function: &str) -> Result<()> {
    if status == NONE { Ok(()) } else { Err(Error::Unavailable(format!("JVMTI's {function} gave error {status}"))) }
}

/// A `jvmtiCapabilities`, whose first member is the lowest bit.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
struct Capabilities(u128);

/// A `jvmtiEvent`.
#[derive(Clone, Copy)]
enum Event {
    ThreadStart = 52,
    ClassFileLoadHook = 54,
}

/// A `jvmtiEnv*`. Each has its own capabilities and callbacks. This library is never unloaded, so they stay valid.
#[derive(Clone, Copy)]
#[repr(transparent)]
struct Tool(*const *const c_void);

// SAFETY: a JVMTI environment, unlike one of JNI, works on every thread.
unsafe impl Send for Tool {}
// SAFETY: as above.
unsafe impl Sync for Tool {}

impl Tool {
    fn new(env: &Env) -> Result<Tool> {
        let (vm, mut tool) = (env.get_java_vm()?.get_raw(), null_mut());
        // SAFETY: the JVM is running, and writes one pointer.
        match unsafe { ((**vm).v1_2.GetEnv)(vm, &mut tool, VERSION_11) } {
            jni::sys::JNI_OK => Ok(Tool(tool.cast())),
            _ => Err(Error::Unavailable("this JVM has no JVMTI, so only the jvm device works here".into())),
        }
    }

    /// False if the JVM lacks one of them, or another tool holds it alone.
    fn add_capabilities(self, wanted: Capabilities) -> Result<bool> {
        // SAFETY: it reads one `jvmtiCapabilities`.
        match unsafe { function!(self, 142(&wanted => *const Capabilities)) } {
            NOT_AVAILABLE => Ok(false),
            status => check(status, "AddCapabilities").map(|()| true),
        }
    }

    /// Enables an event on all threads, and makes this the tool's only callback.
    ///
    /// # Safety
    /// The callback has the event's signature.
    unsafe fn listen(self, event: Event, callback: *const c_void) -> Result<()> {
        const FIRST_EVENT: usize = 50;
        const ENABLE: u32 = 1;
        let mut callbacks = vec![std::ptr::null(); event as usize - FIRST_EVENT];
        callbacks.push(callback);
        let bytes = size_of_val(callbacks.as_slice()) as i32;
        // SAFETY: `jvmtiEventCallbacks` has a pointer for each event in order, and the JVM copies the bytes given.
        unsafe {
            ask!(self, 122 SetEventCallbacks(callbacks.as_ptr() => *const *const c_void, bytes => i32));
        }
        type SetMode = unsafe extern "C" fn(Tool, u32, u32, jni::sys::jobject, ...) -> Status;
        // SAFETY: the second function is this variadic one, and a null thread means all.
        let status = unsafe { (*self.0).cast::<SetMode>().add(1).read()(self, ENABLE, event as u32, null_mut()) };
        check(status, "SetEventNotificationMode")
    }

    /// Copies and frees an array that a function has allocated.
    ///
    /// # Safety
    /// This tool allocated it, with that many items.
    unsafe fn take<T: Copy>(self, items: *mut T, count: i32) -> Vec<T> {
        if items.is_null() {
            return Vec::new();
        }
        // SAFETY: as the caller promises.
        unsafe {
            let copy = std::slice::from_raw_parts(items, count as usize).to_vec();
            // `Deallocate` has no errors of its own.
            function!(self, 47(items.cast() => *mut u8));
            copy
        }
    }
}
