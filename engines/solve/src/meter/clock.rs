//! The clock that budgets are measured on. Whatever sets or checks a deadline reads it here.
//!
//! Each thread has its own, which counts the thread's CPU time and whatever is [charged](charge) to it. So
//! other processes use up no budget, and a reading means nothing on another thread or beside [`Instant::now`].

use std::cell::Cell;
use std::time::{Duration, Instant};

/// Reading CPU time is a system call, so for this long after one the thread is taken to have kept running.
const EXTRAPOLATION: Duration = Duration::from_micros(100);

/// What the wall clock, the thread's CPU clock and our own showed at one moment.
#[derive(Clone, Copy)]
struct Reading {
    wall: Instant,
    cpu: Duration,
    own: Instant,
}

thread_local! {
    static LAST: Cell<Reading> = Cell::new(Reading::showing(Instant::now()));
    /// The latest time given out, which keeps an extrapolation that went too far from being taken back.
    static LATEST: Cell<Option<Instant>> = const { Cell::new(None) };
}

impl Reading {
    fn showing(own: Instant) -> Self {
        Reading { wall: Instant::now(), cpu: read(libc::CLOCK_THREAD_CPUTIME_ID), own }
    }
}

/// The present. Compare it only with other readings of this clock on this thread.
pub fn now() -> Instant {
    let (last, wall) = (LAST.get(), Instant::now());
    let mut own = last.own + (wall - last.wall);
    if wall - last.wall > EXTRAPOLATION {
        let cpu = read(libc::CLOCK_THREAD_CPUTIME_ID);
        own = last.own + cpu.saturating_sub(last.cpu);
        LAST.set(Reading { wall, cpu, own });
    }
    let latest = LATEST.get().map_or(own, |latest| latest.max(own));
    LATEST.set(Some(latest));
    latest
}

/// The time that has passed since `start`.
pub fn since(start: Instant) -> Duration {
    now().saturating_duration_since(start)
}

/// Counts time that another thread or process has spent for this thread.
pub fn charge(time: Duration) {
    let last = LAST.get();
    LAST.set(Reading { own: last.own + time, ..last });
}

/// Does `work`, and then puts the clock back to where it was.
pub fn uncounted<T>(work: impl FnOnce() -> T) -> T {
    let before = now();
    let result = work();
    LAST.set(Reading::showing(before));
    LATEST.set(Some(before));
    result
}

/// Lets other threads see the CPU time that one thread uses.
#[derive(Clone, Copy)]
pub struct Stopwatch {
    clock: libc::clockid_t,
    start: Duration,
}

impl Stopwatch {
    /// A stopwatch for the calling thread.
    pub fn start() -> Self {
        let mut clock = libc::CLOCK_MONOTONIC;
        // SAFETY: the thread is alive, and the call writes only to `clock`.
        unsafe { libc::pthread_getcpuclockid(libc::pthread_self(), &mut clock) };
        Stopwatch { clock, start: read(clock) }
    }

    pub fn elapsed(self) -> Duration {
        read(self.clock).saturating_sub(self.start)
    }
}

fn read(clock: libc::clockid_t) -> Duration {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the call writes only to `time`.
    unsafe { libc::clock_gettime(clock, &mut time) };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOUR: Duration = Duration::from_secs(3600);

    #[test]
    fn waiting_uses_no_budget() {
        let (start, nap) = (now(), Duration::from_millis(200));
        std::thread::sleep(nap);
        assert!(since(start) < nap);
    }

    #[test]
    fn a_charge_counts_unless_it_is_for_other_work() {
        let start = now();
        uncounted(|| charge(HOUR));
        assert!(since(start) < HOUR);
        charge(2 * HOUR);
        assert!(since(start) > HOUR);
    }
}
