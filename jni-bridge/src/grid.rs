//! A grid of the user's shape, and how much of one a device can take. `java-mirror` reads this file.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    pub blocks: [u32; 3],
    pub threads: [u32; 3],
    /// For each block.
    pub shared_bytes: u32,
    /// All blocks must run at once.
    pub cooperative: bool,
}

impl Grid {
    pub fn block_count(&self) -> u32 {
        self.blocks.iter().product()
    }

    pub fn block_size(&self) -> u32 {
        self.threads.iter().product()
    }
}

/// For one kernel, in blocks of one size.
#[derive(Clone, Copy, Debug)]
pub struct GridLimits {
    /// The most that a block may have.
    pub shared_bytes: u32,
    /// How many blocks can run at once; 0 if one asks for too much.
    pub concurrent_blocks: u32,
}
