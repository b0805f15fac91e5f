//! What holds of a term in every model: known bits, and an unsigned and a signed range.

use crate::bits::{as_signed, low_mask};
use crate::{Bits, Op};

/// The widest term that has facts.
const MAX_WIDTH: u32 = 128;

/// Bounds on the values of a term. Those of a term wider than 128 bits say nothing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Facts {
    width: u32,
    pub zeros: u128,
    pub ones: u128,
    min: u128,
    max: u128,
    signed_min: i128,
    signed_max: i128,
}

impl Facts {
    /// The facts of an operation, from those of its operands.
    pub fn derive(op: Op, width: u32, operands: impl Iterator<Item = Self> + Clone) -> Self {
        let unknown = Self::unknown(width);
        if width > MAX_WIDTH || !op.is_interpreted() {
            return unknown;
        }
        let operand = |index| operands.clone().nth(index).expect("the operation has this operand");
        let (a, b) = (operand(0), || operand(1));
        if a.width > MAX_WIDTH {
            return unknown;
        }
        let fold = |step: fn(Self, Self) -> Self| operands.clone().skip(1).fold(a, step);
        let facts = match op {
            Op::Not => a.not(),
            Op::And => fold(Self::and),
            Op::Or => fold(|a, b| a.not().and(b.not()).not()),
            Op::Xor => fold(Self::xor),
            Op::Neg => a.neg(),
            Op::Add => fold(Self::add),
            Op::Mul => fold(Self::mul),
            Op::Udiv => a.udiv(b()),
            Op::Urem => a.urem(b()),
            Op::Sdiv => a.sdiv(b()),
            Op::Srem => a.srem(b()),
            Op::Shl => unknown.with_low_zeros(a.low_zeros().saturating_add(b().least_shift())),
            Op::Lshr => unknown.between(0, a.max.checked_shr(b().least_shift()).unwrap_or(0)),
            Op::Ashr => unknown.signed_between(a.signed_min.min(0), a.signed_max.max(-1)),
            Op::Umin => fold(|a, b| a.either(b).between(0, a.max.min(b.max))),
            Op::Umax => fold(|a, b| a.either(b).between(a.min.max(b.min), u128::MAX)),
            Op::Smin => fold(|a, b| a.either(b).signed_between(i128::MIN, a.signed_max.min(b.signed_max))),
            Op::Smax => fold(|a, b| a.either(b).signed_between(a.signed_min.max(b.signed_min), i128::MAX)),
            Op::Ite => b().either(operand(2)),
            Op::Blend => b().common_bits(operand(2)),
            Op::Extract { low } => a.extract(low, width),
            Op::Concat => fold(Self::below),
            Op::SignExtend => a.sign_extend(width),
            Op::Popcount => {
                unknown.between(a.ones.count_ones().into(), (width - a.zeros.count_ones()).into())
            }
            Op::LeadingZeros => unknown.between(a.leading_zeros_of(a.max), a.leading_zeros_of(a.min)),
            Op::TrailingZeros => unknown.between(a.low_zeros().into(), a.most_low_zeros().into()),
            _ => a.decide(op, b).map_or(unknown, |truth| Self::of_constant(&Bits::from_bool(truth))),
        };
        facts.tightened()
    }

    pub fn unknown(width: u32) -> Self {
        let max = low_mask(width.min(MAX_WIDTH));
        let signed_max = (max >> 1).cast_signed();
        Self { width, zeros: 0, ones: 0, min: 0, max, signed_min: !signed_max, signed_max }
    }

    pub fn of_constant(value: &Bits) -> Self {
        let width = value.width();
        let Some(ones) = value.to_u128().filter(|_| width <= MAX_WIDTH) else {
            return Self::unknown(width);
        };
        let (zeros, signed) = (!ones & low_mask(width), as_signed(ones, width));
        Self { width, zeros, ones, min: ones, max: ones, signed_min: signed, signed_max: signed }
    }

    /// The value, if only one is possible.
    pub fn only_value(&self) -> Option<Bits> {
        (self.min == self.max).then(|| Bits::new(self.width, self.min))
    }

