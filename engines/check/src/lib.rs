//! Proves or refutes refinement. This is the one place where a [`Proof`] is made.
//!
//! `functions` holds the strategies for a pair of functions: which encodings to try, and in what order.
//! `discharge` decides one encoding. `modules` brings a question about two modules down to pairs of functions.
//! The crate knows no command line, thread pool or wording.

pub mod counterexample;
mod discharge;
pub mod functions;
pub mod modules;
mod outcome;
mod reason;
pub mod rules;
mod running;
mod settings;
#[cfg(test)]
mod soundness;
mod trace;

pub use discharge::{Basis, BoundedProof, Proof, Vacuity};
pub use outcome::{Checked, Evidence, Outcome, Stats};
pub use reason::{Change, Difference, Gap, Reason};
pub use refines_relation::{Approximation, Assumption, Definition, Side};
pub use running::Execution;
pub use settings::{Liberties, NEWEST_LLVM, STACK_BYTES, Settings, Shortcut};
