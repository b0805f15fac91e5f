//! The IEEE 754 operations, defined by operations on bit-vectors.

use refines_term::{Bits, FloatFormat, FloatOp, Rounding, Term, Terms};

/// An operation as a term over variables that stand for its operands, in a store of its own.
pub struct Definition {
    pub terms: Terms,
    pub parameters: Vec<Term>,
    pub body: Term,
}

impl Definition {
    pub fn new(op: FloatOp, format: FloatFormat, operand_widths: impl Iterator<Item = u32>) -> Self {
        let terms = Terms::without_rewriting();
        let parameters: Vec<Term> = operand_widths.map(|width| terms.var(width)).collect();
        let body = Arithmetic::new(&terms, op, format, &parameters).apply(op, &parameters);
        Definition { terms, parameters, body }
    }
}

/// The fields of an encoded number, and its class.
pub struct Fields {
    pub sign: Term,
    pub exponent: Term,
    /// The significand with its leading bit, which is clear in a subnormal number.
    pub significand: Term,
    pub nan: Term,
    pub infinite: Term,
    pub zero: Term,
}

impl Fields {
    pub fn of(t: &Terms, format: FloatFormat, bits: Term) -> Fields {
        let exponent = t.extract(bits, format.significand_bits(), format.exponent_bits());
        let fraction = t.trunc(bits, format.precision() - 1);
        let (special, tiny) = (t.is_zero(t.not(exponent)), t.is_zero(exponent));
        let leading =
            if format == FloatFormat::X87 { t.bit(bits, format.precision() - 1) } else { t.not(tiny) };
        let infinite = t.all([special, leading, t.is_zero(fraction)]);
        // x87 takes an encoding that wrongly lacks its leading bit for a NaN.
        let nan = t.or(t.and(special, t.not(infinite)), t.and(t.not(tiny), t.not(leading)));
        let significand = t.concat(leading, fraction);
        let zero = t.and(tiny, t.is_zero(significand));
        Fields { sign: t.bit(bits, format.width() - 1), exponent, significand, nan, infinite, zero }
    }
}

/// A number of any precision. Unless a flag is set, its magnitude is `2^exponent` times the
/// significand read with a point after its highest bit.
#[derive(Clone, Copy)]
struct Number {
    nan: Term,
    infinite: Term,
    zero: Term,
    sign: Term,
    exponent: Term,
    significand: Term,
}

struct Arithmetic<'t> {
    t: &'t Terms,
    format: FloatFormat,
    /// The width of a signed exponent, enough for every intermediate result.
    exponent_width: u32,
}

impl<'t> Arithmetic<'t> {
    fn new(t: &'t Terms, op: FloatOp, format: FloatFormat, operands: &[Term]) -> Self {
        let other_range = match op {
            FloatOp::Convert { to } => to.exponent_bits(),
            FloatOp::FromInt { .. } => t.width(operands[0]).ilog2() + 1,
            FloatOp::ToInt { width, .. } => width.ilog2() + 1,
            FloatOp::Scale => t.width(operands[1]),
            _ => 0,
        };
        Arithmetic { t, format, exponent_width: format.exponent_bits().max(other_range) + 3 }
    }

    fn apply(&self, op: FloatOp, operands: &[Term]) -> Term {
        let t = self.t;
        let raw = |index: usize| self.unpack(operands[index]);
        let normal = |index: usize| self.normalise(raw(index));
        let exact = match op {
            FloatOp::Add => self.add(raw(0), raw(1)),
            FloatOp::Mul => self.multiply(raw(0), raw(1)),
            FloatOp::Div => self.divide(normal(0), normal(1)),
            FloatOp::Rem => self.remainder(normal(0), normal(1)),
            FloatOp::Sqrt => self.square_root(normal(0)),
            FloatOp::Fma => {
                let product = self.normalise(self.multiply(raw(0), raw(1)));
                self.add(product, self.widen(normal(2), t.width(product.significand)))
            }
            FloatOp::RoundToIntegral(rounding) => self.round_to_integral(raw(0), rounding),
            FloatOp::Convert { to } => return self.round(raw(0), to),
            FloatOp::FromInt { signed } => self.of_integer(operands[0], signed),
            FloatOp::ToInt { signed, width } => return self.to_integer(raw(0), signed, width),
            FloatOp::Scale => {
                let x = raw(0);
                Number { exponent: t.add(x.exponent, t.sext(operands[1], self.exponent_width)), ..x }
            }
        };
        self.round(exact, self.format)
    }

