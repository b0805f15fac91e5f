//! Where the source puts its locals, and the failures that another placement might excuse.

use refines_semantics::machine::Context;
use refines_semantics::memory;
use refines_semantics::model::{Approximation, ObjectKind, Place};
use refines_semantics::value::{Lane, Provenance};
use refines_term::Term;

use crate::machine::PairMachine;
use crate::side::Side;

/// The source is UB if it may give a local an address that an access finds misaligned.
pub fn note_overaligned(m: &mut PairMachine<'_, '_>, place: Place, align: u64) {
    let t = m.terms();
    if m.side == Side::Source {
        let objects = m.objects();
        let is_loose =
            |&(id, _): &(_, Term)| objects.get(id).kind == ObjectKind::Stack && objects.get(id).align < align;
        let loose =
            t.any(objects.candidates(t, place.provenance).into_iter().filter(is_loose).map(|(_, is)| is));
        m.approximate_when(loose, Approximation::MisalignedLocal);
    }
}

/// Notes that a pointer becomes an integer.
pub fn note_exposed(m: &mut PairMachine<'_, '_>, space: u32, pointer: Lane) {
    let of = m.plain_lane(pointer).provenance.filter(|_| m.side == Side::Source && space == 0);
    m.pair.exposed.extend(of.map(|of| of.object));
}

/// LLVM takes a pointer that is rebuilt from an integer to stay with the object that it came from.
pub fn note_rebuilt(m: &mut PairMachine<'_, '_>, space: u32, pointer: Lane, found: Provenance) {
    let (t, exposed) = (m.terms(), &m.pair.exposed);
    if let Some(of) =
        pointer.provenance.filter(|_| m.side == Side::Source && space == 0 && !exposed.is_empty())
    {
        let strays =
            t.and(of.is_wildcard(t), t.not(t.any(exposed.iter().map(|&object| t.eq(object, found.object)))));
        m.approximate_when(strays, Approximation::RebuiltPointerStrays);
    }
}

/// The source places a local that has no partner away from the pointers that it is compared with.
pub fn keep_apart(m: &mut PairMachine<'_, '_>, space: u32, a: Lane, b: Lane) {
    let t = m.terms();
    let [a, b] = [a, b].map(|lane| m.plain_lane(lane));
    for (own, other) in [(a, b), (b, a)] {
        let (Some(of_own), Some(of_other)) = (own.provenance, other.provenance) else { continue };
        for (id, is) in memory::local_candidates(m, of_own) {
            let object = m.objects().get(id);
            // Only an exposed address can have gone into the other pointer's.
            if m.side == Side::Source
                && m.execution.state.locals[&id].escaped == Term::FALSE
                && object.kind != ObjectKind::Exclusive
            {
                let unrelated = t.all([m.active(), is, t.ne(of_other.object, object.number)]);
                if !m.pair.pairing.unpaired.contains(&id) {
                    m.execution.world.approximate(
                        t.and(unrelated, t.eq(own.bits, other.bits)),
                        Approximation::LocalPlacement,
                    );
                    continue;
                }
                let (of, size) = (m.objects().provenance(t, id), object.size);
                let start = memory::mapped_start(m, space, of, object.address);
                let distance = t.sub(memory::mapped_address(m, space, other.bits), start);
                m.know(t.implies(unrelated, t.ugt(distance, size)));
            }
        }
    }
}

/// The address of a local depends on its partner, which may have been guessed wrongly.
pub fn doubt_guessed_pairing(m: &mut PairMachine<'_, '_>, of: Provenance) {
    if m.pair.pairing.is_guess {
        let is_own =
            m.objects().is_kind(m.terms(), of, |kind| matches!(kind, ObjectKind::Stack | ObjectKind::Heap));
        m.approximate_when(is_own, Approximation::LocalPairing);
    }
}
