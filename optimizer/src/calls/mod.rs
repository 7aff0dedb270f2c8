//! The passes that look across calls.

pub mod flows;
pub mod inline;
mod inline_policy;
pub mod merge;
pub mod signatures;
