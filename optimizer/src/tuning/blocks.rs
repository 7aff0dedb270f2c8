//! For the schedules of a block.

use kernel_image::AccessPattern;

/// A loop whose header runs no more often is left to each thread.
pub const SHORT_LOOP_TRIPS: u64 = 64;
/// A stride of fewer elements keeps neighbouring trips in one line of the cache.
pub const NEAR_ELEMENTS: u32 = 32;

// Products.

pub const PRODUCT_THREADS: u32 = 256;
/// Two blocks then fit on a multiprocessor.
pub const PRODUCT_REGISTERS: u32 = 128;
/// The columns and rows that a thread may own.
pub const PRODUCT_LANES: [[u32; 2]; 4] = [[8, 8], [4, 8], [4, 4], [2, 2]];
pub const PRODUCT_DEPTHS: [u32; 4] = [32, 16, 8, 4];

pub const COPIED_DEPTH: u32 = 16;
/// The tensor cores are done with a chunk of bytes before the next could arrive.
pub const PACKED_BUFFERS: u32 = 3;
/// For copied halves, on a card whose shared memory has the room.
pub const DEEPER_HALVES: u32 = 32;

pub fn copying_product_fits(chunk_size: u32, shared_bytes: u32) -> bool {
    chunk_size <= 2_200 && shared_bytes <= 96 << 10
}

/// The first two count registers: for the accumulators and one trip's operands, and for the loads that are under way.
pub fn product_fits(kept: u32, fetched: u32, chunk_size: u32, shared_bytes: u32) -> bool {
    kept + 2 * fetched <= 120 && fetched <= 20 && chunk_size <= 1_100 && shared_bytes <= 64 << 10
}

/// Of sixteen trips of a thread, from the instructions and the reads of shared memory in one, and the loads in all.
pub fn product_cost(arithmetic: u32, reads: u32, loads: u32) -> u32 {
    16 * (arithmetic + 4 * reads) + 4 * loads
}

/// The depth, the registers and the cost on the tensor cores, given the trips in a unit and whether each unit is one load.
pub fn tensor_product(packing: u32, are_words: bool) -> (u32, u32, u32) {
    match (packing, are_words) {
        (1, _) => (16, 255, 1_000),
        (_, true) => (16, PRODUCT_REGISTERS, 100),
        (_, false) => (8, PRODUCT_REGISTERS, 200),
    }
}

// Teams.

pub const TEAM_REGISTERS: u32 = 56;
/// The most instructions in a trip for which whole rounds get code of their own.
pub const LIGHT_TRIP: usize = 16;
/// Between two barriers, where each helper keeps a partial sum. The owners poll only between such rounds.
pub const REGROUPED_PASSES: u32 = 8;
pub const MOST_EARLY_LOADS: usize = 8;
/// The most trips of a dot of bytes that a helper runs as straight code.
pub const LONGEST_DOT: u64 = 64;
/// Of a loop within a shared one, before the helpers must poll.
pub const MOST_INNER_TRIPS: u64 = 257;

#[derive(Clone, Copy)]
pub struct TeamShape {
    /// In a block.
    pub indices: u32,
    /// For each index.
    pub helpers: u32,
    /// How many neighbouring trips a helper takes. If more than one, neighbouring helpers serve neighbouring indices.
    pub run: u32,
    pub least_trips: u32,
    /// For each multiprocessor.
    pub most_indices: u32,
}

/// A launch takes the first for which its loops are long enough, and its indices few enough.
pub fn team_shapes(walks_columns: bool, pattern: AccessPattern, has_dots: bool) -> Vec<TeamShape> {
    let most_indices = match pattern {
        // With more, a thread for each keeps the arithmetic busy.
        AccessPattern::Uniform => 64,
        // Likewise, the memory.
        AccessPattern::Coalesced => 512,
        AccessPattern::Strided => u32::MAX,
    };
    let shape = |indices, helpers, run, least_trips| TeamShape { indices, helpers, run, least_trips, most_indices };
    match pattern {
        _ if walks_columns => vec![shape(32, 8, 4, 96)],
        // Small teams then keep the memory busy too, if there are enough of them, and spend less on each index.
        AccessPattern::Strided if has_dots => {
            vec![TeamShape { most_indices: 64, ..shape(8, 32, 1, 768) }, shape(16, 8, 1, 48)]
        }
        AccessPattern::Strided => vec![shape(8, 32, 1, 768), shape(16, 8, 1, 48)],
        _ => vec![shape(8, 32, 1, 96)],
    }
}

/// How many trips a helper runs in a round, given a trip's size, the registers that its early loads fill, and its terms.
pub fn helpers_share(size: usize, loaded_words: u32, term_bytes: u32, has_loops: bool) -> Option<u32> {
    let fits = |&share: &u32| {
        share * size as u32 <= 320 && share * loaded_words <= 32 && share * term_bytes <= 64 && !has_loops
    };
    [16, 8, 4, 2].into_iter().find(fits).or((size <= 600 && term_bytes <= 64).then_some(1))
}

/// How many trips an owner folds between two tests, given the size of the recurrence and a trip's terms.
pub fn folded_at_once(size: usize, term_bytes: u32) -> u32 {
    [16, 4].into_iter().find(|&trips| trips * size as u32 <= 128 && trips * term_bytes <= 64).unwrap_or(1)
}
