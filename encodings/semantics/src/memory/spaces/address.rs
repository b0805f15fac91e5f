//! Where objects lie in each space, and the shared address of a pointer.
//!
//! The default space and those that are parts of it have one *map* of which object holds which
//! address. Each separate space has a map of its own.

use refines_ir::Type;
use refines_term::{Bits, Term, Terms};

use super::home::{publish_home, space_reaches};
use super::null::{is_target_null, mapping_of};
use crate::machine::Machine;
use crate::model::{Approximation, HomeRange, Mapping, ObjectKind, SpaceUnknown, World};
use crate::value::{Lane, ObjectId, Provenance, Reach, SERIAL_BITS};

/// How many low bits of an address are the same in every space, so that casts keep alignment.
const ALIGNED_BITS: u32 = 12;

/// The address that names the same byte in all spaces. `of` must not be a wildcard.
pub fn shared_address<'m>(m: &mut impl Machine<'m>, space: u32, bits: Term, of: Provenance) -> Term {
    let (t, width) = (m.terms(), m.objects().address_width);
    let is_narrow = m.layout().index_bits(space) < width;
    let is_relative = match mapping_of(m, space) {
        Mapping::SameBits => false,
        Mapping::Separate => true,
        // The two forms are equal within the object. The other is the one that a cast gives.
        Mapping::Aperture | Mapping::Window => {
            is_narrow && !m.world().spaces.has_cast_instructions || is_surely_inside(m, space, bits, of)
        }
    };
    if !is_relative {
        return mapped_address(m, space, bits);
    }
    let (offset, base) = (offset_in(m, space, bits, of), extent_in(m, space, of).0);
    t.add(base, if is_narrow { widen_offset(t, offset, width) } else { offset })
}

/// Keeps the shared address of a pointer that comes from outside, so that a counterexample can
/// name bytes by their distance from it.
pub fn note_origin<'m>(m: &mut impl Machine<'m>, ty: &Type, value: &[Lane]) {
    if let (true, Some(space), &[pointer]) = (m.world().spaces.are_several, ty.address_space(), value) {
        let plain = m.plain_lane(pointer);
        let of = plain.provenance.expect("a pointer has a provenance");
        let address = shared_address(m, space, plain.bits, of);
        m.world_mut().spaces.origins.insert(pointer.bits, address);
    }
}

/// The address and size of the object that a pointer into `space` names. It is empty if the
/// space does not reach it.
pub fn bounds_of<'m>(m: &mut impl Machine<'m>, space: u32, of: Provenance) -> (Term, Term) {
    let (base, size) = extent_in(m, space, of);
    if space == 0 && mapping_of(m, space) == Mapping::SameBits {
        return (base, size);
    }
    let reaches = space_reaches(m, space, of);
    fit(m, space, of, reaches);
    (base, m.terms().ite(reaches, size, m.amount(0)))
}

/// The bits of a pointer to the start of a known object, which is declared in `space`.
pub fn declare<'m>(m: &mut impl Machine<'m>, space: u32, id: ObjectId) -> Term {
    let (t, layout, object) = (m.terms(), m.layout(), m.objects().get(id));
    let (of, align, mut start) = (m.objects().provenance(t, id), object.align, object.address);
    if let Some(&(_, known)) = m.world().spaces.declared.get(&id) {
        start = known;
    } else if space != 0 || mapping_of(m, space) == Mapping::Separate {
        start = start_in(m, space, of);
        if mapping_of(m, space) == Mapping::Separate {
            // A variable of its own shows the alignment without a solver.
            let zeros = align.trailing_zeros().min(t.width(start) - 1);
            let own = t.shl(t.var(t.width(start)), t.int(t.width(start), zeros.into()));
            m.know(t.eq(std::mem::replace(&mut start, own), own));
        }
        m.world_mut().spaces.declared.insert(id, (space, start));
        publish_home(m, id);
        bounds_of(m, space, of);
    }
    t.resize(start, layout.pointer_bits(space))
}

/// The space whose map holds the addresses of `space`, unless that is the default space's.
pub fn map_of<'m>(m: &impl Machine<'m>, space: u32) -> Option<u32> {
    (mapping_of(m, space) == Mapping::Separate).then_some(space)
}

