//! One thread's way to and from the device: a queue and two staging buffers, of which the device copies one while the
//! thread copies the other.

use super::{HostArray, MAX_CHUNK_BYTES, Piece};
use crate::backend::{Comparison, Direction, Memory, Output, Queue, Summary};
use crate::{Device, Result, lock};
use std::slice;
use std::time::Instant;

/// Holds the mask of a chunk of bytes, or the summaries of the largest array.
const SCRATCH_BYTES: usize = MAX_CHUNK_BYTES / 8;
/// A chunk, then its mask.
const BUFFER_BYTES: usize = MAX_CHUNK_BYTES + SCRATCH_BYTES;

/// It keeps its memory between transfers, since pinning is slow.
pub struct Lane {
    queue: Box<dyn Queue>,
    buffers: [u64; 2],
    /// Device memory.
    scratch: u64,
}

impl Lane {
    /// Lends an idle lane, or a new one, and waits for what `work` queued there.
    pub(super) fn lend<T>(device: &Device, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let idle = lock(&device.idle_lanes).pop();
        let mut lane = idle.map_or_else(|| Self::new(device), Ok)?;
        let outcome = work(&mut lane);
        let finished = lane.queue.finish();
        lock(&device.idle_lanes).push(lane);
        outcome.and_then(|value| finished.map(|()| value))
    }

    /// Gives its memory back to the device's pools.
    pub fn retire(self, device: &Device) -> Result<()> {
        // SAFETY: the blocks are its own, and `lend` has waited for all that used them.
        unsafe { device.free(Memory::Device, self.scratch).and(device.free(Memory::Staging, self.buffers[0])) }
    }

    fn new(device: &Device) -> Result<Self> {
        let queue = device.take_queue()?;
        let scratch = device.allocate(Memory::Device, SCRATCH_BYTES)?;
        match device.allocate(Memory::Staging, 2 * BUFFER_BYTES) {
            Ok(staging) => Ok(Self { queue, buffers: [staging, staging + BUFFER_BYTES as u64], scratch }),
            // SAFETY: the block has never been used.
            Err(error) => unsafe { device.free(Memory::Device, scratch) }.and(Err(error)),
        }
    }

    /// `take` gives the next piece, and is told whether this lane last had to wait for the bus.
    ///
    /// # Safety
    /// The pieces lie within the array, and `target` is device memory with room for it.
    pub(super) unsafe fn upload(
        &mut self,
        target: u64,
        array: &dyn HostArray,
        take: impl Fn(bool) -> Option<Piece>,
    ) -> Result<()> {
        let mut is_bus_behind = false;
        for buffer in self.buffers.into_iter().cycle() {
            let Some(piece) = take(is_bus_behind) else { break };
            let ((offset, bytes), start) = (byte_range(array, &piece), Instant::now());
            // SAFETY: a piece fits the buffer, whose last copy the previous round has waited for.
            array.read(piece.elements.start, unsafe { slice::from_raw_parts_mut(buffer as *mut u8, bytes) })?;
            let filling = start.elapsed();
            self.queue.finish()?;
            is_bus_behind = start.elapsed() - filling > filling / 8;
            // SAFETY: the caller's promise; the buffer is left alone until the next round has waited.
            unsafe { self.queue.upload_in_line(target + offset, buffer, bytes)? };
        }
        self.queue.finish()
    }

    /// # Safety
    /// The pieces lie within the array, and `source` and their snapshot are device memory of its size.
    pub(super) unsafe fn download(
        &mut self,
        array: &dyn HostArray,
        source: u64,
        pieces: &mut dyn Iterator<Item = &Piece>,
    ) -> Result<()> {
        let mut arrived = None;
        for (piece, buffer) in pieces.zip(self.buffers.into_iter().cycle()) {
            // SAFETY: the caller's promise; `arrived` is in the other buffer, and was waited for.
            unsafe {
                self.request(array, source, piece, buffer)?;
                arrived.map_or(Ok(()), |(piece, buffer)| store(array, piece, buffer))?;
            }
            self.queue.finish()?;
            arrived = Some((piece, buffer));
        }
        // SAFETY: it was waited for.
        arrived.map_or(Ok(()), |(piece, buffer)| unsafe { store(array, piece, buffer) })
    }

    /// # Safety
    /// Given the summaries' address, `comparison` is a valid one that makes `chunks` of them.
    pub(super) unsafe fn summarize(
        &mut self,
        chunks: usize,
        comparison: impl FnOnce(u64) -> Comparison,
    ) -> Result<Vec<Summary>> {
        let bytes = chunks * size_of::<Summary>();
        assert!(bytes <= SCRATCH_BYTES, "an array has fewer than 2^31 elements");
        // SAFETY: the summaries fit the scratch memory and the buffer, and are read after they have arrived.
        unsafe {
            self.queue.zero(self.scratch, bytes)?;
            self.queue.compare(&comparison(self.scratch))?;
            self.queue.copy(Direction::Down, self.buffers[0], self.scratch, bytes)?;
            self.queue.finish()?;
            Ok(slice::from_raw_parts(self.buffers[0] as *const Summary, chunks).to_vec())
        }
    }

    /// Queues the copies that bring a piece, and its mask if it needs one, into an idle buffer.
    unsafe fn request(&mut self, array: &dyn HostArray, source: u64, piece: &Piece, buffer: u64) -> Result<()> {
        let (offset, bytes) = byte_range(array, piece);
        if let Some(snapshot) = piece.snapshot {
            let comparison = Comparison {
                current: source + offset,
                snapshot: snapshot + offset,
                element_bytes: array.element_bytes(),
                length: piece.elements.len(),
                output: Output::Mask { address: self.scratch },
            };
            // SAFETY: a piece's mask fits the scratch memory and the buffer's end.
            unsafe {
                self.queue.compare(&comparison)?;
                self.queue.copy(Direction::Down, mask_in(buffer), self.scratch, 4 * mask_words(piece))?;
            }
        }
        // SAFETY: a piece fits the buffer.
        unsafe { self.queue.copy(Direction::Down, buffer, source + offset, bytes) }
    }
}

/// Stores a piece that has arrived in a buffer.
unsafe fn store(array: &dyn HostArray, piece: &Piece, buffer: u64) -> Result<()> {
    // SAFETY: the copies that `request` queued have filled both ranges.
    let (elements, mask) = unsafe {
        let mask = piece.snapshot.map(|_| slice::from_raw_parts(mask_in(buffer) as *const u32, mask_words(piece)));
        (slice::from_raw_parts(buffer as *const u8, byte_range(array, piece).1), mask)
    };
    array.write(piece.elements.start, elements, mask)
}

fn byte_range(array: &dyn HostArray, piece: &Piece) -> (u64, usize) {
    ((piece.elements.start * array.element_bytes()) as u64, piece.elements.len() * array.element_bytes())
}

fn mask_in(buffer: u64) -> u64 {
    buffer + MAX_CHUNK_BYTES as u64
}

fn mask_words(piece: &Piece) -> usize {
    piece.elements.len().div_ceil(32)
}
