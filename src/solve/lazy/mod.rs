//! Bit-blasting on demand.
//!
//! The circuit starts as the neighbourhood of the goal. If it has no solution, nor has the query. If
//! it has one, that is either a model or shows what to add: the inside of an open term, a fact of the
//! context, or a lemma. Each round may add as much again as there is, so there are few rounds.

mod encoding;
mod inspect;
pub mod integers;
pub mod lemmas;
mod relevance;
mod theory;

use std::cell::RefCell;

use std::time::Instant;

use refines_term::{Evaluator, Model, Term, Terms};
use rustc_hash::{FxHashMap, FxHashSet};

use super::blast::cost;
use super::linear::Overflow;
use super::sat::words::invert;
use super::sat::{Assignment, Outcome};
use super::{Decision, Query, Stop, check_clock};
use encoding::{Encoding, Growth, is_heavy};
use inspect::{Believe, Candidate, Clash, Inspection, Report};
use integers::Hint;
use lemmas::Cell;

use theory::Theory;

/// The gates that the first round may build.
const FIRST_GATES: u64 = 2000;
/// The facts of the context that the first round to need any may add.
const FIRST_FACTS: usize = 8;

/// How far a fact or a lemma is taken to be from the goal.
const ASIDE: u64 = 16;
/// The rounds in which a heavy term may be wrong, despite its lemmas, while other faults are mended.
const PATIENCE: u32 = 6;
/// A heavy term that is blasted gets congruence lemmas with up to this many of its kind.
const RELATIVES: usize = 3;

/// Bounds on a search that do not depend on the clock.
#[derive(Clone, Copy)]
pub struct Limits {
    /// For our own SAT solver, in each round.
    conflicts: u64,
    /// For sweeping and CaDiCaL, in each round.
    hard_conflicts: u64,
    /// The size of the circuit past which nothing heavy is blasted.
    heavy_gates: u64,
    /// The size of the circuit past which no round starts.
    gates: usize,
    /// Propagations, pivots and visits of terms, in all rounds together.
    work: u64,
}

impl Limits {
    /// Enough for most queries.
    pub const GLANCE: Limits =
        Limits { conflicts: 150, hard_conflicts: 0, heavy_gates: 0, gates: usize::MAX, work: 300_000 };
    /// Enough for what arithmetic decides without help from circuits.
    pub const ARITHMETIC: Limits = Limits { gates: 300, work: 30_000, ..Limits::GLANCE };
    pub const QUICK: Limits =
        Limits { conflicts: 500, heavy_gates: 30_000, work: 2_000_000, ..Limits::GLANCE };
    pub const MODERATE: Limits =
        Limits { hard_conflicts: 5000, heavy_gates: 60_000, work: 4_000_000, ..Limits::QUICK };
    pub const FULL: Limits =
        Limits { hard_conflicts: u64::MAX, heavy_gates: u64::MAX, work: u64::MAX, ..Limits::QUICK };
}

/// A search for a model of one query, which can be resumed under wider limits.
pub(super) struct Search<'a> {
    terms: &'a Terms,
    query: &'a Query,
    /// Suggests values for the inputs.
    seed: &'a Model,
    encoding: Encoding<'a>,
    /// Decides comparisons, so that they need not be blasted.
    theory: Option<Theory<'a>>,
    /// The terms whose faults are all mended at once: the heart of the goal, and what it has drawn in.
    roots: Vec<Term>,
    required: FxHashSet<Term>,
    /// The clashes that have a lemma.
    congruences: FxHashSet<Clash>,
    /// For each heavy term that has its lemmas, in how many rounds it has been wrong since.
    strikes: FxHashMap<Term, u32>,
    visits: u64,
    /// The facts of the context that are likeliest to matter, in that order.
    close_facts: Vec<Term>,
}

impl<'a> Search<'a> {
    pub fn new(
        terms: &'a Terms,
        query: &'a Query,
        seed: &'a Model,
        max_gates: u64,
        arithmetic: bool,
    ) -> Self {
        let (roots, required, congruences, strikes) = Default::default();
        let encoding = Encoding::new(terms, max_gates);
        let theory = arithmetic.then(|| Theory::new(terms));
        Search {
            terms,
            query,
            seed,
            encoding,
            theory,
            roots,
            required,
            congruences,
            strikes,
            visits: 0,
            close_facts: Vec::new(),
        }
    }

