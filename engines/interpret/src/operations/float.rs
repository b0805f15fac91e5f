//! Floating point in the default environment. The bits of a NaN that an operation gives are a choice.

use std::cmp::Ordering;

use refines_ir::{FloatKind, FloatOp, FloatPredicate, FpClass};
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert, Round, Status};

use crate::value::{Lane, State, mask, signed};

/// Evaluates `$body` with `$format` as the type for `$kind`.
macro_rules! in_format {
    ($kind:expr, $format:ident => $body:expr) => {
        match $kind {
            FloatKind::Half => {
                type $format = Half;
                $body
            }
            FloatKind::BFloat => {
                type $format = BFloat;
                $body
            }
            FloatKind::Float => {
                type $format = Single;
                $body
            }
            FloatKind::Double => {
                type $format = Double;
                $body
            }
            FloatKind::X86Fp80 => {
                type $format = X87DoubleExtended;
                $body
            }
            FloatKind::Fp128 => {
                type $format = Quad;
                $body
            }
            FloatKind::PpcFp128 => unreachable!("no lane has this type"),
        }
    };
}

/// The value in the widest format, which holds every other exactly.
fn widen(kind: FloatKind, bits: u128) -> Quad {
    in_format!(kind, F => F::from_bits(bits).convert(&mut false).value)
}

fn narrow(kind: FloatKind, value: Quad) -> u128 {
    in_format!(kind, F => FloatConvert::<F>::convert(value, &mut false).value.to_bits())
}

/// The nearest `f64`.
pub fn to_f64(kind: FloatKind, bits: u128) -> f64 {
    match kind {
        FloatKind::Float => f32::from_bits(bits as u32).into(),
        FloatKind::Double => f64::from_bits(bits as u64),
        _ => f64::from_bits(narrow(FloatKind::Double, widen(kind, bits)) as u64),
    }
}

/// The bits of the nearest value of that format.
pub fn from_f64(kind: FloatKind, value: f64) -> u128 {
    match kind {
        FloatKind::Float => (value as f32).to_bits().into(),
        FloatKind::Double => value.to_bits().into(),
        _ => narrow(kind, widen(FloatKind::Double, value.to_bits().into())),
    }
}

pub(crate) fn class(kind: FloatKind, bits: u128) -> FpClass {
    let (signals, is_subnormal, is_zero, is_infinite, is_nan) = in_format!(kind, F => {
        let value = F::from_bits(bits);
        (value.is_signaling(), value.is_denormal(), value.is_zero(), value.is_infinite(), value.is_nan())
    });
    let by_sign = |negative, positive| if bits & sign_bit(kind) != 0 { negative } else { positive };
    match () {
        () if signals => FpClass::SNAN,
        () if is_nan => FpClass::QNAN,
        () if is_infinite => by_sign(FpClass::NEG_INF, FpClass::POS_INF),
        () if is_zero => by_sign(FpClass::NEG_ZERO, FpClass::POS_ZERO),
        () if is_subnormal => by_sign(FpClass::NEG_SUBNORMAL, FpClass::POS_SUBNORMAL),
        () => by_sign(FpClass::NEG_NORMAL, FpClass::POS_NORMAL),
    }
}

fn sign_bit(kind: FloatKind) -> u128 {
    1 << (kind.bits() - 1)
}

/// The lane for an operation that gave `bits`. Unless `is_certain`, LangRef allows other results.
fn result(kind: FloatKind, operands: &[Lane], bits: u128, is_certain: bool) -> Lane {
    let lane = Lane::derive(operands, kind.bits(), Some(bits), false, 0);
    let is_open = lane.is_defined() && (!is_certain || to_f64(kind, bits).is_nan());
    if is_open { Lane::chosen(bits, kind.bits()) } else { lane }
}

