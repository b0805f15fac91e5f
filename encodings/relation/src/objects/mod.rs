//! Pairs the objects of the two sides, and compares their contents.

mod allocation;
mod conflicts;
mod globals;
mod placement;
mod view;

pub use allocation::allocate;
pub use conflicts::target_conflicts;
pub use globals::shared_global;
pub use placement::{doubt_guessed_pairing, keep_apart, note_exposed, note_overaligned, note_rebuilt};
pub use view::{compare_views, probe_in, read_probe, visible_memory};
