//! Bit-blasting on demand.
//!
//! The circuit starts as the neighbourhood of the goal. If it has no solution, nor has the query. If
//! it has one, that is either a model or shows what to add: the inside of an open term, a fact of the
//! context, or a lemma. Each round may add as much again as there is, so there are few rounds.

mod encoding;
mod inspect;
pub mod lemmas;

use std::time::Instant;

use refines_term::{Model, Term, Terms};
use rustc_hash::{FxHashMap, FxHashSet};

use super::blast::cost;
use super::sat::{Assignment, Outcome};
use super::{Decision, Query, Stop, check_clock};
use encoding::{Encoding, Growth, is_heavy};
use inspect::{Believe, Clash, Inspection, Report};
use lemmas::Cell;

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
    /// Propagations and visits of terms, in all rounds together.
    work: u64,
}

impl Limits {
    /// Less than it would cost to try random values.
    pub const GLANCE: Limits = Limits { conflicts: 200, hard_conflicts: 0, heavy_gates: 0, work: 300_000 };
    pub const QUICK: Limits =
        Limits { conflicts: 1000, hard_conflicts: 0, heavy_gates: 30_000, work: 2_000_000 };
    pub const FULL: Limits =
        Limits { conflicts: 1000, hard_conflicts: u64::MAX, heavy_gates: u64::MAX, work: u64::MAX };
}

/// A search for a model of one query, which can be resumed under wider limits.
pub(super) struct Search<'a> {
    terms: &'a Terms,
    query: &'a Query,
    /// Suggests values for the inputs.
    seed: &'a Model,
    encoding: Encoding<'a>,
    /// The conjuncts that the circuit requires.
    required: FxHashSet<Term>,
    /// The premise of each congruence lemma that has been added.
    congruences: FxHashMap<Clash, Term>,
    /// For each heavy term that has its lemmas, in how many rounds it has been wrong since.
    strikes: FxHashMap<Term, u32>,
    visits: u64,
}

impl<'a> Search<'a> {
    pub fn new(terms: &'a Terms, query: &'a Query, seed: &'a Model, max_gates: u64) -> Self {
        let (required, congruences, strikes) = Default::default();
        let encoding = Encoding::new(terms, max_gates);
        Search { terms, query, seed, encoding, required, congruences, strikes, visits: 0 }
    }

    pub fn run(&mut self, limits: Limits, deadline: Instant) -> Decision {
        if self.required.is_empty() {
            let (seed, query) = (self.seed, self.query);
            let growth = &mut Growth { gates: FIRST_GATES, deadline, hint: &|term| seed.get(term).cloned() };
            self.require(&query.goals, 0, growth)?;
            if query.context.len() <= FIRST_FACTS {
                self.require(&query.context, ASIDE, growth)?;
            }
        }
        while self.encoding.problem.work() + self.visits < limits.work {
            let Some(solution) = self.solve(limits, deadline)? else { return Ok(None) };
            let mut repair = self.inspection(&solution, Believe::Operands);
            if self.query.conjuncts().all(|conjunct| repair.holds(conjunct)) {
                return Ok(Some(repair.into_model()));
            }
            let (report, violated) = self.find_faults(&solution);
            self.visits += report.findings.len() as u64;
            check_clock(deadline)?;
            self.refine(&report, violated, limits, deadline)?;
        }
        Err(Stop::Effort)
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

    fn inspection<'s>(&'s self, solution: &'s Assignment, believe: Believe) -> Inspection<'s> {
        Inspection::new(self.terms, &self.encoding, solution, self.seed, believe)
    }

    /// The faults of a solution, and the facts of the context that it violates.
    fn find_faults(&self, solution: &Assignment) -> (Report, Vec<Term>) {
        let mut inspection = self.inspection(solution, Believe::Solution);
        let (required, others): (Vec<Term>, _) =
            self.query.conjuncts().partition(|c| self.required.contains(c));
        let violated = required.into_iter().chain(others).filter(|&fact| !inspection.holds(fact)).collect();
        // A clash that has its lemma shows that something in the premise is wrong.
        let mut next = 0;
        while let Some(clash) = inspection.report.clashes.get(next) {
            if let Some(&premise) = self.congruences.get(clash) {
                inspection.holds(premise);
            }
            next += 1;
        }
        (inspection.report, violated)
    }

    /// Rules out the last solution. Fails if the limits allow nothing that would.
    fn refine(
        &mut self,
        report: &Report,
        mut violated: Vec<Term>,
        limits: Limits,
        deadline: Instant,
    ) -> Result<(), Stop> {
        let hint = |term| report.findings.get(&term).map(|finding| finding.value.clone());
        let gates = FIRST_GATES.max(self.encoding.problem.circuit.size() as u64 / 2);
        let growth = || Growth { gates, deadline, hint: &hint };
        let (heavy, light): (Vec<Term>, _) =
            report.wrong.iter().partition(|&&term| is_heavy(self.terms, term));

        self.encoding.grow(&self.at_their_distances(&light), &mut growth())?;

        violated.retain(|fact| !self.required.contains(fact));
        violated.sort_by_key(|fact| report.findings[fact].unencoded);
        violated.truncate(FIRST_FACTS.max(self.required.len()));
        self.require(&violated, ASIDE, &mut growth())?;

        let clashes = self.add_congruences(&report.clashes, &mut growth())?;
        if clashes.iter().any(|clash| is_heavy(self.terms, clash.cells[0].term)) {
            return Ok(());
        }
        let stuck = light.is_empty() && violated.is_empty() && clashes.is_empty();
        let ready: Vec<Term> = heavy.into_iter().filter(|term| !report.findings[term].unsettled).collect();
        let progress = self.refine_heavy(&ready, stuck, limits, &mut growth())?;
        if stuck && !progress { Err(Stop::Effort) } else { Ok(()) }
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
            self.encoding.problem.require(self.encoding.bits(condition)[0]);
        }
        Ok(())
    }

    fn add_lemmas(&mut self, term: Term, growth: &mut Growth<'_>) -> Result<(), Stop> {
        self.encode(&self.terms.operands(term), ASIDE, growth)?;
        // Nothing inspects a lemma, so all of it is built now.
        let gates = 200 * u64::from(self.terms.width(self.terms.operands(term)[0]).max(64));
        self.require(&lemmas::about(self.terms, term), ASIDE, &mut Growth { gates, ..*growth })
    }

    /// Adds the lemma for each clash that has none, and returns those clashes.
    fn add_congruences(&mut self, clashes: &[Clash], growth: &mut Growth<'_>) -> Result<Vec<Clash>, Stop> {
        let mut added = Vec::new();
        for &clash in clashes {
            if self.congruences.contains_key(&clash) {
                continue;
            }
            let (premise, [left, right]) = lemmas::congruence(self.terms, clash.cells, clash.swapped);
            let [a, b] = clash.cells.map(|cell| cell.term);
            growth.gates = growth.gates.max(FIRST_GATES / 4);
            self.encode(&[premise, a, b], ASIDE, growth)?;
            let [left, right] =
                [(a, left), (b, right)].map(|(term, bits)| self.encoding.bits(term)[bits].to_vec());
            let premise_bit = self.encoding.bits(premise)[0];
            let problem = &mut self.encoding.problem;
            let equal = problem.circuit.equal(&left, &right);
            let lemma = problem.circuit.or(!premise_bit, equal);
            problem.require(lemma);
            self.congruences.insert(clash, premise);
            added.push(clash);
        }
        Ok(added)
    }
}
