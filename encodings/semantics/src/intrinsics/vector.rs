//! Intrinsics that move lanes, or make them from their positions.

use refines_term::Term;

use super::value::{Application, expect_signature, immediate_of};
use crate::machine::Machine;
use crate::model::{PoisonRule, Result};
use crate::value::{Lane, Value, ite, scalar};
use crate::{operation, shape};

/// An intrinsic that moves or makes lanes, if the call is one.
pub fn vector_intrinsic<'m>(m: &mut impl Machine<'m>, call: &Application<'_>) -> Result<Option<Value>> {
    let (t, args) = (m.terms(), &call.args);
    let factor = |prefix| call.name.strip_prefix(prefix)?.parse::<usize>().ok().filter(|&factor| factor > 1);
    if let Some(factor) = factor("vector.interleave") {
        expect_signature(m, call, call.takes(factor, factor))?;
        return Ok(Some((0..args[0].len()).flat_map(|index| call.lanes(index)).collect()));
    }
    if let Some(factor) = factor("vector.deinterleave") {
        expect_signature(m, call, call.takes(1, 1) && factor <= args[0].len())?;
        return Ok(Some(
            (0..factor).flat_map(|first| args[0][first..].iter().copied().step_by(factor)).collect(),
        ));
    }
    Ok(Some(match call.name {
        "stepvector" => {
            let mut next = 0..;
            shape::uniform(m, call.ty, Term::FALSE, |_, width| t.int(width, next.next().unwrap_or_default()))?
        }
        "get.active.lane.mask" => active_lanes(m, call)?,
        "vector.reverse" if call.takes(1, 1) => args[0].iter().rev().copied().collect(),
        "vector.extract" | "vector.insert" => subvector(m, call)?,
        "vector.splice" | "vector.splice.left" | "vector.splice.right" if call.takes(3, 2) => {
            splice(m, call)?
        }
        "vector.compress" if call.takes(3, 1) => compress(m, call)?,
        "vector.extract.last.active" if call.takes(3, 1) => {
            expect_mask(m, call, 1, 0)?;
            expect_signature(m, call, *call.types[0].scalar() == call.types[2])?;
            let choose =
                |rest, (&lane, &mask): (&Lane, &Lane)| operation::select(m, &[mask], &[lane], &[rest])[0];
            scalar(args[0].iter().zip(&args[1]).fold(args[2][0], choose))
        }
        "vector.match" if call.takes(3, 1) => matching_lanes(m, call)?,
        _ => return Ok(None),
    }))
}

/// Checks that one argument has an `i1` for each lane of another.
pub fn expect_mask<'m>(m: &impl Machine<'m>, call: &Application<'_>, mask: usize, of: usize) -> Result<()> {
    let is_mask = call.types[mask].scalar().int_width() == Some(1);
    expect_signature(m, call, is_mask && call.args[mask].len() == call.args[of].len())
}

fn active_lanes<'m>(m: &mut impl Machine<'m>, call: &Application<'_>) -> Result<Value> {
    let (t, base, bound) = (m.terms(), call.args[0][0], call.args[1][0]);
    let (width, poison) = (t.width(base.bits).max(32) + 1, t.or(base.poison, bound.poison));
    let (base, bound) = (t.zext(base.bits, width), t.zext(bound.bits, width));
    let lane = |index: usize| Lane::new(t.ult(t.add(base, t.int(width, index as u64)), bound), poison);
    Ok((0..shape::lane_types(m, call.ty)?.len()).map(lane).collect())
}

/// `vector.extract` and `vector.insert`.
fn subvector<'m>(m: &mut impl Machine<'m>, call: &Application<'_>) -> Result<Value> {
    let inserts = call.name == "vector.insert";
    let position = if inserts { 2 } else { 1 };
    expect_signature(m, call, call.takes(position + 1, 1))?;
    let (whole, part) = (&call.args[0], if inserts { &call.types[1] } else { call.ty });
    let index = immediate_of(m, call, position)?.cast_unsigned();
    let first = shape::scaled(m, part, index);
    let end = first.saturating_add(shape::member_count(m, part));
    if end > whole.len() as u64 {
        return poison_result(m, call, "the part ends past the last lane");
    }
    let range = first as usize..end as usize;
    if !inserts {
        return Ok(whole[range].into());
    }
    Ok(whole[..range.start].iter().chain(&call.args[1]).chain(&whole[range.end..]).copied().collect())
}

fn splice<'m>(m: &mut impl Machine<'m>, call: &Application<'_>) -> Result<Value> {
    let (offset, length) = (immediate_of(m, call, 2)?, call.args[0].len() as i64);
    let first = match call.name {
        "vector.splice.right" => length - offset,
        "vector.splice" if offset < 0 => length + offset,
        _ => offset,
    };
    if !(0..=length).contains(&first) {
        return poison_result(m, call, "the offset is past the last lane");
    }
    Ok(call.args[0].iter().chain(&call.args[1]).skip(first as usize).take(length as usize).copied().collect())
}

fn poison_result<'m>(m: &mut impl Machine<'m>, call: &Application<'_>, why: &'static str) -> Result<Value> {
    m.poison_when(Term::TRUE, PoisonRule::Operation(why));
    shape::poison_value(m, call.ty)
}

/// From the last lane to the first, each one that is selected pushes those after it up by one.
fn compress<'m>(m: &mut impl Machine<'m>, call: &Application<'_>) -> Result<Value> {
    expect_mask(m, call, 1, 0)?;
    expect_signature(m, call, call.types[0] == call.types[2])?;
    let (t, mask) = (m.terms(), &call.args[1]);
    let (mut packed, mut count) = (call.args[0].clone(), t.zero(32));
    for (&lane, selected) in call.args[0].iter().zip(mask).rev() {
        let pushed: Value = [lane].into_iter().chain(packed.iter().copied()).collect();
        packed = ite(t, selected.bits, &pushed, &packed);
        count = t.add(count, t.zext(selected.bits, 32));
    }
    let poison = t.any(mask.iter().map(|lane| lane.poison));
    let lane = |(index, (&chosen, &filler)): (usize, (&Lane, &Lane))| {
        Lane::ite(t, t.ult(t.int(32, index as u64), count), chosen, filler).or_poison(t, poison)
    };
    Ok(packed.iter().zip(&call.args[2]).enumerate().map(lane).collect())
}

fn matching_lanes<'m>(m: &mut impl Machine<'m>, call: &Application<'_>) -> Result<Value> {
    expect_mask(m, call, 2, 0)?;
    expect_signature(m, call, call.types[0].scalar() == call.types[1].scalar())?;
    let (t, wanted) = (m.terms(), &call.args[1]);
    let poison = t.any(wanted.iter().map(|lane| lane.poison));
    let is_wanted = |lane: &Lane| {
        Lane::new(t.any(wanted.iter().map(|other| t.eq(lane.bits, other.bits))), t.or(lane.poison, poison))
    };
    let found: Value = call.args[0].iter().map(is_wanted).collect();
    Ok(operation::select(m, &call.args[2], &found, &vec![Lane::defined(Term::FALSE); found.len()]))
}