    pub fn run(&mut self, limits: Limits, deadline: Instant) -> Decision {
        let (seed, query) = (self.seed, self.query);
        let mut last = Report::default();
        let seeded = RefCell::new(Evaluator::new(self.terms, seed));
        let in_seed = |term| (*seed != Model::default()).then(|| seeded.borrow_mut().value(term));

        if self.required.is_empty() {
            let hint = |term| last.value(term).or_else(|| in_seed(term));
            let growth = &mut self.growth(deadline, &hint);
            self.require(&query.goals, 0, growth)?;
            if query.is_small {
                self.require(&query.context, ASIDE, growth)?;
            } else {
                self.roots.truncate(query.focus);
                self.close_facts =
                    relevance::close_facts(self.terms, &self.roots, &query.context, &self.encoding);
            }
        }
        while self.work() < limits.work && self.encoding.problem.circuit.size() < limits.gates {
            check_clock(deadline)?;
            let Some(solution) = self.solve(limits, deadline)? else { return Ok(None) };
            if !self.passes_theory(
                &solution,
                self.growth(deadline, &|term| last.value(term).or_else(|| in_seed(term))),
            )? {
                continue;
            }
            last = match self.inspect(&solution) {
                Ok(model) => return Ok(Some(model)),
                Err(report) => report,
            };
            self.visits += last.findings.len() as u64;
            self.refine(
                &last,
                limits,
                self.growth(deadline, &|term| last.value(term).or_else(|| in_seed(term))),
            )?;
        }
        Err(Stop::Effort)
    }

    fn work(&self) -> u64 {
        self.encoding.problem.work() + self.visits + self.theory.as_ref().map_or(0, Theory::work)
    }

