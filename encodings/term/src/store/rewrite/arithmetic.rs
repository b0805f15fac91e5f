//! Rules for shifts, division, remainders and overflow tests.

use super::Extension;
use crate::{Bits, Op, Term, Terms};

impl Terms {
    pub(super) fn rewrite_shift(&self, op: Op, a: Term, amount: Term) -> Option<Term> {
        if let Some(amount) = self.as_const(amount) {
            return Some(self.hit("shift-by-constant", self.shift_by(op, a, amount.shift_amount())));
        }
        if op == Op::Ashr && self.known_sign(a) == Some(false) {
            return Some(self.hit("ashr-of-non-negative", self.lshr(a, amount)));
        }
        if op == Op::Ashr && self.const_is(a, Bits::is_ones) {
            return Some(self.hit("ashr-of-ones", a));
        }
        self.split_second_operand(op, a, amount)
    }

    fn shift_by(&self, op: Op, a: Term, amount: u32) -> Term {
        let width = self.width(a);
        let above = |low: u32| self.extract(a, low, width - low);
        match op {
            Op::Ashr => self.sext(above(amount.min(width - 1)), width),
            _ if amount == width => self.zero(width),
            Op::Lshr => self.zext(above(amount), width),
            _ => self.mul(a, self.constant(Bits::one(width).shl_by(amount))),
        }
    }

    /// Shifting or dividing by either of two constants is cheaper than by an unknown.
    fn split_second_operand(&self, op: Op, a: Term, b: Term) -> Option<Term> {
        let (condition, then, otherwise) = self.as_two_valued(b)?;
        let split = self.ite(condition, self.binary(op, a, then), self.binary(op, a, otherwise));
        Some(self.hit("by-either-constant", split))
    }

    pub(super) fn rewrite_division(&self, op: Op, a: Term, b: Term) -> Option<Term> {
        let signed = matches!(op, Op::Sdiv | Op::Srem);
        let remainder = matches!(op, Op::Urem | Op::Srem);
        let width = self.width(a);
        if a == b || self.const_is(a, Bits::is_zero) {
            let quotient = || self.ite(self.is_zero(b), self.ones(width), self.int(width, (a == b).into()));
            return Some(self.hit("trivial-division", if remainder { self.zero(width) } else { quotient() }));
        }
        if signed && self.known_sign(a) == Some(false) && self.known_sign(b) == Some(false) {
            let unsigned = if remainder { self.urem(a, b) } else { self.udiv(a, b) };
            return Some(self.hit("division-of-non-negative", unsigned));
        }
        let small = op == Op::Urem && self.decided(Op::Ult, a, b) == Some(true);
        if small || (remainder && self.matching(op, a).is_some_and(|[_, divisor]| divisor == b)) {
            return Some(self.hit("remainder-is-dividend", a));
        }
        let by_divisor = match self.as_const(b) {
            Some(divisor) if signed => self.signed_by_constant(op, a, &divisor),
            Some(divisor) => self.unsigned_by_constant(op, a, &divisor),
            None => self.split_second_operand(op, a, b).or_else(|| self.divide_by_shifted_one(op, a, b)),
        };
        by_divisor
            .or_else(|| if signed { self.narrow_signed(op, a, b) } else { self.narrow_unsigned(op, a, b) })
    }

    fn unsigned_by_constant(&self, op: Op, a: Term, divisor: &Bits) -> Option<Term> {
        let width = divisor.width();
        if let Some(shift) = divisor.exact_log2() {
            let result = match op {
                Op::Udiv => self.shift_by(Op::Lshr, a, shift),
                _ => self.and(a, self.constant(divisor.sub(&Bits::one(width)))),
            };
            return Some(self.hit("unsigned-by-power-of-two", result));
        }
        if divisor.is_zero() {
            return Some(self.hit("unsigned-by-zero", if op == Op::Udiv { self.ones(width) } else { a }));
        }
        if divisor.is_negative() {
            let divisor = self.constant(divisor.clone());
            let quotient = self.zext(self.uge(a, divisor), width);
            let result = if op == Op::Udiv { quotient } else { self.sub(a, self.mul(quotient, divisor)) };
            return Some(self.hit("unsigned-by-huge", result));
        }
        let [dividend, first] = self.matching(op, a)?;
        let first = self.as_const(first).filter(|first| !first.is_zero())?;
        let merged = match op {
            Op::Udiv => Some(first.mul(divisor)).filter(|product| product.udiv(divisor) == first)?,
            _ => first.urem(divisor).is_zero().then(|| divisor.clone())?,
        };
        Some(self.hit("division-twice", self.binary(op, dividend, self.constant(merged))))
    }

