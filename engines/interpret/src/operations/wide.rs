//! Integers of over 128 bits, such as clang's bit-fields.
//!
//! Between instructions, one is held in limbs: lanes of 128 bits, the least significant first. If one limb is poison,
//! all are. An operation joins them into a [`Wide`], and follows open bits as [`super::integer`] does.

use num_bigint::{BigInt, BigUint};
use refines_ir::{BinaryOp, CastOp, Flags, IntPredicate};

use crate::value::{Lane, State, Value};

const LIMB: u32 = 128;

/// A [`Lane`] of any width.
pub(crate) struct Wide {
    bits: BigUint,
    open: BigUint,
    state: State,
    origin: u32,
    width: u32,
}

pub(crate) fn limb_widths(width: u32) -> impl Iterator<Item = u32> {
    (0..width).step_by(LIMB as usize).map(move |start| LIMB.min(width - start))
}

fn mask(width: u32) -> BigUint {
    (BigUint::from(1u8) << width) - 1u8
}

fn is_zero(bits: &BigUint) -> bool {
    bits.bits() == 0
}

fn without(bits: &BigUint, cleared: &BigUint) -> BigUint {
    bits ^ (bits & cleared)
}

fn signed(bits: &BigUint, width: u32) -> BigInt {
    BigInt::from(bits.clone()) - (BigInt::from(u8::from(bits.bit((width - 1).into()))) << width)
}

/// The lowest bits of a number in two's complement.
fn wrap(number: &BigInt, width: u32) -> BigUint {
    (number & BigInt::from(mask(width))).into_parts().1
}

impl Wide {
    pub fn new(bits: BigUint, width: u32) -> Self {
        Self { bits, open: BigUint::ZERO, state: State::Defined, origin: 0, width }
    }

    pub fn of(limbs: &[Lane], width: u32) -> Self {
        let join = |part: fn(&Lane) -> u128| {
            limbs.iter().rev().fold(BigUint::ZERO, |high, limb| (high << LIMB) + part(limb)) & mask(width)
        };
        Self {
            bits: join(|limb| limb.bits),
            open: join(|limb| limb.open),
            state: limbs.iter().fold(State::Defined, |state, limb| state.join(limb.state)),
            origin: limbs.iter().max_by_key(|limb| limb.state).map_or(0, |limb| limb.origin),
            width,
        }
    }

    pub fn limbs(&self) -> Value {
        let limb = |bits: &BigUint, index: usize| {
            bits.iter_u64_digits().skip(2 * index).zip([0, 64]).map(|(word, at)| u128::from(word) << at).sum()
        };
        let lane =
            |index| Lane::partly(limb(&self.bits, index), limb(&self.open, index), self.state, self.origin);
        (0..limb_widths(self.width).count()).map(lane).collect()
    }

    fn poison(width: u32, origin: u32) -> Self {
        Self { state: State::Poison, origin, ..Self::new(BigUint::ZERO, width) }
    }

    /// As [`Lane::derive`].
    fn derive(inputs: [&Self; 2], width: u32, result: Option<BigUint>, may_be_poison: bool, at: u32) -> Self {
        let worst = inputs[usize::from(inputs[1].state >= inputs[0].state)];
        let (state, bits) = match (worst.state, result) {
            (State::Defined, Some(bits)) => return Self::new(bits, width),
            (State::Defined, None) => return Self::poison(width, at),
            (State::Poison, _) => return Self::poison(width, worst.origin),
            (State::Chosen, Some(bits)) if !may_be_poison => (State::Chosen, bits),
            (_, result) => (State::Doubtful, result.unwrap_or_default()),
        };
        Self { bits, open: mask(width), state, origin: worst.origin, width }
    }
}

/// A binary operation other than a division.
pub(crate) fn binary(op: BinaryOp, flags: Flags, a: &Wide, b: &Wide, at: u32) -> Wide {
    let (width, state) = (a.width, a.state.join(b.state));
    let is_shift = matches!(op, BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr);
    if is_shift && b.state == State::Defined && b.bits >= width.into() {
        return Wide::poison(width, at);
    }
    let result = exactly(op, flags, width, &a.bits, &b.bits);
    let open = matches!(state, State::Chosen | State::Undef).then(|| open_bits(op, flags, a, b)).flatten();
    match (result, open) {
        (Some(bits), Some(open)) => Wide { bits, open, state, origin: a.origin.max(b.origin), width },
        (result, _) => Wide::derive([a, b], width, result, is_shift || !flags.is_empty(), at),
    }
}

