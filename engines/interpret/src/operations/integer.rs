//! Integer instructions and intrinsics.

use refines_ir::{BinaryOp, Flags, IntPredicate};

use crate::value::{Lane, State, mask, signed};

/// A binary operation. The caller has ruled out the UB of a division.
#[inline]
pub(crate) fn binary(op: BinaryOp, flags: Flags, width: u32, a: Lane, b: Lane, at: u32) -> Lane {
    let result = exactly(op, flags, width, a.bits, b.bits);
    if a.is_defined() && b.is_defined() {
        return result.map_or(Lane::poison(at), Lane::new);
    }
    let is_shift = matches!(op, BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr);
    if is_shift && b.is_defined() && b.bits >= width.into() {
        return Lane::poison(at);
    }
    result
        .and_then(|bits| with_open_bits(op, flags, width, a, b, bits))
        .unwrap_or_else(|| Lane::derive(&[a, b], width, result, is_shift || !flags.is_empty(), at))
}

/// The result on these very bits, or `None` for poison.
#[inline]
fn exactly(op: BinaryOp, flags: Flags, width: u32, a: u128, b: u128) -> Option<u128> {
    let (x, y, all) = (signed(a, width), signed(b, width), mask(width));
    let (nsw, nuw, exact) =
        (flags.contains(Flags::NSW), flags.contains(Flags::NUW), flags.contains(Flags::EXACT));
    let unless = |is_poison: bool, bits: u128| (!is_poison).then_some(bits & all);
    match op {
        BinaryOp::Add => unless(
            nuw && wraps(a.checked_add(b), width) || nsw && overflows(x.checked_add(y), width),
            a.wrapping_add(b),
        ),
        BinaryOp::Sub => unless(nuw && a < b || nsw && overflows(x.checked_sub(y), width), a.wrapping_sub(b)),
        BinaryOp::Mul => unless(
            nuw && wraps(a.checked_mul(b), width) || nsw && overflows(x.checked_mul(y), width),
            a.wrapping_mul(b),
        ),
        BinaryOp::UDiv => unless(exact && a.checked_rem(b)? != 0, a.checked_div(b)?),
        BinaryOp::SDiv => unless(exact && x.checked_rem(y)? != 0, x.checked_div(y)? as u128),
        BinaryOp::URem => a.checked_rem(b),
        BinaryOp::SRem => Some(x.checked_rem(y)? as u128 & all),
        BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr if b >= width.into() => None,
        BinaryOp::Shl => {
            let bits = a << b & all;
            unless(nuw && bits >> b != a || nsw && signed(bits, width) >> b != x, bits)
        }
        BinaryOp::LShr => unless(exact && a >> b << b != a, a >> b),
        BinaryOp::AShr => unless(exact && a >> b << b != a, (x >> b) as u128),
        BinaryOp::And => Some(a & b),
        BinaryOp::Or => unless(flags.contains(Flags::DISJOINT) && a & b != 0, a | b),
        BinaryOp::Xor => Some(a ^ b),
    }
}

#[inline]
fn wraps(result: Option<u128>, width: u32) -> bool {
    result.is_none_or(|value| value > mask(width))
}

#[inline]
fn overflows(result: Option<i128>, width: u32) -> bool {
    result.is_none_or(|value| signed(value as u128, width) != value)
}

/// The result where it is known which of its bits are open, and that no choice makes it poison.
fn with_open_bits(op: BinaryOp, flags: Flags, width: u32, a: Lane, b: Lane, bits: u128) -> Option<Lane> {
    let (state, all) = (a.state.join(b.state), mask(width));
    if state >= State::Doubtful {
        return None;
    }
    let (may_a, may_b) = (a.bits | a.open, b.bits | b.open);
    let is_address = a.state == State::Chosen && a.provenance.table().is_some();
    let open = match op {
        BinaryOp::Sub if is_address && a.provenance == b.provenance => 0,
        BinaryOp::Add | BinaryOp::Sub if is_address && b.is_defined() && flags.is_empty() => {
            return Some(Lane { bits, ..a });
        }
        BinaryOp::Add | BinaryOp::Sub if flags.is_empty() && (a.open == all || b.open == all) => all,
        BinaryOp::Add | BinaryOp::Sub if flags.is_empty() && state == State::Chosen => {
            all & u128::MAX.checked_shl((a.open | b.open).trailing_zeros()).unwrap_or(0)
        }
        BinaryOp::And => (a.open | b.open) & may_a & may_b,
        BinaryOp::Or if flags.is_empty() || may_a & may_b == 0 => {
            (a.open | b.open) & !(a.bits & !a.open) & !(b.bits & !b.open)
        }
        BinaryOp::Xor => a.open | b.open,
        BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr if b.is_defined() => {
            let shifted = exactly(op, flags, width, a.open, b.bits)?;
            let is_sign_open = a.open >> (width - 1) != 0;
            if is_sign_open && (op == BinaryOp::AShr || flags.contains(Flags::NSW)) {
                return None;
            }
            shifted
        }
        _ => return None,
    };
    Some(Lane::partly(bits, open, state, a.origin.max(b.origin)))
}