    /// The truth of a predicate on this and a second operand, if the facts settle it.
    pub fn decide(self, op: Op, other: impl FnOnce() -> Self) -> Option<bool> {
        if self.width > MAX_WIDTH {
            return None;
        }
        let never = |impossible: bool| impossible.then_some(false);
        match op {
            Op::Eq => never(self.differs_from(other())),
            Op::Ult => {
                let other = other();
                (self.max < other.min).then_some(true).or(never(self.min >= other.max))
            }
            Op::Slt => {
                let other = other();
                (self.signed_max < other.signed_min)
                    .then_some(true)
                    .or(never(self.signed_min >= other.signed_max))
            }
            Op::SaddOverflows => never(self.signed_result(other(), i128::checked_add).is_some()),
            Op::SsubOverflows => never(self.signed_result(other(), i128::checked_sub).is_some()),
            Op::SmulOverflows => never(self.signed_result(other(), i128::checked_mul).is_some()),
            Op::UmulOverflows => never(self.unsigned_result(other(), u128::checked_mul).is_some()),
            _ => None,
        }
    }

    /// Whether every value is the sign extension of its lowest `width` bits.
    pub fn fits_signed(self, width: u32) -> bool {
        let narrow = Self::unknown(width);
        self.width <= MAX_WIDTH
            && narrow.signed_min <= self.signed_min
            && self.signed_max <= narrow.signed_max
    }

    fn differs_from(self, other: Self) -> bool {
        (self.zeros & other.ones) | (self.ones & other.zeros) != 0
            || self.min.max(other.min) > self.max.min(other.max)
            || self.signed_min.max(other.signed_min) > self.signed_max.min(other.signed_max)
    }

    fn mask(self) -> u128 {
        low_mask(self.width)
    }

    /// How many of the lowest bits are known to be zero.
    fn low_zeros(self) -> u32 {
        self.zeros.trailing_ones()
    }

    fn most_low_zeros(self) -> u32 {
        self.ones.trailing_zeros().min(self.width - u32::from(self.min > 0))
    }

    fn leading_zeros_of(self, value: u128) -> u128 {
        (value.leading_zeros() - (128 - self.width)).into()
    }

    fn least_shift(self) -> u32 {
        self.min.min(self.width.into()) as u32
    }

    fn with_bits(self, zeros: u128, ones: u128) -> Self {
        Self { zeros: (self.zeros | zeros) & self.mask(), ones: (self.ones | ones) & self.mask(), ..self }
    }

    fn with_low_zeros(self, count: u32) -> Self {
        self.with_bits(low_mask(count.min(self.width)), 0)
    }

    fn between(self, min: u128, max: u128) -> Self {
        Self { min: self.min.max(min), max: self.max.min(max), ..self }
    }

    fn signed_between(self, min: i128, max: i128) -> Self {
        Self { signed_min: self.signed_min.max(min), signed_max: self.signed_max.min(max), ..self }
    }

    /// Lets the known bits and the two ranges sharpen each other.
    fn tightened(mut self) -> Self {
        let (width, mask) = (self.width, self.mask());
        self = self.between(self.ones, !self.zeros & mask);
        if (self.signed_min < 0) == (self.signed_max < 0) {
            self =
                self.between(self.signed_min.cast_unsigned() & mask, self.signed_max.cast_unsigned() & mask);
        }
        let (low, high) = (as_signed(self.min, width), as_signed(self.max, width));
        if low <= high {
            self = self.signed_between(low, high);
        }
        let common_prefix = !low_mask(128 - (self.min ^ self.max).leading_zeros());
        self.with_bits(!self.min & common_prefix, self.min & common_prefix)
    }

    /// The range of a monotone operation, if it never wraps.
    fn unsigned_result(self, other: Self, operation: fn(u128, u128) -> Option<u128>) -> Option<(u128, u128)> {
        let max = operation(self.max, other.max).filter(|&max| max <= self.mask())?;
        Some((operation(self.min, other.min)?, max))
    }

    /// The range of an operation whose extremes lie at the corners, if it never overflows.
    fn signed_result(self, other: Self, operation: fn(i128, i128) -> Option<i128>) -> Option<(i128, i128)> {
        let (mut min, mut max) = (i128::MAX, i128::MIN);
        for a in [self.signed_min, self.signed_max] {
            for b in [other.signed_min, other.signed_max] {
                let corner = operation(a, b)?;
                (min, max) = (min.min(corner), max.max(corner));
            }
        }
        let whole = Self::unknown(self.width);
        (whole.signed_min <= min && max <= whole.signed_max).then_some((min, max))
    }

    fn within(self, unsigned: Option<(u128, u128)>, signed: Option<(i128, i128)>) -> Self {
        let (min, max) = unsigned.unwrap_or((0, u128::MAX));
        let (signed_min, signed_max) = signed.unwrap_or((i128::MIN, i128::MAX));
        self.between(min, max).signed_between(signed_min, signed_max)
    }

    fn common_bits(self, other: Self) -> Self {
        Self::unknown(self.width).with_bits(self.zeros & other.zeros, self.ones & other.ones)
    }

