//! Lazy bit-blasting, by counterexample-guided abstraction refinement.
//!
//! The circuit starts as the neighbourhood of the goal. If it has no solution, nor has the query. If
//! it has one, that is either a model or shows what to add: the inside of an open term, a fact of the
//! context, or a lemma. Each round may add as much again as there is, so there are few rounds.

mod encoding;
mod inspect;
pub mod integers;
pub mod lemmas;
mod refine;
mod relevance;
mod theory;

use std::cell::RefCell;

use std::collections::BTreeSet;

use refines_term::{Evaluator, Model, Term, Terms};
use rustc_hash::{FxHashMap, FxHashSet};

use super::sat::words::invert;
use super::sat::{Assignment, SatResult};
use super::{Decision, Query, Stop, check_clock};
use crate::meter::Deadline;
use encoding::{Encoding, Growth};
use inspect::{Candidate, CongruenceViolation, Inspection, Report, ValuesFrom};
use integers::Hint;
use theory::Theory;

/// The gates that the first round may build.
const FIRST_GATES: u64 = 1000;
/// The facts of the context that the first round to need any may add.
const FIRST_FACTS: usize = 8;
/// How far a fact or a lemma is taken to be from the goal.
const FACT_DISTANCE: u64 = 16;

/// Bounds on a search that do not depend on the clock.
#[derive(Clone, Copy)]
pub struct Limits {
    /// For our own SAT solver, in each round.
    conflicts: u64,
    /// For sweeping and CaDiCaL, in each round.
    hard_conflicts: u64,
    /// The size of the circuit past which nothing heavy is blasted.
    heavy_gates: u64,
    /// Propagations, pivots and visits of terms, in all rounds together.
    work: u64,
}

impl Limits {
    /// Enough for what holds for a local reason.
    pub const SHALLOW: Limits = Limits { conflicts: 150, hard_conflicts: 0, heavy_gates: 0, work: 25_000 };
    /// Enough for most queries.
    pub const BRIEF: Limits = Limits { work: 200_000, ..Limits::SHALLOW };
    /// The most that a quick query gets.
    pub const QUICK: Limits =
        Limits { conflicts: 500, heavy_gates: 30_000, work: 1_000_000, ..Limits::SHALLOW };
    /// Enough for what follows from laws about the heavy terms, none of which is blasted.
    pub const IDENTITIES: Limits = Limits { conflicts: 5000, heavy_gates: 0, ..Limits::QUICK };
    /// A first try of sweeping and CaDiCaL.
    pub const MODERATE: Limits =
        Limits { hard_conflicts: 5000, heavy_gates: 60_000, work: 4_000_000, ..Limits::QUICK };
    /// Only the deadline.
    pub const FULL: Limits =
        Limits { hard_conflicts: u64::MAX, heavy_gates: u64::MAX, work: u64::MAX, ..Limits::QUICK };
}

/// A search for a model of one query, which can be resumed under wider limits.
pub(super) struct LazySolver<'a> {
    terms: &'a Terms,
    query: &'a Query,
    /// Suggests values for the inputs.
    seed: &'a Model,
    encoding: Encoding<'a>,
    /// Decides comparisons, so that they need not be blasted.
    theory: Option<Theory<'a>>,
    /// The terms whose faults are all mended at once: the focus of the query, and the facts added since.
    roots: Vec<Term>,
    required: FxHashSet<Term>,
    /// The clashes that have a lemma.
    congruences: FxHashSet<CongruenceViolation>,
    /// For each heavy term that has its lemmas, in how many rounds it has been wrong since.
    strikes: FxHashMap<Term, u32>,
    /// The heavy terms that lemmas speak of.
    mentioned: BTreeSet<Term>,
    visits: u64,
    /// How much of the work is in the thread's count.
    counted: u64,
    /// The facts of the context that are likeliest to matter, in that order.
    close_facts: Vec<Term>,
}

