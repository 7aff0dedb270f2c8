//! Problems that stop a compilation, as data for the command to render.

use ssa::{Frame, MethodRef};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic {
    pub message: String,
    /// The calls that lead to the problem, innermost first.
    pub path: Vec<Frame>,
    pub help: Option<String>,
}

impl Diagnostic {
    pub(crate) fn new(message: impl ToString) -> Diagnostic {
        Diagnostic { message: message.to_string(), path: Vec::new(), help: None }
    }

    pub(crate) fn with_help(self, help: &str) -> Diagnostic {
        Diagnostic { help: Some(help.to_owned()), ..self }
    }
}

/// `java.io.FileReader.<init>`.
pub(crate) fn method_name(method: MethodRef) -> String {
    format!("{}.{}", method.owner.binary_name(), method.name)
}
