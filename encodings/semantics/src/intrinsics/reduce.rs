//! Reductions of a vector to a scalar.

use refines_ir::{Flags, Type};
use refines_term::{Term, Terms};

use super::value::{Application, expect_signature};
use crate::machine::{Choice, Machine};
use crate::model::{FloatFunction, PoisonRule, Result};
use crate::value::{Lane, Value, scalar};
use crate::{float, shape};

/// How a reduction combines two lanes.
#[derive(Clone, Copy)]
pub enum Combine {
    Integer(fn(&Terms, Term, Term) -> Term),
    Float(FloatFunction),
}

impl Combine {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "add" => Self::Integer(Terms::add),
            "mul" => Self::Integer(Terms::mul),
            "and" => Self::Integer(Terms::and),
            "or" => Self::Integer(Terms::or),
            "xor" => Self::Integer(Terms::xor),
            "smin" => Self::Integer(Terms::smin),
            "smax" => Self::Integer(Terms::smax),
            "umin" => Self::Integer(Terms::umin),
            "umax" => Self::Integer(Terms::umax),
            "fadd" | "v2.fadd" => Self::Float(FloatFunction::Add),
            "fmul" | "v2.fmul" => Self::Float(FloatFunction::Mul),
            "fmin" => Self::Float(FloatFunction::named("minnum")?),
            "fmax" => Self::Float(FloatFunction::named("maxnum")?),
            "fminimum" | "fmaximum" | "fminimumnum" | "fmaximumnum" => {
                Self::Float(FloatFunction::named(&name[1..])?)
            }
            _ => return None,
        })
    }
}

/// `llvm.vector.reduce.*` or `cttz.elts`, if the call is one.
pub fn reduction_intrinsic<'m>(m: &mut impl Machine<'m>, call: &Application<'_>) -> Result<Option<Value>> {
    if call.name == "cttz.elts" {
        expect_signature(m, call, call.takes(2, 1))?;
        let lanes = m.terms().int(32, call.args[0].len() as u64);
        return Ok(Some(scalar(first_set_lane(m, call, &call.args[0], lanes))));
    }
    let Some(combine) = call.name.strip_prefix("vector.reduce.").and_then(Combine::named) else {
        return Ok(None);
    };
    expect_signature(m, call, !call.types.is_empty() && call.types.iter().all(|ty| ty.scalar() == call.ty))?;
    // A start value comes first.
    let mut lanes: Vec<Lane> = call.args.iter().flatten().copied().collect();
    in_any_order(m, combine, call, &mut lanes, |_| Term::TRUE)?;
    let mut total = lanes[0];
    for &lane in &lanes[1..] {
        total = combine_lanes(m, combine, call.flags, call.ty, total, lane)?;
    }
    if lanes.len() == 1 {
        return float::apply_fast_math(m, call.flags, call.ty, scalar(total)).map(Some);
    }
    Ok(Some(scalar(total)))
}

/// `fmin` and `fmax` take their lanes in any order. A signalling NaN may so meet any of the others
/// first and turn them into a quiet NaN, which the rest ignore.
pub fn in_any_order<'m>(
    m: &mut impl Machine<'m>,
    combine: Combine,
    call: &Application<'_>,
    lanes: &mut [Lane],
    is_enabled: impl Fn(usize) -> Term,
) -> Result<()> {
    let heeds_signals = matches!(combine, Combine::Float(function) if function.may_lose_to_signal());
    if !heeds_signals || lanes.len() < 3 || call.flags.contains(Flags::NNAN) {
        return Ok(());
    }
    let (t, f) = (m.terms(), float::float_builder(m, float::float_format(m, call.ty)?));
    let signals = |(index, lane): (usize, &Lane)| t.and(is_enabled(index), f.is_signalling(lane.bits));
    let signalling = t.any(lanes.iter().enumerate().map(signals));
    for lane in lanes {
        let about = m.plain(lane.bits);
        let is_lost = t.and(signalling, m.choose(Choice::LostToSignal, &[about], Term::FALSE));
        lane.bits = t.ite(is_lost, f.nan(), lane.bits);
    }
    Ok(())
}

/// One step of a reduction.
pub fn combine_lanes<'m>(
    m: &mut impl Machine<'m>,
    combine: Combine,
    flags: Flags,
    ty: &Type,
    a: Lane,
    b: Lane,
) -> Result<Lane> {
    Ok(match combine {
        Combine::Integer(op) => Lane::new(op(m.terms(), a.bits, b.bits), m.terms().or(a.poison, b.poison)),
        Combine::Float(function) => {
            float::float_function(m, function, flags, float::float_format(m, ty)?, &[a, b])
        }
    })
}

/// `cttz.elts`: the position of the first lane that is not zero, or else `length`.
pub fn first_set_lane<'m>(
    m: &mut impl Machine<'m>,
    call: &Application<'_>,
    lanes: &[Lane],
    length: Term,
) -> Lane {
    let (t, width) = (m.terms(), shape::lane_width(m, call.ty.scalar()));
    m.undefined_when(t.bool(lanes.len().ilog2() >= width), "the result is too narrow to count the lanes");
    let position = lanes.iter().enumerate().rev().fold(t.resize(length, width), |rest, (index, lane)| {
        t.ite(t.is_nonzero(lane.bits), t.int(width, index as u64), rest)
    });
    let none =
        t.and(t.is_nonzero(call.args[1][0].bits), t.all(lanes.iter().map(|lane| t.is_zero(lane.bits))));
    let poison = m.poison_when(none, PoisonRule::Operation("every lane is zero"));
    Lane::new(position, t.or(poison, t.any(lanes.iter().map(|lane| lane.poison))))
}
