//! Checks the comparisons in a solution of the circuit by integer arithmetic, which settles in a few
//! steps what takes a SAT solver thousands: that `i < n` implies `i + 1 <= n`, say.
//!
//! A contradiction becomes a clause. Otherwise the integers give values to terms that have no bits.

use std::collections::VecDeque;

use refines_term::{Bits, Op, Operands, Term, Terms};
use rustc_hash::{FxHashMap, FxHashSet};

use super::encoding::{Encoding, Growth, is_input};
use super::integers::{Choice, Hint, Integers, is_comparison};
use crate::linear::{Constraint, Feasibility, Overflow};
use crate::meter::Deadline;
use crate::sat::{Assignment, Lit};

/// The if-then-else leaves that the first round may refine before any has been found wrong.
const FIRST_CHOICES: usize = 24;
const CLAUSES_PER_CHECK: usize = 8;

/// What the circuit lacks.
#[derive(Default)]
pub struct Demands {
    /// Sets of literals that cannot all be true.
    pub conflicts: Vec<Vec<Lit>>,
    /// Conditions that need a bit.
    pub conditions: Vec<Term>,
}

/// A constraint, the term that it comes from, and the true literal that demands it.
#[derive(Clone, Copy)]
struct Claim {
    term: Term,
    lit: Lit,
    constraint: Constraint,
}

pub struct Theory<'t> {
    terms: &'t Terms,
    integers: Integers<'t>,
    comparisons: FxHashMap<Term, [Constraint; 2]>,
    /// What the last walk reached.
    reached: FxHashSet<Term>,
    /// Terms whose constraints took too much branching, and are left to the circuit.
    retired: FxHashSet<Term>,
    /// How many more if-then-else leaves may be refined before any is found wrong.
    allowance: usize,
    visits: u64,
}

impl<'t> Theory<'t> {
    pub fn new(terms: &'t Terms) -> Self {
        let (comparisons, reached, retired) = Default::default();
        let integers = Integers::new(terms);
        Theory { terms, integers, comparisons, reached, retired, allowance: FIRST_CHOICES, visits: 0 }
    }

    /// A measure of the work done so far that does not depend on the clock.
    pub fn work(&self) -> u64 {
        self.integers.system.work() + self.visits
    }

    /// Whether the term takes part in a constraint.
    pub fn knows(&self, term: Term) -> bool {
        self.integers.knows(term)
    }

    /// The value of a leaf, after a check that demanded nothing.
    pub fn value(&self, term: Term) -> Option<Bits> {
        self.integers.value(term)
    }

    /// Checks the comparisons that justify `roots`. After an error the theory must not be used again.
    pub fn check(
        &mut self,
        roots: &[Term],
        encoding: &Encoding<'_>,
        solution: &Assignment,
        growth: &Growth<'_>,
    ) -> Result<Demands, Overflow> {
        let mut demands = Demands::default();
        let mut claims = self.walk(roots, encoding, solution, growth.hint, &mut demands.conditions)?;
        while demands.conflicts.len() < CLAUSES_PER_CHECK
            && let Some(conflict) = self.remove_conflict(&mut claims, &[], growth.deadline)?
        {
            demands.conflicts.push(conflict);
        }
        if demands.conflicts.is_empty() && demands.conditions.is_empty() {
            // Leaves that have bits must take their values. A comparison that stands in the way of that
            // is dropped, so that it will be found wrong and blasted.
            let mut fixed: Vec<Term> =
                self.integers.leaves.keys().copied().filter(|t| self.reached.contains(t)).collect();
            fixed.sort_unstable();
            let fixed = fixed.into_iter().filter_map(|term| Some((term, encoding.value(term, solution)?)));
            let fixed: Vec<Constraint> =
                fixed.map(|(term, value)| self.integers.fix(term, &value)).collect::<Result<_, _>>()?;
            claims.retain(|claim| encoding.word(claim.term).is_none_or(|word| word.open));
            while !fixed.is_empty()
                && self
                    .remove_conflict(&mut claims, &fixed, growth.deadline)?
                    .is_some_and(|lits| !lits.is_empty())
            {}
        }
        Ok(demands)
    }

    /// Takes on a term that was found wrong, if it has more to say of it. It must then be among the roots.
    pub fn absorb(&mut self, term: Term, encoding: &Encoding<'_>, hint: Hint<'_>) -> Result<bool, Overflow> {
        self.allowance = FIRST_CHOICES.max(self.integers.leaves.len());
        let leaf = self.integers.leaves.get(&term).filter(|_| encoding.word(term).is_none());
        let (unrefined, chooses) = leaf.map_or((false, false), |leaf| (!leaf.refined, leaf.choice.is_some()));
        let is_missed = !self.reached.contains(&term) && (chooses || is_comparison(self.terms, term));
        Ok(is_missed || (unrefined && self.integers.refine(term, hint)?))
    }

