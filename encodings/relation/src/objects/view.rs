//! The memory that the environment can see, and the obligation that the target's refines the source's.

use refines_semantics::machine::Context;
use refines_semantics::memory;
use refines_semantics::model::{AliasId, Approximation, Query, Region};
use refines_semantics::value::{Lane, Location, ObjectId, Provenance, Reach};
use refines_term::Term;

use super::copies::as_compared;
use crate::machine::PairMachine;
use crate::obligation::{Mismatch, Obligation};
use crate::state::{ProbedByte, View};

/// The probe, within a region.
pub fn probe_in(m: &PairMachine<'_, '_>, region: Region) -> (Location, Provenance) {
    let (t, objects) = (m.terms(), m.objects());
    match region {
        Region::Shared => (objects.probe, Provenance::new(t, objects.probe.object, Reach::EXTERNAL)),
        Region::Local(id) => {
            (Location { object: objects.get(id).number, ..objects.probe }, objects.provenance(t, id))
        }
    }
}

/// What a region holds at the probe, which counts when `when` holds.
pub fn read_probe(m: &mut PairMachine<'_, '_>, region: Region, when: Term) -> ProbedByte {
    let (t, (at, provenance)) = (m.terms(), probe_in(m, region));
    let memory = m.execution.state.memory_of(region);
    let query = Query { at, len: 1, align: 1, wants_pointer: true, aliasing: AliasId::NONE };
    let absent = Lane { bits: t.zero(8), poison: Term::FALSE, provenance: Some(Provenance::none(t)) };
    let byte = memory.map_or(absent, |memory| m.execution.world.read(t, memory, query).lane);
    ProbedByte { region, when, byte, alive: m.execution.world.is_alive(t, &m.execution.state, provenance) }
}

/// What can be seen of the shared region if `shared` holds, of the locals for which `visible`
/// gives a condition, and of the objects that `pointers` name.
pub fn visible_memory<'m>(
    m: &mut PairMachine<'_, 'm>,
    shared: bool,
    pointers: &[Provenance],
    visible: impl Fn(&PairMachine<'_, 'm>, ObjectId) -> Term,
) -> View {
    let t = m.terms();
    let mut locals: imbl::OrdMap<ObjectId, Term> =
        m.execution.state.locals.keys().map(|&id| (id, visible(m, id))).collect();
    let mut in_shared = t.bool(shared);
    for &pointer in pointers {
        in_shared = t.or(in_shared, t.eq(pointer.object, m.objects().probe.object));
        for (id, is) in memory::local_candidates(m, pointer) {
            locals[&id] = t.or(locals[&id], is);
        }
    }
    let regions = [(Region::Shared, in_shared)]
        .into_iter()
        .chain(locals.into_iter().map(|(id, when)| (Region::Local(id), when)));
    regions
        .filter(|&(_, when)| when != Term::FALSE)
        .map(|(region, when)| read_probe(m, region, when))
        .collect()
}

/// The obligations that the target's `view` refines the source's memory, when `condition` holds.
pub fn compare_views(m: &mut PairMachine<'_, '_>, view: &[ProbedByte], condition: Term) -> Vec<Obligation> {
    let t = m.terms();
    let mut obligations = Vec::new();
    for theirs in view {
        let (ours, (at, provenance)) =
            (read_probe(m, theirs.region, theirs.when), probe_in(m, theirs.region));
        let when = t.and(condition, theirs.when);
        if let Region::Local(id) = theirs.region
            && !m.execution.state.locals.contains_key(&id)
        {
            let claim = format!("shows {}, which the source does not have", m.objects().get(id).name);
            let doubt = Some(Approximation::UnpairedLocal);
            obligations.push(Obligation { doubt, ..m.obligation(Mismatch::Claim(claim), when) });
            continue;
        }
        if ours.byte != theirs.byte {
            let (base, size) = m.execution.world.bounds(t, provenance, true);
            let counts = t.all([when, ours.alive, t.ult(t.sub(at.address, base), size)]);
            let lanes = vec![(as_compared(m, at, ours.byte, theirs.byte), theirs.byte)];
            let excuse = is_rewritten(m, theirs.region, ours.byte);
            obligations.push(Obligation { lanes, excuse, ..m.obligation(Mismatch::Memory(at), counts) });
        }
        obligations.push(
            m.obligation(Mismatch::Liveness(at.object), t.all([when, ours.alive, t.not(theirs.alive)])),
        );
    }
    obligations
}

/// Whether the source's byte at the probe is as the environment last left it.
fn is_rewritten(m: &mut PairMachine<'_, '_>, region: Region, byte: Lane) -> Term {
    let (t, at) = (m.terms(), probe_in(m, region).0);
    let Some(memory) = m.execution.state.memory_of(region) else { return Term::FALSE };
    let query = Query { at, len: 1, align: 1, wants_pointer: true, aliasing: AliasId::NONE };
    let first = m.execution.world.log.bottom(memory);
    let before = m.execution.world.read(t, first, query).lane;
    t.not(m.plain_lane(before).differs(t, m.plain_lane(byte)))
}
