//! What attributes and metadata promise of accesses: `memory`, `readonly`, `captures`, `noalias`, TBAA and scopes.

use refines_ir::{Location, ModRef};

use super::access::Place;
use super::{Machine, Role};
use crate::memory::history::{Accesses, Labelled, chunks};
use crate::program::metadata::Label;
use crate::stop::{Flow, Remark, undefined};
use crate::value::{Lane, Provenance};

impl Machine<'_, '_, '_, '_> {
    #[inline]
    pub(super) fn check_promises(
        &mut self,
        pointer: Lane,
        place: Place,
        size: u64,
        writes: bool,
        label: Option<Label>,
    ) -> Flow<()> {
        // It is not known which arguments a pointer is based on that was made from an integer.
        if self.role == Role::Target || pointer.provenance == Provenance::WILDCARD {
            return Ok(());
        }
        if pointer.provenance != place.root {
            self.check_loans(pointer.provenance, writes)?;
        }
        let object = self.memory.object(place.root);
        if object.is_constant {
            return Ok(());
        }
        if !self.restrictions.is_empty() {
            self.check_effects(pointer.provenance, object.born, writes)?;
        }
        if object.history.as_ref().is_some_and(|history| !history.guards.is_empty()) {
            self.check_noalias(pointer.provenance, place, size, writes)?;
        }
        match label {
            Some(label) => return self.check_label(label, place, size, writes),
            None if writes => self.forget_types(place, size),
            None => {}
        }
        Ok(())
    }

    fn check_loans(&self, provenance: Provenance, writes: bool) -> Flow<()> {
        for (_, loan) in self.memory.loans_of(provenance) {
            let why = match (loan.is_active, writes) {
                (true, true) if loan.never_written => {
                    "memory is written through an argument that is only to be read"
                }
                (true, false) if loan.never_read => {
                    return self.doubt("a read through an argument that is not to be read");
                }
                (false, _) if loan.not_captured => "the pointer outlived a call that was not to capture it",
                _ => continue,
            };
            return undefined(why, [Remark { span: loan.span, text: "the promise is made here" }]);
        }
        Ok(())
    }

    fn check_effects(&self, provenance: Provenance, born: u64, writes: bool) -> Flow<()> {
        let mut loans = self.memory.loans_of(provenance).peekable();
        for restriction in self.restrictions.iter().rev().take_while(|restriction| born < restriction.call) {
            while loans.next_if(|(_, loan)| loan.call > restriction.call).is_some() {}
            let is_argument = loans.peek().is_some_and(|(_, loan)| loan.call == restriction.call);
            let allowed =
                restriction.effects.at(if is_argument { Location::Argument } else { Location::Other });
            if writes && !allowed.contains(ModRef::WRITE) {
                let promise = Remark { span: restriction.span, text: "the promise is made here" };
                return undefined("a `memory` attribute does not allow this write", [promise]);
            }
            if !writes && !allowed.contains(ModRef::READ) {
                self.doubt("a read that a memory attribute does not allow")?;
            }
        }
        Ok(())
    }

    /// Whether every running call may access, in that way, the part of the world that no object holds.
    pub(super) fn may_access_world(&self, access: ModRef) -> bool {
        self.restrictions.iter().all(|it| it.effects.at(Location::Inaccessible).contains(access))
    }

    /// For an effect that no object holds, such as output.
    pub(super) fn touch_world(&self) -> Flow<()> {
        if self.role != Role::Source || self.may_access_world(ModRef::WRITE) {
            Ok(())
        } else {
            self.doubt("an effect that a memory attribute does not allow")
        }
    }

