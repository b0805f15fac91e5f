//! Whether an access of the target breaks `noalias`, TBAA or invariance where the source does not.
//!
//! It does not if the source accesses the same bytes with metadata as strong. Any other is held against the
//! target's other accesses, its callees, and what its callers may do.

use refines_ir::Op;
use refines_semantics::machine::Context;
use refines_semantics::model::{
    AliasId, Approximation, Assumption, MemoryAccess, ObjectKind, Place, Run, Undefined,
};
use refines_semantics::value::Location;
use refines_term::Term;
use rustc_hash::{FxHashMap, FxHashSet};

use super::calls::conflict_with_call;
use super::mirrors::{byte_of, touched, uncontained, unmirrored};
use super::{claim, conflict};
use crate::machine::PairMachine;
use crate::obligation::Obligation;

/// The accesses of both sides.
struct Accesses<'a, 'm> {
    target: &'a Run<'m>,
    source: Vec<MemoryAccess>,
    /// The source's, by all but their metadata.
    twins: FxHashMap<(Term, Location, Term, bool), Vec<MemoryAccess>>,
    /// Whether there is a `noalias` argument, and anything writes.
    has_exclusive: bool,
}

/// When an access breaks each rule at one of its bytes.
struct Breaches {
    /// Its metadata separates it from an access or a call of the target that may overlap it.
    overlap: Term,
    /// It has a TBAA tag, or calls memory invariant, and so restricts callers where the source does not.
    tag: Term,
    invariance: Term,
    /// The source does not make it, and it may conflict with one through a `noalias` argument.
    exclusive: Term,
}

impl Breaches {
    fn of_metadata(&self, m: &PairMachine<'_, '_>) -> Term {
        m.terms().any([self.overlap, self.tag, self.invariance])
    }
}

/// Gives the UB of the target's accesses, and requires the rest of what they state.
pub fn check_accesses<'m>(m: &mut PairMachine<'_, 'm>, target: &Run<'m>) -> Vec<Undefined> {
    let (t, all) = (m.terms(), Accesses::new(m, target));
    let address = t.var(m.objects().address_width);
    let (mut undefined, mut speculated, mut suspects) = (Vec::new(), Vec::new(), Vec::new());
    for access in &target.accesses {
        let is_poisoned = all.define_poison(m, access);
        if all.twins_of(access).iter().any(|ours| ours.place.aliasing == access.place.aliasing) {
            continue;
        }
        if m.pair.cuts.any() {
            speculated.push(all.check_in_any_pass(m, access, address));
            continue;
        }
        let breaches = all.breaches(m, access, address);
        if access.writes {
            forbid_added(m, access, breaches.exclusive);
            undefined.extend(all.forbid(m, access, &breaches, Term::TRUE));
            continue;
        }
        let broken = t.or(breaches.of_metadata(m), breaches.exclusive);
        if broken == Term::FALSE {
            continue;
        }
        if uncontained(t, access, all.source.iter().filter(|ours| !ours.writes)) == Term::FALSE {
            undefined.extend(all.forbid(m, access, &breaches, Term::TRUE));
            continue;
        }
        speculated.push(broken);
        // Bytes that the source never accesses may be poison in any case, unless no input is.
        let is_touched = touched(t, byte_of(access, address), all.source.iter());
        let matters =
            if m.options().poison_inputs { t.and(breaches.of_metadata(m), is_touched) } else { broken };
        if !all.may_give_poison(access) {
            forbid_added(m, access, breaches.exclusive);
            undefined.extend(all.forbid(m, access, &breaches, is_touched));
        } else if !is_poisoned {
            suspects.push((access.span, matters));
        }
    }
    if !m.is_impossible(t.any(speculated)) {
        m.assume(Assumption::SpeculatedLoad);
        for (span, matters) in suspects {
            if !m.pair.aliasing.speculated.contains(&span) && !m.is_impossible(matters) {
                m.pair.aliasing.speculated.insert(span);
            }
        }
    }
    undefined
}

/// An access that the source does not make may break `noalias`.
fn forbid_added(m: &mut PairMachine<'_, '_>, access: &MemoryAccess, when: Term) {
    let obligation = claim(access.step, "makes an access that the source does not", when);
    m.require(Obligation { doubt: Some(Approximation::AddedAccess), ..obligation });
}

impl<'a, 'm> Accesses<'a, 'm> {
    fn new(m: &PairMachine<'_, 'm>, target: &'a Run<'m>) -> Self {
        let (source, mut twins) = (m.execution.run.accesses.clone(), FxHashMap::<_, Vec<_>>::default());
        for ours in &source {
            twins.entry((ours.active, ours.place.location(), ours.len, ours.writes)).or_default().push(*ours);
        }
        let anything_writes =
            target.accesses.iter().any(|access| access.writes) || m.pair.events.any_writes();
        let has_exclusive =
            anything_writes && m.objects().known().iter().any(|object| object.kind == ObjectKind::Exclusive);
        Self { target, source, twins, has_exclusive }
    }

