//! Moves large arrays between the Java heap and a device.
//!
//! A GPU copies at full speed only from and to pinned memory, and one core fills that at a fifth of the bus's rate. So
//! an array is cut into pieces, which several threads take in turn, each through a [`Lane`] of its own.
//!
//! Writing back compares the array with a snapshot on the device. A first pass finds, in each chunk, the range that
//! holds the changes. A range that changed wholly is copied; any other comes with a mask from a second pass.

mod host_array;
mod lane;
mod masked;
mod uncached;

pub use host_array::{HostArray, RawArray};
pub use lane::Lane;

use crate::backend::{Comparison, Output};
use crate::{Device, Error, Result, lock};
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

const MIN_CHUNK_BYTES: usize = 1 << 20;
const MAX_CHUNK_BYTES: usize = 4 << 20;
/// Two of these for each lane stay in the processor's cache, where the device reads them. On a host whose memory is
/// busy, larger ones go a quarter slower.
const MAX_UPLOAD_CHUNK_BYTES: usize = 2 << 20;
/// More than these gain nothing in one direction of the bus.
const MAX_LANES: usize = 12;

/// Some of an array's elements, a chunk at most.
struct Piece {
    elements: Range<usize>,
    /// If only changed elements may be stored: the address of the snapshot's element 0.
    snapshot: Option<u64>,
}

pub fn start_threads() -> Result<ThreadPool> {
    let threads = crate::cpu::cores().min(2 * MAX_LANES);
    Ok(ThreadPoolBuilder::new().num_threads(threads).thread_name(|_| "sassafras-copy".into()).build()?)
}

/// # Safety
/// `target` is device memory with room for the array.
pub unsafe fn upload(device: &Device, target: u64, array: &dyn HostArray) -> Result<()> {
    // SAFETY: the pieces lie within the array.
    share(device, &chunks(device, array, MAX_UPLOAD_CHUNK_BYTES), |lane, pieces| unsafe {
        lane.upload(target, array, pieces)
    })
}

/// # Safety
/// `source` is device memory of the array's size.
pub unsafe fn download(device: &Device, array: &dyn HostArray, source: u64) -> Result<()> {
    // In this direction it is at the end that the bus waits for the threads.
    let mut pieces = chunks(device, array, MAX_CHUNK_BYTES);
    pieces.reverse();
    // SAFETY: the pieces lie within the array.
    share(device, &pieces, |lane, pieces| unsafe { lane.download(array, source, pieces) })
}

/// # Safety
/// `source` and `snapshot` are device memory of the array's size, aligned to its elements.
pub unsafe fn write_back(device: &Device, array: &dyn HostArray, source: u64, snapshot: u64) -> Result<usize> {
    let (element_bytes, length) = (array.element_bytes(), array.length());
    if length == 0 {
        return Ok(0);
    }
    let chunk_length = chunk_length(device, array, MAX_CHUNK_BYTES);
    let comparison = |address| {
        let output = Output::Summaries { address, chunk_length };
        Comparison { current: source, snapshot, element_bytes, length, output }
    };
    // SAFETY: the caller's promise.
    let summaries = Lane::lend(device, |lane| unsafe { lane.summarize(length.div_ceil(chunk_length), comparison) })?;

    let changed_chunks = summaries.iter().enumerate().filter(|(_, summary)| summary.changed > 0);
    let pieces: Vec<_> = changed_chunks
        .map(|(chunk, summary)| {
            let start = chunk * chunk_length;
            let elements = start + !summary.inverted_first as usize..start + summary.end as usize;
            let mixed = elements.len() > summary.changed as usize;
            Piece { elements, snapshot: mixed.then_some(snapshot) }
        })
        .collect();
    // SAFETY: the pieces lie within the array.
    share(device, &pieces, |lane, pieces| unsafe { lane.download(array, source, pieces) })?;
    Ok(pieces.iter().map(|piece| piece.elements.len() * element_bytes).sum())
}

/// As [`write_back`], from two copies that the host has.
///
/// # Safety
/// `source` and `snapshot` are host memory of the array's size, which nobody is writing.
pub unsafe fn store_changes(array: &dyn HostArray, source: u64, snapshot: u64) -> Result<()> {
    let size = array.element_bytes();
    // SAFETY: the caller's promise.
    let [source, snapshot] =
        [source, snapshot].map(|copy| unsafe { std::slice::from_raw_parts(copy as *const u8, array.length() * size) });
    let mut mask = Vec::with_capacity(array.length().div_ceil(32));
    crate::cpu::for_each_mask_word(source, snapshot, size, |_, word| mask.push(word));
    array.write(0, source, Some(&mask))
}

/// Smaller arrays have smaller chunks, so that every thread has some to overlap.
fn chunk_length(device: &Device, array: &dyn HostArray, most_bytes: usize) -> usize {
    let share = array.length() * array.element_bytes() / (4 * device.transfer_threads.current_num_threads());
    share.next_power_of_two().clamp(MIN_CHUNK_BYTES, most_bytes) / array.element_bytes()
}

/// The first chunks grow from a fraction of the size, so that the bus is busy while the threads fill their first buffers.
fn chunks(device: &Device, array: &dyn HostArray, most_bytes: usize) -> Vec<Piece> {
    let (length, step) = (array.length(), chunk_length(device, array, most_bytes));
    let least = if length > MAX_LANES * step { step / 8 } else { step };
    let mut pieces: Vec<Piece> = Vec::new();
    let mut start = 0;
    while start < length {
        let end = length.min(start + step.min(least * (pieces.len() + 1)));
        pieces.push(Piece { elements: start..end, snapshot: None });
        start = end;
    }
    pieces
}

/// Has this thread and some others move the pieces, each taking the next when it is ready for one.
fn share(
    device: &Device,
    pieces: &[Piece],
    work: impl Fn(&mut Lane, &mut dyn Iterator<Item = &Piece>) -> Result<()> + Sync,
) -> Result<()> {
    if pieces.is_empty() {
        return Ok(());
    }
    let next = AtomicUsize::new(0);
    let work =
        |lane: &mut Lane| work(lane, &mut std::iter::from_fn(|| pieces.get(next.fetch_add(1, Ordering::Relaxed))));
    // Transfers that run together, as one up and one down, share the threads.
    let transfers = device.transfers.fetch_add(1, Ordering::Relaxed) + 1;
    let threads = (device.transfer_threads.current_num_threads() / transfers).clamp(1, MAX_LANES);
    let helpers = pieces.len().div_ceil(2).min(threads) - 1;
    let helpers_outcome = Mutex::new(Ok(()));
    let own_outcome = Lane::lend(device, |own_lane| {
        device.transfer_threads.in_place_scope(|scope| {
            for _ in 0..helpers {
                scope.spawn(|_| match Lane::lend(device, |lane| Ok(work(lane))) {
                    // With no lane it has taken no piece, and the others do its share.
                    Ok(Ok(())) | Err(Error::OutOfMemory(_)) => {}
                    Ok(Err(error)) | Err(error) => *lock(&helpers_outcome) = Err(error),
                });
            }
            work(own_lane)
        })
    });
    device.transfers.fetch_sub(1, Ordering::Relaxed);
    own_outcome.and(std::mem::replace(&mut lock(&helpers_outcome), Ok(())))
}
