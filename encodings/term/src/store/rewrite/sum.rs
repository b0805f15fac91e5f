//! The normal form of sums and products: terms are read as polynomials and written back.
//!
//! A sum is an `Add` of monomials and a constant. A monomial is a `Mul` of factors and a positive
//! coefficient, perhaps under a `Neg`. A power of two times rearranged bits is a `Concat`.

use smallvec::smallvec;

use super::polynomial::{Monomial, Polynomial};
use crate::{Bits, Op, Operands, Term, Terms};

/// A longer sum keeps its operands whole, so that a chain of additions takes linear time.
const MAX_MONOMIALS: usize = 24;
/// A product is multiplied out only up to this many summands.
const MAX_EXPANSION: usize = 9;
const MAX_DEGREE: usize = 16;

impl Terms {
    /// Writes a term as `base + constant`, with the same base whatever constant is added to it.
    /// A constant has no base.
    pub fn split_offset(&self, term: Term) -> (Option<Term>, Bits) {
        if let Some(value) = self.as_const(term) {
            return (None, value);
        }
        if !matches!(self.op(term), Op::Add | Op::Not | Op::Concat | Op::Ite) {
            return (Some(term), Bits::zero(self.width(term)));
        }
        let offset = self.polynomial(term).constant;
        let base = if offset.is_zero() { term } else { self.add(term, self.constant(offset.neg())) };
        (Some(base), offset)
    }

    pub(super) fn rewrite_neg(&self, a: Term) -> Term {
        self.hit("negation", self.write(&self.polynomial(a).map(Bits::neg)))
    }

    pub(super) fn rewrite_add(&self, operands: &[Term]) -> Term {
        let width = self.width(operands[0]);
        let mut sum = Polynomial::constant(Bits::zero(width));
        for &operand in operands {
            self.accumulate(&mut sum, operand);
        }
        if sum.monomials.len() <= MAX_MONOMIALS {
            return self.hit("sum", self.write(&sum));
        }
        let mut sum = Polynomial::constant(Bits::zero(width));
        for &operand in operands {
            let (base, offset) = self.split_offset(operand);
            sum.add_constant(&offset);
            if let Some(base) = base {
                sum.add_monomial(smallvec![base], Bits::one(width));
            }
        }
        self.hit("long-sum", self.write(&sum))
    }

    pub(super) fn rewrite_mul(&self, operands: &[Term]) -> Term {
        if let &[a, b] = operands
            && let Some(term) = self.multiply_special(a, b).or_else(|| self.multiply_special(b, a))
        {
            return term;
        }
        let width = self.width(operands[0]);
        let expanded =
            operands.iter().try_fold(Polynomial::constant(Bits::one(width)), |product, &operand| {
                let factor = self.polynomial(operand);
                let scaling = product.monomials.is_empty() || factor.monomials.is_empty();
                let small = product.size() * factor.size() <= MAX_EXPANSION
                    && product.degree() + factor.degree() <= MAX_DEGREE;
                (scaling || small).then(|| product.times(&factor))
            });
        match expanded {
            Some(product) => self.hit("product", self.write(&product)),
            None => self.hit("long-product", self.intern(Op::Mul, width, operands)),
        }
    }

    /// A factor that chooses between zero and a constant, or is shifted, moves outward. A shift
    /// of a bulky sum stays outside it.
    fn multiply_special(&self, special: Term, other: Term) -> Option<Term> {
        if let Some((condition, a, b)) = self.as_two_valued(special) {
            let chosen =
                self.descend(|| Some(self.ite(condition, self.mul(other, a), self.mul(other, b))))?;
            return Some(self.hit("mul-by-choice", chosen));
        }
        if self.op(other) == Op::Add
            && self.is_bulky(other)
            && self.const_is(special, |factor| factor.exact_log2() > Some(0))
        {
            return Some(self.hit("long-shift", self.intern(Op::Mul, self.width(other), &[other, special])));
        }
        let [value, amount] = self.matching(Op::Shl, special)?;
        if self.is_const(other) && !self.is_const(value) {
            return None;
        }
        Some(self.hit("mul-by-shift", self.descend(|| Some(self.shl(self.mul(value, other), amount)))?))
    }