    fn exponent(&self, value: impl Into<i64>) -> Term {
        self.t.signed(self.exponent_width, value.into())
    }

    fn unpack(&self, bits: Term) -> Number {
        let t = self.t;
        let Fields { sign, exponent, significand, nan, infinite, zero } = Fields::of(t, self.format, bits);
        let biased = t.or(exponent, t.zext(t.is_zero(exponent), t.width(exponent)));
        let exponent = t.add(t.zext(biased, self.exponent_width), self.exponent(-bias(self.format)));
        Number { nan, infinite, zero, sign, exponent, significand }
    }

    /// The same number with the highest bit of its significand set.
    fn normalise(&self, x: Number) -> Number {
        let t = self.t;
        let width = t.width(x.significand);
        let (mut significand, mut distance) = (x.significand, Term::FALSE);
        for step in (0..width.next_power_of_two().ilog2()).rev().map(|power| 1 << power) {
            let shift = t.is_zero(t.extract(significand, width - step, step));
            significand =
                t.ite(shift, t.concat(t.trunc(significand, width - step), t.zero(step)), significand);
            distance = t.concat(distance, shift);
        }
        Number {
            exponent: t.sub(x.exponent, t.resize(distance, self.exponent_width)),
            significand: t.or(significand, t.constant(Bits::signed_min(width))),
            ..x
        }
    }

    /// The same number with at least `width` bits of significand.
    fn widen(&self, x: Number, width: u32) -> Number {
        match width.saturating_sub(self.t.width(x.significand)) {
            0 => x,
            extra => Number { significand: self.t.concat(x.significand, self.t.zero(extra)), ..x },
        }
    }

    /// Shifts right by an unsigned exponent, and sets the lowest bit if any set bit is lost.
    fn shift_sticky(&self, word: Term, distance: Term) -> Term {
        let t = self.t;
        let width = t.width(word);
        let distance = t.resize(t.umin(distance, self.exponent(width)), width);
        let lost = t.is_nonzero(t.and(word, t.not(t.shl(t.ones(width), distance))));
        t.or(t.lshr(word, distance), t.zext(lost, width))
    }

    /// Rounds to the nearest number of `format`, ties to even, and encodes it.
    fn round(&self, x: Number, format: FloatFormat) -> Term {
        let t = self.t;
        let (precision, exponent_bits) = (format.precision(), format.exponent_bits());
        let x = self.widen(self.normalise(x), precision + 2);
        let dropped = t.width(x.significand) - precision - 1;
        let sticky = t.is_nonzero(t.trunc(x.significand, dropped));
        let kept = t.concat(t.extract(x.significand, dropped, precision + 1), sticky);

        let biased = t.add(x.exponent, self.exponent(bias(format)));
        let subnormal = t.slt(biased, self.exponent(1));
        let kept =
            self.shift_sticky(kept, t.ite(subnormal, t.sub(self.exponent(1), biased), self.exponent(0)));
        let field = t.ite(subnormal, t.zero(exponent_bits), t.trunc(biased, exponent_bits));
        let truncated = t.concat(field, t.extract(kept, 2, precision - 1));
        // A carry out of the fraction steps the exponent, as far as infinity.
        let up = t.and(t.bit(kept, 1), t.or(t.bit(kept, 0), t.bit(kept, 2)));
        let rounded = t.add(truncated, t.zext(up, t.width(truncated)));

        let overflows = t.and(t.not(x.zero), t.sgt(x.exponent, self.exponent(bias(format))));
        let infinity = t.concat(t.ones(exponent_bits), t.zero(precision - 1));
        let finite = t.ite(x.zero, t.zero(t.width(rounded)), rounded);
        let mut magnitude = t.ite(t.or(x.infinite, overflows), infinity, finite);
        if format == FloatFormat::X87 {
            let field = t.extract(magnitude, precision - 1, exponent_bits);
            magnitude = t.concat_all(&[t.trunc(magnitude, precision - 1), t.is_nonzero(field), field]);
        }
        t.ite(x.nan, t.constant(format.canonical_nan()), t.concat(x.sign, magnitude))
    }

