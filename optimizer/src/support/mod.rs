//! The queries and edits that several passes share.

pub mod definitions;
pub mod edit;
pub mod effects;
pub mod emit;
pub mod integers;
pub mod library;
pub mod scoped_map;
pub mod variables;
