//! Rules for equality and the two strict orders.

use super::Extension;
use super::polynomial::{Monomial, Polynomial};
use crate::{Bits, Op, Term, Terms};

/// An equation is split into at most this many smaller ones.
const MAX_EQUATIONS: usize = 8;

impl Terms {
    pub(super) fn rewrite_comparison(&self, op: Op, a: Term, b: Term) -> Option<Term> {
        if let Some(truth) = self.decided(op, a, b) {
            return Some(self.hit("comparison-decided", self.bool(truth)));
        }
        self.compare_arms(op, a, b)
            .or_else(|| self.narrow_comparison(op, a, b))
            .or_else(|| self.respell(op, a, b))
            .or_else(|| if op == Op::Eq { self.rewrite_equality(a, b) } else { self.rewrite_order(op, a, b) })
    }

    /// The truth of a comparison, if it takes no new term to see it.
    pub(super) fn decided(&self, op: Op, a: Term, b: Term) -> Option<bool> {
        if a == b {
            return Some(op == Op::Eq);
        }
        let (min, max) = if op == Op::Slt { (Op::Smin, Op::Smax) } else { (Op::Umin, Op::Umax) };
        if op != Op::Eq && (self.members(max, a).contains(&b) || self.members(min, b).contains(&a)) {
            return Some(false);
        }
        self.facts(a).decide(op, || self.facts(b))
    }

    /// Moves a comparison into a choice, if that settles it for one arm.
    fn compare_arms(&self, op: Op, a: Term, b: Term) -> Option<Term> {
        [(a, b), (b, a)].into_iter().find_map(|(choice, other)| {
            let (condition, then, otherwise) = self.as_ite(choice)?;
            let settled = |arm: Term| arm == other || (self.is_const(arm) && self.is_const(other));
            let compare = |arm| {
                if choice == a { self.predicate(op, arm, other) } else { self.predicate(op, other, arm) }
            };
            let split =
                || Some(self.hit("compare-arms", self.ite(condition, compare(then), compare(otherwise))));
            (settled(then) || settled(otherwise)).then(|| self.descend(split))?
        })
    }

    /// Extension keeps equality and both orders, except that zero extension makes them unsigned.
    fn narrow_comparison(&self, op: Op, a: Term, b: Term) -> Option<Term> {
        let (op, narrow) = match self.narrow_width(Extension::Zero, &[a, b]) {
            Some(narrow) => (if op == Op::Slt { Op::Ult } else { op }, narrow),
            None => (op, self.narrow_width(Extension::Sign, &[a, b])?),
        };
        Some(self.hit("narrow-comparison", self.build(op, 1, &self.trunc_all(&[a, b], narrow))))
    }

    fn rewrite_equality(&self, a: Term, b: Term) -> Option<Term> {
        let constant = self.as_const(b);
        self.equal_pieces(a, b)
            .or_else(|| self.equal_to_constant(a, constant.as_ref()?))
            .or_else(|| self.descend(|| self.equal_xors(a, b).or_else(|| self.equal_sums(a, b))))
            .or_else(|| self.equal_unknown_bits(a, constant.as_ref()?))
    }

    fn equal_pieces(&self, a: Term, b: Term) -> Option<Term> {
        let (pieces, others) = (self.members(Op::Concat, a), self.members(Op::Concat, b));
        let aligned = self.is_const(b)
            || pieces
                .iter()
                .map(|&piece| self.width(piece))
                .eq(others.iter().map(|&piece| self.width(piece)));
        if !aligned || !(2..=MAX_EQUATIONS).contains(&pieces.len()) {
            return None;
        }
        let equations =
            self.placed(&pieces).map(|(piece, low)| self.eq(piece, self.extract(b, low, self.width(piece))));
        Some(self.hit("equal-pieces", self.all(equations)))
    }

