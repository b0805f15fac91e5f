//! The space that each object was allocated in, and what arguments and metadata promise about it.

use std::collections::BTreeSet;

use refines_ir::{CallingConvention, Instruction, Metadata, Op, Type};
use refines_term::{Term, Terms};

use super::address::{is_object, keep_out_of_apertures, note_origin};
use super::null::mapping_of;
use crate::machine::{Machine, Observation};
use crate::memory::access::locate;
use crate::model::{HomeRange, Mapping, ObjectKind, Result, SpaceUnknown};
use crate::shape;
use crate::value::{Lane, ObjectId, Provenance, Value};

/// The width of the number of an address space.
const SPACE_BITS: u32 = 24;

/// States what the type of an argument, and being a kernel's, say of the objects it points to.
pub fn confine_argument<'m>(m: &mut impl Machine<'m>, ty: &Type, value: &[Lane]) -> Result<()> {
    note_origin(m, ty, value);
    let (t, spaces) = (m.terms(), &m.world().spaces);
    let Some(target) = spaces.target.filter(|_| spaces.are_several) else { return Ok(()) };
    for (ty, &lane) in shape::lane_types(m, ty)?.iter().zip(value) {
        let (Some(mut space), Some(of)) = (ty.address_space(), lane.provenance) else { continue };
        if let [(id, Term::TRUE)] = m.objects().candidates(t, of)[..]
            && m.objects().get(id).kind == ObjectKind::Stack
        {
            if is_kernel(m) {
                m.world_mut().spaces.parameters.insert(id);
            }
            continue;
        }
        if space == target.flat && is_kernel(m) {
            space = target.host_pointers.unwrap_or(space);
        }
        if space != target.flat {
            let plain = m.plain_lane(lane);
            confine(m, space, plain);
        }
    }
    Ok(())
}

/// States that a pointer which the environment chose, and which has no pick, points into `space`.
pub fn confine<'m>(m: &mut impl Machine<'m>, space: u32, pointer: Lane) {
    let (t, of) = (m.terms(), pointer.provenance.expect("a pointer has a provenance"));
    let reaches = space_reaches(m, space, of);
    m.know(reaches);
    m.world_mut().spaces.residents.insert(of.object, space);
    if mapping_of(m, space) == Mapping::SameBits {
        let home = t.int(SPACE_BITS, space.into());
        keep_out_of_apertures(m, HomeRange { home, first: pointer.bits, last: pointer.bits });
    }
}

/// Whether the function is a kernel, which the host starts.
pub fn is_kernel<'m>(m: &impl Machine<'m>) -> bool {
    match (&m.world().contract.calling_convention, m.world().spaces.target) {
        (CallingConvention::Other(name), Some(target)) => target.kernels.contains(&&**name),
        _ => false,
    }
}

/// Has the UB of an access that breaks a promise about address spaces.
pub fn check_space_promises<'m>(
    m: &mut impl Machine<'m>,
    instruction: &Instruction,
    operands: &[Value],
    result: &[Lane],
) -> Result<()> {
    if matches!(instruction.op, Op::Load { .. } | Op::Call(_)) {
        note_origin(m, &instruction.ty, result);
    }
    let at = match instruction.op {
        Op::Load { .. } => {
            note_host_pointer(m, instruction, result);
            0
        }
        Op::AtomicRmw { .. } | Op::CmpXchg { .. } => 0,
        Op::Store { .. } => 1,
        _ if instruction.attachment("noalias.addrspace").is_none() => return Ok(()),
        _ => return m.unsupported("!noalias.addrspace on a call"),
    };
    let Some(attachment) = instruction.attachment("noalias.addrspace") else { return Ok(()) };
    let t = m.terms();
    let space = m.type_of(instruction.operands()[at]).address_space().unwrap_or(0);
    let pointer = m.plain_lane(operands[at][0]);
    let of = locate(m, space, pointer).provenance;
    let home = t.zext(home_of(m, of), 32);
    let mut ends = Vec::new();
    for end in m.module().node(attachment.node).operands().iter().filter_map(Metadata::as_constant) {
        ends.extend(m.constant(end)?.iter().map(|lane| t.resize(lane.bits, 32)));
    }
    let excluded = ends.chunks_exact(2).map(|ends| t.ult(t.sub(home, ends[0]), t.sub(ends[1], ends[0])));
    let broken = t.and(is_object(t, of), t.any(excluded));
    m.at(attachment.span, |m| {
        m.undefined_when(broken, "the object lies in an address space that is ruled out")
    });
    Ok(())
}

