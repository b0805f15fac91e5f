//! Discharges the obligations of one encoding, or finds one that fails.
//!
//! Each query has a witness in the place of every choice of the source, so it has no quantifier and
//! its unsatisfiability is a proof. A model of it is only a candidate: it is replayed against all the
//! source's picks and the lazy facts, and whatever rules it out is added before asking again.

mod addresses;
mod commitments;
mod confirm;
mod evaluate;
mod houdini;
mod induction;
mod picks;
mod proof;
mod shrink;
mod simulation;
mod specialise;

pub(crate) use induction::Induction;
pub use proof::{Basis, BoundedProof, Proof, Vacuity};
pub(crate) use simulation::Simulation;

use std::time::Duration;

use refines_relation::{Approximation, Config, Convention, Definition, Encoding, Mismatch, Run, Side};
use refines_solve::meter::{clock, work};
use refines_term::{Evaluator, Model, Substitution, Term, Terms};

use refines_solve::{Answer, Budget, Effort, Inclusion, Listing, Solver, Stop};

use crate::reason::Reason;
use crate::trace::trace;
use picks::{Replay, Witnesses};
use proof::Evidence;

/// How often one obligation is asked again before giving up on it.
const MAX_ROUNDS: u32 = 80;

/// The same in a region, whose counterexample would mean nothing.
const MAX_ROUNDS_IN_REGION: u32 = 12;

/// The work that may go into finding a counterexample which no fast-math flag can excuse.
const EXACT_NUMBERS_WORK: Duration = Duration::from_millis(200);

/// The most time that Z3's quantifiers get before the values of an obligation's lanes are listed.
const Z3_BEFORE_LISTING: Duration = Duration::from_millis(250);

/// An encoding, and what has been learnt about it.
pub(crate) struct Discharger<'a, 'm> {
    terms: &'a Terms,
    encoding: Encoding<'a>,
    source: Definition<'m>,
    target: Definition<'m>,
    config: &'a Config,
    pub solver: Solver<'a>,
    /// The facts, the loop invariants, and instances of the source having no UB.
    context: Vec<Term>,
    witnesses: Witnesses,
    /// For each obligation, the conventions that it has been found to need.
    conventions: Vec<Vec<Convention>>,
    /// The witness for the source's open commitments.
    instance: Substitution,
    /// Whether witnesses are tried for the source's picks before Z3's quantifiers are.
    pub guesses_picks: bool,
    /// The loop invariants in the context, as text.
    invariants: Vec<String>,
    evidence: Evidence,
    pub settled_by: &'static str,
    /// The thread's work when the encoding was begun.
    pub work_before: Duration,
}

/// A model in which an obligation fails whatever the source chooses.
#[derive(Clone, Debug)]
pub(crate) struct Refutation {
    pub obligation: usize,
    pub model: Model,
}

/// What became of an obligation, or of them all.
pub(crate) enum Decision {
    Holds,
    Refuted(Refutation),
    Open(Reason),
}

impl<'a, 'm> Discharger<'a, 'm> {
    pub fn new(
        terms: &'a Terms,
        solver: Solver<'a>,
        encoding: Encoding<'a>,
        source: Definition<'m>,
        target: Definition<'m>,
        config: &'a Config,
    ) -> Self {
        let mut witnesses = Witnesses::new(terms, &encoding);
        let mut context = encoding.facts().to_vec();
        context.extend(
            encoding
                .source
                .undefined
                .iter()
                .map(|undefined| terms.not(witnesses.in_target_terms(terms, undefined.when))),
        );
        let mut instance = Substitution::new(refines_relation::marks::SOURCE_COMMITMENT);
        encoding
            .commitments()
            .iter()
            .for_each(|commitment| instance.insert(commitment.variable, commitment.guess));
        let conventions = vec![Vec::new(); encoding.obligations().len()];
        Self {
            terms,
            encoding,
            source,
            target,
            config,
            solver,
            context,
            witnesses,
            conventions,
            instance,
            guesses_picks: true,
            invariants: Vec::new(),
            evidence: Evidence::default(),
            settled_by: "rewrite",
            work_before: work::done(),
        }
    }

