//! The state at the header of a wide loop, of which one pass stands for a fixed number of the source's.
//!
//! It is told by the loop's progress so far, which is unknown: each induction variable of either side is an affine
//! function of that. An accumulator of the source is the fold of the target's lanes, and a value that it keeps from
//! one pass to the next is the last lane of a vector.

use refines_ir::{BinaryOp, BlockId, Instruction, IntPredicate, Op, Operand, ValueId};
use refines_semantics::integer::holds;
use refines_semantics::machine::Context;
use refines_semantics::model::{LoopOutline, Result};
use refines_semantics::shape;
use refines_semantics::value::{Lane, Value, scalar};
use refines_term::{Term, Terms};
use rustc_hash::FxHashSet;

use super::code::{Code, Kind};
use super::folds::{self, Operator};
use super::foresight::Course;
use super::machine::{LastPass, SegmentMachine};
use super::recurrences::{COUNT_BITS, Change, Recurrence, moved, recurrences, tests};
use super::screen::has_vectors;
use super::values::{Env, operand};
use crate::side::Side;

/// The most passes of the source that one of the target may stand for.
const MAX_PASSES: u64 = 512;

/// A loop of the source and one of the target.
pub struct Wide<'a, 'm> {
    pub outlines: [&'a LoopOutline; 2],
    pub phis: [Vec<Recurrence<'m>>; 2],
    pub passes: u32,
    is_vectorised: bool,
    /// The index of the target's phi that counts, what a pass adds to it, and what ends the loop.
    counter: usize,
    step: i64,
    limit: Option<Limit<'m>>,
    /// What a pass adds to the progress. It is the counter's step if every other step is a multiple of that, so that the
    /// counter itself is the unknown, and else 1.
    unit: i64,
}

/// What the counter is compared with.
#[derive(Clone, Copy)]
struct Limit<'m> {
    value: &'m Operand,
    is_signed: bool,
    /// Whether no pass starts with the counter at the limit.
    is_strict: bool,
}

/// What a phi of the source is.
#[derive(Clone, Debug, PartialEq)]
pub enum Relation {
    /// What it is after as many passes as the target's counter says.
    Counted,
    /// What it is after the passes that this loop of the target has stood for.
    Stepped,
    /// A phi of the target, or its last lane.
    Phi(ValueId),
    Fold(Operator, Vec<ValueId>),
}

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

/// Each lane divided by a number, if nothing remains.
fn divided(t: &Terms, lanes: &[Lane], by: i64) -> Option<Value> {
    let divide = |lane: &Lane| {
        let number = t.as_const(lane.bits)?.to_i64().filter(|number| number % by == 0)?;
        Some(Lane { bits: t.signed(t.width(lane.bits), number / by), ..*lane })
    };
    if by == 1 { Some(lanes.into()) } else { lanes.iter().map(divide).collect() }
}

/// Whether the target's loop is the source's, so that their phis go together one by one.
fn is_copy(codes: &[Code<'_>; 2], outlines: [&LoopOutline; 2]) -> bool {
    let [ours, theirs] = [0, 1].map(|side| {
        let instructions = codes[side].instructions_in(outlines[side]);
        let kept = instructions.filter(|it| match codes[side].kind_of(it) {
            Kind::Jump => !matches!(it.op, Op::Br { .. }),
            _ => !matches!(it.op, Op::Phi { .. }),
        });
        let has_scopes =
            |it: &Instruction| ["alias.scope", "noalias"].map(|kind| it.attachment(kind).is_some());
        let mut all: Vec<_> = kept
            .map(|it| (it.op.name(), it.ty.to_string(), has_scopes(it), has_vectors(codes[side].body, it)))
            .collect();
        all.sort_unstable();
        all
    });
    ours == theirs
}

impl<'a, 'm> Wide<'a, 'm> {
    /// The two loops with those headers, if the target's may be wide. `envs` have the values at their entries.
    pub fn new(
        m: &mut SegmentMachine<'a, 'm>,
        headers: [BlockId; 2],
        envs: [&Env; 2],
    ) -> Result<Option<Self>> {
        let (t, codes) = (m.terms(), m.codes);
        let outlines = [0, 1].map(|side| codes[side].loop_at(headers[side]).expect("the block is a header"));
        let [Some(ours), Some(theirs)] = [0, 1].map(|side| {
            recurrences(&codes[side], outlines[side]).filter(|_| codes[side].is_simple(outlines[side]))
        }) else {
            return Ok(None);
        };
        if is_copy(codes, outlines) {
            return Ok(None);
        }
        let mut constant_step = |side, it: &Recurrence<'m>| -> Result<Option<i64>> {
            let step = m.on(side, |m| it.step(m, envs[m.half()]))?;
            let is_scalar = !codes[usize::from(side == Side::Target)].body.values[it.phi].ty.is_vector();
            Ok(t.as_const(step[0].bits).and_then(|step| step.to_i64()).filter(|&step| is_scalar && step != 0))
        };
        let (tests, mut counters) = (tests(&codes[1], outlines[1]), Vec::new());
        for (index, it) in theirs.iter().enumerate().filter(|(_, it)| it.is_affine()) {
            let test =
                tests.iter().find(|test| test.value == it.phi || Some(test.value) == it.next.as_local());
            let limit = test.map(|test| {
                use IntPredicate::{Sge, Sgt, Sle, Slt};
                let is_signed = [Sge, Sgt, Sle, Slt].contains(&test.predicate);
                Limit { value: test.limit, is_signed, is_strict: test.value != it.phi }
            });
            counters.extend(constant_step(Side::Target, it)?.map(|step| (index, step, limit)));
        }
        let Some((counter, step, mut limit)) = counters.into_iter().min_by_key(|it| it.2.is_none()) else {
            return Ok(None);
        };
        for it in &theirs {
            if let Change::Mask(value) = it.change {
                limit = Some(Limit { value, is_signed: false, is_strict: true });
            }
        }
        // A vectoriser counts the source's passes. An unroller keeps the source's counter, and its accesses tell.
        let [few, many] = [0, 1].map(|side| {
            codes[side]
                .instructions_in(outlines[side])
                .filter(|it| codes[side].kind_of(it) == Kind::Access)
                .count()
        });
        let is_vectorised = [0, 1].map(|side| {
            codes[side].instructions_in(outlines[side]).any(|it| has_vectors(codes[side].body, it))
                || !outlines[side].properties(codes[side].definition, "llvm.loop.isvectorized").is_empty()
        }) == [false, true];
        let mut passes = step.unsigned_abs();
        if !is_vectorised && few > 0 && many >= few {
            passes = (many / few) as u64;
        } else if !is_vectorised {
            for it in ours.iter().filter(|it| it.is_affine()) {
                if codes[0].body.values[it.phi].name == codes[1].body.values[theirs[counter].phi].name {
                    passes /= constant_step(Side::Source, it)?.map_or(1, i64::unsigned_abs);
                }
            }
        }
        let passes = Some(passes).filter(|passes| (1..=MAX_PASSES).contains(passes));
        let mut unit =
            if step > 0 && passes.is_some_and(|passes| passes % step as u64 == 0) { step } else { 1 };
        let width = codes[1].body.values[theirs[counter].phi].ty.int_width().unwrap_or(0);
        for it in theirs.iter().filter(|it| it.is_affine()) {
            let step = m.on(Side::Target, |m| it.step(m, envs[1]))?;
            if t.width(step[0].bits) > width || divided(t, &step, unit).is_none() {
                unit = 1;
            }
        }
        Ok(passes.map(|passes| Self {
            unit,
            is_vectorised,
            outlines,
            phis: [ours, theirs],
            passes: passes as u32,
            counter,
            step,
            limit,
        }))
    }

    pub fn course<'c>(&'c self, env: &'c Env) -> Course<'c, 'm> {
        Course { outline: self.outlines[0], phis: &self.phis[0], env }
    }