/// The result on these very bits, or `None` for poison.
fn exactly(op: BinaryOp, flags: Flags, width: u32, a: &BigUint, b: &BigUint) -> Option<BigUint> {
    let amount = || u32::try_from(b).ok().filter(|&amount| amount < width);
    let arithmetic = |apply: &dyn Fn(BigInt, BigInt) -> BigInt| {
        let unsigned = apply(a.clone().into(), b.clone().into());
        let bits = wrap(&unsigned, width);
        let is_poison = flags.contains(Flags::NUW) && unsigned != bits.clone().into()
            || flags.contains(Flags::NSW)
                && apply(signed(a, width), signed(b, width)) != signed(&bits, width);
        (!is_poison).then_some(bits)
    };
    match op {
        BinaryOp::Add => arithmetic(&|x, y| x + y),
        BinaryOp::Sub => arithmetic(&|x, y| x - y),
        BinaryOp::Mul => arithmetic(&|x, y| x * y),
        BinaryOp::Shl => amount().and_then(|amount| arithmetic(&|x, _| x << amount)),
        BinaryOp::LShr | BinaryOp::AShr
            if flags.contains(Flags::EXACT) && !is_zero(&(a & mask(amount()?))) =>
        {
            None
        }
        BinaryOp::LShr => Some(a >> amount()?),
        BinaryOp::AShr => Some(wrap(&(signed(a, width) >> amount()?), width)),
        BinaryOp::And => Some(a & b),
        BinaryOp::Or => (!flags.contains(Flags::DISJOINT) || is_zero(&(a & b))).then(|| a | b),
        BinaryOp::Xor => Some(a ^ b),
        BinaryOp::UDiv | BinaryOp::SDiv | BinaryOp::URem | BinaryOp::SRem => {
            unreachable!("a wide division is not compiled")
        }
    }
}

/// The open bits of the result, where they are known and no choice makes it poison.
fn open_bits(op: BinaryOp, flags: Flags, a: &Wide, b: &Wide) -> Option<BigUint> {
    let (either, may_both) = (&a.open | &b.open, (&a.bits | &a.open) & (&b.bits | &b.open));
    let is_sign_open = a.open.bit((a.width - 1).into());
    match op {
        BinaryOp::Add | BinaryOp::Sub if flags.is_empty() && a.state.join(b.state) == State::Chosen => {
            Some(without(&mask(a.width), &mask(either.trailing_zeros()? as u32)))
        }
        BinaryOp::And => Some(either & may_both),
        BinaryOp::Or if flags.is_empty() || is_zero(&may_both) => {
            Some(without(&either, &(without(&a.bits, &a.open) | without(&b.bits, &b.open))))
        }
        BinaryOp::Xor => Some(either),
        _ if is_sign_open && (op == BinaryOp::AShr || flags.contains(Flags::NSW)) => None,
        BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr if b.state == State::Defined => {
            exactly(op, flags, a.width, &a.open, &b.bits)
        }
        _ => None,
    }
}

pub(crate) fn compare(predicate: IntPredicate, flags: Flags, a: &Wide, b: &Wide, at: u32) -> Wide {
    // With its sign flipped, a signed number has the order of an unsigned one.
    let sign = BigUint::from(predicate >= IntPredicate::Sgt) << (a.width - 1);
    let holds =
        |a: &BigUint, b: &BigUint| super::integer::holds(predicate, 8, (a.cmp(b) as i8 + 1) as u128, 1);
    let (x, y) = (&a.bits ^ &sign, &b.bits ^ &sign);
    let (answer, same_sign) = (BigUint::from(holds(&x, &y)), flags.contains(Flags::SAMESIGN));
    let state = a.state.join(b.state);
    if same_sign || !matches!(state, State::Undef | State::Chosen) {
        let is_poison = same_sign && (x ^ y).bit((a.width - 1).into());
        return Wide::derive([a, b], 1, (!is_poison).then_some(answer), same_sign, at);
    }
    let is_settled = if matches!(predicate, IntPredicate::Eq | IntPredicate::Ne) {
        !is_zero(&without(&(x ^ y), &(&a.open | &b.open)))
    } else {
        holds(&without(&x, &a.open), &(&y | &b.open)) == holds(&(&x | &a.open), &without(&y, &b.open))
    };
    Wide { bits: answer, open: (!is_settled).into(), state, origin: a.origin.max(b.origin), width: 1 }
}

