//! `addrspacecast`.
//!
//! The result keeps the object only where it names the same byte. LLVM takes casts to commute with
//! pointer arithmetic and to undo each other even for stray pointers, of which no target promises
//! that, so a counterexample that needs such a pointer is marked as showing nothing.

use refines_ir::Flags;
use refines_term::Term;

use super::Unknown;
use super::address::is_object;
use super::targets::Mapping;
use crate::approximation::Approximation;
use crate::assumption::Assumption;
use crate::config::Side;
use crate::encoder::Encoder;
use crate::memory::Provenance;
use crate::value::Lane;

/// A cast of one pointer.
#[derive(Clone, Copy)]
struct Cast {
    from: u32,
    to: u32,
    bits: Term,
    /// The operand's provenance.
    of: Provenance,
    /// The object that the provenance names at the operand's address.
    owner: Provenance,
}

/// What a cast gives.
struct Outcome {
    bits: Term,
    /// Whether the result has the operand's provenance.
    keeps_object: Term,
}

impl Encoder<'_, '_> {
    /// One lane of `addrspacecast`.
    pub(crate) fn cast_space(&mut self, flags: Flags, from: u32, to: u32, pointer: Lane) -> Lane {
        let t = self.t;
        self.world.spaces.has_casts = true;
        let is_null = self.is_target_null(from, pointer.bits);
        let poison = t.or(pointer.poison, self.poison_by_flag(flags, Flags::NONNULL, || is_null));
        let (from, pointer) = self.first_operand(from, to, Lane { poison: Term::FALSE, ..pointer });
        if from == to {
            return pointer.or_poison(t, poison);
        }
        let of = pointer.provenance.expect("a pointer has a provenance");
        let cast = Cast { from, to, bits: pointer.bits, of, owner: self.resolve(from, of, pointer.bits) };
        let is_exact = [from, to].iter().all(|&space| {
            self.world.spaces.listed(space).is_some_and(|listed| listed.mapping != Mapping::Separate)
        });
        let Outcome { bits, keeps_object } =
            if is_exact { self.cast_by_address(cast) } else { self.cast_by_object(cast) };
        let result = Lane::pointer(bits, Provenance::ite(t, keeps_object, of, Provenance::none(t)));
        if !is_exact {
            self.world.spaces.operands.insert((to, result), (from, pointer));
        }
        if self.side == Side::Source {
            let is_sound = t.and(keeps_object, self.is_inside(from, cast.bits, cast.owner));
            let is_undef = self.world.undefs.may_vary(t, pointer);
            self.doubt_when(
                t.or(is_undef, t.and(is_object(t, cast.owner), t.not(is_sound))),
                Approximation::CastOutOfBounds,
            );
        }
        result.or_poison(t, t.or(poison, self.is_unsupported(from, to)))
    }

    /// Notes that arithmetic without `inbounds` made a pointer, which may have left its object.
    pub(in crate::memory) fn note_unchecked_offset(&mut self, space: u32, pointer: Lane) {
        if self.world.spaces.has_casts && self.side == Side::Source {
            let of = pointer.provenance.expect("a pointer has a provenance");
            let owner = self.resolve(space, of, pointer.bits);
            let is_inside = self.is_inside(space, pointer.bits, owner);
            self.doubt_when(self.t.not(self.t.or(pointer.poison, is_inside)), Approximation::CastOutOfBounds);
        }
    }

    /// The pointer that a chain of casts of unknown effect started from, and its space.
    fn first_operand(&mut self, from: u32, to: u32, pointer: Lane) -> (u32, Lane) {
        let Some(&(first, operand)) = self.world.spaces.operands.get(&(from, pointer)) else {
            return (from, pointer);
        };
        if [first, from, to].iter().any(|&space| self.layout().is_non_integral(space)) {
            return (from, pointer);
        }
        if self.are_listed(first, from) && self.are_listed(from, to) {
            // What was cast to the flat space comes back as it was.
            let comes_back =
                first == to && self.world.spaces.target.is_some_and(|target| target.flat == from);
            return if comes_back { (first, operand) } else { (from, pointer) };
        }
        self.world.assume(Assumption::CastsCompose);
        (first, operand)
    }

    fn are_listed(&self, from: u32, to: u32) -> bool {
        [from, to].iter().all(|&space| self.world.spaces.listed(space).is_some())
    }

