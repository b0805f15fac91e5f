//! One call of a library function, and the services that its rule uses.

use refines_ir::{AttributeKind, Keyword, Location, ModRef, Type};
use refines_term::Term;

use super::prototype::Scope;
use super::scan::undef_to_poison;
use super::table::TableEntry;
use crate::machine::{Machine, Observation};
use crate::model::{
    AliasId, Approximation, Assumption, CallSite, Effects, Event, ObjectKind, Place, Result, Use,
};
use crate::value::{Lane, Value, scalar};
use crate::{float, memory, shape};

/// The result of a rule. That of a function without a result is ignored.
pub type RuleResult = Result<Option<Lane>>;

/// A call with its arguments, other than those that a `_chk` form adds.
pub struct LibraryCall<'s, 'm> {
    pub site: &'s CallSite<'m>,
    /// The name in the table.
    pub name: &'static str,
    /// Counts and characters are plain bits.
    pub args: Vec<Lane>,
    pub types: Vec<Type>,
    /// Whether a count or a character is poison or undef, which makes the result poison.
    pub has_undefined_count: Term,
    /// What the attributes allow.
    stated: Effects,
    known: Effects,
    entry: TableEntry,
    /// The capacity and the flag of a `_chk` form, unless they ask for no check.
    capacity: Option<Term>,
    flag: Option<Term>,
    aliasing: AliasId,
}

impl<'s, 'm> LibraryCall<'s, 'm> {
    pub fn new(m: &mut impl Machine<'m>, site: &'s CallSite<'m>, entry: TableEntry) -> Result<Self> {
        let (t, prototype) = (m.terms(), entry.prototype());
        let has_end = site.args.get(1).is_some_and(|end| t.is_zero(end[0].bits) != Term::TRUE);
        let mut call = Self {
            site,
            name: entry.name,
            args: Vec::new(),
            types: Vec::new(),
            has_undefined_count: Term::FALSE,
            stated: crate::call::stated_effects(m, site),
            known: prototype.effects(entry.scope, site.args.len(), has_end),
            entry,
            capacity: None,
            flag: None,
            aliasing: memory::aliasing_of(m, site.instruction)?,
        };
        for (position, argument) in site.call.args.iter().enumerate() {
            let letter = prototype.letter(position);
            let lane = call.take(m, letter, site.args[position][0]);
            match letter {
                b'c' => call.capacity = Some(lane.bits).filter(|&bits| bits != t.ones(t.width(bits))),
                b'g' => call.flag = Some(lane.bits).filter(|&bits| bits != t.zero(t.width(bits))),
                _ => {
                    call.args.push(lane);
                    call.types.push(m.type_of(&argument.value));
                }
            }
        }
        for effects in [&mut call.stated, &mut call.known] {
            let mut letters = (0..).map(|position| prototype.letter(position));
            effects.uses.retain(|_| !matches!(letters.next(), Some(b'c' | b'g')));
        }
        call.stated.promises.retain(|(_, kind)| !is_implied(entry.name, kind));
        call.check_counts(m);
        Ok(call)
    }

    /// An argument as the function sees it.
    fn take(&mut self, m: &mut impl Machine<'m>, letter: u8, lane: Lane) -> Lane {
        let is_stream = self.entry.scope == Scope::Anything && !self.name.ends_with("nprintf");
        match letter {
            b'.' => lane,
            b'z' | b'k' | b'c' | b'g' if !is_stream => {
                let defined = undef_to_poison(m, lane);
                self.has_undefined_count = m.terms().or(self.has_undefined_count, defined.poison);
                Lane::defined(defined.bits)
            }
            _ if self.entry.scope == Scope::Anything => {
                m.require_defined(lane, "the argument is poison", "the argument is undef")
            }
            _ => lane,
        }
    }

    /// LLVM does not promise that a poison count is UB, but relies on it to use the intrinsics.
    fn check_counts(&self, m: &mut impl Machine<'m>) {
        if self.has_undefined_count == Term::FALSE {
            return;
        }
        let writes = self.known.uses.iter().any(|usage| usage.access.contains(ModRef::WRITE));
        if writes && m.may_assume(Assumption::DefinedCount) {
            m.assume(Assumption::DefinedCount);
            m.undefined_when(self.has_undefined_count, "the count is poison or undef");
        }
        m.notice(Observation::UndefinedCount(self.has_undefined_count));
    }

