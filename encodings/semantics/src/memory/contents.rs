//! Reads and writes the bytes at a place, once the access is known to be allowed.

use refines_term::Term;

use super::access::advance;
use super::as_integers::write_as_integer;
use super::environment::is_probed;
use super::escape::{escape_lanes, local_candidates, may_hold_unescaped, pass_on_held};
use super::globals::{approximate_unknown_constant, constant_memory};
use super::invariant::keep_invariants;
use super::objects::observe_address;
use crate::machine::{Machine, Observation};
use crate::model::{
    Approximation, Assumption, Bytes, Data, EffectKind, Log, MemoryId, Object, ObjectKind, Place, Query,
    Region, Result, Write,
};
use crate::value::{Lane, Location, Provenance, Reach};

/// How many choices between pointers to locals a read follows into.
const MAX_POINTER_SPLITS: u32 = 3;

/// The versions of memory that may hold a place, each with the object that it is asked about
/// and the condition under which it is the one. The first needs no condition.
fn versions_of<'m>(m: &mut impl Machine<'m>, provenance: Provenance) -> Result<Vec<(Term, MemoryId, Term)>> {
    let external = provenance.reach.has(Reach::EXTERNAL);
    let mut versions = Vec::new();
    if external {
        versions.push((Term::TRUE, as_readable(m, Region::Shared, provenance.object), provenance.object));
        approximate_unknown_constant(m, provenance);
    }
    for (id, is) in m.objects().candidates(m.terms(), provenance) {
        let &Object { kind, number, .. } = m.objects().get(id);
        let memory = match kind {
            _ if m.state().locals.contains_key(&id) => as_readable(m, Region::Local(id), number),
            ObjectKind::Global if !external => as_readable(m, Region::Shared, number),
            ObjectKind::Constant => constant_memory(m, id)?,
            _ => continue,
        };
        if !external || memory != m.state().memory {
            versions.push((is, memory, number));
        }
    }
    Ok(versions)
}

/// The version of a region in which a read of an object looks. A byte is poison there if another thread
/// races for it, or if a load that LLVM may speculate finds it freed.
fn as_readable<'m>(m: &mut impl Machine<'m>, region: Region, object: Term) -> MemoryId {
    let (t, mut memory) = (m.terms(), m.state().memory_of(region).expect("the state has the region"));
    let local = match region {
        Region::Local(id) => Some(m.state().locals[&id]),
        Region::Shared => None,
    };
    if local.is_none_or(|local| local.escaped != Term::FALSE) {
        for (when, mask) in m.data_races() {
            let log = &mut m.world_mut().log;
            let poison = log.poison(t);
            let raced = log.masked(mask, poison, memory);
            memory = log.merge(when, raced, memory);
        }
    }
    if m.execution().promises.may_have_freed_speculatable {
        let is_freed = local.map_or_else(|| m.state().has_freed(t, object), |local| t.not(local.alive));
        let poison = m.world_mut().log.poison(t);
        memory = m.world_mut().log.merge(is_freed, poison, memory);
    }
    memory
}

/// Exposes each pointer of which a part lies among `len` bytes that are read as data. One that lies where the
/// environment can find it has escaped already.
pub fn expose_bytes<'m>(m: &mut impl Machine<'m>, place: Place, len: u32) -> Result<()> {
    if !may_hold_unescaped(m, place.provenance) {
        return Ok(());
    }
    for offset in 0..len {
        let byte = read_split(m, advance(m, place, offset.into()), 1, true, MAX_POINTER_SPLITS)?.lane;
        if byte.provenance.is_some_and(|of| of.reach.has_known()) && !m.world().spaces.are_several {
            observe_address(m, 0, byte);
        }
        escape_lanes(m, &[byte], Term::TRUE);
    }
    Ok(())
}

/// The `len` bytes at a place.
pub fn read_bytes<'m>(
    m: &mut impl Machine<'m>,
    place: Place,
    len: u32,
    wants_pointer: bool,
) -> Result<Bytes> {
    m.trace(Term::TRUE, EffectKind::Read(place.location(), m.amount(len.into())));
    read_split(m, place, len, wants_pointer, MAX_POINTER_SPLITS)
}

fn read_split<'m>(
    m: &mut impl Machine<'m>,
    place: Place,
    len: u32,
    wants_pointer: bool,
    splits: u32,
) -> Result<Bytes> {
    let t = m.terms();
    if let Some((condition, [a, b])) = split_place(m, place).filter(|_| splits > 0) {
        let a = read_split(m, a, len, wants_pointer, splits - 1)?;
        return Ok(Bytes::ite(t, condition, a, read_split(m, b, len, wants_pointer, splits - 1)?));
    }
    let query =
        Query { at: place.location(), len, align: place.align, wants_pointer, aliasing: place.aliasing };
    let mut found = None;
    for (is, memory, object) in versions_of(m, place.provenance)? {
        let bytes = m.world_mut().look_up(t, memory, Query { at: Location { object, ..query.at }, ..query });
        found = Some(found.map_or(bytes, |rest| Bytes::ite(t, is, bytes, rest)));
    }
    let nothing = || Bytes::from(Lane::new(t.zero(len * 8), Term::TRUE)).for_reader(t, wants_pointer);
    let bytes = found.unwrap_or_else(nothing);
    doubt_after_ordered_loads(m, place, len);
    Ok(keep_invariants(m, query, bytes))
}

