//! Laws of arithmetic that relate several products, quotients or conversions in a query.
//!
//! A circuit for `(x / a) / b == x / (a * b)` is out of reach above a dozen bits. With the law as a fact, neither
//! division needs gates. Each law is true in every model, and is stated only where the query has its terms.

use std::collections::BTreeSet;

use refines_term::{Bits, FloatOp, Op, Term, Terms};

use crate::Query;

/// Narrower operations are cheap as circuits.
const NARROWEST: u32 = 9;

/// A query with more products or divisions than this is no single fold.
const MOST_OPERATIONS: usize = 12;

/// The query with the laws about its terms as further facts, if there are any.
pub fn with_identities(t: &Terms, query: &Query) -> Option<Query> {
    let mut terms = t.cone(&query.conjuncts().collect::<Vec<_>>());
    terms.retain(|&term| t.operands(term).first().is_some_and(|&operand| t.width(operand) >= NARROWEST));
    let mut laws = about(t, &terms);
    laws.retain(|&law| law != Term::TRUE);
    let context = [&query.context[..], &laws].concat();
    (!laws.is_empty()).then(|| Query { goals: query.goals.clone(), context, ..*query })
}

/// Conditions about those terms that hold in every model.
pub fn about(t: &Terms, terms: &[Term]) -> Vec<Term> {
    let mut laws: Vec<Term> = terms.iter().filter_map(|&term| converted_operands(t, term)).collect();
    for signed in [false, true] {
        let reading = Reading::of(t, signed, terms);
        if reading.products.len() <= 2 * MOST_OPERATIONS && reading.divisions.len() <= MOST_OPERATIONS {
            for &(x, y) in &reading.products {
                reading.products.iter().for_each(|&other| reading.two_products((x, y), other, &mut laws));
            }
            reading.divisions.iter().for_each(|&(x, d)| reading.division(x, d, &mut laws));
        }
    }
    laws
}

/// A sum or product of converted integers is the conversion of theirs, if neither is rounded and that does not wrap.
fn converted_operands(t: &Terms, term: Term) -> Option<Term> {
    let Op::Float(op @ (FloatOp::Add | FloatOp::Mul), format) = t.op(term) else { return None };
    let (&[a, b], conversion) = (&t.operands(term)[..], t.op(t.operands(term)[0])) else { return None };
    let Op::Float(from @ FloatOp::FromInt { signed }, _) = conversion else { return None };
    let (x, y) = (t.operands(a)[0], *t.operands(b).first().filter(|_| t.op(b) == conversion)?);
    if t.width(x) != t.width(y) {
        return None;
    }
    let (reading, bits) = (Reading::of(t, signed, &[]), format.precision() + u32::from(signed));
    let is_exact = |n| match (t.width(n) <= bits, signed) {
        (true, _) => Term::TRUE,
        (false, true) => t.eq(t.sext(t.trunc(n, bits), t.width(n)), n),
        (false, false) => t.eq(t.zext(t.trunc(n, bits), t.width(n)), n),
    };
    let (result, is_right) = if op == FloatOp::Add {
        (t.add(x, y), t.not(reading.sum_wraps(x, y)))
    } else {
        // Zero times a negative number is the negative zero.
        let has_negative = t.and(t.bool(signed), t.or(t.is_negative(x), t.is_negative(y)));
        (t.mul(x, y), t.and(reading.fits(x, y), t.not(t.and(has_negative, t.is_zero(t.mul(x, y))))))
    };
    Some(t.implies(t.all([is_exact(x), is_exact(y), is_right]), t.eq(term, t.float(from, format, &[result]))))
}

/// The products and divisions of a query, as signed or as unsigned numbers.
struct Reading<'t> {
    t: &'t Terms,
    signed: bool,
    /// Factors, in both orders. A test for overflow keeps them as they were written, which a product does not.
    products: BTreeSet<(Term, Term)>,
    /// Dividends and divisors, of quotients and of remainders.
    divisions: BTreeSet<(Term, Term)>,
}

