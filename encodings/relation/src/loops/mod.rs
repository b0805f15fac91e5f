//! Loops, unfolded into a graph without cycles.
//!
//! A loop is either unrolled up to a bound, or cut: its state is replaced by unknowns, its body is
//! executed once, and what reaches its head again must be related as the state at its entry was.

mod changes;
mod cut;
mod head;
mod spin;
mod strided;
mod summary;
mod unroll;
mod variables;

pub use changes::{call_in_cut_loop, note_havoc, note_write};
pub use unroll::run_loop;
