//! The strategies that decide whether one function refines another.

#[cfg(test)]
pub(crate) mod apart;
mod by_running;
mod fixed_arguments;
mod liberties;
mod loops;
mod pair;
mod planner;
mod regions;
mod simple_inputs;
#[cfg(test)]
mod tests;

use std::time::Instant;

use refines_relation::{Config, Definition, LoopPlan, is_lanewise, loops_of};

use crate::discharge::{BoundedProof, Proof};
use crate::outcome::{Checked, Outcome};
use crate::reason::Reason;
use crate::settings::{Liberties, Settings, Shortcut};
use pair::PairCheck;

/// The bounds on loops that [`refute`] tries in turn.
const REFUTING_BOUNDS: [u32; 5] = [1, 0, 2, 3, 6];

/// The largest `vscale` that is tried where no `vscale_range` sets a smaller one.
const MAX_VSCALE: u32 = 4;

/// Checks that `target` refines `source`.
pub fn check<'m>(
    source: Definition<'m>,
    target: Definition<'m>,
    settings: &Settings,
    deadline: Instant,
) -> Checked<'m> {
    check_with(source, target, settings, deadline, Callees::MayBeRun, true)
}

/// As [`check`], without the cost of shrinking and evaluating a counterexample.
pub fn decide<'m>(
    source: Definition<'m>,
    target: Definition<'m>,
    settings: &Settings,
    deadline: Instant,
) -> Outcome<'m> {
    let mut pair = PairCheck::new(source, target, settings, first_config(source, settings, deadline), false);
    in_regions(&mut pair).map_or_else(|| by_running::around(&mut pair, as_a_whole), Outcome::Proved)
}

/// What a check may know of a callee that has a body.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Callees {
    /// Only its header.
    Unknown,
    MayBeRun,
}

/// As [`check`] or [`decide`].
pub(crate) fn check_with<'m>(
    source: Definition<'m>,
    target: Definition<'m>,
    settings: &Settings,
    deadline: Instant,
    callees: Callees,
    wants_counterexample: bool,
) -> Checked<'m> {
    let config = first_config(source, settings, deadline);
    let mut pair = PairCheck::new(source, target, settings, config, wants_counterexample);
    pair.may_run_bodies = callees == Callees::MayBeRun;
    let outcome = match in_regions(&mut pair) {
        Some(proof) => Outcome::Proved(proof),
        // The interpreter runs every body, and can only refute.
        None if pair.may_run_bodies && wants_counterexample => by_running::around(&mut pair, as_a_whole),
        None => as_a_whole(&mut pair),
    };
    Checked { outcome, stats: pair.stats }
}

fn in_regions(pair: &mut PairCheck<'_, '_>) -> Option<Proof> {
    if pair.settings.uses(Shortcut::Prover) { regions::prove(pair) } else { None }
}

fn as_a_whole<'m>(pair: &mut PairCheck<'_, 'm>) -> Outcome<'m> {
    if !pair.settings.uses(Shortcut::Prover) {
        return Outcome::Unknown(Reason::NoCounterexample);
    }
    liberties::decide(pair, at_each_vscale)
}

/// Seeks only a counterexample, among the simplest runs. It often finds one sooner than [`check`].
pub fn refute<'m>(
    source: Definition<'m>,
    target: Definition<'m>,
    settings: &Settings,
    deadline: Instant,
) -> Option<Checked<'m>> {
    let mut pair = PairCheck::new(source, target, settings, first_config(source, settings, deadline), true);
    let has_loops = [source, target].into_iter().any(|side| !loops_of(side, |_| None).is_empty());
    let (bounds, share) = if has_loops { (&REFUTING_BOUNDS[..], 0.5) } else { (&REFUTING_BOUNDS[..1], 1.0) };
    let outcome = by_running::at_length(&mut pair, 0.4).or_else(|| {
        (settings.uses(Shortcut::Prover) && !pair.is_too_large_to_unroll())
            .then(|| simple_inputs::refute(&mut pair, bounds.iter().copied(), share))?
            .filter(Outcome::is_incorrect)
    })?;
    Some(Checked { outcome, stats: pair.stats })
}

