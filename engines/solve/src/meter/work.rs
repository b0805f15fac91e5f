//! A count of the steps that each thread has taken, which is the same on every machine and in every run.
//!
//! A step is a term built or visited, a gate, a propagation or a pivot. Steps are given as the time that an
//! optimised build typically takes for them, so that they can be compared with a part of a budget.

use std::cell::Cell;
use std::time::Duration;

const NANOSECONDS_PER_STEP: u64 = 100;

thread_local! {
    static STEPS: Cell<u64> = const { Cell::new(0) };
    /// The count at which the work in hand must give up.
    static LIMIT: Cell<u64> = const { Cell::new(u64::MAX) };
}

pub fn count(steps: u64) {
    STEPS.set(STEPS.get() + steps);
}

/// All the work that this thread has done.
pub fn done() -> Duration {
    Duration::from_nanos(STEPS.get().saturating_mul(NANOSECONDS_PER_STEP))
}

/// Runs `query`, whose deadlines pass as soon as it has done `allowance` of work.
pub fn limited<T>(allowance: Duration, query: impl FnOnce() -> T) -> T {
    /// Puts the outer limit back, even if the query unwinds.
    struct Restore(u64);

    impl Drop for Restore {
        fn drop(&mut self) {
            LIMIT.set(self.0);
        }
    }

    let steps = u64::try_from(allowance.as_nanos()).unwrap_or(u64::MAX) / NANOSECONDS_PER_STEP;
    let outer = Restore(LIMIT.get());
    LIMIT.set(outer.0.min(STEPS.get().saturating_add(steps)));
    query()
}

pub(super) fn is_spent() -> bool {
    STEPS.get() >= LIMIT.get()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::meter::{Deadline, Resources, clock, setbacks};

    #[test]
    fn a_limit_on_work_ends_a_stage_and_not_the_pair() {
        let deadline = Deadline::after(600);
        limited(Duration::from_nanos(10 * NANOSECONDS_PER_STEP), || {
            count(9);
            assert!(!deadline.has_passed());
            count(1);
            assert!(deadline.has_passed());
            assert_eq!(deadline.meter.run(|| deadline.meter.check()), Ok(()));
        });
        assert!(!deadline.has_passed());
    }

    #[test]
    fn spent_work_counts_as_a_timeout() {
        let left = || Resources::default().left_for_stage(clock::now() + Duration::from_secs(600));
        let (left, setbacks) = setbacks::during(|| limited(Duration::ZERO, left));
        assert!(left.is_zero() && setbacks.timed_out);
    }
}
