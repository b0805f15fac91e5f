//! Calls that write nothing. Each is a function of its operands and of what it can read.
//!
//! They are not ordered among the events, so they may merge, move and, if they surely return,
//! vanish. The target may make one only if it is `speculatable` or the source makes it too.

use std::rc::Rc;

use refines_ir::{BlockId, CaptureComponents, Keyword, Location, ModRef};
use refines_semantics::machine::Context;
use refines_semantics::model::{Approximation, CallSite, Definition, Event, Response, Result, Use};
use refines_semantics::value::{Lane, Value};
use refines_semantics::{call, memory, shape};
use refines_term::Term;
use rustc_hash::FxHashSet;

use super::claims::check_claims;
use super::compare::{compare_events, has_same_operands, view_of};
use super::copies::{TargetCall, with_originals};
use crate::machine::PairMachine;
use crate::obligation::{Mismatch, Obligation};
use crate::side::Side;
use crate::state::{ProbedByte, PureCall, View, call_sites, reached_functions};
use crate::{objects, promises};

/// Makes a call that writes nothing, and gives its result.
pub fn pure_call(m: &mut PairMachine<'_, '_>, event: Event, handler: Option<BlockId>) -> Result<Value> {
    promises::check_own_promises(m, &event);
    let view = view_of(m, &event);
    let hidden = [Location::Inaccessible, Location::Target0, Location::Target1];
    let epoch = hidden
        .into_iter()
        .any(|part| !event.effects.memory.at(part).is_empty())
        .then_some(m.execution.state.last_event.number);
    let response = answer_of(m, &event, &view, epoch)?;
    if m.side == Side::Source {
        return match_pure_call(m, &event, &view, epoch, &response, handler);
    }
    let made = PureCall {
        active: m.active(),
        event,
        epoch,
        state: m.state().clone(),
        view,
        response,
        step: m.execution.step,
    };
    promises::check_captures_at_stop(m, &made.response);
    let result = call::apply_response(m, &made.event, &made.response, handler)?;
    m.pair.pure_calls.made.push((Rc::new(made), Term::FALSE));
    Ok(result)
}

/// The answer, as uninterpreted functions of the operands.
fn answer_of(
    m: &mut PairMachine<'_, '_>,
    event: &Event,
    view: &View,
    epoch: Option<Term>,
) -> Result<Response> {
    let t = m.terms();
    let (mut arguments, is_surplus) = (Vec::from_iter(epoch), is_surplus(m, event));
    for lane in event
        .operands
        .iter()
        .flat_map(|(_, value)| value.iter().copied())
        .chain(event.callee.filter(|_| event.name.is_none()))
    {
        let (varies, plain) = (m.may_vary(lane), m.plain_lane(lane));
        let next = m.pair.pure_calls.sets.len() as u64 + 1;
        let set = t.int(32, *m.pair.pure_calls.sets.entry(lane).or_insert(next));
        let set = if is_surplus == Term::FALSE { set } else { t.ite(is_surplus, t.var(32), set) };
        arguments.extend([plain.bits, plain.poison, t.ite(varies, set, t.zero(32))]);
        arguments.extend(plain.provenance.map(|of| of.object));
        arguments.extend(plain.provenance.filter(|_| m.pair.groups.may_change).map(|of| of.group(t)));
    }
    arguments.resize(arguments.len().max(1), Term::TRUE);
    let types = event.operands.iter().map(|(ty, _)| ty.clone()).chain([event.result.clone()]).collect();
    // Which bytes can be read follows from the operands.
    let state = view.iter().map(|&sight| ProbedByte { when: Term::TRUE, ..sight }).collect();
    let function = (format!("{} {}", event.kind, epoch.is_some()), event.name.clone(), types, state);

    let captures =
        event.operands.iter().zip(&event.effects.uses).filter(|(_, usage)| !usage.captures.is_empty());
    // It can give a pointer back or throw it, but has nowhere to keep one.
    let gives_back = event.effects.may_unwind && m.world().exception_type.is_some()
        || shape::lane_types(m, &event.result)?
            .iter()
            .any(|ty| ty.is_pointer() || shape::lane_width(m, ty) >= m.objects().address_width);
    // A narrower result may still be a part of an address, from which the pointer is rebuilt.
    let gives_part =
        |usage: &Use| !event.result.is_void() && usage.captures.contains(CaptureComponents::PROVENANCE);
    let captured: Vec<Lane> = captures
        .filter(|(_, usage)| gives_back || gives_part(usage))
        .flat_map(|((_, value), _)| value.iter().copied())
        .collect();
    let searched: Vec<_> = call::objects_of(m, event, ModRef::READ)
        .into_iter()
        .filter(|_| gives_back || !event.result.is_void())
        .map(|(_, of)| of)
        .collect();
    let before = m.execution.state.clone();
    call::let_capture(m, &captured, &searched);
    let mut parts = std::mem::take(&mut m.pair.pure_calls.parts);
    let mut position = 0;
    let mut part = |width| {
        position += 1;
        t.apply(
            *parts.entry((function.clone(), position, width)).or_insert_with(|| t.func(width)),
            &arguments,
        )
    };
    let [halts, unwinds] =
        [event.effects.may_halt, event.effects.may_unwind].map(|may| t.and(t.bool(may), part(1)));
    let (mut result, exception) = (
        memory::unknown_value(m, &event.result, false, &mut part)?,
        memory::unknown_exception(m, &mut part)?,
    );
    promises::give_arguments_back(m, event, &mut result, || part(1));
    (m.execution.state, m.pair.pure_calls.parts) = (before, parts);
    Ok(Response {
        result,
        exception,
        halts,
        unwinds,
        returned: event.effects.returned,
        captured,
        shown: Vec::new(),
        searched,
        havoc: None,
        fresh: None,
    })
}

