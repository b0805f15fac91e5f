//! Makes a new plan from a trial, with other values in a few of the places that it read.

use fastrand::Rng;
use refines_interpret::{Choice, Compared, Draw, Place, mask};

use super::plan::{Plan, Values, conduct, near, pick};

pub(super) fn vary<'a>(plan: &Plan<'a>, draws: &[Draw], compared: &[Compared], rng: &mut Rng) -> Plan<'a> {
    let mut varied = plan.clone();
    for _ in 0..pick(rng, &[1, 1, 1, 2, 4]) {
        let guided = if rng.u8(..3) == 0 { None } else { toward_equality(draws, compared, rng) };
        let (place, choice) = guided.unwrap_or_else(|| at_random(plan, draws, rng));
        varied.exceptions.insert(place, choice);
    }
    // Prying costs a second pair of runs, so it is not passed on.
    varied.conduct = conduct(rng);
    varied
}

/// An index below `count`: any, or one of the last few, which decided how the run ended.
fn often_late(count: usize, rng: &mut Rng) -> usize {
    if rng.bool() { rng.usize(..count) } else { count - 1 - rng.usize(..count.min(4)) }
}

/// Changes an input that seems to feed a comparison, so that the operands meet or cross.
fn toward_equality(draws: &[Draw], compared: &[Compared], rng: &mut Rng) -> Option<(Place, Choice)> {
    let Compared { operands, draws: count } = *compared.get(often_late(compared.len().max(1), rng))?;
    // A constant is the second operand.
    let side = usize::from(rng.u8(..4) == 0);
    let (own, other, earlier) = (operands[side], operands[1 - side], &draws[..count]);
    let equal: Vec<&Draw> =
        earlier.iter().filter(|draw| draw.lane.bits == own & mask(draw.scalar.width())).collect();
    let draw = match equal.len() {
        0 => earlier.get(often_late(count.max(1), rng))?,
        found => equal[often_late(found, rng)],
    };
    let gap = other.wrapping_sub(own);
    let choice = match (draw.scalar.is_pointer(), other) {
        (true, _) if equal.is_empty() => return None,
        (true, _) if own == other => Choice::Fresh,
        (true, 0) => Choice::Bits(0),
        (true, _) => Choice::At((other as u64).wrapping_add_signed(pick(rng, &[0, 0, 0, 8, -8, 48, -48]))),
        (false, _) if equal.is_empty() && rng.u8(..4) == 0 => Choice::Bits(draw.lane.bits.wrapping_sub(gap)),
        (false, _) => {
            Choice::Bits(draw.lane.bits.wrapping_add(gap).wrapping_add_signed(pick(rng, &[0, 0, 0, 1, -1])))
        }
    };
    Some((draw.place, choice))
}

fn at_random(plan: &Plan<'_>, draws: &[Draw], rng: &mut Rng) -> (Place, Choice) {
    // The arguments come first.
    let draw =
        draws[if rng.u8(..4) == 0 { rng.usize(..draws.len().min(6)) } else { often_late(draws.len(), rng) }];
    let choice = match rng.u8(..4) {
        _ if draw.scalar.is_pointer() && draw.lane.bits == 0 => Choice::Fresh,
        0 if draw.scalar.is_pointer() => Choice::Bits(0),
        _ if draw.scalar.is_pointer() => near(3, rng),
        0 => plan.draw(Values::NearConstants, draw.place, draw.scalar, rng),
        1 => Choice::Bits(draw.lane.bits ^ 1 << rng.u32(..draw.scalar.width())),
        _ => plan.draw(Values::Mixed, draw.place, draw.scalar, rng),
    };
    (draw.place, choice)
}
