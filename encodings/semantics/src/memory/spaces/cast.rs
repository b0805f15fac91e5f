//! `addrspacecast`.
//!
//! The result keeps the object only where it names the same byte. LLVM takes casts to commute with
//! pointer arithmetic and to undo each other even for stray pointers, of which no target promises
//! that, so a counterexample that needs such a pointer is marked as showing nothing.

use refines_ir::Flags;
use refines_term::Term;

use super::address::{
    bounds_of, is_inside, is_object, is_surely_inside, mapped_address, narrowed_to, offset_in,
    shared_address, start_in,
};
use super::home::space_reaches;
use super::null::{is_target_null, mapping_of};
use crate::machine::{Machine, Observation};
use crate::memory::pointer::{resolve, with_address};
use crate::model::{Approximation, Assumption, Mapping, SpaceUnknown};
use crate::value::{Lane, Provenance};

/// A cast of one pointer.
#[derive(Clone, Copy)]
struct PointerCast {
    from: u32,
    to: u32,
    bits: Term,
    /// The operand's provenance.
    of: Provenance,
    /// The object that the provenance names at the operand's address.
    owner: Provenance,
}

/// What a cast gives.
struct CastResult {
    bits: Term,
    /// Whether the result has the operand's provenance.
    keeps_object: Term,
}

/// One lane of `addrspacecast`.
pub fn cast_space<'m>(m: &mut impl Machine<'m>, flags: Flags, from: u32, to: u32, pointer: Lane) -> Lane {
    let t = m.terms();
    m.world_mut().spaces.has_casts = true;
    let is_null = is_target_null(m, from, pointer.bits);
    let poison = t.or(pointer.poison, m.poison_by_flag(flags, Flags::NONNULL, || is_null));
    let (from, pointer) = first_operand(m, from, to, Lane { poison: Term::FALSE, ..pointer });
    if from == to {
        return pointer.or_poison(t, poison);
    }
    let of = pointer.provenance.expect("a pointer has a provenance");
    let cast = PointerCast { from, to, bits: pointer.bits, of, owner: resolve(m, from, of, pointer.bits) };
    let is_exact = [from, to].iter().all(|&space| {
        m.world().spaces.listed(space).is_some_and(|listed| listed.mapping != Mapping::Separate)
    });
    let CastResult { bits, keeps_object } =
        if is_exact { cast_by_address(m, cast) } else { cast_by_object(m, cast) };
    let result = Lane::pointer(bits, Provenance::ite(t, keeps_object, of, Provenance::none(t)));
    if !is_exact {
        m.world_mut().spaces.operands.insert((to, result), (from, pointer));
    }
    m.notice(Observation::SpaceCast { from, pointer, object: cast.owner, keeps_object });
    result.or_poison(t, t.or(poison, is_unsupported(m, from, to)))
}

/// The pointer that a chain of casts of unknown effect started from, and its space.
fn first_operand<'m>(m: &mut impl Machine<'m>, from: u32, to: u32, pointer: Lane) -> (u32, Lane) {
    let Some(&(first, operand)) = m.world().spaces.operands.get(&(from, pointer)) else {
        return (from, pointer);
    };
    if [first, from, to].iter().any(|&space| m.layout().is_non_integral(space)) {
        return (from, pointer);
    }
    if are_listed(m, first, from) && are_listed(m, from, to) {
        // What was cast to the flat space comes back as it was.
        let comes_back = first == to && m.world().spaces.target.is_some_and(|target| target.flat == from);
        return if comes_back { (first, operand) } else { (from, pointer) };
    }
    m.assume(Assumption::CastsCompose);
    (first, operand)
}

fn are_listed<'m>(m: &impl Machine<'m>, from: u32, to: u32) -> bool {
    [from, to].iter().all(|&space| m.world().spaces.listed(space).is_some())
}

