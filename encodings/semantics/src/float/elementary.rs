//! Functions such as `sin` and `pow`, whose results IEEE 754 does not fix.
//!
//! Each is an unknown function, inside terms that give it the special values of C's Annex F, its
//! symmetry, its sign and its range.

use refines_ir::FloatPredicate;
use refines_term::{FloatFormat, FloatOp, Op, Rounding, Term};

use super::function::{heeds_signal, scale};
use crate::machine::{Machine, Observation};
use crate::model::{Approximation, Elementary};
use crate::value::Floats;

/// What is known of a function at some arguments.
struct KnownFacts {
    /// The arguments of the unknown function.
    arguments: Vec<Term>,
    /// Conditions with the result under each. The first that holds counts.
    special: Vec<(Term, Term)>,
    /// Elsewhere, the sign if it is known, and the greatest magnitude.
    sign: Option<Term>,
    bound: Term,
}

/// The result of a function, up to the choice of a NaN.
pub fn elementary<'m>(
    m: &mut impl Machine<'m>,
    function: Elementary,
    f: Floats<'_>,
    x: &[Term],
    signalling: Term,
) -> Term {
    let t = m.terms();
    if let (Elementary::Exp2, Op::Float(FloatOp::FromInt { signed }, _)) = (function, t.op(x[0])) {
        let whole = t.operands(x[0])[0];
        let exponent = if signed { whole } else { t.zext(whole, t.width(whole) + 1) };
        return scale(f, f.number(1.0), exponent);
    }
    let facts = match function {
        Elementary::Pow if x[0] == f.number(2.0) => {
            return elementary(m, Elementary::Exp2, f, &x[1..], signalling);
        }
        Elementary::Pow if x[0] == f.number(10.0) => {
            return elementary(m, Elementary::Exp10, f, &x[1..], signalling);
        }
        Elementary::Pow => power(f, x[0], x[1], heeds_signal(m, f, x, signalling)),
        Elementary::Powi => integer_power(f, x[0], x[1], heeds_signal(m, f, &x[..1], signalling)),
        Elementary::Atan2 => angle(f, x[0], x[1]),
        _ => unary(function, f, x[0]),
    };
    let ordinary = t.not(t.any(facts.special.iter().map(|&(when, _)| when)));
    let key = [&[t.int(8, f.format as u64)], &facts.arguments[..]].concat();
    let unknown = m.world_mut().floats.unknown(t, function.name(), f.format.width(), &key);
    if ordinary != Term::FALSE {
        m.approximate_when(ordinary, Approximation::ElementaryFunction(function.name()));
        note_constant_arguments(m, function, f, &facts.arguments, unknown);
    }
    let magnitude = t.umin(f.magnitude(regular(f, unknown)), f.magnitude(facts.bound));
    let bounded = t.concat(facts.sign.unwrap_or_else(|| f.sign(unknown)), magnitude);
    let result = facts.special.iter().rev().fold(bounded, |rest, &(when, value)| t.ite(when, value, rest));
    match function {
        _ if function.is_odd() || function == Elementary::Atan2 => t.xor(result, f.zero(f.sign(x[0]))),
        _ => result,
    }
}

/// If all arguments are constants, tells the machine what an accurate library gives for `unknown`.
fn note_constant_arguments<'m>(
    m: &mut impl Machine<'m>,
    function: Elementary,
    f: Floats<'_>,
    arguments: &[Term],
    unknown: Term,
) {
    let t = m.terms();
    let value = |(index, &argument): (usize, &Term)| match (function, index) {
        (Elementary::Powi, 1) => t.as_const(argument)?.to_i64().map(|power| power as f64),
        _ => f.as_f64(argument),
    };
    let values: Option<Vec<f64>> = arguments.iter().enumerate().map(value).collect();
    let Some(result) = values.and_then(|values| evaluate_f64(function, &values)) else { return };
    if f.format.width() <= 64 {
        m.notice(Observation::ElementaryOfConstants { format: f.format, result: unknown, value: result });
    }
}

