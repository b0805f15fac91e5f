//! Fixed-point multiplication and division.

use refines_term::{Bits, Term, Terms};

use crate::encoder::Encoder;
use crate::value::Lane;

/// One of the eight intrinsics.
#[derive(Clone, Copy)]
pub(super) struct FixedPoint {
    pub signed: bool,
    pub divides: bool,
    pub saturates: bool,
}

impl Encoder<'_, '_> {
    /// The bits of the result, which may be rounded either way.
    pub(super) fn fixed_point(&mut self, operation: FixedPoint, lhs: Lane, rhs: Lane, scale: u32) -> Term {
        let (t, width) = (self.t, self.t.width(lhs.bits));
        // Wide enough that nothing overflows, and that unsigned values are positive.
        let wide = 2 * width + 2;
        let extend = if operation.signed { Terms::sext } else { Terms::zext };
        let (a, b, shift) = (extend(t, lhs.bits, wide), extend(t, rhs.bits, wide), t.int(wide, scale.into()));
        let (floor, inexact) = if operation.divides {
            self.check_divisor(rhs);
            let dividend = t.shl(a, shift);
            let inexact = t.is_nonzero(t.srem(dividend, b));
            let was_rounded_up = t.and(inexact, t.xor(t.is_negative(a), t.is_negative(b)));
            (t.sub(t.sdiv(dividend, b), t.zext(was_rounded_up, wide)), inexact)
        } else {
            let product = t.mul(a, b);
            (
                t.ashr(product, shift),
                if scale == 0 { Term::FALSE } else { t.is_nonzero(t.trunc(product, scale)) },
            )
        };
        let about = self.world.undefs.plain(t, floor);
        let rounds_up =
            if inexact == Term::FALSE { inexact } else { self.commit("round up", &[about], Term::FALSE) };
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
        self.undefined_when(t.and(overflows, t.not(is_poison)), "the fixed-point result does not fit");
        t.trunc(result, width)
    }
}
