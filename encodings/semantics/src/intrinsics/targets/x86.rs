//! x86's integer operations and permutations.

use refines_term::{Term, Terms};

use super::arithmetic::Sign::{Signed, Unsigned};
use super::arithmetic::{CRC32C, Sign, checksum, polynomial_product, shift_by};
use super::lanes::Lanes;
use super::table::{Row, Rule, memory_row, row};
use crate::value::{Lane, Value, scalar};

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    // Shifts: by the low 64 bits of a vector, by a scalar, and lane by lane.
    row("sse2.psll.# avx2.psll.# avx512.psll.#.512 : w d q", "V V X", |c| shift_all(c, Terms::shl)),
    row("sse2.psrl.# avx2.psrl.# avx512.psrl.#.512 : w d q", "V V X", |c| shift_all(c, Terms::lshr)),
    row("sse2.psra.# avx2.psra.# avx512.psra.#.512 : w d | avx512.psra.#.* : q", "V V X", |c| shift_all(c, Terms::ashr)),
    row("sse2.pslli.# avx2.pslli.# avx512.pslli.#.512 : w d q", "V V i32", |c| shift_all(c, Terms::shl)),
    row("sse2.psrli.# avx2.psrli.# avx512.psrli.#.512 : w d q", "V V i32", |c| shift_all(c, Terms::lshr)),
    row("sse2.psrai.# avx2.psrai.# avx512.psrai.#.512 : w d | avx512.psrai.#.* : q", "V V i32", |c| shift_all(c, Terms::ashr)),
    row("avx2.psllv.# avx2.psllv.#.256 avx512.psllv.#.512 : d q | avx512.psllv.#.* : w", "V V V", |c| c.zip(Terms::shl)),
    row("avx2.psrlv.# avx2.psrlv.#.256 avx512.psrlv.#.512 : d q | avx512.psrlv.#.* : w", "V V V", |c| c.zip(Terms::lshr)),
    row("avx2.psrav.# avx2.psrav.#.256 avx512.psrav.#.512 : d | avx512.psrav.#.* : w q", "V V V", |c| c.zip(Terms::ashr)),

    // Packs.
    row("sse2.packsswb.128 avx2.packsswb avx512.packsswb.512 : b", "V D D", |c| pack(c, Signed)),
    row("sse2.packssdw.128 avx2.packssdw avx512.packssdw.512 : w", "V D D", |c| pack(c, Signed)),
    row("sse2.packuswb.128 avx2.packuswb avx512.packuswb.512 : b", "V D D", |c| pack(c, Unsigned)),
    row("sse41.packusdw avx2.packusdw avx512.packusdw.512 : w", "V D D", |c| pack(c, Unsigned)),

    // Shuffles, permutations and blends.
    row("ssse3.pshuf.b.128 avx2.pshuf.b avx512.pshuf.b.512 : b", "V V V",
        |c| c.spread(|i| c.select(c.sign(c.args[1][i]), c.zero(), c.look_up_modulo(block(c, i), c.args[1][i])))),
    row("avx.vpermilvar.# avx.vpermilvar.#.256 avx512.vpermilvar.#.512 : ps", "V V I",
        |c| c.spread(|i| c.look_up_modulo(block(c, i), c.args[1][i]))),
    row("avx.vpermilvar.# avx.vpermilvar.#.256 avx512.vpermilvar.#.512 : pd", "V V I",
        |c| c.spread(|i| c.look_up_modulo(block(c, i), c.bit(c.args[1][i], 1)))),
    row("- avx2.perm# : d ps | avx512.permvar.#.* : qi hi | - - avx512.permvar.#.512 : si sf \
         | - avx512.permvar.#.256 avx512.permvar.#.512 : di df", "V V I",
        |c| c.spread(|i| c.look_up_modulo(&c.args[0], c.args[1][i]))),
    row("avx512.vpermi2var.#.* : qi hi d q ps pd", "V V I V",
        |c| c.spread(|i| c.look_up_modulo(&[&c.args[0][..], &c.args[2][..]].concat(), c.args[1][i]))),
    row("sse41.pblendvb avx2.pblendvb : b | sse41.blendv# avx.blendv.#.256 : ps pd", "V V V V",
        |c| c.each(|i| c.select(c.sign(c.args[2][i]), c.args[1][i], c.args[0][i]))),
    row("sse41.insertps : ps", "V V V #8", insert_float),

    // Horizontal operations.
    row("ssse3.phadd.#.128 avx2.phadd.# : w d", "V V V", |c| horizontal(c, Terms::add)),
    row("ssse3.phsub.#.128 avx2.phsub.# : w d", "V V V", |c| horizontal(c, Terms::sub)),
    row("ssse3.phadd.sw.128 avx2.phadd.sw : w", "V V V", |c| horizontal(c, |t, a, b| Signed.saturating(t, Terms::add, a, b))),
    row("ssse3.phsub.sw.128 avx2.phsub.sw : w", "V V V", |c| horizontal(c, |t, a, b| Signed.saturating(t, Terms::sub, a, b))),
    row("sse2.psad.bw avx2.psad.bw avx512.psad.bw.512 : b", "W V V",
        |c| c.each(|i| c.dot(0, i, |t, a, b| t.zext(Unsigned.distance(t, a, b), 64)))),
    row("sse41.phminposuw : w", "V V", least_with_position),

    // Products.
    row("sse2.pmulh.w avx2.pmulh.w avx512.pmulh.w.512 : w", "V V V", |c| c.zip(|t, a, b| Signed.high_product(t, a, b))),
    row("sse2.pmulhu.w avx2.pmulhu.w avx512.pmulhu.w.512 : w", "V V V", |c| c.zip(|t, a, b| Unsigned.high_product(t, a, b))),
    row("ssse3.pmul.hr.sw.128 avx2.pmul.hr.sw avx512.pmul.hr.sw.512 : w", "V V V",
        |c| c.zip(|t, a, b| t.extract(t.add(t.extract(Signed.product(t, a, b, 32), 14, 18), t.int(18, 1)), 1, 16))),
    row("sse2.pmadd.wd avx2.pmadd.wd avx512.pmaddw.d.512 : d", "V H H", |c| c.each(|i| c.dot(0, i, |t, a, b| Signed.product(t, a, b, 32)))),
    row("ssse3.pmadd.ub.sw.128 avx2.pmadd.ub.sw avx512.pmaddubs.w.512 : w", "V H H",
        |c| c.each(|i| c.strict([c.dot(0, i, |t, a, b| t.sext(mixed_product(t, a, b), 17))], |t, [sum]| Signed.saturate(t, sum, 16)))),
    row("avx512.vpdpbusd.* : d", "V V Q Q",
        |c| c.each(|i| c.fold([c.args[0][i], c.dot(1, i, |t, a, b| t.sext(mixed_product(t, a, b), 32))], Terms::add))),
    row("avx512.vpdpwssd.* : d", "V V H H",
        |c| c.each(|i| c.fold([c.args[0][i], c.dot(1, i, |t, a, b| Signed.product(t, a, b, 32))], Terms::add))),
    row("avx512.vpmadd52l.uq.* : q", "V V V V", |c| c.map(|t, [sum, a, b]| t.add(sum, product_52(t, a, b, 0)))),
    row("avx512.vpmadd52h.uq.* : q", "V V V V", |c| c.map(|t, [sum, a, b]| t.add(sum, product_52(t, a, b, 52)))),
    row("pclmulqdq pclmulqdq.256 pclmulqdq.512 : q", "V V V #8", carryless_product),

    // Other operations on each lane.
    row("sse2.pavg.# avx2.pavg.# avx512.pavg.#.512 : b w", "V V V", |c| c.zip(|t, a, b| Unsigned.average(t, a, b))),
    row("ssse3.psign.#.128 avx2.psign.# : b w d", "V V V", |c| c.zip(|t, a, b| t.ite(t.is_negative(b), t.neg(a), t.ite(t.is_zero(b), b, a)))),
    row("avx512.pternlog.#.* : d q", "V V V V #32", |c| c.map(|t, x: [Term; 3]| truth_table(t, c.immediate(3), &x, c.width))),

    // Masks and tests.
    row("sse.movmsk.# avx.movmsk.#.256 : ps | sse2.movmsk.# avx.movmsk.#.256 : pd | sse2.pmovmskb.128 avx2.pmovmskb : b", "i32 V",
        |c| signs(c, c.args[0].iter().map(|&lane| c.sign(lane)))),
    row("mmx.pmovmskb : q", "i32 Y", |c| signs(c, (0..8).map(|byte| c.bit(c.args[0][0], 8 * byte + 7)))),
    row("sse41.ptestz avx.ptestz.256 : q", "i32 V V", |c| test(c, |_, zero, _| zero)),
    row("sse41.ptestc avx.ptestc.256 : q", "i32 V V", |c| test(c, |_, _, carry| carry)),
    row("sse41.ptestnzc avx.ptestnzc.256 : q", "i32 V V", |c| test(c, |t, zero, carry| t.not(t.or(zero, carry)))),

    // Masked loads and stores.
    memory_row("avx.maskload.# avx.maskload.#.256 : ps pd | avx2.maskload.# avx2.maskload.#.256 : d q", "V ptr I", Rule::MaskedLoad),
    memory_row("avx.maskstore.# avx.maskstore.#.256 : ps pd | avx2.maskstore.# avx2.maskstore.#.256 : d q", "void ptr I V",
        Rule::MaskedStore { pointer: 0, value: 2 }),
    memory_row("sse2.maskmov.dqu : b", "void V V ptr", Rule::MaskedStore { pointer: 2, value: 0 }),

    // SSE4a.
    row("sse4a.extrq : b", "W W V", |c| field(c, [c.args[1][0], c.args[1][1]], extract_field)),
    row("sse4a.extrqi : q", "V V #8 #8", |c| field(c, c.at(1, 0), extract_field)),
    row("sse4a.insertq : q", "V V V", |c| field(c, [0, 8].map(|low| c.strict([c.args[1][1]], |t, [a]| t.extract(a, low, 8))), insert_field)),
    row("sse4a.insertqi : q", "V V V #8 #8", |c| field(c, c.at(2, 0), insert_field)),

    // Scalars.
    row("bmi.bextr.# : 32 64", "E E E", |c| c.zip(|t, a, b| low_bits(t, t.lshr(a, byte(t, b, 0)), byte(t, b, 1)))),
    row("bmi.bzhi.# : 32 64", "E E E", |c| c.zip(|t, a, b| low_bits(t, a, byte(t, b, 0)))),
    row("tbm.bextri.u# : 32 64", "E E #w=0-65535", |c| c.zip(|t, a, b| low_bits(t, t.lshr(a, byte(t, b, 0)), byte(t, b, 1)))),
    row("bmi.pdep.# : 32 64", "E E E", |c| c.zip(deposit)),
    row("bmi.pext.# : 32 64", "E E E", |c| c.zip(gather)),
    row("addcarry.# : 32 64", "C i8 E E", |c| with_carry(c, Terms::add)),
    row("subborrow.# : 32 64", "C i8 E E", |c| with_carry(c, Terms::sub)),
    row("sse42.crc32.32.# : 8 16 32", "i32 i32 E", |c| c.zip(|t, sum, data| checksum(t, CRC32C, sum, data))),
    row("sse42.crc32.64.# : 64", "E E E", |c| c.zip(|t, sum, data| t.zext(checksum(t, CRC32C, t.trunc(sum, 32), data), 64))),
];

