//! Floating-point intrinsics, plain and constrained.

use refines_ir::{CastOp, FloatOp, FloatPredicate, FpClass};
use refines_term::{Rounding, Term};

use super::value::{Application, expect_signature, immediate_of};
use crate::float::{Mode, Quieting};
use crate::machine::{Machine, Observation};
use crate::model::{Assumption, Elementary, FloatFunction, Result};
use crate::value::{Lane, Value};
use crate::{float, shape};

/// A floating-point intrinsic, or an instruction in the form of one.
#[derive(Clone, Copy)]
enum Operation {
    Function(FloatFunction),
    /// A struct of two functions of one operand.
    Pair(FloatFunction, FloatFunction),
    Cast(CastOp),
    Compare,
    Frexp,
    IsClass,
    Fence,
    SaturateToInt {
        signed: bool,
    },
    RoundToInt(Rounding),
}

impl Operation {
    fn named(name: &str) -> Option<Self> {
        use Elementary::{Cos, CosPi, Sin, SinPi};
        Some(match name {
            "sincos" => Self::Pair(FloatFunction::Elementary(Sin), FloatFunction::Elementary(Cos)),
            "sincospi" => Self::Pair(FloatFunction::Elementary(SinPi), FloatFunction::Elementary(CosPi)),
            "modf" => Self::Pair(FloatFunction::FractionalPart, FloatFunction::Round(Rounding::TowardZero)),
            "frexp" => Self::Frexp,
            "is.fpclass" => Self::IsClass,
            "arithmetic.fence" => Self::Fence,
            "fptosi.sat" | "fptoui.sat" => Self::SaturateToInt { signed: name == "fptosi.sat" },
            "lround" | "llround" => Self::RoundToInt(Rounding::NearestAway),
            "lrint" | "llrint" => Self::RoundToInt(Rounding::NearestEven),
            _ => Self::Function(FloatFunction::named(name)?),
        })
    }

    /// The same, for the families that also mirror instructions.
    fn mirrored(name: &str) -> Option<Self> {
        match name {
            "fneg" => Some(Self::Function(FloatFunction::Neg)),
            "roundtozero" => Self::named("trunc"),
            "fcmp" | "fcmps" => Some(Self::Compare),
            "fptrunc" | "fpext" | "fptosi" | "fptoui" | "sitofp" | "uitofp" => {
                CastOp::from_name(name).map(Self::Cast)
            }
            _ => FloatOp::from_name(name)
                .map(|op| Self::Function(float::binary_function(op)))
                .or_else(|| Self::named(name)),
        }
    }

    /// The number of operands, and how many of them have the type of the first.
    fn arity(self) -> (usize, usize) {
        match self {
            Self::Function(function) => (function.arity().0 + function.arity().1, function.arity().0),
            Self::Compare => (2, 2),
            Self::IsClass => (2, 1),
            _ => (1, 1),
        }
    }
}

/// Whether there is such an intrinsic. All of them work lane by lane.
pub fn is_float_intrinsic(name: &str) -> bool {
    Operation::named(name).is_some()
}

/// A floating-point intrinsic in the default environment, if the call is one.
pub fn float_intrinsic<'m>(m: &mut impl Machine<'m>, call: &Application<'_>) -> Result<Option<Value>> {
    let mut mode = Mode::from(call.flags);
    let operation = if call.name == "fptrunc.round" {
        mode.rounding = rounding_of(m, call)?;
        Some(Operation::Cast(CastOp::FpTrunc))
    } else {
        Operation::named(call.name)
    };
    operation.map(|operation| float_application(m, operation, mode, call)).transpose()
}

/// An intrinsic or an instruction of that name.
pub fn mirrored_float<'m>(m: &mut impl Machine<'m>, call: &Application<'_>) -> Result<Option<Value>> {
    let operation = Operation::mirrored(call.name);
    operation.map(|operation| float_application(m, operation, call.flags.into(), call)).transpose()
}

