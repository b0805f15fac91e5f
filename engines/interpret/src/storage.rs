//! The bytes of an object, and the conversion of lanes to and from bytes.

use rustc_hash::FxHashMap;

use crate::value::{Lane, Provenance, Scalar, State, mask};

pub(crate) const PAGE: u64 = 128;

/// A larger object keeps only the pages that are written.
const LARGEST_FLAT: u64 = 1 << 14;

/// One byte of memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Byte {
    pub bits: u8,
    pub open: u8,
    pub state: State,
    /// For part of a pointer, 1 more than its position in the pointer. Otherwise 0.
    part: u8,
    /// The provenance for part of a pointer, or else the origin of poison or undef.
    tag: u32,
}

impl Byte {
    pub const ZERO: Self = Self::new(0);
    /// A byte of input that still holds whatever the environment puts there.
    pub const UNSET: Self = Self { part: u8::MAX, ..Self::ZERO };

    pub const fn new(bits: u8) -> Self {
        Self { bits, open: 0, state: State::Defined, part: 0, tag: 0 }
    }

    pub fn undef(origin: u32) -> Self {
        Self { open: u8::MAX, state: State::Undef, tag: origin, ..Self::ZERO }
    }

    pub fn doubtful(self) -> Self {
        if self.state == State::Poison {
            self
        } else {
            Self { open: u8::MAX, state: State::Doubtful, ..self }
        }
    }

    #[inline]
    pub fn is_unset(self) -> bool {
        self.part == u8::MAX
    }

    #[inline]
    pub fn provenance(self) -> Provenance {
        if self.part == 0 { Provenance::NONE } else { Provenance(self.tag) }
    }
}

/// Writes the bytes of a lane, least significant first.
#[inline]
pub(crate) fn encode(lane: Lane, scalar: Scalar, bytes: &mut [Byte]) {
    let (bits, is_pointer) =
        (lane.bits.to_le_bytes(), scalar.is_pointer() && lane.provenance != Provenance::NONE);
    for (index, byte) in bytes.iter_mut().enumerate() {
        *byte = Byte::new(bits[index]);
        if is_pointer {
            (byte.part, byte.tag) = (index as u8 + 1, lane.provenance.0);
        }
    }
    if !lane.is_defined() {
        for (byte, open) in bytes.iter_mut().zip(lane.open.to_le_bytes()) {
            if open != 0 || lane.is_poison() {
                (byte.open, byte.state) = (open, lane.state);
                byte.tag = if is_pointer { byte.tag } else { lane.origin };
            }
        }
    }
    // Releases differ on whether the padding of an odd width is zero.
    if let (used @ 1.., Some(last)) = (scalar.width() % 8, bytes.last_mut()) {
        last.open |= u8::MAX << used;
        last.state = last.state.join(State::Chosen);
    }
}

/// The lane that bytes hold, least significant first. A pointer that is read as data counts as its address.
#[inline]
pub(crate) fn decode(bytes: &[Byte], scalar: Scalar) -> Lane {
    let (mut bits, mut open, mut state, mut origin) = ([0; 16], [0; 16], State::Defined, 0);
    for (index, byte) in bytes.iter().enumerate() {
        bits[index] = byte.bits;
        if byte.state != State::Defined {
            open[index] = byte.open;
            if byte.state > state && byte.part == 0 {
                origin = byte.tag;
            }
            state = state.join(byte.state);
        }
    }
    let (bits, used) = (u128::from_le_bytes(bits), mask(scalar.width()));
    let mut lane = Lane::partly(bits & used, u128::from_le_bytes(open) & used, state, origin);
    if bits & !used != 0 {
        lane = lane.doubtful();
    }
    if scalar.is_pointer() && !lane.is_poison() {
        let is_whole =
            bytes.iter().zip(1..).all(|(byte, part)| byte.part == part && byte.tag == bytes[0].tag);
        lane.provenance = match lane.bits {
            _ if is_whole => bytes[0].provenance(),
            0 => Provenance::NONE,
            _ => Provenance::WILDCARD,
        };
    }
    lane
}

/// The contents of an object.
#[derive(Clone)]
pub(crate) enum Storage {
    Flat(Vec<Byte>),
    /// A page that is absent holds `fill`.
    Paged {
        pages: FxHashMap<u64, Box<[Byte; PAGE as usize]>>,
        fill: Byte,
    },
}

impl Storage {
    pub fn new(size: u64, fill: Byte) -> Self {
        if size <= LARGEST_FLAT { Self::Flat(vec![fill; size as usize]) } else { Self::paged(fill) }
    }

    pub fn paged(fill: Byte) -> Self {
        Self::Paged { pages: FxHashMap::default(), fill }
    }

    /// How many bytes are kept.
    pub fn held(&self) -> u64 {
        match self {
            Self::Flat(bytes) => bytes.len() as u64,
            Self::Paged { pages, .. } => pages.len() as u64 * PAGE,
        }
    }

    /// The numbers of the pages that are kept.
    pub fn pages(&self) -> Vec<u64> {
        match self {
            Self::Flat(bytes) => (0..(bytes.len() as u64).div_ceil(PAGE)).collect(),
            Self::Paged { pages, .. } => pages.keys().copied().collect(),
        }
    }

    #[inline]
    pub fn read(&self, mut offset: u64, mut into: &mut [Byte]) {
        match self {
            Self::Flat(bytes) => into.copy_from_slice(&bytes[offset as usize..][..into.len()]),
            Self::Paged { pages, fill } => {
                while !into.is_empty() {
                    let start = (offset % PAGE) as usize;
                    let (now, rest) = into.split_at_mut(into.len().min(PAGE as usize - start));
                    match pages.get(&(offset / PAGE)) {
                        Some(page) => now.copy_from_slice(&page[start..][..now.len()]),
                        None => now.fill(*fill),
                    }
                    (offset, into) = (offset + now.len() as u64, rest);
                }
            }
        }
    }

    #[inline]
    pub fn write(&mut self, mut offset: u64, mut from: &[Byte]) {
        match self {
            Self::Flat(bytes) => bytes[offset as usize..][..from.len()].copy_from_slice(from),
            Self::Paged { pages, fill } => {
                while !from.is_empty() {
                    let start = (offset % PAGE) as usize;
                    let (now, rest) = from.split_at(from.len().min(PAGE as usize - start));
                    let page = pages.entry(offset / PAGE).or_insert_with(|| Box::new([*fill; PAGE as usize]));
                    page[start..][..now.len()].copy_from_slice(now);
                    (offset, from) = (offset + now.len() as u64, rest);
                }
            }
        }
    }
}
