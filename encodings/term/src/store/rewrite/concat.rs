//! The normal form of concatenations: flat, with neighbours that belong together joined.

use crate::{Bits, Op, Operands, Term, Terms};

/// A longer concatenation becomes a tree, so that finding a piece in it stays cheap.
const MAX_PIECES: usize = 64;

impl Terms {
    pub(super) fn rewrite_concat(&self, operands: &[Term], width: u32) -> Term {
        if let Some(whole) = self.reassemble(operands, width) {
            return whole;
        }
        let flat: Operands = operands.iter().flat_map(|&operand| self.pieces(operand)).collect();
        let given = if flat.len() > MAX_PIECES.max(operands.len()) { operands } else { &flat };
        let mut pieces = self.join_neighbours(given);
        while pieces.len() > MAX_PIECES {
            pieces = self.hit(
                "long-concat",
                pieces.chunks(MAX_PIECES).map(|chunk| self.store_pieces(chunk)).collect(),
            );
        }
        if pieces.len() == 1 {
            return pieces[0];
        }
        self.split_on_condition(Op::Concat, width, &pieces)
            .or_else(|| self.as_arithmetic(&pieces, given[given.len() - 1], width))
            .unwrap_or_else(|| self.store_pieces(&pieces))
    }

    fn store_pieces(&self, pieces: &[Term]) -> Term {
        if let [only] = pieces { *only } else { self.intern(Op::Concat, self.total_width(pieces), pieces) }
    }

    /// Each piece with the position of its lowest bit.
    pub(super) fn placed(&self, pieces: &[Term]) -> impl Iterator<Item = (Term, u32)> {
        pieces
            .iter()
            .scan(0, |next, &piece| Some((piece, std::mem::replace(next, *next + self.width(piece)))))
    }

    /// The term as pieces, lowest first, with constant bits at its ends set apart.
    fn pieces(&self, term: Term) -> Operands {
        let width = self.width(term);
        if let Some((value, shift)) = self.as_shifted(term) {
            return Operands::from_slice(&[self.zero(shift), self.trunc(value, width - shift)]);
        }
        let varying = self.as_ite(term).and_then(|(_, a, b)| Some(self.as_const(a)?.xor(&self.as_const(b)?)));
        let Some(varying) = varying.filter(|varying| !varying.is_zero()) else {
            return self.members(Op::Concat, term);
        };
        let cuts = [0, varying.trailing_zeros(), width - varying.leading_zeros(), width];
        cuts.windows(2)
            .filter(|cut| cut[0] < cut[1])
            .map(|cut| self.extract(term, cut[0], cut[1] - cut[0]))
            .collect()
    }

    /// The term that the pieces were extracted from, even if some extractions have been rewritten.
    fn reassemble(&self, pieces: &[Term], width: u32) -> Option<Term> {
        let whole = self.placed(pieces).find_map(|(piece, position)| {
            let literal = self.literal(piece);
            let (source, _) = self
                .as_extract(literal.term)
                .filter(|&(source, low)| low == position && self.width(source) == width)?;
            Some(literal.with_term(source))
        })?;
        let constants_fit = self
            .placed(pieces)
            .all(|(piece, low)| !self.is_const(piece) || self.is_known(whole.term, low, self.width(piece)));
        let whole = constants_fit.then(|| self.literal_term(whole))?;
        let same =
            self.placed(pieces).all(|(piece, low)| self.extract(whole, low, self.width(piece)) == piece);
        same.then(|| self.hit("reassemble", whole))
    }

    /// Whether the facts settle all of these bits.
    pub(super) fn is_known(&self, term: Term, low: u32, width: u32) -> bool {
        let known = self.known_bits(term);
        known.zeros.or(&known.ones).extract(low, width).is_ones()
    }

    /// Joins from the top down, because upper pieces are still an `Extract` of their source.
    fn join_neighbours(&self, pieces: &[Term]) -> Operands {
        let mut done = Operands::new();
        for &piece in pieces.iter().rev() {
            let mut low = piece;
            while let Some(joined) = done.last().and_then(|&high| self.join(high, low)) {
                done.pop();
                low = joined;
            }
            done.push(low);
        }
        done.reverse();
        done
    }

