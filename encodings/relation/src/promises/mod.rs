//! What the target's attributes promise beyond the source's, which it must then keep.

mod accesses;
mod callees;
mod captures;
mod floats;
mod header;
mod metadata;
mod result;

pub use accesses::{doubt_no_clobber, use_invariant_load, watch_arguments};
pub use callees::{check_allocator_allowed, check_own_promises};
pub use captures::{check_captures, note_observed_argument};
pub use floats::check_float_licences;
pub use header::check_header;
pub use metadata::require_metadata_kept;
pub use result::{check_result_promises, doubt_dead_bytes};
