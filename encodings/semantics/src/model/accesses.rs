//! The UB of two accesses that overlap although `noalias` or TBAA says that they do not.
//!
//! There are too many pairs of accesses to state it of each. Reads pass over the writes that they may not alias,
//! and the rest is stated for the pairs that a model shows.

use refines_ir::Span;
use refines_term::{Evaluator, Func, Term, Terms};

use super::aliasing::{AliasId, Aliasing};
use super::log::{MemoryId, split_address};
use super::place::Place;
use crate::value::{Location, Provenance};

/// The size of the widest `int`.
const ERRNO_BYTES: u64 = 4;

/// One access.
#[derive(Clone, Copy)]
pub struct MemoryAccess {
    pub active: Term,
    pub place: Place,
    pub len: Term,
    pub writes: bool,
    /// Which life of its object it belongs to. Memory that is reused may change its type.
    pub life: (Term, u32),
    /// Whether callers or callees can reach the object.
    pub is_shared: Term,
    /// The contents of the objects that are not local, just before it.
    pub memory: MemoryId,
    pub span: Span,
    pub step: Option<usize>,
}

/// A call of an unknown function that has aliasing metadata, or is made while some memory is invariant.
#[derive(Clone)]
pub struct CallAccess {
    pub active: Term,
    pub aliasing: AliasId,
    pub writes: bool,
    /// Whether it may access objects that it is not given.
    pub reaches_shared: bool,
    /// The objects that it is given, and the locals that it can find, each under its condition.
    pub objects: Vec<(Term, Term)>,
    /// What tells it from other calls: the memory that it leaves, or else its callee and operands.
    pub contents: Option<MemoryId>,
    pub name: Option<String>,
    pub operands: Vec<Term>,
    /// Which bytes it writes, if that is known.
    pub written: Option<Func>,
    pub unwinds: Term,
    /// The bytes that are invariant while it runs.
    pub invariant: Vec<MemoryAccess>,
    pub span: Span,
    pub step: Option<usize>,
}

impl CallAccess {
    /// Whether the callee can reach an object.
    pub fn reaches(&self, t: &Terms, of: Provenance) -> Term {
        let known = self.objects.iter().map(|&(object, when)| t.and(when, t.eq(object, of.object)));
        t.or(t.and(t.bool(self.reaches_shared), t.not(of.is_local(t))), t.any(known))
    }

    /// Whether `other` is made, and is the same call.
    pub fn is_made_by(&self, t: &Terms, other: &Self) -> Term {
        if self.contents.is_some() || other.contents.is_some() {
            return t.and(t.bool(self.contents == other.contents), other.active);
        }
        let widths = |call: &Self| call.operands.iter().map(|&term| t.width(term)).collect::<Vec<_>>();
        if self.name != other.name || widths(self) != widths(other) {
            return Term::FALSE;
        }
        t.and(other.active, t.all(self.operands.iter().zip(&other.operands).map(|(&a, &b)| t.eq(a, b))))
    }
}

impl MemoryAccess {
    pub fn overlaps(&self, t: &Terms, other: &Self) -> Term {
        let starts_in = |a: &Self, b: &Self| t.ult(t.sub(a.place.address, b.place.address), b.len);
        let same_object = t.eq(self.place.provenance.object, other.place.provenance.object);
        if same_object == Term::FALSE {
            return Term::FALSE;
        }
        t.all([self.active, other.active, same_object, t.or(starts_in(self, other), starts_in(other, self))])
    }

    pub fn covers(&self, t: &Terms, address: Term) -> Term {
        t.ult(t.sub(address, self.place.address), self.len)
    }

    /// Whether it is made, and has that byte.
    pub fn touches(&self, t: &Terms, byte: Location) -> Term {
        match t.eq(self.place.provenance.object, byte.object) {
            Term::FALSE => Term::FALSE,
            same_object => t.all([self.active, same_object, self.covers(t, byte.address)]),
        }
    }

    /// Whether it plainly has all the bytes of `other`.
    pub fn contains(&self, t: &Terms, other: &Self) -> bool {
        let [(base, start), (other_base, other_start)] =
            [self, other].map(|record| split_address(t, record.place.address));
        let ends = t
            .as_u64(self.len)
            .zip(t.as_u64(other.len))
            .map(|(a, b)| (start + i128::from(a), other_start + i128::from(b)));
        let encloses = ends.map_or(start == other_start && self.len == other.len, |(end, other_end)| {
            start <= other_start && other_end <= end
        });
        self.place.provenance.object == other.place.provenance.object && base == other_base && encloses
    }
}

impl Aliasing {
    /// Whether it is UB for the two accesses to overlap.
    pub fn conflict(&self, a: &MemoryAccess, b: &MemoryAccess) -> bool {
        let (of_a, of_b) = (a.place.aliasing, b.place.aliasing);
        (a.writes || b.writes)
            && (a.life == b.life && self.separates(of_a, of_b)
                || a.life.1 == b.life.1 && self.scopes_separate(of_a, of_b))
    }

    /// That those of a run's accesses which are to `errno` in the evaluator's model, and cannot be by their
    /// type or their size, are not.
    pub fn broken_errno_rules(
        &self,
        t: &Terms,
        accesses: &[MemoryAccess],
        errno: Provenance,
        evaluator: &mut Evaluator<'_>,
    ) -> Vec<Term> {
        let spares = |access: &&MemoryAccess| {
            self.info(access.place.aliasing).spares_errno
                || t.as_u64(access.len).is_some_and(|len| len > ERRNO_BYTES)
        };
        let number = evaluator.value(errno.object);
        let broken = accesses.iter().filter(spares).filter(|access| {
            evaluator.holds(access.active) && evaluator.value(access.place.provenance.object) == number
        });
        broken
            .map(|access| t.implies(access.active, t.ne(access.place.provenance.object, errno.object)))
            .collect()
    }

    /// That those of a run's accesses which conflict in the evaluator's model do not overlap.
    pub fn broken_rules(
        &self,
        t: &Terms,
        accesses: &[MemoryAccess],
        evaluator: &mut Evaluator<'_>,
    ) -> Vec<Term> {
        let tagged = accesses.iter().filter(|record| record.place.aliasing != AliasId::NONE);
        let mut made: Vec<_> = Vec::new();
        for record in tagged {
            if evaluator.holds(record.active) {
                let mut value = |term| evaluator.value(term).to_u128().unwrap_or(u128::MAX);
                made.push((
                    value(record.place.provenance.object),
                    value(record.place.address),
                    value(record.len),
                    record,
                ));
            }
        }
        made.sort_by_key(|&(object, start, ..)| (object, start));
        let mut facts = Vec::new();
        for (index, &(object, start, len, record)) in made.iter().enumerate() {
            let overlapping = made[index + 1..]
                .iter()
                .take_while(|&&(other, from, ..)| other == object && from - start < len);
            facts.extend(
                overlapping
                    .filter(|(.., other)| self.conflict(record, other))
                    .map(|(.., other)| t.not(record.overlaps(t, other))),
            );
        }
        facts
    }
}
