//! Houdini: finds the largest set of proposed invariants that is inductive, by dropping those that fail.

use std::ops::Range;

use refines_relation::{Candidate, Templates};
use refines_term::{Evaluator, Term};

use refines_solve::{Answer, Effort, Stop};

use super::Discharger;

/// The candidates that are left at one cut.
struct Cut {
    /// Where its loop lies. The cuts of inner loops lie within it.
    span: Range<usize>,
    candidates: Vec<Candidate>,
    /// Whether they are known to hold at the entry, and after a step.
    is_confirmed: [bool; 2],
}

impl Cut {
    /// The candidates that no other implies.
    fn strongest(&self) -> impl Iterator<Item = &Candidate> {
        let is_left = |claim: &Term| self.candidates.iter().any(|other| other.assumed == *claim);
        self.candidates.iter().filter(move |candidate| !candidate.implied_by.iter().any(is_left))
    }

    /// Whether the candidates of `other` may be assumed at the entry, or else at the end of a step.
    fn may_assume(&self, phase: usize, other: &Self) -> bool {
        // At its own entry a candidate says nothing, since the head may never be reached.
        if phase == 0 {
            other.span != self.span && (other.span.start <= self.span.start || self.span.end == usize::MAX)
        } else {
            other.span.start < self.span.end
        }
    }
}

/// The invariants that are not in the context yet. Nothing if the time runs out.
pub(super) fn find(discharger: &mut Discharger<'_, '_>, templates: Templates) -> Option<Vec<Candidate>> {
    let t = discharger.terms;
    let mut cuts = Vec::new();
    for index in 0..discharger.encoding.inductions().len() {
        let mut candidates = discharger.encoding.candidates(t, index, templates);
        candidates.retain(|candidate| !discharger.context.contains(&candidate.assumed));
        cuts.push(Cut {
            span: discharger.encoding.inductions()[index].span.clone(),
            candidates,
            is_confirmed: [false; 2],
        });
    }
    cuts.sort_by_key(|cut| cut.span.start);
    while let Some((index, phase)) = next_check(&cuts) {
        let count = cuts[index].candidates.len();
        check(discharger, &mut cuts, index, phase)?;
        cuts[index].is_confirmed[phase] = cuts[index].candidates.len() == count;
        // Whatever was confirmed with the help of a candidate that is gone is open again.
        for (user, phase) in (0..cuts.len()).flat_map(|user| [(user, 0), (user, 1)]) {
            if cuts[index].candidates.len() < count && cuts[user].may_assume(phase, &cuts[index]) {
                cuts[user].is_confirmed[phase] = false;
            }
        }
    }
    Some(cuts.iter().flat_map(Cut::strongest).cloned().collect())
}

/// The earliest cut and phase that is not confirmed.
fn next_check(cuts: &[Cut]) -> Option<(usize, usize)> {
    cuts.iter()
        .enumerate()
        .find_map(|(index, cut)| Some((index, cut.is_confirmed.iter().position(|is| !is)?)))
}

/// Confirms the candidates of one cut in one phase, or drops some.
fn check(discharger: &mut Discharger<'_, '_>, cuts: &mut [Cut], index: usize, phase: usize) -> Option<()> {
    let (t, budget) = (discharger.terms, discharger.budget(Effort::Quick));
    let helps = |other: &&Cut| cuts[index].may_assume(phase, other);
    let assumed: Vec<Term> =
        cuts.iter().filter(helps).flat_map(Cut::strongest).map(|it| it.assumed).collect();
    // Any candidate may come to be among the strongest, so the entry is checked for them all.
    let cut = &mut cuts[index];
    let checked: Vec<&Candidate> =
        if phase == 0 { cut.candidates.iter().collect() } else { cut.strongest().collect() };
    let mut goals = vec![checked.into_iter().map(|it| it.broken[phase]).collect::<Vec<Term>>()];
    while let Some(broken) = goals.pop() {
        match discharger.ask(t.any(broken.iter().copied()), &assumed, budget) {
            Answer::Unsat => {}
            Answer::Sat(model) => {
                let mut evaluator = Evaluator::new(t, &model);
                cut.candidates
                    .retain(|it| !it.broken[..=phase].iter().any(|&broken| evaluator.holds(broken)));
                break;
            }
            Answer::Unknown(Stop::Effort) if broken.len() > 1 => {
                goals.extend(broken.into_iter().map(|one| vec![one]))
            }
            Answer::Unknown(Stop::Effort) => cut.candidates.retain(|it| it.broken[phase] != broken[0]),
            Answer::Unknown(_) => return None,
        }
    }
    Some(())
}
