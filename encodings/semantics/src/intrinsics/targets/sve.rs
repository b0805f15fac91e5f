//! SVE's predicated arithmetic, predicates, comparisons, reductions and permutations.

use refines_ir::FloatPredicate;
use refines_term::{Bits, Term, Terms};

use super::arithmetic::Sign::{Signed, Unsigned};
use super::arithmetic::{Sign, leading_signs, magnitude, shift_by};
use super::lanes::Lanes;
use super::table::{Row, row};
use crate::model::FloatFunction::{self, Abs, Add, Div, Fma, Mul, Neg, Sub};
use crate::value::{Lane, Value, scalar};

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    // An inactive lane is the first vector's, or undef in a `.u` form.
    row("add? : *", "V M V V", |c| binary(c, Terms::add)),
    row("sub? : *", "V M V V", |c| binary(c, Terms::sub)),
    row("subr : *", "V M V V", |c| binary(c, |t, a, b| t.sub(b, a))),
    row("mul? : *", "V M V V", |c| binary(c, Terms::mul)),
    row("smulh? : *", "V M V V", |c| binary(c, |t, a, b| Signed.high_product(t, a, b))),
    row("umulh? : *", "V M V V", |c| binary(c, |t, a, b| Unsigned.high_product(t, a, b))),
    row("sdiv? : s d", "V M V V", |c| binary(c, |t, a, b| t.ite(t.is_zero(b), b, t.sdiv(a, b)))),
    row("udiv? : s d", "V M V V", |c| binary(c, |t, a, b| t.ite(t.is_zero(b), b, t.udiv(a, b)))),
    row("sdivr : s d", "V M V V", |c| binary(c, |t, a, b| t.ite(t.is_zero(a), a, t.sdiv(b, a)))),
    row("udivr : s d", "V M V V", |c| binary(c, |t, a, b| t.ite(t.is_zero(a), a, t.udiv(b, a)))),
    row("smax? : *", "V M V V", |c| binary(c, Terms::smax)),
    row("smin? : *", "V M V V", |c| binary(c, Terms::smin)),
    row("umax? : *", "V M V V", |c| binary(c, Terms::umax)),
    row("umin? : *", "V M V V", |c| binary(c, Terms::umin)),
    row("sabd? : *", "V M V V", |c| binary(c, |t, a, b| Signed.distance(t, a, b))),
    row("uabd? : *", "V M V V", |c| binary(c, |t, a, b| Unsigned.distance(t, a, b))),
    row("sqadd : *", "V M V V", |c| binary(c, |t, a, b| Signed.saturating(t, Terms::add, a, b))),
    row("uqadd : *", "V M V V", |c| binary(c, |t, a, b| Unsigned.saturating(t, Terms::add, a, b))),
    row("sqsub? : *", "V M V V", |c| binary(c, |t, a, b| Signed.saturating(t, Terms::sub, a, b))),
    row("uqsub? : *", "V M V V", |c| binary(c, |t, a, b| Unsigned.saturating(t, Terms::sub, a, b))),
    row("and? : *", "V M V V", |c| binary(c, Terms::and)),
    row("orr? : *", "V M V V", |c| binary(c, Terms::or)),
    row("eor? : *", "V M V V", |c| binary(c, Terms::xor)),
    row("bic? : *", "V M V V", |c| binary(c, |t, a, b| t.and(a, t.not(b)))),
    row("lsl? : *", "V M V V", |c| binary(c, Terms::shl)),
    row("lsr? : *", "V M V V", |c| binary(c, Terms::lshr)),
    row("asr? : *", "V M V V", |c| binary(c, Terms::ashr)),
    row("srshl? : *", "V M V V", |c| binary(c, |t, a, b| Signed.shift(t, a, b, true))),
    row("urshl? : *", "V M V V", |c| binary(c, |t, a, b| Unsigned.shift(t, a, b, true))),
    row("asrd : *", "V M V #32=1-w", |c| binary(c, divide_by_power)),
    row("mla? : *", "V M V V V", |c| integer(c, |t, [a, b, d]| t.add(a, t.mul(b, d)))),
    row("mls? : *", "V M V V V", |c| integer(c, |t, [a, b, d]| t.sub(a, t.mul(b, d)))),
    row("mad : *", "V M V V V", |c| integer(c, |t, [a, b, d]| t.add(d, t.mul(a, b)))),
    row("msb : *", "V M V V V", |c| integer(c, |t, [a, b, d]| t.sub(d, t.mul(a, b)))),
    row("fadd? : f*", "V M V V", |c| merge(c, |x: [Lane; 2]| c.float(Add, &x))),
    row("fsub? : f*", "V M V V", |c| merge(c, |x: [Lane; 2]| c.float(Sub, &x))),
    row("fmul? : f*", "V M V V", |c| merge(c, |x: [Lane; 2]| c.float(Mul, &x))),
    row("fdiv? : f*", "V M V V", |c| merge(c, |x: [Lane; 2]| c.float(Div, &x))),
    row("fsubr : f*", "V M V V", |c| merge(c, |[a, b]| c.float(Sub, &[b, a]))),
    row("fdivr : f*", "V M V V", |c| merge(c, |[a, b]| c.float(Div, &[b, a]))),
    row("fabd? : f*", "V M V V", |c| merge(c, |x: [Lane; 2]| c.float(Abs, &[c.float(Sub, &x)]))),
    row("fmla? : f*", "V M V V V", |c| merge(c, |[a, b, d]| c.float(Fma, &[b, d, a]))),
    row("fmls? : f*", "V M V V V", |c| merge(c, |[a, b, d]| c.float(Fma, &[c.float(Neg, &[b]), d, a]))),
    row("fnmla? : f*", "V M V V V", |c| merge(c, |[a, b, d]| c.float(Fma, &[c.float(Neg, &[b]), d, c.float(Neg, &[a])]))),
    row("fnmls? : f*", "V M V V V", |c| merge(c, |[a, b, d]| c.float(Fma, &[b, d, c.float(Neg, &[a])]))),
    row("fmad : f*", "V M V V V", |c| merge(c, |x: [Lane; 3]| c.float(Fma, &x))),
    row("fmsb : f*", "V M V V V", |c| merge(c, |[a, b, d]| c.float(Fma, &[c.float(Neg, &[a]), b, d]))),
    row("fnmad : f*", "V M V V V", |c| merge(c, |[a, b, d]| c.float(Fma, &[c.float(Neg, &[a]), b, c.float(Neg, &[d])]))),
    row("fnmsb : f*", "V M V V V", |c| merge(c, |[a, b, d]| c.float(Fma, &[a, b, c.float(Neg, &[d])]))),

    // The first operand has the inactive lanes.
    row("abs : *", "V V M V", |c| unary(c, magnitude)),
    row("neg : *", "V V M V", |c| unary(c, Terms::neg)),
    row("not : *", "V V M V", |c| unary(c, Terms::not)),
    row("cnot : *", "V V M V", |c| unary(c, |t, a| t.zext(t.is_zero(a), c.width))),
    row("cnt : *", "V V M V", |c| unary(c, Terms::popcount)),
    row("clz : *", "V V M V", |c| unary(c, Terms::leading_zeros)),
    row("cls : *", "V V M V", |c| unary(c, leading_signs)),
    row("uxtb : h s d", "V V M V", |c| extend(c, Unsigned, 8)),
    row("uxth : s d", "V V M V", |c| extend(c, Unsigned, 16)),
    row("uxtw : d", "V V M V", |c| extend(c, Unsigned, 32)),
    row("sxtb : h s d", "V V M V", |c| extend(c, Signed, 8)),
    row("sxth : s d", "V V M V", |c| extend(c, Signed, 16)),
    row("sxtw : d", "V V M V", |c| extend(c, Signed, 32)),
    row("fabs : f*", "V V M V", |c| float_unary(c, Abs)),
    row("fneg : f*", "V V M V", |c| float_unary(c, Neg)),
    row("fsqrt : f*", "V V M V", |c| float_unary(c, FloatFunction::Sqrt)),
    row("dup : * f*", "V V M E", |c| c.spread(|i| c.select(c.args[1][i], c.args[2][0], c.args[0][i]))),

    // Predicates. An inactive lane is false.
    row("ptrue : *", "M #32=0-31", |c| c.each(|i| Lane::defined(c.t.bool(i < by_pattern(c, c.count))))),
    row("convert.to.svbool : *", "B M", |c| c.each(|i| if i % ratio(c, 0) == 0 { c.args[0][i / ratio(c, 0)] } else { c.zero() })),
    row("convert.from.svbool : *", "M B", |c| c.each(|i| c.args[0][i * c.args[0].len() / c.count])),
    row("and.z : *", "M M M M", |c| zeroing(c, Terms::and)),
    row("orr.z : *", "M M M M", |c| zeroing(c, Terms::or)),
    row("eor.z : *", "M M M M", |c| zeroing(c, Terms::xor)),
    row("bic.z : *", "M M M M", |c| zeroing(c, |t, a, b| t.and(a, t.not(b)))),
    row("orn.z : *", "M M M M", |c| zeroing(c, |t, a, b| t.or(a, t.not(b)))),
    row("nand.z : *", "M M M M", |c| zeroing(c, |t, a, b| t.not(t.and(a, b)))),
    row("nor.z : *", "M M M M", |c| zeroing(c, |t, a, b| t.not(t.or(a, b)))),
    row("whilelo : *", "M i32 i32", |c| while_less(c, Unsigned)),
    row("whilelo : *", "M i64 i64", |c| while_less(c, Unsigned)),
    row("whilelt : *", "M i32 i32", |c| while_less(c, Signed)),
    row("whilelt : *", "M i64 i64", |c| while_less(c, Signed)),
    row("ptest.any : *", "i1 M M", |c| reduce(c, Bits::zero, Terms::or)),
    row("ptest.first : *", "i1 M M", |c| last_active(c, 1, (0..c.args[0].len()).rev(), c.zero())),
    row("ptest.last : *", "i1 M M", |c| last_active(c, 1, 0..c.args[0].len(), c.zero())),
    row("cntp : *", "i64 M M", |c| sum(c, Unsigned)),
    row("cntb : b", "i64 #32=0-31", |c| count(c, 16)),
    row("cnth : h", "i64 #32=0-31", |c| count(c, 8)),
    row("cntw : s", "i64 #32=0-31", |c| count(c, 4)),
    row("cntd : d", "i64 #32=0-31", |c| count(c, 2)),

    // Comparisons. A wide one compares with the 64-bit lane at the same place.
    row("cmpeq : *", "M M V V", |c| zeroing(c, Terms::eq)),
    row("cmpne : *", "M M V V", |c| zeroing(c, Terms::ne)),
    row("cmpge : *", "M M V V", |c| zeroing(c, Terms::sge)),
    row("cmpgt : *", "M M V V", |c| zeroing(c, Terms::sgt)),
    row("cmphs : *", "M M V V", |c| zeroing(c, Terms::uge)),
    row("cmphi : *", "M M V V", |c| zeroing(c, Terms::ugt)),
    row("cmpeq.wide : b h s", "M M V W", |c| wide(c, Signed, Terms::eq)),
    row("cmpne.wide : b h s", "M M V W", |c| wide(c, Signed, Terms::ne)),
    row("cmpge.wide : b h s", "M M V W", |c| wide(c, Signed, Terms::sge)),
    row("cmpgt.wide : b h s", "M M V W", |c| wide(c, Signed, Terms::sgt)),
    row("cmple.wide : b h s", "M M V W", |c| wide(c, Signed, Terms::sle)),
    row("cmplt.wide : b h s", "M M V W", |c| wide(c, Signed, Terms::slt)),
    row("cmphs.wide : b h s", "M M V W", |c| wide(c, Unsigned, Terms::uge)),
    row("cmphi.wide : b h s", "M M V W", |c| wide(c, Unsigned, Terms::ugt)),
    row("cmpls.wide : b h s", "M M V W", |c| wide(c, Unsigned, Terms::ule)),
    row("cmplo.wide : b h s", "M M V W", |c| wide(c, Unsigned, Terms::ult)),
    row("fcmpeq : f*", "M M V V", |c| compare_floats(c, FloatPredicate::Oeq)),
    row("fcmpne : f*", "M M V V", |c| compare_floats(c, FloatPredicate::Une)),
    row("fcmpge : f*", "M M V V", |c| compare_floats(c, FloatPredicate::Oge)),
    row("fcmpgt : f*", "M M V V", |c| compare_floats(c, FloatPredicate::Ogt)),
    row("fcmpuo : f*", "M M V V", |c| compare_floats(c, FloatPredicate::Uno)),

    // Reductions of the active lanes.
    row("andv : *", "E M V", |c| reduce(c, Bits::ones, Terms::and)),
    row("orv : *", "E M V", |c| reduce(c, Bits::zero, Terms::or)),
    row("eorv : *", "E M V", |c| reduce(c, Bits::zero, Terms::xor)),
    row("smaxv : *", "E M V", |c| reduce(c, Bits::signed_min, Terms::smax)),
    row("sminv : *", "E M V", |c| reduce(c, Bits::signed_max, Terms::smin)),
    row("umaxv : *", "E M V", |c| reduce(c, Bits::zero, Terms::umax)),
    row("uminv : *", "E M V", |c| reduce(c, Bits::ones, Terms::umin)),
    row("saddv : *", "i64 M V", |c| sum(c, Signed)),
    row("uaddv : *", "i64 M V", |c| sum(c, Unsigned)),
    row("lastb : * f*", "E M V", |c| last_active(c, 1, 0..c.args[0].len(), c.args[1][c.args[1].len() - 1])),
    row("clastb.n : * f*", "E M E V", |c| last_active(c, 2, 0..c.args[0].len(), c.args[1][0])),
    row("lasta : * f*", "E M V", |c| after_last_active(c, &c.args[1], c.args[1][0])),
    row("clasta.n : * f*", "E M E V", |c| after_last_active(c, &c.args[2], c.args[1][0])),

    // Selects and permutations.
    row("sel : * f*", "V M V V", |c| c.each(|i| c.select(c.args[0][i], c.args[1][i], c.args[2][i]))),
    row("dup.x : * f*", "V E", |c| c.spread(|_| c.args[0][0])),
    row("index : *", "V E E", |c| c.spread(|i| c.strict(c.at(0, 0), |t, [a, b]| t.add(a, t.mul(b, t.int(c.width, i as u64)))))),
    row("insr : * f*", "V V E", |c| c.each(|i| if i == 0 { c.args[1][0] } else { c.args[0][i - 1] })),
    row("tbl : * f*", "V V I", |c| c.spread(|i| c.look_up(&c.args[0], c.args[1][i], c.zero()))),
    row("zip1 : * f*", "V V V", |c| c.each(|i| c.args[i % 2][i / 2])),
    row("zip2 : * f*", "V V V", |c| c.each(|i| c.args[i % 2][(c.count + i) / 2])),
    row("uzp1 : * f*", "V V V", |c| c.each(|i| c.args[2 * i / c.count][2 * i % c.count])),
    row("uzp2 : * f*", "V V V", |c| c.each(|i| c.args[2 * i / c.count][2 * i % c.count + 1])),
    row("trn1 : * f*", "V V V", |c| c.each(|i| c.args[i % 2][i & !1])),
    row("trn2 : * f*", "V V V", |c| c.each(|i| c.args[i % 2][i | 1])),
    row("sunpklo : h s d", "V H", |c| unpack(c, Signed, 0)),
    row("sunpkhi : h s d", "V H", |c| unpack(c, Signed, c.count)),
    row("uunpklo : h s d", "V H", |c| unpack(c, Unsigned, 0)),
    row("uunpkhi : h s d", "V H", |c| unpack(c, Unsigned, c.count)),
];

