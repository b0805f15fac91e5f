//! Reductions of a vector to a scalar.

use refines_ir::{Flags, Type};
use refines_term::{Term, Terms};

use super::Application;
use crate::encoder::Encoder;
use crate::encoding::{PoisonRule, Result};
use crate::float::Function;
use crate::value::{Lane, Value, scalar};

/// How a reduction combines two lanes.
#[derive(Clone, Copy)]
pub(super) enum Combine {
    Integer(fn(&Terms, Term, Term) -> Term),
    Float(Function),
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
            "fadd" | "v2.fadd" => Self::Float(Function::Add),
            "fmul" | "v2.fmul" => Self::Float(Function::Mul),
            "fmin" => Self::Float(Function::named("minnum")?),
            "fmax" => Self::Float(Function::named("maxnum")?),
            "fminimum" | "fmaximum" | "fminimumnum" | "fmaximumnum" => {
                Self::Float(Function::named(&name[1..])?)
            }
            _ => return None,
        })
    }
}

impl Encoder<'_, '_> {
    pub(super) fn reduction(&mut self, call: &Application<'_>) -> Result<Option<Value>> {
        if call.name == "cttz.elts" {
            self.expect_signature(call, call.takes(2, 1))?;
            let lanes = self.t.int(32, call.args[0].len() as u64);
            return Ok(Some(scalar(self.first_set_lane(call, &call.args[0], lanes))));
        }
        let Some(combine) = call.name.strip_prefix("vector.reduce.").and_then(Combine::named) else {
            return Ok(None);
        };
        self.expect_signature(
            call,
            !call.types.is_empty() && call.types.iter().all(|ty| ty.scalar() == call.ty),
        )?;
        // A start value comes first.
        let mut lanes: Vec<Lane> = call.args.iter().flatten().copied().collect();
        self.in_any_order(combine, call, &mut lanes, |_| Term::TRUE)?;
        let mut total = lanes[0];
        for &lane in &lanes[1..] {
            total = self.combine_lanes(combine, call.flags, call.ty, total, lane)?;
        }
        if lanes.len() == 1 {
            return self.apply_fast_math(call.flags, call.ty, scalar(total)).map(Some);
        }
        Ok(Some(scalar(total)))
    }

    /// `fmin` and `fmax` take their lanes in any order. A signalling NaN may so meet any of the others
    /// first and turn them into a quiet NaN, which the rest ignore.
    pub(super) fn in_any_order(
        &mut self,
        combine: Combine,
        call: &Application<'_>,
        lanes: &mut [Lane],
        is_enabled: impl Fn(usize) -> Term,
    ) -> Result<()> {
        let heeds_signals = matches!(combine, Combine::Float(function) if function.may_lose_to_signal());
        if !heeds_signals || lanes.len() < 3 || call.flags.contains(Flags::NNAN) {
            return Ok(());
        }
        let (t, f) = (self.t, self.floats(self.float_format(call.ty)?));
        let signals = |(index, lane): (usize, &Lane)| t.and(is_enabled(index), f.is_signalling(lane.bits));
        let signalling = t.any(lanes.iter().enumerate().map(signals));
        for lane in lanes {
            let about = self.world.undefs.plain(t, lane.bits);
            let is_lost = t.and(signalling, self.commit("lost to a signal", &[about], Term::FALSE));
            lane.bits = t.ite(is_lost, f.nan(), lane.bits);
        }
        Ok(())
    }

    /// One step of a reduction.
    pub(super) fn combine_lanes(
        &mut self,
        combine: Combine,
        flags: Flags,
        ty: &Type,
        a: Lane,
        b: Lane,
    ) -> Result<Lane> {
        Ok(match combine {
            Combine::Integer(op) => Lane::new(op(self.t, a.bits, b.bits), self.t.or(a.poison, b.poison)),
            Combine::Float(function) => self.float_function(function, flags, self.float_format(ty)?, &[a, b]),
        })
    }

    /// `cttz.elts`: the position of the first lane that is not zero, or else `length`.
    pub(super) fn first_set_lane(&mut self, call: &Application<'_>, lanes: &[Lane], length: Term) -> Lane {
        let (t, width) = (self.t, self.lane_width(call.ty.scalar()));
        self.undefined_when(
            t.bool(lanes.len().ilog2() >= width),
            "the result is too narrow to count the lanes",
        );
        let position = lanes.iter().enumerate().rev().fold(t.resize(length, width), |rest, (index, lane)| {
            t.ite(t.is_nonzero(lane.bits), t.int(width, index as u64), rest)
        });
        let none =
            t.and(t.is_nonzero(call.args[1][0].bits), t.all(lanes.iter().map(|lane| t.is_zero(lane.bits))));
        let poison = self.poison_when(none, PoisonRule::Operation("every lane is zero"));
        Lane::new(position, t.or(poison, t.any(lanes.iter().map(|lane| lane.poison))))
    }
}
