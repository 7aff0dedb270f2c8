//! Reads a class as the JVM is running it, whatever is on disk.

use super::{Capabilities, Tool, ask};
use crate::{Error, Result, lock};
use class_file::{LoadedClass, LoadedMember};
use jni::Env;
use jni::objects::JClass;
use jni::strings::JNIStr;
use jni::sys::jclass;
use std::ffi::{c_char, c_void};
use std::sync::Mutex;

const CAN_GET_BYTECODES: u128 = 1 << 3;
const CAN_GET_CONSTANT_POOL: u128 = 1 << 35;
const PREPARED: i32 = 2;
const NATIVE: u16 = 0x100;
const INTERFACE: u16 = 0x200;

/// A `jmethodID` or a `jfieldID`.
type Id = *mut c_void;
/// Null, or modified UTF-8 with a zero at its end.
type Text = *mut c_char;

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
        ask!(tool, 49 GetClassStatus(raw => jclass) -> status: i32);
        if status & PREPARED == 0 {
            return Ok(None);
        }
        ask!(tool, 52 GetClassMethods(raw => jclass) -> count: i32, ids: *mut Id);
        let methods = tool.take(ids, count).into_iter().map(|id| method(tool, id, with_code)).collect::<Result<_>>()?;
        ask!(tool, 53 GetClassFields(raw => jclass) -> count: i32, ids: *mut Id);
        let fields = tool.take(ids, count).into_iter().map(|id| field(tool, raw, id)).collect::<Result<_>>()?;
        ask!(tool, 54 GetImplementedInterfaces(raw => jclass) -> count: i32, all: *mut jclass);
        let interfaces = tool.take(all, count).into_iter().map(|each| name(tool, each)).collect::<Result<_>>()?;
        ask!(tool, 51 GetClassModifiers(raw => jclass) -> modifiers: i32);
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
    // SAFETY: it allocates the texts.
    let [signature, _] = unsafe {
        ask!(tool, 48 GetClassSignature(class => jclass) -> signature: Text, generic: Text);
        take_texts(tool, [signature, generic])
    };
    Ok(signature[1..signature.len() - 1].to_owned())
}

/// # Safety
/// The method's class is live.
unsafe fn method(tool: Tool, id: Id, with_code: &[String]) -> Result<LoadedMember> {
    // SAFETY: each call has the signature of its position, and allocates what is taken after it.
    unsafe {
        ask!(tool, 64 GetMethodName(id => Id) -> name: Text, descriptor: Text, generic: Text);
        let [name, descriptor, _] = take_texts(tool, [name, descriptor, generic]);
        ask!(tool, 66 GetMethodModifiers(id => Id) -> modifiers: i32);
        let (modifiers, mut bytecode) = (modifiers as u16, Vec::new());
        if modifiers & NATIVE == 0 && with_code.iter().any(|each| each.strip_prefix(&name) == Some(&descriptor)) {
            ask!(tool, 75 GetBytecodes(id => Id) -> count: i32, bytes: *mut u8);
            bytecode = tool.take(bytes, count);
        }
        Ok(LoadedMember { modifiers, name, descriptor, bytecode })
    }
}

/// # Safety
/// The class is live, and declares the field.
unsafe fn field(tool: Tool, class: jclass, id: Id) -> Result<LoadedMember> {
    // SAFETY: each call has the signature of its position, and allocates what is taken after it.
    unsafe {
        ask!(tool, 60 GetFieldName(class => jclass, id => Id) -> name: Text, descriptor: Text, generic: Text);
        let [name, descriptor, _] = take_texts(tool, [name, descriptor, generic]);
        ask!(tool, 62 GetFieldModifiers(class => jclass, id => Id) -> modifiers: i32);
        Ok(LoadedMember { modifiers: modifiers as u16, name, descriptor, bytecode: Vec::new() })
    }
}

/// Only a class that is linked can have objects in its static fields.
pub fn linked<'a>(env: &mut Env<'a>) -> Result<Vec<JClass<'a>>> {
    let tool = reader(env)?;
    let mut linked = Vec::new();
    // SAFETY: it writes a count and an array of classes, whose local references last until the native method returns.
    unsafe {
        ask!(tool, 78 GetLoadedClasses() -> count: i32, all: *mut jclass);
        for class in tool.take(all, count) {
            ask!(tool, 49 GetClassStatus(class => jclass) -> status: i32);
            if status & PREPARED != 0 {
                linked.push(JClass::from_raw(env, class));
            }
        }
    }
    Ok(linked)
}

/// `constant_pool_count` and `constant_pool`, as in a class file.
pub fn read_pool(env: &Env, class: &JClass) -> Result<(u16, Vec<u8>)> {
    let tool = reader(env)?;
    // SAFETY: the class is live. It writes two counts, and allocates the bytes.
    unsafe {
        ask!(tool, 146 GetConstantPool(class.as_raw() => jclass) -> count: i32, length: i32, bytes: *mut u8);
        Ok((count as u16, tool.take(bytes, length)))
    }
}

/// # Safety
/// The tool allocated them.
unsafe fn take_texts<const N: usize>(tool: Tool, texts: [Text; N]) -> [String; N] {
    // SAFETY: as the caller promises.
    texts.map(|text| unsafe {
        let copy = if text.is_null() { String::new() } else { JNIStr::from_ptr(text).to_str().into_owned() };
        tool.take(text, 0);
        copy
    })
}
