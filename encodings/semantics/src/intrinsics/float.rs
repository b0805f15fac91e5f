//! Floating-point intrinsics, plain and constrained.

use refines_ir::{CastOp, FloatOp, FloatPredicate, FpClass};
use refines_term::{Rounding, Term};

use super::Application;
use crate::assumption::Assumption;
use crate::encoder::Encoder;
use crate::encoding::Result;
use crate::float::{Elementary, Function, Mode, Quieting, binary_function};
use crate::value::{Lane, Value};

/// A floating-point intrinsic, or an instruction in the form of one.
#[derive(Clone, Copy)]
enum Operation {
    Function(Function),
    /// A struct of two functions of one operand.
    Pair(Function, Function),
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
            "sincos" => Self::Pair(Function::Elementary(Sin), Function::Elementary(Cos)),
            "sincospi" => Self::Pair(Function::Elementary(SinPi), Function::Elementary(CosPi)),
            "modf" => Self::Pair(Function::FractionalPart, Function::Round(Rounding::TowardZero)),
            "frexp" => Self::Frexp,
            "is.fpclass" => Self::IsClass,
            "arithmetic.fence" => Self::Fence,
            "fptosi.sat" | "fptoui.sat" => Self::SaturateToInt { signed: name == "fptosi.sat" },
            "lround" | "llround" => Self::RoundToInt(Rounding::NearestAway),
            "lrint" | "llrint" => Self::RoundToInt(Rounding::NearestEven),
            _ => Self::Function(Function::named(name)?),
        })
    }

    /// The same, for the families that also mirror instructions.
    fn mirrored(name: &str) -> Option<Self> {
        match name {
            "fneg" => Some(Self::Function(Function::Neg)),
            "roundtozero" => Self::named("trunc"),
            "fcmp" | "fcmps" => Some(Self::Compare),
            "fptrunc" | "fpext" | "fptosi" | "fptoui" | "sitofp" | "uitofp" => {
                CastOp::from_name(name).map(Self::Cast)
            }
            _ => FloatOp::from_name(name)
                .map(|op| Self::Function(binary_function(op)))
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
pub(super) fn is_elementwise(name: &str) -> bool {
    Operation::named(name).is_some()
}

impl Encoder<'_, '_> {
    pub(super) fn float_intrinsic(&mut self, call: &Application<'_>) -> Result<Option<Value>> {
        let mut mode = Mode::from(call.flags);
        let operation = if call.name == "fptrunc.round" {
            mode.rounding = self.rounding_of(call)?;
            Some(Operation::Cast(CastOp::FpTrunc))
        } else {
            Operation::named(call.name)
        };
        operation.map(|operation| self.float_application(operation, mode, call)).transpose()
    }

    /// An intrinsic or an instruction of that name.
    pub(super) fn mirrored_float(&mut self, call: &Application<'_>) -> Result<Option<Value>> {
        let operation = Operation::mirrored(call.name);
        operation.map(|operation| self.float_application(operation, call.flags.into(), call)).transpose()
    }

    pub(super) fn constrained_intrinsic(&mut self, call: &Application<'_>) -> Result<Option<Value>> {
        let Some(operation) = call.name.strip_prefix("constrained.").and_then(Operation::mirrored) else {
            return Ok(None);
        };
        let ignores_exceptions = call.words.contains(&"fpexcept.ignore");
        if !ignores_exceptions {
            self.world.assume(Assumption::NoFloatExceptions);
        }
        let quieting = if ignores_exceptions { Quieting::UnlessRemoved } else { Quieting::Required };
        let mode = Mode { flags: call.flags, rounding: self.rounding_of(call)?, quieting };
        self.float_application(operation, mode, call).map(Some)
    }

    /// The direction that a call states, unless that is to nearest even.
    fn rounding_of(&mut self, call: &Application<'_>) -> Result<Option<Term>> {
        let Some(word) = call.words.iter().find(|word| word.starts_with("round.")) else { return Ok(None) };
        let direction = self.rounding_direction(word);
        self.expect_signature(call, direction.is_some())?;
        Ok(direction.filter(|&direction| self.is_direction(direction, Rounding::NearestEven) != Term::TRUE))
    }

    fn float_application(
        &mut self,
        operation: Operation,
        mode: Mode,
        call: &Application<'_>,
    ) -> Result<Value> {
        let (count, alike) = operation.arity();
        self.expect_signature(call, call.takes(count, alike))?;
        let (ty, first) = (&call.types[0], &call.args[0]);
        if let Operation::Cast(op) = operation {
            return self.float_cast(op, mode, ty, call.ty, first);
        }
        let format = self.float_format(ty)?;
        let last = self.lane_types(call.ty)?.pop();
        let width = last.map_or(1, |ty| self.lane_width(&ty));
        let each = |encoder: &mut Self, rule: &dyn Fn(&mut Self, Lane) -> Lane| -> Value {
            first.iter().map(|&lane| rule(encoder, lane)).collect()
        };
        let both = |a: Value, b: Value| a.into_iter().chain(b).collect();
        Ok(match operation {
            Operation::Function(function) => self.float_lanes(function, mode, ty, &call.args)?,
            Operation::Pair(a, b) => {
                both(self.float_lanes(a, mode, ty, &call.args)?, self.float_lanes(b, mode, ty, &call.args)?)
            }
            Operation::Frexp => {
                let significands = self.float_lanes(Function::Significand, mode, ty, &call.args)?;
                both(significands, each(self, &|encoder, lane| encoder.binary_exponent(format, lane, width)))
            }
            Operation::Compare => {
                let Some(predicate) = call.words.first().and_then(|word| FloatPredicate::from_name(word))
                else {
                    return self.unsupported(format!("llvm.{} without a predicate", call.name));
                };
                let pairs = first.iter().zip(&call.args[1]);
                pairs.map(|(&a, &b)| self.float_compare(predicate, mode.flags, format, [a, b])).collect()
            }
            Operation::IsClass => {
                let classes = FpClass::from_bits(self.immediate(call, 1)? as u32);
                let test =
                    |lane: &Lane| Ok(Lane::new(self.in_float_classes(ty, lane.bits, classes)?, lane.poison));
                first.iter().map(test).collect::<Result<_>>()?
            }
            Operation::Fence => {
                let fenced = each(self, &|encoder, lane| encoder.fence_algebra(format, lane));
                self.apply_fast_math(mode.flags, ty, fenced)?
            }
            Operation::SaturateToInt { signed } => {
                each(self, &|encoder, lane| encoder.saturate_to_int(format, lane, signed, width))
            }
            Operation::RoundToInt(rounding) => each(self, &|encoder, lane| {
                let whole = match mode.rounding {
                    Some(_) => encoder.float_function(Function::Round(rounding), mode, format, &[lane]),
                    None => lane,
                };
                encoder.round_to_int(format, whole, rounding, width)
            }),
            Operation::Cast(_) => unreachable!("a cast has its result by now"),
        })
    }
}
