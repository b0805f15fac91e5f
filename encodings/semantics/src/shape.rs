//! How types map to lanes and to bytes, at the configured `vscale`.

use refines_ir::{Operand, Type, TypeKind};
use refines_term::Term;

use crate::machine::Machine;
use crate::model::Result;
use crate::value::{Lane, Provenance, Value};

/// The value of an operand. Metadata and inline assembly have no lanes.
pub fn value_of<'m>(m: &mut impl Machine<'m>, operand: &Operand) -> Result<Value> {
    match operand {
        Operand::Local(value) => Ok(m.frame().values[*value].clone()),
        Operand::Constant(constant) => m.constant(constant),
        Operand::Metadata(_) | Operand::InlineAsm(_) => Ok(Value::new()),
    }
}

/// The most lanes that one value may have.
const MAX_LANES: u64 = 1 << 14;

/// The widest integer that is encoded.
const MAX_WIDTH: u32 = 1 << 16;

/// The number of a vector's lanes, of an array's elements or of a struct's fields.
pub fn member_count<'m>(m: &mut impl Machine<'m>, ty: &Type) -> u64 {
    let count = ty.member_count().unwrap_or(0);
    match m.world().slices {
        _ if !ty.is_vector() => count,
        Some(slices) if ty.is_scalable() && count.is_multiple_of(slices.into()) => count / u64::from(slices),
        _ => scaled(m, ty, count),
    }
}

/// `amount`, times `vscale` if the type is scalable.
pub fn scaled<'m>(m: &mut impl Machine<'m>, ty: &Type, amount: u64) -> u64 {
    if !ty.is_scalable() {
        return amount;
    }
    m.world_mut().uses_vscale = true;
    amount.saturating_mul(m.options().vscale.into())
}

/// The type of each lane of a value.
pub fn lane_types<'m>(m: &mut impl Machine<'m>, ty: &Type) -> Result<Vec<Type>> {
    match ty.kind() {
        TypeKind::Void | TypeKind::Metadata | TypeKind::Token => Ok(Vec::new()),
        TypeKind::Int(width) if *width > MAX_WIDTH => {
            m.unsupported(format!("an integer of over {MAX_WIDTH} bits"))
        }
        TypeKind::Int(_) | TypeKind::Float(_) | TypeKind::Pointer(_) => Ok(vec![ty.clone()]),
        TypeKind::Vector { element, .. } | TypeKind::Array { element, .. } => {
            let (one, count) = (lane_types(m, element)?, member_count(m, ty));
            let total = within_limit(m, count.saturating_mul(one.len() as u64))?;
            Ok(one.into_iter().cycle().take(total).collect())
        }
        TypeKind::Struct { fields, .. } => {
            let mut all = Vec::new();
            for field in fields {
                all.extend(lane_types(m, field)?);
                within_limit(m, all.len() as u64)?;
            }
            Ok(all)
        }
        _ => m.unsupported(format!("a value of type {ty}")),
    }
}

fn within_limit<'m>(m: &impl Machine<'m>, lanes: u64) -> Result<usize> {
    if lanes > MAX_LANES {
        return m.unsupported(format!("a value of over {MAX_LANES} lanes"));
    }
    Ok(lanes as usize)
}

/// The width of a lane of that type.
pub fn lane_width<'m>(m: &impl Machine<'m>, ty: &Type) -> u32 {
    m.layout().size_in_bits(ty) as u32
}

/// A value whose lanes all have the bits that `bits` gives for their width.
pub fn uniform<'m, M: Machine<'m>>(
    m: &mut M,
    ty: &Type,
    poison: Term,
    mut bits: impl FnMut(&mut M, u32) -> Term,
) -> Result<Value> {
    let types = lane_types(m, ty)?;
    let lane = |ty: &Type| Lane {
        bits: bits(m, lane_width(m, ty)),
        poison,
        provenance: ty.is_pointer().then(|| Provenance::none(m.terms())),
    };
    Ok(types.iter().map(lane).collect())
}

/// The constant `poison`.
pub fn poison_value<'m>(m: &mut impl Machine<'m>, ty: &Type) -> Result<Value> {
    uniform(m, ty, Term::TRUE, |m, width| m.terms().zero(width))
}

/// The constant `undef`.
pub fn undef_value<'m>(m: &mut impl Machine<'m>, ty: &Type) -> Result<Value> {
    let mut value = uniform(m, ty, Term::FALSE, |m, width| m.undef_bits(width))?;
    m.separate_lanes(&mut value);
    Ok(value)
}
