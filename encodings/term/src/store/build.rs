//! The constructors of terms, which check widths and reduce each operation to an [`Op`].

use crate::{Bits, FloatFormat, FloatOp, Func, Op, Operands, Term, Terms};

impl Terms {
    /// An unsigned constant, truncated to the width.
    pub fn int(&self, width: u32, value: u64) -> Term {
        self.constant(Bits::new(width, value.into()))
    }

    /// A signed constant, truncated or sign-extended to the width.
    pub fn signed(&self, width: u32, value: i64) -> Term {
        self.constant(Bits::from_i64(width, value))
    }

    /// The constant with no bit set.
    pub fn zero(&self, width: u32) -> Term {
        self.constant(Bits::zero(width))
    }

    /// The constant with every bit set.
    pub fn ones(&self, width: u32) -> Term {
        self.constant(Bits::ones(width))
    }

    /// A constant of width 1.
    pub fn bool(&self, value: bool) -> Term {
        if value { Term::TRUE } else { Term::FALSE }
    }

    /// An uninterpreted function applied to arguments.
    pub fn apply(&self, func: Func, arguments: &[Term]) -> Term {
        self.build(Op::Apply(func), func.width(), arguments)
    }

    /// The cells `func(key.., index)`, `func(key.., index + 1)` and so on, with the first lowest.
    pub fn read(&self, func: Func, key: &[Term], index: Term, cells: u32) -> Term {
        assert!(cells > 0, "a read covers a cell");
        let mut operands = Operands::from_slice(key);
        operands.push(index);
        self.build(Op::Read { func, cells }, func.width() * cells, &operands)
    }

    /// Bitwise complement.
    pub fn not(&self, a: Term) -> Term {
        match self.as_bool(a) {
            Some(value) => self.bool(!value),
            None => self.unary(Op::Not, a),
        }
    }

    /// Wrapping negation.
    pub fn neg(&self, a: Term) -> Term {
        self.unary(Op::Neg, a)
    }

    /// The number of set bits, at the same width.
    pub fn popcount(&self, a: Term) -> Term {
        self.unary(Op::Popcount, a)
    }

    /// The number of leading zeros, at the same width; the width for zero.
    pub fn leading_zeros(&self, a: Term) -> Term {
        self.unary(Op::LeadingZeros, a)
    }

    /// The number of trailing zeros, at the same width; the width for zero.
    pub fn trailing_zeros(&self, a: Term) -> Term {
        self.unary(Op::TrailingZeros, a)
    }

    /// Bitwise and.
    pub fn and(&self, a: Term, b: Term) -> Term {
        self.connective(Op::And, Term::TRUE, a, b)
    }

    /// Bitwise or.
    pub fn or(&self, a: Term, b: Term) -> Term {
        self.connective(Op::Or, Term::FALSE, a, b)
    }

    /// Bitwise exclusive or.
    pub fn xor(&self, a: Term, b: Term) -> Term {
        self.binary(Op::Xor, a, b)
    }

    /// Wrapping addition.
    pub fn add(&self, a: Term, b: Term) -> Term {
        self.binary(Op::Add, a, b)
    }

    /// Wrapping multiplication.
    pub fn mul(&self, a: Term, b: Term) -> Term {
        self.binary(Op::Mul, a, b)
    }

    /// Unsigned quotient; all ones for a divisor of zero.
    pub fn udiv(&self, a: Term, b: Term) -> Term {
        self.binary(Op::Udiv, a, b)
    }

    /// Unsigned remainder; the dividend for a divisor of zero.
    pub fn urem(&self, a: Term, b: Term) -> Term {
        self.binary(Op::Urem, a, b)
    }

    /// Signed quotient; for a divisor of zero, 1 if the dividend is negative, else -1.
    pub fn sdiv(&self, a: Term, b: Term) -> Term {
        self.binary(Op::Sdiv, a, b)
    }

    /// Remainder with the dividend's sign; the dividend for a divisor of zero.
    pub fn srem(&self, a: Term, b: Term) -> Term {
        self.binary(Op::Srem, a, b)
    }

    /// Left shift; zero from the width on.
    pub fn shl(&self, a: Term, b: Term) -> Term {
        self.binary(Op::Shl, a, b)
    }

    /// Logical right shift; zero from the width on.
    pub fn lshr(&self, a: Term, b: Term) -> Term {
        self.binary(Op::Lshr, a, b)
    }

    /// Arithmetic right shift; copies of the sign from the width on.
    pub fn ashr(&self, a: Term, b: Term) -> Term {
        self.binary(Op::Ashr, a, b)
    }

    /// Unsigned minimum.
    pub fn umin(&self, a: Term, b: Term) -> Term {
        self.binary(Op::Umin, a, b)
    }

    /// Unsigned maximum.
    pub fn umax(&self, a: Term, b: Term) -> Term {
        self.binary(Op::Umax, a, b)
    }

    /// Signed minimum.
    pub fn smin(&self, a: Term, b: Term) -> Term {
        self.binary(Op::Smin, a, b)
    }

