//! Java holds numbers, not pointers, so that using something after closing it is an error and not a crash.

use crate::{Error, Result, lock};
use jni::sys::jlong;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, Mutex};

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

    pub fn get(&self, handle: jlong) -> Result<Arc<T>> {
        lock(&self.open).get(&handle).cloned().ok_or(Error::Closed(self.noun))
    }

    pub fn close(&self, handle: jlong) {
        let value = lock(&self.open).remove(&handle);
        // Dropping may wait for the device, so the lock is released first.
        drop(value);
    }
}
