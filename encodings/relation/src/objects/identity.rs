//! Tells a pointer to the wrong local from one that only shows that the locals were paired wrongly.

use refines_ir::CaptureComponents;
use refines_semantics::machine::Context;
use refines_semantics::memory;
use refines_semantics::model::{Approximation, Event, ObjectKind};
use refines_semantics::value::{Lane, ObjectId, Reach};
use refines_term::Term;

use crate::machine::PairMachine;
use crate::obligation::Mismatch;
use crate::side::Side;

/// A pointer that may name more locals than this is left in doubt.
const MAX_CANDIDATES: usize = 4;

/// Notes that a local escapes if `condition` holds.
pub fn note_escape(m: &mut PairMachine<'_, '_>, id: ObjectId, condition: Term) {
    let (t, active, allocations) = (m.terms(), m.active(), &mut m.pair.allocations);
    let escapes =
        if m.side == Side::Target { &mut allocations.escapes } else { &mut allocations.escapes_in_source };
    let when = escapes.entry(id).or_insert(Term::FALSE);
    *when = t.or(*when, t.and(active, condition));
}

fn current_life(m: &PairMachine<'_, '_>, id: ObjectId) -> (ObjectId, u32) {
    (id, m.execution.scopes.lives.get(&id).copied().unwrap_or(0))
}

fn is_confirmed(m: &PairMachine<'_, '_>, id: ObjectId) -> Term {
    m.pair.allocations.confirmed.get(&current_life(m, id)).copied().unwrap_or(Term::FALSE)
}

/// A failure may come from a heap object of the source that could have had the partner of another.
pub fn doubt_unpaired_allocations(m: &mut PairMachine<'_, '_>) {
    for (when, id) in std::mem::take(&mut m.pair.allocations.rivals) {
        let is_open = m.terms().and(when, m.terms().not(is_confirmed(m, id)));
        m.execution.world.approximate(is_open, Approximation::AllocationPairing);
    }
}

/// The stack and heap objects that a pointer may name, each with the condition under which it does.
fn locals_of(m: &mut PairMachine<'_, '_>, lane: Lane) -> Vec<(ObjectId, Term)> {
    let Some(of) = lane.provenance.filter(|of| of.reach.has_known()) else { return Vec::new() };
    let mut locals = m.objects().candidates(m.terms(), of);
    locals.retain(|&(id, _)| matches!(m.objects().get(id).kind, ObjectKind::Stack | ObjectKind::Heap));
    if locals.len() > MAX_CANDIDATES {
        return Vec::new();
    }
    locals.into_iter().map(|(id, is)| (id, m.plain(is))).collect()
}

/// Notes what the operands of two events, which match when `is` holds, show about the pairing. Their obligations
/// are those from `first` on.
pub fn settle_operands(m: &mut PairMachine<'_, '_>, ours: &Event, theirs: &Event, is: Term, first: usize) {
    let t = m.terms();
    let kept = |position: usize| {
        ours.effects.uses.get(position).filter(|usage| usage.captures.contains(CaptureComponents::PROVENANCE))
    };
    for position in (0..ours.operands.len()).filter(|&position| kept(position).is_some()) {
        let lanes = ours.operands[position].1.iter().zip(&theirs.operands[position].1);
        for (&a, &b) in lanes.filter(|(a, _)| a.provenance.is_some_and(|of| !of.reach.has(Reach::EXTERNAL))) {
            let in_target = locals_of(m, b);
            for (id, is_ours) in locals_of(m, a) {
                let Some(&(_, is_theirs)) = in_target.iter().find(|(other, _)| *other == id) else {
                    continue;
                };
                let is_given = t.all([m.active(), is, is_ours, is_theirs, t.not(m.plain(a.poison))]);
                let (life, when) = (current_life(m, id), t.or(is_confirmed(m, id), is_given));
                m.pair.allocations.confirmed.insert(life, when);
            }
        }
    }
    for index in first..m.pair.obligations.len() {
        if let Mismatch::Argument(position, _) = m.pair.obligations[index].kind
            && let Some(usage) = kept(position)
        {
            settle(m, index, usage.frees, true);
        }
    }
}

/// The same for the obligations about what the caller finds, which outlives the stack.
pub fn settle_ending(m: &mut PairMachine<'_, '_>, first: usize) {
    if !m.pair.allocations.escapes.is_empty() {
        (first..m.pair.obligations.len()).for_each(|index| settle(m, index, true, false));
    }
}

/// No pairing lets the target's pointer stand for the source's, which the environment keeps, if its object is
/// smaller, less aligned or on the stack although it `may_be_freed`, or if the environment knows either as another.
fn settle(m: &mut PairMachine<'_, '_>, index: usize, may_be_freed: bool, has_stack: bool) {
    let (t, &[(ours, theirs)]) = (m.terms(), &m.pair.obligations[index].lanes[..]) else { return };
    let (in_source, in_target, mut forced) = (locals_of(m, ours), locals_of(m, theirs), Term::FALSE);
    let is_alive = |id| m.state().locals.get(&id).map_or(Term::FALSE, |local| local.alive);
    for (a, is_a) in
        in_source.into_iter().filter(|&(a, _)| has_stack || m.objects().get(a).kind == ObjectKind::Heap)
    {
        for &(b, is_b) in in_target.iter().filter(|&&(b, _)| a != b) {
            let [our_object, their_object] = [a, b].map(|id| m.objects().get(id));
            let leaves_heap = (our_object.kind, their_object.kind) == (ObjectKind::Heap, ObjectKind::Stack);
            let reasons = [
                t.ult(their_object.size, our_object.size),
                t.bool(leaves_heap && may_be_freed),
                t.bool(
                    our_object.kind == ObjectKind::Heap
                        && our_object.align > their_object.align.max(memory::FUNDAMENTAL_ALIGN),
                ),
                is_confirmed(m, a),
                t.and(is_confirmed(m, b), is_alive(b)),
            ];
            forced = t.or(forced, t.all([is_a, is_b, is_alive(a), t.any(reasons)]));
        }
    }
    m.pair.obligations[index].is_pairing_forced = forced;
}
