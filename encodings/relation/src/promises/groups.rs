//! Invariant groups. The target may mark only the accesses that the source does, and each pointer that it gives out
//! must be in the source's group, since others may mark their accesses through it.

use refines_semantics::invariant_group::STRIPPED;
use refines_semantics::machine::Context;
use refines_semantics::memory;
use refines_semantics::model::{Approximation, GroupAccess, Run};
use refines_semantics::value::{GROUP_BITS, Lane};
use refines_term::Term;

use crate::machine::PairMachine;
use crate::obligation::{Mismatch, Obligation};
use crate::side::Side;
use crate::state::{Laundered, changes_group};

/// The group of a pointer that is laundered. New groups are all alike, so the source may take any of the target's,
/// once. It takes the first that is free and was made for the same address.
pub fn new_group(m: &mut PairMachine<'_, '_>, pointer: Lane) -> Term {
    let (t, active, repetition, address) = (m.terms(), m.active(), m.repetition(), m.plain(pointer.bits));
    m.pair.groups.count += 1;
    let number = STRIPPED + m.pair.groups.count;
    if number >> GROUP_BITS != 0 {
        m.world_mut().leave_unchecked(Approximation::UncheckedPromise("launders too many pointers"));
    }
    let own = t.int(GROUP_BITS, number % (1 << GROUP_BITS));
    if !is_group_used(m) {
        return own;
    }
    if m.side == Side::Target {
        m.pair.groups.laundered.push(Laundered { group: own, address, repetition, is_free: active });
        return own;
    }
    let (mut is_open, mut choices) = (Term::TRUE, Vec::new());
    let fits = |it: &&mut Laundered| it.repetition == repetition && t.width(it.address) == t.width(address);
    for theirs in m.pair.groups.laundered.iter_mut().filter(fits) {
        let is_free = if theirs.is_free == active { Term::TRUE } else { theirs.is_free };
        let takes = t.all([is_open, is_free, t.eq(theirs.address, address)]);
        theirs.is_free = t.and(theirs.is_free, t.not(t.and(active, takes)));
        is_open = t.and(is_open, t.not(takes));
        choices.push((takes, theirs.group));
    }
    choices.into_iter().rfold(own, |rest, (takes, group)| t.ite(takes, group, rest))
}

/// Whether anything uses the current instruction's result other than to put it in yet another group.
fn is_group_used(m: &PairMachine<'_, '_>) -> bool {
    let result = m.execution.step.and_then(|step| m.execution.run.steps[step].instruction.result);
    m.frame().body.instructions().any(|user| {
        let callee = user.op.as_call().and_then(|it| m.module().global(it.direct_callee()?).as_function());
        user.operands().iter().any(|it| it.as_local() == result) && !callee.is_some_and(changes_group)
    })
}

/// Requires both of the target's run. To be called on the source, once all other obligations have been made.
pub fn require_groups_kept(m: &mut PairMachine<'_, '_>, target: &Run<'_>) {
    let (t, ours) = (m.terms(), m.execution.run.grouped.clone());
    for theirs in &target.grouped {
        let is_mirrored: Vec<Term> = ours.iter().map(|ours| is_same_access(m, ours, theirs)).collect();
        let when = t.and(theirs.active, t.not(t.any(is_mirrored)));
        m.pair.require_apart(Obligation {
            target_step: theirs.step,
            doubt: Some(Approximation::AddedInvariantGroup),
            ..Obligation::never(Mismatch::Claim("adds !invariant.group".to_owned()), when)
        });
    }
    if !m.pair.groups.may_change {
        return;
    }
    // A pointer without an object is accessed by no one.
    let groups_of = |&(ours, theirs): &(Lane, Lane)| {
        let (a, b) = ours.provenance.zip(theirs.provenance).filter(|(a, b)| a.group(t) != b.group(t))?;
        let is_idle = t.any([ours.poison, t.is_zero(a.object), t.is_zero(b.object)]);
        Some((Lane::new(a.group(t), is_idle), Lane::defined(b.group(t))))
    };
    let all = m.pair.obligations.iter().chain(&m.pair.promised.deferred);
    let of_groups = all.filter_map(|it| {
        let lanes: Vec<_> = it.lanes.iter().filter_map(groups_of).collect();
        let doubt = Some(Approximation::ChangedInvariantGroup);
        (!lanes.is_empty()).then(|| Obligation { lanes, doubt, ..it.clone() })
    });
    for obligation in of_groups.collect::<Vec<_>>() {
        m.pair.require_apart(obligation);
    }
}

/// When the source makes an access through the same pointer, and with the same value. Two pointers that came from
/// different places are not the same, even where they are known to name one object.
fn is_same_access(m: &mut PairMachine<'_, '_>, ours: &GroupAccess, theirs: &GroupAccess) -> Term {
    let t = m.terms();
    let Some((a, b)) = ours.pointer.provenance.zip(theirs.pointer.provenance) else { return Term::FALSE };
    let [our_address, their_address] = [ours, theirs].map(|it| it.pointer.bits);
    if ours.ty != theirs.ty || a.object != b.object || t.width(our_address) != t.width(their_address) {
        return Term::FALSE;
    }
    let lanes = ours.value.iter().zip(&theirs.value).filter(|(a, b)| a != b);
    let changes: Vec<Term> = lanes.map(|(&a, &b)| memory::has_changed(m, a.into(), b.into())).collect();
    t.all([
        ours.active,
        t.eq(our_address, their_address),
        t.eq(a.group(t), b.group(t)),
        t.not(t.any(changes)),
    ])
}
