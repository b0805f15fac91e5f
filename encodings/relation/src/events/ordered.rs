//! Events that may write, which both sides must have in the same order.
//!
//! The target's events get unknown answers. An event of the source must match one of them, with
//! operands and visible memory that the target's refine, and then has the very same answer.

use std::rc::Rc;

use refines_ir::{BlockId, ModRef};
use refines_semantics::call;
use refines_semantics::machine::Context;
use refines_semantics::model::{Approximation, Event, ObjectKind, Position, Response, Result};
use refines_semantics::value::Value;
use refines_term::Term;

use super::atomic::prepare_access;
use super::commuting::{commutes, commuting_call};
use super::compare::{compare_events, has_same_operands, require_written_alive, view_of};
use super::copies::{TargetCall, note_constant_originals, with_originals};
use super::matching::{exhaustive, narrow_matches};
use super::pure::pure_call;
use super::races::limit_to_races;
use super::second_return::share_locals;
use crate::machine::PairMachine;
use crate::obligation::{Mismatch, Obligation};
use crate::side::Side;
use crate::state::Happened;
use crate::{arc, promises};

/// Lets an event happen, and gives its result. It unwinds to `handler`.
pub fn happen(m: &mut PairMachine<'_, '_>, mut event: Event, handler: Option<BlockId>) -> Result<Value> {
    if let Some(name) = event.name.as_ref().filter(|_| !event.is_library_call) {
        if let Some(in_source) = m.pair.events.in_source.get(name).filter(|_| m.side == Side::Target) {
            event.effects.restrict(in_source);
        }
        let is_itself = [m.pair.source, m.pair.target].iter().any(|side| side.function.name == *name);
        let intrinsic = m.module().find_function(name).and_then(|callee| callee.intrinsic_name());
        event.name = Some(if is_itself { ITSELF } else { intrinsic.unwrap_or(name) }.to_owned());
    }
    if !prepare_access(m, &mut event) {
        return Ok(Value::new());
    }
    if event.returns_twice {
        share_locals(m);
    } else {
        promises::keep_memory_attribute(m, &mut event);
    }
    note_constant_originals(m, &event);
    doubt_tail_call(m, &event);
    if commutes(m, &event) {
        return commuting_call(m, event);
    }
    if event.effects.writes() { ordered_event(m, event, handler) } else { pure_call(m, event, handler) }
}

/// The source's `tail` call is encoded as if it might use the stack slots that it is given.
fn doubt_tail_call(m: &mut PairMachine<'_, '_>, event: &Event) {
    if m.side == Side::Source && !event.stated.may_use_stack {
        for (_, of) in call::objects_of(m, event, ModRef::READ_WRITE) {
            let is_slot = m.objects().is_kind(m.terms(), of, |kind| kind == ObjectKind::Stack);
            m.approximate_when(is_slot, Approximation::TailCallWithStack);
        }
    }
}

/// Keeps the target's clock up to date, so that its final value is known.
pub fn note_clock(m: &mut PairMachine<'_, '_>, time: Term) {
    if m.side == Side::Target {
        m.pair.events.latest_clock =
            m.terms().ite(m.state().path.condition(), time, m.pair.events.latest_clock);
    }
}

/// An unknown answer. No choice of the source may depend on whether it ends the run.
fn unknown_response(m: &mut PairMachine<'_, '_>, event: &Event, number: usize) -> Result<Response> {
    let mut response = call::respond(m, event, number, m.is_in_cut_loop())?;
    let t = m.terms();
    promises::give_arguments_back(m, event, &mut response.result, || t.var(1));
    limit_to_races(m, event, &mut response);
    m.pair.commitments.note_stop(response.halts);
    if m.world().exception_type.is_none() {
        m.pair.commitments.note_stop(response.unwinds);
    } else if m.config.open_commitments && event.effects.may_unwind && !event.effects.may_halt {
        m.world_mut().leave_unchecked(Approximation::ChoiceDependsOnUnwinding);
    }
    Ok(response)
}

pub fn ordered_event(m: &mut PairMachine<'_, '_>, event: Event, handler: Option<BlockId>) -> Result<Value> {
    promises::check_own_promises(m, &event);
    call::begin_initializing(m, &event, handler);
    if m.side == Side::Source {
        return match_event(m, &event, handler);
    }
    let (active, previous, number) =
        (m.active(), m.execution.state.last_event.clone(), m.pair.events.next_number());
    let (view, state) = (view_of(m, &event), m.state().clone());
    arc::note_event(m, number, &event);
    let response = unknown_response(m, &event, number)?;
    promises::check_captures_at_stop(m, &response);
    if m.world().exception_type.is_none() {
        promises::check_dead_on_unwind(m, response.unwinds);
    }
    m.execution.state.last_event = Position::after(m.terms(), number);
    let result = call::apply_response(m, &event, &response, handler)?;
    let happened =
        Rc::new(Happened { event, active, previous, number, state, view, response, step: m.execution.step });
    for &before in happened.previous.possible() {
        m.pair.events.following.entry(before).or_default().push(happened.clone());
    }
    m.pair.events.all.push(happened);
    Ok(result)
}

