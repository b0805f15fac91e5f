//! Splits a small query into cases that rewriting can make much simpler: one for each value of a
//! shift amount, of the condition of an if-then-else, or of a word's lowest set bit.

use std::cmp::Reverse;

use refines_term::{Op, Substitution, Term, Terms};
use rustc_hash::FxHashMap;

use super::{Decision, Query, Stop};

const DEEPEST: u32 = 5;
/// A product that becomes a constant is worth more than any number of choices.
const LOWEST_BIT_VOTES: u32 = 1000;
/// A shift of a wider word has too many amounts to try.
const WIDEST_SHIFT: u32 = 128;

/// Decides `query` by splitting it until `attempt` decides each case, of which it tries at most `allowance`.
pub(super) fn decide(
    terms: &Terms,
    query: &Query,
    allowance: usize,
    attempt: &mut dyn FnMut(&Query) -> Decision,
) -> Decision {
    let mut splitter = Splitter { terms, allowance, attempt };
    // The lanes of a vector have subjects of their own, whose cases must add up and not multiply.
    let Some((goal, alternatives)) =
        query.widest_disjunction(terms).filter(|_| subjects(terms, query).len() > 2)
    else {
        return splitter.split(query, 0);
    };
    for alternative in alternatives {
        let conjuncts: Vec<Term> =
            query.conjuncts().filter(|&other| other != goal).chain([alternative]).collect();
        if let Some(model) = splitter.decide(&conjuncts, 0)? {
            return Ok(Some(model));
        }
    }
    Ok(None)
}

struct Splitter<'a> {
    terms: &'a Terms,
    allowance: usize,
    attempt: &'a mut dyn FnMut(&Query) -> Decision,
}

impl Splitter<'_> {
    fn split(&mut self, query: &Query, depth: u32) -> Decision {
        let t = self.terms;
        let best =
            subjects(t, query).into_iter().max_by_key(|&(subject, (votes, _))| (votes, Reverse(subject)));
        let (subject, (_, last)) = best.filter(|_| depth < DEEPEST).ok_or(Stop::Effort)?;
        let number = |value| t.int(t.width(subject), value);
        let (values, beyond) = if is_lowest_set_bit(t, subject) {
            (Vec::from_iter((0..t.width(subject)).map(|bit| 1 << bit).chain([0])), Term::FALSE)
        } else {
            (Vec::from_iter(0..=last), t.ugt(subject, number(last)))
        };
        for value in values.into_iter().map(|value| Some(number(value))).chain([None]) {
            let mut substitution = Substitution::anywhere();
            let mut conjuncts: Vec<Term> = query.conjuncts().collect();
            if let Some(value) = value {
                substitution.insert(subject, value);
                conjuncts.iter_mut().for_each(|conjunct| *conjunct = substitution.apply(t, *conjunct));
            }
            conjuncts.push(value.map_or(beyond, |value| t.eq(subject, value)));
            if let Some(model) = self.decide(&conjuncts, if value.is_some() { depth + 1 } else { DEEPEST })? {
                return Ok(Some(model));
            }
        }
        Ok(None)
    }

    fn decide(&mut self, conjuncts: &[Term], depth: u32) -> Decision {
        let Some(case) = Query::new(self.terms, conjuncts, &[]) else { return Ok(None) };
        self.allowance = self.allowance.checked_sub(1).ok_or(Stop::Effort)?;
        match (self.attempt)(&case) {
            Err(Stop::Effort) => self.split(&case, depth),
            decision => decision,
        }
    }
}

/// The terms that steer operations: how much each does, and the largest of its values that gets a case.
fn subjects(t: &Terms, query: &Query) -> FxHashMap<Term, (u32, u64)> {
    let mut votes: FxHashMap<Term, (u32, u64)> = FxHashMap::default();
    for term in t.cone(&query.conjuncts().collect::<Vec<_>>()) {
        let (operands, width) = (t.operands(term), t.width(term));
        let (subject, weight, last) = match t.op(term) {
            Op::Ite if width > 1 => (operands[0], 2, 1),
            Op::Shl | Op::Lshr | Op::Ashr if width <= WIDEST_SHIFT => {
                (origin(t, operands[1]), 3, width.into())
            }
            Op::Mul => match operands.iter().find(|&&it| is_lowest_set_bit(t, it)) {
                Some(&factor) => (factor, LOWEST_BIT_VOTES, 0),
                None => continue,
            },
            _ => continue,
        };
        let (total, largest) = votes.entry(subject).or_default();
        (*total, *largest) = (*total + weight, last.max(*largest).min((1 << t.width(subject).min(16)) - 1));
    }
    votes
}

/// Whether a term is `x & -x`, which is zero or a power of two.
fn is_lowest_set_bit(t: &Terms, term: Term) -> bool {
    t.op(term) == Op::And
        && t.width(term) <= u64::BITS
        && matches!(t.operands(term)[..], [a, b] if t.neg(a) == b || t.neg(b) == a)
}

/// Whether a query multiplies by a lowest set bit, as a lookup in a de Bruijn sequence does.
pub(super) fn has_few_products(t: &Terms, query: &Query) -> bool {
    subjects(t, query).keys().any(|&it| t.width(it) > 1 && is_lowest_set_bit(t, it))
}

/// What a shift amount is computed from, if that is one term of the same small range.
fn origin(t: &Terms, amount: Term) -> Term {
    let mut unknown = t.operands(amount).into_iter().filter(|&operand| t.op(operand) != Op::Const);
    match (t.op(amount), unknown.next(), unknown.next()) {
        (Op::Add | Op::Neg | Op::Not | Op::Concat | Op::SignExtend, Some(only), None) => origin(t, only),
        _ => amount,
    }
}