pub(crate) fn binary(op: FloatOp, kind: FloatKind, a: Lane, b: Lane) -> Lane {
    let bits = if matches!(kind, FloatKind::Float | FloatKind::Double) {
        // A double has over twice the digits of a float, so rounding twice changes nothing.
        let (x, y) = (to_f64(kind, a.bits), to_f64(kind, b.bits));
        from_f64(
            kind,
            match op {
                FloatOp::FAdd => x + y,
                FloatOp::FSub => x - y,
                FloatOp::FMul => x * y,
                FloatOp::FDiv => x / y,
                FloatOp::FRem => x % y,
            },
        )
    } else {
        in_format!(kind, F => {
            let (x, y) = (F::from_bits(a.bits), F::from_bits(b.bits));
            let result = match op {
                FloatOp::FAdd => x + y,
                FloatOp::FSub => x - y,
                FloatOp::FMul => x * y,
                FloatOp::FDiv => x / y,
                FloatOp::FRem => x.c_fmod(y),
            };
            result.value.to_bits()
        })
    };
    result(kind, &[a, b], bits, true)
}

pub(crate) fn negate(kind: FloatKind, lane: Lane) -> Lane {
    Lane::partly(lane.bits ^ sign_bit(kind), lane.open, lane.state, lane.origin)
}

fn order(kind: FloatKind, a: u128, b: u128) -> Option<Ordering> {
    match kind {
        FloatKind::Float | FloatKind::Double => to_f64(kind, a).partial_cmp(&to_f64(kind, b)),
        _ => widen(kind, a).partial_cmp(&widen(kind, b)),
    }
}

pub(crate) fn compare(predicate: FloatPredicate, kind: FloatKind, a: Lane, b: Lane) -> Lane {
    use FloatPredicate::*;
    let holds = match order(kind, a.bits, b.bits) {
        None => matches!(predicate, Uno | Ueq | Ugt | Uge | Ult | Ule | Une | True),
        Some(Ordering::Less) => matches!(predicate, Olt | Ole | One | Ord | Ult | Ule | Une | True),
        Some(Ordering::Equal) => matches!(predicate, Oeq | Oge | Ole | Ord | Ueq | Uge | Ule | True),
        Some(Ordering::Greater) => matches!(predicate, Ogt | Oge | One | Ord | Ugt | Uge | Une | True),
    };
    Lane::derive(&[a, b], 1, Some(holds.into()), false, 0)
}

pub(crate) fn convert(from: FloatKind, to: FloatKind, lane: Lane) -> Lane {
    result(to, &[lane], narrow(to, widen(from, lane.bits)), true)
}

pub(crate) fn from_integer(kind: FloatKind, bits: u128, width: u32, is_signed: bool) -> u128 {
    in_format!(kind, F => {
        if is_signed { F::from_i128(signed(bits, width)) } else { F::from_u128(bits) }.value.to_bits()
    })
}

/// The value rounded toward zero and saturated, and whether it fitted.
pub(crate) fn to_integer(kind: FloatKind, bits: u128, width: u32, is_signed: bool) -> (u128, bool) {
    let value = widen(kind, bits).round_to_integral(Round::TowardZero).value;
    if value.is_zero() || value.is_nan() {
        return (0, value.is_zero());
    }
    let magnitude = value.abs().to_u128(128);
    let largest = match (is_signed, value.is_negative()) {
        (false, false) => mask(width),
        (false, true) => 0,
        (true, is_negative) => (mask(width) >> 1) + u128::from(is_negative),
    };
    let fits = !magnitude.status.contains(Status::INVALID_OP) && magnitude.value <= largest;
    let magnitude = if fits { magnitude.value } else { largest };
    (if value.is_negative() { magnitude.wrapping_neg() & mask(width) } else { magnitude }, fits)
}

