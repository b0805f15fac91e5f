//! Integer instructions, one lane at a time.

use refines_ir::{BinaryOp, Flags, IntPredicate};
use refines_term::{Bits, Term, Terms};

use crate::machine::Machine;
use crate::model::PoisonRule;
use crate::value::Lane;

/// A binary operation.
pub fn binary<'m>(m: &mut impl Machine<'m>, op: BinaryOp, flags: Flags, lhs: Lane, rhs: Lane) -> Lane {
    let (t, a, b) = (m.terms(), lhs.bits, rhs.bits);
    let (bits, poison) = match op {
        BinaryOp::Add => {
            (t.add(a, b), wraps_by_flags(m, flags, || t.uadd_overflows(a, b), || t.sadd_overflows(a, b)))
        }
        BinaryOp::Sub => {
            (t.sub(a, b), wraps_by_flags(m, flags, || t.usub_overflows(a, b), || t.ssub_overflows(a, b)))
        }
        BinaryOp::Mul => {
            (t.mul(a, b), wraps_by_flags(m, flags, || t.umul_overflows(a, b), || t.smul_overflows(a, b)))
        }
        BinaryOp::UDiv => {
            check_divisor(m, rhs);
            (t.udiv(a, b), m.poison_by_flag(flags, Flags::EXACT, || t.is_nonzero(t.urem(a, b))))
        }
        BinaryOp::SDiv => {
            check_signed_division(m, lhs, rhs);
            (t.sdiv(a, b), m.poison_by_flag(flags, Flags::EXACT, || t.is_nonzero(t.srem(a, b))))
        }
        BinaryOp::URem => {
            check_divisor(m, rhs);
            (t.urem(a, b), Term::FALSE)
        }
        BinaryOp::SRem => {
            check_signed_division(m, lhs, rhs);
            (t.srem(a, b), Term::FALSE)
        }
        BinaryOp::Shl => {
            let bits = t.shl(a, b);
            let too_far = shifts_too_far(m, b);
            // Passes turn products and shifts into each other, so both wrap in the same terms.
            let factor = t.as_const(t.shl(t.int(t.width(a), 1), b));
            let wraps = match factor.filter(|factor| !factor.is_zero() && !factor.is_negative()) {
                Some(factor) => {
                    let factor = t.constant(factor);
                    wraps_by_flags(m, flags, || t.umul_overflows(a, factor), || t.smul_overflows(a, factor))
                }
                None => wraps_by_flags(m, flags, || t.ne(t.lshr(bits, b), a), || t.ne(t.ashr(bits, b), a)),
            };
            (bits, t.or(too_far, wraps))
        }
        BinaryOp::LShr | BinaryOp::AShr => {
            let bits = if op == BinaryOp::LShr { t.lshr(a, b) } else { t.ashr(a, b) };
            let too_far = shifts_too_far(m, b);
            let shifted_out = || t.and(a, t.not(t.shl(t.ones(t.width(a)), b)));
            (bits, t.or(too_far, m.poison_by_flag(flags, Flags::EXACT, || t.is_nonzero(shifted_out()))))
        }
        BinaryOp::And => (t.and(a, b), Term::FALSE),
        BinaryOp::Or => (t.or(a, b), m.poison_by_flag(flags, Flags::DISJOINT, || t.is_nonzero(t.and(a, b)))),
        BinaryOp::Xor => (t.xor(a, b), Term::FALSE),
    };
    Lane::new(bits, t.any([lhs.poison, rhs.poison, poison]))
}

/// `icmp` on integers, or on the addresses of pointers.
pub fn compare<'m>(
    m: &mut impl Machine<'m>,
    predicate: IntPredicate,
    flags: Flags,
    lhs: Lane,
    rhs: Lane,
) -> Lane {
    let (t, a, b) = (m.terms(), lhs.bits, rhs.bits);
    let signs_differ = m.poison_by_flag(flags, Flags::SAMESIGN, || t.xor(t.is_negative(a), t.is_negative(b)));
    Lane::new(holds(t, predicate, a, b), t.any([lhs.poison, rhs.poison, signs_differ]))
}

/// `trunc`.
pub fn truncate<'m>(m: &mut impl Machine<'m>, flags: Flags, lane: Lane, width: u32) -> Lane {
    let (t, wide) = (m.terms(), lane.bits);
    let (bits, from) = (t.trunc(wide, width), t.width(wide));
    let changes =
        wraps_by_flags(m, flags, || t.ne(t.zext(bits, from), wide), || t.ne(t.sext(bits, from), wide));
    Lane::new(bits, t.or(lane.poison, changes))
}

/// `zext`.
pub fn zero_extend<'m>(m: &mut impl Machine<'m>, flags: Flags, lane: Lane, width: u32) -> Lane {
    let t = m.terms();
    let negative = m.poison_by_flag(flags, Flags::NNEG, || t.is_negative(lane.bits));
    Lane::new(t.zext(lane.bits, width), t.or(lane.poison, negative))
}

/// When `nuw` or `nsw` makes poison.
fn wraps_by_flags<'m>(
    m: &mut impl Machine<'m>,
    flags: Flags,
    unsigned: impl FnOnce() -> Term,
    signed: impl FnOnce() -> Term,
) -> Term {
    let unsigned = m.poison_by_flag(flags, Flags::NUW, unsigned);
    m.terms().or(unsigned, m.poison_by_flag(flags, Flags::NSW, signed))
}

/// When a shift by `amount` is poison.
pub fn shifts_too_far<'m>(m: &mut impl Machine<'m>, amount: Term) -> Term {
    let (t, width) = (m.terms(), m.terms().width(amount));
    let too_far = t.ugt(amount, t.int(width, u64::from(width) - 1));
    m.poison_when(too_far, PoisonRule::Operation("the shift amount is not below the width"))
}

/// The UB of every division.
pub fn check_divisor<'m>(m: &mut impl Machine<'m>, divisor: Lane) {
    m.undefined_when(divisor.poison, "the divisor is poison");
    m.undefined_when(m.terms().is_zero(divisor.bits), "the divisor is zero");
}

/// A poison dividend may be the one that overflows.
fn check_signed_division<'m>(m: &mut impl Machine<'m>, dividend: Lane, divisor: Lane) {
    let (t, width) = (m.terms(), m.terms().width(divisor.bits));
    check_divisor(m, divisor);
    let smallest = t.or(dividend.poison, t.eq(dividend.bits, t.constant(Bits::signed_min(width))));
    m.undefined_when(t.and(smallest, t.eq(divisor.bits, t.ones(width))), "the division overflows");
}

/// Whether `a` and `b` stand in the relation.
pub fn holds(t: &Terms, predicate: IntPredicate, a: Term, b: Term) -> Term {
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
