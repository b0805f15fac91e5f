//! Objects, pointers and the contents of memory.
//!
//! A pointer is an address with a provenance, and a byte of memory is named by an object and an address. So
//! distinct objects never alias, and numeric addresses matter only where a program looks at them.

mod access;
mod aliasing;
mod as_integers;
mod contents;
mod environment;
mod escape;
mod globals;
mod heap;
mod invariant;
mod load_store;
mod objects;
mod pointer;
mod promises;
mod record;
mod representation;
mod spaces;
mod stack;
mod transfer;
mod underlying;

pub use access::{advance, is_misaligned, locate, require_access, require_dereferenceable, require_readable};
pub use aliasing::{aliasing_of, declare_scopes, enter_invocation, renew_scope};
pub use contents::{copy, fill, memory_at, note_ordered_load, read_bytes, regions_of};
pub use environment::{apply_havoc, set_clock, unknown_exception, unknown_memory, unknown_value};
pub use escape::{escape_contents, escape_lanes, escaped_locals, hold, local_candidates, show_lanes};
pub use globals::{
    GlobalShape, add_global, block_address, function_at, global_address, initializer, pointer_to,
};
pub use heap::{Allocator, FUNDAMENTAL_ALIGN, heap_call};
pub use invariant::{end_invariant, fix_bytes, has_changed, start_invariant};
pub use load_store::{is_ordered, load_instruction, store_instruction, typed_access};
pub use objects::{add_local, begin_local, result_name};
pub use pointer::{
    address_of, compare_pointers, element_pointer, int_to_pointer, note_range, pointer_to_int, resolve,
    with_address,
};
pub use promises::{
    allow_speculation, check_may_free, check_promises, keep_arguments, keeps_older_objects, may_be_younger,
    protect,
};
pub use record::{record_access, record_call, record_exit};
pub use representation::{has_padding, load, store, store_loaded, store_size};
pub use spaces::address::{
    bounds_of, is_inside, is_object, map_of, mapped_address, mapped_start, narrowed_to,
};
pub use spaces::cast::{approximate_when_plain, cast_space};
pub use spaces::home::{check_space_promises, confine, confine_argument, is_kernel, space_reaches};
pub use spaces::integers::convert;
pub use spaces::null::{mapping_of, null_is_valid, null_pointer};
pub use stack::{alloca, lifetime_marker, set_lifetime, slot_types};
pub use transfer::{access_argument, length_of, require_apart, set_bytes, space_of, transfer};
