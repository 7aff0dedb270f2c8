//! The native library: devices, memory, transfers and launches.
//!
//! A [`Device`] and its [`Stream`]s are the same code for both kinds of device, over the few operations of `backend`
//! that `gpu` and `cpu` each provide. `java` exports them to the package `dev.sassafras.internal.jni`.

mod backend;
mod cpu;
mod device;
mod error;
mod gpu;
mod grid;
mod info;
mod java;
mod jvmti;
mod pages;
mod pool;
mod schedules;
mod stream;
mod transfer;

pub use backend::{Direction, Launch, Memory, Program};
pub use device::{Device, Target};
pub use error::{Error, Result};
pub use gpu::count as gpu_count;
pub use grid::{Grid, GridLimits};
pub use info::DeviceInfo;
pub use stream::Stream;
pub use transfer::{HostArray, RawArray};

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A panic has been reported to Java as an exception; it must not also keep others from freeing and closing.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
