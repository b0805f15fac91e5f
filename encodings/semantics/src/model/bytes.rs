//! A few consecutive bytes of memory, and how they are cut and joined.

use refines_term::{Term, Terms};

use crate::value::{Lane, Provenance};

/// Bytes in the order of their addresses, the first in the low bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bytes {
    /// Poison if any byte is. The provenance is the one that all of them share.
    pub lane: Lane,
    /// One poison flag for each byte, unless all have the lane's.
    pub poison_flags: Option<Term>,
}

impl From<Lane> for Bytes {
    fn from(lane: Lane) -> Self {
        Self { lane, poison_flags: None }
    }
}

impl Bytes {
    pub fn with_flags(t: &Terms, bits: Term, flags: Term, provenance: Option<Provenance>) -> Self {
        let lane = Lane { bits, poison: t.is_nonzero(flags), provenance };
        let uniform = t.width(flags) == 1 || lane.poison == Term::FALSE;
        Self { lane, poison_flags: (!uniform).then_some(flags) }
    }

    pub fn len(self, t: &Terms) -> u32 {
        t.width(self.lane.bits) / 8
    }

    fn flags(self, t: &Terms) -> Term {
        self.poison_flags.unwrap_or_else(|| t.repeat(self.lane.poison, self.len(t)))
    }

    /// `len` bytes from `start` on, as `cut` takes them from a term with so many bits a byte.
    fn part(self, t: &Terms, cut: impl Fn(Term, u32) -> Term) -> Self {
        let bits = cut(self.lane.bits, 8);
        match self.poison_flags {
            None => Lane { bits, ..self.lane }.into(),
            Some(flags) => Self::with_flags(t, bits, cut(flags, 1), self.lane.provenance),
        }
    }

    /// `len` bytes from `start` on.
    pub fn slice(self, t: &Terms, start: u32, len: u32) -> Self {
        if len == self.len(t) {
            return self;
        }
        self.part(t, |term, unit| t.extract(term, start * unit, len * unit))
    }

    /// `len` bytes from `start` on, which may be negative. Those that lie outside mean nothing.
    pub fn window(self, t: &Terms, start: Term, len: u32) -> Self {
        let own = self.len(t);
        if own == 1 {
            return Lane { bits: t.repeat(self.lane.bits, len), ..self.lane }.into();
        }
        self.part(t, |term, unit| shifted(t, term, unit, start, len))
    }

    /// The parts one after the other. They must share no pick.
    pub fn join(t: &Terms, parts: &[Self]) -> Self {
        let lanes = || parts.iter().map(|part| part.lane);
        let lane = Lane {
            bits: t.concat_all(&lanes().map(|lane| lane.bits).collect::<Vec<_>>()),
            poison: t.any(lanes().map(|lane| lane.poison)),
            provenance: lanes().map(|lane| lane.provenance).reduce(|a, b| Some(a?.common(t, b?))).flatten(),
        };
        let uniform = parts.iter().all(|part| part.poison_flags.is_none() && part.lane.poison == lane.poison);
        let flags = || t.concat_all(&parts.iter().map(|part| part.flags(t)).collect::<Vec<_>>());
        Self { lane, poison_flags: (!uniform).then(flags) }
    }

    /// `a` when `condition` holds, otherwise `b`.
    pub fn ite(t: &Terms, condition: Term, a: Self, b: Self) -> Self {
        match t.as_bool(condition) {
            Some(true) => a,
            Some(false) => b,
            None => Self {
                lane: Lane::ite(t, condition, a.lane, b.lane),
                poison_flags: a
                    .poison_flags
                    .or(b.poison_flags)
                    .map(|_| t.ite(condition, a.flags(t), b.flags(t))),
            },
        }
    }

    /// The bytes of `top` that `mask` marks, one bit a byte, over those of `below`.
    pub fn blend(t: &Terms, mask: Term, top: Self, below: Self) -> Self {
        let bits = t.blend(t.spread(mask, 8), top.lane.bits, below.lane.bits);
        let provenance = top.lane.provenance.zip(below.lane.provenance).map(|(top, below)| {
            Provenance::ite(t, t.eq(mask, t.ones(t.width(mask))), top, top.common(t, below))
        });
        Self::with_flags(t, bits, t.blend(mask, top.flags(t), below.flags(t)), provenance)
    }

    /// With a provenance if a pointer is wanted, and otherwise without.
    pub fn for_reader(mut self, t: &Terms, wants_pointer: bool) -> Self {
        self.lane.provenance =
            wants_pointer.then(|| self.lane.provenance.unwrap_or_else(|| Provenance::none(t)));
        self
    }
}

/// `len` cells of `unit` bits from cell `start` on, which must overlap the term. Outside it are zeros.
pub fn shifted(t: &Terms, term: Term, unit: u32, start: Term, len: u32) -> Term {
    let total = t.width(term) / unit + len - 1;
    let index = t.resize(t.add(start, t.int(t.width(start), u64::from(len - 1))), total.ilog2() + 1);
    let padded = if len > 1 { t.concat(term, t.zero((len - 1) * unit)) } else { term };
    let width = total * unit;
    t.trunc(t.lshr(padded, t.mul(t.resize(index, width), t.int(width, unit.into()))), len * unit)
}
