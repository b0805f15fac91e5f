//! Matches the source's calls, and its volatile and atomic accesses, with the target's.

mod claims;
mod commuting;
mod compare;
mod copies;
mod matching;
mod ordered;
mod protocol;
mod pure;
mod variants;

pub use matching::{exhaustive, narrow_matches};
pub use ordered::{happen, note_clock, ordered_event};
pub use pure::require_pure_calls_matched;
pub use variants::call_vector_variant;
