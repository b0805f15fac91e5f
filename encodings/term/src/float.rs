//! The IEEE 754 operations on bit patterns, evaluated in software.

use num_bigint::BigUint;
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert, Round};

use crate::Bits;

/// A binary floating-point format. From the top: sign, exponent, significand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatFormat {
    /// IEEE binary16.
    Half,
    /// The top half of a binary32.
    BFloat,
    /// IEEE binary32.
    Single,
    /// IEEE binary64.
    Double,
    /// The 80-bit format of x87, which stores the leading bit of the significand.
    X87,
    /// IEEE binary128.
    Quad,
}

/// Evaluates `$body` with `$name` standing for the software type of `$format`.
macro_rules! with_type {
    ($name:ident = $format:expr, $body:expr) => {
        with_type!($name = $format, $body; Half Half, BFloat BFloat, Single Single, Double Double, X87 X87DoubleExtended, Quad Quad)
    };
    ($name:ident = $format:expr, $body:expr; $($variant:ident $software:ty),*) => {
        match $format {
            $(FloatFormat::$variant => {
                type $name = $software;
                $body
            })*
        }
    };
}

impl FloatFormat {
    /// The number of bits in a value.
    pub fn width(self) -> u32 {
        with_type!(F = self, F::BITS as u32)
    }

    /// The number of significant bits, counting the leading one.
    pub fn precision(self) -> u32 {
        with_type!(F = self, F::PRECISION as u32)
    }

    /// The size of the exponent field.
    pub fn exponent_bits(self) -> u32 {
        self.width() - 1 - self.significand_bits()
    }

    /// The size of the significand field. Only for x87 does that include the leading bit.
    pub fn significand_bits(self) -> u32 {
        self.precision() - u32::from(self != Self::X87)
    }

    /// The positive quiet NaN without payload, which is the only NaN that an operation returns.
    pub fn canonical_nan(self) -> Bits {
        with_type!(F = self, encode(F::NAN))
    }
}

/// A direction in which to round to an integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rounding {
    /// To the nearest, ties to even.
    NearestEven,
    /// To the nearest, ties away from zero.
    NearestAway,
    /// Toward positive infinity.
    Up,
    /// Toward negative infinity.
    Down,
    /// Toward zero.
    TowardZero,
}

/// An operation in some format. Results round to nearest even, and every NaN result is
/// [`FloatFormat::canonical_nan`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatOp {
    /// `a + b`.
    Add,
    /// `a * b`.
    Mul,
    /// `a / b`.
    Div,
    /// C's `fmod(a, b)`.
    Rem,
    /// The square root.
    Sqrt,
    /// `a * b + c`, rounded once.
    Fma,
    /// An integral value in the same format.
    RoundToIntegral(Rounding),
    /// From the operation's format to another.
    Convert {
        /// The format of the result.
        to: FloatFormat,
    },
    /// From an integer of any width.
    FromInt {
        /// Whether the integer is in two's complement.
        signed: bool,
    },
    /// To an integer: toward zero, saturating, and 0 for a NaN.
    ToInt {
        /// Whether the integer is in two's complement.
        signed: bool,
        /// The width of the integer.
        width: u32,
    },
    /// C's `ldexp(a, b)`, where `b` is a signed integer of 32 bits.
    Scale,
}

impl FloatOp {
    pub(crate) fn result_width(self, format: FloatFormat) -> u32 {
        match self {
            Self::Convert { to } => to.width(),
            Self::ToInt { width, .. } => width,
            _ => format.width(),
        }
    }

    pub(crate) fn accepts(self, format: FloatFormat, operand_widths: &[u32]) -> bool {
        let float = format.width();
        match self {
            Self::Add | Self::Mul | Self::Div | Self::Rem => operand_widths == [float; 2],
            Self::Fma => operand_widths == [float; 3],
            Self::Scale => operand_widths == [float, 32],
            Self::FromInt { .. } => operand_widths.len() == 1,
            Self::Sqrt | Self::RoundToIntegral(_) | Self::Convert { .. } | Self::ToInt { .. } => {
                operand_widths == [float]
            }
        }
    }
}

/// The result of an operation on values.
pub(crate) fn evaluate(op: FloatOp, format: FloatFormat, operands: &[Bits]) -> Bits {
    with_type!(F = format, evaluate_as::<F>(op, operands))
}

/// A software format that converts to and from the widest one, which holds every other exactly.
trait Software: Float + FloatConvert<Quad> {}

impl<F: Float + FloatConvert<Quad>> Software for F {}

