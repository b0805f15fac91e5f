//! Integer instructions, one lane at a time.

use refines_ir::{BinaryOp, Flags, IntPredicate};
use refines_term::{Bits, Term, Terms};

use crate::encoder::Encoder;
use crate::encoding::PoisonRule;
use crate::value::Lane;

impl Encoder<'_, '_> {
    /// A binary operation.
    pub(crate) fn binary(&mut self, op: BinaryOp, flags: Flags, lhs: Lane, rhs: Lane) -> Lane {
        let (t, a, b) = (self.t, lhs.bits, rhs.bits);
        let (bits, poison) = match op {
            BinaryOp::Add => {
                (t.add(a, b), self.wraps(flags, || t.uadd_overflows(a, b), || t.sadd_overflows(a, b)))
            }
            BinaryOp::Sub => {
                (t.sub(a, b), self.wraps(flags, || t.usub_overflows(a, b), || t.ssub_overflows(a, b)))
            }
            BinaryOp::Mul => {
                (t.mul(a, b), self.wraps(flags, || t.umul_overflows(a, b), || t.smul_overflows(a, b)))
            }
            BinaryOp::UDiv => {
                self.check_divisor(rhs);
                (t.udiv(a, b), self.poison_by_flag(flags, Flags::EXACT, || t.is_nonzero(t.urem(a, b))))
            }
            BinaryOp::SDiv => {
                self.check_signed_division(lhs, rhs);
                (t.sdiv(a, b), self.poison_by_flag(flags, Flags::EXACT, || t.is_nonzero(t.srem(a, b))))
            }
            BinaryOp::URem => {
                self.check_divisor(rhs);
                (t.urem(a, b), Term::FALSE)
            }
            BinaryOp::SRem => {
                self.check_signed_division(lhs, rhs);
                (t.srem(a, b), Term::FALSE)
            }
            BinaryOp::Shl => {
                let bits = t.shl(a, b);
                let too_far = self.shifts_too_far(b);
                // Passes turn products and shifts into each other, so both wrap in the same terms.
                let factor = t.as_const(t.shl(t.int(t.width(a), 1), b));
                let wraps = match factor.filter(|factor| !factor.is_zero() && !factor.is_negative()) {
                    Some(factor) => {
                        let factor = t.constant(factor);
                        self.wraps(flags, || t.umul_overflows(a, factor), || t.smul_overflows(a, factor))
                    }
                    None => self.wraps(flags, || t.ne(t.lshr(bits, b), a), || t.ne(t.ashr(bits, b), a)),
                };
                (bits, t.or(too_far, wraps))
            }
            BinaryOp::LShr | BinaryOp::AShr => {
                let bits = if op == BinaryOp::LShr { t.lshr(a, b) } else { t.ashr(a, b) };
                let too_far = self.shifts_too_far(b);
                let shifted_out = || t.and(a, t.not(t.shl(t.ones(t.width(a)), b)));
                (
                    bits,
                    t.or(too_far, self.poison_by_flag(flags, Flags::EXACT, || t.is_nonzero(shifted_out()))),
                )
            }
            BinaryOp::And => (t.and(a, b), Term::FALSE),
            BinaryOp::Or => {
                (t.or(a, b), self.poison_by_flag(flags, Flags::DISJOINT, || t.is_nonzero(t.and(a, b))))
            }
            BinaryOp::Xor => (t.xor(a, b), Term::FALSE),
        };
        Lane::new(bits, t.any([lhs.poison, rhs.poison, poison]))
    }

    /// `icmp` on integers, or on the addresses of pointers.
    pub(crate) fn compare(&mut self, predicate: IntPredicate, flags: Flags, lhs: Lane, rhs: Lane) -> Lane {
        let (t, a, b) = (self.t, lhs.bits, rhs.bits);
        let signs_differ =
            self.poison_by_flag(flags, Flags::SAMESIGN, || t.xor(t.is_negative(a), t.is_negative(b)));
        Lane::new(holds(t, predicate, a, b), t.any([lhs.poison, rhs.poison, signs_differ]))
    }

    /// `trunc`.
    pub(crate) fn truncate(&mut self, flags: Flags, lane: Lane, width: u32) -> Lane {
        let (t, wide) = (self.t, lane.bits);
        let (bits, from) = (t.trunc(wide, width), t.width(wide));
        let changes = self.wraps(flags, || t.ne(t.zext(bits, from), wide), || t.ne(t.sext(bits, from), wide));
        Lane::new(bits, t.or(lane.poison, changes))
    }

    /// `zext`.
    pub(crate) fn zero_extend(&mut self, flags: Flags, lane: Lane, width: u32) -> Lane {
        let t = self.t;
        let negative = self.poison_by_flag(flags, Flags::NNEG, || t.is_negative(lane.bits));
        Lane::new(t.zext(lane.bits, width), t.or(lane.poison, negative))
    }

    /// When `nuw` or `nsw` makes poison.
    fn wraps(
        &mut self,
        flags: Flags,
        unsigned: impl FnOnce() -> Term,
        signed: impl FnOnce() -> Term,
    ) -> Term {
        let unsigned = self.poison_by_flag(flags, Flags::NUW, unsigned);
        self.t.or(unsigned, self.poison_by_flag(flags, Flags::NSW, signed))
    }

    /// When a shift by `amount` is poison.
    pub(crate) fn shifts_too_far(&mut self, amount: Term) -> Term {
        let (t, width) = (self.t, self.t.width(amount));
        let too_far = t.ugt(amount, t.int(width, u64::from(width) - 1));
        self.poison_when(too_far, PoisonRule::Operation("the shift amount is not below the width"))
    }

    /// The UB of every division.
    pub(crate) fn check_divisor(&mut self, divisor: Lane) {
        self.undefined_when(divisor.poison, "the divisor is poison");
        self.undefined_when(self.t.is_zero(divisor.bits), "the divisor is zero");
    }

    /// A poison dividend may be the one that overflows.
    fn check_signed_division(&mut self, dividend: Lane, divisor: Lane) {
        let (t, width) = (self.t, self.t.width(divisor.bits));
        self.check_divisor(divisor);
        let smallest = t.or(dividend.poison, t.eq(dividend.bits, t.constant(Bits::signed_min(width))));
        self.undefined_when(t.and(smallest, t.eq(divisor.bits, t.ones(width))), "the division overflows");
    }
}

/// Whether `a` and `b` stand in the relation.
pub(crate) fn holds(t: &Terms, predicate: IntPredicate, a: Term, b: Term) -> Term {
    match predicate {
        IntPredicate::Eq => t.eq(a, b),
        IntPredicate::Ne => t.ne(a, b),
        IntPredicate::Ugt => t.ugt(a, b),
        IntPredicate::Uge => t.uge(a, b),
        IntPredicate::Ult => t.ult(a, b),
        IntPredicate::Ule => t.ule(a, b),
        IntPredicate::Sgt => t.sgt(a, b),
        IntPredicate::Sge => t.sge(a, b),
        IntPredicate::Slt => t.slt(a, b),
        IntPredicate::Sle => t.sle(a, b),
    }
}
