//! What the environment does at an event, and how that takes effect on a run.

use super::event::{Event, Response};
use crate::approximation::Approximation;
use crate::encoder::Encoder;
use crate::encoding::Result;
use crate::memory::{Havoc, ObjectId, ObjectKind, Provenance, clock, memory_of};
use crate::trace::EffectKind;
use crate::value::{Lane, Value};
use refines_ir::{BlockId, Keyword, Location, ModRef};
use refines_term::Term;

impl Encoder<'_, '_> {
    /// Chooses what the environment does at an event.
    pub(super) fn respond(&mut self, event: &Event, number: usize) -> Result<Response> {
        let (t, effects) = (self.t, &event.effects);
        let choice = |may: bool| if may { t.var(1) } else { Term::FALSE };
        let written = self.objects_of(event, ModRef::WRITE);
        let mut objects: Vec<(Term, Provenance)> = written.iter().map(|&(_, of)| (Term::TRUE, of)).collect();
        let writes_elsewhere = effects.elsewhere().contains(ModRef::WRITE);
        let found = self
            .state
            .locals
            .keys()
            .filter(|_| writes_elsewhere)
            .map(|&id| (self.finds(effects, id), self.world.objects.provenance(t, id)));
        objects.extend(found.filter(|&(when, _)| when != Term::FALSE));
        if effects.memory.at(Location::Errno).contains(ModRef::WRITE) && !writes_elsewhere {
            objects.push((Term::TRUE, self.world.objects.errno));
        }

        let in_source = self.world.source.function;
        let may_write_outside = (memory_of(in_source).at(Location::Other)
            | memory_of(in_source).at(Location::Argument))
        .contains(ModRef::WRITE);
        let may_free = effects.may_free
            && may_write_outside
            && !(in_source.attributes.has(Keyword::NoFree)
                && (self.config.llvm_version >= 23 || in_source.attributes.has(Keyword::NoSync)));
        let frees_operand = may_free && written.iter().any(|&(position, _)| effects.uses[position].frees);
        let advances = may_free && (writes_elsewhere || frees_operand && self.is_in_cut_loop());
        let mut frees = Vec::new();
        for (index, &(when, of)) in objects.iter().enumerate() {
            let is_allowed = written
                .get(index)
                .map_or(effects.may_free && writes_elsewhere, |&(position, _)| effects.uses[position].frees);
            let is_external = t.and(t.bool(may_free && !advances), t.not(of.is_local(t)));
            let is_own = self
                .world
                .objects
                .is_kind(t, of, |kind| kind == ObjectKind::Heap || may_free && kind == ObjectKind::Exclusive);
            let may = t.all([
                when,
                t.bool(is_allowed),
                t.or(is_own, is_external),
                self.world.objects.is_on_heap(t, of),
            ]);
            if may != Term::FALSE {
                // Where the clock accounts for external objects, only locals are left.
                let of = if advances {
                    Provenance { reach: of.reach.without(crate::memory::Reach::EXTERNAL), ..of }
                } else {
                    of
                };
                frees.push((t.and(may, t.var(1)), of));
            }
        }

        let captured = event
            .operands
            .iter()
            .zip(&effects.uses)
            .filter(|(_, usage)| usage.captures.intersects(refines_ir::CaptureComponents::PROVENANCE));
        let captured: Vec<Lane> = captured
            .flat_map(|((_, value), _)| value.iter().copied().filter(|lane| lane.provenance.is_some()))
            .collect();
        let searched: Vec<Provenance> =
            self.objects_of(event, ModRef::READ).into_iter().map(|(_, of)| of).collect();
        let before = self.state.clone();
        self.let_capture(&captured, &searched);
        let contents = self.unknown_memory();
        let mut result = self.unknown(&event.result, false, |width| t.var(width))?;
        let exception = self.unknown_exception(|width| t.var(width))?;
        self.state = before;

        let fresh =
            (effects.has_fresh_result && event.result.is_pointer() && !self.is_in_cut_loop()).then(|| {
                let name = self
                    .step
                    .map_or_else(String::new, |step| self.result_name(self.run.steps[step].instruction));
                let size = event.fresh_size.unwrap_or_else(|| t.var(self.world.objects.address_width));
                let plain = self.world.undefs.plain_lane(t, result[0]);
                let exists = t.and(self.active(), t.is_nonzero(plain.bits));
                let id = self.add_local(name, ObjectKind::Heap, size, 1, exists);
                let own = self.pointer_to(event.result.address_space().unwrap_or(0), id);
                self.world.know(
                    t.implies(t.and(exists, t.bool(event.fresh_size.is_some())), t.eq(own.bits, plain.bits)),
                );
                // A null result points to no byte.
                if !self.null_is_valid(event.result.address_space().unwrap_or(0)) {
                    let is_null = t.and(self.active(), t.is_zero(plain.bits));
                    if event.fresh_size.is_none() {
                        self.world.know(t.implies(is_null, t.is_zero(size)));
                    } else {
                        let holds_null = t.ult(t.neg(self.world.objects.get(id).address), size);
                        self.approximate_when(t.and(is_null, holds_null), Approximation::NullResult);
                    }
                }
                result[0].provenance = own.provenance;
                (id, contents)
            });
        let havoc = Havoc {
            contents,
            written: effects.writes_blindly().then(|| t.func(1)),
            reads_shared: effects.elsewhere().contains(ModRef::READ),
            shared: writes_elsewhere && may_write_outside,
            objects,
            frees,
            clock: advances.then(|| clock(t, number as u64)),
        };
        let [halts, unwinds] = [effects.may_halt, effects.may_unwind].map(choice);
        self.world.commitments.note_stop(halts);
        if self.world.events.exception_type.is_none() {
            self.world.commitments.note_stop(unwinds);
        } else if self.config.open_commitments && effects.may_unwind && !effects.may_halt {
            self.world.leave_unchecked(Approximation::ChoiceDependsOnUnwinding);
        }
        Ok(Response {
            result,
            exception,
            halts,
            unwinds,
            returned: effects.returned,
            captured,
            searched,
            havoc: Some(havoc),
            fresh,
        })
    }

