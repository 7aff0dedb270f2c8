//! Stores the elements that a mask names. The others are never written, not even with their own value, because host
//! threads may be writing them.

use std::arch::x86_64::*;
use std::ptr;

/// # Safety
/// `target` may be written for as many bytes as `elements` has.
pub unsafe fn store(target: *mut u8, elements: &[u8], element_bytes: usize, mask: &[u32]) {
    let (source, length) = (elements.as_ptr(), elements.len() / element_bytes);
    let (whole, partial) = mask[..length.div_ceil(32)].split_at(length / 32);
    let wide = is_x86_feature_detected!("avx2");
    let narrow = is_x86_feature_detected!("avx512bw");
    // SAFETY: each word of `whole` stands for 32 elements within the slice, and the last word's spare bits are cleared.
    // The instructions are there.
    unsafe {
        match element_bytes {
            2 if narrow => store_16_bits(target, source, whole),
            4 if wide => store_32_bits(target, source, whole),
            8 if wide => store_64_bits(target, source, whole),
            1 if narrow => store_8_bits(target, source, whole),
            _ => store_singly(target, source, element_bytes, whole),
        }
        if let [last] = partial {
            let done = 32 * whole.len() * element_bytes;
            store_singly(target.add(done), source.add(done), element_bytes, &[last & ((1 << (length % 32)) - 1)]);
        }
    }
}

unsafe fn store_singly(target: *mut u8, source: *const u8, element_bytes: usize, mask: &[u32]) {
    // SAFETY: the caller's promise.
    unsafe {
        match element_bytes {
            1 => store_each::<1>(target, source, mask),
            2 => store_each::<2>(target, source, mask),
            4 => store_each::<4>(target, source, mask),
            _ => store_each::<8>(target, source, mask),
        }
    }
}

unsafe fn store_each<const BYTES: usize>(target: *mut u8, source: *const u8, mask: &[u32]) {
    for (group, &word) in mask.iter().enumerate() {
        let mut bits = word;
        while bits != 0 {
            let at = (32 * group + bits.trailing_zeros() as usize) * BYTES;
            // SAFETY: every set bit stands for an element of both arrays.
            unsafe { ptr::copy_nonoverlapping(source.add(at), target.add(at), BYTES) };
            bits &= bits - 1;
        }
    }
}

#[target_feature(enable = "avx512bw")]
unsafe fn store_8_bits(target: *mut u8, source: *const u8, mask: &[u32]) {
    for (group, &word) in mask.iter().enumerate().filter(|(_, word)| **word != 0) {
        // SAFETY: each word stands for 32 elements of both arrays, and the vectors' upper halves are masked out.
        unsafe {
            let values = _mm512_maskz_loadu_epi8(word.into(), source.add(32 * group).cast());
            _mm512_mask_storeu_epi8(target.add(32 * group).cast(), word.into(), values);
        }
    }
}

#[target_feature(enable = "avx512bw")]
unsafe fn store_16_bits(target: *mut u8, source: *const u8, mask: &[u32]) {
    for (group, &word) in mask.iter().enumerate().filter(|(_, word)| **word != 0) {
        let at = 64 * group;
        // SAFETY: each word stands for 32 elements of both arrays.
        unsafe { _mm512_mask_storeu_epi16(target.add(at).cast(), word, _mm512_loadu_si512(source.add(at).cast())) };
    }
}

#[target_feature(enable = "avx2")]
unsafe fn store_32_bits(target: *mut u8, source: *const u8, mask: &[u32]) {
    // The store looks at each lane's top bit.
    let to_top = _mm256_setr_epi32(31, 30, 29, 28, 27, 26, 25, 24);
    for (group, &word) in mask.iter().enumerate().filter(|(_, word)| **word != 0) {
        for part in 0..4 {
            let at = 128 * group + 32 * part;
            let lanes = _mm256_sllv_epi32(_mm256_set1_epi32((word >> (8 * part)) as i32), to_top);
            // SAFETY: each word stands for 32 elements of both arrays.
            unsafe { _mm256_maskstore_epi32(target.add(at).cast(), lanes, _mm256_loadu_si256(source.add(at).cast())) };
        }
    }
}

#[target_feature(enable = "avx2")]
unsafe fn store_64_bits(target: *mut u8, source: *const u8, mask: &[u32]) {
    let to_top = _mm256_setr_epi64x(63, 62, 61, 60);
    for (group, &word) in mask.iter().enumerate().filter(|(_, word)| **word != 0) {
        for part in 0..8 {
            let at = 256 * group + 32 * part;
            let lanes = _mm256_sllv_epi64(_mm256_set1_epi64x((word >> (4 * part)).into()), to_top);
            // SAFETY: each word stands for 32 elements of both arrays.
            unsafe { _mm256_maskstore_epi64(target.add(at).cast(), lanes, _mm256_loadu_si256(source.add(at).cast())) };
        }
    }
}
