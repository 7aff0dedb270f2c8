//! For the loops of any function. Sizes are in instructions.

// Budgets.

/// How much code each may add to one module.
pub const VERSIONING_BUDGET: usize = 4_000;
pub const GATHERING_BUDGET: usize = 600;
pub const BATCHING_BUDGET: usize = 800;

/// To one function.
pub const SHORT_RUNS_BUDGET: usize = 600;

// Versioning.

pub const LARGEST_SHORT_RUN: usize = 300;
pub const LARGEST_NEST: usize = 600;
pub const LARGEST_INNERMOST_LOOP: usize = 1_500;

// Batches of trips.

pub const LARGEST_BATCH: usize = 400;
pub const BATCHED_TRIPS: usize = 4;
