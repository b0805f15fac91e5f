//! x86's floating-point operations, in the default environment.

use refines_ir::FloatPredicate::{self, *};
use refines_term::{Bits, FloatOp, Rounding};

use super::lanes::Lanes;
use super::table::{Row, row};
use super::x86::block_size;
use crate::float::Mode;
use crate::model::FloatFunction::{self, Add, Div, Fma, Mul, Neg, Round, Sub};
use crate::value::{Floats, Lane, Value, scalar};

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    // A last immediate of 4 is the current direction of rounding. 8 to 11 name one, and suppress exceptions.
    row("- - avx512.add.#.512 : ps pd", "V V V #32=4,8-11", |c| c.each(|i| rounded(c, Add, &c.at::<2>(0, i)))),
    row("- - avx512.sub.#.512 : ps pd", "V V V #32=4,8-11", |c| c.each(|i| rounded(c, Sub, &c.at::<2>(0, i)))),
    row("- - avx512.mul.#.512 : ps pd", "V V V #32=4,8-11", |c| c.each(|i| rounded(c, Mul, &c.at::<2>(0, i)))),
    row("- - avx512.div.#.512 : ps pd", "V V V #32=4,8-11", |c| c.each(|i| rounded(c, Div, &c.at::<2>(0, i)))),
    row("- - avx512.vfmadd.#.512 : ps pd", "V V V V #32=4,8-11", |c| c.each(|i| rounded(c, Fma, &c.at::<3>(0, i)))),
    row("avx512.vfmadd.f32 : ss | avx512.vfmadd.f64 : sd", "E E E E #32=4,8-11", |c| scalar(rounded(c, Fma, &c.at::<3>(0, 0)))),
    row("avx512.mask.add.#.round : ss sd", "V V V V i8 #32=4,8-11", |c| masked(c, rounded(c, Add, &c.at::<2>(0, 0)))),
    row("avx512.mask.sub.#.round : ss sd", "V V V V i8 #32=4,8-11", |c| masked(c, rounded(c, Sub, &c.at::<2>(0, 0)))),
    row("avx512.mask.mul.#.round : ss sd", "V V V V i8 #32=4,8-11", |c| masked(c, rounded(c, Mul, &c.at::<2>(0, 0)))),
    row("avx512.mask.div.#.round : ss sd", "V V V V i8 #32=4,8-11", |c| masked(c, rounded(c, Div, &c.at::<2>(0, 0)))),
    row("sse3.addsub.# avx.addsub.#.256 : ps pd", "V V V", |c| c.each(|i| c.float([Sub, Add][i % 2], &c.at::<2>(0, i)))),
    row("sse3.hadd.# avx.hadd.#.256 : ps pd", "V V V", |c| c.pairwise(block_size(c), |pair| c.float(Add, &pair))),
    row("sse3.hsub.# avx.hsub.#.256 : ps pd", "V V V", |c| c.pairwise(block_size(c), |pair| c.float(Sub, &pair))),
    row("fma.vfmaddsub.# fma.vfmaddsub.#.256 : ps pd", "V V V V", alternating_fma),
    row("sse41.round.# avx.round.#.256 : ps pd", "V V #32=0-15", |c| c.each(|i| round(c, c.args[0][i], c.immediate(1)))),
    row("sse41.round.# : ss sd", "V V V #32=0-15", |c| lowest(c, round(c, c.args[1][0], c.immediate(2)))),
    row("sse.rcp.ps avx.rcp.ps.256 : ps", "V V", |c| c.each(|i| c.machine().unknown("rcp", c.args[0][i]))),
    row("sse.rsqrt.ps avx.rsqrt.ps.256 : ps", "V V", |c| c.each(|i| c.machine().unknown("rsqrt", c.args[0][i]))),
    row("sse.rcp.ss : ss", "V V", |c| lowest(c, c.machine().unknown("rcp", c.args[0][0]))),
    row("sse.rsqrt.ss : ss", "V V", |c| lowest(c, c.machine().unknown("rsqrt", c.args[0][0]))),

    // A minimum or maximum is the second operand, unless the first compares as less or greater.
    row("sse.min.# avx.min.#.256 : ps | sse2.min.# avx.min.#.256 : pd", "V V V", |c| c.each(|i| first_if(c, Olt, i))),
    row("sse.max.# avx.max.#.256 : ps | sse2.max.# avx.max.#.256 : pd", "V V V", |c| c.each(|i| first_if(c, Ogt, i))),
    row("- - avx512.min.#.512 : ps pd", "V V V #32=4,8", |c| c.each(|i| first_if(c, Olt, i))),
    row("- - avx512.max.#.512 : ps pd", "V V V #32=4,8", |c| c.each(|i| first_if(c, Ogt, i))),
    row("sse.min.# : ss | sse2.min.# : sd", "V V V", |c| lowest(c, first_if(c, Olt, 0))),
    row("sse.max.# : ss | sse2.max.# : sd", "V V V", |c| lowest(c, first_if(c, Ogt, 0))),
    row("avx512.mask.min.#.round : ss sd", "V V V V i8 #32=4,8", |c| masked(c, first_if(c, Olt, 0))),
    row("avx512.mask.max.#.round : ss sd", "V V V V i8 #32=4,8", |c| masked(c, first_if(c, Ogt, 0))),

    // Comparisons. At 128 bits, what a predicate above 7 means depends on whether the processor has AVX.
    row("sse.cmp.# : ps | sse2.cmp.# : pd", "V V V #8=0-7", |c| c.each(|i| as_mask(c, compare(c, i)))),
    row("- avx.cmp.#.256 : ps pd", "V V V #8=0-31", |c| c.each(|i| as_mask(c, compare(c, i)))),
    row("sse.cmp.# : ss | sse2.cmp.# : sd", "V V V #8=0-7", |c| lowest(c, as_mask(c, compare(c, 0)))),
    row("avx512.mask.cmp.#.128 avx512.mask.cmp.#.256 : ps pd", "M V V #32=0-31 M", masked_comparison),
    row("- - avx512.mask.cmp.#.512 : ps pd", "M V V #32=0-31 M #32=4,8", masked_comparison),
    row("avx512.mask.cmp.# : ss sd", "i8 V V #32=0-31 i8 #32=4,8", masked_comparison),
    row("avx512.vcomi.# : ss sd", "i32 V V #32=0-31 #32=4,8", |c| as_number(c, compare(c, 0))),
    row("sse.comieq.# : ss | sse.ucomieq.# : ss | sse2.comieq.# : sd | sse2.ucomieq.# : sd", "i32 V V", |c| holds(c, Oeq)),
    row("sse.comineq.# : ss | sse.ucomineq.# : ss | sse2.comineq.# : sd | sse2.ucomineq.# : sd", "i32 V V", |c| holds(c, Une)),
    row("sse.comilt.# : ss | sse.ucomilt.# : ss | sse2.comilt.# : sd | sse2.ucomilt.# : sd", "i32 V V", |c| holds(c, Olt)),
    row("sse.comile.# : ss | sse.ucomile.# : ss | sse2.comile.# : sd | sse2.ucomile.# : sd", "i32 V V", |c| holds(c, Ole)),
    row("sse.comigt.# : ss | sse.ucomigt.# : ss | sse2.comigt.# : sd | sse2.ucomigt.# : sd", "i32 V V", |c| holds(c, Ogt)),
    row("sse.comige.# : ss | sse.ucomige.# : ss | sse2.comige.# : sd | sse2.ucomige.# : sd", "i32 V V", |c| holds(c, Oge)),

    // Conversions to integers.
    row("sse.cvt#2si : ss | sse2.cvt#2si : sd", "i32 V", |c| to_integers(c, NEAREST, true)),
    row("sse.cvt#2si64 : ss | sse2.cvt#2si64 : sd", "i64 V", |c| to_integers(c, NEAREST, true)),
    row("sse.cvtt#2si : ss | sse2.cvtt#2si : sd", "i32 V", |c| to_integers(c, TRUNCATE, true)),
    row("sse.cvtt#2si64 : ss | sse2.cvtt#2si64 : sd", "i64 V", |c| to_integers(c, TRUNCATE, true)),
    row("sse2.cvtps2dq avx.cvt.ps2dq.256 : ps", "I V", |c| to_integers(c, NEAREST, true)),
    row("sse2.cvttps2dq avx.cvtt.ps2dq.256 : ps", "I V", |c| to_integers(c, TRUNCATE, true)),
    row("sse2.cvtpd2dq : pd", "H V", |c| to_integers(c, NEAREST, true)),
    row("sse2.cvttpd2dq : pd", "H V", |c| to_integers(c, TRUNCATE, true)),
    row("- avx.cvt.pd2dq.256 : pd", "N V", |c| to_integers(c, NEAREST, true)),
    row("- avx.cvtt.pd2dq.256 : pd", "N V", |c| to_integers(c, TRUNCATE, true)),
    row("avx512.vcvt#2si32 : ss sd", "i32 V #32=4,8-11", |c| to_integers(c, c.immediate(1), true)),
    row("avx512.vcvt#2si64 : ss sd", "i64 V #32=4,8-11", |c| to_integers(c, c.immediate(1), true)),
    row("avx512.vcvt#2usi32 : ss sd", "i32 V #32=4,8-11", |c| to_integers(c, c.immediate(1), false)),
    row("avx512.vcvt#2usi64 : ss sd", "i64 V #32=4,8-11", |c| to_integers(c, c.immediate(1), false)),
    row("avx512.cvtt#2si : ss sd", "i32 V #32=4,8", |c| to_integers(c, TRUNCATE, true)),
    row("avx512.cvtt#2si64 : ss sd", "i64 V #32=4,8", |c| to_integers(c, TRUNCATE, true)),
    row("avx512.cvtt#2usi : ss sd", "i32 V #32=4,8", |c| to_integers(c, TRUNCATE, false)),
    row("avx512.cvtt#2usi64 : ss sd", "i64 V #32=4,8", |c| to_integers(c, TRUNCATE, false)),
];

