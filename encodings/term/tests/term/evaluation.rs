//! Values, models and substitution, against the host's arithmetic where it has the operation.

use fastrand::Rng;
use proptest::prelude::{ProptestConfig, Strategy, any, proptest};
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use refines_term::{
    Bits, Evaluator, FloatFormat, FloatOp, Model, Op, Rounding, Substitution, Terms, evaluate_op,
};

use crate::random::RngExt;

#[test]
fn integer_operations_match_the_host() {
    for (a, b) in (i8::MIN..=i8::MAX).flat_map(|a| (i8::MIN..=i8::MAX).map(move |b| (a, b))) {
        let (ua, ub) = (a.cast_unsigned(), b.cast_unsigned());
        let operands = [Bits::from_i64(8, a.into()), Bits::from_i64(8, b.into())];
        let expected = [
            (Op::Add, ua.wrapping_add(ub)),
            (Op::Mul, ua.wrapping_mul(ub)),
            (Op::Udiv, ua.checked_div(ub).unwrap_or(u8::MAX)),
            (Op::Urem, ua.checked_rem(ub).unwrap_or(ua)),
            (
                Op::Sdiv,
                if b != 0 {
                    a.wrapping_div(b)
                } else if a < 0 {
                    1
                } else {
                    -1
                }
                .cast_unsigned(),
            ),
            (Op::Srem, if b != 0 { a.wrapping_rem(b) } else { a }.cast_unsigned()),
            (Op::Shl, ua.unbounded_shl(ub.into())),
            (Op::Lshr, ua.unbounded_shr(ub.into())),
            (Op::Ashr, a.unbounded_shr(ub.into()).cast_unsigned()),
            (Op::Smin, a.min(b).cast_unsigned()),
            (Op::Umax, ua.max(ub)),
            (Op::Ult, (ua < ub).into()),
            (Op::Slt, (a < b).into()),
            (Op::LeadingZeros, ua.leading_zeros() as u8),
            (Op::TrailingZeros, ua.trailing_zeros() as u8),
            (Op::SaddOverflows, a.checked_add(b).is_none().into()),
            (Op::SsubOverflows, a.checked_sub(b).is_none().into()),
            (Op::UmulOverflows, ua.checked_mul(ub).is_none().into()),
            (Op::SmulOverflows, a.checked_mul(b).is_none().into()),
        ];
        for (op, value) in expected {
            assert_eq!(evaluate_op(op, 8, &operands).to_u64(), Some(value.into()), "{op:?} {a} {b}");
        }
    }
}

/// Values that are often corner cases.
fn values<const N: usize>(width: u32) -> impl Strategy<Value = [Bits; N]> {
    any::<[u64; N]>().prop_map(move |seeds| seeds.map(|seed| Rng::with_seed(seed).value(width)))
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() }
}

#[test]
fn wide_values_match_big_integers() {
    let pairs = select(&[64, 127, 128, 129, 300]).prop_flat_map(values::<2>);
    proptest!(seeded(3000), |([a, b] in pairs)| {
        let width = a.width();
        let (x, y) = (a.to_bigint(), b.to_bigint());
        let wide = |value: &Bits| value.sext(2 * width);
        assert_eq!(wide(&a).mul(&wide(&b)).to_bigint(), &x * &y);
        assert_eq!(wide(&a).sub(&wide(&b)).to_bigint(), &x - &y);
        assert_eq!(a.slt(&b), x < y);
        assert_eq!(a.concat(&b).to_biguint(), (a.to_biguint() << width) + b.to_biguint());
        assert_eq!(a.concat(&b).extract(width, width), a);
        if !b.is_zero() {
            assert_eq!(wide(&a).sdiv(&wide(&b)).to_bigint(), &x / &y);
            assert_eq!(a.srem(&b).to_bigint(), &x % &y);
        }
    });
}

fn single(value: f32) -> Bits {
    if value.is_nan() { Bits::new(32, 0x7fc0_0000) } else { Bits::new(32, value.to_bits().into()) }
}

