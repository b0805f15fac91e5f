//! Both sides must leave each object with the same references: at the end, and after each step of a loop.

use refines_semantics::machine::Context;
use refines_semantics::model::{Approximation, Result};
use refines_semantics::value::Lane;
use refines_term::{Term, Terms};
use rustc_hash::FxHashMap;

use super::tally::{Account, History, LoopStep, Tally, account_of, loop_steps};
use super::trace::leaves;
use crate::machine::PairMachine;
use crate::objc::Change;
use crate::obligation::{Mismatch, Obligation};
use crate::side::Side;
use crate::state::{Action, TraceEntry, Traces};

/// Requires the balance. Gives, for the account of each family, whether it is the one that is off.
pub fn require_balance(
    m: &mut PairMachine<'_, '_>,
    traces: &Traces,
    families: &[Account],
) -> Result<Vec<Term>> {
    let (t, any) = (m.terms(), account_of_any_address(m, traces)?);
    for account in families.iter().chain([&any]) {
        require_steps_balanced(m, traces, account);
    }
    let (ours, theirs) = (any.source.last().held, any.target.last().held);
    let is_off = t.or(
        forbid_at_end(m, traces, "leaks a reference to an object", t.sgt(theirs, ours), None),
        forbid_at_end(m, traces, "releases an object once too often", t.slt(theirs, ours), None),
    );
    require_like_changes(m, traces, &any);
    let counts_nothing = counts_through(t, traces, &any, |_, _, lane| {
        lane.provenance.map_or(Term::FALSE, |of| t.is_zero(of.object))
    });
    m.execution.world.approximate(t.and(is_off, counts_nothing), Approximation::ArcPointerWithoutObject);
    let is_at_fault = |family: &Account| {
        let is_the_one = counts_through(t, traces, &any, |side, index, _| family.of(side).concerns[index]);
        t.or(t.and(is_off, is_the_one), require_pool_kept(m, traces, family))
    };
    Ok(families.iter().map(is_at_fault).collect())
}

/// An imprecise release lets later passes end the object's life sooner, so the target may have one only for an object
/// of which the source has one too, or an autorelease. What the source does not count at all may be no object. Nor may only the target waive the counts after an exception.
fn require_like_changes(m: &mut PairMachine<'_, '_>, traces: &Traces, any: &Account) {
    let t = m.terms();
    let makes = |wanted: Side, test: fn(Change) -> bool| {
        counts_through(t, traces, any, |side, index, _| {
            t.bool(
                side == wanted
                    && matches!(traces.of(side)[index].action, Action::Count(change, _) if test(change)),
            )
        })
    };
    let weakens = t.and(
        makes(Side::Target, |it| it == Change::ImpreciseRelease),
        makes(Side::Source, |it| it == Change::Release),
    );
    let clause = "makes a precise release imprecise";
    // The source's may come later than the target's, and so be missing from a run that stops.
    match makes(Side::Source, |it| it == Change::ImpreciseRelease || it.is_autorelease()) {
        Term::FALSE => m.require(Obligation::never(Mismatch::Count(clause), weakens)),
        is_allowed => _ = forbid_at_end(m, traces, clause, t.and(weakens, t.not(is_allowed)), None),
    }
    let waived = |side| {
        t.any(traces.of(side).iter().filter_map(|entry| match entry.action {
            Action::Abandon(when) => Some(when),
            _ => None,
        }))
    };
    if waived(Side::Source) == Term::FALSE {
        m.require(Obligation::never(
            Mismatch::Count("says that counts do not matter if a call unwinds"),
            waived(Side::Target),
        ));
    }
    let is_added = t.and(makes(Side::Target, |_| true), t.not(makes(Side::Source, |_| true)));
    forbid_at_end(
        m,
        traces,
        "counts a pointer that the source does not",
        is_added,
        Some(Approximation::ArcAddedCount),
    );
}

/// One unknown address stands for all objects, however the pointers to them were made.
fn account_of_any_address(m: &mut PairMachine<'_, '_>, traces: &Traces) -> Result<Account> {
    let (t, address) = (m.terms(), m.terms().var(m.layout().pointer_bits(0)));
    let mut names = FxHashMap::default();
    for &lane in traces.entries().flat_map(|entry| entry.action.pointers()) {
        let bits = m.plain(lane.bits);
        if t.width(bits) == t.width(address) {
            names.insert(lane, t.and(t.eq(bits, address), t.is_nonzero(bits)));
        }
    }
    account_of(m, traces, |lane| names.get(&lane).copied().unwrap_or(Term::FALSE))
}

