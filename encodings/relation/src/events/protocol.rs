//! The obligation that two matched calls are made in the same way.

use refines_semantics::machine::Context;
use refines_semantics::model::{Approximation, Clause, Event, Handler};
use refines_semantics::roles;
use refines_term::Term;

use crate::machine::PairMachine;
use crate::obligation::{Mismatch, Obligation};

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
    let unsure = |what: &str| Some(Approximation::ChangedCallDetail(what.to_owned()));
    if ours.passing != theirs.passing || ours.fixed_parameters != theirs.fixed_parameters {
        let what = "how a call passes its arguments or its result";
        // A declaration has attributes that a call through a pointer may lack.
        let is_resolved = source.name.is_some() != target.name.is_some();
        forbid(m, format!("changes {what}"), is, if is_resolved { unsure(what) } else { doubt.clone() });
    }
    if ours.must_tail && !theirs.must_tail {
        forbid(m, "drops musttail".to_owned(), is, None);
    }
    let mut positions = ours.attributes.iter().zip(&theirs.attributes);
    if let Some(change) = positions.find_map(|(before, after)| roles::forbidden_change(before, after)) {
        forbid(m, format!("{change} on a call"), is, unsure(&format!("a call: it {change}")));
    }
    let (what, is_certain) = match (&ours.handler, &theirs.handler) {
        (before, after) if before == after => return,
        (Some(before), Some(after)) if before.personality != after.personality => ("the personality", true),
        (Some(before), Some(after)) => {
            ("the clauses of a landing pad", is_simplest(before) && is_simplest(after))
        }
        // A pad without clauses is entered whenever the frame is left, as the encoding has it.
        (Some(only), None) | (None, Some(only)) if only.clauses.is_empty() => return,
        _ => ("which exceptions a call catches", false),
    };
    let when = m.terms().and(is, unwinds);
    forbid(m, format!("changes {what}"), when, if is_certain { doubt } else { unsure(what) });
}

fn forbid(m: &mut PairMachine<'_, '_>, change: String, when: Term, doubt: Option<Approximation>) {
    let obligation = Obligation { doubt, ..m.obligation(Mismatch::Claim(change), when) };
    m.pair.require_apart(obligation);
}

/// Whether no other list of clauses has the same effect. One filter may make another needless, and so may null.
fn is_simplest(handler: &Handler) -> bool {
    let mut filters = handler.clauses.iter().filter_map(|clause| match clause {
        Clause::Filter(types) => Some(types),
        Clause::Catch(_) => None,
    });
    filters.next().is_none_or(|types| !types.contains(&None)) && filters.next().is_none()
}
