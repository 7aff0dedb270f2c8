//! Makes Java objects of Rust values. `java-mirror` generates their classes, and the code for each type.

use super::call;
use crate::{Error, Result};
use jni::Env;
use jni::errors::Error as JniError;
use jni::objects::JObject;
use jni::sys::{JNIEnv, jclass, jint, jmethodID, jobject, jvalue};
use std::collections::HashMap;
use std::ffi::CStr;
use std::ptr::null_mut;

include!(concat!(env!("OUT_DIR"), "/mirrors.rs"));

/// One for each class, and one for each finished component of the records that are being made.
const MOST_REFERENCES: usize = 256;

pub fn to_java<'a>(env: &mut Env<'a>, value: &impl Mirror) -> Result<JObject<'a>> {
    env.ensure_local_capacity(MOST_REFERENCES)?;
    let object = value.mirror(&mut Maker { env: env.get_raw(), classes: HashMap::new() })?;
    // SAFETY: it is null, or a local reference of this call.
    Ok(unsafe { JObject::from_raw(env, object) })
}

pub trait Mirror {
    /// Gives a local reference that is the caller's to delete.
    fn mirror(&self, maker: &mut Maker) -> Result<jobject>;
}

impl Mirror for String {
    fn mirror(&self, maker: &mut Maker) -> Result<jobject> {
        maker.utf16(&self.encode_utf16().collect::<Vec<_>>())
    }
}

impl<T: Mirror> Mirror for Option<T> {
    fn mirror(&self, maker: &mut Maker) -> Result<jobject> {
        self.as_ref().map_or(Ok(null_mut()), |value| value.mirror(maker))
    }
}

impl<T: Mirror> Mirror for Vec<T> {
    fn mirror(&self, maker: &mut Maker) -> Result<jobject> {
        let (object, _) = maker.class(c"java/lang/Object", None)?;
        let (list, of) = maker.class(c"java/util/List", Some((c"of", c"([Ljava/lang/Object;)Ljava/util/List;")))?;
        // SAFETY: the indices are the array's, and `List.of` takes that array.
        unsafe {
            let array = made(call!(maker.env, v1_1.NewObjectArray(self.len() as jint, object, null_mut())))?;
            for (index, item) in (0..).zip(self) {
                let item = item.mirror(maker)?;
                call!(maker.env, v1_1.SetObjectArrayElement(array, index, item));
                call!(maker.env, v1_1.DeleteLocalRef(item));
            }
            let list = call!(maker.env, v1_1.CallStaticObjectMethodA(list, of, &jvalue { l: array }));
            call!(maker.env, v1_1.DeleteLocalRef(array));
            made(if call!(maker.env, v1_2.ExceptionCheck()) { null_mut() } else { list })
        }
    }
}

/// It lives within one native call, on that call's thread.
pub struct Maker {
    env: *mut JNIEnv,
    /// Each with the method that makes its instances, if it has one.
    classes: HashMap<&'static CStr, (jclass, jmethodID)>,
}

enum Argument {
    /// The narrower members of a `jvalue` are its low bytes.
    Word(i64),
    Object(jobject),
}

impl Maker {
    /// # Safety
    /// The arguments are of the types in the constructor's descriptor.
    unsafe fn record<const N: usize>(
        &mut self,
        class: &'static CStr,
        descriptor: &CStr,
        arguments: [Argument; N],
    ) -> Result<jobject> {
        let (class, constructor) = self.class(class, Some((c"<init>", descriptor)))?;
        let values = arguments.each_ref().map(|argument| match *argument {
            Argument::Word(j) => jvalue { j },
            Argument::Object(l) => jvalue { l },
        });
        // SAFETY: the caller's promise. No argument is used again.
        unsafe {
            let record = call!(self.env, v1_1.NewObjectA(class, constructor, values.as_ptr()));
            for argument in arguments {
                if let Argument::Object(object) = argument {
                    call!(self.env, v1_1.DeleteLocalRef(object));
                }
            }
            made(record)
        }
    }

    fn constant(&mut self, class: &'static CStr, name: &CStr, descriptor: &CStr) -> Result<jobject> {
        let (class, _) = self.class(class, None)?;
        // SAFETY: the field is the class's, and holds an object.
        unsafe {
            let field = made(call!(self.env, v1_1.GetStaticFieldID(class, name.as_ptr(), descriptor.as_ptr())))?;
            Ok(call!(self.env, v1_1.GetStaticObjectField(class, field)))
        }
    }

    fn utf16(&mut self, units: &[u16]) -> Result<jobject> {
        // SAFETY: the length is the slice's.
        made(unsafe { call!(self.env, v1_1.NewString(units.as_ptr(), units.len() as jint)) })
    }

    fn ints(&mut self, values: &[u32]) -> Result<jobject> {
        // SAFETY: the length is the slice's and the array's.
        unsafe {
            let array = made(call!(self.env, v1_1.NewIntArray(values.len() as jint)))?;
            call!(self.env, v1_1.SetIntArrayRegion(array, 0, values.len() as jint, values.as_ptr().cast()));
            Ok(array)
        }
    }

    /// `factory` is the name and the descriptor of a constructor or a static method.
    fn class(&mut self, name: &'static CStr, factory: Option<(&CStr, &CStr)>) -> Result<(jclass, jmethodID)> {
        if let Some(&known) = self.classes.get(name) {
            return Ok(known);
        }
        // SAFETY: the names are C strings, and the class is live.
        let found = unsafe {
            let class = made(call!(self.env, v1_1.FindClass(name.as_ptr())))?;
            let functions = &(**self.env).v1_1;
            let method = factory.map(|(method, descriptor)| {
                let find = if method == c"<init>" { functions.GetMethodID } else { functions.GetStaticMethodID };
                made(find(self.env, class, method.as_ptr(), descriptor.as_ptr()))
            });
            (class, method.unwrap_or(Ok(null_mut()))?)
        };
        Ok(*self.classes.entry(name).or_insert(found))
    }
}

/// JNI gives null where it has thrown.
fn made<T>(result: *mut T) -> Result<*mut T> {
    if result.is_null() { Err(Error::Jni(JniError::JavaException)) } else { Ok(result) }
}