/// Whether the target has already made this very call as often as the source has calls of the callee. Each call
/// picks anew from an operand that is undef, so the source cannot follow a further one.
fn is_surplus(m: &PairMachine<'_, '_>, event: &Event) -> Term {
    let (Side::Target, Some(step)) = (m.side, m.execution.step) else { return Term::FALSE };
    let place = |step: usize| m.execution.run.steps[step].instruction.span.start;
    let earlier = m.pair.pure_calls.made.iter().map(|(call, _)| call).filter(|call| {
        call.step.map(place) != Some(place(step))
            && event.is_like(&call.event)
            && call.event.operands == event.operands
    });
    let earlier: Vec<_> = earlier.collect();
    if earlier.is_empty() || m.config.use_bodies {
        return Term::FALSE;
    }
    let may_be_it = |site: &CallSite<'_>| site.name().is_none() || site.name() == event.name.as_deref();
    let in_source = call_sites(m.pair.source).filter(may_be_it).count();
    let places: FxHashSet<_> = earlier.iter().map(|call| call.step.map(place)).collect();
    let is_repeated = m.terms().any(earlier.iter().map(|call| call.active));
    m.terms().and(m.terms().bool(in_source > 0 && places.len() >= in_source), is_repeated)
}

/// The source's call takes the answer of a call of the target that refines it, if there is one.
fn match_pure_call(
    m: &mut PairMachine<'_, '_>,
    event: &Event,
    view: &View,
    epoch: Option<Term>,
    own: &Response,
    handler: Option<BlockId>,
) -> Result<Value> {
    let (t, active) = (m.terms(), m.active());
    let alike = m
        .pair
        .pure_calls
        .made
        .iter()
        .enumerate()
        .filter(|(_, (theirs, _))| event.is_like(&theirs.event) && !theirs.event.effects.writes());
    let mut alike: Vec<(usize, Rc<PureCall>)> =
        alike.map(|(index, (theirs, _))| (index, theirs.clone())).collect();
    // The first that matches gives the answer.
    alike.sort_by_key(|(_, theirs)| theirs.event.operands != event.operands);
    let is_same = |theirs: &PureCall| {
        theirs.event.operands == event.operands
            && theirs.event.callee == event.callee
            && theirs.view == *view
            && theirs.epoch == epoch
    };
    let mut same: Vec<&(usize, Rc<PureCall>)> = alike.iter().filter(|(_, theirs)| is_same(theirs)).collect();
    // Beside one that states no more, a call that does is left for another call of the source to vouch for.
    let states_more = |theirs: &PureCall| event.stated.excess_over(&theirs.event.stated, |_| true).is_some();
    if same.iter().any(|(_, theirs)| theirs.active == active && !states_more(theirs)) {
        same.retain(|(_, theirs)| !states_more(theirs) || theirs.event.stated.states(Keyword::Speculatable));
    }
    for (index, theirs) in &same {
        check_claims(m, event, &theirs.event, &theirs.response, theirs.active);
        note_matched(m, *index, active);
    }
    if let Some((_, theirs)) = same.first() {
        return call::apply_response(m, event, &theirs.response, handler);
    }

    let (mut matches, mut none_yet) = (Vec::new(), Term::TRUE);
    for (index, theirs) in &alike {
        let passed = with_originals(
            m,
            event,
            TargetCall { event: &theirs.event, state: &theirs.state, response: &theirs.response },
        )?;
        let same_epoch = epoch.zip(theirs.epoch).map_or(Term::TRUE, |(a, b)| t.eq(a, b));
        let is = t.all([theirs.active, same_epoch, has_same_operands(m, &passed, &theirs.event)]);
        let differences: Vec<Term> = objects::compare_views(m, &theirs.view, is)
            .iter()
            .map(|obligation| obligation.fails(t, &[]))
            .collect();
        let is_only_choice =
            alike.len() == 1 && m.pair.pure_calls.made[*index].1 == Term::FALSE && is_only_call_of(m, event);
        if t.and(active, is) == Term::FALSE || m.pair.cuts.lies_ahead(t, is) {
            continue;
        }
        let differs = t.any(differences);
        if is_only_choice || m.is_impossible(differs) {
            note_matched(m, *index, t.and(active, is));
            matches.push((theirs, t.and(none_yet, is), is, passed));
            none_yet = t.and(none_yet, t.not(is));
        } else {
            let sees_other = sees_other_memory(m, differs);
            m.approximate_when(t.and(is, t.not(sees_other)), Approximation::MergedReadingCalls);
        }
    }
    // The bits of a poison or undef operand, or the address of another object, may make a call look like one that another
    // call matches better.
    let is_ambiguous = t.any(matches.iter().map(|&(_, first, is, _)| t.and(is, t.not(first))));
    for (theirs, _, is, passed) in &matches {
        let [ours, lanes] =
            [passed, &theirs.event].map(|it| it.operands.iter().flat_map(|(_, value)| value.iter()));
        let is_other = Vec::from_iter(ours.zip(lanes).map(|(&a, &b)| {
            t.any([m.plain(t.any([a.poison, b.poison, a.differs(t, b)])), m.may_vary(a), m.may_vary(b)])
        }));
        m.approximate_when(t.all([is_ambiguous, *is, t.any(is_other)]), Approximation::MergedReadingCalls);
        compare_events(m, passed, &theirs.event, (&theirs.view, &theirs.response), *is, theirs.step);
    }
    let conditions: Vec<Term> = matches.iter().map(|&(_, first, ..)| first).chain([none_yet]).collect();
    m.switch_on(&conditions, |m, arm| {
        call::apply_response(m, event, matches.get(arm).map_or(own, |(theirs, ..)| &theirs.response), handler)
    })
}

