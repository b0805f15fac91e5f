//! Accesses of the target that do what the source's do in one thread, and that another thread could tell apart.

use refines_ir::{Op, Ordering};
use refines_semantics::machine::Context;
use refines_semantics::model::{Approximation, Assumption, MemoryAccess, Run};
use refines_term::Term;
use rustc_hash::FxHashSet;

use super::claim;
use super::mirrors::{byte_of, touched, unmirrored};
use crate::machine::PairMachine;
use crate::obligation::Obligation;

/// The most pairs of stores that are compared to spare a proof the assumption.
const MAX_PAIRS: usize = 4096;

/// Lists an assumption if the target may store to shared bytes, between two calls or releases, that the source
/// leaves alone there. It may put back what they held, and so undo another thread's store.
pub fn note_added_stores(m: &mut PairMachine<'_, '_>, target: &Run<'_>) {
    let t = m.terms();
    let is_shared_store = |it: &&MemoryAccess| it.writes && it.is_shared != Term::FALSE;
    let key = |it: &MemoryAccess| (it.active, it.place.location(), it.len, it.life.0);
    let ours: Vec<&MemoryAccess> = m.execution.run.accesses.iter().filter(|it| it.writes).collect();
    let twins: FxHashSet<_> = ours.iter().map(|it| key(it)).collect();
    let added: Vec<_> =
        target.accesses.iter().filter(is_shared_store).filter(|it| !twins.contains(&key(it))).collect();
    if added.len() * ours.len() > MAX_PAIRS {
        return m.assume(Assumption::NoRaceWithAddedStore);
    }
    let address = t.var(m.objects().address_width);
    let is_added = t.any(added.into_iter().map(|theirs| {
        let at_once = |it: &&MemoryAccess| MemoryAccess {
            active: t.and(it.active, t.eq(it.life.0, theirs.life.0)),
            ..**it
        };
        let comparable = ours.iter().filter(|it| t.width(it.life.0) == t.width(theirs.life.0));
        let mirrors: Vec<MemoryAccess> = comparable.map(at_once).collect();
        t.and(theirs.is_shared, unmirrored(t, theirs, address, mirrors.iter()))
    }));
    if !m.is_impossible(is_added) {
        m.assume(Assumption::NoRaceWithAddedStore);
    }
}

/// Requires the target to access as a whole, and atomically, the bytes that the source accesses only in that way.
pub fn require_atomicity(m: &mut PairMachine<'_, '_>, target: &Run<'_>) {
    let (t, source) = (m.terms(), &m.execution.run);
    let unordered: Vec<&MemoryAccess> =
        source.accesses.iter().filter(|it| ordering_of(source, it) == Some(Ordering::Unordered)).collect();
    if unordered.is_empty() {
        return;
    }
    let (address, mut faults) = (t.var(m.objects().address_width), Vec::new());
    for theirs in
        target.accesses.iter().filter(|it| it.is_shared != Term::FALSE && is_load_or_store(target, it))
    {
        let (byte, is_atomic) = (byte_of(theirs, address), ordering_of(target, theirs).is_some());
        let is_weakened = |ours: &&MemoryAccess| !is_atomic || t.ult(theirs.len, ours.len) == Term::TRUE;
        let weakened = unordered.iter().copied().filter(|it| it.writes == theirs.writes).filter(is_weakened);
        let is_as_weak =
            |it: &&MemoryAccess| ordering_of(source, it).is_none() || is_atomic && it.len == theirs.len;
        let is_excused = touched(t, byte, source.accesses.iter().filter(is_as_weak));
        let when =
            t.all([theirs.is_shared, theirs.touches(t, byte), touched(t, byte, weakened), t.not(is_excused)]);
        faults.push(when);
    }
    let obligation = claim(None, "makes an unordered atomic access plain, or splits it", t.any(faults));
    m.pair.require_apart(Obligation { doubt: Some(Approximation::LostAtomicity), ..obligation });
}

fn is_load_or_store(run: &Run<'_>, access: &MemoryAccess) -> bool {
    access
        .step
        .is_some_and(|step| matches!(run.steps[step].instruction.op, Op::Load { .. } | Op::Store { .. }))
}

/// The ordering of an atomic `load` or `store`.
fn ordering_of(run: &Run<'_>, access: &MemoryAccess) -> Option<Ordering> {
    match &run.steps[access.step?].instruction.op {
        Op::Load { access, .. } | Op::Store { access, .. } => Some(access.atomic.as_ref()?.ordering),
        _ => None,
    }
}
