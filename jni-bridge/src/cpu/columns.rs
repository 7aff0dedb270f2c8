//! Moves columns, as `gpu/columns.ptx` does on a GPU.

use crate::backend::Columns;
use kernel_image::abi;
use rayon::ThreadPool;
use rayon::prelude::*;
use std::slice;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Neighbouring columns belong to the same objects, so one thread takes several.
const COLUMNS_A_THREAD: usize = 32;

/// # Safety
/// The descriptions are valid, and nothing else uses the memory that they name.
pub unsafe fn run(columns: &Columns, threads: &ThreadPool) {
    // SAFETY: the caller's promise; bytes that two columns name are updated atomically.
    let run_one = |number: usize| unsafe { run_column(columns, number) };
    let numbers = 0..columns.count as usize;
    if numbers.len() <= COLUMNS_A_THREAD {
        numbers.for_each(run_one);
    } else {
        threads.install(|| numbers.into_par_iter().with_min_len(COLUMNS_A_THREAD).for_each(run_one));
    }
}

/// # Safety
/// As for [`run`].
unsafe fn run_column(columns: &Columns, number: usize) {
    let description = columns.descriptions + number as u64 * u64::from(abi::COLUMN_BYTES);
    // SAFETY: every address lies in the description, in what that names, or in the table, and is aligned to its value.
    unsafe {
        let word = |offset: u32| *((description + u64::from(offset)) as *const u64);
        let (first, stride, values) = (word(abi::COLUMN_FIELD), word(abi::COLUMN_STRIDE), word(abi::COLUMN_VALUES));
        let fields = (0..word(abi::COLUMN_LENGTH)).map(|index| (index as usize, first + index * stride));
        let kind = word(abi::COLUMN_KIND) as u32;
        if columns.go_down && columns.table != 0 {
            return gather_results(fields, word(abi::COLUMN_STEP), kind, values, columns.table);
        }
        match kind {
            1 => copy(fields, values as *mut u8, columns.go_down),
            2 => copy(fields, values as *mut u16, columns.go_down),
            4 => copy(fields, values as *mut u32, columns.go_down),
            8 => copy(fields, values as *mut u64, columns.go_down),
            abi::KIND_SERIES => {
                let step = word(abi::COLUMN_STEP);
                fields.for_each(|(index, field)| *(field as *mut u64) = values + index as u64 * step);
            }
            abi::KIND_HASHES => {
                let hashes = slice::from_raw_parts(values as *const u32, word(abi::COLUMN_LENGTH) as usize);
                let cells = stride as usize;
                enter(hashes, word(abi::COLUMN_STEP), slice::from_raw_parts(first as _, cells + 1 + cells / 4), cells);
            }
            _ => fields.for_each(|(index, field)| {
                let value = *(values as *const i64).add(index);
                *(field as *mut i64) =
                    if value < 0 { *(columns.table as *const i64).add(!value as usize) } else { value };
            }),
        }
    }
}

/// # Safety
/// Each field holds a reference, there is room for its value, and the `abi::EXPECT_` words are those of a heap.
unsafe fn gather_results(fields: impl Iterator<Item = (usize, u64)>, offset: u64, kind: u32, values: u64, expect: u64) {
    // SAFETY: the caller's promise; an object with the expected header has the field.
    unsafe {
        let word = |offset: u32| AtomicU64::from_ptr((expect + u64::from(offset)) as *mut u64);
        let [header, heap, bytes] =
            [abi::EXPECT_HEADER, abi::EXPECT_HEAP, abi::EXPECT_HEAP_BYTES].map(|at| word(at).load(Relaxed));
        let is_new = |address: u64| address.wrapping_sub(heap) < bytes;
        for (index, field) in fields {
            let object = *(field as *const u64);
            let source = object + offset;
            if !is_new(object)
                || *(object as *const u64) != header
                || kind == abi::KIND_REFERENCES && is_new(*(source as *const u64))
            {
                return word(abi::EXPECT_UNMET).store(1, Relaxed);
            }
            match kind {
                1 => *(values as *mut u8).add(index) = *(source as *const u8),
                2 => *(values as *mut u16).add(index) = *(source as *const u16),
                4 => *(values as *mut u32).add(index) = *(source as *const u32),
                _ => *(values as *mut u64).add(index) = *(source as *const u64),
            }
        }
    }
}

/// An entry is a hash above its object's number.
fn enter(hashes: &[u32], first_number: u64, words: &[AtomicU64], cells: usize) {
    let (table, [count, pairs @ ..]) = words.split_at(cells) else { return };
    for (&hash, number) in hashes.iter().zip(first_number..) {
        for cell in hash as usize.. {
            match table[cell & (cells - 1)].compare_exchange(0, u64::from(hash) << 32 | number, Relaxed, Relaxed) {
                Err(other) if other >> 32 != u64::from(hash) => continue,
                Err(other) => {
                    if let Some(pair) = pairs.get(count.fetch_add(1, Relaxed) as usize) {
                        pair.store(other << 32 | number, Relaxed);
                    }
                }
                Ok(_) => {}
            }
            break;
        }
    }
}

/// # Safety
/// Each field, and the value with its index, may be read and written.
unsafe fn copy<T: Copy>(fields: impl Iterator<Item = (usize, u64)>, values: *mut T, go_down: bool) {
    for (index, field) in fields {
        // SAFETY: the caller's promise.
        let (field, value) = unsafe { (&mut *(field as *mut T), &mut *values.add(index)) };
        if go_down { *value = *field } else { *field = *value }
    }
}
