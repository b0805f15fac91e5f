//! `load` and `store`: values as bytes, and bytes as values.

use refines_ir::{Access, Instruction, ModRef, Op, Ordering, Type, TypeKind};
use refines_term::{Term, Terms};

use super::bytes::Bytes;
use super::log::Data;
use super::read::Query;
use super::{Log, Place};
use crate::approximation::Approximation;
use crate::assumption::Assumption;
use crate::config::Side;
use crate::encoder::Encoder;
use crate::encoding::Result;
use crate::value::{Lane, Value};

/// A part of a value that fills whole bytes, or is padded to them.
pub(super) struct Field {
    pub offset: u64,
    /// A scalar, or a vector whose lanes are packed more closely than bytes.
    pub ty: Type,
    pub lanes: usize,
    pub bits: u32,
}

impl<'m> Encoder<'_, 'm> {
    /// `load`.
    pub(crate) fn load_instruction(
        &mut self,
        instruction: &'m Instruction,
        access: &Access,
        pointer: Lane,
    ) -> Result<Value> {
        if is_ordered(access) {
            return self.ordered_access(instruction, &[crate::value::scalar(pointer)]);
        }
        let place = self.typed_access(instruction, access, &instruction.ty, pointer, ModRef::READ)?;
        let is_unwritten = instruction.attachment("amdgpu.noclobber").is_some();
        if is_unwritten && self.side == crate::Side::Target {
            self.approximate_when(Term::TRUE, Approximation::NoClobber);
        }
        let is_invariant = instruction.attachment("invariant.load").is_some()
            || self.world.aliasing.is_immutable(place.aliasing);
        if is_unwritten || is_invariant {
            self.require_unchanged(place, &instruction.ty)?;
            if is_invariant && !self.is_in_cut_loop() && self.side == Side::Source {
                let len = self.store_size(&instruction.ty);
                self.fix_bytes(self.t.ones(64), place, len)?;
            }
        }
        let value = self.load(place, &instruction.ty)?;
        self.note_loaded(pointer, &value);
        Ok(value)
    }

    /// `store`.
    pub(crate) fn store_instruction(
        &mut self,
        instruction: &'m Instruction,
        access: &Access,
        ty: &Type,
        value: &[Lane],
        pointer: Lane,
    ) -> Result<()> {
        if is_ordered(access) {
            return self
                .ordered_access(instruction, &[value.into(), crate::value::scalar(pointer)])
                .map(drop);
        }
        let place = self.typed_access(instruction, access, ty, pointer, ModRef::WRITE)?;
        self.store(place, ty, value)
    }

    /// Has the UB of the instruction's access to a value of type `ty`, and gives its place.
    pub(crate) fn typed_access(
        &mut self,
        instruction: &Instruction,
        access: &Access,
        ty: &Type,
        pointer: Lane,
        kind: ModRef,
    ) -> Result<Place> {
        let operand = instruction.operands()[usize::from(matches!(instruction.op, Op::Store { .. }))];
        let space = self.type_of(operand).address_space().expect("the operand is a pointer");
        let (size, aliasing) = (self.store_size(ty), self.aliasing_of(instruction)?);
        if size == 0 {
            let plain = self.world.undefs.plain_lane(self.t, pointer);
            return Ok(self.place(space, plain));
        }
        if access.atomic.is_some() && !is_ordered(access) {
            self.world.assume(Assumption::NoUnorderedRace);
        }
        Ok(self.access(space, pointer, self.amount(size), access.align, kind, aliasing))
    }

    /// The bytes that a store of that type writes.
    pub(crate) fn store_size(&mut self, ty: &Type) -> u64 {
        match ty.kind() {
            TypeKind::Vector { .. } => self.scaled(ty, self.layout().size_in_bits(ty)).div_ceil(8),
            _ => self.scaled(ty, self.layout().store_size(ty)),
        }
    }

    /// The value of type `ty` at a place.
    pub(crate) fn load(&mut self, place: Place, ty: &Type) -> Result<Value> {
        let mut values = Vec::new();
        for field in self.fields(ty)? {
            let bytes =
                self.read(self.advance(place, field.offset), field.bits.div_ceil(8), field.ty.is_pointer())?;
            values.push(self.decode(&field, bytes));
        }
        self.world.undefs.separate(self.t, &mut values);
        Ok(values.into_iter().flatten().collect())
    }

    /// Writes a value of type `ty` at a place. The padding of an aggregate becomes undef.
    pub(crate) fn store(&mut self, place: Place, ty: &Type, value: &[Lane]) -> Result<()> {
        if ty.is_aggregate() {
            let size = self.store_size(ty);
            self.write(place, self.amount(size), Data::Undef);
        }
        let mut rest = value;
        for field in self.fields(ty)? {
            let (lanes, tail) = rest.split_at(field.lanes);
            rest = tail;
            let bytes = self.encode(&field, lanes, self.config.llvm_version < 23);
            if let Some(provenance) = bytes.lane.provenance {
                self.hold(place.provenance, provenance);
            }
            self.write(
                self.advance(place, field.offset),
                self.amount(bytes.len(self.t).into()),
                Data::Value(bytes),
            );
        }
        Ok(())
    }

    /// The parts of a value of type `ty`, in the order of its lanes.
    pub(super) fn fields(&mut self, ty: &Type) -> Result<Vec<Field>> {
        let mut fields = Vec::new();
        if !self.lane_types(ty)?.is_empty() {
            self.collect_fields(ty, 0, &mut fields)?;
        }
        Ok(fields)
    }

    fn collect_fields(&mut self, ty: &Type, offset: u64, fields: &mut Vec<Field>) -> Result<()> {
        let (layout, count) = (self.layout(), self.member_count(ty));
        match ty.kind() {
            TypeKind::Struct { fields: members, .. } => {
                for (member, &start) in members.iter().zip(&layout.struct_layout(ty).offsets) {
                    let start = self.scaled(ty, start);
                    self.collect_fields(member, offset + start, fields)?;
                }
            }
            TypeKind::Array { element, .. } if self.lane_types(element)?.is_empty() => {}
            TypeKind::Array { element, .. } => {
                let stride = self.scaled(element, layout.alloc_size(element));
                (0..count)
                    .try_for_each(|index| self.collect_fields(element, offset + index * stride, fields))?;
            }
            TypeKind::Vector { element, .. } if self.lane_width(element).is_multiple_of(8) => {
                let stride = u64::from(self.lane_width(element) / 8);
                (0..count)
                    .try_for_each(|index| self.collect_fields(element, offset + index * stride, fields))?;
            }
            _ => {
                let lanes = count.max(1) as usize;
                fields.push(Field {
                    offset,
                    ty: ty.clone(),
                    lanes,
                    bits: self.lane_width(ty.scalar()) * lanes as u32,
                });
            }
        }
        Ok(())
    }

    /// The bytes of a field. Bits that only fill its last byte are zero, or else undef.
    pub(super) fn encode(&mut self, field: &Field, lanes: &[Lane], undef_padding: bool) -> Bytes {
        let t = self.t;
        let mut lane = if let [lane] = lanes { *lane } else { self.regroup(lanes, 1)[0] };
        let padding = field.bits.next_multiple_of(8) - field.bits;
        if padding > 0 {
            let bits = if undef_padding { self.world.undefs.literal(t, padding) } else { t.zero(padding) };
            let mut parts = [lane, Lane::defined(bits)];
            self.world.undefs.separate_lanes(t, &mut parts);
            lane = Lane { bits: t.concat(parts[1].bits, parts[0].bits), ..parts[0] };
        }
        Lane { bits: self.in_byte_order(lane.bits), ..lane }.into()
    }

    /// The lanes of a field. Bytes that were not stored as one pointer give a pointer without
    /// provenance, and a pointer's bytes read as an integer give its address.
    fn decode(&mut self, field: &Field, bytes: Bytes) -> Value {
        let t = self.t;
        let whole = self.in_byte_order(bytes.lane.bits);
        let mut lane = Lane { bits: t.trunc(whole, field.bits), ..bytes.lane };
        if self.config.llvm_version >= 23 {
            lane = lane.or_poison(t, t.ne(t.zext(lane.bits, t.width(whole)), whole));
        }
        if field.lanes == 1 { crate::value::scalar(lane) } else { self.regroup(&[lane], field.lanes) }
    }

    fn in_byte_order(&self, bits: Term) -> Term {
        if self.layout().is_big_endian() { swap_bytes(self.t, bits) } else { bits }
    }

    /// UB unless memory that is not local still holds what it did at the entry.
    fn require_unchanged(&mut self, place: Place, ty: &Type) -> Result<()> {
        let t = self.t;
        for field in self.fields(ty)? {
            let at = self.advance(place, field.offset);
            let (len, wants_pointer) = (field.bits.div_ceil(8), field.ty.is_pointer());
            let query =
                Query { at: at.location(), len, align: at.align, wants_pointer, aliasing: at.aliasing };
            let (then, now) = (self.world.read(t, Log::INITIAL, query), self.read(at, len, wants_pointer)?);
            let is_own =
                self.world.objects.is_kind(t, place.provenance, |kind| kind != super::ObjectKind::Global);
            let changed = self.has_changed(then, now);
            self.undefined_when(t.and(t.not(is_own), changed), "the invariant memory has changed");
        }
        Ok(())
    }

    /// Whether two readings of the same bytes differ in any respect.
    pub(super) fn has_changed(&mut self, then: Bytes, now: Bytes) -> Term {
        let (t, undefs) = (self.t, &mut self.world.undefs);
        let [(a, a_varies), (b, b_varies)] =
            [then.lane, now.lane].map(|lane| (undefs.plain_lane(t, lane), undefs.may_vary(t, lane)));
        t.any([a.differs(t, b), t.ne(a.poison, b.poison), t.ne(a_varies, b_varies)])
    }
}

/// Whether other threads or devices may see the access, so that it is an event.
fn is_ordered(access: &Access) -> bool {
    access.volatile || access.atomic.as_ref().is_some_and(|atomic| atomic.ordering != Ordering::Unordered)
}

fn swap_bytes(t: &Terms, bits: Term) -> Term {
    let bytes: Vec<Term> = (0..t.width(bits) / 8).rev().map(|index| t.extract(bits, index * 8, 8)).collect();
    t.concat_all(&bytes)
}