    /// Signed maximum.
    pub fn smax(&self, a: Term, b: Term) -> Term {
        self.binary(Op::Smax, a, b)
    }

    /// Wrapping subtraction.
    pub fn sub(&self, a: Term, b: Term) -> Term {
        match (self.as_const(a), self.as_const(b)) {
            (Some(a), Some(b)) => self.constant(a.sub(&b)),
            _ => self.add(a, self.neg(b)),
        }
    }

    /// Bitwise implication.
    pub fn implies(&self, a: Term, b: Term) -> Term {
        self.or(self.not(a), b)
    }

    /// Equality.
    pub fn eq(&self, a: Term, b: Term) -> Term {
        self.predicate(Op::Eq, a, b)
    }

    /// Unsigned `<`.
    pub fn ult(&self, a: Term, b: Term) -> Term {
        self.predicate(Op::Ult, a, b)
    }

    /// Signed `<`.
    pub fn slt(&self, a: Term, b: Term) -> Term {
        self.predicate(Op::Slt, a, b)
    }

    /// Whether the signed sum overflows.
    pub fn sadd_overflows(&self, a: Term, b: Term) -> Term {
        self.predicate(Op::SaddOverflows, a, b)
    }

    /// Whether the signed difference overflows.
    pub fn ssub_overflows(&self, a: Term, b: Term) -> Term {
        self.predicate(Op::SsubOverflows, a, b)
    }

    /// Whether the unsigned product overflows.
    pub fn umul_overflows(&self, a: Term, b: Term) -> Term {
        self.predicate(Op::UmulOverflows, a, b)
    }

    /// Whether the signed product overflows.
    pub fn smul_overflows(&self, a: Term, b: Term) -> Term {
        self.predicate(Op::SmulOverflows, a, b)
    }

    /// Whether the unsigned sum overflows.
    pub fn uadd_overflows(&self, a: Term, b: Term) -> Term {
        self.ult(self.not(a.max(b)), a.min(b))
    }

    /// Whether the unsigned difference overflows.
    pub fn usub_overflows(&self, a: Term, b: Term) -> Term {
        self.ult(a, b)
    }

    /// Inequality.
    pub fn ne(&self, a: Term, b: Term) -> Term {
        self.not(self.eq(a, b))
    }

    /// Unsigned `<=`.
    pub fn ule(&self, a: Term, b: Term) -> Term {
        self.not(self.ult(b, a))
    }

    /// Unsigned `>`.
    pub fn ugt(&self, a: Term, b: Term) -> Term {
        self.ult(b, a)
    }

    /// Unsigned `>=`.
    pub fn uge(&self, a: Term, b: Term) -> Term {
        self.not(self.ult(a, b))
    }

    /// Signed `<=`.
    pub fn sle(&self, a: Term, b: Term) -> Term {
        self.not(self.slt(b, a))
    }

    /// Signed `>`.
    pub fn sgt(&self, a: Term, b: Term) -> Term {
        self.slt(b, a)
    }

    /// Signed `>=`.
    pub fn sge(&self, a: Term, b: Term) -> Term {
        self.not(self.slt(a, b))
    }

    /// Whether no bit is set.
    pub fn is_zero(&self, a: Term) -> Term {
        self.eq(a, self.zero(self.width(a)))
    }

    /// Whether some bit is set.
    pub fn is_nonzero(&self, a: Term) -> Term {
        self.not(self.is_zero(a))
    }

    /// Whether the sign bit is set.
    pub fn is_negative(&self, a: Term) -> Term {
        self.bit(a, self.width(a) - 1)
    }

    /// Whether every condition holds.
    pub fn all(&self, conditions: impl IntoIterator<Item = Term>) -> Term {
        self.connect_all(Op::And, Term::TRUE, conditions)
    }

    /// Whether some condition holds.
    pub fn any(&self, conditions: impl IntoIterator<Item = Term>) -> Term {
        self.connect_all(Op::Or, Term::FALSE, conditions)
    }

    /// `a` if the condition holds, else `b`.
    pub fn ite(&self, condition: Term, a: Term, b: Term) -> Term {
        let width = self.common_width(a, b);
        match self.as_bool(condition) {
            Some(true) => a,
            Some(false) => b,
            None => {
                assert_eq!(self.width(condition), 1, "a condition is one bit");
                self.build(Op::Ite, width, &[condition, a, b])
            }
        }
    }

    /// Bit by bit, `a` where the mask is 1, else `b`.
    pub fn blend(&self, mask: Term, a: Term, b: Term) -> Term {
        self.common_width(mask, a);
        self.build(Op::Blend, self.common_width(a, b), &[mask, a, b])
    }

    /// The `width` bits from bit `low` up.
    pub fn extract(&self, term: Term, low: u32, width: u32) -> Term {
        let whole = self.width(term);
        assert!(width > 0 && low + width <= whole, "an extract stays within its operand");
        if width == whole { term } else { self.build(Op::Extract { low }, width, &[term]) }
    }

