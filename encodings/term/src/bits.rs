//! Concrete bit-vector values, with the total semantics of SMT-LIB.

use std::fmt;

use num_bigint::{BigInt, BigUint};
use num_traits::{One, ToPrimitive, Zero};

/// A bit-vector of any width from 1 up. Values of up to 128 bits allocate nothing.
///
/// Binary operations need operands of one width. Values of one width are ordered as unsigned.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bits {
    width: u32,
    value: Value,
}

/// The width alone decides the variant, and no bit above the width is set.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Value {
    Small(u128),
    Big(BigUint),
}

/// The number whose lowest `count` bits are set, for a count of at most 128.
pub(crate) fn low_mask(count: u32) -> u128 {
    u128::MAX.checked_shr(128 - count).unwrap_or(0)
}

/// Reads the lowest `width` bits as a signed number.
pub(crate) fn as_signed(value: u128, width: u32) -> i128 {
    (value << (128 - width)).cast_signed() >> (128 - width)
}

fn big_mask(count: u32) -> BigUint {
    (BigUint::one() << count) - 1u8
}

impl Bits {
    /// The lowest `width` bits of `value`.
    #[inline]
    pub fn new(width: u32, value: u128) -> Self {
        assert!(width > 0, "a bit-vector has at least one bit");
        let value =
            if width <= 128 { Value::Small(value & low_mask(width)) } else { Value::Big(value.into()) };
        Self { width, value }
    }

    /// `value` in two's complement, truncated or sign-extended.
    pub fn from_i64(width: u32, value: i64) -> Self {
        let extended = Self::new(width.min(128), i128::from(value).cast_unsigned());
        extended.sext(width)
    }

    /// The lowest `width` bits of `value`.
    pub fn from_biguint(width: u32, value: &BigUint) -> Self {
        Self::wrapping(width, value.clone())
    }

    /// One bit.
    pub fn from_bool(value: bool) -> Self {
        Self::new(1, value.into())
    }

    fn wrapping(width: u32, mut value: BigUint) -> Self {
        if value.bits() > width.into() {
            value &= big_mask(width);
        }
        match value.to_u128() {
            Some(small) => Self::new(width, small),
            None => Self { width, value: Value::Big(value) },
        }
    }

    /// No bit set.
    pub fn zero(width: u32) -> Self {
        Self::new(width, 0)
    }

    /// The number 1.
    pub fn one(width: u32) -> Self {
        Self::new(width, 1)
    }

    /// Every bit set.
    pub fn ones(width: u32) -> Self {
        if width <= 128 { Self::new(width, u128::MAX) } else { Self::wrapping(width, big_mask(width)) }
    }

    /// Only the sign bit set.
    pub fn signed_min(width: u32) -> Self {
        Self::one(width).shl_by(width - 1)
    }

    /// Every bit but the sign bit set.
    pub fn signed_max(width: u32) -> Self {
        Self::signed_min(width).not()
    }

    /// The number of bits.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// Whether no bit is set.
    pub fn is_zero(&self) -> bool {
        match &self.value {
            Value::Small(value) => *value == 0,
            Value::Big(value) => value.is_zero(),
        }
    }

    /// Whether this is the number 1.
    pub fn is_one(&self) -> bool {
        self.to_u128() == Some(1)
    }

    /// Whether every bit is set.
    pub fn is_ones(&self) -> bool {
        self.popcount() == self.width
    }

    /// Whether the sign bit is set.
    pub fn is_negative(&self) -> bool {
        self.bit(self.width - 1)
    }

    /// Bit `index`, where bit 0 is the lowest.
    pub fn bit(&self, index: u32) -> bool {
        match &self.value {
            Value::Small(value) => index < 128 && value >> index & 1 == 1,
            Value::Big(value) => value.bit(index.into()),
        }
    }

    /// The number of set bits.
    pub fn popcount(&self) -> u32 {
        match &self.value {
            Value::Small(value) => value.count_ones(),
            Value::Big(value) => value.count_ones() as u32,
        }
    }

