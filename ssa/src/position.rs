//! Source positions, with the chain of calls that inlining has folded into them.

use crate::{MethodRef, Name};
use rustc_hash::FxHashMap;
use std::marker::PhantomData;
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
    /// Fast math spares the JDK's code and the device runtime's, wherever they are inlined: their algorithms count on
    /// each rounding.
    pub fn heeds_fast_math(&self) -> bool {
        const EXACT_PACKAGES: [&str; 3] = ["java/", "jdk/", "dev/sassafras/device/"];
        let owner = self.frames().next().map_or("", |frame| frame.method.owner.as_str());
        !EXACT_PACKAGES.iter().any(|package| owner.starts_with(package))
    }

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
}

/// Moves a callee's positions under one call. Frames that they shared stay shared, or memory would grow with the cube of
/// the depth of inlining.
pub struct InlinedAt<'callee> {
    call: Position,
    moved: FxHashMap<*const Frame, Position>,
    /// While the callee is borrowed its frames live, so an address identifies one.
    callee: PhantomData<&'callee Frame>,
}

impl<'callee> InlinedAt<'callee> {
    pub fn new(call: Position) -> Self {
        InlinedAt { call, moved: FxHashMap::default(), callee: PhantomData }
    }

    pub fn position(&mut self, original: &'callee Position) -> Position {
        let Some(frame) = &original.0 else { return self.call.clone() };
        if let Some(known) = self.moved.get(&Arc::as_ptr(frame)) {
            return known.clone();
        }
        let moved = Position(Some(Arc::new(Frame { caller: self.position(&frame.caller), ..**frame })));
        self.moved.insert(Arc::as_ptr(frame), moved.clone());
        moved
    }
}