/// Where the bits of a pointer into `space` lie on its map.
pub fn mapped_address<'m>(m: &mut impl Machine<'m>, space: u32, bits: Term) -> Term {
    let t = m.terms();
    let address = t.resize(bits, m.layout().index_bits(space));
    let wide = t.resize(address, m.objects().address_width);
    match mapping_of(m, space) {
        Mapping::SameBits | Mapping::Separate => wide,
        Mapping::Aperture => t.concat(aperture_of(m, space), address),
        Mapping::Window => t.add(window_of(m, space), wide),
    }
}

/// Where an object, whose shared address is `base`, starts on the map of `space`.
pub fn mapped_start<'m>(m: &mut impl Machine<'m>, space: u32, of: Provenance, base: Term) -> Term {
    match map_of(m, space) {
        Some(_) => m.terms().resize(start_in(m, space, of), m.terms().width(base)),
        None => base,
    }
}

/// The external object that holds an address on the map of `space`.
pub fn owner_in<'m>(m: &mut impl Machine<'m>, space: u32, address: Term) -> Provenance {
    if map_of(m, space).is_none() {
        return m.objects().owner(m.terms(), address);
    }
    let t = m.terms();
    let number = m.world_mut().spaces.apply(t, SpaceUnknown::Owner(space), SERIAL_BITS, &[address]);
    Provenance::unknown(t, number, Reach::default())
}

/// The address in a part of the default space that an address of the whole stands for.
pub fn narrowed_to<'m>(m: &mut impl Machine<'m>, space: u32, address: Term) -> Term {
    let (t, width) = (m.terms(), m.layout().index_bits(space));
    match mapping_of(m, space) {
        Mapping::Window => t.trunc(t.sub(address, window_of(m, space)), width),
        _ => t.trunc(address, width),
    }
}

/// The address in `space` at which an object starts.
pub fn start_in<'m>(m: &mut impl Machine<'m>, space: u32, of: Provenance) -> Term {
    let (t, width) = (m.terms(), m.layout().index_bits(space));
    if mapping_of(m, space) != Mapping::Separate {
        let base = extent_in(m, space, of).0;
        return narrowed_to(m, space, base);
    }
    let mut start = m.world_mut().spaces.apply(t, SpaceUnknown::Start(space), width, &[of.object]);
    for (id, is) in m.objects().candidates(t, of) {
        if let Some(&(_, own)) = m.world().spaces.declared.get(&id).filter(|known| known.0 == space) {
            start = t.ite(is, own, start);
        }
    }
    start
}

/// How far a pointer into `space` is from the start of its object.
pub fn offset_in<'m>(m: &mut impl Machine<'m>, space: u32, bits: Term, of: Provenance) -> Term {
    let start = start_in(m, space, of);
    m.terms().sub(m.terms().resize(bits, m.terms().width(start)), start)
}

/// Whether a pointer into `space` lies in its object or just past it.
pub fn is_inside<'m>(m: &mut impl Machine<'m>, space: u32, bits: Term, of: Provenance) -> Term {
    let (t, offset, size) = (m.terms(), offset_in(m, space, bits, of), extent_in(m, space, of).1);
    t.and(is_object(t, of), t.ule(t.resize(offset, t.width(size)), size))
}

/// Whether that is plain from the terms, for a known object that the space reaches.
pub fn is_surely_inside<'m>(m: &mut impl Machine<'m>, space: u32, bits: Term, of: Provenance) -> bool {
    let (t, half) = (m.terms(), m.layout().index_bits(space) - 1);
    let [(id, Term::TRUE)] = m.objects().candidates(t, of)[..] else { return false };
    t.as_u64(m.objects().get(id).size).is_some_and(|size| size.checked_shr(half).unwrap_or(0) == 0)
        && is_inside(m, space, bits, of) == Term::TRUE
        && space_reaches(m, space, of) == Term::TRUE
}

/// The shared address and the size of an object.
pub fn extent_in<'m>(m: &mut impl Machine<'m>, space: u32, of: Provenance) -> (Term, Term) {
    let (t, spaces) = (m.terms(), &m.world().spaces);
    let shares_zero = |space| space != 0 && mapping_of(m, space) == Mapping::SameBits;
    let is_valid = shares_zero(space) || m.objects().null_is_valid;
    // A cast may bring an object at address 0 into the default space, where LLVM expects none.
    let listed = spaces.target.iter().flat_map(|target| target.spaces);
    let may_be_cast = space == 0 && spaces.has_casts && listed.map(|it| it.number).any(shares_zero);
    let (base, size) = m.world_mut().bounds(t, of, is_valid || may_be_cast);
    if may_be_cast && !is_valid && m.world_mut().spaces.fitted.insert((of.object, space)) {
        let is_at_zero = m.plain(t.and(is_object(t, of), t.is_zero(base)));
        m.world_mut().approximate(is_at_zero, Approximation::CastOfObjectAtZero);
    }
    (base, size)
}

