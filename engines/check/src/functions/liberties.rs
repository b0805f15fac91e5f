//! What becomes of a proof that takes a liberty: a rewrite that LangRef forbids and LLVM makes.

use std::mem::discriminant;

use refines_relation::{Assumption, LoopPlan};

use super::pair::PairCheck;
use crate::outcome::Outcome;
use crate::reason::Reason;
use crate::settings::Liberties;

/// The share of the time that it is worth to strike a granted liberty from a proof's list.
const TIDYING_SHARE: f64 = 0.02;

/// Gives what `decide` finds, unless that needs a liberty which the settings do not grant.
///
/// Ordinary compilations are full of liberties, so they are tried first. A counterexample that stands with them
/// stands without.
pub(super) fn decide<'m>(
    pair: &mut PairCheck<'_, 'm>,
    decide: impl Fn(&mut PairCheck<'_, 'm>) -> Outcome<'m>,
) -> Outcome<'m> {
    let config = pair.config.clone();
    let mut outcome = decide(pair);
    let is_granted = pair.settings.liberties == Liberties::Granted;
    if config.takes_liberties && liberty_of(&outcome).is_some() {
        let share = if is_granted { TIDYING_SHARE } else { 1.0 };
        let deadline = pair.config_for(LoopPlan::default(), share).deadline;
        pair.config = refines_relation::Config { takes_liberties: false, deadline, ..config };
        let exact = pair.without_counterexample(&decide);
        if discriminant(&exact) == discriminant(&outcome) {
            outcome = exact;
        }
    }
    match liberty_of(&outcome) {
        Some(liberty) if !is_granted => Outcome::Unknown(Reason::NeedsLiberty(liberty)),
        _ => outcome,
    }
}

fn liberty_of(outcome: &Outcome<'_>) -> Option<Assumption> {
    let basis = match outcome {
        Outcome::Proved(proof) => proof.basis(),
        Outcome::Bounded(proof) => proof.basis(),
        _ => return None,
    };
    basis.assumptions.iter().copied().find(|assumption| assumption.is_liberty())
}
