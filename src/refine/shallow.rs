//! Seeks a fault among the simplest runs, which are much cheaper to search and show most faults.

use refines_relation::{Config, LoopPlan};

use super::attempt::Job;
use crate::verdict::{Outcome, Verdict};

/// A counterexample without undef or poison inputs, and without aliasing that the code does not spell
/// out. Each of the bounds on loops may take `share` of the time that is left.
pub(super) fn refute(
    job: &mut Job<'_, '_>,
    bounds: impl IntoIterator<Item = u32>,
    share: f64,
) -> Option<Outcome> {
    bounds.into_iter().find_map(|bound| {
        let config = Config {
            undef_inputs: false,
            poison_inputs: false,
            narrows_inputs: true,
            keeps_apart: true,
            ..job.config_for(LoopPlan::unrolling(bound, 0), share)
        };
        let outcome = job.attempt(&config, |_| Outcome::new(Verdict::Unknown, ""));
        (outcome.verdict == Verdict::Incorrect).then_some(outcome)
    })
}
