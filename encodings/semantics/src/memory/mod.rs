//! Objects, pointers and the contents of memory.
//!
//! A pointer is an address with a [`Provenance`], and a byte of memory is named by an object and an
//! address. So distinct objects never alias, and numeric addresses matter only where a program
//! looks at them. Contents are a log of writes against which each read is resolved while encoding.

mod access;
mod aliasing;
mod allocation;
mod bytes;
mod conflicts;
mod escape;
mod globals;
mod intrinsics;
mod log;
mod objects;
mod pairing;
mod pointer;
mod promises;
mod provenance;
mod read;
mod realism;
mod spaces;
mod typed;
mod view;

pub(crate) use access::Place;
pub(crate) use aliasing::{AliasId, Aliasing};
pub(crate) use allocation::Allocator;
pub(crate) use escape::Holder;
pub(crate) use log::{Contents, Log, MemoryId, split_address};
pub use objects::{Object, ObjectKind};
pub(crate) use objects::{ObjectId, Objects};
pub(crate) use promises::{Promises, access_through, clock, memory_of};
pub use provenance::{Location, Provenance};
pub(crate) use provenance::{Reach, SERIAL_BITS};
pub(crate) use realism::Realism;
pub(crate) use spaces::{ATOMIC_METADATA, Spaces};
pub(crate) use view::{Havoc, Region, Sight, View};
