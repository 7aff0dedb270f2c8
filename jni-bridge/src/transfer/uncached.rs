//! Copies with stores that bypass the cache.
//!
//! An ordinary store first reads its line from memory, so a copy crosses the memory bus three times in place of two.
//! `memcpy` avoids that only for sizes far above a chunk's.

use std::arch::x86_64::*;
use std::ptr;

const LINE_BYTES: usize = 64;

/// # Safety
/// As for [`ptr::copy_nonoverlapping`].
pub unsafe fn copy(source: *const u8, target: *mut u8, bytes: usize) {
    let head = if is_x86_feature_detected!("avx") { target.align_offset(LINE_BYTES).min(bytes) } else { bytes };
    let tail = bytes - (bytes - head) % LINE_BYTES;
    // SAFETY: the three parts make up the caller's range. There are whole lines only where the instructions are there.
    unsafe {
        ptr::copy_nonoverlapping(source, target, head);
        if head < tail {
            copy_lines(source.add(head).cast(), target.add(head).cast(), (tail - head) / LINE_BYTES);
        }
        ptr::copy_nonoverlapping(source.add(tail), target.add(tail), bytes - tail);
    }
}

#[target_feature(enable = "avx")]
unsafe fn copy_lines(source: *const [__m256i; 2], target: *mut [__m256i; 2], lines: usize) {
    // SAFETY: the caller's promise; the target is aligned, and the fence orders its stores before any later one.
    unsafe {
        std::arch::asm!(
            "2:",
            "vmovdqu {low}, [{source}]",
            "vmovdqu {high}, [{source} + 32]",
            "vmovntdq [{target}], {low}",
            "vmovntdq [{target} + 32], {high}",
            "add {source}, 64",
            "add {target}, 64",
            "dec {lines}",
            "jnz 2b",
            "sfence",
            source = inout(reg) source => _,
            target = inout(reg) target => _,
            lines = inout(reg) lines => _,
            low = out(ymm_reg) _,
            high = out(ymm_reg) _,
            options(nostack),
        );
    }
}
