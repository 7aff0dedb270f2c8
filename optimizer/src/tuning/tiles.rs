//! For the tiles of a thread. Sizes are in instructions.

// Which tile is taken.

pub const LARGEST_BODY: usize = 900;
/// Before lanes share their equal instructions.
pub const LARGEST_JAM: usize = 6_000;
pub const LARGEST_GPU_TILE: usize = 1_800;
pub const LARGEST_CPU_TILE: usize = 1_200;
/// A larger tile saves few more loads, and leaves no registers for starting them early.
pub const MOST_LANES: usize = 16;
pub const MOST_REGISTERS: usize = 100;
pub const BATCHING_BUDGET: usize = 400;
/// Another mapping must promise at most this share of the time.
pub const WORTHWHILE: f64 = 0.92;
/// What a tile is marked up by that only some sizes of data can use.
pub const GAMBLE: f64 = 1.4;

// The cost model.

/// Starting a thread, and the wait for its first load, which nothing of its own hides.
pub const THREAD_COST: f64 = 48.0;
/// The unit takes a warp 8 cycles. This model counts other instructions about twice.
pub const SPECIAL_FUNCTION_COST: f64 = 16.0;
pub const USUAL_TRIPS: f64 = 32.0;

// Unrolling.

pub const MOST_UNROLLED_TRIPS: u64 = 17;
/// The most that the function may grow to.
pub const LARGEST_UNROLLED: usize = 1_600;

// If-conversion.

pub const LONGEST_SIDE: usize = 48;

// Borders.

/// How far a neighbour on a torus may be.
pub const NEAR_BORDER: u32 = 8;
/// Of one line, how many are tried.
pub const MOST_ROW_LENGTHS: usize = 3;
/// What a tile across rows is marked up by if it has a loop and peels its borders. A thread that gives it up then runs
/// long after the others have ended.
pub const LONG_TAIL: f64 = 3.0;

// Loads for several trips.

pub const MOST_GROUPED_BYTES: u32 = 128;
pub const LARGEST_GROUPED_TRIP: usize = 120;
/// Loads that are fewer than one instruction in so many are not what the loop waits for.
pub const RAREST_LOAD: usize = 16;
