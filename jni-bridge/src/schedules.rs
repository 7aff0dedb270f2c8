//! Chooses how a launch's indices are laid over threads: one each, a tile each, or by one of the schedules for a block.

use crate::Grid;
use crate::backend::Launch;
use kernel_image::target::WARP_SIZE;
use kernel_image::{AccessPattern, BlockKind, BlockSchedule, Formula, Matrix, Tile};
use switches::ALWAYS_TILE;

/// Fewer trips in all do not repay loading a schedule's code.
const LEAST_WORK: u64 = 1 << 20;
/// A chain runs many times, and a thread that walks a row alone waits for memory at every few trips.
const LEAST_CHAINED_ROWS: u64 = 1 << 16;
/// A product ends each of its indices on its own, which costs as much as some dozens of trips.
const SHORTEST_PRODUCT: u32 = 64;

/// Gives a tile that lies across rows its step. Nothing if they are shorter than a warp, or too few.
pub fn for_launch(tile: Option<Tile>, row_length: Option<&Formula>, launch: &Launch) -> Option<Tile> {
    let (tile, Some(formula)) = (tile?, row_length) else { return tile };
    let (numbers, least) = (Numbers::of(launch), if *ALWAYS_TILE { 1 } else { WARP_SIZE });
    let most = (numbers.end - numbers.first) / tile.counts[0];
    numbers.positive(formula).filter(|step| (least..=most).contains(step)).map(|step| Tile { steps: [step, 1], ..tile })
}

/// `fewest` whole tiles keep the device busy.
pub fn tiles_pay(tile: &Tile, extent: [u32; 2], fewest: u32) -> bool {
    let whole = [0, 1].map(|axis| extent[axis] / (tile.counts[axis] * tile.steps[axis]) * tile.steps[axis]);
    whole[0] * whole[1] >= if *ALWAYS_TILE { 1 } else { fewest }
}

/// The place of the schedule that promises the least time, the first among equals, and its grid.
pub fn choose<'s>(
    schedules: impl Iterator<Item = &'s BlockSchedule>,
    launch: &Launch,
    processors: u32,
    is_chained: bool,
) -> Option<(usize, Grid)> {
    if launch.is_index_by_index {
        return None;
    }
    let numbers = Numbers::of(launch);
    let offers = schedules.enumerate().filter_map(|(place, schedule)| {
        let (blocks, time) = numbers.offer(schedule, processors, is_chained)?;
        let (threads, shared_bytes) = ([schedule.threads, 1, 1], schedule.shared_bytes);
        Some((time, place, Grid { blocks: [blocks, 1, 1], threads, shared_bytes, cooperative: false }))
    });
    offers.min_by_key(|offer| offer.0).map(|(_, place, grid)| (place, grid))
}

struct Numbers<'a> {
    /// The launch's indices, in their linear order.
    first: u32,
    end: u32,
    /// A typical `x` and `y`, the width and the height.
    fixed: [u32; 4],
    parameters: &'a [u64],
}

