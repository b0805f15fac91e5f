//! The UB of two accesses that overlap although `noalias` or TBAA says that they do not.
//!
//! Reads already pass over the writes that they may not alias, which is all that most proofs need
//! of the source. The target has no such UB if each of its accesses mirrors one of the source's.

use refines_ir::{Keyword, ModRef, Span};
use refines_term::{Evaluator, Term, Terms};
use rustc_hash::FxHashSet;

use super::log::split_address;
use super::{ObjectKind, Place};
use crate::approximation::Approximation;
use crate::assumption::Assumption;
use crate::config::Side;
use crate::encoder::Encoder;
use crate::encoding::Undefined;
use crate::obligation::{Mismatch, Obligation};
use crate::world::World;

/// One access.
#[derive(Clone, Copy)]
pub(super) struct Record {
    active: Term,
    place: Place,
    len: Term,
    writes: bool,
    /// Which life of its object it belongs to. Memory that is reused may change its type.
    life: (Term, u32),
    span: Span,
    step: Option<usize>,
}

impl Record {
    fn overlaps(&self, t: &Terms, other: &Self) -> Term {
        let starts_in = |a: &Self, b: &Self| t.ult(t.sub(a.place.address, b.place.address), b.len);
        let same_object = t.eq(self.place.provenance.object, other.place.provenance.object);
        if same_object == Term::FALSE {
            return Term::FALSE;
        }
        t.all([self.active, other.active, same_object, t.or(starts_in(self, other), starts_in(other, self))])
    }

    fn covers(&self, t: &Terms, address: Term) -> Term {
        t.ult(t.sub(address, self.place.address), self.len)
    }

