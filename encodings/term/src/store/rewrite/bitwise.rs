//! Rules for bitwise operations: complements, exclusive or, and masks as slices of bits.

use smallvec::SmallVec;

use super::Extension;
use super::conjunction::{Literal, MAX_MEMBERS};
use crate::{Bits, Op, Operands, Term, Terms};

/// A mask with more runs of equal bits than this stays a mask.
const MAX_SLICES: u32 = 9;

impl Terms {
    pub(super) fn rewrite_not(&self, a: Term) -> Option<Term> {
        if matches!(self.op(a), Op::Add | Op::Neg) {
            let mut complement = self.polynomial(a).map(Bits::neg);
            complement.add_constant(&Bits::ones(self.width(a)));
            return Some(self.hit("not-of-sum", self.write(&complement)));
        }
        self.complement(a)
    }

    /// The complement, where it needs neither arithmetic nor a `Not` on top.
    pub(super) fn complement(&self, a: Term) -> Option<Term> {
        let mut operands = self.operands(a);
        match (self.op(a), &mut operands[..]) {
            (Op::Not, [inner]) => Some(self.hit("not-not", *inner)),
            (Op::Xor, [.., last]) if self.is_const(*last) => {
                *last = self.not(*last);
                Some(self.hit("not-of-xor", self.rebuild(a, &operands)))
            }
            _ => None,
        }
    }

    pub(super) fn rewrite_and_or(&self, op: Op, operands: &[Term]) -> Term {
        let wide = self.width(operands[0]) > 1;
        if let Some(term) = wide.then(|| self.rewrite_wide(op, operands)).flatten() {
            return term;
        }
        let negated = op == Op::Or;
        let literals = operands.iter().map(|&operand| self.literal(operand).negated_if(negated)).collect();
        self.literal_term(self.conjunction(literals).negated_if(negated))
    }

    pub(super) fn rewrite_xor(&self, operands: &[Term]) -> Term {
        let width = self.width(operands[0]);
        let (mut members, constant) = self.xor_members(operands);
        if members.len() > MAX_MEMBERS {
            return self.hit("long-xor", self.intern(Op::Xor, width, operands));
        }
        let complemented = constant.is_ones();
        if members.is_empty() || !(complemented || constant.is_zero()) {
            members.push(self.constant(constant.xor(&Bits::from_bool(complemented).sext(width))));
        }
        let simpler =
            (width > 1 && members.len() > 1).then(|| self.rewrite_wide(Op::Xor, &members)).flatten();
        let result = simpler.unwrap_or_else(|| self.intern_all(Op::Xor, &members));
        self.hit("xor", if complemented { self.not(result) } else { result })
    }

    /// The terms that occur an odd number of times in an exclusive or, and its constant.
    pub(super) fn xor_members(&self, operands: &[Term]) -> (Operands, Bits) {
        let mut constant = Bits::zero(self.width(operands[0]));
        let mut all = Operands::new();
        for &operand in operands {
            let Literal { term, negated } = self.literal(operand);
            if negated {
                constant = constant.not();
            }
            for member in self.members(Op::Xor, term) {
                match self.as_const(member) {
                    Some(value) => constant = constant.xor(&value),
                    None => all.push(member),
                }
            }
        }
        all.sort_unstable();
        let odd = all.chunk_by(|a, b| a == b).filter(|run| run.len() % 2 == 1).map(|run| run[0]);
        (odd.collect(), constant)
    }

    /// The rules for `and`, `or` and `xor` that make sense only for more than one bit.
    fn rewrite_wide(&self, op: Op, operands: &[Term]) -> Option<Term> {
        if let &[a, b] = operands {
            let special = self
                .with_constant(op, a, b)
                .or_else(|| self.with_choice(op, a, b))
                .or_else(|| self.with_choice(op, b, a));
            if special.is_some() {
                return special;
            }
        }
        let has_absorbing_bits = |&operand: &Term| {
            let known = self.known_bits(operand);
            op != Op::Xor
                && self.is_pieced(operand)
                && !(if op == Op::And { known.zeros } else { known.ones }).is_zero()
        };
        let worth_slicing = operands.iter().any(has_absorbing_bits)
            || operands.iter().all(|&operand| self.is_pieced(operand))
            || (op != Op::And && self.are_disjoint(operands));
        let sliced = worth_slicing.then(|| self.slice(op, operands)).flatten();
        sliced.or_else(|| self.before_extension(op, operands)).or_else(|| self.before_extract(op, operands))
    }

    /// Whether taking a slice of the term costs nothing.
    fn is_pieced(&self, term: Term) -> bool {
        matches!(self.op(term), Op::Const | Op::Concat) || self.as_two_valued(term).is_some()
    }

