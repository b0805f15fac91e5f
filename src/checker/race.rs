//! Adds a search for a counterexample to the check of a slow pair, at the same time if a core is idle.
//!
//! Each has its own part of the budget, wherever it runs. So an idle core brings the verdict sooner, and
//! does not change it.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use refines_check::{Checked, Definition, Outcome, Settings, functions};
use refines_solve::meter::Cancellation;
use refines_solve::meter::clock::{self, Stopwatch};
use refines_solve::meter::setbacks::{self, Setbacks};

/// How long a pair runs before it counts as slow.
const HEAD_START: Duration = Duration::from_millis(150);

/// The search gets one part in this many of the budget that is left after the head start.
const PARTS: u32 = 6;

/// What came of one attempt at a pair.
struct Attempt<T> {
    found: T,
    setbacks: Setbacks,
    time: Duration,
}

/// The outcome of the usual check, unless the pair is slow and the search refutes it.
pub(super) fn check<'m>(
    source: Definition<'m>,
    target: Definition<'m>,
    settings: &Settings,
) -> (Checked<'m>, Setbacks) {
    let mut settings = settings.clone();
    settings.resources.cancellation = Cancellation::default();
    let (settings, reserve) = (&settings, settings.timeout.saturating_sub(HEAD_START) / PARTS);
    let usual = || attempt(settings.timeout - reserve, |end| functions::check(source, target, settings, end));
    let search = || attempt(reserve, |end| functions::refute(source, target, settings, end));
    let is_open =
        |checked: &Checked<'_>| matches!(checked.outcome, Outcome::Bounded(_) | Outcome::Unknown(_));

    // Two attempts at once could take twice the memory that a pair is allowed.
    let may_race = rayon::current_thread_index().is_some()
        && rayon::current_num_threads() > 1
        && settings.resources.max_memory.is_none()
        && !reserve.is_zero();
    let (first, second) = if may_race {
        let ((running, ended), stopwatch) = (mpsc::channel::<()>(), Stopwatch::start());
        let first = move || {
            let (_running, first) = (running, usual());
            if !is_open(&first.found) {
                settings.resources.cancellation.cancel();
            }
            first
        };
        let second = move || {
            let second = turns_slow(stopwatch, &ended).then(search)?;
            if second.found.is_some() {
                settings.resources.cancellation.cancel();
            }
            Some(second)
        };
        // While it waits for the search, this thread may run other pairs.
        let (first, second) = clock::uncounted(|| rayon::join(first, second));
        clock::charge(first.time + second.as_ref().map_or(Duration::ZERO, |second| second.time));
        (first, second)
    } else {
        (usual(), None)
    };

    let is_due = is_open(&first.found) && first.time >= HEAD_START && !reserve.is_zero();
    let Some(second) = second.or_else(|| is_due.then(search)) else { return (first.found, first.setbacks) };
    let setbacks = Setbacks {
        timed_out: first.setbacks.timed_out || second.setbacks.timed_out,
        lacked_memory: first.setbacks.lacked_memory || second.setbacks.lacked_memory,
        z3: first.setbacks.z3.or(second.setbacks.z3),
    };
    (second.found.filter(|_| !first.found.outcome.is_incorrect()).unwrap_or(first.found), setbacks)
}

/// Runs `work` with a deadline on the clock of the calling thread.
fn attempt<T>(budget: Duration, work: impl FnOnce(Instant) -> T) -> Attempt<T> {
    let start = clock::now();
    let (found, setbacks) = setbacks::during(|| work(start + budget));
    Attempt { found, setbacks, time: clock::since(start) }
}

/// Waits until the check has had its head start, unless it ends first.
fn turns_slow(check: Stopwatch, ended: &Receiver<()>) -> bool {
    loop {
        let left = HEAD_START.saturating_sub(check.elapsed());
        let wait = if left.is_zero() { left } else { left.max(HEAD_START / 10) };
        if ended.recv_timeout(wait) != Err(RecvTimeoutError::Timeout) {
            return false;
        }
        if left.is_zero() {
            return true;
        }
    }
}
