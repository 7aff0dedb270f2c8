//! Runs the threads that may wait for each other, as fibers on one core: a block, or a whole cooperative grid.
//!
//! Since it sees them all, it knows when none can go on, and says what each waits for.

use super::fiber::{Fiber, Fibers, Halt};
use crate::{Error, GridLimits, Result};
use kernel_image::abi::MAX_SHARED_BYTES;
use kernel_image::abi::Meeting;
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering};

/// Each takes two of the 65530 mappings that Linux allows a process.
const MAX_FIBERS: u32 = 8192;
const WARP_SIZE: usize = kernel_image::abi::WARP_SIZE as usize;

pub fn limits(block_size: u32, shared_bytes: u32) -> GridLimits {
    let concurrent_blocks = if shared_bytes <= MAX_SHARED_BYTES { MAX_FIBERS / block_size } else { 0 };
    GridLimits { shared_bytes: MAX_SHARED_BYTES, concurrent_blocks }
}

struct Thread {
    fiber: Option<Fiber>,
    halt: Halt,
}

/// A block or a warp.
struct Group {
    threads: Range<usize>,
    running: usize,
    waiting: usize,
}

pub struct Team<'a> {
    fibers: Fibers<'a>,
    stop: &'a AtomicU32,
    /// Compiled code prepares it, as it must on a GPU.
    shared_memory: Vec<u128>,
    first_index: u32,
    threads: Vec<Thread>,
    blocks: Vec<Group>,
    warps: Vec<Group>,
    /// Each with the answer to what it waited for.
    ready: VecDeque<(usize, u32)>,
    /// Those that wait for a word to change.
    watchers: Vec<usize>,
}

impl<'a> Team<'a> {
    pub fn new(fibers: Fibers<'a>, stop: &'a AtomicU32) -> Self {
        let (shared_memory, threads, blocks, warps, ready, watchers) = Default::default();
        Team { fibers, stop, shared_memory, first_index: 0, threads, blocks, warps, ready, watchers }
    }

    /// # Safety
    /// The fibers' words are what their entry expects.
    pub unsafe fn run(&mut self, blocks: Range<u32>) -> Result<()> {
        self.begin(blocks);
        // SAFETY: the caller's promise.
        let outcome = unsafe { self.take_turns() };
        if self.threads.iter().any(|thread| thread.fiber.is_some()) {
            // They may hold monitors that other teams wait for.
            self.stop.store(0, Ordering::SeqCst);
            self.threads.iter_mut().filter_map(|thread| thread.fiber.take()).for_each(|fiber| self.fibers.end(fiber));
        }
        outcome
    }

    fn begin(&mut self, blocks: Range<u32>) {
        let size = self.block_size();
        let count = blocks.len() * size;
        let group = |threads: Range<usize>| Group { running: threads.len(), waiting: 0, threads };
        let warps_of = |block: &Group| {
            let end = block.threads.end;
            block.threads.clone().step_by(WARP_SIZE).map(move |first| group(first..end.min(first + WARP_SIZE)))
        };
        self.first_index = blocks.start * size as u32;
        self.shared_memory.resize(blocks.len() * self.shared_units(), u128::MAX);
        self.threads = (0..count).map(|_| Thread { fiber: None, halt: Halt::Paused }).collect();
        self.blocks = (0..count).step_by(size).map(|first| group(first..first + size)).collect();
        self.warps = self.blocks.iter().flat_map(warps_of).collect();
        self.ready = (0..count).map(|id| (id, 0)).collect();
        self.watchers.clear();
    }

    unsafe fn take_turns(&mut self) -> Result<()> {
        let (mut pauses, mut has_woken_all) = (0, false);
        loop {
            while let Some((id, answer)) = self.ready.pop_front() {
                // SAFETY: the caller's promise.
                match unsafe { self.take_turn(id, answer)? } {
                    Halt::Ended => has_woken_all = false,
                    Halt::Paused => pauses += 1,
                    Halt::Meets(..) => {}
                }
                if pauses > self.ready.len() {
                    pauses = 0;
                    self.wake_watchers(false);
                    std::thread::yield_now();
                }
            }
            if self.blocks.iter().all(|block| block.running == 0) {
                return Ok(());
            }
            self.wake_watchers(false);
            // Each watcher gets one more look, since it may find that its block has been stopped.
            if self.ready.is_empty() && !std::mem::replace(&mut has_woken_all, true) {
                self.wake_watchers(true);
            }
            if self.ready.is_empty() {
                let has_other_outcome = self.stop.load(Ordering::SeqCst) < self.first_index + self.threads.len() as u32;
                return if has_other_outcome { Ok(()) } else { Err(self.deadlock()) };
            }
        }
    }

