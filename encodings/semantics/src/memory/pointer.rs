//! Computing with pointers: `getelementptr`, comparison, and conversion to and from integers.

use refines_ir::{Flags, InRange, IntPredicate, Op, Type, TypeKind};
use refines_term::Term;

use super::escape::escape_lanes;
use super::objects::{note_placement, observe_address};
use crate::machine::{Machine, Observation};
use crate::memory::spaces::address::{
    bounds_of, map_of, mapped_address, mapped_start, owner_in, shared_address,
};
use crate::memory::spaces::integers::{bits_as_integer, integer_as_bits};
use crate::memory::spaces::null::null_pointer;
use crate::model::PoisonRule;
use crate::model::Result;
use crate::value::{Lane, Provenance, Reach};
use crate::{integer, shape};

/// When the offsets of one `getelementptr` break each of its flags.
struct Wrapping {
    signed: Vec<Term>,
    unsigned: Vec<Term>,
}

/// One lane of `getelementptr`.
pub fn element_pointer<'m>(
    m: &mut impl Machine<'m>,
    source: &Type,
    flags: Flags,
    space: u32,
    base: Lane,
    indices: &[Lane],
) -> Lane {
    let (t, width) = (m.terms(), m.layout().index_bits(space));
    let mut wraps = Wrapping { signed: Vec::new(), unsigned: Vec::new() };
    let offsets = offsets_of(m, source, width, indices, &mut wraps);
    let mut addresses = vec![t.trunc(base.bits, width)];
    let mut total = t.zero(width);
    for &offset in &offsets {
        wraps.signed.push(t.sadd_overflows(total, offset));
        total = t.add(total, offset);
        addresses.push(t.add(addresses[0], total));
    }
    let steps = || addresses.windows(2).zip(&offsets).map(|(pair, &offset)| (pair[0], offset, pair[1]));

    let mut poison = t.any(indices.iter().chain([&base]).map(|lane| lane.poison));
    if flags.contains(Flags::INBOUNDS) {
        // Staying within one object also keeps the address from wrapping.
        let moves = t.any(indices.iter().map(|index| t.is_nonzero(index.bits)));
        let outside = t.any(
            steps()
                .map(|(from, offset, to)| leaves_object(m, space, base, from, offset, to))
                .collect::<Vec<_>>(),
        );
        let broken = t.or(t.any(wraps.signed.iter().copied()), t.and(moves, outside));
        poison = t.or(poison, m.poison_when(broken, PoisonRule::Flag(Flags::INBOUNDS)));
    }
    let crosses_zero = |(from, offset, to)| t.xor(t.is_negative(offset), t.ult(to, from));
    let signed =
        m.poison_by_flag(flags, Flags::NUSW, || t.any(steps().map(crosses_zero).chain(wraps.signed)));
    // Passes add `nuw` wherever `inbounds` implies it, and that must not change the term.
    let is_forward =
        flags.contains(Flags::INBOUNDS) && offsets.iter().all(|&it| t.is_negative(it) == Term::FALSE);
    let carries = |(from, offset, _)| if is_forward { Term::FALSE } else { t.uadd_overflows(from, offset) };
    let unsigned = m.poison_by_flag(flags, Flags::NUW, || t.any(steps().map(carries).chain(wraps.unsigned)));
    let bits = with_address(m, base.bits, addresses[offsets.len()]);
    let result = Lane { bits, poison: t.any([poison, signed, unsigned]), ..base };
    if !flags.contains(Flags::INBOUNDS) {
        m.notice(Observation::UncheckedOffset { space, base: base.bits, pointer: result });
    }
    result
}

/// The offset that each index adds, leaving out those that are plainly zero.
fn offsets_of<'m>(
    m: &mut impl Machine<'m>,
    source: &Type,
    width: u32,
    indices: &[Lane],
    wraps: &mut Wrapping,
) -> Vec<Term> {
    let (t, layout) = (m.terms(), m.layout());
    let (mut outer, mut offsets) = (None::<&Type>, Vec::new());
    for index in indices.iter().map(|index| index.bits) {
        if let Some((ty, TypeKind::Struct { fields, .. })) = outer.map(|ty| (ty, ty.kind())) {
            let field = t.as_u64(index).unwrap_or(0) as usize;
            offsets.push(t.int(width, shape::scaled(m, ty, layout.struct_layout(ty).offsets[field])));
            outer = Some(&fields[field]);
            continue;
        }
        let element = match outer.map(Type::kind) {
            Some(TypeKind::Array { element, .. } | TypeKind::Vector { element, .. }) => element,
            _ => source,
        };
        // A vector has no padding between its lanes.
        let size = if outer.is_some_and(Type::is_vector) {
            layout.store_size(element)
        } else {
            layout.alloc_size(element)
        };
        let (count, stride) = (t.sresize(index, width), t.int(width, shape::scaled(m, element, size)));
        if t.width(index) > width {
            wraps.signed.push(t.ne(t.sext(count, t.width(index)), index));
            wraps.unsigned.push(t.ne(t.zext(count, t.width(index)), index));
        }
        wraps.signed.push(t.smul_overflows(count, stride));
        wraps.unsigned.push(t.umul_overflows(count, stride));
        offsets.push(t.mul(count, stride));
        outer = Some(element);
    }
    offsets.retain(|&offset| offset != t.zero(width));
    offsets
}