/// A lanewise intrinsic or function of libm whose first operand has that format, if `name` is one.
pub(crate) fn intrinsic(name: &str, kind: FloatKind, result_width: u32, operands: &[Lane]) -> Option<Lane> {
    let operand = |position: usize| operands.get(position).copied().unwrap_or(Lane::ZERO);
    let (a, b, c, sign) = (operand(0), operand(1), operand(2), sign_bit(kind));
    let round =
        |mode| result(kind, operands, narrow(kind, widen(kind, a.bits).round_to_integral(mode).value), true);
    let fused = || in_format!(kind, F => F::from_bits(a.bits).mul_add(F::from_bits(b.bits), F::from_bits(c.bits)).value.to_bits());
    let other = |bits| Lane::derive(operands, result_width, Some(bits), false, 0);
    Some(match name {
        "fabs" => Lane::partly(a.bits & !sign, a.open & !sign, a.state, a.origin),
        "copysign" => other(a.bits & !sign | b.bits & sign),
        "floor" => round(Round::TowardNegative),
        "ceil" => round(Round::TowardPositive),
        "trunc" => round(Round::TowardZero),
        "round" => round(Round::NearestTiesToAway),
        "rint" | "nearbyint" | "roundeven" => round(Round::NearestTiesToEven),
        "fma" => result(kind, operands, fused(), true),
        "fmuladd" => {
            let apart = binary(FloatOp::FAdd, kind, binary(FloatOp::FMul, kind, a, b), c);
            result(kind, operands, apart.bits, apart.bits == fused())
        }
        "fmod" => binary(FloatOp::FRem, kind, a, b),
        "minnum" | "maxnum" | "minimum" | "maximum" | "minimumnum" | "maximumnum" => {
            extreme(name, kind, a, b)
        }
        "is.fpclass" => other(FpClass::from_bits(b.bits as u32).intersects(class(kind, a.bits)).into()),
        "fptosi.sat" => other(to_integer(kind, a.bits, result_width, true).0),
        "fptoui.sat" => other(to_integer(kind, a.bits, result_width, false).0),
        _ if matches!(kind, FloatKind::Float | FloatKind::Double) => {
            let value = approximate(name, to_f64(kind, a.bits), to_f64(kind, b.bits))?;
            result(kind, operands, from_f64(kind, value), name == "sqrt")
        }
        _ => return None,
    })
}

fn extreme(name: &str, kind: FloatKind, a: Lane, b: Lane) -> Lane {
    let (class_a, class_b) = (class(kind, a.bits), class(kind, b.bits));
    let is_num = name.ends_with("num");
    let takes_a = match order(kind, a.bits, b.bits) {
        None => class_a.intersects(FpClass::NAN) != is_num,
        Some(Ordering::Equal) => (a.bits & sign_bit(kind) != 0) == name.starts_with("min"),
        Some(order) => order.is_lt() == name.starts_with("min"),
    };
    // Releases differ on what `minnum` and `maxnum` do with a signalling NaN, and with zeros of both signs.
    let classes = class_a | class_b;
    let is_disputed =
        matches!(name, "minnum" | "maxnum") && (classes.contains(FpClass::SNAN) || classes == FpClass::ZERO);
    result(kind, &[a, b], if takes_a { a.bits } else { b.bits }, !is_disputed)
}

fn approximate(name: &str, x: f64, y: f64) -> Option<f64> {
    Some(match name {
        "sqrt" => x.sqrt(),
        "cbrt" => x.cbrt(),
        "sin" => x.sin(),
        "cos" => x.cos(),
        "tan" => x.tan(),
        "asin" => x.asin(),
        "acos" => x.acos(),
        "atan" => x.atan(),
        "atan2" => x.atan2(y),
        "sinh" => x.sinh(),
        "cosh" => x.cosh(),
        "tanh" => x.tanh(),
        "exp" => x.exp(),
        "exp2" => x.exp2(),
        "log" => x.ln(),
        "log2" => x.log2(),
        "log10" => x.log10(),
        "pow" => x.powf(y),
        "hypot" => x.hypot(y),
        _ => return None,
    })
}

/// Whether a lane is in one of the classes, or `None` if that depends on a choice.
pub(crate) fn is_in(classes: FpClass, kind: FloatKind, lane: Lane) -> Option<bool> {
    match lane.state {
        State::Defined => Some(classes.intersects(class(kind, lane.bits))),
        State::Poison => Some(false),
        _ => classes.is_empty().then_some(false),
    }
}
