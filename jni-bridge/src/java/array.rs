//! A primitive Java array as the host's end of a transfer.
//!
//! Each piece is copied in a critical region of its own, so the collector waits for one `memcpy` at most. This uses raw
//! JNI because the transfer threads must attach as daemons, or an open device would keep the JVM from exiting.

use super::call;
use crate::{Error, HostArray, RawArray, Result};
use jni::Env;
use jni::errors::{Error as JniError, jni_error_code_to_result};
use jni::objects::{Global, JByteArray, JObject};
use jni::sys::{self, JNI_ABORT, JNI_VERSION_1_8, jchar, jint};
use std::cell::OnceCell;
use std::ptr;
use std::sync::OnceLock;

pub struct JavaArray {
    vm: jni::JavaVM,
    array: Global<JObject<'static>>,
    /// The elements' descriptor.
    kind: u8,
    /// The transfer's elements are these of the array's.
    first: usize,
    length: usize,
    /// Whether a critical region gives the array itself.
    in_place: bool,
}

impl JavaArray {
    /// # Safety
    /// `array` is a primitive array with this descriptor of its elements, and `length` of them from `first` on.
    pub unsafe fn new(env: &mut Env, array: &JObject, kind: jchar, first: jint, length: jint) -> Result<Self> {
        Ok(Self {
            vm: env.get_java_vm()?,
            array: env.new_global_ref(array)?,
            kind: kind as u8,
            first: first as usize,
            length: length as usize,
            in_place: critical_regions_are_in_place(env)?,
        })
    }

    fn in_critical_region(&self, release_mode: jint, copy: impl FnOnce(RawArray) -> Result<()>) -> Result<()> {
        let (env, array) = (attach(self.vm.get_raw())?, self.array.as_raw());
        // SAFETY: the elements stay put until they are released, and `copy` neither blocks nor calls the JVM.
        unsafe {
            let elements = call!(env, v1_2.GetPrimitiveArrayCritical(array, ptr::null_mut()));
            if elements.is_null() {
                return Err(JniError::NullPtr("GetPrimitiveArrayCritical").into());
            }
            let first = elements.cast::<u8>().add(self.first * self.element_bytes());
            let outcome = copy(RawArray::from_raw(first, self.element_bytes(), self.length));
            call!(env, v1_2.ReleasePrimitiveArrayCritical(array, elements, release_mode));
            outcome
        }
    }

    /// Copies elements by `Get` or `Set<Type>ArrayRegion`.
    ///
    /// # Safety
    /// The buffer has `count` elements, and may be written unless this stores.
    unsafe fn copy_region(&self, store: bool, first: usize, count: usize, buffer: *mut u8) -> Result<()> {
        let (env, array) = (attach(self.vm.get_raw())?, self.array.as_raw());
        let first = self.first + first;
        macro_rules! copy {
            ($get:ident, $set:ident) => {
                match store {
                    true => call!(env, v1_1.$set(array, first as jint, count as jint, buffer.cast())),
                    false => call!(env, v1_1.$get(array, first as jint, count as jint, buffer.cast())),
                }
            };
        }
        // SAFETY: the caller's promise; the function is the one for the array's type, and checks the range.
        let thrown = unsafe {
            match self.kind {
                b'Z' => copy!(GetBooleanArrayRegion, SetBooleanArrayRegion),
                b'B' => copy!(GetByteArrayRegion, SetByteArrayRegion),
                b'C' => copy!(GetCharArrayRegion, SetCharArrayRegion),
                b'S' => copy!(GetShortArrayRegion, SetShortArrayRegion),
                b'I' => copy!(GetIntArrayRegion, SetIntArrayRegion),
                b'F' => copy!(GetFloatArrayRegion, SetFloatArrayRegion),
                b'J' => copy!(GetLongArrayRegion, SetLongArrayRegion),
                _ => copy!(GetDoubleArrayRegion, SetDoubleArrayRegion),
            }
            call!(env, v1_2.ExceptionCheck())
        };
        if thrown { Err(Error::Jni(JniError::JavaException)) } else { Ok(()) }
    }
}

