//! Where the source puts its locals, and the failures that another placement might excuse.

use refines_ir::{CastOp, Instruction};
use refines_semantics::machine::Context;
use refines_semantics::memory;
use refines_semantics::model::{Approximation, ObjectKind, Place};
use refines_semantics::value::{Lane, Provenance};
use refines_term::{Op, Substitution, Term};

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
    let (t, pointer) = (m.terms(), m.plain_lane(pointer));
    let of = pointer.provenance.filter(|_| m.side == Side::Source && t.as_const(pointer.bits).is_none());
    m.pair.exposed.extend(of.map(|of| (space, of.object)));
}

/// LLVM takes a pointer that is rebuilt from an integer to stay with the object that it came from.
pub fn note_rebuilt(m: &mut PairMachine<'_, '_>, space: u32, pointer: Lane, found: Provenance) {
    let (t, exposed) = (m.terms(), m.pair.exposed.iter().filter(|&&(from, _)| from == space));
    // A pointer without provenance may be made of the bytes of one to a local.
    let is_origin = |object| {
        let is_bare = t.bool(t.is_zero(object) == Term::TRUE);
        t.or(t.eq(object, found.object), t.and(is_bare, found.is_local(t)))
    };
    let origins: Vec<Term> = exposed.map(|&(_, object)| is_origin(object)).collect();
    if let Some(of) = pointer.provenance.filter(|_| m.side == Side::Source && !origins.is_empty()) {
        let strays = t.and(of.is_wildcard(t), t.not(t.any(origins)));
        m.approximate_when(strays, Approximation::RebuiltPointerStrays);
    }
}

/// The source may place a local where an integer that owes nothing to its address does not lead.
pub fn note_guessed_address(m: &mut PairMachine<'_, '_>, pointer: Lane, found: Provenance) {
    let t = m.terms();
    let is_wildcard = pointer.provenance.map_or(Term::FALSE, |of| of.is_wildcard(t));
    if m.side == Side::Source && is_wildcard != Term::FALSE && is_uninformed(m, pointer.bits) {
        for (id, is) in memory::local_candidates(m, found) {
            let object = m.objects().get(id);
            if object.kind != ObjectKind::Exclusive {
                let is_guess = t.all([is_wildcard, is, is_independent(m, pointer.bits, object.address)]);
                m.approximate_when(is_guess, Approximation::LocalPlacement);
            }
        }
    }
}

/// Whether the bits owe nothing to the environment's answers, which may hand back an address that it has been told.
fn is_uninformed(m: &PairMachine<'_, '_>, bits: Term) -> bool {
    let t = m.terms();
    let is_made_of_arguments = || {
        let given = t.cone(&Vec::from_iter(m.pair.promised.arguments.iter().flatten().map(|lane| lane.bits)));
        let is_unknown = |it: &Term| matches!(t.op(*it), Op::Var | Op::Apply(_) | Op::Read { .. });
        t.cone(&[bits]).iter().all(|it| !is_unknown(it) || given.contains(it))
    };
    m.state().last_event.possible() == [0] || is_made_of_arguments()
}

/// The source places a local that has no partner away from the pointers that it is compared with.
pub fn keep_apart(m: &mut PairMachine<'_, '_>, space: u32, a: Lane, b: Lane) {
    let t = m.terms();
    let [a, b] = [a, b].map(|lane| m.plain_lane(lane));
    for (own, other) in [(a, b), (b, a)] {
        let (Some(of_own), Some(of_other)) = (own.provenance, other.provenance) else { continue };
        for (id, is) in memory::local_candidates(m, of_own) {
            let object = m.objects().get(id);
            let has_escaped = m.execution.state.locals[&id].escaped != Term::FALSE;
            if m.side == Side::Source && object.kind != ObjectKind::Exclusive {
                let unrelated = t.all([m.active(), is, t.ne(of_other.object, object.number)]);
                if has_escaped {
                    if unrelated != Term::FALSE && is_uninformed(m, other.bits) {
                        let is_chance =
                            t.and(is_independent(m, other.bits, object.address), t.eq(own.bits, other.bits));
                        m.execution
                            .world
                            .approximate(t.and(unrelated, is_chance), Approximation::LocalPlacement);
                    }
                    continue;
                }
                if !m.pair.pairing.unpaired.contains(&id) {
                    m.execution.world.approximate(
                        t.and(unrelated, t.eq(own.bits, other.bits)),
                        Approximation::LocalPlacement,
                    );
                    continue;
                }
                let (of, mut size, address) = (m.objects().provenance(t, id), object.size, object.address);
                let start = memory::mapped_start(m, space, of, address);
                // The pointer may lie outside its object, and some placement keeps it away all the same.
                let gap = t.sub(t.sub(own.bits, t.resize(start, t.width(own.bits))), other.bits);
                let is_avoidable =
                    t.all([unrelated, is_independent(m, gap, address), t.eq(own.bits, other.bits)]);
                let is_elided = m.world().lazy_facts.elided.contains(&id);
                if m.config.loops.cuts_any() && !is_elided {
                    // A loop may compare a pointer at every offset.
                    m.execution.world.approximate(is_avoidable, Approximation::LocalPlacement);
                } else {
                    m.know(t.not(is_avoidable));
                }
                if is_elided {
                    // No placement may keep all of a huge object away.
                    size = t.umin(size, m.objects().elided_size(t));
                }
                let is_independent = is_independent(m, other.bits, address);
                let distance = t.sub(memory::mapped_address(m, space, other.bits), start);
                m.know(t.implies(t.and(unrelated, is_independent), t.ugt(distance, size)));
                if !m.execution.frame.flow.reads_addresses {
                    let meet = t.all([unrelated, t.not(is_independent), t.ule(distance, size)]);
                    m.execution.world.approximate(meet, Approximation::LocalPlacement);
                }
            }
        }
    }
}

/// A condition that a query can make false, unless `bits` are the same wherever the source puts the object at
/// `address`. Only then is there a placement that avoids them.
fn is_independent(m: &PairMachine<'_, '_>, bits: Term, address: Term) -> Term {
    let t = m.terms();
    let is_taken = |it: &Instruction| matches!(it.op, refines_ir::Op::Cast { op: CastOp::PtrToAddr, .. });
    // The unknowns at the head of a loop do not show what they were computed from.
    if m.config.loops.cuts_any() && m.execution.frame.body.instructions().any(is_taken) {
        return Term::FALSE;
    }
    let (mut moved, parts) = (Substitution::anywhere(), t.cone(&[bits]));
    for variable in
        t.cone(&[address]).into_iter().filter(|part| t.op(*part) == Op::Var && parts.contains(part))
    {
        moved.insert(variable, t.var(t.width(variable)));
    }
    t.eq(bits, moved.apply(t, bits))
}

/// The address of a local depends on its partner, which may have been guessed wrongly.
pub fn doubt_guessed_pairing(m: &mut PairMachine<'_, '_>, of: Provenance) {
    if m.pair.pairing.is_guess {
        let is_own =
            m.objects().is_kind(m.terms(), of, |kind| matches!(kind, ObjectKind::Stack | ObjectKind::Heap));
        m.approximate_when(is_own, Approximation::LocalPairing);
    }
}
