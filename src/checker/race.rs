//! Races the check of a slow pair against a search for a counterexample on an idle core.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use refines_check::{Checked, Definition, Settings, functions};
use refines_solve::meter::Cancellation;

/// How long a pair runs before it counts as slow.
const HEAD_START: Duration = Duration::from_millis(150);

/// The outcome of the usual check, unless a worker that has nothing else to do refutes the pair first.
pub(super) fn check<'m>(
    source: Definition<'m>,
    target: Definition<'m>,
    settings: &Settings,
    deadline: Instant,
) -> Checked<'m> {
    // Two attempts could take twice the memory that a pair is allowed.
    if rayon::current_thread_index().is_none()
        || rayon::current_num_threads() == 1
        || settings.resources.max_memory.is_some()
    {
        return functions::check(source, target, settings, deadline);
    }
    let mut settings = settings.clone();
    settings.resources.cancellation = Cancellation::default();
    let (settings, (running, ended)) = (&settings, mpsc::channel::<()>());
    let (first, second) = rayon::join(
        move || {
            let _running = running;
            let outcome = functions::check(source, target, settings, deadline);
            settings.resources.cancellation.cancel();
            outcome
        },
        move || {
            ended.recv_timeout(HEAD_START).err().filter(|error| *error == RecvTimeoutError::Timeout)?;
            let outcome = functions::refute(source, target, settings, deadline)?;
            settings.resources.cancellation.cancel();
            Some(outcome)
        },
    );
    second.filter(|_| !first.outcome.is_incorrect()).unwrap_or(first)
}