#[test]
fn float_operations_match_the_host() {
    proptest!(seeded(20_000), |(values in values::<3>(32), [double] in values::<1>(64))| {
        let [a, b, c] = values.each_ref().map(|value| f32::from_bits(value.to_u64().unwrap() as u32));
        let round = FloatOp::RoundToIntegral;
        let widened = f64::from(a);
        let expected = [
            (FloatOp::Add, single(a + b)),
            (FloatOp::Mul, single(a * b)),
            (FloatOp::Div, single(a / b)),
            (FloatOp::Rem, single(a % b)),
            (FloatOp::Sqrt, single(a.sqrt())),
            (FloatOp::Fma, single(a.mul_add(b, c))),
            (round(Rounding::NearestEven), single(a.round_ties_even())),
            (round(Rounding::NearestAway), single(a.round())),
            (round(Rounding::Up), single(a.ceil())),
            (round(Rounding::Down), single(a.floor())),
            (round(Rounding::TowardZero), single(a.trunc())),
            (
                FloatOp::Scale,
                single((widened * 2f64.powi(b.to_bits().cast_signed().clamp(-400, 400))) as f32),
            ),
            (FloatOp::FromInt { signed: true }, single(a.to_bits().cast_signed() as f32)),
            (FloatOp::FromInt { signed: false }, single(a.to_bits() as f32)),
            (FloatOp::ToInt { signed: true, width: 16 }, Bits::from_i64(16, (a as i16).into())),
            (FloatOp::ToInt { signed: false, width: 128 }, Bits::new(128, a as u128)),
        ];
        for (op, value) in expected {
            assert_eq!(
                evaluate_op(Op::Float(op, FloatFormat::Single), value.width(), &values),
                value,
                "{op:?} {values:?}"
            );
        }
        let host = f64::from_bits(double.to_u64().unwrap());
        let narrow = Op::Float(FloatOp::Convert { to: FloatFormat::Single }, FloatFormat::Double);
        assert_eq!(evaluate_op(narrow, 32, &[double]), single(host as f32));
    });
}

#[test]
fn every_format_has_its_layout_and_exact_roots() {
    use FloatFormat::*;
    for (format, layout) in [
        (Half, (5, 10)),
        (BFloat, (8, 7)),
        (Single, (8, 23)),
        (Double, (11, 52)),
        (X87, (15, 64)),
        (Quad, (15, 112)),
    ] {
        assert_eq!((format.exponent_bits(), format.significand_bits()), layout);
        let run = |op, operand: Bits| evaluate_op(Op::Float(op, format), format.width(), &[operand]);
        let number = |value| run(FloatOp::FromInt { signed: true }, Bits::from_i64(200, value));
        assert_eq!(run(FloatOp::Sqrt, number(225)), number(15));
        assert_eq!(run(FloatOp::Sqrt, number(-1)), format.canonical_nan());
    }
    assert_eq!(X87.canonical_nan(), Bits::new(80, 0x7fff_c000 << 48));
}

#[test]
fn a_wide_integer_rounds_on_its_lowest_bit() {
    let tie = Bits::new(300, (1 << 53) + 1).shl_by(200);
    let convert = |integer| {
        evaluate_op(Op::Float(FloatOp::FromInt { signed: false }, FloatFormat::Double), 64, &[integer])
    };
    let down = Bits::new(64, 2f64.powi(253).to_bits().into());
    assert_eq!(convert(tie.add(&Bits::one(300))), down.add(&Bits::one(64)));
    assert_eq!(convert(tie), down);
}

#[test]
fn evaluation_consults_only_the_arm_taken() {
    let t = Terms::new();
    let (condition, skipped, index, memory) = (t.var(1), t.var(16), t.var(4), t.func(8));
    let term = t.ite(condition, skipped, t.read(memory, &[], index, 2));
    let mut model = Model::default();
    model.set(condition, Bits::zero(1));
    model.set(skipped, Bits::one(16));
    model.set_entry(memory, vec![Bits::zero(4)], Bits::new(8, 0x12));

    let mut evaluator = Evaluator::with_defaults(&t, &model, |_, width| Bits::ones(width));
    assert_eq!(evaluator.value(term), Bits::new(16, 0x12ff), "the index wraps");
    assert_eq!(evaluator.consulted().vars().map(|(var, _)| var).collect::<Vec<_>>(), [condition, index]);
    let completed = evaluator.into_model();
    assert_eq!((completed.vars().count(), completed.entries().count()), (3, 2));
}

#[test]
fn substitution_is_simultaneous_and_follows_marks() {
    let t = Terms::new();
    let (x, y, unmarked) = (t.marked_var(8, 1), t.marked_var(8, 2), t.var(8));
    let term = t.udiv(t.sub(x, y), unmarked);
    assert_eq!((t.marks(term), t.variables(&[term], 2)), (3, vec![y]));

    for (mut substitution, divisor) in [(Substitution::new(3), unmarked), (Substitution::anywhere(), x)] {
        substitution.insert(x, y);
        substitution.insert(y, x);
        substitution.insert(unmarked, x);
        assert_eq!(substitution.apply(&t, term), t.udiv(t.sub(y, x), divisor));
    }
}
