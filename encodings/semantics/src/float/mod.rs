//! Floating-point instructions. `docs/floating-point.md` describes the model.

mod algebra;
mod bits;
mod choice;
mod directed;
mod elementary;
mod function;
mod operation;

use refines_ir::{CastOp, Flags, FloatKind, FloatOp, FpClass, Op, Type};
use refines_term::{FloatFormat, Func, Term, Terms};
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use bits::Floats;
pub(crate) use elementary::Elementary;
pub(crate) use function::Function;
pub(crate) use operation::{Mode, Quieting};

use crate::approximation::Approximation;
use crate::config::Side;
use crate::encoder::Encoder;
use crate::encoding::Result;
use crate::value::{Lane, Value};

/// What the two sides of a pair share about floating point.
#[derive(Default)]
pub(crate) struct FloatWorld {
    unwrapped: FxHashMap<(FloatFormat, Term), choice::Unwrapped>,
    rules: Vec<choice::Rule>,
    /// For each choice of a NaN or of a zero, when it matters.
    pub choices: Vec<Term>,
    /// The unknown functions, by name and by the widths of their operands and result.
    functions: FxHashMap<(String, Vec<u32>), Func>,
    /// Their applications to constants.
    folded: FxHashSet<Term>,
    algebra: algebra::Algebra,
}

impl FloatWorld {
    /// The result of an unknown function that is the same on both sides.
    fn unknown(&mut self, t: &Terms, name: &str, width: u32, operands: &[Term]) -> Term {
        let widths = operands.iter().map(|&operand| t.width(operand)).chain([width]).collect();
        t.apply(*self.functions.entry((name.to_owned(), widths)).or_insert_with(|| t.func(width)), operands)
    }
}

impl Encoder<'_, '_> {
    /// The result, of type `ty`, of an instruction on floating-point numbers.
    pub(crate) fn float_operation(
        &mut self,
        op: &Op,
        flags: Flags,
        ty: &Type,
        operands: &[Value],
    ) -> Result<Value> {
        let from = self.type_of(op.operands()[0]);
        match op {
            Op::FloatBinary { op, .. } => self.float_lanes(binary_function(*op), flags.into(), ty, operands),
            Op::FNeg { .. } => self.float_lanes(Function::Neg, flags.into(), ty, operands),
            Op::FCmp { predicate, .. } => {
                let format = self.float_format(&from)?;
                let pairs = operands[0].iter().zip(&operands[1]);
                Ok(pairs.map(|(&a, &b)| self.float_compare(*predicate, flags, format, [a, b])).collect())
            }
            Op::Cast { op, .. } => self.float_cast(*op, flags.into(), &from, ty, &operands[0]),
            _ => self.unsupported(format!("the instruction {}", op.name())),
        }
    }

    /// A conversion to or from floating point.
    pub(crate) fn float_cast(
        &mut self,
        op: CastOp,
        mode: Mode,
        from: &Type,
        to: &Type,
        value: &[Lane],
    ) -> Result<Value> {
        let t = self.t;
        match op {
            CastOp::FpToSi | CastOp::FpToUi => {
                let (format, width) = (self.float_format(from)?, self.lane_width(to.scalar()));
                Ok(value
                    .iter()
                    .map(|&lane| self.float_to_int(format, lane, op == CastOp::FpToSi, width))
                    .collect())
            }
            CastOp::SiToFp | CastOp::UiToFp => {
                let check = |lane: &Lane| {
                    lane.or_poison(
                        t,
                        self.poison_by_flag(mode.flags, Flags::NNEG, || t.is_negative(lane.bits)),
                    )
                };
                let checked = value.iter().map(check).collect();
                self.float_lanes(Function::FromInt { signed: op == CastOp::SiToFp }, mode, to, &[checked])
            }
            _ => self.float_lanes(Function::Convert(self.float_format(to)?), mode, from, &[value.into()]),
        }
    }

