//! Rules for choices: if-then-else, blends, minima and maxima.

use super::Extension;
use super::conjunction::MAX_MEMBERS;
use super::range::Range;
use crate::{Bits, Op, Operands, Term, Terms};

impl Terms {
    pub(super) fn rewrite_ite(&self, condition: Term, a: Term, b: Term) -> Option<Term> {
        if a == b || self.is_const(condition) {
            return Some(self.hit("ite-decided", if condition == Term::FALSE { b } else { a }));
        }
        if let Some([inner]) = self.matching(Op::Not, condition) {
            return Some(self.hit("ite-of-not", self.ite(inner, b, a)));
        }
        if self.width(a) == 1
            && let Some(logic) = self.ite_as_logic(condition, a, b)
        {
            return Some(self.hit("ite-as-logic", logic));
        }
        if self.is_const(a) && self.is_const(b) {
            return None;
        }
        if self.matching(Op::Eq, condition).is_some_and(|sides| sides == [a, b] || sides == [b, a]) {
            return Some(self.hit("ite-of-equal-arms", b));
        }
        self.descend(|| {
            self.merge_nested(condition, a, b)
                .or_else(|| self.merge_nested(self.as_ite(b).map(|_| self.not(condition))?, b, a))
                .or_else(|| self.as_extremum(condition, a, b))
                .or_else(|| self.narrow_arms(condition, a, b))
                .or_else(|| self.hoist_shared_members(condition, a, b))
                .or_else(|| self.hoist_offset(condition, a, b))
                .or_else(|| self.hoist_operation(condition, a, b))
        })
    }

    fn ite_as_logic(&self, condition: Term, a: Term, b: Term) -> Option<Term> {
        let within = |arm: Term, holds: bool| {
            let literal = self.literal(arm);
            if literal.term == condition { Some(holds != literal.negated) } else { self.as_bool(arm) }
        };
        match (within(a, true), within(b, false)) {
            (Some(true), _) => Some(self.or(condition, b)),
            (Some(false), _) => Some(self.and(self.not(condition), b)),
            (_, Some(true)) => Some(self.implies(condition, a)),
            (_, Some(false)) => Some(self.and(condition, a)),
            _ => (self.literal(a) == self.literal(b).negation()).then(|| self.xor(condition, b)),
        }
    }

    /// Simplifies `ite(outer, ite(inner, x, y), other)` if the conditions or two arms are the same.
    fn merge_nested(&self, outer: Term, nested: Term, other: Term) -> Option<Term> {
        let (inner, x, y) = self.as_ite(nested)?;
        let literal = self.literal(outer);
        if literal.term == inner {
            return Some(
                self.hit("ite-same-condition", self.ite(outer, if literal.negated { y } else { x }, other)),
            );
        }
        let (reached, arm) =
            if y == other { (inner, x) } else { (x == other).then(|| (self.not(inner), y))? };
        Some(self.hit("ite-same-arm", self.ite(self.and(outer, reached), arm, other)))
    }

    fn as_extremum(&self, condition: Term, a: Term, b: Term) -> Option<Term> {
        for (order, min, max) in [(Op::Ult, Op::Umin, Op::Umax), (Op::Slt, Op::Smin, Op::Smax)] {
            let sides = self.matching(order, condition);
            if sides == Some([a, b]) || sides == Some([b, a]) {
                return Some(self.hit(
                    "ite-as-extremum",
                    self.binary(if sides == Some([a, b]) { min } else { max }, a, b),
                ));
            }
        }
        let (base, range) = self.as_range(condition)?;
        [(a, b, range.clone()), (b, a, range.complement())].into_iter().find_map(|(kept, other, range)| {
            let (own_base, offset) = self.without_constant(kept);
            (own_base == base).then(|| self.as_clamp(kept, &range.moved(&offset), other))?
        })
    }

