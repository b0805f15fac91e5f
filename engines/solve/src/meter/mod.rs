//! Budgets of time and memory, and cancellation.
//!
//! Each stage watches its own deadline and gives up in good order. A [`Meter`] is the hard limit behind
//! them: the store of terms and the solvers call [`Meter::check`] often, and it unwinds to [`Meter::run`].

mod allocator;
pub mod clock;
pub mod headroom;
pub mod machine;
mod pool;
pub mod setbacks;
pub mod work;

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

pub use allocator::Allocator;
pub use pool::MemoryPool;
use pool::SHARE_BYTES;

/// The memory that a pair may use if the user sets no limit.
pub const DEFAULT_MEMORY: u64 = 4 << 30;

/// What some work ran out of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overrun {
    Time,
    Memory,
}

/// Lets one thread cancel the work of another, whose deadlines then all pass at once.
#[derive(Clone, Debug, Default)]
pub struct Cancellation(Arc<AtomicBool>);

impl Cancellation {
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }
}

/// What some work may use besides time. Clones share the pool and the cancellation.
#[derive(Clone, Debug, Default)]
pub struct Resources {
    /// In bytes; [`DEFAULT_MEMORY`] if unset.
    pub max_memory: Option<u64>,
    pub pool: Arc<MemoryPool>,
    pub cancellation: Cancellation,
}

impl Resources {
    /// The time until `deadline`, which is none once the work is cancelled.
    pub fn time_left(&self, deadline: Instant) -> Duration {
        if self.cancellation.0.load(Relaxed) {
            return Duration::ZERO;
        }
        let left = deadline.saturating_duration_since(clock::now());
        if left.is_zero() {
            setbacks::note_timeout();
        }
        left
    }

    /// The same for a stage, which also ends once it has done [its work](work::limited).
    pub fn left_for_stage(&self, deadline: Instant) -> Duration {
        if work::is_spent() {
            setbacks::note_timeout();
            return Duration::ZERO;
        }
        self.time_left(deadline)
    }
}

/// Holds the work of the thread that made it to a deadline and to its [`Resources`].
pub struct Meter {
    resources: Resources,
    deadline: Instant,
    /// The thread's balance of allocations before the work.
    start: isize,
    /// What the pool has been told that the work holds.
    shares: AtomicU64,
}

impl Meter {
    /// A meter that counts memory from now on.
    pub fn new(resources: Resources, deadline: Instant) -> Self {
        Meter { resources, deadline, start: allocator::balance(), shares: AtomicU64::new(0) }
    }

    /// Does `work`, unless [`Self::check`] finds an overrun. Then it is dropped half done, so it must own
    /// whatever it changes.
    pub fn run<T>(&self, work: impl FnOnce() -> T) -> Result<T, Overrun> {
        let result = panic::catch_unwind(AssertUnwindSafe(work));
        self.hold(0);
        result.map_err(|payload| *payload.downcast().unwrap_or_else(|other| panic::resume_unwind(other)))
    }

    /// Unwinds to the enclosing [`Self::run`] if the work has overrun.
    pub fn check(&self) {
        let held = u64::try_from(allocator::balance().wrapping_sub(self.start)).unwrap_or(0);
        self.hold(held / SHARE_BYTES);
        if held > self.max_memory() || self.resources.pool.must_evict(held / SHARE_BYTES) {
            setbacks::note_lack_of_memory();
            panic::resume_unwind(Box::new(Overrun::Memory));
        }
        if self.resources.time_left(self.deadline).is_zero() {
            panic::resume_unwind(Box::new(Overrun::Time));
        }
    }

    pub(crate) fn max_memory(&self) -> u64 {
        self.resources.max_memory.unwrap_or(DEFAULT_MEMORY)
    }

    pub(crate) fn until(&self, end: Instant) -> Deadline<'_> {
        Deadline { meter: self, end }
    }

    fn hold(&self, shares: u64) {
        self.resources.pool.publish(self.shares.swap(shares, Relaxed), shares);
    }
}

/// When one stage of some metered work must give up.
#[derive(Clone, Copy)]
pub(crate) struct Deadline<'m> {
    pub meter: &'m Meter,
    end: Instant,
}

impl Deadline<'_> {
    pub fn has_passed(self) -> bool {
        self.left().is_zero()
    }

    /// When this part of the time that is left will have passed.
    pub fn share(self, part: f32) -> Self {
        Deadline { end: clock::now() + self.left().mul_f32(part), ..self }
    }

    fn left(self) -> Duration {
        self.meter.resources.left_for_stage(self.end)
    }
}

#[cfg(test)]
impl Deadline<'static> {
    /// A deadline this many seconds away, on a meter that never unwinds.
    pub fn after(seconds: u64) -> Self {
        static METER: std::sync::LazyLock<Meter> = std::sync::LazyLock::new(|| Meter::lasting(None));
        METER.until(clock::now() + Duration::from_secs(seconds))
    }
}

#[cfg(test)]
impl Meter {
    /// A meter whose deadline no test reaches.
    pub(crate) fn lasting(max_memory: Option<u64>) -> Self {
        Meter::new(
            Resources { max_memory, ..Resources::default() },
            clock::now() + Duration::from_secs(1 << 20),
        )
    }
}

#[cfg(test)]
mod tests {
    use refines_term::{Evaluator, Model, Terms};

    use super::*;

    #[test]
    fn endless_work_on_terms_is_stopped_at_its_deadline() {
        let meter = Arc::new(Meter::new(Resources::default(), clock::now()));
        let [building, evaluating] =
            [meter.clone(), meter.clone()].map(|meter| Terms::new().watched(move || meter.check()));
        let (x, nothing) = (evaluating.var(8), Model::default());
        let build = || (0..u64::MAX).for_each(|number| _ = building.int(64, number));
        let evaluate = || (0..u64::MAX).for_each(|_: u64| _ = Evaluator::new(&evaluating, &nothing).value(x));
        assert_eq!(meter.run(build), Err(Overrun::Time));
        assert_eq!(meter.run(evaluate), Err(Overrun::Time));
    }

    #[test]
    fn cancellation_stops_only_the_work_that_was_given_it() {
        let [cancelled, other] = [None, None].map(Meter::lasting);
        assert_eq!(cancelled.run(|| cancelled.check()), Ok(()));
        cancelled.resources.cancellation.clone().cancel();
        assert_eq!(cancelled.run(|| cancelled.check()), Err(Overrun::Time));
        assert_eq!(other.run(|| other.check()), Ok(()));
    }

    #[test]
    #[should_panic = "a fault"]
    fn a_panic_is_no_overrun() {
        _ = Meter::lasting(None).run(|| panic!("a fault"));
    }
}
