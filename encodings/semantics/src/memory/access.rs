//! The UB of reading and writing through a pointer.

use refines_ir::ModRef;
use refines_term::Term;

use super::escape::local_candidates;
use super::objects::note_placement;
use super::pointer::resolve;
use super::promises::check_promises;
use super::record::record_access;
use crate::machine::{Machine, Observation};
use crate::memory::spaces::address::{bounds_of, shared_address};
use crate::memory::spaces::null::null_is_valid;
use crate::model::{AliasId, Approximation, ObjectKind, Place};
use crate::value::{Lane, Provenance};

/// Has the UB of an access of `len` bytes, which must not be 0, and gives its place.
pub fn require_access<'m>(
    m: &mut impl Machine<'m>,
    space: u32,
    pointer: Lane,
    len: Term,
    align: u64,
    kind: ModRef,
    aliasing: AliasId,
) -> Place {
    let t = m.terms();
    let pointer = m.require_defined(pointer, "the pointer is poison", "the pointer is undef");
    let place = Place { align, aliasing, ..locate(m, space, pointer) };
    let first = m.execution().run.undefined.len();
    require_dereferenceable(m, space, place, len, kind);
    let misaligned = is_misaligned(m, pointer, align);
    m.undefined_when(misaligned, "the pointer is misaligned");
    m.notice(Observation::Aligned(place, align));
    if kind.contains(ModRef::WRITE) {
        m.undefined_when(t.not(m.objects().is_writable(t, place.provenance)), "the object is read-only");
    }
    blame_bytes(m, first, place, len);
    m.notice(Observation::Dereference { space, pointer, place });
    check_promises(m, place, kind);
    record_access(m, place, len, kind);
    place
}

/// UB unless the bytes lie in a live object. A local outside its lifetime may still be read.
pub fn require_dereferenceable<'m>(
    m: &mut impl Machine<'m>,
    space: u32,
    place: Place,
    len: Term,
    kind: ModRef,
) {
    let t = m.terms();
    let (base, size) = bounds_of(m, space, place.provenance);
    let offset = t.sub(place.address, base);
    let inside = t.all([t.ult(offset, size), t.not(t.is_negative(len)), t.ule(t.add(offset, len), size)]);
    let inside = t.or(inside, m.objects().is_unbounded(t, place.provenance));
    m.undefined_when(t.not(inside), "the bytes lie outside the object");
    let may_be_at_null = m.objects().null_is_valid || m.world().spaces.has_casts;
    if may_be_at_null && !null_is_valid(m, space) {
        m.undefined_when(t.is_zero(place.address), "the pointer is null");
    }
    let mut alive = m.world().is_alive(t, m.state(), place.provenance);
    if !kind.contains(ModRef::WRITE) {
        let locals = local_candidates(m, place.provenance).into_iter();
        let slots = locals.filter(|&(id, _)| m.objects().get(id).kind == ObjectKind::Stack);
        alive = t.or(alive, t.any(slots.map(|(_, is)| is)));
        if m.execution().promises.may_have_freed_speculatable {
            let is_speculatable = m.execution().promises.is_speculatable(t, place.provenance);
            if !m.may_speculate() {
                m.undefined_when(t.and(t.not(alive), is_speculatable), "the object is dead");
            }
            alive = t.or(alive, is_speculatable);
        }
    }
    if m.execution().promises.may_have_freed_older {
        m.approximate_when(t.not(alive), Approximation::FreedUnderNoFree);
    }
    m.undefined_when(t.not(alive), "the object is dead");
    note_placement(m, space, place.provenance, false);
}

/// UB if `applies` holds and `len` bytes at a defined pointer cannot be read. Gives its object.
pub fn require_readable<'m>(
    m: &mut impl Machine<'m>,
    space: u32,
    pointer: Lane,
    len: Term,
    applies: Term,
) -> Provenance {
    let place = locate(m, space, pointer);
    let applies = m.terms().and(applies, m.terms().is_nonzero(len));
    let first = m.execution().run.undefined.len();
    m.when(applies, |m| require_dereferenceable(m, space, place, len, ModRef::READ));
    blame_bytes(m, first, place, len);
    place.provenance
}

/// The place `bytes` further on.
pub fn advance<'m>(m: &impl Machine<'m>, place: Place, bytes: u64) -> Place {
    let align = place.align.min(1 << bytes.trailing_zeros().min(32));
    Place { address: m.terms().add(place.address, m.amount(bytes)), align, ..place }
}

/// Where a pointer into `space` leads. It must have no pick.
pub fn locate<'m>(m: &mut impl Machine<'m>, space: u32, pointer: Lane) -> Place {
    let provenance = pointer.provenance.expect("a pointer has a provenance");
    let provenance = resolve(m, space, provenance, pointer.bits);
    let address = shared_address(m, space, pointer.bits, provenance);
    Place { provenance, address, align: 1, aliasing: AliasId::NONE }
}

/// Notes the bytes that the UB from index `first` on concerns.
pub fn blame_bytes<'m>(m: &mut impl Machine<'m>, first: usize, place: Place, len: Term) {
    for undefined in &mut m.execution_mut().run.undefined[first..] {
        undefined.access = Some((place.location(), len));
    }
}

/// Whether an address is no multiple of `align`.
pub fn is_misaligned<'m>(m: &mut impl Machine<'m>, pointer: Lane, align: u64) -> Term {
    let t = m.terms();
    match align.trailing_zeros().min(t.width(pointer.bits)) {
        0 => Term::FALSE,
        zeros => t.is_nonzero(t.trunc(pointer.bits, zeros)),
    }
}
