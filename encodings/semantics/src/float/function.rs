//! The operations that give a floating-point number, and the IEEE 754 result of each.

use refines_term::{FloatFormat, FloatOp, Rounding, Term};

use super::{Elementary, Floats};
use crate::encoder::Encoder;

/// An operation with a floating-point result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Function {
    Neg,
    Abs,
    CopySign,
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Sqrt,
    Fma,
    /// `a * b + c`, fused or not.
    MulAdd,
    Round(Rounding),
    Convert(FloatFormat),
    FromInt {
        signed: bool,
    },
    /// `ldexp`.
    Scale,
    Canonicalize,
    Min(OnNan),
    Max(OnNan),
    /// The first result of `frexp`.
    Significand,
    /// The first result of `modf`.
    FractionalPart,
    Elementary(Elementary),
}

/// What a minimum or maximum makes of one NaN and one number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OnNan {
    /// `minimum`: a NaN.
    Propagate,
    /// `minimumnum`: the number.
    Ignore,
    /// `minnum`: the number, or perhaps a NaN if the NaN signals.
    IgnoreQuiet,
}

impl Function {
    /// The function of the intrinsic `llvm.NAME`.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "fabs" => Self::Abs,
            "copysign" => Self::CopySign,
            "sqrt" => Self::Sqrt,
            "fma" => Self::Fma,
            "fmuladd" => Self::MulAdd,
            "floor" => Self::Round(Rounding::Down),
            "ceil" => Self::Round(Rounding::Up),
            "trunc" => Self::Round(Rounding::TowardZero),
            "round" => Self::Round(Rounding::NearestAway),
            "roundeven" | "rint" | "nearbyint" => Self::Round(Rounding::NearestEven),
            "ldexp" => Self::Scale,
            "canonicalize" => Self::Canonicalize,
            "minnum" => Self::Min(OnNan::IgnoreQuiet),
            "maxnum" => Self::Max(OnNan::IgnoreQuiet),
            "minimum" => Self::Min(OnNan::Propagate),
            "maximum" => Self::Max(OnNan::Propagate),
            "minimumnum" => Self::Min(OnNan::Ignore),
            "maximumnum" => Self::Max(OnNan::Ignore),
            _ => Self::Elementary(Elementary::named(name)?),
        })
    }

    /// How many floating-point operands it has, and how many integers follow them.
    pub fn arity(self) -> (usize, usize) {
        use Function::*;
        match self {
            FromInt { .. } => (0, 1),
            Scale | Elementary(self::Elementary::Powi) => (1, 1),
            CopySign | Add | Sub | Mul | Div | Rem | Min(_) | Max(_) => (2, 0),
            Elementary(self::Elementary::Pow | self::Elementary::Atan2) => (2, 0),
            Fma | MulAdd => (3, 0),
            _ => (1, 0),
        }
    }

    /// Whether it ignores a quiet NaN, and yet may give a NaN for a signalling one.
    pub fn may_lose_to_signal(self) -> bool {
        matches!(self, Self::Min(OnNan::IgnoreQuiet) | Self::Max(OnNan::IgnoreQuiet))
    }

    /// Whether it only sets the sign bit, even of a NaN or a subnormal number.
    pub(super) fn is_bitwise(self) -> bool {
        matches!(self, Self::Neg | Self::Abs | Self::CopySign)
    }

    /// Whether the sign of a zero in that position can change more than the sign of a zero result.
    pub(super) fn shows_zero_sign(self, position: usize) -> bool {
        match self {
            Self::Div | Self::CopySign => position == 1,
            Self::Elementary(Elementary::Pow | Elementary::Powi) => position == 0,
            other => other == Self::Elementary(Elementary::Atan2),
        }
    }

    /// For a zero result, whether zeros of other signs among the operands would give the other zero.
    pub(super) fn zero_follows_operands(self, f: Floats<'_>, operands: &[Term]) -> Term {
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

impl Encoder<'_, '_> {
    /// The result, rounded to nearest, up to the choice of a NaN. `signalling` says whether an
    /// operand is a signalling NaN.
    pub(super) fn ieee_result(
        &mut self,
        function: Function,
        f: Floats<'_>,
        x: &[Term],
        signalling: Term,
    ) -> Term {
        let t = self.t;
        match function {
            Function::Neg => f.neg(x[0]),
            Function::Abs => f.abs(x[0]),
            Function::CopySign => f.with_sign(f.sign(x[1]), x[0]),
            Function::Add => f.core(FloatOp::Add, x),
            Function::Sub => f.core(FloatOp::Add, &[x[0], f.neg(x[1])]),
            Function::Mul => f.core(FloatOp::Mul, x),
            Function::Div => f.core(FloatOp::Div, x),
            Function::Rem => f.core(FloatOp::Rem, x),
            Function::Sqrt => f.core(FloatOp::Sqrt, x),
            Function::Fma => self.fused(f, x),
            Function::MulAdd => self.multiply_add(f, x),
            Function::Round(rounding) => f.core(FloatOp::RoundToIntegral(rounding), x),
            Function::Convert(to) => f.core(FloatOp::Convert { to }, x),
            Function::FromInt { signed } => f.core(FloatOp::FromInt { signed }, x),
            Function::Scale => scale(f, x[0], x[1]),
            Function::Canonicalize => x[0],
            Function::Min(on_nan) => self.extremum(f, false, on_nan, x, signalling),
            Function::Max(on_nan) => self.extremum(f, true, on_nan, x, signalling),
            Function::Significand => {
                t.ite(t.and(f.is_finite(x[0]), t.not(f.is_zero(x[0]))), f.normalise(x[0]).0, x[0])
            }
            Function::FractionalPart => {
                let whole = f.core(FloatOp::RoundToIntegral(Rounding::TowardZero), x);
                let rest = f.core(FloatOp::Add, &[x[0], f.neg(whole)]);
                f.with_sign(f.sign(x[0]), t.ite(f.is_infinite(x[0]), f.number(0.0), rest))
            }
            Function::Elementary(function) => self.elementary(function, f, x, signalling),
        }
    }

    /// `fma`, as a plain sum if the product needs no rounding.
    fn fused(&mut self, f: Floats<'_>, x: &[Term]) -> Term {
        let is_trivial = |&a: &Term| f.abs(a) == f.number(1.0) || f.is_zero(a) == Term::TRUE;
        if x[..2].iter().any(is_trivial) {
            let product = self.bare_core(f, FloatOp::Mul, &x[..2]);
            return self.bare_core(f, FloatOp::Add, &[product, x[2]]);
        }
        self.bare_core(f, FloatOp::Fma, x)
    }

    /// An IEEE 754 operation, with any NaN where its result is one.
    fn bare_core(&mut self, f: Floats<'_>, op: FloatOp, x: &[Term]) -> Term {
        self.unwrap_choices(f, f.core(op, x)).number
    }

    fn multiply_add(&mut self, f: Floats<'_>, x: &[Term]) -> Term {
        let (t, fused, product) = (self.t, self.fused(f, x), self.bare_core(f, FloatOp::Mul, &x[..2]));
        let product = self.flush_input(f, product);
        let apart = self.bare_core(f, FloatOp::Add, &[product, x[2]]);
        if apart == fused {
            return fused;
        }
        let about = self.world.undefs.plain(t, fused);
        let fallback = t.bool(!self.target_computes(f, apart));
        t.ite(self.commit("fuse", &[about], fallback), fused, apart)
    }

    fn extremum(&mut self, f: Floats<'_>, is_max: bool, on_nan: OnNan, x: &[Term], signalling: Term) -> Term {
        let (t, a, b) = (self.t, x[0].min(x[1]), x[0].max(x[1]));
        let chosen = t.ite(if is_max { f.precedes(b, a) } else { f.precedes(a, b) }, a, b);
        let number = t.ite(f.is_nan(a), b, t.ite(f.is_nan(b), a, chosen));
        let gives_nan = match on_nan {
            OnNan::Propagate => return t.ite(t.or(f.is_nan(a), f.is_nan(b)), f.nan(), chosen),
            OnNan::Ignore => Term::FALSE,
            OnNan::IgnoreQuiet => self.heeds_signal(f, x, signalling),
        };
        t.ite(gives_nan, f.nan(), number)
    }

    /// Whether a signalling NaN makes a NaN where a quiet one would not. LLVM may take it for quiet.
    pub(super) fn heeds_signal(&mut self, f: Floats<'_>, operands: &[Term], signalling: Term) -> Term {
        let t = self.t;
        if signalling == Term::FALSE {
            return Term::FALSE;
        }
        let mut about: Vec<Term> =
            operands.iter().map(|&a| self.world.undefs.plain(t, f.magnitude(a))).collect();
        about.sort_unstable();
        t.and(signalling, self.commit("signal", &about, Term::TRUE))
    }
}

/// `ldexp`, for an exponent of any width.
pub(super) fn scale(f: Floats<'_>, a: Term, exponent: Term) -> Term {
    let (t, width) = (f.t, f.t.width(exponent).max(32));
    let [least, most] = [i32::MIN, i32::MAX].map(|bound| t.signed(width, bound.into()));
    let exponent = t.trunc(t.smin(t.smax(t.sext(exponent, width), least), most), 32);
    let factor = f.core(FloatOp::Scale, &[f.number(1.0), exponent]);
    if t.as_const(factor).is_some() && t.or(f.is_zero(factor), f.is_infinite(factor)) == Term::FALSE {
        return f.core(FloatOp::Mul, &[a, factor]);
    }
    f.core(FloatOp::Scale, &[a, exponent])
}
