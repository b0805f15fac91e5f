//! The marks that say how each variable is quantified.
//!
//! Refinement reads: for all inputs and target commitments, there are source commitments such that,
//! for all target picks and probes, there are source picks. An unmarked variable is an input. Both sides
//! name their picks alike; whose pick it is follows from the side of the term in which it stands.

pub use refines_semantics::value::{PICK, PROBE};

/// A source pick that the checker has renamed, to tell it from the target's.
pub const SOURCE_PICK: u8 = 2;

/// A choice that the source makes once for each execution of an instruction.
pub const SOURCE_COMMITMENT: u8 = 4;

/// The same in the target.
pub const TARGET_COMMITMENT: u8 = 8;
