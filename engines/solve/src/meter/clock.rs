//! The clock that budgets are measured on. Whatever sets or checks a deadline reads it here.

use std::time::{Duration, Instant};

/// The present. Compare it only with other readings of this clock.
pub fn now() -> Instant {
    Instant::now()
}

/// The time that has passed since `start`.
pub fn since(start: Instant) -> Duration {
    now().saturating_duration_since(start)
}
