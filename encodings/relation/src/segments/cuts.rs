//! Goes from cut to cut, and checks at the end of each segment what the next one takes for granted.
//!
//! The claims at a cut are guessed when the first segment gets there. One that fails later is dropped. If a segment has
//! already started from it, the whole proof starts again.

use std::collections::BTreeMap;
use std::rc::Rc;

use refines_ir::{BlockId, Op, ValueId};
use refines_semantics::machine::Context;
use refines_semantics::memory;
use refines_semantics::model::{Error, Result};
use refines_term::{Substitution, Term};
use rustc_hash::{FxHashMap, FxHashSet};

use super::claims::{Arrival, Claims, Verdict};
use super::code::Point;
use super::foresight::deny_undef;
use super::machine::{LastPass, SegmentMachine};
use super::recurrences::COUNT_BITS;
use super::screen::is_same_event;
use super::values::{Env, compute, operand};
use super::walk::{Edge, Walk};
use super::wide::Wide;
use super::{hoisted, order, scopes, span};
use crate::side::Side;

pub use super::claims::Rejected;

/// A cut of the target.
struct Cut<'a, 'm> {
    /// The source's, and its own.
    points: [Point; 2],
    wide: Option<Rc<Wide<'a, 'm>>>,
    /// Nothing until a segment has got there.
    claims: Option<Claims>,
    has_started: bool,
}

/// A proof on its way.
struct Search<'s, 'a, 'm> {
    m: &'s mut SegmentMachine<'a, 'm>,
    rejected: &'s mut Rejected,
    cuts: BTreeMap<(usize, Point), Cut<'a, 'm>>,
    /// For each root of the source, the blocks that may need it.
    live: FxHashMap<ValueId, FxHashSet<BlockId>>,
    stretches: Vec<scopes::Stretch>,
}

/// Checks every segment, and gives the relations in words. Nothing if it must start again.
pub fn relate(m: &mut SegmentMachine<'_, '_>, rejected: &mut Rejected) -> Result<Option<Vec<String>>> {
    let [source, target] = m.codes;
    let roots = source.instructions().filter_map(|(_, it)| it.result).filter(|&id| source.is_root(id));
    let live = roots.map(|id| (id, source.live_blocks(id))).collect();
    let entry =
        Cut { points: [Point::Entry; 2], wide: None, claims: Some(Claims::default()), has_started: false };
    let cuts = BTreeMap::from([(target.order_of(Point::Entry), entry)]);
    let mut search = Search { m, rejected, cuts, live, stretches: Vec::new() };
    while let Some(cut) = search.cuts.values_mut().find(|cut| !cut.has_started) {
        cut.has_started = true;
        let (points, wide, claims) = (cut.points, cut.wide.clone(), cut.claims.clone().unwrap_or_default());
        // An `invoke` starts a segment on each of its edges.
        let ways = match target.event_at(points[1]).filter(|it| it.op.is_terminator()) {
            Some(terminator) => terminator.successors().len(),
            None => 1,
        };
        for way in 0..ways {
            if search.segment(points, way, wide.as_deref(), &claims)? == Verdict::Broken {
                return Ok(None);
            }
        }
    }
    search.check_progress()?;
    scopes::check(search.m, &search.stretches)?;
    let describe = |cut: &Cut<'_, '_>| {
        cut.claims.as_ref().map(|claims| claims.describe(search.m.codes, cut.points, cut.wide.as_deref()))
    };
    Ok(Some(search.cuts.values().filter_map(describe).flatten().collect()))
}

