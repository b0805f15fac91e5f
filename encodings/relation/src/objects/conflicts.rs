//! Whether the target breaks `noalias` or TBAA where the source does not. It does not if each of its accesses
//! mirrors one of the source's.

use refines_ir::Keyword;
use refines_semantics::machine::Context;
use refines_semantics::model::{AliasId, Approximation, Assumption, MemoryAccess, ObjectKind, Undefined};
use refines_term::Term;
use rustc_hash::FxHashSet;

use crate::machine::PairMachine;
use crate::obligation::{Mismatch, Obligation};
use crate::side::Side;

/// Gives the ways in which the target may break the aliasing rules while the source does not.
/// To be called on the source, at its end.
pub fn target_conflicts(m: &mut PairMachine<'_, '_>) -> Vec<Undefined> {
    let t = m.terms();
    let accesses = m.pair.target_accesses.clone();
    let classes: FxHashSet<_> =
        accesses.iter().map(|access| (access.place.aliasing, access.writes)).collect();
    let twins: FxHashSet<_> = m
        .execution
        .run
        .accesses
        .iter()
        .map(|ours| (ours.active, ours.place, ours.len, ours.writes))
        .collect();
    let in_source: FxHashSet<_> = m.execution.run.accesses.iter().map(|ours| ours.place.aliasing).collect();
    for &(theirs, _) in &classes {
        let aliasing = &m.execution.world.aliasing;
        if aliasing.is_immutable(theirs) && !in_source.iter().any(|&ours| aliasing.is_immutable(ours)) {
            m.execution.world.leave_unchecked(Approximation::UncheckedPromise("adds an immutable TBAA tag"));
        } else if !in_source.iter().chain([&AliasId::NONE]).any(|&ours| aliasing.tag_implies(ours, theirs)) {
            m.assume(Assumption::AddedTbaaTag);
        }
    }
    let anything_writes = classes.iter().any(|&(_, writes)| writes) || m.pair.events.any_writes();
    let has_exclusive =
        anything_writes && m.objects().known().iter().any(|object| object.kind == ObjectKind::Exclusive);
    let (mut speculated, mut undefined) = (Vec::new(), added_noalias(m, &accesses));
    for access in accesses
        .iter()
        .filter(|theirs| !twins.contains(&(theirs.active, theirs.place, theirs.len, theirs.writes)))
    {
        let aliasing = &m.execution.world.aliasing;
        let clashes = |&(other, writes): &(_, bool)| {
            (writes || access.writes) && aliasing.separates(access.place.aliasing, other)
        };
        let is_own = m.objects().is_kind(t, access.place.provenance, |kind| {
            !matches!(kind, ObjectKind::Exclusive | ObjectKind::Global)
        });
        let beside_exclusive = has_exclusive && is_own != Term::TRUE;
        let has_clash = classes.iter().any(clashes);
        if !beside_exclusive && !has_clash {
            continue;
        }
        let (is_like_the_source, unmirrored) = find_mirrors(m, access, has_clash);
        if !access.writes && is_like_the_source {
            speculated.push(unmirrored);
            continue;
        }
        // Pairs of accesses show conflicts of metadata within one pass, and nothing else.
        let has_cuts = m.pair.cuts.any();
        if beside_exclusive || has_cuts {
            let when = if has_cuts { unmirrored } else { find_mirrors(m, access, false).1 };
            let claim = Mismatch::Claim("makes an access that the source does not".to_owned());
            let doubt = Some(Approximation::AddedAccess);
            m.require(Obligation { target_step: access.step, doubt, ..Obligation::never(claim, when) });
        }
        if has_clash && !has_cuts && !m.is_impossible(unmirrored) {
            let others = accesses.iter().filter(|other| m.world().aliasing.conflict(access, other));
            let overlaps = t.any(others.map(|other| access.overlaps(t, other)));
            undefined.push(conflict(
                access,
                overlaps,
                "the access overlaps one that its metadata says it does not",
            ));
        }
    }
    if !m.is_impossible(t.any(speculated)) {
        m.assume(Assumption::SpeculatedLoad);
    }
    undefined
}

/// Whether the source has any access like the target's `access`, perhaps with metadata as strong,
/// and when the target touches a byte that none of them does.
fn find_mirrors(m: &PairMachine<'_, '_>, access: &MemoryAccess, with_metadata: bool) -> (bool, Term) {
    let (t, aliasing) = (m.terms(), &m.execution.world.aliasing);
    let as_strong = |ours: &&MemoryAccess| {
        (ours.writes || !access.writes)
            && (!with_metadata || aliasing.implies(ours.place.aliasing, access.place.aliasing))
    };
    let mirrors: Vec<&MemoryAccess> = m.execution.run.accesses.iter().filter(as_strong).collect();
    let plain = t.any(mirrors.iter().filter(|ours| ours.contains(t, access)).map(|ours| ours.active));
    let missed = t.and(access.active, t.not(plain));
    if missed == Term::FALSE {
        return (true, missed);
    }
    let probe = m.objects().probe.address;
    let touches = |ours: &&MemoryAccess| {
        t.all([
            ours.active,
            t.eq(ours.place.provenance.object, access.place.provenance.object),
            ours.covers(t, probe),
        ])
    };
    (!mirrors.is_empty(), t.all([missed, access.covers(t, probe), t.not(t.any(mirrors.iter().map(touches)))]))
}

/// The conflicts that come of a `noalias` that only the target's argument has.
fn added_noalias(m: &mut PairMachine<'_, '_>, accesses: &[MemoryAccess]) -> Vec<Undefined> {
    let t = m.terms();
    let has = |side, position: usize| {
        m.pair.definition(side).function.params[position].attributes.has(Keyword::NoAlias)
    };
    let added: Vec<usize> = (0..m.execution.frame.function.params.len())
        .filter(|&at| has(Side::Target, at) && !has(Side::Source, at))
        .collect();
    let mut undefined = Vec::new();
    for position in added {
        for access in accesses {
            let through = |record: &MemoryAccess| record.place.provenance.is_based_on(t, position);
            let others = accesses.iter().filter(|other| other.writes || access.writes);
            let directly = t.any(others.map(|other| t.and(t.not(through(other)), access.overlaps(t, other))));
            let by_call = t.and(access.active, m.pair.events.any_reaches_memory(t, access.writes));
            let when = t.and(through(access), t.or(directly, by_call));
            undefined.push(conflict(
                access,
                when,
                "another pointer reaches the memory of a noalias argument",
            ));
            if m.pair.cuts.any() {
                let doubt = Some(Approximation::AddedNoAliasWithLoops);
                let claim = Mismatch::Claim("adds noalias".to_owned());
                m.require(Obligation {
                    doubt,
                    ..Obligation::never(claim, t.and(access.active, through(access)))
                });
            }
        }
    }
    undefined.retain(|undefined| undefined.when != Term::FALSE);
    undefined
}

fn conflict(access: &MemoryAccess, when: Term, why: &'static str) -> Undefined {
    Undefined {
        when,
        why,
        span: access.span,
        step: access.step,
        access: Some((access.place.location(), access.len)),
    }
}
