//! Call slots: the source's callee fills a temporary that is then copied, and the target's fills the destination.
//!
//! A callee that does not capture a pointer, and has no other way to its bytes, might as well be given a copy of them
//! that is copied back when it returns. Both sides are encoded so, with one buffer, and their calls then match as any do.
//! The source's temporary is as large as the buffer, so no callee goes beyond that.

use refines_ir::{Keyword, Location, ModRef, Op};
use refines_semantics::machine::Context;
use refines_semantics::model::{
    AliasId, Approximation, Assumption, Data, Event, Ghost, ObjectKind, Place, Result,
};
use refines_semantics::value::{ObjectId, Provenance, Value, scalar};
use refines_semantics::{call, memory};
use refines_term::Term;

use crate::machine::PairMachine;
use crate::obligation::{Mismatch, Obligation};
use crate::side::Side;

/// Bytes that lie in a buffer for the time of a call.
struct Lent {
    buffer: ObjectId,
    inside: Place,
    home: Place,
}

/// Lets an event `happen`, with a buffer in the place of each operand that is a call slot.
pub fn through_slots<'a, 'm>(
    m: &mut PairMachine<'a, 'm>,
    mut event: Event,
    happen: impl FnOnce(&mut PairMachine<'a, 'm>, Event) -> Result<Value>,
) -> Result<Value> {
    let mut lent = Vec::new();
    for index in 0..m.pair.call_slots.len() {
        if is_slot_of(m, index, &event) {
            lent.push(lend(m, index, &mut event)?);
        }
    }
    let result = happen(m, event)?;
    for Lent { buffer, inside, home } in lent {
        if m.active() != Term::FALSE {
            let size = m.objects().get(buffer).size;
            if m.side == Side::Target {
                memory::record_access(m, home, size, ModRef::WRITE);
            }
            memory::copy(m, Place { aliasing: AliasId::NONE, ..home }, inside, size)?;
        }
        let ghosts = m.state().ghosts.clone().into_iter();
        m.state_mut().ghosts =
            ghosts.filter(|(it, _)| !matches!(*it, Ghost::Holds(by, _) if by == buffer)).collect();
        m.state_mut().locals.remove(&buffer);
    }
    Ok(result)
}

fn is_slot_of(m: &PairMachine<'_, '_>, index: usize, event: &Event) -> bool {
    let (slot, Some(step)) = (&m.pair.call_slots[index], m.execution.step) else { return false };
    let instruction = m.execution.run.steps[step].instruction;
    instruction.span == slot.calls[usize::from(m.side == Side::Target)]
        && matches!(instruction.op, Op::Call(_))
        && m.frame().callers.is_empty()
        && !m.pair.events.has_second_returns
        && event.at_site.is_some()
        && event.effects.returned != Some(slot.position)
        && event.operands.get(slot.position).is_some_and(|(ty, _)| ty.address_space() == Some(0))
        && (event.effects.uses.get(slot.position))
            .is_some_and(|usage| usage.captures.is_empty() && usage.access.contains(ModRef::WRITE))
}

