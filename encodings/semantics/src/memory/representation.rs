//! Values as bytes, and bytes as values.

use refines_ir::{Type, TypeKind};
use refines_term::{Term, Terms};

use super::access::advance;
use super::contents::{expose_bytes, read_bytes, write_bytes};
use super::escape::hold;
use crate::machine::Machine;
use crate::model::{Bytes, Data, MemoryId, Place, Result};
use crate::value::{Lane, Value, scalar};
use crate::{shape, vector};

/// A part of a value that fills whole bytes, or is padded to them.
pub struct Field {
    pub offset: u64,
    /// A scalar, or a vector whose lanes are packed more closely than bytes.
    pub ty: Type,
    pub lanes: usize,
    pub bits: u32,
}

/// The bytes that a store of that type writes.
pub fn store_size<'m>(m: &mut impl Machine<'m>, ty: &Type) -> u64 {
    match ty.kind() {
        TypeKind::Vector { .. } => shape::scaled(m, ty, m.layout().size_in_bits(ty)).div_ceil(8),
        _ => shape::scaled(m, ty, m.layout().store_size(ty)),
    }
}

/// The value of type `ty` at a place. A pointer whose bytes it reads as data, or as part of a pointer without
/// provenance, is exposed.
pub fn load<'m>(m: &mut impl Machine<'m>, place: Place, ty: &Type) -> Result<Value> {
    let mut values = Vec::new();
    for field in fields_of(m, ty)? {
        let (place, len) = (advance(m, place, field.offset), field.bits.div_ceil(8));
        let bytes = read_bytes(m, place, len, field.ty.is_pointer())?;
        if bytes.lane.provenance.is_none_or(|of| m.terms().is_zero(of.object) == Term::TRUE) {
            expose_bytes(m, place, len)?;
        }
        values.push(from_bytes(m, &field, bytes));
    }
    m.separate(&mut values);
    Ok(values.into_iter().flatten().collect())
}

/// Writes a value of type `ty` at a place. The padding of an aggregate becomes undef.
pub fn store<'m>(m: &mut impl Machine<'m>, place: Place, ty: &Type, value: &[Lane]) -> Result<()> {
    if ty.is_aggregate() {
        let size = store_size(m, ty);
        write_bytes(m, place, m.amount(size), Data::Undef);
    }
    store_fields(m, place, ty, value, Data::Value)
}

/// Makes the bytes at a place any of those from which a load of `ty` gives that value, but for padding.
/// What such a load cannot see of them is as in `hidden`.
pub fn store_loaded<'m>(
    m: &mut impl Machine<'m>,
    place: Place,
    ty: &Type,
    value: &[Lane],
    hidden: MemoryId,
) -> Result<()> {
    store_fields(m, place, ty, value, |bytes| Data::Loaded { bytes, hidden })
}

/// Whether a store of that type writes bits that are no part of the value.
pub fn has_padding<'m>(m: &mut impl Machine<'m>, ty: &Type) -> Result<bool> {
    Ok(fields_of(m, ty)?.iter().map(|field| u64::from(field.bits)).sum::<u64>() != store_size(m, ty) * 8)
}

fn store_fields<'m>(
    m: &mut impl Machine<'m>,
    place: Place,
    ty: &Type,
    value: &[Lane],
    data: impl Fn(Bytes) -> Data,
) -> Result<()> {
    let mut rest = value;
    for field in fields_of(m, ty)? {
        let (lanes, tail) = rest.split_at(field.lanes);
        rest = tail;
        let bytes = to_bytes(m, &field, lanes, m.options().llvm_version < 23);
        if let Some(provenance) = bytes.lane.provenance {
            hold(m, place.provenance, provenance);
        }
        write_bytes(m, advance(m, place, field.offset), m.amount(bytes.len(m.terms()).into()), data(bytes));
    }
    Ok(())
}

/// The parts of a value of type `ty`, in the order of its lanes.
pub fn fields_of<'m>(m: &mut impl Machine<'m>, ty: &Type) -> Result<Vec<Field>> {
    let mut fields = Vec::new();
    if !shape::lane_types(m, ty)?.is_empty() {
        collect_fields(m, ty, 0, &mut fields)?;
    }
    Ok(fields)
}

fn collect_fields<'m>(
    m: &mut impl Machine<'m>,
    ty: &Type,
    offset: u64,
    fields: &mut Vec<Field>,
) -> Result<()> {
    let (layout, count) = (m.layout(), shape::member_count(m, ty));
    match ty.kind() {
        TypeKind::Struct { fields: members, .. } => {
            for (member, &start) in members.iter().zip(&layout.struct_layout(ty).offsets) {
                let start = shape::scaled(m, ty, start);
                collect_fields(m, member, offset + start, fields)?;
            }
        }
        TypeKind::Array { element, .. } if shape::lane_types(m, element)?.is_empty() => {}
        TypeKind::Array { element, .. } => {
            let stride = shape::scaled(m, element, layout.alloc_size(element));
            (0..count).try_for_each(|index| collect_fields(m, element, offset + index * stride, fields))?;
        }
        TypeKind::Vector { element, .. } if shape::lane_width(m, element).is_multiple_of(8) => {
            let stride = u64::from(shape::lane_width(m, element) / 8);
            (0..count).try_for_each(|index| collect_fields(m, element, offset + index * stride, fields))?;
        }
        _ => {
            let lanes = count.max(1) as usize;
            fields.push(Field {
                offset,
                ty: ty.clone(),
                lanes,
                bits: shape::lane_width(m, ty.scalar()) * lanes as u32,
            });
        }
    }
    Ok(())
}

/// The bytes of a field. Bits that only fill its last byte are zero, or else undef.
pub fn to_bytes<'m>(m: &mut impl Machine<'m>, field: &Field, lanes: &[Lane], undef_padding: bool) -> Bytes {
    let t = m.terms();
    let mut lane = if let [lane] = lanes { *lane } else { vector::regroup(m, lanes, 1)[0] };
    let padding = field.bits.next_multiple_of(8) - field.bits;
    if padding > 0 {
        let bits = if undef_padding { m.undef_bits(padding) } else { t.zero(padding) };
        let mut parts = [lane, Lane::defined(bits)];
        m.separate_lanes(&mut parts);
        lane = Lane { bits: t.concat(parts[1].bits, parts[0].bits), ..parts[0] };
    }
    Lane { bits: in_byte_order(m, lane.bits), ..lane }.into()
}

/// The lanes of a field. Bytes that were not stored as one pointer give a pointer without
/// provenance, and a pointer's bytes read as an integer give its address.
fn from_bytes<'m>(m: &mut impl Machine<'m>, field: &Field, bytes: Bytes) -> Value {
    let t = m.terms();
    let whole = in_byte_order(m, bytes.lane.bits);
    let mut lane = Lane { bits: t.trunc(whole, field.bits), ..bytes.lane };
    if m.options().llvm_version >= 23 {
        lane = lane.or_poison(t, t.ne(t.zext(lane.bits, t.width(whole)), whole));
    }
    if field.lanes == 1 { scalar(lane) } else { vector::regroup(m, &[lane], field.lanes) }
}

fn in_byte_order<'m>(m: &impl Machine<'m>, bits: Term) -> Term {
    if m.layout().is_big_endian() { swap_bytes(m.terms(), bits) } else { bits }
}

fn swap_bytes(t: &Terms, bits: Term) -> Term {
    let bytes: Vec<Term> = (0..t.width(bits) / 8).rev().map(|index| t.extract(bits, index * 8, 8)).collect();
    t.concat_all(&bytes)
}
