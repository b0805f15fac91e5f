//! A translation validator for LLVM IR: it proves that a function after an optimisation refines the
//! function before it, or finds an input on which it does not.
//!
//! [`check`] and [`check_modules`] take text and return a [`Finding`] for each pair of functions. They start
//! a process only for Z3, so they suit a fuzzer or a superoptimiser, and any number of threads may call them at once.
//!
//! ```
#![doc = include_str!("../examples/embed.rs")]
//! ```

mod api;
mod checker;
mod cli;
mod diagnostic;
mod explain;
mod fuzz;
mod gate;
mod input;
mod llvm;
mod reduce;
mod report;
mod suggest;
mod system;
mod test_vector;
mod verdict;

pub use api::{Finding, Options, check, check_modules};
#[doc(hidden)]
pub use cli::main;
pub use diagnostic::error::Error;
#[doc(hidden)]
pub use refines_solve::meter::Allocator;
pub use verdict::Verdict;