/// An operation on the operands after the predicate, in the active lanes.
fn merge<const N: usize>(c: &Lanes<'_>, rule: impl Fn([Lane; N]) -> Lane) -> Value {
    if !c.name.ends_with(".u") {
        return c.each(|i| c.select(c.args[0][i], rule(c.at(1, i)), c.args[1][i]));
    }
    let mut arms: Vec<Lane> = (0..c.count).map(|i| rule(c.at(1, i))).collect();
    arms.extend((0..c.count).map(|_| Lane::defined(c.machine().undef(c.width))));
    c.machine().separate_uses(&mut arms);
    c.each(|i| c.select(c.args[0][i], arms[i], arms[c.count + i]))
}

fn integer<const N: usize>(c: &Lanes<'_>, rule: impl Fn(&Terms, [Term; N]) -> Term) -> Value {
    merge(c, |lanes| c.strict(lanes, &rule))
}

fn binary(c: &Lanes<'_>, rule: impl Fn(&Terms, Term, Term) -> Term) -> Value {
    integer(c, |t, [a, b]| rule(t, a, b))
}

/// A signed division by two to the power of `count`, toward zero.
fn divide_by_power(t: &Terms, a: Term, count: Term) -> Term {
    let quotient = shift_by(t, Terms::lshr, magnitude(t, a), count);
    t.ite(t.is_negative(a), t.neg(quotient), quotient)
}

