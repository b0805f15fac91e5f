//! Chooses among induction and unrolling for a pair, and says how far a verdict reaches.

use std::time::Duration;

use refines_relation::{Config, LoopPlan, has_slices, has_wide_loop, loops_of};
use refines_solve::Stop;
use refines_solve::meter::work;

use super::pair::PairCheck;
use super::{by_running, fixed_arguments, planner, simple_inputs};
use crate::discharge::Induction;
use crate::outcome::Outcome;
use crate::reason::Reason;
use crate::settings::Shortcut;

/// The bounds that are tried in turn. The first is the least that counts as having looked.
const BOUNDS: [u32; 4] = [2, 4, 8, 16];

/// The depth that is worth a good share of the time. Beyond it, only a cheap step is taken.
const WANTED_BOUND: u32 = 4;

/// A step of unrolling that took more work than this is not followed by one beyond the wanted bound.
const CHEAP: Duration = Duration::from_millis(30);

/// A function of more instructions is searched for faults before it is unrolled in earnest.
const LARGE: usize = 60;

/// Induction proves a function of more instructions almost at once, or not at all.
const HUGE: usize = 1000;

/// How many passes a loop may make that are sure to be followed by another.
const CERTAIN_PASSES: u32 = 70;

/// The work of induction on a pair that is too large to unroll, as a share of the budget.
const WORK_ON_LARGE: f64 = 0.11;

const LIKELIEST_PLANS: usize = 2;

/// How often a plan is revised before it is given up.
const MAX_REVISIONS: u32 = 24;

/// Decides the pair at the pair's `vscale`.
pub(super) fn decide<'m>(pair: &mut PairCheck<'_, 'm>) -> Outcome<'m> {
    pair.metered(by_plan_or_unrolling).unwrap_or_else(|error| pair.failure(error))
}

/// Seeks only a proof for every trip count. A pair with a loop on both sides is not unrolled, and gets only the first plans.
pub(super) fn prove<'m>(pair: &mut PairCheck<'_, 'm>) -> Outcome<'m> {
    let attempt = |pair: &mut PairCheck<'_, 'm>| {
        let has_loops = [pair.source, pair.target].map(|side| !loops_of(side, |_| None).is_empty());
        let mut plans = cutting_plans(pair);
        match has_loops {
            [false, false] => unroll(pair, BOUNDS[0], 1.0),
            [true, true] if pair.settings.uses(Shortcut::Induction) => (plans.take(LIKELIEST_PLANS))
                .find_map(|plan| by_induction(pair, plan, 0.8))
                .unwrap_or(Outcome::Unknown(Reason::NoCounterexample)),
            _ => plans
                .find_map(|plan| by_induction(pair, plan, 0.7))
                .unwrap_or_else(|| unroll(pair, BOUNDS[0], 0.3)),
        }
    };
    pair.metered(attempt).unwrap_or_else(|error| pair.failure(error))
}

fn by_plan_or_unrolling<'m>(pair: &mut PairCheck<'_, 'm>) -> Outcome<'m> {
    let at_header = |_| {
        pair.meter.check();
        None
    };
    if [pair.source, pair.target].into_iter().all(|side| loops_of(side, at_header).is_empty()) {
        let outcome = unroll(pair, BOUNDS[0], 1.0);
        // A callee may have loops.
        if !matches!(outcome, Outcome::Bounded(_)) {
            return outcome;
        }
        return beyond_bound(pair).unwrap_or_else(|| deepen(pair, outcome));
    }
    if let Some(outcome) = at_every_vscale(pair) {
        return outcome;
    }
    let is_wide = has_wide_loop(pair.source, pair.target);
    let (likeliest, mut plans) = plans(pair, is_wide);
    let induct = |pair: &mut PairCheck<'_, 'm>| {
        likeliest.into_iter().find_map(|(plan, share)| by_induction(pair, plan, share))
    };
    if pair.is_too_large_to_unroll() {
        let proof = if is_wide { induct(pair) } else { pair.with_work(WORK_ON_LARGE, induct) };
        return proof.unwrap_or(Outcome::Unknown(Reason::Stopped(Stop::Timeout)));
    }
    if let Some(outcome) = induct(pair) {
        return outcome;
    }
    let size = pair.size();
    if size > LARGE {
        match simple_inputs::refute(pair, 0..=BOUNDS[0], 0.45) {
            // Any other encoding would be harder still.
            Some(stalled) if stalled.timed_out() => {
                return by_running::after_unrolling(pair).unwrap_or(stalled);
            }
            Some(refuted) => return refuted,
            None => {}
        }
    }
    let unrolled = unroll(pair, BOUNDS[0], 0.5);
    if !matches!(unrolled, Outcome::Bounded(_) | Outcome::Unknown(_)) {
        return unrolled;
    }
    if let Some(outcome) = by_running::after_unrolling(pair) {
        return outcome;
    }
    if size > LARGE && unrolled.timed_out() && !is_wide {
        return unrolled;
    }
    let unrolled = match unrolled {
        Outcome::Unknown(Reason::LoopOutOfReach { .. }) if is_wide => match into_wide_loop(pair, 0.6) {
            Outcome::Unknown(_) => unrolled,
            bounded @ Outcome::Bounded(_) => bounded,
            settled => return settled,
        },
        unrolled => unrolled,
    };
    let settled = plans.find_map(|plan| by_induction(pair, plan, 0.25)).or_else(|| beyond_bound(pair));
    settled.unwrap_or_else(|| deepen(pair, unrolled))
}

