//! The obligation that an event of the target, with the memory that it sees, refines one of the source.

use refines_ir::{Keyword, Location, ModRef};
use refines_semantics::machine::Context;
use refines_semantics::model::{Approximation, Event, Handler, ObjectKind, Region, Response, State};
use refines_semantics::value::{ObjectId, Provenance};
use refines_semantics::{call, memory};
use refines_term::Term;
use rustc_hash::FxHashMap;

use super::atomic::compare_accesses;
use super::claims::{check_claims, doubt_replaced_locals};
use super::second_return::may_jump_back;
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
        // Two declared globals may be empty, and so have one address.
        let is_other_global = a.provenance.zip(b.provenance).is_some_and(|(a, b)| {
            let is_global = |of| {
                m.objects().is_kind(t, of, |kind| matches!(kind, ObjectKind::Global | ObjectKind::Constant))
            };
            t.all([t.ne(a.object, b.object), is_global(a), is_global(b)]) == Term::TRUE
        });
        // A region's accesses are calls, of which several may have one address and lead to different objects.
        let objects = a.provenance.zip(b.provenance).filter(|_| m.config.is_region);
        let is_same_object = objects.map_or(t.bool(!is_other_global), |(a, b)| t.eq(a.object, b.object));
        t.any([is_open, a.poison, t.and(is_same_object, t.eq(a.bits, b.bits))])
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

/// Requires, when `is` holds, that what the source's callee may write without reading is alive for the target's too,
/// which is called in `theirs`. No view has those objects.
pub fn require_written_alive(m: &mut PairMachine<'_, '_>, ours: &Event, theirs: &State, is: Term) {
    let (t, effects) = (m.terms(), &ours.effects);
    let given = call::objects_of(m, ours, ModRef::WRITE).into_iter();
    let mut written: Vec<(Term, Provenance)> = given
        .filter(|&(at, _)| effects.uses[at].access == ModRef::WRITE)
        .map(|(_, of)| (Term::TRUE, of))
        .collect();
    if effects.elsewhere() == ModRef::WRITE {
        let locals = m.state().locals.keys().filter(|id| theirs.locals.contains_key(id));
        written.extend(locals.map(|&id| (call::finds(m, effects, id), m.objects().provenance(t, id))));
        written.push((Term::TRUE, objects::probe_in(m, Region::Shared).1));
    }
    for (when, of) in written {
        let [here, there] = [m.state(), theirs].map(|state| m.world().is_alive(t, state, of));
        let is_lost = t.all([is, when, here, t.not(there)]);
        let is_lost = m.plain(is_lost);
        m.require(m.obligation(Mismatch::Liveness(of.object), is_lost));
    }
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
    if may_jump_back(m, event) && !(reads_elsewhere && effects.may_use_stack) {
        m.approximate_when(Term::TRUE, Approximation::SecondReturn);
        return objects::visible_memory(m, true, &pointers, |m, id| m.state().locals[&id].escaped);
    }
    let skips_pad = event
        .protocol
        .as_ref()
        .and_then(|it| it.unwinding.handler.as_ref())
        .is_some_and(Handler::may_be_skipped)
        && !m.world().contract.attributes.has(Keyword::NoUnwind);
    let unwinds_unseen =
        effects.may_unwind && (effects.writes() && m.world().exception_type.is_none() || skips_pad);
    let survivors = if unwinds_unseen { seen_after_unwinding(m) } else { FxHashMap::default() };
    let shared = unwinds_unseen
        || reads_elsewhere
        || effects.memory.at(Location::Errno).contains(ModRef::READ)
        || !effects.memory.at(Location::Errno).is_empty() && effects.elsewhere().is_empty();
    objects::visible_memory(m, shared, &pointers, |m, id| {
        m.terms().or(
            if reads_elsewhere { call::finds(m, effects, id) } else { Term::FALSE },
            survivors.get(&id).copied().unwrap_or(Term::FALSE),
        )
    })
}

/// The memory that a caller sees if the function unwinds here.
pub fn view_after_unwinding(m: &mut PairMachine<'_, '_>) -> View {
    let survivors = seen_after_unwinding(m);
    objects::visible_memory(m, true, &[], |_, id| survivors.get(&id).copied().unwrap_or(Term::FALSE))
}

/// The locals that a caller can read if the function unwinds here, each with the condition under which it can.
fn seen_after_unwinding(m: &mut PairMachine<'_, '_>) -> FxHashMap<ObjectId, Term> {
    let (t, before) = (m.terms(), m.state().clone());
    let is_given = |id: ObjectId| {
        m.objects().get(id).kind == ObjectKind::Exclusive && !m.execution.promises.is_dead_on_unwind(id)
    };
    let given: Vec<ObjectId> = before.locals.keys().copied().filter(|&id| is_given(id)).collect();
    for &id in &given {
        memory::escape_contents(m, m.objects().provenance(t, id));
    }
    let after = std::mem::replace(m.state_mut(), before);
    let on_heap = after.locals.iter().filter(|&(&id, _)| m.objects().get(id).kind == ObjectKind::Heap);
    on_heap
        .map(|(&id, local)| (id, local.escaped))
        .chain(given.into_iter().map(|id| (id, Term::TRUE)))
        .collect()
}