    fn either(self, other: Self) -> Self {
        self.common_bits(other)
            .between(self.min.min(other.min), self.max.max(other.max))
            .signed_between(self.signed_min.min(other.signed_min), self.signed_max.max(other.signed_max))
    }

    fn not(self) -> Self {
        Self::unknown(self.width)
            .with_bits(self.ones, self.zeros)
            .between(self.mask() - self.max, self.mask() - self.min)
            .signed_between(!self.signed_max, !self.signed_min)
    }

    fn and(self, other: Self) -> Self {
        Self::unknown(self.width)
            .with_bits(self.zeros | other.zeros, self.ones & other.ones)
            .between(0, self.max.min(other.max))
    }

    fn xor(self, other: Self) -> Self {
        let known = (self.zeros | self.ones) & (other.zeros | other.ones);
        let value = self.ones ^ other.ones;
        Self::unknown(self.width).with_bits(known & !value, known & value)
    }

    fn neg(self) -> Self {
        self.not().add(Self::of_constant(&Bits::one(self.width)))
    }

    fn add(self, other: Self) -> Self {
        // Carries grow with the operands, so one that is the same at both extremes is known.
        let carries = |a: u128, b: u128| a.wrapping_add(b) ^ a ^ b;
        let same_carry = !(carries(self.ones, other.ones) ^ carries(!self.zeros, !other.zeros));
        let known = (self.zeros | self.ones) & (other.zeros | other.ones) & same_carry;
        let sum = self.ones.wrapping_add(other.ones);
        Self::unknown(self.width).with_bits(known & !sum, known & sum).within(
            self.unsigned_result(other, u128::checked_add),
            self.signed_result(other, i128::checked_add),
        )
    }

    fn mul(self, other: Self) -> Self {
        let known = low_mask(((self.zeros | self.ones) & (other.zeros | other.ones)).trailing_ones());
        let product = self.ones.wrapping_mul(other.ones);
        Self::unknown(self.width)
            .with_bits(known & !product, known & product)
            .with_low_zeros(self.low_zeros() + other.low_zeros())
            .within(
                self.unsigned_result(other, u128::checked_mul),
                self.signed_result(other, i128::checked_mul),
            )
    }

    fn udiv(self, divisor: Self) -> Self {
        let range = (divisor.min > 0).then(|| (self.min / divisor.max, self.max / divisor.min));
        Self::unknown(self.width).within(range, None)
    }

    fn urem(self, divisor: Self) -> Self {
        let below_divisor = (divisor.min > 0).then(|| (0, divisor.max - 1));
        Self::unknown(self.width).between(0, self.max).within(below_divisor, None)
    }

    fn sdiv(self, divisor: Self) -> Self {
        let range =
            if divisor.signed_min > 0 { self.signed_result(divisor, i128::checked_div) } else { None };
        Self::unknown(self.width).within(None, range)
    }

    fn srem(self, divisor: Self) -> Self {
        let below_divisor =
            (divisor.signed_min > 0).then(|| (1 - divisor.signed_max, divisor.signed_max - 1));
        Self::unknown(self.width)
            .signed_between(self.signed_min.min(0), self.signed_max.max(0))
            .within(None, below_divisor)
    }

    fn extract(self, low: u32, width: u32) -> Self {
        let whole = Self::unknown(width);
        let unsigned = (self.min >> low, self.max >> low);
        let signed = (self.signed_min >> low, self.signed_max >> low);
        whole.with_bits(self.zeros >> low, self.ones >> low).within(
            (unsigned.1 <= whole.max).then_some(unsigned),
            (whole.signed_min <= signed.0 && signed.1 <= whole.signed_max).then_some(signed),
        )
    }

    /// The concatenation with `high` above this.
    fn below(self, high: Self) -> Self {
        let join = |high: u128, low: u128| high << self.width | low;
        let signed_join = |high: i128, low: u128| high << self.width | low.cast_signed();
        Self::unknown(self.width + high.width)
            .with_bits(join(high.zeros, self.zeros), join(high.ones, self.ones))
            .between(join(high.min, self.min), join(high.max, self.max))
            .signed_between(signed_join(high.signed_min, self.min), signed_join(high.signed_max, self.max))
    }

    fn sign_extend(self, width: u32) -> Self {
        let extend = |bits: u128| as_signed(bits, self.width).cast_unsigned();
        Self::unknown(width)
            .with_bits(extend(self.zeros), extend(self.ones))
            .signed_between(self.signed_min, self.signed_max)
    }
}