    /// The number of clear bits above the highest set bit; the width for zero.
    pub fn leading_zeros(&self) -> u32 {
        match &self.value {
            Value::Small(value) => value.leading_zeros() - (128 - self.width),
            Value::Big(value) => self.width - value.bits() as u32,
        }
    }

    /// The number of clear bits below the lowest set bit; the width for zero.
    pub fn trailing_zeros(&self) -> u32 {
        match &self.value {
            Value::Small(value) => value.trailing_zeros().min(self.width),
            Value::Big(value) => value.trailing_zeros().map_or(self.width, |count| count as u32),
        }
    }

    /// `n`, if this is 2 to the power `n`.
    pub fn exact_log2(&self) -> Option<u32> {
        (self.popcount() == 1).then(|| self.trailing_zeros())
    }

    /// The unsigned value, if it fits.
    pub fn to_u128(&self) -> Option<u128> {
        match &self.value {
            Value::Small(value) => Some(*value),
            Value::Big(value) => value.to_u128(),
        }
    }

    /// The unsigned value, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        self.to_u128()?.try_into().ok()
    }

    /// The signed value, if it fits.
    pub fn to_i64(&self) -> Option<i64> {
        match &self.value {
            Value::Small(value) => as_signed(*value, self.width).try_into().ok(),
            Value::Big(_) => self.to_bigint().to_i64(),
        }
    }

    /// The unsigned value.
    pub fn to_biguint(&self) -> BigUint {
        match &self.value {
            Value::Small(value) => (*value).into(),
            Value::Big(value) => value.clone(),
        }
    }

    /// The signed value.
    pub fn to_bigint(&self) -> BigInt {
        let magnitude = BigInt::from(self.abs().to_biguint());
        if self.is_negative() { -magnitude } else { magnitude }
    }

    #[inline]
    fn combine(
        &self,
        other: &Self,
        small: impl FnOnce(u128, u128) -> u128,
        big: impl FnOnce(&BigUint, &BigUint) -> BigUint,
    ) -> Self {
        assert_eq!(self.width, other.width, "operands have one width");
        match (&self.value, &other.value) {
            (Value::Small(a), Value::Small(b)) => Self::new(self.width, small(*a, *b)),
            (Value::Big(a), Value::Big(b)) => Self::wrapping(self.width, big(a, b)),
            _ => unreachable!("the width decides the representation"),
        }
    }

    /// Bitwise complement.
    pub fn not(&self) -> Self {
        self.xor(&Self::ones(self.width))
    }

    /// Bitwise and.
    pub fn and(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a & b, |a, b| a & b)
    }

    /// Bitwise or.
    pub fn or(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a | b, |a, b| a | b)
    }

    /// Bitwise exclusive or.
    pub fn xor(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a ^ b, |a, b| a ^ b)
    }

    /// Wrapping negation.
    pub fn neg(&self) -> Self {
        Self::zero(self.width).sub(self)
    }

    /// Wrapping absolute value, which is the magnitude when read as unsigned.
    pub fn abs(&self) -> Self {
        self.negated_if(self.is_negative())
    }

    pub(crate) fn negated_if(&self, negate: bool) -> Self {
        if negate { self.neg() } else { self.clone() }
    }

    /// Wrapping addition.
    pub fn add(&self, other: &Self) -> Self {
        self.combine(other, u128::wrapping_add, |a, b| a + b)
    }

    /// Wrapping subtraction.
    pub fn sub(&self, other: &Self) -> Self {
        self.combine(other, u128::wrapping_sub, |a, b| (BigUint::one() << self.width) + a - b)
    }

    /// Wrapping multiplication.
    pub fn mul(&self, other: &Self) -> Self {
        self.combine(other, u128::wrapping_mul, |a, b| a * b)
    }

    /// Unsigned quotient; all ones for a divisor of zero.
    pub fn udiv(&self, other: &Self) -> Self {
        if other.is_zero() { Self::ones(self.width) } else { self.combine(other, |a, b| a / b, |a, b| a / b) }
    }

    /// Unsigned remainder; the dividend for a divisor of zero.
    pub fn urem(&self, other: &Self) -> Self {
        if other.is_zero() { self.clone() } else { self.combine(other, |a, b| a % b, |a, b| a % b) }
    }

    /// Signed quotient toward zero; for a divisor of zero, 1 if the dividend is negative, else -1.
    pub fn sdiv(&self, other: &Self) -> Self {
        self.abs().udiv(&other.abs()).negated_if(self.is_negative() != other.is_negative())
    }

    /// Remainder with the dividend's sign; the dividend for a divisor of zero.
    pub fn srem(&self, other: &Self) -> Self {
        self.abs().urem(&other.abs()).negated_if(self.is_negative())
    }

    /// This value as a shift amount, capped at the width.
    pub(crate) fn shift_amount(&self) -> u32 {
        self.to_u128().map_or(self.width, |amount| amount.min(self.width.into()) as u32)
    }

    /// Left shift; zero from the width on.
    pub fn shl(&self, amount: &Self) -> Self {
        self.shl_by(amount.shift_amount())
    }

    /// Logical right shift; zero from the width on.
    pub fn lshr(&self, amount: &Self) -> Self {
        self.lshr_by(amount.shift_amount())
    }

    /// Arithmetic right shift; copies of the sign from the width on.
    pub fn ashr(&self, amount: &Self) -> Self {
        if self.is_negative() { self.not().lshr(amount).not() } else { self.lshr(amount) }
    }

    /// Left shift by a number.
    pub fn shl_by(&self, amount: u32) -> Self {
        match &self.value {
            Value::Small(value) => Self::new(self.width, value.checked_shl(amount).unwrap_or(0)),
            Value::Big(value) => Self::wrapping(self.width, value << amount.min(self.width)),
        }
    }

    /// Logical right shift by a number.
    pub fn lshr_by(&self, amount: u32) -> Self {
        match &self.value {
            Value::Small(value) => Self::new(self.width, value.checked_shr(amount).unwrap_or(0)),
            Value::Big(value) => Self::wrapping(self.width, value >> amount),
        }
    }

    /// Unsigned `<`.
    pub fn ult(&self, other: &Self) -> bool {
        self.value < other.value
    }

    /// Unsigned `<=`.
    pub fn ule(&self, other: &Self) -> bool {
        !other.ult(self)
    }

    /// Signed `<`.
    pub fn slt(&self, other: &Self) -> bool {
        if self.is_negative() == other.is_negative() { self.ult(other) } else { self.is_negative() }
    }

    /// Signed `<=`.
    pub fn sle(&self, other: &Self) -> bool {
        !other.slt(self)
    }

    /// The `width` bits from bit `low` up.
    pub fn extract(&self, low: u32, width: u32) -> Self {
        assert!(low + width <= self.width, "an extract stays within its operand");
        self.lshr_by(low).resize(width)
    }

    /// `self` in the high bits and `low` in the low bits.
    pub fn concat(&self, low: &Self) -> Self {
        let width = self.width + low.width;
        self.resize(width).shl_by(low.width).or(&low.resize(width))
    }

    /// The concatenation of at least one part, with element 0 lowest.
    pub fn concat_all(parts: &[Self]) -> Self {
        assert!(!parts.is_empty(), "a concatenation has a part");
        if let [only] = parts {
            return only.clone();
        }
        let (low, high) = parts.split_at(parts.len() / 2);
        Self::concat_all(high).concat(&Self::concat_all(low))
    }

    /// Zero extension or truncation.
    pub fn resize(&self, width: u32) -> Self {
        match &self.value {
            Value::Small(value) => Self::new(width, *value),
            Value::Big(value) => Self::from_biguint(width, value),
        }
    }

    /// The lowest `width` bits.
    pub fn trunc(&self, width: u32) -> Self {
        self.extract(0, width)
    }

    /// Zero extension.
    pub fn zext(&self, width: u32) -> Self {
        assert!(width >= self.width, "an extension does not narrow");
        self.resize(width)
    }

    /// Sign extension.
    pub fn sext(&self, width: u32) -> Self {
        if self.is_negative() { self.not().zext(width).not() } else { self.zext(width) }
    }
}

impl fmt::Debug for Bits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#x}:{}", self.to_biguint(), self.width)
    }
}
