//! All that a function does not decide: its arguments, the memory that it finds, and what unknown callees answer.
//!
//! Nothing is filled in until a run asks for it, so that memory holds a pointer wherever one is loaded. Both
//! sides of a pair share one environment, and so meet the same values.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::program::Regions;
use crate::program::contract::{Contract, Promises};
use crate::script::{Conduct, Outline, Script};
use crate::stop::{Flow, Limit, Stop, stop};
use crate::storage::{Byte, Storage, encode};
use crate::value::{Lane, Provenance, Scalar, Table, mask};

/// How many draws are listed.
const MOST_DRAWS: usize = 4096;

const MOST_OBJECTS: usize = 1000;

/// Decides the inputs of a run.
pub trait Oracle {
    /// What lies in that place. A place is asked about once for each lane that is read from it.
    fn choose(&self, place: Place, scalar: Scalar) -> Choice;

    /// Whether mutable globals that other modules can name hold their initialisers at the start.
    fn keeps_initializers(&self) -> bool;

    /// Whether unknown callees write through the pointers that they are given.
    fn callees_write(&self) -> bool;

    /// What else unknown callees, other threads and the caller do.
    fn conduct(&self) -> Conduct {
        Conduct::default()
    }
}

/// A place where the environment provides a lane. It stays the same when the oracle changes other places.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Argument {
        position: usize,
        lane: usize,
    },
    /// `offset` counts from the pointer by which the object was first reached.
    Memory {
        object: u64,
        offset: i64,
    },
    /// Part of what an unknown call returns or writes.
    Answer {
        call: u64,
        lane: usize,
    },
}

/// An oracle's answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// An integer or floating-point number. For a pointer it stands for null.
    Bits(u128),
    /// Only for an argument.
    Poison,
    /// A pointer to an object of its own.
    Fresh,
    /// A pointer into the latest object but `back`, so many bytes from the first pointer to it.
    Near { back: usize, offset: i64 },
    /// A pointer with this address. Like `Near`, it is fresh if there is no such object yet, or one is `noalias`.
    At(u64),
}

/// A lane that the environment provided.
#[derive(Clone, Copy)]
pub struct Draw {
    pub place: Place,
    pub scalar: Scalar,
    pub lane: Lane,
    /// The object and address that it was read from.
    pub from: Option<(Provenance, u64)>,
}

/// An object that the environment provided.
pub struct InputObject {
    pub provenance: Provenance,
    /// Where the first pointer to it came from.
    pub place: Place,
    /// The address of that pointer.
    pub origin: u64,
    /// The addresses that the object takes up.
    pub extent: Range<u64>,
    /// Whether the first pointer to it is `noalias`.
    pub(crate) is_apart: bool,
    /// The family of allocators that the source frees it with, and the size that it gives for it.
    pub(crate) freed_as: Option<(u64, Option<u64>)>,
}

impl InputObject {
    /// Whether the caller can reach it. It cannot reach what a call gave as `noalias`.
    pub(crate) fn is_callers(&self) -> bool {
        !self.is_apart || matches!(self.place, Place::Argument { .. })
    }
}

pub struct Environment<'o> {
    pub(crate) oracle: &'o dyn Oracle,
    regions: Regions,
    pub objects: Vec<InputObject>,
    /// The first lanes that were provided, in order.
    pub draws: Vec<Draw>,
    /// What each object held at the start, as far as it was asked for.
    contents: FxHashMap<Provenance, Storage>,
    answers: FxHashMap<(Place, Scalar), Lane>,
    pub(crate) script: Script,
    /// What the source's header promises.
    pub(crate) promised: Contract,
}

impl<'o> Environment<'o> {
    pub(crate) fn new(oracle: &'o dyn Oracle, regions: Regions, outline: Outline) -> Self {
        let (objects, draws, contents, answers, promised) = Default::default();
        let script = Script { outline, ..Script::default() };
        Self { oracle, regions, objects, draws, contents, answers, script, promised }
    }

    /// A coin that follows the oracle's inputs, and is not listed among them.
    pub(crate) fn flips_heads(&self, key: u64) -> bool {
        let choice = self.oracle.choose(Place::Answer { call: key, lane: 1 }, Scalar::Int(8));
        matches!(choice, Choice::Bits(bits) if bits & 1 == 1)
    }

    /// Makes an input take up these bytes too, unless the source has freed it, and gives its new extent.
    pub(crate) fn grow(&mut self, object: Provenance, address: u64, size: u64) -> Option<Range<u64>> {
        let reach = self.regions.input_size / 4;
        self.object(object).filter(|it| it.freed_as.is_none() && it.origin.abs_diff(address) < reach)?;
        let extent = &mut self.objects[object.index()].extent;
        *extent = extent.start.min(address)..extent.end.max(address + size);
        Some(extent.clone())
    }

    /// The object with that provenance, if the environment provided it.
    pub(crate) fn object(&self, provenance: Provenance) -> Option<&InputObject> {
        (provenance.table() == Some(Table::Input)).then(|| &self.objects[provenance.index()])
    }

