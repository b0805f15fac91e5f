//! Executes a loop pass by pass, up to the bound.

use std::borrow::Cow;

use refines_semantics::execute;
use refines_semantics::machine::Context;
use refines_semantics::model::{Assumption, Edge, LoopOutline, Region, Result, State};
use refines_term::Term;

use super::cut::cut_loop;
use super::spin::{Spins, spins_from};
use crate::machine::PairMachine;
use crate::plan::LoopPlan;
use crate::side::Side;
use crate::{arc, objects};

/// Cuts or unrolls a loop, as the plan says.
pub fn run_loop(m: &mut PairMachine<'_, '_>, outline: &LoopOutline) -> Result<()> {
    let mut outline = Cow::Borrowed(outline);
    if m.config.source_loops_end && m.side == Side::Source && !outline.must_progress {
        m.assume(Assumption::LoopsEnd);
        outline.to_mut().must_progress = true;
    }
    let outline = &*outline;
    let cut = m.pair.cuts.plan.cut(m.side, outline.header).filter(|_| m.frame().callers.is_empty());
    let LoopPlan { bound, source_bound, .. } = m.config.loops;
    let bound = if m.side == Side::Source { bound.max(source_bound) } else { bound };
    let Some(peel) = cut.map(|cut| cut.peel) else { return unroll(m, outline, bound) };
    execute::passes(m, outline, peel)?;
    cut_loop(m, outline)
}

/// A pass that is sure to be followed by another does not count against the bound.
pub fn unroll(m: &mut PairMachine<'_, '_>, outline: &LoopOutline, bound: u32) -> Result<()> {
    let t = m.terms();
    let (mut counted, mut certain) = (0, 0);
    let Some(mut edge) = execute::take_arrivals(m, outline.head) else { return Ok(()) };
    m.execution
        .run
        .loops_entered
        .push((m.execution.frame.body.blocks[outline.header].span, edge.state.active(t)));
    // Comparing with the state at each power of two finds a cycle of any length.
    let (mut landmark, traced) = (edge.clone(), arc::trace_length(m));
    loop {
        let before = edge.clone();
        execute::pass(m, outline, edge)?;
        let Some(next) = execute::take_arrivals(m, outline.head) else { return Ok(()) };
        if next.state.path.condition() == before.state.path.condition()
            && certain < m.config.loops.certain_passes
        {
            certain += 1;
        } else {
            counted += 1;
        }
        let is_last = counted > bound;
        let may_repeat = !arc::counts_since(m, traced);
        let plainly_repeats =
            may_repeat && landmark.values == next.values && state_repeats(m, &landmark, &next) == Term::TRUE;
        if is_last || plainly_repeats {
            let repeats = if plainly_repeats {
                Term::TRUE
            } else {
                t.and(t.bool(may_repeat), state_repeats(m, &before, &next))
            };
            let seeks_spins = m.pair.cuts.plan.seeks_spins && may_repeat && repeats != Term::TRUE;
            let spins = if seeks_spins { spins_from(m, outline, &next)? } else { Spins::NEVER };
            let silently = t.or(repeats, spins.silently);
            let cut_off = t.not(t.or(silently, spins.with_events));
            m.execution.run.cut_offs.push(t.and(next.state.active(t), cut_off));
            if spins.with_events != Term::FALSE {
                m.execution.spinning.push(next.state.and(t, spins.with_events));
            }
            m.execution.state = next.state.and(t, silently);
            execute::spin(m, outline);
            return Ok(());
        }
        if m.execution.frame.iteration.is_power_of_two() {
            landmark = next.clone();
        }
        edge = next;
    }
}

/// Whether a later state at the head is surely an earlier one again, with no event in between.
fn state_repeats(m: &mut PairMachine<'_, '_>, earlier: &Edge, later: &Edge) -> Term {
    let t = m.terms();
    let (a, b) = (&earlier.state, &later.state);
    let regions = [Region::Shared].into_iter().chain(b.locals.keys().map(|&id| Region::Local(id)));
    let mut sight = |state: &State, region| {
        m.execution.state = state.clone();
        objects::read_probe(m, region, Term::TRUE)
    };
    if a.last_event != b.last_event
        || a.ghosts != b.ghosts
        || regions.into_iter().any(|region| sight(a, region) != sight(b, region))
    {
        return Term::FALSE;
    }
    let lanes = earlier.values.iter().flatten().zip(later.values.iter().flatten());
    let undefs = m.undefs();
    t.all(lanes.filter(|(a, b)| a != b).map(|(&a, &b)| {
        let varies = t.or(undefs.may_vary(t, a), undefs.may_vary(t, b));
        let (a, b) = (undefs.plain_lane(t, a), undefs.plain_lane(t, b));
        t.all([t.not(varies), t.eq(a.poison, b.poison), t.or(a.poison, t.not(a.differs(t, b)))])
    }))
}
