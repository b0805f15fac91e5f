//! Comparisons as sets: of the values that a term may have, or of the orders that two may be in.
//!
//! Each set has one canonical term, and a conjunction intersects the sets.

use smallvec::SmallVec;

use super::conjunction::{Literal, Literals};
use crate::{Bits, Op, Term, Terms};

/// The values from `start` up to but not including `end`, wrapping. Never empty and never all.
#[derive(Clone, PartialEq)]
pub(super) struct Range {
    pub start: Bits,
    pub end: Bits,
}

impl Range {
    /// The values that pass a comparison with a constant, if some do and some do not.
    fn passing(op: Op, constant: Bits, constant_is_first: bool) -> Option<Self> {
        let width = constant.width();
        let next = constant.add(&Bits::one(width));
        let least = if op == Op::Slt { Bits::signed_min(width) } else { Bits::zero(width) };
        let (start, end) = match op {
            Op::Eq => (constant, next),
            _ if constant_is_first => (next, least),
            _ => (least, constant),
        };
        (start != end).then_some(Self { start, end })
    }

    pub fn complement(&self) -> Self {
        Self { start: self.end.clone(), end: self.start.clone() }
    }

    pub fn moved(&self, by: &Bits) -> Self {
        Self { start: self.start.add(by), end: self.end.add(by) }
    }

    fn size(&self) -> Bits {
        self.end.sub(&self.start)
    }

    fn contains(&self, value: &Bits) -> bool {
        value.sub(&self.start).ult(&self.size())
    }

    /// The part of this range from its start up to the nearer of the two ends.
    fn cut_by(&self, other: &Self) -> Self {
        let end = if other.end.sub(&self.start).ult(&self.size()) { &other.end } else { &self.end };
        Self { start: self.start.clone(), end: end.clone() }
    }
}

/// The orders of two terms that a comparison allows.
#[derive(Clone, Copy)]
struct Orders {
    /// `Eq` if the signedness does not matter.
    op: Op,
    less: bool,
    equal: bool,
    greater: bool,
}

impl Terms {
    /// The canonical form of a comparison with a constant, or `None` if it is in that form.
    pub(super) fn respell(&self, op: Op, a: Term, b: Term) -> Option<Term> {
        let (base, range) = self.comparison_as_range(op, a, b)?;
        let (spelling, negated) = self.spelling(base, &range);
        if spelling == (op, a, b) {
            return None;
        }
        let term = self.descend(|| Some(self.predicate(spelling.0, spelling.1, spelling.2)))?;
        Some(self.hit("range-spelling", self.literal_term(Literal { term, negated })))
    }

    /// A comparison of a term with a constant that says the term is in the range, and whether to negate it.
    fn spelling(&self, base: Term, range: &Range) -> ((Op, Term, Term), bool) {
        let least = Bits::signed_min(range.start.width());
        let sides = [(range.clone(), false), (range.complement(), true)];
        let find = |test: &dyn Fn(&Range) -> bool| sides.iter().find(|(range, _)| test(range));
        let (op, term, bound, negated) = if let Some((range, negated)) = find(&|range| range.size().is_one())
        {
            (Op::Eq, base, range.start.clone(), negated)
        } else if let Some((range, negated)) = find(&|range| range.start == least) {
            (Op::Slt, base, range.end.clone(), negated)
        } else if let Some((range, negated)) = find(&|range| range.start.is_zero()) {
            (Op::Ult, base, range.end.clone(), negated)
        } else {
            let (range, negated) = sides
                .iter()
                .min_by_key(|(range, _)| (range.size(), range.start.clone()))
                .expect("there are two sides");
            (Op::Ult, self.add(base, self.constant(range.start.neg())), range.size(), negated)
        };
        ((op, term, self.constant(bound)), *negated)
    }

    fn in_range(&self, base: Term, range: &Range) -> Literal {
        let ((op, a, b), negated) = self.spelling(base, range);
        self.literal(self.predicate(op, a, b)).negated_if(negated)
    }

    /// Reads a condition as a term being in a range.
    pub(super) fn as_range(&self, condition: Term) -> Option<(Term, Range)> {
        match self.op(condition) {
            op @ (Op::Eq | Op::Ult | Op::Slt) => {
                let [a, b] = self.matching(op, condition)?;
                self.comparison_as_range(op, a, b)
            }
            _ => {
                let (source, _) = self.as_top_bits(condition)?;
                let (base, offset) = self.without_constant(source);
                Some((base, Range::passing(Op::Slt, Bits::zero(offset.width()), false)?.moved(&offset.neg())))
            }
        }
    }

