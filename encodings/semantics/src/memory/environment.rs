//! What the environment chooses: unknown values, unknown bytes, and the changes that an unknown call makes.

use refines_ir::Type;
use refines_term::Term;

use super::contents::regions_of;
use super::escape::{escaped_locals, local_candidates};
use super::objects::mark_freed;
use crate::machine::{Machine, Observation};
use crate::model::{Contents, EffectKind, Execution, Havoc, MemoryId, Place, Region, Result, World};
use crate::shape;
use crate::value::{Lane, ObjectId, Origin, Provenance, SERIAL_BITS, Value};

/// An unknown thing to throw.
pub fn unknown_exception<'m>(m: &mut impl Machine<'m>, choose: impl FnMut(u32) -> Term) -> Result<Value> {
    m.world().exception_type.clone().map_or(Ok(Value::new()), |ty| unknown_value(m, &ty, true, choose))
}

/// What is thrown when an object cannot be allocated.
pub fn allocation_failure<'m>(m: &mut impl Machine<'m>, id: ObjectId) -> Result<Value> {
    let t = m.terms();
    let exception = unknown_exception(m, |width| t.var(width))?;
    Ok(m.world_mut().allocation_failures.entry(id).or_insert(exception).clone())
}

/// An unknown value, made of the terms that `choose` gives for each width in turn.
pub fn unknown_value<'m>(
    m: &mut impl Machine<'m>,
    ty: &Type,
    is_defined: bool,
    mut choose: impl FnMut(u32) -> Term,
) -> Result<Value> {
    let t = m.terms();
    let (locals, reach) = escaped_locals(m);
    let mut value = Value::new();
    for ty in shape::lane_types(m, ty)? {
        let plain = choose(shape::lane_width(m, &ty));
        let [is_undef, poison] = [m.options().undef_inputs, m.options().poison_inputs]
            .map(|may| if may && !is_defined { choose(1) } else { Term::FALSE });
        let provenance = ty
            .is_pointer()
            .then(|| Provenance::unknown(t, choose(SERIAL_BITS + u32::from(!locals.is_empty())), reach));
        if let Some(provenance) = provenance {
            m.know(provenance.names_only(t, &locals));
        }
        // What a function has computed is not just defined, undef or poison.
        if m.options().is_region {
            value.push(m.undefs().exactly_opaque(t, Lane { bits: plain, poison, provenance }, is_undef));
            continue;
        }
        if let Some(provenance) = provenance {
            m.know(t.implies(is_undef, t.is_zero(provenance.object)));
        }
        value.push(Lane { bits: m.undefs().masked(t, Origin::Input, plain, is_undef), poison, provenance });
    }
    Ok(value)
}

/// Whether the probe may be on one of those bytes. All locals are probed at one address.
pub fn is_probed<'m>(m: &impl Machine<'m>, place: Place, len: u64) -> Term {
    let (t, probe) = (m.terms(), m.objects().probe);
    let in_object = t.or(t.eq(probe.object, place.provenance.object), place.provenance.is_local(t));
    t.and(in_object, t.ult(t.sub(probe.address, place.address), m.amount(len)))
}

/// New contents, in which pointers may name the locals that have escaped.
pub fn unknown_memory<'m>(m: &mut impl Machine<'m>) -> MemoryId {
    let (locals, reach) = escaped_locals(m);
    let contents =
        Contents::new(m.terms(), m.options().undef_inputs, m.options().poison_inputs, locals, reach);
    let is_opaque = m.options().is_region;
    m.world_mut().log.unknown(Contents { is_opaque, ..contents })
}

/// Lets an unknown call have its effect on memory.
pub fn apply_havoc<'m>(m: &mut impl Machine<'m>, havoc: &Havoc) {
    let t = m.terms();
    let mut changed_locals: imbl::OrdMap<ObjectId, Term> = imbl::OrdMap::new();
    for &(when, pointer) in &havoc.objects {
        m.trace(when, EffectKind::Clobber(Some(pointer.object)));
        for (id, is) in local_candidates(m, pointer) {
            let before = changed_locals.get(&id).copied().unwrap_or(Term::FALSE);
            changed_locals.insert(id, t.or(before, t.and(when, is)));
        }
        if !havoc.shared && regions_of(m, pointer).contains(&Region::Shared) {
            let Execution { state, world: World { log, .. }, .. } = m.execution_mut();
            let contents = log.overwrite(havoc, state.memory);
            let changed = log.only(pointer.object, contents, state.memory);
            state.memory = log.merge(when, changed, state.memory);
            m.notice(Observation::Clobbered(Region::Shared));
        }
    }
    if havoc.shared {
        m.trace(Term::TRUE, EffectKind::Clobber(None));
        let Execution { state, world, .. } = m.execution_mut();
        state.memory =
            if havoc.reads_shared { havoc.contents } else { world.log.overwrite(havoc, state.memory) };
        m.notice(Observation::Clobbered(Region::Shared));
    }
    for (id, when) in changed_locals {
        let local = m.state().locals[&id];
        if !m.execution().promises.is_read_only(id) {
            let contents = m.world_mut().log.overwrite(havoc, local.memory);
            m.state_mut().locals[&id].memory =
                m.world_mut().log.merge(t.and(when, local.alive), contents, local.memory);
            m.notice(Observation::Clobbered(Region::Local(id)));
        }
    }
    for &(when, pointer) in &havoc.frees {
        let is_kept = m.execution().promises.is_speculatable(t, pointer);
        m.undefined_when(t.and(when, is_kept), "the object may not be freed");
        mark_freed(m, pointer, when);
    }
    if let Some(clock) = havoc.clock {
        set_clock(m, clock);
    }
}

/// Advances the clock.
pub fn set_clock<'m>(m: &mut impl Machine<'m>, clock: Term) {
    m.state_mut().clock = clock;
    m.trace(Term::TRUE, EffectKind::Tick(clock));
    m.notice(Observation::Clock(clock));
}