    /// The extremum that is `kept` while that is in the range, and else `other`: a bound, or its negation.
    fn as_clamp(&self, kept: Term, range: &Range, other: Term) -> Option<Term> {
        let width = self.width(kept);
        let (zero, least) = (Bits::zero(width), Bits::signed_min(width));
        // At the point where the two arms are equal, either may be chosen.
        let at = |edge: &Bits, point: &Bits| edge == point || *edge == point.add(&Bits::one(width));
        let Some(bound) = self.as_const(other) else {
            let op = if at(&range.start, &zero) && at(&range.end, &least) {
                Op::Smax
            } else {
                (at(&range.start, &least) && at(&range.end, &zero)).then_some(Op::Smin)?
            };
            return (self.neg(kept) == other).then(|| self.hit("ite-as-abs", self.binary(op, kept, other)));
        };
        let op = [(zero, Op::Umin, Op::Umax), (least, Op::Smin, Op::Smax)].into_iter().find_map(
            |(lowest, min, max)| {
                if range.start == lowest && at(&range.end, &bound) {
                    return Some(min);
                }
                (range.end == lowest && at(&range.start, &bound)).then_some(max)
            },
        )?;
        Some(self.hit("ite-as-clamp", self.binary(op, kept, other)))
    }

    fn narrow_arms(&self, condition: Term, a: Term, b: Term) -> Option<Term> {
        [Extension::Zero, Extension::Sign].into_iter().find_map(|extension| {
            let narrow = self.narrow_width(extension, &[a, b])?;
            let choice = self.ite(condition, self.trunc(a, narrow), self.trunc(b, narrow));
            Some(self.hit("narrow-arms", self.extend(extension, choice, self.width(a))))
        })
    }

    /// `ite(c, x + y, x + z)` is `x + ite(c, y, z)`, where `y` or `z` may be missing. Likewise for logic.
    fn hoist_shared_members(&self, condition: Term, a: Term, b: Term) -> Option<Term> {
        let width = self.width(a);
        let mut ops = [self.op(a), self.op(b)]
            .into_iter()
            .filter(|op| matches!(op, Op::Add | Op::And | Op::Or | Op::Xor));
        ops.find_map(|op| {
            let (mut only_a, mut only_b, mut shared) =
                (Operands::new(), self.members(op, b), Operands::new());
            if only_b.len() > MAX_MEMBERS {
                return None;
            }
            for member in self.members(op, a) {
                match only_b.iter().position(|&other| other == member) {
                    Some(index) => shared.push(only_b.remove(index)),
                    None => only_a.push(member),
                }
            }
            shared.first()?;
            let neutral = if op == Op::And { self.ones(width) } else { self.zero(width) };
            let rest = |members: &[Term]| self.combine(op, members).unwrap_or(neutral);
            shared.push(self.ite(condition, rest(&only_a), rest(&only_b)));
            Some(self.hit("hoist-shared-members", self.combine(op, &shared)?))
        })
    }

    /// `ite(c, x + 1, 5)` is `ite(c, x, 4) + 1`.
    fn hoist_offset(&self, condition: Term, a: Term, b: Term) -> Option<Term> {
        let sum = if self.is_const(a) { b } else { self.is_const(b).then_some(a)? };
        let (_, offset) = self.without_constant(sum);
        let offset = (!offset.is_zero()).then(|| self.constant(offset))?;
        let choice = self.ite(condition, self.sub(a, offset), self.sub(b, offset));
        Some(self.hit("hoist-offset", self.add(choice, offset)))
    }

    /// `ite(c, f(x, z), f(y, z))` is `f(ite(c, x, y), z)`.
    fn hoist_operation(&self, condition: Term, a: Term, b: Term) -> Option<Term> {
        let op = self.op(a);
        // Other rules move these into a choice.
        if op != self.op(b)
            || matches!(op, Op::Var | Op::Ite | Op::Extract { .. } | Op::Apply(_) | Op::Read { .. })
        {
            return None;
        }
        let (mut left, mut right) = (self.operands(a), self.operands(b));
        if left.len() != right.len() {
            return None;
        }
        if op.commuting_operands(left.len()) == 2 && (left[0] == right[1] || left[1] == right[0]) {
            right.swap(0, 1);
        }
        let mut differing = (0..left.len()).filter(|&index| left[index] != right[index]);
        let (Some(index), None) = (differing.next(), differing.next()) else { return None };
        let (x, y) = (left[index], right[index]);
        if self.width(x) != self.width(y) || (op != Op::Concat && (self.is_const(x) || self.is_const(y))) {
            return None;
        }
        left[index] = self.ite(condition, x, y);
        Some(self.hit("hoist-operation", self.rebuild(a, &left)))
    }

