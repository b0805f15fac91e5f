//! What a search adds to its circuit to rule out a solution that is not a model.

use refines_term::Term;

use super::encoding::{Growth, is_heavy};
use super::inspect::{CongruenceViolation, Report};
use super::integers::Hint;
use super::lemmas::{self, Cell};
use super::{FACT_DISTANCE, FIRST_GATES, LazySolver, Limits};
use crate::Stop;
use crate::blast::cost;
use crate::linear::Overflow;

/// The rounds in which a heavy term may be wrong, despite its lemmas, while other faults are mended.
const PATIENCE: u32 = 6;
/// Before a heavy term is blasted, it gets congruence lemmas with up to this many of its kind.
const RELATIVES: usize = 5;

impl LazySolver<'_> {
    /// Rules out the last solution. Fails if the limits allow nothing that would.
    pub(super) fn refine(&mut self, report: &Report, limits: Limits, growth: Growth<'_>) -> Result<(), Stop> {
        let quota = self.quota();
        let (near, far) = report.wrong.split_at(report.near.0);
        let mut far = far.to_vec();
        far.sort_unstable();
        let wrong = near.iter().chain(far.iter().take(quota)).map(|&(_, term)| term);
        let (heavy, light): (Vec<Term>, _) = wrong.partition(|&term| is_heavy(self.terms, term));
        let unabsorbed: Vec<Term> =
            light.iter().copied().filter(|&term| !self.absorb(term, growth.hint)).collect();
        self.encoding.grow(&self.at_their_distances(&unabsorbed), &mut { growth })?;

        let violated = &report.violated[..quota.min(report.violated.len())];
        self.require(violated, FACT_DISTANCE, &mut { growth })?;

        let (near, far) = report.clashes.split_at(report.near.1);
        let far = far.iter().filter(|clash| !self.congruences.contains(clash)).take(quota);
        let clashes: Vec<CongruenceViolation> = near.iter().chain(far).copied().collect();
        let clashes = self.add_congruences(&clashes, &mut { growth })?;
        if clashes.iter().any(|clash| is_heavy(self.terms, clash.cells[0].term)) {
            return Ok(());
        }
        let stuck = light.is_empty() && violated.is_empty() && clashes.is_empty();
        let ready: Vec<Term> = heavy.into_iter().filter(|term| !report.inspected[term].unsettled).collect();
        let progress = self.mend_heavy(&ready, stuck, limits, &mut { growth })?;
        if stuck && !progress { Err(Stop::Effort) } else { Ok(()) }
    }

    /// Whether arithmetic takes on a wrong term, which then need not be blasted.
    fn absorb(&mut self, term: Term, hint: Hint<'_>) -> bool {
        let absorbed = self.theory.as_mut().map(|theory| theory.absorb(term, &self.encoding, hint));
        if absorbed == Some(Err(Overflow)) {
            self.abandon_theory();
        }
        let absorbed = absorbed == Some(Ok(true));
        if absorbed && self.theory.as_ref().is_some_and(|theory| !theory.reached(term)) {
            self.roots.push(term);
        }
        absorbed
    }

    /// Gives lemmas to the wrong heavy terms that have none, or else blasts some. Tells whether it did.
    fn mend_heavy(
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
        let relatives: Vec<CongruenceViolation> = due.iter().flat_map(|&term| self.relatives(term)).collect();
        if self.add_congruences(&relatives, &mut { *growth })?.is_empty() {
            self.encoding.grow(&self.at_their_distances(&due), growth)?;
        }
        Ok(!due.is_empty())
    }

    /// The ways in which other heavy terms could turn out equal to `term`, if they are few.
    fn relatives(&self, term: Term) -> Vec<CongruenceViolation> {
        let t = self.terms;
        let kind = |term| (t.op(term), t.operands(term).iter().map(|&o| t.width(o)).collect::<Vec<_>>());
        let others: Vec<Term> =
            self.mentioned.iter().copied().filter(|&o| o != term && kind(o) == kind(term)).collect();
        let orders = if lemmas::commutes(t.op(term)) { &[false, true][..] } else { &[false] };
        let pairs = others
            .iter()
            .map(|&other| Cell::aligned(Cell { term, position: 0 }, Cell { term: other, position: 0 }));
        let clashes =
            pairs.flat_map(|cells| orders.iter().map(move |&swapped| CongruenceViolation { cells, swapped }));
        if others.len() <= RELATIVES { clashes.collect() } else { Vec::new() }
    }

    fn at_their_distances(&self, terms: &[Term]) -> Vec<(u64, Term)> {
        terms
            .iter()
            .map(|&term| (self.encoding.word(term).map_or(FACT_DISTANCE, |word| word.distance), term))
            .collect()
    }

    fn add_lemmas(&mut self, term: Term, growth: &mut Growth<'_>) -> Result<(), Stop> {
        let operands = self.terms.operands(term);
        self.encode(&[&operands[..], &[term]].concat(), FACT_DISTANCE, growth)?;
        // Nothing inspects these lemmas, so all of each is built now.
        let gates = 200 * u64::from(self.terms.width(operands[0]).max(64));
        let lemmas = lemmas::about(self.terms, term);
        self.mentioned.extend(
            lemmas::companion(self.terms, term)
                .into_iter()
                .chain([term])
                .filter(|&t| is_heavy(self.terms, t)),
        );
        self.encode(&lemmas, FACT_DISTANCE, &mut Growth { gates, comparisons: true, ..*growth })?;
        for lemma in lemmas {
            self.encoding.problem.require(self.encoding.bits(lemma)[0]);
        }
        Ok(())
    }

    /// Adds the lemma for each clash that has none, and returns those clashes.
    fn add_congruences(
        &mut self,
        clashes: &[CongruenceViolation],
        growth: &mut Growth<'_>,
    ) -> Result<Vec<CongruenceViolation>, Stop> {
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
                self.require(&[t.implies(premise, t.eq(a, b))], FACT_DISTANCE, growth)?;
            } else {
                // Rewriting might turn a part of a read into another read, so this is said of bits.
                self.encode(&[premise, a, b], FACT_DISTANCE, growth)?;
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