fn unary(c: &Lanes<'_>, rule: impl Fn(&Terms, Term) -> Term) -> Value {
    c.each(|i| c.select(c.args[1][i], c.strict(c.at(2, i), |t, [a]| rule(t, a)), c.args[0][i]))
}

fn extend(c: &Lanes<'_>, sign: Sign, from: u32) -> Value {
    unary(c, |t, a| sign.extend(t, t.trunc(a, from), c.width))
}

fn float_unary(c: &Lanes<'_>, function: FloatFunction) -> Value {
    c.each(|i| c.select(c.args[1][i], c.float(function, &[c.args[2][i]]), c.args[0][i]))
}

/// How many lanes of the result there are for each of that operand.
fn ratio(c: &Lanes<'_>, position: usize) -> usize {
    c.count / c.args[position].len()
}

/// How many of so many lanes the pattern in the first operand makes active.
fn by_pattern(c: &Lanes<'_>, lanes: usize) -> usize {
    let exactly = |count| if count <= lanes { count } else { 0 };
    match c.immediate(0) {
        0 => 1 << lanes.ilog2(),
        count @ 1..=8 => exactly(count),
        pattern @ 9..=13 => exactly(16 << (pattern - 9)),
        29 => lanes - lanes % 4,
        30 => lanes - lanes % 3,
        31 => lanes,
        _ => 0,
    }
}

