//! The intermediate representation: functions of blocks with parameters, in static single assignment form.
//!
//! One instruction set serves three levels, each with fewer of Java's rules left implicit:
//!
//! | level | made by | what it may hold |
//! |---|---|---|
//! | [`Level::Bytecode`] | the frontend | symbolic calls, exception edges, monitors |
//! | [`Level::Linked`] | lowering, for the optimiser | direct calls; objects, fields and checks, but no exception edges |
//! | [`Level::Explicit`] | lowering, for code generation | arithmetic, raw memory, calls and machine operations |

pub mod analysis;
mod builder;
mod function;
mod mapping;
mod memory;
mod module;
mod names;
mod op;
#[cfg(any(test, feature = "parser"))]
mod parse;
mod position;
mod print;
mod redundant_params;
#[cfg(test)]
mod tests;
mod types;
mod verify;

pub use builder::Builder;
pub use function::{Block, BlockData, Edge, Function, Inlining, Inst, Terminator, Value, Values};
pub use mapping::{Bins, BlockCode, Lanes, MOST_BINS, Mapping, Tile};
pub use memory::{Access, AliasClass, AtomicOp, Order, Place, Space};
pub use module::{FuncId, INDEX_PARAMS, Module, Shape};
pub use names::{FieldRef, MethodRef, Name, TypeName};
pub use op::{
    Axis, BinaryOp, Check, Condition, Constant, Dispatch, Elementary, HalfFormat, HalfOp, Level, Literal, Machine, Op,
    UnaryOp,
};
#[cfg(any(test, feature = "parser"))]
pub use parse::{ParseError, parse_module};
pub use position::{Frame, InlinedAt, Position};
pub use redundant_params::remove_redundant_params;
pub use types::{Storage, Type};
pub use verify::{VerifyError, verify, verify_module};