impl<'a> LazySolver<'a> {
    pub fn new(
        terms: &'a Terms,
        query: &'a Query,
        seed: &'a Model,
        max_gates: u64,
        arithmetic: bool,
    ) -> Self {
        let (roots, required, congruences, strikes, mentioned) = Default::default();
        let encoding = Encoding::new(terms, max_gates);
        let theory = arithmetic.then(|| Theory::new(terms));
        LazySolver {
            terms,
            query,
            seed,
            encoding,
            theory,
            roots,
            required,
            congruences,
            strikes,
            mentioned,
            visits: 0,
            counted: 0,
            close_facts: Vec::new(),
        }
    }

    /// Goes on until the query is decided or a limit is reached.
    pub fn run(&mut self, limits: Limits, deadline: Deadline<'_>) -> Decision {
        let decision = self.run_rounds(limits, deadline);
        self.count_work();
        decision
    }

    fn count_work(&mut self) {
        let all = self.work() + self.encoding.problem.circuit.size() as u64;
        crate::meter::work::count(all.saturating_sub(std::mem::replace(&mut self.counted, all)));
    }

    fn run_rounds(&mut self, limits: Limits, deadline: Deadline<'_>) -> Decision {
        let seeded =
            (*self.seed != Model::default()).then(|| RefCell::new(Evaluator::new(self.terms, self.seed)));
        let last = RefCell::new(Report::default());
        let hint =
            &|term| last.borrow().value(term).or_else(|| Some(seeded.as_ref()?.borrow_mut().value(term)));
        if self.required.is_empty() {
            self.start(&mut self.growth(deadline, hint))?;
        }
        while self.work() < limits.work {
            self.count_work();
            check_clock(deadline)?;
            let Some(solution) = self.solve(limits, deadline)? else { return Ok(None) };
            if self.passes_theory(&solution, self.growth(deadline, hint))? {
                match self.inspect(&solution) {
                    Ok(model) => return Ok(Some(model)),
                    Err(report) => last.replace(*report),
                };
                self.visits += last.borrow().inspected.len() as u64;
                self.refine(&last.borrow(), limits, self.growth(deadline, hint))?;
            }
        }
        Err(Stop::Effort)
    }

    fn start(&mut self, growth: &mut Growth<'_>) -> Result<(), Stop> {
        let query = self.query;
        self.require(&query.goals, 0, growth)?;
        if query.is_small && self.theory.is_none() {
            return self.require(&query.context, FACT_DISTANCE, growth);
        }
        self.roots.truncate(query.focus);
        self.close_facts = relevance::close_facts(self.terms, &self.roots, &query.context, &self.encoding);
        Ok(())
    }

    /// Leaves all comparisons to the circuit from now on.
    fn abandon_theory(&mut self) {
        self.visits += self.theory.take().map_or(0, |theory| theory.work());
    }

    /// How many faults of one kind, away from the roots, a round may mend.
    fn quota(&self) -> usize {
        FIRST_FACTS.max(self.roots.len())
    }

    fn work(&self) -> u64 {
        self.encoding.problem.work() + self.visits + self.theory.as_ref().map_or(0, Theory::work)
    }

    /// What one step may add: half as much as there is.
    fn growth<'h>(&self, deadline: Deadline<'h>, hint: Hint<'h>) -> Growth<'h> {
        let gates = FIRST_GATES.max(self.encoding.problem.circuit.size() as u64 / 2);
        Growth { gates, comparisons: self.theory.is_none(), deadline, hint }
    }

    fn solve(&mut self, limits: Limits, deadline: Deadline<'_>) -> Result<Option<Assignment>, Stop> {
        let problem = &mut self.encoding.problem;
        let mut outcome = problem.solve(limits.conflicts, deadline);
        if outcome == SatResult::Unknown {
            check_clock(deadline)?;
            outcome = problem.solve_hard(limits.hard_conflicts, deadline);
        }
        match outcome {
            SatResult::Sat => Ok(Some(problem.assignment())),
            SatResult::Unsat => Ok(None),
            SatResult::Unknown => check_clock(deadline).and(Err(Stop::Effort)),
        }
    }

