//! The IEEE 754 result of each operation that gives a floating-point number.

use refines_term::{FloatOp, Rounding, Term};

use super::choice::{flush_input, unwrap_choices};
use super::elementary::elementary;
use crate::machine::{Choice, Machine};
use crate::model::{FloatFunction, OnNan};
use crate::value::Floats;

impl FloatFunction {
    /// For a zero result, whether zeros of other signs among the operands would give the other zero.
    pub fn zero_follows_operands(self, f: Floats<'_>, operands: &[Term]) -> Term {
        let (t, zero) = (f.t, |index: usize| f.is_zero(operands[index]));
        match self {
            Self::Min(_) | Self::Max(_) | Self::FromInt { .. } => Term::TRUE,
            Self::Abs | Self::CopySign => Term::FALSE,
            Self::Mul | Self::Fma | Self::MulAdd => t.or(zero(0), zero(1)),
            Self::Elementary(function) if !function.is_odd() => Term::FALSE,
            _ => zero(0),
        }
    }
}

/// The result, rounded to nearest, up to the choice of a NaN. `signalling` says whether an
/// operand is a signalling NaN.
pub fn ieee_result<'m>(
    m: &mut impl Machine<'m>,
    function: FloatFunction,
    f: Floats<'_>,
    x: &[Term],
    signalling: Term,
) -> Term {
    let t = m.terms();
    match function {
        FloatFunction::Neg => f.neg(x[0]),
        FloatFunction::Abs => f.abs(x[0]),
        FloatFunction::CopySign => f.with_sign(f.sign(x[1]), x[0]),
        FloatFunction::Add => f.core(FloatOp::Add, x),
        FloatFunction::Sub => f.core(FloatOp::Add, &[x[0], f.neg(x[1])]),
        FloatFunction::Mul => f.core(FloatOp::Mul, x),
        FloatFunction::Div => f.core(FloatOp::Div, x),
        FloatFunction::Rem => f.core(FloatOp::Rem, x),
        FloatFunction::Sqrt => f.core(FloatOp::Sqrt, x),
        FloatFunction::Fma => fused(m, f, x),
        FloatFunction::MulAdd => multiply_add(m, f, x),
        FloatFunction::Round(rounding) => f.core(FloatOp::RoundToIntegral(rounding), x),
        FloatFunction::Convert(to) => f.core(FloatOp::Convert { to }, x),
        FloatFunction::FromInt { signed } => f.core(FloatOp::FromInt { signed }, x),
        FloatFunction::Scale => scale(f, x[0], x[1]),
        FloatFunction::Canonicalize => x[0],
        FloatFunction::Min(on_nan) => extremum(m, f, false, on_nan, x, signalling),
        FloatFunction::Max(on_nan) => extremum(m, f, true, on_nan, x, signalling),
        FloatFunction::Significand => {
            t.ite(t.and(f.is_finite(x[0]), t.not(f.is_zero(x[0]))), f.normalise(x[0]).0, x[0])
        }
        FloatFunction::FractionalPart => {
            let whole = f.core(FloatOp::RoundToIntegral(Rounding::TowardZero), x);
            let rest = f.core(FloatOp::Add, &[x[0], f.neg(whole)]);
            f.with_sign(f.sign(x[0]), t.ite(f.is_infinite(x[0]), f.number(0.0), rest))
        }
        FloatFunction::Elementary(function) => elementary(m, function, f, x, signalling),
    }
}

/// `fma`, as a plain sum if the product needs no rounding.
fn fused<'m>(m: &mut impl Machine<'m>, f: Floats<'_>, x: &[Term]) -> Term {
    let is_trivial = |&a: &Term| f.abs(a) == f.number(1.0) || f.is_zero(a) == Term::TRUE;
    if x[..2].iter().any(is_trivial) {
        let product = bare_core(m, f, FloatOp::Mul, &x[..2]);
        return bare_core(m, f, FloatOp::Add, &[product, x[2]]);
    }
    bare_core(m, f, FloatOp::Fma, x)
}

/// An IEEE 754 operation, with any NaN where its result is one.
fn bare_core<'m>(m: &mut impl Machine<'m>, f: Floats<'_>, op: FloatOp, x: &[Term]) -> Term {
    unwrap_choices(m, f, f.core(op, x)).number
}

fn multiply_add<'m>(m: &mut impl Machine<'m>, f: Floats<'_>, x: &[Term]) -> Term {
    let (t, fused, product) = (m.terms(), fused(m, f, x), bare_core(m, f, FloatOp::Mul, &x[..2]));
    let product = flush_input(m, f, product);
    let apart = bare_core(m, f, FloatOp::Add, &[product, x[2]]);
    if apart == fused {
        return fused;
    }
    let about = m.plain(fused);
    t.ite(m.choose(Choice::Fuse(f.format), &[about, apart], Term::TRUE), fused, apart)
}

fn extremum<'m>(
    m: &mut impl Machine<'m>,
    f: Floats<'_>,
    is_max: bool,
    on_nan: OnNan,
    x: &[Term],
    signalling: Term,
) -> Term {
    let (t, a, b) = (m.terms(), x[0].min(x[1]), x[0].max(x[1]));
    let chosen = t.ite(if is_max { f.precedes(b, a) } else { f.precedes(a, b) }, a, b);
    let number = t.ite(f.is_nan(a), b, t.ite(f.is_nan(b), a, chosen));
    let gives_nan = match on_nan {
        OnNan::Propagate => return t.ite(t.or(f.is_nan(a), f.is_nan(b)), f.nan(), chosen),
        OnNan::Ignore => Term::FALSE,
        OnNan::IgnoreQuiet => heeds_signal(m, f, x, signalling),
    };
    t.ite(gives_nan, f.nan(), number)
}

/// Whether a signalling NaN makes a NaN where a quiet one would not. LLVM may take it for quiet.
pub fn heeds_signal<'m>(
    m: &mut impl Machine<'m>,
    f: Floats<'_>,
    operands: &[Term],
    signalling: Term,
) -> Term {
    let t = m.terms();
    if signalling == Term::FALSE {
        return Term::FALSE;
    }
    let mut about: Vec<Term> = operands.iter().map(|&a| m.plain(f.magnitude(a))).collect();
    about.sort_unstable();
    t.and(signalling, m.choose(Choice::HeedSignal, &about, Term::TRUE))
}

/// `ldexp`, for an exponent of any width.
pub fn scale(f: Floats<'_>, a: Term, exponent: Term) -> Term {
    let (t, width) = (f.t, f.t.width(exponent).max(32));
    let [least, most] = [i32::MIN, i32::MAX].map(|bound| t.signed(width, bound.into()));
    let exponent = t.trunc(t.smin(t.smax(t.sext(exponent, width), least), most), 32);
    let factor = f.core(FloatOp::Scale, &[f.number(1.0), exponent]);
    if t.as_const(factor).is_some() && t.or(f.is_zero(factor), f.is_infinite(factor)) == Term::FALSE {
        return f.core(FloatOp::Mul, &[a, factor]);
    }
    f.core(FloatOp::Scale, &[a, exponent])
}
