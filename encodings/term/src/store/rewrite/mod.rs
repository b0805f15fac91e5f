//! The rules that simplify a term as it is built: which rules see which operation, and the
//! views of terms that they share.
//!
//! A rule returns `None` to leave the operation as it came. Each has a name, which it passes to
//! `hit`; the tests find the names there, and check that each rule fires and keeps the meaning.
//! No rule may rely on its operands being in normal form, because rewriting stops at a depth.

mod arithmetic;
mod bitwise;
mod choice;
mod compare;
mod concat;
mod conjunction;
mod extract;
mod float;
mod polynomial;
mod range;
mod sum;

use crate::{Bits, Op, Operands, Term, Terms};

/// See [`Terms::is_bulky`].
const MAX_BULK: u8 = 24;
const SHORT_SUM: usize = 4;

/// How a narrow value is widened.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Extension {
    Zero,
    Sign,
}

impl Terms {
    /// A simpler term for the operation, if a rule gives one. Commuting operands come sorted.
    pub(crate) fn rewrite(&self, op: Op, width: u32, operands: &[Term]) -> Option<Term> {
        if !op.is_interpreted() {
            return None;
        }
        if op == Op::Ite {
            return self.rewrite_ite(operands[0], operands[1], operands[2]);
        }
        let boolean = width == 1 && self.width(operands[0]) == 1;
        let connective = boolean && matches!(op, Op::Not | Op::And | Op::Or | Op::Xor);
        if !connective {
            let simple = self.split_on_condition(op, width, operands);
            if let Some(term) = simple.or_else(|| boolean.then(|| self.as_logic(op, operands))?) {
                return Some(term);
            }
        }
        let (a, b) = (operands[0], operands[operands.len() - 1]);
        match op {
            Op::Not => self.rewrite_not(a),
            Op::And | Op::Or => Some(self.rewrite_and_or(op, operands)),
            Op::Xor => Some(self.rewrite_xor(operands)),
            Op::Neg => Some(self.rewrite_neg(a)),
            Op::Add => Some(self.rewrite_add(operands)),
            Op::Mul => Some(self.rewrite_mul(operands)),
            Op::Udiv | Op::Urem | Op::Sdiv | Op::Srem => self.rewrite_division(op, a, b),
            Op::Shl | Op::Lshr | Op::Ashr => self.rewrite_shift(op, a, b),
            Op::Umin | Op::Umax | Op::Smin | Op::Smax => Some(self.rewrite_extremum(op, operands)),
            Op::Eq | Op::Ult | Op::Slt => self.rewrite_comparison(op, a, b),
            Op::Blend => self.rewrite_blend(a, operands[1], b),
            Op::Extract { low } => self.rewrite_extract(a, low, width),
            Op::Concat => Some(self.rewrite_concat(operands, width)),
            Op::SignExtend => self.rewrite_sign_extend(a, width),
            Op::SaddOverflows | Op::SsubOverflows | Op::UmulOverflows | Op::SmulOverflows => {
                self.rewrite_overflow(op, a, b)
            }
            Op::Float(op, format) => self.rewrite_float(op, format, operands),
            _ => None,
        }
    }

    /// Whatever depends on one condition alone is `ite(condition, constant, constant)`.
    fn split_on_condition(&self, op: Op, width: u32, operands: &[Term]) -> Option<Term> {
        let mut shared = None;
        let (mut then, mut otherwise) = (Operands::new(), Operands::new());
        for &operand in operands {
            let (a, b) = if self.is_const(operand) {
                (operand, operand)
            } else {
                let (condition, a, b) = self.as_two_valued(operand)?;
                (*shared.get_or_insert(condition) == condition).then_some((a, b))?
            };
            then.push(a);
            otherwise.push(b);
        }
        let split = self.ite(shared?, self.build(op, width, &then), self.build(op, width, &otherwise));
        Some(self.hit("two-valued", split))
    }

