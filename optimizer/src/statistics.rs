//! How often each transformation fired.

use kernel_image::{BlockKind, BlockSchedule, Cards};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Statistics {
    pub functions_merged: u32,
    pub calls_inlined: u32,
    pub parameters_removed: u32,
    pub results_removed: u32,
    /// Replaced by a constant or by an earlier value.
    pub values_replaced: u32,
    pub loads_forwarded: u32,
    pub branches_folded: u32,
    pub jumps_threaded: u32,
    /// Implied by an earlier check, a branch or an allocation.
    pub checks_removed: u32,
    pub allocations_removed: u32,
    /// Moved to where the object escapes.
    pub allocations_sunk: u32,
    /// Unrolled, so that the elements of a short array become variables.
    pub array_loops_unrolled: u32,
    pub arrays_on_stack: u32,
    /// Those that go to their index's private heap.
    pub private_allocations: u32,
    /// Parameters and results that were split into their object's fields.
    pub references_unboxed: u32,
    /// Parameters whose object's fields are passed in and handed back instead.
    pub objects_lent: u32,
    /// Implied by the ranges of their operands.
    pub checks_proven: u32,
    pub values_hoisted: u32,
    pub loops_versioned: u32,
    /// Replaced by a test before a loop.
    pub checks_hoisted: u32,
    /// Moved ahead of loads, stores or arithmetic in their block.
    pub checks_advanced: u32,
    /// Tested with their neighbours, by one branch.
    pub checks_gathered: u32,
    pub indices_widened: u32,
    /// Fields and elements that a loop keeps in registers, and stores once.
    pub places_promoted: u32,
    pub loops_batched: u32,
    /// Elements of small tables that became constants.
    pub table_elements_folded: u32,
    /// Loops that multiply four bytes at once.
    pub byte_dots_formed: u32,
    /// Arrays of atomic counters that a block gathers in a copy.
    pub bins_privatised: u32,
    pub recursions_looped: u32,
    /// Planes whose warps run along `y`.
    pub warps_turned: u32,
    pub tiles_made: u32,
    /// This and the next seven count only what ends up in a tile.
    pub loops_unrolled: u32,
    pub branches_selected: u32,
    /// Runs of elements that one wide access moves.
    pub accesses_joined: u32,
    /// Loops that load for several trips at once what a warp reads alike.
    pub loads_grouped: u32,
    /// Tests of a border that a tile leaves to the body.
    pub borders_peeled: u32,
    /// Likewise, remainders that wrap a neighbour around.
    pub wraps_peeled: u32,
    /// Loops over a window that got a constant number of trips.
    pub windows_counted: u32,
    /// Loads behind a test of a border that read element 0 where it fails.
    pub loads_masked: u32,
    /// Tiles that lie across the rows of a line.
    pub rows_tiled: u32,
    /// Tiles that a block owns, of each size.
    pub products_staged: u32,
    pub tensor_cores_used: u32,
    /// Products that fetch their operands by asynchronous copies.
    pub copies_pipelined: u32,
    /// Kernels whose indices each get a team of threads.
    pub teams_made: u32,
    /// Sums, and the like, of which each thread of a team keeps a part.
    pub sums_regrouped: u32,
    /// Arrays of rows that are indexed flat.
    pub matrices_flattened: u32,
}

impl Statistics {
    pub(crate) fn count_schedule(&mut self, schedule: &BlockSchedule) {
        *match (&schedule.kind, schedule.cards) {
            (BlockKind::Product { .. }, Cards::All | Cards::WithCopies) => &mut self.products_staged,
            (BlockKind::Product { .. }, _) => &mut self.tensor_cores_used,
            (BlockKind::Teams { .. }, _) => &mut self.teams_made,
        } += 1;
    }
}
