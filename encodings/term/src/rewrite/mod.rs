//! The rules that simplify a term as it is built.

use crate::{Bits, Op, Term, Terms};

impl Terms {
    /// A simpler term for the operation, if a rule gives one.
    pub(crate) fn rewrite(&self, op: Op, width: u32, operands: &[Term]) -> Option<Term> {
        match (op, operands) {
            (Op::Not, &[a]) => self.matching(Op::Not, a).map(|[inner]| inner),
            (Op::And | Op::Or, &[a, b]) | (Op::Ite | Op::Blend, &[_, a, b]) if a == b => Some(a),
            (Op::Eq, &[a, b]) if a == b => Some(Term::TRUE),
            (Op::Ite, &[c, a, b]) => self.as_bool(c).map(|holds| if holds { a } else { b }),
            (Op::Add, &[a, b]) => {
                let (base, offset) = self.split_offset(a);
                let (base, offset) = (base?, offset.add(&self.as_const(b)?));
                Some(if offset.is_zero() {
                    base
                } else {
                    self.intern(op, width, &[base, self.constant(offset)])
                })
            }
            _ => None,
        }
    }

    /// Writes a term as `base + constant`, with the same base whatever constant is added to it.
    pub fn split_offset(&self, term: Term) -> (Option<Term>, Bits) {
        if let Some(value) = self.as_const(term) {
            return (None, value);
        }
        self.matching(Op::Add, term)
            .and_then(|[base, offset]| Some((Some(base), self.as_const(offset)?)))
            .unwrap_or_else(|| (Some(term), Bits::zero(self.width(term))))
    }
}
