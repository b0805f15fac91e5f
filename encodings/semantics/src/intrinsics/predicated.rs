//! The `llvm.vp` intrinsics that touch no memory: operations under a mask and an explicit length.

use refines_ir::{BinaryOp, CastOp, IntPredicate};
use refines_term::Term;

use super::float::mirrored_float;
use super::integer::integer_intrinsic;
use super::reduce::{Combine, combine_lanes, first_set_lane, in_any_order};
use super::value::{Application, expect_signature, immediate_of};
use super::vector::expect_mask;
use crate::machine::Machine;
use crate::model::{Approximation, PoisonRule, Result};
use crate::value::{Lane, Value, scalar};
use crate::{float, integer, operation, shape, vector};

/// `llvm.vp.*`, if the call is one that touches no memory.
pub fn predicated_intrinsic<'m>(m: &mut impl Machine<'m>, call: &Application<'_>) -> Result<Option<Value>> {
    let Some(name) = call.name.strip_prefix("vp.") else { return Ok(None) };
    let count = call.args.len();
    let is_memory = ["load", "gather", "strided"].iter().any(|word| name.starts_with(word));
    if is_memory || count < 3 || call.types[count - 1].int_width() != Some(32) {
        return Ok(None);
    }
    match name {
        "select" | "merge" => return predicated_select(m, call).map(Some),
        "splice" => return predicated_splice(m, call).map(Some),
        _ => {}
    }
    let mut plain = Application { name, ..call.clone() };
    plain.args.truncate(count - 2);
    plain.types.truncate(count - 2);
    let (mask, length) = (&call.args[count - 2], call.args[count - 1][0]);
    expect_mask(m, call, count - 2, count - 2)?;
    expect_signature(m, call, plain.args.iter().all(|value| value.len() == 1 || value.len() == mask.len()))?;
    let enabled = enabled_lanes(m, mask, length);
    if let Some(combine) = name.strip_prefix("reduce.").and_then(Combine::named) {
        return predicated_reduction(m, combine, &plain, &enabled).map(Some);
    }
    if name == "cttz.elts" {
        expect_signature(m, call, plain.takes(2, 1))?;
        let lanes = fill_disabled(m, &enabled, &plain.args[0], 0);
        return Ok(Some(scalar(first_set_lane(m, &plain, &lanes, length.bits))));
    }
    let Some(result) = unpredicated(m, &plain, &enabled, length)? else { return Ok(None) };
    expect_signature(m, call, result.len() == enabled.len())?;
    Ok(Some(only_enabled(m, &enabled, &result)))
}

/// `llvm.experimental.get.vector.length`.
pub fn vector_length_call<'m>(m: &mut impl Machine<'m>, call: &Application<'_>) -> Result<Lane> {
    let mut most = immediate_of(m, call, 1)?;
    if immediate_of(m, call, 2)? != 0 {
        m.world_mut().uses_vscale = true;
        most *= i64::from(m.options().vscale);
    }
    expect_signature(m, call, i32::try_from(most).is_ok_and(|most| most > 0))?;
    vector_length(m, call.args[0][0], m.terms().signed(32, most))
}

/// How many of `count` elements one pass takes, if it can take `most`: all if they fit, and otherwise at least one.
pub fn vector_length<'m>(m: &mut impl Machine<'m>, count: Lane, most: Term) -> Result<Lane> {
    let (t, width) = (m.terms(), m.terms().width(count.bits).max(32));
    if width > 64 {
        return m.unsupported("a count of elements of over 64 bits");
    }
    let wide = t.zext(count.bits, width);
    let fits = t.ule(wide, t.zext(most, width));
    let answer = t.apply(m.world().vector_length, &[t.zext(wide, 64), most]);
    let is_short = t.and(t.is_nonzero(answer), t.ult(answer, most));
    m.approximate_when(t.and(t.not(fits), is_short), Approximation::ShortVectorLength);
    Ok(Lane::new(t.ite(fits, t.trunc(wide, 32), t.ite(is_short, answer, most)), count.poison))
}

/// The mask, with the lanes from `length` on turned off. A length past the last lane is UB.
pub fn enabled_lanes<'m>(m: &mut impl Machine<'m>, mask: &[Lane], length: Lane) -> Value {
    let t = m.terms();
    let too_long = t.or(length.poison, t.ugt(length.bits, t.int(32, mask.len() as u64)));
    m.undefined_when(too_long, "the explicit vector length may be past the last lane");
    lanes_before(m, mask, Lane::defined(length.bits))
}

/// The mask, with the lanes from `length` on turned off.
fn lanes_before<'m>(m: &impl Machine<'m>, mask: &[Lane], length: Lane) -> Value {
    let t = m.terms();
    let lane = |(index, lane): (usize, &Lane)| {
        let within = t.ult(t.int(32, index as u64), length.bits);
        Lane::new(t.and(within, lane.bits), t.or(length.poison, t.and(within, lane.poison)))
    };
    mask.iter().enumerate().map(lane).collect()
}

fn only_enabled<'m>(m: &mut impl Machine<'m>, enabled: &[Lane], value: &[Lane]) -> Value {
    let t = m.terms();
    let lane = |(enabled, lane): (&Lane, &Lane)| {
        let disabled = m.poison_when(t.not(enabled.bits), PoisonRule::Operation("the lane is disabled"));
        lane.or_poison(t, t.or(enabled.poison, disabled))
    };
    enabled.iter().zip(value).map(lane).collect()
}