    fn twins_of(&self, access: &MemoryAccess) -> &[MemoryAccess] {
        self.twins
            .get(&(access.active, access.place.location(), access.len, access.writes))
            .map_or(&[], |it| it)
    }

    /// When the target's access has the byte at `address`, and none of the source's has whose metadata passes
    /// the test.
    fn missed(
        &self,
        m: &PairMachine<'_, '_>,
        access: &MemoryAccess,
        address: Term,
        test: impl Fn(AliasId) -> bool,
    ) -> Term {
        let mirrors =
            self.source.iter().filter(|ours| (ours.writes || !access.writes) && test(ours.place.aliasing));
        unmirrored(m.terms(), access, address, mirrors.collect::<Vec<_>>().into_iter())
    }

    fn is_beside_exclusive(&self, m: &PairMachine<'_, '_>, access: &MemoryAccess) -> bool {
        let is_own = |kind| !matches!(kind, ObjectKind::Exclusive | ObjectKind::Global);
        // The rest of a region's function may have `noalias` arguments, and locals that are dead.
        m.config.is_region
            || self.has_exclusive
                && m.objects().is_kind(m.terms(), access.place.provenance, is_own) != Term::TRUE
    }

    fn breaches(&self, m: &PairMachine<'_, '_>, access: &MemoryAccess, address: Term) -> Breaches {
        let (t, rules, own) = (m.terms(), &m.world().aliasing, access.place.aliasing);
        let mut breaches = Breaches {
            overlap: Term::FALSE,
            tag: Term::FALSE,
            invariance: Term::FALSE,
            exclusive: Term::FALSE,
        };
        if self.is_beside_exclusive(m, access) {
            breaches.exclusive = self.missed(m, access, address, |_| true);
        }
        if own == AliasId::NONE {
            return breaches;
        }
        let missed = self.missed(m, access, address, |ours| rules.implies(ours, own));
        if missed == Term::FALSE {
            return breaches;
        }
        let conflicts_in_source = |other: &MemoryAccess| {
            let theirs = self.twins_of(other);
            self.twins_of(access).iter().any(|a| theirs.iter().any(|b| rules.conflict(a, b)))
        };
        let others = self
            .target
            .accesses
            .iter()
            .filter(|other| rules.conflict(access, other) && !conflicts_in_source(other));
        let calls = self.target.calls.iter().map(|call| conflict_with_call(m, call, access, address));
        breaches.overlap = t.and(missed, t.any(others.map(|other| access.overlaps(t, other)).chain(calls)));
        let is_writable = m.objects().is_writable(t, access.place.provenance);
        if rules.is_typed(own) {
            let is_untyped = self.missed(m, access, address, |ours| rules.tag_implies(ours, own));
            // A store that the source does not make at all is judged by what it writes.
            let writes = self.source.iter().filter(|ours| ours.writes);
            let is_made =
                if access.writes { touched(t, byte_of(access, address), writes) } else { Term::TRUE };
            let is_shared = t.or(access.is_shared, t.bool(m.config.is_region));
            breaches.tag = t.all([is_untyped, is_made, is_shared, is_writable]);
        }
        if rules.is_immutable(own) {
            let may_change = self.missed(m, access, address, |ours| rules.is_immutable(ours));
            breaches.invariance = t.and(may_change, is_writable);
        }
        breaches
    }

    /// Gives the UB of an access that breaks a rule of its metadata when `condition` holds, and requires it not
    /// to restrict callers.
    fn forbid(
        &self,
        m: &mut PairMachine<'_, '_>,
        access: &MemoryAccess,
        breaches: &Breaches,
        condition: Term,
    ) -> Option<Undefined> {
        let t = m.terms();
        self.doubt(m, access, breaches, condition);
        let claims = [
            ("gives an access a TBAA tag that the source does not", breaches.tag),
            ("calls memory invariant, and the source does not", breaches.invariance),
        ];
        let overlap = t.and(breaches.overlap, condition);
        // A conflict within the function explains more than one with a caller.
        if overlap == Term::FALSE {
            claims
                .into_iter()
                .for_each(|(what, when)| m.require(claim(access.step, what, t.and(when, condition))));
            return None;
        }
        let when = t.and(breaches.of_metadata(m), condition);
        Some(conflict(access, when, "the access may overlap one that its metadata says it does not"))
    }

    /// Notes the breaches for which LLVM may have a reason that is not encoded.
    fn doubt(
        &self,
        m: &mut PairMachine<'_, '_>,
        access: &MemoryAccess,
        breaches: &Breaches,
        condition: Term,
    ) {
        let (t, own) = (m.terms(), access.place.aliasing);
        if breaches.of_metadata(m) == Term::FALSE {
            return;
        }
        let kept: FxHashSet<Location> = self.target.accesses.iter().map(|it| it.place.location()).collect();
        let was_on_stack = |ours: &MemoryAccess| {
            m.world().aliasing.implies(ours.place.aliasing, own)
                && m.objects().is_kind(t, ours.place.provenance, |kind| kind == ObjectKind::Stack)
                    == Term::TRUE
                && !kept.contains(&ours.place.location())
        };
        let moved = t.all([t.bool(self.source.iter().any(was_on_stack)), breaches.of_metadata(m), condition]);
        let is_known = t.or(t.bool(m.world().spaces.target.is_some()), t.not(access.is_shared));
        m.world_mut().approximate(moved, Approximation::AccessOfOriginal);
        m.world_mut()
            .approximate(t.all([breaches.invariance, is_known, condition]), Approximation::AddedInvariance);
    }

