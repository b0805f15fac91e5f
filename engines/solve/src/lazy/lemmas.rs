//! What is true of functions and of heavy operations, and is cheaper to say than their circuits.

use std::ops::Range;

use refines_term::{Bits, FloatFormat, FloatOp, Op, Term, Terms};

use crate::float::{Fields, bias};

/// One cell of a read, or the whole of another term.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell {
    pub term: Term,
    pub position: u32,
}

impl Cell {
    /// Given two cells at one index, the first two of the same reads that share an index.
    pub fn aligned(a: Cell, b: Cell) -> [Cell; 2] {
        let back = a.position.min(b.position);
        let cells = if a.term <= b.term { [a, b] } else { [b, a] };
        cells.map(|cell| Cell { position: cell.position - back, ..cell })
    }
}

/// Whether the first two operands of a heavy operation may be swapped.
pub fn commutes(op: Op) -> bool {
    use FloatOp::{Add, Fma, Mul};
    matches!(op, Op::Mul | Op::UmulOverflows | Op::SmulOverflows | Op::Float(Add | Mul | Fma, _))
}

/// A condition under which two cells have equal arguments, and the bits of their terms that are then equal.
pub fn congruence(t: &Terms, cells: [Cell; 2], swapped: bool) -> (Term, [Range<usize>; 2]) {
    let [mut a, mut b] = cells.map(|cell| t.operands(cell.term));
    if swapped {
        a.swap(0, 1);
    }
    let mut starts = [0, 0];
    if let Op::Read { func, .. } = t.op(cells[0].term) {
        for (operands, cell) in [&mut a, &mut b].into_iter().zip(cells) {
            let index = operands.last_mut().expect("a read has an index");
            *index = t.add(*index, t.int(t.width(*index), cell.position.into()));
        }
        starts = cells.map(|cell| cell.position * func.width());
    }
    let overlap = (t.width(cells[0].term) - starts[0]).min(t.width(cells[1].term) - starts[1]);
    let premise = t.all(a.into_iter().zip(b).map(|(a, b)| t.eq(a, b)));
    (premise, starts.map(|start| start as usize..(start + overlap) as usize))
}

/// Conditions that relate a heavy term to its operands, and hold in every model.
pub fn about(t: &Terms, term: Term) -> Vec<Term> {
    match (t.op(term), &t.operands(term)[..]) {
        (Op::Mul, &[a, b]) => product(t, term, a, b),
        (Op::Mul, factors) => vec![t.implies(t.any(factors.iter().map(|&f| t.is_zero(f))), t.is_zero(term))],
        (Op::UmulOverflows, &[a, b]) => unsigned_overflow(t, term, a, b),
        (Op::SmulOverflows, &[a, b]) => signed_overflow(t, term, a, b),
        (Op::Udiv | Op::Urem, &[a, b]) => unsigned_division(t, a, b),
        (Op::Sdiv | Op::Srem, &[a, b]) => signed_division(t, a, b),
        (Op::Float(op, format), operands) => float(t, op, format, term, operands),
        _ => Vec::new(),
    }
}

/// The product that the lemmas of a quotient or a remainder speak of.
pub fn companion(t: &Terms, term: Term) -> Option<Term> {
    match (t.op(term), &t.operands(term)[..]) {
        (Op::Udiv | Op::Urem, &[a, b]) => Some(t.mul(t.udiv(a, b), b)),
        (Op::Sdiv | Op::Srem, &[a, b]) => Some(t.mul(t.sdiv(a, b), b)),
        _ => None,
    }
}

fn is(t: &Terms, term: Term, value: i64) -> Term {
    t.eq(term, t.signed(t.width(term), value))
}

fn magnitude(t: &Terms, term: Term) -> Term {
    t.ite(t.is_negative(term), t.neg(term), term)
}

/// The lowest set bit and all above it.
fn from_lowest_one(t: &Terms, term: Term) -> Term {
    t.or(term, t.neg(term))
}

fn product(t: &Terms, product: Term, a: Term, b: Term) -> Vec<Term> {
    let mut lemmas = Vec::new();
    for (a, b) in [(a, b), (b, a)] {
        lemmas.extend([
            t.is_zero(t.and(product, t.not(from_lowest_one(t, a)))),
            t.implies(t.bit(b, 0), t.eq(from_lowest_one(t, product), from_lowest_one(t, a))),
            t.implies(t.not(t.or(t.bit(a, 0), t.bit(b, 0))), t.not(t.bit(product, 0))),
            t.implies(is(t, b, 1), t.eq(product, a)),
            t.implies(is(t, b, -1), t.eq(product, t.neg(a))),
        ]);
    }
    lemmas
}

