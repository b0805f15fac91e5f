//! Floating-point instructions on whole values, lane by lane.

use refines_ir::{CastOp, Flags, FloatKind, FloatOp, FpClass, Op, Type};
use refines_term::{FloatFormat, Term};

use super::choice::unwrap_choices;
use super::operation::{Mode, float_builder, float_compare, float_function, float_to_int, pass_on};
use crate::machine::Machine;
use crate::model::{Approximation, FloatFunction, Result};
use crate::shape;
use crate::value::{Lane, Value};

/// The result, of type `ty`, of an instruction on floating-point numbers.
pub fn float_operation<'m>(
    m: &mut impl Machine<'m>,
    op: &Op,
    flags: Flags,
    ty: &Type,
    operands: &[Value],
) -> Result<Value> {
    let from = m.type_of(op.operands()[0]);
    match op {
        Op::FloatBinary { op, .. } => float_lanes(m, binary_function(*op), flags.into(), ty, operands),
        Op::FNeg { .. } => float_lanes(m, FloatFunction::Neg, flags.into(), ty, operands),
        Op::FCmp { predicate, .. } => {
            let format = float_format(m, &from)?;
            let pairs = operands[0].iter().zip(&operands[1]);
            Ok(pairs.map(|(&a, &b)| float_compare(m, *predicate, flags, format, [a, b])).collect())
        }
        Op::Cast { op, .. } => float_cast(m, *op, flags.into(), &from, ty, &operands[0]),
        _ => m.unsupported(format!("the instruction {}", op.name())),
    }
}

/// A conversion to or from floating point.
pub fn float_cast<'m>(
    m: &mut impl Machine<'m>,
    op: CastOp,
    mode: Mode,
    from: &Type,
    to: &Type,
    value: &[Lane],
) -> Result<Value> {
    let t = m.terms();
    match op {
        CastOp::FpToSi | CastOp::FpToUi => {
            let (format, width) = (float_format(m, from)?, shape::lane_width(m, to.scalar()));
            Ok(value.iter().map(|&lane| float_to_int(m, format, lane, op == CastOp::FpToSi, width)).collect())
        }
        CastOp::SiToFp | CastOp::UiToFp => {
            let check = |lane: &Lane| {
                lane.or_poison(t, m.poison_by_flag(mode.flags, Flags::NNEG, || t.is_negative(lane.bits)))
            };
            let checked = value.iter().map(check).collect();
            float_lanes(m, FloatFunction::FromInt { signed: op == CastOp::SiToFp }, mode, to, &[checked])
        }
        _ => float_lanes(m, FloatFunction::Convert(float_format(m, to)?), mode, from, &[value.into()]),
    }
}

/// [`float_function`] on each lane. A scalar operand serves every lane.
pub fn float_lanes<'m>(
    m: &mut impl Machine<'m>,
    function: FloatFunction,
    mode: Mode,
    ty: &Type,
    operands: &[Value],
) -> Result<Value> {
    let format = float_format(m, ty)?;
    let lanes = |index: usize| operands.iter().map(|value| value[index % value.len()]).collect::<Vec<_>>();
    Ok((0..operands[0].len()).map(|index| float_function(m, function, mode, format, &lanes(index))).collect())
}

/// The effect of fast-math flags on the result of a `select`, a `phi` or a call.
pub fn apply_fast_math<'m>(
    m: &mut impl Machine<'m>,
    flags: Flags,
    ty: &Type,
    mut value: Value,
) -> Result<Value> {
    if flags.intersects(Flags::NNAN | Flags::NINF | Flags::NSZ) {
        for (lane, ty) in value.iter_mut().zip(shape::lane_types(m, ty)?).filter(|(_, ty)| ty.is_float()) {
            *lane = pass_on(m, flags, float_builder(m, float_format(m, &ty)?), *lane);
        }
    }
    Ok(value)
}

/// LLVM reads `nnan` and `ninf` on a `select` both as about its result and as about both arms. The
/// first is encoded, and a counterexample that the second would excuse shows nothing.
pub fn note_select_arms<'m>(m: &mut impl Machine<'m>, flags: Flags, ty: &Type, arms: &[Value]) -> Result<()> {
    if m.admits_llvm_practice() && flags.intersects(Flags::NNAN | Flags::NINF) && ty.scalar().is_float() {
        let f = float_builder(m, float_format(m, ty)?);
        let has = |flag, condition| f.t.and(f.t.bool(flags.contains(flag)), condition);
        let excluded = |lane: &Lane| {
            f.t.or(has(Flags::NNAN, f.is_nan(lane.bits)), has(Flags::NINF, f.is_infinite(lane.bits)))
        };
        let when = f.t.any(arms.iter().flatten().map(excluded));
        m.approximate_when(when, Approximation::SelectFlags);
    }
    Ok(())
}

/// Whether a lane of that type is in one of the classes.
pub fn in_float_classes<'m>(
    m: &mut impl Machine<'m>,
    ty: &Type,
    bits: Term,
    classes: FpClass,
) -> Result<Term> {
    let f = float_builder(m, float_format(m, ty)?);
    let inside = unwrap_choices(m, f, bits);
    let splits = |group: FpClass| classes.intersects(group) && !classes.contains(group);
    let bits = match (splits(FpClass::NAN), splits(FpClass::ZERO)) {
        (true, _) => bits,
        (false, true) => inside.number,
        (false, false) => inside.bare,
    };
    m.approximate_when(f.is_irregular(bits), Approximation::NonCanonicalFp80);
    Ok(f.is_in(bits, classes))
}

/// The format of a type's lanes.
pub fn float_format<'m>(m: &impl Machine<'m>, ty: &Type) -> Result<FloatFormat> {
    Ok(match ty.scalar().float_kind() {
        Some(FloatKind::Half) => FloatFormat::Half,
        Some(FloatKind::BFloat) => FloatFormat::BFloat,
        Some(FloatKind::Float) => FloatFormat::Single,
        Some(FloatKind::Double) => FloatFormat::Double,
        Some(FloatKind::X86Fp80) => FloatFormat::X87,
        Some(FloatKind::Fp128) => FloatFormat::Quad,
        Some(FloatKind::PpcFp128) | None => {
            return m.unsupported(format!("floating-point arithmetic on {ty}"));
        }
    })
}

/// The function that an instruction computes.
pub fn binary_function(op: FloatOp) -> FloatFunction {
    match op {
        FloatOp::FAdd => FloatFunction::Add,
        FloatOp::FSub => FloatFunction::Sub,
        FloatOp::FMul => FloatFunction::Mul,
        FloatOp::FDiv => FloatFunction::Div,
        FloatOp::FRem => FloatFunction::Rem,
    }
}
