//! What attributes and metadata promise of accesses: `memory`, `readonly`, `captures`, `noalias`, TBAA and scopes.

use refines_ir::{CaptureComponents, Location, ModRef, Span};

use super::access::Place;
use super::{Machine, Role, broken};
use crate::memory::Kind;
use crate::memory::history::{Accesses, Guard, Labelled, chunks};
use crate::program::metadata::Label;
use crate::stop::{Flow, Remark, undefined};
use crate::value::{Lane, Provenance};

/// A promise that an access goes against.
#[derive(Clone, Copy)]
enum Bar {
    /// It is UB, for this reason.
    Undefined(&'static str, Span),
    /// It is a read that gives poison.
    Blind(Span),
}

impl Machine<'_, '_, '_, '_> {
    /// Gives the promise, if the access is a read that it makes poison.
    #[inline]
    pub(super) fn check_promises(
        &mut self,
        pointer: Lane,
        place: Place,
        size: u64,
        writes: bool,
        label: Option<Label>,
    ) -> Flow<Option<Span>> {
        // It is not known which arguments a pointer is based on that was made from an integer.
        if pointer.provenance == Provenance::WILDCARD {
            return Ok(None);
        }
        if pointer.provenance != place.root || !self.restrictions.is_empty() {
            match self.bar_on_access(pointer.provenance, place.root, writes) {
                Some(Bar::Undefined(why, span)) => return broken(why, span),
                Some(Bar::Blind(span)) if self.role == Role::Target => return Ok(Some(span)),
                Some(Bar::Blind(_)) => self.doubt("a read that an attribute does not allow")?,
                None => {}
            }
        }
        let object = self.memory.object(place.root);
        if object.is_constant {
            return Ok(None);
        }
        if object.history.as_ref().is_some_and(|history| !history.guards.is_empty()) {
            self.check_noalias(pointer.provenance, place, size, writes)?;
        }
        match label {
            Some(label) if self.role != Role::Target => self.check_label(label, place, size, writes)?,
            None if writes => self.forget_types(place, size),
            _ => {}
        }
        Ok(None)
    }

    fn bar_on_access(&self, provenance: Provenance, root: Provenance, writes: bool) -> Option<Bar> {
        let object = self.memory.object(root);
        let by_loan = self.memory.loans_of(provenance).find_map(|(_, loan)| {
            let kept = loan.captures.map_or(CaptureComponents::PROVENANCE, |captures| captures.ret);
            let why = match (loan.is_active, writes) {
                (true, true) if loan.never_written => {
                    "memory is written through an argument that is only to be read"
                }
                (true, false) if loan.never_read => return Some(Bar::Blind(loan.span)),
                (false, _) if !kept.intersects(CaptureComponents::PROVENANCE) => {
                    "the pointer outlived a call that was not to capture it"
                }
                (false, true) if !kept.contains(CaptureComponents::PROVENANCE) => {
                    "the pointer was captured only for reading"
                }
                _ => return None,
            };
            Some(Bar::Undefined(why, loan.span))
        });
        if by_loan.is_some() || object.is_constant {
            return by_loan;
        }
        let mut loans = self.memory.loans_of(provenance).peekable();
        self.restrictions.iter().rev().take_while(|it| object.born < it.call).find_map(|restriction| {
            while loans.next_if(|(_, loan)| loan.call > restriction.call).is_some() {}
            let is_argument = loans.peek().is_some_and(|(_, loan)| loan.call == restriction.call);
            let allowed =
                restriction.effects.at(if is_argument { Location::Argument } else { Location::Other });
            match writes {
                true if !allowed.contains(ModRef::WRITE) => {
                    Some(Bar::Undefined("a `memory` attribute does not allow this write", restriction.span))
                }
                false if !allowed.contains(ModRef::READ) => Some(Bar::Blind(restriction.span)),
                _ => None,
            }
        })
    }

    /// Whether an outsider may access these bytes, with no harm to any promise about them.
    pub(super) fn may_touch(&mut self, pointer: Lane, size: u64, writes: bool) -> Flow<bool> {
        let Some(root) = self.root_of(pointer)?.filter(|_| pointer.is_defined()) else { return Ok(false) };
        let (object, address) = (self.memory.object(root), pointer.bits as u64);
        let is_through =
            |guard: &Guard| self.memory.loans_of(pointer.provenance).any(|it| it.0 == guard.loan);
        let is_fixed =
            object.is_constant || object.is_invariant || self.is_pledged_invariant(root, address, size);
        // A `tail` call may not access its caller's `byval` arguments either.
        let is_hidden =
            object.is_hidden || object.kind == Kind::Stack && object.born < self.promised.tail_call;
        Ok(object.is_alive
            && object.kind != Kind::Function
            && object.holds(address, size)
            && !(object.is_dormant || object.is_blurred || is_hidden || writes && is_fixed)
            && object.history.iter().flat_map(|history| &history.guards).all(is_through)
            && self.bar_on_access(pointer.provenance, root, writes).is_none())
    }

    /// The promise, if there is one, that these parts of a pointer are not captured now.
    pub(super) fn bar_on_capture(&self, provenance: Provenance, parts: CaptureComponents) -> Option<Span> {
        self.memory.loans_of(provenance).find_map(|(_, loan)| {
            let captures = loan.captures?;
            (!if loan.is_active { captures.other } else { captures.ret }.contains(parts)).then_some(loan.span)
        })
    }

    /// The promise, if there is one, that an object which was born in that call is not freed through this pointer.
    pub(super) fn bar_on_freeing(&self, provenance: Provenance, born: u64) -> Option<Span> {
        let by_argument =
            self.memory.loans_of(provenance).find(|(_, loan)| loan.is_active && loan.never_freed);
        let by_function = self.promised.no_free.filter(|&(call, _)| born < call);
        by_argument.map(|(_, loan)| loan.span).or(by_function.map(|(_, span)| span))
    }

    /// The promise, if there is one, that the part of the world which no object holds is not accessed in that way.
    pub(super) fn bar_on_world(&self, access: ModRef) -> Option<Span> {
        let mut restrictions = self.restrictions.iter();
        restrictions.find(|it| !it.effects.at(Location::Inaccessible).contains(access)).map(|it| it.span)
    }

    /// For an effect that no object holds, such as output.
    pub(super) fn touch_world(&self) -> Flow<()> {
        if self.role != Role::Source || self.bar_on_world(ModRef::WRITE).is_none() {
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
                    self.memory.object_mut(place.root).history = Some(history);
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