/// A volatile or atomic load gives what the environment chooses. LLVM takes ordinary memory to hold just that,
/// so a run in which the two differ, as `differs` says, and which looks at the bytes again refutes nothing.
pub fn note_ordered_load<'m>(m: &mut impl Machine<'m>, place: Place, len: u64, differs: Term) {
    m.approximate_when(m.terms().and(differs, is_probed(m, place, len)), Approximation::OrderedLoad);
    let when = m.terms().and(m.active(), differs);
    m.execution_mut().promises.ordered_loads.push((when, place, len));
}

fn doubt_after_ordered_loads<'m>(m: &mut impl Machine<'m>, place: Place, len: u32) {
    let t = m.terms();
    let overlaps = |&(active, loaded, size): &(Term, Place, u64)| {
        let same_object = t.eq(place.provenance.object, loaded.provenance.object);
        if same_object == Term::FALSE {
            return Term::FALSE;
        }
        let starts_in = |a: Place, b: Place, len| t.ult(t.sub(a.address, b.address), m.amount(len));
        t.all([
            active,
            same_object,
            t.or(starts_in(place, loaded, size), starts_in(loaded, place, len.into())),
        ])
    };
    m.approximate_when(
        t.any(m.execution().promises.ordered_loads.iter().map(overlaps)),
        Approximation::OrderedLoad,
    );
}

/// A choice between pointers to known objects, as its condition and the two places.
fn split_place<'m>(m: &impl Machine<'m>, place: Place) -> Option<(Term, [Place; 2])> {
    let t = m.terms();
    let (condition, object_a, object_b) = t.as_ite(place.provenance.object)?;
    let (base, offset) = t.split_offset(place.address);
    let (on, address_a, address_b) = t.as_ite(base?)?;
    let arm = |object, address| Place {
        provenance: Provenance { object, ..place.provenance },
        address: t.add(address, t.constant(offset.clone())),
        ..place
    };
    (on == condition && place.provenance.reach.has_known())
        .then(|| (condition, [arm(object_a, address_a), arm(object_b, address_b)]))
}

/// Writes `len` bytes at a place.
pub fn write_bytes<'m>(m: &mut impl Machine<'m>, place: Place, len: Term, data: Data) {
    if m.may_assume(Assumption::BytesAsIntegers) {
        write_as_integer(m, place, len, data);
    } else {
        write_exactly(m, place, len, data);
    }
}

/// Writes them by LangRef's rule.
pub(super) fn write_exactly<'m>(m: &mut impl Machine<'m>, place: Place, len: Term, data: Data) {
    let t = m.terms();
    let write = Write { at: place.location(), len, align: place.align, data, aliasing: place.aliasing };
    m.notice(Observation::Written(place, len));
    m.trace(Term::TRUE, EffectKind::Write(write.at, len));
    for region in regions_of(m, place.provenance) {
        let below = m.state().memory_of(region).expect("the state has the region");
        let written = m.world_mut().log.write(t, write, below);
        m.state_mut().set_memory(region, written);
    }
}

/// The regions that may hold an object.
pub fn regions_of<'m>(m: &impl Machine<'m>, of: Provenance) -> Vec<Region> {
    let is_global = m.objects().is_kind(m.terms(), of, |kind| kind == ObjectKind::Global);
    let shared = (of.reach.has(Reach::EXTERNAL) || is_global != Term::FALSE).then_some(Region::Shared);
    shared.into_iter().chain(local_candidates(m, of).into_iter().map(|(id, _)| Region::Local(id))).collect()
}

/// The version of memory that holds an object.
pub fn memory_at<'m>(m: &mut impl Machine<'m>, of: Provenance) -> Result<MemoryId> {
    let versions = versions_of(m, of)?.into_iter().map(|(is, memory, _)| (is, memory));
    Ok(versions
        .reduce(|(_, rest), (is, memory)| (is, m.world_mut().log.merge(is, memory, rest)))
        .map_or(Log::INITIAL, |(_, memory)| memory))
}

/// Copies `len` bytes as they are, all read before any is written.
pub fn copy<'m>(m: &mut impl Machine<'m>, to: Place, from: Place, len: Term) -> Result<()> {
    let memory = memory_at(m, from.provenance)?;
    pass_on_held(m, from.provenance, to.provenance);
    m.notice(Observation::Copied(to, len));
    write_bytes(m, to, len, Data::Copy { memory, from: from.location() });
    Ok(())
}

/// Writes one byte `len` times.
pub fn fill<'m>(m: &mut impl Machine<'m>, place: Place, len: Term, byte: Lane) {
    let is_undef = byte == Lane::defined(m.undef_bits(8));
    write_bytes(m, place, len, if is_undef { Data::Undef } else { Data::Fill(byte) });
}