impl<'a, 'm> Search<'_, 'a, 'm> {
    fn segment(
        &mut self,
        start: [Point; 2],
        way: usize,
        wide: Option<&Wide<'a, 'm>>,
        claims: &Claims,
    ) -> Result<Verdict> {
        let (t, m) = (self.m.terms(), &mut *self.m);
        m.begin(start);
        let ([ours, theirs], progress) = claims.assume(m, wide)?;
        m.on(Side::Target, know_branches)?;
        m.segment.control_facts = m.facts_of(|_| false);
        let ours = match (wide, m.slices) {
            (Some(wide), Some(slices)) if wide.is_scalable() => {
                let counted = wide.counted(m, &theirs)?;
                span::execute(m, (wide, slices), &ours, counted)?
            }
            (Some(wide), _) => wide_passes(m, wide, ours)?,
            (None, _) => leave(m, way, ours)?,
        };
        let theirs = m.on(Side::Target, |m| leave(m, way, theirs))?;

        let mut arrivals = Vec::new();
        for (point, edge) in &theirs {
            if let Some((source_point, source_edge)) = self.partner_of(*point, edge, &ours)? {
                let is_back = *point == start[1];
                let progress = progress.filter(|_| is_back).unwrap_or(t.zero(COUNT_BITS));
                arrivals.push(Arrival {
                    points: [*source_point, *point],
                    guards: [source_edge.guard(t), edge.guard(t)],
                    envs: [source_edge.env.clone(), edge.env.clone()],
                    progress,
                });
            }
        }
        self.foresee(start, &arrivals)?;
        arrivals.iter().try_for_each(|arrival| hoisted::check(self.m, arrival))?;
        hoisted::check_deleted(self.m, &theirs)?;
        order::check(self.m)?;
        for (when, passes) in std::mem::take(&mut self.m.segment.undefined) {
            self.m.require_never(when, &passes, "has no UB but the source's")?;
        }
        for mut arrival in arrivals {
            let (m, [in_source, in_target]) = (&mut *self.m, arrival.guards);
            let strays = t.and(in_target, t.not(in_source));
            if !m.never_by_exits(strays) {
                m.require_never(strays, &[m.segment.passes - 1], "goes where the source does")?;
            }
            if m.segment.is_masked {
                // The masks are in terms of the source's branches.
                arrival.guards[1] = t.and(in_target, in_source);
            }
            compare_events(m, &arrival)?;
            let cut = self.cuts.get_mut(&m.codes[1].order_of(arrival.points[1])).expect("it has a partner");
            if m.codes[1]
                .event_at(arrival.points[1])
                .is_some_and(|it| matches!(it.op, Op::Ret { .. } | Op::Resume { .. }))
            {
                continue;
            }
            let wide = cut.wide.as_deref();
            match &mut cut.claims {
                None => cut.claims = Some(Claims::guess(m, arrival, wide, &self.live, self.rejected)?),
                Some(claims) => {
                    if claims.confirm(m, arrival, wide, cut.has_started, self.rejected)? == Verdict::Broken {
                        return Ok(Verdict::Broken);
                    }
                }
            }
        }
        self.stretches.extend(scopes::stretches(self.m));
        Ok(Verdict::Holds)
    }

    /// The source's edge that goes with one of the target. Nothing if that is never taken.
    fn partner_of<'e>(
        &mut self,
        point: Point,
        edge: &Edge,
        ours: &'e [(Point, Edge)],
    ) -> Result<Option<&'e (Point, Edge)>> {
        let (t, codes, m) = (self.m.terms(), self.m.codes, &mut *self.m);
        let (guard, key, last) = (edge.guard(t), codes[1].order_of(point), [m.segment.passes - 1]);
        let known = self.cuts.get(&key).map(|cut| cut.points[0]);
        let is_alike = |other: Point| match (codes[0].event_at(other), codes[1].event_at(point)) {
            _ if known.is_some() => known == Some(other),
            (Some(ours), Some(theirs)) => is_same_event(codes, ours, theirs),
            (ours, theirs) => ours.is_none() && theirs.is_none(),
        };
        let candidates: Vec<&(Point, Edge)> = ours.iter().filter(|(other, _)| is_alike(*other)).collect();
        let partner = match candidates[..] {
            [only] => Some(only),
            _ => {
                let strays = |(_, other): &(Point, Edge)| t.and(guard, t.not(other.guard(t)));
                let by_exits = candidates.iter().copied().find(|it| m.never_by_exits(strays(it)));
                by_exits.or_else(|| candidates.into_iter().find(|it| m.never(strays(it), &last)))
            }
        };
        // The guesses at a loop that is not entered here would all hold.
        if known.is_none()
            && matches!(point, Point::Header(_))
            && guard != Term::TRUE
            && m.never(guard, &last)
        {
            return Ok(None);
        }
        let Some(partner) = partner else {
            return m.require_never(guard, &last, "goes where the source does").map(|()| None);
        };
        if known.is_none() {
            let wide = match (partner.0, point) {
                (Point::Header(ours), Point::Header(theirs)) => {
                    Wide::new(m, [ours, theirs], [&partner.1.env, &edge.env])?
                }
                _ => None,
            };
            let (points, wide) = ([partner.0, point], wide.map(Rc::new));
            self.cuts.insert(key, Cut { points, wide, claims: None, has_started: false });
        }
        Ok(Some(partner))
    }

    /// Adds what is foreseen of each loop that the source enters, where the target enters a wide one.
    fn foresee(&mut self, start: [Point; 2], arrivals: &[Arrival]) -> Result<()> {
        let (m, mut seen) = (&mut *self.m, FxHashSet::default());
        for Arrival { points, guards, envs, .. } in arrivals.iter().filter(|it| it.points[0] != start[0]) {
            let Some(wide) = &self.cuts[&m.codes[1].order_of(points[1])].wide else { continue };
            if seen.insert(points[0]) {
                let (course, guesses) = (wide.course(&envs[0]), wide.last_passes(m, &envs[1])?);
                course.foresee_first(m, guards[0])?;
                if course.foresee_last(m, guards[0], &guesses)?.is_none() {
                    course.foresee_last(m, m.terms().all(*guards), &guesses)?;
                }
                for input in wide.inputs(&m.codes[1]) {
                    deny_undef(m, guards[0], &envs[1], input)?;
                }
            }
        }
        Ok(())
    }

    /// Each segment from a header takes the source round its loop, so a target that spins has a source that does. If the
    /// loops nest alike, it spins in the partner of the target's loop, which must then be UB as well.
    fn check_progress(&self) -> Result<()> {
        let codes = self.m.codes;
        let partner = |header| match self.cuts.get(&codes[1].order_of(Point::Header(header)))?.points[0] {
            Point::Header(ours) => codes[0].loop_at(ours),
            _ => None,
        };
        for theirs in codes[1].loops.iter().filter(|it| it.some_must_progress) {
            let Some(ours) = partner(theirs.header) else { continue };
            let inner = codes[1].loops.iter().filter(|it| theirs.blocks.contains(&it.header));
            let stays = inner.filter_map(|it| partner(it.header)).all(|it| ours.blocks.contains(&it.header));
            if !ours.must_progress || !stays {
                return Err(Error::Declined("only the target's loop must make progress"));
            }
        }
        Ok(())
    }
}

