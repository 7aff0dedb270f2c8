//! Reads class files (JVMS 4) and fingerprints their members.
//!
//! Nothing here panics on bad input, and every name and descriptor that comes out is well formed. A method's code is
//! decoded only when it is asked for.

mod annotation;
mod canonical;
mod class;
mod code;
mod descriptor;
mod fingerprint;
mod instruction;
mod loaded;
mod named_classes;
mod parser;
mod pool;
mod probes;
mod reader;

pub use annotation::{Annotation, AnnotationValue};
pub use class::{ClassFile, Declaration};
pub use code::{Code, Handler};
pub use fingerprint::{CodeFingerprints, Fingerprints};
pub use instruction::{Arithmetic, Element, Instruction, Invocation, Kind, Operands, Shuffle, Test};
pub use loaded::{LoadedClass, LoadedMember, texts_of_pool};
pub use pool::{Constant, Dynamic, Handle, Member, Text};

/// The latest release of Java whose class files can be read.
pub const NEWEST_JAVA: u32 = 25;
/// The size of the largest class file that is read.
pub const MAX_CLASS_BYTES: usize = 64 << 20;
/// How deep annotations, and dynamic constants, may nest.
const MAX_NESTING: usize = 32;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("not a valid class file: {0}")]
    Invalid(String),
    #[error("{0}")]
    Unsupported(String),
    #[error("{0}")]
    OverLimit(String),
}

type Result<T, E = Error> = std::result::Result<T, E>;

fn invalid(cause: impl Into<String>) -> Error {
    Error::Invalid(cause.into())
}