/// The predicates, as immediates number them. The next 16 differ only in their exceptions.
const PREDICATES: [FloatPredicate; 16] =
    [Oeq, Olt, Ole, Uno, Une, Uge, Ugt, Ord, Ueq, Ult, Ule, False, One, Oge, Ogt, True];

/// The directions of rounding, as immediates number them, with their names in constrained intrinsics.
const DIRECTIONS: [(Rounding, Option<&str>); 4] = [
    (Rounding::NearestEven, None),
    (Rounding::Down, Some("round.downward")),
    (Rounding::Up, Some("round.upward")),
    (Rounding::TowardZero, Some("round.towardzero")),
];
const NEAREST: usize = 0;
const TRUNCATE: usize = 3;

/// The direction in the low two bits of `control`, unless the next bit asks for the current one.
fn direction(control: usize) -> (Rounding, Option<&'static str>) {
    DIRECTIONS[if control & 4 == 0 { control & 3 } else { NEAREST }]
}

/// An operation in the direction that the last operand names.
fn rounded(c: &Lanes<'_>, function: FloatFunction, args: &[Lane]) -> Lane {
    let mut machine = c.machine();
    let rounding = direction(c.immediate(c.args.len() - 1)).1.and_then(|name| machine.direction(name));
    machine.float(function, Mode { rounding, ..c.flags.into() }, c.float_format(), args)
}

