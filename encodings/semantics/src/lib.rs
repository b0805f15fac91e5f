//! What one LLVM IR function does, as bit-vector terms.
//!
//! There is a module for each topic of LangRef. A rule is a function that calls the services of a
//! [`Machine`](machine::Machine): UB when, poison when, choose, allocate, event. It never asks who is
//! listening, so the crate knows no second function, no solver and no method for loops. UB is a formula
//! that a rule produces; an [`Error`](model::Error) means that there is no encoding.
//!
//! Each module uses only those above it in this table.
//!
//! | Module | Holds |
//! |---|---|
//! | [`value`] | Lanes, poison, undef and provenance |
//! | [`model`] | The state that rules act on: objects, memory, paths, frames |
//! | [`roles`] | What is done about each attribute, flag, metadata kind, bundle and property |
//! | [`machine`] | The services that rules call |
//! | [`shape`], [`integer`], [`vector`], [`freeze`], [`float`] | Operations on values |
//! | [`control`] | Jumps and unwinding |
//! | [`memory`] | `alloca`, the heap, `load`, `store`, pointers, globals, address spaces |
//! | [`attributes`] | Attributes and metadata that restrict a value |
//! | [`operation`] | The table of operations that constants share with instructions |
//! | [`call`] | Unknown callees, and volatile and atomic accesses |
//! | [`intrinsics`], [`library`] | Callees whose meaning is known |
//! | [`execute`] | Instructions, blocks and whole functions |

pub mod attributes;
pub mod call;
pub mod control;
pub mod execute;
pub mod float;
pub mod freeze;
pub mod integer;
pub mod intrinsics;
pub mod invariant_group;
pub mod library;
pub mod machine;
pub mod memory;
pub mod model;
pub mod operation;
pub mod roles;
pub mod shape;
pub mod value;
pub mod vector;
