//! The UB of two accesses that overlap although `noalias` or TBAA says that they do not.
//!
//! There are too many pairs of accesses to state it of each. Reads pass over the writes that they may not alias,
//! and the rest is stated for the pairs that a model shows.

use refines_ir::Span;
use refines_term::{Evaluator, Term, Terms};

use super::aliasing::{AliasId, Aliasing};
use super::log::split_address;
use super::place::Place;

/// One access.
#[derive(Clone, Copy)]
pub struct MemoryAccess {
    pub active: Term,
    pub place: Place,
    pub len: Term,
    pub writes: bool,
    /// Which life of its object it belongs to. Memory that is reused may change its type.
    pub life: (Term, u32),
    pub span: Span,
    pub step: Option<usize>,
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
        a.life == b.life && (a.writes || b.writes) && self.separates(a.place.aliasing, b.place.aliasing)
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
