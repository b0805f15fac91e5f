//! Decides whether one function refines another.

mod addresses;
mod attempt;
mod bytes;
mod commitments;
mod confirm;
mod deep;
mod induction;
mod invariants;
mod loops;
mod picks;
mod planner;
mod search;
mod second;
mod shallow;
mod shortcut;
mod simulation;
#[cfg(test)]
mod soundness;
mod specialise;
mod trace;

use std::time::{Duration, Instant};

pub(crate) use refines_relation::Definition;
use refines_relation::{Config, LoopPlan, is_lanewise};
pub(crate) use search::{Refutation, Search};
pub(crate) use shortcut::Shortcut;

use crate::verdict::{Outcome, Verdict};
use attempt::Job;

/// The stack that a thread needs to run [`check`].
pub(crate) const STACK_BYTES: usize = 512 << 20;

/// The newest LLVM release whose semantics are known.
pub(crate) const NEWEST_LLVM: u32 = 24;

/// Everything but the two functions that can change a verdict.
#[derive(Clone, Debug)]
pub(crate) struct Settings {
    /// The budget for all stages together.
    pub timeout: Duration,
    /// The least depth to unroll before settling for `bounded`.
    pub unroll: Option<u32>,
    pub llvm_version: u32,
    pub undef_inputs: bool,
    pub poison_inputs: bool,
    /// The bytes that one pair may use.
    pub max_memory: Option<u64>,
    pub without: Vec<Shortcut>,
}

impl Settings {
    fn uses(&self, shortcut: Shortcut) -> bool {
        !self.without.contains(&shortcut)
    }
}

/// The largest `vscale` that is tried where no `vscale_range` sets a smaller one.
const MAX_VSCALE: u32 = 4;

/// Checks that `target` refines `source`.
pub(crate) fn check(source: Definition<'_>, target: Definition<'_>, settings: &Settings) -> Outcome {
    let deadline = Instant::now() + settings.timeout;
    let usual = || decide(source, target, settings, deadline, true);
    let mut outcome = second::beside(usual, source, target, settings, deadline);
    if let Some(counterexample) = &mut outcome.counterexample {
        // A hint may cost about as much as the verdict did.
        let spent = settings.timeout.saturating_sub(deadline.saturating_duration_since(Instant::now()));
        let deadline = deadline.min(Instant::now() + 2 * spent + Duration::from_secs(1));
        let mut recheck = |source: Definition<'_>, target: Definition<'_>| {
            decide(source, target, settings, deadline, false).verdict
        };
        crate::explain::hints(source, target, counterexample, &mut recheck);
    }
    outcome
}

fn decide(
    source: Definition<'_>,
    target: Definition<'_>,
    settings: &Settings,
    deadline: Instant,
    explains: bool,
) -> Outcome {
    let most = source.function.attributes.vscale_range().and_then(|(_, most)| most);
    let mut job = Job::new(source, target, settings, first_config(source, settings, deadline), explains);
    let mut outcome = at_one_vscale(&mut job);
    while job.uses_vscale
        && matches!(outcome.verdict, Verdict::Proved | Verdict::Bounded)
        && Some(job.config.vscale) != most
    {
        let covered = job.config.vscale;
        if covered >= 2 && is_lanewise(source, target) {
            break;
        }
        job.config.vscale *= 2;
        let next = (covered < MAX_VSCALE || most.is_some()).then(|| at_one_vscale(&mut job));
        match next {
            Some(next) if next.verdict == Verdict::Incorrect => outcome = next,
            Some(next) if next.verdict == Verdict::Bounded => outcome = next,
            Some(next) if next.verdict == Verdict::Proved => {}
            _ => {
                outcome.reason = [format!("checked for vscale up to {covered}"), outcome.reason]
                    .join("; ")
                    .trim_end_matches("; ")
                    .to_owned();
                (outcome.verdict, outcome.bound) =
                    (Verdict::Bounded, Some(outcome.bound.map_or(covered, |bound| bound.min(covered))));
                break;
            }
        }
    }
    outcome.stats = job.stats;
    outcome
}

/// Calls that a pass left alone match as they are, so bodies are used only where that fails.
fn at_one_vscale(job: &mut Job<'_, '_>) -> Outcome {
    job.config.use_bodies = false;
    let outcome = as_thoroughly_as_needed(job);
    if !job.ignored_bodies || outcome.verdict != Verdict::Unknown || outcome.timed_out {
        return outcome;
    }
    job.config.use_bodies = true;
    let with_bodies = as_thoroughly_as_needed(job);
    if with_bodies.verdict == Verdict::Unsupported { outcome } else { with_bodies }
}

/// Following every use of undef and every copy is costly, so it waits until nothing less will do.
fn as_thoroughly_as_needed(job: &mut Job<'_, '_>) -> Outcome {
    job.config.is_thorough = false;
    let outcome = bytes::decide(job, loops::decide);
    if outcome.verdict != Verdict::Unknown || !outcome.reason.ends_with(" to follow") {
        return outcome;
    }
    job.config.is_thorough = true;
    Some(bytes::decide(job, loops::decide)).filter(|thorough| !thorough.timed_out).unwrap_or(outcome)
}

/// The configuration that every pair starts from.
fn first_config(source: Definition<'_>, settings: &Settings, deadline: Instant) -> Config {
    Config {
        llvm_version: settings.llvm_version,
        undef_inputs: settings.undef_inputs,
        poison_inputs: settings.poison_inputs,
        vscale: source.function.attributes.vscale_range().map_or(1, |(least, _)| least.max(1)),
        open_commitments: false,
        use_bodies: false,
        sweeps: settings.uses(Shortcut::CutPoints),
        lenient_bytes: false,
        is_thorough: false,
        keeps_apart: false,
        narrows_inputs: false,
        fixed_arguments: Vec::new(),
        loops: LoopPlan::default(),
        deadline,
    }
}
