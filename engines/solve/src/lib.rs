//! Decides formulas over terms, by the cheapest method that works. Knows nothing of LLVM.
//!
//! `docs/solving.md` describes the stages.

mod blast;
mod cases;
mod float;
mod ladder;
mod lanes;
mod lazy;
mod linear;
mod local;
pub mod meter;
mod probe;
mod query;
mod random;
mod sat;
#[cfg(test)]
mod tests;
mod whole;
mod z3;

use std::fmt;
use std::time::{Duration, Instant};

use refines_term::{Bits, Evaluator, Model, Term, Terms};

use meter::{DEFAULT_MEMORY, clock};
use query::Query;
pub use z3::{serve_if_child, version as z3_version};

const REMEMBERED_MODELS: usize = 4;

/// How much a query may cost.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub deadline: Instant,
    pub effort: Effort,
}

/// How hard to try before the deadline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// In this process only, and within a small limit on work that does not depend on the clock.
    Quick,
    /// With every method.
    Full,
}

/// Whether a formula can be true.
#[derive(Clone, Debug)]
pub enum Answer {
    Unsat,
    /// It is true in this model, where whatever is unset is zero.
    Sat(Model),
    Unknown(Stop),
}

/// Why a query was left open.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    Timeout,
    /// The work that [`Effort::Quick`] allows is spent.
    Effort,
    Memory,
    Failed(String),
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Stop::Timeout => "timeout",
            Stop::Effort => "the solver's work limit was reached",
            Stop::Memory => "out of memory",
            Stop::Failed(reason) => reason,
        })
    }
}

/// A model, or a proof that there is none, or neither.
type Decision = Result<Option<Model>, Stop>;

/// Answers queries over one store of terms.
pub struct Solver<'t> {
    terms: &'t Terms,
    max_memory: u64,
    /// Whether every query goes whole to Z3.
    pub only_z3: bool,
    /// The latest models, newest last. Related queries tend to have similar ones.
    models: Vec<Model>,
    times: Vec<(&'static str, Duration)>,
    last_stage: &'static str,
}

impl<'t> Solver<'t> {
    pub fn new(terms: &'t Terms, max_memory: Option<u64>) -> Self {
        let max_memory = max_memory.unwrap_or(DEFAULT_MEMORY);
        Solver {
            terms,
            max_memory,
            only_z3: false,
            models: Vec::new(),
            times: Vec::new(),
            last_stage: "rewrite",
        }
    }

    /// Decides the conjunction of `assertions`.
    pub fn check(&mut self, assertions: &[Term], budget: Budget) -> Answer {
        self.answer(assertions, &[], |solver, query| ladder::climb(solver, query, budget))
    }

    /// Decides the conjunction of `goal` and `context`, at a cost that follows the part of it that matters.
    pub fn check_focused(&mut self, goal: Term, context: &[Term], budget: Budget) -> Answer {
        self.answer(&[goal], context, |solver, query| ladder::climb(solver, query, budget))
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
        self.answer(assertions, &[], |solver, query| match budget.effort {
            Effort::Quick => Err(Stop::Effort),
            Effort::Full => solver.stage("z3-forall", |solver| {
                z3::decide(solver.terms, query, Some((bound, body)), solver.max_memory, budget.deadline)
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

    /// The one way out: no stage is trusted with a model.
    fn answer(
        &mut self,
        goals: &[Term],
        context: &[Term],
        decide: impl FnOnce(&mut Self, &Query) -> Decision,
    ) -> Answer {
        self.last_stage = "rewrite";
        let Some(query) = Query::new(self.terms, goals, context) else { return Answer::Unsat };
        match decide(self, &query) {
            Ok(None) => Answer::Unsat,
            Ok(Some(model)) if query.holds(&mut Evaluator::new(self.terms, &model)) => {
                if self.models.len() == REMEMBERED_MODELS {
                    self.models.remove(0);
                }
                self.models.push(model.clone());
                Answer::Sat(model)
            }
            Ok(Some(_)) => Answer::Unknown(Stop::Failed(format!("{} gave a wrong model", self.last_stage))),
            Err(stop) => Answer::Unknown(stop),
        }
    }

    fn stage<R>(&mut self, name: &'static str, run: impl FnOnce(&Self) -> R) -> R {
        let start = Instant::now();
        let result = run(self);
        self.last_stage = name;
        match self.times.iter_mut().find(|(stage, _)| *stage == name) {
            Some((_, total)) => *total += start.elapsed(),
            None => self.times.push((name, start.elapsed())),
        }
        result
    }
}

/// Fails once the deadline has passed.
fn check_clock(deadline: Instant) -> Result<(), Stop> {
    meter::check();
    if clock::has_passed(deadline) { Err(Stop::Timeout) } else { Ok(()) }
}

/// The arguments of each of `count` consecutive cells, given those of the first.
fn cell_arguments<A: Clone + std::ops::DerefMut<Target = [Bits]>>(
    first: A,
    count: u32,
) -> impl Iterator<Item = A> {
    (0..count).map(move |position| {
        let mut arguments = first.clone();
        if let Some(index) = arguments.last_mut() {
            *index = index.add(&Bits::new(index.width(), position.into()));
        }
        arguments
    })
}
