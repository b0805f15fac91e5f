//! Tests of the term store through its public interface.

mod chains;
mod evaluation;
mod pattern;
mod random;
mod rules;