    fn check_noalias(&mut self, provenance: Provenance, place: Place, size: u64, writes: bool) -> Flow<()> {
        let Some(mut history) = self.memory.object_mut(place.root).history.take() else { return Ok(()) };
        for guard in &mut history.guards {
            let is_through = self.memory.loans_of(provenance).any(|(loan, _)| loan == guard.loan);
            for (chunk, bytes) in chunks(place.address, size) {
                let accesses = guard.accesses.entry(chunk).or_default();
                let other = accesses[usize::from(!is_through)];
                if other.collide(bytes, writes) {
                    let promise = Remark {
                        span: self.memory.loans[guard.loan.index()].span,
                        text: "the promise is made here",
                    };
                    let why = "memory that is modified is accessed both through a `noalias` argument and through another pointer";
                    return undefined(
                        why,
                        [Remark { span: other.latest, text: "the other pointer is used here" }, promise],
                    );
                }
                accesses[usize::from(is_through)].add(bytes, writes, self.run.at);
            }
        }
        self.memory.object_mut(place.root).history = Some(history);
        Ok(())
    }

    pub(super) fn declare_scope(&mut self) {
        let (at, frame) = (self.run.at, self.frames.last_mut().expect("a function is running"));
        if frame.scopes.contains(&at) { frame.repeats_scope = true } else { frame.scopes.push(at) }
    }

    /// Holds an access against the earlier ones that its metadata says it does not alias.
    pub(super) fn check_label(&mut self, label: Label, place: Place, size: u64, writes: bool) -> Flow<()> {
        let (mut labels, frames) = (self.program.labels.borrow_mut(), &self.frames);
        let frame = frames.last().expect("a function is running");
        let call = if labels.has_scopes(label) { frame.call } else { 0 };
        let history = self.memory.object_mut(place.root).history.get_or_insert_default();
        let mut is_doubtful = false;
        for (chunk, bytes) in chunks(place.address, size) {
            let entries = history.labelled.entry(chunk).or_default();
            for entry in
                entries.iter().filter(|entry| entry.label != label && entry.accesses.collide(bytes, writes))
            {
                let conflict = labels.conflict(label, entry.label);
                let by_scope = conflict.by_scope && entry.call == call;
                let why = if conflict.by_type && !writes && entry.current & bytes != 0 {
                    "by its TBAA tag, this load does not alias the store that it reads from"
                } else if by_scope && !frame.scopes.is_empty() && !frame.repeats_scope {
                    "by its scopes, this access does not alias an earlier one that it overlaps"
                } else {
                    // C lets a store change the type of memory, and a scope may have begun anew.
                    is_doubtful |= conflict.by_type || by_scope;
                    continue;
                };
                return undefined(why, [Remark { span: entry.accesses.latest, text: "the other access" }]);
            }
            if writes {
                entries.iter_mut().for_each(|entry| entry.current &= !bytes);
            }
            let is_running = |call| frames.binary_search_by_key(&call, |frame| frame.call).is_ok();
            let known = entries
                .iter()
                .position(|entry| entry.label == label && (entry.call == call || !is_running(entry.call)));
            let index = known.unwrap_or_else(|| {
                entries.push(Labelled { label, call, accesses: Accesses::default(), current: 0 });
                entries.len() - 1
            });
            let entry = &mut entries[index];
            if entry.call != call {
                // Its type still counts for a pair, which therefore keeps what the finished call did.
                if self.role == Role::Program {
                    (entry.accesses, entry.current) = Default::default();
                }
                entry.call = call;
            }
            entry.accesses.add(bytes, writes, self.run.at);
            entry.current |= if writes { bytes } else { 0 };
        }
        if is_doubtful {
            self.doubt("two overlapping accesses that metadata says do not alias")
        } else {
            Ok(())
        }
    }

    /// Notes a write without metadata, after which a load with any tag is no certain fault.
    fn forget_types(&mut self, place: Place, size: u64) {
        let Some(history) =
            self.memory.object_mut(place.root).history.as_mut().filter(|it| !it.labelled.is_empty())
        else {
            return;
        };
        for (chunk, bytes) in chunks(place.address, size) {
            history.labelled.get_mut(&chunk).into_iter().flatten().for_each(|entry| entry.current &= !bytes);
        }
    }
}