/// How many lanes of the result fill 128 bits. Most operations work on each such block by itself.
pub fn block_size(c: &Lanes<'_>) -> usize {
    128 / c.width as usize
}

/// The block of the first operand that holds that lane.
fn block<'a>(c: &'a Lanes<'_>, index: usize) -> &'a [Lane] {
    &c.args[0][index - index % block_size(c)..][..block_size(c)]
}

fn shift_all(c: &Lanes<'_>, shift: fn(&Terms, Term, Term) -> Term) -> Value {
    let count = c.join(&c.args[1][..c.args[1].len().div_ceil(2)]);
    c.spread(|i| c.strict([c.args[0][i], count], |t, [a, count]| shift_by(t, shift, a, count)))
}

fn pack(c: &Lanes<'_>, sign: Sign) -> Value {
    let half = block_size(c) / 2;
    let source = |i: usize| c.args[i / half % 2][i / (2 * half) * half + i % half];
    c.each(|i| c.strict([source(i)], |t, [a]| sign.saturate(t, a, c.width)))
}

fn insert_float(c: &Lanes<'_>) -> Value {
    let control = c.immediate(2);
    c.each(|i| match i {
        _ if control >> i & 1 == 1 => c.zero(),
        _ if i == control >> 4 & 3 => c.args[1][control >> 6],
        _ => c.args[0][i],
    })
}

