//! Rules for floating-point operations. All are exact, for NaNs and signed zeros too.
//!
//! None applies to x87, where some bit patterns are not numbers and some numbers have two patterns.

use super::Extension;
use crate::float::evaluate;
use crate::{Bits, FloatFormat, FloatOp, Op, Operands, Rounding, Term, Terms};

impl Terms {
    pub(super) fn rewrite_float(&self, op: FloatOp, format: FloatFormat, operands: &[Term]) -> Option<Term> {
        if let FloatOp::FromInt { signed } = op {
            return self.narrow_integer(signed, format, operands[0]);
        }
        if format == FloatFormat::X87 || op == (FloatOp::Convert { to: FloatFormat::X87 }) {
            return None;
        }
        let floats = if op == FloatOp::Scale { 1 } else { operands.len() };
        let mut plain = Operands::from_slice(operands);
        for operand in &mut plain[..floats] {
            *operand = self.without_payload(format, *operand);
        }
        if plain[..] != *operands {
            return Some(self.hit("float-ignores-payload", self.float(op, format, &plain)));
        }
        let nan = operands[..floats].iter().any(|&operand| self.is_known_nan(format, operand));
        if nan && let Some(result) = float_result(op, format) {
            return Some(self.hit("float-of-nan", self.constant(result.canonical_nan())));
        }
        self.pull_signs(op, format, operands).or_else(|| match *operands {
            [a] => self.unary_float(op, format, a),
            [a, b] => self.binary_float(op, format, a, b),
            [a, b, c] => self.fused(format, a, b, c),
            _ => None,
        })
    }

    fn unary_float(&self, op: FloatOp, format: FloatFormat, a: Term) -> Option<Term> {
        if op == (FloatOp::Convert { to: format }) {
            return Some(self.hit("convert-to-same", self.quieted(format, a)));
        }
        if let Some((narrow, source)) = self.as_widened(format, a) {
            let result = match op {
                FloatOp::Convert { .. } | FloatOp::ToInt { .. } => self.float(op, narrow, &[source]),
                FloatOp::RoundToIntegral(_) => self.rebuild(a, &[self.float(op, narrow, &[source])]),
                _ => return None,
            };
            return Some(self.hit("float-of-widened", result));
        }
        let Op::Float(inner, inner_format) = self.op(a) else { return None };
        let operands = (inner_format == format).then(|| self.operands(a))?;
        match (op, inner) {
            (FloatOp::RoundToIntegral(_), FloatOp::RoundToIntegral(_) | FloatOp::FromInt { .. }) => {
                Some(self.hit("round-integral", a))
            }
            (FloatOp::ToInt { .. }, FloatOp::RoundToIntegral(Rounding::TowardZero)) => {
                Some(self.hit("to-int-truncates", self.float(op, format, &operands)))
            }
            (FloatOp::ToInt { signed, width }, FloatOp::FromInt { signed: was_signed }) => {
                let given = self.width(operands[0]);
                let fits = if signed == was_signed { given <= width } else { signed && given < width };
                let extension = if was_signed { Extension::Sign } else { Extension::Zero };
                (fits && given <= format.precision())
                    .then(|| self.hit("int-round-trip", self.extend(extension, operands[0], width)))
            }
            (FloatOp::Convert { to }, FloatOp::FromInt { .. })
                if self.width(operands[0]) <= format.precision() =>
            {
                Some(self.hit("convert-exact-int", self.float(inner, to, &operands)))
            }
            (
                FloatOp::Convert { to },
                FloatOp::Add | FloatOp::Mul | FloatOp::Div | FloatOp::Rem | FloatOp::Sqrt,
            ) => self.compute_narrow(inner, format, to, &operands),
            _ => None,
        }
    }

    /// Rounding twice is harmless for the basic operations if the first format has more than twice
    /// the precision (Figueroa, 1995), and a range in which no result overflows or is subnormal.
    fn compute_narrow(
        &self,
        op: FloatOp,
        wide: FloatFormat,
        narrow: FloatFormat,
        operands: &[Term],
    ) -> Option<Term> {
        if wide.precision() < 2 * narrow.precision() + 2 || wide.exponent_bits() < narrow.exponent_bits() + 2
        {
            return None;
        }
        let narrowed = |&operand: &Term| {
            if self.is_const(operand) {
                let rounded = self.float(FloatOp::Convert { to: narrow }, wide, &[operand]);
                return (self.float(FloatOp::Convert { to: wide }, narrow, &[rounded]) == operand)
                    .then_some(rounded);
            }
            self.as_widened(wide, operand).filter(|&(from, _)| from == narrow).map(|(_, source)| source)
        };
        let sources: Operands = operands.iter().map(narrowed).collect::<Option<_>>()?;
        Some(self.hit("float-in-narrow-format", self.float(op, narrow, &sources)))
    }

    fn binary_float(&self, op: FloatOp, format: FloatFormat, a: Term, b: Term) -> Option<Term> {
        if op == FloatOp::Add && a == b {
            return Some(self.hit(
                "float-doubling",
                self.float(FloatOp::Mul, format, &[a, self.constant(number(format, 2))]),
            ));
        }
        let constant = self.as_const(b)?;
        let neutral = match op {
            FloatOp::Add => Bits::signed_min(format.width()),
            FloatOp::Mul | FloatOp::Div => number(format, 1),
            FloatOp::Scale => Bits::zero(32),
            _ => return None,
        };
        if constant == neutral {
            return Some(self.hit("float-neutral", self.quieted(format, a)));
        }
        let reciprocal = (op == FloatOp::Div).then(|| evaluate(op, format, &[neutral, constant.clone()]))?;
        // Zero and infinity pass this test too, and are each other's reciprocal in the same sense.
        let is_power = |value: &Bits| value.trailing_zeros() >= format.significand_bits();
        let exact = is_power(&constant) && is_power(&reciprocal);
        exact.then(|| {
            self.hit("float-reciprocal", self.float(FloatOp::Mul, format, &[a, self.constant(reciprocal)]))
        })
    }