#[inline]
pub(crate) fn holds(predicate: IntPredicate, width: u32, a: u128, b: u128) -> bool {
    match predicate {
        IntPredicate::Eq => a == b,
        IntPredicate::Ne => a != b,
        IntPredicate::Ugt => a > b,
        IntPredicate::Uge => a >= b,
        IntPredicate::Ult => a < b,
        IntPredicate::Ule => a <= b,
        IntPredicate::Sgt => signed(a, width) > signed(b, width),
        IntPredicate::Sge => signed(a, width) >= signed(b, width),
        IntPredicate::Slt => signed(a, width) < signed(b, width),
        IntPredicate::Sle => signed(a, width) <= signed(b, width),
    }
}

#[inline]
pub(crate) fn compare(predicate: IntPredicate, flags: Flags, width: u32, a: Lane, b: Lane, at: u32) -> Lane {
    let same_sign = flags.contains(Flags::SAMESIGN);
    let answer = u128::from(holds(predicate, width, a.bits, b.bits));
    let result = (!same_sign || (a.bits ^ b.bits) >> (width - 1) == 0).then_some(answer);
    let state = a.state.join(b.state);
    if same_sign || !matches!(state, State::Undef | State::Chosen) {
        return Lane::derive(&[a, b], 1, result, same_sign, at);
    }
    let is_settled = if matches!(predicate, IntPredicate::Eq | IntPredicate::Ne) {
        (a.bits ^ b.bits) & !(a.open | b.open) != 0
    } else {
        // An order is settled if it is the same at both extremes of the operands.
        let is_signed = predicate >= IntPredicate::Sgt;
        let sign = u128::from(is_signed) << (width - 1);
        let least = |lane: Lane| lane.bits & !lane.open | lane.open & sign;
        let most = |lane: Lane| lane.bits & !lane.open | lane.open & !sign;
        holds(predicate, width, least(a), most(b)) == holds(predicate, width, most(a), least(b))
    };
    Lane::partly(answer, u128::from(!is_settled), state, a.origin.max(b.origin))
}

/// A lanewise intrinsic on operands of `width` bits, if `name` is one.
pub(crate) fn intrinsic(
    name: &str,
    width: u32,
    result_width: u32,
    operands: &[Lane],
    at: u32,
) -> Option<Lane> {
    let bits = |position: usize| operands.get(position).map_or(0, |lane| lane.bits);
    let (a, b, all) = (bits(0), bits(1), mask(width));
    let (x, y, spare) = (signed(a, width), signed(b, width), 128 - width);
    let (least, most) = (signed(1 << (width - 1), width), (all >> 1) as i128);
    let clamp = |value: i128| Some(value.clamp(least, most) as u128);
    let shift = (bits(2) % u128::from(width)) as u32;
    let result = match name {
        "abs" => (b == 0 || x != least).then_some(x.unsigned_abs()),
        "smax" => Some(x.max(y) as u128),
        "smin" => Some(x.min(y) as u128),
        "umax" => Some(a.max(b)),
        "umin" => Some(a.min(b)),
        "scmp" => Some(x.cmp(&y) as i128 as u128),
        "ucmp" => Some(a.cmp(&b) as i128 as u128),
        "ctpop" => Some(a.count_ones().into()),
        "ctlz" => (b == 0 || a != 0).then_some((a.leading_zeros() - spare).into()),
        "cttz" => (b == 0 || a != 0).then_some(a.trailing_zeros().min(width).into()),
        "bswap" => Some(a.swap_bytes() >> spare),
        "bitreverse" => Some(a.reverse_bits() >> spare),
        "fshl" => Some(if shift == 0 { a } else { a << shift | b >> (width - shift) }),
        "fshr" => Some(if shift == 0 { b } else { a << (width - shift) | b >> shift }),
        "uadd.sat" => Some(a.saturating_add(b).min(all)),
        "usub.sat" => Some(a.saturating_sub(b)),
        "sadd.sat" => clamp(x.saturating_add(y)),
        "ssub.sat" => clamp(x.saturating_sub(y)),
        "ushl.sat" => {
            (b < width.into()).then(|| exactly(BinaryOp::Shl, Flags::NUW, width, a, b).unwrap_or(all))
        }
        "sshl.sat" => (b < width.into()).then(|| {
            exactly(BinaryOp::Shl, Flags::NSW, width, a, b)
                .unwrap_or(if x < 0 { least } else { most } as u128)
        }),
        _ => return None,
    };
    let may_be_poison = matches!(name, "abs" | "ctlz" | "cttz" | "ushl.sat" | "sshl.sat");
    Some(Lane::derive(
        operands,
        result_width,
        result.map(|bits| bits & mask(result_width)),
        may_be_poison,
        at,
    ))
}

/// The result and the overflow bit of `llvm.sadd.with.overflow` and its kin, if `name` is one.
pub(crate) fn with_overflow(name: &str, width: u32, a: Lane, b: Lane) -> Option<[Lane; 2]> {
    let (sign, operation) = name.strip_suffix(".with.overflow")?.split_at_checked(1)?;
    let (op, flag) = (BinaryOp::from_name(operation)?, if sign == "s" { Flags::NSW } else { Flags::NUW });
    let overflowed = exactly(op, flag, width, a.bits, b.bits).is_none();
    Some([
        binary(op, Flags::NONE, width, a, b, 0),
        Lane::derive(&[a, b], 1, Some(overflowed.into()), false, 0),
    ])
}