    /// Any progress, and the progress one pass later.
    pub fn any_progress(&self, m: &mut SegmentMachine<'_, 'm>) -> Result<[Term; 2]> {
        let (t, env) = (m.terms(), Env::new());
        let mut plain = |value| m.on(Side::Target, |m| operand(m, &env, value).map(|it| m.plain(it[0].bits)));
        let mut progress = t.var(COUNT_BITS);
        if self.unit > 1 {
            let first = plain(self.phis[1][self.counter].first)?;
            let (counter, limit) = (t.var(t.width(first)), self.limit.map(|it| plain(it.value)).transpose()?);
            let limit = limit.filter(|&limit| t.width(limit) == t.width(first));
            m.segment.last_pass = limit.map(|limit| {
                let step = t.signed(t.width(first), self.step);
                LastPass { when: t.eq(t.add(counter, step), limit), counter, value: t.sub(limit, step) }
            });
            progress = t.sub(counter, first);
        }
        Ok([progress, t.add(progress, t.signed(t.width(progress), self.unit))])
    }

    /// What an affine phi of the target is after that progress.
    fn progressed(
        &self,
        m: &mut SegmentMachine<'_, 'm>,
        env: &Env,
        it: &Recurrence<'m>,
        progress: Term,
    ) -> Result<Option<Value>> {
        let (t, first, step) = (m.terms(), operand(m, env, it.first)?, it.step(m, env)?);
        Ok(divided(t, &step, self.unit).map(|step| moved(t, &first, &step, progress)))
    }

