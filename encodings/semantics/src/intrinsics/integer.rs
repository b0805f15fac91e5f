//! Integer intrinsics that work lane by lane.

use refines_ir::BinaryOp;
use refines_term::{Bits, Term, Terms};

use super::fixed_point::{FixedPoint, fixed_point};
use super::value::{Application, expect_signature};
use crate::machine::Machine;
use crate::model::{PoisonRule, Result};
use crate::value::{Lane, Value};
use crate::{integer, shape};

/// An integer intrinsic. A `bool` says whether the operands are signed.
#[derive(Clone, Copy)]
enum Operation {
    Unary(fn(&Terms, Term) -> Term),
    Binary(fn(&Terms, Term, Term) -> Term),
    Abs,
    /// `ctlz` or `cttz`.
    CountZeros(fn(&Terms, Term) -> Term),
    FunnelShift {
        left: bool,
    },
    Compare(bool),
    WithOverflow(bool, BinaryOp),
    Saturating(bool, BinaryOp),
    FixedPoint(FixedPoint),
}

impl Operation {
    fn named(name: &str) -> Option<Self> {
        Some(match name {
            "abs" => Self::Abs,
            "ctpop" => Self::Unary(Terms::popcount),
            "ctlz" => Self::CountZeros(Terms::leading_zeros),
            "cttz" => Self::CountZeros(Terms::trailing_zeros),
            "bswap" => Self::Unary(|t, a| reverse(t, a, 8)),
            "bitreverse" => Self::Unary(|t, a| reverse(t, a, 1)),
            "fshl" | "fshr" => Self::FunnelShift { left: name == "fshl" },
            "smin" => Self::Binary(Terms::smin),
            "smax" => Self::Binary(Terms::smax),
            "umin" => Self::Binary(Terms::umin),
            "umax" => Self::Binary(Terms::umax),
            "smulh" => Self::Binary(|t, a, b| high_product(t, a, b, Terms::sext)),
            "umulh" => Self::Binary(|t, a, b| high_product(t, a, b, Terms::zext)),
            "clmul" => Self::Binary(carryless_product),
            _ => {
                let (sign, rest) = name.split_at_checked(1).filter(|(sign, _)| matches!(*sign, "s" | "u"))?;
                let signed = sign == "s";
                match rest.split_once('.').unwrap_or((rest, "")) {
                    ("cmp", "") => Self::Compare(signed),
                    (op @ ("add" | "sub" | "mul"), "with.overflow") => {
                        Self::WithOverflow(signed, BinaryOp::from_name(op)?)
                    }
                    (op @ ("add" | "sub" | "shl"), "sat") => {
                        Self::Saturating(signed, BinaryOp::from_name(op)?)
                    }
                    (op @ ("mul" | "div"), kind @ ("fix" | "fix.sat")) => Self::FixedPoint(FixedPoint {
                        signed,
                        divides: op == "div",
                        saturates: kind == "fix.sat",
                    }),
                    _ => return None,
                }
            }
        })
    }

    /// The number of operands, and how many of them are not immediates.
    fn arity(self) -> (usize, usize) {
        match self {
            Self::Unary(_) => (1, 1),
            Self::Abs | Self::CountZeros(_) => (2, 1),
            Self::FunnelShift { .. } => (3, 3),
            Self::FixedPoint(_) => (3, 2),
            _ => (2, 2),
        }
    }
}

/// Whether there is such an intrinsic.
pub fn is_integer_intrinsic(name: &str) -> bool {
    Operation::named(name).is_some()
}

/// An integer intrinsic, if the call is one.
pub fn integer_intrinsic<'m>(m: &mut impl Machine<'m>, call: &Application<'_>) -> Result<Option<Value>> {
    let Some(operation) = Operation::named(call.name) else { return Ok(None) };
    let (t, (count, alike)) = (m.terms(), operation.arity());
    expect_signature(m, call, call.takes(count, alike))?;
    let (mut result, mut overflows) = (Value::new(), Value::new());
    for index in 0..call.args[0].len() {
        let lanes = call.lanes(index);
        let poison = t.any(lanes.iter().map(|lane| lane.poison));
        result.push(integer_lane(m, operation, call, &lanes).or_poison(t, poison));
        if let Operation::WithOverflow(signed, op) = operation {
            overflows.push(Lane::new(wrapping(t, signed, op, lanes[0].bits, lanes[1].bits).1, poison));
        }
    }
    result.extend(overflows);
    Ok(Some(result))
}