    /// What one step may add: half as much as there is.
    fn growth<'h>(&self, deadline: Instant, hint: Hint<'h>) -> Growth<'h> {
        let gates = FIRST_GATES.max(self.encoding.problem.circuit.size() as u64 / 2);
        Growth { gates, comparisons: self.theory.is_none(), deadline, hint }
    }

    fn solve(&mut self, limits: Limits, deadline: Instant) -> Result<Option<Assignment>, Stop> {
        let problem = &mut self.encoding.problem;
        let mut outcome = problem.solve(limits.conflicts, deadline);
        if outcome == Outcome::Unknown && limits.hard_conflicts > 0 {
            check_clock(deadline)?;
            outcome = problem.solve_hard(limits.hard_conflicts, deadline);
        }
        match outcome {
            Outcome::Sat => Ok(Some(problem.assignment())),
            Outcome::Unsat => Ok(None),
            Outcome::Unknown => check_clock(deadline).and(Err(Stop::Effort)),
        }
    }

    /// Whether arithmetic accepts the solution. If not, adds to the circuit what was missing.
    fn passes_theory(&mut self, solution: &Assignment, mut growth: Growth<'_>) -> Result<bool, Stop> {
        let Some(theory) = &mut self.theory else { return Ok(true) };
        let Ok(demands) = theory.check(&self.roots, &self.encoding, solution, growth.hint) else {
            self.theory = None;
            return Ok(true);
        };
        for conflict in &demands.conflicts {
            let clause = self.encoding.problem.circuit.any(&invert(conflict));
            self.encoding.problem.require(clause);
        }
        self.encode(&demands.conditions, ASIDE, &mut growth)?;
        Ok(demands.conflicts.is_empty() && demands.conditions.is_empty())
    }

    /// The model that a solution stands for, or that evaluation makes of it; or else its faults.
    fn inspect(&self, solution: &Assignment) -> Result<Model, Report> {
        let candidate =
            Candidate { encoding: &self.encoding, solution, theory: self.theory.as_ref(), seed: self.seed };

        let is_new = |fact: &Term| !self.required.contains(fact);
        // While facts close to the goal are violated, the rest of the query is not worth a look.
        if self.close_facts.iter().any(is_new) {
            let mut inspection = self.inspect_roots(candidate);
            inspection.is_shallow = true;
            let violated =
                self.close_facts.iter().copied().filter(is_new).filter(|&fact| !inspection.holds(fact));
            let violated: Vec<Term> = violated.take(FIRST_FACTS.max(self.roots.len())).collect();
            if !violated.is_empty() {
                let Report { findings, mut wrong, mut clashes, near, .. } = inspection.report;
                wrong.truncate(near.0);
                clashes.truncate(near.1);
                return Err(Report { findings, wrong, clashes, violated, near });
            }
        }
        let mut inspection = self.inspect_roots(candidate);
        let mut violated: Vec<Term> =
            self.query.conjuncts().filter(|&fact| !inspection.holds(fact)).collect();
        violated.sort_by_key(|fact| inspection.report.findings[fact].remoteness);
        inspection.report.violated = violated;
        let Report { wrong, clashes, violated, .. } = &inspection.report;
        if wrong.is_empty() && clashes.is_empty() && violated.is_empty() {
            return Ok(inspection.into_model());
        }
        let mut repair = Inspection::new(self.terms, candidate, Believe::Operands);
        if violated.len() <= FIRST_FACTS && self.query.conjuncts().all(|conjunct| repair.holds(conjunct)) {
            return Ok(repair.into_model());
        }
        inspection.report.violated.retain(is_new);
        Err(inspection.report)
    }

    fn inspect_roots<'s>(&'s self, candidate: Candidate<'s>) -> Inspection<'s> {
        let mut inspection = Inspection::new(self.terms, candidate, Believe::Solution);
        for &root in &self.roots {
            inspection.holds(root);
        }
        inspection.report.near = (inspection.report.wrong.len(), inspection.report.clashes.len());
        inspection
    }

    /// Rules out the last solution. Fails if the limits allow nothing that would.
    fn refine(&mut self, report: &Report, limits: Limits, growth: Growth<'_>) -> Result<(), Stop> {
        let quota = FIRST_FACTS.max(self.roots.len());
        let (near, far) = report.wrong.split_at(report.near.0);
        let mut far = far.to_vec();
        far.sort_unstable();
        let wrong = near.iter().chain(far.iter().take(quota)).map(|&(_, term)| term);
        let (heavy, light): (Vec<Term>, _) = wrong.partition(|&term| is_heavy(self.terms, term));
        let unabsorbed: Vec<Term> =
            light.iter().copied().filter(|&term| !self.absorb(term, growth.hint)).collect();
        self.encoding.grow(&self.at_their_distances(&unabsorbed), &mut { growth })?;

        let violated = &report.violated[..quota.min(report.violated.len())];
        self.require(violated, ASIDE, &mut { growth })?;

        let (near, far) = report.clashes.split_at(report.near.1);
        let far = far.iter().filter(|clash| !self.congruences.contains(clash)).take(quota);
        let clashes: Vec<Clash> = near.iter().chain(far).copied().collect();
        let clashes = self.add_congruences(&clashes, &mut { growth })?;
        if clashes.iter().any(|clash| is_heavy(self.terms, clash.cells[0].term)) {
            return Ok(());
        }
        let stuck = light.is_empty() && violated.is_empty() && clashes.is_empty();
        let ready: Vec<Term> = heavy.into_iter().filter(|term| !report.findings[term].unsettled).collect();
        let progress = self.refine_heavy(&ready, stuck, limits, &mut { growth })?;
        if stuck && !progress { Err(Stop::Effort) } else { Ok(()) }
    }

    /// Whether arithmetic takes on a wrong term, which then need not be blasted.
    fn absorb(&mut self, term: Term, hint: Hint<'_>) -> bool {
        let absorbed = self.theory.as_mut().map(|theory| theory.absorb(term, &self.encoding, hint));
        self.theory.take_if(|_| absorbed == Some(Err(Overflow)));
        let absorbed = absorbed == Some(Ok(true));
        if absorbed && self.theory.as_ref().is_some_and(|theory| !theory.reached(term)) {
            self.roots.push(term);
        }
        absorbed
    }

    /// Gives lemmas to the wrong heavy terms that have none, or else blasts some. Tells whether it did.
    fn refine_heavy(
        &mut self,
        wrong: &[Term],
        stuck: bool,
        limits: Limits,
        growth: &mut Growth<'_>,
    ) -> Result<bool, Stop> {
        let fresh: Vec<Term> =
            wrong.iter().copied().filter(|term| !self.strikes.contains_key(term)).collect();
        for &term in &fresh {
            self.strikes.insert(term, 0);
            self.add_lemmas(term, growth)?;
        }
        if !fresh.is_empty() {
            return Ok(true);
        }
        let mut room = limits.heavy_gates.saturating_sub(self.encoding.problem.circuit.size() as u64);
        let mut due = Vec::new();
        for &term in wrong {
            let strikes = *self.strikes.entry(term).and_modify(|strikes| *strikes += 1).or_default();
            if let Some(left) =
                room.checked_sub(cost(self.terms, term)).filter(|_| stuck || strikes > PATIENCE)
            {
                room = left;
                due.push(term);
            }
        }
        self.encoding.grow(&self.at_their_distances(&due), growth)?;
        for &term in &due {
            growth.gates = FIRST_GATES;
            self.add_congruences(&self.relatives(term), growth)?;
        }
        Ok(!due.is_empty())
    }

    /// The ways in which other heavy terms could turn out equal to `term`, if they are few.
    fn relatives(&self, term: Term) -> Vec<Clash> {
        let t = self.terms;
        let kind = |term| (t.op(term), t.operands(term).iter().map(|&o| t.width(o)).collect::<Vec<_>>());
        let others: Vec<Term> =
            self.strikes.keys().copied().filter(|&o| o != term && kind(o) == kind(term)).collect();
        let orders = if lemmas::commutes(t.op(term)) { &[false, true][..] } else { &[false] };
        let pairs = others
            .iter()
            .map(|&other| Cell::aligned(Cell { term, position: 0 }, Cell { term: other, position: 0 }));
        let clashes = pairs.flat_map(|cells| orders.iter().map(move |&swapped| Clash { cells, swapped }));
        if others.len() <= RELATIVES { clashes.collect() } else { Vec::new() }
    }

    fn at_their_distances(&self, terms: &[Term]) -> Vec<(u64, Term)> {
        terms
            .iter()
            .map(|&term| (self.encoding.word(term).map_or(ASIDE, |word| word.distance), term))
            .collect()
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

    fn add_lemmas(&mut self, term: Term, growth: &mut Growth<'_>) -> Result<(), Stop> {
        let operands = self.terms.operands(term);
        self.encode(&[&operands[..], &[term]].concat(), ASIDE, growth)?;
        // Nothing inspects these lemmas, so all of each is built now.
        let gates = 200 * u64::from(self.terms.width(operands[0]).max(64));
        let lemmas = lemmas::about(self.terms, term);
        self.encode(&lemmas, ASIDE, &mut Growth { gates, comparisons: true, ..*growth })?;
        for lemma in lemmas {
            self.encoding.problem.require(self.encoding.bits(lemma)[0]);
        }
        Ok(())
    }

    /// Adds the lemma for each clash that has none, and returns those clashes.
    fn add_congruences(&mut self, clashes: &[Clash], growth: &mut Growth<'_>) -> Result<Vec<Clash>, Stop> {
        let t = self.terms;
        let mut added = Vec::new();
        for &clash in clashes {
            if self.congruences.contains(&clash) {
                continue;
            }
            let (premise, [left, right]) = lemmas::congruence(t, clash.cells, clash.swapped);
            let [a, b] = clash.cells.map(|cell| cell.term);
            growth.gates = growth.gates.max(FIRST_GATES / 4);
            if [a, b].iter().all(|&term| t.width(term) as usize == left.len()) {
                self.require(&[t.implies(premise, t.eq(a, b))], ASIDE, growth)?;
            } else {
                // Rewriting might turn a part of a read into another read, so this is said of bits.
                self.encode(&[premise, a, b], ASIDE, growth)?;
                let [left, right] =
                    [(a, left), (b, right)].map(|(term, bits)| self.encoding.bits(term)[bits].to_vec());
                let premise_bit = self.encoding.bits(premise)[0];
                let problem = &mut self.encoding.problem;
                let equal = problem.circuit.equal(&left, &right);
                let lemma = problem.circuit.or(!premise_bit, equal);
                problem.require(lemma);
                self.roots.push(premise);
            }
            self.congruences.insert(clash);
            added.push(clash);
        }
        Ok(added)
    }
}
