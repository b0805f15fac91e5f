//! Races the check of a slow pair against a search for a counterexample on an idle core.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use refines_check::{Checked, Definition, Settings, functions};
use refines_solve::meter::clock::Recall;

/// How long a pair runs before it counts as slow.
const HEAD_START: Duration = Duration::from_millis(150);

/// The outcome of the usual check, unless a worker that has nothing else to do refutes the pair first.
pub(super) fn check<'m>(
    source: Definition<'m>,
    target: Definition<'m>,
    settings: &Settings,
    deadline: Instant,
) -> Checked<'m> {
    let usual = || functions::check(source, target, settings, deadline);
    // Two attempts could take twice the memory that a pair is allowed.
    if rayon::current_thread_index().is_none()
        || rayon::current_num_threads() == 1
        || settings.max_memory.is_some()
    {
        return usual();
    }
    let (recall, (running, ended)) = (&Recall::default(), mpsc::channel::<()>());
    let (first, second) = rayon::join(
        move || {
            let _running = running;
            let outcome = recall.govern(usual);
            recall.call_off();
            outcome
        },
        move || {
            ended.recv_timeout(HEAD_START).err().filter(|error| *error == RecvTimeoutError::Timeout)?;
            let outcome = recall.govern(|| functions::refute(source, target, settings, deadline))?;
            recall.call_off();
            Some(outcome)
        },
    );
    second.filter(|_| !first.outcome.is_incorrect()).unwrap_or(first)
}