fn count(c: &Lanes<'_>, lanes_in_block: usize) -> Value {
    let lanes = lanes_in_block * c.machine().vscale();
    scalar(Lane::defined(c.t.int(64, by_pattern(c, lanes) as u64)))
}

fn zeroing(c: &Lanes<'_>, rule: impl Fn(&Terms, Term, Term) -> Term) -> Value {
    c.each(|i| c.select(c.args[0][i], c.fold(c.at::<2>(1, i), &rule), c.zero()))
}

fn while_less(c: &Lanes<'_>, sign: Sign) -> Value {
    let is_within = |t: &Terms, i: usize, [start, end]: [Term; 2]| {
        let wide = t.width(start) + 2;
        t.slt(t.add(sign.extend(t, start, wide), t.int(wide, i as u64)), sign.extend(t, end, wide))
    };
    c.spread(|i| c.strict(c.at(0, 0), |t, bounds| is_within(t, i, bounds)))
}

fn wide(c: &Lanes<'_>, sign: Sign, rule: fn(&Terms, Term, Term) -> Term) -> Value {
    let holds =
        |i| c.fold([c.args[1][i], c.args[2][i / ratio(c, 2)]], |t, a, b| rule(t, sign.extend(t, a, 64), b));
    c.spread(|i| c.select(c.args[0][i], holds(i), c.zero()))
}

