//! Rules for taking bits out of a term, and for sign extension.
//!
//! The lowest bits are pushed into arithmetic and logic. Upper bits mostly stay an `Extract`, so
//! that a value which is split into bytes can be recognised when they are joined again.

use super::Extension;
use crate::{Bits, Func, Op, Operands, Term, Terms};

impl Terms {
    pub(super) fn rewrite_extract(&self, term: Term, low: u32, width: u32) -> Option<Term> {
        if self.is_known(term, low, width) {
            let value = self.known_bits(term).ones.extract(low, width);
            return Some(self.hit("extract-known", self.constant(value)));
        }
        let operands = self.operands(term);
        match self.op(term) {
            Op::Extract { low: inner } => {
                Some(self.hit("extract-extract", self.extract(operands[0], inner + low, width)))
            }
            Op::Concat => Some(self.hit("extract-concat", self.extract_pieces(&operands, low, width))),
            Op::SignExtend => {
                let narrow = self.width(operands[0]);
                let low = low.min(narrow - 1);
                Some(self.hit(
                    "extract-extension",
                    self.sext(self.extract(operands[0], low, width.min(narrow - low)), width),
                ))
            }
            Op::Spread => {
                self.extract_spread(operands[0], self.width(term) / self.width(operands[0]), low, width)
            }
            Op::Read { func, cells } => self.extract_cells(func, cells, &operands, low, width),
            Op::Not => Some(self.hit("extract-not", self.not(self.extract(operands[0], low, width)))),
            _ if low == 0 => self.descend(|| self.truncate(term, width)),
            _ => self.descend(|| self.extract_upper(term, low, width)),
        }
    }

    pub(super) fn extract_all(&self, terms: &[Term], low: u32, width: u32) -> Operands {
        terms.iter().map(|&term| self.extract(term, low, width)).collect()
    }

    fn extract_pieces(&self, pieces: &[Term], low: u32, width: u32) -> Term {
        let covered = self.placed(pieces).filter_map(|(piece, start)| {
            let (from, to) = (start.max(low), (start + self.width(piece)).min(low + width));
            (from < to).then(|| self.extract(piece, from - start, to - from))
        });
        self.concat_all(&covered.collect::<Operands>())
    }

    fn extract_spread(&self, flags: Term, run: u32, low: u32, width: u32) -> Option<Term> {
        let (first, count) = covered_units(run, low, width);
        let covered =
            (count < self.width(flags)).then(|| self.spread(self.extract(flags, first, count), run))?;
        Some(self.hit("extract-spread", self.extract(covered, low - first * run, width)))
    }

    fn extract_cells(&self, func: Func, cells: u32, operands: &[Term], low: u32, width: u32) -> Option<Term> {
        let (first, count) = covered_units(func.width(), low, width);
        let (&index, key) = operands.split_last().filter(|_| count < cells)?;
        let covered = self.read(func, key, self.add(index, self.int(self.width(index), first.into())), count);
        Some(self.hit("extract-read", self.extract(covered, low - first * func.width(), width)))
    }

    fn truncate(&self, term: Term, width: u32) -> Option<Term> {
        let (op, operands) = (self.op(term), self.operands(term));
        let is_extended = |&operand: &Term| {
            !self.is_const(operand)
                && [Extension::Zero, Extension::Sign].iter().any(|&how| self.extension_bits(how, operand) > 0)
        };
        let worthwhile = !self.is_bulky(term) || operands.iter().any(is_extended);
        let amount_fits = || self.known_bits(operands[1]).zeros.not().lshr_by(width).is_zero();
        if !(worthwhile && (op.commutes_with_truncation() || (op == Op::Shl && amount_fits()))) {
            return None;
        }
        let narrowed = match op {
            Op::Ite => self.ite(operands[0], self.trunc(operands[1], width), self.trunc(operands[2], width)),
            _ => self.build(op, width, &self.trunc_all(&operands, width)),
        };
        Some(self.hit("truncate", narrowed))
    }

    fn extract_upper(&self, term: Term, low: u32, width: u32) -> Option<Term> {
        let operands = self.operands(term);
        let is_sign = width == 1 && low + 1 == self.width(term);
        let is_cheap = |arm: Term| matches!(self.op(arm), Op::Const | Op::Concat);
        let pushed = || self.extract_all(&operands, low, width);
        match (self.op(term), &operands[..]) {
            (Op::Ite, &[condition, a, b])
                if (is_cheap(a) && is_cheap(b)) || (width == 1 && (is_cheap(a) || is_cheap(b))) =>
            {
                Some(self.hit(
                    "extract-arms",
                    self.ite(condition, self.extract(a, low, width), self.extract(b, low, width)),
                ))
            }
            (op @ (Op::And | Op::Or | Op::Xor), _) if width == 1 => {
                Some(self.hit("bit-of-bitwise", self.build(op, 1, &pushed())))
            }
            (Op::Blend, &[mask, ..]) if self.op(self.extract(mask, low, width)) != (Op::Extract { low }) => {
                Some(self.hit("extract-blend", self.build(Op::Blend, width, &pushed())))
            }
            (Op::Ashr, &[value, _]) if is_sign => Some(self.hit("sign-of-ashr", self.is_negative(value))),
            (Op::Add, &[value, last])
                if is_sign && self.as_const(last) == Some(Bits::signed_min(low + 1)) =>
            {
                Some(self.hit("flipped-sign", self.not(self.is_negative(value))))
            }
            (Op::Add | Op::Neg | Op::Mul, _) => self.extract_multiple(term, low, width),
            _ => None,
        }
    }

    /// Undoes a left shift that was multiplied into a polynomial.
    fn extract_multiple(&self, term: Term, low: u32, width: u32) -> Option<Term> {
        let sum = self.polynomial(term);
        let shift = sum.common_shift().min(low);
        if shift == 0 || (shift < low && self.as_shifted(term).is_none()) {
            return None;
        }
        let unshifted = self.write(&sum.map(|value| value.lshr_by(shift)));
        Some(self.hit("extract-multiple", self.extract(unshifted, low - shift, width)))
    }

    /// A term and the constant amount by which it is shifted left.
    pub(super) fn as_shifted(&self, term: Term) -> Option<(Term, u32)> {
        let [value, factor] = self.matching(Op::Mul, term)?;
        Some((value, self.as_const(factor)?.exact_log2().filter(|&shift| shift > 0)?))
    }

    pub(super) fn rewrite_sign_extend(&self, term: Term, width: u32) -> Option<Term> {
        if let Some(negative) = self.known_sign(term) {
            let fill = self.repeat(self.bool(negative), width - self.width(term));
            return Some(self.hit("extend-known-sign", self.concat(fill, term)));
        }
        let mut operands = self.operands(term);
        match (self.op(term), &mut operands[..]) {
            (Op::SignExtend, [inner]) => Some(self.hit("extend-twice", self.sext(*inner, width))),
            (Op::Not, [inner]) => Some(self.hit("extend-not", self.not(self.sext(*inner, width)))),
            (Op::Concat, [.., top]) => {
                *top = self.sext(*top, self.width(*top) + width - self.width(term));
                Some(self.hit("extend-top-piece", self.concat_all(&operands)))
            }
            (Op::Extract { low: 0 }, [source])
                if self.width(*source) == width && self.facts(*source).fits_signed(self.width(term)) =>
            {
                Some(self.hit("extend-truncated", *source))
            }
            _ => None,
        }
    }
}

/// The first unit of `size` bits that some bits touch, and how many they touch.
fn covered_units(size: u32, low: u32, width: u32) -> (u32, u32) {
    (low / size, (low + width).div_ceil(size) - low / size)
}
