//! Files, signals, threads and digests. Nothing here knows what a pair is.

pub(crate) mod files;
pub(crate) mod interrupt;
pub(crate) mod schedule;

use std::hash::Hash;

use xxhash_rust::xxh3::Xxh3;

/// A digest wide enough that two values never share one by chance.
pub(crate) fn digest(value: impl Hash) -> u128 {
    let mut hasher = Xxh3::new();
    value.hash(&mut hasher);
    hasher.digest128()
}
