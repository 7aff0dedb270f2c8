//! Facts about control flow and calls. Each covers only what can be reached, and is stale once an edge changes.

mod call_graph;
mod dominators;
mod loops;
mod predecessors;

pub use call_graph::CallGraph;
pub use dominators::Dominators;
pub use loops::{Loop, LoopData, Loops};
pub use predecessors::Predecessors;