/// `llvm.experimental.constrained.*`, if the call is one.
pub fn constrained_intrinsic<'m>(m: &mut impl Machine<'m>, call: &Application<'_>) -> Result<Option<Value>> {
    let Some(operation) = call.name.strip_prefix("constrained.").and_then(Operation::mirrored) else {
        return Ok(None);
    };
    let ignores_exceptions = call.words.contains(&"fpexcept.ignore");
    if !ignores_exceptions {
        m.assume(Assumption::NoFloatExceptions);
    }
    let quieting = if ignores_exceptions { Quieting::UnlessRemoved } else { Quieting::Required };
    let mode = Mode { flags: call.flags, rounding: rounding_of(m, call)?, quieting };
    float_application(m, operation, mode, call).map(Some)
}

/// The direction that a call states, unless that is to nearest even.
fn rounding_of<'m>(m: &mut impl Machine<'m>, call: &Application<'_>) -> Result<Option<Term>> {
    let Some(word) = call.words.iter().find(|word| word.starts_with("round.")) else { return Ok(None) };
    let direction = float::rounding_direction(m, word);
    expect_signature(m, call, direction.is_some())?;
    Ok(direction.filter(|&direction| float::is_direction(m, direction, Rounding::NearestEven) != Term::TRUE))
}

fn float_application<'m>(
    m: &mut impl Machine<'m>,
    operation: Operation,
    mode: Mode,
    call: &Application<'_>,
) -> Result<Value> {
    let (count, alike) = operation.arity();
    expect_signature(m, call, call.takes(count, alike))?;
    let (ty, first) = (&call.types[0], &call.args[0]);
    if let Operation::Cast(op) = operation {
        return float::float_cast(m, op, mode, ty, call.ty, first);
    }
    let format = float::float_format(m, ty)?;
    let last = shape::lane_types(m, call.ty)?.pop();
    let width = last.map_or(1, |ty| shape::lane_width(m, &ty));
    let both = |a: Value, b: Value| a.into_iter().chain(b).collect();
    Ok(match operation {
        Operation::Function(function) => float::float_lanes(m, function, mode, ty, &call.args)?,
        Operation::Pair(a, b) => both(
            float::float_lanes(m, a, mode, ty, &call.args)?,
            float::float_lanes(m, b, mode, ty, &call.args)?,
        ),
        Operation::Frexp => {
            let significands = float::float_lanes(m, FloatFunction::Significand, mode, ty, &call.args)?;
            both(
                significands,
                first.iter().map(|&lane| float::binary_exponent(m, format, lane, width)).collect(),
            )
        }
        Operation::Compare => {
            let Some(predicate) = call.words.first().and_then(|word| FloatPredicate::from_name(word)) else {
                return m.unsupported(format!("llvm.{} without a predicate", call.name));
            };
            let pairs = first.iter().zip(&call.args[1]);
            pairs.map(|(&a, &b)| float::float_compare(m, predicate, mode.flags, format, [a, b])).collect()
        }
        Operation::IsClass => {
            let classes = FpClass::from_bits(immediate_of(m, call, 1)? as u32);
            let test =
                |lane: &Lane| Ok(Lane::new(float::in_float_classes(m, ty, lane.bits, classes)?, lane.poison));
            first.iter().map(test).collect::<Result<_>>()?
        }
        Operation::Fence => {
            first.iter().for_each(|&lane| m.notice(Observation::ArithmeticFence(format, lane)));
            float::apply_fast_math(m, mode.flags, ty, first.clone())?
        }
        Operation::SaturateToInt { signed } => {
            first.iter().map(|&lane| float::saturate_to_int(m, format, lane, signed, width)).collect()
        }
        Operation::RoundToInt(rounding) => {
            let round = |&lane: &Lane| {
                let whole = match mode.rounding {
                    Some(_) => {
                        float::float_function(m, FloatFunction::Round(rounding), mode, format, &[lane])
                    }
                    None => lane,
                };
                float::round_to_int(m, format, whole, rounding, width)
            };
            first.iter().map(round).collect()
        }
        Operation::Cast(_) => unreachable!("a cast has its result by now"),
    })
}
