//! Runs LLVM IR on concrete values, by LangRef's rules. It shares nothing with the encoder but the parser.
//!
//! [`run_program`] runs a whole program. [`run_pair`] runs a source and a target on the same inputs, which an
//! [`Oracle`] supplies as they are needed, and finds where they differ.
//!
//! Where LangRef leaves a choice, a run makes one and marks the bits that depend on it ([`State`]). So one run
//! of the source speaks for all of them, as long as no marked bit decides a branch, an address or UB.

mod compare;
mod environment;
mod machine;
mod memory;
mod operations;
mod ordered;
mod program;
mod script;
mod stop;
mod storage;
mod value;

pub use compare::{Comparison, Difference, run_pair};
pub use environment::{Choice, Draw, Environment, InputObject, Oracle, Place};
pub use machine::{Argument, Compared, Event, Limits, Run, Streams, run_program};
pub use operations::float::{from_f64, to_f64};
pub use ordered::{Operation, Order, Ordered};
pub use program::Program;
pub use script::{Conduct, Exit, Outsider, Route, Sight};
pub use stop::{Limit, Remark, Stop, Undefined};
pub use value::{Lane, Provenance, Scalar, State, Value, mask, signed};
