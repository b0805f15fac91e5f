//! The ranges of `llvm.invariant.start`. Wherever anything may write, the target may hold invariant only what the
//! source does.

use refines_semantics::machine::Context;
use refines_semantics::model::{Approximation, Log, MemoryAccess, Run, Undefined};
use refines_term::Term;

use super::calls::partners;
use super::mirrors::{byte_of, touched, unmirrored};
use super::{claim, conflict};
use crate::machine::PairMachine;

/// Gives the UB of the target's writes to invariant memory, and requires it not to bar those of others.
pub fn check_ranges(m: &mut PairMachine<'_, '_>, target: &Run<'_>) -> Vec<Undefined> {
    let (t, source) = (m.terms(), &m.execution.run);
    let address = t.var(m.objects().address_width);
    let mut obligations = Vec::new();
    let mut require = |step, range: &MemoryAccess, applies: Term, ours: &[MemoryAccess]| {
        let is_writable = m.objects().is_writable(t, range.place.provenance);
        let when = t.all([applies, is_writable, unmirrored(t, range, address, ours.iter())]);
        obligations.push(claim(step, "keeps memory invariant for longer than the source", when));
    };
    for range in &target.left_invariant {
        require(None, range, range.is_shared, &source.left_invariant);
    }
    for call in target.calls.iter().filter(|call| call.writes && !call.invariant.is_empty()) {
        let ours: Vec<_> = partners(t, call, source).flat_map(|(ours, _)| ours.invariant.clone()).collect();
        for range in &call.invariant {
            require(call.step, range, call.reaches(t, range.place.provenance), &ours);
        }
    }
    let writes_invariant = |(write, ranges): &(MemoryAccess, Vec<MemoryAccess>), byte| {
        t.and(write.touches(t, byte), touched(t, byte, ranges.iter()))
    };
    let undefined = target.invariant_writes.iter().map(|theirs| {
        let byte = byte_of(&theirs.0, address);
        let in_source = t.any(source.invariant_writes.iter().map(|ours| writes_invariant(ours, byte)));
        conflict(
            &theirs.0,
            t.and(writes_invariant(theirs, byte), t.not(in_source)),
            "the memory is invariant",
        )
    });
    let undefined = undefined.collect();
    obligations.into_iter().for_each(|obligation| m.require(obligation));
    undefined
}

/// An invariant load says that its bytes never change, which is not stated of the reads before it.
pub fn doubt_earlier_reads(m: &mut PairMachine<'_, '_>) {
    let (t, rules, accesses) = (m.terms(), &m.world().aliasing, &m.execution.run.accesses);
    let is_invariant = |access: &MemoryAccess| rules.is_immutable(access.place.aliasing);
    let loads = accesses.iter().enumerate().filter(|(_, access)| is_invariant(access));
    let doubt = t.any(loads.flat_map(|(index, load)| {
        let earlier = accesses[..index].iter().filter(|it| !it.writes && !is_invariant(it));
        earlier.filter(|it| it.memory != Log::INITIAL).map(|it| it.overlaps(t, load))
    }));
    // Nor is it UB here to write to invariant memory if no read finds it changed, or only one that races.
    let later = accesses
        .iter()
        .filter(|it| is_invariant(it))
        .flat_map(|load| accesses.iter().filter(|it| it.writes).map(|write| write.overlaps(t, load)));
    let writes = m.execution.run.invariant_writes.iter();
    let in_ranges = writes.flat_map(|(write, ranges)| ranges.iter().map(|range| write.overlaps(t, range)));
    let may_race = m.config.is_thorough
        && !m.execution.promises.invariant.is_empty()
        && m.pair.events.all.iter().any(|it| it.event.access.is_some());
    let is_written = t.any(later.chain(in_ranges).chain([t.bool(may_race)]));
    m.world_mut().approximate(t.or(doubt, is_written), Approximation::InvariantMemory);
}