/// States that an object lies within a space if that `reaches` it.
fn fit<'m>(m: &mut impl Machine<'m>, space: u32, of: Provenance, reaches: Term) {
    let (t, mapping) = (m.terms(), mapping_of(m, space));
    if mapping == Mapping::SameBits || !m.world_mut().spaces.fitted.insert((of.object, space)) {
        return;
    }
    let ((base, size), start) = (extent_in(m, space, of), start_in(m, space, of));
    let width = t.width(start);
    let is_small = t.ule(size, t.resize(t.constant(Bits::signed_max(width)), t.width(size)));
    let size = t.trunc(size, width);
    let mut facts = vec![is_small, t.not(t.uadd_overflows(start, size))];
    if mapping == Mapping::Separate {
        let low = aligned_bits(m, space);
        facts.push(t.eq(t.trunc(start, low), t.trunc(base, low)));
        facts.push(t.or(t.bool(space != 0 || m.objects().null_is_valid), t.is_nonzero(start)));
    } else {
        facts.push(t.eq(mapped_address(m, space, start), base));
    }
    if mapping == Mapping::Aperture {
        facts.push(t.not(is_target_null(m, space, t.add(start, size))));
    }
    // The program chooses the size of what it allocates, and no fact may restrict that choice.
    let is_own = m.objects().is_kind(t, of, |kind| kind != ObjectKind::Exclusive);
    let applies = t.all([is_object(t, of), reaches, t.implies(is_own, is_small)]);
    m.know(t.implies(applies, t.all(facts)));
}

fn aligned_bits<'m>(m: &impl Machine<'m>, space: u32) -> u32 {
    ALIGNED_BITS.min(m.layout().index_bits(space).div_ceil(2))
}

/// The shared address of address 0 of a window.
fn window_of<'m>(m: &mut impl Machine<'m>, space: u32) -> Term {
    let (t, low) = (m.terms(), aligned_bits(m, space));
    let width = m.objects().address_width - low;
    let high = m.world_mut().spaces.constant(t, SpaceUnknown::Origin(space), width);
    t.concat(high, t.zero(low))
}

/// The high bits of the shared addresses of an aperture.
pub fn aperture_of<'m>(m: &mut impl Machine<'m>, space: u32) -> Term {
    let (t, width) = (m.terms(), m.layout().index_bits(space));
    let World { spaces, facts, .. } = m.world_mut();
    let high = spaces.constant(t, SpaceUnknown::Origin(space), width);
    if !spaces.apertures.contains(&(space, high)) {
        facts.push(t.is_nonzero(high));
        facts.extend(spaces.apertures.iter().map(|&(_, other)| t.ne(high, other)));
        facts.extend(spaces.home_ranges.iter().map(|range| range.avoids(t, (space, high))));
        spaces.apertures.push((space, high));
    }
    high
}

/// States that some memory lies in no aperture but that of its home.
pub fn keep_out_of_apertures<'m>(m: &mut impl Machine<'m>, range: HomeRange) {
    for aperture in m.world().spaces.apertures.clone() {
        m.know(range.avoids(m.terms(), aperture));
    }
    m.world_mut().spaces.home_ranges.push(range);
}

/// Whether a provenance names one object.
pub fn is_object(t: &Terms, of: Provenance) -> Term {
    t.and(t.is_nonzero(of.object), t.not(of.is_wildcard(t)))
}

/// An offset in more bits, with its constant part still apart, so that neighbouring accesses are
/// seen to be neighbours. It lies in an object exactly when the narrow one does, and is then equal
/// to it, since no object fills half of a space.
fn widen_offset(t: &Terms, offset: Term, width: u32) -> Term {
    let narrow = t.width(offset);
    let (variable, constant) = t.split_offset(offset);
    let quarter = t.shl(t.int(narrow, 1), t.int(narrow, narrow.saturating_sub(2).into()));
    let constant = t.constant(constant);
    match variable {
        Some(variable) if t.is_negative(t.add(constant, quarter)) == Term::FALSE => {
            let raised = t.zext(t.add(variable, quarter), width);
            t.add(t.sub(raised, t.zext(quarter, width)), t.sext(constant, width))
        }
        _ => t.zext(offset, width),
    }
}