    fn fused(&self, format: FloatFormat, a: Term, b: Term, c: Term) -> Option<Term> {
        if self.as_const(b) == Some(number(format, 1)) {
            return Some(self.hit("fma-as-add", self.float(FloatOp::Add, format, &[a, c])));
        }
        let adds_nothing = self.as_const(c) == Some(Bits::signed_min(format.width()));
        adds_nothing.then(|| self.hit("fma-as-mul", self.float(FloatOp::Mul, format, &[a, b])))
    }

    /// Negates the result instead of the operands, for operations that are symmetric about zero.
    fn pull_signs(&self, op: FloatOp, format: FloatFormat, operands: &[Term]) -> Option<Term> {
        let symmetric = match op {
            FloatOp::Mul | FloatOp::Div | FloatOp::Rem | FloatOp::Fma => 2,
            FloatOp::Scale | FloatOp::Convert { .. } => 1,
            FloatOp::RoundToIntegral(rounding) if !matches!(rounding, Rounding::Up | Rounding::Down) => 1,
            _ => return None,
        };
        let (mut plain, mut negate) = (Operands::from_slice(operands), false);
        for (index, operand) in plain[..symmetric].iter_mut().enumerate() {
            if self.is_negated(*operand) {
                *operand = self.flip_sign(*operand);
                negate ^= !(op == FloatOp::Rem && index == 1);
            }
        }
        // A fused multiply-add cannot move an odd negation to its result, because of the addend.
        if plain[..] == *operands || (negate && op == FloatOp::Fma) {
            return None;
        }
        let result = self.descend(|| Some(self.float(op, format, &plain)))?;
        let signed =
            if negate { self.quieted(float_result(op, format)?, self.flip_sign(result)) } else { result };
        Some(self.hit("float-signs", signed))
    }

    fn narrow_integer(&self, signed: bool, format: FloatFormat, integer: Term) -> Option<Term> {
        let from = |signed, integer| self.float(FloatOp::FromInt { signed }, format, &[integer]);
        if signed && self.known_sign(integer) == Some(false) {
            return Some(self.hit("from-non-negative", from(false, integer)));
        }
        let narrow = self.narrow_width(if signed { Extension::Sign } else { Extension::Zero }, &[integer])?;
        Some(self.hit("from-narrow-integer", from(signed, self.trunc(integer, narrow))))
    }

    /// The format and the value that a term is an exact conversion of.
    fn as_widened(&self, format: FloatFormat, term: Term) -> Option<(FloatFormat, Term)> {
        let Op::Float(FloatOp::Convert { to }, from) = self.op(term) else { return None };
        let exact = from.precision() <= to.precision() && from.exponent_bits() <= to.exponent_bits();
        (to == format && from != FloatFormat::X87 && exact).then(|| (from, self.operands(term)[0]))
    }

    /// `x`, if the term is `ite(x is a NaN, some NaN, x)`: no operation can tell the two apart.
    fn without_payload(&self, format: FloatFormat, term: Term) -> Term {
        let Some((condition, a, b)) = self.as_ite(term) else { return term };
        let arms = [(a, b, false), (b, a, true)].into_iter();
        let mut replaced = arms.filter(|&(nan, value, negated)| {
            self.is_known_nan(format, nan)
                && self.literal(self.is_nan(format, value)) == self.literal(condition).negated_if(negated)
        });
        replaced.next().map_or(term, |(_, value, _)| value)
    }

    /// The value, with any NaN made canonical.
    fn quieted(&self, format: FloatFormat, value: Term) -> Term {
        match self.op(value) {
            Op::Float(op, from) if float_result(op, from) == Some(format) => value,
            _ => self.ite(self.is_nan(format, value), self.constant(format.canonical_nan()), value),
        }
    }

    fn is_nan(&self, format: FloatFormat, value: Term) -> Term {
        self.ugt(self.trunc(value, format.width() - 1), self.constant(infinite_magnitude(format)))
    }

    fn is_known_nan(&self, format: FloatFormat, value: Term) -> bool {
        infinite_magnitude(format).ult(&self.known_bits(value).ones.trunc(format.width() - 1))
    }

    fn is_negated(&self, value: Term) -> bool {
        self.known_sign(value) == Some(true)
            || self.without_constant(value).1 == Bits::signed_min(self.width(value))
    }

    fn flip_sign(&self, value: Term) -> Term {
        self.xor(value, self.constant(Bits::signed_min(self.width(value))))
    }
}

/// The format of an operation's result, unless that is an integer.
fn float_result(op: FloatOp, format: FloatFormat) -> Option<FloatFormat> {
    match op {
        FloatOp::Convert { to } => Some(to),
        FloatOp::ToInt { .. } => None,
        _ => Some(format),
    }
}

fn number(format: FloatFormat, value: u8) -> Bits {
    evaluate(FloatOp::FromInt { signed: false }, format, &[Bits::new(8, value.into())])
}

/// Infinity without its sign bit.
fn infinite_magnitude(format: FloatFormat) -> Bits {
    Bits::ones(format.exponent_bits()).concat(&Bits::zero(format.significand_bits()))
}
