//! Proofs, and the evidence that it takes to make one.

use std::time::Duration;

use refines_ir::Span;
use refines_relation::{Assumption, Convention, Induction, Side};
use refines_solve::meter::work;
use refines_solve::{Answer, Effort};
use refines_term::Term;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Discharger;
use crate::reason::Reason;

/// Finding one run of a source with more steps may cost more than its proof, so the search for one is cut short.
const SMALL_SOURCE: usize = 200;

/// It then has a quarter of the work that the proof took, or else this.
const LEAST_VACUITY_WORK: Duration = Duration::from_millis(2);

/// The target refines the source in every run, under the assumptions of its [`Basis`].
#[derive(Clone, Debug)]
pub struct Proof(Basis);

/// The target refines the source in every run within the bounds.
#[derive(Clone, Debug)]
pub struct BoundedProof {
    basis: Basis,
    iterations: Option<u32>,
    vscale: Option<u32>,
}

/// What a proof rests on.
#[derive(Clone, Debug, Default)]
pub struct Basis {
    pub assumptions: Vec<Assumption>,
    /// The loop invariants and the contracts, in the user's names.
    pub invariants: Vec<String>,
    pub vacuity: Option<Vacuity>,
}

/// Why any target would refine the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vacuity {
    AlwaysUndefined,
    AlwaysPoison,
}

/// What the solver has established about one encoding.
#[derive(Default)]
pub(super) struct Evidence {
    /// The obligations that hold, by index.
    pub discharged: FxHashSet<usize>,
    /// The cuts whose loops have a ranking function.
    terminating: FxHashSet<usize>,
    covers_all_runs: bool,
}

impl Proof {
    /// The only constructor for code that has changed.
    fn new(discharger: &mut Discharger<'_, '_>) -> Result<Self, Reason> {
        let (encoding, evidence) = (&discharger.encoding, &discharger.evidence);
        let terminates = |(cut, induction): (usize, &Induction)| {
            !induction.must_end || evidence.terminating.contains(&cut)
        };
        if !evidence.covers_all_runs || !encoding.inductions().iter().enumerate().all(terminates) {
            return Err(Reason::NoCounterexample);
        }
        Basis::of(discharger).map(Self)
    }

    pub fn basis(&self) -> &Basis {
        &self.0
    }

    /// The proof of what the two prove together.
    pub fn and(self, other: Self) -> Self {
        Self(self.0.and(other.0))
    }

    /// Code refines itself.
    pub(crate) fn of_same_code() -> Self {
        Self(Basis::default())
    }

    /// The proof, once something that it assumed has been proved by `lemma`.
    pub(crate) fn given(self, lemma: Self) -> Self {
        let vacuity = self.0.vacuity;
        Self(Basis { vacuity, ..self.0.and(Basis { invariants: Vec::new(), ..lemma.0 }) })
    }

    /// The proof, with one more reading that it rests on.
    pub(crate) fn assuming(mut self, assumption: Assumption) -> Self {
        self.0.assumptions = unique(self.0.assumptions.into_iter().chain([assumption]));
        self
    }

    /// The proof, with more that it rests on in words.
    pub(crate) fn noting(mut self, contracts: impl IntoIterator<Item = String>) -> Self {
        self.0.invariants = unique(self.0.invariants.into_iter().chain(contracts));
        self
    }
}

impl From<Proof> for BoundedProof {
    fn from(proof: Proof) -> Self {
        Self { basis: proof.0, iterations: None, vscale: None }
    }
}

impl BoundedProof {
    pub fn basis(&self) -> &Basis {
        &self.basis
    }

    /// How many iterations of each loop it covers, if not all.
    pub fn iterations(&self) -> Option<u32> {
        self.iterations
    }

    /// The largest `vscale` that it covers, if not all.
    pub fn vscale(&self) -> Option<u32> {
        self.vscale
    }

    /// The proof of what the two prove together, within the bounds of both.
    pub fn and(self, other: Self) -> Self {
        Self {
            basis: self.basis.and(other.basis),
            iterations: self.iterations.into_iter().chain(other.iterations).min(),
            vscale: self.vscale.into_iter().chain(other.vscale).min(),
        }
    }

    pub(crate) fn up_to_vscale(self, vscale: u32) -> Self {
        Self { vscale: self.vscale.into_iter().chain([vscale]).min(), ..self }
    }
}

impl Basis {
    /// What the encoding rests on, if every obligation is discharged and no approximation may only refute.
    fn of(discharger: &mut Discharger<'_, '_>) -> Result<Self, Reason> {
        let encoding = &discharger.encoding;
        if let Some(approximation) = encoding.refute_only().first() {
            return Err(Reason::Approximation(approximation.clone()));
        }
        if discharger.evidence.discharged.len() < encoding.obligations().len()
            || encoding.revised_plan().is_some()
        {
            return Err(Reason::NoCounterexample);
        }
        let is_used =
            |convention: &Convention| discharger.conventions.iter().any(|used| used.contains(convention));
        let conventions = Convention::ALL.into_iter().filter(is_used).map(Convention::assumption);
        let assumptions = unique(encoding.assumptions().iter().copied().chain(conventions));
        let relations = encoding.relations().into_iter();
        let invariants = unique(relations.chain(discharger.invariants.iter().cloned()));
        let settled_by = discharger.settled_by;
        let vacuity = discharger.vacuity();
        discharger.settled_by = settled_by;
        Ok(Self { assumptions, invariants, vacuity })
    }

