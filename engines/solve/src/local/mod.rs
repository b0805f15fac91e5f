//! Looks for a model by local search on whole words.
//!
//! A move takes a false conjunct, follows the value that it should have down to an input, and sets
//! that input. This finds long paths through real code, whose many conditions hardly interact, at a
//! cost that no complete method comes near. It proves nothing.

mod invert;
mod state;

use refines_term::{Bits, Model, Op, Terms};

use super::probe::Sampler;
use super::query::{Query, negated};
use crate::meter::Deadline;
use state::State;

/// The inputs that one move may set.
const STEPS_PER_MOVE: usize = 6;
/// One in this many moves changes the arguments of a function rather than its value there.
const ODDS_AGAINST_MOVING: usize = 10;

/// Beyond this many terms, patience does not grow with the query.
const LARGEST_PASS: usize = 10_000;
/// The conjuncts that become goals when the search fails.
const HARDEST: usize = 4;

/// A search that can be resumed.
pub(super) struct LocalSearch<'a> {
    state: State<'a>,
    /// The node of each conjunct, oldest first, and its weight: how often a move has been made for it.
    conjuncts: Vec<(usize, u64)>,
    sampler: Sampler,
}

impl<'a> LocalSearch<'a> {
    pub fn new(terms: &Terms, query: &Query, seed: &'a Model) -> Self {
        let mut roots: Vec<_> = query.conjuncts().collect();
        roots.sort_unstable_by_key(|&root| negated(terms, root).unwrap_or(root));
        let state = State::new(terms, &roots, seed);
        let conjuncts = roots.iter().map(|&root| (state.node_of(root), 0)).collect();
        let sampler = Sampler::for_terms(terms, state.nodes.iter().map(|node| node.term));
        LocalSearch { state, conjuncts, sampler }
    }

    /// The current assignment.
    pub fn model(&self) -> Model {
        self.state.model()
    }

    /// The same query, with the conjuncts that were hardest to satisfy as its goals.
    pub fn refocused(&self) -> Query {
        let mut hardest = self.conjuncts.clone();
        hardest.sort_by_key(|&(node, weight)| {
            (self.state.nodes[node].value.is_one(), std::cmp::Reverse(weight))
        });
        let mut goals: Vec<_> = hardest.iter().map(|&(node, _)| self.state.nodes[node].term).collect();
        let context = goals.split_off(goals.len().min(HARDEST));
        Query { focus: goals.len(), goals, context, is_small: false }
    }

    /// Moves until every conjunct holds, or the work of `patience` evaluations brings no new best.
    pub fn run(&mut self, patience: u64, deadline: Deadline<'_>) -> Option<Model> {
        let mut violated = self.violated();
        let (mut fewest, mut furthest, mut most_work) = (usize::MAX, 0, 0);
        let mut counted = self.state.work;
        while let Some(&oldest) = violated.first() {
            crate::meter::work::count(self.state.work - std::mem::replace(&mut counted, self.state.work));
            if violated.len() < fewest || oldest > furthest {
                (fewest, furthest) = (fewest.min(violated.len()), furthest.max(oldest));
                most_work = self.state.work + patience * self.state.nodes.len().min(LARGEST_PASS) as u64;
            }
            if self.state.work > most_work || deadline.has_passed() {
                return None;
            }
            // Older conjuncts come first, since they decide the path and the addresses of the others.
            let chosen = if self.sampler.random.usize(..4) > 0 {
                oldest
            } else {
                *self.sampler.random.choice(&violated).expect("there are choices")
            };
            self.conjuncts[chosen].1 += 1;
            let root = self.conjuncts[chosen].0;
            for _ in 0..STEPS_PER_MOVE {
                if self.state.nodes[root].value.is_zero() {
                    self.step(root);
                }
            }
            let after = self.violated();
            let weight = |&index: &usize| self.conjuncts[index].1 + 4 * u64::from(index < chosen);
            let penalty = |violated: &[usize]| violated.iter().map(weight).sum::<u64>();
            if !after.contains(&chosen) && penalty(&after) <= penalty(&violated) {
                self.state.commit();
                violated = after;
            } else {
                self.state.undo();
            }
        }
        Some(self.model())
    }

    fn violated(&mut self) -> Vec<usize> {
        self.state.work += 1 + self.conjuncts.len() as u64 / 16;
        (0..self.conjuncts.len())
            .filter(|&index| self.state.nodes[self.conjuncts[index].0].value.is_zero())
            .collect()
    }

    /// Sets one input so as to bring a condition nearer to holding.
    fn step(&mut self, condition: usize) {
        let (mut number, mut wanted) = (condition, Bits::from_bool(true));
        loop {
            self.state.work += 2;
            let node = &self.state.nodes[number];
            let is_function = matches!(node.op, Op::Apply(_) | Op::Read { .. });
            let stays = is_function && self.sampler.random.usize(..ODDS_AGAINST_MOVING) > 0;
            let descends = !(stays || node.operands.is_empty());
            match descends
                .then(|| invert::invert(&self.state.nodes, node, &wanted, &mut self.sampler))
                .flatten()
            {
                Some((position, value)) => (number, wanted) = (node.operands[position], value),
                None if is_function || node.op == Op::Var => return self.state.set(number, wanted),
                None => return,
            }
        }
    }
}