    fn signed_by_constant(&self, op: Op, a: Term, divisor: &Bits) -> Option<Term> {
        let width = divisor.width();
        if *divisor == Bits::signed_min(width) {
            let same = self.eq(a, self.constant(divisor.clone()));
            let result =
                if op == Op::Sdiv { self.zext(same, width) } else { self.ite(same, self.zero(width), a) };
            return Some(self.hit("signed-by-minimum", result));
        }
        if divisor.is_negative() {
            let positive = self.binary(op, a, self.constant(divisor.neg()));
            return Some(
                self.hit("signed-by-negative", if op == Op::Sdiv { self.neg(positive) } else { positive }),
            );
        }
        // A negative dividend is biased so that dropping its low bits rounds toward zero.
        let shift = divisor.exact_log2()?;
        let low_bits = self.constant(divisor.sub(&Bits::one(width)));
        let bias = self.ite(self.is_negative(a), low_bits, self.zero(width));
        let biased = self.add(a, bias);
        let result = match op {
            Op::Sdiv => self.shift_by(Op::Ashr, biased, shift),
            _ => self.sub(self.and(biased, low_bits), bias),
        };
        Some(self.hit("signed-by-power-of-two", result))
    }

    fn divide_by_shifted_one(&self, op: Op, a: Term, b: Term) -> Option<Term> {
        let [_, amount] = self.matching(Op::Shl, b).filter(|&[one, _]| self.const_is(one, Bits::is_one))?;
        let width = self.width(a);
        let result = match op {
            Op::Udiv => self.ite(
                self.ult(amount, self.int(width, width.into())),
                self.lshr(a, amount),
                self.ones(width),
            ),
            Op::Urem => self.and(a, self.add(b, self.ones(width))),
            _ => return None,
        };
        Some(self.hit("division-by-shifted-one", result))
    }

    fn narrow_unsigned(&self, op: Op, a: Term, b: Term) -> Option<Term> {
        let (width, narrow) = (self.width(a), self.narrow_width(Extension::Zero, &[a, b])?);
        let result = self.zext(self.build(op, narrow, &self.trunc_all(&[a, b], narrow)), width);
        let by_zero = if op == Op::Udiv { self.is_zero(b) } else { Term::FALSE };
        Some(self.hit("narrow-unsigned-division", self.ite(by_zero, self.ones(width), result)))
    }

    fn narrow_signed(&self, op: Op, a: Term, b: Term) -> Option<Term> {
        // The minimum divided by -1 needs one more bit.
        let may_overflow = op == Op::Sdiv && !self.const_is(b, |b| !b.is_ones() && !b.is_zero());
        let (width, narrow) =
            (self.width(a), self.narrow_width(Extension::Sign, &[a, b])? + u32::from(may_overflow));
        let result = (narrow < width).then(|| self.build(op, narrow, &self.trunc_all(&[a, b], narrow)))?;
        Some(self.hit("narrow-signed-division", self.sext(result, width)))
    }

    /// With one constant operand, an overflow test is a range test on the other.
    pub(super) fn rewrite_overflow(&self, op: Op, a: Term, b: Term) -> Option<Term> {
        if op == Op::SsubOverflows && a == b {
            return Some(self.hit("difference-of-equals", Term::FALSE));
        }
        let (term, constant) = self.as_const(b).map(|b| (a, b)).or_else(|| Some((b, self.as_const(a)?)))?;
        let width = constant.width();
        let (min, max) = (Bits::signed_min(width), Bits::signed_max(width));
        let below = |bound: Bits| self.slt(term, self.constant(bound));
        let above = |bound: Bits| self.sgt(term, self.constant(bound));
        let overflows = match (op, constant.is_negative()) {
            (Op::SaddOverflows, false) => above(max.sub(&constant)),
            (Op::SaddOverflows, true) => below(min.sub(&constant)),
            (Op::SsubOverflows, false) if term == a => below(min.add(&constant)),
            (Op::SsubOverflows, true) if term == a => above(max.add(&constant)),
            (Op::SsubOverflows, false) => below(constant.sub(&max)),
            (Op::SsubOverflows, true) => above(constant.sub(&min)),
            _ if constant.is_zero() => Term::FALSE,
            (Op::UmulOverflows, _) => self.ugt(term, self.constant(Bits::ones(width).udiv(&constant))),
            _ if constant.is_ones() => self.eq(term, self.constant(min)),
            (_, false) => self.or(below(min.sdiv(&constant)), above(max.sdiv(&constant))),
            (_, true) => self.or(below(max.sdiv(&constant)), above(min.sdiv(&constant))),
        };
        Some(self.hit("overflow-with-constant", overflows))
    }
}
