//! Guesses which operand of a term to change, and to what, so that the term gets a wanted value.
//!
//! Nothing here has to be right: a bad guess only wastes a move.

use refines_term::{Bits, Op};

use super::state::Node;
use crate::probe::Sampler;

/// The position of an operand of `node`, and a new value for it. `None` if all are constants.
pub fn invert(nodes: &[Node], node: &Node, wanted: &Bits, sampler: &mut Sampler) -> Option<(usize, Bits)> {
    let value = |position: usize| &nodes[node.operands[position]].value;
    let position = choose_operand(nodes, node, wanted, sampler)?;
    let (current, width) = (value(position), value(position).width());
    let others = || (0..node.operands.len()).filter(|&other| other != position).map(value);
    let other = others().next().unwrap_or(current);
    let changed = wanted.xor(&node.value);
    let guess = match node.op {
        Op::Not | Op::Xor => current.xor(&changed),
        Op::And | Op::Or => splice(current, &changed, wanted),
        Op::Neg => wanted.neg(),
        Op::Add => current.add(&wanted.sub(&node.value)),
        Op::Mul => wanted.sdiv(&others().fold(Bits::one(width), |product, factor| product.mul(factor))),
        Op::Udiv | Op::Sdiv if position == 0 => wanted.mul(other),
        Op::Udiv | Op::Sdiv => other.udiv(wanted),
        Op::Urem | Op::Srem if position == 0 => current.add(&wanted.sub(&node.value)),
        Op::Shl if position == 0 => wanted.lshr(other),
        Op::Lshr | Op::Ashr if position == 0 => wanted.shl(other),
        Op::Shl | Op::Lshr | Op::Ashr => Bits::new(width, sampler.random.usize(..width as usize) as u128),
        Op::Ite if position == 0 => current.not(),
        Op::Blend if position == 0 => Bits::zero(width),
        Op::Ite | Op::Blend | Op::Umin | Op::Umax | Op::Smin | Op::Smax => wanted.clone(),
        Op::Extract { low } => current.xor(&changed.zext(width).shl_by(low)),
        Op::Concat => wanted.extract((0..position).map(|lower| value(lower).width()).sum(), width),
        Op::SignExtend => wanted.trunc(width),
        Op::Spread => Bits::from_bool(!wanted.is_zero()).sext(width),
        Op::Eq if wanted.is_one() => match [0, 1].map(|position| nodes[node.operands[position]].op) {
            // A run of equal cells matches any read that overlaps it.
            [Op::Read { func, cells }, second]
                if second == (Op::Read { func, cells }) && sampler.random.bool() =>
            {
                Bits::concat_all(&vec![other.trunc(func.width()); cells as usize])
            }
            _ => other.clone(),
        },
        Op::Eq if width >= 16 => other.add(&round_number(sampler, width)),
        Op::Apply(_) | Op::Read { .. } if width >= 16 => current.add(&round_number(sampler, width)),
        Op::Ult | Op::Slt => {
            let (above, strict) = ((position == 1) == wanted.is_one(), wanted.is_one());
            beyond(sampler, other, above, strict, node.op == Op::Slt)
        }
        Op::SaddOverflows | Op::SsubOverflows | Op::UmulOverflows | Op::SmulOverflows if wanted.is_zero() => {
            Bits::new(width, sampler.random.usize(..3) as u128)
        }
        _ => sampler.value(width),
    };
    Some((position, if guess == *current { sampler.value(width) } else { guess }))
}

/// Prefers an operand whose change can be enough.
fn choose_operand(nodes: &[Node], node: &Node, wanted: &Bits, sampler: &mut Sampler) -> Option<usize> {
    let operand = |position: usize| &nodes[node.operands[position]];
    let taken = if operand(0).value.is_zero() { 2 } else { 1 };
    let switch_arms = node.op == Op::Ite && {
        let promising = operand(3 - taken).value == *wanted || operand(taken).op == Op::Const;
        sampler.random.usize(..8) < if promising { 7 } else { 1 }
    };
    let mut low = 0;
    let is_candidate = |&position: &usize| {
        let Node { op, value, .. } = operand(position);
        low += value.width();
        *op != Op::Const
            && match node.op {
                Op::Ite => position == if switch_arms { 0 } else { taken },
                Op::And | Op::Or => !value.xor(wanted).and(&wanted.xor(&node.value)).is_zero(),
                Op::Concat => *value != wanted.extract(low - value.width(), value.width()),
                _ => true,
            }
    };
    let candidates: smallvec::SmallVec<[usize; 8]> = (0..node.operands.len()).filter(is_candidate).collect();
    // Of the ways to meet a fact, the newest is its point, and the others mostly leave its path.
    let newest = *candidates.last()?;
    Some(if wanted.width() == 1 && sampler.random.usize(..3) == 0 {
        newest
    } else {
        *sampler.random.choice(&candidates).expect("there are choices")
    })
}

/// `base` with the bits under `mask` taken from `bits`.
fn splice(base: &Bits, mask: &Bits, bits: &Bits) -> Bits {
    base.and(&mask.not()).or(&bits.and(mask))
}

/// A value on one side of `bound`.
fn beyond(sampler: &mut Sampler, bound: &Bits, above: bool, strict: bool, signed: bool) -> Bits {
    let width = bound.width();
    let least = if signed { Bits::signed_min(width) } else { Bits::zero(width) };
    let step = Bits::new(width, strict.into());
    let (nearest, farthest) = if above { (bound.add(&step), least.not()) } else { (bound.sub(&step), least) };
    let room = if above { farthest.sub(&nearest) } else { nearest.sub(&farthest) };
    let zero_is_beyond = if above { nearest.neg() } else { nearest.clone() }.ule(&room);
    if zero_is_beyond && sampler.random.bool() {
        return Bits::zero(width);
    }
    let distance = distance(sampler, &room);
    if above { nearest.add(&distance) } else { nearest.sub(&distance) }
}

/// A number that is unlikely to be drawn twice, and that keeps an address aligned and far from wrapping.
fn round_number(sampler: &mut Sampler, width: u32) -> Bits {
    let digits = (width / 3).clamp(1, 20);
    Bits::new(width, 1 + sampler.random.usize(..1 << digits) as u128).shl_by(width.min(64) / 5)
}

/// A number of at most `room`: nothing, little or much.
fn distance(sampler: &mut Sampler, room: &Bits) -> Bits {
    let distance = match sampler.random.usize(..4) {
        0 => Bits::zero(room.width()),
        1 => Bits::new(room.width(), 16 * sampler.random.usize(..16) as u128),
        _ => round_number(sampler, room.width()),
    };
    if distance.ule(room) { distance } else { room.lshr_by(1) }
}