/// Doubles `vscale` for as long as the pair holds and depends on it, and combines the proofs.
fn at_each_vscale<'m>(pair: &mut PairCheck<'_, 'm>) -> Outcome<'m> {
    let most = pair.source.function.attributes.vscale_range().and_then(|(_, most)| most);
    let mut outcome = at_one_vscale(pair);
    while pair.uses_vscale
        && matches!(outcome, Outcome::Proved(_) | Outcome::Bounded(_))
        && Some(pair.config.vscale) != most
    {
        let covered = pair.config.vscale;
        if covered >= 2 && is_lanewise(pair.source, pair.target) {
            break;
        }
        pair.config.vscale *= 2;
        let next = (covered < MAX_VSCALE || most.is_some()).then(|| at_one_vscale(pair));
        outcome = match (outcome, next) {
            (_, Some(next @ Outcome::Incorrect(_))) => next,
            (Outcome::Proved(a), Some(Outcome::Proved(b))) => Outcome::Proved(a.and(b)),
            (Outcome::Proved(a), Some(Outcome::Bounded(b))) => Outcome::Bounded(b.and(a.into())),
            (Outcome::Bounded(a), Some(Outcome::Proved(b))) => Outcome::Bounded(a.and(b.into())),
            (Outcome::Bounded(a), Some(Outcome::Bounded(b))) => Outcome::Bounded(a.and(b)),
            (Outcome::Proved(a), _) => return Outcome::Bounded(BoundedProof::from(a).up_to_vscale(covered)),
            (Outcome::Bounded(a), _) => return Outcome::Bounded(a.up_to_vscale(covered)),
            (other, _) => return other,
        };
    }
    outcome
}

/// Calls that a pass left alone match as they are, so bodies are used only where that fails.
fn at_one_vscale<'m>(pair: &mut PairCheck<'_, 'm>) -> Outcome<'m> {
    pair.config.use_bodies = false;
    let outcome = as_thoroughly_as_needed(pair, loops::decide);
    let has_bodies_to_run = pair.ignored_bodies && pair.may_run_bodies;
    if !has_bodies_to_run || !matches!(outcome, Outcome::Unknown(_)) || outcome.timed_out() {
        return outcome;
    }
    pair.config.use_bodies = true;
    let with_bodies = as_thoroughly_as_needed(pair, loops::decide);
    if matches!(with_bodies, Outcome::Unsupported { .. }) { outcome } else { with_bodies }
}

/// Following every use of undef, every copy and long strings is costly, so it waits until nothing less will do.
fn as_thoroughly_as_needed<'m>(
    pair: &mut PairCheck<'_, 'm>,
    decide: fn(&mut PairCheck<'_, 'm>) -> Outcome<'m>,
) -> Outcome<'m> {
    pair.config.is_thorough = false;
    let outcome = decide(pair);
    if !matches!(&outcome, Outcome::Unknown(Reason::Approximation(it)) if it.is_avoided_by_thoroughness()) {
        return outcome;
    }
    pair.config.is_thorough = true;
    Some(decide(pair)).filter(|thorough| !thorough.timed_out()).unwrap_or(outcome)
}

/// The configuration that every pair starts from.
fn first_config(source: Definition<'_>, settings: &Settings, deadline: Instant) -> Config {
    Config {
        llvm_version: settings.llvm_version,
        undef_inputs: settings.undef_inputs,
        poison_inputs: settings.poison_inputs,
        forced_vectorization: settings.forced_vectorization,
        vscale: source.function.attributes.vscale_range().map_or(1, |(least, _)| least.max(1)),
        open_commitments: false,
        use_bodies: false,
        sweeps: settings.uses(Shortcut::CutPoints),
        takes_liberties: settings.liberties != Liberties::Refused,
        source_loops_end: settings.source_loops_end,
        is_thorough: false,
        is_region: false,
        keeps_apart: false,
        narrows_inputs: false,
        fixed_arguments: Vec::new(),
        loops: LoopPlan::default(),
        deadline,
    }
}