/// Whether a step from one address to another starts or ends outside the pointer's object,
/// which may be dead. The address just past its end is inside, so a pointer made from an integer
/// takes the object of the lower address.
fn leaves_object<'m>(
    m: &mut impl Machine<'m>,
    space: u32,
    pointer: Lane,
    from: Term,
    offset: Term,
    to: Term,
) -> Term {
    let t = m.terms();
    let provenance = pointer.provenance.expect("a pointer has a provenance");
    let lower =
        if provenance.reach.has(Reach::WILDCARD) { t.ite(t.is_negative(offset), to, from) } else { from };
    let owner = resolve(m, space, provenance, lower);
    m.notice(Observation::Bounded { space, pointer, object: owner });
    let [from, to] = [from, to].map(|address| shared_address(m, space, address, owner));
    let (base, size) = bounds_of(m, space, owner);
    let leaves = t.any([from, to].map(|address| t.ugt(t.sub(address, base), size)));
    t.and(leaves, t.not(m.objects().is_unbounded(t, owner)))
}

/// The bits of a pointer with its address, which may be only their low part, replaced.
pub fn with_address<'m>(m: &impl Machine<'m>, bits: Term, address: Term) -> Term {
    let (t, width) = (m.terms(), m.terms().width(address));
    match t.width(bits) - width {
        0 => address,
        rest => t.concat(t.extract(bits, width, rest), address),
    }
}

/// `ptrtoaddr`.
pub fn address_of<'m>(m: &mut impl Machine<'m>, space: u32, pointer: Lane) -> Lane {
    observe_address(m, space, pointer);
    Lane::new(m.terms().trunc(pointer.bits, m.layout().index_bits(space)), pointer.poison)
}

/// `icmp` on pointers, which compares their addresses.
pub fn compare_pointers<'m>(
    m: &mut impl Machine<'m>,
    predicate: IntPredicate,
    flags: Flags,
    space: u32,
    lhs: Lane,
    rhs: Lane,
) -> Lane {
    m.notice(Observation::PointersCompared(space, lhs, rhs));
    let (lhs, rhs) = (address_of(m, space, lhs), address_of(m, space, rhs));
    integer::compare(m, predicate, flags, lhs, rhs)
}

/// `ptrtoint`, which exposes the object.
pub fn pointer_to_int<'m>(m: &mut impl Machine<'m>, space: u32, pointer: Lane, width: u32) -> Lane {
    observe_address(m, space, pointer);

    m.notice(Observation::Exposed(space, pointer));
    escape_lanes(m, &[pointer], Term::TRUE);
    Lane::new(m.terms().resize(bits_as_integer(m, space, pointer), width), pointer.poison)
}

/// `inttoptr`.
pub fn int_to_pointer<'m>(m: &mut impl Machine<'m>, space: u32, integer: Lane) -> Lane {
    let (t, bits) = (m.terms(), m.terms().resize(integer.bits, m.layout().pointer_bits(space)));
    let (bits, null) = (integer_as_bits(m, space, bits), null_pointer(m, space));
    if bits == null.bits { null } else { Lane::pointer(bits, m.provenance_of_integer(space, bits)) }
        .or_poison(t, integer.poison)
}

/// The object that a provenance names at an address of `space`. A wildcard takes the exposed one there.
pub fn resolve<'m>(
    m: &mut impl Machine<'m>,
    space: u32,
    provenance: Provenance,
    address: Term,
) -> Provenance {
    let t = m.terms();
    let is_wildcard = provenance.is_wildcard(t);
    if is_wildcard == Term::FALSE {
        return provenance;
    }
    let (map, address) = (map_of(m, space), mapped_address(m, space, address));
    let mut owner = owner_in(m, space, address);
    m.world_mut().lazy_facts.note_owner(map, owner, address);
    for (id, local) in m.state().locals.clone() {
        let (of, object) = (m.objects().provenance(t, id), m.objects().get(id));
        let (size, start) = (object.size, mapped_start(m, space, of, object.address));
        let holds = t.all([local.escaped, local.alive, t.ult(t.sub(address, start), size)]);
        owner = Provenance::ite(t, holds, of, owner);
    }
    note_placement(m, space, owner, true);
    let resolved = Provenance::ite(t, is_wildcard, owner, provenance);
    Provenance { reach: resolved.reach.without(Reach::WILDCARD), ..resolved }
}

/// `inrange`: it is UB to access other bytes through the result. That is only noted.
pub fn note_range<'m>(m: &mut impl Machine<'m>, op: &Op, range: &InRange, result: &[Lane]) -> Result<()> {
    let global = op.operands().first().and_then(|base| base.as_constant()?.as_global());
    let (Some(global), &[Lane { bits: address, .. }]) = (global, result) else {
        return m.unsupported("inrange on anything but a global");
    };
    let t = m.terms();
    let offsets = match range {
        InRange::Offsets { start, end } => [start, end].map(|it| i64::try_from(it).ok()),
        // The old form is known by its pointer and the position of its index.
        &InRange::Index(position) => [Some(0), Some(-1 - position as i64)],
    };
    let [Some(start), Some(end)] = offsets else { return m.unsupported("inrange of such a size") };
    let noted = (
        m.module().global(global).name.clone(),
        [start, end].map(|it| t.add(address, t.signed(t.width(address), it))),
    );
    m.world_mut().ranges.push(noted);
    Ok(())
}
