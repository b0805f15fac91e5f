//! Which bytes of an object have been accessed in which ways, for the aliasing rules.

use refines_ir::Span;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::program::metadata::Label;
use crate::value::Provenance;

#[derive(Default)]
pub(crate) struct History {
    /// One for each `noalias` argument of a running call that points into the object.
    pub guards: Vec<Guard>,
    /// For each 64 bytes, the accesses that had metadata.
    pub labelled: FxHashMap<u64, SmallVec<[Labelled; 2]>>,
}

pub(crate) struct Guard {
    pub loan: Provenance,
    /// For each 64 bytes, the accesses through other pointers, and those through the argument.
    pub accesses: FxHashMap<u64, [Accesses; 2]>,
}

/// A bit for each of 64 bytes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Accesses {
    pub read: u64,
    pub written: u64,
    pub latest: Span,
}

pub(crate) struct Labelled {
    pub label: Label,
    /// For a label with scopes, the call in which they hold.
    pub call: u64,
    pub accesses: Accesses,
    /// The bytes whose latest labelled write had this label.
    pub current: u64,
}

impl Accesses {
    /// Whether an access of these bytes overlaps an earlier one, and one of the two writes.
    #[inline]
    pub fn collide(&self, bytes: u64, writes: bool) -> bool {
        (self.written | if writes { self.read } else { 0 }) & bytes != 0
    }

    #[inline]
    pub fn add(&mut self, bytes: u64, writes: bool, at: Span) {
        *if writes { &mut self.written } else { &mut self.read } |= bytes;
        self.latest = at;
    }
}

/// The number of each run of 64 bytes that an access touches, with a bit for each byte.
#[inline]
pub(crate) fn chunks(address: u64, size: u64) -> impl Iterator<Item = (u64, u64)> {
    let end = address + size;
    (address / 64..end.div_ceil(64)).map(move |chunk| {
        let (low, high) = (address.saturating_sub(chunk * 64), (end - chunk * 64).min(64));
        (chunk, (((1u128 << high) - 1) >> low << low) as u64)
    })
}
