//! The meaning of each operation.

use smallvec::SmallVec;

use super::Op;
use crate::{Bits, float};

/// The result of an operation on values.
///
/// # Panics
/// If the operands do not decide the result: for constants, variables, applications and reads.
pub fn evaluate_op(op: Op, width: u32, operands: &[Bits]) -> Bits {
    let a = &operands[0];
    let b = || &operands[1];
    let fold = |step: fn(&Bits, &Bits) -> Bits| {
        operands[2..].iter().fold(step(a, b()), |result, next| step(&result, next))
    };
    let count = |count: u32| Bits::new(width, count.into());
    match op {
        Op::Const | Op::Var | Op::Apply(_) | Op::Read { .. } => panic!("{op:?} needs a model"),
        Op::Not => a.not(),
        Op::And => fold(Bits::and),
        Op::Or => fold(Bits::or),
        Op::Xor => fold(Bits::xor),
        Op::Neg => a.neg(),
        Op::Add => fold(Bits::add),
        Op::Mul => fold(Bits::mul),
        Op::Udiv => a.udiv(b()),
        Op::Urem => a.urem(b()),
        Op::Sdiv => a.sdiv(b()),
        Op::Srem => a.srem(b()),
        Op::Shl => a.shl(b()),
        Op::Lshr => a.lshr(b()),
        Op::Ashr => a.ashr(b()),
        Op::Umin => fold(|a, b| if a.ult(b) { a } else { b }.clone()),
        Op::Umax => fold(|a, b| if a.ult(b) { b } else { a }.clone()),
        Op::Smin => fold(|a, b| if a.slt(b) { a } else { b }.clone()),
        Op::Smax => fold(|a, b| if a.slt(b) { b } else { a }.clone()),
        Op::Eq => Bits::from_bool(a == b()),
        Op::Ult => Bits::from_bool(a.ult(b())),
        Op::Slt => Bits::from_bool(a.slt(b())),
        Op::Ite => operands[if a.is_zero() { 2 } else { 1 }].clone(),
        Op::Blend => a.and(b()).or(&a.not().and(&operands[2])),
        Op::Extract { low } => a.extract(low, width),
        Op::Concat => Bits::concat_all(operands),
        Op::SignExtend => a.sext(width),
        Op::Spread => spread(a, width / a.width()),
        Op::Popcount => count(a.popcount()),
        Op::LeadingZeros => count(a.leading_zeros()),
        Op::TrailingZeros => count(a.trailing_zeros()),
        Op::SaddOverflows => overflows(Bits::add, Bits::sext, a, b(), 1),
        Op::SsubOverflows => overflows(Bits::sub, Bits::sext, a, b(), 1),
        Op::UmulOverflows => overflows(Bits::mul, Bits::zext, a, b(), a.width()),
        Op::SmulOverflows => overflows(Bits::mul, Bits::sext, a, b(), a.width()),
        Op::Float(op, format) => float::evaluate(op, format, operands),
    }
}

fn spread(value: &Bits, count: u32) -> Bits {
    let runs: SmallVec<[Bits; 8]> =
        (0..value.width()).map(|index| Bits::from_bool(value.bit(index)).sext(count)).collect();
    Bits::concat_all(&runs)
}

/// Whether the operation gives another result when it has `extra` more bits to work in.
fn overflows(
    operation: fn(&Bits, &Bits) -> Bits,
    extend: fn(&Bits, u32) -> Bits,
    a: &Bits,
    b: &Bits,
    extra: u32,
) -> Bits {
    let wide = a.width() + extra;
    Bits::from_bool(operation(&extend(a, wide), &extend(b, wide)) != extend(&operation(a, b), wide))
}