    fn and(self, other: Self) -> Self {
        Self {
            assumptions: unique(self.assumptions.into_iter().chain(other.assumptions)),
            invariants: unique(self.invariants.into_iter().chain(other.invariants)),
            vacuity: self.vacuity.filter(|_| self.vacuity == other.vacuity),
        }
    }
}

fn unique<T: Clone + Eq + std::hash::Hash>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = FxHashSet::default();
    items.filter(|item| seen.insert(item.clone())).collect()
}

impl Discharger<'_, '_> {
    /// The proof, if the evidence suffices.
    pub fn prove(&mut self) -> Result<Proof, Reason> {
        if let Some(approximation) = self.encoding.refute_only().first() {
            return Err(Reason::Approximation(approximation.clone()));
        }
        self.covers_all_runs();
        Proof::new(self)
    }

    /// The proof for the runs within the bound on unrolling, if the evidence suffices.
    pub fn prove_within_bound(&mut self) -> Result<BoundedProof, Reason> {
        let bound = self.config.loops.bound;
        if let Some(reason) = self.loop_out_of_reach(bound) {
            return Err(reason);
        }
        Ok(BoundedProof { basis: Basis::of(self)?, iterations: Some(bound), vscale: None })
    }

    /// Whether the loop at a cut has a ranking function. Each term says that one candidate fails to decrease.
    pub(super) fn terminates(&mut self, cut: usize, rankings: &[Term]) -> bool {
        let terminates = rankings
            .iter()
            .any(|&fails| matches!(self.ask(fails, &[], self.budget(Effort::Quick)), Answer::Unsat));
        self.evidence.terminating.extend(terminates.then_some(cut));
        terminates
    }
    fn beyond_bound(&self) -> Term {
        self.terms.any(self.encoding.source.cut_offs.iter().chain(&self.encoding.target.cut_offs).copied())
    }

    /// Whether no run without UB in the source goes past the bound.
    pub fn covers_all_runs(&mut self) -> bool {
        self.evidence.covers_all_runs = self.evidence.covers_all_runs
            || matches!(self.ask(self.beyond_bound(), &[], self.budget(Effort::Quick)), Answer::Unsat);
        self.evidence.covers_all_runs
    }

    /// Why the runs within the bound say too little, if they leave out a loop that others enter.
    fn loop_out_of_reach(&mut self, bound: u32) -> Option<Reason> {
        let (t, budget) = (self.terms, self.budget(Effort::Full));
        let within = [t.not(self.beyond_bound())];
        for (definition, side) in [(self.source, Side::Source), (self.target, Side::Target)] {
            let run = if side == Side::Source { &self.encoding.source } else { &self.encoding.target };
            let mut by_loop: FxHashMap<Span, Term> = FxHashMap::default();
            for &(span, entered) in &run.loops_entered {
                by_loop
                    .entry(span)
                    .and_modify(|earlier| *earlier = t.or(*earlier, entered))
                    .or_insert(entered);
            }
            let mut loops: Vec<(Span, Term)> = by_loop.into_iter().collect();
            loops.sort_by_key(|(span, _)| span.start);
            for (span, entered) in loops {
                if !matches!(self.ask(entered, &within, budget), Answer::Sat(_))
                    && !matches!(self.ask(entered, &[], budget), Answer::Unsat)
                {
                    let line = definition.module.line_of(span);
                    return Some(Reason::LoopOutOfReach { bound, side, line });
                }
            }
        }
        None
    }

    /// Why the source never has a run that says anything, if so.
    fn vacuity(&mut self) -> Option<Vacuity> {
        let (t, source, budget) = (self.terms, &self.encoding.source, self.budget(Effort::Quick));
        if source.undefined.iter().any(|undefined| undefined.when == Term::TRUE) {
            return Some(Vacuity::AlwaysUndefined);
        }
        if self.config.is_region {
            return None;
        }
        let allowance = if source.steps.len() > SMALL_SOURCE {
            LEAST_VACUITY_WORK.max(work::done().saturating_sub(self.work_before) / 4)
        } else {
            Duration::MAX
        };
        let (has_ub, result) =
            (!source.undefined.is_empty(), source.returns.clone().filter(|(_, value)| !value.is_empty()));
        let is_useful = result.map_or(Term::TRUE, |(returns, value)| {
            t.implies(returns, t.any(value.iter().map(|lane| t.not(lane.poison))))
        });
        if !has_ub && is_useful == Term::TRUE
            || !matches!(work::limited(allowance, || self.ask(is_useful, &[], budget)), Answer::Unsat)
        {
            return None;
        }
        let is_always_undefined =
            is_useful == Term::TRUE || has_ub && matches!(self.ask(Term::TRUE, &[], budget), Answer::Unsat);
        Some(if is_always_undefined { Vacuity::AlwaysUndefined } else { Vacuity::AlwaysPoison })
    }
}
