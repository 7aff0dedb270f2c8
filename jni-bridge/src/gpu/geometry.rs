//! Chooses the grid and the blocks that cover a launch's indices, as `kernel_image::Shape` numbers them.

use kernel_image::abi::MAX_GRID_SIDE;
pub use kernel_image::abi::WARP_SIZE;

/// With fewer, some multiprocessors would get noticeably more than others.
const MIN_BLOCKS_A_PROCESSOR: u64 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Geometry {
    pub grid: [u32; 3],
    pub block: [u32; 2],
}

impl Geometry {
    /// `block_size` is a power of two. A line is a plane of height 1.
    pub fn covering(width: u32, height: u32, block_size: u32, processors: u32) -> Self {
        let enough = MIN_BLOCKS_A_PROCESSOR * u64::from(processors);
        let geometry = Self::with_block_size(width, height, block_size);
        if block_size > WARP_SIZE && geometry.grid.map(u64::from).iter().product::<u64>() < enough {
            return Self::covering(width, height, block_size / 2, processors);
        }
        geometry
    }

    /// For a line that fits. Smaller blocks that all run at once load the warps' schedulers unevenly.
    pub fn one_block_each([width, height]: [u32; 2], largest_block: u32, processors: u32) -> Option<Self> {
        let size = width.div_ceil(processors).next_multiple_of(WARP_SIZE);
        (height == 1 && (1..=largest_block).contains(&size))
            .then(|| Self { grid: [width.div_ceil(size), 1, 1], block: [size, 1] })
    }

    fn with_block_size(width: u32, height: u32, threads: u32) -> Self {
        // A warp runs along a row, so that its accesses coalesce, unless the rows are shorter.
        let block_height = (threads / width.next_power_of_two().min(WARP_SIZE)).clamp(1, height.next_power_of_two());
        let block_width = threads / block_height;
        let rows = height.div_ceil(block_height);
        let layers = rows.div_ceil(MAX_GRID_SIDE);
        Self { grid: [width.div_ceil(block_width), rows.div_ceil(layers), layers], block: [block_width, block_height] }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn on_h100(width: u32, height: u32) -> ([u32; 3], [u32; 2]) {
        let Geometry { grid, block } = Geometry::covering(width, height, 256, 132);
        (grid, block)
    }

    #[test]
    fn large_launches_take_full_blocks() {
        assert_eq!(on_h100(1 << 28, 1), ([1 << 20, 1, 1], [256, 1]));
        assert_eq!(on_h100(4096, 4096), ([128, 512, 1], [32, 8]));
    }

    #[test]
    fn small_launches_spread_over_the_card() {
        assert_eq!(on_h100(4096, 1), ([128, 1, 1], [32, 1]));
    }

    #[test]
    fn a_line_that_fits_can_have_one_block_on_each_multiprocessor() {
        let sizes = |width| Geometry::one_block_each([width, 1], 768, 132).map(|each| [each.grid[0], each.block[0]]);
        assert_eq!([0, 40, 1 << 16, 1 << 17].map(sizes), [None, Some([2, 32]), Some([128, 512]), None]);
    }

    #[test]
    fn thin_planes_waste_few_threads() {
        assert_eq!(on_h100(3, 1 << 20).1, [4, 64]);
        assert_eq!(on_h100(1 << 20, 2).1, [128, 2]);
    }

    #[test]
    fn every_index_is_covered_within_the_limits() {
        let sizes = [1, 2, 31, 33, 1000, 65535 * 8 + 1, 1 << 25, i32::MAX as u32];
        for (width, height) in sizes.into_iter().flat_map(|width| sizes.map(|height| (width, height))) {
            if u64::from(width) * u64::from(height) <= i32::MAX as u64 {
                let (grid, block) = on_h100(width, height);
                assert!(grid[1] <= MAX_GRID_SIDE && grid[2] <= MAX_GRID_SIDE, "{grid:?}");
                assert!(grid[0] * block[0] >= width && grid[1] * grid[2] * block[1] >= height, "{width} by {height}");
            }
        }
    }
}
