//! Counterexample-guided synthesis (CEGIS): searches for witnesses of the source's commitments,
//! or for a run that none can match.
//!
//! One choice of the commitments must explain all outputs together. So the query asks for a run
//! that defeats each witness so far in some obligation, with picks, a probe and a stop of its own for each.

use refines_relation::marks::{PICK, PROBE, SOURCE_COMMITMENT, SOURCE_PICK, TARGET_COMMITMENT};
use refines_term::{Bits, Evaluator, Model, Substitution, Term};
use rustc_hash::FxHashSet;

use refines_solve::{Answer, Effort};

use super::specialise::Specialiser;
use super::{Decision, Discharger, Refutation, is_inconclusive};
use crate::reason::Reason;

/// The most witnesses that are tried.
const MAX_WITNESSES: usize = 40;

/// The most terms that are tried in the place of one commitment.
const MAX_CANDIDATES: usize = 200;

/// A term for each commitment, with its own copies of the variables that are quantified inside.
struct Instance {
    terms: Vec<Term>,
    copies: Vec<(Term, Term)>,
}

impl Discharger<'_, '_> {
    /// Decides an encoding whose commitments are open.
    pub fn decide_commitments(&mut self) -> Decision {
        let guesses: Vec<Term> =
            self.encoding.commitments().iter().map(|commitment| commitment.guess).collect();
        let mut instances = vec![Instance { terms: guesses, copies: Vec::new() }];
        let (mut refutations, mut doubt) = match self.decide() {
            Decision::Refuted(refutation) => (vec![refutation], None),
            Decision::Open(open) if is_inconclusive(&open) => (Vec::new(), Some(open)),
            other => return other,
        };
        // Once set, only runs free of approximations are sought, so their absence proves nothing.
        let mut is_exact_only = false;
        while instances.len() <= MAX_WITNESSES {
            if !refutations.is_empty() {
                let models: Vec<Model> =
                    refutations.iter().map(|refutation| refutation.model.clone()).collect();
                match self.better_commitments(&models) {
                    Ok(Some(terms)) => instances.push(Instance { terms, copies: Vec::new() }),
                    Ok(None) => match self.conclude(refutations) {
                        Decision::Open(open) if !is_exact_only => (doubt, is_exact_only) = (Some(open), true),
                        decision => return decision,
                    },
                    Err(open) => return Decision::Open(open),
                }
            }
            match self.defeat_all(&mut instances, is_exact_only) {
                Ok(Some(found)) => refutations = found,
                Ok(None) if !is_exact_only && self.are_legal(&instances) => {
                    self.evidence.discharged.extend(0..self.encoding.obligations().len());
                    return Decision::Holds;
                }
                Ok(None) => break,
                Err(open) => return Decision::Open(doubt.take().unwrap_or(open)),
            }
        }
        Decision::Open(doubt.unwrap_or(Reason::NoWitness))
    }

    /// Whether each witness may be used in a proof: it is a legal choice, and it depends on nothing
    /// that is chosen after the source commits.
    fn are_legal(&self, instances: &[Instance]) -> bool {
        let is_outer = |term| self.terms.marks(term) & (PICK | SOURCE_PICK | PROBE | SOURCE_COMMITMENT) == 0;
        instances.iter().all(|instance| {
            let mut chosen = self.encoding.commitments().iter().zip(&instance.terms);
            chosen
                .all(|(commitment, &term)| is_outer(term) && (commitment.is_free || term == commitment.guess))
        })
    }

    /// No commitments match these runs. That refutes the pair unless it rests on an approximation.
    fn conclude(&mut self, mut refutations: Vec<Refutation>) -> Decision {
        for Refutation { obligation, model } in &refutations {
            let doubt = self.encoding.obligations()[*obligation].doubt.clone();
            if let Some(reason) = doubt.or_else(|| self.inexact(*obligation, model).map(|(reason, _)| reason))
            {
                return Decision::Open(Reason::Approximation(reason));
            }
        }
        Decision::Refuted(refutations.swap_remove(0))
    }