fn horizontal(c: &Lanes<'_>, rule: fn(&Terms, Term, Term) -> Term) -> Value {
    c.pairwise(block_size(c), |pair| c.fold(pair, rule))
}

fn least_with_position(c: &Lanes<'_>) -> Value {
    let numbered =
        (0..).zip(&c.args[0]).map(|(at, &lane)| c.strict([lane], |t, [a]| t.concat(a, t.int(3, at))));
    let least = c.fold(numbered, Terms::umin);
    c.each(|i| match i {
        0 => c.strict([least], |t, [a]| t.extract(a, 3, 16)),
        1 => c.strict([least], |t, [a]| t.zext(t.trunc(a, 3), 16)),
        _ => c.zero(),
    })
}

/// The product of an unsigned and a signed byte.
fn mixed_product(t: &Terms, a: Term, b: Term) -> Term {
    t.mul(t.zext(a, 16), t.sext(b, 16))
}

/// The 52 bits from `low` on of the product of the low 52 bits of each.
fn product_52(t: &Terms, a: Term, b: Term, low: u32) -> Term {
    t.zext(t.extract(Unsigned.product(t, t.trunc(a, 52), t.trunc(b, 52), 104), low, 52), 64)
}

fn carryless_product(c: &Lanes<'_>) -> Value {
    let control = c.immediate(2);
    c.each(|i| {
        let factors = [c.args[0][i & !1 | control & 1], c.args[1][i & !1 | control >> 4 & 1]];
        c.strict(factors, |t, [a, b]| t.extract(polynomial_product(t, a, b), i as u32 % 2 * 64, 64))
    })
}