    /// Decides all obligations: first with little effort, so that a hard one hides no easy failure.
    pub fn decide(&mut self) -> Decision {
        let (mut hard, mut doubt) = (Vec::new(), None);
        for index in 0..self.encoding.obligations().len() {
            match self.discharge(index, &[], self.budget(Effort::Quick)) {
                Decision::Holds => {}
                Decision::Open(Reason::Stopped(Stop::Effort)) => hard.push(index),
                Decision::Open(open) if is_inconclusive(&open) => _ = doubt.get_or_insert(open),
                other => return other,
            }
        }
        // Each gets a share of the time, and then those that are left get all of it.
        for is_last_round in [hard.len() == 1, true] {
            for index in std::mem::take(&mut hard) {
                let now = clock::now();
                let deadline = now
                    + self.config.deadline.saturating_duration_since(now) / if is_last_round { 1 } else { 3 };
                match self.discharge(index, &[], Budget { deadline, effort: Effort::Full }) {
                    Decision::Holds => {}
                    Decision::Open(Reason::Stopped(Stop::Timeout)) if !is_last_round => hard.push(index),
                    Decision::Open(open) if is_inconclusive(&open) => _ = doubt.get_or_insert(open),
                    other => return other,
                }
            }
        }
        doubt.map_or(Decision::Holds, Decision::Open)
    }

    fn budget(&self, effort: Effort) -> Budget {
        Budget { deadline: self.config.deadline, effort }
    }

    /// Looks for another counterexample to the same obligation, in which `extra` holds too.
    fn refute_again(&mut self, refutation: &Refutation, extra: &[Term]) -> Option<Refutation> {
        let settled_by = self.settled_by;
        let found = self.discharge(refutation.obligation, extra, self.budget(Effort::Quick));
        self.settled_by = settled_by;
        match found {
            Decision::Refuted(found)
                if self
                    .better_commitments(std::slice::from_ref(&found.model))
                    .is_ok_and(|better| better.is_none()) =>
            {
                Some(found)
            }
            _ => None,
        }
    }

    /// Decides one obligation where `extra` holds, for the current witness of the commitments.
    fn discharge(&mut self, index: usize, extra: &[Term], budget: Budget) -> Decision {
        let start = clock::now();
        let decision = self.cegar(index, extra, budget);
        if extra.is_empty() && matches!(decision, Decision::Holds) {
            self.evidence.discharged.insert(index);
        }
        let obligation = &self.encoding.obligations()[index];
        let line = |definition: Definition<'_>, run: &Run<'_>, step: Option<usize>| {
            step.map_or(0, |step| definition.module.line_of(run.steps[step].instruction.span))
        };
        trace!(
            "  {index} at lines {} and {}, {}: {} by {} in {:.1?}",
            line(self.source, &self.encoding.source, obligation.source_step),
            line(self.target, &self.encoding.target, obligation.target_step),
            match obligation.kind {
                Mismatch::Undefined(index) => self.encoding.target.undefined[index].why.to_owned(),
                ref kind => format!("{kind:?}"),
            },
            match &decision {
                Decision::Holds => "holds".to_owned(),
                Decision::Refuted(_) => "fails".to_owned(),
                Decision::Open(doubt) => format!("{doubt:?}"),
            },
            self.settled_by,
            clock::since(start),
        );
        decision
    }