    /// The operands have equal precision, and the larger is normalised unless their exponents are equal.
    fn add(&self, a: Number, b: Number) -> Number {
        let t = self.t;
        let key = |x: Number| t.concat(x.exponent, x.significand);
        let swap = t.or(a.zero, t.and(t.not(b.zero), t.slt(key(a), key(b))));
        let ordered = |field: &dyn Fn(Number) -> Term| {
            (t.ite(swap, field(b), field(a)), t.ite(swap, field(a), field(b)))
        };
        // One bit above for a carry, and three below for rounding.
        let padded = |x: Number| {
            let significand = t.ite(x.zero, t.zero(t.width(x.significand)), x.significand);
            t.concat_all(&[t.zero(3), significand, Term::FALSE])
        };
        let (large, small) = ordered(&padded);
        let (exponent, small_exponent) = ordered(&|x| x.exponent);
        let small = self.shift_sticky(small, t.sub(exponent, small_exponent));
        let opposite = t.xor(a.sign, b.sign);
        let significand = t.add(large, t.ite(opposite, t.neg(small), small));

        let (infinite, zero) = (t.or(a.infinite, b.infinite), t.is_zero(significand));
        let finite_sign = t.ite(zero, t.and(a.sign, b.sign), ordered(&|x| x.sign).0);
        Number {
            nan: t.any([a.nan, b.nan, t.all([a.infinite, b.infinite, opposite])]),
            infinite,
            zero,
            sign: t.ite(infinite, t.ite(a.infinite, a.sign, b.sign), finite_sign),
            exponent: t.add(exponent, self.exponent(1)),
            significand,
        }
    }

    fn multiply(&self, a: Number, b: Number) -> Number {
        let t = self.t;
        let width = 2 * t.width(a.significand);
        Number {
            nan: t.any([a.nan, b.nan, t.and(a.infinite, b.zero), t.and(a.zero, b.infinite)]),
            infinite: t.or(a.infinite, b.infinite),
            zero: t.or(a.zero, b.zero),
            sign: t.xor(a.sign, b.sign),
            exponent: t.add(t.add(a.exponent, b.exponent), self.exponent(1)),
            significand: t.mul(t.zext(a.significand, width), t.zext(b.significand, width)),
        }
    }

    /// The operands are normalised.
    fn divide(&self, a: Number, b: Number) -> Number {
        let t = self.t;
        let extra = t.width(a.significand) + 1;
        let dividend = t.concat(a.significand, t.zero(extra));
        let divisor = t.zext(b.significand, t.width(dividend));
        let quotient = t.trunc(t.udiv(dividend, divisor), extra + 1);
        Number {
            nan: t.any([a.nan, b.nan, t.and(a.infinite, b.infinite), t.and(a.zero, b.zero)]),
            infinite: t.or(a.infinite, b.zero),
            zero: t.or(a.zero, b.infinite),
            sign: t.xor(a.sign, b.sign),
            exponent: t.sub(a.exponent, b.exponent),
            significand: t.concat(quotient, t.is_nonzero(t.urem(dividend, divisor))),
        }
    }

    /// The operands are normalised.
    fn remainder(&self, a: Number, b: Number) -> Number {
        let t = self.t;
        let precision = t.width(a.significand);
        let width = (1 << self.format.exponent_bits()) + 2 * precision;
        let distance = t.sub(a.exponent, b.exponent);
        let dividend = t.shl(t.zext(a.significand, width), t.zext(distance, width));
        let left = t.trunc(t.urem(dividend, t.zext(b.significand, width)), precision);
        let unchanged = t.or(b.infinite, t.is_negative(distance));
        Number {
            nan: t.any([a.nan, b.nan, a.infinite, b.zero]),
            zero: t.or(a.zero, t.and(t.not(unchanged), t.is_zero(left))),
            exponent: t.ite(unchanged, a.exponent, b.exponent),
            significand: t.ite(unchanged, a.significand, left),
            ..a
        }
    }