/// The bitwise function with that table, in whose index the first operand is the highest bit.
fn truth_table(t: &Terms, table: usize, operands: &[Term], width: u32) -> Term {
    let Some((&first, rest)) = operands.split_first() else { return t.signed(width, -(table as i64 & 1)) };
    t.blend(
        first,
        truth_table(t, table >> (1 << rest.len()), rest, width),
        truth_table(t, table, rest, width),
    )
}

fn signs(c: &Lanes<'_>, bits: impl Iterator<Item = Lane>) -> Value {
    scalar(c.strict([c.join(&bits.collect::<Vec<_>>())], |t, [all]| t.zext(all, 32)))
}

/// A function of the zero flag and the carry flag that `ptest` sets.
fn test(c: &Lanes<'_>, rule: fn(&Terms, Term, Term) -> Term) -> Value {
    let flags = |t: &Terms, [a, b]: [Term; 2]| rule(t, t.is_zero(t.and(a, b)), t.is_zero(t.and(t.not(a), b)));
    scalar(c.strict([c.join(&c.args[0]), c.join(&c.args[1])], |t, both| t.zext(flags(t, both), 32)))
}

/// An operation on the bit field with that length and position. Only six bits of each count, and a length of zero is 64.
/// A field that does not fit gives undef.
fn field(c: &Lanes<'_>, place: [Lane; 2], rule: fn(&Lanes<'_>, Term, Term) -> Lane) -> Value {
    let t = c.t;
    let [length, position] = place.map(|lane| t.zext(t.trunc(lane.bits, 6), 64));
    let length = t.ite(t.is_zero(length), t.int(64, 64), length);
    let fits = c.strict(place, |t, _| t.ule(t.add(length, position), t.int(64, 64)));
    let mut both = [rule(c, length, position), Lane::defined(c.machine().undef(64))];
    c.machine().separate_uses(&mut both);
    let high = c.machine().unspecified(64);
    [c.select(fits, both[0], both[1]), high].into_iter().collect()
}

fn extract_field(c: &Lanes<'_>, length: Term, position: Term) -> Lane {
    c.strict(c.at(0, 0), |t, [a]| low_bits(t, t.lshr(a, position), length))
}

fn insert_field(c: &Lanes<'_>, length: Term, position: Term) -> Lane {
    c.strict(c.at(0, 0), |t, [a, b]| {
        t.blend(t.shl(low_bits(t, t.ones(64), length), position), t.shl(b, position), a)
    })
}

fn byte(t: &Terms, a: Term, index: u32) -> Term {
    t.zext(t.extract(a, 8 * index, 8), t.width(a))
}

fn low_bits(t: &Terms, a: Term, count: Term) -> Term {
    t.and(a, t.not(t.shl(t.ones(t.width(a)), count)))
}

/// The low bits of `a`, in the places that `mask` has set.
fn deposit(t: &Terms, a: Term, mask: Term) -> Term {
    let (width, mut rest, mut bits) = (t.width(a), a, Vec::new());
    for is_set in (0..width).map(|bit| t.bit(mask, bit)) {
        bits.push(t.and(is_set, t.bit(rest, 0)));
        rest = t.ite(is_set, t.lshr(rest, t.int(width, 1)), rest);
    }
    t.concat_all(&bits)
}

/// The bits of `a` in the places that `mask` has set, moved to the low end.
fn gather(t: &Terms, a: Term, mask: Term) -> Term {
    let width = t.width(a);
    let push =
        |taken, bit| t.ite(t.bit(mask, bit), t.concat(t.trunc(taken, width - 1), t.bit(a, bit)), taken);
    (0..width).rev().fold(t.zero(width), push)
}

fn with_carry(c: &Lanes<'_>, op: fn(&Terms, Term, Term) -> Term) -> Value {
    let width = c.t.width(c.args[1][0].bits);
    let exact = c.strict(c.at(0, 0), |t, [carry, a, b]| {
        op(t, Unsigned.exact(t, op, a, b), t.zext(t.is_nonzero(carry), width + 2))
    });
    let carry = c.strict([exact], |t, [exact]| t.zext(t.bit(exact, width), 8));
    let mut result: Value =
        [carry, c.strict([exact], |t, [exact]| t.trunc(exact, width))].into_iter().collect();
    c.machine().separate_uses(&mut result);
    result
}