    /// Counterexample-guided refinement (CEGAR): asks for a model, and learns what rules it out, until there is none or one stands.
    fn cegar(&mut self, index: usize, extra: &[Term], budget: Budget) -> Decision {
        let t = self.terms;
        let (mut preferences, mut doubt) = (extra.to_vec(), None);
        for round in 0..if self.config.is_region { MAX_ROUNDS_IN_REGION } else { MAX_ROUNDS } {
            let goal = t.and(self.fails(index), t.all(preferences.iter().copied()));
            let mut premises = self.premises(index);
            if self.guesses_picks {
                premises.extend(picks::defined_at_later_picks(t, &self.encoding, goal));
            }
            let answer = if self.guesses_picks {
                match self.ask(goal, &premises, budget) {
                    Answer::Sat(_) if self.witnesses.is_stuck(index) && self.config.is_region => break,
                    Answer::Sat(_) if self.witnesses.is_stuck(index) => {
                        self.ask_for_all_picks(index, goal, &premises, budget)
                    }
                    answer => answer,
                }
            } else {
                self.ask_for_all_picks(index, t.all(preferences.iter().copied()), &premises, budget)
            };
            let mut model = match answer {
                Answer::Sat(model) => model,
                Answer::Unsat => return doubt.map_or(Decision::Holds, Decision::Open),
                // Numbers on which nothing is rounded are few, and worth more effort.
                Answer::Unknown(Stop::Effort)
                    if budget.effort == Effort::Quick
                        && matches!(doubt, Some(Reason::Approximation(Approximation::FastMathFlag(_)))) =>
                {
                    let budget = Budget { effort: Effort::Full, ..budget };
                    return match work::limited(EXACT_NUMBERS_WORK, || self.cegar(index, extra, budget)) {
                        Decision::Open(Reason::Stopped(stop)) => {
                            Decision::Open(doubt.unwrap_or(Reason::Stopped(stop)))
                        }
                        decision => decision,
                    };
                }
                Answer::Unknown(stop) => return Decision::Open(doubt.unwrap_or(Reason::Stopped(stop))),
            };
            if round == 0 {
                model = self.simpler_model(goal, &premises, model);
            }
            match self.rule_out(index, &model, budget) {
                Ok(true) => continue,
                Ok(false) => {}
                Err(open) => return Decision::Open(open),
            }
            if let Some(reason) = &self.encoding.obligations()[index].doubt {
                return Decision::Open(Reason::Approximation(reason.clone()));
            }
            if self.encoding.inductions().is_empty()
                && let Some((reason, avoided)) = self.inexact(index, &model)
            {
                if doubt.is_none() && self.needs_float_choice(goal, &premises) {
                    return Decision::Open(Reason::NoWitness);
                }
                doubt = Some(Reason::Approximation(reason));
                preferences.push(avoided);
                continue;
            }
            let mut evaluator = Evaluator::new(t, &model);
            if self.encoding.guessed_commitments().iter().any(|&made| evaluator.holds(made)) {
                return Decision::Open(Reason::NoWitness);
            }
            drop(evaluator);
            return Decision::Refuted(Refutation { obligation: index, model });
        }
        Decision::Open(Reason::NoUndefWitness)
    }

    /// That an obligation fails for each witness of the source's picks so far.
    fn fails(&mut self, index: usize) -> Term {
        self.witnesses.fails(self.terms, &self.encoding, index, &self.conventions[index])
    }

    /// What an obligation may assume beyond the context: that earlier ones hold, and that loops end.
    fn premises(&self, index: usize) -> Vec<Term> {
        let (t, obligations) = (self.terms, self.encoding.obligations());
        let (source_ends, target_ends) = match &obligations[index].kind {
            Mismatch::Induction(link) if link.is_alone => (false, false),
            // These may arise in any pass of the target's loops.
            Mismatch::Undefined(_) | Mismatch::ExtraCall | Mismatch::Claim(_) => (true, false),
            _ => (true, true),
        };
        let is_alignment = |kind: &Mismatch| {
            !matches!(kind, Mismatch::Undefined(_))
                && (target_ends
                    || self.encoding.inductions().iter().all(|induction| induction.ends.is_none()))
        };
        let earlier = obligations[..index]
            .iter()
            .filter(|earlier| earlier.lanes.is_empty() && is_alignment(&earlier.kind));
        let mut premises: Vec<Term> = earlier.map(|earlier| t.not(earlier.when)).collect();
        premises.extend(self.encoding.source.cut_offs.iter().map(|&beyond| t.not(beyond)));
        if target_ends {
            premises.extend(self.encoding.target.cut_offs.iter().map(|&beyond| t.not(beyond)));
        } else if !self.encoding.target.cut_offs.is_empty() {
            // The earlier obligations hold only of runs within the bound.
            let within = t.not(t.any(self.encoding.target.cut_offs.iter().copied()));
            let count = premises.len() - self.encoding.source.cut_offs.len();
            premises[..count].iter_mut().for_each(|premise| *premise = t.implies(within, *premise));
        }
        // What arises within a loop arises in any of its passes, and not only in the last.
        let is_within = |induction: &&refines_relation::Induction| {
            let refines_relation::Obligation { source_step, target_step, .. } = obligations[index];
            let step = if induction.side == Side::Source { source_step } else { target_step };
            step.is_some_and(|it| induction.steps.contains(&it))
        };
        let around = self.encoding.inductions().iter().filter(|it| !is_within(it));
        let ends = around.filter_map(|induction| induction.ends);
        premises.extend(
            ends.filter(|&(side, _)| if side == Side::Source { source_ends } else { target_ends })
                .map(|(_, ends)| ends),
        );
        premises
    }

