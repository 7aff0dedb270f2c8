//! Compares an array with its snapshot, as `gpu/compare.ptx` does on a GPU.

use crate::backend::{Comparison, Output, Summary};
use rayon::ThreadPool;
use rayon::prelude::*;
use std::arch::x86_64::*;
use std::ops::Range;
use std::slice;

/// # Safety
/// The comparison's ranges are valid.
pub unsafe fn run(comparison: &Comparison, threads: &ThreadPool) {
    let length = comparison.length;
    match comparison.output {
        Output::Mask { address } => {
            // SAFETY: the caller's promise.
            unsafe {
                let mask = slice::from_raw_parts_mut(address as *mut u32, length.div_ceil(32));
                for_each_word(comparison, 0..length, |first, word| mask[first / 32] = word);
            }
        }
        Output::Summaries { address, chunk_length } => {
            // SAFETY: the caller's promise.
            let summaries =
                unsafe { slice::from_raw_parts_mut(address as *mut Summary, length.div_ceil(chunk_length)) };
            let fill = |(chunk, summary): (usize, &mut Summary)| {
                // SAFETY: the chunk lies within the arrays.
                *summary =
                    unsafe { summarize(comparison, chunk * chunk_length..length.min((chunk + 1) * chunk_length)) };
            };
            match summaries {
                [only] => fill((0, only)),
                _ => threads.install(|| summaries.par_iter_mut().enumerate().for_each(fill)),
            }
        }
    }
}

unsafe fn summarize(comparison: &Comparison, elements: Range<usize>) -> Summary {
    let mut summary = Summary::default();
    let add = |first: usize, word: u32| {
        if word != 0 {
            summary.changed += word.count_ones();
            summary.inverted_first = summary.inverted_first.max(!(first as u32 + word.trailing_zeros()));
            summary.end = first as u32 + 32 - word.leading_zeros();
        }
    };
    // SAFETY: the caller's promise.
    unsafe { for_each_word(comparison, elements, add) };
    summary
}

unsafe fn for_each_word(comparison: &Comparison, elements: Range<usize>, take: impl FnMut(usize, u32)) {
    let size = comparison.element_bytes;
    // SAFETY: the elements lie within both arrays, and no kernel is writing them.
    let [current, snapshot] = [comparison.current, comparison.snapshot].map(|array| unsafe {
        slice::from_raw_parts((array as *const u8).add(elements.start * size), elements.len() * size)
    });
    for_each_mask_word(current, snapshot, size, take);
}

/// Passes each word of the mask of elements that differ, after the index of its first element.
pub fn for_each_mask_word(current: &[u8], snapshot: &[u8], size: usize, mut take: impl FnMut(usize, u32)) {
    let has_vectors = is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2");
    let whole = if has_vectors { current.len() / size / 32 * 32 } else { 0 };
    if has_vectors {
        // SAFETY: the instructions are there.
        unsafe { for_each_whole_word(&current[..whole * size], &snapshot[..whole * size], size, &mut take) };
    }
    let rest = current[whole * size..].chunks(32 * size).zip(snapshot[whole * size..].chunks(32 * size));
    for (number, (current, snapshot)) in rest.enumerate() {
        let pairs = current.chunks(size).zip(snapshot.chunks(size));
        take(whole + 32 * number, pairs.enumerate().map(|(bit, (now, before))| u32::from(now != before) << bit).sum());
    }
}

#[target_feature(enable = "avx2,bmi2")]
fn for_each_whole_word(current: &[u8], snapshot: &[u8], size: usize, take: &mut impl FnMut(usize, u32)) {
    for (number, (current, snapshot)) in
        current.chunks_exact(32 * size).zip(snapshot.chunks_exact(32 * size)).enumerate()
    {
        let (current, snapshot) = (current.as_ptr(), snapshot.as_ptr());
        // SAFETY: 32 elements follow in both.
        let equal = unsafe {
            match size {
                1 => equal_elements::<1>(current, snapshot),
                2 => equal_elements::<2>(current, snapshot),
                4 => equal_elements::<4>(current, snapshot),
                _ => equal_elements::<8>(current, snapshot),
            }
        };
        take(32 * number, !equal);
    }
}

/// A bit for each of 32 elements.
#[inline]
#[target_feature(enable = "avx2,bmi2")]
unsafe fn equal_elements<const BYTES: usize>(left: *const u8, right: *const u8) -> u32 {
    let mut word = 0;
    for part in 0..BYTES {
        // SAFETY: 32 elements are `BYTES` vectors.
        let (a, b) = unsafe {
            (_mm256_loadu_si256(left.add(32 * part).cast()), _mm256_loadu_si256(right.add(32 * part).cast()))
        };
        let bits = match BYTES {
            1 => _mm256_movemask_epi8(_mm256_cmpeq_epi8(a, b)) as u32,
            2 => _pext_u32(_mm256_movemask_epi8(_mm256_cmpeq_epi16(a, b)) as u32, 0x5555_5555),
            4 => _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi32(a, b))) as u32,
            _ => _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(a, b))) as u32,
        };
        word |= bits << (part * 32 / BYTES);
    }
    word
}