    /// The operand is normalised. Each step takes two bits of it and gives one of the root.
    fn square_root(&self, x: Number) -> Number {
        let t = self.t;
        let digits = t.width(x.significand) + 1;
        let doubled = self.widen(x, 2 * digits).significand;
        let radicand = t.ite(t.bit(x.exponent, 0), doubled, t.lshr(doubled, t.int(2 * digits, 1)));
        let (mut root, mut left) = (Term::FALSE, t.zero(1));
        for digit in (0..digits).rev() {
            let current = t.concat(left, t.extract(radicand, 2 * digit, 2));
            let trial = t.concat(root, t.int(2, 1));
            let fits = t.uge(current, trial);
            root = t.concat(root, fits);
            left = t.trunc(t.ite(fits, t.sub(current, trial), current), t.width(root));
        }
        Number {
            nan: t.or(x.nan, t.and(x.sign, t.not(x.zero))),
            exponent: t.ashr(x.exponent, self.exponent(1)),
            significand: t.concat(t.trunc(root, digits), t.is_nonzero(left)),
            ..x
        }
    }

    fn round_to_integral(&self, x: Number, rounding: Rounding) -> Number {
        let t = self.t;
        let precision = t.width(x.significand);
        let exponent = t.smax(x.exponent, self.exponent(precision - 1));
        let fixed = self.shift_sticky(self.widen(x, precision + 2).significand, t.sub(exponent, x.exponent));
        let (odd, half, beyond) = (t.bit(fixed, 2), t.bit(fixed, 1), t.bit(fixed, 0));
        let away = match rounding {
            Rounding::NearestEven => t.and(half, t.or(beyond, odd)),
            Rounding::NearestAway => half,
            Rounding::Up => t.and(t.not(x.sign), t.or(half, beyond)),
            Rounding::Down => t.and(x.sign, t.or(half, beyond)),
            Rounding::TowardZero => Term::FALSE,
        };
        let significand = t.add(t.extract(fixed, 2, precision), t.zext(away, precision));
        Number { zero: t.is_zero(significand), exponent, significand, ..x }
    }

    fn of_integer(&self, integer: Term, signed: bool) -> Number {
        let t = self.t;
        let sign = t.and(t.bool(signed), t.is_negative(integer));
        Number {
            nan: Term::FALSE,
            infinite: Term::FALSE,
            zero: t.is_zero(integer),
            sign,
            exponent: self.exponent(t.width(integer) - 1),
            significand: t.ite(sign, t.neg(integer), integer),
        }
    }

    fn to_integer(&self, x: Number, signed: bool, width: u32) -> Term {
        let t = self.t;
        let significand = self.widen(x, width).significand;
        let wide = t.width(significand);
        let distance = t.umin(t.sub(self.exponent(wide - 1), x.exponent), self.exponent(wide));
        let magnitude = t.trunc(t.lshr(significand, t.resize(distance, wide)), width);
        let (least, most) = match signed {
            true => (Bits::signed_min(width), Bits::signed_max(width)),
            false => (Bits::zero(width), Bits::ones(width)),
        };
        let too_large = t.or(x.infinite, t.sge(x.exponent, self.exponent(width - u32::from(signed))));
        let saturates = t.or(too_large, t.and(x.sign, t.bool(!signed)));
        let limit = t.ite(x.sign, t.constant(least), t.constant(most));
        t.ite(x.nan, t.zero(width), t.ite(saturates, limit, t.ite(x.sign, t.neg(magnitude), magnitude)))
    }
}

/// What is added to an exponent to encode it.
pub fn bias(format: FloatFormat) -> i64 {
    (1 << (format.exponent_bits() - 1)) - 1
}