fn compare_floats(c: &Lanes<'_>, predicate: FloatPredicate) -> Value {
    c.each(|i| c.select(c.args[0][i], c.compare(predicate, c.at(1, i)), c.zero()))
}

fn reduce(c: &Lanes<'_>, identity: fn(u32) -> Bits, rule: fn(&Terms, Term, Term) -> Term) -> Value {
    let identity = Lane::defined(c.t.constant(identity(c.width)));
    scalar(c.fold(
        c.args[0].iter().zip(&c.args[1]).map(|(&active, &lane)| c.select(active, lane, identity)),
        rule,
    ))
}

fn sum(c: &Lanes<'_>, sign: Sign) -> Value {
    let term =
        |i: usize| c.select(c.args[0][i], c.strict(c.at(1, i), |t, [a]| sign.extend(t, a, 64)), c.zero());
    scalar(c.fold((0..c.args[0].len()).map(term), Terms::add))
}

/// The lane of the operand at `position` that is the last active one in that order, or else `none`.
fn last_active(c: &Lanes<'_>, position: usize, order: impl Iterator<Item = usize>, none: Lane) -> Value {
    scalar(order.fold(none, |earlier, i| c.select(c.args[0][i], c.args[position][i], earlier)))
}

fn after_last_active(c: &Lanes<'_>, vector: &[Lane], none: Lane) -> Value {
    let next = vector.iter().cycle().skip(1);
    scalar(c.args[0].iter().zip(next).fold(none, |earlier, (&active, &next)| c.select(active, next, earlier)))
}

fn unpack(c: &Lanes<'_>, sign: Sign, first: usize) -> Value {
    c.each(|i| c.strict(c.at(0, first + i), |t, [a]| sign.extend(t, a, c.width)))
}