    unsafe fn take_turn(&mut self, id: usize, answer: u32) -> Result<Halt> {
        let size = self.block_size();
        let (block, warp) = (id / size, id / size * size.div_ceil(WARP_SIZE) + id % size / WARP_SIZE);
        let memory = self.shared_memory.as_mut_ptr().wrapping_add(block * self.shared_units());
        let mut fiber = match self.threads[id].fiber.take() {
            Some(fiber) => fiber,
            // SAFETY: the caller's promise; the memory stays until `run` has ended every fiber.
            None => unsafe { self.fibers.start(self.first_index + id as u32, memory.cast())? },
        };
        let halt = fiber.resume(answer);
        self.threads[id].halt = halt;
        match halt {
            Halt::Ended => {
                self.blocks[block].running -= 1;
                self.warps[warp].running -= 1;
            }
            Halt::Paused => self.ready.push_back((id, 0)),
            Halt::Meets(Meeting::Barrier, ..) => self.blocks[block].waiting += 1,
            Halt::Meets(Meeting::Ballot | Meeting::Shuffle, ..) => self.warps[warp].waiting += 1,
            Halt::Meets(Meeting::Change, ..) => self.watchers.push(id),
        }
        match halt {
            Halt::Ended => self.fibers.end(fiber),
            _ => self.threads[id].fiber = Some(fiber),
        }
        if let Some(threads) = self.blocks[block].take_if_complete() {
            self.open_barrier(threads);
        }
        if let Some(lanes) = self.warps[warp].take_if_complete() {
            self.exchange(lanes)?;
        }
        Ok(halt)
    }

    fn open_barrier(&mut self, threads: Range<usize>) {
        let any = self.threads[threads.clone()].iter().any(|thread| matches!(thread.halt, Halt::Meets(_, 1.., _)));
        let waiting = threads.filter(|&id| self.threads[id].fiber.is_some());
        self.ready.extend(waiting.map(|id| (id, u32::from(any))));
    }

    fn exchange(&mut self, warp: Range<usize>) -> Result<()> {
        let lanes = &self.threads[warp.clone()];
        let request = |lane: usize| match lanes.get(lane)?.halt {
            Halt::Meets(meeting, value, source) => Some((lane, meeting, value as u32, source as usize)),
            _ => None,
        };
        let requests = || (0..lanes.len()).filter_map(request);
        let ballot = requests().fold(0, |bits, (lane, _, vote, _)| bits | u32::from(vote != 0) << lane);
        let first_meeting = requests().next().map(|(_, meeting, ..)| meeting);
        for (lane, meeting, own, source) in requests() {
            if Some(meeting) != first_meeting {
                let index = self.first_index as usize + warp.start + lane;
                return Err(Error::Deadlock(format!(
                    "thread {index} makes another Warp call than the rest of its warp"
                )));
            }
            let shuffled = request(source).map_or(own, |(_, _, value, _)| value);
            self.ready.push_back((warp.start + lane, if meeting == Meeting::Ballot { ballot } else { shuffled }));
        }
        Ok(())
    }

    fn wake_watchers(&mut self, all: bool) {
        let has_changed = |&mut id: &mut usize| {
            let Halt::Meets(_, address, value) = self.threads[id].halt else { return true };
            // SAFETY: the kernel has just read this word, of memory that lasts for the launch, atomically.
            all || unsafe { AtomicU32::from_ptr(address as *mut u32) }.load(Ordering::Acquire) != value
        };
        self.ready.extend(self.watchers.extract_if(.., has_changed).map(|id| (id, 0)));
    }

    /// Names the first thread for each kind of wait.
    fn deadlock(&self) -> Error {
        let kinds: [(&[Meeting], &str); 3] = [
            (&[Meeting::Barrier], "at a barrier"),
            (&[Meeting::Ballot, Meeting::Shuffle], "in a Warp call"),
            (&[Meeting::Change], "for a monitor, a named barrier or the grid's barrier"),
        ];
        let waits = kinds.into_iter().filter_map(|(meetings, text)| {
            let waits = |thread: &Thread| matches!(thread.halt, Halt::Meets(kind, ..) if meetings.contains(&kind));
            Some(format!("thread {} waits {text}", self.first_index as usize + self.threads.iter().position(waits)?))
        });
        Error::Deadlock(waits.collect::<Vec<_>>().join(", and "))
    }

    fn block_size(&self) -> usize {
        self.fibers.grid.block_size() as usize
    }

    fn shared_units(&self) -> usize {
        (self.fibers.grid.shared_bytes as usize).div_ceil(size_of::<u128>())
    }
}

impl Group {
    /// Its threads, once all that still run are waiting for each other.
    fn take_if_complete(&mut self) -> Option<Range<usize>> {
        (self.waiting > 0 && self.waiting == self.running).then(|| {
            self.waiting = 0;
            self.threads.clone()
        })
    }
}
