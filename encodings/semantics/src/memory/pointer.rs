//! Computing with pointers: `getelementptr`, comparison, and conversion to and from integers.

use refines_ir::{Flags, IntPredicate, Type, TypeKind};
use refines_term::Term;

use super::{Provenance, Reach};
use crate::encoder::Encoder;
use crate::encoding::PoisonRule;
use crate::value::Lane;

/// When the offsets of one `getelementptr` break each of its flags.
struct Wrapping {
    signed: Vec<Term>,
    unsigned: Vec<Term>,
}

impl Encoder<'_, '_> {
    /// One lane of `getelementptr`.
    pub(crate) fn element_pointer(
        &mut self,
        source: &Type,
        flags: Flags,
        space: u32,
        base: Lane,
        indices: &[Lane],
    ) -> Lane {
        let (t, width) = (self.t, self.layout().index_bits(space));
        let mut wraps = Wrapping { signed: Vec::new(), unsigned: Vec::new() };
        let offsets = self.offsets(source, width, indices, &mut wraps);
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
                    .map(|(from, offset, to)| self.leaves_object(space, base, from, offset, to))
                    .collect::<Vec<_>>(),
            );
            let broken = t.or(t.any(wraps.signed.iter().copied()), t.and(moves, outside));
            poison = t.or(poison, self.poison_when(broken, PoisonRule::Flag(Flags::INBOUNDS)));
        }
        let crosses_zero = |(from, offset, to)| t.xor(t.is_negative(offset), t.ult(to, from));
        let signed =
            self.poison_by_flag(flags, Flags::NUSW, || t.any(steps().map(crosses_zero).chain(wraps.signed)));
        let carries = |(from, offset, _)| t.uadd_overflows(from, offset);
        let unsigned =
            self.poison_by_flag(flags, Flags::NUW, || t.any(steps().map(carries).chain(wraps.unsigned)));
        let bits = self.with_address(base.bits, addresses[offsets.len()]);
        let result = Lane { bits, poison: t.any([poison, signed, unsigned]), ..base };
        if !flags.contains(Flags::INBOUNDS) {
            self.note_unchecked_offset(space, result);
        }
        result
    }

    /// The offset that each index adds, leaving out those that are plainly zero.
    fn offsets(&mut self, source: &Type, width: u32, indices: &[Lane], wraps: &mut Wrapping) -> Vec<Term> {
        let (t, layout) = (self.t, self.layout());
        let (mut outer, mut offsets) = (None::<&Type>, Vec::new());
        for index in indices.iter().map(|index| index.bits) {
            if let Some((ty, TypeKind::Struct { fields, .. })) = outer.map(|ty| (ty, ty.kind())) {
                let field = t.as_u64(index).unwrap_or(0) as usize;
                offsets.push(t.int(width, self.scaled(ty, layout.struct_layout(ty).offsets[field])));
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
            let (count, stride) = (t.sresize(index, width), t.int(width, self.scaled(element, size)));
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
    fn leaves_object(&mut self, space: u32, pointer: Lane, from: Term, offset: Term, to: Term) -> Term {
        let t = self.t;
        let provenance = pointer.provenance.expect("a pointer has a provenance");
        let lower =
            if provenance.reach.has(Reach::WILDCARD) { t.ite(t.is_negative(offset), to, from) } else { from };
        let owner = self.resolve(space, provenance, lower);
        let [from, to] = [from, to].map(|address| self.shared_address(space, address, owner));
        let (base, size) = self.bounds(space, owner);
        t.any([from, to].map(|address| t.ugt(t.sub(address, base), size)))
    }

    /// The bits of a pointer with its address, which may be only their low part, replaced.
    pub(crate) fn with_address(&self, bits: Term, address: Term) -> Term {
        let (t, width) = (self.t, self.t.width(address));
        match t.width(bits) - width {
            0 => address,
            rest => t.concat(t.extract(bits, width, rest), address),
        }
    }

    /// `ptrtoaddr`.
    pub(crate) fn address_of(&mut self, space: u32, pointer: Lane) -> Lane {
        self.observe(space, pointer);
        Lane::new(self.t.trunc(pointer.bits, self.layout().index_bits(space)), pointer.poison)
    }

    /// `icmp` on pointers, which compares their addresses.
    pub(crate) fn compare_pointers(
        &mut self,
        predicate: IntPredicate,
        flags: Flags,
        space: u32,
        lhs: Lane,
        rhs: Lane,
    ) -> Lane {
        self.keep_apart(space, lhs, rhs);
        let (lhs, rhs) = (self.address_of(space, lhs), self.address_of(space, rhs));
        self.compare(predicate, flags, lhs, rhs)
    }

    /// `ptrtoint`, which exposes the object.
    pub(crate) fn pointer_to_int(&mut self, space: u32, pointer: Lane, width: u32) -> Lane {
        self.observe(space, pointer);

        self.note_exposed(space, pointer);
        self.escape_lanes(&[pointer], Term::TRUE);
        Lane::new(self.t.resize(self.bits_as_integer(space, pointer), width), pointer.poison)
    }

    /// `inttoptr`.
    pub(crate) fn int_to_pointer(&mut self, space: u32, integer: Lane) -> Lane {
        let (t, bits) = (self.t, self.t.resize(integer.bits, self.layout().pointer_bits(space)));
        let (bits, null) = (self.integer_as_bits(space, bits), self.null(space));
        if bits == null.bits { null } else { Lane::pointer(bits, self.rebuilt_provenance(space, bits)) }
            .or_poison(t, integer.poison)
    }

    /// The object that a provenance names at an address of `space`. A wildcard takes the exposed one there.
    pub(super) fn resolve(&mut self, space: u32, provenance: Provenance, address: Term) -> Provenance {
        let t = self.t;
        let is_wildcard = provenance.is_wildcard(t);
        if is_wildcard == Term::FALSE {
            return provenance;
        }
        let (map, address) = (self.map_of(space), self.mapped_address(space, address));
        let mut owner = self.owner_in(space, address);
        self.world.realism.note_owner(map, owner, address);
        for (id, local) in self.state.locals.clone() {
            let (of, object) = (self.world.objects.provenance(t, id), self.world.objects.get(id));
            let (size, start) = (object.size, self.mapped_start(space, of, object.address));
            let holds = t.all([local.escaped, local.alive, t.ult(t.sub(address, start), size)]);
            owner = Provenance::ite(t, holds, of, owner);
        }
        self.sight(space, owner, true);
        let resolved = Provenance::ite(t, is_wildcard, owner, provenance);
        Provenance { reach: resolved.reach.without(Reach::WILDCARD), ..resolved }
    }
}
