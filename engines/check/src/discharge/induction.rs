//! Proves a pair with loops by induction over a plan's cuts.

use refines_relation::{LoopPlan, Mismatch};
use refines_solve::meter::clock;
use refines_term::Term;

use refines_solve::{Budget, Effort, Stop};

use super::{Decision, Discharger, Proof, houdini};
use crate::reason::Reason;
use crate::trace::trace;

/// What one encoding of a plan comes to.
pub(crate) enum Induction {
    Proved(Proof),
    Revised(LoopPlan),
    Failed,
}

impl Discharger<'_, '_> {
    /// Decides an encoding whose loops are cut.
    pub fn induct(&mut self) -> Induction {
        Prover { discharger: self, strength: 0 }.attempt()
    }
}

/// An encoding, with the invariants that have been established for it.
struct Prover<'s, 'a, 'm> {
    discharger: &'s mut Discharger<'a, 'm>,
    /// How many of the two rounds of invariants have been sought: the basic ones, then all.
    strength: u32,
}

impl Prover<'_, '_, '_> {
    fn attempt(mut self) -> Induction {
        if let Some(plan) = self.discharger.encoding.revised_plan() {
            return Induction::Revised(plan.clone());
        }
        // A wrong relation makes all else meaningless, so the relations come first.
        let obligations = self.discharger.encoding.obligations();
        let mut order: Vec<usize> = (0..obligations.len()).collect();
        order.sort_by_key(|&index| !matches!(obligations[index].kind, Mismatch::Induction(_)));
        for index in order {
            if !self.establish(|discharger| holds(discharger, index)) {
                let mut plan = self.discharger.config.loops.clone();
                let is_revised = matches!(&self.discharger.encoding.obligations()[index].kind, Mismatch::Induction(link) if plan.reject(link));
                return if is_revised { Induction::Revised(plan) } else { Induction::Failed };
            }
        }
        let (t, encoding) = (self.discharger.terms, &mut self.discharger.encoding);
        let ending: Vec<usize> =
            (0..encoding.inductions().len()).filter(|&cut| encoding.inductions()[cut].must_end).collect();
        let rankings: Vec<(usize, Vec<Term>)> =
            ending.into_iter().map(|cut| (cut, encoding.rankings(t, cut))).collect();
        if !rankings
            .iter()
            .all(|(cut, ranking)| self.establish(|discharger| discharger.terminates(*cut, ranking)))
            || !self.establish(|discharger| discharger.covers_all_runs())
        {
            return Induction::Failed;
        }
        let Ok(proof) = self.discharger.prove() else { return Induction::Failed };
        self.discharger.settled_by = "induction";
        Induction::Proved(proof)
    }

    /// Whether `check` succeeds, with as many invariants as that takes.
    fn establish(&mut self, mut check: impl FnMut(&mut Discharger<'_, '_>) -> bool) -> bool {
        let mut is_stronger = true;
        while !(is_stronger && check(self.discharger)) {
            self.strength += 1;
            if self.strength > 2 {
                return false;
            }
            is_stronger = self.add_invariants(self.strength == 1);
        }
        true
    }

    /// Adds the invariants that can be found. Says whether there were any.
    fn add_invariants(&mut self, only_basic: bool) -> bool {
        let kept = houdini::find(self.discharger, only_basic).unwrap_or_default();
        trace!("  invariants: {:?}", kept.iter().map(|candidate| &candidate.text).collect::<Vec<_>>());
        self.discharger.context.extend(kept.iter().map(|candidate| candidate.assumed));
        self.discharger.invariants.extend(kept.iter().map(|candidate| candidate.text.clone()));
        !kept.is_empty()
    }
}

fn holds(discharger: &mut Discharger<'_, '_>, index: usize) -> bool {
    let mut decision = discharger.discharge(index, &[], discharger.budget(Effort::Quick));
    if matches!(decision, Decision::Open(Reason::Stopped(Stop::Effort))) {
        // A failure here is mended by invariants or by another plan, which need time too.
        let now = clock::now();
        let deadline = now + discharger.config.deadline.saturating_duration_since(now) / 2;
        decision = discharger.discharge(index, &[], Budget { deadline, effort: Effort::Full });
    }
    matches!(decision, Decision::Holds)
}
