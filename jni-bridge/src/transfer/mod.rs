//! Moves large arrays between the host and a device.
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
/// busy, larger ones go a quarter slower. But each leaves a gap on the bus, so a lane that has to wait for that takes those.
const CACHED_CHUNK_BYTES: usize = 2 << 20;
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
    let [cached, most] = [CACHED_CHUNK_BYTES, MAX_CHUNK_BYTES].map(|bytes| chunk_length(device, array, bytes));
    let (length, next) = (array.length(), AtomicUsize::new(0));
    let take = |is_bus_behind| {
        let end = |start| length.min(start + ramped(length, start, if is_bus_behind { most } else { cached }));
        let start =
            next.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |at| (at < length).then(|| end(at))).ok()?;
        Some(Piece { elements: start..end(start), snapshot: None })
    };
    // SAFETY: the pieces lie within the array.
    share(device, length.div_ceil(cached), |lane| unsafe { lane.upload(target, array, take) })
}

/// # Safety
/// `source` is device memory of the array's size.
pub unsafe fn download(device: &Device, array: &dyn HostArray, source: u64) -> Result<()> {
    // In this direction it is at the end that the bus waits for the threads.
    let (length, most) = (array.length(), chunk_length(device, array, MAX_CHUNK_BYTES));
    let end = |start: usize| length.min(start + ramped(length, start, most));
    let starts = std::iter::successors(Some(0), |&start| Some(end(start))).take_while(|&start| start < length);
    let mut pieces: Vec<_> = starts.map(|start| Piece { elements: start..end(start), snapshot: None }).collect();
    pieces.reverse();
    // SAFETY: the pieces lie within the array.
    unsafe { bring_down(device, array, source, &pieces) }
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
    unsafe { bring_down(device, array, source, &pieces) }?;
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

/// The first chunks of a long array grow from a fraction of the size, so that the bus is busy while the threads fill their
/// first buffers.
fn ramped(length: usize, start: usize, chunk_length: usize) -> usize {
    if length > MAX_LANES * chunk_length { chunk_length.min(chunk_length / 8 + start / 2) } else { chunk_length }
}

/// # Safety
/// The pieces lie within the array, and `source` and their snapshots are device memory of its size.
unsafe fn bring_down(device: &Device, array: &dyn HostArray, source: u64, pieces: &[Piece]) -> Result<()> {
    let next = AtomicUsize::new(0);
    let take = || pieces.get(next.fetch_add(1, Ordering::Relaxed));
    // SAFETY: the caller's promise.
    share(device, pieces.len(), |lane| unsafe { lane.download(array, source, &mut std::iter::from_fn(take)) })
}

/// Has this thread and some others move about so many pieces, each taking the next when it is ready for one.
fn share(device: &Device, pieces: usize, work: impl Fn(&mut Lane) -> Result<()> + Sync) -> Result<()> {
    if pieces == 0 {
        return Ok(());
    }
    // Transfers that run together, as one up and one down, share the threads.
    let transfers = device.transfers.fetch_add(1, Ordering::Relaxed) + 1;
    let threads = (device.transfer_threads.current_num_threads() / transfers).clamp(1, MAX_LANES);
    let helpers = pieces.div_ceil(2).min(threads) - 1;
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
