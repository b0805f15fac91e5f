//! Where objects lie in each space, and the shared address of a pointer.
//!
//! The default space and those that are parts of it have one *map* of which object holds which
//! address. Each separate space has a map of its own.

use refines_ir::Type;
use refines_term::{Bits, Term, Terms};

use super::Unknown;
use super::targets::Mapping;
use crate::approximation::Approximation;
use crate::encoder::Encoder;
use crate::memory::{ObjectId, ObjectKind, Provenance, Reach, SERIAL_BITS};
use crate::value::Lane;

/// How many low bits of an address are the same in every space, so that casts keep alignment.
const ALIGNED_BITS: u32 = 12;

/// Memory that lies in no aperture but that of its home.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub home: Term,
    pub first: Term,
    pub last: Term,
}

impl Extent {
    fn avoids(self, t: &Terms, (space, aperture): (u32, Term)) -> Term {
        let width = t.width(aperture);
        let high = |address| t.extract(address, t.width(address) - width, width);
        let is_home = t.eq(self.home, t.int(t.width(self.home), space.into()));
        t.any([is_home, t.ult(aperture, high(self.first)), t.ult(high(self.last), aperture)])
    }
}

impl Encoder<'_, '_> {
    /// The address that names the same byte in all spaces. `of` must not be a wildcard.
    pub(crate) fn shared_address(&mut self, space: u32, bits: Term, of: Provenance) -> Term {
        let (t, width) = (self.t, self.world.objects.address_width);
        let is_narrow = self.layout().index_bits(space) < width;
        let is_relative = match self.mapping(space) {
            Mapping::SameBits => false,
            Mapping::Separate => true,
            // The two forms are equal within the object. The other is the one that a cast gives.
            Mapping::Aperture | Mapping::Window => {
                is_narrow && !self.world.spaces.has_cast_instructions
                    || self.is_surely_inside(space, bits, of)
            }
        };
        if !is_relative {
            return self.mapped_address(space, bits);
        }
        let (offset, base) = (self.offset_in(space, bits, of), self.extent(space, of).0);
        t.add(base, if is_narrow { widen_offset(t, offset, width) } else { offset })
    }

    /// Keeps the shared address of a pointer that comes from outside, so that a counterexample can
    /// name bytes by their distance from it.
    pub(super) fn note_origin(&mut self, ty: &Type, value: &[Lane]) {
        if let (true, Some(space), &[pointer]) = (self.world.spaces.are_several, ty.address_space(), value) {
            let plain = self.world.undefs.plain_lane(self.t, pointer);
            let of = plain.provenance.expect("a pointer has a provenance");
            let address = self.shared_address(space, plain.bits, of);
            self.world.spaces.origins.insert(pointer.bits, address);
        }
    }

    /// The address and size of the object that a pointer into `space` names. It is empty if the
    /// space does not reach it.
    pub(crate) fn bounds(&mut self, space: u32, of: Provenance) -> (Term, Term) {
        let (base, size) = self.extent(space, of);
        if space == 0 && self.mapping(space) == Mapping::SameBits {
            return (base, size);
        }
        let reaches = self.reaches(space, of);
        self.fit(space, of, reaches);
        (base, self.t.ite(reaches, size, self.amount(0)))
    }

    /// The bits of a pointer to the start of a known object, which is declared in `space`.
    pub(in crate::memory) fn declare(&mut self, space: u32, id: ObjectId) -> Term {
        let (t, layout, object) = (self.t, self.layout(), self.world.objects.get(id));
        let (of, align, mut start) = (self.world.objects.provenance(t, id), object.align, object.address);
        if let Some(&(_, known)) = self.world.spaces.declared.get(&id) {
            start = known;
        } else if space != 0 || self.mapping(space) == Mapping::Separate {
            start = self.start_in(space, of);
            if self.mapping(space) == Mapping::Separate {
                // A variable of its own shows the alignment without a solver.
                let zeros = align.trailing_zeros().min(t.width(start) - 1);
                let own = t.shl(t.var(t.width(start)), t.int(t.width(start), zeros.into()));
                self.world.know(t.eq(std::mem::replace(&mut start, own), own));
            }
            self.world.spaces.declared.insert(id, (space, start));
            self.publish_home(id);
            self.bounds(space, of);
        }
        t.resize(start, layout.pointer_bits(space))
    }

