//! The C library. `docs/library.md` describes the model.
//!
//! `table` gives each function a prototype and a rule. A call for which the rule has no answer is
//! an unknown call that can do no more than the prototype allows.

mod call;
mod compare;
mod copy;
mod dispatch;
mod format;
mod math;
mod names;
mod numbers;
mod output;
mod prototype;
mod rule;
mod scan;
mod search;
mod table;

pub use dispatch::{call_without_allocating, effects_of, is_barred_by_caller, is_builtin, library_call};
pub use names::is_library_function;