    /// Bit `index`, where bit 0 is the lowest.
    pub fn bit(&self, term: Term, index: u32) -> Term {
        self.extract(term, index, 1)
    }

    /// `high` above `low`.
    pub fn concat(&self, high: Term, low: Term) -> Term {
        self.concat_all(&[low, high])
    }

    /// The concatenation of at least one part, with element 0 lowest.
    pub fn concat_all(&self, parts: &[Term]) -> Term {
        assert!(!parts.is_empty(), "a concatenation has a part");
        if let [only] = parts {
            return *only;
        }
        self.build(Op::Concat, self.total_width(parts), parts)
    }

    /// `count` copies side by side.
    pub fn repeat(&self, term: Term, count: u32) -> Term {
        if self.width(term) == 1 {
            return self.sext(term, count);
        }
        self.concat_all(&vec![term; count as usize])
    }

    /// Each bit repeated `count` times in place.
    pub fn spread(&self, term: Term, count: u32) -> Term {
        assert!(count > 0, "each bit appears at least once");
        if count == 1 { term } else { self.build(Op::Spread, self.width(term) * count, &[term]) }
    }

    /// Zero extension to `width`.
    pub fn zext(&self, term: Term, width: u32) -> Term {
        match self.added_bits(term, width) {
            0 => term,
            added => self.concat(self.zero(added), term),
        }
    }

    /// Sign extension to `width`.
    pub fn sext(&self, term: Term, width: u32) -> Term {
        match self.added_bits(term, width) {
            0 => term,
            _ => self.build(Op::SignExtend, width, &[term]),
        }
    }

    /// The lowest `width` bits.
    pub fn trunc(&self, term: Term, width: u32) -> Term {
        self.extract(term, 0, width)
    }

    /// Zero extension or truncation.
    pub fn resize(&self, term: Term, width: u32) -> Term {
        if width < self.width(term) { self.trunc(term, width) } else { self.zext(term, width) }
    }

    /// Sign extension or truncation.
    pub fn sresize(&self, term: Term, width: u32) -> Term {
        if width < self.width(term) { self.trunc(term, width) } else { self.sext(term, width) }
    }

    /// An IEEE 754 operation on bit patterns; see [`FloatOp`] for the operands.
    pub fn float(&self, op: FloatOp, format: FloatFormat, operands: &[Term]) -> Term {
        let widths: Vec<u32> = operands.iter().map(|&operand| self.width(operand)).collect();
        assert!(op.accepts(format, &widths), "{op:?} on {format:?} cannot take widths {widths:?}");
        self.build(Op::Float(op, format), op.result_width(format), operands)
    }

    /// The operation of `term` on other operands of the same widths.
    pub fn rebuild(&self, term: Term, operands: &[Term]) -> Term {
        let old = self.operands(term);
        if old[..] == *operands {
            return term;
        }
        assert_eq!(old.len(), operands.len(), "the number of operands stays");
        for (&old, &new) in old.iter().zip(operands) {
            self.common_width(old, new);
        }
        self.build(self.op(term), self.width(term), operands)
    }

    fn unary(&self, op: Op, a: Term) -> Term {
        self.build(op, self.width(a), &[a])
    }

    pub(crate) fn binary(&self, op: Op, a: Term, b: Term) -> Term {
        self.build(op, self.common_width(a, b), &[a, b])
    }

    pub(crate) fn predicate(&self, op: Op, a: Term, b: Term) -> Term {
        self.common_width(a, b);
        self.build(op, 1, &[a, b])
    }

    /// `and` or `or`, without a table look-up for the very common constant conditions.
    fn connective(&self, op: Op, neutral: Term, a: Term, b: Term) -> Term {
        let width = self.common_width(a, b);
        let (older, newer) = (a.min(b), a.max(b));
        match self.as_bool(older) {
            Some(_) if older == neutral => newer,
            Some(_) => older,
            None => self.build(op, width, &[a, b]),
        }
    }

    fn connect_all(&self, op: Op, neutral: Term, conditions: impl IntoIterator<Item = Term>) -> Term {
        let operands: Operands = conditions.into_iter().filter(|&term| term != neutral).collect();
        assert!(operands.iter().all(|&term| self.width(term) == 1), "a condition is one bit");
        self.combine(op, &operands).unwrap_or(neutral)
    }

    /// An n-ary operation on any number of operands; `None` if there are none.
    pub(crate) fn combine(&self, op: Op, operands: &[Term]) -> Option<Term> {
        match *operands {
            [] => None,
            [only] => Some(only),
            [first, ..] => Some(self.build(op, self.width(first), operands)),
        }
    }

    pub(crate) fn total_width(&self, parts: &[Term]) -> u32 {
        parts.iter().map(|&part| self.width(part)).sum()
    }

    #[track_caller]
    fn common_width(&self, a: Term, b: Term) -> u32 {
        let width = self.width(a);
        assert_eq!(width, self.width(b), "operands have one width");
        width
    }

    fn added_bits(&self, term: Term, width: u32) -> u32 {
        width.checked_sub(self.width(term)).expect("an extension does not narrow")
    }
}
