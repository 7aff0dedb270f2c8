//! One kernel, with every function that it can call.

use crate::{BlockCode, Function, Mapping, Position};
use cranelift_entity::{PrimaryMap, entity_impl};

/// The body's `x`, `y`, `width` and `height` come before the kernel's parameters.
pub const INDEX_PARAMS: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FuncId(u32);
entity_impl!(FuncId, "f");

/// Functions that cannot be reached from the body mean nothing.
#[derive(Clone, Debug)]
pub struct Module {
    pub functions: PrimaryMap<FuncId, Function>,
    /// Runs once for each index; nothing calls it, and it has no results. It takes the `I32`s `x`, `y`, `width` and
    /// `height`, and then the kernel's parameters.
    pub body: FuncId,
    pub shape: Shape,
    /// Has tiles only at the explicit level.
    pub mapping: Mapping,
    /// Floating-point arithmetic may be fused, regrouped and approximated.
    pub fast_math: bool,
    /// One of the program's methods has hundreds of branches, as generated code does.
    pub has_long_method: bool,
}

impl Module {
    /// The functions that an entry calls, tiles apart.
    pub fn roots(&self) -> impl Iterator<Item = FuncId> {
        let of_blocks = self.mapping.blocks.iter().map(|block| block.function);
        std::iter::once(self.body).chain(of_blocks.filter(|&function| function != self.body))
    }

    /// The schedule whose code this module has been cut down to, so that its body is the block's function.
    pub fn own_block(&self) -> Option<&BlockCode> {
        self.mapping.blocks.first().filter(|code| code.function == self.body)
    }

    /// The functions that run one index.
    pub fn runs_index(&self, id: FuncId) -> bool {
        id == self.body || self.mapping.blocks.iter().any(|block| block.for_index == id)
    }

    pub fn may_approximate(&self, position: &Position) -> bool {
        self.fast_math && position.heeds_fast_math()
    }
}

/// Which indices the body runs for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// `0 <= x < width`, with `y` 0 and `height` 1.
    Line,
    /// `0 <= x < width` and `0 <= y < height`, where `width * height` is an `I32`.
    Plane,
    /// Every thread of a grid of the user's shape. `x` is the thread's linear index and `width` their number.
    Grid,
}
