//! Fixed-point multiplication and division.

use refines_term::{Bits, Term, Terms};

use crate::integer;
use crate::machine::{Choice, Machine};
use crate::value::Lane;

/// One of the eight intrinsics.
#[derive(Clone, Copy)]
pub struct FixedPoint {
    pub signed: bool,
    pub divides: bool,
    pub saturates: bool,
}

/// The bits of the result, which may be rounded either way.
pub fn fixed_point<'m>(
    m: &mut impl Machine<'m>,
    operation: FixedPoint,
    lhs: Lane,
    rhs: Lane,
    scale: u32,
) -> Term {
    let (t, width) = (m.terms(), m.terms().width(lhs.bits));
    // Wide enough that nothing overflows, and that unsigned values are positive.
    let wide = 2 * width + 2;
    let extend = if operation.signed { Terms::sext } else { Terms::zext };
    let (a, b, shift) = (extend(t, lhs.bits, wide), extend(t, rhs.bits, wide), t.int(wide, scale.into()));
    let (floor, inexact) = if operation.divides {
        integer::check_divisor(m, rhs);
        let dividend = t.shl(a, shift);
        let inexact = t.is_nonzero(t.srem(dividend, b));
        let was_rounded_up = t.and(inexact, t.xor(t.is_negative(a), t.is_negative(b)));
        (t.sub(t.sdiv(dividend, b), t.zext(was_rounded_up, wide)), inexact)
    } else {
        let product = t.mul(a, b);
        (t.ashr(product, shift), if scale == 0 { Term::FALSE } else { t.is_nonzero(t.trunc(product, scale)) })
    };
    let about = m.plain(floor);
    let rounds_up =
        if inexact == Term::FALSE { inexact } else { m.choose(Choice::RoundUp, &[about], Term::FALSE) };
    let result = t.add(floor, t.zext(t.and(inexact, rounds_up), wide));
    let bounds = match operation.signed {
        true => [Bits::signed_min(width), Bits::signed_max(width)],
        false => [Bits::zero(width), Bits::ones(width)],
    };
    let [least, most] = bounds.map(|bound| extend(t, t.constant(bound), wide));
    if operation.saturates {
        return t.trunc(t.smin(t.smax(result, least), most), width);
    }
    let overflows = t.or(t.slt(result, least), t.sgt(result, most));
    let is_poison = t.or(lhs.poison, rhs.poison);
    m.undefined_when(t.and(overflows, t.not(is_poison)), "the fixed-point result does not fit");
    t.trunc(result, width)
}
