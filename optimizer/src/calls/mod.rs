//! The passes that look across calls.

pub mod flows;
mod hotness;
pub mod inline;
pub mod inline_hot;
mod inline_policy;
pub mod merge;
pub mod signatures;
