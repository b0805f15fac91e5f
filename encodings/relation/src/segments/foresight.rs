//! What follows from the passes that a loop of the source is sure to make.
//!
//! The loop has no event and no inner loop. If no pass before some pass can leave it, then the source gets to that pass
//! or has UB first, and UB in any of them excuses all that the target does meanwhile. So a run-time check may take for
//! granted that the last element is in its object, and that the trip count is not undef.

use refines_ir::{IntPredicate, ValueId};
use refines_semantics::machine::Context;
use refines_semantics::model::{LoopOutline, Result};
use refines_term::{Bits, Op, Substitution, Term};

use super::accesses::Access;
use super::hoisted::Write;
use super::machine::SegmentMachine;
use super::recurrences::{COUNT_BITS, Recurrence, tests};
use super::values::{Env, operand, root, unknown, value};
use super::walk::{Edge, Walk};
use crate::marks::PICK;
use crate::side::Side;

/// A loop of the source, with the values that it does not change.
pub struct Course<'a, 'm> {
    pub outline: &'a LoopOutline,
    pub phis: &'a [Recurrence<'m>],
    pub env: &'a Env,
}

/// One pass, in which memory and the phis that are not affine hold anything.
pub struct Sample<'m> {
    leaves: Term,
    /// That it has no UB.
    pub facts: Vec<Term>,
    pub accesses: Vec<Access<'m>>,
    pub writes: Vec<Write<'m>>,
}

