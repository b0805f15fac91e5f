//! Gives an idle core to a slow pair, to seek a fault in it.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use refines_relation::loops_of;

use super::attempt::Job;
use super::{Definition, Settings, bytes, first_config, shallow};
use crate::verdict::{Outcome, Verdict};
use refines_solve::meter::clock::Recall;

/// How long a pair runs before it counts as slow.
const HEAD_START: Duration = Duration::from_millis(150);

/// The bounds on loops that the second worker tries in turn.
const BOUNDS: [u32; 5] = [1, 0, 2, 3, 6];

/// The outcome of `usual`, unless a worker that has nothing else to do refutes the pair first.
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
            let outcome = recall.govern(|| refute(source, target, settings, deadline))?;
            recall.call_off();
            Some(outcome)
        },
    );
    second.filter(|_| first.verdict != Verdict::Incorrect).unwrap_or(first)
}

fn refute(
    source: Definition<'_>,
    target: Definition<'_>,
    settings: &Settings,
    deadline: Instant,
) -> Option<Outcome> {
    let mut job = Job::new(source, target, settings, first_config(source, settings, deadline), true);
    let has_loops = [source, target].into_iter().any(|side| !loops_of(side, |_| None).is_empty());
    let outcome = bytes::decide(&mut job, |job| {
        let found = if has_loops {
            shallow::refute(job, BOUNDS, 0.5)
        } else {
            shallow::refute(job, [BOUNDS[0]], 1.0)
        };
        found.unwrap_or_else(|| Outcome::new(Verdict::Unknown, ""))
    });
    (outcome.verdict == Verdict::Incorrect).then_some(Outcome { stats: job.stats, ..outcome })
}
