//! Decides whether a launch is large enough for its threads to take tiles of indices.

use kernel_image::Tile;
use switches::ALWAYS_TILE;

/// `fewest` whole tiles keep the device busy.
pub fn pay(tile: &Tile, extent: [u32; 2], fewest: u32) -> bool {
    let whole = [0, 1].map(|axis| extent[axis] / (tile.counts[axis] * tile.steps[axis]) * tile.steps[axis]);
    whole[0] * whole[1] >= if *ALWAYS_TILE { 1 } else { fewest }
}