fn round(c: &Lanes<'_>, lane: Lane, control: usize) -> Lane {
    c.float(Round(direction(control).0), &[lane])
}

fn alternating_fma(c: &Lanes<'_>) -> Value {
    c.each(|i| {
        let [a, b, addend] = c.at(0, i);
        c.float(Fma, &[a, b, if i % 2 == 0 { c.float(Neg, &[addend]) } else { addend }])
    })
}

/// The first operand with another lowest lane.
fn lowest(c: &Lanes<'_>, lane: Lane) -> Value {
    c.each(|i| if i == 0 { lane } else { c.args[0][i] })
}

/// The same, with the third operand's lane unless the low bit of the fourth is set.
fn masked(c: &Lanes<'_>, lane: Lane) -> Value {
    lowest(c, c.select(c.bit(c.args[3][0], 0), lane, c.args[2][0]))
}

fn first_if(c: &Lanes<'_>, predicate: FloatPredicate, index: usize) -> Lane {
    let [a, b] = c.at(0, index);
    c.select(c.compare(predicate, [a, b]), a, b)
}

/// Compares a lane of the first two operands as the third says.
fn compare(c: &Lanes<'_>, index: usize) -> Lane {
    c.compare(PREDICATES[c.immediate(2) % 16], c.at(0, index))
}

fn masked_comparison(c: &Lanes<'_>) -> Value {
    c.each(|i| {
        c.strict([compare(c, i), c.args[3][i]], |t, [holds, mask]| t.and(t.zext(holds, c.width), mask))
    })
}

fn as_mask(c: &Lanes<'_>, condition: Lane) -> Lane {
    c.strict([condition], |t, [holds]| t.sext(holds, c.width))
}

fn as_number(c: &Lanes<'_>, condition: Lane) -> Value {
    scalar(c.strict([condition], |t, [holds]| t.zext(holds, c.width)))
}

fn holds(c: &Lanes<'_>, predicate: FloatPredicate) -> Value {
    as_number(c, c.compare(predicate, c.at(0, 0)))
}

/// A number that does not fit gives the least signed integer, or the greatest unsigned one. Spare lanes are zero.
fn to_integers(c: &Lanes<'_>, control: usize, signed: bool) -> Value {
    let (f, width) = (Floats { t: c.t, format: c.float_format() }, c.width);
    let invalid = c.t.constant(if signed { Bits::signed_min(width) } else { Bits::ones(width) });
    let convert = |&lane: &Lane| {
        let whole = if control == TRUNCATE { lane } else { round(c, lane, control) };
        c.strict([whole], |t, [a]| {
            t.ite(f.fits_integer(a, signed, width), f.core(FloatOp::ToInt { signed, width }, &[a]), invalid)
        })
    };
    c.each(|i| c.args[0].get(i).map_or(c.zero(), convert))
}
