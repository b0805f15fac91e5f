//! How a run ends: it returns, unwinds, or goes on for ever. Both sides must end alike.

use refines_ir::{AttributeKind, Keyword, Parameter, Type, TypeAttribute};
use refines_term::Term;

use crate::annotations::Lasting;
use crate::approximation::Approximation;
use crate::config::Side;
use crate::control::{Edge, State};
use crate::encoder::Encoder;
use crate::encoding::Result;
use crate::memory::{ObjectKind, View};
use crate::obligation::{Ending, Mismatch, Obligation};
use crate::value::{Lane, Value};

/// All the runs of one side that end in one way.
pub(crate) struct End {
    ending: Ending,
    state: State,
    /// What is returned or thrown.
    value: Value,
    view: View,
}

impl Encoder<'_, '_> {
    /// The ways in which the function ends, once it has been executed.
    pub(crate) fn ends(&mut self) -> Result<Vec<End>> {
        let spinning = std::mem::take(&mut self.spinning)
            .into_iter()
            .map(|state| Edge { state, values: Vec::new() })
            .collect();
        let (returns, unwinds) =
            (std::mem::take(&mut self.frame.returns), std::mem::take(&mut self.frame.unwinds));
        let mut ends = Vec::new();
        for (ending, edges) in
            [(Ending::Return, returns), (Ending::Unwind, unwinds), (Ending::Never, spinning)]
        {
            if let Some(edge) = self.join(edges) {
                (self.state, self.span, self.step) = (edge.state, self.frame.function.header_span, None);
                let value = edge.values.into_iter().next().unwrap_or_else(|| self.state.exception.clone());
                ends.push(self.end(ending, value)?);
            }
        }
        Ok(ends)
    }

    fn end(&mut self, ending: Ending, mut value: Value) -> Result<End> {
        let (t, function) = (self.t, self.frame.function);
        let (barred_by, why) = match ending {
            Ending::Return => (Keyword::NoReturn, "the function is noreturn, and returns"),
            Ending::Unwind => (Keyword::NoUnwind, "the function is nounwind, and unwinds"),
            Ending::Never => (Keyword::WillReturn, "the function is willreturn, and never ends"),
        };
        if let Some(span) = function.attributes.span_of(barred_by) {
            self.at(span, |encoder| encoder.undefined_when(Term::TRUE, why));
        }
        if ending == Ending::Never {
            return Ok(End { ending, state: self.state.clone(), value: Value::new(), view: View::new() });
        }
        let exclusive =
            self.state.locals.keys().filter(|&&id| self.world.objects.get(id).kind == ObjectKind::Exclusive);
        for container in exclusive.map(|&id| self.world.objects.provenance(t, id)).collect::<Vec<_>>() {
            self.escape_contents(container);
        }
        if ending == Ending::Return {
            self.apply_attributes(
                [&function.return_attributes],
                &function.ty.result,
                &mut value,
                Lasting::Elsewhere,
            )?;
            self.check_result_promises(&value);
            self.run.returns = Some((self.active(), value.clone()));
        }
        for (position, parameter) in function.params.iter().enumerate() {
            self.forget_dead_bytes(ending, position, parameter);
        }
        self.check_captures(&value);
        self.escape_lanes(&value, Term::TRUE);
        let visible = |encoder: &Self, id| match encoder.world.objects.get(id).kind {
            ObjectKind::Exclusive => Term::TRUE,
            ObjectKind::Heap => encoder.state.locals[&id].escaped,
            _ => Term::FALSE,
        };
        let mut view = if self.side == Side::Target { self.view(true, &[], visible) } else { View::new() };
        // What the caller gets is based on no argument any more.
        for lane in value.iter_mut().chain(view.iter_mut().map(|sight| &mut sight.byte)) {
            lane.provenance = lane.provenance.map(|of| of.based_on(t, None));
        }
        Ok(End { ending, state: self.state.clone(), value, view })
    }

