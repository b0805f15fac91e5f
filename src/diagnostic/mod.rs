//! Errors, and the excerpts of users' files that errors and counterexamples point into.

pub(crate) mod error;
pub(crate) mod excerpt;
