//! Source positions, with the chain of calls that inlining has folded into them.

use crate::{MethodRef, Name};
use std::sync::Arc;

/// Where an instruction came from. The default has no frames: code that the compiler made up.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Position(Option<Arc<Frame>>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Frame {
    pub method: MethodRef,
    pub file: Option<Name>,
    pub line: Option<u32>,
    /// The call that this frame's method was inlined at.
    pub caller: Position,
}

impl Position {
    pub fn new(method: MethodRef, file: Option<Name>, line: Option<u32>) -> Position {
        Position(Some(Arc::new(Frame { method, file, line, caller: Position::default() })))
    }

    /// The frames, innermost first.
    pub fn frames(&self) -> impl Iterator<Item = &Frame> {
        std::iter::successors(self.0.as_deref(), |frame| frame.caller.0.as_deref())
    }

    /// Whether the code is the JDK's, its arithmetic apart.
    pub fn is_in_library(&self) -> bool {
        let class = self.0.as_ref().map_or("", |frame| frame.method.owner.as_str());
        (class.starts_with("java/") || class.starts_with("jdk/")) && !class.ends_with("Math")
    }

    pub fn inlined_at(&self, call: &Position) -> Position {
        match &self.0 {
            None => call.clone(),
            Some(frame) => Position(Some(Arc::new(Frame { caller: frame.caller.inlined_at(call), ..**frame }))),
        }
    }
}
