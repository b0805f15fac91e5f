//! The solver's interface, its statistics, and the check of every model.

mod images;
mod strategy;

pub use images::{Inclusion, Listing};

use std::time::Duration;

use refines_term::{Evaluator, Model, Term, Terms};

use crate::meter::{Meter, clock};
use crate::{Answer, Budget, Decision, Effort, Query, Stop, transcript, z3};

const REMEMBERED_MODELS: usize = 4;

/// Answers queries over one store of terms.
pub struct Solver<'t> {
    terms: &'t Terms,
    meter: &'t Meter,
    /// Whether every query goes whole to Z3.
    pub only_z3: bool,
    /// The latest models, newest last. Related queries tend to have similar ones.
    models: Vec<Model>,
    times: Vec<(&'static str, Duration)>,
    last_stage: &'static str,
}

impl<'t> Solver<'t> {
    /// A solver that keeps to the memory limit of `meter`, and stops when its work is cancelled.
    pub fn new(terms: &'t Terms, meter: &'t Meter) -> Self {
        Solver { terms, meter, only_z3: false, models: Vec::new(), times: Vec::new(), last_stage: "rewrite" }
    }

    /// Decides the conjunction of `assertions`.
    pub fn check(&mut self, assertions: &[Term], budget: Budget) -> Answer {
        self.answer(assertions, &[], None, |solver, query| strategy::decide(solver, query, budget))
    }

    /// Decides the conjunction of `goal` and `context`, at a cost that follows the part of it that matters.
    pub fn check_focused(&mut self, goal: Term, context: &[Term], budget: Budget) -> Answer {
        self.answer(&[goal], context, None, |solver, query| strategy::decide(solver, query, budget))
    }

    /// Decides whether `assertions` can hold while `body` holds for all values of the `bound` variables.
    ///
    /// A model is checked against `assertions` only. It lacks the entries that `body` reaches through
    /// bound variables, so the caller must confirm it.
    pub fn check_forall(
        &mut self,
        assertions: &[Term],
        bound: &[Term],
        body: Term,
        budget: Budget,
    ) -> Answer {
        self.answer(assertions, &[], Some((bound, body)), |solver, query| match budget.effort {
            Effort::Quick => Err(Stop::Effort),
            Effort::Full => solver.stage("z3-forall", |solver| {
                z3::decide(solver.terms, query, Some((bound, body)), solver.meter.until(budget.deadline))
            }),
        })
    }

    /// The time spent so far in each stage that has run.
    pub fn time_by_stage(&self) -> Vec<(&'static str, Duration)> {
        self.times.clone()
    }

    /// The stage in which the last query ended.
    pub fn last_stage(&self) -> &'static str {
        self.last_stage
    }

    /// Every query passes through here, so that each model is checked by evaluation.
    fn answer(
        &mut self,
        goals: &[Term],
        context: &[Term],
        forall: Option<(&[Term], Term)>,
        decide: impl FnOnce(&mut Self, &Query) -> Decision,
    ) -> Answer {
        self.last_stage = "rewrite";
        let terms = self.terms;
        let unsat = || {
            transcript::note_unsat(terms, [goals, context], forall);
            Answer::Unsat
        };
        let Some(query) = Query::new(terms, goals, context) else { return unsat() };
        match decide(self, &query) {
            Ok(None) => unsat(),
            Ok(Some(model)) if query.holds(&mut Evaluator::new(self.terms, &model)) => {
                if self.models.len() == REMEMBERED_MODELS {
                    self.models.remove(0);
                }
                self.models.push(model.clone());
                Answer::Sat(model)
            }
            Ok(Some(_)) => Answer::Unknown(Stop::WrongModel(self.last_stage)),
            Err(stop) => Answer::Unknown(stop),
        }
    }

    fn stage<R>(&mut self, name: &'static str, run: impl FnOnce(&Self) -> R) -> R {
        let start = clock::now();
        let result = run(self);
        self.last_stage = name;
        match self.times.iter_mut().find(|(stage, _)| *stage == name) {
            Some((_, total)) => *total += clock::since(start),
            None => self.times.push((name, clock::since(start))),
        }
        result
    }
}
