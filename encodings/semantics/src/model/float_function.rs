//! The operations that give a floating-point number.

use refines_term::{FloatFormat, Rounding};

/// An operation with a floating-point result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatFunction {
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
pub enum OnNan {
    /// `minimum`: a NaN.
    Propagate,
    /// `minimumnum`: the number.
    Ignore,
    /// `minnum`: the number, or perhaps a NaN if the NaN signals.
    IgnoreQuiet,
}

impl FloatFunction {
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
        use FloatFunction::*;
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
    pub fn is_bitwise(self) -> bool {
        matches!(self, Self::Neg | Self::Abs | Self::CopySign)
    }

    /// Whether the sign of a zero in that position can change more than the sign of a zero result.
    pub fn shows_zero_sign(self, position: usize) -> bool {
        match self {
            Self::Div | Self::CopySign => position == 1,
            Self::Elementary(Elementary::Pow | Elementary::Powi) => position == 0,
            other => other == Self::Elementary(Elementary::Atan2),
        }
    }
}

/// A function whose results IEEE 754 does not fix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Elementary {
    Sin,
    Cos,
    Tan,
    SinPi,
    CosPi,
    Asin,
    Acos,
    Atan,
    Sinh,
    Cosh,
    Tanh,
    Asinh,
    Acosh,
    Atanh,
    Cbrt,
    Erf,
    Expm1,
    Log1p,
    Exp,
    Exp2,
    Exp10,
    Log,
    Log2,
    Log10,
    Atan2,
    Pow,
    Powi,
}

/// The name of each in C, for `double`, or after `llvm.`.
const ELEMENTARY_NAMES: [(Elementary, &str); 27] = [
    (Elementary::Sin, "sin"),
    (Elementary::Cos, "cos"),
    (Elementary::Tan, "tan"),
    (Elementary::SinPi, "sinpi"),
    (Elementary::CosPi, "cospi"),
    (Elementary::Asin, "asin"),
    (Elementary::Acos, "acos"),
    (Elementary::Atan, "atan"),
    (Elementary::Sinh, "sinh"),
    (Elementary::Cosh, "cosh"),
    (Elementary::Tanh, "tanh"),
    (Elementary::Asinh, "asinh"),
    (Elementary::Acosh, "acosh"),
    (Elementary::Atanh, "atanh"),
    (Elementary::Cbrt, "cbrt"),
    (Elementary::Erf, "erf"),
    (Elementary::Expm1, "expm1"),
    (Elementary::Log1p, "log1p"),
    (Elementary::Exp, "exp"),
    (Elementary::Exp2, "exp2"),
    (Elementary::Exp10, "exp10"),
    (Elementary::Log, "log"),
    (Elementary::Log2, "log2"),
    (Elementary::Log10, "log10"),
    (Elementary::Atan2, "atan2"),
    (Elementary::Pow, "pow"),
    (Elementary::Powi, "powi"),
];

impl Elementary {
    /// The function with that name in C, for `double`, or after `llvm.`.
    pub fn named(name: &str) -> Option<Self> {
        ELEMENTARY_NAMES.iter().find(|&&(_, known)| known == name).map(|&(function, _)| function)
    }

    /// Its name in C, for `double`.
    pub fn name(self) -> &'static str {
        ELEMENTARY_NAMES.iter().find(|&&(known, _)| known == self).expect("all are listed").1
    }

    /// Whether `f(-x)` is `-f(x)`.
    pub fn is_odd(self) -> bool {
        use Elementary::*;
        matches!(self, Sin | Tan | SinPi | Asin | Atan | Sinh | Tanh | Asinh | Atanh | Cbrt | Erf)
    }

    /// Whether `f(-x)` is `f(x)`.
    pub fn is_even(self) -> bool {
        matches!(self, Self::Cos | Self::CosPi | Self::Cosh)
    }
}