    /// The relations to try for the source's phi with that index.
    pub fn relations(&self, codes: &[Code<'_>; 2], index: usize) -> Vec<Relation> {
        let ours = &self.phis[0][index];
        let ty = &codes[0].body.values[ours.phi].ty;
        let type_of = |side: usize, it: &Recurrence<'_>| &codes[side].body.values[it.phi].ty;
        let is_alike = |side: usize, it: &Recurrence<'_>| {
            (type_of(side, it) == ty || type_of(side, it).scalar() == ty && !ours.is_affine())
                && match (&ours.change, &it.change) {
                    (Change::Fold(a), Change::Fold(b)) => a == b,
                    (a, b) => std::mem::discriminant(a) == std::mem::discriminant(b),
                }
        };
        let [peers, theirs] = [0, 1].map(|side| {
            self.phis[side].iter().filter(|it| is_alike(side, it)).map(|it| it.phi).collect::<Vec<_>>()
        });
        let place = peers.iter().position(|&phi| phi == ours.phi).unwrap_or(0);
        let mut relations = Vec::new();
        match ours.change {
            Change::Affine(_) => relations.extend([Relation::Counted, Relation::Stepped]),
            Change::Fold(operator) if !ty.is_vector() => {
                let groups: Vec<&[ValueId]> = theirs.chunks((theirs.len() / peers.len()).max(1)).collect();
                let groups = groups.iter().cycle().skip(place).take(groups.len());
                return groups.map(|group| Relation::Fold(operator, group.to_vec())).collect();
            }
            _ => {}
        }
        relations.extend(theirs.iter().cycle().skip(place).take(theirs.len()).map(|&phi| Relation::Phi(phi)));
        let others = self.phis[1].iter().filter(|it| type_of(1, it) == ty && !theirs.contains(&it.phi));
        relations.extend(others.map(|it| Relation::Phi(it.phi)));
        // Only a vectoriser's counter is sure to count from the start of the source's loop.
        if !self.is_vectorised && relations.len() > 2 && ours.is_affine() {
            relations.rotate_left(2);
        }
        relations
    }

    /// What the target's phi with that index is after that progress, if that tells.
    pub fn expected(
        &self,
        m: &mut SegmentMachine<'_, 'm>,
        env: &Env,
        index: usize,
        progress: Term,
    ) -> Result<Option<Value>> {
        let (t, it) = (m.terms(), &self.phis[1][index]);
        m.on(Side::Target, |m| match it.change {
            Change::Affine(_) => self.progressed(m, env, it, progress),
            Change::Mask(bound) => {
                let Some(counter) = self.progressed(m, env, &self.phis[1][self.counter], progress)? else {
                    return Ok(None);
                };
                let (first, bound) = (counter[0], operand(m, env, bound)?[0]);
                let [first, bound] = [first, bound].map(|lane| t.resize(m.plain(lane.bits), COUNT_BITS));
                let left = t.ite(t.ult(first, bound), t.sub(bound, first), t.zero(COUNT_BITS));
                let lanes = 0..shape::lane_types(m, &m.code().body.values[it.phi].ty)?.len() as u64;
                Ok(Some(lanes.map(|lane| Lane::defined(t.ult(t.int(COUNT_BITS, lane), left))).collect()))
            }
            _ => Ok(None),
        })
    }

    /// The value that a relation gives the source's phi with that index. For a fold, the lanes to be folded.
    pub fn offered(
        &self,
        m: &mut SegmentMachine<'_, 'm>,
        [ours, theirs]: [&Env; 2],
        (index, relation): (usize, &Relation),
        progress: Term,
    ) -> Result<Value> {
        let t = m.terms();
        let pass = match relation {
            Relation::Counted => m.plain(theirs[&self.phis[1][self.counter].phi][0].bits),
            Relation::Stepped => t.mul(
                t.resize(progress, COUNT_BITS),
                t.signed(COUNT_BITS, i64::from(self.passes) / self.unit),
            ),
            Relation::Phi(phi) => {
                let is_whole =
                    m.codes[0].body.values[self.phis[0][index].phi].ty == m.codes[1].body.values[*phi].ty;
                return Ok(theirs[phi][if is_whole { 0 } else { theirs[phi].len() - 1 }..].into());
            }
            Relation::Fold(_, phis) => return Ok(phis.iter().flat_map(|phi| theirs[phi].clone()).collect()),
        };
        m.on(Side::Source, |m| self.phis[0][index].in_pass(m, ours, pass))
    }

    /// The same at the start of a segment, where a fold is one lane.
    pub fn first_value(
        &self,
        m: &mut SegmentMachine<'_, 'm>,
        theirs: &Env,
        (index, relation): (usize, &Relation),
        progress: Term,
    ) -> Result<Value> {
        let value = self.offered(m, [&Env::new(), theirs], (index, relation), progress)?;
        let Relation::Fold(operator, _) = relation else { return Ok(value) };
        folds::seed(m, *operator, &m.codes[0].body.values[self.phis[0][index].phi].ty, &value).map(scalar)
    }

