//! Gets a whole class file out of the JVM, which gives one only to a tool that retransforms the class.
//!
//! The hook takes a copy and hands back a byte that is no class, so the JVM gives up: nothing is redefined, and no
//! compiled code is thrown away. Other agents' transformers do run first, and may not do as they did before, so the
//! caller must compare the result with the running bytecode.

use super::{Capabilities, Event, NONE, Tool, function};
use crate::Result;
use crate::java::call;
use jni::Env;
use jni::objects::JClass;
use jni::sys::{JNIEnv, jclass, jobject};
use std::cell::Cell;
use std::ffi::c_char;
use std::ptr::null_mut;

const CAN_RETRANSFORM_CLASSES: Capabilities = Capabilities(1 << 37);

thread_local! {
    /// The tool that this thread is retransforming with, and the class.
    static WANTED: Cell<Option<(Tool, jclass)>> = const { Cell::new(None) };
    static COPY: Cell<Option<Vec<u8>>> = const { Cell::new(None) };
}

/// None if the JVM does not let the class be retransformed.
pub fn reconstitute(env: &Env, class: &JClass) -> Result<Option<Vec<u8>>> {
    // Hooks run in the order in which their tools were made, and no other must see what this one hands back.
    let tool = Tool::new(env)?;
    let copy = retransform(tool, class.as_raw());
    // SAFETY: `DisposeEnvironment`, which also ends its events. The tool is not used again.
    unsafe { function!(tool, 127()) };
    copy
}

fn retransform(tool: Tool, class: jclass) -> Result<Option<Vec<u8>>> {
    if !tool.add_capabilities(CAN_RETRANSFORM_CLASSES)? {
        return Ok(None);
    }
    // SAFETY: that is the signature of `jvmtiEventClassFileLoadHook`.
    unsafe { tool.listen(Event::ClassFileLoadHook, on_class_file as _) }?;
    let outer = WANTED.replace(Some((tool, class)));
    // SAFETY: `RetransformClasses`, with one live class. It is meant to fail.
    unsafe { function!(tool, 152(1 => i32, &class => *const jclass)) };
    WANTED.set(outer);
    Ok(COPY.take())
}

extern "system" fn on_class_file(
    tool: Tool,
    env: *mut JNIEnv,
    redefined: jclass,
    _loader: jobject,
    _name: *const c_char,
    _domain: jobject,
    length: i32,
    bytes: *const u8,
    new_length: *mut i32,
    new_bytes: *mut *mut u8,
) {
    let Some((_, wanted)) = WANTED.get().filter(|(own, _)| own.0 == tool.0) else { return };
    // SAFETY: the JVM gives `length` bytes and two places to write to, and frees what `Allocate` has made.
    unsafe {
        let mut byte = null_mut();
        if call!(env, v1_1.IsSameObject(redefined, wanted))
            && function!(tool, 46(1 => i64, &mut byte => *mut *mut u8)) == NONE
        {
            COPY.set(Some(std::slice::from_raw_parts(bytes, length as usize).to_vec()));
            (*byte, *new_length, *new_bytes) = (0, 1, byte);
        }
    }
}