impl<'m> Course<'_, 'm> {
    /// The values at the header, so many passes after the phis were those of `from`, or after the first.
    pub fn state(&self, m: &mut SegmentMachine<'_, 'm>, from: Option<&Env>, passes: Term) -> Result<Env> {
        let (t, mut env) = (m.terms(), self.env.clone());
        for it in self.phis {
            let value = match from {
                None if t.as_u64(passes) == Some(0) => it.first_value(m, self.env)?,
                _ if !it.is_affine() => unknown(m, &m.code().body.values[it.phi].ty)?,
                Some(from) => it.after(m, self.env, &from[&it.phi], passes)?,
                None => it.in_pass(m, self.env, passes)?,
            };
            env.insert(it.phi, value);
        }
        Ok(env)
    }

    pub fn sample(
        &self,
        m: &mut SegmentMachine<'_, 'm>,
        from: Option<&Env>,
        passes: Term,
    ) -> Result<Sample<'m>> {
        let (t, env, made) = (m.terms(), self.state(m, from, passes)?, m.segment.accesses[0].len());
        let (back, facts) =
            m.aside(|m| Walk::default().pass(m, self.outline, Edge { path: Vec::new(), env }))?;
        let (accesses, writes) =
            (m.segment.accesses[0].split_off(made), std::mem::take(&mut m.segment.writes[0]));
        Ok(Sample { leaves: t.not(back.map_or(Term::FALSE, |edge| edge.guard(t))), facts, accesses, writes })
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
    pub fn foresee(&self, m: &mut SegmentMachine<'_, 'm>, is_made: Term, pass: Term) -> Result<Term> {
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
        let mut by_distance = self.by_distance(m)?.unwrap_or_else(Substitution::anywhere);
        Ok(m.refutes(by_distance.apply(t, t.and(condition, leaves)), Vec::new()))
    }

    /// Writes the loop's limit, if that is a variable, as an unknown distance from where the loop starts.
    pub fn by_distance(&self, m: &mut SegmentMachine<'_, 'm>) -> Result<Option<Substitution>> {
        let (t, Some([first, _, limit])) = (m.terms(), self.tested(m)?) else { return Ok(None) };
        let helps =
            t.op(limit) == Op::Var && t.as_const(first).is_none() && !t.cone(&[first]).contains(&limit);
        Ok(helps.then(|| {
            let mut change = Substitution::anywhere();
            change.insert(limit, t.add(first, t.var(t.width(limit))));
            change
        }))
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
            if self.foresee_up_to(m, entered, last)?.is_some() {
                return Ok(Some(last));
            }
        }
        Ok(None)
    }

    /// The same, for a pass that is also sure to leave the loop.
    pub fn foresee_end(&self, m: &mut SegmentMachine<'_, 'm>, entered: Term) -> Result<Option<Term>> {
        for last in self.tested_last(m)? {
            if self.foresee_up_to(m, entered, last)?.is_some_and(|stays| m.never(stays, &[])) {
                return Ok(Some(last));
            }
        }
        Ok(None)
    }

    /// Adds those of a pass if none before it can leave the loop. Gives when it does not either.
    fn foresee_up_to(
        &self,
        m: &mut SegmentMachine<'_, 'm>,
        entered: Term,
        last: Term,
    ) -> Result<Option<Term>> {
        let (t, pass) = (m.terms(), m.terms().var(m.terms().width(last)));
        let Sample { leaves, facts, accesses, writes } = self.sample(m, None, pass)?;
        let leaves_early = t.all([entered, t.ult(pass, last), leaves]);
        if !m.never_by_control(leaves_early)
            && !m.refutes(leaves_early, [m.facts_of(|_| false), facts].concat())
        {
            return Ok(None);
        }
        let addresses: Vec<Term> =
            accesses.iter().map(|it| it.place.address).chain(writes.iter().map(Write::address)).collect();
        let stays = t.and(entered, t.not(self.foresee(m, entered, last)?));
        let spins = if self.never_ends(m, stays)? { stays } else { Term::FALSE };
        if self.outline.must_progress {
            m.deny_exit(spins);
        }
        // An address that goes all the way round is back in its object, but was outside it half way.
        for half_way in half_ways(m, pass, &addresses).into_iter().chain(self.overflows(m, t.width(last))?) {
            let is_made = t.or(spins, t.and(entered, t.ule(half_way, last)));
            if !m.never(is_made, &[]) {
                self.foresee(m, is_made, half_way)?;
            }
        }
        Ok(Some(stays))
    }

    /// The passes in which the counters that are narrower than `width` and go up by one overflow, which is often UB.
    fn overflows(&self, m: &mut SegmentMachine<'_, 'm>, width: u32) -> Result<Vec<Term>> {
        let (t, mut found) = (m.terms(), Vec::new());
        for it in self.phis.iter().filter(|it| it.is_affine()) {
            let Some(bits) = m.code().body.values[it.phi].ty.int_width().filter(|&bits| bits < width) else {
                continue;
            };
            if t.as_u64(it.step(m, self.env)?[0].bits) == Some(1) {
                let first = it.first_value(m, self.env)?[0].bits;
                found.push(t.zext(t.sub(t.constant(Bits::signed_max(bits)), m.plain(first)), width));
            }
        }
        Ok(found)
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

    /// The pass in which that value gets to its limit and, if the test is an order, the first in which it fails.
    fn tested_last(&self, m: &mut SegmentMachine<'_, 'm>) -> Result<Vec<Term>> {
        use IntPredicate::{Eq, Ne, Sge, Sgt, Sle, Slt, Uge, Ult};
        let (t, Some([first, second, limit])) = (m.terms(), self.tested(m)?) else { return Ok(Vec::new()) };
        let Some(step) = t.as_const(t.sub(second, first)).filter(|step| !step.is_zero()) else {
            return Ok(Vec::new());
        };
        let (low, high) = if step.is_negative() { (limit, first) } else { (first, limit) };
        let (distance, size, one) = (t.sub(high, low), t.constant(step.abs()), t.int(step.width(), 1));
        let predicate = tests(m.code(), self.outline)[0].predicate;
        let mut found = vec![t.udiv(distance, size)];
        if ![Eq, Ne].contains(&predicate) {
            let is_strict = [Ult, Uge, Slt, Sge].contains(&predicate) != step.is_negative();
            let before =
                |a, b| if [Slt, Sle, Sgt, Sge].contains(&predicate) { t.slt(a, b) } else { t.ult(a, b) };
            let (goes_on, reach) = if is_strict {
                (before(low, high), t.sub(distance, one))
            } else {
                (t.not(before(high, low)), distance)
            };
            found.push(t.ite(goes_on, t.add(t.udiv(reach, size), one), t.zero(step.width())));
        }
        Ok(found)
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

/// Adds that an unknown set of the target has one member, if all that the facts allow are the plain one.
pub fn deny_undef(m: &mut SegmentMachine<'_, '_>, guard: Term, env: &Env, id: ValueId) -> Result<()> {
    let lane = m.on(Side::Target, |m| value(m, env, id))?[0];
    let (t, plain, varies) = (m.terms(), m.plain_lane(lane), m.may_vary(lane));
    let is_loaded = m.segment.accesses[0].iter().any(|access| !access.writes && access.value == lane);
    let is_unknown = is_loaded || root(m, id)?[0] == lane;
    let differs = t.or(lane.differs(t, plain), t.ne(lane.poison, plain.poison));
    if !is_unknown || varies == Term::FALSE {
        return Ok(());
    }
    let mut facts = m.facts_of(|_| false);
    // An argument that is undef may take any value, so the facts hold of its extremes too.
    if let (&[pick], None) = (&t.variables(&[lane.bits], PICK)[..], m.codes[1].body.instruction_of(id)) {
        let (width, known) = (t.width(pick), facts.clone());
        for extreme in
            [Bits::zero(width), Bits::ones(width), Bits::signed_min(width), Bits::signed_max(width)]
        {
            let mut instance = Substitution::new(PICK);
            instance.insert(pick, t.constant(extreme));
            facts.extend(
                known.iter().filter_map(|&fact| Some(instance.apply(t, fact)).filter(|&it| it != fact)),
            );
        }
    }
    if m.refutes(t.and(guard, differs), facts) {
        m.deny(t.and(guard, varies));
    }
    Ok(())
}
