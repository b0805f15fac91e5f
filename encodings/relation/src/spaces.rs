//! What LLVM assumes when it moves a pointer to another address space, and which counterexamples
//! therefore show nothing.

use refines_ir::Op;
use refines_semantics::machine::Context;
use refines_semantics::memory;
use refines_semantics::model::{Approximation, Assumption};
use refines_semantics::value::{Lane, Provenance, Reach};
use refines_term::Term;

use crate::machine::PairMachine;
use crate::side::Side;

/// Notes the provenance of a pointer that the source converts to an integer.
pub fn note_pointer_to_int(m: &mut PairMachine<'_, '_>, space: u32, pointer: Lane) {
    let of = pointer.provenance.filter(|of| of.reach != Reach::default());
    if m.world().spaces.are_several && m.side == Side::Source && of.is_some() {
        let address = (memory::map_of(m, space), memory::mapped_address(m, space, pointer.bits));
        m.pair.converted.entry(address).or_insert(of);
    }
}

/// The provenance of a pointer into `space` that is made from an integer.
///
/// LLVM treats a round trip through an integer that keeps the address as an `addrspacecast`. Where the
/// target has removed such a round trip, the source's pointer has the object that it started with.
pub fn round_trip_provenance(m: &mut PairMachine<'_, '_>, space: u32, bits: Term) -> Provenance {
    if m.world().spaces.are_several {
        let address = (memory::map_of(m, space), memory::mapped_address(m, space, bits));
        if m.side == Side::Target {
            m.pair.converted.insert(address, None);
        } else if let Some(&Some(original)) = m.pair.converted.get(&address) {
            m.assume(Assumption::RebuiltPointer);
            return original;
        }
    }
    Provenance::wildcard(m.terms())
}

/// LLVM takes casts to commute with pointer arithmetic, which is sure only within the pointer's object.
pub fn note_cast(
    m: &mut PairMachine<'_, '_>,
    from: u32,
    pointer: Lane,
    object: Provenance,
    keeps_object: Term,
) {
    if m.side == Side::Source {
        let t = m.terms();
        let is_sound = t.and(keeps_object, memory::is_inside(m, from, pointer.bits, object));
        let is_undef = m.may_vary(pointer);
        let is_stray = t.or(is_undef, t.and(memory::is_object(t, object), t.not(is_sound)));
        memory::approximate_when_plain(m, is_stray, Approximation::CastOutOfBounds);
    }
}

/// The same for arithmetic without `inbounds`, by which a pointer may leave its object.
pub fn note_unchecked_offset(m: &mut PairMachine<'_, '_>, space: u32, base: Term, pointer: Lane) {
    if m.world().spaces.has_casts && m.side == Side::Source {
        let (t, of) = (m.terms(), pointer.provenance.expect("a pointer has a provenance"));
        let [first, object] = [base, pointer.bits].map(|bits| memory::resolve(m, space, of, bits));
        let stays =
            t.and(t.eq(first.object, object.object), memory::is_inside(m, space, pointer.bits, object));
        let is_stray = t.not(t.or(pointer.poison, stays));
        memory::approximate_when_plain(m, is_stray, Approximation::CastOutOfBounds);
    }
}

/// A cast of the source may lose any address. In the target, losing that of an object is a fault.
pub fn note_cast_by_address(m: &mut PairMachine<'_, '_>, of: Provenance, is_null: Term, leaves_space: Term) {
    let t = m.terms();
    let is_fault = if m.side == Side::Target { memory::is_object(t, of) } else { Term::FALSE };
    let is_lost = t.all([leaves_space, t.not(is_null), t.not(is_fault)]);
    memory::approximate_when_plain(m, is_lost, Approximation::CastOutOfBounds);
}

/// LLVM may know that the space to which the target casts reaches the object.
pub fn note_unknown_reach(m: &mut PairMachine<'_, '_>, reaches: Term) {
    if m.side == Side::Target {
        let misses = m.terms().not(reaches);
        memory::approximate_when_plain(m, misses, Approximation::ReachOfSpace);
    }
}

/// LLVM assumes that a flat pointer in memory that only the host writes points into `space`.
pub fn assume_host_pointer(m: &mut PairMachine<'_, '_>, pointer: Lane, space: u32) {
    if m.side == Side::Source {
        let (t, pointer) = (m.terms(), m.plain_lane(pointer));
        let is_global =
            memory::space_reaches(m, space, pointer.provenance.expect("a pointer has a provenance"));
        m.assume(Assumption::FlatPointerIsGlobal);
        m.undefined_when(
            t.and(t.not(pointer.poison), t.not(is_global)),
            "constant memory holds a pointer to memory that is not global",
        );
    }
}

/// The target's volatile access in `space` may be one that the source makes in the flat space.
pub fn note_volatile_access(m: &mut PairMachine<'_, '_>, space: u32) {
    let gpu = m.world().spaces.target.filter(|gpu| gpu.takes_volatile.contains(&space));
    let (Some(gpu), Some(body)) = (gpu, &m.pair.source.function.body) else { return };
    let is_flat_and_volatile = |op: &Op| match op {
        Op::Load { pointer, access } | Op::Store { pointer, access, .. } => {
            access.volatile && body.type_of(pointer).address_space() == Some(gpu.flat)
        }
        _ => false,
    };
    if m.side == Side::Target && body.instructions().any(|instruction| is_flat_and_volatile(&instruction.op))
    {
        m.approximate_when(Term::TRUE, Approximation::VolatileAddressSpace);
    }
}

/// Takes the `range` of an intrinsic's declaration as a fact, unless the target has changed it.
pub fn trust_declared_range(m: &mut PairMachine<'_, '_>, callee: &refines_ir::Function, holds: Term) {
    let in_source = m.pair.source.module.find_function(&callee.name);
    if in_source.is_none_or(|ours| ours.return_attributes.kinds().eq(callee.return_attributes.kinds())) {
        m.know(holds);
    }
}
