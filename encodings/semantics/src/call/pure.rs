//! Calls that write nothing. Each is a function of its operands and of what it can read.
//!
//! They are not ordered among the events, so they may merge, move and, if they surely return,
//! vanish. The target may make one only if it is `speculatable` or the source makes it too.

use std::rc::Rc;

use refines_ir::{AttributeKind, BlockId, Keyword, Location, ModRef, Type};
use refines_term::{Func, Term};
use rustc_hash::FxHashMap;

use super::event::{Event, Response};
use crate::approximation::Approximation;
use crate::config::Side;
use crate::encoder::Encoder;
use crate::encoding::Result;
use crate::memory::View;
use crate::obligation::{Mismatch, Obligation};
use crate::value::{Lane, Value};

/// A callee with its types and the state that it reads.
type Function = (String, Option<String>, Vec<Type>, View);

/// A call of the target.
struct Made {
    event: Event,
    active: Term,
    /// The last event, if what that may have changed can be read.
    epoch: Option<Term>,
    view: View,
    response: Response,
    step: Option<usize>,
}

/// The pure calls of a pair.
#[derive(Default)]
pub(crate) struct PureCalls {
    /// For each function, the parts of its answer, by position and width.
    parts: FxHashMap<(Function, usize, u32), Func>,
    /// The target's calls, each with the condition under which the source makes it too.
    made: Vec<(Rc<Made>, Term)>,
    /// A number for each operand that has picks, so that equal sets give equal answers.
    sets: FxHashMap<Lane, u64>,
}

impl Encoder<'_, '_> {
    /// Makes a call that writes nothing, and gives its result.
    pub(super) fn pure_call(&mut self, event: Event, handler: Option<BlockId>) -> Result<Value> {
        self.check_own_promises(&event);
        let view = self.view_of(&event);
        let epoch = (!event.effects.memory.at(Location::Inaccessible).is_empty())
            .then_some(self.state.last_event.number);
        let response = self.answer(&event, &view, epoch)?;
        if self.side == Side::Source {
            return self.match_pure_call(&event, &view, epoch, &response, handler);
        }
        let made = Made { active: self.active(), event, epoch, view, response, step: self.step };
        let result = self.apply_response(&made.event, &made.response, handler)?;
        self.world.pure_calls.made.push((Rc::new(made), Term::FALSE));
        Ok(result)
    }

    /// The answer, as uninterpreted functions of the operands.
    fn answer(&mut self, event: &Event, view: &View, epoch: Option<Term>) -> Result<Response> {
        let t = self.t;
        let mut arguments = Vec::from_iter(epoch);
        for lane in event
            .operands
            .iter()
            .flat_map(|(_, value)| value.iter().copied())
            .chain(event.callee.filter(|_| event.name.is_none()))
        {
            let (varies, plain) =
                (self.world.undefs.may_vary(t, lane), self.world.undefs.plain_lane(t, lane));
            let next = self.world.pure_calls.sets.len() as u64 + 1;
            let set = t.int(32, *self.world.pure_calls.sets.entry(lane).or_insert(next));
            arguments.extend([plain.bits, plain.poison, t.ite(varies, set, t.zero(32))]);
            arguments.extend(plain.provenance.map(|of| of.object));
        }
        arguments.resize(arguments.len().max(1), Term::TRUE);
        let types = event.operands.iter().map(|(ty, _)| ty.clone()).chain([event.result.clone()]).collect();
        // Which bytes can be read follows from the operands.
        let state = view.iter().map(|&sight| crate::memory::Sight { when: Term::TRUE, ..sight }).collect();
        let function = (format!("{} {}", event.kind, epoch.is_some()), event.name.clone(), types, state);

        let captures =
            event.operands.iter().zip(&event.effects.uses).filter(|(_, usage)| !usage.captures.is_empty());
        // It can give a pointer back, but has nowhere to keep one.
        let gives_back = self
            .lane_types(&event.result)?
            .iter()
            .any(|ty| ty.is_pointer() || self.lane_width(ty) >= self.world.objects.address_width);
        let captured: Vec<Lane> =
            captures.filter(|_| gives_back).flat_map(|((_, value), _)| value.iter().copied()).collect();
        let searched: Vec<_> = self
            .objects_of(event, ModRef::READ)
            .into_iter()
            .filter(|_| gives_back)
            .map(|(_, of)| of)
            .collect();
        let before = self.state.clone();
        self.let_capture(&captured, &searched);
        let mut parts = std::mem::take(&mut self.world.pure_calls.parts);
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
        let (result, exception) =
            (self.unknown(&event.result, false, &mut part)?, self.unknown_exception(&mut part)?);
        (self.state, self.world.pure_calls.parts) = (before, parts);
        Ok(Response {
            result,
            exception,
            halts,
            unwinds,
            returned: event.effects.returned,
            captured,
            searched,
            havoc: None,
            fresh: None,
        })
    }

