//! The part of a query that has been turned into a circuit so far.
//!
//! A term on the edge of that part is *open*: its bits are inputs of the circuit, free to take values
//! that its operands do not give it. So the circuit has every solution that the query has.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use refines_term::{Bits, Op, Term, Terms};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::integers::{Hint, is_comparison};
use crate::blast::{blast, constant, cost};
use crate::meter::Deadline;
use crate::sat::{Assignment, Lit, Problem};
use crate::{Stop, check_clock};

/// A nonlinear operation of more gates than this stays open until nothing else helps.
const HEAVY_GATES: u64 = 300;
/// No single operation may be larger, since the clock is not read while it is built.
const MOST_GATES_AT_ONCE: u64 = 1_000_000;

/// The bits of a term.
pub struct Word {
    pub bits: Vec<Lit>,
    pub open: bool,
    /// How far the term is from the goal.
    pub distance: u64,
}

/// How far one step may grow the circuit, and what it should look like.
#[derive(Clone, Copy)]
pub struct Growth<'a> {
    /// The gates still to spend.
    pub gates: u64,
    /// Whether comparisons of wide words are blasted before they are found wrong.
    pub comparisons: bool,
    pub deadline: Deadline<'a>,
    /// The value that the search should first try for a term.
    pub hint: Hint<'a>,
}

pub struct Encoding<'t> {
    terms: &'t Terms,
    pub problem: Problem,
    words: FxHashMap<Term, Word>,
    max_gates: u64,
}

/// Whether a term is so hard for a SAT solver that lemmas are worth trying first.
pub fn is_heavy(terms: &Terms, term: Term) -> bool {
    let nonlinear = match terms.op(term) {
        Op::Mul => terms.operands(term).iter().filter(|&&factor| terms.op(factor) != Op::Const).count() > 1,
        Op::UmulOverflows | Op::SmulOverflows => terms.op(terms.operands(term)[1]) != Op::Const,
        Op::Udiv | Op::Urem | Op::Sdiv | Op::Srem | Op::Float(..) => true,
        _ => false,
    };
    nonlinear && cost(terms, term) > HEAVY_GATES
}

/// Whether the operands do not decide the term.
pub fn is_input(op: Op) -> bool {
    matches!(op, Op::Const | Op::Var | Op::Apply(_) | Op::Read { .. })
}

impl<'t> Encoding<'t> {
    pub fn new(terms: &'t Terms, max_gates: u64) -> Self {
        Encoding { terms, problem: Problem::new(), words: FxHashMap::default(), max_gates }
    }

    pub fn word(&self, term: Term) -> Option<&Word> {
        self.words.get(&term)
    }

    /// The bits of a term that has been encoded.
    pub fn bits(&self, term: Term) -> &[Lit] {
        &self.words[&term].bits
    }

    /// The value of the term's bits, if it has any.
    pub fn value(&self, term: Term, solution: &Assignment) -> Option<Bits> {
        let part = |bits: &[Lit]| {
            let value = bits.iter().rev().fold(0, |high, &bit| high << 1 | u128::from(solution.value(bit)));
            Bits::new(bits.len() as u32, value)
        };
        let parts: SmallVec<[Bits; 1]> = self.word(term)?.bits.chunks(128).map(part).collect();
        Some(Bits::concat_all(&parts))
    }

    /// Gives bits to `roots`, each at some distance, and expands what is nearest while gates remain.
    /// A root that was open before is expanded even if it is heavy.
    pub fn grow(&mut self, roots: &[(u64, Term)], growth: &mut Growth<'_>) -> Result<(), Stop> {
        let mut plan = self.plan(roots, growth);
        plan.sort_unstable();
        for (count, (term, distance, expand)) in plan.into_iter().enumerate() {
            let gates = u64::from(self.terms.width(term)) + if expand { cost(self.terms, term) } else { 0 };
            if gates > MOST_GATES_AT_ONCE || self.problem.circuit.size() as u64 + gates > self.max_gates {
                return Err(Stop::Memory);
            }
            if gates > 1000 || count % 64 == 63 {
                check_clock(growth.deadline)?;
            }
            if expand {
                self.expand(term, distance);
            } else if !self.words.contains_key(&term) {
                self.add_leaf(term, distance, growth);
            }
        }
        Ok(())
    }

    /// The terms that need bits, each with its distance and whether to build it from its operands.
    fn plan(&self, roots: &[(u64, Term)], growth: &mut Growth<'_>) -> Vec<(Term, u64, bool)> {
        let mut nearest: BinaryHeap<_> =
            roots.iter().map(|&(distance, term)| (Reverse(distance), term)).collect();
        let mut seen = FxHashSet::default();
        let mut plan = Vec::new();
        while let Some((Reverse(distance), term)) = nearest.pop() {
            if !seen.insert(term) {
                continue;
            }
            let gates = cost(self.terms, term);
            let wanted = match self.words.get(&term) {
                Some(word) => word.open,
                None if is_input(self.terms.op(term)) || is_heavy(self.terms, term) => false,
                None => growth.comparisons || !is_comparison(self.terms, term),
            };
            let expand = wanted && (growth.gates > 0 || gates == 0);
            plan.push((term, distance, expand));
            if expand {
                growth.gates = growth.gates.saturating_sub(gates + 1);
                for operand in self.terms.operands(term).into_iter().filter(|t| !self.words.contains_key(t)) {
                    let step = 4 + cost(self.terms, operand).min(1024) / 8;
                    nearest.push((Reverse(distance + step), operand));
                }
            }
        }
        plan
    }

    fn add_leaf(&mut self, term: Term, distance: u64, growth: &Growth<'_>) {
        let bits = self.terms.as_const(term).as_ref().map(constant).unwrap_or_else(|| {
            let (known, hint) = (self.terms.known_bits(term), (growth.hint)(term));
            let bit = |index| match (known.zeros.bit(index), known.ones.bit(index)) {
                (false, false) => self.problem.input(hint.as_ref().is_some_and(|value| value.bit(index))),
                (_, one) => Lit::constant(one),
            };
            (0..known.ones.width()).map(bit).collect()
        });
        self.words.insert(term, Word { bits, open: !is_input(self.terms.op(term)), distance });
    }

    fn expand(&mut self, term: Term, distance: u64) {
        let operands: SmallVec<[&[Lit]; 3]> =
            self.terms.operands(term).iter().map(|operand| &self.words[operand].bits[..]).collect();
        let bits = blast(&mut self.problem.circuit, self.terms.op(term), self.terms.width(term), &operands);
        drop(operands);
        if let Some(stand_in) = self.words.get(&term) {
            for (&old, &new) in stand_in.bits.iter().zip(&bits).filter(|(old, _)| !old.is_constant()) {
                self.problem.define(old, new);
            }
        }
        self.words.insert(term, Word { bits, open: false, distance });
    }
}