    /// Whether the last check looked at the term.
    pub fn reached(&self, term: Term) -> bool {
        self.reached.contains(&term)
    }

    /// The constraints on which the truth of `roots` rests in this solution.
    fn walk(
        &mut self,
        roots: &[Term],
        encoding: &Encoding<'_>,
        solution: &Assignment,
        hint: Hint<'_>,
        lacking_bits: &mut Vec<Term>,
    ) -> Result<Vec<Claim>, Overflow> {
        let truth = |term| encoding.word(term).map(|word| solution.value(word.bits[0]));
        let mut claims = Vec::new();
        self.reached.clear();
        let mut pending: VecDeque<Term> = roots.iter().copied().collect();
        while let Some(term) = pending.pop_front() {
            if !self.reached.insert(term) {
                continue;
            }
            let is_open = encoding.word(term).map(|word| word.open);
            for (condition, constraints) in
                self.choices(term, is_open == Some(true), hint)?.into_iter().flatten()
            {
                match truth(condition) {
                    None => lacking_bits.push(condition),
                    Some(_) if self.retired.contains(&term) => {}
                    Some(holds) => {
                        let lit = encoding.bits(condition)[0] ^ !holds;
                        claims.push(Claim { term, lit, constraint: constraints[usize::from(holds)] });
                    }
                }
            }
            let is_expanded = is_open == Some(false) && !is_input(self.terms.op(term));
            if is_expanded || self.depends_on_operands(term) {
                pending.extend(self.justification(term, truth));
            }
        }
        self.visits += self.reached.len() as u64;
        Ok(claims)
    }

    /// What the term says as a comparison and as a leaf: a condition, and a constraint for each of its values.
    fn choices(
        &mut self,
        term: Term,
        is_open: bool,
        hint: Hint<'_>,
    ) -> Result<[Option<Choice>; 2], Overflow> {
        let t = self.terms;
        if is_open && is_comparison(t, term) && !self.comparisons.contains_key(&term) {
            self.comparisons.insert(term, self.integers.comparison(term, hint)?);
        }
        let is_exact =
            matches!(t.op(term), Op::Ite | Op::Umin | Op::Umax | Op::Smin | Op::Smax) || t.width(term) == 1;
        if is_exact && self.allowance > 0 && self.integers.leaves.get(&term).is_some_and(|leaf| !leaf.refined)
        {
            self.allowance -= 1;
            self.integers.refine(term, hint)?;
        }
        let as_leaf = self.integers.leaves.get(&term).and_then(|leaf| leaf.choice);
        Ok([self.comparisons.get(&term).map(|&constraints| (term, constraints)), as_leaf])
    }

    /// Whether some constraint ties the term to its operands.
    fn depends_on_operands(&self, term: Term) -> bool {
        let leaf = self.integers.leaves.get(&term);
        self.comparisons.contains_key(&term)
            || leaf.map_or(self.knows(term), |leaf| leaf.refined && self.terms.width(term) > 1)
    }

    /// The operands that account for the term's value.
    fn justification(&self, term: Term, truth: impl Fn(Term) -> Option<bool>) -> Operands {
        let (op, mut operands) = (self.terms.op(term), self.terms.operands(term));
        match op {
            Op::Ite => _ = truth(operands[0]).map(|holds| operands.remove(if holds { 2 } else { 1 })),
            Op::And | Op::Or if self.terms.width(term) == 1 && truth(term) == Some(op == Op::Or) => {
                operands.retain(|&mut operand| truth(operand) == Some(op == Op::Or));
                let reason =
                    operands.iter().find(|reason| self.reached.contains(reason)).or(operands.first());
                return reason.into_iter().copied().collect();
            }
            _ => {}
        }
        operands
    }

    /// Removes claims that contradict each other, given `fixed`, and returns their literals.
    fn remove_conflict(
        &mut self,
        claims: &mut Vec<Claim>,
        fixed: &[Constraint],
        deadline: Deadline<'_>,
    ) -> Result<Option<Vec<Lit>>, Overflow> {
        while !deadline.has_passed() {
            let constraints: Vec<Constraint> =
                claims.iter().map(|claim| claim.constraint).chain(fixed.iter().copied()).collect();
            let (core, proved) = match self.integers.system.check(&constraints)? {
                Feasibility::Feasible => return Ok(None),
                Feasibility::Conflict(core) => (core, true),
                Feasibility::Undecided(core) if core.first().is_some_and(|&first| first < claims.len()) => {
                    (core, false)
                }
                Feasibility::Undecided(_) => return Err(Overflow),
            };
            let count = claims.len();
            let removed = core.range(..count).rev().map(|&position| claims.remove(position));
            if proved {
                return Ok(Some(removed.map(|claim| claim.lit).collect()));
            }
            self.retired.extend(removed.map(|claim| claim.term));
        }
        Ok(None)
    }
}
