//! One call of a library function, and the services that its rule uses.

use refines_ir::{AttributeKind, Keyword, Location, ModRef, Type};
use refines_term::Term;

use super::prototype::Scope;
use super::scan::settle;
use super::table::Entry;
use crate::approximation::Approximation;
use crate::assumption::Assumption;
use crate::call::{CallSite, Effects, Event};
use crate::encoder::Encoder;
use crate::encoding::Result;
use crate::memory::{AliasId, ObjectKind, Place};
use crate::value::{Lane, Value, scalar};

/// The result of a rule. That of a function without a result is ignored.
pub(super) type Answer = Result<Option<Lane>>;

/// A call with its arguments, other than those that a `_chk` form adds.
pub(super) struct Call<'s, 'm> {
    pub site: &'s CallSite<'m>,
    /// The name in the table.
    pub name: &'static str,
    /// Counts and characters are plain bits.
    pub args: Vec<Lane>,
    pub types: Vec<Type>,
    /// Whether a count or a character is poison or undef, which makes the result poison.
    pub unsettled: Term,
    /// What the attributes allow.
    stated: Effects,
    known: Effects,
    entry: Entry,
    /// The capacity and the flag of a `_chk` form, unless they ask for no check.
    capacity: Option<Term>,
    flag: Option<Term>,
    aliasing: AliasId,
}

impl<'s, 'm> Call<'s, 'm> {
    pub fn new(e: &mut Encoder<'_, 'm>, site: &'s CallSite<'m>, entry: Entry) -> Result<Self> {
        let (t, prototype) = (e.t, entry.prototype());
        let has_end = site.args.get(1).is_some_and(|end| t.is_zero(end[0].bits) != Term::TRUE);
        let mut call = Self {
            site,
            name: entry.name,
            args: Vec::new(),
            types: Vec::new(),
            unsettled: Term::FALSE,
            stated: Effects::of(site, e.config.llvm_version),
            known: prototype.effects(entry.scope, site.args.len(), has_end),
            entry,
            capacity: None,
            flag: None,
            aliasing: e.aliasing_of(site.instruction)?,
        };
        for (position, argument) in site.call.args.iter().enumerate() {
            let letter = prototype.letter(position);
            let lane = call.take(e, letter, site.args[position][0]);
            match letter {
                b'c' => call.capacity = Some(lane.bits).filter(|&bits| bits != t.ones(t.width(bits))),
                b'g' => call.flag = Some(lane.bits).filter(|&bits| bits != t.zero(t.width(bits))),
                _ => {
                    call.args.push(lane);
                    call.types.push(e.type_of(&argument.value));
                }
            }
        }
        for effects in [&mut call.stated, &mut call.known] {
            let mut letters = (0..).map(|position| prototype.letter(position));
            effects.uses.retain(|_| !matches!(letters.next(), Some(b'c' | b'g')));
        }
        call.stated.promises.retain(|(_, kind)| !is_implied(entry.name, kind));
        call.note_unsettled(e);
        Ok(call)
    }

    /// An argument as the function sees it.
    fn take(&mut self, e: &mut Encoder<'_, 'm>, letter: u8, lane: Lane) -> Lane {
        let is_stream = self.entry.scope == Scope::Anything && !self.name.ends_with("nprintf");
        match letter {
            b'.' => lane,
            b'z' | b'k' | b'c' | b'g' if !is_stream => {
                let settled = settle(e, lane);
                self.unsettled = e.t.or(self.unsettled, settled.poison);
                Lane::defined(settled.bits)
            }
            _ if self.entry.scope == Scope::Anything => {
                e.require_defined(lane, "the argument is poison", "the argument is undef")
            }
            _ => lane,
        }
    }

    /// LLVM does not promise that a poison count is UB, but relies on it to use the intrinsics.
    fn note_unsettled(&self, e: &mut Encoder<'_, 'm>) {
        if self.unsettled == Term::FALSE {
            return;
        }
        let writes = self.known.uses.iter().any(|usage| usage.access.contains(ModRef::WRITE));
        if writes && e.world.library.census.gain(&["llvm.memcpy", "llvm.memmove", "llvm.memset"]) > 0 {
            e.world.assume(Assumption::DefinedCount);
            e.undefined_when(self.unsettled, "the count is poison or undef");
        }
        let when = e.t.and(e.active(), self.unsettled);
        e.world.library.unsettled.push((e.side, when));
    }

    /// Whether the attributes allow all that the rule may do. Any call may spare `errno`.
    pub fn is_plain(&self) -> bool {
        let memory = self.known.memory.with(Location::Errno, ModRef::NONE);
        let needed = Effects { memory, ..self.known.clone() };
        self.flag.is_none()
            && needed.excess_over(&self.stated, |position| self.types[position].is_pointer()).is_none()
    }

    /// Whether the function sets `errno`, and its attributes allow that.
    pub fn may_set_errno(&self) -> bool {
        self.known.memory.intersect(self.stated.memory).at(Location::Errno).contains(ModRef::WRITE)
    }

