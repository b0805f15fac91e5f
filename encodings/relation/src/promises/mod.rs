//! What the target's attributes promise beyond the source's, which it must then keep.

mod accesses;
mod callees;
mod captures;
mod contract;
mod declarations;
mod floats;
mod groups;
mod header;
mod hints;
mod initializes;
mod known_callees;
mod metadata;
mod new_callees;
mod ranges;
mod result;

pub use accesses::{doubt_no_clobber, use_invariant_load, watch_arguments};
pub use callees::{check_allocator_allowed, check_own_promises};
pub use captures::{
    check_address_captures, check_captures, check_captures_at_stop, give_arguments_back,
    note_observed_argument,
};
pub use contract::{defined_effects, keep_memory_attribute};
pub use floats::check_float_licences;
pub use groups::{new_group, require_groups_kept};
pub use header::{check_header, note_unchecked_changes};
pub use hints::{adds_vectorization_hint, doubt_forced_vectorization};
pub use initializes::{check_initializes, forget_early_bytes};
pub use known_callees::check_known_callee;
pub use metadata::require_metadata_kept;
pub use new_callees::{
    Progress, check_new_callee, is_kept_inexact, is_new_callee, require_known_callees_vouched,
};
pub use ranges::{NotedRanges, require_ranges_kept};
pub use result::{check_dead_on_unwind, check_result_promises, doubt_dead_bytes};