    fn with_constant(&self, op: Op, a: Term, b: Term) -> Option<Term> {
        let (constant, known) = (self.as_const(b)?, self.known_bits(a));
        let unchanged = match op {
            Op::And => constant.or(&known.zeros).is_ones(),
            Op::Or => constant.and(&known.ones) == constant,
            _ => false,
        };
        if unchanged {
            return Some(self.hit("redundant-mask", a));
        }
        let flips_sign = op == Op::Xor && constant == Bits::signed_min(constant.width());
        if flips_sign
            && let [rest @ .., top] = &self.members(Op::Concat, a)[..]
            && !rest.is_empty()
        {
            let flipped = self.xor(*top, self.constant(Bits::signed_min(self.width(*top))));
            return Some(self.hit("flip-sign-piece", self.concat(flipped, self.concat_all(rest))));
        }
        let never_carries = flips_sign || (op != Op::And && self.are_disjoint(&[a, b]));
        (never_carries && !self.is_pieced(a)).then(|| self.hit("bits-as-sum", self.add(a, b)))
    }

    /// A mask that is all ones or all zeros is a choice.
    fn with_choice(&self, op: Op, mask: Term, other: Term) -> Option<Term> {
        let condition = self.as_all_or_nothing(mask).filter(|_| op != Op::Xor)?;
        let width = self.width(mask);
        let (then, otherwise) =
            if op == Op::And { (other, self.zero(width)) } else { (self.ones(width), other) };
        Some(self.hit("mask-as-choice", self.ite(condition, then, otherwise)))
    }

    /// The condition under which the mask is all ones, if it is otherwise zero.
    pub(super) fn as_all_or_nothing(&self, mask: Term) -> Option<Term> {
        let (condition, a, b) = self.as_two_valued(mask)?;
        let are = |ones, zero| self.const_is(ones, Bits::is_ones) && self.const_is(zero, Bits::is_zero);
        if are(a, b) { Some(condition) } else { are(b, a).then(|| self.not(condition)) }
    }

    /// Whether no bit can be set in two of the terms.
    pub(super) fn are_disjoint(&self, terms: &[Term]) -> bool {
        let free = terms.iter().try_fold(Bits::ones(self.width(terms[0])), |free, &term| {
            let zeros = self.known_bits(term).zeros;
            free.or(&zeros).is_ones().then(|| free.and(&zeros))
        });
        free.is_some()
    }

    /// Does the operation separately on each run of bits over which what is known stays the same.
    pub(super) fn slice(&self, op: Op, operands: &[Term]) -> Option<Term> {
        let width = self.width(operands[0]);
        let cuts = [op != Op::Xor, false]
            .into_iter()
            .map(|in_constants| self.cuts(operands, in_constants))
            .find(|cuts| cuts.popcount() < MAX_SLICES);
        let mut cuts = cuts.filter(|cuts| !cuts.is_zero())?;
        let mut slices: SmallVec<[Term; 8]> = SmallVec::new();
        let mut low = 0;
        while low < width {
            let size = cuts.trailing_zeros().min(width - low - 1) + 1;
            slices.push(self.slice_of(op, operands, low, size)?);
            cuts = cuts.lshr_by(size);
            low += size;
        }
        Some(self.hit("slice", self.concat_all(&slices)))
    }

    /// The bits after which some operand changes between known zero, known one and unknown.
    fn cuts(&self, operands: &[Term], in_constants: bool) -> Bits {
        let width = self.width(operands[0]);
        let changes = |bits: Bits| bits.xor(&bits.lshr_by(1));
        let cut = operands.iter().filter(|&&operand| in_constants || !self.is_const(operand));
        let all = cut.fold(Bits::zero(width), |cuts, &operand| {
            let known = self.known_bits(operand);
            cuts.or(&changes(known.zeros)).or(&changes(known.ones))
        });
        all.and(&Bits::signed_max(width))
    }

    fn slice_of(&self, op: Op, operands: &[Term], low: u32, size: u32) -> Option<Term> {
        let absorbs = |&&operand: &&Term| {
            let known = self.known_bits(operand);
            op != Op::Xor
                && (if op == Op::And { known.zeros } else { known.ones }).extract(low, size).is_ones()
        };
        match operands.iter().find(absorbs) {
            Some(&absorbing) => Some(self.extract(absorbing, low, size)),
            None => self.combine(op, &self.extract_all(operands, low, size)),
        }
    }

    /// The operation on sign extensions is the sign extension of the operation.
    fn before_extension(&self, op: Op, operands: &[Term]) -> Option<Term> {
        if !operands.iter().all(|&operand| matches!(self.op(operand), Op::SignExtend | Op::Const)) {
            return None;
        }
        let narrow = self.narrow_width(Extension::Sign, operands)?;
        let result = self.build(op, narrow, &self.trunc_all(operands, narrow));
        Some(self.hit("bitwise-of-extensions", self.sext(result, self.width(operands[0]))))
    }

    /// The operation on the same upper bits of several terms is those bits of the operation.
    fn before_extract(&self, op: Op, operands: &[Term]) -> Option<Term> {
        let (first, low) = self.as_extract(operands[0]).filter(|&(_, low)| low > 0)?;
        let source = |&operand: &Term| {
            let (source, own_low) = self.as_extract(operand)?;
            (own_low == low
                && self.width(source) == self.width(first)
                && self.known_bits(source).zeros.is_zero())
            .then_some(source)
        };
        let sources: Operands = operands.iter().map(source).collect::<Option<_>>()?;
        let whole =
            self.descend(|| Some(self.extract(self.combine(op, &sources)?, low, self.width(operands[0]))))?;
        Some(self.hit("bitwise-of-extracts", whole))
    }
}
