//! The obligation that an event of the target, with the memory that it sees, refines one of the source.

use refines_ir::{Location, ModRef};
use refines_semantics::machine::Context;
use refines_semantics::model::{Event, ObjectKind, Response};
use refines_semantics::value::{ObjectId, Provenance};
use refines_semantics::{call, memory};
use refines_term::Term;

use super::atomic::compare_accesses;
use super::claims::{check_claims, doubt_replaced_locals};
use crate::machine::PairMachine;
use crate::objects;
use crate::obligation::Mismatch;
use crate::state::View;

/// Whether each operand is poison or undef in the source, or else has the target's plain bits.
pub fn has_same_operands(m: &mut PairMachine<'_, '_>, ours: &Event, theirs: &Event) -> Term {
    let t = m.terms();
    let lanes = |event: &Event| {
        event
            .operands
            .iter()
            .flat_map(|(_, value)| value.clone())
            .chain(event.callee.filter(|_| ours.name.is_none() || theirs.name.is_none()))
            .collect::<Vec<_>>()
    };
    t.all(lanes(ours).into_iter().zip(lanes(theirs)).filter(|(a, b)| a != b).map(|(a, b)| {
        let is_open = m.may_vary(a);
        let (a, b) = (m.plain_lane(a), m.plain_lane(b));
        t.any([is_open, a.poison, t.eq(a.bits, b.bits)])
    }))
}

/// Requires the target's event, with what it can see, to refine the source's when `is` holds.
pub fn compare_events(
    m: &mut PairMachine<'_, '_>,
    ours: &Event,
    theirs: &Event,
    (view, response): (&View, &Response),
    is: Term,
    target_step: Option<usize>,
) {
    let t = m.terms();
    let first = m.pair.obligations.len();
    if let (Some(a), Some(b)) = (ours.callee, theirs.callee)
        && (ours.name.is_none() || theirs.name.is_none())
    {
        m.require(m.obligation(Mismatch::MissingEvent, t.and(is, t.ne(a.bits, b.bits))));
    }
    for (position, ((ty, a), (_, b))) in ours.operands.iter().zip(&theirs.operands).enumerate() {
        m.require_refined(Mismatch::Argument(position, ty.clone()), is, a, b, target_step);
    }
    objects::settle_operands(m, ours, theirs, is, first);
    compare_accesses(m, ours, theirs, is, target_step);
    check_claims(m, ours, theirs, response, is);
    for obligation in objects::compare_views(m, view, is) {
        m.require(obligation);
    }
    for obligation in &mut m.pair.obligations[first..] {
        obligation.target_step = target_step;
    }
    doubt_replaced_locals(m, ours, first);
}

/// The memory that an event may read or leave unchanged, or that a caller sees if it unwinds.
pub fn view_of<'m>(m: &mut PairMachine<'_, 'm>, event: &Event) -> View {
    let effects = &event.effects;
    for (_, container) in
        call::objects_of(m, event, ModRef::READ).into_iter().filter(|_| !effects.elsewhere().is_empty())
    {
        memory::escape_contents(m, container);
    }
    let pointers: Vec<Provenance> =
        call::objects_of(m, event, ModRef::READ).into_iter().map(|(_, of)| of).collect();
    let reads_elsewhere = effects.elsewhere().contains(ModRef::READ);
    let unwinds_unseen = effects.may_unwind && effects.writes() && m.world().exception_type.is_none();
    let survives_unwinding = |m: &PairMachine<'_, 'm>, id: ObjectId| match m.objects().get(id).kind {
        ObjectKind::Exclusive => m.terms().bool(!m.execution.promises.is_dead_on_unwind(id)),
        ObjectKind::Heap => m.execution.state.locals[&id].escaped,
        _ => Term::FALSE,
    };
    let shared = unwinds_unseen
        || reads_elsewhere
        || !effects.memory.at(Location::Errno).is_empty() && effects.elsewhere().is_empty();
    objects::visible_memory(m, shared, &pointers, |m, id| {
        m.terms().or(
            if reads_elsewhere { call::finds(m, effects, id) } else { Term::FALSE },
            if unwinds_unseen { survives_unwinding(m, id) } else { Term::FALSE },
        )
    })
}
