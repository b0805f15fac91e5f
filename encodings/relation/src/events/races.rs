//! Lets plain accesses move into a critical section: below an acquire, or above a release.
//!
//! What another thread does at an acquire is not ordered after the accesses since our last release, nor is what
//! it does at a release ordered before those up to our next acquire. So the source races if it touches the same
//! bytes there: its read gives poison and its write is UB. The target gets no such excuse.
//!
//! That makes the source's terms differ from the target's, so it is modelled only in a thorough encoding.

use std::rc::Rc;

use refines_ir::Op;
use refines_semantics::intrinsics::is_known_intrinsic;
use refines_semantics::machine::Context;
use refines_semantics::memory;
use refines_semantics::model::{Approximated, Approximation, Event, Place, Position, Region, Response};
use refines_semantics::value::Location;
use refines_term::{Func, Term, Terms};

use crate::machine::PairMachine;
use crate::obligation::Mismatch;
use crate::side::Side;
use crate::state::Happened;

/// How many events before an access, and how many after it, are looked at.
const MAX_EVENTS: usize = 32;

/// The longest write for which each byte is said not to race. Of a longer one, only the probe is.
const MAX_BYTES: u64 = 64;

/// An event that only releases or only acquires lets other threads write some bytes, and not all.
pub fn limit_to_races(m: &mut PairMachine<'_, '_>, event: &Event, response: &mut Response) {
    let is_one_way = event.access.as_ref().is_some_and(|access| access.releases != access.acquires);
    let Some(havoc) = response.havoc.as_mut().filter(|_| is_one_way) else { return };
    if m.config.is_thorough {
        (havoc.written, havoc.reads_shared) = (Some(m.terms().func(1)), false);
    } else {
        // It comes first, so that it is the reason that a check gives, and the check is made again.
        let first = Approximated { when: m.active(), reason: Approximation::OneWayOrdering };
        m.execution.world.approximations.insert(0, first);
    }
}

/// The target's events at which other threads act unordered with the source's current instruction, each with
/// the condition under which that is so.
fn concurrent_events(m: &PairMachine<'_, '_>) -> Vec<(Term, Rc<Happened>)> {
    let (t, events, mut found) = (m.terms(), &m.pair.events, Vec::new());
    if !m.config.is_thorough || m.side == Side::Target || m.execution.step.is_none() {
        return found;
    }
    for looks_ahead in [false, true] {
        let (mut pending, mut budget) = (vec![(Term::TRUE, m.state().last_event.clone())], MAX_EVENTS);
        while let Some((when, position)) = pending.pop() {
            let mut neighbours: Vec<&Rc<Happened>> = Vec::new();
            for number in position.possible() {
                if looks_ahead {
                    neighbours.extend(events.following.get(number).into_iter().flatten());
                } else if let Ok(index) = events.all.binary_search_by_key(number, |it| it.number) {
                    neighbours.push(&events.all[index]);
                }
            }
            neighbours.sort_by_key(|it| it.number);
            neighbours.dedup_by_key(|it| it.number);
            for happened in neighbours {
                // Any other event may synchronise in both ways.
                let Some(access) = &happened.event.access else { continue };
                let after = Position::after(t, happened.number);
                let (is_next, orders, beyond) = if looks_ahead {
                    let follows = t.eq(happened.previous.number, position.number);
                    (t.and(happened.active, follows), access.releases, after)
                } else {
                    (t.eq(after.number, position.number), access.acquires, happened.previous.clone())
                };
                let when = t.and(when, is_next);
                if orders || budget == 0 || when == Term::FALSE || m.pair.cuts.lies_ahead(t, when) {
                    continue;
                }
                budget -= 1;
                found.extend((access.releases || access.acquires).then(|| (when, happened.clone())));
                pending.push((when, beyond));
            }
        }
    }
    found
}

fn written_by_others(happened: &Happened) -> Option<Func> {
    happened.response.havoc.as_ref()?.written
}

