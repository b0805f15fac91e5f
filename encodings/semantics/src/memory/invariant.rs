//! Memory that may not change: `llvm.invariant.start` and `!invariant.load`.

use refines_ir::Type;
use refines_term::Term;

use super::access::{advance, locate};
use super::contents::memory_at;
use super::environment::is_probed;
use super::representation::fields_of;
use super::transfer::space_of;
use crate::machine::Machine;
use crate::model::{
    Approximation, Bytes, CallSite, Execution, Ghost, Invariant, Log, ObjectKind, Place, Query, Result,
};
use crate::shape;
use crate::value::{Lane, Provenance, Value, scalar};

/// The most bytes that `llvm.invariant.start` is followed for.
const MAX_INVARIANT_BYTES: u64 = 256;

pub fn start_invariant<'m>(m: &mut impl Machine<'m>, site: &CallSite<'m>) -> Result<Value> {
    let (t, space) = (m.terms(), space_of(m, site, 1));
    let Some(len) = t.as_u64(site.args[0][0].bits).filter(|&len| len <= MAX_INVARIANT_BYTES) else {
        return m.unsupported("llvm.invariant.start of a large or unknown size");
    };

    let pointer = m.plain_lane(site.args[1][0]);
    let token =
        t.int(shape::lane_width(m, &site.instruction.ty), m.execution().promises.invariant.len() as u64);
    let place = locate(m, space, pointer);
    fix_bytes(m, token, place, len)?;
    Ok(scalar(Lane::pointer(token, Provenance::none(t))))
}

/// From here until an `llvm.invariant.end` of `token`, the bytes may not change.
pub fn fix_bytes<'m>(m: &mut impl Machine<'m>, token: Term, place: Place, len: u64) -> Result<()> {
    let (t, memory) = (m.terms(), memory_at(m, place.provenance)?);
    let Execution { state, promises, .. } = m.execution_mut();
    state.raise(t, Ghost::Invariant(promises.invariant.len()), Term::TRUE);
    promises.invariant.push(Invariant { token, place, len, memory });
    let is_probed = is_probed(m, place, len);
    m.approximate_when(is_probed, Approximation::InvariantMemory);
    Ok(())
}

pub fn end_invariant<'m>(m: &mut impl Machine<'m>, token: Term) {
    let t = m.terms();
    let Execution { state, promises, .. } = m.execution_mut();
    for (index, invariant) in promises.invariant.iter().enumerate() {
        let holds = t.and(
            state.ghost(Ghost::Invariant(index)),
            t.ne(token, t.resize(invariant.token, t.width(token))),
        );
        state.ghosts.insert(Ghost::Invariant(index), holds);
    }
}

/// Has the UB of reading bytes that have changed although they are invariant, and gives them as they
/// were, so that undef ones draw on the same set.
pub fn keep_invariants<'m>(m: &mut impl Machine<'m>, query: Query, mut now: Bytes) -> Bytes {
    let t = m.terms();
    for (index, invariant) in m.execution().promises.invariant.clone().into_iter().enumerate() {
        let Some(slack) = invariant.len.checked_sub(query.len.into()) else { continue };
        let inside = t.ule(t.sub(query.at.address, invariant.place.address), m.amount(slack));
        let applies = t.all([
            m.state().ghost(Ghost::Invariant(index)),
            t.eq(query.at.object, invariant.place.provenance.object),
            inside,
        ]);
        if applies != Term::FALSE {
            let then = m.world_mut().read(t, invariant.memory, query);
            let changed = has_changed(m, then, now);
            m.undefined_when(t.and(applies, changed), "the invariant memory has changed");
            now = Bytes::ite(t, applies, then, now);
        }
    }
    now
}

/// UB unless memory that is not local still holds what it did at the entry.
pub fn require_unchanged<'m>(m: &mut impl Machine<'m>, place: Place, ty: &Type) -> Result<()> {
    let (t, versions) = (m.terms(), [Log::INITIAL, m.state().memory]);
    let is_own = m.objects().is_kind(t, place.provenance, |kind| kind != ObjectKind::Global);
    for field in fields_of(m, ty)?.into_iter().filter(|_| is_own != Term::TRUE) {
        let at = advance(m, place, field.offset);
        let (len, wants_pointer) = (field.bits.div_ceil(8), field.ty.is_pointer());
        let query = Query { at: at.location(), len, align: at.align, wants_pointer, aliasing: at.aliasing };
        let [then, now] = versions.map(|memory| m.world_mut().read(t, memory, query));
        let mut changed = has_changed(m, then, now);
        // Which of the bytes are undef may not change either.
        for offset in (0..len).filter(|_| len > 1 && then.lane != now.lane) {
            let at = advance(m, at, offset.into()).location();
            let byte = Query { at, len: 1, align: 1, wants_pointer: false, ..query };
            let [then, now] = versions.map(|memory| m.world_mut().read(t, memory, byte).lane);
            changed = t.or(changed, t.ne(m.may_vary(then), m.may_vary(now)));
        }
        m.undefined_when(t.and(t.not(is_own), changed), "the invariant memory has changed");
    }
    Ok(())
}

/// Whether two readings of the same bytes differ in any respect.
pub fn has_changed<'m>(m: &mut impl Machine<'m>, then: Bytes, now: Bytes) -> Term {
    let (t, undefs) = (m.terms(), m.undefs());
    let [(a, a_varies), (b, b_varies)] =
        [then.lane, now.lane].map(|lane| (undefs.plain_lane(t, lane), undefs.may_vary(t, lane)));
    t.any([a.differs(t, b), t.ne(a.poison, b.poison), t.ne(a_varies, b_varies)])
}