    /// Whether `goal` can hold in the context, for the current witness of the commitments.
    fn ask(&mut self, goal: Term, premises: &[Term], budget: Budget) -> Answer {
        let t = self.terms;
        let goal = self.instance.apply(t, goal);
        if goal == Term::FALSE {
            return Answer::Unsat;
        }
        let context: Vec<Term> =
            self.context.iter().chain(premises).map(|&fact| self.instance.apply(t, fact)).collect();
        let answer = self.solver.check_focused(goal, &context, budget);
        self.settled_by = self.solver.last_stage();
        match answer {
            Answer::Sat(model) => Answer::Sat(self.with_commitments(model)),
            other => other,
        }
    }

    /// The model with the values that the current witness gives the source's commitments.
    fn with_commitments(&mut self, mut model: Model) -> Model {
        let mut evaluator = Evaluator::new(self.terms, &model);
        let variables = self.encoding.commitments().iter().map(|commitment| commitment.variable);
        let values: Vec<_> = variables
            .map(|variable| (variable, evaluator.value(self.instance.apply(self.terms, variable))))
            .collect();
        drop(evaluator);
        values.into_iter().for_each(|(variable, value)| model.set(variable, value));
        model
    }

    /// A model without undef inputs and with tidy objects, which is quicker to confirm, if one is near.
    fn simpler_model(&mut self, goal: Term, premises: &[Term], model: Model) -> Model {
        let t = self.terms;
        let defined =
            self.encoding.undefs().sets().filter(|set| set.varies != Term::TRUE).map(|set| t.not(set.varies));
        let exact = self.encoding.approximations().iter().map(|approximation| t.not(approximation.when));
        let preferences: Vec<Term> = defined.chain(exact).chain(self.encoding.tidy_memory(t)).collect();
        if !self.encoding.inductions().is_empty() {
            return model;
        }
        // Best of all is one in which no choice of a NaN or of a zero plays a part.
        let mut tiers = vec![self.no_float_choice(), Term::TRUE];
        tiers.dedup();
        let mut evaluator = Evaluator::new(t, &model);
        for tier in tiers {
            if preferences.iter().chain([&tier]).all(|&preference| evaluator.holds(preference)) {
                break;
            }
            let settled_by = self.settled_by;
            let answer =
                self.ask(goal, &[premises, &preferences, &[tier]].concat(), self.budget(Effort::Quick));
            self.settled_by = settled_by;
            if let Answer::Sat(simpler) = answer {
                return simpler;
            }
        }
        model.clone()
    }

    /// That no choice of a NaN or of a zero's sign matters, for the current witness of the commitments.
    fn no_float_choice(&mut self) -> Term {
        let t = self.terms;
        self.instance.apply(t, t.not(t.any(self.encoding.float_choices().iter().copied())))
    }

    /// Whether `goal` seems to hold only through such a choice, for which a witness was guessed.
    fn needs_float_choice(&mut self, goal: Term, premises: &[Term]) -> bool {
        let no_choice = self.no_float_choice();
        no_choice != Term::TRUE
            && !self.config.open_commitments
            && !matches!(
                self.ask(goal, &[premises, &[no_choice]].concat(), self.budget(Effort::Quick)),
                Answer::Sat(_)
            )
    }

    /// Learns whatever shows that the model is no counterexample, and says whether there was any.
    fn rule_out(&mut self, index: usize, model: &Model, budget: Budget) -> Result<bool, Reason> {
        let t = self.terms;
        let mut evaluator = Evaluator::new(t, model);
        let broken = self.encoding.broken_facts(t, &mut evaluator);
        if !broken.is_empty() {
            self.context.extend(broken);
            return Ok(true);
        }
        let obligation = &self.encoding.obligations()[index];
        if evaluator.holds(obligation.fails(t, &self.conventions[index])) {
            let mut excuses = |convention| {
                !evaluator.holds(obligation.fails(t, &[&self.conventions[index][..], &[convention]].concat()))
            };
            let is_allowed = |it: &Convention| self.config.takes_liberties || !it.assumption().is_liberty();
            if let Some(convention) = Convention::ALL.into_iter().filter(is_allowed).find(|&it| excuses(it)) {
                self.conventions[index].push(convention);
                return Ok(true);
            }
        }
        let mut replay = Replay { t, encoding: &self.encoding, model, solver: &mut self.solver, budget };
        let instances = self.witnesses.make_source_undefined(&mut replay, index)?;
        if !instances.is_empty() {
            self.context.extend(instances);
            return Ok(true);
        }
        self.witnesses.extend(&mut replay, index, &self.conventions[index])
    }