    fn equal_to_constant(&self, a: Term, constant: &Bits) -> Option<Term> {
        let (operands, width) = (self.operands(a), constant.width());
        let is_width = constant.to_u64() == Some(width.into());
        let each_equal = || {
            let all =
                || {
                    Some(self.all(
                        operands.iter().map(|&operand| self.eq(operand, self.constant(constant.clone()))),
                    ))
                };
            Some(self.hit("equal-each", (operands.len() <= MAX_EQUATIONS).then(|| self.descend(all))??))
        };
        match self.op(a) {
            Op::Or | Op::Umax if constant.is_zero() => each_equal(),
            Op::And | Op::Umin if constant.is_ones() => each_equal(),
            Op::Popcount if constant.is_zero() => Some(self.hit("no-bit-counted", self.is_zero(operands[0]))),
            Op::Popcount if is_width => {
                Some(self.hit("all-bits-counted", self.eq(operands[0], self.ones(width))))
            }
            Op::LeadingZeros | Op::TrailingZeros if is_width => {
                Some(self.hit("all-zeros-counted", self.is_zero(operands[0])))
            }
            Op::Udiv if constant.is_zero() => {
                Some(self.hit("quotient-is-zero", self.ult(operands[0], operands[1])))
            }
            Op::Extract { .. } if constant.is_zero() || constant.is_ones() => {
                let (source, low) = self.as_top_bits(a)?;
                let step = Bits::one(self.width(source)).shl_by(low);
                let bound = self.constant(step.negated_if(constant.is_ones()));
                let test = self.descend(|| {
                    Some(if constant.is_zero() { self.ult(source, bound) } else { self.uge(source, bound) })
                })?;
                Some(self.hit("top-bits-as-bound", test))
            }
            _ => None,
        }
    }

    /// Cancels what two exclusive ors share, and moves their constants to one side.
    fn equal_xors(&self, a: Term, b: Term) -> Option<Term> {
        if self.op(a) != Op::Xor && self.op(b) != Op::Xor {
            return None;
        }
        let (members, constant) = self.xor_members(&[a, b]);
        let (left, right) = match members[..] {
            [x, y] if constant.is_zero() => (x, y),
            _ if members.len() + 1 >= self.members(Op::Xor, a).len() + self.members(Op::Xor, b).len() => {
                return None;
            }
            _ => (self.combine(Op::Xor, &members)?, self.constant(constant)),
        };
        Some(self.hit("equal-xors", self.eq(left, right)))
    }

    /// Cancels what two sums share. With a constant left over, the rest stands on one side and
    /// starts with a plus; without, each side has only pluses.
    fn equal_sums(&self, a: Term, b: Term) -> Option<Term> {
        let (mut difference, right) = (self.polynomial(a), self.polynomial(b));
        let (given, width) = (difference.monomials.len() + right.monomials.len(), right.width());
        difference.add_scaled(&right, &Bits::ones(width));
        let Some(first) = difference.monomials.first() else {
            return Some(self.hit("constant-difference", self.bool(difference.constant.is_zero())));
        };
        if difference.monomials.len() == given
            && !self.is_const(b)
            && (difference.constant.is_zero() || given > 2)
        {
            return None;
        }
        let difference = difference.map(|value| value.negated_if(first.is_subtracted()));
        if let Some(solved) = self.solve_multiple(&difference) {
            return Some(solved);
        }
        let (left, right) = if difference.constant.is_zero() {
            let subtracted = difference.select(Monomial::is_subtracted).map(Bits::neg);
            (difference.select(|monomial| !monomial.is_subtracted()), subtracted)
        } else {
            (difference.select(|_| true), Polynomial::constant(difference.constant.neg()))
        };
        let (left, right) = (self.write(&left), self.write(&right));
        ((left, right) != (a, b) && (right, left) != (a, b))
            .then(|| self.hit("equal-sums", self.eq(left, right)))
    }

    /// Solves `x * coefficient + constant == 0` for the low bits of `x`.
    fn solve_multiple(&self, equation: &Polynomial) -> Option<Term> {
        let [Monomial { factors, coefficient }] = &equation.monomials[..] else { return None };
        if coefficient.is_one() {
            return None;
        }
        let (shift, target) = (coefficient.trailing_zeros(), equation.constant.neg());
        let solution = target.lshr_by(shift).mul(&inverse(&coefficient.lshr_by(shift)));
        let width = coefficient.width() - shift;
        let solved = self
            .eq(self.trunc(self.intern_all(Op::Mul, factors), width), self.constant(solution.trunc(width)));
        Some(self.hit("solve-multiple", self.and(self.bool(target.trailing_zeros() >= shift), solved)))
    }

