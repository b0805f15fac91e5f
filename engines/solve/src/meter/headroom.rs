//! Stops work that has no budget of memory, such as reading, before an allocation fails and aborts the process.

use std::cell::{Cell, LazyCell};
use std::panic::{self, AssertUnwindSafe};

use super::{Overrun, allocator, machine};

/// Covers the small blocks that are allocated between two checks.
const MARGIN: usize = 16 << 20;

/// Whether this many bytes could be allocated now. They are never touched, so asking is cheap.
pub fn exists_for(bytes: usize) -> bool {
    let mut probe: Vec<u8> = Vec::new();
    let is_granted = probe.try_reserve_exact(bytes).is_ok();
    std::hint::black_box(probe);
    is_granted
}

/// Does `work`, which must call its argument every so often. Gives nothing if memory is about to run out.
pub fn guard<T>(work: impl FnOnce(&dyn Fn()) -> T) -> Option<T> {
    allocator::take_largest();
    let (start, largest, memory) = (allocator::balance(), Cell::new(0), LazyCell::new(machine::memory));
    let check = || {
        let held = usize::try_from(allocator::balance().wrapping_sub(start)).unwrap_or(0);
        largest.set(largest.get().max(allocator::take_largest()));
        // The largest table may double before the next check.
        let needed = MARGIN + 2 * largest.get() + held / 16;
        if !exists_for(needed) || (held + needed) as u64 > *memory {
            panic::resume_unwind(Box::new(Overrun::Memory));
        }
        allocator::take_largest();
    };
    match panic::catch_unwind(AssertUnwindSafe(|| work(&check))) {
        Ok(result) => Some(result),
        Err(payload) if payload.is::<Overrun>() => None,
        Err(payload) => panic::resume_unwind(payload),
    }
}