/// Adds the conditions of the branches that the target has taken on every way to the start, and what it has assumed.
fn know_branches(m: &mut SegmentMachine<'_, '_>) -> Result<()> {
    let (t, code) = (m.terms(), m.code());
    let mut block = code.block_at(m.segment.start[1]);
    while let Some(above) = code.flow.immediate_dominator(block) {
        let mut entries =
            code.flow.predecessors(block).iter().filter(|&&from| !code.flow.dominates(block, from));
        if let (Some(&from), None) = (entries.next(), entries.next())
            && let Op::CondBr { condition, if_true, .. } = &code.body.blocks[from].terminator().op
        {
            let (lane, taken) = (operand(m, &Env::new(), condition)?[0], t.bool(*if_true == block));
            for lane in [lane, m.plain_lane(lane)] {
                m.deny(t.or(lane.poison, t.ne(lane.bits, taken)));
            }
        }
        for assumption in code.body.blocks[above].instructions.iter().filter(|it| code.is_assumption(it)) {
            compute(m, &Env::new(), assumption)?;
            m.take_undefined().into_iter().for_each(|when| m.deny(when));
        }
        block = above;
    }
    Ok(())
}

/// Executes a segment of the side in hand that passes no header. It starts on that edge of a terminator.
fn leave(m: &mut SegmentMachine<'_, '_>, way: usize, env: Env) -> Result<Vec<(Point, Edge)>> {
    let (code, start, mut walk) = (m.code(), m.segment.start[m.half()], Walk::default());
    let (block, edge) = (code.block_at(start), Edge { path: Vec::new(), env });
    match (start, code.event_at(start)) {
        (_, Some(event)) if event.op.is_terminator() => walk.jump(m, block, event.successors()[way], edge)?,
        (Point::Event(_, index), _) => walk.execute(m, block, index + 1, edge)?,
        _ => walk.execute(m, block, 0, edge)?,
    }
    walk.finish(m)
}