    /// [`Self::float_function`] on each lane. A scalar operand serves every lane.
    pub(crate) fn float_lanes(
        &mut self,
        function: Function,
        mode: Mode,
        ty: &Type,
        operands: &[Value],
    ) -> Result<Value> {
        let format = self.float_format(ty)?;
        let lanes =
            |index: usize| operands.iter().map(|value| value[index % value.len()]).collect::<Vec<_>>();
        Ok((0..operands[0].len())
            .map(|index| self.float_function(function, mode, format, &lanes(index)))
            .collect())
    }

    /// The effect of fast-math flags on the result of a `select`, a `phi` or a call.
    pub(crate) fn apply_fast_math(&mut self, flags: Flags, ty: &Type, mut value: Value) -> Result<Value> {
        if flags.intersects(Flags::NNAN | Flags::NINF | Flags::NSZ) {
            for (lane, ty) in value.iter_mut().zip(self.lane_types(ty)?).filter(|(_, ty)| ty.is_float()) {
                *lane = self.pass_on(flags, self.floats(self.float_format(&ty)?), *lane);
            }
        }
        Ok(value)
    }

    /// LLVM reads `nnan` and `ninf` on a `select` both as about its result and as about both arms. The
    /// first is encoded, and the second may excuse the source.
    pub(crate) fn note_select_arms(&mut self, flags: Flags, ty: &Type, arms: &[Value]) -> Result<()> {
        if self.side == Side::Source && flags.intersects(Flags::NNAN | Flags::NINF) && ty.scalar().is_float()
        {
            let f = self.floats(self.float_format(ty)?);
            let has = |flag, condition| f.t.and(f.t.bool(flags.contains(flag)), condition);
            let excluded = |lane: &Lane| {
                f.t.or(has(Flags::NNAN, f.is_nan(lane.bits)), has(Flags::NINF, f.is_infinite(lane.bits)))
            };
            let when = f.t.any(arms.iter().flatten().map(excluded));
            self.approximate_when(when, Approximation::SelectFlags);
        }
        Ok(())
    }

    /// Whether a lane of that type is in one of the classes.
    pub(crate) fn in_float_classes(&mut self, ty: &Type, bits: Term, classes: FpClass) -> Result<Term> {
        let f = self.floats(self.float_format(ty)?);
        let inside = self.unwrap_choices(f, bits);
        let splits = |group: FpClass| classes.intersects(group) && !classes.contains(group);
        let bits = match (splits(FpClass::NAN), splits(FpClass::ZERO)) {
            (true, _) => bits,
            (false, true) => inside.number,
            (false, false) => inside.bare,
        };
        self.approximate_when(f.is_irregular(bits), Approximation::NonCanonicalFp80);
        Ok(f.is_in(bits, classes))
    }

    /// The format of a type's lanes.
    pub(crate) fn float_format(&self, ty: &Type) -> Result<FloatFormat> {
        Ok(match ty.scalar().float_kind() {
            Some(FloatKind::Half) => FloatFormat::Half,
            Some(FloatKind::BFloat) => FloatFormat::BFloat,
            Some(FloatKind::Float) => FloatFormat::Single,
            Some(FloatKind::Double) => FloatFormat::Double,
            Some(FloatKind::X86Fp80) => FloatFormat::X87,
            Some(FloatKind::Fp128) => FloatFormat::Quad,
            Some(FloatKind::PpcFp128) | None => {
                return self.unsupported(format!("floating-point arithmetic on {ty}"));
            }
        })
    }
}

/// The function that an instruction computes.
pub(crate) fn binary_function(op: FloatOp) -> Function {
    match op {
        FloatOp::FAdd => Function::Add,
        FloatOp::FSub => Function::Sub,
        FloatOp::FMul => Function::Mul,
        FloatOp::FDiv => Function::Div,
        FloatOp::FRem => Function::Rem,
    }
}
