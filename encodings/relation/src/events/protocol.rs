//! The obligation that two matched calls are made in the same way.

use refines_semantics::call::unwinding_of;
use refines_semantics::machine::{Allocation, Context};
use refines_semantics::model::{Approximation, CallSite, Clause, Event, Handler, Unwinding};
use refines_semantics::roles;
use refines_semantics::value::ObjectId;
use refines_term::Term;

use super::compare::view_after_unwinding;
use crate::machine::PairMachine;
use crate::objects;
use crate::obligation::{Mismatch, Obligation};
use crate::side::Side;
use crate::state::View;

/// Requires that when `is` holds. The handlers matter only when the callee `unwinds`.
pub fn compare_protocols(
    m: &mut PairMachine<'_, '_>,
    source: &Event,
    target: &Event,
    is: Term,
    unwinds: Term,
) {
    let Some((ours, theirs)) = source.protocol.as_deref().zip(target.protocol.as_deref()) else { return };
    let doubt = source.doubt.clone().or(target.doubt.clone());

    if ours.passing != theirs.passing || ours.fixed_parameters != theirs.fixed_parameters {
        let what = "how a call passes its arguments or its result";
        // A declaration has attributes that a call through a pointer may lack.
        let is_resolved = source.name.is_some() != target.name.is_some();
        forbid(m, format!("changes {what}"), is, if is_resolved { unsure(what) } else { doubt.clone() });
    }
    if ours.funclets != theirs.funclets && source.effects.writes() {
        let what = "the funclets in which a call is made";
        forbid(m, format!("changes {what}"), is, unsure(what));
    }
    if ours.must_tail && !theirs.must_tail {
        forbid(m, "drops musttail".to_owned(), is, None);
    }
    let mut positions = ours.attributes.iter().zip(&theirs.attributes);
    if let Some(change) = positions.find_map(|(before, after)| roles::forbidden_change(before, after)) {
        forbid(m, format!("{change} on a call"), is, unsure(&format!("a call: it {change}")));
    }
    compare_handlers(m, [&ours.unwinding, &theirs.unwinding], m.terms().and(is, unwinds), doubt);
}

/// Requires the unwinder to do the same for the source's handler and the target's, if `when` holds.
fn compare_handlers(
    m: &mut PairMachine<'_, '_>,
    [ours, theirs]: [&Unwinding; 2],
    when: Term,
    doubt: Option<Approximation>,
) {
    if theirs.is_under_nounwind && ours.may_skip_pad() {
        forbid(
            m,
            "adds nounwind, although an exception may pass its landing pad by".to_owned(),
            when,
            doubt.clone(),
        );
    }
    let (what, is_certain) = match (&ours.handler, &theirs.handler) {
        (before, after) if before == after => return,
        (Some(before), Some(after)) if before.personality != after.personality => ("the personality", true),
        (Some(before), Some(after)) if before.clauses.is_empty() && after.clauses.is_empty() => return,
        (Some(before), Some(after)) => {
            ("the clauses of a landing pad", is_simplest(before) && is_simplest(after))
        }
        // A pad without clauses is entered whenever the frame is left, as the encoding has it.
        (Some(only), None) | (None, Some(only)) if only.clauses.is_empty() => return,
        _ => ("which exceptions a call catches", false),
    };
    forbid(m, format!("changes {what}"), when, if is_certain { doubt } else { unsure(what) });
}

/// The same for an allocator that throws when it `fails` to make the object `id`.
pub fn compare_allocation_handlers<'m>(
    m: &mut PairMachine<'_, 'm>,
    request: &Allocation<'m>,
    id: ObjectId,
    fails: Term,
) {
    let Some(call) =
        request.instruction.op.as_call().filter(|_| request.call.as_ref().is_some_and(|it| it.throws))
    else {
        return;
    };
    let own =
        unwinding_of(m, &CallSite { instruction: request.instruction, call, callee: None, args: Vec::new() });
    if m.side == Side::Target {
        let view = if own.handler.as_ref().is_some_and(Handler::may_be_skipped) {
            view_after_unwinding(m)
        } else {
            View::new()
        };
        m.pair.allocations.handlers.insert(id, (own, view));
    } else if let Some((theirs, view)) = m.pair.allocations.handlers.get(&id).cloned() {
        let doubt = (m.pair.allocations.handlers.len() > 1).then_some(Approximation::AllocationPairing);
        compare_handlers(m, [&own, &theirs], fails, doubt.clone());
        for obligation in
            objects::compare_views(m, &view, m.terms().and(fails, m.terms().bool(own.may_skip_pad())))
        {
            m.pair.require_apart(Obligation {
                doubt: obligation.doubt.clone().or(doubt.clone()),
                ..obligation
            });
        }
    }
}

fn unsure(what: &str) -> Option<Approximation> {
    Some(Approximation::ChangedCallDetail(what.to_owned()))
}

fn forbid(m: &mut PairMachine<'_, '_>, change: String, when: Term, doubt: Option<Approximation>) {
    let obligation = Obligation { doubt, ..m.obligation(Mismatch::Claim(change), when) };
    m.pair.require_apart(obligation);
}

/// Whether no other list of clauses has the same effect. One filter may make another needless, and so may null.
fn is_simplest(handler: &Handler) -> bool {
    let mut filters = handler.clauses.iter().filter_map(|clause| match clause {
        Clause::Filter(types) => Some(types),
        Clause::Catch(_) | Clause::Pad(_) => None,
    });
    // A handler whose code is unreachable may go, and so may the chain after a cleanup that never ends.
    !handler.clauses.iter().any(|clause| matches!(clause, Clause::Pad(_)))
        && filters.next().is_none_or(|types| !types.contains(&None))
        && filters.next().is_none()
        && (handler.takes_all || !handler.clauses.contains(&Clause::Catch(None)))
}
