//! A structurally hashed Boolean circuit, whose nodes are also the variables of the SAT solver.

use std::ops::{BitXor, Not};

use rustc_hash::FxHashMap;

/// A node of a circuit, or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Lit(pub(super) u32);

impl Lit {
    pub const FALSE: Lit = Lit(0);
    pub const TRUE: Lit = Lit(1);

    /// The literal that is always `value`.
    pub fn constant(value: bool) -> Lit {
        Lit::FALSE ^ value
    }

    /// The literal that is true when `node` is.
    #[inline]
    pub fn of(node: usize) -> Lit {
        Lit((node as u32) << 1)
    }

    #[inline]
    pub fn node(self) -> usize {
        (self.0 >> 1) as usize
    }

    #[inline]
    pub fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    pub fn is_constant(self) -> bool {
        self.node() == 0
    }

    /// A position in a table that has two entries for each node.
    #[inline]
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }

    /// What the literal becomes, given what each node does.
    pub(super) fn under(self, image: &[Lit]) -> Lit {
        image[self.node()] ^ self.is_negated()
    }

    /// Picks this literal's value in 64 runs from the values of all nodes.
    #[inline]
    pub(super) fn sample(self, nodes: &[u64]) -> u64 {
        nodes[self.node()] ^ u64::from(self.is_negated()).wrapping_neg()
    }
}

impl Not for Lit {
    type Output = Lit;

    #[inline]
    fn not(self) -> Lit {
        Lit(self.0 ^ 1)
    }
}

/// Negates the literal if the flag is set.
impl BitXor<bool> for Lit {
    type Output = Lit;

    #[inline]
    fn bitxor(self, negate: bool) -> Lit {
        Lit(self.0 ^ u32::from(negate))
    }
}

/// What a node computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Gate {
    False,
    Input,
    /// A former input that has been given a definition.
    Alias(Lit),
    And([Lit; 2]),
    Xor([Lit; 2]),
    /// The second operand if the first is true, else the third.
    Mux([Lit; 3]),
    Majority([Lit; 3]),
}

impl Gate {
    #[inline]
    pub fn operands(&self) -> &[Lit] {
        match self {
            Gate::False | Gate::Input => &[],
            Gate::Alias(lit) => std::slice::from_ref(lit),
            Gate::And(lits) | Gate::Xor(lits) => lits,
            Gate::Mux(lits) | Gate::Majority(lits) => lits,
        }
    }

    /// The gate's value in 64 runs at once. An input has none.
    #[inline]
    pub fn simulate(self, value: impl Fn(Lit) -> u64) -> Option<u64> {
        Some(match self {
            Gate::Input => return None,
            Gate::False => 0,
            Gate::Alias(a) => value(a),
            Gate::And([a, b]) => value(a) & value(b),
            Gate::Xor([a, b]) => value(a) ^ value(b),
            Gate::Mux([c, t, e]) => (value(c) & value(t)) | (!value(c) & value(e)),
            Gate::Majority([a, b, c]) => (value(a) & value(b)) | (value(c) & (value(a) | value(b))),
        })
    }

    /// Emits the clauses which say that `out` is this gate's value.
    #[inline]
    pub fn clauses(self, out: Lit, mut emit: impl FnMut(&[Lit])) {
        match self {
            Gate::Input => {}
            Gate::False => emit(&[!out]),
            Gate::Alias(a) => {
                emit(&[!out, a]);
                emit(&[out, !a]);
            }
            Gate::And([a, b]) => {
                emit(&[!out, a]);
                emit(&[!out, b]);
                emit(&[out, !a, !b]);
            }
            Gate::Xor([a, b]) => {
                for flip in [false, true] {
                    emit(&[!out, a ^ flip, b ^ flip]);
                    emit(&[out, !a ^ flip, b ^ flip]);
                }
            }
            Gate::Mux([c, t, e]) => {
                for flip in [false, true] {
                    emit(&[!out ^ flip, !c, t ^ flip]);
                    emit(&[!out ^ flip, c, e ^ flip]);
                    emit(&[!out ^ flip, t ^ flip, e ^ flip]);
                }
            }
            Gate::Majority([a, b, c]) => {
                for flip in [false, true] {
                    emit(&[!out ^ flip, a ^ flip, b ^ flip]);
                    emit(&[!out ^ flip, a ^ flip, c ^ flip]);
                    emit(&[!out ^ flip, b ^ flip, c ^ flip]);
                }
            }
        }
    }
}

/// Gates, none of which appears twice or has a constant or repeated operand.
pub struct Circuit {
    gates: Vec<Gate>,
    known: FxHashMap<Gate, Lit>,
}

impl Default for Circuit {
    fn default() -> Self {
        Circuit { gates: vec![Gate::False], known: FxHashMap::default() }
    }
}

impl Circuit {
    /// The number of nodes.
    pub fn size(&self) -> usize {
        self.gates.len()
    }

    #[inline]
    pub(super) fn gate(&self, node: usize) -> Gate {
        self.gates[node]
    }

    /// A new unconstrained bit.
    pub fn input(&mut self) -> Lit {
        self.gates.push(Gate::Input);
        Lit::of(self.gates.len() - 1)
    }

