//! Gives each allocation of the source the target's object that it stands for.

use refines_ir::Instruction;
use refines_semantics::machine::{Allocation, AllocatorCall, Context};
use refines_semantics::memory;
use refines_semantics::model::{Approximation, ObjectKind, Result};
use refines_semantics::value::ObjectId;
use refines_term::Term;

use super::families::require_same_allocator;
use crate::machine::PairMachine;
use crate::marks::TARGET_COMMITMENT;
use crate::side::Side;
use crate::witness;

/// The object of an `alloca` or of an allocator's call, and when the allocation fails.
pub fn allocate<'m>(m: &mut PairMachine<'_, 'm>, request: &Allocation<'m>) -> Result<(ObjectId, Term)> {
    let (t, &Allocation { instruction, kind, size, align, .. }) = (m.terms(), request);
    let Some(call) = &request.call else {
        let partner = find_shared_slot(m, request).or_else(|| find_partner(m, request));
        let partner = partner.or_else(|| find_larger_slot(m, request));
        let id = partner.unwrap_or_else(|| add_unpaired(m, instruction, kind, size, align, Term::TRUE));
        if m.is_in_cut_loop() {
            m.pair.allocations.repeated.insert(id, m.repetition());
        }
        return Ok((id, Term::FALSE));
    };
    if m.side == Side::Target {
        let chosen = t.marked_var(1, TARGET_COMMITMENT);
        let fails = t.or(request.is_too_large, chosen);
        let id = add_unpaired(m, instruction, kind, size, align, t.not(fails));
        m.pair.pairing.failures.insert(id, chosen);
        m.pair.allocations.calls.insert(id, (call.clone(), m.execution.step));
        return Ok((id, fails));
    }
    let (id, fails) = match find_partner(m, request) {
        Some(id) => {
            require_same_allocator(m, id, call);
            // Were the source free to fail, any use of an unchecked result would excuse everything.
            let chosen = t.and(m.pair.pairing.failures[&id], witness::commit_source(m, Term::TRUE, true));
            (id, t.or(request.is_too_large, chosen))
        }
        None => allocate_alone(m, request),
    };
    m.approximate_when(t.and(t.bool(request.failure_is_poison), fails), Approximation::NonNullAllocation);
    Ok((id, fails))
}

/// A heap object that only the source has. If it is too large, it may fail or be elided: either way, nothing
/// follows about its size.
fn allocate_alone(m: &mut PairMachine<'_, '_>, request: &Allocation<'_>) -> (ObjectId, Term) {
    let (t, &Allocation { instruction, kind, size, align, is_too_large, .. }) = (m.terms(), request);
    let is_rival = |&id: &ObjectId| {
        let theirs = m.execution.world.objects.get(id);
        theirs.kind == kind && theirs.align.max(memory::FUNDAMENTAL_ALIGN) >= align
    };
    for id in m.pair.pairing.offered().filter(is_rival) {
        let is_as_large =
            t.and(m.execution.state.active(t), t.eq(m.execution.world.objects.get(id).size, size));
        m.pair.allocations.rivals.push((is_as_large, id));
    }
    let mut fails = Term::FALSE;
    if is_too_large == Term::TRUE && m.execution.frame.flow.reads_addresses {
        // It can have no address, and whether anything needs one is not followed.
        fails = Term::TRUE;
        m.approximate_when(fails, Approximation::HugeAllocation);
    } else if is_too_large != Term::FALSE {
        fails = t.and(is_too_large, m.when(is_too_large, |m| witness::commit_source(m, Term::FALSE, true)));
    }
    let elided = m.objects().elided_size(t);
    let id = add_unpaired(m, instruction, kind, t.ite(is_too_large, elided, size), align, t.not(fails));
    m.world_mut().objects.lift_bounds(id, is_too_large);
    (id, fails)
}

/// An `alloca` that only the target has may be of any size, so that room for it says nothing of the inputs. To be
/// called on the source, at its end.
pub fn unbind_target_slots(m: &mut PairMachine<'_, '_>) {
    let (t, world) = (m.terms(), &mut m.execution.world);
    let is_open = |&id: &ObjectId| {
        world.objects.get(id).kind == ObjectKind::Stack && t.as_const(world.objects.get(id).size).is_none()
    };
    world.lazy_facts.elided.extend(m.pair.pairing.untaken().filter(is_open));
}

