//! Matches the source's calls, and its volatile and atomic accesses, with the target's.

mod atomic;
mod claims;
mod commuting;
mod compare;
mod copies;
mod matching;
mod ordered;
mod protocol;
mod pure;
mod races;
mod second_return;
mod slots;
mod variants;

pub use matching::{exhaustive, narrow_matches};
pub use ordered::{happen, note_clock, ordered_event};
pub use protocol::compare_allocation_handlers;
pub use pure::require_pure_calls_matched;
pub use races::{data_races, excuse_raced_bytes, note_unpublished_clobber, note_unsynchronized_write};
pub use slots::through_slots;
pub use variants::call_vector_variant;