impl<'t> Reading<'t> {
    fn of(t: &'t Terms, signed: bool, terms: &[Term]) -> Self {
        let (mut products, mut divisions) = (BTreeSet::new(), BTreeSet::new());
        for &term in terms {
            match (t.op(term), signed, &t.operands(term)[..]) {
                (_, _, &[_, b]) if t.as_const(b).is_some() => {}
                (Op::UmulOverflows, false, &[a, b]) | (Op::SmulOverflows, true, &[a, b]) => {
                    products.extend([(a, b), (b, a)]);
                }
                (Op::Udiv | Op::Urem, false, &[a, b]) | (Op::Sdiv | Op::Srem, true, &[a, b]) => {
                    divisions.insert((a, b));
                }
                _ => {}
            }
        }
        // A divisor may be a product whose overflow is ruled out in some other way.
        for &(_, divisor) in &divisions {
            if let (Op::Mul, &[a, b]) = (t.op(divisor), &t.operands(divisor)[..]) {
                products.extend([(a, b), (b, a)]);
            }
        }
        Self { t, signed, products, divisions }
    }

    fn fits(&self, a: Term, b: Term) -> Term {
        self.t.not(if self.signed { self.t.smul_overflows(a, b) } else { self.t.umul_overflows(a, b) })
    }

    fn sum_wraps(&self, a: Term, b: Term) -> Term {
        if self.signed { self.t.sadd_overflows(a, b) } else { self.t.uadd_overflows(a, b) }
    }

    fn difference_wraps(&self, a: Term, b: Term) -> Term {
        if self.signed { self.t.ssub_overflows(a, b) } else { self.t.usub_overflows(a, b) }
    }

    fn quotient(&self, a: Term, b: Term) -> Term {
        if self.signed { self.t.sdiv(a, b) } else { self.t.udiv(a, b) }
    }

    fn remainder(&self, a: Term, b: Term) -> Term {
        if self.signed { self.t.srem(a, b) } else { self.t.urem(a, b) }
    }

    fn is_minus_one(&self, a: Term) -> Term {
        self.t.and(self.t.bool(self.signed), self.t.eq(a, self.t.ones(self.t.width(a))))
    }

    /// Whether the quotient is that of the numbers.
    fn divides(&self, a: Term, b: Term) -> Term {
        let t = self.t;
        let is_least = t.eq(a, t.constant(Bits::signed_min(t.width(a))));
        t.and(t.is_nonzero(b), t.not(t.and(is_least, self.is_minus_one(b))))
    }

    /// The ways in which a term is a product.
    fn factors(&self, term: Term) -> impl Iterator<Item = (Term, Term)> {
        self.products.iter().copied().filter(move |&(a, b)| self.t.mul(a, b) == term)
    }

    /// Cancellation, distribution and association.
    fn two_products(&self, (x, y): (Term, Term), (w, z): (Term, Term), laws: &mut Vec<Term>) {
        let t = self.t;
        if t.width(x) != t.width(w) {
            return;
        }
        let (xy, both_fit) = (t.mul(x, y), t.and(self.fits(x, y), self.fits(w, z)));
        if w == xy && self.products.contains(&(x, t.mul(y, z))) {
            let regrouped = t.eq(self.fits(xy, z), self.fits(x, t.mul(y, z)));
            laws.push(t.implies(t.and(self.fits(x, y), self.fits(y, z)), regrouped));
            laws.push(t.implies(both_fit, t.any([t.is_zero(x), self.is_minus_one(x), self.fits(y, z)])));
        }
        if w != x || y == z {
            return;
        }
        let xz = t.mul(x, z);
        let keeps_order = match self.signed {
            true => t.eq(t.slt(xy, xz), t.ite(t.is_negative(x), t.slt(z, y), t.slt(y, z))),
            false => t.eq(t.ult(xy, xz), t.ult(y, z)),
        };
        laws.push(
            t.implies(t.and(both_fit, t.is_nonzero(x)), t.and(keeps_order, t.eq(t.eq(xy, xz), t.eq(y, z)))),
        );
        let sum = (t.add(y, z), self.sum_wraps(y, z), self.sum_wraps(xy, xz));
        let difference = (t.sub(y, z), self.difference_wraps(y, z), self.difference_wraps(xy, xz));
        for (joined, wraps, whole_wraps) in
            [sum, difference].into_iter().filter(|it| self.products.contains(&(x, it.0)))
        {
            let if_wraps = t.any([whole_wraps, t.is_zero(x), self.is_minus_one(x)]);
            laws.push(t.implies(both_fit, t.ite(wraps, if_wraps, t.xor(whole_wraps, self.fits(x, joined)))));
        }
        if !self.signed {
            laws.push(t.implies(t.and(t.ule(y, z), self.fits(x, z)), self.fits(x, y)));
        }
    }

