//! The class path, the class model, and bytecode to SSA.

mod class_path;
mod declarations;
mod dynamic;
mod emitter;
mod error;
mod model;
mod storage;
mod translate;

pub use class_path::ClassPath;
pub use error::{Error, ErrorKind};
pub use model::*;

/// The owner of the static methods that stand for what has no translation, such as an unknown bootstrap method.
/// No such class exists, and the method's name says in words what was met.
pub const UNSUPPORTED_OWNER: &str = "java/lang/invoke/Unsupported";