/// The value, with `number` in the disabled lanes.
fn fill_disabled<'m>(m: &impl Machine<'m>, enabled: &[Lane], value: &[Lane], number: u64) -> Value {
    let filler = Lane::defined(m.terms().int(m.terms().width(value[0].bits), number));
    operation::select(m, enabled, value, &vec![filler; value.len()])
}

/// The result in every lane. Only the enabled ones can have UB.
fn unpredicated<'m>(
    m: &mut impl Machine<'m>,
    call: &Application<'_>,
    enabled: &[Lane],
    length: Lane,
) -> Result<Option<Value>> {
    let (t, first) = (m.terms(), &call.args[0]);
    if let Some(op) = BinaryOp::from_name(call.name) {
        expect_signature(m, call, call.takes(2, 2))?;
        // A disabled lane divides 0 by 1.
        let divides = matches!(op, BinaryOp::UDiv | BinaryOp::SDiv | BinaryOp::URem | BinaryOp::SRem);
        let [lhs, rhs] = [0, 1].map(|position| match divides {
            true => fill_disabled(m, enabled, &call.args[position], position as u64),
            false => call.args[position].clone(),
        });
        return Ok(Some(
            lhs.into_iter().zip(rhs).map(|(a, b)| integer::binary(m, op, call.flags, a, b)).collect(),
        ));
    }
    Ok(Some(match (call.name, CastOp::from_name(call.name)) {
        ("trunc" | "zext" | "sext" | "ptrtoint" | "inttoptr", Some(op)) => {
            let (from, to) =
                (shape::lane_width(m, call.types[0].scalar()), shape::lane_width(m, call.ty.scalar()));
            let is_resized = matches!(op, CastOp::Trunc | CastOp::ZExt | CastOp::SExt);
            expect_signature(m, call, !is_resized || (op == CastOp::Trunc) == (to < from))?;
            operation::cast_value(m, op, call.flags, &call.types[0], call.ty, first)?
        }
        ("icmp", _) if call.takes(2, 2) && call.types[0].scalar().is_int() => {
            let Some(predicate) = call.words.first().and_then(|word| IntPredicate::from_name(word)) else {
                return Ok(None);
            };
            first
                .iter()
                .zip(&call.args[1])
                .map(|(&a, &b)| integer::compare(m, predicate, call.flags, a, b))
                .collect()
        }
        ("splat", _) => enabled.iter().map(|_| first[0]).collect(),
        ("reverse", _) => {
            let from = |index: usize| Lane::defined(t.sub(length.bits, t.int(32, index as u64 + 1)));
            (0..first.len()).map(|index| vector::extract_element(m, first, from(index))).collect()
        }
        _ => {
            return integer_intrinsic(m, call)?
                .map_or_else(|| mirrored_float(m, call), |value| Ok(Some(value)));
        }
    }))
}

fn predicated_select<'m>(m: &mut impl Machine<'m>, call: &Application<'_>) -> Result<Value> {
    expect_signature(m, call, call.takes(4, 1) && call.types[1] == call.types[2])?;
    expect_mask(m, call, 0, 1)?;
    let [condition, if_true, if_false, length] = [0, 1, 2, 3].map(|position| &call.args[position]);
    let chosen = if call.name == "vp.merge" {
        operation::select(m, &lanes_before(m, condition, length[0]), if_true, if_false)
    } else {
        let enabled = enabled_lanes(m, &vec![Lane::defined(Term::TRUE); condition.len()], length[0]);
        let selected = operation::select(m, condition, if_true, if_false);
        only_enabled(m, &enabled, &selected)
    };
    float::apply_fast_math(m, call.flags, call.ty, chosen)
}

fn predicated_reduction<'m>(
    m: &mut impl Machine<'m>,
    combine: Combine,
    call: &Application<'_>,
    enabled: &[Lane],
) -> Result<Value> {
    expect_signature(m, call, call.takes(2, 1) && call.types.iter().all(|ty| ty.scalar() == call.ty))?;
    let mut lanes: Vec<Lane> = call.args.iter().flatten().copied().collect();
    let is_enabled = |index: usize| index.checked_sub(1).map_or(Term::TRUE, |lane| enabled[lane].bits);
    in_any_order(m, combine, call, &mut lanes, is_enabled)?;
    let mut total = lanes[0];
    for (&lane, &enabled) in lanes[1..].iter().zip(enabled) {
        let next = combine_lanes(m, combine, call.flags, call.ty, total, lane)?;
        total = operation::select(m, &[enabled], &[next], &[total])[0];
    }
    Ok(scalar(total))
}

fn predicated_splice<'m>(m: &mut impl Machine<'m>, call: &Application<'_>) -> Result<Value> {
    expect_signature(m, call, call.takes(6, 2) && call.types[4] == call.types[5])?;
    expect_mask(m, call, 3, 0)?;
    let (t, offset, mask) = (m.terms(), immediate_of(m, call, 2)?, &call.args[3]);
    let (split, shift) = (call.args[4][0], t.signed(32, offset));
    enabled_lanes(m, mask, split);
    let enabled = enabled_lanes(m, mask, call.args[5][0]);
    let first = if offset < 0 { t.add(split.bits, shift) } else { shift };
    m.undefined_when(t.uge(first, split.bits), "the offset is past the first vector's length");
    let mut result = Value::new();
    for index in 0..mask.len() {
        let at = t.add(first, t.int(32, index as u64));
        let early = vector::extract_element(m, &call.args[0], Lane::defined(at));
        let late = vector::extract_element(m, &call.args[1], Lane::defined(t.sub(at, split.bits)));
        result.push(Lane::ite(t, t.ult(at, split.bits), early, late));
    }
    Ok(only_enabled(m, &enabled, &result))
}
