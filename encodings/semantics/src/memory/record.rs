//! Records the accesses of a run, for the rules that concern two of them.

use refines_ir::{Instruction, Metadata, ModRef};
use refines_term::Term;

use super::aliasing::{aliasing_of, aliasing_with_tag, number};
use super::escape::{escaped_locals, local_candidates};
use crate::machine::Machine;
use crate::model::{AliasId, CallAccess, Event, Ghost, MemoryAccess, ObjectKind, Place, Response, Result};

/// Records an access, which is UB if it conflicts with another: see [`Aliasing::conflict`](crate::model::Aliasing::conflict).
pub fn record_access<'m>(m: &mut impl Machine<'m>, place: Place, len: Term, kind: ModRef) {
    let access = access_here(m, place, len, kind.contains(ModRef::WRITE));
    let invariant = if access.writes { invariant_bytes(m) } else { Vec::new() };
    let run = &mut m.execution_mut().run;
    run.accesses.push(access);
    if !invariant.is_empty() {
        run.invariant_writes.push((access, invariant));
    }
}

fn access_here<'m>(m: &impl Machine<'m>, place: Place, len: Term, writes: bool) -> MemoryAccess {
    let (t, locals) = (m.terms(), local_candidates(m, place.provenance));
    let life = match locals[..] {
        [(id, Term::TRUE)] => (Term::TRUE, m.execution().scopes.lives.get(&id).copied().unwrap_or(0)),
        _ => (m.state().clock, 0),
    };
    let own = locals.iter().filter(|&&(id, _)| m.objects().get(id).kind != ObjectKind::Exclusive);
    let is_private = t.any(own.map(|&(id, is)| t.and(is, t.not(m.state().locals[&id].escaped))));
    MemoryAccess {
        active: m.active(),
        place,
        len,
        writes,
        life,
        is_shared: t.not(is_private),
        memory: m.state().memory,
        span: m.execution().span,
        step: m.execution().step,
    }
}

/// The ranges that may be invariant here. Each is active if it is.
fn invariant_bytes<'m>(m: &impl Machine<'m>) -> Vec<MemoryAccess> {
    let ranges = m.execution().promises.invariant.iter().enumerate().filter_map(|(index, it)| {
        let holds = m.terms().and(m.active(), m.state().ghost(Ghost::Invariant(index)));
        (holds != Term::FALSE)
            .then(|| MemoryAccess { active: holds, ..access_here(m, it.place, m.amount(it.len), false) })
    });
    ranges.collect()
}

/// Records what is still invariant as the function is left.
pub fn record_exit<'m>(m: &mut impl Machine<'m>) {
    let t = m.terms();
    for range in invariant_bytes(m) {
        let is_stack = m.objects().is_kind(t, range.place.provenance, |kind| kind == ObjectKind::Stack);
        let active = t.and(range.active, t.not(is_stack));
        m.execution_mut().run.left_invariant.push(MemoryAccess { active, ..range });
    }
}

/// Records an event whose answer is about to take effect, if any rule concerns it.
pub fn record_call<'m>(m: &mut impl Machine<'m>, event: &Event, response: &Response) -> Result<()> {
    let instruction = m.execution().step.map(|step| m.execution().run.steps[step].instruction);
    let aliasing = match instruction.filter(|it| it.op.as_call().is_some()) {
        Some(call) => aliasing_of(m, call)?,
        None => AliasId::NONE,
    };
    let invariant = if event.effects.writes() { invariant_bytes(m) } else { Vec::new() };
    if aliasing == AliasId::NONE && invariant.is_empty() {
        return Ok(());
    }
    let reaches_shared = !event.effects.elsewhere().is_empty();
    let mut objects = if reaches_shared { escaped_locals(m).0 } else { Vec::new() };
    for of in event.pointers(ModRef::READ_WRITE).filter_map(|(_, lane)| lane.provenance) {
        objects.push((m.plain(of.object), Term::TRUE));
    }
    let lanes = event.operands.iter().flat_map(|(_, value)| value).filter(|_| response.havoc.is_none());
    let operands = lanes.map(|lane| m.plain(lane.bits)).collect();
    let call = CallAccess {
        active: m.active(),
        aliasing,
        writes: event.effects.elsewhere().contains(ModRef::WRITE)
            || event.pointers(ModRef::WRITE).next().is_some(),
        reaches_shared,
        objects,
        contents: response.havoc.as_ref().map(|havoc| havoc.contents),
        name: event.name.clone(),
        operands,
        written: response.havoc.as_ref().and_then(|havoc| havoc.written),
        unwinds: response.unwinds,
        invariant,
        span: m.execution().span,
        step: m.execution().step,
    };
    m.execution_mut().run.calls.push(call);
    Ok(())
}

/// `!tbaa.struct` on a copy or a fill: each field is accessed with its tag, and the other bytes are padding.
pub fn record_fields<'m>(
    m: &mut impl Machine<'m>,
    instruction: &Instruction,
    from: Option<Place>,
    to: Place,
    len: Term,
) -> Result<()> {
    let Some(attachment) = instruction.attachment("tbaa.struct") else { return Ok(()) };
    let t = m.terms();
    let field =
        |operands: &[Metadata]| Some((number(&operands[0])?, number(&operands[1])?, operands[2].as_node()));
    let mut fields: Vec<_> =
        m.module().node(attachment.node).operands().chunks_exact(3).filter_map(field).collect();
    fields.sort_by_key(|&(start, ..)| start);
    let part = |m: &_, place: Place, start: Term, end: Term, writes: bool| {
        let end = t.umin(end, len);
        let place = Place { address: t.add(place.address, start), ..place };
        let access = access_here(m, place, t.sub(end, start), writes);
        MemoryAccess { active: t.and(access.active, t.ult(start, end)), ..access }
    };
    let (mut gaps, mut next) = (Vec::new(), 0);
    for (start, size, tag) in fields {
        let (aliasing, end) = (aliasing_with_tag(m, instruction, tag)?, start.saturating_add(size));
        for (place, writes) in from.map(|from| (from, false)).into_iter().chain([(to, true)]) {
            let access = part(&*m, Place { aliasing, ..place }, m.amount(start), m.amount(end), writes);
            m.execution_mut().run.accesses.extend((access.active != Term::FALSE).then_some(access));
        }
        gaps.push((m.amount(next), m.amount(start)));
        next = next.max(end);
    }
    for (start, end) in gaps.into_iter().chain([(m.amount(next), len)]) {
        let gap = [part(&*m, from.unwrap_or(to), start, end, false), part(&*m, to, start, end, true)];
        m.execution_mut().run.padding.extend((gap[1].active != Term::FALSE).then_some(gap));
    }
    Ok(())
}