/// Tells the machine of a load of a flat pointer from memory that only the host writes.
fn note_host_pointer<'m>(m: &mut impl Machine<'m>, load: &Instruction, result: &[Lane]) {
    let Some(target) = m.world().spaces.target else { return };
    let Some((written, pointed)) = target.host_written.zip(target.host_pointers) else { return };
    if load.ty.address_space() == Some(target.flat)
        && m.type_of(load.operands()[0]).address_space() == Some(written)
    {
        m.notice(Observation::HostPointerLoaded { pointer: result[0], space: pointed });
    }
}

/// Whether the target lets a pointer into `space` reach an object. True if there is none.
pub fn space_reaches<'m>(m: &mut impl Machine<'m>, space: u32, of: Provenance) -> Term {
    let (t, spaces) = (m.terms(), &m.world().spaces);
    let Some(homes) = spaces.reach(space) else { return Term::TRUE };
    let resident = spaces.residents.get(&of.object).and_then(|&space| spaces.reach(space));
    let narrowest = resident.or_else(|| spaces.reach(spaces.target?.flat));
    if narrowest.is_some_and(|known| known.iter().all(|home| homes.contains(home))) {
        return Term::TRUE;
    }
    t.implies(is_object(t, of), is_among(t, home_of(m, of), homes))
}

/// The space in which an object was allocated.
fn home_of<'m>(m: &mut impl Machine<'m>, of: Provenance) -> Term {
    let t = m.terms();
    let mut home = m.world_mut().spaces.apply(t, SpaceUnknown::Home, SPACE_BITS, &[of.object]);
    for (id, is) in m.objects().candidates(t, of) {
        if let Some(known) = known_home(m, id) {
            home = t.ite(is, t.int(SPACE_BITS, known.into()), home);
        }
    }
    let flat = m.world().spaces.target.and_then(|target| target.space(target.flat));
    if let Some(flat) = flat.filter(|_| m.world_mut().spaces.with_home.insert(of.object)) {
        let reached = m.module().address_spaces().filter_map(|space| m.world().spaces.reach(space));
        let homes: BTreeSet<u32> = reached.chain([flat.reaches]).flatten().copied().collect();
        m.know(is_among(t, home, &Vec::from_iter(homes)));
        let (base, size) = m.world_mut().bounds(t, of, true);
        keep_out_of_apertures(m, HomeRange { home, first: base, last: t.add(base, size) });
    }
    home
}

/// The home of a known object, if its declaration settles that.
fn known_home<'m>(m: &impl Machine<'m>, id: ObjectId) -> Option<u32> {
    let (spaces, kind) = (&m.world().spaces, m.objects().get(id).kind);
    let declared = spaces.declared_in(id);
    match spaces.target {
        _ if kind == ObjectKind::Exclusive || spaces.parameters.contains(&id) && declared == 0 => None,
        None => Some(declared),
        Some(target) if declared == target.flat => (kind == ObjectKind::Stack).then_some(target.stack),
        Some(_) => spaces.reach(declared)?.contains(&declared).then_some(declared),
    }
}

/// Lets an unknown pointer to a known object find its home.
pub fn publish_home<'m>(m: &mut impl Machine<'m>, id: ObjectId) {
    let (t, number) = (m.terms(), m.objects().get(id).number);
    if let Some(home) = known_home(m, id) {
        let found = m.world_mut().spaces.apply(t, SpaceUnknown::Home, SPACE_BITS, &[number]);
        m.know(t.eq(found, t.int(SPACE_BITS, home.into())));
    }
}

fn is_among(t: &Terms, home: Term, spaces: &[u32]) -> Term {
    t.any(spaces.iter().map(|&space| t.eq(home, t.int(SPACE_BITS, space.into()))))
}
