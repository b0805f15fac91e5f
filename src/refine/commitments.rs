//! Searches for witnesses of the source's commitments, or for a run that none can match.
//!
//! One choice of the commitments must explain all outputs together. So the query asks for a run
//! that defeats each witness so far in some obligation, with picks and a probe of its own for each.

use refines_semantics::marks::{PICK, PROBE, SOURCE_COMMITMENT, SOURCE_PICK, TARGET_COMMITMENT};
use refines_term::{Bits, Evaluator, Model, Substitution, Term};
use rustc_hash::FxHashSet;

use super::search::{Decision, Doubt, Refutation, Search};
use super::specialise::Specialiser;
use crate::solve::{Answer, Effort};

/// The most witnesses that are tried.
const MAX_WITNESSES: usize = 40;

/// The most terms that are tried in the place of one commitment.
const MAX_CANDIDATES: usize = 200;

/// A term for each commitment, with its own copies of the variables that are quantified inside.
struct Instance {
    terms: Vec<Term>,
    copies: Vec<(Term, Term)>,
}

impl Search<'_, '_> {
    /// Decides an encoding whose commitments are open.
    pub(super) fn decide_commitments(&mut self) -> Decision {
        let guesses: Vec<Term> =
            self.encoding.commitments().iter().map(|commitment| commitment.guess).collect();
        let mut instances = vec![Instance { terms: guesses, copies: Vec::new() }];
        let (mut refutations, mut doubt) = match self.decide() {
            Decision::Refuted(refutation) => (vec![refutation], None),
            Decision::Open(Doubt::Approximate(reason)) => (Vec::new(), Some(Doubt::Approximate(reason))),
            other => return other,
        };
        while instances.len() <= MAX_WITNESSES {
            if !refutations.is_empty() {
                let models: Vec<Model> =
                    refutations.iter().map(|refutation| refutation.model.clone()).collect();
                match self.better_commitments(&models) {
                    Ok(Some(terms)) => instances.push(Instance { terms, copies: Vec::new() }),
                    Ok(None) => return self.conclude(refutations),
                    Err(open) => return Decision::Open(open),
                }
            }
            match self.defeat_all(&mut instances) {
                Ok(Some(found)) => refutations = found,
                Ok(None) if self.are_legal(&instances) => return Decision::Holds,
                Ok(None) => break,
                Err(open) => return Decision::Open(doubt.take().unwrap_or(open)),
            }
        }
        Decision::Open(doubt.unwrap_or(Doubt::Guessed))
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
                return Decision::Open(Doubt::Approximate(reason));
            }
        }
        Decision::Refuted(refutations.swap_remove(0))
    }

    /// For each witness, a failing obligation and its model; all have the same inputs and target
    /// commitments. Nothing if some witness serves in every run.
    fn defeat_all(&mut self, instances: &mut [Instance]) -> Result<Option<Vec<Refutation>>, Doubt> {
        let (t, budget, count) = (self.terms, self.budget(Effort::Full), self.encoding.obligations().len());
        let premises = self
            .encoding
            .source
            .cut_offs
            .iter()
            .chain(&self.encoding.target.cut_offs)
            .map(|&beyond| t.not(beyond));
        let premises: Vec<Term> = premises.collect();
        'again: for _ in 0..MAX_WITNESSES {
            let failures: Vec<Term> = (0..count).map(|index| self.fails(index)).collect();
            let mut formula = [&self.context[..], &premises].concat();
            formula.push(t.any(failures.iter().copied()));
            let inner = t.variables(&formula, PICK | PROBE);
            let (mut goals, mut context) = (Vec::new(), Vec::new());
            for instance in instances.iter_mut() {
                let mut substitution = self.substitution(instance, &inner);
                context.extend(formula.iter().map(|&term| substitution.apply(t, term)));
                goals.extend(context.pop());
            }
            let model = match self.solver.check_focused(t.all(goals), &context, budget) {
                Answer::Sat(model) => model,
                Answer::Unsat => return Ok(None),
                Answer::Unknown(stop) => return Err(Doubt::Stopped(stop)),
            };
            let mut refutations = Vec::new();
            for instance in instances.iter() {
                let model = self.model_of(instance, &model);
                let mut evaluator = Evaluator::new(t, &model);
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
        Err(Doubt::Guessed)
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
        let mut substitution = Substitution::new(SOURCE_COMMITMENT | PICK | PROBE);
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
    /// models, which differ only in their picks and probes. Nothing if no values do.
    pub(super) fn better_commitments(&mut self, models: &[Model]) -> Result<Option<Vec<Term>>, Doubt> {
        let t = self.terms;
        if self.encoding.commitments().is_empty() {
            return Ok(None);
        }
        let source = &self.encoding.source;
        let excuses: Vec<Term> = source
            .undefined
            .iter()
            .map(|undefined| undefined.when)
            .chain(source.cut_offs.iter().copied())
            .collect();
        let mut specialiser = Specialiser::new(t, &models[0], SOURCE_COMMITMENT | PICK);
        let excused = t.any(excuses.into_iter().map(|excuse| specialiser.apply(excuse)));
        let mut matched = Vec::new();
        for model in models {
            let mut specialiser = Specialiser::new(t, model, SOURCE_COMMITMENT | SOURCE_PICK);
            for index in 0..self.encoding.obligations().len() {
                let (_, fails) = self.witnesses.fails_for_all(
                    t,
                    &self.encoding,
                    index,
                    &refines_semantics::Convention::ALL,
                );
                matched.push(t.not(specialiser.apply(fails)));
            }
        }
        let good = t.or(excused, t.all(matched));
        match self.solver.check(&[good], self.budget(Effort::Full)) {
            Answer::Sat(found) => Ok(Some(self.generalise(good, found, &models[0]))),
            Answer::Unsat => Ok(None),
            Answer::Unknown(stop) => Err(Doubt::Stopped(stop)),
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
