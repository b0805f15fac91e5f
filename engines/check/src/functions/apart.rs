//! The strategies, each on its own, so that a test can hold one against the other.

use refines_relation::{LoopPlan, has_slices};
use refines_solve::meter::clock;

use super::pair::PairCheck;
use super::{first_config, fixed_arguments, loops, planner, regions};
use crate::{Definition, Outcome, Proof, Reason, Settings};

pub(crate) fn induction_proves([source, target]: [Definition<'_>; 2], settings: &Settings) -> bool {
    let pair = &mut start(source, target, settings);
    planner::plans(source, target, pair.meter.clone())
        .any(|plan| loops::by_induction(pair, plan, 0.5).is_some())
}

pub(crate) fn likeliest_plan_proves([source, target]: [Definition<'_>; 2], settings: &Settings) -> bool {
    let pair = &mut start(source, target, settings);
    let plan = planner::plans(source, target, pair.meter.clone()).next();
    plan.is_some_and(|plan| loops::by_induction(pair, plan, 1.0).is_some())
}

pub(crate) fn segments_prove([source, target]: [Definition<'_>; 2], settings: &Settings) -> bool {
    let plan = if has_slices(source, target) { LoopPlan::slices() } else { LoopPlan::segments() };
    loops::by_induction(&mut start(source, target, settings), plan, 1.0).is_some()
}

/// The proof by regions, whatever the size of the pair.
pub(crate) fn by_regions([source, target]: [Definition<'_>; 2], settings: &Settings) -> Option<Proof> {
    regions::prove_in_parts(&mut start(source, target, settings), 1.0, 1.0)
}

/// Whether unrolling refutes the pair, or a deep run on fixed arguments does.
pub(crate) fn unrolling_refutes([source, target]: [Definition<'_>; 2], settings: &Settings) -> bool {
    let pair = &mut start(source, target, settings);
    let config = pair.config_for(LoopPlan::unrolling(2, 8), 0.7);
    pair.decide(&config, |_| Outcome::Unknown(Reason::NoCounterexample)).is_incorrect()
        || fixed_arguments::search(pair, 0.5).is_some_and(|outcome| outcome.is_incorrect())
}

fn start<'a, 'm>(
    source: Definition<'m>,
    target: Definition<'m>,
    settings: &'a Settings,
) -> PairCheck<'a, 'm> {
    PairCheck::new(
        source,
        target,
        settings,
        first_config(source, settings, clock::now() + settings.timeout),
        false,
    )
}
