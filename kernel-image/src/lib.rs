//! The versioned format between the compiler and the run time.
//!
//! An [`Image`] holds the kernels of one class. Class names are as `Class.getName` gives them.

pub mod abi;
mod blocks;
mod container;
mod footprint;
mod kernel;
mod mapping;
mod schedule;
pub mod target;
mod traces;
mod transfer;

pub use blocks::*;
pub use container::*;
pub use footprint::*;
pub use kernel::*;
pub use mapping::*;
pub use schedule::*;
pub use target::Cards;
pub use traces::*;
pub use transfer::*;