    /// Whether it is a plain `load` whose result may be poison without UB.
    fn may_give_poison(&self, access: &MemoryAccess) -> bool {
        access.step.map(|step| self.target.steps[step].instruction).is_some_and(|it| {
            matches!(it.op, Op::Load { .. }) && it.attachment("noundef").is_none() && it.span == access.span
        })
    }

    /// States when the lanes of a speculated load are poison. Says whether it is one that may give poison.
    fn define_poison(&self, m: &mut PairMachine<'_, '_>, access: &MemoryAccess) -> bool {
        let Some(flags) = access.step.and_then(|step| m.pair.aliasing.poisons.get(&step)).cloned() else {
            return false;
        };
        let t = m.terms();
        let size = t.udiv(access.len, m.amount(flags.len() as u64));
        for (index, &flag) in flags.iter().enumerate() {
            let start = t.add(access.place.address, t.mul(size, m.amount(index as u64)));
            let lane = MemoryAccess { place: Place { address: start, ..access.place }, len: size, ..*access };
            let breaches = self.breaches(m, &lane, t.var(m.objects().address_width));
            self.doubt(m, &lane, &breaches, flag);
            let exclusive = t.and(breaches.exclusive, self.is_written_otherwise(m, &lane));
            m.know(t.implies(flag, t.or(breaches.of_metadata(m), exclusive)));
        }
        true
    }

    /// Whether the addresses of a load are written through a pointer to another object, as those of a `noalias`
    /// argument may be.
    fn is_written_otherwise(&self, m: &PairMachine<'_, '_>, load: &MemoryAccess) -> Term {
        let t = m.terms();
        let is_exclusive = |access: &MemoryAccess| {
            m.objects().is_kind(t, access.place.provenance, |kind| kind == ObjectKind::Exclusive)
        };
        let writes = self.target.accesses.iter().filter(|other| other.writes).map(|other| {
            t.all([
                other.active,
                other.is_shared,
                t.or(is_exclusive(load), is_exclusive(other)),
                t.ne(load.place.provenance.object, other.place.provenance.object),
                t.or(load.covers(t, other.place.address), other.covers(t, load.place.address)),
            ])
        });
        let by_calls = m.pair.events.all.iter().filter(|it| it.event.effects.writes()).map(|it| it.active);
        t.any(writes.chain(by_calls))
    }

    /// Under induction the accesses of other passes are not known, so each must have its mirror. A read may have
    /// left a loop in which the source makes it. Gives when that is speculation.
    fn check_in_any_pass(&self, m: &mut PairMachine<'_, '_>, access: &MemoryAccess, address: Term) -> Term {
        let (t, rules, own) = (m.terms(), &m.world().aliasing, access.place.aliasing);
        let clashes = self.target.accesses.iter().map(|it| (it.place.aliasing, it.writes));
        let has_clash = (clashes.chain(self.target.calls.iter().map(|it| (it.aliasing, it.writes))))
            .any(|(other, writes)| (writes || access.writes) && rules.separates(own, other));
        let is_strong = |ours: AliasId| match has_clash {
            true => rules.implies(ours, own),
            false => rules.tag_implies(ours, own) && (rules.is_immutable(ours) || !rules.is_immutable(own)),
        };
        let restricts_callers = rules.is_immutable(own)
            || rules.is_typed(own) && (access.is_shared != Term::FALSE || m.config.is_region);
        let is_at_risk = has_clash || self.is_beside_exclusive(m, access);
        if !is_at_risk && !restricts_callers {
            return Term::FALSE;
        }
        let missed = self.missed(m, access, address, is_strong);
        let object = access.place.provenance.object;
        let (strong, weak): (Vec<&MemoryAccess>, Vec<_>) = (self.source.iter())
            .filter(|ours| ours.place.provenance.object == object && (ours.writes || !access.writes))
            .partition(|ours| is_strong(ours.place.aliasing));
        let may_have_moved = if access.writes {
            !is_at_risk && !strong.is_empty()
        } else {
            !strong.is_empty() || !has_clash && !restricts_callers && self.may_give_poison(access)
        };
        let stands_for_weak = weak.iter().filter(|ours| {
            (ours.writes == access.writes || rules.separates(own, ours.place.aliasing))
                && (ours.contains(t, access) || access.contains(t, ours))
        });
        let when = match may_have_moved {
            true => t.and(missed, t.any(stands_for_weak.map(|ours| ours.active))),
            false => missed,
        };
        forbid_added(m, access, when);
        t.and(t.bool(may_have_moved && !access.writes), missed)
    }
}
