//! Proves a pair with loops by induction over a plan's cuts.

use std::time::Duration;

use refines_relation::marks::PICK;
use refines_relation::{LoopPlan, Mismatch, Origin, Templates};
use refines_solve::meter::{clock, work};
use refines_term::{Bits, Substitution, Term};

use refines_solve::{Answer, Budget, Effort, Stop};

use super::{Decision, Discharger, Proof, houdini};
use crate::reason::Reason;
use crate::trace::trace;

/// The work that may go into showing that one input is not undef.
const UNDEF_WORK: Duration = Duration::from_millis(5);

/// The invariants that are sought in turn, for as long as an obligation fails.
const ROUNDS: [Templates; 3] = [Templates::Defined, Templates::Bounds, Templates::Pairs];

/// What one encoding of a plan comes to.
pub(crate) enum Induction {
    Proved(Proof),
    Revised(LoopPlan),
    Failed,
}

impl Discharger<'_, '_> {
    /// Decides an encoding whose loops are cut.
    pub fn induct(&mut self) -> Induction {
        Prover { discharger: self, rounds: ROUNDS.into_iter() }.attempt()
    }
}

/// An encoding, with the invariants that have been established for it.
struct Prover<'s, 'a, 'm> {
    discharger: &'s mut Discharger<'a, 'm>,
    /// The invariants that have not been sought yet.
    rounds: std::array::IntoIter<Templates, 3>,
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
            let Some(has_added) = self.strengthen() else { return false };
            is_stronger = has_added;
        }
        true
    }

    /// Seeks the next round of invariants, if there is one, and says whether it found any.
    fn strengthen(&mut self) -> Option<bool> {
        let templates = self.rounds.next()?;
        let has_settled_inputs = templates == Templates::Defined && self.rule_out_undef_inputs();
        Some(self.add_invariants(templates) || has_settled_inputs)
    }

    /// Adds that an input is not undef, where the source would have UB at one of its extremes. Says whether any is not.
    fn rule_out_undef_inputs(&mut self) -> bool {
        let (t, encoding, known) =
            (self.discharger.terms, &self.discharger.encoding, self.discharger.context.len());
        let inputs = encoding
            .undefs()
            .sets()
            .filter(|set| set.origin == Origin::Input && t.as_bool(set.varies).is_none());
        let instances = |pick: Term| {
            let (width, mut found) = (t.width(pick), Vec::new());
            for extreme in
                [Bits::zero(width), Bits::ones(width), Bits::signed_min(width), Bits::signed_max(width)]
            {
                let mut instance = Substitution::new(PICK);
                instance.insert(pick, t.constant(extreme));
                for undefined in &encoding.source.undefined {
                    found.extend(
                        Some(instance.apply(t, undefined.when))
                            .filter(|&it| it != undefined.when)
                            .map(|it| t.not(it)),
                    );
                }
            }
            found
        };
        let questions: Vec<(Term, Vec<Term>)> =
            inputs.filter_map(|set| Some((set.varies, instances(*set.picks.first()?)))).collect();
        for (varies, premises) in questions.into_iter().filter(|(_, premises)| !premises.is_empty()) {
            let budget = self.discharger.budget(Effort::Quick);
            if matches!(
                work::limited(UNDEF_WORK, || self.discharger.ask(varies, &premises, budget)),
                Answer::Unsat
            ) {
                self.discharger.context.push(t.not(varies));
            }
        }
        self.discharger.context.len() > known
    }

    /// Adds the invariants that can be found. Says whether there were any.
    fn add_invariants(&mut self, templates: Templates) -> bool {
        let kept = houdini::find(self.discharger, templates).unwrap_or_default();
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
