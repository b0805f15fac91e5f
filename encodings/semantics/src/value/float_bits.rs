//! The fields, classes and order of floating-point numbers, as bit-vector terms.

use refines_ir::{FloatPredicate, FpClass};
use refines_term::{Bits, FloatFormat, FloatOp, Term, Terms};

/// Builds terms about numbers of one format.
#[derive(Clone, Copy)]
pub struct Floats<'t> {
    pub t: &'t Terms,
    pub format: FloatFormat,
}

impl Floats<'_> {
    /// The number nearest to `value`.
    pub fn number(self, value: f64) -> Term {
        let double = self.t.int(64, value.to_bits());
        self.t.float(FloatOp::Convert { to: self.format }, FloatFormat::Double, &[double])
    }

    /// The `f64` nearest to a constant.
    pub fn as_f64(self, a: Term) -> Option<f64> {
        self.t.as_const(a)?;
        self.t.as_u64(self.core(FloatOp::Convert { to: FloatFormat::Double }, &[a])).map(f64::from_bits)
    }

    /// The number nearest to 2 to the power `exponent`.
    pub fn power_of_two(self, exponent: i64) -> Term {
        self.core(FloatOp::Scale, &[self.number(1.0), self.t.signed(32, exponent)])
    }

    /// An IEEE 754 operation, whose NaN is always the same one.
    pub fn core(self, op: FloatOp, operands: &[Term]) -> Term {
        self.t.float(op, self.format, operands)
    }

    /// The sign bit.
    pub fn sign(self, a: Term) -> Term {
        self.t.is_negative(a)
    }

    /// All but the sign bit.
    pub fn magnitude(self, a: Term) -> Term {
        self.t.trunc(a, self.format.width() - 1)
    }

    /// The exponent field.
    pub fn exponent(self, a: Term) -> Term {
        self.t.extract(a, self.format.significand_bits(), self.format.exponent_bits())
    }

    /// The significand without its leading bit.
    pub fn fraction(self, a: Term) -> Term {
        self.t.trunc(a, self.format.precision() - 1)
    }

    /// The normal number, infinity or NaN with those fields.
    pub fn compose(self, sign: Term, exponent: Term, fraction: Term) -> Term {
        let significand = self.t.trunc(self.t.concat(Term::TRUE, fraction), self.format.significand_bits());
        self.t.concat_all(&[significand, exponent, sign])
    }

    /// `a` with the other sign.
    pub fn neg(self, a: Term) -> Term {
        self.t.xor(a, self.t.constant(Bits::signed_min(self.format.width())))
    }

    /// `a` with the given sign bit.
    pub fn with_sign(self, sign: Term, a: Term) -> Term {
        self.t.concat(sign, self.magnitude(a))
    }

    /// `a` with its sign bit clear.
    pub fn abs(self, a: Term) -> Term {
        self.with_sign(Term::FALSE, a)
    }

    /// The zero with the given sign bit.
    pub fn zero(self, sign: Term) -> Term {
        self.t.concat(sign, self.t.zero(self.format.width() - 1))
    }

    /// The NaN that the IEEE core returns.
    pub fn nan(self) -> Term {
        self.t.constant(self.format.canonical_nan())
    }

    /// The magnitude of an infinity.
    pub fn infinite_magnitude(self) -> Term {
        self.magnitude(self.number(f64::INFINITY))
    }

    /// Whether `a` is a NaN. Like the x87 unit, this counts encodings that wrongly lack their leading bit.
    pub fn is_nan(self, a: Term) -> Term {
        let t = self.t;
        let lacks_leading_bit = t.and(self.is_irregular(a), t.is_nonzero(self.exponent(a)));
        t.or(t.ugt(self.magnitude(a), self.infinite_magnitude()), lacks_leading_bit)
    }

    /// Whether `a` is a signalling NaN.
    pub fn is_signalling(self, a: Term) -> Term {
        self.t.and(self.is_nan(a), self.t.not(self.t.is_negative(self.fraction(a))))
    }

    /// Whether `a` is either infinity.
    pub fn is_infinite(self, a: Term) -> Term {
        self.t.eq(self.magnitude(a), self.infinite_magnitude())
    }

    /// Whether `a` is neither an infinity nor a NaN.
    pub fn is_finite(self, a: Term) -> Term {
        self.t.not(self.t.or(self.is_nan(a), self.is_infinite(a)))
    }

    /// Whether `a` is either zero.
    pub fn is_zero(self, a: Term) -> Term {
        self.t.is_zero(self.magnitude(a))
    }

    /// Whether `a` is subnormal.
    pub fn is_subnormal(self, a: Term) -> Term {
        let t = self.t;
        t.all([t.is_zero(self.exponent(a)), t.not(self.is_zero(a)), t.not(self.is_irregular(a))])
    }

    /// Whether `a` is an x87 encoding whose leading bit does not fit its exponent.
    pub fn is_irregular(self, a: Term) -> Term {
        match self.format {
            FloatFormat::X87 => self.t.eq(self.t.bit(a, 63), self.t.is_zero(self.exponent(a))),
            _ => Term::FALSE,
        }
    }

    /// Whether `a` is in one of the classes.
    pub fn is_in(self, a: Term, classes: FpClass) -> Term {
        let t = self.t;
        let either = |class: Term, split: Term, if_set: FpClass, if_clear: FpClass| {
            t.and(class, t.ite(split, t.bool(classes.contains(if_set)), t.bool(classes.contains(if_clear))))
        };
        let (sign, zero, subnormal) = (self.sign(a), self.is_zero(a), self.is_subnormal(a));
        let normal = t.all([self.is_finite(a), t.not(zero), t.not(subnormal)]);
        t.any([
            either(self.is_nan(a), t.is_negative(self.fraction(a)), FpClass::QNAN, FpClass::SNAN),
            either(self.is_infinite(a), sign, FpClass::NEG_INF, FpClass::POS_INF),
            either(normal, sign, FpClass::NEG_NORMAL, FpClass::POS_NORMAL),
            either(subnormal, sign, FpClass::NEG_SUBNORMAL, FpClass::POS_SUBNORMAL),
            either(zero, sign, FpClass::NEG_ZERO, FpClass::POS_ZERO),
        ])
    }

    /// Whether `a` is below `b`, where neither is a NaN and −0 is below +0.
    pub fn precedes(self, a: Term, b: Term) -> Term {
        let (t, size_a, size_b) = (self.t, self.size(a), self.size(b));
        let if_negative = t.implies(self.sign(b), t.ult(size_b, size_a));
        t.ite(self.sign(a), if_negative, t.and(t.not(self.sign(b)), t.ult(size_a, size_b)))
    }

    /// Whether `a` and `b` stand in the relation.
    pub fn compare(self, predicate: FloatPredicate, a: Term, b: Term) -> Term {
        use FloatPredicate::*;
        let t = self.t;
        let ordered = t.not(t.or(self.is_nan(a), self.is_nan(b)));
        let zeros = t.and(self.is_zero(a), self.is_zero(b));
        let less = |a, b| t.and(t.not(zeros), self.precedes(a, b));
        let equal = || t.or(zeros, t.and(t.eq(self.sign(a), self.sign(b)), t.eq(self.size(a), self.size(b))));
        // Each unordered predicate is the negation of an ordered one.
        let relation = match predicate {
            False | True => Term::FALSE,
            Oeq | Une => equal(),
            One | Ueq => t.not(equal()),
            Olt | Uge => less(a, b),
            Ogt | Ule => less(b, a),
            Oge | Ult => t.not(less(a, b)),
            Ole | Ugt => t.not(less(b, a)),
            Ord | Uno => Term::TRUE,
        };
        let negated = matches!(predicate, True | Une | Ueq | Uge | Ule | Ult | Ugt | Uno);
        t.xor(t.and(ordered, relation), t.bool(negated))
    }

    /// Whether `a`, rounded toward zero, is an integer of that width.
    pub fn fits_integer(self, a: Term, signed: bool, width: u32) -> Term {
        let (t, size) = (self.t, self.size(a));
        let (limit, one) = (self.power_of_two(i64::from(width) - i64::from(signed)), self.number(1.0));
        let below = |bound| t.ult(size, self.magnitude(bound));
        let if_negative = match signed {
            true => t.or(t.eq(size, self.magnitude(limit)), below(self.core(FloatOp::Add, &[limit, one]))),
            false => below(one),
        };
        t.and(self.is_finite(a), t.ite(self.sign(a), if_negative, below(limit)))
    }

    /// For a finite `a` other than zero: the number in [0.5, 1) and the 32-bit exponent of C's `frexp`.
    pub fn normalise(self, a: Term) -> (Term, Term) {
        let (t, precision, exponent_bits) = (self.t, self.format.precision(), self.format.exponent_bits());
        let (subnormal, half) = (self.is_subnormal(a), self.exponent(self.number(0.5)));
        let significand = t.zext(self.fraction(a), precision);
        let shift = t.leading_zeros(significand);
        let fraction = t.ite(subnormal, t.trunc(t.shl(significand, shift), precision - 1), self.fraction(a));
        let exponent = t.zext(t.umax(self.exponent(a), t.int(exponent_bits, 1)), 32);
        let lowered = t.sub(exponent, t.ite(subnormal, t.resize(shift, 32), t.zero(32)));
        (self.compose(self.sign(a), half, fraction), t.sub(lowered, t.zext(half, 32)))
    }

    /// A magnitude that grows with the absolute value. On x87, a pseudo-denormal equals a normal number.
    fn size(self, a: Term) -> Term {
        let (t, magnitude) = (self.t, self.magnitude(a));
        if self.format != FloatFormat::X87 {
            return magnitude;
        }
        t.or(magnitude, t.zext(t.concat(self.is_irregular(a), t.zero(64)), 79))
    }
}