impl<'a> Numbers<'a> {
    fn of(launch: &Launch<'a>) -> Numbers<'a> {
        let (origin, extent) = (launch.origin(), launch.extent());
        let first = origin[1] * launch.width + origin[0];
        let middle = [0, 1].map(|axis| origin[axis] + extent[axis] / 2);
        let fixed = [middle[0], middle[1], launch.width, launch.height];
        Numbers { first, end: first + extent[0] * extent[1], fixed, parameters: launch.parameters }
    }

    /// The number of blocks and a measure of their time, if the schedule suits the launch.
    fn offer(&self, schedule: &BlockSchedule, processors: u32, is_chained: bool) -> Option<(u32, u64)> {
        let count = Some(self.end - self.first).filter(|&count| count > 0)?;
        let trips = schedule.trips.as_ref().map_or(Some(u32::MAX), |trips| self.positive(trips))?;
        let walks_rows = matches!(schedule.kind, BlockKind::Teams { pattern: AccessPattern::Strided, .. });
        let least = if is_chained && walks_rows { LEAST_CHAINED_ROWS } else { LEAST_WORK };
        if u64::from(count) * u64::from(trips) < least && !*ALWAYS_TILE {
            return None;
        }
        match &schedule.kind {
            BlockKind::Product { matrix, tile, depth, cost } => {
                let blocks = self.tiles(matrix, *tile)?;
                // A test's launch takes the first that fits.
                let (shortest, cost) = if *ALWAYS_TILE { (0, 0) } else { (SHORTEST_PRODUCT, *cost) };
                let time = u64::from(blocks.div_ceil(processors)) * u64::from(cost);
                (trips >= shortest.max(*depth)).then_some((blocks, time))
            }
            BlockKind::Teams { indices, least_trips, most_indices, .. } => {
                let most = most_indices.saturating_mul(processors);
                (count <= most && trips >= *least_trips).then_some((count.div_ceil(*indices), 0))
            }
        }
    }

    /// How many tiles cover the launch's rows, or all of the matrices that it has a part of. Each lies within one.
    fn tiles(&self, matrix: &Matrix, tile: [u32; 2]) -> Option<u32> {
        matrix.divisors.iter().try_for_each(|divisor| self.positive(divisor).map(drop))?;
        let columns = self.positive(&matrix.columns)?;
        let unit = matrix.elements.as_ref().map_or(Some(columns), |elements| self.positive(elements))?;
        let units = self.end.div_ceil(unit) - self.first / unit;
        let (rows, batch) = if matrix.elements.is_some() { (unit / columns, units) } else { (units, 1) };
        let fits = columns >= tile[0] && rows >= tile[1] && self.end.next_multiple_of(unit) <= i32::MAX as u32;
        fits.then(|| columns.div_ceil(tile[0]) * rows.div_ceil(tile[1]) * batch)
    }

    fn positive(&self, formula: &Formula) -> Option<u32> {
        let argument = |place: usize| match place.checked_sub(self.fixed.len()) {
            None => Some(self.fixed[place] as i32),
            Some(parameter) => self.parameters.get(parameter).map(|&word| word as i32),
        };
        formula.evaluate(&argument).filter(|&value| value > 0).map(|value| value as u32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The parameters are the columns and the elements of each matrix.
    fn tiles(indices: [u32; 2], parameters: &[u64]) -> Option<u32> {
        let [columns, elements] = [4, 5].map(Formula::Argument);
        let matrix = Matrix { columns, elements: (parameters.len() > 1).then_some(elements), divisors: Vec::new() };
        Numbers { first: indices[0], end: indices[1], fixed: [0; 4], parameters }.tiles(&matrix, [32, 64])
    }

    #[test]
    fn tiles_cover_the_rows_and_the_matrices_that_a_launch_has_a_part_of() {
        assert_eq!(tiles([0, 100 * 64], &[100]), Some(4));
        assert_eq!(tiles([99, 100 * 64 + 1], &[100]), Some(4 * 2));
        assert_eq!(tiles([6999, 14001], &[100, 7000]), Some(4 * 2 * 3));
    }

    #[test]
    fn a_chain_gives_teams_to_fewer_rows() {
        let blocks = |pattern, is_chained| {
            let schedule = BlockSchedule {
                kind: BlockKind::Teams { indices: 16, pattern, least_trips: 48, most_indices: 64 },
                threads: 160,
                shared_bytes: 0,
                cards: kernel_image::Cards::All,
                trips: Some(Formula::Constant(576)),
                ptx: String::new(),
                cpu_object: Vec::new(),
            };
            let numbers = Numbers { first: 0, end: 192, fixed: [0; 4], parameters: &[] };
            numbers.offer(&schedule, 132, is_chained).map(|offer| offer.0)
        };
        assert_eq!(blocks(AccessPattern::Strided, true), Some(12));
        assert_eq!([blocks(AccessPattern::Strided, false), blocks(AccessPattern::Uniform, true)], [None; 2]);
    }

    #[test]
    fn a_tile_must_fit_and_no_index_may_wrap() {
        assert_eq!(tiles([0, 31 * 1000], &[31]), None);
        assert_eq!(tiles([0, 100 * 63], &[100]), None);
        assert_eq!(tiles([0, 10_000], &[u64::from(-100_i32 as u32)]), None);
        assert_eq!(tiles([0, i32::MAX as u32], &[100]), None);
    }
}