fn unsigned_overflow(t: &Terms, overflows: Term, a: Term, b: Term) -> Vec<Term> {
    let width = t.width(a);
    let below = |term, bits| t.is_zero(t.lshr(term, t.int(width, bits)));
    let (low, high) = (u64::from(width / 2), u64::from(width.div_ceil(2)));
    let small = t.any([below(a, 1), below(b, 1), t.and(below(a, low), below(b, high))]);
    let no_less = |a, b| t.any([overflows, t.is_zero(b), t.uge(t.mul(a, b), a)]);
    vec![
        t.implies(small, t.not(overflows)),
        t.any([below(a, low), below(b, high), overflows]),
        no_less(a, b),
        no_less(b, a),
    ]
}

fn signed_overflow(t: &Terms, overflows: Term, a: Term, b: Term) -> Vec<Term> {
    let product = t.mul(a, b);
    let half = t.constant(Bits::one(t.width(a)).shl_by((t.width(a) - 1) / 2));
    let trivial = t.any([t.is_zero(a), t.is_zero(b)]);
    let signs_agree = t.eq(t.is_negative(product), t.xor(t.is_negative(a), t.is_negative(b)));
    let mut lemmas = vec![
        t.implies(
            t.or(trivial, t.and(t.ult(magnitude(t, a), half), t.ult(magnitude(t, b), half))),
            t.not(overflows),
        ),
        t.any([overflows, trivial, signs_agree]),
    ];
    for (a, b) in [(a, b), (b, a)] {
        let least = t.eq(a, t.constant(Bits::signed_min(t.width(a))));
        lemmas.extend([
            t.implies(t.and(is(t, b, 1), t.not(t.is_negative(b))), t.not(overflows)),
            t.implies(is(t, b, -1), t.eq(overflows, least)),
            t.any([overflows, trivial, t.uge(magnitude(t, product), magnitude(t, a))]),
        ]);
    }
    lemmas
}

fn unsigned_division(t: &Terms, a: Term, b: Term) -> Vec<Term> {
    let (quotient, remainder) = (t.udiv(a, b), t.urem(a, b));
    let (multiple, by_zero) = (t.mul(quotient, b), t.is_zero(b));
    let below_divisor = t.sub(b, t.int(t.width(b), 1));
    vec![
        t.eq(t.add(multiple, remainder), a),
        t.not(t.umul_overflows(quotient, b)),
        t.ule(multiple, a),
        t.ule(remainder, a),
        t.ite(by_zero, is(t, quotient, -1), t.and(t.ult(remainder, b), t.ule(quotient, a))),
        t.eq(t.ult(a, b), t.is_zero(quotient)),
        t.eq(t.or(by_zero, t.ult(a, b)), t.eq(remainder, a)),
        t.implies(is(t, b, 1), t.eq(quotient, a)),
        t.implies(t.and(t.eq(a, b), t.not(by_zero)), t.and(is(t, quotient, 1), t.is_zero(remainder))),
        t.implies(t.is_zero(t.and(b, below_divisor)), t.eq(remainder, t.and(a, below_divisor))),
    ]
}

fn signed_division(t: &Terms, a: Term, b: Term) -> Vec<Term> {
    let (quotient, remainder) = (t.sdiv(a, b), t.srem(a, b));
    let [size_a, size_b] = [a, b].map(|term| magnitude(t, term));
    let wraps = t.and(t.eq(a, t.constant(Bits::signed_min(t.width(a)))), is(t, b, -1));
    let signed_like = |term, negative| t.or(t.is_zero(term), t.eq(t.is_negative(term), negative));
    let ordinary = t.all([
        t.not(t.smul_overflows(quotient, b)),
        t.ult(magnitude(t, remainder), size_b),
        t.ule(magnitude(t, quotient), size_a),
        t.eq(t.ult(size_a, size_b), t.is_zero(quotient)),
        t.eq(t.ult(size_a, size_b), t.eq(remainder, a)),
        signed_like(quotient, t.xor(t.is_negative(a), t.is_negative(b))),
        t.implies(t.eq(a, b), t.and(is(t, quotient, 1), t.is_zero(remainder))),
    ]);
    vec![
        t.eq(t.add(t.mul(quotient, b), remainder), a),
        t.any([t.is_zero(b), wraps, ordinary]),
        signed_like(remainder, t.is_negative(a)),
        t.implies(is(t, b, -1), t.and(t.eq(quotient, t.neg(a)), t.is_zero(remainder))),
    ]
}