    /// An argument's or an answer's lane. Whoever asks first gets one that keeps `promises`.
    pub(crate) fn lane(&mut self, place: Place, scalar: Scalar, promises: &Promises) -> Flow<Lane> {
        if let Some(&lane) = self.answers.get(&(place, scalar)) {
            return Ok(lane);
        }
        let lane = self.draw(place, scalar, Some(promises), None)?;
        self.answers.insert((place, scalar), lane);
        Ok(lane)
    }

    /// Replaces those `bytes` that are unset, at `address` in an object, by what lay there at the start.
    pub(crate) fn fill(
        &mut self,
        at: Site,
        scalar: Scalar,
        promises: Option<&Promises>,
        bytes: &mut [Byte],
    ) -> Flow<()> {
        let initial = &mut [Byte::UNSET; 16][..bytes.len()];
        if let Some(storage) = self.contents.get(&at.object) {
            storage.read(at.address, initial);
        }
        if initial.iter().zip(&*bytes).any(|(first, now)| first.is_unset() && now.is_unset()) {
            let is_whole = initial.iter().all(|byte| byte.is_unset());
            let scalar = if is_whole { scalar } else { Scalar::Int(8 * bytes.len() as u32) };
            let place = Place::Memory { object: at.key, offset: at.address.wrapping_sub(at.origin) as i64 };
            let lane = self.draw(place, scalar, promises, Some((at.object, at.address)))?;
            let drawn = &mut [Byte::ZERO; 16][..bytes.len()];
            encode(
                lane,
                if scalar.is_pointer() { scalar } else { Scalar::Int(8 * bytes.len() as u32) },
                drawn,
            );
            if at.is_big_endian {
                drawn.reverse();
            }
            fill_unset(initial, drawn);
            self.contents
                .entry(at.object)
                .or_insert_with(|| Storage::paged(Byte::UNSET))
                .write(at.address, initial);
        }
        fill_unset(bytes, initial);
        Ok(())
    }

    fn draw(
        &mut self,
        place: Place,
        scalar: Scalar,
        promises: Option<&Promises>,
        from: Option<(Provenance, u64)>,
    ) -> Flow<Lane> {
        let may_be_null =
            promises.is_none_or(|it| !it.nonnull && it.dereferenceable == 0 && it.byval.is_none());
        let is_apart = promises.is_some_and(|it| it.noalias);
        let lane = match (self.oracle.choose(place, scalar), scalar) {
            (Choice::Poison, _) => Lane::poison(0),
            (Choice::Bits(_), Scalar::Pointer(_)) if may_be_null => Lane::ZERO,
            (choice, Scalar::Pointer(_)) => {
                let near = |(object, offset): (&InputObject, i64)| {
                    Lane::pointer(object.origin.wrapping_add_signed(offset), object.provenance)
                };
                let neighbour = match choice {
                    Choice::Near { back, offset } => {
                        self.objects.iter().nth_back(back).map(|object| (object, offset))
                    }
                    Choice::At(address) => {
                        let index = address.wrapping_sub(self.regions.inputs) / self.regions.input_size;
                        self.objects
                            .get(index as usize)
                            .map(|object| (object, address.wrapping_sub(object.origin) as i64))
                    }
                    _ => None,
                };
                let neighbour = neighbour.filter(|(object, _)| !is_apart && !object.is_apart).map(near);
                neighbour.map_or_else(|| self.allocate(place, is_apart), Ok)?
            }
            (Choice::Bits(bits), _) => {
                let range = promises.and_then(|it| it.ranges.first()?.first().copied());
                Lane::new(fit(bits, range, mask(scalar.width())))
            }
            _ => Lane::ZERO,
        };
        if self.draws.len() < MOST_DRAWS {
            self.draws.push(Draw { place, scalar, lane, from });
        }
        Ok(lane)
    }

    pub(crate) fn allocate(&mut self, place: Place, is_apart: bool) -> Flow<Lane> {
        let (index, size) = (self.objects.len(), self.regions.input_size);
        if index == MOST_OBJECTS {
            return stop(Stop::Limit(Limit::Memory));
        }
        let start = self.regions.inputs + index as u64 * size;
        let origin = start + size / 2;
        let provenance = Provenance::new(Table::Input, index);
        self.objects.push(InputObject {
            provenance,
            place,
            origin,
            extent: start + 1..start + size - 1,
            is_apart,
            freed_as: None,
        });
        Ok(Lane::pointer(origin, provenance))
    }
}

/// Where some bytes of an object lie.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub object: Provenance,
    pub address: u64,
    /// What [`Place::Memory`] calls the object, and the address from which it counts.
    pub key: u64,
    pub origin: u64,
    pub is_big_endian: bool,
}

fn fill_unset(bytes: &mut [Byte], from: &[Byte]) {
    bytes.iter_mut().zip(from).filter(|(byte, _)| byte.is_unset()).for_each(|(byte, from)| *byte = *from);
}

/// `bits` if they lie in the wrapping range, or else some value that does.
fn fit(bits: u128, range: Option<(u128, u128)>, all: u128) -> u128 {
    let Some((start, end)) = range else { return bits & all };
    let (offset, length) = (bits.wrapping_sub(start) & all, end.wrapping_sub(start) & all);
    start.wrapping_add(offset.checked_rem(length).unwrap_or(0)) & all
}