/// The value of a function on `f64`s, if it is known.
fn evaluate_f64(function: Elementary, x: &[f64]) -> Option<f64> {
    Some(match function {
        Elementary::Sin => libm::sin(x[0]),
        Elementary::Cos => libm::cos(x[0]),
        Elementary::Tan => libm::tan(x[0]),
        Elementary::Asin => libm::asin(x[0]),
        Elementary::Acos => libm::acos(x[0]),
        Elementary::Atan => libm::atan(x[0]),
        Elementary::Sinh => libm::sinh(x[0]),
        Elementary::Cosh => libm::cosh(x[0]),
        Elementary::Tanh => libm::tanh(x[0]),
        Elementary::Asinh => libm::asinh(x[0]),
        Elementary::Acosh => libm::acosh(x[0]),
        Elementary::Atanh => libm::atanh(x[0]),
        Elementary::Cbrt => libm::cbrt(x[0]),
        Elementary::Erf => libm::erf(x[0]),
        Elementary::Expm1 => libm::expm1(x[0]),
        Elementary::Log1p => libm::log1p(x[0]),
        Elementary::Exp => libm::exp(x[0]),
        Elementary::Exp2 => libm::exp2(x[0]),
        Elementary::Exp10 => libm::exp10(x[0]),
        Elementary::Log => libm::log(x[0]),
        Elementary::Log2 => libm::log2(x[0]),
        Elementary::Log10 => libm::log10(x[0]),
        Elementary::Atan2 => libm::atan2(x[0], x[1]),
        Elementary::Pow | Elementary::Powi => libm::pow(x[0], x[1]),
        Elementary::SinPi | Elementary::CosPi => return None,
    })
}

/// `bits` with the leading bit that its exponent calls for.
fn regular(f: Floats<'_>, bits: Term) -> Term {
    let t = f.t;
    if f.format != FloatFormat::X87 {
        return bits;
    }
    t.concat_all(&[f.fraction(bits), t.is_nonzero(f.exponent(bits)), f.exponent(bits), f.sign(bits)])
}

/// A function of one number. One with a symmetry is described for the absolute value.
fn unary(function: Elementary, f: Floats<'_>, x: Term) -> KnownFacts {
    use Elementary::*;
    let t = f.t;
    let x = if function.is_odd() || function.is_even() { f.abs(x) } else { x };
    let [zero, one, four, infinity] = [0.0, 1.0, 4.0, f64::INFINITY].map(|value| f.number(value));
    let finite = largest_finite(f);
    let (is_zero, is_infinite, is_one) = (f.is_zero(x), f.is_infinite(x), t.eq(x, one));
    let (beyond_one, positive) = (t.ugt(f.magnitude(x), f.magnitude(one)), Some(Term::FALSE));
    let (mut special, sign, bound) = match function {
        Sin | SinPi => (vec![(is_zero, zero), (is_infinite, f.nan())], None, one),
        Cos | CosPi => (vec![(is_zero, one), (is_infinite, f.nan())], None, one),
        // In `half`, a tangent can overflow.
        Tan => (
            vec![(is_zero, zero), (is_infinite, f.nan())],
            None,
            if f.format == FloatFormat::Half { infinity } else { finite },
        ),
        Asin => (vec![(is_zero, zero), (beyond_one, f.nan())], positive, four),
        Acos => (vec![(is_one, zero), (beyond_one, f.nan())], positive, four),
        Atan => (vec![(is_zero, zero)], positive, four),
        Sinh => (vec![(is_zero, zero), (is_infinite, infinity)], positive, infinity),
        Cosh => (vec![(is_zero, one), (is_infinite, infinity)], positive, infinity),
        Asinh | Cbrt => (vec![(is_zero, zero), (is_infinite, infinity)], positive, finite),
        Acosh => {
            let is_outside = f.compare(FloatPredicate::Olt, x, one);
            (vec![(is_outside, f.nan()), (is_one, zero), (is_infinite, infinity)], positive, finite)
        }
        Atanh => (vec![(is_zero, zero), (is_one, infinity), (beyond_one, f.nan())], positive, finite),
        Expm1 => {
            let special = vec![(is_zero, x), (is_infinite, t.ite(f.sign(x), f.neg(one), infinity))];
            (special, Some(f.sign(x)), t.ite(f.sign(x), one, infinity))
        }
        Log1p => {
            let (is_pole, is_outside) = (t.eq(x, f.neg(one)), t.and(f.sign(x), beyond_one));
            let special =
                vec![(is_pole, f.neg(infinity)), (is_outside, f.nan()), (t.or(is_zero, is_infinite), x)];
            (special, Some(f.sign(x)), finite)
        }
        Tanh | Erf => (vec![(is_zero, zero), (is_infinite, one)], positive, one),
        Exp | Exp2 | Exp10 => {
            let special = vec![(is_zero, one), (is_infinite, t.ite(f.sign(x), zero, infinity))];
            (special, positive, t.ite(f.sign(x), one, infinity))
        }
        Log | Log2 | Log10 => {
            let special = vec![
                (is_zero, f.neg(infinity)),
                (f.sign(x), f.nan()),
                (is_one, zero),
                (is_infinite, infinity),
            ];
            (special, Some(t.not(beyond_one)), finite)
        }
        Atan2 | Pow | Powi => unreachable!("{function:?} has two operands"),
    };
    special.insert(0, (f.is_nan(x), f.nan()));
    KnownFacts { arguments: vec![x], special, sign, bound }
}

