//! The values of integer and floating-point literals.

use num_bigint::{BigInt, BigUint};
use rustc_apfloat::{Float, FloatConvert, ieee, ppc};

use crate::FloatKind;

/// The value of `12`, `-12`, `u0xC` or `s0xC`, whose highest set bit is the sign.
pub(super) fn integer(text: &str) -> Option<BigInt> {
    if let Some(digits) = text.strip_prefix("u0x") {
        return Some(natural(digits, 16)?.into());
    }
    if let Some(digits) = text.strip_prefix("s0x") {
        let bits = natural(digits, 16)?;
        let modulus = BigInt::from(u8::from(bits.bits() > 0)) << bits.bits();
        return Some(BigInt::from(bits) - modulus);
    }
    match text.strip_prefix('-') {
        Some(digits) => Some(-BigInt::from(natural(digits, 10)?)),
        None => Some(natural(text, 10)?.into()),
    }
}

fn natural(digits: &str, radix: u32) -> Option<BigUint> {
    digits
        .chars()
        .all(|digit| digit.is_digit(radix))
        .then(|| BigUint::parse_bytes(digits.as_bytes(), radix))?
}

/// The low `bits` bits of `value`, in two's complement.
pub(super) fn truncate(value: BigInt, bits: u32) -> BigUint {
    match BigUint::try_from(value) {
        Ok(value) if value.bits() <= bits.into() => value,
        Ok(value) => value & ((BigUint::from(1u8) << bits) - 1u8),
        Err(negative) => (negative.into_original() & ((BigInt::from(1) << bits) - 1u8)).into_parts().1,
    }
}

/// The bits of a literal of type `kind`. `payload` is the number in `+nan(...)`.
pub(super) fn float(text: &str, payload: Option<&str>, kind: FloatKind) -> Option<u128> {
    if let Some(digits) = text.strip_prefix("f0x") {
        return hexadecimal(digits, kind.bits());
    }
    if let Some(digits) = text.strip_prefix("0x").filter(|digits| !digits.contains(['p', 'P'])) {
        return legacy_bits(digits, kind);
    }
    let payload = match payload {
        Some(text) => Some(hexadecimal(text.strip_prefix("0x")?, u128::BITS)?),
        None => None,
    };
    match kind {
        FloatKind::Half => value::<ieee::Half>(text, payload),
        FloatKind::BFloat => value::<ieee::BFloat>(text, payload),
        FloatKind::Float => value::<ieee::Single>(text, payload),
        FloatKind::Double => value::<ieee::Double>(text, payload),
        FloatKind::X86Fp80 => value::<ieee::X87DoubleExtended>(text, payload),
        FloatKind::Fp128 => value::<ieee::Quad>(text, payload),
        FloatKind::PpcFp128 => value::<ppc::DoubleDouble>(text, payload),
    }
}

fn hexadecimal(digits: &str, bits: u32) -> Option<u128> {
    natural(digits, 16).filter(|value| value.bits() <= bits.into())?.try_into().ok()
}

/// A literal that gives a value, not bits. It is rounded to the nearest of `F`.
fn value<F: Float>(text: &str, payload: Option<u128>) -> Option<u128> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let magnitude = match (unsigned, payload) {
        ("inf", None) => F::INFINITY,
        ("qnan", None) | ("nan", Some(_)) => F::qnan(payload),
        ("snan", Some(_)) => F::snan(payload),
        (_, None) if is_finite_literal(unsigned) => unsigned.parse().ok()?,
        _ => return None,
    };
    Some(if text.starts_with('-') { -magnitude } else { magnitude }.to_bits())
}

fn is_finite_literal(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_digit()) && text.contains(['.', 'p', 'P'])
}

/// What follows `0x`: a letter that names the format and its bits, or the bits of a `double`.
fn legacy_bits(text: &str, kind: FloatKind) -> Option<u128> {
    let word = |digits: &str| if digits.is_empty() { Some(0) } else { hexadecimal(digits, 64) };
    match (text.split_at_checked(1)?, kind) {
        (("H", digits), FloatKind::Half) | (("R", digits), FloatKind::BFloat) => hexadecimal(digits, 16),
        (("K", digits), FloatKind::X86Fp80) => {
            let (exponent, significand) = digits.split_at(digits.len().min(4));
            Some(hexadecimal(exponent, 16)? << 64 | word(significand)?)
        }
        (("L", digits), FloatKind::Fp128) | (("M", digits), FloatKind::PpcFp128) => {
            let (low, high) = digits.split_at_checked(16).unwrap_or(("", digits));
            Some(word(high)? << 64 | word(low)?)
        }
        (_, FloatKind::Half) => narrow::<ieee::Half>(hexadecimal(text, 64)?),
        (_, FloatKind::BFloat) => narrow::<ieee::BFloat>(hexadecimal(text, 64)?),
        (_, FloatKind::Float) => narrow::<ieee::Single>(hexadecimal(text, 64)?),
        (_, FloatKind::Double) => hexadecimal(text, 64),
        _ => None,
    }
}

/// The bits in `F` of a `double` that it can hold exactly. A signalling NaN stays one.
fn narrow<F: Float>(bits: u128) -> Option<u128>
where
    ieee::Double: FloatConvert<F>,
{
    let double = ieee::Double::from_bits(bits);
    let mut loses_information = false;
    let narrowed: F = double.convert(&mut loses_information).value;
    let quiet_bit = u128::from(double.is_signaling()) << (F::PRECISION - 2);
    (!loses_information).then(|| narrowed.to_bits() & !quiet_bit)
}