    pub(super) fn rewrite_blend(&self, mask: Term, a: Term, b: Term) -> Option<Term> {
        if a == b {
            return Some(self.hit("blend-same", a));
        }
        if self.is_const(mask) {
            return Some(
                self.hit("blend-by-constant", self.or(self.and(a, mask), self.and(b, self.not(mask)))),
            );
        }
        if let Some([inner]) = self.matching(Op::Not, mask) {
            return Some(self.hit("blend-of-not", self.blend(inner, b, a)));
        }
        let within = |arm: Term, index: usize| {
            self.matching::<3>(Op::Blend, arm)
                .filter(|inner| inner[0] == mask)
                .map_or(arm, |inner| inner[index])
        };
        if (within(a, 1), within(b, 2)) != (a, b) {
            return Some(self.hit("blend-same-mask", self.blend(mask, within(a, 1), within(b, 2))));
        }
        Some(self.hit("blend-as-choice", self.ite(self.as_all_or_nothing(mask)?, a, b)))
    }

    pub(super) fn rewrite_extremum(&self, op: Op, operands: &[Term]) -> Term {
        let (order, dual) = match op {
            Op::Umin => (Op::Ult, Op::Umax),
            Op::Umax => (Op::Ult, Op::Umin),
            Op::Smin => (Op::Slt, Op::Smax),
            _ => (Op::Slt, Op::Smin),
        };
        let mut members: Operands = operands.iter().flat_map(|&operand| self.members(op, operand)).collect();
        if members.len() > MAX_MEMBERS / 2 {
            members = self.hit("long-extremum", Operands::from_slice(operands));
        }
        let never_beats = |a, b| {
            let (less, greater) = if matches!(op, Op::Umin | Op::Smin) { (a, b) } else { (b, a) };
            self.decided(order, less, greater) == Some(false)
        };
        let mut kept = Operands::new();
        for member in members {
            if !kept.iter().any(|&other| never_beats(member, other)) {
                kept.retain(|other| !never_beats(*other, member));
                kept.push(member);
            }
        }
        let simpler = (kept.len() > 1).then(|| self.simplify_extremum(op, dual, &kept)).flatten();
        self.hit("extremum", simpler.unwrap_or_else(|| self.intern_all(op, &kept)))
    }

    fn simplify_extremum(&self, op: Op, dual: Op, members: &[Term]) -> Option<Term> {
        let width = self.width(members[0]);
        let unsigned = match op {
            Op::Smin => Op::Umin,
            Op::Smax => Op::Umax,
            _ => op,
        };
        if op != unsigned && members.iter().all(|&member| self.known_sign(member) == Some(false)) {
            return Some(self.hit("extremum-of-non-negative", self.build(unsigned, width, members)));
        }
        for extension in [Extension::Zero, Extension::Sign] {
            if let Some(narrow) = self.narrow_width(extension, members) {
                let op = if extension == Extension::Zero { unsigned } else { op };
                let result = self.build(op, narrow, &self.trunc_all(members, narrow));
                return Some(self.hit("narrow-extremum", self.extend(extension, result, width)));
            }
        }
        if members.iter().all(|&member| matches!(self.op(member), Op::Not | Op::Const)) {
            let complements: Operands = members.iter().map(|&member| self.not(member)).collect();
            return Some(
                self.hit("extremum-of-complements", self.not(self.build(dual, width, &complements))),
            );
        }
        None
    }
}
