//! Java holds numbers, not pointers, so that using something after closing it is an error and not a crash.

use super::call;
use crate::{Error, Result, lock};
use jni::objects::{JFieldID, JObject};
use jni::sys::jlong;
use jni::{Env, jni_sig, jni_str};
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

/// No number is given twice, in any table.
static NEXT: AtomicI64 = AtomicI64::new(1);

pub struct Handles<T> {
    noun: &'static str,
    open: Mutex<BTreeMap<jlong, Arc<T>>>,
}

impl<T> Handles<T> {
    pub const fn new(noun: &'static str) -> Self {
        Self { noun, open: Mutex::new(BTreeMap::new()) }
    }

    pub fn insert(&self, value: impl Into<Arc<T>>) -> jlong {
        let handle = NEXT.fetch_add(1, Ordering::Relaxed);
        lock(&self.open).insert(handle, value.into());
        handle
    }

    pub fn get(&self, env: &mut Env, object: &JObject) -> Result<Arc<T>> {
        let handle = number(env, object)?;
        lock(&self.open).get(&handle).cloned().ok_or(Error::Closed(self.noun))
    }

    pub fn close(&self, env: &mut Env, object: &JObject) -> Result<()> {
        let handle = number(env, object)?;
        let value = lock(&self.open).remove(&handle);
        // Dropping may wait for the device, so the lock is released first.
        drop(value);
        Ok(())
    }
}

/// That of a Java `Handle`.
fn number(env: &mut Env, object: &JObject) -> Result<jlong> {
    static FIELD: OnceLock<JFieldID> = OnceLock::new();
    if object.is_null() {
        return Err(Error::Misuse("a handle is null".into()));
    } else if FIELD.get().is_none() {
        let class = env.get_object_class(object)?;
        FIELD.set(env.get_field_id(class, jni_str!("handle"), jni_sig!("J"))?).ok();
    }
    // SAFETY: the natives' declarations give only instances of `Handle`, of the one loader that has this library.
    Ok(unsafe { call!(env.get_raw(), v1_1.GetLongField(object.as_raw(), FIELD.wait().into_raw())) })
}
