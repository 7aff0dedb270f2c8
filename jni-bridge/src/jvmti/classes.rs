//! Reads a class as the JVM is running it, whatever is on disk.

use super::{Capabilities, Status, Tool, check, function};
use crate::{Error, Result, lock};
use class_file::{LoadedClass, LoadedMember};
use jni::Env;
use jni::objects::JClass;
use jni::strings::JNIStr;
use jni::sys::jclass;
use std::ffi::{c_char, c_void};
use std::ptr::null_mut;
use std::sync::Mutex;

const CAN_GET_BYTECODES: u128 = 1 << 3;
const CAN_GET_CONSTANT_POOL: u128 = 1 << 35;
const CLASS_NOT_PREPARED: Status = 22;
const NATIVE: u16 = 0x100;
const INTERFACE: u16 = 0x200;

/// A `jmethodID` or a `jfieldID`.
type Id = *mut c_void;

fn reader(env: &Env) -> Result<Tool> {
    static TOOL: Mutex<Option<Tool>> = Mutex::new(None);
    let mut shared = lock(&TOOL);
    if let Some(tool) = *shared {
        return Ok(tool);
    }
    let tool = Tool::new(env)?;
    if !tool.add_capabilities(Capabilities(CAN_GET_BYTECODES | CAN_GET_CONSTANT_POOL))? {
        return Err(Error::Unavailable("this JVM does not show its bytecode, so only the jvm device works".into()));
    }
    Ok(*shared.insert(tool))
}

/// With the bytecode of the methods named, each by its name and descriptor. None until the class is linked.
pub fn read(env: &mut Env, class: &JClass, with_code: &[String]) -> Result<Option<LoadedClass>> {
    let (tool, raw) = (reader(env)?, class.as_raw());
    // SAFETY: each call has the signature of its position, and gets a live class and members of that class.
    unsafe {
        let (mut count, mut ids) = (0, null_mut());
        match function!(tool, 52(raw => jclass, &mut count => *mut i32, &mut ids => *mut *mut Id)) {
            CLASS_NOT_PREPARED => return Ok(None),
            status => check(status, "GetClassMethods")?,
        }
        let methods = tool.take(ids, count).into_iter().map(|id| method(tool, id, with_code)).collect::<Result<_>>()?;

        check(function!(tool, 53(raw => jclass, &mut count => *mut i32, &mut ids => *mut *mut Id)), "GetClassFields")?;
        let fields = tool.take(ids, count).into_iter().map(|id| field(tool, raw, id)).collect::<Result<_>>()?;

        let mut all = null_mut();
        let status = function!(tool, 54(raw => jclass, &mut count => *mut i32, &mut all => *mut *mut jclass));
        check(status, "GetImplementedInterfaces")?;
        let interfaces = tool.take(all, count).into_iter().map(|each| name(tool, each)).collect::<Result<_>>()?;

        let mut modifiers = 0;
        check(function!(tool, 51(raw => jclass, &mut modifiers => *mut i32)), "GetClassModifiers")?;
        let modifiers = modifiers as u16;
        let superclass = match env.get_superclass(class)? {
            Some(superclass) => Some(name(tool, superclass.as_raw())?),
            None => (modifiers & INTERFACE != 0).then(|| "java/lang/Object".to_owned()),
        };
        let pool = if with_code.is_empty() { None } else { Some(read_pool(env, class)?) };
        Ok(Some(LoadedClass { modifiers, name: name(tool, raw)?, superclass, interfaces, fields, methods, pool }))
    }
}

/// # Safety
/// The class is live, and is no array or primitive type.
unsafe fn name(tool: Tool, class: jclass) -> Result<String> {
    let mut text = null_mut();
    // SAFETY: it allocates the text, and may be asked for no generic signature.
    let signature = unsafe {
        let status = function!(tool, 48(class => jclass, &mut text => *mut *mut c_char, null_mut() => *mut c_void));
        check(status, "GetClassSignature")?;
        take_text(tool, text)
    };
    Ok(signature[1..signature.len() - 1].to_owned())
}

/// # Safety
/// The method's class is live.
unsafe fn method(tool: Tool, id: Id, with_code: &[String]) -> Result<LoadedMember> {
    let (mut name, mut descriptor, mut modifiers) = (null_mut(), null_mut(), 0);
    // SAFETY: each call has the signature of its position, and allocates what is taken after it.
    unsafe {
        let status = function!(tool, 64(
            id => Id, &mut name => *mut *mut c_char, &mut descriptor => *mut *mut c_char, null_mut() => *mut c_void,
        ));
        check(status, "GetMethodName")?;
        let (name, descriptor) = (take_text(tool, name), take_text(tool, descriptor));
        check(function!(tool, 66(id => Id, &mut modifiers => *mut i32)), "GetMethodModifiers")?;
        let (modifiers, mut count, mut bytes) = (modifiers as u16, 0, null_mut());
        if modifiers & NATIVE == 0 && with_code.iter().any(|each| each.strip_prefix(&name) == Some(&descriptor)) {
            check(function!(tool, 75(id => Id, &mut count => *mut i32, &mut bytes => *mut *mut u8)), "GetBytecodes")?;
        }
        Ok(LoadedMember { modifiers, name, descriptor, bytecode: tool.take(bytes, count) })
    }
}

/// # Safety
/// The class is live, and declares the field.
unsafe fn field(tool: Tool, class: jclass, id: Id) -> Result<LoadedMember> {
    let (mut name, mut descriptor, mut modifiers) = (null_mut(), null_mut(), 0);
    // SAFETY: each call has the signature of its position, and allocates what is taken after it.
    unsafe {
        let status = function!(tool, 60(
            class => jclass, id => Id, &mut name => *mut *mut c_char, &mut descriptor => *mut *mut c_char,
            null_mut() => *mut c_void,
        ));
        check(status, "GetFieldName")?;
        let (name, descriptor) = (take_text(tool, name), take_text(tool, descriptor));
        check(function!(tool, 62(class => jclass, id => Id, &mut modifiers => *mut i32)), "GetFieldModifiers")?;
        Ok(LoadedMember { modifiers: modifiers as u16, name, descriptor, bytecode: Vec::new() })
    }
}

/// `constant_pool_count` and `constant_pool`, as in a class file.
pub fn read_pool(env: &Env, class: &JClass) -> Result<(u16, Vec<u8>)> {
    let (tool, class) = (reader(env)?, class.as_raw());
    let (mut count, mut length, mut bytes) = (0, 0, null_mut());
    // SAFETY: the class is live. It writes two counts, and allocates the bytes.
    unsafe {
        let status = function!(tool, 146(
            class => jclass, &mut count => *mut i32, &mut length => *mut i32, &mut bytes => *mut *mut u8,
        ));
        check(status, "GetConstantPool")?;
        Ok((count as u16, tool.take(bytes, length)))
    }
}

/// # Safety
/// The tool allocated it, in modified UTF-8 with a zero at its end.
unsafe fn take_text(tool: Tool, text: *mut c_char) -> String {
    // SAFETY: as the caller promises.
    unsafe {
        let copy = JNIStr::from_ptr(text).to_str().into_owned();
        tool.deallocate(text.cast());
        copy
    }
}