    /// The space whose map holds the addresses of `space`, unless that is the default space's.
    pub(in crate::memory) fn map_of(&self, space: u32) -> Option<u32> {
        (self.mapping(space) == Mapping::Separate).then_some(space)
    }

    /// Where the bits of a pointer into `space` lie on its map.
    pub(crate) fn mapped_address(&mut self, space: u32, bits: Term) -> Term {
        let t = self.t;
        let address = t.resize(bits, self.layout().index_bits(space));
        let wide = t.resize(address, self.world.objects.address_width);
        match self.mapping(space) {
            Mapping::SameBits | Mapping::Separate => wide,
            Mapping::Aperture => t.concat(self.aperture(space), address),
            Mapping::Window => t.add(self.window(space), wide),
        }
    }

    /// Where an object, whose shared address is `base`, starts on the map of `space`.
    pub(in crate::memory) fn mapped_start(&mut self, space: u32, of: Provenance, base: Term) -> Term {
        match self.map_of(space) {
            Some(_) => self.t.resize(self.start_in(space, of), self.t.width(base)),
            None => base,
        }
    }

    /// The external object that holds an address on the map of `space`.
    pub(in crate::memory) fn owner_in(&mut self, space: u32, address: Term) -> Provenance {
        if self.map_of(space).is_none() {
            return self.world.objects.owner(self.t, address);
        }
        let number = self.world.spaces.apply(self.t, Unknown::Owner(space), SERIAL_BITS, &[address]);
        Provenance::unknown(self.t, number, Reach::default())
    }

    /// The address in a part of the default space that an address of the whole stands for.
    pub(super) fn narrowed(&mut self, space: u32, address: Term) -> Term {
        let (t, width) = (self.t, self.layout().index_bits(space));
        match self.mapping(space) {
            Mapping::Window => t.trunc(t.sub(address, self.window(space)), width),
            _ => t.trunc(address, width),
        }
    }

    /// The address in `space` at which an object starts.
    pub(super) fn start_in(&mut self, space: u32, of: Provenance) -> Term {
        let (t, width) = (self.t, self.layout().index_bits(space));
        if self.mapping(space) != Mapping::Separate {
            let base = self.extent(space, of).0;
            return self.narrowed(space, base);
        }
        let mut start = self.world.spaces.apply(t, Unknown::Start(space), width, &[of.object]);
        for (id, is) in self.world.objects.candidates(t, of) {
            if let Some(&(_, own)) = self.world.spaces.declared.get(&id).filter(|known| known.0 == space) {
                start = t.ite(is, own, start);
            }
        }
        start
    }

    /// How far a pointer into `space` is from the start of its object.
    pub(super) fn offset_in(&mut self, space: u32, bits: Term, of: Provenance) -> Term {
        let start = self.start_in(space, of);
        self.t.sub(self.t.trunc(bits, self.t.width(start)), start)
    }

    /// Whether a pointer into `space` lies in its object or just past it.
    pub(super) fn is_inside(&mut self, space: u32, bits: Term, of: Provenance) -> Term {
        let (t, offset, size) = (self.t, self.offset_in(space, bits, of), self.extent(space, of).1);
        t.and(is_object(t, of), t.ule(t.resize(offset, t.width(size)), size))
    }

    /// Whether that is plain from the terms, for a known object that the space reaches.
    pub(super) fn is_surely_inside(&mut self, space: u32, bits: Term, of: Provenance) -> bool {
        let (t, half) = (self.t, self.layout().index_bits(space) - 1);
        let [(id, Term::TRUE)] = self.world.objects.candidates(t, of)[..] else { return false };
        t.as_u64(self.world.objects.get(id).size).is_some_and(|size| size.checked_shr(half).unwrap_or(0) == 0)
            && self.is_inside(space, bits, of) == Term::TRUE
            && self.reaches(space, of) == Term::TRUE
    }

