//! A finite automaton as a sequential circuit, and the search of its reachable states.
//!
//! It reads one bit of each word in a step, from the lowest bit on, so a run of `n` steps is an input of
//! width `n`.

use std::ops::Not;

use rustc_hash::{FxHashMap, FxHashSet};

/// The most inputs of one step, and the most guesses, whose values are all tried.
const MAX_CHOICES: usize = 16;

/// A node of the circuit, or its complement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Signal(usize);

#[derive(Clone, Copy)]
enum Node {
    False,
    /// Chosen anew in each step, and once more at the end.
    Input,
    /// Its first value, unless that is guessed, and its next.
    Latch(Option<bool>, Signal),
    And(Signal, Signal),
}

pub struct Automaton {
    nodes: Vec<Node>,
    gates: FxHashMap<(Signal, Signal), Signal>,
}

/// The nodes that some signals depend on, by kind.
#[derive(Default)]
struct Cone {
    inputs: Vec<usize>,
    latches: Vec<usize>,
    gates: Vec<(usize, Signal, Signal)>,
}

impl Signal {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);

    fn node(self) -> usize {
        self.0 / 2
    }

    /// Its value in 64 cases at once.
    fn value(self, values: &[u64]) -> u64 {
        values[self.node()] ^ (self.0 as u64 & 1).wrapping_neg()
    }
}

impl Not for Signal {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

impl Automaton {
    pub fn new() -> Self {
        Self { nodes: vec![Node::False], gates: FxHashMap::default() }
    }

    fn add(&mut self, node: Node) -> Signal {
        self.nodes.push(node);
        Signal(2 * (self.nodes.len() - 1))
    }

    pub fn input(&mut self) -> Signal {
        self.add(Node::Input)
    }

    /// A latch that starts as `first`, or else as either, and then takes what `next` makes of it.
    pub fn latch(&mut self, first: Option<bool>, next: impl FnOnce(&mut Self, Signal) -> Signal) -> Signal {
        let latch = self.add(Node::False);
        self.nodes[latch.node()] = Node::Latch(first, next(self, latch));
        latch
    }

    pub fn and(&mut self, a: Signal, b: Signal) -> Signal {
        let (a, b) = (a.min(b), a.max(b));
        if a == Signal::FALSE || a == !b {
            return Signal::FALSE;
        }
        if a == Signal::TRUE || a == b {
            return b;
        }
        let gate = self.gates.get(&(a, b)).copied().unwrap_or_else(|| self.add(Node::And(a, b)));
        *self.gates.entry((a, b)).or_insert(gate)
    }

    pub fn or(&mut self, a: Signal, b: Signal) -> Signal {
        !self.and(!a, !b)
    }

    pub fn xor(&mut self, a: Signal, b: Signal) -> Signal {
        self.ite(a, !b, b)
    }

    pub fn ite(&mut self, condition: Signal, a: Signal, b: Signal) -> Signal {
        if a == b {
            return a;
        }
        let (first, second) = (self.and(condition, a), self.and(!condition, b));
        self.or(first, second)
    }

    /// What the roots depend on within a step, and if `over_time` in earlier steps too.
    fn cone(&self, roots: &[Signal], over_time: bool) -> Cone {
        let (mut pending, mut is_seen) = (roots.to_vec(), vec![false; self.nodes.len()]);
        while let Some(signal) = pending.pop() {
            match self.nodes[signal.node()] {
                _ if std::mem::replace(&mut is_seen[signal.node()], true) => {}
                Node::And(a, b) => pending.extend([a, b]),
                Node::Latch(_, next) if over_time => pending.push(next),
                _ => {}
            }
        }
        let mut cone = Cone::default();
        for (index, node) in self.nodes.iter().enumerate().filter(|&(index, _)| is_seen[index]) {
            match *node {
                Node::False => {}
                Node::Input => cone.inputs.push(index),
                Node::Latch(..) => cone.latches.push(index),
                Node::And(a, b) => cone.gates.push((index, a, b)),
            }
        }
        cone
    }

    /// Whether no run ends in a state in which `bad` can hold. A run ends as soon as `ended` holds, which must
    /// depend on latches alone. False also if the search would use more than is left of `work`.
    pub fn is_safe(&self, ended: Signal, bad: Signal, work: &mut usize) -> bool {
        let latches = self.cone(&[ended, bad], true).latches;
        let parts = |&index: &usize| match self.nodes[index] {
            Node::Latch(first, next) => (first, next),
            _ => unreachable!("the node is a latch"),
        };
        let (firsts, nexts): (Vec<Option<bool>>, Vec<Signal>) = latches.iter().map(parts).unzip();
        let [step, end, test] = [&nexts[..], &[ended], &[bad]].map(|roots| self.cone(roots, false));
        let guesses = firsts.iter().filter(|first| first.is_none()).count();
        if latches.len() > 128
            || [guesses, step.inputs.len(), test.inputs.len()].iter().any(|&it| it > MAX_CHOICES)
        {
            return false;
        }

        let mut pending = vec![0_u128];
        for (bit, first) in firsts.iter().enumerate() {
            let set: Vec<u128> =
                pending.iter().map(|state| state | 1 << bit).filter(|_| *first != Some(false)).collect();
            pending.retain(|_| *first != Some(true));
            pending.extend(set);
        }
        let (mut seen, mut values) =
            (FxHashSet::from_iter(pending.iter().copied()), vec![0; self.nodes.len()]);
        while let Some(state) = pending.pop() {
            for (bit, &latch) in latches.iter().enumerate() {
                values[latch] = ((state >> bit) as u64 & 1).wrapping_neg();
            }
            end.evaluate(&mut values, 0);
            let has_ended = ended.value(&values) != 0;
            let cone = if has_ended { &test } else { &step };
            let cases = 1_usize << cone.inputs.len();
            let Some(left) = work.checked_sub(cases.div_ceil(64) * cone.gates.len() + cases * latches.len())
            else {
                return false;
            };
            *work = left;
            for batch in 0..cases.div_ceil(64) {
                cone.evaluate(&mut values, batch);
                if has_ended && bad.value(&values) != 0 {
                    return false;
                }
                for case in (0..cases.min(64)).filter(|_| !has_ended) {
                    let next = nexts
                        .iter()
                        .rfold(0, |bits, next| bits << 1 | u128::from(next.value(&values) >> case & 1));
                    pending.extend(seen.insert(next).then_some(next));
                }
            }
        }
        true
    }
}

impl Cone {
    /// Evaluates the gates for the 64 choices of the inputs that make up a batch.
    fn evaluate(&self, values: &mut [u64], batch: usize) {
        for (position, &input) in self.inputs.iter().enumerate() {
            values[input] = match position.checked_sub(6) {
                // Runs of 2^position zeros and as many ones, in turn.
                None => !(u64::MAX / ((1 << (1 << position)) + 1)),
                Some(high) => ((batch >> high) as u64 & 1).wrapping_neg(),
            };
        }
        for &(gate, a, b) in &self.gates {
            values[gate] = a.value(values) & b.value(values);
        }
    }
}