    /// What a quotient, a remainder or a product gives when it is divided by `d`.
    fn division(&self, x: Term, d: Term, laws: &mut Vec<Term>) {
        let t = self.t;
        let (quotient, remainder, is_defined) =
            (self.quotient(x, d), self.remainder(x, d), self.divides(x, d));
        let mut law = |premises: &[Term], conclusion| {
            laws.push(t.implies(t.and(is_defined, t.all(premises.iter().copied())), conclusion));
        };
        for &(first, a) in self.divisions.iter().filter(|&&(first, _)| t.width(first) == t.width(x)) {
            if self.quotient(first, a) == x {
                let (inner, both, other) = (self.divides(first, a), t.mul(a, d), self.quotient(first, d));
                law(
                    &[inner, self.fits(a, d), self.divides(first, both)],
                    t.eq(quotient, self.quotient(first, both)),
                );
                law(&[inner, t.not(self.fits(a, d)), t.bool(!self.signed)], t.is_zero(quotient));
                law(&[inner, self.fits(a, d)], self.divides(first, both));
                if self.divisions.contains(&(other, a)) {
                    law(
                        &[inner, self.divides(first, d), self.divides(other, a)],
                        t.eq(quotient, self.quotient(other, a)),
                    );
                }
            }
            if self.remainder(first, a) == x {
                let by_factor =
                    self.factors(a).filter(|&(factor, _)| factor == d).map(|(_, rest)| self.fits(d, rest));
                let by_remainder = self.divisions.contains(&(a, d)).then(|| t.is_zero(self.remainder(a, d)));
                law(&[t.any(by_factor.chain(by_remainder))], t.eq(remainder, self.remainder(first, d)));
            }
        }
        for &(_, bound) in self.products.iter().filter(|&&(factor, _)| factor == d && !self.signed) {
            let is_below = t.or(t.not(self.fits(d, bound)), t.ult(x, t.mul(d, bound)));
            law(&[], t.eq(t.ult(quotient, bound), is_below));
        }
        if let (Op::Shl, false, &[a, count]) = (t.op(d), self.signed, &t.operands(d)[..]) {
            law(&[t.eq(t.lshr(d, count), a)], t.eq(quotient, t.udiv(t.lshr(x, count), a)));
        }
        for (a, b) in self.factors(x) {
            if a == d {
                law(&[self.fits(a, b)], t.and(t.eq(quotient, b), t.is_zero(remainder)));
            }
            for (_, c) in self.factors(d).filter(|&(common, _)| common == a) {
                let cancelled = t.eq(quotient, self.quotient(b, c));
                let scaled = t.eq(remainder, t.mul(a, self.remainder(b, c)));
                law(&[self.fits(a, b), self.fits(a, c)], t.and(cancelled, scaled));
            }
            if self.divisions.contains(&(b, d)) {
                let part = self.quotient(b, d);
                let premises = [self.fits(a, b), self.divides(b, d), t.is_zero(self.remainder(b, d))];
                law(
                    &premises,
                    t.all([t.eq(quotient, t.mul(a, part)), t.is_zero(remainder), self.fits(a, part)]),
                );
            }
            if self.divisions.contains(&(d, b)) {
                let premises = [self.fits(a, b), self.divides(d, b), t.is_zero(self.remainder(d, b))];
                law(&premises, t.eq(quotient, self.quotient(a, self.quotient(d, b))));
            }
        }
    }
}
