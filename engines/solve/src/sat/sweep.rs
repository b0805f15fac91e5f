//! Merges the nodes of a circuit that compute the same function, from the inputs up.
//!
//! Simulation proposes a partner for each node and a short search proves or refutes the pair. Each
//! merge lets structural hashing cancel the gates above it, so equivalent halves of a miter collapse into one.

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::{Circuit, Gate, Lit, Problem, SatResult};
use crate::meter::Deadline;

const RANDOM_BATCHES: usize = 24;
const CONFLICTS_PER_PAIR: u64 = 300;
const PARTNERS_PER_NODE: usize = 2;
/// The propagations that sweeping may use, for each conflict that the whole search may.
const WORK_PER_CONFLICT: u64 = 100;
const MOST_WORK: u64 = 20_000_000;

/// Returns an equivalent circuit and what became of each node of `cone`, unless time runs out.
pub(super) fn sweep(
    circuit: &Circuit,
    cone: &[usize],
    conflicts: u64,
    deadline: Deadline<'_>,
) -> Option<(Circuit, Vec<Lit>)> {
    let mut sweeper = Sweeper::new(circuit, cone, deadline);
    let work = conflicts.saturating_mul(WORK_PER_CONFLICT).min(MOST_WORK);
    for &node in cone {
        let size = sweeper.swept.circuit.size();
        let copy = sweeper.swept.circuit.copy(circuit.gate(node), &sweeper.image);
        sweeper.image[node] = sweeper.merged.get(&copy).copied().unwrap_or(copy);
        if copy.node() >= size && sweeper.swept.work() + sweeper.simulated < work {
            if deadline.has_passed() {
                return None;
            }
            sweeper.merge(node);
        }
    }
    Some((sweeper.swept.circuit, sweeper.image))
}

struct Sweeper<'a> {
    circuit: &'a Circuit,
    cone: &'a [usize],
    deadline: Deadline<'a>,
    random: Rng,
    /// A hash of each node's values in the random runs, the same for a node and its negation.
    signatures: Vec<u64>,
    /// Each node's value in the run with all inputs false.
    polarity: Vec<bool>,
    /// Each node's values in runs that refuted a pair, and in runs near those.
    refutations: Vec<Vec<u64>>,
    /// The nodes that have not been merged, by signature, negated to be false when all inputs are.
    classes: FxHashMap<u64, Vec<Lit>>,
    swept: Problem,
    image: Vec<Lit>,
    /// The replacement of each literal of `swept` that has one.
    merged: FxHashMap<Lit, Lit>,
    /// The cost of simulating refutations, in the unit of [`Problem::work`].
    simulated: u64,
}

impl<'a> Sweeper<'a> {
    fn new(circuit: &'a Circuit, cone: &'a [usize], deadline: Deadline<'a>) -> Self {
        let mut sweeper = Sweeper {
            circuit,
            cone,
            deadline,
            random: Rng::with_seed(1),
            signatures: vec![0; circuit.size()],
            polarity: Vec::new(),
            refutations: Vec::new(),
            classes: FxHashMap::from_iter([(0, vec![Lit::FALSE])]),
            swept: Problem::new(),
            image: vec![Lit::FALSE; circuit.size()],
            merged: FxHashMap::default(),
            simulated: 0,
        };
        sweeper.polarity = sweeper.simulate(|_, _| 0).iter().map(|&value| value != 0).collect();
        for batch in (0..RANDOM_BATCHES).take_while(|_| !deadline.has_passed()) {
            // Neighbouring inputs are mostly bits of one word, and long runs of equal bits exercise carries.
            let mut previous = 0;
            let values = sweeper.simulate(|random, _| {
                previous ^= (0..=batch % 6).fold(u64::MAX, |flips, _| flips & random.u64(..));
                previous
            });
            for &node in cone {
                let value = sweeper.normal(node).sample(&values);
                let mixed = (sweeper.signatures[node] ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15);
                sweeper.signatures[node] = mixed.rotate_left(29);
            }
        }
        sweeper
    }

    fn normal(&self, node: usize) -> Lit {
        Lit::of(node) ^ self.polarity[node]
    }

    fn simulate(&mut self, mut input: impl FnMut(&mut Rng, usize) -> u64) -> Vec<u64> {
        let mut values = vec![0; self.circuit.size()];
        for &node in self.cone.iter().filter(|&&node| self.circuit.gate(node) == Gate::Input) {
            values[node] = input(&mut self.random, node);
        }
        self.circuit.simulate(self.cone, &mut values);
        values
    }

    /// Replaces the image of `node` by that of an earlier node, if one can be proved equal.
    fn merge(&mut self, node: usize) {
        let lit = self.normal(node);
        let mut class = self.classes.remove(&self.signatures[node]).unwrap_or_default();
        let attempts = if self.circuit.gate(node) == Gate::Input { 0 } else { PARTNERS_PER_NODE };
        let mut outcome = SatResult::Sat;
        for _ in 0..attempts {
            let alike =
                |other: &&Lit| self.refutations.iter().rev().all(|run| other.sample(run) == lit.sample(run));
            let Some(&partner) = class.iter().find(alike) else { break };
            self.simulated += class.len() as u64 / 8;
            let [copy, partner] = [lit, partner].map(|lit| lit.under(&self.image));
            outcome = self.find_difference(copy, partner);
            match outcome {
                SatResult::Sat => self.record_refutation(),
                SatResult::Unknown => break,
                SatResult::Unsat => {
                    self.merged.extend([(copy, partner), (!copy, !partner)]);
                    self.image[node] = partner ^ lit.is_negated();
                    break;
                }
            }
        }
        if outcome != SatResult::Unsat {
            class.push(lit);
        }
        self.classes.insert(self.signatures[node], class);
    }

    fn find_difference(&mut self, a: Lit, b: Lit) -> SatResult {
        self.swept.load(&[a, b]);
        self.focus_on([a, b]);
        for flip in [false, true] {
            let differ = [a ^ flip, !b ^ flip];
            match self.swept.solver.solve(&differ, CONFLICTS_PER_PAIR, self.deadline) {
                SatResult::Unsat => self.swept.solver.add_clause(&differ.map(|lit| !lit)),
                outcome => return outcome,
            }
        }
        SatResult::Unsat
    }

    /// Makes the search start with the gates just under `roots`, where the reason for equality lies.
    fn focus_on(&mut self, roots: [Lit; 2]) {
        let mut near = roots.to_vec();
        let mut next = 0;
        while next < near.len() && near.len() < 64 {
            near.extend(self.swept.circuit.gate(near[next].node()).operands());
            next += 1;
        }
        for lit in near.iter().rev() {
            self.swept.solver.prioritise(lit.node());
        }
    }

    /// Simulates the solver's assignment, and 63 that differ from it in a few inputs.
    fn record_refutation(&mut self) {
        let (image, swept) =
            (std::mem::take(&mut self.image), std::mem::replace(&mut self.swept, Problem::new()));
        let values = self.simulate(|random, node| {
            let noise = (0..5).fold(!1, |flips, _| flips & random.u64(..));
            u64::from(swept.solver.phase(image[node])).wrapping_neg() ^ noise
        });
        (self.image, self.swept) = (image, swept);
        self.simulated += values.len() as u64;
        self.refutations.push(values);
    }
}
