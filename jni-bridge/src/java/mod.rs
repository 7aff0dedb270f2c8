//! The native methods of the package `dev.sassafras.internal.jni`. Errors and panics become `DeviceException`s.

mod array;
mod classes;
mod devices;
mod handles;
mod images;
mod mirror;
mod streams;

use crate::pages::prefer_huge_pages;
use crate::{Error, Result, jvmti};
use jni::errors::ErrorPolicy;
use jni::objects::JObject;
use jni::strings::JNIString;
use jni::sys::{jboolean, jlong};
use jni::{Env, jni_sig, jni_str};
use mirror::to_java;
use std::any::Any;

/// Exports a native method. Its first parameters name the `Env` and the receiver, and its body gives a `Result`.
macro_rules! native {
    (fn $class:ident.$method:ident($env:tt, $this:tt $(, $name:ident: $type:ty)* $(,)?) -> $result:ty $body:block) => {
        const _: () = {
            #[unsafe(export_name = concat!(
                "Java_dev_sassafras_internal_jni_", stringify!($class), "_", stringify!($method)
            ))]
            extern "system" fn exported<'a>(
                mut env: jni::EnvUnowned<'a>,
                $this: jni::objects::JObject<'a>
                $(, $name: $type)*
            ) -> $result {
                let outcome = env.with_env(|$env| -> $crate::Result<$result> { $body });
                outcome.resolve::<$crate::java::ThrowDeviceException>()
            }
        };
    };
}
use native;

/// Calls a function of a raw `JNIEnv` or `JavaVM`.
macro_rules! call {
    ($interface:expr, $version:ident.$function:ident($($argument:expr),*)) => {
        ((**$interface).$version.$function)($interface $(, $argument)*)
    };
}
pub(crate) use call;

native!(fn NativeLibrary.trustedLookup(env, _) -> JObject<'a> {
    let class = jni_str!("java/lang/invoke/MethodHandles$Lookup");
    let descriptor = jni_sig!("Ljava/lang/invoke/MethodHandles$Lookup;");
    Ok(env.get_static_field(class, jni_str!("IMPL_LOOKUP"), descriptor)?.l()?)
});

native!(fn NativeLibrary.preferHugePages(_, _, address: jlong, bytes: jlong) -> () {
    prefer_huge_pages(unsigned(address)?, unsigned(bytes)?);
    Ok(())
});

native!(fn OtherThreads.runAlone(env, _, step: JObject<'a>) -> jboolean {
    jvmti::threads::alone(env, |env| Ok(env.call_method(&step, jni_str!("getAsBoolean"), jni_sig!("()Z"), &[])?.z()?))
});

/// Takes a size or an index from Java.
fn unsigned<T: TryFrom<i64>>(value: impl Into<i64>) -> Result<T> {
    let value = value.into();
    T::try_from(value).map_err(|_| Error::Misuse(format!("a size or an index is negative: {value}")))
}

struct ThrowDeviceException;

impl<T: Default> ErrorPolicy<T, Error> for ThrowDeviceException {
    type Captures<'env: 'method, 'method> = ();

    fn on_error<'env: 'method, 'method>(env: &mut Env<'env>, (): &mut (), error: Error) -> jni::errors::Result<T> {
        Ok(throw(env, &error.to_string()))
    }

    fn on_panic<'env: 'method, 'method>(
        env: &mut Env<'env>,
        (): &mut (),
        panic: Box<dyn Any + Send>,
    ) -> jni::errors::Result<T> {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Ok(throw(env, &format!("a bug in the native library: {}", text.unwrap_or("no message"))))
    }
}

/// An exception that is already pending, such as an `OutOfMemoryError`, is the better one.
fn throw<T: Default>(env: &mut Env, message: &str) -> T {
    if !env.exception_check() {
        // Its `Err` only says that an exception is now pending.
        env.throw_new(jni_str!("dev/sassafras/DeviceException"), JNIString::from(message)).ok();
    }
    T::default()
}
