//! When a pair is run, and for how long.

use refines_ir::Op;
use refines_solve::meter::clock;

use super::fixed_arguments;
use super::pair::{PairCheck, add};
use crate::outcome::{Evidence, Outcome};
use crate::reason::Reason;
use crate::running::{self, Fuel};
use crate::settings::Shortcut;

const STAGE: &str = "running";

/// A pair of fewer instructions is left to the solver first, which is quick on it and explains more.
const LARGE: u64 = 120;

/// How much harder vectors make a pair for the solver.
const VECTOR_WEIGHT: u64 = 3;

/// Before solving a large pair, for a small part of what encoding it costs.
const STEPS_AN_INSTRUCTION: u64 = 300;

const AFTER_UNROLLING: Fuel = Fuel { steps: 300_000, long_run: 1_500_000, count_run: 0 };
const LAST: Fuel = Fuel { steps: 1_000_000, long_run: 3_000_000, count_run: 20_000_000 };

/// Runs a large pair briefly, lets `solve` decide it, and then confirms a counterexample or runs an open pair longer.
pub(super) fn around<'m>(
    pair: &mut PairCheck<'_, 'm>,
    solve: impl FnOnce(&mut PairCheck<'_, 'm>) -> Outcome<'m>,
) -> Outcome<'m> {
    let instructions = || {
        [pair.source, pair.target]
            .into_iter()
            .flat_map(|side| &side.function.body)
            .flat_map(|body| body.instructions())
    };
    let has_vector_loop = instructions().any(|it| matches!(it.op, Op::Phi { .. }))
        && instructions().any(|it| it.ty.is_vector());
    let size = instructions().count() as u64 * if has_vector_loop { VECTOR_WEIGHT } else { 1 };
    let (vscale, early) =
        (pair.config.vscale, Fuel { steps: STEPS_AN_INSTRUCTION * size, long_run: 0, count_run: 0 });
    if size >= LARGE
        && let Some(outcome) = refute(pair, vscale, early)
    {
        return outcome;
    }
    pair.may_run = true;
    match solve(pair) {
        Outcome::Incorrect(Some(Evidence::Model(model)))
            if has_usual_rules(pair) && running::contradicts(&model) =>
        {
            Outcome::Unknown(Reason::Disagreement)
        }
        outcome @ Outcome::Unknown(Reason::NeedsLiberty(_)) => outcome,
        // The search that follows a slow check makes the same runs.
        outcome if outcome.timed_out() && pair.size() as u64 >= LARGE && pair.is_too_large_to_unroll() => {
            outcome
        }
        open @ (Outcome::Bounded(_) | Outcome::Unknown(_)) => refute(pair, vscale, LAST).unwrap_or(open),
        outcome => outcome,
    }
}

/// Looks at the runs that are longer than those which unrolling has covered.
pub(super) fn after_unrolling<'m>(pair: &mut PairCheck<'_, 'm>) -> Option<Outcome<'m>> {
    let outcome = if pair.may_run { refute(pair, pair.config.vscale, AFTER_UNROLLING) } else { None };
    pair.may_run = outcome.is_some();
    if outcome.is_none() || !pair.wants_counterexample {
        return outcome;
    }
    // The solver's counterexample has every step, so it is worth a little time.
    fixed_arguments::search(pair, 0.05).filter(Outcome::is_incorrect).or_else(|| {
        pair.stats.settled_by = STAGE;
        outcome
    })
}

/// Runs a large pair for a share of the time that is left.
pub(super) fn at_length<'m>(pair: &mut PairCheck<'_, 'm>, share: f64) -> Option<Outcome<'m>> {
    let deadline = pair.config_for(Default::default(), share).deadline;
    let whole = std::mem::replace(&mut pair.config.deadline, deadline);
    let fuel = Fuel { steps: u64::MAX, long_run: 0, count_run: 0 };
    let found = (pair.size() as u64 >= LARGE).then(|| refute(pair, pair.config.vscale, fuel));
    pair.config.deadline = whole;
    found.flatten()
}

fn has_usual_rules(pair: &PairCheck<'_, '_>) -> bool {
    running::has_usual_rules([pair.source, pair.target], pair.settings)
}

fn refute<'m>(pair: &mut PairCheck<'_, 'm>, vscale: u32, fuel: Fuel) -> Option<Outcome<'m>> {
    if !pair.settings.uses(Shortcut::Running) || pair.remaining().is_zero() || !has_usual_rules(pair) {
        return None;
    }
    let start = clock::now();
    let found = running::refute(
        [pair.source, pair.target],
        vscale,
        fuel,
        &|| pair.remaining(),
        pair.wants_counterexample,
    );
    add(&mut pair.stats.time_by_stage, [(STAGE, clock::since(start))]);
    let evidence = Evidence::Execution(Box::new(found?));
    pair.stats.settled_by = STAGE;
    Some(Outcome::Incorrect(pair.wants_counterexample.then_some(evidence)))
}
