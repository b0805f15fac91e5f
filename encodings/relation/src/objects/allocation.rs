//! Gives each allocation of the source the target's object that it stands for.

use refines_ir::Instruction;
use refines_semantics::machine::{Allocation, Context};
use refines_semantics::memory;
use refines_semantics::model::{Approximation, Error, ObjectKind, Result};
use refines_semantics::value::ObjectId;
use refines_term::Term;

use crate::machine::PairMachine;
use crate::marks::TARGET_COMMITMENT;
use crate::side::Side;
use crate::witness;

/// The object of an `alloca` or of an allocator's call, and when the allocation fails.
pub fn allocate(m: &mut PairMachine<'_, '_>, request: &Allocation<'_>) -> Result<(ObjectId, Term)> {
    let (t, &Allocation { instruction, kind, size, align, .. }) = (m.terms(), request);
    if kind == ObjectKind::Stack && m.is_in_cut_loop() {
        return Err(Error::Declined("the loop has an alloca"));
    }
    let partner = find_partner(m, instruction, kind, size, align);
    if kind == ObjectKind::Stack {
        return Ok((
            partner.unwrap_or_else(|| add_unpaired(m, instruction, kind, size, align, Term::TRUE)),
            Term::FALSE,
        ));
    }
    let chosen = match (m.side, partner) {
        (Side::Target, _) => t.marked_var(1, TARGET_COMMITMENT),
        // Were the source free to fail, any use of an unchecked result would excuse everything.
        (Side::Source, Some(id)) => {
            t.and(m.pair.pairing.failures[&id], witness::commit_source(m, Term::TRUE, true))
        }
        (Side::Source, None) => Term::FALSE,
    };
    let fails = t.or(request.is_too_large, chosen);
    let id = partner.unwrap_or_else(|| add_unpaired(m, instruction, kind, size, align, t.not(fails)));
    if m.side == Side::Target {
        m.pair.pairing.failures.insert(id, chosen);
        return Ok((id, fails));
    }
    m.approximate_when(t.and(t.bool(request.failure_is_poison), fails), Approximation::NonNullAllocation);
    if partner.is_none() {
        m.approximate_when(fails, Approximation::HugeAllocation);
        let is_similar = m
            .pair
            .pairing
            .offered()
            .map(|id| m.objects().get(id))
            .any(|theirs| theirs.kind == kind && t.ne(theirs.size, size) != Term::TRUE);
        m.approximate_when(t.bool(is_similar), Approximation::AllocationPairing);
    }
    Ok((id, fails))
}

/// The target's object that the source's instruction stands for, if one fits.
fn find_partner(
    m: &mut PairMachine<'_, '_>,
    instruction: &Instruction,
    kind: ObjectKind,
    size: Term,
    align: u64,
) -> Option<ObjectId> {
    let (t, active) = (m.terms(), m.active());
    let options = if m.side == Side::Source { m.pair.pairing.options(instruction.span) } else { Vec::new() };
    let partner = options.into_iter().find(|&id| {
        let theirs = m.objects().get(id);
        let differ = t.ne(theirs.size, size);
        theirs.kind == kind
            && instruction.ty.address_space() == Some(m.execution.world.spaces.declared_in(id))
            && theirs.align >= align
            && differ != Term::TRUE
            && m.is_impossible(t.and(active, differ))
    })?;
    m.pair.pairing.take(partner);
    Some(partner)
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
    if m.execution.frame.flow.reads_addresses {
        let (t, object) = (m.terms(), m.objects().get(id));
        let (address, zeros) =
            (object.address, object.align.trailing_zeros().min(t.width(object.address) - 1));
        let chosen = witness::commit_source(m, t.extract(address, zeros, t.width(address) - zeros), false);
        let address = m.objects().aligned(t, 1 << zeros, |_| chosen);
        m.execution.world.objects.move_to(id, address);
    }
}