    /// Reads a term as a polynomial, looking a bounded distance into it.
    pub(super) fn polynomial(&self, term: Term) -> Polynomial {
        let mut sum = Polynomial::constant(Bits::zero(self.width(term)));
        self.accumulate(&mut sum, term);
        sum
    }

    fn accumulate(&self, sum: &mut Polynomial, term: Term) {
        let complement = self.matching(Op::Not, term);
        if complement.is_some() {
            sum.add_constant(&Bits::ones(sum.width()));
        }
        for summand in self.members(Op::Add, complement.map_or(term, |[inner]| inner)) {
            let negation = self.matching(Op::Neg, summand);
            let sign = Bits::one(sum.width()).negated_if(complement.is_some() != negation.is_some());
            self.accumulate_monomial(sum, negation.map_or(summand, |[inner]| inner), sign);
        }
    }

    fn accumulate_monomial(&self, sum: &mut Polynomial, term: Term, mut scale: Bits) {
        if let Some(value) = self.as_const(term) {
            return sum.add_constant(&value.mul(&scale));
        }
        let mut factors = self.members(Op::Mul, term);
        if let Some(coefficient) = self.as_const(factors[factors.len() - 1]) {
            scale = scale.mul(&coefficient);
            factors.pop();
        } else if let Some((atom, slope, constant)) = self.as_affine(term) {
            sum.add_constant(&constant.mul(&scale));
            scale = scale.mul(&slope);
            factors = smallvec![atom];
        }
        sum.add_monomial(factors, scale);
    }

    /// Reads a choice of constants, or bits between constants, as `atom * slope + constant`.
    fn as_affine(&self, term: Term) -> Option<(Term, Bits, Bits)> {
        let width = self.width(term);
        if let Some((condition, a, b)) = self.as_ite(term) {
            let (a, b) = (self.as_const(a)?, self.as_const(b)?);
            return Some((self.ite(condition, self.int(width, 1), self.zero(width)), a.sub(&b), b));
        }
        let pieces = self.members(Op::Concat, term);
        let (low, high) = (self.as_const(pieces[0]), self.as_const(pieces[pieces.len() - 1]));
        if low.is_none() && high.as_ref().is_none_or(Bits::is_zero) {
            return None;
        }
        let mut middle = Operands::from_slice(
            &pieces[usize::from(low.is_some())..pieces.len() - usize::from(high.is_some())],
        );
        let shift = low.as_ref().map_or(0, Bits::width);
        let mut constant = low.map_or(Bits::zero(width), |low| low.zext(width));
        let top = middle.last_mut()?;
        match high {
            Some(high) => constant = constant.or(&high.zext(width).shl_by(width - high.width())),
            None => *top = self.restore_top(*top, shift),
        }
        Some((self.zext(self.concat_all(&middle), width), Bits::one(width).shl_by(shift), constant))
    }

    /// Guesses the `count` bits that a left shift dropped above a piece. Any guess is correct.
    fn restore_top(&self, piece: Term, count: u32) -> Term {
        let width = self.width(piece) + count;
        match self.as_extract(piece) {
            Some((source, low)) => self.extract(source, low, width.min(self.width(source) - low)),
            None if self.op(piece) == Op::SignExtend => self.sext(piece, width),
            None => piece,
        }
    }

    /// The term for a polynomial.
    pub(super) fn write(&self, sum: &Polynomial) -> Term {
        if let Some(term) = self.with_remainder(sum) {
            return term;
        }
        if sum.constant.is_ones() && sum.monomials.iter().any(Monomial::is_subtracted) {
            let complement = self.write(&sum.select(|_| true).map(Bits::neg));
            return self.hit(
                "sum-as-not",
                self.complement(complement)
                    .unwrap_or_else(|| self.intern(Op::Not, sum.width(), &[complement])),
            );
        }
        let mut summands: Operands =
            sum.monomials.iter().map(|monomial| self.write_monomial(monomial)).collect();
        if summands.len() == 2
            && self.are_disjoint(&summands)
            && let Some(joined) = self.slice(Op::Or, &summands)
        {
            summands = smallvec![self.hit("disjoint-sum", joined)];
        }
        if summands.is_empty() || !sum.constant.is_zero() {
            summands.push(self.constant(sum.constant.clone()));
        }
        self.place_constant(&summands).unwrap_or_else(|| self.intern_all(Op::Add, &summands))
    }