    /// An unknown thing to throw.
    pub(super) fn unknown_exception(&mut self, choose: impl FnMut(u32) -> Term) -> Result<Value> {
        self.world
            .events
            .exception_type
            .clone()
            .map_or(Ok(Value::new()), |ty| self.unknown(&ty, true, choose))
    }

    /// What is thrown when an object cannot be allocated.
    pub(crate) fn allocation_failure(&mut self, id: ObjectId) -> Result<Value> {
        let t = self.t;
        let exception = self.unknown_exception(|width| t.var(width))?;
        Ok(self.world.events.failures.entry(id).or_insert(exception).clone())
    }

    pub(super) fn let_capture(&mut self, pointers: &[Lane], containers: &[Provenance]) {
        self.escape_lanes(pointers, Term::TRUE);
        containers.iter().for_each(|&container| self.escape_contents(container));
    }

    /// Lets the environment's answer take effect. What this side's attributes bar is UB.
    pub(super) fn apply_response(
        &mut self,
        event: &Event,
        response: &Response,
        handler: Option<BlockId>,
    ) -> Result<Value> {
        let (t, stated) = (self.t, &event.stated);
        let (number, halts, unwinds) = (self.state.last_event.number, response.halts, response.unwinds);
        let number = response.havoc.is_some().then_some(number);
        self.trace(Term::TRUE, EffectKind::Answer { event: number, halts, unwinds });
        self.let_capture(&response.captured, &response.searched);
        if let Some(havoc) = &response.havoc {
            self.apply_havoc(havoc);
        }
        let function = &self.world.definition(self.side).function.attributes;
        let must_end = function.has(Keyword::WillReturn)
            || function.has(Keyword::MustProgress) && !event.effects.writes();
        if !stated.may_halt || must_end {
            self.undefined_when(response.halts, "the call never ends, although it is to return");
        }
        if !event.effects.writes() && response.halts != Term::FALSE {
            self.spinning.push(self.state.and(t, response.halts));
        }
        self.stop_when(response.halts);
        if !stated.may_unwind
            || handler.is_none() && self.frame.callers.is_empty() && function.has(Keyword::NoUnwind)
        {
            self.undefined_when(response.unwinds, "the call unwinds, although it is not to");
        }
        if self.world.events.exception_type.is_none() && event.effects.writes() {
            self.stop_when(response.unwinds);
        } else if response.unwinds != Term::FALSE {
            self.unwind_when(response.unwinds, response.exception.clone(), handler)?;
        }
        if !stated.may_return {
            self.undefined_when(Term::TRUE, "the call is noreturn, and returns");
            self.stop_when(Term::TRUE);
        }
        if let Some((id, contents)) = response.fresh {
            self.begin_local(id, contents, Term::TRUE);
        }
        let returned = response
            .returned
            .or(event.effects.returned)
            .map(|position| &event.operands[position])
            .filter(|(ty, _)| *ty == event.result);
        Ok(returned.map_or(&response.result, |(_, value)| value).clone())
    }
}
