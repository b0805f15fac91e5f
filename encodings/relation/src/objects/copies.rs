//! What the source may do at a copy or a store of undef that the target has lost.

use refines_ir::Op;
use refines_semantics::machine::Context;
use refines_semantics::memory;
use refines_semantics::model::{Assumption, Place};
use refines_semantics::value::{Lane, Location, Provenance};
use refines_term::Term;

use crate::machine::PairMachine;
use crate::side::Side;

/// Whether the current instruction is one of those.
pub fn is_lost_move(m: &PairMachine<'_, '_>) -> bool {
    let is_lost =
        |step: usize| m.pair.byte_moves.lost.contains(&m.execution.run.steps[step].instruction.span);
    m.side == Side::Source && m.execution.step.is_some_and(is_lost)
}

/// Notes that `len` bytes are copied to a place.
pub fn note_copy(m: &mut PairMachine<'_, '_>, to: Place, len: Term) {
    if m.side == Side::Source && !m.pair.byte_moves.lost.is_empty() {
        let active = m.active();
        m.pair.byte_moves.copies.push((active, to, len));
    }
}

/// The most bytes of a loaded aggregate that are searched for poison.
const MAX_AGGREGATE: u64 = 4096;

/// Notes whether the current `load`, if it is of an aggregate, has met poison in any byte.
pub fn note_aggregate_load(m: &mut PairMachine<'_, '_>, pointer: Lane) {
    let Some(load) = m.execution.step.map(|step| m.execution.run.steps[step].instruction) else { return };
    if m.side == Side::Target || m.pair.byte_moves.lost.is_empty() || !load.ty.is_aggregate() {
        return;
    }
    let (size, space) = (memory::store_size(m, &load.ty), m.type_of(load.operands()[0]).address_space());
    let (Some(result), Some(space), 1..=MAX_AGGREGATE, []) =
        (load.result, space, size, &m.frame().callers[..])
    else {
        return;
    };
    let bytes = m.when(Term::FALSE, |m| {
        let pointer = m.plain_lane(pointer);
        let place = memory::locate(m, space, pointer);
        memory::read_bytes(m, place, size as u32, false)
    });
    m.pair.byte_moves.loaded_poison.extend(bytes.ok().map(|bytes| (result, bytes.lane.poison)));
}

/// When the aggregate that the current instruction stores was loaded from bytes of which one was poison.
pub fn copies_poison(m: &PairMachine<'_, '_>) -> Term {
    let stored = m.execution.step.and_then(|step| match &m.execution.run.steps[step].instruction.op {
        Op::Store { value, .. } => m.pair.byte_moves.loaded_poison.get(&value.as_local()?),
        _ => None,
    });
    stored.copied().unwrap_or(Term::FALSE)
}

/// The source's byte at a location, without its provenance if a copy has written it and the target's has none.
pub(super) fn as_compared(m: &mut PairMachine<'_, '_>, at: Location, ours: Lane, theirs: Lane) -> Lane {
    let t = m.terms();
    let Some((own, other)) = ours.provenance.zip(theirs.provenance).filter(|(a, b)| a.object != b.object)
    else {
        return ours;
    };
    let is_copied = t.any(m.pair.byte_moves.copies.iter().map(|&(active, to, len)| {
        t.all([active, t.eq(to.provenance.object, at.object), t.ult(t.sub(at.address, to.address), len)])
    }));
    let provenance = Provenance::ite(t, t.and(is_copied, t.is_zero(other.object)), Provenance::none(t), own);
    if provenance.object != own.object {
        m.assume(Assumption::BytesAsIntegers);
    }
    Lane { provenance: Some(provenance), ..ours }
}
