//! Accesses of the target that do what the source's do in one thread, and that another thread could tell apart.

use refines_ir::{Module, Op, Ordering};
use refines_semantics::machine::Context;
use refines_semantics::model::{Approximation, Assumption, MemoryAccess, Run};
use refines_term::{Term, Terms};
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
    let ours: Vec<_> =
        source.accesses.iter().map(|it| (it, atomic_unit(t, m.pair.source.module, source, it))).collect();
    if ours.iter().all(|it| matches!(it.1, PLAIN | ORDERED)) {
        return;
    }
    let (address, mut faults) = (t.var(m.objects().address_width), Vec::new());
    for theirs in target.accesses.iter().filter(|it| it.is_shared != Term::FALSE) {
        let (byte, unit) = (byte_of(theirs, address), atomic_unit(t, m.pair.target.module, target, theirs));
        let stronger =
            ours.iter().filter(|it| it.0.writes == theirs.writes && it.1 > unit && it.1 != ORDERED);
        let is_weakened = t.and(theirs.touches(t, byte), touched(t, byte, stronger.map(|it| it.0)));
        let is_excused = touched(t, byte, ours.iter().filter(|it| it.1 <= unit).map(|it| it.0));
        faults.push(t.all([theirs.is_shared, is_weakened, t.not(is_excused)]));
    }
    let obligation = claim(None, "makes an unordered atomic access plain, or splits it", t.any(faults));
    m.pair.require_apart(Obligation { doubt: Some(Approximation::LostAtomicity), ..obligation });
}

/// The units of an access that is not atomic, and of one that is an event.
const PLAIN: u64 = 0;
const ORDERED: u64 = u64::MAX;

/// The number of bytes that an unordered access reads or writes at once.
fn atomic_unit(t: &Terms, module: &Module, run: &Run<'_>, access: &MemoryAccess) -> u64 {
    let Some(step) = access.step.map(|step| &run.steps[step]) else { return PLAIN };
    let unit = match &step.instruction.op {
        Op::Load { access: kind, .. } | Op::Store { access: kind, .. } => match &kind.atomic {
            Some(atomic) if atomic.ordering != Ordering::Unordered => Some(ORDERED),
            atomic => atomic.as_ref().and(t.as_u64(access.len)),
        },
        Op::CmpXchg { .. } | Op::AtomicRmw { .. } => Some(ORDERED),
        op => op.as_call().and_then(|call| {
            let name = module.intrinsic_called(call)?;
            call.args
                .get(3)
                .filter(|_| name.ends_with(".element.unordered.atomic"))?
                .value
                .as_constant()?
                .as_u64()
        }),
    };
    unit.unwrap_or(PLAIN)
}
