//! Where the counter of a wide loop lies with respect to its limit, and what that limit tells of the source's loop.

use refines_ir::{BinaryOp, IntPredicate, Op, Operand};
use refines_semantics::integer::holds;
use refines_semantics::machine::Context;
use refines_semantics::model::Result;
use refines_term::Term;

use super::machine::SegmentMachine;
use super::recurrences::tests;
use super::slices::remainder;
use super::values::{Env, operand};
use super::wide::{Length, Limit, Wide};
use crate::side::Side;

/// What may hold of the counter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bound {
    BeforeLimit,
    AfterStart,
    /// It gets to the limit exactly.
    Divides,
    /// A whole step is left.
    LeavesStep,
    /// It is a multiple of its step.
    Aligned,
}

impl Bound {
    pub const ALL: [Self; 5] =
        [Self::BeforeLimit, Self::AfterStart, Self::Divides, Self::LeavesStep, Self::Aligned];
}

impl<'m> Wide<'_, 'm> {
    /// Whether [`Bound::BeforeLimit`] is strict.
    pub fn stays_off_limit(&self) -> bool {
        self.limit.is_some_and(|limit| limit.is_strict)
    }

    /// That the counter keeps to a bound, if there is such a bound.
    pub fn bound(&self, m: &mut SegmentMachine<'_, 'm>, env: &Env, bound: Bound) -> Result<Option<Term>> {
        use IntPredicate::{Sle, Slt, Ule, Ult};
        let (t, counter) = (m.terms(), &self.phis[1][self.counter]);
        let Some(Limit { value, is_signed, is_strict }) = self.limit else { return Ok(None) };
        let (first, limit) =
            m.on(Side::Target, |m| Ok((counter.first_value(m, env)?, operand(m, env, value)?)))?;
        let [first, now, limit] = [first[0], env[&counter.phi][0], limit[0]].map(|lane| m.plain(lane.bits));
        let before = |a, b, is_strict: bool| {
            let order = [[Ule, Ult], [Sle, Slt]][usize::from(is_signed)][usize::from(is_strict)];
            if self.step > 0 { holds(t, order, a, b) } else { holds(t, order, b, a) }
        };
        if t.width(limit) > t.width(now) {
            return Ok(None);
        }
        let [first, now] = [first, now].map(|it| t.trunc(it, t.width(limit)));
        let left = if self.step > 0 { t.sub(limit, now) } else { t.sub(now, limit) };
        let step = self.stride(m, t.width(now)).map(|step| if self.step > 0 { step } else { t.neg(step) });
        Ok(match bound {
            Bound::BeforeLimit => Some(before(now, limit, is_strict)),
            Bound::AfterStart => Some(before(first, now, false)),
            Bound::Divides => step.map(|step| t.is_zero(remainder(m, left, step))),
            Bound::LeavesStep => step.map(|step| t.uge(left, step)),
            Bound::Aligned => step.map(|step| t.is_zero(remainder(m, now, step))),
        })
    }

    /// That the source is as many passes from the limit that it tests as the target is from its own. It is needed where an
    /// unroller's remainder counts its own passes.
    pub fn ends_together(
        &self,
        m: &mut SegmentMachine<'_, 'm>,
        [ours, theirs]: [&Env; 2],
    ) -> Result<Option<Term>> {
        let (t, test) = (m.terms(), tests(&m.codes[0], self.outlines[0]).into_iter().next());
        let (Some(test), Some(limit), false, 1) = (test, self.limit, self.is_vectorised, self.passes) else {
            return Ok(None);
        };
        let Some(tested) =
            self.phis[0].iter().find(|it| it.is_affine() && it.next.as_local() == Some(test.whole))
        else {
            return Ok(None);
        };
        let (our_limit, step) = (operand(m, ours, test.limit)?, tested.step(m, ours)?);
        let their_limit = m.on(Side::Target, |m| operand(m, theirs, limit.value))?;
        // A value that is poison may have other bits once the target's has taken its place.
        let is_poison = t.any([our_limit[0].poison, ours[&tested.phi][0].poison, step[0].poison]);
        let [our_limit, now, their_limit, counter] =
            [our_limit[0], ours[&tested.phi][0], their_limit[0], theirs[&self.phis[1][self.counter].phi][0]]
                .map(|lane| m.plain(lane.bits));
        if self.step.unsigned_abs() != 1
            || t.width(our_limit) > t.width(now)
            || t.width(their_limit) != t.width(counter)
        {
            return Ok(None);
        }
        let left = t.mul(t.sub(their_limit, counter), t.signed(t.width(counter), self.step));
        let [now, left, step] = [now, left, step[0].bits].map(|it| t.resize(it, t.width(our_limit)));
        let is_as_far = t.eq(t.sub(our_limit, now), t.mul(left, step));
        Ok(Some(t.and(t.not(is_poison), is_as_far)))
    }

    /// Guesses at the number of the source's last pass: the limit is likely to be its trip count, rounded.
    pub fn last_passes(&self, m: &mut SegmentMachine<'_, 'm>, env: &Env) -> Result<Vec<Term>> {
        let (t, code) = (m.terms(), &m.codes[1]);
        let Some(limit) = self.limit.map(|limit| limit.value).filter(|it| code.body.type_of(it).is_int())
        else {
            return Ok(Vec::new());
        };
        let first_operand =
            |value: &Operand, ops: &[BinaryOp]| match &code.body.instruction_of(value.as_local()?)?.op {
                Op::Binary { op, lhs, .. } if ops.contains(op) => Some(lhs),
                _ => None,
            };
        let is_exact = matches!(self.length, Length::Explicit(_));
        let rounded_down = first_operand(limit, &[BinaryOp::Sub, BinaryOp::And]).filter(|_| !is_exact);
        let rounded_up = rounded_down.and_then(|value| first_operand(value, &[BinaryOp::Add]));
        let mut guesses = Vec::new();
        for count in [rounded_down.unwrap_or(limit)].into_iter().chain(rounded_up) {
            let bits = m.on(Side::Target, |m| operand(m, env, count))?[0].bits;
            guesses.push(t.sub(m.plain(bits), t.int(t.width(bits), 1)));
        }
        Ok(guesses)
    }
}
