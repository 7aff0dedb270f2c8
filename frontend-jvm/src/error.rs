//! Why a class, a jar or a JDK cannot be read.

use std::fmt::Display;
use std::io;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}: {cause}")]
pub struct Error {
    pub kind: ErrorKind,
    /// A path, followed by `!/` and the entry's name for something inside an archive.
    pub file: String,
    pub cause: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The operating system refused.
    Unreadable,
    /// It breaks the rules of its format.
    Invalid,
    /// It may be valid, but is too new or too old.
    Unsupported,
    OverLimit,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, file: impl Display, cause: impl Display) -> Error {
        Error { kind, file: file.to_string(), cause: cause.to_string() }
    }

    pub(crate) fn reading(file: impl Display, cause: io::Error) -> Error {
        let kind = match cause.kind() {
            io::ErrorKind::FileTooLarge => ErrorKind::OverLimit,
            io::ErrorKind::Unsupported => ErrorKind::Unsupported,
            _ if cause.raw_os_error().is_some() => ErrorKind::Unreadable,
            _ => ErrorKind::Invalid,
        };
        Error::new(kind, file, cause)
    }

    pub(crate) fn in_class(file: impl Display, error: class_file::Error) -> Error {
        let kind = match error {
            class_file::Error::Invalid(_) => ErrorKind::Invalid,
            class_file::Error::Unsupported(_) => ErrorKind::Unsupported,
            class_file::Error::OverLimit(_) => ErrorKind::OverLimit,
        };
        Error::new(kind, file, error)
    }
}
