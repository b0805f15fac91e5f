//! Counts the bytes that each thread allocates.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    static BALANCE: Cell<isize> = const { Cell::new(0) };
    static LARGEST: Cell<usize> = const { Cell::new(0) };
}

/// The system's allocator, with the count that `--max-memory` needs.
pub struct Allocator;

/// The bytes that this thread has allocated, less those that it has freed. Without [`Allocator`] it is 0.
pub(super) fn balance() -> isize {
    BALANCE.get()
}

/// The size of the largest large block that this thread has allocated since the last call.
pub(super) fn take_largest() -> usize {
    LARGEST.take()
}

#[inline]
fn count(allocated: usize, freed: usize) {
    if allocated > 1 << 20 {
        LARGEST.set(LARGEST.get().max(allocated));
    }
    BALANCE.set(BALANCE.get().wrapping_add_unsigned(allocated).wrapping_sub_unsigned(freed));
}

// SAFETY: every request goes to `System` as it came, and counting neither allocates nor unwinds.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size(), 0);
        unsafe { System.alloc(layout) }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(layout.size(), 0);
        unsafe { System.alloc_zeroed(layout) }
    }

    #[inline]
    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size, layout.size());
        unsafe { System.realloc(pointer, layout, size) }
    }

    #[inline]
    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(0, layout.size());
        unsafe { System.dealloc(pointer, layout) }
    }
}
