//! Proves a pair with loops by induction over a plan's cuts.

use refines_relation::{Induction, LoopPlan, Mismatch};
use refines_term::Term;

use super::attempt::Job;
use super::invariants;
use super::search::{Decision, Doubt, Search};
use super::trace::trace;
use crate::verdict::{Outcome, Verdict};
use refines_solve::{Answer, Budget, Effort, Stop};

/// How often a plan is revised before it is given up.
const MAX_REVISIONS: u32 = 24;

/// What one encoding of a plan comes to.
enum Attempt {
    Proved(Box<Outcome>),
    Revised(LoopPlan),
    Failed,
}

/// The proof, if the plan gives one within `share` of the time that is left.
pub(super) fn prove(job: &mut Job<'_, '_>, plan: LoopPlan, share: f64) -> Option<Outcome> {
    let mut config = job.config_for(plan, share);
    for _ in 0..MAX_REVISIONS {
        match job
            .search(&config, |search| Prover { search, invariants: Vec::new(), strength: 0 }.attempt())
            .ok()?
        {
            Attempt::Proved(outcome) => return Some(*outcome),
            Attempt::Revised(plan) => config.loops = plan,
            Attempt::Failed => return None,
        }
    }
    None
}

/// A search, with the invariants that have been established for it.
struct Prover<'s, 'a, 'm> {
    search: &'s mut Search<'a, 'm>,
    invariants: Vec<String>,
    /// How many of the two rounds of invariants have been sought: the basic ones, then all.
    strength: u32,
}

impl Prover<'_, '_, '_> {
    fn attempt(mut self) -> Attempt {
        if let Some(plan) = self.search.encoding.revised_plan() {
            return Attempt::Revised(plan.clone());
        }
        // A wrong relation makes all else meaningless, so the relations come first.
        let obligations = self.search.encoding.obligations();
        let mut order: Vec<usize> = (0..obligations.len()).collect();
        order.sort_by_key(|&index| !matches!(obligations[index].kind, Mismatch::Induction(_)));
        for index in order {
            if !self.establish(|search| holds(search, index)) {
                let mut plan = self.search.config.loops.clone();
                let is_revised = matches!(&self.search.encoding.obligations()[index].kind, Mismatch::Induction(link) if plan.reject(link));
                return if is_revised { Attempt::Revised(plan) } else { Attempt::Failed };
            }
        }
        let (t, encoding) = (self.search.terms, &mut self.search.encoding);
        let ending: Vec<usize> =
            (0..encoding.inductions().len()).filter(|&cut| encoding.inductions()[cut].must_end).collect();
        let rankings: Vec<Vec<Term>> = ending.into_iter().map(|cut| encoding.rankings(t, cut)).collect();
        let ends = |search: &mut Search<'_, '_>, ranking: &[Term]| {
            ranking
                .iter()
                .any(|&fails| matches!(search.ask(fails, &[], search.budget(Effort::Quick)), Answer::Unsat))
        };
        if !rankings.iter().all(|ranking| self.establish(|search| ends(search, ranking)))
            || !self.establish(|search| search.covers_all_runs())
        {
            return Attempt::Failed;
        }
        let mut outcome = self.search.success(Verdict::Proved, String::new());
        if outcome.verdict != Verdict::Proved {
            return Attempt::Failed;
        }
        outcome.invariants =
            self.search.encoding.inductions().iter().flat_map(Induction::relations).collect();
        outcome.invariants.extend(self.invariants);
        let mut seen = rustc_hash::FxHashSet::default();
        outcome.invariants.retain(|invariant| seen.insert(invariant.clone()));
        self.search.settled_by = "induction";
        Attempt::Proved(Box::new(outcome))
    }

    /// Whether `check` succeeds, with as many invariants as that takes.
    fn establish(&mut self, mut check: impl FnMut(&mut Search<'_, '_>) -> bool) -> bool {
        let mut is_stronger = true;
        while !(is_stronger && check(self.search)) {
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
        let kept = invariants::find(self.search, only_basic).unwrap_or_default();
        trace!("  invariants: {:?}", kept.iter().map(|candidate| &candidate.text).collect::<Vec<_>>());
        self.search.context.extend(kept.iter().map(|candidate| candidate.assumed));
        self.invariants.extend(kept.iter().map(|candidate| candidate.text.clone()));
        !kept.is_empty()
    }
}

fn holds(search: &mut Search<'_, '_>, index: usize) -> bool {
    let mut decision = search.discharge(index, &[], search.budget(Effort::Quick));
    if matches!(decision, Decision::Open(Doubt::Stopped(Stop::Effort))) {
        // A failure here is mended by invariants or by another plan, which need time too.
        let now = std::time::Instant::now();
        let deadline = now + search.config.deadline.saturating_duration_since(now) / 2;
        decision = search.discharge(index, &[], Budget { deadline, effort: Effort::Full });
    }
    matches!(decision, Decision::Holds)
}
