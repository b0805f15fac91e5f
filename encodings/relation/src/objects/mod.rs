//! Pairs the objects of the two sides, and compares their contents.

mod allocation;
mod copies;
mod definitions;
mod exposure;
mod families;
mod globals;
mod identity;
mod initializers;
mod null_base;
mod placement;
mod repeated;
mod view;

pub use allocation::{allocate, unbind_target_slots};
pub use copies::{copies_poison, is_lost_move, note_aggregate_load, note_copy};
pub use exposure::require_exposures;
pub use families::{note_free, require_same_deallocators};
pub use globals::shared_global;
pub use identity::{doubt_unpaired_allocations, note_escape, settle_ending, settle_operands};
pub use null_base::note_null_base;
pub use placement::{
    doubt_guessed_pairing, keep_apart, note_exposed, note_guessed_address, note_overaligned, note_rebuilt,
};
pub use repeated::retire_step_locals;
pub use view::{compare_views, probe_in, read_probe, visible_memory};
