//! NEON's integer operations and table look-ups, and AArch64's checksums.

use refines_term::{Term, Terms};

use super::arithmetic::Sign::{Signed, Unsigned};
use super::arithmetic::{CRC32, CRC32C, Sign, checksum, leading_signs, magnitude, polynomial_product};
use super::lanes::Lanes;
use super::table::{Row, row};
use crate::value::{Lane, Value, scalar};

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    // Sums and differences.
    row("sqadd : * 1d", "V V V", |c| c.zip(|t, a, b| Signed.saturating(t, Terms::add, a, b))),
    row("uqadd : * 1d", "V V V", |c| c.zip(|t, a, b| Unsigned.saturating(t, Terms::add, a, b))),
    row("sqsub : * 1d", "V V V", |c| c.zip(|t, a, b| Signed.saturating(t, Terms::sub, a, b))),
    row("uqsub : * 1d", "V V V", |c| c.zip(|t, a, b| Unsigned.saturating(t, Terms::sub, a, b))),
    row("suqadd : *", "V V V", |c| mixed_sum(c, Signed, Unsigned)),
    row("usqadd : *", "V V V", |c| mixed_sum(c, Unsigned, Signed)),
    row("shadd : bhs", "V V V", |c| c.zip(|t, a, b| Signed.halved(t, Terms::add, a, b))),
    row("uhadd : bhs", "V V V", |c| c.zip(|t, a, b| Unsigned.halved(t, Terms::add, a, b))),
    row("shsub : bhs", "V V V", |c| c.zip(|t, a, b| Signed.halved(t, Terms::sub, a, b))),
    row("uhsub : bhs", "V V V", |c| c.zip(|t, a, b| Unsigned.halved(t, Terms::sub, a, b))),
    row("srhadd : bhs", "V V V", |c| c.zip(|t, a, b| Signed.average(t, a, b))),
    row("urhadd : bhs", "V V V", |c| c.zip(|t, a, b| Unsigned.average(t, a, b))),
    row("sabd : bhs", "V V V", |c| c.zip(|t, a, b| Signed.distance(t, a, b))),
    row("uabd : bhs", "V V V", |c| c.zip(|t, a, b| Unsigned.distance(t, a, b))),
    row("raddhn : 8b 4h 2s", "V L L", |c| c.zip(|t, a, b| rounded_high_half(t, t.add(a, b)))),
    row("rsubhn : 8b 4h 2s", "V L L", |c| c.zip(|t, a, b| rounded_high_half(t, t.sub(a, b)))),

    // Order and magnitude.
    row("smax : bhs", "V V V", |c| c.zip(Terms::smax)),
    row("smin : bhs", "V V V", |c| c.zip(Terms::smin)),
    row("umax : bhs", "V V V", |c| c.zip(Terms::umax)),
    row("umin : bhs", "V V V", |c| c.zip(Terms::umin)),
    row("abs : * 1d", "V V", |c| c.map(|t, [a]| magnitude(t, a))),
    row("sqabs : * 1d", "V V", |c| c.map(|t, [a]| Signed.saturate(t, magnitude(t, t.sext(a, c.width + 1)), c.width))),
    row("sqneg : * 1d", "V V", |c| c.map(|t, [a]| Signed.saturating(t, Terms::sub, t.zero(c.width), a))),
    row("cls : bhs", "V V", |c| c.map(|t, [a]| leading_signs(t, a))),

    // Products.
    row("smull : 8h 4s 2d", "V N N", |c| c.zip(|t, a, b| Signed.product(t, a, b, c.width))),
    row("umull : 8h 4s 2d", "V N N", |c| c.zip(|t, a, b| Unsigned.product(t, a, b, c.width))),
    row("pmull : 8h", "V N N", |c| c.zip(polynomial_product)),
    row("pmul : 8b 16b", "V V V", |c| c.zip(|t, a, b| t.trunc(polynomial_product(t, a, b), 8))),
    row("sqdmull : 4s 2d", "V N N", |c| c.zip(|t, a, b| Signed.saturate(t, doubled_product(t, a, b), c.width))),
    row("sqdmulh : 4h 8h 2s 4s", "V V V", |c| doubled_high_product(c, false)),
    row("sqrdmulh : 4h 8h 2s 4s", "V V V", |c| doubled_high_product(c, true)),
    row("sdot : 2s 4s", "V V Q Q", |c| dot_product(c, Signed)),
    row("udot : 2s 4s", "V V Q Q", |c| dot_product(c, Unsigned)),

    // Shifts by the signed low byte of each lane.
    row("sshl : * 1d", "V V V", |c| c.zip(|t, a, n| Signed.shift(t, a, t.trunc(n, 8), false))),
    row("ushl : * 1d", "V V V", |c| c.zip(|t, a, n| Unsigned.shift(t, a, t.trunc(n, 8), false))),
    row("srshl : * 1d", "V V V", |c| c.zip(|t, a, n| Signed.shift(t, a, t.trunc(n, 8), true))),
    row("urshl : * 1d", "V V V", |c| c.zip(|t, a, n| Unsigned.shift(t, a, t.trunc(n, 8), true))),
    row("sqshl : * 1d", "V V V", |c| saturating_shift(c, Signed, false)),
    row("uqshl : * 1d", "V V V", |c| saturating_shift(c, Unsigned, false)),
    row("sqrshl : * 1d", "V V V", |c| saturating_shift(c, Signed, true)),
    row("uqrshl : * 1d", "V V V", |c| saturating_shift(c, Unsigned, true)),

    // Narrowing, perhaps after a shift to the right.
    row("sqxtn : 8b 4h 2s", "V L", |c| c.map(|t, [a]| Signed.saturate(t, a, c.width))),
    row("sqxtun : 8b 4h 2s", "V L", |c| c.map(|t, [a]| Unsigned.saturate(t, a, c.width))),
    row("uqxtn : 8b 4h 2s", "V L", |c| c.map(|t, [a]| Unsigned.saturate(t, t.zext(a, 2 * c.width + 1), c.width))),
    row("rshrn : 8b 4h 2s", "V L #32=1-w", |c| c.zip(|t, a, n| t.trunc(Unsigned.shift(t, a, t.neg(n), true), c.width))),
    row("sqshrn : 8b 4h 2s", "V L #32=1-w", |c| narrowing_shift(c, Signed, Signed, false)),
    row("uqshrn : 8b 4h 2s", "V L #32=1-w", |c| narrowing_shift(c, Unsigned, Unsigned, false)),
    row("sqshrun : 8b 4h 2s", "V L #32=1-w", |c| narrowing_shift(c, Signed, Unsigned, false)),
    row("sqrshrn : 8b 4h 2s", "V L #32=1-w", |c| narrowing_shift(c, Signed, Signed, true)),
    row("uqrshrn : 8b 4h 2s", "V L #32=1-w", |c| narrowing_shift(c, Unsigned, Unsigned, true)),
    row("sqrshrun : 8b 4h 2s", "V L #32=1-w", |c| narrowing_shift(c, Signed, Unsigned, true)),

    // Adjacent lanes.
    row("addp : *", "V V V", |c| c.pairwise(c.count, |pair| c.fold(pair, Terms::add))),
    row("smaxp : bhs", "V V V", |c| c.pairwise(c.count, |pair| c.fold(pair, Terms::smax))),
    row("sminp : bhs", "V V V", |c| c.pairwise(c.count, |pair| c.fold(pair, Terms::smin))),
    row("umaxp : bhs", "V V V", |c| c.pairwise(c.count, |pair| c.fold(pair, Terms::umax))),
    row("uminp : bhs", "V V V", |c| c.pairwise(c.count, |pair| c.fold(pair, Terms::umin))),
    row("saddlp : bhs", "D V", |c| widening_sums(c, Signed)),
    row("uaddlp : bhs", "D V", |c| widening_sums(c, Unsigned)),

    // All lanes.
    row("saddv : bhs", "i32 V", |c| in_low_bits(c, across(c, Terms::add))),
    row("uaddv : bhs", "i32 V", |c| in_low_bits(c, across(c, Terms::add))),
    row("saddv uaddv : 2d", "i64 V", |c| scalar(across(c, Terms::add))),
    row("smaxv : bhs", "i32 V", |c| in_low_bits(c, across(c, Terms::smax))),
    row("sminv : bhs", "i32 V", |c| in_low_bits(c, across(c, Terms::smin))),
    row("umaxv : bhs", "i32 V", |c| scalar(c.strict([across(c, Terms::umax)], |t, [a]| t.zext(a, 32)))),
    row("uminv : bhs", "i32 V", |c| scalar(c.strict([across(c, Terms::umin)], |t, [a]| t.zext(a, 32)))),
    row("saddlv : 8b 16b", "i32 V", |c| in_low_bits(c, c.strict([widening_sums(c, Signed)[0]], |t, [a]| t.trunc(a, 16)))),
    row("saddlv : 4h 8h", "i32 V", |c| widening_sums(c, Signed)),
    row("uaddlv : 8b 16b 4h 8h", "i32 V", |c| widening_sums(c, Unsigned)),
    row("saddlv : 2s 4s", "i64 V", |c| widening_sums(c, Signed)),
    row("uaddlv : 2s 4s", "i64 V", |c| widening_sums(c, Unsigned)),

    // Table look-ups. Past the table, `tbl` gives zero and `tbx` its first operand.
    row("tbl1 : 8b 16b", "V X V", |c| table(c, 0, |_| c.zero())),
    row("tbl2 : 8b 16b", "V X X V", |c| table(c, 0, |_| c.zero())),
    row("tbl3 : 8b 16b", "V X X X V", |c| table(c, 0, |_| c.zero())),
    row("tbl4 : 8b 16b", "V X X X X V", |c| table(c, 0, |_| c.zero())),
    row("tbx1 : 8b 16b", "V V X V", |c| table(c, 1, |i| c.args[0][i])),
    row("tbx2 : 8b 16b", "V V X X V", |c| table(c, 1, |i| c.args[0][i])),
    row("tbx3 : 8b 16b", "V V X X X V", |c| table(c, 1, |i| c.args[0][i])),
    row("tbx4 : 8b 16b", "V V X X X X V", |c| table(c, 1, |i| c.args[0][i])),
];

