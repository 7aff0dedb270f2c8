//! The pages of the host's memory.

use std::ops::Range;

pub const PAGE_BYTES: usize = 4096;
const HUGE_PAGE_BYTES: usize = 2 << 20;

/// The pages within a range, if it is large enough for advice to pay.
pub fn whole_pages(address: usize, bytes: usize) -> Option<Range<usize>> {
    (bytes >= 2 * HUGE_PAGE_BYTES)
        .then(|| address.next_multiple_of(PAGE_BYTES)..(address + bytes) / PAGE_BYTES * PAGE_BYTES)
}

/// Huge pages take fewer faults, and fewer misses of the address cache. The system may decline.
pub fn prefer_huge_pages(address: usize, bytes: usize) {
    if let Some(pages) = whole_pages(address, bytes) {
        // SAFETY: the advice changes no content, of whatever range.
        unsafe { libc::madvise(pages.start as *mut _, pages.len(), libc::MADV_HUGEPAGE) };
    }
}

/// Whether the last of some whole pages has been touched.
pub fn ends_in_memory(pages: &Range<usize>) -> bool {
    let mut flags = 0;
    // SAFETY: it asks about one page, for which there is one byte.
    unsafe { libc::mincore((pages.end - PAGE_BYTES) as *mut _, PAGE_BYTES, &mut flags) == 0 && flags & 1 != 0 }
}

/// Whether a byte of a mapping lies past the end of its file, where a touch would kill the process. Linux tells from 5.14 on.
pub fn is_past_end_of_file(address: usize) -> bool {
    // SAFETY: the advice changes no content, of whatever range.
    let status =
        unsafe { libc::madvise((address / PAGE_BYTES * PAGE_BYTES) as *mut _, PAGE_BYTES, libc::MADV_POPULATE_READ) };
    status != 0 && std::io::Error::last_os_error().raw_os_error() == Some(libc::EFAULT)
}
