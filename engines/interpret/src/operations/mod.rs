//! The operations that need no memory, on one lane at a time. `at` is where poison is said to arise.

pub(crate) mod cast;
pub(crate) mod float;
pub(crate) mod integer;
pub(crate) mod wide;

use crate::value::{Lane, Provenance, State};

#[inline]
pub(crate) fn select(condition: Lane, if_true: Lane, if_false: Lane, width: u32) -> Lane {
    let taken = if condition.bits != 0 { if_true } else { if_false };
    match condition.state {
        State::Defined => taken,
        State::Poison => condition,
        State::Chosen | State::Undef if if_true == if_false => taken,
        State::Chosen
            if if_true.state.max(if_false.state) <= State::Chosen && taken.provenance.table().is_none() =>
        {
            Lane { provenance: taken.provenance, ..Lane::chosen(taken.bits, width) }
        }
        _ => Lane { state: State::Defined, origin: condition.origin, ..taken }.doubtful(),
    }
}

pub(crate) fn freeze(lane: Lane, width: u32) -> Lane {
    match lane.state {
        State::Defined | State::Chosen => lane,
        State::Undef => Lane { state: State::Chosen, origin: 0, ..lane },
        State::Doubtful if lane.provenance != Provenance::NONE => {
            Lane { provenance: Provenance::WILDCARD, ..Lane::chosen(lane.bits, width) }
        }
        State::Doubtful | State::Poison => Lane::chosen(lane.bits, width),
    }
}