    /// That the counter keeps to a bound, if there is such a bound.
    pub fn bound(&self, m: &mut SegmentMachine<'_, 'm>, env: &Env, bound: Bound) -> Result<Option<Term>> {
        use IntPredicate::{Sle, Slt, Ule, Ult};
        let (t, counter) = (m.terms(), &self.phis[1][self.counter]);
        let Some(Limit { value, is_signed, is_strict }) = self.limit else { return Ok(None) };
        let (first, limit) =
            m.on(Side::Target, |m| Ok((operand(m, env, counter.first)?, operand(m, env, value)?)))?;
        let [first, now, limit] = [first[0], env[&counter.phi][0], limit[0]].map(|lane| m.plain(lane.bits));
        let before = |a, b, is_strict: bool| {
            let order = [[Ule, Ult], [Sle, Slt]][usize::from(is_signed)][usize::from(is_strict)];
            if self.step > 0 { holds(t, order, a, b) } else { holds(t, order, b, a) }
        };
        if t.width(limit) != t.width(now) {
            return Ok(None);
        }
        let (left, step) = (
            if self.step > 0 { t.sub(limit, now) } else { t.sub(now, limit) },
            t.int(t.width(now), self.step.unsigned_abs()),
        );
        Ok(Some(match bound {
            Bound::BeforeLimit => before(now, limit, is_strict),
            Bound::AfterStart => before(first, now, false),
            Bound::Divides => t.is_zero(t.urem(left, step)),
            Bound::LeavesStep => t.uge(left, step),
            Bound::Aligned => t.is_zero(t.urem(now, step)),
        }))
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
            self.phis[0].iter().find(|it| it.is_affine() && it.next.as_local() == Some(test.value))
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
            || t.width(our_limit) != t.width(now)
            || t.width(their_limit) != t.width(counter)
        {
            return Ok(None);
        }
        let left = t.mul(t.sub(their_limit, counter), t.signed(t.width(counter), self.step));
        let is_as_far = t.eq(t.sub(our_limit, now), t.mul(t.resize(left, t.width(now)), step[0].bits));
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
        let rounded_down = first_operand(limit, &[BinaryOp::Sub, BinaryOp::And]);
        let rounded_up = rounded_down.and_then(|value| first_operand(value, &[BinaryOp::Add]));
        let mut guesses = Vec::new();
        for count in [rounded_down.unwrap_or(limit)].into_iter().chain(rounded_up) {
            let bits = m.on(Side::Target, |m| operand(m, env, count))?[0].bits;
            guesses.push(t.sub(m.plain(bits), t.int(t.width(bits), 1)));
        }
        Ok(guesses)
    }

    /// The integers and pointers among the target's roots that its loop depends on.
    pub fn inputs(&self, code: &Code<'m>) -> Vec<ValueId> {
        let outline = self.outlines[1];
        let mut pending: Vec<&Operand> =
            code.instructions_in(outline).flat_map(Instruction::operands).collect();
        let (mut seen, mut found) = (FxHashSet::default(), Vec::new());
        while let Some(used) = pending.pop() {
            let is_outside = |&id: &ValueId| !outline.blocks.contains(&code.block_of(id));
            let Some(id) = used.as_local().filter(is_outside).filter(|&id| seen.insert(id)) else { continue };
            let ty = &code.body.values[id].ty;
            match code.computation_of(id) {
                Some(instruction) => pending.extend(instruction.operands()),
                None => found.extend((ty.is_int() || ty.is_pointer()).then_some(id)),
            }
        }
        found
    }

    /// A relation in the user's names.
    pub fn describe(&self, codes: &[Code<'_>; 2], index: usize, relation: &Relation) -> String {
        let name = |side: usize, phi| format!("%{}", codes[side].body.values[phi].name);
        let what = match relation {
            Relation::Counted => {
                format!("has made target {} passes", name(1, self.phis[1][self.counter].phi))
            }
            Relation::Stepped => format!("makes {} passes for each of the target", self.passes),
            Relation::Phi(phi)
                if codes[1].body.values[*phi].ty == codes[0].body.values[self.phis[0][index].phi].ty =>
            {
                format!("is target {}", name(1, *phi))
            }
            Relation::Phi(phi) => format!("is the last lane of target {}", name(1, *phi)),
            Relation::Fold(_, phis) => {
                let names: Vec<String> = phis.iter().map(|&phi| name(1, phi)).collect();
                format!("is the fold of target {}", names.join(", "))
            }
        };
        format!("source {} {what}", name(0, self.phis[0][index].phi))
    }
}