    /// The shared address and the size of an object.
    pub(super) fn extent(&mut self, space: u32, of: Provenance) -> (Term, Term) {
        let (t, spaces) = (self.t, &self.world.spaces);
        let shares_zero = |space| space != 0 && self.mapping(space) == Mapping::SameBits;
        let is_valid = shares_zero(space) || self.world.objects.null_is_valid;
        // A cast may bring an object at address 0 into the default space, where LLVM expects none.
        let listed = spaces.target.iter().flat_map(|target| target.spaces);
        let may_be_cast = space == 0 && spaces.has_casts && listed.map(|it| it.number).any(shares_zero);
        let (base, size) = self.world.bounds(t, of, is_valid || may_be_cast);
        if may_be_cast && !is_valid && self.world.spaces.fitted.insert((of.object, space)) {
            let is_at_zero = self.world.undefs.plain(t, t.and(is_object(t, of), t.is_zero(base)));
            self.world.approximate(is_at_zero, Approximation::CastOfObjectAtZero);
        }
        (base, size)
    }

    /// States that an object lies within a space if that `reaches` it.
    fn fit(&mut self, space: u32, of: Provenance, reaches: Term) {
        let (t, mapping) = (self.t, self.mapping(space));
        if mapping == Mapping::SameBits || !self.world.spaces.fitted.insert((of.object, space)) {
            return;
        }
        let ((base, size), start) = (self.extent(space, of), self.start_in(space, of));
        let width = t.width(start);
        let is_small = t.ule(size, t.resize(t.constant(Bits::signed_max(width)), t.width(size)));
        let size = t.trunc(size, width);
        let mut facts = vec![is_small, t.not(t.uadd_overflows(start, size))];
        if mapping == Mapping::Separate {
            let low = self.aligned_bits(space);
            facts.push(t.eq(t.trunc(start, low), t.trunc(base, low)));
            facts.push(t.or(t.bool(space != 0 || self.world.objects.null_is_valid), t.is_nonzero(start)));
        } else {
            facts.push(t.eq(self.mapped_address(space, start), base));
        }
        if mapping == Mapping::Aperture {
            facts.push(t.not(self.is_target_null(space, t.add(start, size))));
        }
        // The program chooses the size of what it allocates, and no fact may restrict that choice.
        let is_own = self.world.objects.is_kind(t, of, |kind| kind != ObjectKind::Exclusive);
        let applies = t.all([is_object(t, of), reaches, t.implies(is_own, is_small)]);
        self.world.know(t.implies(applies, t.all(facts)));
    }

    fn aligned_bits(&self, space: u32) -> u32 {
        ALIGNED_BITS.min(self.layout().index_bits(space).div_ceil(2))
    }

    /// The shared address of address 0 of a window.
    fn window(&mut self, space: u32) -> Term {
        let (t, low) = (self.t, self.aligned_bits(space));
        let high =
            self.world.spaces.constant(t, Unknown::Origin(space), self.world.objects.address_width - low);
        t.concat(high, t.zero(low))
    }

    /// The high bits of the shared addresses of an aperture.
    pub(super) fn aperture(&mut self, space: u32) -> Term {
        let (t, width) = (self.t, self.layout().index_bits(space));
        let spaces = &mut self.world.spaces;
        let high = spaces.constant(t, Unknown::Origin(space), width);
        if !spaces.apertures.contains(&(space, high)) {
            let facts = &mut self.world.facts;
            facts.push(t.is_nonzero(high));
            facts.extend(spaces.apertures.iter().map(|&(_, other)| t.ne(high, other)));
            facts.extend(spaces.extents.iter().map(|extent| extent.avoids(t, (space, high))));
            spaces.apertures.push((space, high));
        }
        high
    }

    /// States that some memory lies in no aperture but that of its home.
    pub(super) fn keep_out_of_apertures(&mut self, extent: Extent) {
        for aperture in self.world.spaces.apertures.clone() {
            self.world.know(extent.avoids(self.t, aperture));
        }
        self.world.spaces.extents.push(extent);
    }
}

/// Whether a provenance names one object.
pub(super) fn is_object(t: &Terms, of: Provenance) -> Term {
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