    /// Whether it plainly has all the bytes of `other`.
    fn contains(&self, t: &Terms, other: &Self) -> bool {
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

impl Encoder<'_, '_> {
    pub(crate) fn record_access(&mut self, place: Place, len: Term, kind: ModRef) {
        let writes = kind.contains(ModRef::WRITE);
        let life = match self.local_candidates(place.provenance)[..] {
            [(id, Term::TRUE)] => (Term::TRUE, self.world.aliasing.lives.get(&id).copied().unwrap_or(0)),
            _ => (self.state.clock, 0),
        };
        let record =
            Record { active: self.active(), place, len, writes, life, span: self.span, step: self.step };
        match self.side {
            Side::Source => self.world.aliasing.source.push(record),
            Side::Target => self.world.aliasing.target.push(record),
        }
    }

    /// Gives the ways in which the target may break the aliasing rules while the source does not.
    /// To be called on the source, at its end.
    pub(crate) fn target_conflicts(&mut self) -> Vec<Undefined> {
        let t = self.t;
        let accesses = self.world.aliasing.target.clone();
        let classes: FxHashSet<_> =
            accesses.iter().map(|access| (access.place.aliasing, access.writes)).collect();
        let twins: FxHashSet<_> = self
            .world
            .aliasing
            .source
            .iter()
            .map(|ours| (ours.active, ours.place, ours.len, ours.writes))
            .collect();
        let in_source: FxHashSet<_> =
            self.world.aliasing.source.iter().map(|ours| ours.place.aliasing).collect();
        for &(theirs, _) in &classes {
            let aliasing = &self.world.aliasing;
            if aliasing.is_immutable(theirs) && !in_source.iter().any(|&ours| aliasing.is_immutable(ours)) {
                self.world.leave_unchecked(Approximation::UncheckedPromise("adds an immutable TBAA tag"));
            } else if !in_source
                .iter()
                .chain([&super::AliasId::NONE])
                .any(|&ours| aliasing.tag_implies(ours, theirs))
            {
                self.world.assume(Assumption::AddedTbaaTag);
            }
        }
        let anything_writes = classes.iter().any(|&(_, writes)| writes) || self.world.events.any_writes();
        let has_exclusive = anything_writes
            && self.world.objects.known().iter().any(|object| object.kind == ObjectKind::Exclusive);
        let (mut speculated, mut undefined) = (Vec::new(), self.added_noalias(&accesses));
        for access in accesses
            .iter()
            .filter(|theirs| !twins.contains(&(theirs.active, theirs.place, theirs.len, theirs.writes)))
        {
            let aliasing = &self.world.aliasing;
            let clashes = |&(other, writes): &(_, bool)| {
                (writes || access.writes) && aliasing.separates(access.place.aliasing, other)
            };
            let is_own = self.world.objects.is_kind(t, access.place.provenance, |kind| {
                !matches!(kind, ObjectKind::Exclusive | ObjectKind::Global)
            });
            let beside_exclusive = has_exclusive && is_own != Term::TRUE;
            let has_clash = classes.iter().any(clashes);
            if !beside_exclusive && !has_clash {
                continue;
            }
            let (is_like_the_source, unmirrored) = self.unmirrored(access, has_clash);
            if !access.writes && is_like_the_source {
                speculated.push(unmirrored);
                continue;
            }
            // Pairs of accesses show conflicts of metadata within one pass, and nothing else.
            let has_cuts = self.world.cuts.any();
            if beside_exclusive || has_cuts {
                let when = if has_cuts { unmirrored } else { self.unmirrored(access, false).1 };
                let claim = Mismatch::Claim("makes an access that the source does not".to_owned());
                let doubt = Some(Approximation::AddedAccess);
                self.world.require(Obligation {
                    target_step: access.step,
                    doubt,
                    ..Obligation::never(claim, when)
                });
            }
            if has_clash && !has_cuts && !self.is_impossible(unmirrored) {
                let others = accesses.iter().filter(|other| clashes_with(self.world, access, other));
                let overlaps = t.any(others.map(|other| access.overlaps(t, other)));
                undefined.push(conflict(
                    access,
                    overlaps,
                    "the access overlaps one that its metadata says it does not",
                ));
            }
        }
        if !self.is_impossible(t.any(speculated)) {
            self.world.assume(Assumption::SpeculatedLoad);
        }
        undefined
    }

    /// Whether the source has any access like the target's `access`, perhaps with metadata as strong,
    /// and when the target touches a byte that none of them does.
    fn unmirrored(&self, access: &Record, with_metadata: bool) -> (bool, Term) {
        let (t, aliasing) = (self.t, &self.world.aliasing);
        let as_strong = |ours: &&Record| {
            (ours.writes || !access.writes)
                && (!with_metadata || aliasing.implies(ours.place.aliasing, access.place.aliasing))
        };
        let mirrors: Vec<&Record> = aliasing.source.iter().filter(as_strong).collect();
        let plain = t.any(mirrors.iter().filter(|ours| ours.contains(t, access)).map(|ours| ours.active));
        let missed = t.and(access.active, t.not(plain));
        if missed == Term::FALSE {
            return (true, missed);
        }
        let probe = self.world.objects.probe.address;
        let touches = |ours: &&Record| {
            t.all([
                ours.active,
                t.eq(ours.place.provenance.object, access.place.provenance.object),
                ours.covers(t, probe),
            ])
        };
        (
            !mirrors.is_empty(),
            t.all([missed, access.covers(t, probe), t.not(t.any(mirrors.iter().map(touches)))]),
        )
    }

    /// The conflicts that come of a `noalias` that only the target's argument has.
    fn added_noalias(&mut self, accesses: &[Record]) -> Vec<Undefined> {
        let t = self.t;
        let has = |side, position: usize| {
            self.world.definition(side).function.params[position].attributes.has(Keyword::NoAlias)
        };
        let added: Vec<usize> = (0..self.frame.function.params.len())
            .filter(|&at| has(Side::Target, at) && !has(Side::Source, at))
            .collect();
        let mut undefined = Vec::new();
        for position in added {
            for access in accesses {
                let through = |record: &Record| record.place.provenance.is_based_on(t, position);
                let others = accesses.iter().filter(|other| other.writes || access.writes);
                let directly =
                    t.any(others.map(|other| t.and(t.not(through(other)), access.overlaps(t, other))));
                let by_call = t.and(access.active, self.world.events.any_reaches_memory(t, access.writes));
                let when = t.and(through(access), t.or(directly, by_call));
                undefined.push(conflict(
                    access,
                    when,
                    "another pointer reaches the memory of a noalias argument",
                ));
                if self.world.cuts.any() {
                    let doubt = Some(Approximation::AddedNoAliasWithLoops);
                    let claim = Mismatch::Claim("adds noalias".to_owned());
                    self.world.require(Obligation {
                        doubt,
                        ..Obligation::never(claim, t.and(access.active, through(access)))
                    });
                }
            }
        }
        undefined.retain(|undefined| undefined.when != Term::FALSE);
        undefined
    }
}

fn clashes_with(world: &World<'_>, a: &Record, b: &Record) -> bool {
    a.life == b.life && (a.writes || b.writes) && world.aliasing.separates(a.place.aliasing, b.place.aliasing)
}

fn conflict(access: &Record, when: Term, why: &'static str) -> Undefined {
    Undefined {
        when,
        why,
        span: access.span,
        step: access.step,
        access: Some((access.place.location(), access.len)),
    }
}

impl World<'_> {
    /// That the source's accesses keep the rules, for those that break them in the model.
    pub(super) fn source_conflicts(&self, t: &Terms, evaluator: &mut Evaluator<'_>) -> Vec<Term> {
        let tagged =
            self.aliasing.source.iter().filter(|record| record.place.aliasing != super::AliasId::NONE);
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
                    .filter(|(.., other)| clashes_with(self, record, other))
                    .map(|(.., other)| t.not(record.overlaps(t, other))),
            );
        }
        facts
    }
}
