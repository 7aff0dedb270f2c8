//! The class path, the class model, and bytecode to SSA.

mod model;

pub use model::*;