/// When the result is a NaN, an infinity or zero, and its sign.
fn float(t: &Terms, op: FloatOp, format: FloatFormat, result: Term, operands: &[Term]) -> Vec<Term> {
    let operand = |index: usize| Fields::of(t, format, operands[index]);
    let result_format = match op {
        FloatOp::ToInt { .. } => {
            return vec![t.implies(t.or(operand(0).nan, operand(0).zero), t.is_zero(result))];
        }
        FloatOp::Convert { to } => to,
        _ => format,
    };
    let r = Fields::of(t, result_format, result);
    let (nan, if_number) = match op {
        FloatOp::Add => sum(t, &r, &operand(0), &operand(1)),
        FloatOp::Mul | FloatOp::Div => {
            let (a, b) = (operand(0), operand(1));
            let (grows, shrinks) =
                if op == FloatOp::Mul { (b.infinite, b.zero) } else { (b.zero, b.infinite) };
            let (infinite, zero) = (t.or(a.infinite, grows), t.or(a.zero, shrinks));
            let sign = t.eq(r.sign, t.xor(a.sign, b.sign));
            let nan = t.any([a.nan, b.nan, t.and(infinite, zero)]);
            (nan, t.all([sign, t.implies(infinite, r.infinite), t.implies(zero, r.zero)]))
        }
        FloatOp::Rem => {
            let (a, b) = (operand(0), operand(1));
            let nan = t.any([a.nan, b.nan, a.infinite, b.zero]);
            (nan, t.all([t.eq(r.sign, a.sign), t.not(r.infinite), t.implies(a.zero, r.zero)]))
        }
        FloatOp::Fma => {
            let (a, b, c) = (operand(0), operand(1), operand(2));
            let (infinite, sign) = (t.or(a.infinite, b.infinite), t.xor(a.sign, b.sign));
            let invalid = t.and(infinite, t.any([a.zero, b.zero, t.and(c.infinite, t.xor(sign, c.sign))]));
            let if_number = t.all([
                t.implies(t.or(infinite, c.infinite), r.infinite),
                t.implies(t.or(infinite, t.eq(sign, c.sign)), t.eq(r.sign, sign)),
            ]);
            (t.any([a.nan, b.nan, c.nan, invalid]), if_number)
        }
        FloatOp::FromInt { signed } => {
            let sign = t.eq(r.sign, t.and(t.bool(signed), t.is_negative(operands[0])));
            let fits = t.bool(i64::from(t.width(operands[0])) <= bias(format));
            (
                Term::FALSE,
                t.all([sign, t.eq(r.zero, t.is_zero(operands[0])), t.implies(fits, t.not(r.infinite))]),
            )
        }
        _ => {
            let a = operand(0);
            let invalid = t.all([t.bool(op == FloatOp::Sqrt), a.sign, t.not(a.zero)]);
            let stays_finite = t.bool(matches!(op, FloatOp::Sqrt | FloatOp::RoundToIntegral(_)));
            let if_number = t.all([
                t.eq(r.sign, a.sign),
                t.ite(a.infinite, r.infinite, t.not(t.and(stays_finite, r.infinite))),
                t.implies(a.zero, r.zero),
            ]);
            (t.or(a.nan, invalid), if_number)
        }
    };
    let canonical = t.eq(result, t.constant(result_format.canonical_nan()));
    vec![t.ite(nan, canonical, t.and(t.not(r.nan), if_number))]
}

/// When a sum is a NaN, and what holds of it otherwise.
fn sum(t: &Terms, r: &Fields, a: &Fields, b: &Fields) -> (Term, Term) {
    let opposite = t.xor(a.sign, b.sign);
    let absorbs = |a: &Fields, b: &Fields| {
        let same = t.and(t.eq(r.sign, a.sign), t.eq(r.significand, a.significand));
        t.and(t.implies(a.infinite, t.and(r.infinite, same)), t.implies(t.and(b.zero, t.not(a.zero)), same))
    };
    let if_number = t.all([
        absorbs(a, b),
        absorbs(b, a),
        t.ite(opposite, t.not(t.and(r.zero, r.sign)), t.eq(r.sign, a.sign)),
        t.implies(t.and(a.zero, b.zero), r.zero),
    ]);
    (t.any([a.nan, b.nan, t.all([a.infinite, b.infinite, opposite])]), if_number)
}