/// Requires the target to leave an object in the pool if the source does so for others to use, and not
/// if the source has no use for the pool. Gives when it fails.
fn require_pool_kept(m: &mut PairMachine<'_, '_>, traces: &Traces, account: &Account) -> Term {
    const ADDED: &str = "leaves in the autorelease pool an object that the source does not";
    const DROPPED: &str = "does not keep an object alive until the autorelease pool is popped";
    let (t, ours, theirs) = (m.terms(), account.source.last(), account.target.last());
    let is_added = t.and(t.is_zero(ours.autoreleased), t.sgt(theirs.pooled, ours.pooled));
    let stays = |tally: Tally| t.sgt(tally.pooled, t.zext(tally.is_offered, t.width(tally.pooled)));
    let is_dropped = t.and(stays(ours), t.not(stays(theirs)));
    let is_returned = t.any(
        traces
            .source
            .iter()
            .zip(&account.source.concerns)
            .filter(|(entry, _)| matches!(entry.action, Action::Leave(_)))
            .map(|(entry, &concerned)| t.and(entry.active, concerned)),
    );
    t.any([
        forbid_at_end(m, traces, ADDED, is_added, None),
        forbid_at_end(m, traces, DROPPED, t.and(is_dropped, ours.is_lent), None),
        forbid_at_end(
            m,
            traces,
            DROPPED,
            t.and(is_dropped, is_returned),
            Some(Approximation::ArcResultInPool),
        ),
    ])
}

/// Requires that `fault` does not hold when both sides leave. Gives when that fails.
fn forbid_at_end(
    m: &mut PairMachine<'_, '_>,
    traces: &Traces,
    clause: &'static str,
    fault: Term,
    doubt: Option<Approximation>,
) -> Term {
    let t = m.terms();
    let [ours, theirs] =
        [&traces.source, &traces.target].map(|entries| leaves(t, entries, |entry| entry.active));
    let when = t.all([ours, theirs, traces.is_covered(t), fault]);
    let obligation = Obligation::never(Mismatch::Count(clause), when);
    m.require(Obligation { doubt, ..obligation });
    when
}

/// Both sides drift alike at the head of a cut loop, so a step must change them alike.
fn require_steps_balanced(m: &mut PairMachine<'_, '_>, traces: &Traces, account: &Account) {
    let t = m.terms();
    let changes = |history: &History, step: &LoopStep| {
        let (start, end) = (history.tallies[step.body.start], history.tallies[step.body.end]);
        [
            t.sub(end.held, start.held),
            t.sub(end.pooled, start.pooled),
            t.sub(end.autoreleased, start.autoreleased),
        ]
    };
    for ours in loop_steps(&traces.source).filter(|step| step.number.is_some()) {
        let Some(theirs) = loop_steps(&traces.target).find(|theirs| theirs.number == ours.number) else {
            continue;
        };
        let TraceEntry { action: Action::LoopEnd(_, link), active, .. } = &traces.source[ours.body.end]
        else {
            continue;
        };
        let (ours, theirs) = (changes(&account.source, &ours), changes(&account.target, &theirs));
        let differs = t.any([t.ne(ours[0], theirs[0]), t.ne(ours[1], theirs[1]), t.slt(ours[2], theirs[2])]);
        let when = t.all([*active, traces.is_covered(t), differs]);
        m.require(Obligation::never(Mismatch::Induction(link.clone()), when));
    }
}

/// Whether either side changes the account's count at an entry, and through a pointer, that pass `test`.
fn counts_through(
    t: &Terms,
    traces: &Traces,
    account: &Account,
    test: impl Fn(Side, usize, Lane) -> Term,
) -> Term {
    let mut found = Vec::new();
    for side in [Side::Source, Side::Target] {
        for (index, entry) in traces.of(side).iter().enumerate() {
            if let Action::Count(_, lane) = entry.action {
                found.push(t.all([entry.active, account.of(side).concerns[index], test(side, index, lane)]));
            }
        }
    }
    t.any(found)
}
