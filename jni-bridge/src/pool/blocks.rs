//! A pool's books: which blocks are taken, which idle, and which of those should go.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::time::{Duration, Instant};

/// A block that has idled for so long goes, and a need is forgotten after once to twice as long.
const RECENT: Duration = Duration::from_secs(10);
/// So much may idle beside twice what recent launches needed.
const SPARE_BYTES: usize = 64 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Block {
    pub bytes: usize,
    pub address: u64,
}

pub struct Blocks {
    /// Sizes by address.
    taken: HashMap<u64, usize>,
    taken_bytes: usize,
    idle: BTreeMap<Block, Instant>,
    idle_by_age: BTreeSet<(Instant, Block)>,
    idle_bytes: usize,
    period_start: Instant,
    /// The most that was taken in this period.
    peak_bytes: usize,
    /// In this period and the last: how far below its peak the taken memory fell. So resident data does not count.
    needs: [usize; 2],
}

impl Blocks {
    pub fn new(now: Instant) -> Self {
        Self {
            taken: HashMap::new(),
            taken_bytes: 0,
            idle: BTreeMap::new(),
            idle_by_age: BTreeSet::new(),
            idle_bytes: 0,
            period_start: now,
            peak_bytes: 0,
            needs: [0; 2],
        }
    }

    pub fn idle_bytes(&self) -> usize {
        self.idle_bytes
    }

    pub fn add_taken(&mut self, block: Block) {
        self.taken.insert(block.address, block.bytes);
        self.taken_bytes += block.bytes;
        self.peak_bytes = self.peak_bytes.max(self.taken_bytes);
    }

    /// Takes the smallest idle block that fits. One up to twice as large will do where a new one would be too many.
    pub fn reuse(&mut self, least: usize, most: usize) -> Option<u64> {
        let most = if self.idle_bytes + most > self.idle_limit() { 2 * most } else { most };
        let fitting = Block { bytes: least, address: 0 }..=Block { bytes: most, address: u64::MAX };
        let block = *self.idle.range(fitting).next()?.0;
        self.remove_idle(block);
        self.add_taken(block);
        Some(block.address)
    }

    /// Returns whether it was taken.
    pub fn give_back(&mut self, address: u64, now: Instant) -> bool {
        let Some(bytes) = self.taken.remove(&address) else { return false };
        self.taken_bytes -= bytes;
        self.needs[0] = self.needs[0].max(self.peak_bytes - self.taken_bytes);
        self.idle.insert(Block { bytes, address }, now);
        self.idle_by_age.insert((now, Block { bytes, address }));
        self.idle_bytes += bytes;
        true
    }

    /// Whether the oldest idle block should go.
    pub fn has_surplus(&mut self, now: Instant) -> bool {
        if now - self.period_start >= RECENT {
            (self.period_start, self.peak_bytes, self.needs) = (now, self.taken_bytes, [0, self.needs[0]]);
        }
        self.idle_bytes > self.idle_limit() || self.idle_by_age.first().is_some_and(|&(since, _)| now - since >= RECENT)
    }

    pub fn remove_oldest(&mut self) -> Option<Block> {
        let (_, block) = *self.idle_by_age.first()?;
        self.remove_idle(block);
        Some(block)
    }

    pub fn remove_taken(&mut self) -> impl Iterator<Item = Block> {
        self.taken_bytes = 0;
        self.taken.drain().map(|(address, bytes)| Block { bytes, address })
    }

    fn idle_limit(&self) -> usize {
        SPARE_BYTES + 2 * self.needs[0].max(self.needs[1])
    }

    fn remove_idle(&mut self, block: Block) {
        if let Some(since) = self.idle.remove(&block) {
            self.idle_by_age.remove(&(since, block));
            self.idle_bytes -= block.bytes;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MIB: usize = 1 << 20;

    /// Takes a block and gives it back, drops any surplus, and returns whether the block was new.
    fn launch(blocks: &mut Blocks, bytes: usize, now: Instant) -> bool {
        let reused = blocks.reuse(bytes, bytes);
        let address = reused.unwrap_or_else(|| {
            blocks.add_taken(Block { bytes, address: bytes as u64 });
            bytes as u64
        });
        assert!(blocks.give_back(address, now));
        while blocks.has_surplus(now) {
            blocks.remove_oldest();
        }
        reused.is_none()
    }

    #[test]
    fn launches_of_many_sizes_leave_twice_the_largest_whatever_is_resident() {
        let now = Instant::now();
        let mut blocks = Blocks::new(now);
        blocks.add_taken(Block { bytes: 50_000 * MIB, address: 1 });
        for size in (1..=500).chain((1..500).rev()) {
            launch(&mut blocks, size * MIB, now);
            assert!(blocks.idle_bytes() <= 1000 * MIB + SPARE_BYTES);
        }
    }

    #[test]
    fn sizes_that_take_turns_come_to_need_no_new_block() {
        let start = Instant::now();
        let mut blocks = Blocks::new(start);
        for round in 0..30 {
            let now = start + round * RECENT / 4;
            let new = [900, 700, 1000, 800, 600, 100].map(|size| launch(&mut blocks, size * MIB, now));
            assert!(round < 2 || !new.contains(&true), "round {round}: {new:?}");
        }
    }

    #[test]
    fn a_large_block_goes_while_small_launches_go_on() {
        let start = Instant::now();
        let mut blocks = Blocks::new(start);
        launch(&mut blocks, 1000 * MIB, start);
        launch(&mut blocks, MIB, start + RECENT / 2);
        assert_eq!(blocks.idle_bytes(), 1001 * MIB);
        assert!(!launch(&mut blocks, MIB, start + RECENT));
        assert_eq!(blocks.idle_bytes(), MIB);
    }
}
