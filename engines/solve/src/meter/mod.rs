//! Stops work that overruns its time or its memory, wherever it is.
//!
//! Each stage watches its own deadline and gives up in good order. This is the net below them: the store
//! of terms and the solvers call [`check`] often, and it unwinds to the enclosing [`within`].

mod allocator;
pub mod clock;
pub mod machine;

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

pub use allocator::Allocator;

/// The memory that a pair may use if the user sets no limit.
pub const DEFAULT_MEMORY: u64 = 4 << 30;

/// The unit in which threads tell each other what they hold, so that small work writes nothing shared.
const SHARE_BYTES: u64 = 4 << 20;

/// The shares that all threads hold, and how many threads hold any.
static SHARES: AtomicU64 = AtomicU64::new(0);
static HOLDERS: AtomicU64 = AtomicU64::new(0);

thread_local! {
    static LIMITS: Cell<Option<Limits>> = const { Cell::new(None) };
    static OWN_SHARES: Cell<u64> = const { Cell::new(0) };
}

/// What some work ran out of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overrun {
    Time,
    Memory,
}

#[derive(Clone, Copy)]
struct Limits {
    deadline: Instant,
    bytes: u64,
    /// The thread's balance before the work.
    start: isize,
}

/// Does `work`, unless it passes `deadline` or allocates more than `bytes`. Then it is dropped half done,
/// so it must own whatever it changes.
pub fn within<T>(deadline: Instant, bytes: u64, work: impl FnOnce() -> T) -> Result<T, Overrun> {
    let outer = LIMITS.replace(Some(Limits { deadline, bytes, start: allocator::balance() }));
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    LIMITS.set(outer);
    publish(0);
    result.map_err(|payload| *payload.downcast().unwrap_or_else(|other| panic::resume_unwind(other)))
}

/// Leaves the work of the enclosing [`within`], if there is one and it has overrun.
pub fn check() {
    let Some(limits) = LIMITS.get() else { return };
    let held = u64::try_from(allocator::balance().wrapping_sub(limits.start)).unwrap_or(0);
    if held > limits.bytes || crowds_the_machine(held / SHARE_BYTES) {
        panic::resume_unwind(Box::new(Overrun::Memory));
    }
    if clock::has_passed(limits.deadline) {
        panic::resume_unwind(Box::new(Overrun::Time));
    }
}

/// Whether all threads together hold more than the machine has room for, and this one more than its part.
fn crowds_the_machine(shares: u64) -> bool {
    publish(shares);
    shares > 0 && {
        let all = SHARES.load(Relaxed);
        all * SHARE_BYTES > machine::room() && shares * HOLDERS.load(Relaxed) >= all
    }
}

fn publish(shares: u64) {
    let before = OWN_SHARES.replace(shares);
    if before != shares {
        SHARES.fetch_add(shares.wrapping_sub(before), Relaxed);
        HOLDERS.fetch_add(u64::from(shares > 0).wrapping_sub(u64::from(before > 0)), Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use refines_term::{Evaluator, Model, Terms};

    use super::*;

    #[test]
    fn endless_work_on_terms_is_stopped_at_its_deadline() {
        let (building, evaluating) = (Terms::new().watched(check), Terms::new().watched(check));
        let (x, nothing) = (evaluating.var(8), Model::default());
        let build = || (0..u64::MAX).for_each(|number| _ = building.int(64, number));
        let evaluate = || (0..u64::MAX).for_each(|_: u64| _ = Evaluator::new(&evaluating, &nothing).value(x));
        assert_eq!(within(Instant::now(), u64::MAX, build), Err(Overrun::Time));
        assert_eq!(within(Instant::now(), u64::MAX, evaluate), Err(Overrun::Time));
        assert_eq!(within(Instant::now() + Duration::from_secs(3600), u64::MAX, check), Ok(()));
    }

    #[test]
    #[should_panic = "a fault"]
    fn a_panic_is_no_overrun() {
        _ = within(Instant::now(), 0, || panic!("a fault"));
    }
}