/// In the notation of x86. The element says how much of the second operand is read.
#[rustfmt::skip]
pub const SCALAR_ROWS: &[Row] = &[
    row("crc32b : 8", "i32 i32 i32", |c| crc(c, CRC32, 8)),
    row("crc32h : 16", "i32 i32 i32", |c| crc(c, CRC32, 16)),
    row("crc32w : 32 | crc32x : 64", "i32 i32 E", |c| c.zip(|t, sum, data| checksum(t, CRC32, sum, data))),
    row("crc32cb : 8", "i32 i32 i32", |c| crc(c, CRC32C, 8)),
    row("crc32ch : 16", "i32 i32 i32", |c| crc(c, CRC32C, 16)),
    row("crc32cw : 32 | crc32cx : 64", "i32 i32 E", |c| c.zip(|t, sum, data| checksum(t, CRC32C, sum, data))),
];

fn crc(c: &Lanes<'_>, polynomial: u64, bits: u32) -> Value {
    c.zip(|t, sum, data| checksum(t, polynomial, sum, t.trunc(data, bits)))
}

/// The sum of numbers that are read in different ways, saturated as the first is read.
fn mixed_sum(c: &Lanes<'_>, first: Sign, second: Sign) -> Value {
    let wide = c.width + 2;
    c.zip(|t, a, b| first.saturate(t, t.add(first.extend(t, a, wide), second.extend(t, b, wide)), c.width))
}