/// One lane of the result, with only the poison that the operation itself makes.
fn integer_lane<'m>(
    m: &mut impl Machine<'m>,
    operation: Operation,
    call: &Application<'_>,
    x: &[Lane],
) -> Lane {
    let (t, a, b) = (m.terms(), x[0].bits, x[x.len().min(2) - 1].bits);
    let width = t.width(a);
    let mut poison_if_asked =
        |condition, why| m.poison_when(t.and(t.is_nonzero(b), condition), PoisonRule::Operation(why));
    match operation {
        Operation::Unary(rule) => Lane::defined(rule(t, a)),
        Operation::Binary(rule) => Lane::defined(rule(t, a, b)),
        Operation::Abs => {
            let is_least = t.eq(a, t.constant(Bits::signed_min(width)));
            Lane::new(t.smax(a, t.neg(a)), poison_if_asked(is_least, "the operand is the least integer"))
        }
        Operation::CountZeros(count) => {
            Lane::new(count(t, a), poison_if_asked(t.is_zero(a), "the operand is zero"))
        }
        Operation::FunnelShift { left } => Lane::defined(funnel_shift(t, left, a, b, x[2].bits)),
        Operation::Compare(signed) => {
            let (less, width) =
                (if signed { Terms::slt } else { Terms::ult }, shape::lane_width(m, call.ty.scalar()));
            Lane::defined(t.ite(less(t, a, b), t.ones(width), t.zext(less(t, b, a), width)))
        }
        Operation::WithOverflow(signed, op) => Lane::defined(wrapping(t, signed, op, a, b).0),
        Operation::Saturating(signed, op) => {
            let (bits, overflows) = wrapping(t, signed, op, a, b);
            let [least, most] =
                [Bits::signed_min(width), Bits::signed_max(width)].map(|bound| t.constant(bound));
            let limit = match (signed, op) {
                (true, _) => t.ite(t.is_negative(a), least, most),
                (false, BinaryOp::Sub) => t.zero(width),
                (false, _) => t.ones(width),
            };
            let poison = if op == BinaryOp::Shl { integer::shifts_too_far(m, b) } else { Term::FALSE };
            Lane::new(t.ite(overflows, limit, bits), poison)
        }
        Operation::FixedPoint(operation) => {
            let scale = t.as_u64(x[2].bits).expect("the verifier checks the scale");
            Lane::defined(fixed_point(m, operation, x[0], x[1], scale as u32))
        }
    }
}

/// The result of `add`, `sub`, `mul` or else `shl`, and whether it overflows.
fn wrapping(t: &Terms, signed: bool, op: BinaryOp, a: Term, b: Term) -> (Term, Term) {
    match op {
        BinaryOp::Add => (t.add(a, b), if signed { t.sadd_overflows(a, b) } else { t.uadd_overflows(a, b) }),
        BinaryOp::Sub => (t.sub(a, b), if signed { t.ssub_overflows(a, b) } else { t.usub_overflows(a, b) }),
        BinaryOp::Mul => (t.mul(a, b), if signed { t.smul_overflows(a, b) } else { t.umul_overflows(a, b) }),
        _ => {
            let bits = t.shl(a, b);
            (bits, t.ne(if signed { t.ashr(bits, b) } else { t.lshr(bits, b) }, a))
        }
    }
}

/// The groups of `size` bits in the opposite order.
fn reverse(t: &Terms, a: Term, size: u32) -> Term {
    let width = t.width(a);
    let groups = (0..width).step_by(size as usize).rev();
    t.concat_all(&groups.map(|low| t.extract(a, low, size.min(width - low))).collect::<Vec<_>>())
}

fn funnel_shift(t: &Terms, left: bool, high: Term, low: Term, amount: Term) -> Term {
    let width = t.width(high);
    let full = t.int(width, width.into());
    let amount = t.urem(amount, full);
    let rest = t.sub(full, amount);
    if left {
        t.or(t.shl(high, amount), t.lshr(low, rest))
    } else {
        t.or(t.shl(high, rest), t.lshr(low, amount))
    }
}

fn high_product(t: &Terms, a: Term, b: Term, extend: fn(&Terms, Term, u32) -> Term) -> Term {
    let width = t.width(a);
    t.extract(t.mul(extend(t, a, 2 * width), extend(t, b, 2 * width)), width, width)
}

fn carryless_product(t: &Terms, a: Term, b: Term) -> Term {
    let (width, older, newer) = (t.width(a), a.min(b), a.max(b));
    let row = |bit: u32| t.ite(t.bit(newer, bit), t.shl(older, t.int(width, bit.into())), t.zero(width));
    (0..width).map(row).fold(t.zero(width), |sum, row| t.xor(sum, row))
}
