//! Generates, mutates and shrinks IR, from a seed. It knows nothing of what the IR means.
//!
//! A change is made to a module's text, at the places that its parsed form gives, and is kept only if the result
//! is valid. So a mutant keeps all that the parser does not, and is written in the dialect of its original.
//! Everything here expects a module that has been through [`with_names`].

mod batch;
mod changes;
mod defects;
mod draft;
pub mod generate;
mod mutator;
mod names;
mod shrink;

pub use batch::Batch;
pub use defects::Defect;
pub use mutator::Mutator;
pub use names::with_names;
pub use shrink::smaller;