    /// Leaves the source's picks to Z3's quantifiers.
    fn ask_for_all_picks(&mut self, index: usize, goal: Term, premises: &[Term], budget: Budget) -> Answer {
        let t = self.terms;
        let (bound, body) = self.witnesses.fails_for_all(t, &self.encoding, index, &self.conventions[index]);
        if bound.is_empty() {
            return self.ask(t.and(goal, body), premises, budget);
        }
        let assertions: Vec<Term> = self
            .context
            .iter()
            .chain(premises)
            .chain([&goal])
            .map(|&fact| self.instance.apply(t, fact))
            .collect();
        let (body, mut answer) = (self.instance.apply(t, body), None);
        // Z3 is quick or else hopeless, and a listing is slow but sure.
        if let Some(listings) = self.listings(index, premises, budget) {
            let deadline = share(budget, 0.1).deadline.min(clock::now() + Z3_BEFORE_LISTING);
            answer = match self.solver.check_forall(&assertions, &bound, body, Budget { deadline, ..budget })
            {
                Answer::Unknown(_) => {
                    let budget = share(budget, 0.8);
                    listings.iter().all(|it| self.solver.shows_inclusion(it, budget)).then_some(Answer::Unsat)
                }
                decided => Some(decided),
            };
        }
        let answer = answer.unwrap_or_else(|| self.solver.check_forall(&assertions, &bound, body, budget));
        self.settled_by = self.solver.last_stage();
        match answer {
            Answer::Sat(model) => Answer::Sat(self.with_commitments(model)),
            other => other,
        }
    }

    /// What shows that an obligation holds, if its lanes have so few unknown bits that all their values can be listed.
    fn listings(&mut self, index: usize, premises: &[Term], budget: Budget) -> Option<Vec<Listing>> {
        let (t, when) = (self.terms, self.encoding.obligations()[index].when);
        let inclusions =
            self.witnesses.inclusions(t, &self.encoding, index).filter(|_| budget.effort == Effort::Full)?;
        let mut committed = |term| self.instance.apply(t, term);
        let premises: Vec<Term> =
            [&self.context, premises, &[when]].concat().into_iter().map(&mut committed).collect();
        let listing = |it: Inclusion| {
            let [image, is_any] = [it.image, it.is_any].map(&mut committed);
            Inclusion { image, is_any, ..it }.listing(t, &premises)
        };
        inclusions.into_iter().map(listing).collect()
    }

    /// Why the model shows nothing, if it rests on an approximation, and how to avoid all of them.
    fn inexact(&self, index: usize, model: &Model) -> Option<(Approximation, Term)> {
        let t = self.terms;
        let mispaired = self.encoding.obligations()[index].mispaired(t);
        let all = self
            .encoding
            .approximations()
            .iter()
            .map(|approximation| (approximation.when, &approximation.reason));
        let all = all.chain([(mispaired, &Approximation::LocalPairing)]);
        let mut evaluator = Evaluator::new(t, model);
        let (_, reason) = all.clone().find(|&(when, _)| evaluator.holds(when))?;
        Some((reason.clone(), t.not(t.any(all.map(|(when, _)| when)))))
    }
}

/// The budget with that part of the time that is left.
fn share(budget: Budget, part: f32) -> Budget {
    let now = clock::now();
    Budget { deadline: now + budget.deadline.saturating_duration_since(now).mul_f32(part), ..budget }
}

/// Whether an obligation is open for a reason that leaves the others worth deciding.
fn is_inconclusive(reason: &Reason) -> bool {
    matches!(reason, Reason::Approximation(_) | Reason::NoUndefWitness)
}
