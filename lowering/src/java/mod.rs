//! Java's linking rules, and the code that each method has on a device. All of it is shared between kernels.

mod access_modes;
mod aliases;
mod any_handle;
mod atomics;
pub mod blocks;
pub mod bodies;
pub mod cache;
mod call_sites;
pub mod captures;
mod handles;
pub mod hierarchy;
pub mod initialization;
pub mod intrinsics;
pub mod layout;
pub mod limits;
pub mod offsets;
mod own_thread;
mod patches;
mod prepare;
pub mod reflection;
mod replaced_code;
pub mod runtime;
pub mod statics;
mod updaters;
pub mod view_accessors;
pub mod view_calls;
pub mod views;