    /// A cast between parts of the default space, where the target says what becomes of the bits.
    fn cast_by_address(&mut self, Cast { from, to, bits, of, owner }: Cast) -> Outcome {
        let t = self.t;
        let is_plain = self.is_surely_inside(from, bits, owner);
        let tests_null =
            !is_plain && [from, to].iter().any(|&space| self.mapping(space) == Mapping::Aperture);
        let is_null = if tests_null { self.is_target_null(from, bits) } else { Term::FALSE };
        let flat =
            if is_plain { self.shared_address(from, bits, owner) } else { self.mapped_address(from, bits) };
        let narrow = self.narrowed(to, flat);
        let is_stray = match self.is_surely_inside(to, narrow, owner) {
            true => Term::FALSE,
            false => t.ne(self.mapped_address(to, narrow), flat),
        };
        // The source may lose any pointer this way. In the target, losing a real one is a fault.
        let is_real = if self.side == Side::Target { is_object(t, of) } else { Term::FALSE };
        self.doubt_when(t.all([is_stray, t.not(is_null), t.not(is_real)]), Approximation::CastOutOfBounds);

        let reached = t.and(self.reaches(from, owner), self.reaches(to, owner));
        self.bounds(from, owner);
        self.bounds(to, owner);
        let width = t.width(narrow);
        let null = if self.mapping(to) == Mapping::Aperture { t.ones(width) } else { t.zero(width) };
        Outcome {
            bits: t.ite(is_null, null, narrow),
            keeps_object: t.all([reached, t.not(is_null), t.not(is_stray)]),
        }
    }

    /// A cast of which LangRef says all that is known: within an object, it keeps the offset.
    fn cast_by_object(&mut self, cast @ Cast { from, to, bits, owner, .. }: Cast) -> Outcome {
        let (t, layout) = (self.t, self.layout());
        self.world.assume(Assumption::CastKeepsAlignment);
        self.bounds(from, owner);
        let is_reached = self.reaches_after(cast);
        let mut follows = t.and(is_reached, self.is_inside(from, bits, owner));
        let mut loose = self.world.spaces.apply(t, Unknown::Cast(from, to), layout.pointer_bits(to), &[bits]);
        if self.are_listed(from, to) && !self.is_surely_inside(from, bits, owner) {
            // Null stays null, and nothing else becomes it.
            let is_null = t.is_zero(bits);
            follows = t.and(follows, t.not(is_null));
            loose = t.ite(is_null, t.zero(t.width(loose)), t.umax(loose, t.int(t.width(loose), 1)));
        }
        let (offset, start) = (self.offset_in(from, bits, owner), self.start_in(to, owner));
        let followed = self.with_address(loose, t.add(start, t.resize(offset, t.width(start))));
        self.bounds(to, Provenance::ite(t, is_reached, owner, Provenance::none(t)));
        if self.are_listed(from, to) {
            self.world.know(t.implies(is_object(t, owner), t.is_nonzero(start)));
        }
        let result = t.ite(follows, followed, loose);

        // A real cast looks only at the bits, and loses none.
        let back = self.world.spaces.apply(t, Unknown::Cast(to, from), t.width(bits), &[result]);
        self.doubt_when(t.or(t.ne(result, loose), t.ne(back, bits)), Approximation::CastBits);
        Outcome { bits: result, keeps_object: t.or(follows, t.not(is_object(t, owner))) }
    }

    /// Whether the space that a pointer is cast to reaches its object.
    fn reaches_after(&mut self, Cast { from, to, owner, .. }: Cast) -> Term {
        let t = self.t;
        if self.are_listed(from, to) {
            return t.and(self.reaches(from, owner), self.reaches(to, owner));
        }
        let [before, mut after] =
            [from, to].map(|space| self.world.spaces.apply(t, Unknown::Reaches(space), 1, &[owner.object]));
        self.world.know(before);
        for (id, is) in self.world.objects.candidates(t, owner) {
            after = t.or(after, t.and(is, t.bool(self.world.spaces.declared_in(id) == to)));
        }
        if self.side == Side::Target {
            self.doubt_when(t.not(after), Approximation::ReachOfSpace);
        }
        t.and(after, self.reaches(to, owner))
    }

    /// Whether the target has no cast between two spaces, so that one gives poison.
    fn is_unsupported(&mut self, from: u32, to: u32) -> Term {
        let spaces = &self.world.spaces;
        if let (Some(a), Some(b)) = (spaces.listed(from), spaces.listed(to))
            && a.reaches.iter().any(|home| b.reaches.contains(home))
        {
            return Term::FALSE;
        }
        let castable = self.world.spaces.constant(self.t, Unknown::Castable(from.min(to), from.max(to)), 1);
        self.doubt_when(self.t.not(castable), Approximation::CastableSpaces);
        self.t.not(castable)
    }

    /// As `approximate_when`, for a condition that may have picks.
    pub(super) fn doubt_when(&mut self, condition: Term, reason: Approximation) {
        let plain = self.world.undefs.plain(self.t, condition);
        self.approximate_when(plain, reason);
    }
}
