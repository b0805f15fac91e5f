//! An object must come from, and go back to, the allocator that the source uses for it.

use refines_semantics::machine::{AllocatorCall, Context, Family};
use refines_semantics::memory::FUNDAMENTAL_ALIGN;
use refines_semantics::model::Approximation;
use refines_semantics::value::{ObjectId, Provenance};
use refines_term::Term;

use crate::machine::PairMachine;
use crate::obligation::{Mismatch, Obligation};
use crate::side::Side;
use crate::state::Free;

/// Requires that the source's `call` makes the target's object in the same way, if anyone else gets to see it.
pub fn require_same_allocator<'m>(m: &mut PairMachine<'_, 'm>, id: ObjectId, call: &AllocatorCall<'m>) {
    let (theirs, target_step) = m.pair.allocations.calls[&id].clone();
    let escapes = m.pair.allocations.escapes(id);
    let types = |call: &AllocatorCall<'m>| Vec::from_iter(call.operands.iter().map(|(_, ty, _)| ty.clone()));
    let mut doubt = (m.pair.allocations.calls.len() > 1).then_some(Approximation::AllocationPairing);
    if theirs.family == call.family {
        m.pair.allocations.of_same_family.insert(id);
    }
    if let (Some(align), None, None) = (call.align, theirs.align, &doubt)
        && m.terms().as_const(align).is_none()
    {
        let (t, own) = (m.terms(), m.objects().get(id).align.max(FUNDAMENTAL_ALIGN));
        let is_less = t.all([
            escapes,
            t.ugt(align, t.int(t.width(align), own)),
            t.is_zero(t.and(align, t.sub(align, t.int(t.width(align), 1)))),
        ]);
        let claim = Mismatch::Claim("does not ask for the alignment that the source does".to_owned());
        m.require(Obligation { target_step, ..m.obligation(claim, is_less) });
    }
    let first = m.pair.obligations.len();
    if theirs.family == call.family && types(&theirs) == types(call) {
        for ((_, _, ours), (position, ty, theirs)) in call.operands.iter().zip(&theirs.operands) {
            m.require_refined(Mismatch::Argument(*position, ty.clone()), escapes, ours, theirs, target_step);
        }
    } else {
        if let (Family::Named(name), true) = (call.family, theirs.family == call.family) {
            doubt = Some(Approximation::UnknownAllocator(name.to_owned()));
        }
        let claim = Mismatch::Claim("takes the object from another allocator".to_owned());
        m.require(Obligation { target_step, ..m.obligation(claim, escapes) });
    }
    m.pair.obligations[first..].iter_mut().for_each(|obligation| obligation.doubt = doubt.clone());
}

/// Notes that a call frees an object if `condition` holds.
pub fn note_free<'m>(m: &mut PairMachine<'_, 'm>, call: &AllocatorCall<'m>, of: Provenance, condition: Term) {
    let when = m.terms().and(m.active(), condition);
    m.pair.allocations.frees.push(Free {
        side: m.side,
        when,
        of,
        call: call.clone(),
        step: m.execution.step,
    });
}

/// Requires that the target frees each object as the source does. One that it allocates in a way of its own
/// must go back to that family. To be called on the source, at its end.
pub fn require_same_deallocators(m: &mut PairMachine<'_, '_>) {
    let t = m.terms();
    let (ours, theirs): (Vec<Free<'_>>, Vec<Free<'_>>) =
        std::mem::take(&mut m.pair.allocations.frees).into_iter().partition(|free| free.side == Side::Source);
    for free in theirs {
        let (mut is_own, mut is_foreign) = (Term::FALSE, Term::FALSE);
        for (id, is) in m.objects().candidates(t, free.of) {
            let made = m.pair.allocations.calls.get(&id).map(|(call, _)| call.family);
            if let (Some(Family::Named(made)), Family::Named(freed)) = (made, free.call.family)
                && !m.pair.allocations.of_same_family.contains(&id)
            {
                (is_own, is_foreign) = (t.or(is_own, is), t.or(is_foreign, t.and(is, t.bool(made != freed))));
            }
        }
        let is_twin =
            |it: &Free<'_>| (it.when, it.of.object) == (free.when, free.of.object) && it.call == free.call;
        let mut differs = Term::FALSE;
        if !ours.iter().any(is_twin) {
            for other in ours.iter().filter(|other| other.call != free.call) {
                let is_same_object = t.and(other.when, t.eq(other.of.object, free.of.object));
                differs = t.or(differs, t.and(is_same_object, t.not(is_refined(m, other, &free))));
            }
        }
        let claim =
            Mismatch::Claim("frees the object with another deallocator, or other arguments".to_owned());
        let when = t.and(free.when, t.ite(is_own, is_foreign, differs));
        m.require(Obligation { target_step: free.step, ..Obligation::never(claim, when) });
    }
}

/// Whether the target's free may stand for the source's. An argument that it adds must be the object's size.
fn is_refined(m: &mut PairMachine<'_, '_>, ours: &Free<'_>, theirs: &Free<'_>) -> Term {
    let (t, size) = (m.terms(), m.execution.world.bounds(m.execution.terms, theirs.of, true).1);
    let mut conditions = vec![t.bool(ours.call.family == theirs.call.family)];
    for (index, (_, ty, value)) in theirs.call.operands.iter().enumerate() {
        let wanted = ours.call.operands.get(index).filter(|(_, wanted, _)| wanted == ty);
        for (at, &lane) in value.iter().enumerate() {
            let (varies, lane) = (m.may_vary(lane), m.plain_lane(lane));
            let is = |bits| t.and(t.not(t.or(varies, lane.poison)), t.eq(lane.bits, bits));
            conditions.push(match wanted.map(|(_, _, value)| value[at]) {
                Some(own) => {
                    let (is_open, own) = (m.may_vary(own), m.plain_lane(own));
                    t.any([is_open, own.poison, is(own.bits)])
                }
                None => is(t.resize(size, t.width(lane.bits))),
            });
        }
    }
    t.all(conditions)
}