    /// Arithmetic and comparisons on single bits are logic.
    fn as_logic(&self, op: Op, operands: &[Term]) -> Option<Term> {
        let logic = match (op, operands) {
            (Op::Add, _) => self.combine(Op::Xor, operands)?,
            (Op::Mul | Op::Umin | Op::Smax, _) => self.combine(Op::And, operands)?,
            (Op::Umax | Op::Smin, _) => self.combine(Op::Or, operands)?,
            (Op::Eq, &[a, b]) => self.not(self.xor(a, b)),
            (Op::Ult, &[a, b]) | (Op::Slt, &[b, a]) => self.and(self.not(a), b),
            (Op::Blend, &[mask, a, b]) => self.ite(mask, a, b),
            _ => return None,
        };
        Some(self.hit("one-bit", logic))
    }

    /// A condition, and the constants that the term is when it holds and when it does not.
    fn as_two_valued(&self, term: Term) -> Option<(Term, Term, Term)> {
        if self.width(term) > 1 {
            return self.as_ite(term).filter(|&(_, a, b)| self.is_const(a) && self.is_const(b));
        }
        match self.matching(Op::Not, term) {
            Some([condition]) => Some((condition, Term::FALSE, Term::TRUE)),
            None => (!self.is_const(term)).then_some((term, Term::TRUE, Term::FALSE)),
        }
    }

    /// The term that bits are taken from, and the lowest of them.
    fn as_extract(&self, term: Term) -> Option<(Term, u32)> {
        let Op::Extract { low } = self.op(term) else { return None };
        Some((self.operands(term)[0], low))
    }

    /// Like [`Self::as_extract`], if the bits reach the top of their source.
    fn as_top_bits(&self, term: Term) -> Option<(Term, u32)> {
        self.as_extract(term).filter(|&(source, low)| low + self.width(term) == self.width(source))
    }

    /// The operands if the term is an `op`, else the term alone.
    fn members(&self, op: Op, term: Term) -> Operands {
        if self.op(term) == op { self.operands(term) } else { Operands::from_slice(&[term]) }
    }

    /// An n-ary operation that is in normal form already, on at least one operand.
    fn intern_all(&self, op: Op, operands: &[Term]) -> Term {
        match *operands {
            [only] => only,
            _ => self.intern(op, self.width(operands[0]), operands),
        }
    }

    /// Whether the term is too large to copy for a truncation or a shift. Without this limit, a
    /// cipher is copied at every width that it rotates by. A short sum, such as an index, never is.
    fn is_bulky(&self, term: Term) -> bool {
        let arithmetic = matches!(self.op(term), Op::Add | Op::Neg | Op::Mul);
        self.bulk(term) > MAX_BULK && !(arithmetic && self.operand_count(term) <= SHORT_SUM)
    }

    fn is_const(&self, term: Term) -> bool {
        matches!(self.op(term), Op::Const)
    }

    fn const_is(&self, term: Term, test: fn(&Bits) -> bool) -> bool {
        self.as_const(term).is_some_and(|value| test(&value))
    }

    /// The sign bit, if the facts settle it.
    fn known_sign(&self, term: Term) -> Option<bool> {
        let known = self.known_bits(term);
        (known.zeros.is_negative() || known.ones.is_negative()).then(|| known.ones.is_negative())
    }

    fn extend(&self, extension: Extension, term: Term, width: u32) -> Term {
        match extension {
            Extension::Zero => self.zext(term, width),
            Extension::Sign => self.sext(term, width),
        }
    }

    /// A smaller width from which all the terms are visibly extended.
    fn narrow_width(&self, extension: Extension, terms: &[Term]) -> Option<u32> {
        let whole = self.width(terms[0]);
        terms.iter().try_fold(1, |needed: u32, &term| {
            let own = whole - self.extension_bits(extension, term);
            (own < whole).then_some(needed.max(own))
        })
    }

    /// How many of the top bits merely extend the rest.
    fn extension_bits(&self, extension: Extension, term: Term) -> u32 {
        let top = *self.members(Op::Concat, term).last().expect("a term has a piece");
        match (extension, self.as_const(top)) {
            (Extension::Zero, Some(value)) => value.leading_zeros(),
            (Extension::Sign, Some(value)) => value.leading_zeros().max(value.not().leading_zeros()) - 1,
            (Extension::Zero, None) => 0,
            (Extension::Sign, None) => {
                self.matching(Op::SignExtend, top).map_or(0, |[narrow]| self.width(top) - self.width(narrow))
            }
        }
    }

    fn trunc_all(&self, terms: &[Term], width: u32) -> Operands {
        terms.iter().map(|&term| self.trunc(term, width)).collect()
    }
}
