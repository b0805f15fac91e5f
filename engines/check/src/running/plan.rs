//! The inputs of one trial: a seed and a style that decide every place, and exceptions for some places.

use std::hash::BuildHasher;

use fastrand::Rng;
use refines_interpret::{Choice, Conduct, Exit, Oracle, Place, Scalar, from_f64};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::constants::Constants;

#[derive(Clone)]
pub(super) struct Plan<'c> {
    constants: &'c Constants,
    seed: u64,
    /// The values in memory and in the answers of unknown callees.
    pub data: Values,
    pub arguments: Values,
    /// How many pointers in 16 are null, and how many arguments in 16 point near an earlier one.
    pub nulls: u8,
    pub overlaps: u8,
    pub keeps_initializers: bool,
    pub callees_write: bool,
    pub conduct: Conduct,
    pub exceptions: FxHashMap<Place, Choice>,
}

/// A distribution of integers. Floating-point numbers follow it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Values {
    All(i128),
    Below(u8),
    /// From -128 to 127.
    Small,
    /// Trip counts that pass through a vector loop, its epilogue and a scalar rest.
    Counts,
    NearConstants,
    AnyBits,
    Mixed,
}

impl<'c> Plan<'c> {
    pub fn random(constants: &'c Constants, rng: &mut Rng) -> Self {
        use Values::*;
        Self {
            constants,
            seed: rng.u64(..),
            data: pick(
                rng,
                &[
                    Below(2),
                    Below(4),
                    Below(16),
                    Below(100),
                    Small,
                    Small,
                    AnyBits,
                    NearConstants,
                    Mixed,
                    Mixed,
                ],
            ),
            arguments: pick(rng, &[Counts, Counts, Counts, Below(4), Below(16), Mixed, Mixed]),
            nulls: pick(rng, &[0, 0, 0, 1, 4]),
            overlaps: pick(rng, &[0, 0, 10]),
            keeps_initializers: rng.u8(..3) == 0,
            callees_write: rng.bool(),
            conduct: conduct(rng),
            exceptions: FxHashMap::default(),
        }
    }

    /// The inputs that a test would use first: objects apart, globals as they are initialised.
    pub fn plain(constants: &'c Constants, arguments: Values) -> Self {
        let (data, exceptions) = (Values::Below(100), FxHashMap::default());
        Self {
            constants,
            seed: 0,
            data,
            arguments,
            nulls: 0,
            overlaps: 0,
            keeps_initializers: true,
            callees_write: false,
            conduct: Conduct::default(),
            exceptions,
        }
    }

    pub fn draw(&self, values: Values, place: Place, scalar: Scalar, rng: &mut Rng) -> Choice {
        match (scalar, place) {
            (Scalar::Pointer(_), _) if rng.u8(..16) < self.nulls => Choice::Bits(0),
            (Scalar::Pointer(_), Place::Argument { position: later @ 1.., .. })
                if rng.u8(..16) < self.overlaps =>
            {
                near(later.min(3), rng)
            }
            (Scalar::Pointer(_), _) => Choice::Fresh,
            (Scalar::Int(width), _) => Choice::Bits(self.integer(values, width, rng) as u128),
            (Scalar::Float(kind), _) => Choice::Bits(from_f64(
                kind,
                match values {
                    Values::All(_) | Values::Below(_) => self.integer(values, 32, rng) as f64,
                    Values::Mixed if rng.u8(..8) == 0 => {
                        pick(rng, &[-0.0, f64::INFINITY, f64::NEG_INFINITY, f64::NAN])
                    }
                    _ => self.integer(values, 32, rng) as f64 / pick(rng, &[1.0, 4.0, 7.0]),
                },
            )),
        }
    }

    fn integer(&self, values: Values, width: u32, rng: &mut Rng) -> i128 {
        use Values::*;
        match values {
            All(value) => value,
            Below(limit) => rng.u8(..limit).into(),
            Small => rng.i8(..).into(),
            Counts => {
                let most = pick(rng, &[20, 48, 80, 160, 300]);
                rng.i128(1..most)
            }
            NearConstants => pick(rng, &self.constants.all).wrapping_add(pick(rng, &[0, 0, 0, 1, -1, 2])),
            AnyBits => rng.i128(..),
            Mixed if rng.u8(..12) == 0 => {
                (1i128 << pick(rng, &[width - 1, width / 2])).wrapping_sub(rng.i128(0..3))
            }
            Mixed => self.integer(
                pick(
                    rng,
                    &[Below(2), Below(4), Below(16), Small, Counts, NearConstants, NearConstants, AnyBits],
                ),
                width,
                rng,
            ),
        }
    }
}

impl Oracle for Plan<'_> {
    fn choose(&self, place: Place, scalar: Scalar) -> Choice {
        self.exceptions.get(&place).copied().unwrap_or_else(|| {
            let values = if matches!(place, Place::Argument { .. }) { self.arguments } else { self.data };
            self.draw(values, place, scalar, &mut Rng::with_seed(FxBuildHasher.hash_one((self.seed, place))))
        })
    }

    fn keeps_initializers(&self) -> bool {
        self.keeps_initializers
    }

    fn callees_write(&self) -> bool {
        self.callees_write
    }

    fn conduct(&self) -> Conduct {
        self.conduct
    }
}

pub(super) fn conduct(rng: &mut Rng) -> Conduct {
    let exit =
        pick(rng, &[None, None, None, None, None, Some(Exit::Halt), Some(Exit::Unwind), Some(Exit::Unwind)]);
    Conduct { pries: rng.u8(..3) == 0, exit: exit.map(|exit| (rng.usize(..1 << 16), exit)) }
}

/// A pointer into one of the latest few objects.
pub(super) fn near(objects: usize, rng: &mut Rng) -> Choice {
    let distance = pick(rng, &[1, 2, 4, 9, 40]);
    let back = rng.usize(..objects).min(rng.usize(..objects));
    Choice::Near { back, offset: rng.i64(-distance..=distance) * pick(rng, &[1, 4, 4, 8]) }
}

pub(super) fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())]
}