/// Executes the passes of the source that one of a wide loop stands for.
fn wide_passes<'m>(
    m: &mut SegmentMachine<'_, 'm>,
    wide: &Wide<'_, 'm>,
    env: Env,
) -> Result<Vec<(Point, Edge)>> {
    let (t, nothing, outline) = (m.terms(), Env::new(), wide.outlines[0]);
    let (course, guesses) = (wide.course(&nothing), wide.last_passes(m, &nothing)?);
    m.segment.by_distance = course.by_distance(m)?;
    course.foresee_first(m, Term::TRUE)?;
    m.segment.last_of_source = course.foresee_last(m, Term::TRUE, &guesses)?;
    // That so many passes from this one on come before the last, if the counter numbers them.
    let mut before_last = None;
    if let Some((LastPass { counter, .. }, last)) = m.segment.last_pass.zip(m.segment.last_of_source)
        && t.width(counter) == t.width(last)
        && wide.passes.ilog2() < t.width(last)
        && course.is_in_pass(m, &env, counter)?
    {
        before_last = Some(move |passes: u32| {
            t.and(t.ule(counter, last), t.uge(t.sub(last, counter), t.int(t.width(last), passes.into())))
        });
    }
    let goes_on = wide.passes > 1
        && (before_last.is_some_and(|are| m.never_by_control(t.not(are(wide.passes - 1))))
            || course.goes_on(m, &env, wide.passes - 1)?);
    if let Some((counter, last)) =
        m.segment.last_pass.zip(m.segment.last_of_source).filter(|_| !goes_on && wide.passes > 1)
    {
        course.foresee_exits(m, counter.counter, wide.passes, last)?;
    }
    let (mut walk, mut next) = (Walk::default(), Some(Edge { path: Vec::new(), env }));
    m.segment.passes = wide.passes;
    for pass in 0..wide.passes {
        let Some(edge) = next.take() else { break };
        m.segment.pass = Some(pass);
        m.segment.unmasked.extend((!goes_on && wide.passes > 1).then(|| edge.guard(t)));
        next = walk.pass(m, outline, edge)?;
        if goes_on && pass + 1 < wide.passes {
            m.deny(t.not(next.as_ref().map_or(Term::FALSE, |edge| edge.guard(t))));
            next.iter_mut().for_each(|edge| edge.path.clear());
            walk = Walk::default();
        }
    }
    m.segment.pass = None;
    let leaves = t.not(next.as_ref().map_or(Term::FALSE, |edge| edge.guard(t)));
    before_last.into_iter().for_each(|are| m.deny_exit(t.and(are(wide.passes), leaves)));
    if let (Some(_), Some(LastPass { counter, .. }), Some(last)) =
        (before_last, m.segment.last_pass, m.segment.last_of_source)
    {
        // This holds of any terms, and spares the solver some arithmetic.
        let (mut at_end, value) =
            (Substitution::anywhere(), t.sub(last, t.int(t.width(last), u64::from(wide.passes) - 1)));
        at_end.insert(counter, value);
        m.deny_exit(t.and(t.eq(counter, value), t.ne(leaves, at_end.apply(t, leaves))));
    }
    next.into_iter().for_each(|edge| walk.arrive(outline.header, edge));
    walk.finish(m)
}

/// Requires the operands of the target's event to refine those of the source's, and its rules to be no stronger.
fn compare_events(m: &mut SegmentMachine<'_, '_>, arrival: &Arrival) -> Result<()> {
    let (t, [ours, theirs]) = (m.terms(), [0, 1].map(|side| m.codes[side].event_at(arrival.points[side])));
    let Some((ours, theirs)) = ours.zip(theirs) else { return Ok(()) };
    let (strong, weak) =
        (memory::aliasing_of(m, ours)?, m.on(Side::Target, |m| memory::aliasing_of(m, theirs))?);
    if !m.world().aliasing.implies(strong, weak) {
        return Err(Error::Declined("an event of the target has stronger metadata"));
    }
    for (a, b) in ours.operands().into_iter().zip(theirs.operands()) {
        let (a, b) =
            (operand(m, &arrival.envs[0], a)?, m.on(Side::Target, |m| operand(m, &arrival.envs[1], b))?);
        let differs = t.and(arrival.guards[1], t.any(a.into_iter().zip(b).map(|(a, b)| m.mismatch(a, b))));
        if !m.never_by_control(differs) {
            m.require_never(differs, &[m.segment.passes - 1], "gives what the source does")?;
        }
    }
    Ok(())
}
