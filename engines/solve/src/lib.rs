//! Decides formulas over terms, by the cheapest method that works. Knows nothing of LLVM.
//!
//! `docs/solving.md` describes the stages.

mod answer;
mod blast;
mod cases;
mod columns;
mod enumerate;
mod float;
mod identities;
mod lanes;
mod lazy;
mod linear;
mod local;
pub mod meter;
mod probe;
mod query;
mod sat;
mod solver;
#[cfg(test)]
mod tests;
pub mod transcript;
mod z3;

pub use answer::{Answer, Budget, Effort, Stop};
use answer::{Decision, check_clock};
use query::{Query, cell_arguments};
pub use refines_z3::Error as Z3Error;
pub use solver::{Inclusion, Listing, Solver};
pub use z3::version as z3_version;
