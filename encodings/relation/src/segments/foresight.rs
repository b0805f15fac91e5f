//! What follows from the passes that a loop of the source is sure to make.
//!
//! The loop has no event and no inner loop. If no pass before some pass can leave it, then the source gets to that pass
//! or has UB first, and UB in any of them excuses all that the target does meanwhile. So a run-time check may take for
//! granted that the last element is in its object, and that the trip count is not undef.

use refines_semantics::machine::Context;
use refines_semantics::model::{LoopOutline, Result};
use refines_term::{Op, Substitution, Term};

use super::machine::SegmentMachine;
use super::recurrences::{COUNT_BITS, Recurrence, tests};
use super::values::{Env, operand, unknown, value};
use super::walk::{Edge, Walk};

/// A loop of the source, with the values that it does not change.
pub struct Course<'a, 'm> {
    pub outline: &'a LoopOutline,
    pub phis: &'a [Recurrence<'m>],
    pub env: &'a Env,
}

/// One pass, in which memory and the phis that are not affine hold anything.
struct Sample {
    leaves: Term,
    /// That it has no UB.
    facts: Vec<Term>,
    addresses: Vec<Term>,
}

impl<'m> Course<'_, 'm> {
    /// The values at the header, so many passes after the phis were those of `from`, or after the first.
    fn state(&self, m: &mut SegmentMachine<'_, 'm>, from: Option<&Env>, passes: Term) -> Result<Env> {
        let mut env = self.env.clone();
        for it in self.phis {
            let value = match from {
                _ if !it.is_affine() => unknown(m, &m.code().body.values[it.phi].ty)?,
                Some(from) => it.after(m, self.env, &from[&it.phi], passes)?,
                None => it.in_pass(m, self.env, passes)?,
            };
            env.insert(it.phi, value);
        }
        Ok(env)
    }

    fn sample(&self, m: &mut SegmentMachine<'_, 'm>, from: Option<&Env>, passes: Term) -> Result<Sample> {
        let (t, env, made) = (m.terms(), self.state(m, from, passes)?, m.segment.accesses[0].len());
        let (back, facts) =
            m.aside(|m| Walk::default().pass(m, self.outline, Edge { path: Vec::new(), env }))?;
        let addresses = m.segment.accesses[0].drain(made..).map(|access| access.place.address).collect();
        Ok(Sample { leaves: t.not(back.map_or(Term::FALSE, |edge| edge.guard(t))), facts, addresses })
    }

    /// Whether none of the next so many passes leaves the loop, when its phis are those of `from`.
    pub fn goes_on(&self, m: &mut SegmentMachine<'_, 'm>, from: &Env, passes: u32) -> Result<bool> {
        let (t, bits) = (m.terms(), passes.ilog2() + 1);
        let pass = t.var(bits);
        let Sample { leaves, facts, .. } = self.sample(m, Some(from), pass)?;
        let leaves_early = t.and(t.ult(pass, t.int(bits, passes.into())), leaves);
        Ok(m.never_by_control(leaves_early)
            || m.refutes(leaves_early, [m.facts_of(|_| false), facts].concat()))
    }

    /// Adds when each of the next passes leaves the loop, if the first has that number and `last` alone tells.
    pub fn foresee_exits(
        &self,
        m: &mut SegmentMachine<'_, 'm>,
        first: Term,
        passes: u32,
        last: Term,
    ) -> Result<()> {
        let (t, width) = (m.terms(), m.terms().width(last));
        let pass = t.var(width);
        let leaves = self.sample(m, None, pass)?.leaves;
        let is_wrong = t.and(t.ule(pass, last), t.ne(leaves, t.eq(pass, last)));
        if m.never_by_control(is_wrong) {
            for later in 0..passes {
                let mut instance = Substitution::anywhere();
                instance.insert(pass, t.add(t.resize(first, width), t.int(width, later.into())));
                m.deny(instance.apply(t, is_wrong));
            }
        }
        Ok(())
    }

    /// Adds the facts of the first pass, for the runs that enter the loop as `entered` says.
    pub fn foresee_first(&self, m: &mut SegmentMachine<'_, 'm>, entered: Term) -> Result<()> {
        self.foresee(m, entered, m.terms().zero(COUNT_BITS)).map(drop)
    }

    /// Adds the facts of one pass, and gives when it leaves the loop.
    fn foresee(&self, m: &mut SegmentMachine<'_, 'm>, is_made: Term, pass: Term) -> Result<Term> {
        let (t, Sample { leaves, facts, .. }) = (m.terms(), self.sample(m, None, pass)?);
        facts.into_iter().for_each(|fact| m.deny(t.and(is_made, t.not(fact))));
        Ok(leaves)
    }

    /// Whether a condition may hold, and no pass then leaves the loop, as when a pointer steps over its end.
    fn never_ends(&self, m: &mut SegmentMachine<'_, 'm>, condition: Term) -> Result<bool> {
        if m.never_by_control(condition) {
            return Ok(false);
        }
        let (t, pass) = (m.terms(), m.terms().var(COUNT_BITS));
        let leaves = self.sample(m, None, pass)?.leaves;
        // In terms of the distance to the limit, this is only about its low bits.
        let mut by_distance = Substitution::anywhere();
        if let Some([first, _, limit]) = self.tested(m)?
            && t.op(limit) == Op::Var
            && !t.cone(&[first]).contains(&limit)
        {
            by_distance.insert(limit, t.add(first, t.var(t.width(limit))));
        }
        Ok(m.refutes(by_distance.apply(t, t.and(condition, leaves)), Vec::new()))
    }

    /// Whether the phis of `from` are those of the pass with that number.
    pub fn is_in_pass(&self, m: &mut SegmentMachine<'_, 'm>, from: &Env, pass: Term) -> Result<bool> {
        let state = self.state(m, None, pass)?;
        Ok(self.phis.iter().all(|it| !it.is_affine() || state[&it.phi] == from[&it.phi]))
    }

    /// Adds those of the last pass, if it is one of the guesses or the loop's own test tells it. Gives its number.
    pub fn foresee_last(
        &self,
        m: &mut SegmentMachine<'_, 'm>,
        entered: Term,
        guesses: &[Term],
    ) -> Result<Option<Term>> {
        let t = m.terms();
        let (unknown, known): (Vec<Term>, Vec<Term>) =
            guesses.iter().partition(|&&it| t.as_const(it).is_none());
        for last in unknown.into_iter().chain(self.tested_last(m)?).chain(known) {
            let pass = t.var(t.width(last));
            let Sample { leaves, facts, addresses } = self.sample(m, None, pass)?;
            let leaves_early = t.all([entered, t.ult(pass, last), leaves]);
            if !m.never_by_control(leaves_early)
                && !m.refutes(leaves_early, [m.facts_of(|_| false), facts].concat())
            {
                continue;
            }
            let stays = t.and(entered, t.not(self.foresee(m, entered, last)?));
            let spins = if self.never_ends(m, stays)? { stays } else { Term::FALSE };
            if self.outline.must_progress {
                m.deny_exit(spins);
            }
            // An address that goes all the way round is back in its object, but was outside it half way.
            for half_way in half_ways(m, pass, &addresses) {
                let is_made = t.or(spins, t.and(entered, t.ule(half_way, last)));
                if !m.never(is_made, &[]) {
                    self.foresee(m, is_made, half_way)?;
                }
            }
            return Ok(Some(last));
        }
        Ok(None)
    }

    /// The value that the loop tests last, in its first and second pass, and its limit.
    fn tested(&self, m: &mut SegmentMachine<'_, 'm>) -> Result<Option<[Term; 3]>> {
        let t = m.terms();
        let Some(test) = tests(m.code(), self.outline).into_iter().next() else { return Ok(None) };
        let mut tested = |pass| -> Result<Term> {
            let env = self.state(m, None, t.int(COUNT_BITS, pass))?;
            let bits = value(m, &env, test.value)?[0].bits;
            Ok(m.plain(bits))
        };
        let (first, second) = (tested(0)?, tested(1)?);
        let limit = operand(m, self.env, test.limit)?[0].bits;
        Ok(Some([first, second, m.plain(limit)]))
    }

    /// The pass in which that value gets to its limit.
    fn tested_last(&self, m: &mut SegmentMachine<'_, 'm>) -> Result<Option<Term>> {
        let (t, Some([first, second, limit])) = (m.terms(), self.tested(m)?) else { return Ok(None) };
        let (distance, step) = (t.sub(limit, first), t.as_const(t.sub(second, first)));
        Ok(step.filter(|step| !step.is_zero()).map(|step| match step.is_negative() {
            true => t.udiv(t.neg(distance), t.constant(step.neg())),
            false => t.udiv(distance, t.constant(step)),
        }))
    }
}

/// The passes in which the addresses that move by a constant have gone half way round.
fn half_ways(m: &SegmentMachine<'_, '_>, pass: Term, addresses: &[Term]) -> Vec<Term> {
    let (t, width) = (m.terms(), m.terms().width(pass));
    let in_pass = |number, address| {
        let mut instance = Substitution::anywhere();
        instance.insert(pass, t.int(width, number));
        instance.apply(t, address)
    };
    let half_way = |&address: &Term| {
        let stride =
            t.as_const(t.sub(in_pass(1, address), in_pass(0, address)))?.to_i64().filter(|&it| it != 0)?;
        let passes = 1u64.checked_shl(t.width(address) - 1)?.div_ceil(stride.unsigned_abs());
        (passes.ilog2() < width).then(|| t.int(width, passes))
    };
    let mut found: Vec<Term> = addresses.iter().filter_map(half_way).collect();
    found.sort_unstable();
    found.dedup();
    found
}
