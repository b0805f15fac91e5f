//! Objective-C's automatic reference counting (ARC).
//!
//! Retains and releases are not events, so they may move and vanish. Each side only notes them in a
//! trace, with the uses of pointers and the events around them. Once both traces are known, the
//! counts are worked out from them, and the target must keep the source's balance and must not use
//! an object that it has let die. `docs/arc.md` gives the model in full.

mod balance;
mod call;
mod compare;
mod family;
mod lifetime;
mod tally;
mod trace;

pub use call::{arc_call, finish_arc_call};
pub use compare::compare_counts;
pub use trace::{
    counts_since, note_event, note_loaded, note_loop_end, note_loop_head, note_pointer_uses, trace_length,
};