    /// The call as one of an unknown function that keeps to its prototype. `is_new` says that only
    /// the target calls it.
    pub fn opaque(&self, e: &mut Encoder<'_, 'm>, is_new: bool) -> Result<Value> {
        let doubt = Approximation::UnmodelledLibraryFunction(self.name.to_owned());
        e.approximate_when(e.t.bool(is_new), doubt.clone());
        e.world.library.has_opaque_call = true;
        let checks = self.capacity.into_iter().chain(self.flag);
        let mut operands: Vec<(Type, Value)> =
            self.types.iter().cloned().zip(self.args.iter().map(|&lane| scalar(lane))).collect();
        operands.extend(checks.map(|bits| (Type::int(e.t.width(bits)), scalar(Lane::defined(bits)))));
        let mut effects = self.stated.clone();
        effects.restrict(&self.known);
        effects.uses.resize(operands.len(), crate::call::Use::VALUE);
        let event = Event::new("library".to_owned(), operands, self.site.instruction.ty.clone(), effects);
        let event = Event { name: Some(self.name.to_owned()), doubt: Some(doubt.clone()), ..event };
        let mut result = e.happen(event, None)?;
        e.approximate_when(Term::TRUE, doubt);
        for lane in result.iter_mut().filter(|_| self.entry.scope == Scope::Anything) {
            *lane = Lane { poison: Term::FALSE, ..e.world.undefs.plain_lane(e.t, *lane) };
        }
        let result = result.into_iter().map(|lane| lane.or_poison(e.t, self.unsettled)).collect();
        e.apply_fast_math(self.site.instruction.flags, &self.site.instruction.ty, result)
    }

    /// The width of the result.
    pub fn width(&self, e: &Encoder<'_, 'm>) -> u32 {
        e.lane_width(&self.site.instruction.ty)
    }

    /// The count at that position, if the function takes one there.
    pub fn count(&self, position: usize) -> Option<Term> {
        self.args.get(position).map(|lane| lane.bits)
    }

    /// The character at that position.
    pub fn character(&self, e: &Encoder<'_, 'm>, position: usize) -> Term {
        e.t.trunc(self.args[position].bits, 8)
    }

    /// The pointer at that position, `offset` bytes further on.
    pub fn beyond(&self, e: &Encoder<'_, 'm>, position: usize, offset: Term) -> Lane {
        let (t, pointer) = (e.t, self.args[position]);
        let address = t.add(t.trunc(pointer.bits, t.width(offset)), offset);
        Lane { bits: e.with_address(pointer.bits, address), ..pointer }
    }

    /// The same if `is_found`, and otherwise null.
    pub fn found(&self, e: &Encoder<'_, 'm>, is_found: Term, offset: Term) -> Lane {
        Lane::ite(e.t, is_found, self.beyond(e, 0, offset), e.null(0))
    }

    /// Where the pointer at that position leads, without any UB.
    pub fn place(&self, e: &mut Encoder<'_, 'm>, position: usize) -> Place {
        let pointer = e.world.undefs.plain_lane(e.t, self.args[position]);
        Place { aliasing: self.aliasing, ..e.place(0, pointer) }
    }

    /// Has the UB of an access of `len` bytes, which is none if `len` is 0, and gives its place.
    pub fn access(&self, e: &mut Encoder<'_, 'm>, pointer: Lane, len: Term, kind: ModRef) -> Place {
        e.when(e.t.is_nonzero(len), |e| {
            let place = e.access(0, pointer, len, 1, kind, self.aliasing);
            if !self.stated.may_use_stack {
                let on_stack =
                    e.world.objects.is_kind(e.t, place.provenance, |kind| kind == ObjectKind::Stack);
                e.undefined_when(on_stack, "a tail call uses the caller's stack");
            }
            place
        })
    }

    /// Has the UB of reading `len` bytes through the pointer at that position, and gives its place.
    pub fn read(&self, e: &mut Encoder<'_, 'm>, position: usize, len: Term) -> Place {
        self.access(e, self.args[position], len, ModRef::READ)
    }

    /// Stores a value through the pointer at that position.
    pub fn store(&self, e: &mut Encoder<'_, 'm>, position: usize, ty: &Type, value: Lane) -> Result<()> {
        let size = e.store_size(ty);
        let (pointer, align) = (self.args[position], e.layout().abi_align(ty));
        let place = self.access(e, pointer, e.amount(size), ModRef::WRITE);
        let pointer = e.world.undefs.plain_lane(e.t, pointer);
        let is_misaligned = e.is_misaligned(pointer, align);
        e.undefined_when(is_misaligned, "the pointer is misaligned");
        e.store(Place { align, ..place }, ty, &[value])
    }

    /// Ends the program if this is a `_chk` form whose capacity is less than `needed`.
    pub fn check_capacity(&self, e: &mut Encoder<'_, 'm>, needed: Term) -> Result<()> {
        let Some(capacity) = self.capacity else { return Ok(()) };
        let effects = Effects { may_halt: true, may_return: false, ..Effects::inert(Vec::new()) };
        let abort = Event::new("overflow".to_owned(), Vec::new(), Type::void(), effects);
        e.branch(e.t.ult(capacity, needed), |e| e.event(abort, None).map(drop))
    }
}

/// Whether an attribute states only what is true of the function.
fn is_implied(name: &str, kind: &AttributeKind) -> bool {
    use Keyword::{NoAlias, NoCallback, NoCreateUndefOrPoison, NoRecurse, NoSync, Speculatable};
    match kind {
        AttributeKind::Keyword(NoAlias) => !["memmove", "bcopy"].contains(&name),
        AttributeKind::Keyword(keyword) => {
            [NoCallback, NoCreateUndefOrPoison, NoRecurse, NoSync, Speculatable].contains(keyword)
        }
        _ => false,
    }
}