/// When the current call surely can tell its memory from another call's, given when a byte in its view `differs`.
/// Metadata may put that byte out of its reach.
fn sees_other_memory(m: &mut PairMachine<'_, '_>, differs: Term) -> Term {
    let (t, call) = (m.terms(), m.execution.step.map(|step| m.execution.run.steps[step].instruction));
    let is_plain = call.is_some_and(|it| {
        ["tbaa", "alias.scope", "noalias"].iter().all(|kind| it.attachment(kind).is_none())
    });
    t.all([t.bool(is_plain), m.plain(differs), t.not(m.may_vary(Lane::defined(differs)))])
}

/// Whether the source has one call of the event's callee, outside any loop.
fn is_only_call_of(m: &PairMachine<'_, '_>, event: &Event) -> bool {
    let calls = m.execution.frame.body.instructions().filter_map(|instruction| instruction.op.as_call());
    let name = |call: &refines_ir::Call| call.direct_callee().map(|id| m.module().global(id).name.clone());
    m.execution.step.is_some_and(|step| m.execution.run.steps[step].iteration == 0)
        && calls.filter(|call| name(call) == event.name).count() == 1
}

fn note_matched(m: &mut PairMachine<'_, '_>, index: usize, when: Term) {
    let matched = &mut m.pair.pure_calls.made[index].1;
    *matched = m.execution.terms.or(*matched, when);
}

/// Requires the source, at its end, to have made each call that the target may not invent.
pub fn require_pure_calls_matched(m: &mut PairMachine<'_, '_>) {
    let t = m.terms();
    for (theirs, matched) in m.pair.pure_calls.made.clone() {
        let is_vouched_for = || match &theirs.event.doubt {
            Some(Approximation::UnusedBody(name)) => {
                !promises::is_new_callee(m, name) && !leads_back(m.pair.target, name)
            }
            _ => true,
        };
        if !(theirs.event.stated.states(Keyword::Speculatable) && is_vouched_for()) {
            let extra = Obligation::never(Mismatch::ExtraCall, t.and(theirs.active, t.not(matched)));
            m.require(Obligation { target_step: theirs.step, doubt: theirs.event.doubt.clone(), ..extra });
        }
    }
}

/// Whether the callee of that name may call the function again. A further call of it may then never end.
fn leads_back(caller: Definition<'_>, name: &str) -> bool {
    let callee = caller.module.find_function(name).map(|function| Definition { function, ..caller });
    callee.is_some_and(|it| reached_functions(it).iter().any(|it| it.id == caller.function.id))
}
