//! The UB of breaking what a function's own attributes promise about the memory that it touches and frees.

use refines_ir::{Keyword, ModRef};
use refines_term::Term;

use crate::machine::{Machine, Observation};
use crate::model::{Approximation, CLOCK_BITS, Ghost, ObjectKind, Place};
use crate::value::{Provenance, Reach};

/// The UB of an access that the function's attributes bar.
pub fn check_promises<'m>(m: &mut impl Machine<'m>, place: Place, kind: ModRef) {
    let (t, of, promises) = (m.terms(), place.provenance, &m.execution().promises);
    let barred: Vec<usize> =
        promises.watched().filter(|&at| !promises.permissions.through[at].contains(kind)).collect();
    let [by_argument, otherwise] = [promises.permissions.by_argument, promises.permissions.otherwise]
        .map(|allowed| allowed.contains(kind));
    for position in barred {
        m.undefined_when(of.is_based_on(t, position), "the argument's attributes bar this access");
    }
    // Reading memory that never changes is no effect.
    let reads_constant = kind == ModRef::READ && m.world().aliasing.is_immutable(place.aliasing);
    if !(by_argument && otherwise || reads_constant) {
        let is_exempt = m.objects().is_kind(t, of, |kind| {
            matches!(kind, ObjectKind::Stack | ObjectKind::Heap | ObjectKind::Constant)
        });
        let is_based = t.is_nonzero(of.base(t));
        // A captured argument may come back as a pointer that is not known to be based on it.
        let promises = &m.execution().promises;
        let is_copy = |&(position, object): &(usize, Term)| {
            t.and(m.state().ghost(Ghost::Captured(position)), t.eq(of.object, object))
        };
        let may_be_based =
            t.and(t.bool(promises.permissions.trusts_copies), t.any(promises.arguments.iter().map(is_copy)));
        let allowed = t.any([
            t.and(t.bool(by_argument), t.or(is_based, may_be_based)),
            t.and(t.bool(otherwise), t.not(is_based)),
            is_exempt,
        ]);
        m.undefined_when(t.not(allowed), "the function's memory attribute bars this access");
        if kind == ModRef::READ {
            m.notice(Observation::BarredRead(place, t.not(allowed)));
        }
        // Pointers into no object all look like copies of each other.
        let is_lucky = t.all([t.bool(!otherwise), t.not(is_based), may_be_based, t.is_zero(of.object)]);
        m.approximate_when(is_lucky, Approximation::AccessOutsideObjects);
    }
}

/// Whether the contract bars its callees, and other threads, from freeing an object that is older than the call.
pub fn keeps_older_objects<'m>(m: &impl Machine<'m>) -> bool {
    let attributes = &m.world().contract.attributes;
    attributes.has(Keyword::NoFree) && (m.options().llvm_version >= 23 || attributes.has(Keyword::NoSync))
}

/// Whether an object that is not local may have come from a callee.
pub fn may_be_younger<'m>(m: &impl Machine<'m>, of: Provenance) -> Term {
    let (t, has_called) = (m.terms(), m.state().last_event.possible() != [0]);
    t.and(t.bool(has_called), t.not(m.execution().promises.is_older(t, of)))
}

/// Notes the objects of the arguments, which a `nofree` contract keeps alive.
pub fn keep_arguments<'m>(m: &mut impl Machine<'m>, objects: &[Provenance]) {
    let t = m.terms();
    for &of in objects {
        if m.world().contract.attributes.has(Keyword::NoFree) {
            m.execution_mut().promises.older.push(of.object);
        }
        if keeps_older_objects(m) {
            let death = m.objects().death(t, of);
            m.know(t.or(t.is_zero(death), t.eq(death, t.ones(CLOCK_BITS))));
        }
    }
}

/// The UB of freeing an object that `nofree` covers.
pub fn check_may_free<'m>(m: &mut impl Machine<'m>, of: Provenance) {
    let (t, promises) = (m.terms(), &m.execution().promises);
    let barred: Vec<usize> =
        promises.watched().filter(|&at| !promises.permissions.may_free_through[at]).collect();
    if !promises.permissions.may_free {
        let is_own = m.objects().is_kind(t, of, |kind| kind == ObjectKind::Heap);
        // Only a function that the contract vouches for is given the benefit of the doubt.
        let may_be_own =
            t.and(t.bool(m.world().contract.attributes.has(Keyword::NoFree)), may_be_younger(m, of));
        m.undefined_when(t.not(t.or(is_own, may_be_own)), "the function is nofree");
    }
    for position in barred {
        m.undefined_when(of.is_based_on(t, position), "the argument is nofree");
    }
}

/// From here on, it is UB for the object to be freed when `condition` holds.
pub fn protect<'m>(m: &mut impl Machine<'m>, of: Provenance, condition: Term) {
    let when = m.terms().and(m.active(), condition);
    m.execution_mut().promises.protected.push((when, of));
    outlive_calls(m, of, condition);
}

/// From here on, LLVM up to 22 may speculate loads from the object when `condition` holds. So no unknown callee
/// is taken to free it. The function itself may, as `delete this` does.
pub fn allow_speculation<'m>(m: &mut impl Machine<'m>, of: Provenance, condition: Term) {
    let when = m.terms().and(m.active(), condition);
    m.execution_mut().promises.speculatable.push((when, of));
    outlive_calls(m, of, condition);
}

fn outlive_calls<'m>(m: &mut impl Machine<'m>, of: Provenance, condition: Term) {
    let t = m.terms();
    if of.reach.has(Reach::EXTERNAL) {
        let death = m.objects().death(t, of);
        let mut dies = t.all([condition, t.ult(m.state().clock, death), t.ne(death, t.ones(CLOCK_BITS))]);
        if let Some(horizon) = m.execution().promises.horizon {
            dies = t.and(dies, t.ule(death, horizon));
        }
        m.undefined_when(dies, "a call frees the object");
    }
}

/// The UB of freeing a protected object when `condition` holds.
pub fn check_protections<'m>(m: &mut impl Machine<'m>, object: Provenance, condition: Term) {
    let t = m.terms();
    m.undefined_when(
        t.and(condition, m.execution().promises.protects(t, object)),
        "the object may not be freed",
    );
}