    fn comparison_as_range(&self, op: Op, a: Term, b: Term) -> Option<(Term, Range)> {
        let (term, constant) = self.as_const(b).map(|b| (a, b)).or_else(|| Some((b, self.as_const(a)?)))?;
        let (base, offset) = self.without_constant(term);
        Some((base, Range::passing(op, constant, term != a)?.moved(&offset.neg())))
    }

    /// Takes the constant out of an explicit sum.
    pub(super) fn without_constant(&self, term: Term) -> (Term, Bits) {
        if let [rest @ .., last] = &self.members(Op::Add, term)[..]
            && !rest.is_empty()
            && let Some(offset) = self.as_const(*last)
        {
            return (self.intern_all(Op::Add, rest), offset);
        }
        (term, Bits::zero(self.width(term)))
    }

    /// Replaces two comparisons of the same terms in a conjunction by one.
    pub(super) fn merge_comparisons(&self, literals: &[Literal]) -> Option<Literals> {
        if self.width(literals[0].term) > 1 {
            return None;
        }
        let mut subjects: SmallVec<[_; 8]> =
            literals.iter().filter_map(|&literal| Some((self.subject(literal.term)?, literal))).collect();
        subjects.sort_unstable();
        // Comparing only near neighbours keeps the many tests of one switch linear.
        let mut pairs = (1..=8).flat_map(|distance| subjects.iter().zip(subjects.iter().skip(distance)));
        let (first, second, merged) = pairs.find_map(|(&(subject, first), &(other_subject, second))| {
            let merged = match subject {
                _ if subject != other_subject => None,
                (_, None) => self.intersect_ranges(first, second),
                (a, Some(b)) => self.intersect_orders(a, b, first, second),
            };
            Some((first, second, merged?))
        })?;
        let others = literals.iter().copied().filter(|&literal| literal != first && literal != second);
        Some(others.chain([merged]).collect())
    }

    /// The term that a condition compares with a constant, or the two terms that it compares.
    fn subject(&self, condition: Term) -> Option<(Term, Option<Term>)> {
        let op = self.op(condition);
        if !matches!(op, Op::Eq | Op::Ult | Op::Slt) {
            return Some((self.without_constant(self.as_top_bits(condition)?.0).0, None));
        }
        let [a, b] = self.matching(op, condition)?;
        Some(if self.is_const(b) { (self.without_constant(a).0, None) } else { (a.min(b), Some(a.max(b))) })
    }

    fn intersect_ranges(&self, first: Literal, second: Literal) -> Option<Literal> {
        let range = |literal: Literal| {
            let (base, range) = self.as_range(literal.term)?;
            Some((base, if literal.negated { range.complement() } else { range }))
        };
        let ((base, a), (_, b)) = (range(first)?, range(second)?);
        let both = match (b.contains(&a.start), a.contains(&b.start)) {
            (false, false) => self.literal(Term::FALSE),
            (true, true) if a.start != b.start => return None,
            (true, _) => self.in_range(base, &a.cut_by(&b)),
            (false, true) => self.in_range(base, &b.cut_by(&a)),
        };
        Some(self.hit("range-intersection", both))
    }

    fn intersect_orders(&self, a: Term, b: Term, first: Literal, second: Literal) -> Option<Literal> {
        let (first, second) = (self.orders(a, first), self.orders(a, second));
        let op = if first.op == Op::Eq { second.op } else { first.op };
        if second.op != Op::Eq && second.op != op {
            return None;
        }
        let both =
            match (first.less && second.less, first.equal && second.equal, first.greater && second.greater) {
                (false, false, false) => Term::FALSE,
                (false, true, false) => self.eq(a, b),
                (true, false, false) => self.predicate(op, a, b),
                (false, false, true) => self.predicate(op, b, a),
                _ => return None,
            };
        Some(self.hit("order-intersection", self.literal(both)))
    }

    /// How a comparison lets its operand `a` stand to the other.
    fn orders(&self, a: Term, Literal { term, negated }: Literal) -> Orders {
        let (op, a_is_first) = (self.op(term), self.operands(term)[0] == a);
        let strict = op != Op::Eq;
        Orders {
            op,
            less: (strict && a_is_first) != negated,
            equal: strict == negated,
            greater: (strict && !a_is_first) != negated,
        }
    }
}