/// Moves the bytes at an operand to the buffer, and requires that no one can tell.
fn lend(m: &mut PairMachine<'_, '_>, index: usize, event: &mut Event) -> Result<Lent> {
    let (t, slot) = (m.terms(), &m.pair.call_slots[index]);
    let (position, size, align, known) = (slot.position, m.amount(slot.size), slot.align, slot.buffer);
    let name = || "the call's slot".to_owned();
    let buffer =
        known.unwrap_or_else(|| memory::add_local(m, name(), ObjectKind::Stack, size, align, Term::TRUE));
    m.pair.call_slots[index].buffer = Some(buffer);
    m.approximate_when(Term::TRUE, Approximation::CallSlot);

    // The callee may rely on all that holds of the temporary.
    let step = m.execution.step.expect("a call has a step");
    let aliasing = memory::aliasing_of(m, m.execution.run.steps[step].instruction)?;
    let pointer = event.operands[position].1[0];
    let home = match m.side {
        Side::Target => {
            let home = memory::require_access(m, 0, pointer, size, align, ModRef::READ_WRITE, aliasing);
            // The aliasing rules see the write where the source has its copy, after the call.
            m.execution.run.accesses.pop();
            home
        }
        Side::Source => memory::locate(m, 0, pointer),
    };
    let is_dead = t.not(m.world().is_alive(t, m.state(), home.provenance));
    let is_seen = t.any([
        is_dead,
        is_found_otherwise(m, event, position, home.provenance),
        outlives_unwinding(m, event, home.provenance),
    ]);
    let claim = m.obligation(Mismatch::Claim("lets a callee write where it can be seen".to_owned()), is_seen);
    m.pair.require_apart(Obligation { doubt: Some(Approximation::CallSlot), ..claim });
    if event.effects.may_synchronize() && home.provenance.is_local(t) != Term::TRUE {
        m.assume(Assumption::NoRaceWithAddedStore);
    }

    let undef = m.world_mut().log.uniform(Data::Undef);
    let is_fresh = memory::memory_at(m, home.provenance)? == undef;
    memory::begin_local(m, buffer, undef, Term::TRUE);
    let given = memory::pointer_to(m, 0, buffer);
    let inside = memory::locate(m, 0, given);
    if !is_fresh && m.side == Side::Target && m.config.takes_liberties {
        // Undef stands for whatever the destination holds, unless that is poison.
        m.assume(Assumption::BytesAsIntegers);
    } else if !is_fresh {
        memory::copy(m, inside, Place { aliasing: AliasId::NONE, ..home }, size)?;
    }
    event.operands[position].1 = scalar(given);
    Ok(Lent { buffer, inside, home })
}

/// When the callee can reach an object other than through the operand at that position.
fn is_found_otherwise(m: &mut PairMachine<'_, '_>, event: &Event, position: usize, of: Provenance) -> Term {
    let (t, effects) = (m.terms(), &event.effects);
    let others = call::objects_of(m, event, ModRef::READ_WRITE).into_iter().filter(|&(at, _)| at != position);
    let others: Vec<Provenance> = others.map(|(_, other)| other).collect();
    let is_given = t.any(others.iter().map(|other| t.eq(other.object, of.object)));
    let is_errno = t.eq(m.objects().errno.object, of.object);
    let is_given = t.or(is_given, t.and(is_errno, t.bool(!effects.memory.at(Location::Errno).is_empty())));
    if effects.elsewhere().is_empty() {
        return is_given;
    }
    let before = m.state().clone();
    let captured = event.operands.iter().zip(&effects.uses).filter(|(_, usage)| !usage.captures.is_empty());
    call::let_capture(m, &captured.flat_map(|((_, value), _)| value.clone()).collect::<Vec<_>>(), &others);
    let is_hidden = is_local_where(m, of, |m, id| t.not(m.state().locals[&id].escaped));
    *m.state_mut() = before;
    t.or(is_given, t.not(is_hidden))
}

/// When a caller can read an object after the call has unwound, which leaves the function.
fn outlives_unwinding(m: &PairMachine<'_, '_>, event: &Event, of: Provenance) -> Term {
    let t = m.terms();
    if !event.effects.may_unwind || m.world().contract.attributes.has(Keyword::NoUnwind) {
        return Term::FALSE;
    }
    t.not(is_local_where(m, of, |m, id| match m.objects().get(id).kind {
        ObjectKind::Stack => Term::TRUE,
        ObjectKind::Heap => t.not(m.state().locals[&id].escaped),
        _ => t.bool(m.execution.promises.is_dead_on_unwind(id)),
    }))
}

/// When a provenance names a local for which `holds` does.
fn is_local_where<'m>(
    m: &PairMachine<'_, 'm>,
    of: Provenance,
    holds: impl Fn(&PairMachine<'_, 'm>, ObjectId) -> Term,
) -> Term {
    m.terms().any(memory::local_candidates(m, of).into_iter().map(|(id, is)| m.terms().and(is, holds(m, id))))
}
