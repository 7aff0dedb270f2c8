//! Turns a site and a call path into a Java stack trace.
//!
//! Kernels keep no shadow stack. Each function takes a 64-bit *path*: its caller's path shifted left by the
//! function's `bits`, with the number of the calling site among its `callers` in the freed bits. Decoding starts at a
//! site, and ends at a function with no callers or when all 64 bits are used, so only outer frames are ever lost.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Traces {
    pub frames: Vec<Frame>,
    pub sites: Vec<Site>,
    pub functions: Vec<Callers>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Frame {
    pub class: String,
    pub method: String,
    pub file: Option<String>,
    pub line: Option<u32>,
    /// The frame that it was inlined into.
    pub caller: Option<u32>,
}

/// A place that fails, makes an exception or calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Site {
    /// The innermost frame; none in code that the compiler supplied.
    pub frame: Option<u32>,
    pub function: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Callers {
    pub bits: u8,
    /// Indices of sites.
    pub callers: Vec<u32>,
}
