//! The memory that concurrent checks share.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::machine;

/// The unit in which usage is published, so that small work writes nothing shared.
pub(super) const SHARE_BYTES: u64 = 4 << 20;

/// Keeps the work that draws on it, all together, within the memory that the machine has room for.
#[derive(Debug, Default)]
pub struct MemoryPool {
    room: OnceLock<u64>,
    /// The shares that all meters hold, and how many meters hold any.
    shares: AtomicU64,
    holders: AtomicU64,
}

impl MemoryPool {
    /// Records that a meter which held `before` shares now holds `after`.
    pub(super) fn publish(&self, before: u64, after: u64) {
        if before != after {
            self.shares.fetch_add(after.wrapping_sub(before), Relaxed);
            self.holders.fetch_add(u64::from(after > 0).wrapping_sub(u64::from(before > 0)), Relaxed);
        }
    }

    /// Whether the pool is overdrawn, and a holder of `shares` has at least the average.
    pub(super) fn must_evict(&self, shares: u64) -> bool {
        shares > 0 && {
            let all = self.shares.load(Relaxed);
            all * SHARE_BYTES > *self.room.get_or_init(machine::room)
                && shares * self.holders.load(Relaxed) >= all
        }
    }
}