/// `atan2`, for the absolute value of `y`.
fn angle(f: Floats<'_>, y: Term, x: Term) -> KnownFacts {
    let t = f.t;
    let along_axis = t.and(t.not(f.sign(x)), t.or(f.is_zero(y), t.and(f.is_infinite(x), f.is_finite(y))));
    let special = vec![(t.or(f.is_nan(x), f.is_nan(y)), f.nan()), (along_axis, f.number(0.0))];
    KnownFacts { arguments: vec![f.abs(y), x], special, sign: Some(Term::FALSE), bound: f.number(4.0) }
}

/// `pow`.
fn power(f: Floats<'_>, x: Term, y: Term, signals: Term) -> KnownFacts {
    let t = f.t;
    let is_whole = |a| t.eq(f.core(FloatOp::RoundToIntegral(Rounding::TowardZero), &[a]), a);
    let is_odd = t.and(is_whole(y), t.not(is_whole(f.core(FloatOp::Mul, &[y, f.number(0.5)]))));
    let [zero, one, infinity] = [0.0, 1.0, f64::INFINITY].map(|value| f.number(value));
    let grows = t.xor(f.compare(FloatPredicate::Ogt, f.abs(x), one), f.sign(y));
    let has_no_root = t.all([f.sign(x), f.is_finite(x), t.not(f.is_zero(x)), t.not(is_whole(y))]);
    let first = vec![
        (signals, f.nan()),
        (t.or(f.is_zero(y), t.eq(x, one)), one),
        (t.any([f.is_nan(x), f.is_nan(y), has_no_root]), f.nan()),
        (f.is_infinite(y), t.ite(t.eq(f.abs(x), one), one, t.ite(grows, infinity, zero))),
    ];
    let is = |value| t.eq(y, f.number(value));
    raised(f, x, y, first, Exponent { is_odd, is_negative: f.sign(y), is: &is })
}

/// `powi`.
fn integer_power(f: Floats<'_>, x: Term, n: Term, signals: Term) -> KnownFacts {
    let t = f.t;
    let n = t.sext(n, t.width(n).max(64));
    let first = vec![(signals, f.nan()), (t.is_zero(n), f.number(1.0)), (f.is_nan(x), f.nan())];
    let is = |value| t.eq(n, t.signed(t.width(n), value as i64));
    raised(f, x, n, first, Exponent { is_odd: t.bit(n, 0), is_negative: t.is_negative(n), is: &is })
}

/// What matters of an exponent, whether it is an integer or not.
struct Exponent<'a> {
    is_odd: Term,
    is_negative: Term,
    is: &'a dyn Fn(f64) -> Term,
}

/// What `pow` and `powi` have in common, after the `special` cases of each.
fn raised(
    f: Floats<'_>,
    x: Term,
    y: Term,
    mut special: Vec<(Term, Term)>,
    exponent: Exponent<'_>,
) -> KnownFacts {
    let t = f.t;
    let [zero, one, infinity] = [0.0, 1.0, f64::INFINITY].map(|value| f.number(value));
    let sign = t.and(f.sign(x), exponent.is_odd);
    let extreme = t.ite(t.xor(f.is_infinite(x), exponent.is_negative), infinity, zero);
    if t.as_const(y).is_some() {
        special.push(((exponent.is)(2.0), f.core(FloatOp::Mul, &[x, x])));
        special.push(((exponent.is)(-1.0), f.core(FloatOp::Div, &[one, x])));
    }
    special.extend([
        ((exponent.is)(1.0), x),
        (t.or(f.is_zero(x), f.is_infinite(x)), f.with_sign(sign, extreme)),
        (t.eq(f.abs(x), one), f.with_sign(sign, one)),
    ]);
    KnownFacts { arguments: vec![f.abs(x), y], special, sign: Some(sign), bound: infinity }
}

fn largest_finite(f: Floats<'_>) -> Term {
    let t = f.t;
    f.compose(Term::FALSE, t.signed(f.format.exponent_bits(), -2), t.ones(f.format.precision() - 1))
}
