//! How the lanes of a value divide among the members of its type.

use refines_ir::{Type, TypeKind};

/// The type of each of the `count` lanes of a value.
pub fn lane_types(ty: &Type, count: usize) -> Vec<&Type> {
    if ty.is_vector() {
        return vec![ty.scalar(); count];
    }
    if !ty.is_aggregate() {
        return vec![ty];
    }
    members(ty, count).flat_map(|(member, lanes)| lane_types(member, lanes)).collect()
}

/// The members of an aggregate of `count` lanes, each with its number of lanes.
pub fn members(ty: &Type, count: usize) -> impl Iterator<Item = (&Type, usize)> {
    let vscale = if ty.is_scalable() { count / least_lanes(ty).max(1) } else { 1 };
    let all = (0..ty.member_count().filter(|_| count > 0).unwrap_or(0)).filter_map(|index| ty.member(index));
    all.map(move |member| (member, least_lanes(member) * vscale))
}

fn least_lanes(ty: &Type) -> usize {
    match ty.kind() {
        TypeKind::Vector { lanes, .. } => *lanes as usize,
        TypeKind::Array { element, len } => (*len as usize).saturating_mul(least_lanes(element)),
        TypeKind::Struct { fields, .. } => fields.iter().map(least_lanes).sum(),
        _ => 1,
    }
}