    /// Exposes the pointers among the bytes that the function may read as data. A plain copy keeps them as they are.
    pub fn expose_data(&self, m: &mut impl Machine<'m>) {
        let is_copy = ["bcopy", "memcpy", "memmove", "mempcpy"].contains(&self.name);
        for (position, usage) in self.known.uses.iter().enumerate().filter(|_| !is_copy) {
            if usage.access.contains(ModRef::READ) && self.types[position].is_pointer() {
                let container = self.place(m, position).provenance;
                memory::escape_contents(m, container);
            }
        }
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

    /// The call as one of an unknown function that keeps to its prototype.
    pub fn opaque(&self, m: &mut impl Machine<'m>) -> Result<Value> {
        let doubt = Approximation::UnmodelledLibraryFunction(self.name.to_owned());
        m.notice(Observation::OpaqueLibraryCall(self.site.name().unwrap_or_default(), &doubt));
        m.world_mut().library.has_opaque_call = true;
        let checks = self.capacity.into_iter().chain(self.flag);
        let mut operands: Vec<(Type, Value)> =
            self.types.iter().cloned().zip(self.args.iter().map(|&lane| scalar(lane))).collect();
        operands.extend(checks.map(|bits| (Type::int(m.terms().width(bits)), scalar(Lane::defined(bits)))));
        let mut effects = self.stated.clone();
        effects.restrict(&self.known);
        effects.uses.resize(operands.len(), Use::VALUE);
        let event = Event::new("library".to_owned(), operands, self.site.instruction.ty.clone(), effects);
        let event = Event {
            name: Some(self.name.to_owned()),
            is_library_call: true,
            doubt: Some(doubt.clone()),
            ..event
        };
        let mut result = m.event(event, None)?;
        m.approximate_when(Term::TRUE, doubt);
        for lane in result.iter_mut().filter(|_| self.entry.scope == Scope::Anything) {
            *lane = Lane { poison: Term::FALSE, ..m.plain_lane(*lane) };
        }
        let result =
            result.into_iter().map(|lane| lane.or_poison(m.terms(), self.has_undefined_count)).collect();
        float::apply_fast_math(m, self.site.instruction.flags, &self.site.instruction.ty, result)
    }

    /// The width of the result.
    pub fn width(&self, m: &impl Machine<'m>) -> u32 {
        shape::lane_width(m, &self.site.instruction.ty)
    }

    /// The count at that position, if the function takes one there.
    pub fn count(&self, position: usize) -> Option<Term> {
        self.args.get(position).map(|lane| lane.bits)
    }

    /// The character at that position.
    pub fn character(&self, m: &impl Machine<'m>, position: usize) -> Term {
        m.terms().trunc(self.args[position].bits, 8)
    }

    /// The pointer at that position, `offset` bytes further on.
    pub fn pointer_at(&self, m: &impl Machine<'m>, position: usize, offset: Term) -> Lane {
        let (t, pointer) = (m.terms(), self.args[position]);
        let address = t.add(t.trunc(pointer.bits, t.width(offset)), offset);
        Lane { bits: memory::with_address(m, pointer.bits, address), ..pointer }
    }

    /// The same if `is_found`, and otherwise null.
    pub fn found(&self, m: &impl Machine<'m>, is_found: Term, offset: Term) -> Lane {
        Lane::ite(m.terms(), is_found, self.pointer_at(m, 0, offset), memory::null_pointer(m, 0))
    }

    /// Where the pointer at that position leads, without any UB.
    pub fn place(&self, m: &mut impl Machine<'m>, position: usize) -> Place {
        let pointer = m.plain_lane(self.args[position]);
        Place { aliasing: self.aliasing, ..memory::locate(m, 0, pointer) }
    }

    /// Has the UB of an access of `len` bytes, which is none if `len` is 0, and gives its place.
    pub fn access(&self, m: &mut impl Machine<'m>, pointer: Lane, len: Term, kind: ModRef) -> Place {
        m.when(m.terms().is_nonzero(len), |m| {
            let place = memory::require_access(m, 0, pointer, len, 1, kind, self.aliasing);
            if !self.stated.may_use_stack {
                let on_stack =
                    m.objects().is_kind(m.terms(), place.provenance, |kind| kind == ObjectKind::Stack);
                m.undefined_when(on_stack, "a tail call uses the caller's stack");
            }
            place
        })
    }

    /// Has the UB of reading `len` bytes through the pointer at that position, and gives its place.
    pub fn read(&self, m: &mut impl Machine<'m>, position: usize, len: Term) -> Place {
        self.access(m, self.args[position], len, ModRef::READ)
    }

    /// Stores a value through the pointer at that position.
    pub fn store(&self, m: &mut impl Machine<'m>, position: usize, ty: &Type, value: Lane) -> Result<()> {
        let size = memory::store_size(m, ty);
        let (pointer, align) = (self.args[position], m.layout().abi_align(ty));
        let place = self.access(m, pointer, m.amount(size), ModRef::WRITE);
        let pointer = m.plain_lane(pointer);
        let is_misaligned = memory::is_misaligned(m, pointer, align);
        m.undefined_when(is_misaligned, "the pointer is misaligned");
        memory::store(m, Place { align, ..place }, ty, &[value])
    }

    /// Ends the program if this is a `_chk` form whose capacity is less than `needed`.
    pub fn check_capacity(&self, m: &mut impl Machine<'m>, needed: Term) -> Result<()> {
        let Some(capacity) = self.capacity else { return Ok(()) };
        let effects = Effects { may_halt: true, may_return: false, ..Effects::inert(Vec::new()) };
        let abort = Event::new("overflow".to_owned(), Vec::new(), Type::void(), effects);
        m.branch(m.terms().ult(capacity, needed), |m| m.event(abort, None).map(drop))
    }
}

/// Whether an attribute states only what is true of the function.
fn is_implied(name: &str, kind: &AttributeKind) -> bool {
    use Keyword::{
        MustProgress, NoAlias, NoCallback, NoCreateUndefOrPoison, NoRecurse, NoSync, Speculatable,
    };
    match kind {
        AttributeKind::Keyword(NoAlias) => !["memmove", "bcopy"].contains(&name),
        AttributeKind::Keyword(keyword) => {
            [MustProgress, NoCallback, NoCreateUndefOrPoison, NoRecurse, NoSync, Speculatable]
                .contains(keyword)
        }
        _ => false,
    }
}
