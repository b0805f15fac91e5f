//! Gives an idle core to a slow pair, to try it in another way.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::{Definition, Settings, Shortcut, decide};
use crate::meter::clock::{self, Recall};
use crate::verdict::{Outcome, Verdict};

/// How long a pair runs before it counts as slow.
const HEAD_START: Duration = Duration::from_millis(150);

/// The outcome of `usual`, unless a worker that has nothing else to do settles the pair first.
pub(super) fn beside(
    usual: impl FnOnce() -> Outcome + Send,
    source: Definition<'_>,
    target: Definition<'_>,
    settings: &Settings,
    deadline: Instant,
) -> Outcome {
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
            let outcome = recall.govern(|| otherwise(source, target, settings, deadline))?;
            recall.call_off();
            Some(outcome)
        },
    );
    second.filter(|_| !is_settled(&first)).unwrap_or(first)
}

fn is_settled(outcome: &Outcome) -> bool {
    matches!(outcome.verdict, Verdict::Proved | Verdict::Incorrect)
}

/// Seeks a fault on inputs that are fully defined, and then gives Z3 all the time that is left.
fn otherwise(
    source: Definition<'_>,
    target: Definition<'_>,
    settings: &Settings,
    deadline: Instant,
) -> Option<Outcome> {
    let without =
        |shortcut| Settings { without: [&settings.without[..], &[shortcut]].concat(), ..settings.clone() };
    let defined = Settings { undef_inputs: false, poison_inputs: false, ..without(Shortcut::Induction) };
    let found = decide(source, target, &defined, Instant::now() + clock::left(deadline).mul_f64(0.9), true);
    if found.verdict == Verdict::Incorrect {
        return Some(found);
    }
    Some(decide(source, target, &without(Shortcut::Abstraction), deadline, true)).filter(is_settled)
}
