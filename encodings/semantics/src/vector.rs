//! Instructions that move lanes: vector and aggregate operations, and `bitcast`.

use std::ops::Range;

use refines_ir::{Type, TypeKind};
use refines_term::{Term, Terms};

use crate::machine::Machine;
use crate::model::{PoisonRule, Result};
use crate::shape;
use crate::value::{Lane, Value};

/// `extractelement`.
pub fn extract_element<'m>(m: &mut impl Machine<'m>, vector: &[Lane], index: Lane) -> Lane {
    let t = m.terms();
    let lanes = vector.iter().enumerate();
    let chosen =
        lanes.fold(vector[0], |rest, (at, &lane)| Lane::ite(t, is_index(t, index.bits, at), lane, rest));
    chosen.or_poison(t, bad_index(m, index, vector.len()))
}

/// `insertelement`.
pub fn insert_element<'m>(m: &mut impl Machine<'m>, vector: &[Lane], element: Lane, index: Lane) -> Value {
    let (t, bad) = (m.terms(), bad_index(m, index, vector.len()));
    let lanes = vector.iter().enumerate();
    lanes
        .map(|(at, &lane)| Lane::ite(t, is_index(t, index.bits, at), element, lane).or_poison(t, bad))
        .collect()
}

/// `shufflevector`. The mask of a scalable vector repeats.
pub fn shuffle<'m>(
    m: &mut impl Machine<'m>,
    lhs: &[Lane],
    rhs: &[Lane],
    mask: &[Option<u32>],
    ty: &Type,
) -> Result<Value> {
    // Before LLVM 17, a lane of the mask that is left open gave undef.
    let gives_poison = m.options().llvm_version >= 17;
    let mut result = if gives_poison { shape::poison_value(m, ty)? } else { shape::undef_value(m, ty)? };
    for (lane, index) in result.iter_mut().zip(mask.iter().cycle()) {
        match index.map(|index| index as usize) {
            Some(index) => *lane = if index < lhs.len() { lhs[index] } else { rhs[index - lhs.len()] },
            None => {
                _ = m.poison_when(
                    m.terms().bool(gives_poison),
                    PoisonRule::Operation("the mask has a poison lane"),
                )
            }
        }
    }
    // A lane that is taken twice is used twice.
    m.separate_lanes(&mut result);
    Ok(result)
}

/// The lanes of the member that `extractvalue` or `insertvalue` names.
pub fn member_lanes<'m>(m: &mut impl Machine<'m>, aggregate: &Type, indices: &[u32]) -> Result<Range<usize>> {
    let (mut ty, mut start) = (aggregate, 0);
    for &index in indices {
        let member = ty.member(index.into()).expect("the verifier checks indices");
        if let TypeKind::Struct { fields, .. } = ty.kind() {
            for field in &fields[..index as usize] {
                start += shape::lane_types(m, field)?.len();
            }
        } else {
            start += index as usize * shape::lane_types(m, member)?.len();
        }
        ty = member;
    }
    Ok(start..start + shape::lane_types(m, ty)?.len())
}

/// `bitcast`, between types that are not pointers.
pub fn bitcast<'m>(m: &mut impl Machine<'m>, value: &[Lane], to: &Type) -> Result<Value> {
    let count = shape::lane_types(m, to)?.len();
    Ok(if count == value.len() { value.into() } else { regroup(m, value, count) })
}

/// The same bits as `count` lanes. One that takes any bit from a poison lane is poison.
pub fn regroup<'m>(m: &impl Machine<'m>, value: &[Lane], count: usize) -> Value {
    let t = m.terms();
    let mut parts = value.to_vec();
    if m.layout().is_big_endian() {
        parts.reverse();
    }
    let whole = t.concat_all(&parts.iter().map(|lane| lane.bits).collect::<Vec<_>>());
    let (from, to) = (t.width(parts[0].bits), t.width(whole) / count as u32);
    let lane = |low: u32| {
        let covered = &parts[(low / from) as usize..=((low + to - 1) / from) as usize];
        Lane::new(t.extract(whole, low, to), t.any(covered.iter().map(|lane| lane.poison)))
    };
    let mut result: Value = (0..count as u32).map(|index| lane(index * to)).collect();
    if m.layout().is_big_endian() {
        result.reverse();
    }
    result
}

fn bad_index<'m>(m: &mut impl Machine<'m>, index: Lane, lanes: usize) -> Term {
    let t = m.terms();
    let width = t.width(index.bits).max(32);
    let beyond = t.uge(t.zext(index.bits, width), t.int(width, lanes as u64));
    t.or(index.poison, m.poison_when(beyond, PoisonRule::Operation("the index is past the last lane")))
}

/// Whether the unsigned `index`, which may be too narrow to hold it, is `at`.
fn is_index(t: &Terms, index: Term, at: usize) -> Term {
    let width = t.width(index).max(32);
    t.eq(t.zext(index, width), t.int(width, at as u64))
}
