//! How a launch's indices are laid over threads.

use crate::Formula;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mapping {
    /// The grid's `x` runs along the plane's `y`, and its `y` along the plane's `x`.
    pub turned: bool,
    /// Neighbouring threads may share data through the cache, so they should be on one multiprocessor.
    pub gathers: bool,
    /// All indices loop equally long, so each multiprocessor should get as many.
    #[serde(default)]
    pub is_even: bool,
    /// A GPU's grid may be short along this axis of the indices, since its threads stride over the rest. Its blocks then
    /// gather more in their private bins.
    #[serde(default)]
    pub stride_axis: Option<u32>,
    /// The PTX then has a second entry, named by [`tiled_entry`], whose threads each take a cell.
    pub gpu_tile: Option<Tile>,
    /// The indices of its tiles are so far apart, in place of their step along `x`: a row of a line that the kernel
    /// splits.
    #[serde(default)]
    pub row_length: Option<Formula>,
    /// The entry runs these wherever they fit into its range, starting from that range's corner.
    pub cpu_tile: Option<Tile>,
}

/// Several indices that one thread runs at once. Each array is by axis: `x`, then `y`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tile {
    pub counts: [u32; 2],
    /// How many indices apart they are. The tiles of so many neighbouring threads interleave.
    pub steps: [u32; 2],
}

impl Tile {
    /// How many threads an extent takes. Along each axis the tiles come first, then a cell for each index left over.
    pub fn cells(&self, extent: [u32; 2]) -> [u32; 2] {
        [0, 1].map(|axis| {
            let span = self.counts[axis] * self.steps[axis];
            extent[axis] / span * self.steps[axis] + extent[axis] % span
        })
    }
}

pub fn tiled_entry(entry: &str) -> String {
    format!("{entry}_tiled")
}
