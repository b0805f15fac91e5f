//! Conversions, apart from `ptrtoint`, which needs to know the object.

use refines_ir::{CastOp, Flags};

use super::float;
use crate::value::{Lane, Provenance, Scalar, State, Value, mask, signed};

#[inline]
pub(crate) fn cast(op: CastOp, flags: Flags, from: Scalar, to: Scalar, lane: Lane, at: u32) -> Lane {
    let (old, new) = (from.width(), to.width());
    let is_negative = lane.bits >> (old - 1) != 0;
    let breaks_nneg = flags.contains(Flags::NNEG) && is_negative;
    let result = match (op, from, to) {
        (_, Scalar::Float(from), Scalar::Float(to)) => return float::convert(from, to, lane),
        (_, Scalar::Float(kind), _) => {
            let (bits, fits) = float::to_integer(kind, lane.bits, new, op == CastOp::FpToSi);
            return Lane::derive(&[lane], new, fits.then_some(bits), true, at);
        }
        (_, _, Scalar::Float(kind)) => {
            let bits = float::from_integer(kind, lane.bits, old, op == CastOp::SiToFp);
            return Lane::derive(
                &[lane],
                new,
                (!breaks_nneg).then_some(bits),
                flags.contains(Flags::NNEG),
                at,
            );
        }
        (CastOp::SExt, ..) => Some(signed(lane.bits, old) as u128 & mask(new)),
        _ => {
            let bits = lane.bits & mask(new);
            let is_poison = breaks_nneg
                || flags.contains(Flags::NUW) && bits != lane.bits
                || flags.contains(Flags::NSW) && signed(bits, new) != signed(lane.bits, old);
            (!is_poison).then_some(bits)
        }
    };
    // The bits from which the sign is taken, or on which a flag depends.
    let is_sensitive = op == CastOp::SExt || !flags.is_empty();
    let mut converted = match result {
        Some(bits) if !is_sensitive || lane.open >> (old.min(new) - 1) == 0 => {
            Lane::partly(bits, lane.open & mask(new), lane.state, lane.origin)
        }
        _ => Lane::derive(&[lane], new, result, !flags.is_empty(), at),
    };
    if op == CastOp::IntToPtr && converted.bits != 0 {
        converted.provenance = Provenance::WILDCARD;
    }
    converted
}

/// The same bits in lanes of another width. One poison lane makes poison of each that overlaps it.
pub(crate) fn regroup(lanes: &[Lane], old: u32, new: u32, is_big_endian: bool) -> Value {
    let count = lanes.len() as u32 * old / new;
    let old_lane =
        |index: u32| lanes[if is_big_endian { lanes.len() - 1 - index as usize } else { index as usize }];
    let new_lane = |index: u32| {
        let start = index * new;
        let (mut bits, mut open, mut state, mut origin) = (0, 0, State::Defined, 0);
        for part in start / old..(start + new).div_ceil(old) {
            let lane = old_lane(part);
            let place =
                |bits: u128| bits >> start.saturating_sub(part * old) << (part * old).saturating_sub(start);
            bits |= place(lane.bits);
            open |= place(lane.open);
            origin = if lane.state > state { lane.origin } else { origin };
            state = state.join(lane.state);
        }
        Lane::partly(bits & mask(new), open & mask(new), state, origin)
    };
    (0..count).map(|index| new_lane(if is_big_endian { count - 1 - index } else { index })).collect()
}