    /// The source's call takes the answer of a call of the target that refines it, if there is one.
    fn match_pure_call(
        &mut self,
        event: &Event,
        view: &View,
        epoch: Option<Term>,
        own: &Response,
        handler: Option<BlockId>,
    ) -> Result<Value> {
        let (t, active) = (self.t, self.active());
        let alike = self
            .world
            .pure_calls
            .made
            .iter()
            .enumerate()
            .filter(|(_, (theirs, _))| event.is_like(&theirs.event));
        let alike: Vec<(usize, Rc<Made>)> =
            alike.map(|(index, (theirs, _))| (index, theirs.clone())).collect();
        let is_same = |theirs: &Made| {
            theirs.event.operands == event.operands
                && theirs.event.callee == event.callee
                && theirs.view == *view
                && theirs.epoch == epoch
        };
        let same: Vec<&(usize, Rc<Made>)> = alike.iter().filter(|(_, theirs)| is_same(theirs)).collect();
        for (index, theirs) in &same {
            self.check_claims(event, &theirs.event, theirs.active);
            self.note_matched(*index, active);
        }
        if let Some((_, theirs)) = same.first() {
            return self.apply_response(event, &theirs.response, handler);
        }

        let (mut matches, mut none_yet) = (Vec::new(), Term::TRUE);
        for (index, theirs) in &alike {
            let same_epoch = epoch.zip(theirs.epoch).map_or(Term::TRUE, |(a, b)| t.eq(a, b));
            let is = t.all([theirs.active, same_epoch, self.has_same_operands(event, &theirs.event)]);
            let differences: Vec<Term> = self
                .compare_views(&theirs.view, is)
                .iter()
                .map(|obligation| obligation.fails(t, &[]))
                .collect();
            let is_only_choice = alike.len() == 1
                && self.world.pure_calls.made[*index].1 == Term::FALSE
                && self.is_only_call_of(event);
            if t.and(active, is) == Term::FALSE || self.world.cuts.lies_ahead(t, is) {
                continue;
            }
            if is_only_choice || self.is_impossible(t.any(differences)) {
                self.note_matched(*index, t.and(active, is));
                matches.push((theirs, t.and(none_yet, is), is));
                none_yet = t.and(none_yet, t.not(is));
            } else {
                self.approximate_when(is, Approximation::MergedReadingCalls);
            }
        }
        matches.iter().for_each(|&(theirs, _, is)| {
            self.compare_events(event, &theirs.event, &theirs.view, is, theirs.step)
        });
        let conditions: Vec<Term> = matches.iter().map(|&(_, first, _)| first).chain([none_yet]).collect();
        self.choose(&conditions, |encoder, arm| {
            encoder.apply_response(
                event,
                matches.get(arm).map_or(own, |(theirs, ..)| &theirs.response),
                handler,
            )
        })
    }

    /// Whether the source has one call of the event's callee, outside any loop.
    fn is_only_call_of(&self, event: &Event) -> bool {
        let calls = self.frame.body.instructions().filter_map(|instruction| instruction.op.as_call());
        let name =
            |call: &refines_ir::Call| call.direct_callee().map(|id| self.module.global(id).name.clone());
        self.step.is_some_and(|step| self.run.steps[step].iteration == 0)
            && calls.filter(|call| name(call) == event.name).count() == 1
    }

    fn note_matched(&mut self, index: usize, when: Term) {
        let matched = &mut self.world.pure_calls.made[index].1;
        *matched = self.t.or(*matched, when);
    }

    /// Requires the source, at its end, to have made each call that the target may not invent.
    pub(crate) fn require_pure_calls_matched(&mut self) {
        let t = self.t;
        for (theirs, matched) in self.world.pure_calls.made.clone() {
            if !theirs.event.stated.promises.contains(&(None, AttributeKind::Keyword(Keyword::Speculatable)))
            {
                let extra = Obligation::never(Mismatch::ExtraCall, t.and(theirs.active, t.not(matched)));
                self.world.require(Obligation {
                    target_step: theirs.step,
                    doubt: theirs.event.doubt.clone(),
                    ..extra
                });
            }
        }
    }
}
