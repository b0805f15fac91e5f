//! What a pointer may be used to reach.

use refines_term::{Term, Terms};

impl Provenance {
    /// An unknown provenance within `reach` and this one's.
    pub fn anywhere_in(self, t: &Terms, reach: Reach, follows_arguments: bool) -> Self {
        let reach = reach.with(self.reach);
        let argument = if follows_arguments { t.var(t.width(self.argument)) } else { self.argument };
        if reach.without(Reach::EXTERNAL) == Reach::default() {
            return Self { argument, ..Self::unknown(t, t.var(SERIAL_BITS), reach) };
        }
        Self { object: t.var(t.width(self.object)), argument, reach }
    }
}

/// An object that a function names or allocates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ObjectId(pub(crate) u32);

impl ObjectId {
    pub const FIRST: Self = Self(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The width of an object's number. The top two bits are its [`Class`].
pub const OBJECT_BITS: u32 = 24;

/// The width of an object's number within its class.
pub const SERIAL_BITS: u32 = 22;

const POSITION_BITS: u32 = 16;

/// The width of the number of an invariant group.
pub const GROUP_BITS: u32 = 16;

/// The classes of objects. Known bits then keep the classes apart without a solver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Those that an input may point to. Number 0 is no object.
    External = 0,
    /// Those that only this function can reach, until they escape.
    Local = 1,
    /// Globals whose address is never taken.
    Hidden = 2,
    /// Not an object: whichever exposed object holds the address that is accessed.
    Wildcard = 3,
}

impl Class {
    /// The number of an object of this class.
    pub fn number(self, t: &Terms, serial: u32) -> Term {
        t.int(OBJECT_BITS, (self as u64) << SERIAL_BITS | u64::from(serial))
    }
}

/// One byte of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub object: Term,
    pub address: Term,
}

/// The part of a pointer that is not its address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Provenance {
    /// The number of the object; 0 for none.
    pub object: Term,
    /// How it was come by: its [`Self::group`], and below that its [`Self::base`].
    pub argument: Term,
    pub reach: Reach,
}

/// A superset of the objects that a provenance may name. Known objects share its bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Reach(u64);

impl Reach {
    /// Any object of the external class.
    pub const EXTERNAL: Self = Self(1);
    pub const WILDCARD: Self = Self(2);
    pub const ANY: Self = Self(u64::MAX);

    pub fn of(object: ObjectId) -> Self {
        Self(4 << (object.index() % 62))
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// Whether a known object may be among them.
    pub fn has_known(self) -> bool {
        self.0 >= 4
    }
}

impl Provenance {
    pub fn new(t: &Terms, object: Term, reach: Reach) -> Self {
        Self { object, argument: t.zero(GROUP_BITS + POSITION_BITS), reach }
    }

    /// That of a pointer that can reach nothing.
    pub fn none(t: &Terms) -> Self {
        Self::new(t, t.zero(OBJECT_BITS), Reach::default())
    }

    /// That of a pointer made from an integer.
    pub fn wildcard(t: &Terms) -> Self {
        Self::new(t, Class::Wildcard.number(t, 0), Reach::WILDCARD)
    }

    /// That of an unknown pointer, from bits that the environment chooses.
    pub fn unknown(t: &Terms, number: Term, reach: Reach) -> Self {
        Self::new(t, t.zext(number, OBJECT_BITS), reach.with(Reach::EXTERNAL))
    }

    /// The same, based on the argument at that position, or on none.
    pub fn based_on(self, t: &Terms, position: Option<usize>) -> Self {
        let base = t.int(POSITION_BITS, position.map_or(0, |position| position as u64 + 1));
        Self { argument: t.concat(self.group(t), base), ..self }
    }

    /// One more than the position of the argument that it is based on, where attributes make that
    /// matter; otherwise 0.
    pub fn base(self, t: &Terms) -> Term {
        t.trunc(self.argument, POSITION_BITS)
    }

    /// The invariant group that the function has put it in, or 0 if it is still in the one that it came with.
    pub fn group(self, t: &Terms) -> Term {
        t.extract(self.argument, POSITION_BITS, GROUP_BITS)
    }

    /// The same, in another invariant group.
    pub fn in_group(self, t: &Terms, group: Term) -> Self {
        Self { argument: t.concat(group, self.base(t)), ..self }
    }

    pub fn is_based_on(self, t: &Terms, position: usize) -> Term {
        t.eq(self.base(t), t.int(POSITION_BITS, position as u64 + 1))
    }

    pub fn ite(t: &Terms, condition: Term, a: Self, b: Self) -> Self {
        match t.as_bool(condition) {
            Some(true) => a,
            Some(false) => b,
            None => Self {
                object: t.ite(condition, a.object, b.object),
                argument: t.ite(condition, a.argument, b.argument),
                reach: a.reach.with(b.reach),
            },
        }
    }

    /// As [`Self::ite`], where a missing provenance is none.
    pub fn ite_if_any(t: &Terms, condition: Term, a: Option<Self>, b: Option<Self>) -> Option<Self> {
        a.or(b)?;
        let or_none = |provenance: Option<Self>| provenance.unwrap_or_else(|| Self::none(t));
        Some(Self::ite(t, condition, or_none(a), or_none(b)))
    }

    /// That of a pointer whose bytes come from both: none, unless they agree.
    pub fn common(self, t: &Terms, other: Self) -> Self {
        Self::ite(t, t.eq(self.object, other.object), self, Self::none(t))
    }

    fn is_of(self, t: &Terms, class: Class) -> Term {
        t.eq(t.extract(self.object, SERIAL_BITS, 2), t.int(2, class as u64))
    }

    pub fn is_local(self, t: &Terms) -> Term {
        if self.reach.has_known() { self.is_of(t, Class::Local) } else { Term::FALSE }
    }

    /// Whether it was made from an integer.
    pub fn is_wildcard(self, t: &Terms) -> Term {
        if self.reach.has(Reach::WILDCARD) { self.is_of(t, Class::Wildcard) } else { Term::FALSE }
    }

    /// Whether a pointer with provenance `other` may do all that one with this may, at one address.
    pub fn is_refined_by(self, t: &Terms, other: Self) -> Term {
        let as_free = match self.argument == other.argument {
            true => Term::TRUE,
            false => t.or(t.eq(self.base(t), other.base(t)), t.is_zero(other.base(t))),
        };
        let same = t.and(t.eq(self.object, other.object), as_free);
        t.any([same, t.is_zero(self.object), t.and(other.is_wildcard(t), self.is_of(t, Class::External))])
    }
}

impl Provenance {
    /// That an unknown pointer names no local but those given by number, each under its condition.
    pub fn names_only(self, t: &Terms, locals: &[(Term, Term)]) -> Term {
        let allowed = locals.iter().map(|&(number, when)| t.and(when, t.eq(self.object, number)));
        t.implies(self.is_local(t), t.any(allowed))
    }
}
