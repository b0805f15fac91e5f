//! A callee that neither writes through an argument nor captures it cannot tell a local from other memory that
//! has the same bytes and is as aligned, as long as neither changes during the call.

use refines_ir::{AttributeKind, Keyword, ModRef, Op};
use refines_semantics::machine::Context;
use refines_semantics::model::{Approximation, Event, ObjectKind, Place, Response, Result, State};
use refines_semantics::value::{Lane, ObjectId, Provenance, scalar};
use refines_semantics::{call, memory};
use refines_term::Term;

use crate::machine::PairMachine;
use crate::obligation::{Mismatch, Obligation};
use crate::side::Side;

/// A call of the target: its event, the state in which it is made, and the answer.
#[derive(Clone, Copy)]
pub struct TargetCall<'a> {
    pub event: &'a Event,
    pub state: &'a State,
    pub response: &'a Response,
}

fn is_only_read(event: &Event, position: usize) -> bool {
    let usage = event.effects.uses[position];
    usage.captures.is_empty() && !usage.access.contains(ModRef::WRITE)
}

/// Whether the operand at that position is a whole stack object that the target replaces by a constant.
/// [`with_originals`] then leaves the two different only if a callee can tell them apart.
pub fn is_replaced_by_constant(
    m: &PairMachine<'_, '_>,
    event: &Event,
    position: usize,
    lanes: &[(Lane, Lane)],
) -> bool {
    let plainly_names = |lane: Lane, kind| {
        let candidates = lane.provenance.map_or(Vec::new(), |of| m.objects().candidates(m.terms(), of));
        matches!(candidates[..], [(id, Term::TRUE)] if m.objects().get(id).kind == kind && m.objects().get(id).address == lane.bits)
    };
    matches!(*lanes, [(ours, theirs)] if plainly_names(ours, ObjectKind::Stack) && plainly_names(theirs, ObjectKind::Constant))
        && is_only_read(event, position)
}

/// Keeps the contents of the constants that a call of the target reads, which the source may have in a local.
pub fn note_constant_originals(m: &mut PairMachine<'_, '_>, event: &Event) {
    let body = m.pair.source.function.body.as_ref().expect("the function has a body");
    let has_allocas =
        || body.blocks[body.entry()].instructions.iter().any(|it| matches!(it.op, Op::Alloca { .. }));
    for (position, lane) in event.pointers(ModRef::READ) {
        if m.side == Side::Target
            && is_only_read(event, position)
            && let Some(of) = lane.provenance.filter(|of| m.terms().as_const(of.object).is_some())
            && let [(id, _)] = m.objects().candidates(m.terms(), of)[..]
            && m.objects().get(id).kind == ObjectKind::Constant
            && has_allocas()
        {
            // One whose bytes have no encoding stands for no local.
            let memory = memory::memory_at(m, of).ok();
            m.pair.globals.read_by_callees.extend(memory.map(|memory| (id, memory)));
        }
    }
}

/// The source's call, with the target's pointer in the place of each local that it surely can stand for.
pub fn with_originals(m: &mut PairMachine<'_, '_>, event: &Event, theirs: TargetCall<'_>) -> Result<Event> {
    let (t, mut event) = (m.terms(), event.clone());
    for (position, (ty, value)) in theirs.event.operands.iter().enumerate() {
        let (Some(space), &[original], &[copy]) =
            (ty.address_space(), &value[..], &event.operands[position].1[..])
        else {
            continue;
        };
        let Some((ours, of_original)) = copy.provenance.zip(original.provenance) else { continue };
        let [(id, Term::TRUE)] = memory::local_candidates(m, ours)[..] else { continue };
        if ours.object != of_original.object
            && is_only_read(&event, position)
            && m.objects().get(id).kind == ObjectKind::Stack
            && copy == memory::pointer_to(m, space, id)
        {
            let both = t.and(m.active(), theirs.state.active(t));
            let may_change =
                t.or(may_be_written(m, &event, position, id), changes(m, theirs.response, of_original));
            let differs = t.or(m.plain(may_change), can_tell_apart(m, space, id, original, theirs)?);
            if m.is_impossible(t.and(both, differs)) {
                event.operands[position].1 = scalar(original);
            } else {
                let is_alike = t.not(m.plain(differs));
                m.approximate_when(t.and(both, is_alike), Approximation::ReplacedLocalArgument);
            }
        }
    }
    Ok(event)
}

/// When the source's callee may write the local at that position through another pointer.
fn may_be_written(m: &mut PairMachine<'_, '_>, event: &Event, position: usize, local: ObjectId) -> Term {
    let (t, number) = (m.terms(), m.objects().get(local).number);
    let noalias = (Some(position), AttributeKind::Keyword(Keyword::NoAlias));
    if !event.effects.writes() || event.effects.promises.contains(&noalias) {
        return Term::FALSE;
    }
    let given = call::objects_of(m, event, ModRef::WRITE).into_iter().map(|(_, of)| t.eq(of.object, number));
    t.any(given.chain([m.state().locals[&local].escaped]))
}

/// When the target's call may write or free an object.
fn changes(m: &PairMachine<'_, '_>, response: &Response, of: Provenance) -> Term {
    let (t, Some(havoc)) = (m.terms(), &response.havoc) else { return Term::FALSE };
    let given = havoc.objects.iter().map(|&(when, written)| t.and(when, t.eq(written.object, of.object)));
    let is_reached = t.any(given.chain([t.and(t.bool(havoc.shared), t.not(of.is_local(t)))]));
    t.and(is_reached, t.not(m.objects().is_kind(t, of, |kind| kind == ObjectKind::Constant)))
}

/// When the memory at `original`, as the target's call finds it, fails to refine the local at the probe.
fn can_tell_apart(
    m: &mut PairMachine<'_, '_>,
    space: u32,
    local: ObjectId,
    original: Lane,
    theirs: TargetCall<'_>,
) -> Result<Term> {
    let (t, offset) = (m.terms(), m.objects().probe.address);
    let (size, align) = (m.objects().get(local).size, m.objects().get(local).align);
    let byte_at = |m: &mut PairMachine<'_, '_>, pointer: Lane| {
        let start = memory::locate(m, space, pointer);
        let place = Place { address: t.add(start.address, offset), ..start };
        m.when(Term::FALSE, |m| memory::read_bytes(m, place, 1, true)).map(|bytes| (start, bytes.lane))
    };
    let (copy, plain) = (memory::pointer_to(m, space, local), m.plain_lane(original));
    let (_, ours) = byte_at(m, copy)?;
    let own_state = std::mem::replace(m.state_mut(), theirs.state.clone());
    let own_constants = m.execution.constants.memories.clone();
    m.execution.constants.memories.extend(&m.pair.globals.read_by_callees);
    let found = byte_at(m, plain);
    (m.execution.state, m.execution.constants.memories) = (own_state, own_constants);
    let (start, byte) = found?;

    let (base, room) = memory::bounds_of(m, space, start.provenance);
    let from = t.sub(start.address, base);
    let is_readable = t.all([
        t.ult(from, room),
        t.ule(t.add(from, size), room),
        m.world().is_alive(t, theirs.state, start.provenance),
    ]);
    let bytes = Obligation {
        lanes: vec![(ours, byte)],
        ..Obligation::never(Mismatch::ExtraCall, t.ult(offset, size))
    };
    let is_undefined = t.or(original.poison, original.differs(t, plain));
    Ok(t.any([is_undefined, t.not(is_readable), memory::is_misaligned(m, plain, align), bytes.fails(t, &[])]))
}
