//! What the target states of a call, or of itself, beyond what the source does.

use refines_ir::ModRef;
use refines_semantics::call::is_as_strong;
use refines_semantics::control;
use refines_semantics::machine::Context;
use refines_semantics::model::{Approximation, Event, ObjectKind, Response};
use refines_semantics::{call, memory};
use refines_term::Term;

use super::copies::is_replaced_by_constant;
use super::protocol::compare_protocols;
use super::second_return::may_jump_back;
use crate::machine::PairMachine;
use crate::obligation::{Mismatch, Obligation};
use crate::promises;

/// Requires, when `is` holds, that the target's event bars nothing that the source's allows.
pub fn check_claims<'m>(
    m: &mut PairMachine<'_, 'm>,
    ours: &Event,
    theirs: &Event,
    response: &Response,
    is: Term,
) {
    let t = m.terms();
    compare_protocols(m, ours, theirs, is, response.unwinds);
    let is_pointer = |position: usize| ours.operands[position].1.iter().any(|lane| lane.provenance.is_some());
    let doubt = ours.doubt.clone().or(theirs.doubt.clone());
    if !is_as_strong(theirs.ordering, ours.ordering) {
        forbid_claim(m, format!("weakens {} to {}", ours.ordering, theirs.ordering), is, None);
    }
    // What is declared of a callee holds too where the source calls it through a pointer.
    let stated = theirs.at_site.as_ref().filter(|_| ours.name.is_none()).unwrap_or(&theirs.stated);
    let mut defined = promises::defined_effects(m, ours);
    defined.is_convergent &= ours.name.is_some() == theirs.name.is_some();
    if let Some(what) = defined.excess_over(stated, is_pointer) {
        forbid_claim(m, format!("states {what} of a call, and the source does not"), is, doubt);
    }
    if theirs
        .effects
        .excess_over(&ours.effects, is_pointer)
        .is_some_and(|what| !["nounwind", "willreturn", "noreturn"].contains(&&*what))
    {
        m.approximate_when(is, Approximation::DroppedCallAttributes);
    }
    for (what, detail) in &ours.details {
        if theirs.details.iter().any(|(other, text)| other == what && text != detail) {
            let doubt = Some(Approximation::ChangedCallDetail(what.to_string()));
            let obligation = m.obligation(Mismatch::Claim(format!("changes {what}")), is);
            m.pair.require_apart(Obligation { doubt, ..obligation });
        }
    }
    if ours.stated.may_use_stack && !theirs.stated.may_use_stack {
        let is_stack =
            |m: &PairMachine<'_, 'm>, of| m.objects().is_kind(t, of, |kind| kind == ObjectKind::Stack);
        let passed: Vec<Term> = call::objects_of(m, ours, ModRef::READ_WRITE)
            .into_iter()
            .map(|(_, of)| is_stack(m, of))
            .collect();
        let found = m.execution.state.locals.iter().map(|(&id, local)| {
            t.all([
                is_stack(m, m.objects().provenance(t, id)),
                local.alive,
                call::finds(m, &ours.effects, id),
            ])
        });
        let reaches = t.any(found.chain(passed));
        forbid_claim(m, "makes a tail call that can reach its stack".to_owned(), t.and(is, reaches), None);
        let needs_frame = t.and(is, t.bool(may_jump_back(m, ours)));
        let what = "makes a tail call that can jump back to its frame".to_owned();
        forbid_claim(m, what, needs_frame, Some(Approximation::SecondReturn));
    }
    // The answer is the target's, which must return. The source's callee need not, so no later UB is an excuse.
    if defined.may_halt && !stated.may_halt || defined.may_unwind && !stated.may_unwind && !defined.may_halt {
        control::stop_when(m, is);
    }
}

fn forbid_claim(m: &mut PairMachine<'_, '_>, what: String, when: Term, doubt: Option<Approximation>) {
    m.require(Obligation { doubt, ..m.obligation(Mismatch::Claim(what), when) });
}

/// A callee that does not capture a pointer to a local cannot tell it from another place with the
/// same bytes. The obligations from `first` on ask for the same place.
pub fn doubt_replaced_locals(m: &mut PairMachine<'_, '_>, ours: &Event, first: usize) {
    for index in first..m.pair.obligations.len() {
        let obligation = &m.pair.obligations[index];
        let Mismatch::Argument(position, _) = obligation.kind else { continue };
        let objects = obligation.lanes.iter().filter_map(|(a, b)| a.provenance.zip(b.provenance));
        let is_replaced = objects
            .into_iter()
            .any(|(a, b)| a.object != b.object && !memory::local_candidates(m, a).is_empty());
        if is_replaced
            && !is_replaced_by_constant(m, ours, position, &obligation.lanes)
            && ours
                .effects
                .uses
                .get(position)
                .is_some_and(|usage| !usage.captures.contains(refines_ir::CaptureComponents::PROVENANCE))
        {
            let (reason, when) = (Approximation::ReplacedLocalArgument, obligation.when);
            let pairs = obligation.lanes.iter().filter_map(|(a, b)| a.provenance.zip(b.provenance));
            let replaced = m.terms().any(pairs.map(|(a, b)| m.terms().ne(a.object, b.object)));
            m.execution.world.approximate(m.terms().and(when, replaced), reason);
        }
    }
}
