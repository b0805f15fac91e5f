//! What the target states of a call, or of itself, beyond what the source does.

use refines_ir::{AttributeKind, Keyword, Location, ModRef};
use refines_term::Term;

use super::event::Event;
use crate::approximation::Approximation;
use crate::config::Side;
use crate::encoder::Encoder;
use crate::memory::{ObjectKind, memory_of};
use crate::obligation::{Mismatch, Obligation};

impl Encoder<'_, '_> {
    /// Requires, when `is` holds, that the target's event bars nothing that the source's allows.
    pub(super) fn check_claims(&mut self, ours: &Event, theirs: &Event, is: Term) {
        let t = self.t;
        let is_pointer =
            |position: usize| ours.operands[position].1.iter().any(|lane| lane.provenance.is_some());
        let doubt = ours.doubt.clone().or(theirs.doubt.clone());
        if !super::ordered::is_as_strong(theirs.ordering, ours.ordering) {
            self.claim(format!("weakens {} to {}", ours.ordering, theirs.ordering), is, None);
        }
        // What is declared of a callee holds too where the source calls it through a pointer.
        let stated = theirs.at_site.as_ref().filter(|_| ours.name.is_none()).unwrap_or(&theirs.stated);
        if let Some(what) = ours.effects.excess_over(stated, is_pointer) {
            self.claim(format!("states {what} of a call, and the source does not"), is, doubt);
        }
        if theirs
            .effects
            .excess_over(&ours.effects, is_pointer)
            .is_some_and(|what| !["nounwind", "willreturn", "noreturn"].contains(&&*what))
        {
            self.approximate_when(is, Approximation::DroppedCallAttributes);
        }
        for (what, detail) in &ours.details {
            if theirs.details.iter().any(|(other, text)| other == what && text != detail) {
                self.claim(
                    format!("changes {what}"),
                    is,
                    Some(Approximation::ChangedCallDetail(what.to_string())),
                );
            }
        }
        if ours.stated.may_use_stack && !theirs.stated.may_use_stack {
            let is_stack =
                |encoder: &Self, of| encoder.world.objects.is_kind(t, of, |kind| kind == ObjectKind::Stack);
            let passed: Vec<Term> = self
                .objects_of(ours, ModRef::READ_WRITE)
                .into_iter()
                .map(|(_, of)| is_stack(self, of))
                .collect();
            let found = self.state.locals.iter().map(|(&id, local)| {
                t.all([
                    is_stack(self, self.world.objects.provenance(t, id)),
                    local.alive,
                    self.finds(&ours.effects, id),
                ])
            });
            let reaches = t.any(found.chain(passed));
            self.claim("makes a tail call that can reach its stack".to_owned(), t.and(is, reaches), None);
        }
    }

    fn claim(&mut self, what: String, when: Term, doubt: Option<Approximation>) {
        self.world.require(Obligation { doubt, ..self.obligation(Mismatch::Claim(what), when) });
    }

    /// A callee that does not capture a pointer to a local cannot tell it from another place with the
    /// same bytes. The obligations from `first` on ask for the same place.
    pub(super) fn doubt_replaced_locals(&mut self, ours: &Event, first: usize) {
        for index in first..self.world.obligations.len() {
            let obligation = &self.world.obligations[index];
            let Mismatch::Argument(position, _) = obligation.kind else { continue };
            let objects = obligation.lanes.iter().filter_map(|(a, b)| a.provenance.zip(b.provenance));
            let is_replaced = objects
                .into_iter()
                .any(|(a, b)| a.object != b.object && !self.local_candidates(a).is_empty());
            if is_replaced
                && ours
                    .effects
                    .uses
                    .get(position)
                    .is_some_and(|usage| !usage.captures.contains(refines_ir::CaptureComponents::PROVENANCE))
            {
                let (reason, when) = (Approximation::ReplacedLocalArgument, obligation.when);
                let pairs = obligation.lanes.iter().filter_map(|(a, b)| a.provenance.zip(b.provenance));
                let replaced = self.t.any(pairs.map(|(a, b)| self.t.ne(a.object, b.object)));
                self.world.approximate(self.t.and(when, replaced), reason);
            }
        }
    }

    /// The UB of an event doing what the target's own attributes bar, where the source's do not.
    pub(crate) fn check_own_promises(&mut self, event: &Event) {
        let (source, target, effects) =
            (self.world.source.function, self.world.target.function, &event.effects);
        if self.side == Side::Source {
            return;
        }
        let first = self.run.undefined.len();
        let adds = |keyword| target.attributes.has(keyword) && !source.attributes.has(keyword);
        let states = |keyword| effects.promises.contains(&(None, AttributeKind::Keyword(keyword)));
        let (before, after) = (memory_of(source), memory_of(target));
        let mut parts = Location::ALL.iter().filter(|&&part| part != Location::Argument);
        let broken = [
            (
                parts.any(|&part| !after.at(part).contains(effects.memory.at(part) & before.at(part))),
                "the callee may break the function's memory attribute",
            ),
            (
                adds(Keyword::NoFree) && effects.may_free && !states(Keyword::NoFree),
                "the callee may free, and the function is nofree",
            ),
            (
                adds(Keyword::NoSync) && effects.writes() && !states(Keyword::NoSync),
                "the callee may synchronise, and the function is nosync",
            ),
            (
                adds(Keyword::NoRecurse) && !states(Keyword::NoRecurse) && !states(Keyword::NoCallback),
                "the callee may call back, and the function is norecurse",
            ),
        ];
        for (_, why) in broken.into_iter().filter(|&(is_broken, _)| is_broken) {
            self.undefined_when(Term::TRUE, why);
        }
        let restricts = |function: &refines_ir::Function| {
            function
                .params
                .iter()
                .map(|parameter| {
                    (
                        crate::memory::access_through(&parameter.attributes),
                        parameter.attributes.has(Keyword::NoFree),
                    )
                })
                .collect::<Vec<_>>()
        };
        if before != after || restricts(source) != restricts(target) {
            for (position, lane) in event.pointers(ModRef::READ_WRITE) {
                let (usage, lane) = (effects.uses[position], self.world.undefs.plain_lane(self.t, lane));
                let place =
                    self.place(event.operands[position].0.scalar().address_space().unwrap_or(0), lane);
                self.check_added_promises(place, usage.access, usage.frees);
            }
        }
        for index in first..self.run.undefined.len() {
            let reason =
                event.doubt.clone().or_else(|| adds(Keyword::NoRecurse).then_some(Approximation::NoRecurse));
            reason
                .into_iter()
                .for_each(|reason| self.world.approximate(self.run.undefined[index].when, reason));
        }
    }
}