fn match_event(m: &mut PairMachine<'_, '_>, event: &Event, handler: Option<BlockId>) -> Result<Value> {
    let (t, events) = (m.terms(), &m.pair.events);
    let following = m
        .execution
        .state
        .last_event
        .possible()
        .iter()
        .filter_map(|before| events.following.get(before))
        .flatten();
    let mut candidates: Vec<Rc<Happened>> =
        following.filter(|theirs| event.is_like(&theirs.event)).cloned().collect();
    candidates.sort_by_key(|theirs| theirs.number);
    candidates.dedup_by_key(|theirs| theirs.number);
    let likeness = |theirs: &Rc<Happened>| {
        u32::from(theirs.event.operands == event.operands) + u32::from(!events.taken.contains(&theirs.number))
    };
    let likenesses: Vec<u32> = candidates.iter().map(likeness).collect();
    let arrivals: Vec<_> = candidates.iter().map(|theirs| (theirs.active, &theirs.previous)).collect();
    let mut matches = narrow_matches(m, &arrivals, |index| likenesses[index]);

    let mut conditions = exhaustive(t, &matches);
    if event.effects.is_removable() {
        // It is the target's event only if it has the same operands. Otherwise it is left out.
        for (index, is) in &mut matches {
            *is = t.and(*is, has_same_operands(m, event, &candidates[*index].event));
        }
        let missed = t.not(t.any(matches.iter().map(|&(_, is)| is)));
        if !matches.is_empty() {
            m.approximate_when(missed, Approximation::WriteThroughOtherPointer);
        }
        if event.effects.writes_blindly() {
            doubt_repeated_write(m, event, missed);
        }
        conditions = match m.is_impossible(t.and(m.active(), missed)) && !matches.is_empty() {
            true => exhaustive(t, &matches),
            false => matches.iter().map(|&(_, is)| is).chain([missed]).collect(),
        };
    } else {
        let missed = t.not(t.any(matches.iter().map(|&(_, is)| is)));
        m.require(Obligation { doubt: event.doubt.clone(), ..m.obligation(Mismatch::MissingEvent, missed) });
        conditions.resize(conditions.len().max(1), Term::TRUE);
    }
    m.switch_on(&conditions, |m, arm| {
        let Some(&(index, is)) = matches.get(arm) else {
            let number = m.pair.events.next_number();
            let response = unknown_response(m, event, number)?;
            return call::apply_response(m, event, &response, handler);
        };
        let theirs = &candidates[index];
        m.pair.events.taken.insert(theirs.number);
        let call = TargetCall { event: &theirs.event, state: &theirs.state, response: &theirs.response };
        let passed =
            (event.operands != theirs.event.operands).then(|| with_originals(m, event, call)).transpose()?;
        compare_events(
            m,
            passed.as_ref().unwrap_or(event),
            &theirs.event,
            (&theirs.view, &theirs.response),
            is,
            theirs.step,
        );
        require_written_alive(m, event, &theirs.state, is);
        arc::note_event(m, theirs.number, event);
        m.execution.state.last_event = Position::after(t, theirs.number);
        call::apply_response(m, event, &theirs.response, handler)
    })
}

/// A call that the target has left out, if `missed` holds, may only write what the call before it has written.
fn doubt_repeated_write(m: &mut PairMachine<'_, '_>, event: &Event, missed: Term) {
    let (t, last) = (m.terms(), m.execution.state.last_event.clone());
    let is_alike =
        |theirs: &&Rc<Happened>| last.possible().contains(&theirs.number) && event.is_like(&theirs.event);
    let earlier: Vec<Rc<Happened>> = m.pair.events.all.iter().filter(is_alike).cloned().collect();
    for theirs in earlier {
        let is_last = t.eq(last.number, Position::after(t, theirs.number).number);
        let repeats = t.all([missed, is_last, has_same_operands(m, event, &theirs.event)]);
        m.approximate_when(repeats, Approximation::MergedWritingCalls);
    }
}

/// The name that stands for either function of the pair, when it calls itself.
const ITSELF: &str = "";
