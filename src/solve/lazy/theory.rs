//! Checks the comparisons in a solution of the circuit by integer arithmetic, which settles in a few
//! steps what takes a SAT solver thousands: that `i < n` implies `i + 1 <= n`, say.
//!
//! A contradiction becomes a clause. Otherwise the integers give values to terms that have no bits.

use refines_term::{Bits, Op, Term, Terms};
use rustc_hash::{FxHashMap, FxHashSet};

use super::encoding::Encoding;
use super::integers::{Hint, Integers, is_comparison};
use crate::solve::linear::{Constraint, Finding, Overflow};
use crate::solve::sat::{Assignment, Lit};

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
        hint: Hint<'_>,
    ) -> Result<Demands, Overflow> {
        let mut demands = Demands::default();
        let mut claims = self.walk(roots, encoding, solution, hint, &mut demands.conditions)?;
        while demands.conflicts.len() < CLAUSES_PER_CHECK
            && let Some(conflict) = self.remove_conflict(&mut claims, &[])?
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
                && self.remove_conflict(&mut claims, &fixed)?.is_some_and(|lits| !lits.is_empty())
            {
            }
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
        let t = self.terms;
        let mut claims = Vec::new();
        let mut claim = |term, condition, constraints: [Constraint; 2]| {
            let lit = encoding.bits(condition)[0];
            let holds = solution.value(lit);
            claims.push(Claim { term, lit: lit ^ !holds, constraint: constraints[usize::from(holds)] });
        };
        let truth = |term| encoding.word(term).map(|word| solution.value(word.bits[0]));
        self.reached.clear();
        let mut pending: std::collections::VecDeque<Term> = roots.iter().copied().collect();
        while let Some(term) = pending.pop_front() {
            if !self.reached.insert(term) {
                continue;
            }
            let (op, operands, word) = (t.op(term), t.operands(term), encoding.word(term));
            let mut descend =
                word.is_some_and(|word| !word.open) && !matches!(op, Op::Apply(_) | Op::Read { .. });
            if word.is_some() && is_comparison(t, term) {
                if !descend && !self.comparisons.contains_key(&term) {
                    self.comparisons.insert(term, self.integers.comparison(term, hint)?);
                }
                self.comparisons.get(&term).inspect(|&&constraints| claim(term, term, constraints));
                descend = true;
            }
            if let Some(leaf) = self.integers.leaves.get(&term) {
                let is_exact =
                    matches!(op, Op::Ite | Op::Umin | Op::Umax | Op::Smin | Op::Smax) || t.width(term) == 1;
                if is_exact && !leaf.refined && self.allowance > 0 {
                    self.allowance -= 1;
                    self.integers.refine(term, hint)?;
                }
                let leaf = &self.integers.leaves[&term];
                match leaf.choice {
                    Some((condition, _)) if truth(condition).is_none() => lacking_bits.push(condition),
                    Some((condition, constraints)) => claim(term, condition, constraints),
                    None => {}
                }
                descend |= leaf.refined && t.width(term) > 1;
            } else {
                descend |= self.integers.knows(term);
            }
            match op {
                _ if !descend => {}
                Op::Ite => {
                    let skipped = truth(operands[0]).map(|holds| if holds { 2 } else { 1 });
                    pending
                        .extend((0..3).filter(|&index| Some(index) != skipped).map(|index| operands[index]));
                }
                Op::And | Op::Or if t.width(term) == 1 && truth(term) == Some(op == Op::Or) => {
                    let mut reasons =
                        operands.iter().filter(|&&operand| truth(operand) == Some(op == Op::Or));
                    pending.extend(
                        reasons.clone().find(|reason| self.reached.contains(reason)).or(reasons.next()),
                    );
                }
                _ => pending.extend(operands),
            }
        }
        self.visits += self.reached.len() as u64;
        claims.retain(|claim| !self.retired.contains(&claim.term));
        Ok(claims)
    }

    /// Removes claims that contradict each other, given `fixed`, and returns their literals.
    fn remove_conflict(
        &mut self,
        claims: &mut Vec<Claim>,
        fixed: &[Constraint],
    ) -> Result<Option<Vec<Lit>>, Overflow> {
        loop {
            let constraints: Vec<Constraint> =
                claims.iter().map(|claim| claim.constraint).chain(fixed.iter().copied()).collect();
            let (core, proved) = match self.integers.system.check(&constraints)? {
                Finding::Feasible => return Ok(None),
                Finding::Conflict(core) => (core, true),
                Finding::Undecided(core) if core.first().is_some_and(|&first| first < claims.len()) => {
                    (core, false)
                }
                Finding::Undecided(_) => return Err(Overflow),
            };
            let count = claims.len();
            let removed = core.range(..count).rev().map(|&position| claims.remove(position));
            if proved {
                return Ok(Some(removed.map(|claim| claim.lit).collect()));
            }
            self.retired.extend(removed.map(|claim| claim.term));
        }
    }
}