fn evaluate_as<F: Software>(op: FloatOp, operands: &[Bits]) -> Bits {
    let operand = |index: usize| F::from_bits(operands[index].to_u128().expect("a float fits in 128 bits"));
    match op {
        FloatOp::Add => encode((operand(0) + operand(1)).value),
        FloatOp::Mul => encode((operand(0) * operand(1)).value),
        FloatOp::Div => encode((operand(0) / operand(1)).value),
        FloatOp::Rem => encode(operand(0).c_fmod(operand(1)).value),
        FloatOp::Sqrt => encode(square_root(operand(0))),
        FloatOp::Fma => encode(operand(0).mul_add(operand(1), operand(2)).value),
        FloatOp::RoundToIntegral(rounding) => encode(operand(0).round_to_integral(rounding.into()).value),
        FloatOp::Convert { to } => {
            let exact: Quad = operand(0).convert(&mut false).value;
            with_type!(To = to, encode::<To>(exact.convert(&mut false).value))
        }
        FloatOp::FromInt { signed } => encode(from_integer::<F>(&operands[0], signed)),
        FloatOp::ToInt { signed, width } => to_integer(operand(0).convert(&mut false).value, signed, width),
        FloatOp::Scale => {
            let exponent = operands[1].to_i64().expect("the exponent has 32 bits");
            encode(operand(0).scalbn(exponent as i32))
        }
    }
}

impl From<Rounding> for Round {
    fn from(rounding: Rounding) -> Self {
        match rounding {
            Rounding::NearestEven => Self::NearestTiesToEven,
            Rounding::NearestAway => Self::NearestTiesToAway,
            Rounding::Up => Self::TowardPositive,
            Rounding::Down => Self::TowardNegative,
            Rounding::TowardZero => Self::TowardZero,
        }
    }
}

fn encode<F: Float>(value: F) -> Bits {
    Bits::new(F::BITS as u32, if value.is_nan() { F::NAN } else { value }.to_bits())
}

/// Writes the magnitude of a finite non-zero value as `significand * 2^exponent`, with a
/// significand of exactly `F::PRECISION` bits.
fn decompose<F: Float>(value: F) -> (BigUint, i32) {
    let exponent = value.ilogb() - (F::PRECISION as i32 - 1);
    (value.abs().scalbn(-exponent).to_u128(128).value.into(), exponent)
}

fn square_root<F: Float>(value: F) -> F {
    if value.is_negative() && !value.is_zero() {
        return F::NAN;
    }
    if !value.is_finite_non_zero() {
        return value;
    }
    // The root gets at least two bits more than the format holds, the last of which records
    // whether anything was left over. That is all that rounding needs.
    let (significand, exponent) = decompose(value);
    let least_shift = F::PRECISION as i32 + 4;
    let shift = least_shift + (exponent - least_shift).rem_euclid(2);
    let square = significand << shift;
    let root = square.sqrt();
    let inexact = &root * &root != square;
    let root = u128::try_from(root).expect("the root has at most 116 bits");
    F::from_u128(root | u128::from(inexact)).value.scalbn((exponent - shift) / 2)
}

fn from_integer<F: Float>(integer: &Bits, signed: bool) -> F {
    let negative = signed && integer.is_negative();
    let magnitude = integer.negated_if(negative);
    // Bits beyond the top 128 matter to rounding only in whether any is set.
    let dropped = (magnitude.width() - magnitude.leading_zeros()).saturating_sub(128);
    let top = magnitude.lshr_by(dropped).to_u128().expect("128 bits are left");
    let inexact = magnitude.trailing_zeros() < dropped;
    let value = F::from_u128(top | u128::from(inexact)).value.scalbn(dropped as i32);
    if negative { -value } else { value }
}

fn to_integer(value: Quad, signed: bool, width: u32) -> Bits {
    let negative = value.is_negative();
    let whole = value.round_to_integral(Round::TowardZero).value;
    if whole.is_nan() || whole.is_zero() || (negative && !signed) {
        return Bits::zero(width);
    }
    if whole.is_infinite() || whole.ilogb().cast_unsigned() >= width - u32::from(signed) {
        return match (signed, negative) {
            (false, _) => Bits::ones(width),
            (true, false) => Bits::signed_max(width),
            (true, true) => Bits::signed_min(width),
        };
    }
    let (significand, exponent) = decompose(whole);
    let magnitude = if exponent < 0 { significand >> -exponent } else { significand << exponent };
    Bits::from_biguint(width, &magnitude).negated_if(negative)
}
