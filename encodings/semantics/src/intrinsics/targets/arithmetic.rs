//! Integer operations that several targets have.

use refines_term::{Bits, Term, Terms};

/// How the bits of a lane are read as a number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    Signed,
    Unsigned,
}

impl Sign {
    pub fn extend(self, t: &Terms, a: Term, width: u32) -> Term {
        if self == Self::Signed { t.sext(a, width) } else { t.zext(a, width) }
    }

    /// The number nearest to `a`, which is read as signed, that `width` bits hold. `a` must be wider than that.
    pub fn saturate(self, t: &Terms, a: Term, width: u32) -> Term {
        let bounds = match self {
            Self::Signed => [Bits::signed_min(width), Bits::signed_max(width)],
            Self::Unsigned => [Bits::zero(width), Bits::ones(width)],
        };
        let [least, most] = bounds.map(|bound| self.extend(t, t.constant(bound), t.width(a)));
        t.trunc(t.smin(t.smax(a, least), most), width)
    }

    /// The sum or difference, in a width in which neither wraps.
    pub fn exact(self, t: &Terms, op: fn(&Terms, Term, Term) -> Term, a: Term, b: Term) -> Term {
        let width = t.width(a) + 2;
        op(t, self.extend(t, a, width), self.extend(t, b, width))
    }

    /// The sum or difference, saturated.
    pub fn saturating(self, t: &Terms, op: fn(&Terms, Term, Term) -> Term, a: Term, b: Term) -> Term {
        self.saturate(t, self.exact(t, op, a, b), t.width(a))
    }

    /// Half the sum or difference, rounded down.
    pub fn halved(self, t: &Terms, op: fn(&Terms, Term, Term) -> Term, a: Term, b: Term) -> Term {
        t.extract(self.exact(t, op, a, b), 1, t.width(a))
    }

    /// Half the sum, rounded up.
    pub fn average(self, t: &Terms, a: Term, b: Term) -> Term {
        self.halved(t, |t, a, b| t.add(t.add(a, b), t.int(t.width(a), 1)), a, b)
    }

    pub fn distance(self, t: &Terms, a: Term, b: Term) -> Term {
        let is_less = if self == Self::Signed { t.slt(a, b) } else { t.ult(a, b) };
        t.ite(is_less, t.sub(b, a), t.sub(a, b))
    }

    /// The product, in `width` bits.
    pub fn product(self, t: &Terms, a: Term, b: Term, width: u32) -> Term {
        t.mul(self.extend(t, a, width), self.extend(t, b, width))
    }

    /// The high half of the product.
    pub fn high_product(self, t: &Terms, a: Term, b: Term) -> Term {
        t.extract(self.product(t, a, b, 2 * t.width(a)), t.width(a), t.width(a))
    }

    /// Arm's shift by a signed count, to the left if that is positive, in a width in which nothing is lost.
    pub fn exact_shift(self, t: &Terms, a: Term, count: Term, rounds: bool) -> Term {
        let (width, wide) = (t.width(a), 2 * t.width(a) + 2);
        let (a, count) = (self.extend(t, a, wide), t.sresize(count, wide.max(t.width(count) + 1)));
        let at_most = |count, most: u32| t.trunc(t.umin(count, t.int(t.width(count), most.into())), wide);
        let (left, right) = (at_most(count, width), at_most(t.neg(count), width + 1));
        let half = if rounds { t.lshr(t.shl(t.int(wide, 1), right), t.int(wide, 1)) } else { t.zero(wide) };
        t.ite(t.is_negative(count), t.ashr(t.add(a, half), right), t.shl(a, left))
    }

    /// The same, wrapped to the width of `a`.
    pub fn shift(self, t: &Terms, a: Term, count: Term, rounds: bool) -> Term {
        t.trunc(self.exact_shift(t, a, count, rounds), t.width(a))
    }
}

/// A shift by an unsigned count of any width. From the width of `a` on, all its bits are shifted out.
pub fn shift_by(t: &Terms, shift: fn(&Terms, Term, Term) -> Term, a: Term, count: Term) -> Term {
    let (width, wide) = (t.width(a), t.width(count));
    if wide <= width {
        return shift(t, a, t.zext(count, width));
    }
    let is_small = t.ult(count, t.int(wide, width.into()));
    shift(t, a, t.ite(is_small, t.trunc(count, width), t.int(width, width.into())))
}

/// The magnitude. That of the least integer is itself.
pub fn magnitude(t: &Terms, a: Term) -> Term {
    t.smax(a, t.neg(a))
}

/// How many bits below the sign are equal to it.
pub fn leading_signs(t: &Terms, a: Term) -> Term {
    t.sub(t.leading_zeros(t.ite(t.is_negative(a), t.not(a), a)), t.int(t.width(a), 1))
}

/// The product of polynomials over the bits, in twice the width.
pub fn polynomial_product(t: &Terms, a: Term, b: Term) -> Term {
    let width = t.width(a);
    let (older, newer) = (t.zext(a.min(b), 2 * width), a.max(b));
    let row =
        |bit: u32| t.ite(t.bit(newer, bit), t.shl(older, t.int(2 * width, bit.into())), t.zero(2 * width));
    (0..width).map(row).fold(t.zero(2 * width), |sum, row| t.xor(sum, row))
}

/// The polynomials of CRC-32 and CRC-32C, with their bits reversed.
pub const CRC32: u64 = 0xEDB8_8320;
pub const CRC32C: u64 = 0x82F6_3B78;

/// A 32-bit checksum after `data`, which is taken from its low bit on.
pub fn checksum(t: &Terms, polynomial: u64, sum: Term, data: Term) -> Term {
    (0..t.width(data)).fold(sum, |sum, bit| {
        let is_odd = t.xor(t.bit(sum, 0), t.bit(data, bit));
        t.xor(t.lshr(sum, t.int(32, 1)), t.ite(is_odd, t.int(32, polynomial), t.zero(32)))
    })
}