/// A cast between parts of the default space, where the target says what becomes of the bits.
fn cast_by_address<'m>(
    m: &mut impl Machine<'m>,
    PointerCast { from, to, bits, of, owner }: PointerCast,
) -> CastResult {
    let t = m.terms();
    let is_plain = is_surely_inside(m, from, bits, owner);
    let tests_null = !is_plain && [from, to].iter().any(|&space| mapping_of(m, space) == Mapping::Aperture);
    let is_null = if tests_null { is_target_null(m, from, bits) } else { Term::FALSE };
    let flat = if is_plain { shared_address(m, from, bits, owner) } else { mapped_address(m, from, bits) };
    let narrow = narrowed_to(m, to, flat);
    let is_stray = match is_surely_inside(m, to, narrow, owner) {
        true => Term::FALSE,
        false => t.ne(mapped_address(m, to, narrow), flat),
    };
    m.notice(Observation::CastByAddress { of, is_null, leaves_space: is_stray });

    let reached = t.and(space_reaches(m, from, owner), space_reaches(m, to, owner));
    bounds_of(m, from, owner);
    bounds_of(m, to, owner);
    let width = t.width(narrow);
    let null = if mapping_of(m, to) == Mapping::Aperture { t.ones(width) } else { t.zero(width) };
    CastResult {
        bits: t.ite(is_null, null, narrow),
        keeps_object: t.all([reached, t.not(is_null), t.not(is_stray)]),
    }
}

/// A cast of which LangRef says all that is known: within an object, it keeps the offset.
fn cast_by_object<'m>(
    m: &mut impl Machine<'m>,
    cast @ PointerCast { from, to, bits, owner, .. }: PointerCast,
) -> CastResult {
    let (t, layout) = (m.terms(), m.layout());
    m.assume(Assumption::CastKeepsAlignment);
    bounds_of(m, from, owner);
    let is_reached = reaches_after(m, cast);
    let mut follows = t.and(is_reached, is_inside(m, from, bits, owner));
    let mut loose =
        m.world_mut().spaces.apply(t, SpaceUnknown::Cast(from, to), layout.pointer_bits(to), &[bits]);
    if are_listed(m, from, to) && !is_surely_inside(m, from, bits, owner) {
        // Null stays null, and nothing else becomes it.
        let is_null = t.is_zero(bits);
        follows = t.and(follows, t.not(is_null));
        loose = t.ite(is_null, t.zero(t.width(loose)), t.umax(loose, t.int(t.width(loose), 1)));
    }
    let (offset, start) = (offset_in(m, from, bits, owner), start_in(m, to, owner));
    let followed = with_address(m, loose, t.add(start, t.resize(offset, t.width(start))));
    bounds_of(m, to, Provenance::ite(t, is_reached, owner, Provenance::none(t)));
    if are_listed(m, from, to) {
        m.know(t.implies(is_object(t, owner), t.is_nonzero(start)));
    }
    let result = t.ite(follows, followed, loose);

    // A real cast looks only at the bits, and loses none.
    let back = m.world_mut().spaces.apply(t, SpaceUnknown::Cast(to, from), t.width(bits), &[result]);
    approximate_when_plain(m, t.or(t.ne(result, loose), t.ne(back, bits)), Approximation::CastBits);
    CastResult { bits: result, keeps_object: t.or(follows, t.not(is_object(t, owner))) }
}

/// Whether the space that a pointer is cast to reaches its object.
fn reaches_after<'m>(m: &mut impl Machine<'m>, PointerCast { from, to, owner, .. }: PointerCast) -> Term {
    let t = m.terms();
    if are_listed(m, from, to) {
        return t.and(space_reaches(m, from, owner), space_reaches(m, to, owner));
    }
    let [before, mut after] = [from, to]
        .map(|space| m.world_mut().spaces.apply(t, SpaceUnknown::Reaches(space), 1, &[owner.object]));
    m.know(t.implies(m.active(), before));
    for (id, is) in m.objects().candidates(t, owner) {
        after = t.or(after, t.and(is, t.bool(m.world().spaces.declared_in(id) == to)));
    }
    m.notice(Observation::UnknownReach(after));
    t.and(after, space_reaches(m, to, owner))
}

/// Whether the target has no cast between two spaces, so that one gives poison.
fn is_unsupported<'m>(m: &mut impl Machine<'m>, from: u32, to: u32) -> Term {
    let spaces = &m.world().spaces;
    if let (Some(a), Some(b)) = (spaces.listed(from), spaces.listed(to))
        && a.reaches.iter().any(|home| b.reaches.contains(home))
    {
        return Term::FALSE;
    }
    let t = m.terms();
    let castable = m.world_mut().spaces.constant(t, SpaceUnknown::Castable(from.min(to), from.max(to)), 1);
    approximate_when_plain(m, t.not(castable), Approximation::CastableSpaces);
    t.not(castable)
}

/// As `approximate_when`, with each use of undef in the condition at its plain value.
pub fn approximate_when_plain<'m>(m: &mut impl Machine<'m>, condition: Term, reason: Approximation) {
    let plain = m.plain(condition);
    m.approximate_when(plain, reason);
}