/// Whether the source's instruction may take an object of the target, whatever its size.
fn fits(m: &PairMachine<'_, '_>, request: &Allocation<'_>, id: ObjectId) -> bool {
    let theirs = m.objects().get(id);
    theirs.kind == request.kind
        && m.pair.allocations.repeated.get(&id).copied().unwrap_or_default() == m.repetition()
        && request.instruction.ty.address_space() == Some(m.execution.world.spaces.declared_in(id))
        && theirs.align >= request.align
}

/// The target's object of the same size that the source's instruction stands for, if one fits.
fn find_partner<'m>(m: &mut PairMachine<'_, 'm>, request: &Allocation<'m>) -> Option<ObjectId> {
    if m.side == Side::Target {
        return None;
    }
    let (t, active, mut options) = (m.terms(), m.active(), m.pair.pairing.options(request.instruction.span));
    let call_of =
        |id: &ObjectId| -> Option<&AllocatorCall<'m>> { Some(&m.pair.allocations.calls.get(id)?.0) };
    if request.call.is_some() {
        options.sort_by_key(|id| call_of(id) != request.call.as_ref());
    }
    let partner = options.into_iter().find(|&id| {
        if !fits(m, request, id) {
            return false;
        }
        let differ = t.ne(m.objects().get(id).size, request.size);
        differ != Term::TRUE && m.is_impossible(t.and(active, differ))
    })?;
    m.pair.pairing.take(partner);
    Some(partner)
}

/// Whether a stack object of the target has room for the source's.
fn has_room(m: &PairMachine<'_, '_>, request: &Allocation<'_>, id: ObjectId) -> bool {
    m.side == Side::Source
        && fits(m, request, id)
        && m.terms().ule(request.size, m.objects().get(id).size) == Term::TRUE
}

/// The slot that the target has grown. The source goes on to use only its own bytes of it.
fn find_larger_slot(m: &mut PairMachine<'_, '_>, request: &Allocation<'_>) -> Option<ObjectId> {
    let id = m.pair.pairing.likeliest(request.instruction.span).filter(|&id| has_room(m, request, id))?;
    m.pair.pairing.take(id);
    m.execution.world.objects.resize(id, request.size);
    Some(id)
}

/// The slot into which the target has merged this `alloca` and others.
fn find_shared_slot(m: &mut PairMachine<'_, '_>, request: &Allocation<'_>) -> Option<ObjectId> {
    let id = m.pair.pairing.shared_slot(request.instruction.span).filter(|&id| has_room(m, request, id))?;
    m.pair.pairing.take(id);
    let is_inexact = m.state().locals.contains_key(&id) || m.objects().get(id).size != request.size;
    m.approximate_when(m.terms().bool(is_inexact), Approximation::LocalPairing);
    Some(id)
}

/// Adds the object that an instruction allocates, where it has no partner.
fn add_unpaired(
    m: &mut PairMachine<'_, '_>,
    instruction: &Instruction,
    kind: ObjectKind,
    size: Term,
    align: u64,
    exists: Term,
) -> ObjectId {
    let id = memory::add_local(
        m,
        memory::result_name(m, instruction),
        kind,
        size,
        align,
        m.terms().and(m.active(), exists),
    );
    match m.side {
        Side::Target => m.pair.pairing.offer(instruction.span, id),
        Side::Source => place_unpaired(m, id),
    }
    id
}

/// The address of a local that only the source has is the source's to choose. A proof holds for
/// every legal one; where the program can tell them apart, a counterexample must too.
fn place_unpaired(m: &mut PairMachine<'_, '_>, id: ObjectId) {
    m.pair.pairing.unpaired.insert(id);
    if m.terms().as_const(m.objects().get(id).size).is_none() {
        m.execution.world.lazy_facts.elided.insert(id);
    }
    if m.execution.frame.flow.reads_addresses {
        let (t, object) = (m.terms(), m.objects().get(id));
        let (address, zeros) =
            (object.address, object.align.trailing_zeros().min(t.width(object.address) - 1));
        let chosen = witness::commit_source(m, t.extract(address, zeros, t.width(address) - zeros), false);
        let address = m.objects().aligned(t, 1 << zeros, |_| chosen);
        m.execution.world.objects.move_to(id, address);
    }
}