/// The plans that cut each loop at one block.
fn cutting_plans<'m>(pair: &PairCheck<'_, 'm>) -> impl Iterator<Item = LoopPlan> + use<'m> {
    let inducts = pair.settings.uses(Shortcut::Induction);
    planner::plans(pair.source, pair.target, pair.meter.clone()).take_while(move |_| inducts)
}

/// The plans to try before unrolling, each with its share of the time that is left, and those to try after it.
fn plans<'m>(
    pair: &PairCheck<'_, 'm>,
    is_wide: bool,
) -> (Vec<(LoopPlan, f64)>, impl Iterator<Item = LoopPlan> + use<'m>) {
    let (inducts, mut plans) = (pair.settings.uses(Shortcut::Induction), cutting_plans(pair));
    // A plan that follows every byte and every use of undef seldom gets through a wide loop.
    let share = match pair.is_too_large_to_unroll() {
        true if pair.size() > HUGE => 0.1,
        true => 0.3,
        false => 0.5,
    };
    let mut likeliest = Vec::from_iter((!is_wide).then(|| plans.next()).flatten().map(|plan| (plan, share)));
    if inducts && (is_wide || planner::suits_segments(pair.source, pair.target)) {
        likeliest.insert(0, (LoopPlan::segments(), if is_wide { 0.8 } else { 0.5 }));
    } else if inducts && !pair.is_too_large_to_unroll() {
        likeliest.push((LoopPlan::segments(), 0.3));
    }
    (likeliest, plans)
}

/// The proof for every `vscale` at once, which is sought before that for the least.
fn at_every_vscale<'m>(pair: &mut PairCheck<'_, 'm>) -> Option<Outcome<'m>> {
    let least = pair.source.function.attributes.vscale_range().map_or(1, |(least, _)| least);
    let is_due = pair.config.vscale <= least.max(1) && pair.settings.uses(Shortcut::Induction);
    let outcome = (is_due && has_slices(pair.source, pair.target))
        .then(|| by_induction(pair, LoopPlan::slices(), 0.7))??;
    pair.uses_vscale = false;
    Some(outcome)
}

/// Looks at runs that never end, and then at long ones.
fn beyond_bound<'m>(pair: &mut PairCheck<'_, 'm>) -> Option<Outcome<'m>> {
    let mut config = Config { sweeps: false, ..pair.config_for(LoopPlan::unrolling(1, 2), 0.15) };
    config.loops.seeks_spins = true;
    let endless = pair.decide(&config, |_| Outcome::Unknown(Reason::NoCounterexample));
    if endless.is_incorrect() { Some(endless) } else { fixed_arguments::search(pair, 0.35) }
}

/// Unrolls further for as long as that is asked for or cheap.
fn deepen<'m>(pair: &mut PairCheck<'_, 'm>, mut best: Outcome<'m>) -> Outcome<'m> {
    let asked = pair.settings.unroll.unwrap_or(0);
    let mut bounds: Vec<u32> =
        BOUNDS[1..].iter().copied().chain([asked]).filter(|&bound| bound > BOUNDS[0]).collect();
    bounds.sort_unstable();
    bounds.dedup();
    let mut last = Duration::ZERO;
    for bound in bounds {
        if best.timed_out() || bound > asked.max(WANTED_BOUND) && last > CHEAP {
            break;
        }
        let start = work::done();
        let share = if bound <= asked {
            1.0
        } else if bound <= WANTED_BOUND {
            0.3
        } else {
            0.05
        };
        let outcome = unroll(pair, bound, share);
        last = work::done() - start;
        match outcome {
            Outcome::Proved(_) | Outcome::Incorrect(_) => return outcome,
            Outcome::Bounded(_) => best = outcome,
            _ if bound <= asked && outcome.timed_out() => return outcome,
            _ if matches!(best, Outcome::Bounded(_)) || outcome.timed_out() => break,
            _ => {}
        }
    }
    best
}

/// Bounded model checking: decides the runs in which no loop goes back to its head more than `bound` times.
fn unroll<'m>(pair: &mut PairCheck<'_, 'm>, bound: u32, share: f64) -> Outcome<'m> {
    unroll_by(pair, LoopPlan::unrolling(bound, CERTAIN_PASSES), share)
}

/// The same at the first bound, where the source goes on for as long as one pass of the target's widest loop takes it.
fn into_wide_loop<'m>(pair: &mut PairCheck<'_, 'm>, share: f64) -> Outcome<'m> {
    let mut plan = LoopPlan::unrolling(BOUNDS[0], CERTAIN_PASSES);
    plan.source_bound = planner::widest_step(pair.target);
    unroll_by(pair, plan, share)
}

fn unroll_by<'m>(pair: &mut PairCheck<'_, 'm>, plan: LoopPlan, share: f64) -> Outcome<'m> {
    let config = pair.config_for(plan, share);
    pair.decide(&config, |discharger| {
        if discharger.covers_all_runs() {
            discharger.prove().map_or_else(Outcome::Unknown, Outcome::Proved)
        } else {
            discharger.prove_within_bound().map_or_else(Outcome::Unknown, Outcome::Bounded)
        }
    })
}

/// The proof, if the plan gives one within `share` of the time that is left.
pub(super) fn by_induction<'m>(
    pair: &mut PairCheck<'_, 'm>,
    plan: LoopPlan,
    share: f64,
) -> Option<Outcome<'m>> {
    let mut config = pair.config_for(plan, share);
    for _ in 0..MAX_REVISIONS {
        match pair.encode(&config, |discharger| discharger.induct()).ok()? {
            Induction::Proved(proof) => return Some(Outcome::Proved(proof)),
            Induction::Revised(plan) => config.loops = plan,
            Induction::Failed => return None,
        }
    }
    None
}
