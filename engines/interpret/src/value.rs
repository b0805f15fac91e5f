//! Values, lane by lane, with what is known of how they depend on choices.

use refines_ir::FloatKind;
use smallvec::SmallVec;

/// The lanes of a value. Vectors and aggregates are flattened.
pub type Value = SmallVec<[Lane; 1]>;

/// The type of a lane. Integers and pointers carry their width, which is at most 128.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Int(u32),
    Float(FloatKind),
    Pointer(u32),
}

/// How far a lane's bits can be relied on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum State {
    /// Every run on these inputs has these bits.
    Defined,
    /// The open bits depend on a choice that was made once: a `freeze`, a NaN's payload, an address.
    Chosen,
    /// Each use picks each open bit freely. This run picks zeros.
    Undef,
    /// Another choice might give other bits, undef or poison.
    Doubtful,
    Poison,
}

/// One integer, floating-point number or pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lane {
    pub bits: u128,
    /// The bits that a choice may change.
    pub open: u128,
    pub state: State,
    /// For a chosen integer, the object whose address plus a fixed offset it is. For a defined one, the pointer
    /// whose address it tells of.
    pub provenance: Provenance,
    /// Where in the module's text the poison or undef arose, or 0.
    pub origin: u32,
}

/// What a pointer may access: nothing, whatever lies at its address, or an entry of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Provenance(pub(crate) u32);

/// The tables that a [`Provenance`] can name. A source and its target number globals and inputs alike.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Table {
    Global = 1,
    Input,
    /// Stack and heap objects.
    Local,
    /// An `alloca` that is only loaded and stored, so that no pointer to it outlives its function.
    Private,
    /// A pointer that is based on an argument of some call.
    Loan,
}

const INDEX_BITS: u32 = 29;

impl Provenance {
    pub const NONE: Self = Self(0);
    pub const WILDCARD: Self = Self(1);

    pub(crate) fn new(table: Table, index: usize) -> Self {
        Self((table as u32) << INDEX_BITS | index as u32)
    }

    #[inline]
    pub(crate) fn table(self) -> Option<Table> {
        match self.0 >> INDEX_BITS {
            1 => Some(Table::Global),
            2 => Some(Table::Input),
            3 => Some(Table::Local),
            4 => Some(Table::Private),
            5 => Some(Table::Loan),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn index(self) -> usize {
        (self.0 & ((1 << INDEX_BITS) - 1)) as usize
    }
}

impl Scalar {
    #[inline]
    pub fn width(self) -> u32 {
        match self {
            Self::Int(width) | Self::Pointer(width) => width,
            Self::Float(kind) => kind.bits(),
        }
    }

    /// The bytes that a store writes.
    #[inline]
    pub fn size(self) -> usize {
        self.width().div_ceil(8) as usize
    }

    pub fn is_pointer(self) -> bool {
        matches!(self, Self::Pointer(_))
    }
}

impl Lane {
    pub const ZERO: Self = Self::new(0);

    #[inline]
    pub const fn new(bits: u128) -> Self {
        Self { bits, open: 0, state: State::Defined, provenance: Provenance::NONE, origin: 0 }
    }

    pub(crate) fn pointer(address: u64, provenance: Provenance) -> Self {
        Self { provenance, ..Self::new(address.into()) }
    }

    pub fn poison(origin: u32) -> Self {
        Self { state: State::Poison, origin, ..Self::ZERO }
    }

    pub fn undef(width: u32, origin: u32) -> Self {
        Self { open: mask(width), state: State::Undef, origin, ..Self::ZERO }
    }

    pub(crate) fn chosen(bits: u128, width: u32) -> Self {
        Self { open: mask(width), state: State::Chosen, ..Self::new(bits) }
    }

    /// The same bits, with nothing known of what other choices give. Poison stays poison.
    pub(crate) fn doubtful(self) -> Self {
        if self.is_poison() { self } else { Self { open: u128::MAX, state: State::Doubtful, ..self } }
    }

    /// A lane whose `open` bits are in `state`.
    #[inline]
    pub(crate) fn partly(bits: u128, open: u128, state: State, origin: u32) -> Self {
        match state {
            State::Poison => Self::poison(origin),
            State::Doubtful => Self { origin, ..Self::new(bits) }.doubtful(),
            _ if open == 0 => Self::new(bits),
            State::Undef => Self { open, state, origin, ..Self::new(bits & !open) },
            _ => Self { open, state, ..Self::new(bits) },
        }
    }

    /// The result of an operation that poison passes through. `result` is what it gives for the inputs' bits,
    /// or `None` for poison. `may_be_poison` says whether any inputs make it give poison.
    #[inline]
    pub(crate) fn derive(
        inputs: &[Lane],
        width: u32,
        result: Option<u128>,
        may_be_poison: bool,
        at: u32,
    ) -> Self {
        let worst = inputs.iter().max_by_key(|lane| lane.state).unwrap_or(&Self::ZERO);
        match (worst.state, result) {
            (State::Defined, Some(bits)) => Self::new(bits),
            (State::Defined, None) => Self::poison(at),
            (State::Poison, _) => Self::poison(worst.origin),
            (State::Chosen, Some(bits)) if !may_be_poison => Self::chosen(bits, width),
            _ => Self::partly(result.unwrap_or(0), 0, State::Doubtful, worst.origin),
        }
    }

    #[inline]
    pub fn is_defined(self) -> bool {
        self.state == State::Defined
    }

    #[inline]
    pub fn is_poison(self) -> bool {
        self.state == State::Poison
    }
}

impl State {
    /// The state of a value that has bits of both.
    #[inline]
    pub(crate) fn join(self, other: Self) -> Self {
        match (self.min(other), self.max(other)) {
            (Self::Chosen, Self::Undef) => Self::Doubtful,
            (_, worse) => worse,
        }
    }
}

/// Whether no choice of the source gives what the target has.
pub(crate) fn differs(source: Lane, target: Lane) -> bool {
    match (source.state, target.state) {
        (State::Poison | State::Doubtful, _) | (_, State::Doubtful) => false,
        (State::Defined, State::Poison | State::Undef) => true,
        // LLVM takes the liberty of leaving poison where memory was undef.
        (_, State::Poison) => false,
        _ => (source.bits ^ target.bits) & !(source.open | target.open) != 0,
    }
}

/// The lowest `width` bits, for a width from 1 to 128.
#[inline]
pub fn mask(width: u32) -> u128 {
    u128::MAX >> (128 - width)
}

/// The bits of an integer of that width, read as signed.
#[inline]
pub fn signed(bits: u128, width: u32) -> i128 {
    ((bits << (128 - width)) as i128) >> (128 - width)
}