/// `trunc`, `zext` or `sext`.
pub(crate) fn cast(op: CastOp, flags: Flags, value: &Wide, width: u32, at: u32) -> Wide {
    let number = signed(&value.bits, value.width);
    let bits = if op == CastOp::SExt { wrap(&number, width) } else { &value.bits & mask(width) };
    let is_poison = flags.contains(Flags::NNEG) && number < BigInt::ZERO
        || flags.contains(Flags::NUW) && bits != value.bits
        || flags.contains(Flags::NSW) && signed(&bits, width) != number;
    // The bits from which the sign is taken, or on which a flag depends.
    let is_sensitive = op == CastOp::SExt || !flags.is_empty();
    if is_poison || is_sensitive && value.open.bits() >= value.width.min(width).into() {
        return Wide::derive([value; 2], width, (!is_poison).then_some(bits), !flags.is_empty(), at);
    }
    Wide { bits, open: &value.open & mask(width), width, ..*value }
}

#[cfg(test)]
mod tests {
    use super::super::{cast as narrow, integer};
    use super::*;
    use crate::value::{Provenance, Scalar};

    /// Every lane of 3 bits that is defined, chosen or undef, and one that is doubtful and one poison.
    fn lanes() -> Vec<Lane> {
        let partly = |state| (0..64).map(move |n| Lane::partly(n & 7, n >> 3, state, 0));
        let mut lanes: Vec<Lane> = partly(State::Chosen).step_by(3).chain(partly(State::Undef)).collect();
        lanes.dedup();
        lanes.extend([Lane::new(5).doubtful(), Lane::poison(0)]);
        lanes
    }

    fn assert_same(wide: &Wide, narrow: Lane, case: &dyn std::fmt::Debug) {
        let narrow = Lane { provenance: Provenance::NONE, ..narrow };
        assert_eq!(wide.limbs()[..], [narrow], "{case:?}");
    }

    #[test]
    fn a_narrow_width_gives_what_a_lane_does() {
        use BinaryOp::*;
        use IntPredicate::*;
        let wrapping = [Flags::NONE, Flags::NUW, Flags::NSW];
        let mut operations =
            Vec::from_iter([Add, Sub, Mul, Shl].into_iter().flat_map(|op| wrapping.map(|it| (op, it))));
        operations.extend([LShr, AShr, And, Or, Xor].map(|op| (op, Flags::NONE)));
        operations.extend([(LShr, Flags::EXACT), (AShr, Flags::EXACT), (Or, Flags::DISJOINT)]);
        for a in lanes() {
            let x = Wide::of(&[a], 3);
            for (op, flags, to) in wrapping.map(|flags| (CastOp::Trunc, flags, 2)).into_iter().chain([
                (CastOp::ZExt, Flags::NONE, 5),
                (CastOp::ZExt, Flags::NNEG, 5),
                (CastOp::SExt, Flags::NONE, 5),
            ]) {
                let expected = narrow::cast(op, flags, Scalar::Int(3), Scalar::Int(to), a, 0);
                assert_same(&cast(op, flags, &x, to, 0), expected, &(op, flags, a));
            }
            for b in lanes() {
                let y = Wide::of(&[b], 3);
                for &(op, flags) in &operations {
                    // A lane also knows that a sum with a wholly open operand is wholly open.
                    if !matches!(op, Add | Sub) || a.open != 7 && b.open != 7 {
                        let expected = integer::binary(op, flags, 3, a, b, 0);
                        assert_same(&binary(op, flags, &x, &y, 0), expected, &(op, flags, a, b));
                    }
                }
                for predicate in [Eq, Ne, Ugt, Uge, Ult, Ule, Sgt, Sge, Slt, Sle] {
                    for flags in [Flags::NONE, Flags::SAMESIGN] {
                        let expected = integer::compare(predicate, flags, 3, a, b, 0);
                        assert_same(
                            &compare(predicate, flags, &x, &y, 0),
                            expected,
                            &(predicate, flags, a, b),
                        );
                    }
                }
            }
        }
    }
}