impl HostArray for JavaArray {
    fn element_bytes(&self) -> usize {
        match self.kind {
            b'Z' | b'B' => 1,
            b'C' | b'S' => 2,
            b'I' | b'F' => 4,
            _ => 8,
        }
    }

    fn length(&self) -> usize {
        self.length
    }

    fn read(&self, first: usize, elements: &mut [u8]) -> Result<()> {
        if self.in_place {
            return self.in_critical_region(JNI_ABORT, |array| array.read(first, elements));
        }
        // SAFETY: the count is the buffer's.
        unsafe { self.copy_region(false, first, elements.len() / self.element_bytes(), elements.as_mut_ptr()) }
    }

    fn write(&self, first: usize, elements: &[u8], mask: Option<&[u32]>) -> Result<()> {
        if self.in_place {
            return self.in_critical_region(0, |array| array.write(first, elements, mask));
        }
        let size = self.element_bytes();
        let count = elements.len() / size;
        let is_stored = |index: usize| mask.is_none_or(|mask| mask[index / 32] >> (index % 32) & 1 == 1);
        let mut end = 0;
        while let Some(start) = (end..count).find(|&index| is_stored(index)) {
            end = (start..count).find(|&index| !is_stored(index)).unwrap_or(count);
            // SAFETY: the run lies in the buffer, which is only read.
            unsafe {
                self.copy_region(true, first + start, end - start, elements[start * size..].as_ptr().cast_mut())?
            };
        }
        Ok(())
    }
}

/// Under `-Xcheck:jni`, HotSpot hands out a copy of the whole array without saying so, and stores all of it back, over
/// what other threads have written. Two regions at once then have different addresses.
fn critical_regions_are_in_place(env: &mut Env) -> Result<bool> {
    static IN_PLACE: OnceLock<bool> = OnceLock::new();
    if let Some(&known) = IN_PLACE.get() {
        return Ok(known);
    }
    let probe = JByteArray::new(env, 1)?;
    let (env, probe) = (env.get_raw(), probe.as_raw());
    // SAFETY: critical regions may nest, and both are released.
    let [outer, inner] = unsafe {
        let regions = [(); 2].map(|()| call!(env, v1_2.GetPrimitiveArrayCritical(probe, ptr::null_mut())));
        for region in regions.into_iter().rev().filter(|region| !region.is_null()) {
            call!(env, v1_2.ReleasePrimitiveArrayCritical(probe, region, JNI_ABORT));
        }
        regions
    };
    Ok(*IN_PLACE.get_or_init(|| outer == inner))
}

/// Detaches its thread when that ends.
struct Attachment(*mut sys::JavaVM);

impl Drop for Attachment {
    fn drop(&mut self) {
        // SAFETY: this thread was attached by `attach`, and has no Java frames.
        unsafe { call!(self.0, v1_1.DetachCurrentThread()) };
    }
}

/// Returns this thread's `JNIEnv`.
fn attach(vm: *mut sys::JavaVM) -> Result<*mut sys::JNIEnv> {
    thread_local! {
        static ATTACHMENT: OnceCell<Attachment> = const { OnceCell::new() };
    }
    let mut env = ptr::null_mut();
    // SAFETY: the pointer is to a local.
    if unsafe { call!(vm, v1_2.GetEnv(&mut env, JNI_VERSION_1_8)) } != sys::JNI_OK {
        let name = c"sassafras-copy".as_ptr().cast_mut();
        let mut arguments = sys::JavaVMAttachArgs { version: JNI_VERSION_1_8, name, group: ptr::null_mut() };
        // SAFETY: the pointers are to locals, and the name is only read.
        jni_error_code_to_result(unsafe {
            call!(vm, v1_4.AttachCurrentThreadAsDaemon(&mut env, (&raw mut arguments).cast()))
        })?;
        ATTACHMENT.with(|attachment| _ = attachment.get_or_init(|| Attachment(vm)));
    }
    Ok(env.cast())
}
