//! The state at the header of a wide loop, of which one pass stands for a fixed number of the source's.
//!
//! It is told by the loop's progress so far, which is unknown: each induction variable of either side is an affine
//! function of that. An accumulator of the source is the fold of the target's lanes, and a value that it keeps from
//! one pass to the next is the last lane of a vector.

use refines_ir::{BinaryOp, BlockId, Instruction, IntPredicate, Op, Operand, ValueId};
use refines_semantics::machine::Context;
use refines_semantics::model::{LoopOutline, Result};
use refines_semantics::shape;
use refines_semantics::value::{Lane, Value, scalar};
use refines_term::{Term, Terms};

use super::code::{Code, Kind};
use super::folds::{self, Operator};
use super::foresight::Course;
use super::machine::{LastPass, SegmentMachine};
use super::recurrences::{COUNT_BITS, Change, Recurrence, gives_length, moved, recurrences, tests};
use super::screen::has_vectors;
use super::slices::{is_scalable, place_of};
use super::values::{Env, operand};
use crate::side::Side;

/// The most passes of the source that one of the target may stand for.
const MAX_PASSES: u64 = 512;

/// A loop of the source and one of the target.
pub struct Wide<'a, 'm> {
    pub outlines: [&'a LoopOutline; 2],
    pub phis: [Vec<Recurrence<'m>>; 2],
    /// For a scalable loop, the most that it may stand for where `vscale` is 1.
    pub passes: u32,
    pub length: Length,
    pub is_vectorised: bool,
    /// The index of the target's phi that counts, what a pass adds to it, and what ends the loop.
    pub counter: usize,
    pub step: i64,
    pub limit: Option<Limit<'m>>,
    /// What a pass adds to the progress. It is the counter's step if every other step is a multiple of that, so that the
    /// counter itself is the unknown, and else 1.
    unit: i64,
}

/// How far a pass moves the counter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Length {
    Fixed,
    /// Its step, times `vscale`.
    Scaled,
    /// That explicit vector length.
    Explicit(ValueId),
}

impl Length {
    /// What a pass adds to a phi of the target, where `vscale` or the explicit length is 1.
    fn step<'m>(self, m: &mut SegmentMachine<'_, 'm>, env: &Env, it: &Recurrence<'m>) -> Result<Value> {
        let t = m.terms();
        let env = match self {
            Self::Explicit(id) => env.update(id, scalar(Lane::defined(t.int(32, 1)))),
            _ => env.clone(),
        };
        let step = m.on(Side::Target, |m| it.step(m, &env))?;
        Ok(match m.slices.filter(|_| self == Self::Scaled) {
            Some(slices) => step.into_iter().map(|lane| lane.map(|term| slices.at_unit(t, term))).collect(),
            None => step,
        })
    }
}

/// What the counter is compared with.
#[derive(Clone, Copy)]
pub struct Limit<'m> {
    pub value: &'m Operand,
    pub is_signed: bool,
    /// Whether no pass starts with the counter at the limit.
    pub is_strict: bool,
}

