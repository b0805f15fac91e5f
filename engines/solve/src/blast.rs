//! The circuit of each operation, and an estimate of its size.

use refines_term::{Bits, FloatOp, Op, Term, Terms};
use rustc_hash::FxHashMap;

use super::float;
use super::sat::words::{Shift, extend, invert, sign};
use super::sat::{Circuit, Lit};

/// The bits of `op` applied to `operands`, lowest first.
pub fn blast(circuit: &mut Circuit, op: Op, width: u32, operands: &[&[Lit]]) -> Vec<Lit> {
    let (a, b) = (operands[0], operands[1.min(operands.len() - 1)]);
    let width = width as usize;
    let mut fold = |step: fn(&mut Circuit, &[Lit], &[Lit]) -> Vec<Lit>| {
        operands[2..].iter().fold(step(circuit, a, b), |result, next| step(circuit, &result, next))
    };
    match op {
        Op::Const | Op::Var | Op::Apply(_) | Op::Read { .. } => panic!("{op:?} has no circuit"),
        Op::Not => invert(a),
        Op::And => fold(|c, a, b| c.bitwise(a, b, Circuit::and)),
        Op::Or => fold(|c, a, b| c.bitwise(a, b, Circuit::or)),
        Op::Xor => fold(|c, a, b| c.bitwise(a, b, Circuit::xor)),
        Op::Neg => circuit.negate_if(Lit::TRUE, a),
        Op::Add => fold(|c, a, b| c.add(a, b, Lit::FALSE).0),
        Op::Mul => fold(Circuit::multiply),
        Op::Udiv => circuit.divide_unsigned(a, b).0,
        Op::Urem => circuit.divide_unsigned(a, b).1,
        Op::Sdiv => circuit.divide_signed(a, b).0,
        Op::Srem => circuit.divide_signed(a, b).1,
        Op::Shl => circuit.shift(Shift::Left, a, b),
        Op::Lshr => circuit.shift(Shift::LogicalRight, a, b),
        Op::Ashr => circuit.shift(Shift::ArithmeticRight, a, b),
        Op::Umin => fold(|c, a, b| choose(c, Circuit::unsigned_less, [a, b], [a, b])),
        Op::Umax => fold(|c, a, b| choose(c, Circuit::unsigned_less, [a, b], [b, a])),
        Op::Smin => fold(|c, a, b| choose(c, Circuit::signed_less, [a, b], [a, b])),
        Op::Smax => fold(|c, a, b| choose(c, Circuit::signed_less, [a, b], [b, a])),
        Op::Eq => vec![circuit.equal(a, b)],
        Op::Ult => vec![circuit.unsigned_less(a, b)],
        Op::Slt => vec![circuit.signed_less(a, b)],
        Op::Ite => circuit.select(a[0], b, operands[2]),
        Op::Blend => (0..width).map(|bit| circuit.mux(a[bit], b[bit], operands[2][bit])).collect(),
        Op::Extract { low } => a[low as usize..][..width].to_vec(),
        Op::Concat => operands.concat(),
        Op::SignExtend => extend(a, width, sign(a)),
        Op::Spread => (0..width).map(|bit| a[bit / (width / a.len())]).collect(),
        Op::Popcount => circuit.count_ones(a),
        Op::LeadingZeros => circuit.count_trailing_zeros(&a.iter().rev().copied().collect::<Vec<_>>()),
        Op::TrailingZeros => circuit.count_trailing_zeros(a),
        Op::SaddOverflows => vec![circuit.add_overflows_signed(a, b, Lit::FALSE)],
        Op::SsubOverflows => vec![circuit.add_overflows_signed(a, &invert(b), Lit::TRUE)],
        Op::UmulOverflows => vec![circuit.multiply_overflows_unsigned(a, b)],
        Op::SmulOverflows => vec![circuit.multiply_overflows_signed(a, b)],
        Op::Float(op, format) => {
            let widths = operands.iter().map(|operand| operand.len() as u32);
            blast_definition(circuit, &float::Definition::new(op, format, widths), operands)
        }
    }
}

/// The bits of a constant.
pub fn constant(value: &Bits) -> Vec<Lit> {
    (0..value.width()).map(|bit| Lit::constant(value.bit(bit))).collect()
}

fn choose(
    circuit: &mut Circuit,
    less: fn(&mut Circuit, &[Lit], &[Lit]) -> Lit,
    [a, b]: [&[Lit]; 2],
    [if_less, otherwise]: [&[Lit]; 2],
) -> Vec<Lit> {
    let condition = less(circuit, a, b);
    circuit.select(condition, if_less, otherwise)
}

fn blast_definition(circuit: &mut Circuit, definition: &float::Definition, operands: &[&[Lit]]) -> Vec<Lit> {
    let float::Definition { terms, parameters, body } = definition;
    let mut words: FxHashMap<Term, Vec<Lit>> =
        parameters.iter().zip(operands).map(|(&parameter, bits)| (parameter, bits.to_vec())).collect();
    for term in terms.cone(&[*body]).into_iter().filter(|term| !parameters.contains(term)) {
        let bits = terms.as_const(term).as_ref().map(constant).unwrap_or_else(|| {
            let operands: Vec<&[Lit]> =
                terms.operands(term).iter().map(|operand| &words[operand][..]).collect();
            blast(circuit, terms.op(term), terms.width(term), &operands)
        });
        words.insert(term, bits);
    }
    words[body].clone()
}

/// About how many gates the operation of `term` takes, not counting those of its operands.
pub fn cost(terms: &Terms, term: Term) -> u64 {
    let operands = terms.operands(term);
    let Some((&last, others)) = operands.split_last() else { return 0 };
    let (width, steps) = (u64::from(terms.width(last)), others.len() as u64);
    let depth = u64::from(width.ilog2());
    match terms.op(term) {
        Op::Const | Op::Var | Op::Apply(_) | Op::Read { .. } => 0,
        Op::Not | Op::Extract { .. } | Op::Concat | Op::SignExtend | Op::Spread => {
            u64::from(terms.width(term)) / 32
        }
        Op::And | Op::Or | Op::Xor => width * steps,
        Op::Ite | Op::Blend | Op::Ult | Op::Slt => width,
        Op::Eq | Op::Neg | Op::SaddOverflows | Op::SsubOverflows => 2 * width,
        Op::Add | Op::Umin | Op::Umax | Op::Smin | Op::Smax => 3 * width * steps,
        Op::Shl | Op::Lshr | Op::Ashr | Op::Popcount | Op::LeadingZeros | Op::TrailingZeros => {
            width * (depth + 2)
        }
        Op::Mul | Op::UmulOverflows | Op::SmulOverflows => {
            let rows =
                terms.as_const(last).map_or(width, |factor| factor.xor(&factor.shl_by(1)).popcount().into());
            (2 * width).saturating_mul(rows + width * (steps - 1))
        }
        Op::Udiv | Op::Urem | Op::Sdiv | Op::Srem => (2 * width).saturating_mul(width),
        Op::Float(op, format) => {
            let precision = u64::from(format.precision());
            let rounding = 100 * (precision + width.max(terms.width(term).into()));
            rounding
                + match op {
                    FloatOp::Mul | FloatOp::Div | FloatOp::Sqrt | FloatOp::Fma => 4 * precision * precision,
                    FloatOp::Rem => (4 * precision) << format.exponent_bits(),
                    _ => 0,
                }
        }
    }
}
