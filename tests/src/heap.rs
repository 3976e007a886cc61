//! Counts the bytes that Rust code has allocated and not freed.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

static LIVE_BYTES: AtomicUsize = AtomicUsize::new(0);

/// The allocator that a test binary must install, with `#[global_allocator]`, for [`live_bytes`] to count.
pub struct Counting;

/// The bytes in use in the whole process.
pub fn live_bytes() -> usize {
    let bytes = LIVE_BYTES.load(Relaxed);
    assert!(bytes > 0, "`Counting` is not the global allocator");
    bytes
}

/// Has the system's allocator give back the pages that hold only freed memory.
///
/// glibc otherwise keeps them, in up to eight arenas for each core, so resident memory would follow each arena's peak.
pub fn give_back_free_pages() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        // SAFETY: this is glibc's signature, and the function takes any number.
        unsafe extern "C" {
            safe fn malloc_trim(bytes_to_keep: usize) -> std::ffi::c_int;
        }
        malloc_trim(0);
    }
}

// SAFETY: it only counts what it passes on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LIVE_BYTES.fetch_add(layout.size(), Relaxed);
        // SAFETY: the contracts are the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        LIVE_BYTES.fetch_sub(layout.size(), Relaxed);
        // SAFETY: the contracts are the same.
        unsafe { System.dealloc(memory, layout) }
    }
}
