//! Deadlines, which all pass at once when the work that they bound is called off.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

thread_local! {
    /// What may call off the work that this thread is doing.
    static RECALL: RefCell<Option<Recall>> = const { RefCell::new(None) };
}

/// Lets one thread call off the work of another.
#[derive(Clone, Default)]
pub struct Recall(Arc<AtomicBool>);

impl Recall {
    /// Does `work`, for which no time is left once [`Self::call_off`] has been called.
    pub fn govern<T>(&self, work: impl FnOnce() -> T) -> T {
        struct Restore(Option<Recall>);
        impl Drop for Restore {
            fn drop(&mut self) {
                RECALL.set(self.0.take());
            }
        }
        let _outer = Restore(RECALL.replace(Some(self.clone())));
        work()
    }

    pub fn call_off(&self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// Whether this thread's work is no longer wanted.
fn is_called_off() -> bool {
    RECALL.with_borrow(|recall| recall.as_ref().is_some_and(|recall| recall.0.load(Ordering::Relaxed)))
}

/// The time until `deadline`.
pub fn left(deadline: Instant) -> Duration {
    if is_called_off() { Duration::ZERO } else { deadline.saturating_duration_since(Instant::now()) }
}

pub fn has_passed(deadline: Instant) -> bool {
    left(deadline).is_zero()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_governed_work_is_called_off() {
        let (recall, deadline) = (Recall::default(), Instant::now() + Duration::from_secs(1 << 20));
        assert!(!recall.govern(|| has_passed(deadline)));
        recall.call_off();
        assert!(recall.govern(|| has_passed(deadline)));
        assert!(!has_passed(deadline));
    }
}
