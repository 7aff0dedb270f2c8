//! The class files of the Java code that the compiler links into kernels, and of the public API that it calls.

/// Each class's internal name, and its bytes.
pub static CLASSES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/classes.rs"));