    /// What the target promises of its result, to its callers, must be what the source promises.
    fn check_result_promises(&mut self, result: &[Lane]) {
        let (t, function, source) = (self.t, self.frame.function, self.world.source.function);
        let returned =
            function.params.iter().position(|parameter| parameter.attributes.has(Keyword::Returned));
        if let Some(position) = returned
            .filter(|&at| self.side == Side::Target && !source.params[at].attributes.has(Keyword::Returned))
        {
            let argument = self.frame.values[self.frame.body.argument(position)].clone();
            let differs = t.any(
                argument
                    .iter()
                    .zip(result)
                    .map(|(&a, &b)| t.and(t.not(b.poison), t.or(a.poison, a.differs(t, b)))),
            );
            self.undefined_when(differs, "the function does not return its returned argument");
        }
        let Some(of) = result.first().and_then(|lane| lane.provenance).filter(|_| self.side == Side::Target)
        else {
            return;
        };
        let added = |keyword| {
            function.return_attributes.span_of(keyword).filter(|_| !source.return_attributes.has(keyword))
        };
        let is_object = t.and(t.not(result[0].poison), t.is_nonzero(of.object));
        if let Some(span) = added(Keyword::NoFreeObj) {
            let is_kept = t.or(
                self.promises.protects(t, of),
                self.world.objects.is_kind(t, of, |kind| !kind.is_local()),
            );
            self.at(span, |encoder| {
                encoder.undefined_when(t.and(is_object, t.not(is_kept)), "the caller may free the object")
            });
        }
        if function.return_attributes.dereferenceable() > source.return_attributes.dereferenceable() {
            let is_gone = self.world.objects.is_kind(t, of, |kind| kind == ObjectKind::Stack);
            self.undefined_when(is_gone, "the dereferenceable result is a local, which is dead");
        }
        if let Some(span) = added(Keyword::NoAlias) {
            let fresh = self.local_candidates(of).into_iter().map(|(id, is)| {
                t.all([
                    is,
                    t.bool(self.world.objects.get(id).kind != ObjectKind::Exclusive),
                    t.not(self.state.locals[&id].escaped),
                ])
            });
            let is_shared = t.and(is_object, t.not(t.any(fresh)));
            self.at(span, |encoder| {
                encoder.undefined_when(is_shared, "other pointers reach the noalias result")
            });
        }
    }

    /// Makes poison of the bytes that `dead_on_return` or `dead_on_unwind` says no caller reads.
    fn forget_dead_bytes(&mut self, ending: Ending, position: usize, parameter: &Parameter) {
        let limit = |parameter: &Parameter| {
            parameter.attributes.kinds().find_map(|kind| match kind {
                AttributeKind::DeadOnReturn(bytes) => Some(*bytes),
                AttributeKind::Keyword(Keyword::DeadOnUnwind) if ending == Ending::Unwind => Some(None),
                _ => None,
            })
        };
        let (t, in_source) = (self.t, limit(&self.world.source.function.params[position]));
        let Some(bytes) = limit(parameter) else { return };
        if self.side == Side::Target && in_source != Some(bytes) {
            self.approximate_when(Term::TRUE, Approximation::DeadBytes);
        }
        let space = parameter.ty.address_space().unwrap_or(0);
        let pointer =
            self.world.undefs.plain_lane(t, self.frame.values[self.frame.body.argument(position)][0]);
        let place = self.place(space, pointer);
        let (base, size) = self.bounds(space, place.provenance);
        let of_type =
            parameter.attributes.typed(TypeAttribute::StructRet).map(|ty| self.layout().alloc_size(ty));
        let len = bytes
            .or(of_type)
            .map_or_else(|| t.sub(t.add(base, size), place.address), |bytes| self.amount(bytes));
        self.fill(place, len, Lane::new(t.zero(8), Term::TRUE));
    }

    /// Requires the target, whose ends are given, to end as the source does.
    pub(crate) fn compare_ends(&mut self, theirs: &[End]) -> Result<()> {
        let t = self.t;
        for ours in self.ends()? {
            self.state = ours.state;
            let theirs = theirs.iter().find(|end| end.ending == ours.ending);
            let in_step = theirs.map_or(Term::FALSE, |end| {
                t.and(end.state.active(t), t.eq(end.state.last_event.number, self.state.last_event.number))
            });
            self.world.require(self.obligation(Mismatch::Ending(ours.ending), t.not(in_step)));
            let Some(theirs) = theirs else { continue };
            let ty = match ours.ending {
                Ending::Return => self.frame.function.ty.result.clone(),
                _ => self.world.events.exception_type.clone().unwrap_or_else(Type::void),
            };
            self.require_refined(Mismatch::Result(ty), in_step, &ours.value, &theirs.value, None);
            for obligation in self.compare_views(&theirs.view, in_step) {
                self.world.require(obligation);
            }
            for sight in &theirs.view {
                let leaks = t.all([
                    in_step,
                    sight.when,
                    sight.alive,
                    t.not(self.look(sight.region, sight.when).alive),
                ]);
                self.world
                    .require(self.obligation(Mismatch::Liveness(self.probe(sight.region).0.object), leaks));
            }
        }
        Ok(())
    }

    /// Requires the target's value to refine the source's when `condition` holds.
    pub(crate) fn require_refined(
        &mut self,
        kind: Mismatch,
        condition: Term,
        ours: &[Lane],
        theirs: &[Lane],
        target_step: Option<usize>,
    ) {
        if !ours.is_empty() {
            let lanes = ours.iter().copied().zip(theirs.iter().copied()).collect();
            self.world.require(Obligation { lanes, target_step, ..self.obligation(kind, condition) });
        }
    }
}