/// The bytes for which other threads race with a read of the current instruction.
pub fn data_races(m: &PairMachine<'_, '_>) -> Vec<(Term, Func)> {
    concurrent_events(m).into_iter().filter_map(|(when, it)| Some((when, written_by_others(&it)?))).collect()
}

/// Whether the current instruction is a plain store or a known intrinsic, and so does not synchronise itself.
fn is_plain(m: &PairMachine<'_, '_>) -> bool {
    m.execution.step.is_some_and(|step| match &m.execution.run.steps[step].instruction.op {
        Op::Store { access, .. } => access.atomic.is_none() && !access.volatile,
        _ => is_known_intrinsic(m.module(), m.execution.run.steps[step].instruction),
    })
}

fn covers(t: &Terms, place: Place, len: Term, at: Location) -> Term {
    t.and(t.eq(place.provenance.object, at.object), t.ult(t.sub(at.address, place.address), len))
}

/// No other thread may write the bytes of a write of the source at the same time, or rely on what they held.
pub fn note_unsynchronized_write(m: &mut PairMachine<'_, '_>, place: Place, len: Term) {
    let t = m.terms();
    if m.side == Side::Target || m.execution.step.is_none() {
        return;
    }
    if !m.pair.threads.early.is_empty() {
        let is_written = t.ult(t.sub(m.objects().probe.address, place.address), len);
        for (id, is) in memory::local_candidates(m, place.provenance) {
            excuse_unpublished(m, Region::Local(id), t.and(is, is_written));
        }
    }
    for (when, happened) in concurrent_events(m) {
        let (Some(mask), Some(step), true) = (written_by_others(&happened), happened.step, is_plain(m))
        else {
            continue;
        };
        let (object, probe) = (place.provenance.object, m.objects().probe.address);
        let races = match t.as_u64(len).filter(|len| (1..=MAX_BYTES).contains(len)) {
            Some(len) => t.is_nonzero(t.read(mask, &[object], place.address, len as u32)),
            None => t.and(
                t.read(mask, &[object], probe, 1),
                covers(t, place, len, Location { object, address: probe }),
            ),
        };
        m.undefined_when(t.and(when, races), "another thread writes the same bytes");
        let write = (t.and(m.active(), when), place, len);
        m.pair.threads.raced.entry(step).or_default().push(write);
    }
}

/// Notes that a region may have changed anywhere.
pub fn note_unpublished_clobber(m: &mut PairMachine<'_, '_>, region: Region) {
    if m.side == Side::Source {
        excuse_unpublished(m, region, Term::TRUE);
    }
}

/// No one has seen what a local held at a fence, if the source overwrites that before it publishes the local.
fn excuse_unpublished(m: &mut PairMachine<'_, '_>, region: Region, is_written: Term) {
    let t = m.terms();
    for (index, id) in m.pair.threads.early.clone().into_iter().filter(|&(_, id)| region == Region::Local(id))
    {
        let Some(local) = m.state().locals.get(&id) else { continue };
        let is_dead = t.all([m.active(), t.not(local.escaped), is_written]);
        m.pair.obligations[index].when = t.and(m.pair.obligations[index].when, t.not(is_dead));
    }
}

/// Leaves out of each comparison of memory the bytes that another thread could only read in a race.
/// To be called on the source, at its end.
pub fn excuse_raced_bytes(m: &mut PairMachine<'_, '_>) {
    let (t, raced) = (m.terms(), std::mem::take(&mut m.pair.threads.raced));
    for obligation in &mut m.pair.obligations {
        if let Mismatch::Memory(at) = obligation.kind
            && let Some(writes) = obligation.target_step.and_then(|step| raced.get(&step))
        {
            let races =
                t.any(writes.iter().map(|&(when, place, len)| t.and(when, covers(t, place, len, at))));
            obligation.when = t.and(obligation.when, t.not(races));
        }
    }
}