    /// Whether arithmetic accepts the solution. If not, adds to the circuit what was missing.
    fn passes_theory(&mut self, solution: &Assignment, mut growth: Growth<'_>) -> Result<bool, Stop> {
        let Some(theory) = &mut self.theory else { return Ok(true) };
        let Ok(demands) = theory.check(&self.roots, &self.encoding, solution, &growth) else {
            self.abandon_theory();
            return Ok(true);
        };
        for conflict in &demands.conflicts {
            let clause = self.encoding.problem.circuit.any(&invert(conflict));
            self.encoding.problem.require(clause);
        }
        self.encode(&demands.conditions, FACT_DISTANCE, &mut growth)?;
        Ok(demands.conflicts.is_empty() && demands.conditions.is_empty())
    }

    /// The model that a solution stands for, or that evaluation makes of it; or else its faults.
    fn inspect(&self, solution: &Assignment) -> Result<Model, Box<Report>> {
        let candidate =
            Candidate { encoding: &self.encoding, solution, theory: self.theory.as_ref(), seed: self.seed };
        if let Some(report) = self.inspect_close_facts(candidate) {
            return Err(Box::new(report));
        }
        let mut inspection = self.inspect_roots(candidate);
        let mut violated: Vec<Term> =
            self.query.conjuncts().filter(|&fact| !inspection.holds(fact)).collect();
        violated.sort_by_key(|fact| inspection.report.inspected[fact].remoteness);
        inspection.report.violated = violated;
        let Report { wrong, clashes, violated, .. } = &inspection.report;
        if wrong.is_empty() && clashes.is_empty() && violated.is_empty() {
            return Ok(inspection.into_model());
        }
        let mut repair = Inspection::new(self.terms, candidate, ValuesFrom::Operands);
        if violated.len() <= FIRST_FACTS && self.query.conjuncts().all(|conjunct| repair.holds(conjunct)) {
            return Ok(repair.into_model());
        }
        inspection.report.violated.retain(|fact| !self.required.contains(fact));
        Err(Box::new(inspection.report))
    }

    /// While facts close to the goal are violated, the rest of the query is not worth a look.
    fn inspect_close_facts(&self, candidate: Candidate<'_>) -> Option<Report> {
        let mut facts =
            self.close_facts.iter().copied().filter(|fact| !self.required.contains(fact)).peekable();
        facts.peek()?;
        let mut inspection = self.inspect_roots(candidate);
        inspection.is_shallow = true;
        let violated: Vec<Term> = facts.filter(|&fact| !inspection.holds(fact)).take(self.quota()).collect();
        let mut report = Report { violated, ..inspection.report };
        report.wrong.truncate(report.near.0);
        report.clashes.truncate(report.near.1);
        (!report.violated.is_empty()).then_some(report)
    }

    fn inspect_roots<'s>(&'s self, candidate: Candidate<'s>) -> Inspection<'s> {
        let mut inspection = Inspection::new(self.terms, candidate, ValuesFrom::Solution);
        for &root in &self.roots {
            inspection.holds(root);
        }
        inspection.report.near = (inspection.report.wrong.len(), inspection.report.clashes.len());
        inspection
    }

    /// Gives bits to those of `terms` that have none.
    fn encode(&mut self, terms: &[Term], distance: u64, growth: &mut Growth<'_>) -> Result<(), Stop> {
        let missing = terms.iter().filter(|&&term| self.encoding.word(term).is_none());
        self.encoding.grow(&missing.map(|&term| (distance, term)).collect::<Vec<_>>(), growth)
    }

    fn require(&mut self, conditions: &[Term], distance: u64, growth: &mut Growth<'_>) -> Result<(), Stop> {
        self.encode(conditions, distance, growth)?;
        for &condition in conditions {
            self.required.insert(condition);
            self.roots.push(condition);
            self.encoding.problem.require(self.encoding.bits(condition)[0]);
        }
        Ok(())
    }
}