    /// One term for two neighbours, if there is a natural one.
    fn join(&self, high: Term, low: Term) -> Option<Term> {
        match (self.as_const(high), self.as_const(low)) {
            (Some(high), Some(low)) => {
                return Some(self.hit("join-constants", self.constant(high.concat(&low))));
            }
            (None, None) => {}
            _ => return None,
        }
        let width = self.width(high) + self.width(low);
        self.join_extracts(high, low, width)
            .or_else(|| self.join_reads(high, low))
            .or_else(|| self.split_on_condition(Op::Concat, width, &[low, high]))
            .or_else(|| self.join_sign(high, low, width))
            .or_else(|| self.descend(|| self.join_operands(high, low)))
    }

    fn join_extracts(&self, high: Term, low: Term, width: u32) -> Option<Term> {
        let literal = self.literal(high);
        let (source, start) = self.as_extract(literal.term)?;
        let start = start.checked_sub(self.width(low))?;
        // Only the lowest bits, or a single bit, can have been rewritten to something else.
        let plausible = start == 0
            || self.width(low) == 1
            || self.as_extract(self.literal(low).term).is_some()
            || matches!(self.op(source), Op::Read { .. });
        let bits = |width| self.literal_term(literal.with_term(self.extract(source, start, width)));
        (plausible && bits(self.width(low)) == low).then(|| self.hit("join-extracts", bits(width)))
    }

    fn join_reads(&self, high: Term, low: Term) -> Option<Term> {
        let (Op::Read { func, cells }, Op::Read { func: high_func, cells: high_cells }) =
            (self.op(low), self.op(high))
        else {
            return None;
        };
        let (operands, high_operands) = (self.operands(low), self.operands(high));
        let ((&index, key), (&high_index, high_key)) = (operands.split_last()?, high_operands.split_last()?);
        let adjacent = func == high_func
            && key == high_key
            && self.add(index, self.int(self.width(index), cells.into())) == high_index;
        adjacent.then(|| self.hit("join-reads", self.read(func, key, index, cells + high_cells)))
    }

    /// Copies of the sign above a piece extend it.
    fn join_sign(&self, high: Term, low: Term, width: u32) -> Option<Term> {
        let condition = self.as_all_or_nothing(high)?;
        let source = |term: Term| self.as_extract(self.literal(term).term).map(|(source, _)| source);
        let narrow = self.matching(Op::SignExtend, low).map_or(low, |[narrow]| narrow);
        let plausible =
            source(condition).is_some_and(|whole| whole == narrow || Some(whole) == source(narrow));
        (plausible && self.is_negative(low) == condition)
            .then(|| self.hit("join-sign", self.sext(low, width)))
    }

    /// Two choices or two spreads are one, if their operands join.
    fn join_operands(&self, high: Term, low: Term) -> Option<Term> {
        let (above, below) = (self.operands(high), self.operands(low));
        let joined = |index: usize| self.join(above[index], below[index]);
        let whole = match (self.op(high), self.op(low)) {
            (Op::Ite, Op::Ite) if above[0] == below[0] => self.ite(above[0], joined(1)?, joined(2)?),
            (Op::Blend, Op::Blend) => self.blend(joined(0)?, joined(1)?, joined(2)?),
            (Op::Spread, Op::Spread) => {
                let run = self.width(high) / self.width(above[0]);
                (self.width(low) == run * self.width(below[0]))
                    .then(|| Some(self.spread(joined(0)?, run)))??
            }
            _ => return None,
        };
        Some(self.hit("join-operands", whole))
    }

    /// A whole term shifted above a constant, or with its sign flipped, is arithmetic.
    /// `top` is the highest piece before joining, which is still an `Extract` of that term.
    fn as_arithmetic(&self, pieces: &[Term], top: Term, width: u32) -> Option<Term> {
        let &[low, high] = pieces else { return None };
        let literal = self.literal(top);
        let (source, start) = self.as_extract(literal.term)?;
        if self.width(source) != width || self.is_rearranged(source) {
            return None;
        }
        let Some(constant) = self.as_const(low) else {
            let flipped =
                literal.negated && start == width - 1 && high == top && self.trunc(source, start) == low;
            return flipped.then(|| {
                self.hit("concat-as-flip", self.add(source, self.constant(Bits::signed_min(width))))
            });
        };
        let shift = constant.width();
        let aligned = !literal.negated && start + self.width(top) + shift == width;
        if !aligned || self.trunc(source, width - shift) != high {
            return None;
        }
        let shifted =
            self.descend(|| Some(self.mul(source, self.constant(Bits::one(width).shl_by(shift)))))?;
        Some(self.hit("concat-as-shift", self.add(shifted, self.constant(constant.zext(width)))))
    }
}