fn rounded_high_half(t: &Terms, a: Term) -> Term {
    let half = t.width(a) / 2;
    t.extract(t.add(a, t.int(2 * half, 1 << (half - 1))), half, half)
}

fn doubled_product(t: &Terms, a: Term, b: Term) -> Term {
    t.concat(Signed.product(t, a, b, 2 * t.width(a)), t.zero(1))
}

fn doubled_high_product(c: &Lanes<'_>, rounds: bool) -> Value {
    let half = c.t.int(2 * c.width + 1, u64::from(rounds) << (c.width - 1));
    c.zip(|t, a, b| {
        Signed.saturate(t, t.extract(t.add(doubled_product(t, a, b), half), c.width, c.width + 1), c.width)
    })
}

fn dot_product(c: &Lanes<'_>, sign: Sign) -> Value {
    c.each(|i| c.fold([c.args[0][i], c.dot(1, i, |t, a, b| sign.product(t, a, b, c.width))], Terms::add))
}

fn saturating_shift(c: &Lanes<'_>, sign: Sign, rounds: bool) -> Value {
    c.zip(|t, a, count| sign.saturate(t, sign.exact_shift(t, a, t.trunc(count, 8), rounds), c.width))
}

fn narrowing_shift(c: &Lanes<'_>, from: Sign, to: Sign, rounds: bool) -> Value {
    c.zip(|t, a, count| to.saturate(t, from.exact_shift(t, a, t.neg(count), rounds), c.width))
}

/// The sum of each group of adjacent lanes.
fn widening_sums(c: &Lanes<'_>, sign: Sign) -> Value {
    let widened = |&lane: &Lane| c.strict([lane], |t, [a]| sign.extend(t, a, c.width));
    let groups = c.args[0].chunks(c.args[0].len() / c.count);
    groups.map(|group| c.fold(group.iter().map(widened), Terms::add)).collect()
}

fn across(c: &Lanes<'_>, rule: fn(&Terms, Term, Term) -> Term) -> Lane {
    c.fold(c.args[0].iter().copied(), rule)
}

/// A result that may be wider than the instruction's. The back end decides on the other bits.
fn in_low_bits(c: &Lanes<'_>, lane: Lane) -> Value {
    let low = c.t.width(lane.bits);
    if low == c.width {
        return scalar(lane);
    }
    let any = c.machine().unknown(c.name, c.strict([lane], |t, [a]| t.zext(a, c.width)));
    scalar(c.strict([any, lane], |t, [any, a]| t.concat(t.extract(any, low, c.width - low), a)))
}

/// Looks each lane of the last operand up in the operands before it, from `first` on.
fn table(c: &Lanes<'_>, first: usize, beyond: impl Fn(usize) -> Lane) -> Value {
    let (indices, parts) = c.args[first..].split_last().expect("the row has indices");
    let table: Vec<Lane> = parts.iter().flatten().copied().collect();
    c.spread(|i| c.look_up(&table, indices[i], beyond(i)))
}