    /// Adds a constant to one summand without an adder, where `as_affine` can take it out again.
    fn place_constant(&self, summands: &[Term]) -> Option<Term> {
        let &[term, constant] = summands else { return None };
        let (width, value) = (self.width(term), self.as_const(constant)?);
        if let Some(choice) = self.split_on_condition(Op::Add, width, summands) {
            return Some(choice);
        }
        let mut pieces = self.members(Op::Concat, term);
        let (mut left, top) = (value.clone(), pieces.len() - 1);
        for index in [0, top] {
            let size = self.width(pieces[index]);
            let low = if index == 0 { 0 } else { width - size };
            if self.const_is(pieces[index], Bits::is_zero) {
                let part = value.extract(low, size);
                left = left.sub(&part.zext(width).shl_by(low));
                pieces[index] = self.constant(part);
            }
        }
        left.is_zero().then(|| self.hit("constant-in-gap", self.concat_all(&pieces)))
    }

    fn write_monomial(&self, monomial: &Monomial) -> Term {
        let Monomial { factors, coefficient } = monomial;
        let width = coefficient.width();
        if let &[atom] = &factors[..]
            && let Some(choice) = self.as_two_valued(atom).and_then(|_| {
                self.split_on_condition(Op::Mul, width, &[atom, self.constant(coefficient.clone())])
            })
        {
            return choice;
        }
        let magnitude = coefficient.negated_if(monomial.is_subtracted());
        let product = match (&factors[..], magnitude.exact_log2()) {
            (_, Some(0)) => self.intern_all(Op::Mul, factors),
            (&[atom], Some(shift)) if self.is_rearranged(atom) => {
                self.concat(self.trunc(atom, width - shift), self.zero(shift))
            }
            _ => {
                let mut operands = factors.clone();
                operands.push(self.constant(magnitude));
                self.intern(Op::Mul, width, &operands)
            }
        };
        if monomial.is_subtracted() { self.intern(Op::Neg, width, &[product]) } else { product }
    }

    /// Whether the term only moves bits of other terms about.
    pub(super) fn is_rearranged(&self, term: Term) -> bool {
        matches!(self.op(term), Op::Concat | Op::Extract { .. } | Op::SignExtend)
    }

    /// `(x / y) * y` is `x - x % y`, even where `y` is zero.
    fn with_remainder(&self, sum: &Polynomial) -> Option<Term> {
        let mut factors = sum.monomials.iter().flat_map(|monomial| &monomial.factors);
        factors.find_map(|&quotient| {
            let remainder_op = match self.op(quotient) {
                Op::Udiv => Op::Urem,
                Op::Sdiv => Op::Srem,
                _ => return None,
            };
            let (operands, width) = (self.operands(quotient), sum.width());
            let multiple = Polynomial::atom(quotient, width).times(&self.polynomial(operands[1]));
            let sign = [Bits::one(width), Bits::ones(width)].into_iter().find(|sign| {
                let signed = multiple.map(|value| value.mul(sign));
                signed.size() > 0 && signed.monomials.iter().all(|monomial| sum.monomials.contains(monomial))
            })?;
            self.descend(|| {
                let mut rest = sum.clone();
                rest.add_scaled(&multiple, &sign.neg());
                rest.add_scaled(&self.polynomial(operands[0]), &sign);
                rest.add_scaled(
                    &self.polynomial(self.binary(remainder_op, operands[0], operands[1])),
                    &sign.neg(),
                );
                (rest.monomials.len() <= MAX_MONOMIALS)
                    .then(|| self.hit("quotient-times-divisor", self.write(&rest)))
            })
        })
    }
}
