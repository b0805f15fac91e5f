//! Seeks a fault among the simplest runs, which are much cheaper to search and show most faults.

use refines_relation::{Config, LoopPlan};

use super::pair::PairCheck;
use crate::outcome::Outcome;
use crate::reason::Reason;

/// A counterexample without undef or poison inputs, and without aliasing that the code does not spell
/// out, or else the timeout at the first bound that has one. Each bound on loops may take `share` of the time that is left.
pub(super) fn refute<'m>(
    pair: &mut PairCheck<'_, 'm>,
    bounds: impl IntoIterator<Item = u32>,
    share: f64,
) -> Option<Outcome<'m>> {
    bounds.into_iter().find_map(|bound| {
        let config = Config {
            undef_inputs: false,
            poison_inputs: false,
            narrows_inputs: true,
            keeps_apart: true,
            ..pair.config_for(LoopPlan::unrolling(bound, 0), share)
        };
        let outcome = pair.decide(&config, |_| Outcome::Unknown(Reason::NoCounterexample));
        (outcome.is_incorrect() || outcome.timed_out()).then_some(outcome)
    })
}