    /// For each witness, a failing obligation and its model; all have the same inputs and target
    /// commitments. Nothing if some witness serves in every run.
    fn defeat_all(
        &mut self,
        instances: &mut [Instance],
        is_exact_only: bool,
    ) -> Result<Option<Vec<Refutation>>, Reason> {
        let (t, budget, count) = (self.terms, self.budget(Effort::Full), self.encoding.obligations().len());
        let beyond = t.any(self.encoding.source.cut_offs.iter().copied());
        let within = self.encoding.target.cut_offs.iter().map(|&beyond| t.not(beyond));
        let exact = self.encoding.approximations().iter().filter(|_| is_exact_only).map(|it| t.not(it.when));
        let premises: Vec<Term> = within.chain(exact).collect();
        'again: for _ in 0..MAX_WITNESSES {
            let failures: Vec<Term> = (0..count).map(|index| self.fails(index)).collect();
            let fails = t.any(failures.iter().copied());
            let formula = [&self.context[..], &premises].concat();
            let mut inner = t.variables(&[&formula[..], &[fails, beyond]].concat(), PICK | PROBE);
            inner.extend(self.encoding.stops());
            // A witness that mentions a stop is taken at the run that goes on.
            let mut context: Vec<Term> = self.encoding.stops().map(|stop| t.is_zero(stop)).collect();
            let mut goals = Vec::new();
            for (index, instance) in instances.iter_mut().enumerate() {
                let mut substitution = self.substitution(instance, &inner);
                context.extend(formula.iter().map(|&term| substitution.apply(t, term)));
                // The first witness settles which runs lie within the bound. No other may escape past it.
                let goal = if index == 0 { t.and(fails, t.not(beyond)) } else { t.or(fails, beyond) };
                goals.push(substitution.apply(t, goal));
            }
            let model = match self.solver.check_focused(t.all(goals), &context, budget) {
                Answer::Sat(model) => model,
                Answer::Unsat => return Ok(None),
                Answer::Unknown(stop) => return Err(Reason::Stopped(stop)),
            };
            let mut refutations = Vec::new();
            for instance in instances.iter() {
                let model = self.model_of(instance, &model);
                let mut evaluator = Evaluator::new(t, &model);
                if evaluator.holds(beyond) {
                    continue;
                }
                let obligation = failures
                    .iter()
                    .position(|&fails| evaluator.holds(fails))
                    .expect("the model defeats the witness");
                drop(evaluator);
                if self.rule_out(obligation, &model, budget)? {
                    continue 'again;
                }
                refutations.push(Refutation { obligation, model });
            }
            return Ok(Some(refutations));
        }
        Err(Reason::NoWitness)
    }

    fn substitution(&self, instance: &mut Instance, inner: &[Term]) -> Substitution {
        let t = self.terms;
        let copied: FxHashSet<Term> = instance.copies.iter().map(|&(variable, _)| variable).collect();
        instance.copies.extend(
            inner
                .iter()
                .filter(|variable| !copied.contains(variable))
                .map(|&variable| (variable, t.var(t.width(variable)))),
        );
        let mut substitution = Substitution::anywhere();
        self.replacements(instance).for_each(|(variable, term)| substitution.insert(variable, term));
        substitution
    }

    fn replacements<'s>(&'s self, instance: &'s Instance) -> impl Iterator<Item = (Term, Term)> + 's {
        let commitments = self.encoding.commitments().iter().map(|commitment| commitment.variable);
        commitments.zip(instance.terms.iter().copied()).chain(instance.copies.iter().copied())
    }

    /// The joint model as one instance sees it.
    fn model_of(&self, instance: &Instance, joint: &Model) -> Model {
        let (mut model, mut evaluator) = (joint.clone(), Evaluator::new(self.terms, joint));
        self.replacements(instance).for_each(|(variable, term)| model.set(variable, evaluator.value(term)));
        model
    }

    /// Terms for the commitments under which the source has UB or matches the target in all the
    /// models, which differ only in their picks, probes and stops. Nothing if no values do.
    pub(super) fn better_commitments(&mut self, models: &[Model]) -> Result<Option<Vec<Term>>, Reason> {
        let t = self.terms;
        if self.encoding.commitments().is_empty() {
            return Ok(None);
        }
        let source = &self.encoding.source;
        let undefined = t.any(source.undefined.iter().map(|undefined| undefined.when));
        let beyond = t.any(source.cut_offs.iter().copied());
        let (mut served, mut unrefuted) = (Vec::new(), Vec::new());
        for model in models {
            let mut specialiser = Specialiser::new(t, model, SOURCE_COMMITMENT | PICK);
            let (undefined, beyond) = (specialiser.apply(undefined), specialiser.apply(beyond));
            let mut matched = vec![t.not(beyond)];
            let mut specialiser = Specialiser::new(t, model, SOURCE_COMMITMENT | SOURCE_PICK);
            for index in 0..self.encoding.obligations().len() {
                let (_, fails) = self.witnesses.fails_for_all(
                    t,
                    &self.encoding,
                    index,
                    &refines_relation::Convention::ALL,
                );
                matched.push(t.not(specialiser.apply(fails)));
            }
            let is_served = t.or(undefined, t.all(matched));
            served.push(is_served);
            unrefuted.push(t.or(is_served, beyond));
        }
        let (good, unrefuted) = (t.all(served), t.all(unrefuted));
        let mut answer = self.solver.check(&[good], self.budget(Effort::Full));
        if let Answer::Sat(found) = answer {
            let mut model = models[0].clone();
            self.encoding.stops().for_each(|stop| model.set(stop, Bits::zero(t.width(stop))));
            return Ok(Some(self.generalise(good, found, &model)));
        }
        if matches!(answer, Answer::Unsat) && unrefuted != good {
            answer = self.solver.check(&[unrefuted], self.budget(Effort::Full));
        }
        match answer {
            Answer::Sat(_) => Err(Reason::SourceMayExceedBound),
            Answer::Unsat => Ok(None),
            Answer::Unknown(stop) => Err(Reason::Stopped(stop)),
        }
    }

    /// Terms that make `good` true in `model` as the values in `found` do, and may in other models.
    fn generalise(&self, good: Term, mut found: Model, model: &Model) -> Vec<Term> {
        let t = self.terms;
        let mut evaluator = Evaluator::new(t, model);
        let computed = self
            .encoding
            .target
            .steps
            .iter()
            .flat_map(|step| &step.result)
            .chain(self.encoding.arguments.iter().flatten());
        let mut pool: Vec<Term> =
            computed.map(|lane| self.encoding.undefs().known_plain(t, lane.bits)).collect();
        pool.extend(t.variables(&pool, TARGET_COMMITMENT));
        pool.reverse();
        pool.sort_by_key(|&term| t.marks(term) & TARGET_COMMITMENT == 0);
        pool.dedup();
        let mut terms = Vec::new();
        for commitment in self.encoding.commitments() {
            let width = t.width(commitment.variable);
            let value = found.get(commitment.variable).cloned().unwrap_or(Bits::zero(width));
            let corners = [
                Bits::zero(width),
                Bits::ones(width),
                Bits::one(width),
                Bits::signed_min(width),
                Bits::signed_max(width),
            ];
            let fitting = pool
                .iter()
                .filter(|&&term| t.width(term) == width)
                .chain(pool.iter().filter(|&&term| t.width(term) != width && width >= 8));
            let candidates = [commitment.guess]
                .into_iter()
                .chain(fitting.take(MAX_CANDIDATES).map(|&term| t.sresize(term, width)));
            let mut candidates =
                candidates.chain(corners.map(|corner| t.constant(corner))).chain([t.constant(value.clone())]);
            let chosen = candidates.find(|&candidate| {
                found.set(commitment.variable, evaluator.value(candidate));
                Evaluator::new(t, &found).holds(good)
            });
            terms.push(chosen.unwrap_or(t.constant(value)));
        }
        terms
    }
}