/// What a phi of the source is.
#[derive(Clone, Debug, PartialEq)]
pub enum Relation {
    /// What it is after as many passes as the target's counter says.
    Counted,
    /// What it is after the passes that this loop of the target has stood for.
    Stepped,
    /// What it is in the first pass.
    First,
    /// A phi of the target, or its last lane.
    Phi(ValueId),
    Fold(Operator, Vec<ValueId>),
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
        let [was_scalable, is_scalable] = [0, 1].map(|side| {
            m.slices.is_some()
                && codes[side].instructions_in(outlines[side]).any(|it| is_scalable(&codes[side], it))
        });
        if was_scalable || is_copy(codes, outlines) || codes[0].emptied.contains(&headers[0]) {
            return Ok(None);
        }
        let explicit = codes[1].instructions_in(outlines[1]).find(|it| gives_length(&codes[1], it));
        let length = match explicit.and_then(|it| it.result) {
            Some(_) if !is_scalable => return Ok(None),
            Some(id) => Length::Explicit(id),
            None if is_scalable => Length::Scaled,
            None => Length::Fixed,
        };
        let slices = m.slices.filter(|_| is_scalable);
        let mut constant_step = |side, it: &Recurrence<'m>| -> Result<Option<i64>> {
            let step =
                if side == Side::Source { it.step(m, envs[0])? } else { length.step(m, envs[1], it)? };
            let is_scalar = !codes[usize::from(side == Side::Target)].body.values[it.phi].ty.is_vector();
            Ok(t.as_const(step[0].bits).and_then(|step| step.to_i64()).filter(|&step| is_scalar && step != 0))
        };
        let (tests, mut counters) = (tests(&codes[1], outlines[1]), Vec::new());
        for (index, it) in theirs.iter().enumerate().filter(|(_, it)| it.is_affine()) {
            let test =
                tests.iter().find(|test| test.whole == it.phi || Some(test.whole) == it.next.as_local());
            let limit = test.map(|test| {
                use IntPredicate::{Sge, Sgt, Sle, Slt};
                let is_signed = [Sge, Sgt, Sle, Slt].contains(&test.predicate);
                Limit { value: test.limit, is_signed, is_strict: test.whole != it.phi }
            });
            counters.extend(constant_step(Side::Target, it)?.map(|step| (index, step, limit)));
        }
        counters.retain(|it| it.1 > 0 || !is_scalable);
        let Some((counter, step, mut limit)) = counters.into_iter().min_by_key(|it| it.2.is_none()) else {
            return Ok(None);
        };
        for it in &theirs {
            if let Change::Mask(value) = it.change {
                limit = Some(Limit { value, is_signed: false, is_strict: true });
            }
        }
        if let Some(call) = explicit {
            // The elements that are left are counted down, or are what the counter has not yet reached.
            let left = call.operands()[1];
            let all = match left.as_local().and_then(|id| codes[1].body.instruction_of(id)).map(|it| &it.op) {
                Some(Op::Binary { op: BinaryOp::Sub, lhs, .. }) => Some(lhs),
                _ => theirs.iter().find(|it| Some(it.phi) == left.as_local()).and_then(|it| it.first),
            };
            limit = all.map(|value| Limit { value, is_signed: false, is_strict: true });
        }
        if let Some(slices) = slices {
            let most = explicit.and_then(|call| call.operands()[2].as_constant()?.as_u64());
            let passes = most.unwrap_or(step.unsigned_abs());
            let fits = (1..=MAX_PASSES).contains(&passes) && passes.is_multiple_of(slices.per_unit.into());
            let (phis, passes) = ([ours, theirs], passes as u32);
            let wide = Self {
                outlines,
                phis,
                passes,
                length,
                is_vectorised: true,
                counter,
                step,
                limit,
                unit: step,
            };
            return Ok(fits.then_some(wide));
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
            length,
            counter,
            step,
            limit,
        }))
    }

    pub fn course<'c>(&'c self, env: &'c Env) -> Course<'c, 'm> {
        Course { outline: self.outlines[0], phis: &self.phis[0], env }
    }

    /// Whether a pass stands for a [span](super::span) of the source's.
    pub fn is_scalable(&self) -> bool {
        self.length != Length::Fixed
    }

    /// The counter at the start of a segment, and how far the pass moves it.
    pub fn counted(&self, m: &mut SegmentMachine<'_, 'm>, env: &Env) -> Result<[Term; 2]> {
        let (t, counter) = (m.terms(), &self.phis[1][self.counter]);
        let next = m.on(Side::Target, |m| operand(m, env, counter.next))?[0];
        let [now, next] = [env[&counter.phi][0], next].map(|lane| m.plain(lane.bits));
        Ok([now, t.sub(next, now)])
    }

    /// What a pass adds to the counter, unless that is an explicit length.
    pub fn stride(&self, m: &SegmentMachine<'_, 'm>, width: u32) -> Option<Term> {
        let (t, step) = (m.terms(), m.terms().signed(width, self.step));
        match self.length {
            Length::Fixed => Some(step),
            Length::Scaled => Some(t.mul(step, t.resize(m.slices?.vscale, width))),
            Length::Explicit(_) => None,
        }
    }

    /// The progress one pass later.
    pub fn later(&self, m: &mut SegmentMachine<'_, 'm>, env: &Env, progress: Term) -> Result<Term> {
        let (t, width) = (m.terms(), m.terms().width(progress));
        let added = if self.is_scalable() { self.counted(m, env)?[1] } else { t.signed(width, self.unit) };
        Ok(t.add(progress, t.resize(added, width)))
    }

    /// Any progress.
    pub fn any_progress(&self, m: &mut SegmentMachine<'_, 'm>) -> Result<Term> {
        let (t, env) = (m.terms(), Env::new());
        let mut progress = t.var(COUNT_BITS);
        if self.unit > 1 || self.is_scalable() {
            let first = m.on(Side::Target, |m| self.phis[1][self.counter].first_value(m, &env))?[0];
            let first = m.plain(first.bits);
            let mut plain =
                |value| m.on(Side::Target, |m| operand(m, &env, value).map(|it| m.plain(it[0].bits)));
            let (counter, limit) = (t.var(t.width(first)), self.limit.map(|it| plain(it.value)).transpose()?);
            let limit = limit.filter(|&limit| t.width(limit) == t.width(first));
            m.segment.counter = Some(counter);
            m.segment.last_pass = limit.zip(self.stride(m, t.width(first))).map(|(limit, step)| LastPass {
                when: t.eq(t.add(counter, step), limit),
                counter,
                value: t.sub(limit, step),
            });
            progress = t.sub(counter, first);
        }
        Ok(progress)
    }

    /// What an affine phi of the target is after that progress.
    fn progressed(
        &self,
        m: &mut SegmentMachine<'_, 'm>,
        env: &Env,
        it: &Recurrence<'m>,
        progress: Term,
    ) -> Result<Option<Value>> {
        let (t, first, step) = (m.terms(), it.first_value(m, env)?, self.length.step(m, env, it)?);
        Ok(divided(t, &step, self.unit).map(|step| moved(t, &first, &step, progress)))
    }

    /// The relations to try for the source's phi with that index.
    pub fn relations(&self, codes: &[Code<'_>; 2], index: usize) -> Vec<Relation> {
        let ours = &self.phis[0][index];
        if self.is_scalable() {
            return Vec::from_iter(ours.is_affine().then_some(Relation::Counted));
        }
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
        // A phi that the target no longer uses tells nothing of what has taken its place.
        let is_idle = |phi| {
            let next = self.phis[1].iter().find(|it| it.phi == phi).and_then(|it| it.next.as_local());
            next.is_some_and(|next| codes[1].are_idle([phi, next]))
        };
        relations.retain(|it| !matches!(*it, Relation::Phi(phi) if ours.is_affine() && is_idle(phi)));
        relations.extend((!ours.is_affine()).then_some(Relation::First));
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
            Change::Shift(shift) if self.unit == 1 => {
                let (first, counter) =
                    (it.first_value(m, env)?, self.phis[1][self.counter].first_value(m, env)?[0]);
                let passes = t.resize(progress, t.width(counter.bits));
                let shifted = |lane: Lane| Lane {
                    bits: shift(t, lane.bits, t.resize(passes, t.width(lane.bits))),
                    ..lane
                };
                Ok(Some(first.into_iter().map(shifted).collect()))
            }
            Change::Mask(bound) => {
                let Some(counter) = self.progressed(m, env, &self.phis[1][self.counter], progress)? else {
                    return Ok(None);
                };
                let (first, bound) = (counter[0], operand(m, env, bound)?[0]);
                let [first, bound] = [first, bound].map(|lane| t.resize(m.plain(lane.bits), COUNT_BITS));
                let left = t.ite(t.ult(first, bound), t.sub(bound, first), t.zero(COUNT_BITS));
                let ty = &m.code().body.values[it.phi].ty;
                let count = shape::lane_types(m, ty)?.len();
                let positions = (0..count).map(|lane| t.zext(place_of(m, ty, count, lane)[0], COUNT_BITS));
                Ok(Some(positions.map(|position| Lane::defined(t.ult(position, left))).collect()))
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
            Relation::First => return m.on(Side::Source, |m| self.phis[0][index].first_value(m, ours)),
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

    /// The integers and pointers among the target's roots that its loop depends on.
    pub fn inputs(&self, code: &Code<'m>) -> Vec<ValueId> {
        code.inputs(code.instructions_in(self.outlines[1]), |block| !self.outlines[1].blocks.contains(&block))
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
            Relation::First => "keeps its first value".to_owned(),
            Relation::Phi(phi) => format!("is the last lane of target {}", name(1, *phi)),
            Relation::Fold(_, phis) => {
                let names: Vec<String> = phis.iter().map(|&phi| name(1, phi)).collect();
                format!("is the fold of target {}", names.join(", "))
            }
        };
        format!("source {} {what}", name(0, self.phis[0][index].phi))
    }
}