    /// Turns `input` into another name for `definition`, which must not depend on it.
    pub(super) fn define(&mut self, input: Lit, definition: Lit) {
        assert!(self.gates[input.node()] == Gate::Input, "only an input can be defined");
        self.gates[input.node()] = Gate::Alias(definition ^ input.is_negated());
    }

    pub fn and(&mut self, a: Lit, b: Lit) -> Lit {
        let (a, b) = (a.min(b), a.max(b));
        if a == Lit::FALSE || a == !b {
            return Lit::FALSE;
        }
        if a == Lit::TRUE || a == b {
            return b;
        }
        match self.gates[b.node()] {
            Gate::And(inner) if inner.contains(&!a) => return if b.is_negated() { a } else { Lit::FALSE },
            Gate::And(inner) if inner.contains(&a) && !b.is_negated() => return b,
            _ => {}
        }
        self.intern(Gate::And([a, b]))
    }

    pub fn or(&mut self, a: Lit, b: Lit) -> Lit {
        !self.and(!a, !b)
    }

    pub fn xor(&mut self, a: Lit, b: Lit) -> Lit {
        let negate = a.is_negated() != b.is_negated();
        let (a, b) = (Lit::of(a.node().min(b.node())), Lit::of(a.node().max(b.node())));
        let positive = match self.gates[b.node()] {
            _ if a == b => Lit::FALSE,
            _ if a == Lit::FALSE => b,
            Gate::Xor([x, y]) if x == a => y,
            Gate::Xor([x, y]) if y == a => x,
            _ => self.intern(Gate::Xor([a, b])),
        };
        positive ^ negate
    }

    pub fn mux(&mut self, condition: Lit, then: Lit, otherwise: Lit) -> Lit {
        if condition.is_negated() {
            return self.mux(!condition, otherwise, then);
        }
        if condition == Lit::FALSE || then == otherwise {
            otherwise
        } else if then == Lit::TRUE || then == condition {
            self.or(condition, otherwise)
        } else if then == Lit::FALSE || then == !condition {
            self.and(!condition, otherwise)
        } else if otherwise == Lit::TRUE || otherwise == !condition {
            self.or(!condition, then)
        } else if otherwise == Lit::FALSE || otherwise == condition {
            self.and(condition, then)
        } else if then == !otherwise {
            self.xor(condition, otherwise)
        } else {
            let negate = then.is_negated();
            self.intern(Gate::Mux([condition, then ^ negate, otherwise ^ negate])) ^ negate
        }
    }

    /// True when at least two operands are: the carry of their sum.
    pub fn majority(&mut self, a: Lit, b: Lit, c: Lit) -> Lit {
        let mut sorted = [a, b, c];
        sorted.sort_unstable();
        let [a, b, c] = sorted;
        if a == b || b == c {
            b
        } else if a == !b {
            c
        } else if b == !c {
            a
        } else if a == Lit::FALSE {
            self.and(b, c)
        } else if a == Lit::TRUE {
            self.or(b, c)
        } else {
            let negate = a.is_negated();
            self.intern(Gate::Majority(sorted.map(|lit| lit ^ negate))) ^ negate
        }
    }

    /// Builds a gate of another circuit here, given what became of that circuit's nodes.
    pub(super) fn copy(&mut self, gate: Gate, image: &[Lit]) -> Lit {
        let map = |lit: Lit| lit.under(image);
        match gate {
            Gate::False => Lit::FALSE,
            Gate::Input => self.input(),
            Gate::Alias(a) => map(a),
            Gate::And([a, b]) => self.and(map(a), map(b)),
            Gate::Xor([a, b]) => self.xor(map(a), map(b)),
            Gate::Mux([c, t, e]) => self.mux(map(c), map(t), map(e)),
            Gate::Majority([a, b, c]) => self.majority(map(a), map(b), map(c)),
        }
    }

    /// The nodes that `roots` depend on and that are not yet `seen`, operands first.
    pub(super) fn cone(&self, roots: &[Lit], seen: &mut Vec<bool>) -> Vec<usize> {
        seen.resize(self.size(), false);
        let mut cone = Vec::new();
        let mut stack: Vec<(usize, bool)> = roots.iter().map(|root| (root.node(), false)).collect();
        while let Some((node, finished)) = stack.pop() {
            if finished {
                cone.push(node);
            } else if !std::mem::replace(&mut seen[node], true) {
                stack.push((node, true));
                let operands = self.gates[node].operands().iter().rev();
                stack.extend(operands.filter(|lit| !seen[lit.node()]).map(|lit| (lit.node(), false)));
            }
        }
        cone
    }

    /// Computes the `values` of the gates in `cone` from those of its inputs, in 64 runs at once.
    pub(super) fn simulate(&self, cone: &[usize], values: &mut [u64]) {
        for &node in cone {
            if let Some(value) = self.gates[node].simulate(|lit| lit.sample(values)) {
                values[node] = value;
            }
        }
    }

    fn intern(&mut self, gate: Gate) -> Lit {
        *self.known.entry(gate).or_insert_with(|| {
            self.gates.push(gate);
            Lit::of(self.gates.len() - 1)
        })
    }
}