    /// Bits that are known agree with the constant, or the facts would have settled the equation.
    fn equal_unknown_bits(&self, a: Term, constant: &Bits) -> Option<Term> {
        let known = self.known_bits(a);
        let unknown = known.zeros.or(&known.ones).not();
        let (low, width) = match unknown.exact_log2() {
            Some(bit) => (bit, 1),
            None => (0, unknown.width() - unknown.leading_zeros()),
        };
        let narrowed = (0 < width && width < unknown.width()).then(|| self.extract(a, low, width))?;
        Some(self.hit("equal-unknown-bits", self.eq(narrowed, self.constant(constant.extract(low, width)))))
    }

    fn rewrite_order(&self, op: Op, a: Term, b: Term) -> Option<Term> {
        if op == Op::Slt && self.const_is(b, Bits::is_zero) {
            return Some(self.hit("sign-test", self.is_negative(a)));
        }
        if op == Op::Slt && self.known_sign(a).is_some() && self.known_sign(a) == self.known_sign(b) {
            return Some(self.hit("order-of-same-sign", self.ult(a, b)));
        }
        if let Some([inner]) = self.matching(Op::Not, a)
            && (matches!(self.op(b), Op::Not | Op::Const)
                || (op == Op::Ult && inner < b && !matches!(self.op(b), Op::Add | Op::Neg)))
        {
            return Some(self.hit("order-of-complements", self.predicate(op, self.not(b), inner)));
        }
        match self.as_const(b) {
            Some(bound) => self.below_constant(op, a, &bound),
            None if op == Op::Ult => self.descend(|| self.as_wrap_test(a, b)),
            None => None,
        }
    }

    fn below_constant(&self, op: Op, a: Term, bound: &Bits) -> Option<Term> {
        let one = Bits::one(bound.width());
        let below = |bound: Bits| self.decided(op, a, self.constant(bound));
        if below(bound.sub(&one)) == Some(false) {
            return Some(self.hit(
                "only-least-value",
                self.descend(|| Some(self.eq(a, self.constant(bound.sub(&one)))))?,
            ));
        }
        if let Some((source, low)) = self.as_top_bits(a) {
            let bound = self.constant(bound.concat(&Bits::zero(low)));
            return Some(
                self.hit("order-of-top-bits", self.descend(|| Some(self.predicate(op, source, bound)))?),
            );
        }
        if let [low, rest @ ..] = &self.members(Op::Concat, a)[..]
            && !rest.is_empty()
            && let Some(low) = self.as_const(*low)
        {
            let (high, split) = (self.concat_all(rest), low.width());
            let high_bound = self.constant(bound.extract(split, self.width(high)));
            let inclusive = low.ult(&bound.trunc(split));
            let test = if inclusive {
                self.not(self.predicate(op, high_bound, high))
            } else {
                self.predicate(op, high, high_bound)
            };
            return Some(self.hit("order-above-constant-bits", test));
        }
        let [dividend, divisor] = self.matching(Op::Udiv, a).filter(|_| op == Op::Ult)?;
        let divisor = self.as_const(divisor).filter(|divisor| !divisor.is_zero())?;
        let scaled = Some(bound.mul(&divisor)).filter(|scaled| scaled.udiv(&divisor) == *bound)?;
        Some(self.hit("order-of-quotient", self.ult(dividend, self.constant(scaled))))
    }

    /// `x + y < x` says that the sum wraps, and `x < x - y` that the difference does.
    fn as_wrap_test(&self, a: Term, b: Term) -> Option<Term> {
        if self.members(Op::Add, a).contains(&b) {
            return Some(self.hit("sum-wraps", self.uadd_overflows(b, self.sub(a, b))));
        }
        self.members(Op::Add, b)
            .contains(&a)
            .then(|| self.hit("difference-wraps", self.ult(a, self.sub(a, b))))
    }
}

/// The multiplicative inverse of an odd number. Each step of Newton's method doubles the correct bits.
fn inverse(odd: &Bits) -> Bits {
    let two = Bits::new(odd.width(), 2);
    (0..=odd.width().ilog2()).fold(odd.clone(), |guess, _| guess.mul(&two.sub(&odd.mul(&guess))))
}
